"""Building ramps in tests."""
import json
from pathlib import Path

import numpy as np

from pictures import read_codes

U = (np.arange(256) + 0.5) / 256


def write_spec(bands, **keys):
    Path("spec.json").write_text(json.dumps({"bands": bands, **keys}))
    return "spec.json"


def build(toonbake, bands, *flags, **keys):
    """Writes atlas.png, and returns its codes."""
    toonbake("ramp", "build", write_spec(bands, **keys), "-o", "atlas.png", *flags)
    return read_codes("atlas.png").astype(int)


def refusal(toonbake, bands, status=3, **keys):
    return toonbake.refuses("ramp", "build", write_spec(bands, **keys), output="atlas.png",
                            status=status)


def greys(count):
    """Flat bands whose codes are 10, 20 and so on."""
    return [f"rgb({code} {code} {code})" for code in range(10, 10 * count + 1, 10)]


def tap(atlas, v):
    """A clamped bilinear tap on every column, with v running down."""
    y = np.clip(v * len(atlas) - 0.5, 0, len(atlas) - 1)
    top = int(y)
    return atlas[top] + (atlas[min(top + 1, len(atlas) - 1)] - atlas[top]) * round(y - top, 9)


def lines(places, colours):
    """Straight lines between colours, at the texel centres."""
    return np.stack([np.interp(U, places, channel) for channel in np.transpose(colours)], axis=1)


def assert_rounds_to(codes, exact):
    assert np.abs(codes - exact).max() < 0.51
