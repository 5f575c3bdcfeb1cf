"""GIMP's own gradients and palettes, against Pillow's readers and curves."""
import colorsys
from pathlib import Path

import numpy as np
import pytest
from PIL import GimpGradientFile

from ramp_specs import U, build

GIMP = Path("/usr/share/gimp")
GRADIENTS = sorted(GIMP.glob("*/gradients/*.ggr"))
pytestmark = pytest.mark.skipif(not GRADIENTS, reason="gimp-data is not installed")


def through_hsv(first, second, turn, t):
    first, second = (np.array([*colorsys.rgb_to_hsv(*end[:3]), end[3]]) for end in (first, second))
    if turn == 1:
        second[0] += second[0] <= first[0]
    else:
        second[0] -= second[0] >= first[0]
    hue, saturation, value, alpha = first + (second - first) * t
    return [*colorsys.hsv_to_rgb(hue % 1, saturation, value), alpha]


def render_with_hues(path):
    """Pillow refuses HSV segments, so here only its curves are used."""
    rows = [line.split() for line in path.read_text().splitlines()[2:]]
    segments = np.array([row[:13] for row in rows if len(row) >= 13], float)
    colours = []
    for u in U:
        row = segments[np.searchsorted(segments[:, 2], u)]
        length = row[2] - row[0]
        curve = GimpGradientFile.SEGMENTS[int(row[11])]
        t = curve((row[1] - row[0]) / length, (u - row[0]) / length)
        first, second = row[3:7], row[7:11]
        colours.append(through_hsv(first, second, row[12], t) if row[12]
                       else first + (second - first) * t)
    return np.rint(255 * np.array(colours))


def render(path):
    try:
        with path.open("rb") as file:
            palette = GimpGradientFile.GimpGradientFile(file).getpalette(513)[0]
    except OSError:
        return render_with_hues(path)
    return np.frombuffer(palette, np.uint8).reshape(-1, 4)[1::2]


def test_every_gradient_is_within_one_code(toonbake):
    count = len(GRADIENTS)
    atlas = build(toonbake, [str(path) for path in GRADIENTS], height=count)
    errors = {path.name: np.abs(row - render(path)).max() for path, row in zip(GRADIENTS, atlas)}
    assert {name: error for name, error in errors.items() if error > 1} == {}


def test_every_palette_keeps_its_colours(toonbake):
    paths = sorted(GIMP.glob("*/palettes/*.gpl"))
    atlas = build(toonbake, [str(path) for path in paths], height=len(paths), width=4096)
    for path, row in zip(paths, atlas):
        words = [line.split() for line in path.read_text().splitlines()]
        colours = np.array([line[:3] for line in words if line and line[0].isdigit()], int)
        centres = (np.arange(len(colours)) + 0.5) * 4096 // len(colours)
        assert (row[centres.astype(int)] == colours).all(), path
