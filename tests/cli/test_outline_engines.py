"""`outline` bakes in the frame that the engine will use, and spoils nothing that a viewer shows."""
import re
from pathlib import Path

import numpy as np
import pytest

import fbx_files
from findings import faults
from gltf_files import Gltf
from outlines import (Baked, cube, degrees_between, from_frame, from_octahedron, unit, write_cube,
                      write_parts)
from pmx_files import pmx_material, pmx_vertex, read_pmx, write_pmx

FACES, CUBE = cube()
CORNERS = FACES.ravel()
MTOON = {"extensions": {"VRMC_materials_mtoon": {"specVersion": "1.0"}}}
BUMPY = {"normalTexture": {"index": 0}}
CUT_OUT = {"alphaMode": "MASK"}
UV_UP = CUBE["TEXCOORD_0"] * [1, -1] + [0, 1]
# Each side's u runs along one of its edges, and every other side is mirrored.
SIGNS = np.repeat([1, -1] * 3, 4)[:, None]
ALONG_U = np.roll(CUBE["NORMAL"], 1, 1) * SIGNS
TURNED = np.cross(CUBE["NORMAL"], ALONG_U) * 0.6 + ALONG_U * 0.8


def test_a_vrm_gets_no_tangents_and_colours_only_under_mtoon(toonbake):
    write_parts("in.vrm", {**MTOON, **BUMPY}, {}, vrm=True, shared=False)
    last = toonbake("outline", "in.vrm", "-o", "out.vrm").stderr.splitlines()[-1]
    assert "MToon reads" in last and "lilToon" not in last
    baked = Baked("out.vrm")
    assert "TANGENT" not in baked
    assert ["COLOR_0" in each["attributes"] for each in baked.primitives] == [True, False]
    assert not [code for code in faults(toonbake, "out.vrm") if code.startswith("outline")]

    toonbake("outline", "in.vrm", "-o", "all.vrm", "--target", "univrm")
    baked = Baked("all.vrm")
    toonbake("outline", write_cube(), "-o", "cube-out.glb")
    assert "TANGENT" not in baked
    assert np.array_equal(baked["COLOR_0"], Baked("cube-out.glb")["COLOR_0"])


def test_a_vrm_without_mtoon_names_ways_on_that_run(toonbake):
    write_parts("in.vrm", {}, {}, vrm=True)
    message = toonbake.refuses("outline", "in.vrm", output="out.vrm", status=3)
    ways = re.findall(r"(--target|--store) (\w+)", message)
    assert [name for _, name in ways] == ["univrm", "mtoon", "auto"]
    for flag, name in ways:
        toonbake("outline", "in.vrm", "-o", f"{name}.vrm", flag, name)
        assert "TANGENT" not in Baked(f"{name}.vrm")
    assert "COLOR_0" not in Baked("auto.vrm") and "TEXCOORD_1" in Baked("auto.vrm")


def test_a_vrms_primitives_go_on_sharing_vertices(toonbake):
    write_parts("in.vrm", MTOON, MTOON, vrm=True)
    toonbake("outline", "in.vrm", "-o", "out.vrm", "--part", "first")
    baked = Baked("out.vrm")
    first, second = baked.primitives
    assert first["attributes"] == second["attributes"]
    assert np.all(baked.gltf.corners(second, "COLOR_0") == 1)


@pytest.mark.parametrize("target", ["hoyotoon", "starrail"])
def test_tangents_are_not_taken_from_a_vrm_or_a_normal_map(toonbake, target):
    write_parts("in.vrm", MTOON, MTOON, vrm=True)
    assert "--target mtoon" in toonbake.refuses("outline", "in.vrm", "--target", target,
                                                output="out.vrm", status=3)
    write_parts("in.glb", BUMPY, {})
    assert "--part" in toonbake.refuses("outline", "in.glb", "--target", target, output="out.glb",
                                        status=3)
    toonbake("outline", "in.glb", "-o", "part.glb", "--target", target, "--part", "second")
    toonbake("outline", "in.glb", "-o", "all.glb", "--target", target, "--replace")


def test_normals_under_a_normal_map_change_only_where_that_does_no_harm(toonbake):
    write_parts("hard.glb", BUMPY, {})
    assert "normal map" in toonbake.refuses("outline", "hard.glb", "--store", "normal",
                                            output="out.glb", status=3)
    write_parts("round.glb", BUMPY, {}, NORMAL=np.float32(unit(CUBE["POSITION"])))
    toonbake("outline", "round.glb", "-o", "out.glb", "--store", "normal")


def test_another_bakers_tangents_are_kept(toonbake):
    leaning = unit(CUBE["NORMAL"] + ALONG_U * (np.arange(24)[:, None] % 2) / 2)
    source = write_cube(TANGENT=np.c_[leaning, np.ones(24)])
    for words in ([], ["--target", "hoyotoon"]):
        assert "directions" in toonbake.refuses("outline", source, *words, output="out.glb",
                                                status=3)
    toonbake("outline", source, "-o", "out.glb", "--space", "object")
    assert np.allclose(Baked("out.glb")["TANGENT"][:, :3], leaning[CORNERS])


def test_only_tangents_that_lie_along_their_normals_are_mended(toonbake):
    toonbake("outline", write_cube(TANGENT=np.tile([1.0, 0, 0, 1], (24, 1))), "-o", "out.glb")
    baked = Baked("out.glb")
    assert degrees_between(baked.directions(), baked["POSITION"]).max() < 0.5
    assert np.all(baked["TANGENT"][baked["NORMAL"][:, 0] == 0] == [1, 0, 0, 1])


@pytest.mark.parametrize("material, own", [({}, False), ({}, True), (BUMPY, True)])
def test_gltfast_reads_its_target(toonbake, material, own):
    """It mirrors positions and normals in x, and tangents in z."""
    tangents = {"TANGENT": np.float32(np.c_[TURNED, SIGNS])} if own else {}
    write_parts("in.glb", material, material, **tangents)
    toonbake("outline", "in.glb", "-o", "out.glb", "--target", "gltfast")
    baked = Baked("out.glb")
    read = from_frame(baked["COLOR_0"][:, :3] * 2 - 1, baked["NORMAL"] * [-1, 1, 1],
                      baked["TANGENT"] * [1, 1, -1, 1])
    assert degrees_between(read, baked["POSITION"] * [-1, 1, 1]).max() < 0.6
    assert not faults(toonbake, "out.glb")
    if material:
        assert np.array_equal(baked["TANGENT"], tangents["TANGENT"][CORNERS])
    toonbake("outline", "out.glb", "-o", "back.glb")
    baked = Baked("back.glb")
    assert degrees_between(baked.directions(), baked["POSITION"]).max() < 0.6


def write_fbx(tangents=None, bumpy=False, normals=True):
    elements = [fbx_files.layer_element("UV", UV_UP, CORNERS),
                fbx_files.layer_element("Material", [0] * 12, mapping="ByPolygon")]
    if normals:
        elements.append(fbx_files.layer_element("Normal", CUBE["NORMAL"][CORNERS]))
    if tangents is not None:
        elements += [fbx_files.layer_element("Tangent", tangents[CORNERS]),
                     fbx_files.layer_element("Binormal",
                                             np.cross(CUBE["NORMAL"], tangents)[CORNERS])]
    texture = fbx_files.thing("Texture", 4, "bumps")
    texture.children.append(fbx_files.Node("RelativeFilename", "bumps.png"))
    fbx_files.write("in.fbx", [fbx_files.geometry(1, CUBE["POSITION"], FACES, elements),
                               fbx_files.thing("Model", 2, "box", "Mesh"),
                               fbx_files.thing("Material", 3, "skin"), texture],
                    [(2, 0), (1, 2), (3, 2)] + [(4, 3, "NormalMap")] * bumpy)


def fbx_layers(path):
    mesh = fbx_files.read(path)["Objects"]["Geometry"]
    return [fbx_files.corner_values(mesh, kind)
            for kind in ("Color", "Tangent", "Binormal", "Normal")]


@pytest.mark.parametrize("source, kept", [
    ({}, False), ({"normals": False}, False), ({"tangents": TURNED}, False),
    ({"bumpy": True}, False), ({"tangents": TURNED, "bumpy": True}, True)])
def test_an_fbx_holds_the_frame_of_its_bake(toonbake, source, kept):
    """Godot decodes by the file's tangents, and Unity by MikkTSpace's unless it is told not to."""
    write_fbx(**source)
    said = toonbake("outline", "in.fbx", "-o", "out.fbx").stderr
    colors, tangents, binormals, normals = fbx_layers("out.fbx")
    x, y, z = (colors[:, :3] * 2 - 1).T[..., None]
    assert degrees_between(x * tangents + y * binormals + z * normals,
                           CUBE["POSITION"][CORNERS]).max() < 0.6
    assert np.allclose(tangents, (TURNED if kept else ALONG_U)[CORNERS], atol=1e-6)
    assert ("Tangents to Import" in said) == kept
    assert not [code for code in faults(toonbake, "out.fbx") if code.startswith("outline")]
    toonbake("outline", "out.fbx", "-o", "twice.fbx")
    assert Path("twice.fbx").read_bytes() == Path("out.fbx").read_bytes()


@pytest.mark.parametrize("target", ["mtoon", "hoyotoon"])
def test_earlier_bakes_follow_a_frame_that_moves(toonbake, target):
    toonbake("outline", write_cube(), "--in-place")
    toonbake("outline", "cube.glb", "--in-place", "--store", "uv1")
    toonbake("outline", "cube.glb", "--in-place", "--target", target)
    baked = Baked("cube.glb")
    for directions in (baked.directions(), baked.in_space(from_octahedron(baked["TEXCOORD_1"]))):
        assert degrees_between(directions, baked["POSITION"]).max() < 0.6


def test_our_own_alpha_goes_with_its_option(toonbake):
    toonbake("outline", write_parts("in.glb", {}, {}), "-o", "plain.glb")
    toonbake("outline", "in.glb", "-o", "miter.glb", "--miter")
    mitered = Baked("miter.glb")["COLOR_0"]
    assert np.allclose(mitered[:, 3], np.sqrt(3) / 2, atol=0.003)
    toonbake("outline", "miter.glb", "-o", "kept.glb", "--keep-width")
    assert np.array_equal(Baked("kept.glb")["COLOR_0"], mitered)
    toonbake("outline", "miter.glb", "--in-place", "--part", "first")
    alpha = Baked("miter.glb")["COLOR_0"][:, 3]
    assert np.all(alpha[:18] == 1) and np.array_equal(alpha[18:], mitered[18:, 3])
    toonbake("outline", "miter.glb", "--in-place")
    again, plain = Baked("miter.glb"), Baked("plain.glb")
    assert np.array_equal(again["COLOR_0"], plain["COLOR_0"])
    assert "width" not in again.gltf.tag(again.primitives[0], "COLOR_0")


def test_the_miter_fits_each_target(toonbake):
    write_parts("in.glb", {}, CUT_OUT)
    toonbake("outline", "in.glb", "-o", "out.glb", "--miter")
    alpha = Baked("out.glb")["COLOR_0"][:, 3]
    assert np.all(alpha[:18] < 1) and np.all(alpha[18:] == 1)
    said = toonbake("outline", "in.glb", "-o", "poi.glb", "--miter", "--target", "poiyomi").stderr
    assert "Vertex Color Mask" in said and np.all(Baked("poi.glb")["COLOR_0"][:, 3] < 1)
    assert "ignores" in toonbake.refuses("outline", "in.glb", "--miter", "--target", "mtoon",
                                         output="mtoon.glb", status=2)


def write_full_pmx(extra):
    vertices = [pmx_vertex(position, normal, uv, extra=extra * 4) for position, normal, uv
                in zip(*(CUBE[name].tolist() for name in ("POSITION", "NORMAL", "TEXCOORD_0")))]
    return write_pmx("in.pmx", {"extra_uvs": 4, "vertices": vertices, "corners": CORNERS.tolist(),
                                "materials": [pmx_material("skin", 36)]})


def test_a_refusal_offers_only_what_the_format_takes(toonbake):
    Path("in.obj").write_text("v 0 0 0 1 0 0\nv 1 0 0 0 1 0\nv 0 1 0 0 0 1\nf 1 2 3\n")
    for source in (write_full_pmx([0.5] * 4), Path("in.obj")):
        output = "out" + source.suffix
        message = toonbake.refuses("outline", source, output=output, status=3)
        stores = re.findall(r"--store (\w+)", message)
        assert stores and "--channels" not in message
        for store in stores:
            toonbake("outline", source, "-o", output, "--store", store)


def test_a_pmx_has_room_beside_the_uvs_of_a_texture(toonbake):
    toonbake("outline", write_full_pmx([0.5, 0.5, 0, 0]), "-o", "out.pmx")
    extra = np.array([vertex["extra"] for vertex in read_pmx("out.pmx")["vertices"]])
    assert np.all(extra[:, :2] == 0.5) and np.all(extra[:, 2:4] != 0)


def test_store_auto_goes_around_paint(toonbake):
    paint = np.float32(np.random.default_rng(2).random((24, 4)))
    toonbake("outline", write_cube(), "-o", "free.glb", "--store", "auto")
    assert "TEXCOORD_1" not in Baked("free.glb")
    toonbake("outline", write_cube(COLOR_0=paint, TEXCOORD_1=paint[:, :2]), "-o", "out.glb",
             "--store", "auto")
    baked = Baked("out.glb")
    assert np.array_equal(baked["COLOR_0"], paint[CORNERS])
    directions = baked.in_space(from_octahedron(baked["TEXCOORD_2"]))
    assert degrees_between(directions, baked["POSITION"]).max() < 0.01


def test_one_texture_is_refused_for_materials_that_have_their_own(toonbake):
    textured = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": i}}} for i in (0, 1)]
    write_parts("in.glb", *textured, TEXCOORD_0=np.tile(CUBE["TEXCOORD_0"][:4], (6, 1)))
    assert "--part" in toonbake.refuses("outline", "in.glb", "--store", "texture", "--space",
                                        "object", "--size", 64, output="map.png", status=3)


@pytest.mark.parametrize("in_a_face", [False, True])
def test_a_far_vertex_does_not_widen_the_weld(toonbake, in_a_face):
    far = np.float32([[3e6, 0, 0], [3e6, 1, 0], [3e6, 0, 1]])
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(np.r_[FACES, [[24, 25, 26]]] if in_a_face else FACES,
                                 POSITION=np.r_[CUBE["POSITION"], far]))
    toonbake("outline", gltf.save("in.glb"), "-o", "out.glb", "--store", "normal")
    baked = Baked("out.glb")
    assert degrees_between(baked["NORMAL"][:36], baked["POSITION"][:36]).max() < 0.01
