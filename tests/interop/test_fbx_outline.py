"""`toonbake outline` on FBX files, as Autodesk's SDK and Blender see the results."""
import re
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import cKDTree

import fbx_files
import fbx_judges
from fbx_files import FORMS, corner_values
from fbx_judges import CORPUS, assert_kept, meshes, sdk, set_distance
from model_probes import TANGENT, rewrite
from unsealed import same_model

ADDED = {"COLOR_0", "TANGENT"}
BAKED = ("Color", 0), ("Tangent", 0), ("Binormal", 0)
each_corpus_file = pytest.mark.parametrize("path", CORPUS)


def described(gltf):
    """Nodes, bones, blend shapes and animations, with values in place of numbers, which the
    converter hands out in no fixed order."""
    def values(index):
        return gltf.accessor(index).tobytes()

    def rows(primitive, names, target=None):
        """A checksum of the corners' values that their order does not change."""
        table = np.hstack([gltf.corners(primitive, name, target) for name in sorted(names)])
        words = table.astype(np.float32).view(np.uint32).astype(np.uint64)
        return int(((words @ np.arange(1, 2 * words.shape[1], 2, dtype=np.uint64)) ** 2).sum())

    def mesh(index):
        return sorted([rows(each, set(each["attributes"]) - ADDED),
                       *(rows(each, ["POSITION"], n) for n in range(len(each.get("targets", []))))]
                      for each in gltf.primitives(index))

    def skin(index):
        found = gltf.json["skins"][index]
        return found["joints"], values(found["inverseBindMatrices"])
    return {
        "nodes": [{**node, "mesh": "mesh" in node and mesh(node["mesh"]),
                   "skin": "skin" in node and skin(node["skin"])} for node in gltf.json["nodes"]],
        "animations": [(each["name"], each["channels"],
                        [(values(s["input"]), values(s["output"])) for s in each["samplers"]])
                       for each in gltf.json.get("animations", [])]}


def uvs_of(mesh):
    """A corner whose index is -1 has no UV, and readers put it at the origin."""
    uvs = corner_values(mesh, "UV")
    element = mesh.all("LayerElementUV")[0]
    unset = element["UVIndex"].value < 0 if element.all("UVIndex") else []
    return np.where(unset[:, None], 0, uvs) if np.any(unset) else uvs


def assert_sdk_reads(gltf, name, path, kind, number=0, convert=lambda values: values):
    """The SDK has the file's values, each at its own place on the first UV set."""
    ours, theirs = [], []
    for mesh in meshes(path):
        place = uvs_of(mesh) if mesh.all("LayerElementUV") else None
        values = convert(corner_values(mesh, kind, number))
        ours.append(np.hstack([values, 0 * values[:, :2] if place is None else upside_down(place)]))
    for primitive in gltf.primitives():
        values = gltf.corners(primitive, name)[:, :ours[0].shape[1] - 2]
        mapped = "TEXCOORD_0" in primitive["attributes"]
        theirs.append(np.hstack([values, gltf.corners(primitive, "TEXCOORD_0") if mapped
                                 else 0 * values[:, :2]]))
    ours, theirs = np.concatenate(ours), np.concatenate(theirs)
    assert cKDTree(ours).query(theirs)[0].max() < 1e-5
    # The SDK drops the triangles that have no area.
    assert np.mean(cKDTree(theirs).query(ours)[0] < 1e-5) > 0.995


def upside_down(uvs):
    return uvs * (1, -1) + (0, 1)


def assert_bakes(toonbake, path):
    toonbake("outline", path, "-o", "once.fbx", "--replace")
    lacks_normals = not all(mesh.all("LayerElementNormal") for mesh in meshes(path))
    assert_kept(path, "once.fbx", *BAKED, *[("Normal", 0)] * lacks_normals)
    toonbake("outline", "once.fbx", "-o", "twice.fbx")
    assert same_model("twice.fbx", "once.fbx")
    before, after = sdk(path), sdk("once.fbx")
    assert described(after) == described(before)
    assert_sdk_reads(after, "COLOR_0", "once.fbx", "Color")


@each_corpus_file
def test_corpus_bakes_and_loses_nothing(toonbake, path):
    assert_bakes(toonbake, path)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_bakes_and_loses_nothing(toonbake, form):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    assert_bakes(toonbake, "a.fbx")


@pytest.mark.parametrize("path", fbx_judges.VERSION_6)
def test_version_6_gets_the_way_out(toonbake, path):
    assert "FBX 2011 or later" in toonbake.refuses("outline", path, output="b.fbx", status=5)


def write_roof(path, **options):
    points = [(x, 1 - abs(x), z) for x in (-1, 0, 1) for z in (0, 1)]
    normals = np.repeat([(-1, 1, 0), (1, 1, 0)], 4, axis=0) / np.sqrt(2)
    fbx_files.write_mesh(path, points, [[0, 1, 3, 2], [2, 3, 5, 4]], normals,
                         [np.array(points)[:, ::2]], **options)


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("store, name, kind, number", [
    ("uv1", "TEXCOORD_1", "UV", 1), ("tangent", "TANGENT", "Tangent", 0),
    ("normal", "NORMAL", "Normal", 0)])
def test_sdk_reads_the_other_stores(toonbake, store, name, kind, number, text):
    write_roof("a.fbx", text=text)
    toonbake("outline", "a.fbx", "-o", "b.fbx", "--store", store)
    assert_sdk_reads(sdk("b.fbx"), name, "b.fbx", kind, number,
                     upside_down if kind == "UV" else lambda values: values)


def test_tangents_outside_the_part_are_kept(toonbake):
    fbx_files.write_rigged("a.fbx")
    rewrite("a.fbx", "b.fbx", TANGENT, 2)
    Path("b.fbx").write_bytes(Path("b.fbx").read_bytes().replace(b"Toonbake", b"Untagged"))
    toonbake("outline", "b.fbx", "-o", "c.fbx", "--store", "tangent", "--part", "skin")
    for kind in ("Tangent", "Binormal"):
        before, after = (corner_values(meshes(path)[0], kind) for path in ("b.fbx", "c.fbx"))
        assert np.allclose(after[4:], before[4:])
    assert np.allclose(corner_values(meshes("c.fbx")[0], "Tangent")[:4], (0, 0, 1))


@pytest.mark.parametrize("text", [False, True])
def test_large_file_is_the_same_at_any_thread_count(toonbake, text):
    random = np.random.default_rng(4)
    starts = np.arange(40000)[:, None]
    fbx_files.write_mesh("a.fbx", random.random((40003, 3)), starts + (0, 1, 3, 2),
                         uvs=[random.random((40003, 2))], text=text)
    toonbake.same_at_any_thread_count("outline", "a.fbx", output="b.fbx")
    assert_kept("a.fbx", "b.fbx", *BAKED, ("Normal", 0))
    directions = corner_values(meshes("b.fbx")[0], "Color")[:, :3] * 2 - 1
    assert np.allclose(np.linalg.norm(directions, axis=1), 1, atol=0.02)


def test_sdk_finds_textures_from_another_folder(toonbake, corpus):
    toonbake("outline", corpus / "characters/seed-san/new_seedsan_betterfbx.fbx", "-o", "far/b.fbx")
    assert {"backpack.png", "body.png", "hair.png"} <= {
        image["name"] for image in sdk("far/b.fbx").json["images"] if "bufferView" in image}


def test_blender_reads_the_baked_files(toonbake):
    """Blender imports only little-endian binary files, and no in-between shapes."""
    fbx_files.write_rigged("rigged.fbx")
    sources = [Path("rigged.fbx")] + [
        path for path in CORPUS if not re.search("ascii|big_endian|inbetween", path.name)]
    outputs = [f"out/{path.name}" for path in sources]
    for source, output in zip(sources, outputs):
        toonbake("outline", source, "-o", output, "--replace")
    found = fbx_judges.blender([*sources, *outputs])
    for output, before, after in zip(outputs, found, found[len(sources):]):
        assert before and after, output
        means = [mesh.pop("color_means")[0] for mesh in after["meshes"]]
        expected = [corner_values(mesh, "Color").mean(0) for mesh in meshes(output)]
        assert set_distance(means, expected) < 1e-4, output
        for mesh in before["meshes"]:
            del mesh["color_means"]
        assert set(before.pop("pictures")) <= set(after.pop("pictures")), output
        assert after == before, output
