// A toon surface and its outline for Unity's Universal Render Pipeline, lit by the main light.
// Put toonbake.glsl and toonbake.hlsl beside it.
Shader "toonbake/Toon"
{
    Properties
    {
        [Enum(Ramp, 0, Face, 1, Skin, 2)] _Shading ("Shading", Float) = 0
        [MainTexture] [NoScaleOffset] _BaseMap ("Base Map", 2D) = "white" {}

        [Header(Ramp)]
        [NoScaleOffset] _Ramp ("Atlas", 2D) = "white" {}
        [NoScaleOffset] _Lightmap ("Lightmap", 2D) = "white" {}
        [Enum(Plain, 0, Genshin, 1, Ordered, 2, StarRail, 3)] _RampLayout ("Layout", Float) = 1
        _RampBands ("Bands", Float) = 10
        [ToggleUI] _Night ("Night", Float) = 0

        [Header(Face)]
        [NoScaleOffset] _FaceMap ("Face Map", 2D) = "white" {}
        [ToggleUI] _FacePacked ("Packed", Float) = 0
        [Enum(Linear, 0, Cosine, 1, StarRail, 2, HoyoToon, 3, PrimoToon, 4, lilToon, 5, TwoSided, 6)]
        _FaceTarget ("Target", Float) = 0
        _FaceMirror ("Mirror U", Float) = 0.5
        _FaceShadow ("Shadow Color", Color) = (0.94, 0.8, 0.78, 1)
        _HeadForward ("Head Forward", Vector) = (0, 0, 1, 0)
        _HeadLeft ("Head Left", Vector) = (-1, 0, 0, 0)

        [Header(Skin)]
        [NoScaleOffset] _SkinLut ("Skin LUT", 2D) = "white" {}
        [NoScaleOffset] _PaintLut ("Paint LUT", 2D) = "white" {}
        _SkinFloor ("Shadow Color", Color) = (0.94, 0.8, 0.78, 1)

        [Header(Lines)]
        [NoScaleOffset] _Lines ("Inner Lines", 2D) = "white" {}
        _LinesSpread ("Spread", Float) = 8
        _LinesColor ("Inner Line Color", Color) = (0.15, 0.13, 0.15, 1)
        [Enum(Color, 0, Texture, 1, Tangent, 2, Normal, 3)] _OutlineStore ("Outline Store", Float) = 0
        [NoScaleOffset] _OutlineMap ("Outline Texture", 2D) = "bump" {}
        _OutlinePixels ("Outline Pixels", Range(0, 16)) = 2
        _OutlineRecess ("Outline Recess (3 on a face)", Range(0, 8)) = 0
        _OutlineTint ("Outline Tint", Color) = (0.31, 0.27, 0.29, 1)
    }

    SubShader
    {
        Tags { "RenderPipeline" = "UniversalPipeline" "RenderType" = "Opaque" }

        HLSLINCLUDE
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
        #include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
        #define TOONBAKE_V_UP
        #include "toonbake.hlsl"

        #define SHADING_FACE 1
        #define SHADING_SKIN 2
        #define IN_TEXTURE 1
        #define IN_TANGENT 2

        CBUFFER_START(UnityPerMaterial)
            float4 _FaceShadow, _HeadForward, _HeadLeft, _SkinFloor;
            float4 _LinesColor, _Lines_TexelSize, _OutlineTint, _FaceMap_TexelSize;
            float _Shading, _RampLayout, _RampBands, _Night, _FaceTarget, _FaceMirror, _FacePacked;
            float _LinesSpread, _OutlineStore, _OutlinePixels, _OutlineRecess;
        CBUFFER_END

        TEXTURE2D(_BaseMap);
        TEXTURE2D(_Lightmap);
        TEXTURE2D(_Lines);
        TEXTURE2D(_OutlineMap);
        TEXTURE2D(_Ramp);
        TEXTURE2D(_FaceMap);
        TEXTURE2D(_SkinLut);
        TEXTURE2D(_PaintLut);
        SAMPLER(sampler_BaseMap);
        SAMPLER(sampler_linear_clamp);
        SAMPLER(sampler_linear_repeat);
        #define TAP_TABLE(table, uv) SAMPLE_TEXTURE2D_LOD(table, sampler_linear_clamp, uv, 0)

        struct Attributes
        {
            float3 position : POSITION;
            float3 normal : NORMAL;
            float4 tangent : TANGENT;
            float4 color : COLOR;
            float2 uv : TEXCOORD0;
            float2 curvature : TEXCOORD1;
        };

        struct Varyings
        {
            float4 positionCS : SV_POSITION;
            float3 positionWS : TEXCOORD0;
            float3 normalWS : TEXCOORD1;
            float2 uv : TEXCOORD2;
            float curvature : TEXCOORD3;
        };

        Varyings SurfaceVertex(Attributes input)
        {
            Varyings output;
            output.positionWS = TransformObjectToWorld(input.position);
            output.positionCS = TransformWorldToHClip(output.positionWS);
            output.normalWS = TransformObjectToWorldNormal(input.normal);
            output.uv = input.uv;
            output.curvature = input.curvature.x;
            return output;
        }

        float4 DepthFragment(Varyings input) : SV_Target
        {
            return input.positionCS.z;
        }
        ENDHLSL

        Pass
        {
            Name "Surface"
            Tags { "LightMode" = "UniversalForwardOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex SurfaceVertex
            #pragma fragment SurfaceFragment
            #pragma multi_compile _ _MAIN_LIGHT_SHADOWS _MAIN_LIGHT_SHADOWS_CASCADE _MAIN_LIGHT_SHADOWS_SCREEN
            #pragma multi_compile_fragment _ _SHADOWS_SOFT

            float4 TapPackedFace(float2 uv)
            {
                float2 size = _FaceMap_TexelSize.zw;
                int2 at = (int2)tb_packed_texel(uv, size);
                return tb_packed_tap(uv, size, LOAD_TEXTURE2D(_FaceMap, at), LOAD_TEXTURE2D(_FaceMap, at + int2(1, 0)),
                                     LOAD_TEXTURE2D(_FaceMap, at + int2(0, 1)), LOAD_TEXTURE2D(_FaceMap, at + int2(1, 1)));
            }

            float3 FaceShade(float2 uv, float3 toLight)
            {
                int target = (int)_FaceTarget;
                float angle = tb_face_angle(toLight, _HeadForward.xyz, _HeadLeft.xyz);
                uv = tb_face_uv(target, uv, angle, _FaceMirror);
                float4 tap = _FacePacked > 0.5 ? TapPackedFace(uv) : TAP_TABLE(_FaceMap, uv);
                float value = tb_face_value(target, tap, angle);
                return lerp(_FaceShadow.rgb, 1.0, tb_face_lit(target, value, fwidth(value), angle));
            }

            float3 SkinShade(float cosine, float facing, float curvature)
            {
                float3 scattered = TAP_TABLE(_SkinLut, tb_lut_uv(cosine, curvature)).rgb;
                return tb_skin_shade(scattered, _SkinFloor.rgb) * TAP_TABLE(_PaintLut, tb_lut_uv(cosine, facing)).rgb;
            }

            float3 RampShade(float2 uv, float cosine)
            {
                float4 painted = SAMPLE_TEXTURE2D(_Lightmap, sampler_linear_repeat, uv);
                float open = tb_ramp_open(painted.g);
                float band = tb_ramp_band((int)_RampLayout, _RampBands, painted.a, _Night > 0.5);
                if ((int)_RampLayout == TB_RAMP_STARRAIL)
                {
                    return TAP_TABLE(_Ramp, tb_ramp_starrail_uv(cosine, painted.g, band, _RampBands)).rgb;
                }
                float3 tap = TAP_TABLE(_Ramp, tb_ramp_uv(cosine, open, band, _RampBands)).rgb;
                return tb_ramp_shade(tap, cosine, fwidth(cosine), open);
            }

            float4 SurfaceFragment(Varyings input) : SV_Target
            {
                Light sun = GetMainLight(TransformWorldToShadowCoord(input.positionWS));
                float3 normal = normalize(input.normalWS);
                float facing = dot(normal, GetWorldSpaceNormalizeViewDir(input.positionWS));
                // A cast shadow moves a surface to its unlit side.
                float cosine = lerp(-1.0, dot(normal, sun.direction), sun.shadowAttenuation);
                float3 shade = RampShade(input.uv, cosine);
                if (_Shading == SHADING_FACE)
                {
                    shade = FaceShade(input.uv, sun.direction);
                }
                else if (_Shading == SHADING_SKIN)
                {
                    shade = SkinShade(cosine, facing, input.curvature);
                }
                float3 base = SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, input.uv).rgb;
                float2 texels = input.uv * _Lines_TexelSize.zw;
                float lines = SAMPLE_TEXTURE2D_LOD(_Lines, sampler_linear_repeat, input.uv, 0).r;
                float ink = tb_lines_ink(lines, ddx(texels), ddy(texels), _LinesSpread, 0.0);
                return float4(lerp(base * shade * sun.color, _LinesColor.rgb, ink), 1.0);
            }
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

            float3 OutlineDirection(Attributes input)
            {
                if (_OutlineStore >= IN_TANGENT)
                {
                    return _OutlineStore == IN_TANGENT ? input.tangent.xyz : input.normal;
                }
                float3 tap = SAMPLE_TEXTURE2D_LOD(_OutlineMap, sampler_linear_repeat, input.uv, 0).rgb;
                float3 stored = _OutlineStore == IN_TEXTURE ? tap : input.color.rgb;
                float3 normal = normalize(input.normal);
                float3 tangent = normalize(input.tangent.xyz);
                float3 bitangent = cross(normal, tangent) * input.tangent.w;
                return tb_outline_direction(tb_outline_unpack(stored), tangent, bitangent, normal);
            }

            Varyings OutlineVertex(Attributes input)
            {
                Varyings output = SurfaceVertex(input);
                float3 outward = TransformWorldToViewDir(TransformObjectToWorldNormal(OutlineDirection(input)), true);
                float3 moved = tb_outline_hull(TransformWorldToView(output.positionWS), outward, UNITY_MATRIX_P,
                                               _ScaledScreenParams.y, _OutlinePixels * input.color.a, _OutlineRecess);
                output.positionCS = TransformWViewToHClip(moved);
                return output;
            }

            float4 OutlineFragment(Varyings input) : SV_Target
            {
                float3 base = SAMPLE_TEXTURE2D(_BaseMap, sampler_BaseMap, input.uv).rgb;
                return float4(tb_outline_color(base, _OutlineTint.rgb), 1.0);
            }
            ENDHLSL
        }

        Pass
        {
            Name "ShadowCaster"
            Tags { "LightMode" = "ShadowCaster" }
            ColorMask 0

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex ShadowVertex
            #pragma fragment DepthFragment

            float3 _LightDirection;

            Varyings ShadowVertex(Attributes input)
            {
                Varyings output = SurfaceVertex(input);
                output.positionCS = TransformWorldToHClip(ApplyShadowBias(output.positionWS, output.normalWS, _LightDirection));
                // What lies before the near plane still casts a shadow.
            #if UNITY_REVERSED_Z
                output.positionCS.z = min(output.positionCS.z, output.positionCS.w * UNITY_NEAR_CLIP_VALUE);
            #else
                output.positionCS.z = max(output.positionCS.z, output.positionCS.w * UNITY_NEAR_CLIP_VALUE);
            #endif
                return output;
            }
            ENDHLSL
        }

        Pass
        {
            Name "DepthOnly"
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex SurfaceVertex
            #pragma fragment DepthFragment
            ENDHLSL
        }

        Pass
        {
            Name "DepthNormals"
            Tags { "LightMode" = "DepthNormalsOnly" }

            HLSLPROGRAM
            #pragma target 3.5
            #pragma vertex SurfaceVertex
            #pragma fragment NormalFragment

            float4 NormalFragment(Varyings input) : SV_Target
            {
                return float4(normalize(input.normalWS), 0.0);
            }
            ENDHLSL
        }
    }
}
