"""Outline findings, on a cube whose directions are worked out here and then damaged."""
from pathlib import Path

import numpy as np
import pytest

import project
from findings import faults
from gltf_files import Gltf, write_glb
from outlines import cube, unit, write_cube, write_parts
from pictures import linear_to_srgb, read_image, srgb_to_linear, to_codes, write_image

TARGETS = ["gltfast", "liltoon", "hoyotoon", "mtoon", "unreal", "univrm"]
FACES, CUBE = cube()
OUTWARD = unit(CUBE["POSITION"])
ALONG = np.roll(abs(CUBE["NORMAL"]), 1, 1)
TANGENTS = np.c_[ALONG, np.ones(24)]
IN_FRAME = np.stack([np.sum(OUTWARD * axis, 1) for axis in
                     (ALONG, np.cross(CUBE["NORMAL"], ALONG), CUBE["NORMAL"])], 1)


def write_baked(vectors, curve=np.copy):
    return write_cube(TANGENT=np.float32(TANGENTS), COLOR_0=np.float32(curve(vectors / 2 + 0.5)))


def changed(vectors, corner, factor):
    vectors = vectors.copy()
    vectors[corner] *= factor
    return vectors


def test_another_bakers_colours_are_recognised_and_clean(toonbake):
    for vectors in (IN_FRAME, OUTWARD):
        found = toonbake.json("check", write_baked(vectors))["findings"]
        assert [(each["code"], each["severity"]) for each in found] == [("outline-tint", "note")]
    assert not faults(toonbake, write_cube(TANGENT=np.float32(np.c_[OUTWARD, np.ones(24)])))


def test_hard_edges_tear_on_the_mesh_and_in_renders(toonbake):
    found = faults(toonbake, write_cube())
    assert set(found) == {"outline-torn", "outline-gaps"}
    assert "8 of 8 positions" in found["outline-torn"]["message"]
    assert "90 degrees" in found["outline-torn"]["message"]
    assert np.allclose(np.abs(found["outline-torn"]["place"]["point"]), 1)


def test_a_tear_that_is_hidden_shows_in_no_render(toonbake):
    write_glb("nested.glb", np.r_[FACES, FACES + 24],
              NORMAL=np.float32([*OUTWARD, *CUBE["NORMAL"]]),
              POSITION=np.float32([*CUBE["POSITION"], *CUBE["POSITION"] / 4]))
    assert set(faults(toonbake, "nested.glb")) == {"outline-torn"}


def test_sheets_back_to_back_are_not_torn(toonbake):
    points = np.float32([[0, 0, 0], [1, 0, 0], [0, 1, 0]] * 2)
    normals = np.float32([[0, 0, 1]] * 3 + [[0, 0, -1]] * 3)
    write_glb("card.glb", np.array([[0, 1, 2], [5, 4, 3]]), POSITION=points, NORMAL=normals)
    assert not faults(toonbake, "card.glb")


def test_paint_is_not_taken_for_directions(toonbake):
    paint = np.float32(np.random.default_rng(1).random((24, 3)))
    write_cube(NORMAL=np.float32(OUTWARD), COLOR_0=paint)
    assert not faults(toonbake, "cube.glb")
    assert "outline-not-unit" in faults(toonbake, "cube.glb", "--as", "outline")


@pytest.mark.parametrize("curve", [linear_to_srgb, srgb_to_linear])
def test_srgb(toonbake, curve):
    assert set(faults(toonbake, write_baked(IN_FRAME, curve))) == {"outline-srgb"}


def test_v_flipped(toonbake):
    assert set(faults(toonbake, write_baked(IN_FRAME * [1, -1, 1]))) == {"outline-v-flipped"}


@pytest.mark.parametrize("factor, code", [(0.5, "outline-not-unit"), (-1, "outline-inward")])
def test_one_bad_vector_is_placed(toonbake, factor, code):
    found = faults(toonbake, write_baked(changed(IN_FRAME, 5, factor)))
    assert set(found) - {"outline-torn", "outline-gaps"} == {code}
    assert np.allclose(found[code]["place"]["point"], CUBE["POSITION"][5])


def rewritten(path, edit):
    gltf = Gltf(path)
    edit(gltf, gltf.primitives()[0])
    return gltf.save("edited.glb")


def test_a_bake_that_was_painted_over(toonbake):
    def paint(gltf, primitive):
        old = primitive["attributes"]["COLOR_0"]
        colors, extras = np.float32(gltf.accessor(old)), gltf.json["accessors"][old]["extras"]
        colors[:, 0] = 1
        primitive["attributes"]["COLOR_0"] = gltf.add_accessor(colors, extras=extras)

    toonbake("outline", write_cube(), "-o", "baked.glb")
    found = faults(toonbake, rewritten("baked.glb", paint))
    assert "painted over" in found["outline-channel-clash"]["message"]


@pytest.mark.parametrize("store, material, cause", [
    ("uv1", {"emissiveTexture": {"index": 0, "texCoord": 1}}, "lays out a texture"),
    ("tangent", {"normalTexture": {"index": 0}}, "normal map")])
def test_a_store_that_a_material_needs(toonbake, store, material, cause):
    def dress(gltf, primitive):
        primitive["material"] = 0
        gltf.json.update(materials=[material], textures=[{"source": 0}], images=[{"uri": "a.png"}])

    write_image("a.png", np.zeros((2, 2, 3), np.uint8))
    toonbake("outline", write_cube(), "--store", store, "-o", "baked.glb")
    found = faults(toonbake, rewritten("baked.glb", dress))
    assert set(found) == {"outline-channel-clash"}
    assert cause in found["outline-channel-clash"]["message"]


def test_an_outline_texture(toonbake, sample):
    toonbake("outline", sample / "character.glb", "--target", "unity-toon", "--part", "hair",
             "--size", 256, "-o", "map.png")
    assert not faults(toonbake, "map.png")
    for curve, code in ((linear_to_srgb, "outline-srgb"), (np.flipud, None),
                        (lambda values: values / 4 + 0.375, "outline-not-unit")):
        write_image("bent.png", to_codes(curve(read_image("map.png"))))
        assert set(faults(toonbake, "bent.png", "--as", "outline")) == {code} - {None}


@pytest.mark.parametrize("flags", [
    *(["--target", target] for target in TARGETS), ["--channels", "ag"], ["--across-meshes"],
    ["--weight", "area"], ["--weight", "even", "--miter"], ["--space", "object"]], ids=" ".join)
def test_our_bakes_are_clean(toonbake, sample, flags):
    toonbake("outline", sample / "character.glb", "-o", "baked.glb", *flags)
    assert not faults(toonbake, "baked.glb")


def test_only_the_named_parts_are_judged(toonbake, sample):
    toonbake("outline", sample / "character.glb", "--part", "hair", "-o", "baked.glb")
    assert "outline-torn" in faults(toonbake, "baked.glb")
    assert not faults(toonbake, "baked.glb", "--part", "hair")


@pytest.mark.parametrize("model", project.corpus_files(
    "characters/**/*.glb", "characters/**/*.fbx", "vrm/*.vrm", "pmx/matcap_sample.pmx"))
def test_real_characters_are_clean_once_baked(toonbake, model):
    def outline_faults(path):
        return {code for code in faults(toonbake, path) if code.startswith("outline")}

    toonbake("outline", model, "--store", "auto", "--across-meshes", "-o", model.name)
    assert not outline_faults(model.name)
    before = outline_faults(model)
    assert before <= {"outline-torn", "outline-gaps"}
    assert len(before) == 2 or "seed" not in model.name


def test_a_vertex_that_both_sides_of_a_sheet_share_needs_another_store(toonbake):
    Path("card.obj").write_text("v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nf 4 3 2 1\n")
    message = toonbake.refuses("outline", "card.obj", output="out.obj", status=5)
    assert "-o model.glb" in message and "--store normal" in message
    for words in (["model.glb"], ["out.obj", "--store", "normal"]):
        toonbake("outline", "card.obj", "-o", *words)
        assert not faults(toonbake, words[0])


def write_meshes(*face_lists):
    gltf = Gltf()
    for number, faces in enumerate(face_lists):
        gltf.add_mesh(gltf.primitive(faces, POSITION=CUBE["POSITION"] / 10), name=f"m{number}")
    return gltf.save("in.glb")


@pytest.mark.parametrize("lining", [[], [FACES[:6, ::-1]]])
def test_a_seam_between_meshes_is_found_until_it_is_welded(toonbake, lining):
    toonbake("outline", write_meshes(FACES[:6], FACES[6:], *lining), "-o", "apart.glb")
    assert set(faults(toonbake, "apart.glb")) == {"outline-seam"}
    toonbake("outline", "in.glb", "-o", "welded.glb", "--across-meshes")
    assert not faults(toonbake, "welded.glb")


def test_closed_meshes_that_touch_have_no_seam(toonbake):
    gltf = Gltf()
    for height in (0, 2):
        gltf.add_mesh(gltf.primitive(FACES, **CUBE), translation=[0, height, 0])
    toonbake("outline", gltf.save("in.glb"), "-o", "out.glb")
    assert not faults(toonbake, "out.glb")


def test_normals_that_point_inward_are_found_until_there_is_a_bake(toonbake):
    assert set(faults(toonbake, write_cube(NORMAL=np.float32(-OUTWARD)))) == {"outline-inward"}
    toonbake("outline", "cube.glb", "--in-place")
    assert not faults(toonbake, "cube.glb")


@pytest.mark.parametrize("attributes, code", [
    ({"NORMAL": np.zeros((24, 3), np.float32)}, "outline-no-normals"),
    ({"COLOR_0": np.float32([[1, 1, 1, 0]] * 24)}, "outline-no-width")])
def test_a_bake_that_draws_no_line(toonbake, attributes, code):
    toonbake("outline", write_cube(**attributes), "--in-place")
    assert set(faults(toonbake, "cube.glb")) == {code}


def test_a_part_without_the_bake_is_found(toonbake):
    write_parts("in.glb", {}, {}, NORMAL=np.float32(OUTWARD))
    toonbake("outline", "in.glb", "--in-place", "--part", "first")
    assert set(faults(toonbake, "in.glb")) == {"outline-unbaked"}
    assert not faults(toonbake, "in.glb", "--part", "first")
