"""Findings in ramps, lightmaps and LUTs, on images that are made here."""
import json

import numpy as np
import pytest
from PIL import Image

import project
from faulty_assets import IDS, atlas, bands, lightmap, skin, write_lut
from findings import add_png_chunk, faults, overlaps
from pictures import linear_to_srgb, read_codes, to_codes, write_image


def test_a_height_that_is_rescaled(toonbake):
    found = faults(toonbake, atlas(20))
    assert set(found) == {"ramp-rescaled"}
    assert "to 16 rows" in found["ramp-rescaled"]["message"]
    for harmless in (32, 200):
        assert not faults(toonbake, atlas(harmless), "--as", "ramp")
    assert not faults(toonbake, atlas(20, bands(1)))


@pytest.mark.parametrize("height, kernel, flags", [
    (16, Image.BILINEAR, []), (16, Image.BICUBIC, ["--bands", 10]), (32, Image.BICUBIC, []),
    (8, Image.BILINEAR, ["--bands", 10])])
def test_blurred_bands(toonbake, height, kernel, flags):
    Image.open(atlas(20)).resize((256, height), kernel).save("resized.png")
    assert set(faults(toonbake, "resized.png", *flags)) == {"ramp-blurred"}


def test_taps_on_a_border(toonbake):
    assert set(faults(toonbake, atlas(16), "--bands", 10)) == {"ramp-tap-on-border"}
    assert not faults(toonbake, atlas(16, bands(8)))
    place = faults(toonbake, "atlas.png", "--bands", 4)["ramp-tap-on-border"]["place"]
    assert place["y"] % 4 == 1 and place["height"] == 2


@pytest.mark.parametrize("spec", [
    {"bands": ["#800, #fff", "#008, #fed 50%"] * 5}, {"bands": ["#800, #fff"]},
    {"bands": ["#800, #fff", "#080, #fff", "#008, #fff"]},
    {"bands": ["#800, #fff", "#008, #fed 50%"] * 5, "layout": "ordered"},
    {"bands": ["#800, #fff", "#008, #fed 50%"] * 4, "layout": "starrail"}])
def test_our_ramps_are_clean(toonbake, spec):
    with open("spec.json", "w") as file:
        json.dump(spec, file)
    outputs = ["ramp.png", "ramp.tga", "ramp.exr"]
    for output in outputs:
        toonbake("ramp", "build", "spec.json", "-o", output)
    assert not faults(toonbake, *outputs)


@pytest.mark.parametrize("path", project.corpus_files("ramps/T_*"))
def test_real_ramps_are_recognised_and_clean(toonbake, path):
    result = toonbake.json("check", path)
    assert (result["files"][0]["kind"], result["findings"]) == ("ramp", [])


def test_stray_levels(toonbake):
    for ids in (IDS, [2, 76, 126, 181, 253], range(0, 256, 32)):
        result = toonbake.json("check", write_image("body.png", lightmap(list(ids))))
        assert (result["files"][0]["kind"], result["findings"]) == ("lightmap", [])
    pixels = lightmap()
    pixels[60:64, 30:35, 3] = 102
    found = faults(toonbake, write_image("body.png", pixels))["lightmap-stray-levels"]
    assert found["message"].startswith("20 texels") and found["message"].endswith("102")
    assert overlaps(found, 30, 60, 35, 64)
    pixels[..., 3] = np.linspace(0, 255, 100)  # soft inner lines, and no ids
    assert not faults(toonbake, write_image("body_ILM.png", pixels))


def test_strays_do_not_hide_which_ids_a_lightmap_has(toonbake):
    pixels = lightmap(list(range(0, 256, 32)))
    pixels[60:68, 30:38, 3] = 48
    message = faults(toonbake, write_image("body.png", pixels))["lightmap-stray-levels"]["message"]
    assert message.startswith("64 texels") and "starrail" in message


def test_a_soft_border_between_two_ids_selects_no_band(toonbake):
    strip = bands()
    strip[[2, 7]] = 255
    pixels = lightmap([0, 255, 77, 179])
    pixels[:, [20, 60], 3] = 128
    assert not faults(toonbake, write_image("body.png", pixels), "--ramp", atlas(32, strip))


def test_a_ramp_that_runs_downward_is_one_band(toonbake):
    write_image("toon_ramp.png", bands(1).transpose(1, 0, 2)[::-1].repeat(20, 1))
    result = toonbake.json("check", "toon_ramp.png")
    assert (result["files"][0]["kind"], result["findings"]) == ("ramp", [])


@pytest.mark.parametrize("blank, unused", [([2], 2), ([7], 7), ([2, 7], 2), (range(5, 10), None)])
def test_ids_that_select_an_unused_band(toonbake, blank, unused):
    strip = bands()
    strip[list(blank)] = 255
    found = faults(toonbake, write_image("body.png", lightmap()), "--ramp", atlas(32, strip))
    assert set(found) == ({"ramp-unused-band"} if unused else set())
    if unused:
        assert f"alpha of 128, select band {unused}" in found["ramp-unused-band"]["message"]
        assert overlaps(found["ramp-unused-band"], 40, 0, 60, 100)
    without_metal = write_image("body.png", lightmap([0, 77, 179, 255]))
    assert not faults(toonbake, without_metal, "--ramp", "atlas.png")


def test_a_sound_lut_is_recognised_and_clean(toonbake):
    for path in (write_lut(skin()), write_image("table.exr", np.float32(skin()))):
        result = toonbake.json("check", path)
        assert (result["files"][0]["kind"], result["findings"]) == ("lut", [])


@pytest.mark.parametrize("turn, cause", [(np.flipud, "v is flipped"), (np.fliplr, "u is mirrored"),
                                         (np.rot90, "swapped"),
                                         (lambda table: table[::-1, ::-1], "u is mirrored")])
def test_orientation(toonbake, turn, cause):
    found = faults(toonbake, write_lut(turn(skin()), "skin_lut.png"))
    assert set(found) == {"lut-orientation"}
    assert cause in found["lut-orientation"]["message"]


@pytest.mark.parametrize("kind", ["skin", "shadow", "specular"])
def test_a_tagged_lut_that_was_flipped(toonbake, kind):
    toonbake("lut", kind, "-o", "lut.png")
    write_image("flipped.png", read_codes("lut.png")[::-1])
    add_png_chunk("flipped.png", b"tEXt", f"toonbake\0kind=lut lut={kind}".encode())
    assert set(faults(toonbake, "flipped.png")) == {"lut-orientation"}


def test_encoding(toonbake):
    lambert = ((np.arange(64) + 0.5) / 32 - 1).clip(0)[:, None]
    for path, pixels, real in (("a.png", to_codes(skin()), "linear"),
                               ("a.exr", np.float32(linear_to_srgb(skin())), "srgb"),
                               ("b.png", to_codes(2 * (skin() - lambert) + 0.5), "faceworks")):
        found = faults(toonbake, write_image(path, pixels), "--as", "lut")
        assert set(found) == {"lut-encoding"}
        assert f"encoded as {real}" in found["lut-encoding"]["message"]


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_non_finite(toonbake, value):
    table = np.float32(skin())
    table[40, 9, 1] = value
    found = faults(toonbake, write_image("table.exr", table))
    assert set(found) == {"lut-non-finite"}
    assert overlaps(found["lut-non-finite"], 9, 40, 10, 41)


@pytest.mark.parametrize("words", [
    "skin", "skin --flip-v", "skin --encoding linear", "skin --encoding faceworks",
    "skin --encoding faceworks --flip-v", "skin --surface sphere", "skin --surface half-ring",
    "skin --surface ring-2d", "skin --profile burley", "skin --curvature 0,10", "skin --size 8",
    "skin --curvature 0,0.01", "skin --curvature 2,5", "skin --ramp atlas.png", "skin --size 2",
    "paint", "paint --impasto 8", "shadow", "shadow --flip-v", "specular", "specular --flip-v"])
def test_our_luts_are_clean(toonbake, words):
    atlas(32)
    for output in ("lut.png", "lut.exr"):
        toonbake("lut", *words.split(), "-o", output)
    assert not faults(toonbake, "lut.png", "lut.exr")
