// The passes of Toon.shader: Unity's vertices and lights, handed to toonbake_surface.glsl. MIT licence.
#ifndef TOONBAKE_UNITY_PASSES_HLSL
#define TOONBAKE_UNITY_PASSES_HLSL

#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Lighting.hlsl"
#include "ToonMaterial.hlsl"

#define IN_TEXTURE 1
#define IN_TANGENT 2
#define IN_NORMAL 3
#define IN_UV3 4

// An exported model has the outline's width in its colour's alpha, its curvature and its paint's
// alpha in uv2, and the outline's direction in uv3. Any other has its curvature in uv1.
struct Attributes
{
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float4 color : COLOR;
    float2 uv0 : TEXCOORD0;
    float2 uv1 : TEXCOORD1;
    float2 uv2 : TEXCOORD2;
    float2 uv3 : TEXCOORD3;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Varyings
{
    float4 positionCS : SV_POSITION;
    float4 positionWS : TEXCOORD0; // and the curvature
    float3 normalWS : TEXCOORD1;
    float4 tangentWS : TEXCOORD2;
    float4 uvs : TEXCOORD3;
    float4 paint : TEXCOORD4;
    UNITY_VERTEX_OUTPUT_STEREO
};

float3 ToView(float3 direction)
{
    return TransformWorldToViewDir(direction, true);
}

Varyings SurfaceVertex(Attributes input)
{
    Varyings output = (Varyings)0;
    UNITY_SETUP_INSTANCE_ID(input);
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
    bool exported = _OutlineStore == IN_UV3;
    output.positionWS = float4(TransformObjectToWorld(input.position), exported ? input.uv2.x : input.uv1.x);
    output.positionCS = TransformWorldToHClip(output.positionWS.xyz);
    output.normalWS = TransformObjectToWorldNormal(input.normal);
    output.tangentWS = float4(TransformObjectToWorldDir(input.tangent.xyz), input.tangent.w * GetOddNegativeScale());
    output.uvs = float4(input.uv0, input.uv1);
    output.paint = exported ? float4(input.color.rgb, input.uv2.y) : float4(1.0, 1.0, 1.0, 1.0);
    return output;
}

// Where there is no blending, a blended surface is cut out too.
void CutOut(float alpha)
{
    clip(_AlphaClip > 0.5 || _DstBlend > 0.0 ? alpha - _Cutoff : 1.0);
}

// Unity's world is left-handed and its view is not, so the bitangent changes its sign.
TbFragment ReadFragment(Varyings input, bool front)
{
    TbFragment f;
    f.position = TransformWorldToView(input.positionWS.xyz);
    f.to_eye = ToView(GetWorldSpaceNormalizeViewDir(input.positionWS.xyz));
    f.normal = ToView(front ? input.normalWS : -input.normalWS);
    f.tangent = float4(ToView(input.tangentWS.xyz), -input.tangentWS.w);
    f.uvs = input.uvs;
    f.paint = input.paint;
    f.curvature = input.positionWS.w;
    return f;
}

float3 AddLamp(TbMaterial m, TbSurface s, TbHead head, Light lamp, float3 color)
{
    float3 arriving = lamp.color * (lamp.distanceAttenuation * lamp.shadowAttenuation);
    return color + tb_lamp(m, s, head, ToView(lamp.direction), arriving, color);
}

// Every light but the main one is a lamp. URP's loop reads a variable named inputData.
float3 AddLamps(TbMaterial m, TbSurface s, TbHead head, Varyings input, float3 color)
{
#if defined(_ADDITIONAL_LIGHTS) || defined(_ADDITIONAL_LIGHTS_VERTEX) || defined(_FORWARD_PLUS) || defined(_CLUSTER_LIGHT_LOOP)
    InputData inputData = (InputData)0;
    inputData.positionWS = input.positionWS.xyz;
    inputData.normalizedScreenSpaceUV = GetNormalizedScreenSpaceUV(input.positionCS);
    half4 unbaked = half4(1.0, 1.0, 1.0, 1.0);
#ifdef URP_FP_DIRECTIONAL_LIGHTS_COUNT
    for (uint sunIndex = 0; sunIndex < min(URP_FP_DIRECTIONAL_LIGHTS_COUNT, MAX_VISIBLE_LIGHTS); sunIndex++)
    {
        color = AddLamp(m, s, head, GetAdditionalLight(sunIndex, inputData.positionWS, unbaked), color);
    }
#endif
    uint count = GetAdditionalLightsCount();
    LIGHT_LOOP_BEGIN(count)
        color = AddLamp(m, s, head, GetAdditionalLight(lightIndex, inputData.positionWS, unbaked), color);
    LIGHT_LOOP_END
#endif
    return color;
}

float4 SurfaceFragment(Varyings input, FRONT_FACE_TYPE side : FRONT_FACE_SEMANTIC) : SV_Target
{
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input);
    TbMaterial m = ReadMaterial();
    if (_Shading != SHADING_FULL)
    {
        ApplyPreset(input.uvs.xy, m);
    }
    TbHead head;
    head.forward = ToView(_HeadForward.xyz);
    head.left = ToView(_HeadLeft.xyz);
    head.centre = TransformWorldToView(_HeadCentre.xyz);
    TbSurface s = tb_surface(m, ReadFragment(input, IS_FRONT_VFACE(side, true, false)), head);
    // A blended surface writes its depth, except where it is clear.
    float alpha = _DstBlend > 0.0 ? s.alpha : 1.0;
    clip(_AlphaClip > 0.5 ? s.alpha - _Cutoff : alpha - 1.0 / 255.0);

    float3 place = tb_shadow_place(m, input.positionWS.xyz, GetMainLight().direction, _HeadRadius);
    Light sun = GetMainLight(TransformWorldToShadowCoord(place), place, half4(1.0, 1.0, 1.0, 1.0));
    float3 color = tb_unlit(s, sun.color) + tb_ambient_albedo(s, sun.color) * SampleSH(normalize(input.normalWS));
    color += sun.color * tb_sun(m, s, head, ToView(sun.direction), 1.0 - sun.shadowAttenuation, 0.0);
    return float4(AddLamps(m, s, head, input, color) * alpha, alpha);
}

float3 OutlineDirection(Attributes input)
{
    if (_OutlineStore == IN_TANGENT || _OutlineStore == IN_NORMAL)
    {
        return _OutlineStore == IN_TANGENT ? input.tangent.xyz : input.normal;
    }
    float3 tap = SAMPLE_TEXTURE2D_LOD(_OutlineMap, sampler_linear_repeat, input.uv0, 0).rgb;
    float3 stored = tb_outline_unpack(_OutlineStore == IN_TEXTURE ? tap : input.color.rgb);
    stored = _OutlineStore == IN_UV3 ? tb_outline_unfold(input.uv3) : stored;
    float3 normal = normalize(input.normal);
    float3 tangent = normalize(input.tangent.xyz);
    return tb_outline_direction(stored, tangent, cross(normal, tangent) * input.tangent.w, normal);
}

Varyings OutlineVertex(Attributes input)
{
    Varyings output = SurfaceVertex(input);
    float3 outward = ToView(TransformObjectToWorldNormal(OutlineDirection(input)));
    float3 moved = tb_hull(ReadMaterial(), TransformWorldToView(output.positionWS.xyz), outward,
                           input.color.a * _OutlineScale, output.paint, UNITY_MATRIX_P, _ScaledScreenParams.y);
    bool has_width = _OutlineMetres + _OutlineShare + _OutlinePixels > 0.0;
    output.positionCS = has_width ? TransformWViewToHClip(moved) : float4(0.0, 0.0, 0.0, 1.0);
    return output;
}

float4 OutlineFragment(Varyings input) : SV_Target
{
    TbMaterial m = ReadMaterial();
    float4 base = tb_base(m, input.uvs, input.paint);
    CutOut(base.a);
    float3 light = saturate(GetMainLight().color + SampleSH(normalize(input.normalWS)));
    return float4(tb_hull_color(m, base.rgb) * light, 1.0);
}

float3 _LightDirection;
float3 _LightPosition;

Varyings ShadowVertex(Attributes input)
{
    Varyings output = SurfaceVertex(input);
#ifdef _CASTING_PUNCTUAL_LIGHT_SHADOW
    float3 toward = normalize(_LightPosition - output.positionWS.xyz);
#else
    float3 toward = _LightDirection;
#endif
    output.positionCS = TransformWorldToHClip(ApplyShadowBias(output.positionWS.xyz, output.normalWS, toward));
    // What lies before the near plane still casts a shadow.
#if UNITY_REVERSED_Z
    output.positionCS.z = min(output.positionCS.z, output.positionCS.w * UNITY_NEAR_CLIP_VALUE);
#else
    output.positionCS.z = max(output.positionCS.z, output.positionCS.w * UNITY_NEAR_CLIP_VALUE);
#endif
    return output;
}

float4 DepthFragment(Varyings input) : SV_Target
{
    CutOut(tb_base(ReadMaterial(), input.uvs, input.paint).a);
    return input.positionCS.z;
}

float4 NormalFragment(Varyings input) : SV_Target
{
    CutOut(tb_base(ReadMaterial(), input.uvs, input.paint).a);
    return float4(normalize(input.normalWS), 0.0);
}

#endif
