"""Patching and encoding glTF, with edits that force vertices to split."""
import struct
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gltf_files import Gltf, awkward, write_glb
from model_probes import (COLOR, UV0, assert_gltf_kept, read_scene, rewrite,
                          rewritten_values)


def assert_edited(path, name, period):
    gltf = Gltf(path)
    for mesh in range(len(gltf.json["meshes"])):
        values = np.concatenate([gltf.corners(each, name) for each in gltf.primitives(mesh)])
        expected = rewritten_values(len(values) // 3, period)[:, :values.shape[1]]
        assert_allclose(values, expected, atol=1e-6)
        assert {gltf.tag(each, name) for each in gltf.primitives(mesh)} == {f"test={period}"}


def test_every_container_keeps_every_corner():
    for seed, (name, embed) in enumerate([("a.glb", False), ("b.gltf", False), ("c.gltf", True)]):
        source = awkward(seed).save(name, embed)
        for extension in "glb", "gltf":
            once, twice = (Path(folder, f"{seed}.{extension}") for folder in ("once", "twice"))
            rewrite(source, once, COLOR, 3)
            assert_gltf_kept(source, once, ["COLOR_0"])
            assert_edited(once, "COLOR_0", 3)
            rewrite(once, twice, COLOR, 3)
    assert ({path.name: path.read_bytes() for path in Path("once").iterdir()}
            == {path.name: path.read_bytes() for path in Path("twice").iterdir()})
    assert sorted(path.name for path in Path("once").glob("*.bin")) == [
        "0.toonbake.bin", "1.toonbake.bin"]


def test_shared_vertices_stay_shared_and_sparse_stays_sparse():
    rewrite(awkward().save("a.glb"), "b.glb", COLOR, 3)
    gltf = Gltf("b.glb")
    first, *others = gltf.primitives(0)
    assert all(each["attributes"] == first["attributes"] for each in others)
    assert "bufferView" not in gltf.json["accessors"][first["targets"][0]["POSITION"]]
    assert read_scene("b.glb")["meshes"][0]["attributes"][COLOR]["tag"] == "test=3"


def test_other_primitives_are_left_alone():
    source = awkward().save("a.glb")
    rewrite(source, "b.glb", COLOR, 3, 1)
    before, after = Gltf(source).primitives(), Gltf("b.glb").primitives()
    assert [old == new for old, new in zip(before, after)] == [True, False, True, True, True]
    assert_gltf_kept(source, "b.glb", ["COLOR_0"])
    runs = read_scene("b.glb")["meshes"][0]["runs"]
    assert [run["untagged"] >> COLOR & 1 for run in runs] == [1, 0, 1, 1]


def test_uv_sets_get_no_gaps_and_fillers_read_as_absent():
    rewrite(awkward().save("a.glb"), "b.glb", UV0 + 3, 2)
    assert_edited("b.glb", "TEXCOORD_3", 2)
    attributes = read_scene("b.glb")["meshes"][0]["attributes"][UV0:UV0 + 4]
    assert [attribute is not None for attribute in attributes] == [True, False, False, True]


def test_indices_widen_and_no_dead_bytes_gather():
    count = 65000
    faces = np.uint16(np.arange(count - 2)[:, None] + [0, 1, 2])
    source = write_glb("a.glb", faces, POSITION=np.random.default_rng(1).random((count, 3)))
    rewrite(source, "b.glb", COLOR, 2)
    assert_gltf_kept(source, "b.glb", ["COLOR_0"])
    assert_edited("b.glb", "COLOR_0", 2)
    rewrite("b.glb", "c.glb", COLOR, 1)
    assert len(Gltf("c.glb").buffers[0]) == (2 * count - 2) * (12 + 16) + faces.size * 4


def test_overlapping_views_are_not_rewritten():
    gltf = awkward()
    gltf.add("bufferViews", {"buffer": 0, "byteLength": len(gltf.buffers[0])})
    rewrite(gltf.save("a.glb"), "b.glb", COLOR, 3)
    assert Gltf("b.glb").view(len(gltf.json["bufferViews"]) - 1) == gltf.buffers[0]
    assert_gltf_kept("a.glb", "b.glb", ["COLOR_0"])


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_no_edits_keep_the_bytes(name):
    source = awkward().save(name)
    rewrite(source, "copy" + name, "copy")
    assert Path("copy" + name).read_bytes() == source.read_bytes()


def test_later_chunks_are_kept():
    data = bytearray(awkward().save("a.glb").read_bytes() + b"\4\0\0\0MINEkept")
    struct.pack_into("<I", data, 8, len(data))
    Path("a.glb").write_bytes(data)
    rewrite("a.glb", "b.glb", COLOR, 3)
    assert Path("b.glb").read_bytes().endswith(b"MINEkept")
    assert "chunks" in rewrite("a.glb", "b.gltf", COLOR, status=2)


def test_in_place_never_harms_a_buffer_that_it_reads():
    source = awkward().save("a.gltf")
    for period in 2, 3, 5:
        own = Path(Gltf(source).json["buffers"][0]["uri"])
        before = own.read_bytes()
        rewrite(source, source, COLOR, period)
        assert own.read_bytes() == before
        assert_edited(source, "COLOR_0", period)


def test_references_follow_the_output():
    gltf = awkward()
    gltf.add_texture("maps/%E9%A1%94%20a.png")
    gltf.add_texture("missing.png")
    source = gltf.save("in/a.gltf")
    rewrite(source, "out/deep/b.glb", COLOR)
    assert [image.get("uri") for image in Gltf("out/deep/b.glb").json["images"]] == [
        None, "../../in/maps/%E9%A1%94%20a.png", "../../in/missing.png"]


@pytest.mark.parametrize("output", ["out/b.gltf", "out/b.glb"])
@pytest.mark.parametrize("linked", [False, True])
def test_bytes_from_outside_the_folder_are_never_copied(output, linked):
    gltf = awkward()
    gltf.add_view(b"private!")
    text = gltf.save("a.gltf").read_text()
    Path("in").mkdir()
    if linked:
        Path("in/a.bin").symlink_to("../a.bin")
    Path("in/a.gltf").write_text(text if linked else text.replace("a.bin", "../a.bin"))
    assert "outside the character's folder" in rewrite("in/a.gltf", output, COLOR, 3, status=3)
    rewrite("in/a.gltf", output, COLOR, 1)
    assert_gltf_kept("in/a.gltf", output, ["COLOR_0"])
    assert not any(b"private!" in path.read_bytes() for path in Path("out").iterdir())
