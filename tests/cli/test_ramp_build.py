"""`ramp build`: stops, layouts, cel steps, 2-D ramps, and specs as people write them."""
import json
from pathlib import Path

import numpy as np
import pytest

from pictures import (linear_to_srgb, read_codes, read_image, read_tag, srgb_to_linear,
                      write_image)
from ramp_specs import U, assert_rounds_to, build, greys, lines, refusal, tap, write_spec

SKIN = "#803030, #f0b090 80%, #fff 90%"
SKIN_ROW = lines([0, 0.8, 0.9], [(128, 48, 48), (240, 176, 144), (255, 255, 255)])
ALPHAS = [0, 0.3, 0.5, 0.7, 1]
MATERIALS = ["hard", "soft", "metal", "silk", "skin"]


def test_ten_bands_make_a_tagged_genshin_atlas(toonbake):
    atlas = build(toonbake, [SKIN] * 10, width=256)
    assert atlas.shape == (32, 256, 3)
    assert_rounds_to(atlas, SKIN_ROW)
    assert read_tag("atlas.png") == {"kind": "ramp", "axes": "bands", "bands": "10",
                                     "layout": "genshin", "rows": "32"}


@pytest.mark.parametrize("count", [1, 2, 3, 5, 7, 8, 10, 13, 16, 17, 25])
def test_a_tap_at_each_centre_reads_that_band_alone(toonbake, count):
    atlas = build(toonbake, greys(count))
    assert len(atlas) & (len(atlas) - 1) == 0
    for band in range(count):
        assert (tap(atlas, (band + 0.5) / count) == 10 * (band + 1)).all()
    rows = (np.arange(len(atlas)) + 0.5) * count // len(atlas)
    assert (atlas[:, 0, 0] == 10 * (rows + 1)).all()


@pytest.mark.parametrize("height", [32, 64, 128])
def test_ordered_keeps_the_tutorials_taps_pure_too(toonbake, height):
    atlas = build(toonbake, greys(10), "--layout", "ordered", "--height", height)
    for band, alpha in enumerate(reversed(ALPHAS)):
        assert (tap(atlas, 1 - (0.45 * alpha + 0.55)) == 10 * (band + 1)).all()
        assert (tap(atlas, 1 - 0.45 * alpha) == 10 * (band + 6)).all()
    for band in range(10):
        assert (tap(atlas, (band + 0.5) / 10) == 10 * (band + 1)).all()


def test_an_exact_height_is_kept_and_a_bleeding_one_warned_of(toonbake):
    assert list(build(toonbake, greys(10), "--height", 20)[:, 0, 0]) == sorted(
        2 * list(range(10, 101, 10)))
    result = toonbake.json("ramp", "build", "spec.json", "-o", "a.png", "--height", 16)
    assert "use a height of 32" in str(result["warnings"])
    assert "8 rows cannot hold 10 bands" in refusal(toonbake, greys(10), height=8)


@pytest.mark.parametrize("stops, places, values", [
    ("#000, #fff", [0, 1], [0, 255]),
    ("#000, #444, #888 80%, #fff", [0, 0.4, 0.8, 1], [0, 68, 136, 255]),
    ("#000 50%, #fff 50%", [0.5, 0.5001], [0, 255]),
    ("#000 50%, #fff 0", [0.5, 0.5001], [0, 255]),
    ("#000, #888 25% 0.75, #fff", [0, 0.25, 0.75, 1], [0, 136, 136, 255]),
    ("#000 -100%, #fff 200%", [-1, 2], [0, 255]),
    ("linear-gradient(to right, black, rgb(100, 100, 100) 10%);", [0, 0.1], [0, 100]),
    ("Linear-Gradient( 90deg , 101010 , 808080 )", [0, 1], [16, 128]),
    (["#000", "#fff 50%"], [0, 0.5], [0, 255]),
])
def test_stops_follow_css(toonbake, stops, places, values):
    assert_rounds_to(build(toonbake, [stops])[0, :, 0], np.interp(U, places, values))


def test_a_hint_moves_the_half_way_colour(toonbake):
    assert_rounds_to(build(toonbake, ["#000, 25%, #fff"])[0, :, 0], 255 * np.sqrt(U))


def test_alpha_is_kept_beside_its_colour(toonbake):
    assert_rounds_to(build(toonbake, ["#ff000000, #0000ff"])[0],
                     lines([0, 1], [(255, 0, 0, 0), (0, 0, 255, 255)]))


def test_blend_spaces(toonbake):
    ends = srgb_to_linear(np.array([(255, 32, 0), (16, 64, 255)]) / 255)
    to_cones = np.array([[0.4122214708, 0.5363325363, 0.0514459929],
                         [0.2119034982, 0.6806995451, 0.1073969566],
                         [0.0883024619, 0.2817188376, 0.6299787005]])
    to_lab = np.array([[0.2104542553, 0.7936177850, -0.0040720468],
                       [1.9779984951, -2.4285922050, 0.4505937099],
                       [0.0259040371, 0.7827717662, -0.8086757660]])
    lab = lines([0, 1], np.cbrt(ends @ to_cones.T) @ to_lab.T)
    oklab = (lab @ np.linalg.inv(to_lab).T) ** 3 @ np.linalg.inv(to_cones).T
    stops = "#ff2000, #1040ff"
    atlas = build(toonbake, [stops, {"stops": stops, "blend": "oklab"}], blend="linear")
    assert_rounds_to(atlas[0], 255 * linear_to_srgb(lines([0, 1], ends)))
    assert_rounds_to(atlas[-1], 255 * linear_to_srgb(np.clip(oklab, 0, 1)))


def test_night_bands_are_the_day_ones_under_a_tint(toonbake):
    atlas = build(toonbake, [SKIN] * 4 + [{"stops": SKIN, "night": "#808080"}], night="#8090ff")
    assert read_tag("atlas.png")["layout"] == "genshin"
    for row, tint in ((0, 255), (16, np.array([128, 144, 255])), (31, 128)):
        light = srgb_to_linear(SKIN_ROW / 255) * srgb_to_linear(tint / 255)
        assert_rounds_to(atlas[row], 255 * linear_to_srgb(light))


@pytest.mark.parametrize("layout, places", [("genshin", [0, 3, 2, 4, 1]),
                                            ("ordered", [4, 3, 2, 1, 0])])
def test_materials_find_their_bands(toonbake, layout, places):
    bands = [{"material": name, "stops": stops} for name, stops in zip(MATERIALS, greys(5))]
    atlas = build(toonbake, bands[1:] + [{"material": "Skin", "stops": "#000"}], layout=layout)
    centres = [tap(atlas, (band + 0.5) / 10)[0, 0] for band in range(10)]
    assert [centres[place] for place in places] == [255, 20, 30, 40, 50]
    assert [centres[place + 5] for place in places] == [255, 20, 30, 40, 0]


def test_starrail_taps_at_alpha_plus_a_twentieth(toonbake):
    bands = [{"material": f"id{i}", "stops": stops} for i, stops in enumerate(greys(8))]
    atlas = build(toonbake, bands, layout="starrail")
    assert len(atlas) == 16
    assert [tap(atlas, 1 - (i / 8 + 0.05))[0, 0] for i in range(8)] == list(range(10, 81, 10))


def test_cel_steps(toonbake):
    atlas = build(toonbake, [{"steps": 4}, {"steps": 2, "softness": 0.5, "stops": "#222, #eee"}])
    assert (atlas[0, :, 0] == np.repeat([0, 85, 170, 255], 64)).all()
    t = np.clip((U - 0.375) / 0.25, 0, 1)
    assert_rounds_to(atlas[-1, :, 0], 34 + 204 * t * t * (3 - 2 * t))


def test_cool_to_warm_tone(toonbake):
    atlas = build(toonbake, [{"cool": "#000064", "warm": "#646400", "base": "#c80000"}])
    assert_rounds_to(atlas[0], lines([0, 1], [(40, 0, 100), (220, 100, 0)]))


def test_a_softness_ramp_runs_from_hard_at_the_bottom_to_soft(toonbake):
    ramp = build(toonbake, ["#000 50%, #fff 50%"], axes="softness", blur=0.5)[..., 0]
    assert ramp.shape == (256, 256) and read_tag("atlas.png")["axes"] == "softness"
    assert (ramp[-1] == 255 * (U > 0.5)).all()
    for y in (0, 85, 170):
        t = np.clip((U - 0.5) / (0.25 * (1 - y / 255)), -1, 1)
        assert np.abs(ramp[y] - 255 * (0.5 + t - t * np.abs(t) / 2)).max() < 0.6


def test_a_view_ramp_fades_between_its_bands(toonbake):
    ramp = build(toonbake, ["#000, #fff", "#fff", "#000"], axes="view", height=5)[..., 0]
    assert_rounds_to(ramp, 255 * np.array([U, (U + 1) / 2, 0 * U + 1, 0 * U + 0.5, 0 * U]))


def test_image_rows(toonbake):
    pixels = np.random.default_rng(1).integers(0, 256, (3, 256, 3), np.uint8)
    write_image("rows.png", pixels)
    write_image("one row.TGA", pixels[:1])
    atlas = build(toonbake, [{"file": "rows.png", "row": 2}, "one row.TGA"])
    assert (atlas[[0, -1]] == pixels[[2, 0]]).all()
    assert 'give a "row" from 0 to 2' in refusal(toonbake, ["rows.png"])
    assert "no such row" in refusal(toonbake, [{"file": "rows.png", "row": 3}])


def test_depths_and_an_exr_in_linear_light(toonbake):
    assert_rounds_to(build(toonbake, [SKIN], depth=16)[0], SKIN_ROW * 257)
    toonbake("ramp", "build", "spec.json", "-o", "a.exr", "--depth", "float")
    assert np.abs(read_image("a.exr") - srgb_to_linear(SKIN_ROW / 255)).max() < 1e-5
    assert_rounds_to(build(toonbake, ["a.exr"])[0], SKIN_ROW)
    assert "JPEG" in toonbake.refuses("ramp", "build", "spec.json", output="a.jpg", status=2)


def test_a_spec_as_people_save_it_gives_the_same_atlas(toonbake):
    clean = build(toonbake, [SKIN], blend="linear")
    Path("typed.JSON").write_bytes(
        b'\xef\xbb\xbf{\r\n "Width" : "256",\r\n "blend": " Linear ",\r\n "bands": [\r\n'
        b'  " #803030 ,  RGB( 240,176 , 144 )  80 % ,\\t#FFF 90%, "\r\n ]\r\n}\r\n\r\n')
    toonbake("ramp", "build", "typed.JSON", "-o", "typed.PNG")
    assert (read_codes("typed.PNG") == clean).all()
    for wide in {" ": "\u00a0"}, {" ": "\u3000", ",": "\uff0c", "%": "\uff05", "#": "\uff03"}:
        typed = SKIN.translate(str.maketrans(wide))
        assert (build(toonbake, [typed], blend="linear") == clean).all()


@pytest.mark.parametrize("bands, keys, words", [
    ([SKIN], {"widht": 256}, ['"widht"', '"width"']),
    ([SKIN], {"blend": "oklba"}, ['"blend"', "'oklab'"]),
    ([SKIN], {"layout": "genshn"}, ['"layout"', "'genshin'"]),
    ([SKIN], {"layout": "genshin"}, ["10 bands, not 1"]),
    ([SKIN, {"name": "hair", "stop": SKIN}], {}, ["band 2 (hair)", '"stops"']),
    ([SKIN, "#000, whte"], {}, ["band 2", "stop 2", "'white'"]),
    (["#80303g, #fff"], {}, ["band 1", "stop 1", "#80303g"]),
    (["#000 #fff"], {}, ["comma missing"]),
    (["#000, #fff 80"], {}, ["stop 2", "80%"]),
    (["#000,, #fff"], {}, ["stop 2"]),
    (["#000, #fff, 80%"], {}, ["no colour"]),
    (["linear-gradient(45deg, #000, #fff)"], {}, ["45deg", "to right"]),
    ([""], {}, ["no stops"]),
    ([], {}, ['"bands"']),
    ([{"material": "skn", "stops": SKIN}], {}, ["'skn'", "'skin'"]),
    ([{"material": "skin", "stops": SKIN}, SKIN], {}, ["band 2", "every band"]),
    ([{"stops": SKIN, "file": "a.ggr"}], {}, ["exactly one"]),
    ([{"stops": SKIN, "softness": 0.1}], {}, ['"steps"']),
    ([SKIN, SKIN], {"axes": "softness"}, ["one band"]),
])
def test_a_mistake_gets_its_place_and_the_nearest_word(toonbake, bands, keys, words):
    message = refusal(toonbake, bands, **keys)
    assert all(word in message for word in ["spec.json", *words]), message


def test_bad_files_and_limits(toonbake):
    whole = json.dumps({"bands": [SKIN, SKIN]}, indent=1).encode()
    for contents, cause in ((b"", "empty"), (whole[:-9], "line 4"), (b"\x89PNG\r\n\0", "UTF-8")):
        Path("bad.json").write_bytes(contents)
        message = toonbake.refuses("ramp", "build", "bad.json", output="a.png", status=3)
        assert "bad.json" in message and cause in message
    assert "no.json" in toonbake.refuses("ramp", "build", "no.json", output="a.png", status=4)
    assert "no.ggr" in refusal(toonbake, ["no.ggr"], status=4)
    assert "limit" in refusal(toonbake, ["#000"] * 257, status=5)
    assert "limit" in refusal(toonbake, ["#000"], status=5, width=20000)


@pytest.mark.parametrize("count, axes", [(100, "bands"), (1, "softness"), (3, "view")])
def test_threads(toonbake, count, axes):
    spec = write_spec([SKIN] * count, axes=axes, width=700, height=256, blend="oklab")
    toonbake.same_at_any_thread_count("ramp", "build", spec, output="a.png")
