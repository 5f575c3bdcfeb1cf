"""Reading and patching OBJ with MTL."""
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

import large_meshes
from gltf_files import Gltf
from model_probes import (COLOR, NORMAL, UV0, corner_positions, corner_values, read_scene, refusal,
                          rewrite, rewritten_values)

TEXT = """# two objects
mtllib my looks.mtl
o left
v 0 0 0
v 1.0 0 0
v 1 1 0 # a remark
v 0 1e0 0
vt 0 0.25
vt 1 0.25
vn 0 0 1
usemtl pale skin
f 1/1/1 2/2/1 3/2/1 4/1/1
l 1 2
o right
v 2 0 0
v 3 0 0
v 3 1 0
vn 0.00 1.00 0.00
usemtl hair
f -3//-1 -2//-1 \\
  -1//-1
f 7 6 5
"""

LOOKS = """newmtl pale skin
Kd 0 0 0
map_Kd -s 2 2 1 -bm 1 -clamp on maps\\Pale Skin.tga
newmtl hair
Kd 0.5 0.25 0
d 0.5
map_Ke gone.png
"""


@pytest.fixture
def model():
    Path("in/maps").mkdir(parents=True)
    Image.new("RGB", (2, 2), "red").save("in/maps/pale skin.tga")
    Path("in/my looks.mtl").write_text(LOOKS)
    Path("in/a.obj").write_text(TEXT)
    return Path("in/a.obj")


def test_objects_runs_and_materials(model):
    scene = read_scene(model)
    left, right = scene["meshes"]
    assert (left["name"], left["face_starts"], right["name"]) == ("left", [0, 4], "right")
    assert_allclose(corner_values(left, UV0), [[0, 0.25], [1, 0.25], [1, 0.25], [0, 0.25]])
    assert_allclose(corner_positions(right)[:, 0], [2, 3, 3, 3, 3, 2])
    assert [run["absent"] for run in right["runs"]] == [0, 1 << NORMAL]
    skin, hair = scene["materials"]
    assert (skin["name"], skin["base_color"]) == ("pale skin", [1, 1, 1, 1])
    assert skin["textures"][0]["transform"] == [2, 0, 0, 0, 2, -1]
    assert (hair["base_color"], hair["alpha_mode"]) == ([0.5, 0.25, 0, 0.5], 2)
    assert [picture["path"] for picture in scene["pictures"]] == ["in/maps/pale skin.tga", None]


@pytest.mark.parametrize("respell", [
    lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace("\n", "\r"),
    lambda text: text.replace("\nv ", "\n  v\t").replace("0\n", "0 \n"),
    lambda text: text.rstrip("\n"), lambda text: text + "\0"])
def test_spellings_read_and_patch_alike(model, respell):
    expected = read_scene(model)
    rewrite(model, "in/plain.obj", NORMAL, 2)
    model.write_bytes(respell(TEXT).encode())
    Path("in/my looks.mtl").write_bytes(respell(LOOKS).encode())
    assert read_scene(model) == expected
    rewrite(model, "in/b.obj", NORMAL, 2)
    assert read_scene("in/b.obj") == read_scene("in/plain.obj")
    rewrite(model, "in/c.obj", "copy")
    assert Path("in/c.obj").read_bytes() == model.read_bytes()


def test_groups_that_share_vertices_are_one_mesh():
    points = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
    Path("a.obj").write_text(2 * points + "g a\nf 1 2 3\ng b\nf 3 2 1\ng c\nf 4 5 6\n")
    assert [mesh["name"] for mesh in read_scene("a.obj")["meshes"]] == ["a", "c"]


def test_normals_replace_only_their_own_lines(model):
    rewrite(model, "in/b.obj", NORMAL, 1, 1)
    lines = Path("in/b.obj").read_text().splitlines()
    assert [line for line in TEXT.splitlines() if line not in lines] == [
        "f -3//-1 -2//-1 \\", "  -1//-1", "f 7 6 5"]
    left, right = read_scene("in/b.obj")["meshes"]
    assert_allclose(corner_values(left, NORMAL), [[0, 0, 1]] * 4)
    assert_allclose(corner_values(right, NORMAL), [[0, 1, 0]] * 3 + [[1, 0, 0]] * 3)


@pytest.mark.parametrize("slot", [NORMAL, COLOR])
def test_patching_twice_is_patching_once(model, slot):
    rewrite(model, "out/b.obj", slot)
    rewrite("out/b.obj", "out/c.obj", slot)
    assert Path("out/b.obj").read_bytes() == Path("out/c.obj").read_bytes()
    assert "mtllib b.toonbake.mtl\n" in Path("out/b.obj").read_text()
    scene = read_scene("out/b.obj")
    assert Path(scene["pictures"][0]["path"]).samefile("out/b_textures/pale skin.tga")
    for before, after in zip(read_scene(model)["meshes"], scene["meshes"], strict=True):
        assert_allclose(corner_positions(before), corner_positions(after))
        assert np.all(corner_values(after, slot)[:, :3] == [1, 0, 0])
        assert after["attributes"][slot]["tag"] == "test=1"


def test_colours_keep_what_follows_them():
    Path("a.obj").write_text("v 0 0 0 1. .5 .5 0.25\nv 1 0 0 2\nv 0 1 0\nv 5 5 5\nf 1 2 3\n")
    rewrite("a.obj", "b.obj", COLOR)
    assert Path("b.obj").read_text().splitlines()[1:5] == [
        "v 0 0 0 1. 0.000000 0.000000 0.25", "v 1 0 0 1.000000 0.000000 0.000000 # weight 2",
        "v 0 1 0 1.000000 0.000000 0.000000", "v 5 5 5 1.000000 1.000000 1.000000"]


def test_zbrush_polypaint_is_colour():
    Path("a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB 00ff0000ff0033ffff000000\nf 1 2 3\n")
    assert_allclose(corner_values(read_scene("a.obj")["meshes"][0], COLOR),
                    [[1, 0, 0, 1], [0, 0.2, 1, 1], [0, 0, 0, 1]])


def test_a_new_glb_has_corner_data_and_its_textures(model):
    rewrite(model, "out/b.glb", COLOR, 2)
    gltf = Gltf("out/b.glb")
    assert set(gltf.corners(gltf.primitives(0)[0], "TEXCOORD_0")[:, 1]) == {0.75}
    colors = np.concatenate([gltf.corners(each, "COLOR_0") for each in gltf.primitives(1)])
    assert_allclose(colors, rewritten_values(2, 2), atol=1e-6)
    (image,) = gltf.json["images"]
    assert gltf.view(image["bufferView"]).startswith(b"\x89PNG")


def test_a_texture_from_outside_the_folder_is_only_named(model):
    Image.new("RGB", (2, 2)).save("far.png")
    Path("in/my looks.mtl").write_text("newmtl hair\nmap_Kd ../far.png\n")
    rewrite(model, "out/deep/b.glb", COLOR)
    assert Gltf("out/deep/b.glb").json["images"] == [{"uri": "../../far.png"}]


def test_many_chunks_with_backward_indices():
    points = np.random.default_rng(3).integers(-999, 999, (30000, 3, 3)) / 8
    Path("a.obj").write_text("".join(
        "".join(f"v {x} {y} \\\n{z}\n" for x, y, z in face) + "vn 0 0 1\nf -3//-1 -2//-1 -1//-1\n"
        for face in points))
    rewrite("a.obj", "b.obj", NORMAL, 7)
    (mesh,) = read_scene("b.obj")["meshes"]
    assert_allclose(corner_positions(mesh), points.reshape(-1, 3))
    assert_allclose(corner_values(mesh, NORMAL), rewritten_values(len(points), 7)[:, :3], atol=1e-6)


@pytest.mark.parametrize("text, words", [
    (TEXT.replace("v 1.0 0 0", "v 1,0 0,0 0,0"), "line 5, 'v 1,0 0,0 0,0'"),
    (TEXT.replace("f 7 6 5", "f 8 6 5"), "line 22, 'f 8 6 5'"), (TEXT[:-3], "three or more"),
    (TEXT.replace("v 3 1", "v\u00a03 1"), "non-breaking"),
    ("Dear reader", "not an OBJ"), ("\x89PNG\0", "not an OBJ")])
def test_damage_is_named(text, words):
    Path("a.obj").write_text(text)
    assert words in refusal("a.obj", 3)


@pytest.mark.parametrize("output, store", [("b.obj", "normal"), ("b.glb", "color")])
def test_same_bytes_at_any_thread_count(toonbake, output, store):
    large_meshes.write("a.obj", 140000)
    toonbake.same_at_any_thread_count("outline", "a.obj", "--store", store, output=output)


@pytest.mark.parametrize("line, alpha",
                         [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("d 0", 1), ("Tr 1", 1)])
def test_no_material_is_taken_as_invisible(toonbake, line, alpha):
    Path("card.mtl").write_text(f"newmtl card\n{line}\n")
    Path("card.obj").write_text("mtllib card.mtl\nusemtl card\n"
                                "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    toonbake("preview", "card.obj", "--size", 32, "-o", "card.png")
    assert Image.open("card.png").getpixel((10, 22))[3] == round(255 * alpha)
