"""Curvature against shapes whose answer is known, and beside what else a model holds."""
from pathlib import Path

import numpy as np
import pytest

import project
from curved_shapes import grid, sphere
from gltf_files import Gltf, write_glb
from model_probes import assert_gltf_kept
from pictures import read_image, read_tag
from unsealed import same_model


def baked(path="out.glb", name="TEXCOORD_1", primitive=0):
    gltf = Gltf(path)
    return gltf.corners(gltf.primitives()[primitive], name)


def physical(toonbake, path, *flags):
    toonbake("curvature", path, "--units", "physical", *flags, "-o", "out.glb")
    return baked()[:, 0]


def flat_shaded(shape):
    corners = shape["POSITION"][shape["indices"]]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    kept = lengths[:, 0] > 1e-9 * lengths.max()
    return {"POSITION": corners[kept].reshape(-1, 3),
            "NORMAL": (normals[kept] / lengths[kept]).repeat(3, 0)}


def two_sided(shape):
    count = len(shape["POSITION"])
    return {"indices": np.vstack([shape["indices"], shape["indices"][:, ::-1] + count]),
            "POSITION": np.tile(shape["POSITION"], (2, 1)),
            "NORMAL": np.vstack([shape["NORMAL"], -shape["NORMAL"]])}


FORMS = {"smooth": lambda shape: shape, "flat": flat_shaded, "two-sided": two_sided,
         "no normals": lambda shape: {key: shape[key] for key in ("indices", "POSITION")},
         "open": lambda shape: {**shape, "indices": shape["indices"][:len(shape["indices"]) // 2]}}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("radius, columns", [(0.002, 12), (0.05, 32), (1, 128)])
def test_spheres_are_within_2_percent(toonbake, form, radius, columns):
    write_glb("in.glb", **FORMS[form](sphere(radius, columns, columns // 2, (0, radius, 0))))
    error = float(np.abs(physical(toonbake, "in.glb") * 1000 * radius - 1).max())
    assert error < 0.02


@pytest.mark.parametrize("scale", [(0.01, 0.01, 0.01), (-0.01, 0.01, 0.01), (0.01, 0.02, 0.04)])
def test_it_is_measured_in_the_world(toonbake, scale):
    shape = sphere(0.01)
    normals = shape["NORMAL"] * scale
    shape.update(POSITION=shape["POSITION"] / scale,
                 NORMAL=normals / np.linalg.norm(normals, axis=1, keepdims=True))
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(**shape), scale=scale)
    assert physical(toonbake, gltf.save("in.glb")) == pytest.approx(0.1, rel=0.02)


def test_a_plane_is_zero_and_a_cylinder_is_between_its_two_curvatures(toonbake):
    uvs, triangles = grid(40, 8)
    write_glb("plane.glb", triangles, POSITION=uvs @ [[1, 0, 0], [0, 1, 0]])
    toonbake("curvature", "plane.glb", "-o", "out.glb")
    assert (baked() == 0).all()
    normals = np.stack([np.sin(6 * uvs[:, 0]), 0 * uvs[:, 0], np.cos(6 * uvs[:, 0])], 1)
    write_glb("tube.glb", triangles, NORMAL=normals,
              POSITION=0.01 * normals + np.outer(uvs[:, 1], [0, -0.012, 0]))
    assert physical(toonbake, "tube.glb") == pytest.approx(0.06, abs=0.02)


def two_spheres(**more):
    gltf = Gltf()
    gltf.json["materials"] = [{"name": "small"}, {"name": "large"}]
    gltf.add_mesh(gltf.primitive(**sphere(0.01), material=0, **more),
                  gltf.primitive(**sphere(0.04, centre=(0.1, 0, 0)), material=1, **more))
    return gltf.save("in.glb")


def test_the_95th_percentile_is_stored_as_one_and_the_scale_is_recorded(toonbake):
    result = toonbake.json("curvature", two_spheres(), "-o", "out.glb")
    assert result["scale"] == pytest.approx(0.1, rel=1e-3)
    assert baked()[:, 0] == pytest.approx(1, abs=1e-3)
    assert baked(primitive=1)[:, 0] == pytest.approx(0.25, abs=1e-3)
    gltf = Gltf("out.glb")
    tag = dict(word.split("=") for word in gltf.tag(gltf.primitives()[0], "TEXCOORD_1").split())
    assert tag["curvature"] == "r" and float(tag["curvature.scale"]) == pytest.approx(0.1, rel=1e-3)
    assert_gltf_kept("in.glb", "out.glb", added=["TEXCOORD_1"])
    toonbake("curvature", "out.glb", "-o", "again.glb")
    assert Path("again.glb").read_bytes() == Path("out.glb").read_bytes()
    part = toonbake.json("curvature", "in.glb", "--part", "large", "-o", "out.glb")
    assert part["scale"] == pytest.approx(0.025, rel=1e-3)
    toonbake("curvature", "in.glb", "--scale", 0.5, "-o", "out.glb")
    assert baked()[:, 0] == pytest.approx(0.2, abs=1e-3)


def test_paint_and_uv_sets_in_use_are_kept(toonbake):
    paint = np.random.default_rng(1).random((33 * 17, 4))
    two_spheres(COLOR_0=paint, TEXCOORD_1=paint[:, :2])
    assert toonbake.json("curvature", "in.glb", "-o", "out.glb")["store"] == "uv2"
    assert_gltf_kept("in.glb", "out.glb", added=["TEXCOORD_2"])
    for store in ("color", "uv1"):
        assert "--replace" in toonbake.refuses("curvature", "in.glb", "--store", store,
                                               output="out.glb", status=3)
    toonbake("curvature", "in.glb", "--store", "color", "--channel", "g", "--replace", "-o",
             "out.glb")
    before, after = baked("in.glb", "COLOR_0", 1), baked("out.glb", "COLOR_0", 1)
    assert np.array_equal(before[:, [0, 2, 3]], after[:, [0, 2, 3]])
    assert after[:, 1] == pytest.approx(0.25, abs=1 / 255)


@pytest.mark.parametrize("flags, name, channel", [([], "TEXCOORD_1", 0),
                                                  (["--store", "color"], "COLOR_0", 3)])
def test_it_lives_beside_an_outline_bake_in_either_order(toonbake, flags, name, channel):
    toonbake("outline", two_spheres(), "-o", "outline.glb")
    toonbake("curvature", "outline.glb", *flags, "-o", "a.glb")
    toonbake("curvature", "in.glb", *flags, "-o", "curved.glb")
    toonbake("outline", "curved.glb", "-o", "b.glb")
    for path in ("a.glb", "b.glb"):
        assert np.array_equal(baked(path, "COLOR_0")[:, :3], baked("outline.glb", "COLOR_0")[:, :3])
        assert baked(path, name, 1)[:, channel] == pytest.approx(0.25, abs=1 / 255)


def test_a_texture_holds_each_island_and_pads_it(toonbake):
    small, large = sphere(0.01), sphere(0.04)
    small["TEXCOORD_0"] = small["TEXCOORD_0"] * (1, 0.3)
    large["TEXCOORD_0"] = large["TEXCOORD_0"] * (1, 0.3) + (0, 0.7)
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(**small), gltf.primitive(**large))
    toonbake("curvature", gltf.save("in.glb"), "--size", 64, "--units", "physical", "-o", "a.png")
    texture = read_image("a.png")
    assert texture[:31] == pytest.approx(0.1, rel=0.02)
    assert texture[33:] == pytest.approx(0.025, rel=0.02)
    assert read_tag("a.png").items() >= {"kind": "curvature", "curvature.units": "physical"}.items()


def test_materials_with_textures_of_their_own_need_a_part(toonbake):
    gltf = Gltf(two_spheres())
    for material in gltf.json["materials"]:
        texture = {"index": gltf.add_texture(material["name"] + ".png")}
        material["pbrMetallicRoughness"] = {"baseColorTexture": texture}
    assert "--part" in toonbake.refuses("curvature", gltf.save("in.glb"), output="a.png", status=3)
    toonbake("curvature", "in.glb", "--part", "large", "--size", 16, "-o", "a.png")
    assert (read_image("a.png") == 1).all()


@pytest.mark.parametrize("output", ["out.glb", "out.exr"])
def test_same_bytes_at_any_thread_count(toonbake, output):
    shape = sphere(0.1, 400, 200)
    shape["POSITION"] *= 1 + 0.1 * np.sin(90 * shape["POSITION"][:, :1])
    del shape["NORMAL"]
    toonbake.same_at_any_thread_count("curvature", write_glb("in.glb", **shape), output=output)


def test_bad_input_is_named(toonbake):
    assert "a.glb" in toonbake.refuses("curvature", "a.glb", output="out.glb", status=4)
    whole = two_spheres().read_bytes()
    for data in (b"", whole[:len(whole) // 2], b"no model, only some words"):
        Path("a.glb").write_bytes(data)
        assert "a.glb" in toonbake.refuses("curvature", "a.glb", output="out.glb", status=3)
    toonbake.refuses("curvature", "in.glb", output="out.txt", status=2)
    assert "small" in toonbake("curvature", "in.glb", "--part", "smal", "-o", "a.png",
                               status=None).stderr
    write_glb("bare.glb", **FORMS["no normals"](sphere(1)))
    assert "UV" in toonbake.refuses("curvature", "bare.glb", output="a.png", status=3)


@pytest.mark.parametrize("path", project.corpus_files("characters/**/*.glb", "characters/**/*.fbx"))
def test_real_characters_bake_and_bake_again_unchanged(toonbake, path):
    first, second = Path("a" + path.suffix), Path("b" + path.suffix)
    result = toonbake.json("curvature", path, "-o", first)
    assert 0 < result["median"] < result["percentile_95"] < 2
    toonbake("curvature", first, "-o", second)
    assert same_model(first, second)
