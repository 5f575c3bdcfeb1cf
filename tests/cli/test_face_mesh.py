"""`face masks CHARACTER` and `face bake --mesh`, on round heads and on real ones."""
from pathlib import Path

import numpy as np
import pytest

from face_sets import shader_lit
from gltf_files import Gltf, write_glb
from heads import (AZIMUTH, CORNER, RADIUS, SEED_SAN, SIDE, WHOLE, bake, island_places, masks_of,
                   sheet, write_head, write_head_and_neck)
from pictures import read_image, read_tag, to_codes, write_image

KEYS = np.linspace(0, 180, 9)


def grown(region):
    return np.any([np.roll(region, step, axis) for step in (-1, 0, 1) for axis in (0, 1)], axis=0)


def last_lit(s):
    """On a round head, light grazes a point 90 degrees past its azimuth."""
    return 90 + (2 * s - 1) * AZIMUTH


def paint(angles, island, texel_degrees):
    """Masks as an artist leaves them: black off the island."""
    for i, key in enumerate(KEYS):
        Path("painted").mkdir(exist_ok=True)
        lit = 0.5 + (angles - key) / texel_degrees
        write_image(f"painted/{i + 1}.png", to_codes(lit * island))


@pytest.mark.parametrize("box", [WHOLE, CORNER])
def test_the_masks_of_a_model_nest_and_are_anti_aliased(toonbake, box):
    masks = masks_of(toonbake, write_head("head.glb", box), "--style", "soft", "--nose", 0)
    s, t, island = island_places(SIDE, box)
    middle = island & (np.abs(t - 0.5) < 0.2)
    assert masks[0].min() == 1 and masks[-1].max() == 0
    assert (np.diff(masks, axis=0) <= 0).all()
    for mask, key in zip(masks[1:-1], KEYS[1:-1]):
        grey = ((mask > 0) & (mask < 1) & middle).sum(1)
        assert grey.max() <= 2 and (key == 90 or grey.any())


def turn(axis, degrees):
    return [*np.multiply(axis, np.sin(np.radians(degrees / 2))), np.cos(np.radians(degrees / 2))]


@pytest.mark.parametrize("node,flags", [
    ({"translation": [3, 1.5, -2], "scale": [40, 40, 40]}, []),
    ({"translation": [0.02, 0, 0]}, []),
    ({"scale": [-1, 1, 1]}, []),
    ({"rotation": turn([0, 1, 0], 20)}, []),
    ({"rotation": turn([0, 0, 1], 15), "translation": [0, 1, 0]}, []),
    ({"rotation": turn([0, 1, 0], 180)}, ["--forward", "-z"])])
def test_the_pose_does_not_change_the_masks(toonbake, node, flags):
    upright = masks_of(toonbake, write_head("head.glb", nose=0.2))
    posed = masks_of(toonbake, write_head("posed.glb", nose=0.2, **node), *flags)
    assert np.mean((upright > 0.5) != (posed > 0.5)) < 2e-3


def test_uvs_in_another_tile_give_the_same_masks(toonbake):
    moved = masks_of(toonbake, write_head("moved.glb", np.add(CORNER, [2, -1, 2, -1])))
    assert np.abs(moved - masks_of(toonbake, write_head("head.glb", CORNER))).mean() < 1e-4


@pytest.mark.parametrize("power", [1, 1.4])
def test_the_other_side_is_the_reflection_in_space(toonbake, power):
    """With a power, the two halves have different shapes on the texture."""
    write_head("head.glb", CORNER, unwrap=lambda s, t: (s ** power, t))
    s, _, island = island_places(SIDE, CORNER)
    s = s.clip(0, 1) ** (1 / power)
    paint(last_lit(s), island, 2)
    baked = bake(toonbake, "painted", "head.glb", "--ends", "painted")
    front = ~grown(grown(~island)) & (np.abs(last_lit(s) - 90) < 65)
    assert np.abs(baked[..., 0] * 180 - last_lit(s))[front].max() < 1.5
    assert np.abs(baked[..., 1] * 180 - last_lit(1 - s))[front].max() < 1.5
    assert (baked[..., 2][island] == 1).all()
    assert not baked[..., 2][~grown(island)].any()


def test_the_islands_border_is_no_edge_and_bleeds_nothing(toonbake):
    s, _, island = island_places(SIDE, CORNER)
    paint(last_lit(s), island, 2)
    baked = bake(toonbake, "painted", write_head("head.glb", CORNER), target="linear")[..., 0]
    front = np.abs(last_lit(s) - 90) < 65
    assert np.abs(baked * 180 - last_lit(s))[front].max() < 4  # the ends have moved


@pytest.mark.parametrize("shear", [0, 0.4])
def test_edges_keep_their_way_up_to_a_slanting_border(toonbake, shear):
    write_head("head.glb", unwrap=lambda s, t: (0.2 + 0.5 * s, 0.1 + 0.4 * t + shear * s))
    masks_of(toonbake, "head.glb")
    island = bake(toonbake, "masks", "head.glb")[..., 2] == 1
    angles = last_lit((island_places(SIDE)[0] - 0.2) / 0.5)
    paint(angles, island, 2)
    baked = bake(toonbake, "painted", "head.glb", "--ends", "painted")[..., 0]
    assert np.abs(baked * 180 - angles)[island & (np.abs(angles - 90) < 45)].max() < 0.2


@pytest.mark.parametrize("box,midline", [(WHOLE, None), (CORNER, 0.3)])
def test_a_face_off_the_middle_is_reported_for_shaders_that_flip(toonbake, box, midline):
    masks_of(toonbake, write_head("head.glb", box))
    said = toonbake("face", "bake", "masks", "--mesh", "head.glb", "-o", "map.png").stderr
    assert ("two-sided" in said) == (midline is not None)
    assert float(read_tag("map.png").get("mirror", 0.5)) == pytest.approx(midline or 0.5, abs=1e-3)


def test_a_flip_that_cannot_mirror_the_face_is_never_stored(toonbake):
    masks_of(toonbake, write_head("head.glb", CORNER))
    words = "face", "bake", "masks", "--mesh", "head.glb", "-o", "map.png"
    assert "midline" in toonbake(*words, "--target", "starrail", status=3).stderr
    write_head("head.glb", unwrap=lambda s, t: (s ** 1.4, t))
    assert "differently" in toonbake(*words, "--target", "linear", status=3).stderr
    assert toonbake.json(*words)["target"] == "two-sided"


def test_liltoons_blue_blends_the_face_into_the_neck(toonbake):
    masks_of(toonbake, write_head_and_neck("head.glb"))
    blue = bake(toonbake, "masks", "head.glb", target="liltoon")[..., 2]
    _, t, island = island_places(SIDE)
    assert not blue[island & (t < 0.7)].any() and blue[island & (t > 0.85) & (t < 0.9)].max() > 0.9
    assert not bake(toonbake, "masks", "head.glb", "--neck", 0, target="liltoon")[..., 2].any()


@pytest.mark.parametrize("target, box", [("two-sided", CORNER), ("linear", (0.05, 0.1, 0.45, 0.7))])
def test_a_stroke_on_a_face_in_an_atlas_reaches_its_other_side(toonbake, target, box):
    s, t, island = island_places(SIDE, box)
    paint(last_lit(s), island, 2)
    base = bake(toonbake, "painted", write_head("head.glb", box), target=target)
    toonbake("face", "masks", "map.png", "-o", "cut")
    mask = read_image("cut/05.png")[..., 0]
    write_image("cut/05.png", to_codes(mask * (np.hypot(s - 0.7, t - 0.5) > 0.05)))
    toonbake("face", "bake", "cut", "--base", "map.png", "--mesh", "head.glb", "-o", "new.png")
    twin = np.hypot(s - 0.3, t - 0.5) < 0.03
    assert shader_lit(target, base, -90)[twin].all()
    assert not shader_lit(target, read_image("new.png"), -90)[twin].any()


@pytest.mark.parametrize("unwrap,cause", [
    (lambda s, t: (np.abs(2 * s - 1), t), "mirrored"),
    (lambda s, t: (s, np.abs(2 * t - 1)), "different surfaces"),
    (lambda s, t: (0 * s, 0 * t), "no area")])
def test_overlapping_uvs_are_refused_with_the_cause(toonbake, unwrap, cause):
    masks_of(toonbake, write_head("good.glb"))
    write_head("head.glb", unwrap=unwrap)
    for message in (toonbake("face", "masks", "head.glb", "-o", "new", status=3).stderr,
                    toonbake.refuses("face", "bake", "masks", "--mesh", "head.glb",
                                     output="map.png", status=3)):
        assert "head.glb" in message and "overlap" in message and cause in message
    assert not Path("new").exists()


def test_overlap_behind_the_face_is_let_be(toonbake):
    write_head("head.glb", unwrap=lambda s, t: (np.where(s > 0.95, 1.9 - s, s), t))
    assert "overlap" not in toonbake("face", "masks", "head.glb", "-o", "masks").stderr


def test_lashes_that_share_the_skins_material_and_texels_are_not_judged(toonbake):
    plain = masks_of(toonbake, write_head("head.glb", nose=0.2))
    gltf = Gltf("head.glb")
    s, t, triangles = sheet(4, 2)
    for side in (-1, 1):
        card = np.c_[side * (0.15 + 0.5 * s), 0.2 - 0.25 * t, 1.02 - 0.25 * s] * RADIUS
        gltf.json["meshes"][0]["primitives"].append(
            gltf.primitive(triangles, POSITION=card, TEXCOORD_0=0.3 + 0.2 * np.c_[s, t]))
    assert "overlap" not in toonbake("face", "masks", gltf.save("lashes.glb"), "-o", "a").stderr
    assert np.mean((masks_of(toonbake, "lashes.glb") > 0.5) != (plain > 0.5)) < 0.01


def test_a_part_that_is_half_of_the_face_stands_for_all_of_it(toonbake):
    whole = masks_of(toonbake, write_head("head.glb", nose=0.2))
    gltf = Gltf("head.glb")
    primitive, = gltf.json["meshes"][0]["primitives"]
    halves = np.array_split(gltf.triangles(primitive), 2)
    gltf.json["meshes"][0]["primitives"] = [
        {**primitive, "indices": gltf.add_accessor(half.astype(np.uint32).ravel()),
         "material": gltf.add("materials", {"name": name})}
        for half, name in zip(halves, ("upper", "lower"))]
    half = masks_of(toonbake, gltf.save("halves.glb"), "--part", "lower")
    assert np.mean((half > 0.5) != (whole > 0.5)) < 2e-3


def test_what_is_no_face_is_refused(toonbake):
    uvs = np.array([[0.0, 0], [1, 0], [0, 1]])
    write_glb("bare.glb", POSITION=np.eye(3))
    write_glb("point.glb", POSITION=np.zeros((3, 3)), TEXCOORD_0=uvs)
    write_glb("floor.glb", POSITION=np.eye(3) * [1, 0, 1], TEXCOORD_0=uvs)
    write_glb("stick.glb", POSITION=[[0.0, 0, 0], [1, 1, 0], [0.9, 1, 0]], TEXCOORD_0=uvs)
    Path("cut.glb").write_bytes(write_head("head.glb").read_bytes()[:5000])
    Path("empty.glb").touch()
    for name, status, cause in (("bare.glb", 3, "--assign"), ("point.glb", 3, "point.glb"),
                                ("floor.glb", 3, "--assign"), ("stick.glb", 3, "--assign"),
                                ("cut.glb", 3, "cut.glb"), ("empty.glb", 3, "empty.glb"),
                                ("missing.glb", 4, "missing.glb")):
        assert cause in toonbake("face", "masks", name, "-o", "masks", status=status).stderr
    gltf = Gltf("head.glb")
    del next(iter(gltf.primitives()))["attributes"]["TEXCOORD_0"]
    assert "no UVs" in toonbake("face", "masks", gltf.save("plain.glb"), "-o", "masks",
                                status=3).stderr
    toonbake("face", "masks", "head.glb", "-o", "masks", "--size", 8192, "--count", 99, status=5)


@pytest.mark.parametrize("target", ["two-sided", "linear"])
@pytest.mark.parametrize("unwrap", [
    pytest.param(lambda s, t: (s, t), id="plain"),
    pytest.param(lambda s, t: (s, 1 - t), id="upside down"),
    pytest.param(lambda s, t: (1 - s, t), id="mirrored")])
def test_the_preview_shows_the_shadow_away_from_the_light(toonbake, unwrap, target):
    masks_of(toonbake, write_head("head.glb", CORNER, unwrap=unwrap), "--style", "soft",
             "--roundness", 1)
    bake(toonbake, "masks", "head.glb", target=target)
    for azimuth in (60, -60, 120):
        toonbake("preview", "head.glb", "--part", "face", "--face-map", "map.png", "--ortho",
                 "--size", 200, "--light", f"{azimuth},0", "--pass", "shadow", "-o", "lit.png")
        equator = read_image("lit.png")[100]
        lit = equator[equator[:, -1] > 0.5, 0] > 0.5
        assert lit.mean() == pytest.approx((1 + np.cos(np.radians(azimuth))) / 2, abs=0.04)
        assert lit[-5] == (azimuth > 0) and lit[5] == (azimuth < 0)


def test_threads_do_not_change_the_bytes(toonbake):
    write_head("head.glb", CORNER, nose=0.2)
    sets = [masks_of(toonbake, "head.glb", "--threads", count, side=300) for count in (1, 2, 7)]
    assert np.array_equal(sets[0], sets[1]) and np.array_equal(sets[0], sets[2])
    toonbake.same_at_any_thread_count("face", "bake", "masks", "--mesh", "head.glb", "--target",
                                      "two-sided", output="map.png")


def test_godettes_face_can_hold_no_map(toonbake, corpus):
    message = toonbake("face", "masks", corpus / "vrm/Godette_vrm_v4.vrm", "--part", "Face", "-o",
                       "masks", status=3).stderr
    assert "overlap" in message and "mirrored" in message


def test_seed_sans_fbx_and_glb_agree(toonbake, corpus):
    glb = masks_of(toonbake, corpus / SEED_SAN, "--part", "head/body_bake")
    fbx = masks_of(toonbake, corpus / "characters/seed-san/new_seedsan_betterfbx.fbx", "--part",
                   "head/body_bake")
    assert np.mean((glb > 0.5) != (fbx > 0.5)) < 2e-3
