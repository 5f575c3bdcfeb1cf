"""The Unity shader through glslang, and the exported model through other programs' FBX readers.

Unity cannot run here. The shader is compiled against our own declarations of the names that it
uses, which finds its own mistakes but not a misremembered name.
"""
import re
from pathlib import Path

import numpy as np
import pytest

import fbx_files
import fbx_judges
from glslang import compile_shader
from gltf_files import Gltf
from unity_exports import SHADER, shader_properties

URP = """
#define CBUFFER_START(name) cbuffer name {
#define CBUFFER_END };
#define TEXTURE2D(name) Texture2D name
#define SAMPLER(name) SamplerState name
#define SAMPLE_TEXTURE2D(map, how, uv) map.Sample(how, uv)
#define SAMPLE_TEXTURE2D_LOD(map, how, uv, level) map.SampleLevel(how, uv, level)
#define UNITY_NEAR_CLIP_VALUE 1.0
#define UNITY_VERTEX_INPUT_INSTANCE_ID
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(input)
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(input)
#define FRONT_FACE_TYPE bool
#define FRONT_FACE_SEMANTIC SV_IsFrontFace
#define IS_FRONT_VFACE(side, front, back) ((side) ? (front) : (back))
#define MAX_VISIBLE_LIGHTS 256
#define LIGHT_LOOP_BEGIN(count) for (uint lightIndex = 0u; lightIndex < count; ++lightIndex) {
#define LIGHT_LOOP_END }
float4x4 UNITY_MATRIX_P;
float4 _ScaledScreenParams;
struct Light { float3 direction, color; float distanceAttenuation, shadowAttenuation; };
struct InputData { float3 positionWS; float2 normalizedScreenSpaceUV; };
Light GetMainLight() { return (Light)0; }
Light GetMainLight(float4 place, float3 position, half4 mask) { return (Light)0; }
Light GetAdditionalLight(uint index, float3 position, half4 mask) { return (Light)0; }
int GetAdditionalLightsCount() { return 2; }
float GetOddNegativeScale() { return 1.0; }
float2 GetNormalizedScreenSpaceUV(float4 v) { return v.xy; }
float3 SampleSH(float3 v) { return v; }
float3 UnpackNormal(float4 v) { return v.xyz; }
float3 TransformObjectToWorld(float3 v) { return v; }
float3 TransformObjectToWorldDir(float3 v) { return v; }
float3 TransformObjectToWorldNormal(float3 v) { return v; }
float3 TransformWorldToView(float3 v) { return v; }
float3 TransformWorldToViewDir(float3 v, bool normalised) { return v; }
float3 GetWorldSpaceNormalizeViewDir(float3 v) { return v; }
float3 ApplyShadowBias(float3 v, float3 normal, float3 light) { return v; }
float4 TransformWorldToHClip(float3 v) { return v.xyzz; }
float4 TransformWViewToHClip(float3 v) { return v.xyzz; }
float4 TransformWorldToShadowCoord(float3 v) { return v.xyzz; }
"""
KEYWORDS = ["_MORE_MAPS", "_FORWARD_PLUS", "URP_FP_DIRECTIONAL_LIGHTS_COUNT=1u",
            "_CASTING_PUNCTUAL_LIGHT_SHADOW", "UNITY_REVERSED_Z=1"]
# As 0.1.0 had them, so that its materials keep their values.
RELEASED = {
    "2D": "_BaseMap _Ramp _Lightmap _FaceMap _SkinLut _PaintLut _Lines _OutlineMap",
    "Float": "_Shading _RampLayout _RampBands _Night _FaceTarget _FaceMirror _LinesSpread "
             "_OutlineStore _OutlineRecess",
    "Color": "_FaceShadow _SkinFloor _LinesColor _OutlineTint",
    "Vector": "_HeadForward _HeadLeft", "Range": "_OutlinePixels"}


@pytest.fixture(scope="module")
def exported(toonbake, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unity")
    toonbake("export", sample, "--to", "unity", "-o", folder)
    return folder


@pytest.mark.parametrize("keywords", [[], KEYWORDS], ids=["plain", "keywords"])
def test_every_pass_of_the_exported_shader_compiles(exported, keywords):
    library = Path("Packages/com.unity.render-pipelines.universal/ShaderLibrary")
    library.mkdir(parents=True)
    (library / "Core.hlsl").write_text(URP)
    (library / "Lighting.hlsl").write_text("\n")
    text = (exported / "Shader/Toon.shader").read_text()
    programs = re.findall(r"HLSLPROGRAM(.*?)ENDHLSL", text, re.S)
    assert len(programs) == text.count("LightMode")
    for program in programs:
        for word, stage in ("vertex", "vert"), ("fragment", "frag"):
            compile_shader(re.sub(r"#pragma .*", "", program), stage, "-D", "-V", "-Od",
                           "-e", re.search(rf"#pragma {word} (\w+)", program)[1],
                           "--auto-map-bindings", "-I.", f"-I{exported / 'Shader'}",
                           *(f"-D{keyword}" for keyword in keywords))


def test_the_properties_are_those_that_the_programs_declare():
    text = (SHADER / "ToonMaterial.hlsl").read_text()
    declared = set(re.findall(r"\b_[A-Z][a-z][A-Za-z]*\b", text))
    assert set(shader_properties()) == declared | {"_Cull", "_MoreMaps"}


def test_every_field_of_the_material_is_filled_but_those_that_need_the_scenes_depth():
    include = (SHADER.parent / "toonbake_surface.glsl").read_text()
    body = re.search(r"struct TbMaterial \{(.*?)\};", include, re.S)[1]
    filled = re.findall(r"FIELD\(float\d?, (\w+),", (SHADER / "ToonMaterial.hlsl").read_text())
    left = set(re.findall(r"^ +\w+ (\w+);", body, re.M)) - {*filled, "face_size", "lines_size"}
    assert all(re.match("depth_rim|fill|hair_shadow|through_", field) for field in left), left


def test_the_released_properties_keep_their_names_and_types():
    types = shader_properties()
    for kind, names in RELEASED.items():
        assert {types[name] for name in names.split()} == {kind}


def test_autodesks_sdk_finds_the_characters_own_shape_and_skeleton(exported, sample):
    own, read = Gltf(sample / "character.glb"), fbx_judges.sdk(exported / "character.fbx")
    rest = np.concatenate([own.corners(primitive, "POSITION") for primitive in own.primitives(0)])
    assert fbx_judges.set_distance(fbx_judges.gltf_world_positions(read), rest) < 1e-5
    names = [node["name"] for node in read.json["nodes"]]
    assert {own.json["nodes"][j]["name"] for j in own.json["skins"][0]["joints"]} <= set(names)
    assert names.index("toonbake-head") in read.json["nodes"][names.index("head")]["children"]
    assert ({material["name"] for material in read.json["materials"]}
            == {material["name"] for material in own.json["materials"]})
    assert {"COLOR_0", "TANGENT", "JOINTS_0"} <= set(read.primitives(0)[0]["attributes"])


def test_autodesks_sdk_finds_the_blend_shape_and_the_pose_of_a_rigged_file(toonbake):
    fbx_files.write_rigged("rigged.fbx")
    Path("toonbake.json").write_text('{"preview": {"input": "rigged.fbx"}}')
    toonbake("export", ".", "--to", "unity", "-o", "unity")
    read = fbx_judges.sdk("unity/rigged.fbx")
    # The first vertex has a quarter of its shape, and the last two have followed their bone up.
    expected = np.array([(0, 0, 0.5), (0, 1, 0), (1, 0, 0), (1, 1, 0), (2, 1, 0), (2, 2, 0)])
    assert fbx_judges.set_distance(fbx_judges.gltf_world_positions(read), expected) < 1e-5
