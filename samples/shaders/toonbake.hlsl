// toonbake.glsl as HLSL. Keep the two side by side, and include this one. MIT licence.
#ifndef TOONBAKE_HLSL
#define TOONBAKE_HLSL

#define vec2 float2
#define vec3 float3
#define vec4 float4
#define mat4 float4x4
#define mix lerp
#define atan atan2

#include "toonbake.glsl"

#undef vec2
#undef vec3
#undef vec4
#undef mat4
#undef mix
#undef atan

#endif
