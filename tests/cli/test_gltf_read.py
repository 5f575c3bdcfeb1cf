"""What the library reads from glTF, GLB and VRM files."""
import os
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gltf_files import FAN, STRIP, Gltf
from model_probes import COLOR, NORMAL, UV0, corner_positions, corner_values, read_scene, refusal
from pictures import srgb_to_linear

POINTS = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 2, 0]])


def triangle(**members):
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive([0, 1, 2], POSITION=POINTS, **members))
    return gltf


@pytest.mark.parametrize("name, embed", [("a.glb", False), ("a b.GLTF", False), ("a.gltf", True)])
def test_modes_become_triangles_and_lines_are_left_out(name, embed):
    gltf = Gltf()
    gltf.add_mesh(*(gltf.primitive(mode=mode, POSITION=POINTS) for mode in (STRIP, 1, FAN, None)))
    mesh = read_scene(gltf.save(name, embed))["meshes"][0]
    expected = [0, 1, 2, 1, 3, 2, 2, 3, 4] + [1, 2, 0, 2, 3, 0, 3, 4, 0] + [0, 1, 2]
    assert_allclose(corner_positions(mesh), POINTS[expected])
    assert [run["faces"] for run in mesh["runs"]] == [3, 3, 1]


def test_quantised_values_and_absent_attributes():
    gltf = Gltf()
    normals = gltf.add_accessor(np.int8([[-128, 0, 127]] * 5), normalized=True)
    colors = gltf.add_accessor(np.uint16([[65535, 0, 13107]] * 5), normalized=True)
    gltf.add_mesh(gltf.primitive(np.uint8([0, 1, 2]), POSITION=POINTS, NORMAL=normals,
                                 COLOR_0=colors, TEXCOORD_0=np.uint8([[7, 9]] * 5)),
                  gltf.primitive(np.uint16([2, 1, 3]), POSITION=POINTS))
    mesh = read_scene(gltf.save("a.glb"))["meshes"][0]
    assert_allclose(corner_values(mesh, NORMAL)[0], [-1, 0, 1])
    assert_allclose(corner_values(mesh, COLOR)[[0, 3]], [[1, 0, 0.2, 1], [1, 1, 1, 1]])
    assert_allclose(corner_values(mesh, UV0)[0], [7, 9])
    assert [run["absent"] for run in mesh["runs"]] == [0, 1 << NORMAL | 1 << COLOR | 1 << UV0]


def test_transforms_and_hidden_nodes():
    gltf = triangle()
    half = 0.5 ** 0.5
    gltf.add("nodes", {"children": [0], "translation": [1, 2, 3], "rotation": [0, half, 0, half]})
    gltf.add("nodes", {"mesh": 0})
    gltf.json["nodes"][0]["matrix"] = [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 1, 0, 0, 1]
    gltf.json["scenes"][0]["nodes"] = [1]
    nodes = read_scene(gltf.save("a.glb"))["nodes"]
    assert_allclose(nodes[0]["world"], [0, 0, -2, 0, 2, 0, 2, 0, 0, 1, 2, 2], atol=1e-6)
    assert [node["hidden"] for node in nodes] == [False, False, True]


def test_strongest_joints_and_shapes():
    offsets = np.zeros((5, 3))
    offsets[3] = [0, 0, 2]
    gltf = triangle(JOINTS_0=np.uint8([[0, 1, 2, 3]] * 5), WEIGHTS_0=[[0.1, 0.05, 0.2, 0.15]] * 5,
                    JOINTS_1=np.uint8([[4, 0, 0, 0]] * 5), WEIGHTS_1=[[0.5, 0, 0, 0]] * 5,
                    targets=[{"POSITION": offsets}])
    gltf.json["meshes"][0].update(weights=[0.5], extras={"targetNames": ["smile"]})
    mesh = read_scene(gltf.save("a.glb"))["meshes"][0]
    influence = dict(zip(*mesh["influences"][0].values()))
    assert influence == pytest.approx({0: 2 / 19, 2: 4 / 19, 3: 3 / 19, 4: 10 / 19})
    assert mesh["shapes"] == [{"name": "smile", "weight": 0.5, "vertices": [3],
                               "offsets": [0, 0, 2], "normal_offsets": []}]


def test_vrm_1_material_and_head():
    gltf = triangle(material=0)
    moved = {"KHR_texture_transform": {"offset": [1, 2], "rotation": np.pi / 2, "scale": [3, 4]}}
    mtoon = {"shadeColorFactor": [0.5, 0.25, 0], "outlineWidthMode": "worldCoordinates",
             "shadeMultiplyTexture": {"index": gltf.add_texture(b"1234"), "extensions": moved}}
    gltf.add("materials", {"extensions": {"VRMC_materials_mtoon": mtoon}})
    gltf.json["extensions"] = {"VRMC_vrm": {"humanoid": {"humanBones": {"head": {"node": 0}}}}}
    scene = read_scene(gltf.save("a.vrm"))
    material = scene["materials"][0]
    assert (scene["head"], scene["nodes"][0]["world"][0], scene["pictures"][0]["size"]) == (0, 1, 4)
    assert material["toon"] and material["outline_mode"] == 1
    assert material["shade_color"] == [0.5, 0.25, 0]
    assert_allclose(material["textures"][1]["transform"], [0, 4, 1, -3, 0, 2], atol=1e-6)


def test_vrm_0_is_turned_and_restated():
    gltf = triangle(material=0)
    gltf.add("materials", {})
    old = {"shader": "VRM/MToon", "vectorProperties": {"_ShadeColor": [0.5, 0.5, 0.5, 1]},
           "floatProperties": {"_ShadeShift": -0.2, "_ShadeToony": 0.5, "_OutlineWidthMode": 1,
                               "_OutlineWidth": 0.3, "_CullMode": 0, "_BlendMode": 1}}
    gltf.json["extensions"] = {"VRM": {"materialProperties": [old], "humanoid": {
        "humanBones": [{"bone": "neck", "node": 5}, {"bone": "head", "node": 0}]}}}
    scene = read_scene(gltf.save("a.vrm"))
    material = scene["materials"][0]
    assert scene["head"] == 0 and scene["nodes"][0]["world"][:9:4] == [-1, 1, -1]
    assert_allclose(material["shade_color"], srgb_to_linear(0.5), rtol=1e-5)
    # Both versions must fade between the same values of N.L, here -0.2 and 0.4.
    fade = np.array([-1, 1]) * (1 - material["toony"]) - material["shade_shift"]
    assert_allclose(fade, [-0.2, 0.4], atol=1e-6)
    assert material["outline_width"] == pytest.approx(0.003)
    assert material["double_sided"] and material["alpha_mode"] == 1


@pytest.mark.parametrize("uri, found", [
    ("Maps/sk%20in.png", True), ("maps\\SK IN.PNG", True), ("C:\\Users\\a\\Maps\\sk in.png", True),
    ("/home/a/near.png", True), ("usual.png", True), ("file:///D:/near.png", True),
    ("gone.png", False), ("https://example.invalid/near.png", False), ("pipe.png", False),
    ("Maps", False)])
def test_finding_textures(uri, found):
    files = [Path("m", name) for name in ("Maps/sk in.png", "near.png", "Textures/usual.png")]
    for path in files:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"x")
    os.mkfifo("m/pipe.png")
    gltf = triangle()
    gltf.add_texture(uri)
    path = read_scene(gltf.save("m/a.glb"))["pictures"][0]["path"]
    assert Path(path) in files if found else path is None


@pytest.mark.parametrize("damage, status, words", [
    (lambda j: j["accessors"][0].update(count=6), 3, "accessor 0 reaches outside"),
    (lambda j: j["accessors"][0].update(count=2), 3, "index 2 is out of range"),
    (lambda j: j["accessors"][0].update(count=1 << 40), 5, "over the limit"),
    (lambda j: j["accessors"][0].update(type="VEC2"), 3, "POSITION has 2 components"),
    (lambda j: j["bufferViews"][0].update(byteOffset=-4), 3, "buffer view 0"),
    (lambda j: j["nodes"][0].update(children=[0]), 3, "loop"),
    (lambda j: j["asset"].update(version="1.0"), 5, "glTF 2.0"),
    (lambda j: j.update(extensionsUsed=["KHR_draco_mesh_compression"]), 5, "gltf-transform"),
    (lambda j: j.update(extensionsRequired=["EXT_meshopt_compression"]), 5, "gltf-transform")])
def test_damage_is_named(damage, status, words):
    gltf = triangle()
    damage(gltf.json)
    message = refusal(gltf.save("a.glb"), status)
    assert message.startswith("a.glb: ") and words in message


def test_bad_files_and_buffers():
    gltf = triangle()
    gltf.buffers[0][:4] = np.float32("nan").tobytes()
    assert "finite" in refusal(gltf.save("nan.glb"), 3)
    whole = triangle().save("a.glb").read_bytes()
    for data, words in (b"", "empty"), (whole[:-8], "cut off"), (b"\x89PNG\r\n", "not a glTF"):
        Path("b.glb").write_bytes(data)
        assert words in refusal("b.glb", 3)
    path = triangle().save("a.gltf")
    Path("a.bin").write_bytes(b"short")
    assert "a.bin is cut off" in refusal(path, 3)
    Path("a.bin").unlink()
    assert "a.bin is missing" in refusal(path, 4)
    path.write_text(path.read_text().replace("a.bin", "https://example.invalid/a.bin"))
    assert "URL" in refusal(path, 3)
