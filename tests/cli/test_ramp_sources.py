"""Bands from gradient and palette files."""
from pathlib import Path

import numpy as np
import pytest

from gradient_files import GGR, rgb, stop, write_grd
from ramp_specs import U, assert_rounds_to, build, lines, refusal

PALETTE = [(16, 32, 48), (200, 100, 0), (255, 255, 254), (1, 2, 3)]


@pytest.mark.parametrize("text", [GGR, "\ufeff" + GGR.replace("\n", " \r\n\r\n"),
                                  GGR.replace("Name: Two\n", "").replace(" 0 0\n", "\n")])
def test_a_gimp_gradient(toonbake, text):
    Path("two.GGR").write_bytes(text.encode())
    expected = lines([0, 0.125, 0.5], [(0, 0, 0), (127.5, 0, 0), (255, 0, 0)])
    expected[128:192], expected[192:] = (0, 0, 255), (0, 255, 0)
    assert_rounds_to(build(toonbake, ["two.GGR"])[0], expected)


@pytest.mark.parametrize("name, text", [
    ("p.gpl", "GIMP Palette\nName: Four\nColumns: 2\n#\n 16  32  48\tNight 2\n200 100 0\n"
              "255 255 254 Untitled\n1 2 3"),
    ("p.pal", "JASC-PAL\r\n0100\r\n4\r\n16 32 48\r\n200 100 0\r\n255 255 254\r\n1 2 3\r\n"),
    ("p.hex", "\ufeff102030\r\nC86400\r\nfffffe\r\n010203\r\n\r\n"),
    ("p.txt", ";paint.net Palette File\nFF102030\nFFc86400\nFFfffffe\nFF010203\n"),
    ("p.txt", "# four colours\n#102030, rgb(200, 100, 0)\n#fffffe #010203 // last\n"),
])
def test_a_palette_is_one_step_for_each_colour(toonbake, name, text):
    Path(name).write_bytes(text.encode())
    atlas = build(toonbake, [name, {"file": name, "steps": 0}])
    assert (atlas[0] == np.repeat(PALETTE, 64, axis=0)).all()
    assert_rounds_to(atlas[-1], lines(np.linspace(0, 1, 4), PALETTE))


def test_photoshop_gradients(toonbake):
    ends = [stop(0, rgb(0, 0, 0)), stop(1, rgb(255, 255, 255))]
    write_grd({
        "$$$/Presets/Sky=Ciel d'été": {
            "Clrs": [stop(1, rgb(0, 0, 200), middle=25), stop(0.5, rgb(100, 0, 0))],
            "Trns": [("TrnS", {"Opct": 100.0 * end, "Lctn": 4096 * end, "Mdpn": 50})
                     for end in (0, 1)]},
        "Smooth": {"Clrs": ends, "Intr": 4096.0},
        "Models": {"Clrs": [
            stop(0.25, ("HSBC", {"H   ": 210.0, "Strt": 50.0, "Brgh": 80.0})),
            stop(0.5, ("Grsc", {"Gry ": 20.0})),
            stop(0.75, ("LbCl", {"Lmnc": 54.2905, "A   ": 80.8049, "B   ": 69.891}))]},
        "Ink": {"Clrs": [stop(0, ("CMYC", {"Cyn ": 50.0}))]},
    })
    atlas = build(toonbake, [{"file": "set.grd", "gradient": name}
                             for name in ("ciel d'été", 2, "Models", 2)])
    assert_rounds_to(atlas[0, :, :3],
                     lines([0.5, 0.625, 1], [(100, 0, 0), (50, 0, 100), (0, 0, 200)]))
    assert_rounds_to(atlas[0, :, 3], 255 * U)
    assert_rounds_to(atlas[2, :, 0], 255 * (U + U * U * (3 - 2 * U)) / 2)
    models = lines([0.25, 0.5, 0.75], [(102, 153, 204), (204, 204, 204), (255, 0, 0)])
    assert np.abs(atlas[4, :, :3] - models).max() < 1
    assert "2 'Smooth'" in refusal(toonbake, ["set.grd"])
    assert "mean 'Smooth'" in refusal(toonbake, [{"file": "set.grd", "gradient": "Smoth"}])
    assert "CMYK" in refusal(toonbake, [{"file": "set.grd", "gradient": "Ink"}], status=5)


def test_a_cut_off_grd_is_refused(toonbake):
    write_grd({"One": {"Clrs": [stop(0, rgb(1, 2, 3))]}})
    whole = Path("set.grd").read_bytes()
    assert (build(toonbake, ["set.grd"]) == (1, 2, 3)).all()
    for length in [*range(4, len(whole), 7), len(whole) - 1]:
        Path("set.grd").write_bytes(whole[:length])
        assert "set.grd: the file is cut off" in refusal(toonbake, ["set.grd"])


@pytest.mark.parametrize("name, text, cause", [
    ("a.ggr", "", "empty"),
    ("a.ggr", GGR[:GGR.index("0.5 0.75")], "promises 2 segments and holds 1"),
    ("a.ggr", GGR.replace("0.125", "0,125"), "line 4"),
    ("a.ggr", GGR.replace("0.5 0.75", "0.6 0.75"), "line 5"),
    ("a.ggr", "\x89PNG\0", "neither"),
    ("a.gpl", "GIMP Palette\n1 2 300\n", "line 2"),
    ("a.gpl", "GIMP Palette\n", "no colours"),
    ("a.pal", "JASC-PAL\n0100\n3\n1 2 3\n", "cut off"),
    ("a.hex", "102030\n10203\n", "line 2"),
    ("a.hex", "ff102030\n", "alpha first or last"),
])
def test_a_bad_file_is_named_with_its_cause(toonbake, name, text, cause):
    Path(name).write_bytes(text.encode())
    message = refusal(toonbake, [name])
    assert name in message and cause in message
