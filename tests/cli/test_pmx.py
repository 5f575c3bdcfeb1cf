"""Reading and patching PMX."""
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from model_probes import (NORMAL, UV0, corner_positions, corner_values, read_scene, refusal,
                          rewrite, rewritten_values)
from pmx_files import assert_pmx_kept, pmx_bone, pmx_material, pmx_vertex, read_pmx, write_pmx

HEAD, FACE = "\u982d", "\u9854\U0002000b"
SKINS = [(0, [1]), (1, [0, 1, 0.25]), (2, [0, 1, -1, -1, 0.5, 0.5, 0, 0]),
         (3, [0, 1, 0.75] + [0] * 9), (4, [1, 0, -1, -1, 1, 0, 0, 0])]


def strip(count=200, extra_uvs=0, **members):
    """Vertex numbers above 127 show that narrow ones are read as unsigned."""
    corners = (np.arange(count - 2)[:, None] + [0, 1, 2]).ravel().tolist()
    vertices = [pmx_vertex([i, i % 2, 0], uv=[i / 4, 0], extra=[i] * 4 * extra_uvs,
                           kind=SKINS[i % 5][0], skin=SKINS[i % 5][1]) for i in range(count)]
    reaching = {**pmx_bone("ik", [0, 0, 0]), "layer_and_flags": [0, 0x2D20],
                "details": [0] * 3 + [0, 1] + [0] * 9 + [7] + [1, 8, 0.5],
                "links": [{"link": [0, 1], "limits": [0] * 6}, {"link": [1, 0], "limits": []}]}
    return {
        "name": "model", "english_comment": "first\r\nsecond\n", "extra_uvs": extra_uvs,
        "vertices": vertices, "corners": corners,
        "textures": [{"name": f"tex\\{FACE}.png"}, {"name": "shine.sph"}],
        "materials": [pmx_material(FACE, 6, flags=0x11, maps=[0, 1, 1, 0], toon=1),
                      pmx_material("rest", len(corners) - 6, diffuse=[1, 1, 1, 0.5])],
        "bones": [pmx_bone("root", [0, 5, 0]), pmx_bone(HEAD, [0, 20, -1], 0), reaching],
        "morphs": [
            {"name": "both", "panel": 1, "kind": 0, "entries": [{"index": 1, "value": [1]}]},
            {"name": "smile", "panel": 1, "kind": 1,
             "entries": [{"index": 150, "value": [1, 2, 3]}]},
            {"name": "slide", "panel": 1, "kind": 3, "entries": [{"index": 2, "value": [1] * 4}]}],
        **members}


@pytest.mark.parametrize("utf8, size", [(0, 1), (1, 2), (0, 4)])
def test_reading(utf8, size):
    model = strip(extra_uvs=2, utf8=utf8, sizes=[size] * 6)
    Path("Tex").mkdir()
    Path(f"Tex/{FACE}.png").write_bytes(b"x")
    scene = read_scene(write_pmx("a.pmx", model))
    (mesh,) = scene["meshes"]
    assert_allclose(corner_positions(mesh)[:, 0], model["corners"])
    assert_allclose(corner_values(mesh, UV0 + 2)[:, 3], model["corners"])
    on_head = [dict(zip(*each.values())).get(1, 0) for each in mesh["influences"][:5]]
    assert on_head == [1, 0.75, 0.5, 0.25, 1]
    assert [(each["name"], each["vertices"], each["offsets"]) for each in mesh["shapes"]] == [
        ("smile", [150], [1, 2, 3])]
    assert_allclose(scene["nodes"][scene["head"]]["world"][9:], [0, 1.6, 0.08], atol=1e-6)
    face, rest = scene["materials"]
    assert face["name"] == FACE and face["double_sided"] and face["matcap_multiplies"]
    assert [face["textures"][role]["picture"] for role in (0, 5, 8)] == [0, 1, 1]
    assert (face["outline_mode"], rest["outline_mode"], rest["alpha_mode"]) == (2, 0, 2)
    assert scene["pictures"][0]["path"] == f"Tex/{FACE}.png"


@pytest.mark.parametrize("utf8, size, extra_uvs, widened",
                         [(0, 1, 0, 2), (1, 2, 1, 2), (0, 4, 4, 4)])
def test_split_vertices_keep_their_weights_and_morphs(utf8, size, extra_uvs, widened):
    source = write_pmx("a.pmx", strip(extra_uvs=extra_uvs, utf8=utf8, sizes=[size] * 6))
    rewrite(source, "b.pmx", UV0 + 2, 3)
    assert_pmx_kept(source, "b.pmx")
    model = read_pmx("b.pmx")
    assert (model["sizes"][0], model["extra_uvs"]) == (widened, max(extra_uvs, 2))
    extra = np.array([model["vertices"][vertex]["extra"] for vertex in model["corners"]])
    assert_allclose(extra[:, 4:8], rewritten_values(198, 3), atol=1e-6)
    assert_allclose(extra[:, 0], np.array(strip()["corners"]) * (extra_uvs > 0))
    assert read_scene("b.pmx")["meshes"][0]["attributes"][UV0 + 2]["tag"] == "test=3"
    rewrite("b.pmx", "c.pmx", UV0 + 2, 3)
    assert Path("c.pmx").read_bytes() == Path("b.pmx").read_bytes()


def test_normals_and_references():
    source = write_pmx("in/a.pmx", strip())
    rewrite(source, "in/copy.pmx", "copy")
    assert Path("in/copy.pmx").read_bytes() == source.read_bytes()
    rewrite(source, "out/b.pmx", NORMAL)
    model = read_pmx("out/b.pmx")
    assert [vertex["normal"] for vertex in model["vertices"]] == [[1, 0, 0]] * 200
    assert model["textures"][0]["name"] == f"..\\in\\tex\\{FACE}.png"


def test_soft_bodies_block_only_wider_indices():
    model = strip(sizes=[1] * 6, signature=[b"PMX ", 2.1, 8], rest=bytes(12) + b"\1\0\0\0body")
    source = write_pmx("a.pmx", model)
    assert "soft bodies" in rewrite(source, "b.pmx", UV0 + 1, 3, status=5)
    rewrite(source, "b.pmx", UV0 + 1)
    assert_pmx_kept(source, "b.pmx")


def test_damage_is_named():
    whole = write_pmx("a.pmx", strip()).read_bytes()
    for data, status, words in ((whole[:1000], 3, "cut off or damaged in its vertices"),
                                (b"Pmd\0\0", 5, "PMD"), (b"glTF", 3, "not a PMX")):
        Path("b.pmx").write_bytes(data)
        assert words in refusal("b.pmx", status)
    assert "vertex that is not there" in refusal(write_pmx("c.pmx", strip(corners=[0, 1, 200])), 3)
