// A toon surface and its outline for Unity's Universal Render Pipeline. MIT licence.
// Put the two .hlsl files of this folder, and the four toonbake files, beside it.
//
// Full shading takes every property as it stands, and is what `toonbake export` writes. The other
// three need only their own maps: a ramp and a lightmap, a face map, or the LUTs.
Shader "toonbake/Toon"
{
    Properties
    {
        [Enum(Ramp, 0, Face, 1, Skin, 2, Full, 3)] _Shading ("Shading", Float) = 0
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        [ToggleUI] _AlphaClip ("Alpha Clip", Float) = 0
        [Enum(Opaque, 0, Blended, 10)] _DstBlend ("Blend (set the queue too)", Float) = 0

        [Header(Maps)]
        [MainTexture] [NoScaleOffset] _BaseMap ("Base Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _BaseMapUv ("Place", Float) = 1
        [NoScaleOffset] _ShadeMap ("Shade Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _ShadeMapUv ("Place", Float) = 0
        [Normal] [NoScaleOffset] _NormalMap ("Normal Map", 2D) = "bump" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _NormalMapUv ("Place", Float) = 0
        [NoScaleOffset] _EmissionMap ("Emission Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _EmissionMapUv ("Place", Float) = 0
        [NoScaleOffset] _MatcapMap ("Matcap Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _MatcapMapUv ("Place", Float) = 0
        [NoScaleOffset] _ToonMap ("Toon Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _ToonMapUv ("Place", Float) = 0
        [NoScaleOffset] _Lightmap ("Light Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _LightMapUv ("Place", Float) = 0
        [NoScaleOffset] _FaceMap ("Face Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _FaceMapUv ("Place", Float) = 0
        [NoScaleOffset] _Lines ("Lines Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _LinesMapUv ("Place", Float) = 0
        [NoScaleOffset] _Ramp ("Ramp Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _RampMapUv ("Place", Float) = 0
        [NoScaleOffset] _SkinLut ("Skin LUT", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _SkinLutUv ("Place", Float) = 0
        [NoScaleOffset] _PaintLut ("Paint LUT", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _PaintLutUv ("Place", Float) = 0
        [Toggle(_MORE_MAPS)] _MoreMaps ("More Maps", Float) = 0
        [NoScaleOffset] _ShiftMap ("Shift Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _ShiftMapUv ("Place", Float) = 0
        [NoScaleOffset] _RimMask ("Rim Mask", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _RimMaskUv ("Place", Float) = 0
        [NoScaleOffset] _FaceMask ("Face Mask", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _FaceMaskUv ("Place", Float) = 0
        [NoScaleOffset] _SoftnessMap ("Softness Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _SoftnessMapUv ("Place", Float) = 0
        [NoScaleOffset] _CurvatureMap ("Curvature Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _CurvatureMapUv ("Place", Float) = 0
        [NoScaleOffset] _SheenMask ("Sheen Mask", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _SheenMaskUv ("Place", Float) = 0
        [NoScaleOffset] _MetalMatcap ("Metal Matcap", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _MetalMatcapUv ("Place", Float) = 0
        [NoScaleOffset] _EyeHighlightMap ("Eye Highlight Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _EyeHighlightMapUv ("Place", Float) = 0
        [NoScaleOffset] _EyeReflectionMap ("Eye Reflection Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _EyeReflectionMapUv ("Place", Float) = 0
        [NoScaleOffset] _SpecularRamp ("Specular Ramp", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _SpecularRampUv ("Place", Float) = 0
        [NoScaleOffset] _StrandRamp ("Strand Ramp", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _StrandRampUv ("Place", Float) = 0
        [NoScaleOffset] _RimRamp ("Rim Ramp", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _RimRampUv ("Place", Float) = 0
        [NoScaleOffset] _SkinMask ("Skin Mask", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _SkinMaskUv ("Place", Float) = 0
        [NoScaleOffset] _DetailMap ("Detail Map", 2D) = "white" {}
        [Enum(Off, 0, UV0, 1, UV1, 2, Moved UV0, 3, Moved UV1, 4)] _DetailMapUv ("Place", Float) = 0
        _UvAcross ("UV Across", Vector) = (1, 0, 0, 0)
        _UvDown ("UV Down", Vector) = (0, 1, 0, 0)

        [Header(Surface)]
        _Model ("Model", Float) = 0
        _OtherModel ("Other Model", Float) = 0
        [MainColor] _BaseColor ("Base Color", Color) = (1, 1, 1, 1)
        _Cutoff ("Alpha Cutoff", Float) = 0.5
        [ToggleUI] _Decal ("Decal", Float) = 0
        [ToggleUI] _VertexTint ("Vertex Tint", Float) = 0
        _ShadowColor ("Shadow Color", Color) = (0.774, 0.774, 0.854, 1)
        [ToggleUI] _ShadowTintsBase ("Shadow Tints Base", Float) = 1
        [ToggleUI] _ShadeIsBase ("Shade Is Base", Float) = 0
        [ToggleUI] _BorrowsShade ("Borrows Shade", Float) = 1
        _PlainLightmap ("Plain Lightmap", Vector) = (0, 0.5, 0, 1)
        _NormalStrength ("Normal Strength", Float) = 1
        _Sphere ("Sphere", Float) = 0
        _SphereChannel ("Sphere Channel", Vector) = (0, 0, 0, 0)
        _Ambient ("Ambient", Color) = (0, 0, 0, 1)

        [Header(Diffuse)]
        [ToggleUI] _Squared ("Squared", Float) = 0
        _Shift ("Shift", Float) = 0
        _ShiftScale ("Shift Scale", Float) = 1
        _Toony ("Toony", Float) = 0.97
        _Steps ("Steps", Float) = 0
        _CoolColor ("Cool Color", Color) = (0.626, 0.68, 0.881, 1)
        _WarmColor ("Warm Color", Color) = (1, 0.978, 0.906, 1)
        _SecondShadowColor ("Second Shadow Color", Color) = (0.854, 0.827, 0.881, 1)
        _CelThreshold ("Cel Threshold", Float) = 0.5
        _SecondThreshold ("Second Threshold", Float) = 0.25
        _Metallic ("Metallic", Float) = 0
        _Roughness ("Roughness", Float) = 1
        _PbrRamp ("PBR Ramp", Float) = 0

        [Header(Ramp)]
        [Enum(Plain, 0, Genshin, 1, Ordered, 2, StarRail, 3)] _RampLayout ("Layout (Ramp shading)", Float) = 1
        [ToggleUI] _Night ("Night (Ramp shading)", Float) = 0
        _RampCurve ("Ramp Curve", Float) = 1
        _RampAxes ("Ramp Axes", Float) = 0
        _RampBands ("Ramp Bands", Float) = 10
        _IdCuts ("Id Cuts", Vector) = (0, 2, 2, 2)
        _LaterIdCuts ("Later Id Cuts", Vector) = (2, 2, 2, 2)
        _IdBands ("Id Bands", Vector) = (0, 0, 0, 0)
        _LaterIdBands ("Later Id Bands", Vector) = (0, 0, 0, 0)
        _OcclusionChannel ("Occlusion Channel", Vector) = (0, 0, 0, 0)
        [ToggleUI] _ThreeStates ("Three States", Float) = 0
        _RampThreshold ("Ramp Threshold", Float) = 1
        _RampMix ("Ramp Mix", Float) = 1
        _Dark ("Dark", Float) = 1
        _Bright ("Bright", Float) = 1
        _VertexShift ("Vertex Shift", Float) = 0
        _Softness ("Softness", Float) = 1
        _SoftnessChannel ("Softness Channel", Vector) = (0, 0, 0, 0)

        [Header(Face)]
        _FaceShadow ("Shadow Color (Face shading)", Color) = (0.94, 0.8, 0.78, 1)
        [ToggleUI] _FacePacked ("Packed", Float) = 0
        _HeadForward ("Head Forward", Vector) = (0, 0, 1, 0)
        _HeadLeft ("Head Left", Vector) = (-1, 0, 0, 0)
        _HeadCentre ("Head Centre", Vector) = (0, 0, 0, 0)
        _HeadRadius ("Head Radius", Float) = 0.12
        [Enum(Linear, 0, Cosine, 1, StarRail, 2, HoyoToon, 3, PrimoToon, 4, lilToon, 5, TwoSided, 6)]
        _FaceTarget ("Face Target", Float) = 0
        _FaceMirror ("Face Mirror", Float) = 0.5
        _FaceSide ("Face Side", Float) = 1
        [ToggleUI] _FaceWhole ("Face Whole", Float) = 0
        _FaceFixedShadow ("Face Fixed Shadow", Float) = 0

        [Header(Skin)]
        _SkinFloor ("Shadow Color (Skin shading)", Color) = (0.94, 0.8, 0.78, 1)
        _SkinIds ("Skin Ids", Vector) = (0, 2, 0, 0)
        _SkinFloorShare ("Skin Floor", Float) = 0.5
        [ToggleUI] _FloorIsShade ("Floor Is Shade", Float) = 0
        [ToggleUI] _DerivesCurvature ("Derives Curvature", Float) = 0
        _CurvatureToV ("Curvature To V", Vector) = (1, 0, 0, 0)
        _Sheen ("Sheen", Float) = 0
        _SheenColor ("Sheen Color", Color) = (1, 0.906, 0.854, 1)
        [ToggleUI] _SheenByLight ("Sheen By Light", Float) = 0

        [Header(Highlights)]
        _SpecularColor ("Specular Color", Color) = (1, 1, 1, 1)
        _Layered ("Layered", Float) = 0
        _LayeredWidth ("Layered Width", Float) = 0.15
        _MetalGloss ("Metal Gloss", Float) = 10
        _MetalCut ("Metal Cut", Float) = 0.5
        _CelHighlight ("Cel Highlight", Float) = 0
        _CelGloss ("Cel Gloss", Float) = 10
        [ToggleUI] _HighlightOfBase ("Highlight Of Base", Float) = 0
        _Specular ("Specular", Float) = 0
        _Gloss ("Gloss", Float) = 40
        _HairBand ("Hair Band", Float) = 0
        _HairRange ("Hair Range", Float) = 0.15
        _HairViewRange ("Hair View Range", Float) = 0.6
        _HairDark ("Hair Dark", Float) = 0.2
        _Strand ("Strand", Float) = 0
        _StrandGloss ("Strand Gloss", Float) = 200
        _StrandShift ("Strand Shift", Float) = 0
        [ToggleUI] _StrandAlongU ("Strand Along U", Float) = 0
        _MatcapColor ("Matcap Color", Color) = (1, 1, 1, 1)
        [ToggleUI] _MatcapMultiplies ("Matcap Multiplies", Float) = 0

        [Header(Rims and emission)]
        _Rim ("Rim", Float) = 0
        _RimPower ("Rim Power", Float) = 5
        _RimLift ("Rim Lift", Float) = 0
        _RimFrom ("Rim From", Float) = 0.05
        _RimTo ("Rim To", Float) = 0.3
        _RimColor ("Rim Color", Color) = (1, 1, 1, 1)
        _RimDarkColor ("Rim Dark Color", Color) = (0.584, 0.665, 0.854, 1)
        _ToonRimColor ("Toon Rim Color", Color) = (0, 0, 0, 1)
        _EmissionColor ("Emission Color", Color) = (0, 0, 0, 1)
        _Emission ("Emission", Float) = 1
        _AlphaEmission ("Alpha Emission", Float) = 0
        _AlphaEmissionColor ("Alpha Emission Color", Color) = (1, 1, 1, 1)

        [Header(Shadows and eyes)]
        _ShadowFloor ("Shadow Floor", Float) = 0
        _Fringe ("Fringe", Float) = 0
        _FringeColor ("Fringe Color", Color) = (1, 0.701, 0.626, 1)
        _Parallax ("Parallax", Float) = 0
        _EyeHighlight ("Eye Highlight", Float) = 1
        _EyeReflection ("Eye Reflection", Float) = 1

        [Header(Lines)]
        _LinesStrength ("Lines", Float) = 1
        _LinesColor ("Lines Color", Color) = (0.15, 0.13, 0.15, 1)
        [ToggleUI] _LinesInAlpha ("Lines In Alpha", Float) = 0
        _LinesSpread ("Lines Spread", Float) = 8
        [Enum(Color, 0, Texture, 1, Tangent, 2, Normal, 3, UV3, 4)] _OutlineStore ("Outline Store", Float) = 0
        [NoScaleOffset] _OutlineMap ("Outline Texture", 2D) = "bump" {}
        _OutlineScale ("Outline Scale", Float) = 1
        _OutlineMetres ("Outline Metres", Float) = 0
        _OutlineShare ("Outline Share", Float) = 0
        _OutlinePixels ("Outline Pixels", Range(0, 16)) = 2
        [ToggleUI] _OutlineBiased ("Outline Biased", Float) = 0
        _OutlineThinFrom ("Outline Thin From", Float) = 5
        [ToggleUI] _OutlineThinning ("Outline Thinning", Float) = 0
        _OutlineRecess ("Outline Recess", Float) = 0
        _OutlinePush ("Outline Push", Float) = 0
        _OutlineTint ("Outline Color", Color) = (0.31, 0.27, 0.29, 1)
        [ToggleUI] _OutlineFromBase ("Outline From Base", Float) = 1
    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" }

        Pass
        {
            Name "Surface"
            Tags { "LightMode" = "UniversalForwardOnly" }
            Cull [_Cull]
            Blend One [_DstBlend]

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex SurfaceVertex
            #pragma fragment SurfaceFragment
            #pragma shader_feature_local_fragment _MORE_MAPS
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile _ _ADDITIONAL_LIGHTS_VERTEX _ADDITIONAL_LIGHTS
            #pragma multi_compile _ _FORWARD_PLUS
            #pragma multi_compile _ _CLUSTER_LIGHT_LOOP
            #pragma multi_compile_fragment _ _ADDITIONAL_LIGHT_SHADOWS
            #pragma multi_compile_fragment _ _SHADOWS_SOFT
            #include "ToonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "Outline"
            Tags { "LightMode" = "SRPDefaultUnlit" }
            Cull Front

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex OutlineVertex
            #pragma fragment OutlineFragment
            #include "ToonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            Cull [_Cull]
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex ShadowVertex
            #pragma fragment DepthFragment
            #pragma multi_compile_vertex _ _CASTING_PUNCTUAL_LIGHT_SHADOW
            #include "ToonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            Cull [_Cull]
            ColorMask R

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex SurfaceVertex
            #pragma fragment DepthFragment
            #include "ToonPasses.hlsl"
            ENDHLSL
        }

        Pass
        {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }
            Cull [_Cull]

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex SurfaceVertex
            #pragma fragment NormalFragment
            #include "ToonPasses.hlsl"
            ENDHLSL
        }
    }
}
