"""The painting loop: `face masks`, a stroke, and `face bake --base`. And masks with screentone."""
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from face_sets import centres, coverage, face_masks, shader_lit, shows_at, write_set
from heads import write_head
from pictures import read_codes, read_image, to_codes, write_image

SIDE = 256
X, Y = centres(SIDE)


def make_base(toonbake, *words, name="base.png"):
    """A map with more in it than the nine masks that are cut from it can hold."""
    toonbake("face", "bake", write_set("first", face_masks(SIDE, count=14)), "-o", name, *words)
    toonbake("face", "masks", name, "-o", "masks")
    return read_image(name)


def paint(number, region, lit):
    """`region` is a signed distance. Returns the mask."""
    path = f"masks/{number:02}.png"
    mask = read_image(path)[..., 0]
    write_image(path, to_codes(mask + (lit - mask) * coverage(region)))
    return read_image(path)[..., 0]


def repaint(toonbake, *words):
    result = toonbake.json("face", "bake", "masks", "--base", "base.png", "-o", "new.png", *words)
    return read_image("new.png"), [Path(row["name"]).name for row in result["painted"]]


@pytest.mark.parametrize("name, words", [
    ("base.png", []), ("base.png", ["--target", "liltoon"]),
    ("base.png", ["--target", "two-sided"]),
    ("base.png", ["--target", "hoyotoon", "--depth", 8]), ("base.png", ["--depth", "packed"]),
    ("base.exr", ["--target", "cosine"])])
@pytest.mark.parametrize("masks, cut", [("masks", []), ("small", ["--size", 100, "--count", 6])])
def test_an_unedited_round_trip_changes_nothing(toonbake, name, words, masks, cut):
    make_base(toonbake, *words, name=name)
    toonbake("face", "masks", name, "-o", masks, *cut)
    toonbake("face", "bake", masks, "--base", name, "-o", f"new-{name}")
    assert Path(f"new-{name}").read_bytes() == Path(name).read_bytes()


@pytest.mark.parametrize("target", ["linear", "starrail", "liltoon"])
@pytest.mark.parametrize("number, lit, middle", [(4, 0, (190, 100)), (7, 1, (75, 100))])
def test_a_spot_shows_at_its_angle_and_carries_and_nothing_far_moves(toonbake, target, number, lit,
                                                                     middle):
    base = make_base(toonbake, "--target", target)
    spot = 7 - np.hypot(X - middle[0], Y - middle[1])
    paint(number, spot, lit)
    new, painted = repaint(toonbake)
    assert painted == [f"{number:02}.png"]
    for key in range(1, 8):
        angle = shows_at(target, 22.5 * key)
        carries = key <= number - 1 if lit else key >= number - 1
        expected = np.where((spot > 0) & carries, lit, shader_lit(target, base, angle))
        sure = np.abs(spot) > 0.5
        assert np.array_equal(shader_lit(target, new, angle)[sure], expected[sure])
        assert np.array_equal(shader_lit(target, new, -angle)[:, ::-1][sure], expected[sure])
    far = (spot < -32) & (spot[:, ::-1] < -32)
    assert np.array_equal(new[far], base[far])


def test_a_moved_edge_sweeps_on_without_a_jump_or_a_step_back(toonbake):
    write_image("base.png", to_codes(X / SIDE, np.uint16))
    toonbake("face", "masks", "base.png", "-o", "masks")
    mask = paint(5, 40 - np.hypot(X - 104, Y - 128), 0)
    new = repaint(toonbake)[0][..., 0]
    assert ((new > 0.5) == (mask > 0.5))[np.abs(mask - 0.5) > 0.1].all()
    assert np.diff(new).min() > 0 and np.abs(np.gradient(new)).max() < 3 / SIDE


def test_a_stroke_that_makes_a_mask_darker_than_the_next_keeps_their_order(toonbake):
    write_image("base.png", to_codes(X / SIDE, np.uint16))
    toonbake("face", "masks", "base.png", "-o", "masks")
    paint(3, 100 - Y, 0)
    new, painted = repaint(toonbake)
    assert painted == ["03.png"] and new[:99].max() <= 0.25 and new[200:, -1].min() > 0.99


def test_the_base_must_stay_and_must_be_the_masks_own(toonbake):
    make_base(toonbake)
    words = "face", "bake", "masks", "--base", "base.png", "-o"
    assert "must stay" in toonbake(*words, "base.png", "--in-place", status=2).stderr
    assert "baked for linear" in toonbake(*words, "a.png", "--target", "cosine", status=2).stderr
    paint(4, 7 - np.hypot(X - 190, Y - 100), 0)
    toonbake(*words, "new.png")
    Path("masks/.base.png").unlink()
    assert "not painted on" in toonbake("face", "bake", "masks", "--base", "new.png", "-o", "a.png",
                                        status=3).stderr
    write_image("base.png", read_codes("base.png")[:100])
    assert "not cut from it" in toonbake(*words, "a.png", status=3).stderr


def change_the_base(toonbake, target="linear"):
    """The masks' shadows cross from the left, and the new base's from the top."""
    write_image("base.png", to_codes(X / SIDE, np.uint16))
    for masks in ("masks", "masks.psd"):
        toonbake("face", "masks", "base.png", "-o", masks)
    write_image("down.png", to_codes(Y / SIDE, np.uint16))
    toonbake("face", "refine", "down.png", "--from", "linear", "--target", target, "-o", "base.png",
             "--force")
    return read_image("base.png")


@pytest.mark.parametrize("masks", ["masks", "masks.psd"])
def test_unpainted_masks_leave_a_changed_base_as_it_is(toonbake, masks):
    change_the_base(toonbake)
    result = toonbake.json("face", "bake", masks, "--base", "base.png", "-o", "new.png")
    assert result["painted"] == [] and result["base_changed"] and "skipped" not in result
    assert Path("new.png").read_bytes() == Path("base.png").read_bytes()


@pytest.mark.parametrize("target", ["linear", "cosine"])
def test_the_strokes_alone_carry_over_to_a_changed_base(toonbake, target):
    base = change_the_base(toonbake, target)
    dark, light = 9 - np.hypot(X - 200, Y - 200), 9 - np.hypot(X - 50, Y - 50)
    paint(5, dark, 0)
    paint(5, light, 1)
    new, painted = repaint(toonbake)
    assert painted == ["05.png"]
    sure = (np.abs(dark) > 0.5) & (np.abs(light) > 0.5)
    expected = ((Y > SIDE / 2) & (dark < 0)) | (light > 0)
    assert np.array_equal(shader_lit(target, new, 90)[sure], expected[sure])
    far = np.maximum(dark, light) < -40
    assert np.array_equal(new[far], base[far])


def test_a_project_whose_base_changed_passes_its_check(toonbake):
    change_the_base(toonbake)
    step = {"command": "face bake", "input": "masks.psd", "base": "base.png", "output": "new.png"}
    Path("toonbake.json").write_text(json.dumps({"steps": [step]}))
    toonbake("build")
    found = toonbake.json("check", "toonbake.json", status=None)["findings"]
    assert "face-mask-mismatch" not in [each["code"] for each in found]


def test_a_damaged_copy_of_the_map_is_refused_only_where_it_is_needed(toonbake):
    write_image("first.png", to_codes(X / SIDE, np.uint16))
    toonbake("face", "masks", "first.png", "-o", "masks.psd")
    document = Path("masks.psd").read_bytes()
    row = bytes(range(SIDE // 2 - 16, SIDE // 2))  # the high bytes of that ramp
    Path("masks.psd").write_bytes(document.replace(row, row[::-1], 1))
    words = "face", "bake", "masks.psd", "-o", "new.png", "--base"
    assert toonbake.json(*words, "first.png")["painted"] == []
    write_image("other.png", to_codes(Y / SIDE, np.uint16))
    assert "cut new masks" in toonbake(*words, "other.png", status=3).stderr


def test_masks_with_no_copy_of_their_map_say_when_most_of_them_differ(toonbake):
    change_the_base(toonbake)
    shutil.rmtree("masks")
    write_set("masks", [to_codes(X / SIDE > share) for share in np.linspace(0, 1, 9)])
    assert "keep no copy" in toonbake("face", "bake", "masks", "--base", "base.png", "-o",
                                      "new.png").stderr


def test_masks_that_are_drawn_on_a_model_drop_the_copy_of_an_older_set(toonbake):
    make_base(toonbake)
    toonbake("face", "masks", write_head("head.glb"), "-o", "masks", "--size", 64)
    assert not Path("masks/.base.png").exists()


def test_a_document_goes_round_unchanged_and_is_not_replaced_once_it_is_saved(toonbake):
    make_base(toonbake)
    for count in (2, 7, 9):
        toonbake("face", "masks", "base.png", "-o", "masks.psd", "--count", count)
        result = toonbake.json("face", "bake", "masks.psd", "--base", "base.png", "-o", "new.png")
        angles = [row["angle"] for row in result["masks"]]
        assert angles == pytest.approx(np.linspace(0, 180, count), abs=1e-3)
        assert Path("new.png").read_bytes() == Path("base.png").read_bytes()
    saved = Path("masks.psd").read_bytes()[:-1] + b"\1"
    Path("masks.psd").write_bytes(saved)
    assert toonbake("face", "masks", "base.png", "-o", "masks.psd", status=None).returncode != 0
    assert Path("masks.psd").read_bytes() == saved


@pytest.mark.parametrize("before", [9, 120])
def test_a_shorter_set_removes_its_own_leftovers_but_no_painting(toonbake, before):
    write_image("base.png", to_codes(X / SIDE, np.uint16)[::8, ::8])
    toonbake("face", "masks", "base.png", "-o", "masks", "--count", before)
    toonbake("face", "masks", "base.png", "-o", "masks", "--count", 7)
    assert sorted(Path("masks").glob("0*")) == [Path(f"masks/0{i}.png") for i in "1234567"]
    write_image("masks/07.png", read_codes("masks/02.png"))
    kept = {path: path.read_bytes() for path in Path("masks").iterdir()}
    refusal = toonbake("face", "masks", "base.png", "-o", "masks", "--count", 5, status=3)
    assert "07.png" in refusal.stderr
    assert kept == {path: path.read_bytes() for path in Path("masks").iterdir()}


@pytest.mark.parametrize("dot", [1, 3])
def test_screentone_comes_back_at_its_key_and_the_shadow_moves_on_beside_it(toonbake, dot):
    x, y = centres(1024)
    checker = (x // dot + y // dot) % 2 > 0
    edges = [x - 200 * i + 0.1 * y for i in range(1, 5)]
    masks = [x > 0, *((edge > 100) | ((edge > 0) & checker) for edge in edges), x < 0]
    toonbake("face", "bake", write_set("masks", [to_codes(mask) for mask in masks]), "-o", "a.png")
    values = read_image("a.png")
    for key in range(1, 5):
        assert np.array_equal(shader_lit("linear", values, 36 * key), masks[key])
    between = values[..., 0][(edges[1] > 130) & (edges[1] < 170)]
    assert 0.4 < between.min() < between.max() - 0.03 < 0.6
