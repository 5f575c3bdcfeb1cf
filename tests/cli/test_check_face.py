"""Face findings, on maps that are worked out here and then damaged."""
import numpy as np
import pytest

import stepped_maps
import project
from face_sets import TARGETS, face_masks, write_set
from faulty_assets import SIDE, cut, sweep, write_map
from findings import add_png_chunk, faults, overlaps
from heads import CORNER, write_head
from pictures import read_codes, write_image


def test_a_sound_map_is_recognised_and_clean(toonbake):
    result = toonbake.json("check", write_map(sweep()), "--masks", write_set("masks", cut(sweep())))
    assert result["findings"] == []
    assert result["files"] == [{"file": "map.png", "kind": "face", "tagged": False}]


@pytest.mark.parametrize("side, levels", [(1024, 255), (SIDE, 31), (256, 8)])
def test_banding(toonbake, side, levels):
    path = write_map(np.rint(sweep(side) * levels).clip(1, levels - 1) / levels, dtype=np.uint8)
    assert set(faults(toonbake, path, "--as", "face")) == {"face-banding"}


def test_eight_bits_are_enough_for_a_small_map(toonbake):
    assert not faults(toonbake, write_map(sweep(128), dtype=np.uint8), "--as", "face")


def test_a_mask_is_no_map(toonbake):
    assert "face-banding" in faults(toonbake, write_map(sweep() > 0.5), "--as", "face")


def test_stairs_from_one_bit_masks(toonbake):
    stepped_maps.bake(write_set("masks", face_masks(SIDE)), "map.png")
    assert "face-stairs" in faults(toonbake, "map.png")


@pytest.mark.parametrize("block", [2, 4, 8])
def test_stairs_from_enlarging_by_nearest(toonbake, block):
    path = write_map(sweep(SIDE // block).repeat(block, 0).repeat(block, 1))
    assert set(faults(toonbake, path)) == {"face-stairs"}


def test_a_flat_band_is_placed_and_dated(toonbake):
    values = sweep()
    values[100:250, 200:330] = 0.5
    found = faults(toonbake, write_map(values))
    assert set(found) == {"face-flat-band"}
    assert overlaps(found["face-flat-band"], 200, 100, 330, 250)
    assert "7% of the face" in found["face-flat-band"]["message"]
    assert "90 degrees" in found["face-flat-band"]["message"]


@pytest.mark.parametrize("turn", [lambda values: 1 - values, np.fliplr])
def test_reversed(toonbake, turn):
    assert set(faults(toonbake, write_map(turn(sweep())))) == {"face-reversed"}


def test_an_srgb_tag_matters_only_outside_alpha(toonbake):
    assert set(faults(toonbake, add_png_chunk(write_map(sweep()), b"sRGB", b"\0"))) == {"face-srgb"}
    in_alpha = write_map(np.dstack([np.zeros((SIDE, SIDE, 3)), sweep()]))
    result = toonbake.json("check", add_png_chunk(in_alpha, b"sRGB", b"\0"))
    assert (result["files"][0]["kind"], result["findings"]) == ("face", [])


@pytest.mark.parametrize("shift, angle", [(-0.3, "at 0 degrees"), (0.4, "at 180 degrees")])
def test_a_jump_where_the_side_flips(toonbake, shift, angle):
    values = sweep() + shift
    found = faults(toonbake, write_map(values))
    assert set(found) == {"face-flip-jump"}
    lit = values > 0 if shift < 0 else values >= 1
    face = (values > 0) | np.fliplr(values > 0)
    percent = 100 * np.sum(lit ^ np.fliplr(lit)) / np.sum(face)
    assert f"{percent:.0f}% of the face" in found["face-flip-jump"]["message"]
    assert angle in found["face-flip-jump"]["message"]


def test_a_repainted_mask_is_named(toonbake):
    masks = cut(sweep())
    masks[4][240:280, 320:380] = 0
    found = faults(toonbake, write_map(sweep()), "--masks", write_set("masks", masks))
    assert set(found) == {"face-mask-mismatch"}
    assert "05 at 90 degrees" in found["face-mask-mismatch"]["message"]
    assert overlaps(found["face-mask-mismatch"], 320, 240, 380, 280)


def test_masks_are_compared_by_the_targets_curve(toonbake):
    words = write_map((1 - np.cos(np.pi * sweep())) / 2), "--masks", write_set("m", cut(sweep()))
    assert "face-mask-mismatch" in faults(toonbake, *words)
    assert not faults(toonbake, *words, "--face-target", "cosine")


def test_a_map_that_is_dark_almost_at_once(toonbake):
    found = faults(toonbake, write_map(sweep() * 0.04, dtype=np.uint8), "--as", "face")
    assert set(found) == {"face-dark"} and round(found["face-dark"]["angle"]) == 7


def test_a_map_beside_a_mask_is_read_from_its_own_channels(toonbake):
    mask = np.zeros((SIDE, SIDE))
    mask[100:200] = 1
    for name, channels in (("Girl_FaceLightmap.png", [sweep(), sweep(), mask, sweep()]),
                           ("red_sdf.png", [sweep(), 0 * mask, 0 * mask])):
        write_map(np.dstack(channels), name, np.uint8)
        assert set(faults(toonbake, name)) == {"face-banding"}


def test_non_finite_values(toonbake):
    values = np.float32(sweep(64))
    values[10, 20] = np.nan
    write_image("map.exr", values)
    assert set(faults(toonbake, "map.exr", "--as", "face")) == {"file-non-finite"}


@pytest.mark.parametrize("head, code", [
    ({}, None),
    ({"unwrap": lambda s, t: (abs(2 * s - 1), t)}, "face-uv-overlap"),
    ({"unwrap": lambda s, t: (s, np.where(t < 0.12, 0.24 - t, t))}, "face-uv-shared"),
    ({"box": CORNER}, "face-uv-off-centre"),
    ({"unwrap": lambda s, t: (s, 0.8 * t + 0.2 * s)}, "face-uv-off-centre")])
def test_uvs(toonbake, head, code):
    write_head("head.glb", **head)
    expected = {code} - {None}
    assert set(faults(toonbake, write_map(sweep()), "--mesh", "head.glb")) == expected
    assert set(faults(toonbake, "head.glb", "--as", "face")) == expected


def test_a_face_beside_the_centre_needs_its_other_side_at_one_minus_u(toonbake):
    write_head("head.glb", (0.05, 0.3, 0.45, 0.9), nose=0.15)
    toonbake("face", "masks", "head.glb", "-o", "masks", "--size", SIDE)
    toonbake("face", "bake", "masks", "--mesh", "head.glb", "-o", "map.png")
    assert not faults(toonbake, "map.png", "--mesh", "head.glb")
    assert not faults(toonbake, "map.png")
    codes = read_codes("map.png").astype(np.uint16)
    codes[:, SIDE // 2:] = 0
    found = faults(toonbake, write_image("half.png", codes), "--mesh", "head.glb")
    assert "face-uv-off-centre" in found


def test_a_face_that_is_unwrapped_backward_has_a_map_that_runs_backward(toonbake):
    write_head("head.glb", nose=0.15, unwrap=lambda s, t: (1 - s, t))
    assert set(faults(toonbake, write_map(sweep()), "--mesh", "head.glb")) == {"face-reversed"}
    toonbake("face", "masks", "head.glb", "-o", "masks", "--size", SIDE)
    toonbake("face", "bake", "masks", "--mesh", "head.glb", "-o", "baked.png")
    assert not faults(toonbake, "baked.png", "--mesh", "head.glb", "--masks", "masks")
    assert not faults(toonbake, "baked.png")


def test_a_map_for_a_projected_copy_does_not_fit_the_original(toonbake):
    write_head("head.glb", nose=0.15, unwrap=lambda s, t: (abs(2 * s - 1), t))
    toonbake("face", "project", "head.glb", "-o", "copy.glb")
    toonbake("face", "draw", "copy.glb", "-o", "map.png", "--size", SIDE)
    assert not faults(toonbake, "map.png", "--mesh", "copy.glb")
    assert set(faults(toonbake, "map.png", "--mesh", "head.glb")) == {"face-uv-set"}


def test_only_the_faces_skin_is_judged(toonbake, sample):
    words = sample / "out/face.png", "--mesh", sample / "character.glb"
    assert not faults(toonbake, *words) and not faults(toonbake, *words, "--role", "face")


@pytest.mark.parametrize("target, box", [
    ("linear", CORNER), ("two-sided", CORNER),
    *((target, (0.25, 0.3, 0.75, 0.9)) for target in ("linear", "hoyotoon", "two-sided"))])
def test_padding_past_an_island_is_no_fault(toonbake, target, box):
    write_head("head.glb", box, nose=0.15)
    toonbake("face", "masks", "head.glb", "-o", "masks", "--size", SIDE)
    toonbake("face", "bake", "masks", "--mesh", "head.glb", "--target", target, "-o", "map.png")
    assert not faults(toonbake, "map.png", "--mesh", "head.glb", "--masks", "masks")
    notes = [each["code"] for each in toonbake.json("check", "map.png")["findings"]]
    assert notes == ["face-mirror-line"] * (target != "two-sided" and box == CORNER)


@pytest.mark.parametrize("flags", [["--size", "auto"], ["--size", 128], ["--ease", "linear"]])
def test_our_other_bakes_are_clean(toonbake, flags):
    toonbake("face", "bake", write_set("masks", face_masks(SIDE)), "-o", "map.png", *flags)
    assert not faults(toonbake, "map.png", "--masks", "masks")


@pytest.mark.parametrize("flags, turn", [(["--invert"], np.invert),
                                         (["--light-side", "left"], np.fliplr),
                                         (["--angles", "0,10,30,60,90,100,120,150,180"], np.copy)])
def test_masks_are_read_as_the_bake_read_them(toonbake, flags, turn):
    write_set("masks", [turn(mask) for mask in face_masks(256)])
    toonbake("face", "bake", "masks", "-o", "map.png", *flags)
    assert not faults(toonbake, "map.png", "--masks", "masks", *flags)


@pytest.mark.parametrize("masks", ["sample", *project.corpus_files("masks/*-*")])
def test_every_target_is_clean(toonbake, sample, masks):
    masks = sample / "masks" if masks == "sample" else masks
    for target in TARGETS:
        toonbake("face", "bake", masks, "--target", target, "-o", f"{target}.png")
    assert not faults(toonbake, *(f"{target}.png" for target in TARGETS), "--masks", masks)


def test_untagged_channels_are_found(toonbake, sample):
    for target in ("starrail", "liltoon", "two-sided"):
        toonbake("face", "bake", sample / "masks", "--target", target, "-o", "map.png")
        result = toonbake.json("check", write_image("bare.png", read_codes("map.png")))
        assert (result["files"][0]["kind"], result["findings"]) == ("face", [])


def test_real_faces(toonbake, corpus):
    godette = faults(toonbake, corpus / "vrm/Godette_vrm_v4.vrm", "--as", "face")
    assert set(godette) == {"face-uv-overlap"}
    seed = corpus / "characters/seed-san/seed-san.glb"
    part = "--part", "head/body_bake"
    assert "face-uv-off-centre" in faults(toonbake, seed, "--as", "face", *part)
    toonbake("face", "masks", seed, *part, "-o", "masks")
    mesh = "--mesh", seed, *part
    toonbake("face", "bake", "masks", *mesh, "-o", "map.png")
    assert not faults(toonbake, "map.png", *mesh, "--masks", "masks")
    assert not faults(toonbake, "map.png")
