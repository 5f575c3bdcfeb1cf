// The properties of Toon.shader, as the TbMaterial of toonbake_surface.glsl. MIT licence.
#ifndef TOONBAKE_UNITY_MATERIAL_HLSL
#define TOONBAKE_UNITY_MATERIAL_HLSL

#define TOONBAKE_V_UP
#include "toonbake.hlsl"

#define SHADING_RAMP 0
#define SHADING_FACE 1
#define SHADING_FULL 3

// Each field that is a property. The maps of the second list need the keyword _MORE_MAPS, so that
// most materials stay within OpenGL's 16 textures.
#define FIELDS \
    FIELD(float, base_map_uv, _BaseMapUv) FIELD(float, shade_map_uv, _ShadeMapUv) \
    FIELD(float, normal_map_uv, _NormalMapUv) FIELD(float, emission_map_uv, _EmissionMapUv) \
    FIELD(float, matcap_map_uv, _MatcapMapUv) FIELD(float, toon_map_uv, _ToonMapUv) \
    FIELD(float, light_map_uv, _LightMapUv) FIELD(float, face_map_uv, _FaceMapUv) \
    FIELD(float, lines_map_uv, _LinesMapUv) FIELD(float, ramp_map_uv, _RampMapUv) \
    FIELD(float, skin_lut_uv, _SkinLutUv) FIELD(float, paint_lut_uv, _PaintLutUv) \
    FIELD(float3, uv_across, _UvAcross) FIELD(float3, uv_down, _UvDown) \
    FIELD(float, model, _Model) FIELD(float, other_model, _OtherModel) \
    FIELD(float4, base_color, _BaseColor) FIELD(float, alpha_cutoff, _Cutoff) \
    FIELD(float, decal, _Decal) FIELD(float, vertex_tint, _VertexTint) \
    FIELD(float3, shadow_color, _ShadowColor) FIELD(float, shadow_tints_base, _ShadowTintsBase) \
    FIELD(float, shade_is_base, _ShadeIsBase) FIELD(float, borrows_shade, _BorrowsShade) \
    FIELD(float4, plain_lightmap, _PlainLightmap) FIELD(float, normal_strength, _NormalStrength) \
    FIELD(float, sphere, _Sphere) FIELD(float4, sphere_channel, _SphereChannel) \
    FIELD(float3, ambient, _Ambient) FIELD(float, squared, _Squared) FIELD(float, shift, _Shift) \
    FIELD(float, shift_scale, _ShiftScale) FIELD(float, toony, _Toony) FIELD(float, steps, _Steps) \
    FIELD(float3, cool_color, _CoolColor) FIELD(float3, warm_color, _WarmColor) \
    FIELD(float3, second_shadow_color, _SecondShadowColor) \
    FIELD(float, cel_threshold, _CelThreshold) FIELD(float, second_threshold, _SecondThreshold) \
    FIELD(float, metallic, _Metallic) FIELD(float, roughness, _Roughness) \
    FIELD(float, pbr_ramp, _PbrRamp) FIELD(float, ramp_curve, _RampCurve) \
    FIELD(float, ramp_axes, _RampAxes) FIELD(float, ramp_bands, _RampBands) \
    FIELD(float4, id_cuts, _IdCuts) FIELD(float4, later_id_cuts, _LaterIdCuts) \
    FIELD(float4, id_bands, _IdBands) FIELD(float4, later_id_bands, _LaterIdBands) \
    FIELD(float4, occlusion_channel, _OcclusionChannel) FIELD(float, three_states, _ThreeStates) \
    FIELD(float, ramp_threshold, _RampThreshold) FIELD(float, ramp_mix, _RampMix) \
    FIELD(float, dark, _Dark) FIELD(float, bright, _Bright) \
    FIELD(float, vertex_shift, _VertexShift) FIELD(float, softness, _Softness) \
    FIELD(float4, softness_channel, _SoftnessChannel) FIELD(float, face_target, _FaceTarget) \
    FIELD(float, face_mirror, _FaceMirror) FIELD(float, face_side, _FaceSide) \
    FIELD(float, face_whole, _FaceWhole) FIELD(float, face_fixed_shadow, _FaceFixedShadow) \
    FIELD(float2, skin_ids, _SkinIds) FIELD(float, skin_floor, _SkinFloorShare) \
    FIELD(float, floor_is_shade, _FloorIsShade) FIELD(float, derives_curvature, _DerivesCurvature) \
    FIELD(float2, curvature_to_v, _CurvatureToV) FIELD(float, sheen, _Sheen) \
    FIELD(float3, sheen_color, _SheenColor) FIELD(float, sheen_by_light, _SheenByLight) \
    FIELD(float3, specular_color, _SpecularColor) FIELD(float, layered, _Layered) \
    FIELD(float, layered_width, _LayeredWidth) FIELD(float, metal_gloss, _MetalGloss) \
    FIELD(float, metal_cut, _MetalCut) FIELD(float, cel_highlight, _CelHighlight) \
    FIELD(float, cel_gloss, _CelGloss) FIELD(float, highlight_of_base, _HighlightOfBase) \
    FIELD(float, specular, _Specular) FIELD(float, gloss, _Gloss) \
    FIELD(float, hair_band, _HairBand) FIELD(float, hair_range, _HairRange) \
    FIELD(float, hair_view_range, _HairViewRange) FIELD(float, hair_dark, _HairDark) \
    FIELD(float, strand, _Strand) FIELD(float, strand_gloss, _StrandGloss) \
    FIELD(float, strand_shift, _StrandShift) FIELD(float, strand_along_u, _StrandAlongU) \
    FIELD(float3, matcap_color, _MatcapColor) FIELD(float, matcap_multiplies, _MatcapMultiplies) \
    FIELD(float, rim, _Rim) FIELD(float, rim_power, _RimPower) FIELD(float, rim_lift, _RimLift) \
    FIELD(float, rim_from, _RimFrom) FIELD(float, rim_to, _RimTo) \
    FIELD(float3, rim_color, _RimColor) FIELD(float3, rim_dark_color, _RimDarkColor) \
    FIELD(float3, toon_rim_color, _ToonRimColor) FIELD(float3, emission_color, _EmissionColor) \
    FIELD(float, emission, _Emission) FIELD(float, alpha_emission, _AlphaEmission) \
    FIELD(float3, alpha_emission_color, _AlphaEmissionColor) \
    FIELD(float, shadow_floor, _ShadowFloor) FIELD(float, fringe, _Fringe) \
    FIELD(float3, fringe_color, _FringeColor) FIELD(float, parallax, _Parallax) \
    FIELD(float, eye_highlight, _EyeHighlight) FIELD(float, eye_reflection, _EyeReflection) \
    FIELD(float, lines, _LinesStrength) FIELD(float3, lines_color, _LinesColor) \
    FIELD(float, lines_in_alpha, _LinesInAlpha) FIELD(float, lines_spread, _LinesSpread) \
    FIELD(float, outline_metres, _OutlineMetres) FIELD(float, outline_share, _OutlineShare) \
    FIELD(float, outline_pixels, _OutlinePixels) FIELD(float, outline_biased, _OutlineBiased) \
    FIELD(float, outline_thin_from, _OutlineThinFrom) \
    FIELD(float, outline_thinning, _OutlineThinning) FIELD(float, outline_recess, _OutlineRecess) \
    FIELD(float, outline_push, _OutlinePush) FIELD(float3, outline_color, _OutlineTint) \
    FIELD(float, outline_from_base, _OutlineFromBase)
#define MORE_FIELDS \
    FIELD(float, shift_map_uv, _ShiftMapUv) FIELD(float, rim_mask_uv, _RimMaskUv) \
    FIELD(float, face_mask_uv, _FaceMaskUv) FIELD(float, softness_map_uv, _SoftnessMapUv) \
    FIELD(float, curvature_map_uv, _CurvatureMapUv) FIELD(float, sheen_mask_uv, _SheenMaskUv) \
    FIELD(float, metal_matcap_uv, _MetalMatcapUv) \
    FIELD(float, eye_highlight_map_uv, _EyeHighlightMapUv) \
    FIELD(float, eye_reflection_map_uv, _EyeReflectionMapUv) \
    FIELD(float, specular_ramp_uv, _SpecularRampUv) FIELD(float, strand_ramp_uv, _StrandRampUv) \
    FIELD(float, rim_ramp_uv, _RimRampUv) FIELD(float, skin_mask_uv, _SkinMaskUv) \
    FIELD(float, detail_map_uv, _DetailMapUv)

CBUFFER_START(UnityPerMaterial)
    float4 _FaceShadow, _SkinFloor, _HeadForward, _HeadLeft, _HeadCentre;
    float4 _FaceMap_TexelSize, _Lines_TexelSize;
    float _Shading, _AlphaClip, _DstBlend, _RampLayout, _Night, _FacePacked, _HeadRadius;
    float _OutlineStore, _OutlineScale;
    #define FIELD(type, field, property) type property;
    FIELDS
    MORE_FIELDS
    #undef FIELD
CBUFFER_END

TEXTURE2D(_BaseMap); TEXTURE2D(_ShadeMap); TEXTURE2D(_ShiftMap); TEXTURE2D(_NormalMap);
TEXTURE2D(_EmissionMap); TEXTURE2D(_MatcapMap); TEXTURE2D(_RimMask); TEXTURE2D(_ToonMap);
TEXTURE2D(_Lightmap); TEXTURE2D(_FaceMap); TEXTURE2D(_FaceMask); TEXTURE2D(_SoftnessMap);
TEXTURE2D(_CurvatureMap); TEXTURE2D(_SheenMask); TEXTURE2D(_Lines); TEXTURE2D(_MetalMatcap);
TEXTURE2D(_EyeHighlightMap); TEXTURE2D(_EyeReflectionMap); TEXTURE2D(_Ramp);
TEXTURE2D(_SpecularRamp); TEXTURE2D(_StrandRamp); TEXTURE2D(_RimRamp); TEXTURE2D(_SkinLut);
TEXTURE2D(_PaintLut); TEXTURE2D(_SkinMask); TEXTURE2D(_DetailMap); TEXTURE2D(_OutlineMap);
SAMPLER(sampler_BaseMap);
SAMPLER(sampler_linear_clamp);
SAMPLER(sampler_linear_repeat);

// All maps that lie on the surface wrap as the base map does.
#define TAP_SURFACE(map, uv) SAMPLE_TEXTURE2D(map, sampler_BaseMap, uv)
#define TAP_TABLE(map, uv) SAMPLE_TEXTURE2D_LOD(map, sampler_linear_clamp, uv, 0)

// A texel of any face map, as the include wants it: each side's high byte, and then its low one.
float4 TapFace(float2 uv)
{
    int target = (int)_FaceTarget;
    float4 tap = TAP_TABLE(_FaceMap, uv);
    if (_FacePacked > 0.5)
    {
        return tb_face_has_both_sides(target) ? tap : tap.rrbb;
    }
    return float2(tb_face_value(target, tap, 1.0), tb_face_value(target, tap, -1.0)).xyxy;
}

#define TAP_base_map(uv) TAP_SURFACE(_BaseMap, uv)
#define TAP_shade_map(uv) TAP_SURFACE(_ShadeMap, uv)
#define TAP_shift_map(uv) TAP_SURFACE(_ShiftMap, uv)
#define TAP_normal_map(uv) (0.5 + 0.5 * UnpackNormal(TAP_SURFACE(_NormalMap, uv)))
#define TAP_emission_map(uv) TAP_SURFACE(_EmissionMap, uv)
#define TAP_matcap_map(uv) TAP_TABLE(_MatcapMap, uv)
#define TAP_rim_mask(uv) TAP_SURFACE(_RimMask, uv)
#define TAP_toon_map(uv) TAP_TABLE(_ToonMap, uv)
#define TAP_light_map(uv) TAP_SURFACE(_Lightmap, uv)
#define TAP_face_map(uv) TapFace(uv)
#define TAP_face_mask(uv) TAP_SURFACE(_FaceMask, uv)
#define TAP_softness_map(uv) TAP_SURFACE(_SoftnessMap, uv)
#define TAP_curvature_map(uv) TAP_SURFACE(_CurvatureMap, uv)
#define TAP_sheen_mask(uv) TAP_SURFACE(_SheenMask, uv)
#define TAP_lines_map(uv) SAMPLE_TEXTURE2D_LOD(_Lines, sampler_linear_repeat, uv, 0)
#define TAP_metal_matcap(uv) TAP_TABLE(_MetalMatcap, uv)
#define TAP_eye_highlight_map(uv) TAP_SURFACE(_EyeHighlightMap, uv)
#define TAP_eye_reflection_map(uv) TAP_TABLE(_EyeReflectionMap, uv)
#define TAP_ramp_map(uv) TAP_TABLE(_Ramp, uv)
#define TAP_specular_ramp(uv) TAP_TABLE(_SpecularRamp, uv)
#define TAP_strand_ramp(uv) TAP_TABLE(_StrandRamp, uv)
#define TAP_rim_ramp(uv) TAP_TABLE(_RimRamp, uv)
#define TAP_skin_lut(uv) TAP_TABLE(_SkinLut, uv)
#define TAP_paint_lut(uv) TAP_TABLE(_PaintLut, uv)
#define TAP_skin_mask(uv) TAP_SURFACE(_SkinMask, uv)
#define TAP_detail_map(uv) TAP_SURFACE(_DetailMap, uv)

#define TB_COLOR(map, uv) TAP_##map(uv)
#define TB_DATA(map, uv) TAP_##map(uv)
#define TB_TABLE(map, uv) TAP_##map(uv)
#define TB_FIELD(map, uv) TAP_##map(uv)
#include "toonbake_surface.hlsl"

TbMaterial ReadMaterial()
{
    TbMaterial m = (TbMaterial)0;
    #define FIELD(type, field, property) m.field = property;
    FIELDS
#ifdef _MORE_MAPS
    MORE_FIELDS
#endif
    #undef FIELD
    m.face_size = _FaceMap_TexelSize.zw;
    m.lines_size = _Lines_TexelSize.zw;
    return m;
}

// Fills in what the Ramp, Face and Skin shadings imply.
void ApplyPreset(float2 uv, inout TbMaterial m)
{
    m.lines_map_uv = 1.0;
    if (_Shading == SHADING_RAMP)
    {
        m.model = TB_MODEL_RAMP;
        m.light_map_uv = m.ramp_map_uv = 1.0;
        m.ramp_curve = (int)_RampLayout == TB_RAMP_STARRAIL ? TB_CURVE_STARRAIL : TB_CURVE_SMOOTH;
        m.id_bands.x = tb_ramp_band((int)_RampLayout, _RampBands, TAP_light_map(uv).a, _Night > 0.5);
    }
    else if (_Shading == SHADING_FACE)
    {
        m.model = TB_MODEL_FACE;
        m.face_map_uv = m.shadow_floor = 1.0;
        m.shadow_color = _FaceShadow.rgb;
    }
    else
    {
        m.model = TB_MODEL_SKIN;
        m.skin_lut_uv = m.paint_lut_uv = m.floor_is_shade = 1.0;
        m.shadow_color = _SkinFloor.rgb;
    }
    m.other_model = m.model;
}

#endif
