"""The includes and the Unity example, through glslang.

Unity cannot run here. The example is compiled against our own declarations of the names that it
uses, which finds its own mistakes but not a misremembered name.
"""
import re
import subprocess
from pathlib import Path

import pytest

from llvmpipe import SHADERS

INCLUDE = (SHADERS / "toonbake.glsl").read_text()

URP = """
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(map, how, uv) map.Sample(how, uv)
#define SAMPLE_TEXTURE2D_LOD(map, how, uv, level) map.SampleLevel(how, uv, level)
#define LOAD_TEXTURE2D(map, at) map.Load(int3(at, 0))
#define UNITY_NEAR_CLIP_VALUE 1.0
float4x4 UNITY_MATRIX_P;
float4 _ScaledScreenParams;
struct Light { float3 direction; float3 color; float shadowAttenuation; };
Light GetMainLight(float4 place) { return (Light)0; }
float3 TransformObjectToWorld(float3 v) { return v; }
float3 TransformObjectToWorldNormal(float3 v) { return v; }
float3 TransformWorldToView(float3 v) { return v; }
float3 TransformWorldToViewDir(float3 v, bool normalised) { return v; }
float3 GetWorldSpaceNormalizeViewDir(float3 v) { return v; }
float3 ApplyShadowBias(float3 v, float3 normal, float3 light) { return v; }
float4 TransformWorldToHClip(float3 v) { return v.xyzz; }
float4 TransformWViewToHClip(float3 v) { return v.xyzz; }
float4 TransformWorldToShadowCoord(float3 v) { return v.xyzz; }
"""


def compile_shader(text, stage, *flags):
    Path("shader.txt").write_text(text)
    done = subprocess.run(["glslangValidator", "-S", stage, *flags, "shader.txt"],
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "WARNING" not in done.stdout, done.stdout + done.stderr


def compile_hlsl(text, stage, entry):
    compile_shader(text, stage, "-D", "-V", "-e", entry, f"-I{SHADERS}", "--auto-map-bindings")


@pytest.mark.parametrize("stage", ["vert", "frag"])
@pytest.mark.parametrize("version", ["330 core", "460 core", "300 es\nprecision highp float;"])
def test_the_include_is_glsl(version, stage):
    compile_shader(f"#version {version}\n{INCLUDE}\nvoid main() {{}}", stage)


def test_every_function_is_hlsl_and_the_include_leaves_no_macro_of_glsl():
    functions = re.findall(r"^\w+ (tb_\w+)\(([^)]*)\)", INCLUDE, re.M)
    assert len(functions) == INCLUDE.count("\n}\n")
    types = {"vec2": "float2", "vec3": "float3", "vec4": "float4", "mat4": "float4x4"}
    calls = ""
    for name, parameters in functions:
        kinds = [parameter.split()[0] for parameter in parameters.split(",")]
        calls += f"sum += {name}({', '.join(f'({types.get(k, k)})given' for k in kinds)}).x;\n"
    compile_hlsl('#include "toonbake.hlsl"\nfloat given, vec3, mix;\n'
                 f"float4 main() : SV_Target {{ float sum = mix;\n{calls}return sum; }}",
                 "frag", "main")


def test_every_pass_of_the_unity_example_compiles():
    text = re.sub(r'#include "Packages/.*', "", (SHADERS / "unity" / "Toon.shader").read_text())
    shared = re.search(r"HLSLINCLUDE(.*?)ENDHLSL", text, re.S)[1]
    programs = re.findall(r"HLSLPROGRAM(.*?)ENDHLSL", text, re.S)
    assert len(programs) == text.count("LightMode")
    for program in programs:
        for word, stage in ("vertex", "vert"), ("fragment", "frag"):
            entry = re.search(rf"#pragma {word} (\w+)", program)[1]
            compile_hlsl(URP + shared + re.sub(r"#pragma .*", "", program), stage, entry)
    assert set(re.findall(r'(_\w+) \("', text)) == set(re.findall(r"\b_[A-Za-z]+\b", shared))
