"""The preview command: textures, framing, series, stand-ins, settings and bad input."""
import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from gltf_files import Gltf
from pictures import linear_to_srgb, read_codes, read_image, srgb_to_linear, write_image
from preview_scenes import (box, centre, colored, direction, flat_map, manifest, model, places,
                            quad, render, sphere)

RED, BLUE = colored(1, 0, 0, 1), colored(0, 0, 1, 1)


def textured(texels, sampler=None, scale=1, **members):
    gltf = Gltf()
    texture = gltf.add_texture(write_image("texture.png", texels))
    if sampler:
        gltf.json["textures"][texture]["sampler"] = gltf.add("samplers", sampler)
    material = gltf.add("materials", {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}, **members})
    square = quad()
    square["TEXCOORD_0"] *= scale
    gltf.add_mesh(gltf.primitive(material=material, **square))
    return gltf.save("model.glb")


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_texels_come_through_unchanged(toonbake, kind, channels):
    codes = np.random.default_rng(1).integers(0, 256, (94, 94, channels))
    textured((codes * (np.iinfo(kind).max // 255)).astype(kind))
    toonbake("preview", "model.glb", "-o", "out.png", "--size", 100, "--ortho", "--outline", "none",
             "--aliased")
    expected = codes[..., :3] if channels > 2 else codes[..., :1]
    assert abs(read_codes("out.png")[3:97, 3:97, :3] - expected).max() <= 1


def test_mipmaps_average_in_linear_light(toonbake):
    textured(np.uint8(np.indices((512, 512)).sum(0) % 2 * 255))
    assert_allclose(render(toonbake, size=37)[3:-3, 3:-3, :3], 0.5, atol=1e-3)


@pytest.mark.parametrize("wrap, fold", [(10497, lambda u: u % 1), (33071, lambda u: u.clip(0, 1)),
                                        (33648, lambda u: 1 - abs(u % 2 - 1))])
def test_wraps(toonbake, wrap, fold):
    ramp = np.uint16(linear_to_srgb((np.arange(32) + 0.5) / 32) * 65535 + 0.5)
    textured(np.tile(ramp, (2, 1)), {"wrapS": wrap}, scale=2)
    u = fold(places(100)[3:97] + 1)
    inner = (u > 0.02) & (u < 0.98)
    row = render(toonbake, size=100)[50, 3:97, 0]
    assert_allclose(row[inner], u[inner], atol=1e-3)
    assert_allclose(row[70], u[70], atol=0.02)


def test_attributes_are_perspective_correct(toonbake):
    model(patch=quad())
    row = render(toonbake, size=201, ortho=False, view=[60, 0], fov=60, **{"pass": "uv"})[100]
    u = row[row[:, 3] == 1, 0]
    # Only a projective map keeps the cross ratio of four evenly spaced pixels at 4/3.
    a, b, c, d = u[np.arange(4) * (len(u) // 4)]
    assert (c - a) * (d - b) / (c - b) / (d - a) == pytest.approx(4 / 3, rel=1e-3)
    assert abs((d - c) / (b - a) - 1) > 0.4


def test_alpha_test_and_blending_in_depth_order(toonbake):
    textured(np.uint8([[[255, 255, 255, 0], [255, 255, 255, 255]]]), {"wrapS": 33071},
             alphaMode="MASK")
    assert render(toonbake, size=100)[50, :, 3].tolist() == [0] * 50 + [1] * 47 + [0] * 3
    glass = {"near": colored(1, 0, 0, 0.5, alphaMode="BLEND"),
             "far": colored(0, 0, 1, 0.5, alphaMode="BLEND")}
    model(materials=glass, near=quad(1, (0, 0, 1)), far=quad())
    assert_allclose(render(toonbake)[8, 8], [2 / 3, 0, 1 / 3, 0.75], atol=1e-5)
    assert_allclose(render(toonbake, background="#0f0")[8, 8], [0.5, 0.25, 0.25, 1], atol=1e-5)


@pytest.mark.parametrize("alpha, expected", [(1, [1, 0, 0, 1]), (0.5, [1 / 3, 0, 2 / 3, 0.75])])
def test_the_draw_order_lifts_no_layer_through_a_solid_one(toonbake, alpha, expected):
    glass = {"near": colored(1, 0, 0, alpha, alphaMode="BLEND"),
             "far": colored(0, 0, 1, 0.5, alphaMode="BLEND")}
    model(materials=glass, near=quad(1, (0, 0, 1)), far=quad())
    textured_red = {"base-map": str(write_image("red.png", np.uint8([[[255, 0, 0, 255]] * 7 +
                                                                     [[255, 0, 0, 0]]])))}
    keys = {"near": textured_red, "far": {"draw-order": 1}}
    assert_allclose(render(toonbake, materials=keys)[8, 8], expected, atol=1e-5)


def test_a_seamless_glass_ball_has_one_alpha(toonbake):
    model(materials={"ball": colored(1, 1, 1, 0.5, alphaMode="BLEND")}, ball=sphere())
    assert_allclose(render(toonbake, size=99, ortho=False)[20:80, 20:80, 3], 0.5, atol=1e-6)


def test_the_camera_may_stand_inside_the_model(toonbake):
    model(materials={"room": {"doubleSided": True}}, room=box((-1, -1, -9), (1, 1, 9)))
    normals = render(toonbake, size=33, ortho=False, fov=90, distance=0.5, **{"pass": "normal"})
    assert (normals[..., 3] == 1).all()
    assert_allclose(normals[[16, 16, 32], [16, 0, 16], :3] * 2 - 1, np.eye(3)[[2, 0, 1]], atol=1e-5)


def test_views_lights_and_mirrored_nodes_follow_the_axes(toonbake):
    model(nodes={"ball": {"scale": [-1, 1, 1]}}, ball=sphere())
    found = render(toonbake, size=65, view=[70, 20], **{"pass": "normal"})
    assert_allclose(centre(found) * 2 - 1, direction(70, 20), atol=5e-3)
    shadow = render(toonbake, size=64, light=[90, 0], **{"pass": "shadow"})
    assert shadow[32, 4:60, 0].round().tolist() == [0] * 28 + [1] * 28
    assert shadow[0, 0, 3] == 0


@pytest.mark.parametrize("size", ["200x100", "100x200"])
@pytest.mark.parametrize("ortho", [False, True])
def test_the_frame_fits_the_model_and_its_outline(toonbake, size, ortho):
    model(cube=box((5, 5, 5), (7, 6, 8)))
    alpha = render(toonbake, size=size, ortho=ortho, view=[30, 20], outline="hull",
                   **{"outline-width": 10})[..., 3]
    assert not alpha[[0, -1]].any() and not alpha[:, [0, -1]].any()
    assert max(alpha.any(0).mean(), alpha.any(1).mean()) > 0.85


def test_sweep_frames_are_the_single_pictures(toonbake):
    model(ball=sphere(0.4), wall=quad(1, (0, 0, -1)))
    keys = {"size": 40, "shadows": True, "outline": "hull", "no-labels": True}
    sheet = render(toonbake, sweep=6, light=[10, 20], **keys)
    assert sheet.shape == (80, 120, 4)
    assert (sheet[40:, 80:] == render(toonbake, light=[310, 20], **keys)).all()
    labelled = render(toonbake, sweep=6, light=[10, 20], **{**keys, "no-labels": False})
    assert (labelled[:12] != sheet[:12]).any() and (labelled[12:40] == sheet[12:40]).all()


def test_a_turntable_is_an_animated_png(toonbake):
    model(materials={"front": RED, "back": BLUE}, front=box((-1, -1, 0), (1, 1, 1)),
          back=box((-1, -1, -1), (1, 1, 0)))
    for words in (("-o", "turn.apng"), ("-o", "turn.png", "--animate")):
        said = toonbake.json("preview", "model.glb", "--turntable", 4, "--size", 64, *words)
        with Image.open(words[1]) as movie:
            assert movie.n_frames == said["frames"] == 4
            assert movie.getpixel((32, 32)) == (255, 0, 0, 255)
            movie.seek(2)
            assert movie.getpixel((32, 32)) == (0, 0, 255, 255)


def test_blend_shapes(toonbake):
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(**quad(), targets=[{"POSITION": quad()["POSITION"] * [1, 0, 0]}]))
    gltf.json["meshes"][0]["extras"] = {"targetNames": ["wide"]}
    gltf.save("model.glb")
    alpha = render(toonbake, size=100, pose={"shapes": {"wide": 0.5}})[..., 3]
    assert alpha[50].sum() / alpha[:, 50].sum() == pytest.approx(1.5, abs=0.01)
    message = toonbake("preview", manifest(pose={"shapes": {"wode": 1}}), "-o", "a.png", status=3)
    assert "'wide'" in message.stderr


def test_data_passes(toonbake):
    model(near=quad(0.5, (0, 0, 2), COLOR_0=(0.2, 0.4, 0.6, 1)), far=quad(2))
    painted = render(toonbake, **{"pass": "vertex-color"})
    assert_allclose(centre(painted), [0.2, 0.4, 0.6], atol=1e-5)
    depth = render(toonbake, **{"pass": "depth"})[..., 0]  # the model's sphere has a radius of 3
    assert_allclose([depth[8, 8], depth[2, 2]], [4 / 6, 2 / 6], atol=1e-5)
    bands = {tuple(centre(render(toonbake, band=band, **{"pass": "band"}))) for band in range(10)}
    assert len(bands) == 10


def test_a_bake_in_the_vertex_colour_neither_tints_nor_shifts(toonbake):
    toonbake("outline", model(ball=sphere()), "-o", "baked.glb")
    for name in ("toon", "ramp", "cel"):
        assert (render(toonbake, model=name) == render(toonbake, "baked.glb", model=name)).all()


def test_part_chooses_the_face_and_only_draws_it_alone(toonbake):
    model(left=quad(1, (-1, 0, 0)), right=quad(1, (1, 0, 0)))
    words = ("--face-map", flat_map("dark", 0), "--part", "left", "--pass", "shadow")
    assert render(toonbake, "model.glb", *words)[8, [4, 12], 0].tolist() == [0, 1]
    assert render(toonbake, "model.glb", *words, "--only")[8, [4, 12], 0].tolist() == [0, 0]
    message = toonbake.refuses("preview", "model.glb", "--part", "nose", output="a.png", status=3)
    assert "left, right" in message


def test_paths_start_at_the_manifest_and_flags_override_it(toonbake):
    Path("project").mkdir()
    model("project/model.glb", ball=sphere())
    flat_map("project/green", 0, 1, 0)
    section = {"input": "model.glb", "output": "out/a.png", "size": 32, "outline_width": 9,
               "materials": {"ball": {"base-map": "green.exr", "outline-width": 4}}}
    Path("project/toonbake.json").write_text(json.dumps({"preview": section, "steps": [0]}))
    toonbake("preview", "project/toonbake.json")
    assert centre(read_codes("project/out/a.png")).tolist() == [0, 255, 0]
    toonbake("preview", "project/toonbake.json", "-o", "b.png", "--size", 64, "--pass", "outline",
             "--outline-width", 2)
    assert read_image("b.png")[32, :, 3].sum() == pytest.approx(4, abs=0.5)


def test_images_are_shown_on_stand_ins(toonbake):
    write_image("ramp.png", np.full((20, 256, 3), (200, 100, 50), np.uint8))
    assert_allclose(render(toonbake, "ramp.png", size=32)[16, [6, 26], :3],
                    [srgb_to_linear(np.array([200, 100, 50]) / 255), [1, 1, 1]], atol=1e-4)
    write_image("face.png", np.tile(np.arange(256, dtype=np.uint8), (256, 1)))
    lit = render(toonbake, "face.png", size=64, light=[90, 0], **{"pass": "shadow"})[32, 12:52, 0]
    assert lit.round().tolist() == [0] * 20 + [1] * 20
    toonbake("lut", "skin", "-o", "skin.png")
    ball = render(toonbake, "skin.png", size=64)
    assert ball[10, 28, 0] > ball[54, 28, 0] + 0.02  # more scattering where it is more curved


def test_a_stand_in_shows_every_band_unless_one_is_named(toonbake):
    greys = np.array([40, 90, 140, 190], np.uint8)
    write_image("ramp.png", np.tile(greys.repeat(2)[:, None, None], (1, 64, 3)))
    for keys, wanted in ({}, greys), ({"band": 2}, greys[[2] * 4]):
        ball = render(toonbake, "ramp.png", size=64, light=[180, 0], **keys)
        assert_allclose(ball[[10, 25, 39, 54], 32, 0], srgb_to_linear(wanted / 255), atol=1e-4)


@pytest.mark.parametrize("mistake", ["rescale", "bc1", "repeat", "srgb", "8-bit"])
def test_a_careless_import_shows_beside_the_right_one(toonbake, mistake):
    colors = np.tile([[[0.1, 0.9, 0.2]], [[0.9, 0.3, 0.7]]], (5, 1, 1))
    bands = colors * np.linspace(0.3, 1, 256)[:, None] ** [1, 2, 0.5]
    write_image("ramp.png", np.uint16(np.repeat(bands, 2, 0) * 65535))
    keys = {"size": 96, "no-labels": True}
    right, wrong = np.hsplit(render(toonbake, "ramp.png", careless=mistake, **keys), 2)
    assert (right == render(toonbake, "ramp.png", **keys)).all()
    error = abs(linear_to_srgb(wrong) - linear_to_srgb(right)).max() * 255
    assert 0.2 < error < 0.6 if mistake == "8-bit" else error > 3
    if mistake == "srgb":
        assert_allclose(wrong[48, 20, :3], linear_to_srgb(right[48, 20, :3]), atol=1e-3)


def test_same_bytes_at_any_thread_count(toonbake):
    model(materials={"glass": colored(1, 1, 1, 0.5, alphaMode="BLEND")}, hair=sphere(0.6, 100),
          face=box((-1, -1, -1), (1, 0, 0)), glass=quad(0.7, (0, 0, 1)))
    terms = {"depth-rim": 1, "strand": 1, "emission-color": "#400", "bloom": 1}
    toonbake.same_at_any_thread_count(
        "preview", manifest(size=150, sweep=2, turntable=2, shadows=True, edges="sobel",
                            materials={"*": terms}), output="out.png")


def test_a_missing_or_damaged_texture_is_a_warning_and_a_flat_colour(toonbake):
    textured(np.zeros((2, 2), np.uint8))
    for damage in (lambda path: path.write_bytes(path.read_bytes()[:40]), Path.unlink):
        damage(Path("texture.png"))
        done = toonbake("preview", "model.glb", "-o", "out.png", "--size", 16)
        assert "warning" in done.stderr and "texture.png" in done.stderr
        assert centre(read_codes("out.png")).tolist() == [255, 255, 255]


@pytest.mark.parametrize("flag", [(), ("--ramp",), ("--face-map",), ("--skin-lut",)])
def test_bad_files_are_named(toonbake, flag):
    whole = model(ball=sphere()) if not flag else write_image("a.png", np.eye(64, dtype=np.uint8))
    model(ball=sphere())
    bad = Path("bad" + Path(whole).suffix)
    words = ("preview", *(("model.glb", *flag) if flag else ()), bad)
    assert bad.name in toonbake.refuses(*words, output="out.png", status=4)
    data = Path(whole).read_bytes()
    for contents in (b"", data[:len(data) // 2], b"some words"):
        bad.write_bytes(contents)
        assert bad.name in toonbake.refuses(*words, output="out.png", status=3)


def test_an_asset_of_another_kind_is_refused(toonbake):
    toonbake("lut", "paint", "-o", "paint.png")
    for flag in ("--face-map", "--skin-lut", "--lightmap", "--ramp"):
        assert "paint.png" in toonbake.refuses("preview", model(ball=sphere()), flag, "paint.png",
                                               output="out.png", status=3)


@pytest.mark.parametrize("keys, status, words", [
    ({"materials": {"ball": {"rimm": 1}}}, 3, 'did you mean "rim"'),
    ({"materials": {"bal": {}}}, 3, "'ball'"),
    ({"materials": []}, 3, "expected an object"),
    ({"pose": {"bones": {"ball": 3}}}, 3, "3 numbers"),
    ({"materials": {"*": {"hidden": True}}}, 3, "no faces"),
    ({"sweep": 400, "size": 4096}, 5, "smaller --size"),
    ({"only": True}, 2, "--part"),
    ({"careless": "all"}, 2, "--ramp"),
    ({"careless": "bc2"}, 2, "bc1")])
def test_bad_settings_are_explained(toonbake, keys, status, words):
    model(ball=sphere())
    assert words in toonbake.refuses("preview", manifest(**keys), output="out.png", status=status)


def test_degenerate_and_extreme_models_do_not_crash(toonbake):
    terms = {"*": {"depth-rim": 1, "strand": 1, "parallax": 1, "sphere": 1, "hair-shadow": 1,
                   "base-map": flat_map("base", 1), "rim": 1, "rim-from": 0, "rim-to": 0}}
    for half, uv in ((0, 0), (1e-30, np.nan), (1e9, 1e30), (3e38, np.inf)):
        model(patch=quad(half, normal=(0, 0, 0), TEXCOORD_0=(uv, uv)))
        for size in (1, "3x40"):
            done = toonbake("preview", manifest(size=size, shadows=True, edges="sobel", zoom=1000,
                                                materials=terms), "-o", "out.png", status=None)
            assert done.returncode in (0, 3), done.stderr


@pytest.mark.parametrize("name", ["seed-san.glb", "new_seedsan_betterfbx.fbx"])
def test_seed_san_has_the_colours_of_its_thumbnail(toonbake, corpus, name):
    folder = corpus / "characters" / "seed-san"
    eyes = {"base-map": str(folder / "faceparts.png"), "alpha": "cutout"}  # the FBX links another
    toonbake("preview", manifest(folder / name, size=256, focus="head", light=[0, 20], materials={
        "eye": eyes, "eye_trans": {**eyes, "alpha": "blend"}}), "-o", "out.png")
    ours, theirs = read_image("out.png"), read_image(folder / "thumbnail.png")
    assert_allclose(ours[185, 105, :3], theirs[265, 215, :3], atol=0.12)  # a cheek
    assert_allclose(ours[80, 100, :3], theirs[100, 200, :3], atol=0.12)  # the hair
    eyes = ours[130:150, 90:110]
    assert (ours[172:192, 110:146, :3].max(2) < 0.2).mean() < 0.01  # no ink through the lips
    assert (eyes[..., 0] - eyes[..., 2] > 0.35).any()  # golden eyes


def test_every_corpus_character_draws(toonbake, corpus):
    for path in [*corpus.glob("characters/*.glb"), *corpus.glob("vrm/*"), *corpus.glob("pmx/m*")]:
        toonbake("preview", path, "-o", "out.png", "--size", 64)
        assert 0.05 < read_image("out.png")[..., 3].mean() < 0.95, path


def test_bytes_are_the_rounded_srgb_of_the_light(toonbake):
    levels = np.linspace(0, 1, 64 * 64).reshape(64, 64, 1) ** [1, 2, 4]
    model(card=quad())
    keys = {"model": "unlit", "base-map": str(write_image("levels.exr", np.float32(levels)))}
    light = render(toonbake, size=128, materials={"*": keys})
    toonbake("preview", "toonbake.json", "-o", "out.png")
    assert_allclose(read_codes("out.png")[..., :3], 255 * linear_to_srgb(light[..., :3]), atol=0.51)
