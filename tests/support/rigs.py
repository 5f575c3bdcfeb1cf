"""Face rigs to test with, and what shows of a map."""
import json
from pathlib import Path

import numpy as np

from heads import write_head
from pictures import read_image

REACH = 1.6  # of a projected UV set, in a rig's units
UPRIGHT = [{"angle": angle, "points": [[(angle - 90) / 60, 0]]} for angle in range(15, 180, 15)]


def write_rig(path="rig.json", **members):
    """Unless it is given another, its terminator stands upright at x = (angle - 90)/60."""
    Path(path).write_text(json.dumps({"version": 1, "terminator": UPRIGHT, **members}))
    return path


def flat_head(toonbake):
    """A head whose map is the rig itself, laid flat."""
    toonbake("face", "project", write_head("head.glb", nose=0.2), "-o", "flat.glb")
    return "flat.glb"


def flat_places(side):
    """The x and y in a rig of each texel of such a map."""
    v, u = (np.mgrid[:side, :side] + 0.5) / side
    return (2 * u - 1) * REACH, (1 - 2 * v) * REACH


def draw(toonbake, model, *flags, side=256):
    """Each texel's last lit angle."""
    toonbake("face", "draw", model, "-o", "drawn.png", "--size", side, *flags)
    return read_image("drawn.png")[..., 0] * 180


def front_views(toonbake, model, face_map, *flags, count=24, side=128):
    """Where the face's skin is lit as the light goes round, and where there is skin."""
    toonbake("preview", model, "--role", "face", "--only", "--ortho", "--face-map", face_map,
             "--pass", "shadow", "--sweep", count, "--columns", count, "--size", side,
             "--no-labels", "--aliased", "-o", "views.png", *flags)
    frames = read_image("views.png").reshape(side, count, side, -1).swapaxes(0, 1)
    skin = frames[0, ..., -1] > 0.5
    return (frames[..., 0] > 0.5) & skin, skin
