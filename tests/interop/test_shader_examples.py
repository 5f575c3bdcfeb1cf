"""The includes, through glslang."""
import re

import pytest

from glslang import compile_hlsl, compile_shader
from llvmpipe import SHADERS

INCLUDE = (SHADERS / "toonbake.glsl").read_text()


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
