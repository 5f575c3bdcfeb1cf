"""The includes and the engines' examples, through glslang.

Neither engine is here. Each example's shader code is compiled against our own declarations of the
engine's names that it uses, which finds its own mistakes but not a misremembered name.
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

GODOT = """#version 330
const float PI = 3.14159265;
vec3 VERTEX, NORMAL, ALBEDO, DIFFUSE_LIGHT;
uniform vec3 TANGENT, BINORMAL, VIEW, LIGHT, LIGHT_COLOR;
uniform vec2 UV, UV2, VIEWPORT_SIZE;
uniform vec4 COLOR;
uniform float ATTENUATION;
uniform bool LIGHT_IS_DIRECTIONAL;
uniform mat3 MODELVIEW_NORMAL_MATRIX;
uniform mat4 MODELVIEW_MATRIX, PROJECTION_MATRIX, INV_VIEW_MATRIX;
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


@pytest.mark.parametrize("name", ["toon.gdshader", "outline.gdshader"])
def test_the_godot_example_is_glsl_but_for_its_declarations(name):
    text = (SHADERS / "godot" / name).read_text()
    text = re.sub(r"^(shader_type|render_mode|group_uniforms) .*|^varying ", "", text, flags=re.M)
    text = re.sub(r"^(uniform \w+ \w+) : [^=;]*", r"\1 ", text, flags=re.M)
    text = text.replace('#include "toonbake.gdshaderinc"', INCLUDE)
    compile_shader(f"{GODOT}{text}\nvoid main() {{}}", "frag")
