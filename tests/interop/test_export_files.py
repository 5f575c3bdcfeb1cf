"""The surface include through glslang, and an exported model through Khronos's validator."""
import re
from pathlib import Path

import pytest

from gltf_files import assert_valid
from glslang import compile_hlsl, compile_shader
from llvmpipe import SHADERS

SURFACE = (SHADERS / "toonbake_surface.glsl").read_text()
MATERIAL = re.search(r"struct TbMaterial.*?};", SURFACE, re.S)[0]
FIELDS = re.findall(r"^    \w+ (\w+);", MATERIAL, re.M)
MAPS = [field.removesuffix("_uv") for field in FIELDS if field.endswith("_uv")]
TAPS = "TB_COLOR", "TB_DATA", "TB_TABLE", "TB_FIELD"
CALLS = """
    TbSurface s = tb_surface(m, f, head);
    tb_add_depth_terms(m, 1.0, tb_rim_way(s).x, s);
    return tb_unlit(s, f.normal) + tb_sun(m, s, head, f.normal, 0.0, 0.0) +
           tb_lamp(m, s, head, f.normal, f.normal, tb_untone(f.normal, f.normal, f.normal));
"""


def test_the_surface_is_glsl():
    host = "".join(f"uniform sampler2D {name};\n" for name in MAPS)
    host += "".join(f"#define {tap} texture\n" for tap in TAPS)
    compile_shader(f"#version 330 core\n{host}{(SHADERS / 'toonbake.glsl').read_text()}{SURFACE}"
                   f"vec3 shade(TbMaterial m, TbFragment f, TbHead head) {{{CALLS}}}\n"
                   "void main() {}", "frag")


def test_the_surface_is_hlsl():
    host = f"SamplerState how;\nTexture2D {', '.join(MAPS)};\n"
    host += "".join(f"#define {tap}(map, uv) map.Sample(how, uv)\n" for tap in TAPS)
    compile_hlsl(f'{host}#include "toonbake_surface.hlsl"\n'
                 "TbMaterial m; TbFragment f; TbHead head;\n"
                 f"float3 main() : SV_Target {{{CALLS}}}", "frag", "main")


def test_no_variable_has_the_name_of_a_field():
    """An export makes each field a uniform, which Godot would read in the variable's place."""
    files = "toonbake.glsl", "toonbake_surface.glsl", "godot/character.gdshaderinc", \
        "three/character.glsl"
    code = re.sub(r"struct \w+ {.*?};|//.*?\n", "",
                  "".join((SHADERS / name).read_text() for name in files), flags=re.S)
    variables = set(re.findall(r"\b(?:float|int|bool|vec\d|mat\d|Tb\w+) (\w+)", code))
    assert len(FIELDS) > 100 and variables & set(FIELDS) == set()


def test_an_export_gives_every_field_a_value(toonbake, sample):
    toonbake("export", sample, "--to", "godot", "-o", "out")
    shaders = "".join(path.read_text() for path in Path("out/character/shaders").iterdir())
    declared = set(re.findall(r"^(?:uniform (?:float|vec\d)|const float) (\w+)", shaders, re.M))
    assert declared == set(FIELDS)


@pytest.mark.parametrize("target, name", [("three", "character.glb"),
                                          ("godot", "character/model.glb")])
def test_the_model_is_valid_gltf(toonbake, sample, target, name):
    toonbake("export", sample, "--to", target, "-o", "out")
    assert_valid(f"out/{name}")
