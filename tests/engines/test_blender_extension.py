"""The extension, installed from its zip in Blender 5."""
import os
from pathlib import Path

import numpy as np

import project
from drivers import blender, process
from pictures import read_codes

PICTURES = {"front.png": (0, 0), "right.png": (90, 0), "left.png": (-90, 0), "turned.png": (90, 90)}


def share_within(degrees, first, second):
    first, second = (each / np.linalg.norm(each, axis=1, keepdims=True) for each in (first, second))
    return np.mean((first * second).sum(1) > np.cos(np.radians(degrees)))


def cheeks(name):
    """The brightness of the cheek on the picture's left, and on its right."""
    green = read_codes(name)[..., 1].astype(float)
    return np.array([np.median(green[88:100, columns]) for columns in
                     (slice(42, 52), slice(108, 118))])


def test_each_button_gives_what_the_command_does(toonbake, corpus):
    model = corpus / "characters/seed-san/seed-san.glb"
    toonbake("outline", model, "--store", "normal", "--replace", "-o", "smoothed.glb")
    toonbake("normals", model, "-o", "shaded.glb")
    Path("extensions").mkdir()
    archive = max(project.BUILD.glob("toonbake-blender-*.zip"), key=os.path.getmtime)
    paths = {"zip": archive, "folder": "extensions", "model": model, "smoothed": "smoothed.glb",
             "shaded": "shaded.glb"}
    answer = blender.ask(process.HERE / "in_blender_extension.py",
                         {**{name: os.path.abspath(path) for name, path in paths.items()},
                          "pictures": PICTURES}, draws=True)
    held = np.load("arrays.npz")
    assert share_within(1, held["outline"], held["smoothed"]) == 1
    assert share_within(1, held["outline after normals"], held["smoothed"]) > 0.999
    # After Blender's export, see-through decals with 3% of the corners count as the face's.
    assert share_within(1, held["normals"], held["shaded"]) > 0.96
    assert share_within(1, held["normals"], held["original"]) < 0.7
    assert np.array_equal(held["undone"], held["original"]) and answer["left after undo"] == []

    lit = cheeks("front.png")
    for name, shaded_side in (("right.png", 0), ("left.png", 1)):
        darkened = lit - cheeks(name)
        assert darkened[shaded_side] > 25 and abs(darkened[1 - shaded_side]) < 12
    assert np.abs(lit - cheeks("turned.png")).max() < 12
