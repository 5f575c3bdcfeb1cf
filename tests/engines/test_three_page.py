"""The index.html of a three.js export, opened from a web server on an upright screen."""
import json
from pathlib import Path

import numpy as np
from PIL import Image

from drivers import browser
from preview_scenes import box, colored, model

WIDTH, HEIGHT = 120, 240
RED, BLUE = [255, 0, 0], [0, 0, 255]


def pixels_of(color, path):
    return np.abs(np.asarray(Image.open(path).convert("RGB"), float) - color).max(-1) < 8


def test_the_page_shows_all_of_the_model_and_a_drag_goes_round_it(toonbake):
    model(materials={"front": colored(1, 0, 0, 1), "back": colored(0, 0, 1, 1)},
          front=box((-1, -1, 0), (1, 1, 0.1)), back=box((-1, -1, -0.1), (1, 1, 0)))
    look = {"input": "model.glb", "model": "unlit", "outline": "none"}
    Path("toonbake.json").write_text(json.dumps({"preview": look}))
    toonbake("export", "toonbake.json", "--to", "three", "-o", "web")
    half_turn = HEIGHT // 2  # OrbitControls goes round once for the screen's height
    page = browser.visit("web", (WIDTH, HEIGHT), half_turn, ["before.png", "after.png"])
    assert page == {"complaints": [], "text": ""}
    for color, path in (RED, "before.png"), (BLUE, "after.png"):
        square = pixels_of(color, path)
        width, height = square.any(0).sum(), square.any(1).sum()
        assert 0.8 * WIDTH < width < WIDTH and abs(width - height) <= 1
