"""`export --to vrm`, on a flat face whose tangent frame is the same in every program."""
import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import vrm_files
from gltf_files import Gltf
from vrm_files import MTOON

BAD_USAGE, BAD_INPUT = 2, 3
CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
U = (np.arange(256) + 0.5) / 256
INSIDE = slice(8, -8)
VERSIONS = ["0.x", "1.0"]


def last_lit(u):
    """The map: the angle toward +X at which a column turns dark. Its arcs differ in width."""
    return 20 + 140 * u ** 2


def png(pixels):
    file = io.BytesIO()
    Image.fromarray(np.uint8(pixels)).save(file, "png")
    return file.getvalue()


def quad(gltf, material, x=0, **more):
    attributes = {"POSITION": np.c_[CORNERS + [x, 0], np.zeros(4)], "NORMAL": [[0, 0, 1.0]] * 4,
                  "TEXCOORD_0": (CORNERS * [1, -1] + [0, 1]) * 0.998 + 0.001, **more}
    return gltf.primitive([0, 1, 2, 0, 2, 3], material, **attributes)


def plates(**face):
    """A face and a neck of one material."""
    gltf = Gltf()
    gltf.add("materials", {"name": "skin", "extensions": {MTOON: {
        "specVersion": "1.0", "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01}}})
    gltf.add_mesh(quad(gltf, 0, **face), name="front")
    gltf.add_mesh(quad(gltf, 0, x=2), name="below")
    return gltf


def make(gltf, version):
    return (vrm_files.make_old if version == "0.x" else vrm_files.make_current)(gltf)


def export(toonbake, gltf, *flags, name="own.vrm", output="out.vrm", status=0, **preview):
    gltf.save(name)
    Image.fromarray(np.uint16(np.tile(last_lit(U) / 180 * 65535, (4, 1)))).save("face.png")
    vrm_files.write_project(Path(), name, **{"face-map": "face.png", "part": "front", **preview})
    return toonbake("export", ".", "--to", "vrm", "-o", output, "--json", *flags, status=status)


def picture(gltf, texture):
    image = gltf.json["images"][gltf.json["textures"][texture]["source"]]
    return np.array(Image.open(io.BytesIO(gltf.view(image["bufferView"]))).convert("RGB")) / 255


def row(gltf, texture):
    """The middle row at the map's columns."""
    return picture(gltf, texture)[500, 2::4][INSIDE]


def linear(encoded):
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def face_material(gltf):
    return gltf.primitives(0)[0]["material"]


def arcs(gltf, reader):
    """The last lit angle on each side, by MToon's formulas as that program has them."""
    index = face_material(gltf)
    material = gltf.json["materials"][index]
    normal = 2 * row(gltf, material["normalTexture"]["index"]) - 1
    normal /= np.linalg.norm(normal, axis=1, keepdims=True)
    if "VRM" in gltf.json["extensions"]:
        old = gltf.json["extensions"]["VRM"]["materialProperties"][index]
        assert old["textureProperties"]["_BumpMap"] == material["normalTexture"]["index"]
        assert old["keywordMap"]["_NORMALMAP"]
        start, toony = (old["floatProperties"][key] for key in ("_ShadeShift", "_ShadeToony"))
        grade = linear(row(gltf, old["textureProperties"]["_ShadingGradeTexture"])[:, 0])
        edge = (1 + start + (1 - start) * (1 - toony) / 2) / grade - 1
    else:
        toon = material["extensions"][MTOON]
        stored = row(gltf, toon["shadingShiftTexture"]["index"])[:, 0]
        stored = linear(stored) if reader == "three-vrm" else stored
        edge = -toon["shadingShiftFactor"] - stored * toon["shadingShiftTexture"]["scale"]
    middle = np.degrees(np.arctan2(normal[:, 0], normal[:, 2]))
    half = np.degrees(np.arccos(edge / np.hypot(normal[:, 0], normal[:, 2])))
    return np.array([half + middle, half - middle])


def error(gltf, reader):
    return np.abs(arcs(gltf, reader) - [last_lit(U[INSIDE]), last_lit(1 - U[INSIDE])]).max()


@pytest.mark.parametrize("version, viewer", [("1.0", "three-vrm"), ("1.0", "univrm"),
                                             ("0.x", "univrm")])
def test_the_chosen_viewer_gets_the_maps_angles(toonbake, version, viewer):
    export(toonbake, make(plates(), version), "--viewer", viewer)
    assert error(Gltf("out.vrm"), viewer) < 1.5


@pytest.mark.parametrize("reader", ["three-vrm", "univrm"])
def test_the_default_serves_both_viewers(toonbake, reader):
    """The half arcs span 35 degrees, and sRGB is at most 0.29 from linear: half of it for each."""
    export(toonbake, make(plates(), "1.0"))
    assert error(Gltf("out.vrm"), reader) < 35 * 0.29 / 2 + 2


def test_an_old_normal_map_keeps_its_tilt_and_moves_no_shadow(toonbake):
    gltf = plates(TANGENT=[[1.0, 0, 0, 1]] * 4)
    tilted = png(np.tile([128, 191, 238], (2, 2, 1)))  # 30 degrees up
    gltf.json["materials"][0]["normalTexture"] = {"index": gltf.add_texture(tilted)}
    export(toonbake, make(gltf, "1.0"), "--viewer", "univrm")
    made = Gltf("out.vrm")
    normals = row(made, made.json["materials"][face_material(made)]["normalTexture"]["index"])
    assert np.allclose(2 * normals[:, 1] - 1, 0.5, atol=0.02)
    assert error(made, "univrm") < 1.5
    assert "TANGENT" not in made.primitives(0)[0]["attributes"]


def test_other_parts_keep_the_material_and_expressions_bind_both(toonbake):
    gltf = make(plates(), "1.0")
    color = {"material": 0, "type": "color", "targetValue": [1, 0, 0, 1]}
    slide = {"material": 0, "offset": [0.5, 0]}
    gltf.json["extensions"]["VRMC_vrm"]["expressions"] = {
        "preset": {"angry": {"materialColorBinds": [color]}},
        "custom": {"slide": {"textureTransformBinds": [slide]}}}
    gltf.json["extras"] = {"author's": "note"}
    export(toonbake, gltf)
    made = Gltf("out.vrm")
    assert made.json["materials"][0] == gltf.json["materials"][0]
    assert [each["material"] for each in made.primitives()] == [1, 0]
    vrm = made.json["extensions"]["VRMC_vrm"]
    assert vrm["expressions"] == {
        "preset": {"angry": {"materialColorBinds": [color, {**color, "material": 1}]}},
        "custom": {"slide": {"textureTransformBinds": [slide, {**slide, "material": 1}]}}}
    for key in ("nodes", "accessors", "extras"):
        assert made.json[key] == gltf.json[key]
    assert made.buffers[0].startswith(gltf.buffers[0])


def test_a_back_on_the_faces_texels_keeps_its_material(toonbake):
    gltf = plates()
    front = gltf.primitives(0)[0]
    front["indices"] = gltf.add_accessor(np.uint16([0, 2, 1, 0, 1, 2, 0, 3, 2, 0, 2, 3]))
    export(toonbake, make(gltf, "1.0"), "--viewer", "univrm")
    made = Gltf("out.vrm")
    assert {each["material"]: made.triangles(each).tolist() for each in made.primitives(0)} == {
        0: [[0, 2, 1], [0, 3, 2]], 1: [[0, 1, 2], [0, 2, 3]]}


def test_old_expressions_bind_the_copy_by_name(toonbake):
    gltf = make(plates(), "0.x")
    bind = {"materialName": "skin", "propertyName": "_Color", "targetValue": [1, 0, 0, 1]}
    own = gltf.json["extensions"]["VRM"]
    own["blendShapeMaster"] = {"blendShapeGroups": [{"name": "angry", "materialValues": [bind]}]}
    export(toonbake, gltf)
    made = Gltf("out.vrm").json
    names, vrm = [each["name"] for each in made["materials"]], made["extensions"]["VRM"]
    assert len(set(names)) == 2 and [each["name"] for each in vrm["materialProperties"]] == names
    assert vrm["materialProperties"][0] == own["materialProperties"][0]
    assert vrm["blendShapeMaster"]["blendShapeGroups"][0]["materialValues"] == [
        {**bind, "materialName": name} for name in names]


@pytest.mark.parametrize("version", VERSIONS)
def test_baked_widths_are_multiplied_into_the_old_texture(toonbake, version):
    widths = np.array([1, 0.75, 0.5, 0.25])
    gltf = plates(COLOR_0=np.c_[np.ones((4, 3)), widths])
    gltf.json["scenes"][0]["nodes"].pop()
    old = gltf.add_texture(png(np.tile([0, 204, 0], (2, 2, 1))))
    gltf.json["materials"][0]["extensions"][MTOON]["outlineWidthMultiplyTexture"] = {"index": old}
    make(gltf, version)

    def textures(file):
        return file.json["extensions"]["VRM"]["materialProperties"][-1]["textureProperties"]

    if version == "0.x":
        textures(gltf)["_OutlineWidthTexture"] = old
    export(toonbake, gltf)
    made = Gltf("out.vrm")
    drawn = picture(made, textures(made)["_OutlineWidthTexture"] if version == "0.x" else made.json[
        "materials"][-1]["extensions"][MTOON]["outlineWidthMultiplyTexture"]["index"])
    at_corners = drawn[[-1, -1, 0, 0], [0, -1, -1, 0]]
    assert np.allclose(at_corners[:, 1], 0.8 * widths, atol=0.005)
    if version == "0.x":  # Unity reads R there, as sRGB
        assert np.allclose(linear(at_corners[:, 0]), 0.8 * widths, atol=0.005)


def test_it_names_what_it_cannot_carry_and_carries_the_shade(toonbake):
    materials = {"skin": {"depth-rim": 0.5}, "front": {"shadow-color": "#f00"}}
    done = export(toonbake, make(plates(), "1.0"), materials=materials)
    assert json.loads(done.stdout)["left_out"] == [{"setting": "depth-rim", "materials": ["skin"]}]
    face = Gltf("out.vrm").json["materials"][1]
    assert face["extensions"][MTOON]["shadeColorFactor"] == [1, 0, 0]


def test_the_bytes_do_not_depend_on_the_threads(toonbake):
    for threads in (1, 3):
        export(toonbake, make(plates(), "1.0"), "--threads", threads, output=f"{threads}.vrm")
    assert Path("1.vrm").read_bytes() == Path("3.vrm").read_bytes()


def test_refusals_say_the_way_on(toonbake):
    assert "is not a VRM" in export(toonbake, plates(), name="own.glb", status=BAD_INPUT).stdout
    vrm = make(plates(), "1.0")
    assert ".vrm" in export(toonbake, vrm, output="folder", status=BAD_USAGE).stdout
    del vrm.json["materials"][0]["extensions"]
    assert "Switch it to MToon" in export(toonbake, vrm, status=BAD_INPUT).stdout
    flat = make(plates(TEXCOORD_0=np.full((4, 2), 0.1)), "1.0")
    assert "unwrap the face" in export(toonbake, flat, status=BAD_INPUT).stdout
    assert not Path("out.vrm").exists()
