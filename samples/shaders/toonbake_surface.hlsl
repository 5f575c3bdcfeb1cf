// toonbake_surface.glsl as HLSL. Keep it beside that and the two toonbake files, declare the
// textures and the four taps as that file says, and include this one. MIT licence.
#ifndef TOONBAKE_SURFACE_HLSL
#define TOONBAKE_SURFACE_HLSL

#include "toonbake.hlsl"

#define vec2 float2
#define vec3 float3
#define vec4 float4
#define mat4 float4x4
#define mix lerp
#define dFdx ddx
#define dFdy ddy
#define TB_BLANK(type, name) type name = (type)0

#include "toonbake_surface.glsl"

#undef vec2
#undef vec3
#undef vec4
#undef mat4
#undef mix
#undef dFdx
#undef dFdy

#endif
