"""`face draw`, its rigs, and `face project`."""
import json
import shlex
from pathlib import Path

import numpy as np
import pytest

import project
from gltf_files import Gltf
from heads import (AZIMUTH, CORNER, LATITUDE, NOSE_LATITUDE, RADIUS, island_places, masks_of, sheet,
                   write_head)
from pictures import read_image, read_tag
from rigs import UPRIGHT, draw, flat_head, flat_places, front_views, write_rig

X, Y = flat_places(256)
TEXEL = X[0, 1] - X[0, 0]
MIRRORED = {"unwrap": lambda s, t: (np.abs(2 * s - 1), t), "nose": 0.2}


def assert_edge(lit, inside):
    """`inside` is the distance from the true edge, positive where it should be lit."""
    assert (inside > 0).any() and np.abs(inside[lit != (inside > 0)]).max(initial=0) < TEXEL / 10


def square(half, x=-0.5, y=0.3):
    return [[x + half * a, y + half * b, 1] for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def in_square(half, x=-0.5, y=0.3):
    return half - np.maximum(np.abs(X - x), np.abs(Y - y))


def test_the_terminator_passes_its_keys_and_moves_evenly_between(toonbake):
    slanted = [{"angle": key["angle"], "points": [[key["points"][0][0] + 0.2 * y, y]
                                                  for y in (2, 0, -2)]} for key in UPRIGHT[::-1]]
    angles = draw(toonbake, flat_head(toonbake), "--rig", write_rig(terminator=slanted))
    expected = 90 + 60 * (X - 0.2 * Y)
    assert np.abs(angles - expected)[np.abs(expected - 90) < 60].max() < 0.01


def test_a_roundness_of_one_puts_the_keys_on_a_ball(toonbake):
    angles = draw(toonbake, flat_head(toonbake), "--rig", write_rig(), "--roundness", 1)
    for angle in (30, 60, 135):
        assert np.interp(angle, angles[128], X[128]) == pytest.approx(-np.cos(np.radians(angle)),
                                                                      abs=0.002)


@pytest.mark.parametrize("kind,keys,sign", [("light", (100, 120, 140), 1),
                                            ("shadow", (25, 15, 5), -1)])
def test_a_shape_has_its_outlines_at_its_keys(toonbake, kind, keys, sign):
    halves = (0.3, 0.2, 0.1)
    shape = {"kind": kind, "keys": [{"angle": angle, "points": square(half)}
                                    for angle, half in zip(keys, halves)]}
    angles = draw(toonbake, flat_head(toonbake), "--rig", write_rig(shapes=[shape]))
    near = in_square(0.36) > 0
    for angle, half in zip(keys, halves):
        assert_edge((sign * angles > sign * angle)[near], in_square(half)[near])
    assert np.abs(angles - 90 - 60 * X)[(in_square(0.5) < 0) & (np.abs(X) < 1)].max() < 0.01


def test_smooth_points_on_a_circle_give_a_circle(toonbake):
    turns = np.arange(12) * np.pi / 6
    points = np.c_[0.4 * np.cos(turns) - 0.6, 0.4 * np.sin(turns)].tolist()
    rig = write_rig(shapes=[{"kind": "light", "keys": [{"angle": 130, "points": points}]}])
    lit = draw(toonbake, flat_head(toonbake), "--rig", rig) > 130
    assert_edge(lit[X < 0.3], (0.4 - np.hypot(X + 0.6, Y))[X < 0.3])


def test_keys_that_cross_give_way_and_leave_no_jump(toonbake):
    crossing = [{"angle": 60, "points": [[-0.3, 1], [0.3, -1]]},
                {"angle": 120, "points": [[0.3, 1], [-0.3, -1]]}]
    angles = draw(toonbake, flat_head(toonbake), "--rig", write_rig(terminator=crossing), side=1024)
    steps = np.diff(angles, axis=1)
    assert steps.min() >= 0 and steps.max() < 20


@pytest.mark.parametrize("kind,angle,sign", [("light", 100, 1), ("shadow", 20, -1)])
def test_a_stroke_shows_at_its_angle_and_carries_to_others(toonbake, kind, angle, sign):
    stroke = {"kind": kind, "angle": angle, "radius": 0.1, "carry": 10,
              "points": [[-0.5, -0.2], [-0.5, 0.4]]}
    angles = draw(toonbake, flat_head(toonbake), "--rig", write_rig(strokes=[stroke]))
    distance = np.hypot(X + 0.5, Y - Y.clip(-0.2, 0.4))
    near = distance < 0.3
    for later, radius in ((0, 0.1), (5, 0.05)):
        assert_edge((sign * angles > sign * angle + later)[near], (radius - distance)[near])
    assert np.abs(angles - 90 - 60 * X)[~near & (np.abs(X) < 1)].max() < 0.01


def test_nose_scales_the_noses_shapes_about_its_tip(toonbake):
    rig = write_rig(shapes=[{"kind": "shadow", "of-nose": True,
                             "keys": [{"angle": 20, "points": square(0.1, -0.1, -0.3)}]}])
    model = flat_head(toonbake)
    dark = draw(toonbake, model, "--rig", rig, "--nose", 2) < 20
    assert_edge(dark[X > -1], in_square(0.2, -0.2, -0.2)[X > -1])
    assert draw(toonbake, model, "--rig", rig, "--nose", 0)[X > -1].min() > 20


@pytest.mark.parametrize("scale", [[1, 1, 1], [30, 36, 30]])
def test_the_rigs_nose_lies_on_the_models(toonbake, scale):
    dot = {"kind": "shadow", "angle": 20, "radius": 0.05, "points": [[0, -0.4]]}
    angles = draw(toonbake, write_head("head.glb", CORNER, nose=0.2, scale=scale), "--rig",
                  write_rig(strokes=[dot]), "--target", "two-sided", side=512)
    s, t, island = island_places(512, CORNER)
    dark = (angles < 20) & island & (np.abs(s - 0.5) < 0.1)
    assert abs((2 * s[dark].mean() - 1) * AZIMUTH) < 0.5
    assert (1 - 2 * t[dark].mean()) * LATITUDE == pytest.approx(NOSE_LATITUDE, abs=2.5)


def test_the_map_carries_on_round_the_sides_of_the_head(toonbake):
    angles = draw(toonbake, write_head("head.glb", nose=0.2), "--style", "flat")
    s, t, island = island_places(256)
    steps = np.diff(angles, axis=1)[(island & (np.abs(t - 0.5) < 0.3))[:, 1:] & island[:, :-1]]
    assert steps.min() > 0 and steps.max() < 3
    assert 0 < angles.min() and angles.max() < 180


def test_what_lies_behind_the_skin_shades_like_it(toonbake):
    """A card inside the mouth has texels of its own, in the lower right of the texture."""
    gltf = Gltf(write_head("head.glb", CORNER, nose=0.2))
    s, t, triangles = sheet(4, 4)
    points = np.c_[0.4 * s - 0.2, -0.45 - 0.1 * t, np.full_like(s, 0.5)] * RADIUS
    uvs = np.c_[0.7 + 0.2 * s, 0.8 + 0.1 * t]
    gltf.json["meshes"][0]["primitives"].append(
        gltf.primitive(triangles, POSITION=points, TEXCOORD_0=uvs))
    angles = draw(toonbake, gltf.save("mouth.glb"), "--rig", write_rig(), "--target", "two-sided",
                  side=512)
    for x in (-0.15, 0.1):
        latitude = np.arcsin(-0.5)
        across = 0.5 + np.degrees(np.arcsin(x / np.cos(latitude))) / (2 * AZIMUTH)
        down = 0.5 - np.degrees(latitude) / (2 * LATITUDE)
        u, v = np.array([across, down]) * np.subtract(CORNER[2:], CORNER[:2]) + CORNER[:2]
        card = angles[int(0.85 * 512), int((0.7 + (x + 0.2) / 2) * 512)]
        assert card == pytest.approx(angles[int(v * 512), int(u * 512)], abs=1)


@pytest.mark.parametrize("style", ["rembrandt", "soft", "flat"])
def test_each_style_passes_check_and_never_pops(toonbake, sample, style):
    model = sample / "character.glb"
    toonbake("face", "draw", model, "-o", "map.png", "--style", style)
    assert toonbake.json("check", "map.png", "--mesh", model)["findings"] == []
    lit, skin = front_views(toonbake, model, "map.png", count=72, side=64)
    assert lit[0][skin].all() and not lit[36].any()
    assert (lit != np.roll(lit, 1, axis=0))[:, skin].mean(1).max() < 0.1


def test_the_default_style_lights_the_usual_shares(toonbake, sample):
    toonbake("face", "draw", sample / "character.glb", "-o", "map.png")
    lit, skin = front_views(toonbake, sample / "character.glb", "map.png")
    for angle, share in ((45, 0.9), (60, 0.7), (90, 0.5), (120, 0.2), (150, 0.05)):
        for frame in (angle // 15, -angle // 15):
            assert lit[frame][skin].mean() == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("target", ["cosine", "starrail", "liltoon", "two-sided"])
@pytest.mark.parametrize("box", [(0.02, 0.02, 0.98, 0.98), (0.02, 0.1, 0.48, 0.7)])
def test_every_target_shows_the_same_shadow(toonbake, target, box):
    model = write_head("head.glb", box, nose=0.2)
    toonbake("face", "draw", model, "-o", "plain.png", "--size", 512)
    toonbake("face", "draw", model, "-o", "map.png", "--size", 512, "--target", target)
    plain, _ = front_views(toonbake, model, "plain.png", count=12)
    lit, _ = front_views(toonbake, model, "map.png", count=36)
    # lilToon shows the key for an angle at 60 degrees and a third of it.
    frames = [6 + key for key in range(1, 6)] if target == "liltoon" else range(3, 18, 3)
    for key, frame in enumerate(frames, 1):
        assert np.mean(lit[frame] != plain[key]) < 0.002
        assert np.mean(lit[-frame] != plain[key][:, ::-1]) < 0.004


def test_a_face_that_no_flip_mirrors_is_drawn_two_sided(toonbake):
    model = write_head("head.glb", CORNER, unwrap=lambda s, t: (s ** 1.5, t))
    assert toonbake.json("face", "draw", model, "-o", "map.png")["target"] == "two-sided"
    assert "two-sided" in toonbake.refuses("face", "draw", model, "--target", "starrail",
                                           output="bad.png", status=3)


def test_masks_come_from_the_same_rig(toonbake):
    model = write_head("head.glb", nose=0.2)
    angles = draw(toonbake, model, "--nose", 1.5)
    for mask, key in zip(masks_of(toonbake, model, "--nose", 1.5), np.linspace(0, 180, 9)):
        assert np.abs(angles - key)[(mask > 0.5) != (angles > key)].max(initial=0) < 0.01
    toonbake("face", "bake", "masks", "--base", "drawn.png", "-o", "again.png")
    assert (read_image("again.png") == read_image("drawn.png")).all()


def test_a_written_rig_draws_the_same_bytes(toonbake):
    model = write_head("head.glb", nose=0.2)
    flags = "--style", "soft", "--nose", 1.3, "--roundness", 0.2
    toonbake("face", "draw", model, "-o", "one.json", *flags)
    toonbake("face", "draw", model, "-o", "two.json", "--rig", "one.json")
    assert Path("one.json").read_bytes() == Path("two.json").read_bytes()
    assert json.loads(Path("one.json").read_text())["nose"] == 1.3
    assert (draw(toonbake, model, "--rig", "one.json") == draw(toonbake, model, *flags)).all()
    toonbake.same_at_any_thread_count("face", "draw", model, "--size", 300, output="map.png")
    Path("one.json").write_text(Path("one.json").read_text().replace("1.3", "1.4"))
    toonbake("face", "draw", model, "-o", "one.json", status=3)


def test_the_manuals_rig_is_accepted(toonbake):
    page = (project.ROOT / "docs/reference/face.md").read_text(encoding="utf-8")
    Path("rig.json").write_text(page.split("```json")[1].split("```")[0])
    assert draw(toonbake, flat_head(toonbake), "--rig", "rig.json").std() > 10


DOT = {"angle": 30, "points": [[0, 0]]}


@pytest.mark.parametrize("members,status,words", [
    ({"version": 2, "new": 1}, 5, "upgrade"),
    ({"version": None}, 3, '"version" is missing'),
    ({"terminator": []}, 3, '"terminator": there are no keys'),
    ({"terminator": [DOT, DOT]}, 3, "two keys stand at 30 degrees"),
    ({"terminator": [{**DOT, "angle": i + 1} for i in range(33)]}, 5, "limit of 32"),
    ({"terminator": [{**DOT, "angle": 200}]}, 3, '"terminator": item 1: "angle"'),
    ({"terminator": [{**DOT, "points": [[0, 0], [512, 3]]}]}, 3, "item 2: [512, 3] is off"),
    ({"terminator": [{**DOT, "points": [0, 0]}]}, 3, "expected two numbers"),
    ({"shapes": [{"kind": "shadw", "keys": [DOT]}]}, 3, "shadow"),
    ({"shapes": [{"kind": "light", "keys": [{**DOT, "points": []}]}]}, 3,
     '"shapes": item 1: "keys": item 1: there are no points'),
    ({"strokes": [{"kind": "light", **DOT}]}, 3, '"radius" is missing'),
    ({"stroke": []}, 3, 'did you mean "strokes"')])
def test_a_wrong_rig_is_refused_with_the_place(toonbake, members, status, words):
    message = toonbake.refuses("face", "draw", write_head("head.glb"), "--rig",
                               write_rig(**members), output="map.png", status=status)
    assert "rig.json" in message and words in message


def test_an_editor_gets_curves_handles_and_places(toonbake):
    shape = {"name": "<spot>", "kind": "light", "keys": [
        {"angle": 100, "points": square(0.2, -0.3, 0)},
        {"angle": 120, "points": square(0.1, -0.3, 0)}]}
    words = "face", "draw", write_head("head.glb", nose=0.2), "--rig", write_rig(shapes=[shape])
    answer = toonbake.json(*words, "--curves", 110)
    terminator, spot = answer["curves"]
    assert np.allclose(np.array(terminator["line"])[:, 0], 1 / 3, atol=1e-3)
    assert spot["name"] == "<spot>" and not spot["on_key"] and len(spot["handles"]) == 4
    line = np.array(spot["line"])
    assert np.abs(line - [-0.3, 0]).max(0) == pytest.approx([0.15, 0.15], abs=0.003)
    assert np.linalg.norm(spot["world"], axis=1) == pytest.approx(RADIUS, rel=0.08)
    located = toonbake.json(*words, "--locate", ",".join(map(str, np.ravel(spot["world"]))))
    assert np.abs(located["located"] - line).max() < 0.002
    assert answer["landmarks"]["nose"]["place"] == pytest.approx([0, -0.4], abs=0.002)
    on_key = toonbake.json(*words, "--curves", 120)["curves"][1]
    assert np.allclose([handle["point"] for handle in on_key["handles"]], square(0.1, -0.3, 0))
    assert toonbake.json(*words, "--curves", 60)["curves"][1]["line"] == []


def test_a_mirrored_face_is_refused_with_the_way_on(toonbake):
    model = write_head("head.glb", **MIRRORED)
    assert "face project" in toonbake.refuses("face", "draw", model, output="map.png", status=3)
    toonbake("face", "draw", model, "-o", "rig.json")


def test_a_projected_face_shades_like_a_well_unwrapped_one(toonbake):
    toonbake("face", "draw", write_head("good.glb", nose=0.2), "-o", "good.png")
    assert toonbake.json("face", "project", write_head("head.glb", **MIRRORED), "-o",
                         "copy.glb")["uv"] == 1
    toonbake("face", "draw", "copy.glb", "-o", "map.png")
    good, skin = front_views(toonbake, "good.glb", "good.png")
    assert (front_views(toonbake, "copy.glb", "map.png")[0] != good)[:, skin].mean(1).max() < 0.005
    assert toonbake.json("check", "map.png", "--mesh", "copy.glb")["findings"] == []
    assert "face project" in toonbake("preview", "head.glb", "--face-map", "map.png", "-o",
                                      "wrong.png", status=3).stderr
    toonbake("face", "refine", "map.png", "-o", "small.png", "--size", 64)
    masks_of(toonbake, "copy.glb")
    toonbake("face", "bake", "masks", "--mesh", "copy.glb", "-o", "baked.png")
    assert all(read_tag(name)["uv"] == "1" for name in ("map.png", "small.png", "baked.png"))


def test_projecting_keeps_the_model_and_its_other_uv_sets(toonbake):
    gltf = Gltf(write_head("head.glb", **MIRRORED))
    attributes = gltf.primitives()[0]["attributes"]
    attributes["TEXCOORD_1"] = attributes["TEXCOORD_0"]
    assert toonbake.json("face", "project", gltf.save("two.glb"), "-o", "copy.glb")["uv"] == 2
    copy = Gltf("copy.glb")
    for name in attributes:
        assert (copy.corners(copy.primitives()[0], name) ==
                gltf.corners(gltf.primitives()[0], name)).all()
    toonbake("face", "project", "copy.glb", "-o", "twice.glb")
    assert Path("twice.glb").read_bytes() == Path("copy.glb").read_bytes()
    toonbake.refuses("face", "project", "two.glb", "--uv", 1, output="bad.glb", status=3)


def test_an_obj_without_uvs_is_projected_into_a_glb(toonbake):
    gltf = Gltf(write_head("good.glb", nose=0.2))
    primitive = gltf.primitives()[0]
    points = gltf.accessor(primitive["attributes"]["POSITION"])
    Path("head.obj").write_text("o face\n" + "".join(f"v {x} {y} {z}\n" for x, y, z in points) +
                                "".join(f"f {a} {b} {c}\n"
                                        for a, b, c in gltf.triangles(primitive) + 1))
    assert "face project" in toonbake("face", "draw", "head.obj", "-o", "map.png", status=3).stderr
    toonbake("face", "project", "head.obj", "-o", "copy.glb")
    views = []
    for model in ("good.glb", "copy.glb"):
        toonbake("face", "draw", model, "-o", "map.png")
        views.append(front_views(toonbake, model, "map.png")[0])
    assert np.mean(views[0] != views[1]) < 0.001


def test_a_face_whose_shade_is_its_light_still_shows_the_map(toonbake):
    gltf = Gltf(write_head("head.glb", nose=0.2))
    mtoon = {"VRMC_materials_mtoon": {"specVersion": "1.0", "shadeColorFactor": [1, 1, 1]}}
    gltf.primitives()[0]["material"] = gltf.add("materials", {"name": "face", "extensions": mtoon})
    toonbake("face", "draw", gltf.save("white.glb"), "-o", "map.png", "--size", 64)
    toonbake("preview", "white.glb", "--face-map", "map.png", "--light", "90,0", "--size", 64, "-o",
             "lit.png")
    picture = read_image("lit.png")
    assert picture[24, 20, 1] < 0.9 * picture[24, 44, 1]


@pytest.mark.parametrize("command, output", [("draw", "new maps/map.png"), ("masks", "masks")])
def test_the_commands_that_a_refusal_prints_work_as_printed(toonbake, command, output):
    Path("Ann's head").mkdir()
    write_head("Ann's head/head.glb", **MIRRORED)
    message = toonbake("face", command, "Ann's head", "-o", output, "--size", 32, "--part", "face",
                       "--force", status=3).stderr
    lines = [shlex.split(line) for line in message.splitlines()[1:]]
    assert [words[:3] for words in lines] == [["toonbake", "face", "project"],
                                              ["toonbake", "face", command]]
    for words in lines:
        toonbake(*words[1:])
    assert read_image(output if command == "draw" else "masks/01.png").shape[:2] == (32, 32)
