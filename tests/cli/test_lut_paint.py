"""The paint LUT, its specs and impasto."""
import json
from pathlib import Path

import numpy as np
import pytest

from pictures import read_codes, read_image, read_tag, srgb_to_linear, write_image

SPEC = {"size": 64, "sky": "#a0c0ff", "skin": "#ffe0c0", "rim": "#ff80a0", "rim-power": 2,
        "dots": [{"at": [0.75, 0.75], "radii": [0.1, 0.05], "color": "#00ff00"}]}


def paint(toonbake, text, *flags):
    Path("spec.json").write_bytes(text.encode())
    toonbake("lut", "paint", "spec.json", *flags, "-o", "paint.png")
    return read_codes("paint.png").astype(int)


def test_the_default_is_blue_in_shade_warm_in_light_and_pink_at_the_lit_rim(toonbake):
    toonbake("lut", "paint", "-o", "paint.png")
    lut = read_codes("paint.png").astype(int)
    shade, light, rim = lut[0, 0], lut[0, -1], lut[-1, -1]
    assert shade[2] > shade[1] > shade[0] and light[0] > light[1] > light[2]
    assert rim[0] > rim[2] > rim[1]
    assert (lut[:, 0] == shade).all()
    assert max(np.abs(np.diff(lut, axis=axis)).max() for axis in (0, 1)) <= 2


def test_a_spec_sets_the_colours_and_dots_and_flags_win(toonbake):
    lut = paint(toonbake, json.dumps(SPEC))
    assert lut.shape == (64, 64, 3)
    assert lut[32, 0].tolist() == [0xA0, 0xC0, 0xFF] and lut[0, -1].tolist() == [0xFF, 0xE0, 0xC0]
    assert np.abs(lut[-1, -1] - [0xFF, 0x80, 0xA0]).max() <= 3
    assert lut[16, 48].tolist() == [0, 255, 0]
    rows, columns = np.nonzero((lut != paint(toonbake, json.dumps({**SPEC, "dots": []}))).any(2))
    assert (rows.min(), rows.max(), columns.min(), columns.max()) == (13, 18, 42, 53)
    assert paint(toonbake, json.dumps(SPEC), "--sky", "red")[32, 0].tolist() == [255, 0, 0]


def test_a_highlight_only_brightens_a_small_spot(toonbake):
    gain = paint(toonbake, "{}", "--highlight") - paint(toonbake, "{}")
    assert gain.min() == 0 and gain.max() > 15 and 0 < gain.any(2).mean() < 0.01


def test_a_spec_as_people_save_it_gives_the_same_lut(toonbake):
    text = json.dumps(SPEC, indent=2)
    messy = "\ufeff" + text.replace("\n", " \r\n").replace('"#a0c0ff"', '" #A0C0FF "')
    assert (paint(toonbake, messy.replace("rim-power", "Rim_Power")) == paint(toonbake, text)).all()


@pytest.mark.parametrize("text, cause", [
    ('{"skye": "red"}', '"sky"'), ('{"dots": [{"radi": [1, 1]}]}', '"radii"'),
    ('{"sky": "#12"}', '"sky"'), ('{\n"sky" "red"}', "2"), ("", "spec.json")])
def test_a_mistake_in_a_spec_is_named(toonbake, text, cause):
    Path("spec.json").write_text(text)
    message = toonbake.refuses("lut", "paint", "spec.json", output="a.png", status=3)
    assert cause in message and "spec.json" in message


def thick_paint(table, cells, box):
    step = len(table) // cells
    means = table.reshape(cells, step, cells, step, 3).mean((1, 3))
    padded = np.pad(means.repeat(step, 0).repeat(step, 1), [(box // 2,)] * 2 + [(0,)], "edge")
    return np.lib.stride_tricks.sliding_window_view(padded, (box, box), (0, 1)).mean((3, 4))


@pytest.mark.parametrize("flags, box", [([], 3), (["--blur", 0], 1), (["--blur", 0.75], 9)])
def test_impasto_averages_enlarges_and_blurs_a_painted_lut(toonbake, flags, box):
    painted = np.random.default_rng(3).integers(0, 256, (96, 96, 3), np.uint8)
    write_image("hand.png", painted)
    toonbake("lut", "paint", "hand.png", "--impasto", 8, *flags, "-o", "thick.exr")
    expected = thick_paint(srgb_to_linear(painted / 255), 8, box)
    assert np.abs(read_image("thick.exr") - expected).max() < 1e-5


def test_impasto_keeps_the_axes_of_the_lut_that_it_is_given(toonbake):
    toonbake("lut", "skin", "--size", 96, "--flip-v", "-o", "skin.exr")
    toonbake("lut", "paint", "skin.exr", "--impasto", 8, "-o", "thick.exr")
    assert np.abs(read_image("thick.exr") - thick_paint(read_image("skin.exr"), 8, 3)).max() < 1e-5
    assert read_tag("thick.exr").items() >= {"lut": "skin", "v": "down"}.items()


def test_impasto_of_the_generated_lut_and_an_image_without_it(toonbake):
    toonbake("lut", "paint", "--size", 96, "-o", "smooth.exr")
    toonbake("lut", "paint", "--size", 96, "--impasto", 8, "-o", "thick.exr")
    expected = thick_paint(read_image("smooth.exr"), 8, 3)
    assert np.abs(read_image("thick.exr") - expected).max() < 1e-5
    painted = np.random.default_rng(4).integers(0, 256, (20, 30, 3), np.uint8)
    toonbake("lut", "paint", write_image("hand.png", painted), "-o", "same.png")
    assert (read_codes("same.png") == painted).all()
