"""`ramp relayout` and `ramp extract`, and what they and `ramp restore` say of bad files."""
import json
from pathlib import Path

import numpy as np
import pytest

from pictures import read_codes, read_tag, write_image
from ramp_specs import build
from ramp_study import RESIZERS, centre_rows, make_bands

COMMANDS = [("relayout", "out.png"), ("extract", "out.json"), ("restore", "out.png")]


def noise_bands(count, channels=3, dtype=np.uint8):
    random = np.random.default_rng(count)
    return random.integers(0, np.iinfo(dtype).max, (count, 64, channels), dtype)


def relayout(toonbake, *flags, source="in.png"):
    toonbake("ramp", "relayout", source, "-o", "out.png", *flags)
    return read_codes("out.png")


def rebuild_error(toonbake, path):
    toonbake("ramp", "extract", path, "-o", "spec.json")
    toonbake("ramp", "build", "spec.json", "-o", "again.png",
             "--height", len(read_codes(path)))
    before, after = read_codes(path).astype(int), read_codes("again.png").astype(int)
    channels = after.shape[2]
    assert (before[..., channels:] == 255).all() and before.shape[:2] == after.shape[:2]
    return np.abs(before[..., :channels] - after).max()


@pytest.mark.parametrize("count, rows, channels, dtype", [
    (10, 2, 3, np.uint8), (10, 1, 4, np.uint8), (5, 4, 1, np.uint16), (8, 2, 3, np.uint8),
    (1, 7, 3, np.uint8), (24, 3, 4, np.uint16)])
def test_relayout_finds_the_bands_and_copies_them(toonbake, count, rows, channels, dtype):
    bands = noise_bands(count, channels, dtype)
    write_image("in.png", np.repeat(bands, rows, axis=0))
    atlas = relayout(toonbake)
    height = len(atlas)
    assert height & (height - 1) == 0 and read_tag("out.png")["bands"] == str(count)
    assert (atlas == bands[((np.arange(height) + 0.5) * count // height).astype(int)]).all()


def test_relayout_keeps_each_materials_colours(toonbake):
    bands = noise_bands(10)
    write_image("in.png", np.repeat(bands, 2, axis=0))
    ordered = relayout(toonbake, "--layout", "ordered")
    assert (centre_rows(ordered) == bands[[1, 4, 2, 3, 0, 6, 9, 7, 8, 5]]).all()
    write_image("untagged.png", ordered)
    for source in ("untagged.png", "out.png"):
        toonbake("ramp", "relayout", source, "-o", "back.png", "--layout", "genshin",
                 "--height", 20)
        assert (read_codes("back.png") == read_codes("in.png")).all()
    stated = relayout(toonbake, "--from", "ordered", "--layout", "genshin")
    assert (centre_rows(stated) == bands[[4, 0, 2, 3, 1, 9, 5, 7, 8, 6]]).all()


def extract(toonbake, atlas):
    toonbake("ramp", "extract", write_image("in.png", np.uint8(atlas)), "-o", "spec.json")
    toonbake("ramp", "build", "spec.json", "-o", "again.png")
    return json.loads(Path("spec.json").read_text())["bands"], read_codes("again.png").astype(int)


def test_dither_is_no_band(toonbake):
    bands = np.round(np.linspace([[40], [70], [90], [120], [150]], 250, 256, axis=1)).repeat(3, 2)
    dither = np.random.default_rng(0).integers(-1, 2, (20, 256, 3))
    found, again = extract(toonbake, bands.repeat(4, 0) + dither)
    assert len(found) == 5
    assert np.abs(again[[1, 4, 8, 11, 14]] - bands).max() <= 2


@pytest.mark.parametrize("top, bottom, words", [(250, 58, "from lit"), (58, 250, "from unlit")])
def test_a_ramp_that_runs_downward_is_one_band(toonbake, top, bottom, words):
    column = np.round(np.linspace(top, bottom, 65))
    found, again = extract(toonbake, np.broadcast_to(column[:, None, None], (65, 16, 3)))
    assert len(found) == 1 and np.abs(again[0, :, 0] - np.sort(column)).max() <= 1
    assert f"downward, {words}" in toonbake("ramp", "relayout", "in.png", "-o", "out.png").stderr


def test_an_atlas_with_unused_bands_still_has_ten(toonbake):
    bands = noise_bands(10)[[0, 0, 0, 0, 0, 5, 5, 5, 8, 9]]
    bands[8:] = 255
    found, again = extract(toonbake, bands.repeat(2, 0))
    assert [band["name"] for band in found] == [
        f"{material} by {time}" for time in ("day", "night")
        for material in ("hard", "skin", "metal", "soft", "silk")]
    assert len(again) == 32 and np.abs(centre_rows(again) - bands).max() <= 1


def test_order_picks_bands(toonbake):
    bands = noise_bands(10)
    write_image("in.png", bands)
    assert (relayout(toonbake, "--order", "9,0,0", "--height", 3) == bands[[9, 0, 0]]).all()
    assert "0 to 9" in toonbake.refuses("ramp", "relayout", "in.png", "--order", "1,10",
                                        output="out.png", status=2)


def test_an_input_is_replaced_only_in_place(toonbake):
    write_image("in.png", noise_bands(10))
    toonbake("ramp", "relayout", "in.png", "-o", "in.png", status=2)
    toonbake("ramp", "relayout", "in.png", "-o", "in.png", "--in-place")
    assert len(read_codes("in.png")) == 32


@pytest.mark.parametrize("command, output", COMMANDS[:2])
def test_a_blurred_atlas_is_sent_to_restore(toonbake, command, output):
    write_image("in.png", RESIZERS["Pillow bilinear"](noise_bands(10), 16, False))
    assert "ramp restore" in toonbake.refuses("ramp", command, "in.png", output=output, status=3)
    assert toonbake.json("ramp", command, "in.png", "-o", output, "--bands", 10)["warnings"]


def test_extract_gives_back_typed_stops(toonbake):
    bands = ["#803030, #f0b090 80%, #ffffff 90%", "#202040 50%, #ffeedd 50%", "#ffffff",
             "#000000, #ff000080"]
    build(toonbake, bands)
    toonbake("ramp", "extract", "atlas.png", "-o", "out.json")
    assert json.loads(Path("out.json").read_text())["bands"] == bands


@pytest.mark.parametrize("width", [1, 2, 37, 256, 3001])
def test_extract_then_build_is_within_one_code(toonbake, width):
    random = np.random.default_rng(width)
    bands = make_bands(random, width)
    bands[0] = random.integers(0, 256, (width, 3))
    bands[1] = np.clip(128 + np.cumsum(random.normal(0, 1.5, (width, 3)), axis=0), 0, 255)
    atlas = np.repeat(bands, 2, axis=0)
    atlas[3] += (atlas[3] < 255) & (random.random((width, 3)) < 0.5)
    assert rebuild_error(toonbake, write_image("in.png", atlas)) <= 1


@pytest.mark.parametrize("name", ["T_Gameboy_SR.png", "T_Hair_SR.tga", "T_Metal_SR.png",
                                  "T_Skin_SR.tga", "T_SoftHardGrey_SR.png", "T_ToonSkin_SR.png"])
def test_shipped_ramps_rebuild_within_one_code(toonbake, corpus, name):
    assert rebuild_error(toonbake, corpus / "ramps" / name) <= 1
    assert json.loads(Path("spec.json").read_text())["bands"][0].count(",") < 32


@pytest.mark.parametrize("command, output", COMMANDS)
def test_bad_files(toonbake, command, output):
    whole = Path(write_image("in.png", noise_bands(10))).read_bytes()
    for contents in (b"", whole[:len(whole) // 2], b'{"bands": []}'):
        Path("bad.png").write_bytes(contents)
        assert "bad.png" in toonbake.refuses("ramp", command, "bad.png", output=output, status=3)
    assert "no.png" in toonbake.refuses("ramp", command, "no.png", output=output, status=4)


@pytest.mark.parametrize("command, output", COMMANDS)
def test_threads(toonbake, command, output):
    atlas = np.repeat(make_bands(np.random.default_rng(3), 1024), 2, axis=0)
    if command == "restore":
        atlas = RESIZERS["Pillow bicubic"](atlas, 32, True)
    toonbake.same_at_any_thread_count("ramp", command, write_image("in.png", atlas), output=output)
