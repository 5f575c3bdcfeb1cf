"""Small projects for the tests of `build`."""
import json
from pathlib import Path

import numpy as np

from pictures import write_image


def paint(path, level, size=8):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return write_image(path, np.full((size, size, 3), level, np.uint8))


def paint_masks(folder, count=4, size=64, shift=0):
    """Upright shadow edges that move right, lit from the right."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for i in range(count):
        edge = size * (i + 0.5) / count + shift
        row = np.clip(np.arange(size) + 1 - edge, 0, 1) * 255
        write_image(f"{folder}/{i + 1}.png", np.tile(row.astype(np.uint8), (size, 1)))


def convert(source, target, **more):
    return {"command": "convert", "input": source, "output": target, **more}


def write_manifest(*steps, path="toonbake.json", **more):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(json.dumps({"steps": list(steps), **more}, indent=1), encoding="utf-8")


def built(result):
    """The names of the steps that ran, from `build --json`."""
    return sorted(step["name"] for step in result["steps"] if step["state"] == "built")
