"""Writing FBX: a file is what it was, but for the layer elements that an edit names."""
import re
from pathlib import Path

import numpy as np
import pytest

import fbx_files
import fbx_judges
from fbx_files import FORMS, Node, corner_values, geometry, layer_element, thing
from fbx_judges import assert_kept, meshes
from model_probes import COLOR, NORMAL, TANGENT, UV0, read_scene, rewrite, rewritten_values

each_form = pytest.mark.parametrize("form", FORMS)
VALUES = np.repeat(rewritten_values(2, 2)[::3], 4, axis=0)  # for two quads


def data(path):
    return Path(path).read_bytes()


@each_form
def test_no_change_gives_the_same_bytes(form):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    rewrite("a.fbx", "b.fbx", "copy")
    assert data("b.fbx") == data("a.fbx")


@pytest.mark.parametrize("path", fbx_judges.CORPUS)
def test_no_change_gives_the_same_bytes_in_the_corpus(path):
    Path("a.fbx").write_bytes(data(path))
    rewrite("a.fbx", "b.fbx", "copy")
    assert data("b.fbx") == data(path)


@each_form
@pytest.mark.parametrize("slot, kind, width", [(COLOR, "Color", 4), (NORMAL, "Normal", 3),
                                               (TANGENT, "Tangent", 3), (UV0, "UV", 2)])
def test_an_edit_changes_its_element_alone(form, slot, kind, width):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    rewrite("a.fbx", "b.fbx", slot, 2)
    assert_kept("a.fbx", "b.fbx", (kind, 0), ("Binormal", 0))
    assert np.allclose(corner_values(meshes("b.fbx")[0], kind), VALUES[:, :width])
    assert read_scene("b.fbx")["meshes"][0]["attributes"][slot]["tag"] == "test=2"
    rewrite("b.fbx", "c.fbx", slot, 1)
    rewrite("c.fbx", "d.fbx", slot, 2)
    assert data("d.fbx") == data("b.fbx") != data("c.fbx")


def test_tangents_come_with_binormals():
    fbx_files.write_rigged("a.fbx")
    rewrite("a.fbx", "b.fbx", TANGENT, 2)
    mesh = meshes("b.fbx")[0]
    assert np.allclose(corner_values(mesh, "Binormal"), np.cross((0, 0, 1), VALUES[:, :3]))
    assert mesh["LayerElementTangent"]["Name"].value == "map1"


@each_form
def test_uv_sets_before_ours_are_filled_and_stay_free(form):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    rewrite("a.fbx", "b.fbx", UV0 + 2, 2)
    assert_kept("a.fbx", "b.fbx", ("UV", 1), ("UV", 2))
    mesh = meshes("b.fbx")[0]
    assert np.allclose(corner_values(mesh, "UV", 2), VALUES[:, :2])
    assert [layer.value for layer in mesh.all("Layer")] == [0, 1, 2]
    assert read_scene("b.fbx")["meshes"][0]["attributes"][UV0 + 1] is None
    rewrite("b.fbx", "c.fbx", UV0 + 1, 2)
    assert read_scene("c.fbx")["meshes"][0]["attributes"][UV0 + 1]["tag"] == "test=2"


def test_an_artists_layer_keeps_its_name_and_lines_keep_their_corners():
    sets = [layer_element("Color", np.ones((4, 4)), mapping="ByVertice", number=number, name=name)
            for number, name in enumerate(["paint", "masks"])]
    mesh = geometry(1, np.eye(4, 3), [[0, 1, 2], [0, 3], [1, 2, 3]], sets)
    fbx_files.write("a.fbx", [mesh, thing("Model", 2, "m", "Mesh")], [(2, 0), (1, 2)])
    rewrite("a.fbx", "b.fbx", COLOR, 2)
    assert_kept("a.fbx", "b.fbx", ("Color", 0))
    mesh = meshes("b.fbx")[0]
    assert mesh["LayerElementColor"]["Name"].value == "paint"
    assert np.allclose(corner_values(mesh, "Color")[[0, 1, 2, 5, 6, 7]], rewritten_values(2, 2))


@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_text_is_spliced_with_its_own_line_ends(newline):
    faces = np.arange(300).reshape(-1, 3)
    fbx_files.write_mesh("a.fbx", np.random.default_rng(2).random((300, 3)), faces,
                         normals=np.ones((300, 3)), text=True)
    text = b"\xef\xbb\xbf" + data("a.fbx").replace(b"Objects:", b"; a { comment\nObjects:")
    Path("a.fbx").write_bytes(text.replace(b"\n", newline))
    rewrite("a.fbx", "b.fbx", COLOR, 9)
    assert set(re.findall(rb"\r\n?|\n", data("b.fbx"))) == {newline}
    lines = iter(data("b.fbx").split(newline))
    assert all(line in lines for line in data("a.fbx").split(newline))


@pytest.mark.parametrize("path, expected", [("b.fbx", "maps\\cloth.png"),
                                            ("out/deep/b.fbx", "b_textures/cloth.png")])
@each_form
def test_textures_follow_the_output(form, path, expected):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    Path("maps").mkdir()
    Path("maps/cloth.png").write_bytes(b"picture")
    rewrite("a.fbx", path, "copy")
    assert_kept("a.fbx", path)
    assert fbx_files.read(path)["Objects"]["Texture"]["RelativeFilename"].value == expected


def test_embedded_textures_keep_their_names():
    name = Node("RelativeFilename", "a.fbm\\cloth.png")
    fbx_files.write("a.fbx", [thing("Texture", 1, "t", children=[name]),
                              thing("Video", 2, "v", children=[name, Node("Content", b"picture")])],
                    [(2, 1)])
    rewrite("a.fbx", "out/b.fbx", "copy")
    assert data("out/b.fbx") == data("a.fbx")
