"""Round heads whose shading is known exactly: u runs with the azimuth and v with the latitude."""
from pathlib import Path

import numpy as np

from gltf_files import Gltf
from pictures import read_image

SIDE = 256
SEED_SAN = "characters/seed-san/seed-san.glb"
RADIUS = 0.1
AZIMUTH = 120  # degrees, at the island's sides
LATITUDE = 80
NOSE_LATITUDE = -15
WHOLE = (0.02, 0.02, 0.98, 0.98)
CORNER = (0.05, 0.1, 0.55, 0.7)


def sheet(columns, rows):
    """Points from 0 to 1 each way, and triangles whose diagonals all slant alike."""
    s, t = np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    below = first + columns + 1
    return s.ravel(), t.ravel(), np.c_[first, below, first + 1, first + 1, below, below + 1]


def write_head(path, box=WHOLE, nose=0.0, cells=(60, 48), unwrap=lambda s, t: (s, t), **node):
    """A part named "face" whose island fills `box`. The nose's height is a share of the radius."""
    s, t, triangles = sheet(*cells)
    azimuth, latitude = (2 * s - 1) * AZIMUTH, (1 - 2 * t) * LATITUDE
    up = latitude - NOSE_LATITUDE
    ridge = (1 - np.abs(azimuth) / 8 - np.where(up > 0, up / 20, -up / 8)).clip(0)
    turn, lift = np.radians(azimuth), np.radians(latitude)
    points = np.c_[np.sin(turn) * np.cos(lift), np.sin(lift),
                   np.cos(turn) * np.cos(lift) + nose * ridge]
    uvs = np.c_[unwrap(s, t)] * np.subtract(box[2:], box[:2]) + box[:2]
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(triangles, POSITION=points * RADIUS, TEXCOORD_0=uvs), name="face",
                  **node)
    return gltf.save(path)


def write_head_and_neck(path):
    """The neck is a tube that enters the head 60 degrees below its equator."""
    gltf = Gltf(write_head(path, nose=0.2))
    s, t, triangles = sheet(24, 4)
    turn = (2 * s - 1) * np.pi
    points = np.c_[0.5 * np.sin(turn), -0.8 - 0.8 * t, 0.5 * np.cos(turn)] * RADIUS
    material = gltf.add("materials", {"name": "body skin"})
    gltf.add_mesh(gltf.primitive(triangles, material, POSITION=points, TEXCOORD_0=np.c_[s, t]),
                  name="neck")
    return gltf.save(path)


def island_places(side, box=WHOLE):
    """For each texel, its place across and down the island from 0 to 1, and whether it is on it."""
    v, u = (np.mgrid[:side, :side] + 0.5) / side
    s, t = (u - box[0]) / (box[2] - box[0]), (v - box[1]) / (box[3] - box[1])
    return s, t, (s > 0) & (s < 1) & (t > 0) & (t < 1)


def masks_of(toonbake, mesh, *flags, folder="masks", side=SIDE):
    toonbake("face", "masks", mesh, "-o", folder, "--size", side, *flags)
    return np.array([read_image(path)[..., 0] for path in sorted(Path(folder).glob("*.png"))])


def bake(toonbake, masks, mesh, *flags, target="two-sided"):
    toonbake("face", "bake", masks, "--mesh", mesh, "--target", target, "-o", "map.png", *flags)
    return read_image("map.png")
