"""Shapes with the places where a line's width matters: a face, a finger, a tip and a slot."""
import numpy as np

from gltf_files import Gltf
from heads import sheet

RADIUS = 0.1
EYE = (25, 10)  # its azimuth and latitude, in degrees
MOUTH_LATITUDE = -38


def lathe(profile, sides=16):
    """Turns (radius, height) pairs about y, from the top down. Returns points, faces and UVs."""
    s, t, faces = sheet(sides, len(profile) - 1)
    radius, height = np.array(profile, float)[np.rint(t * (len(profile) - 1)).astype(int)].T
    turn = (s * 2 - 1) * np.pi
    return np.c_[radius * np.sin(turn), height, radius * np.cos(turn)], faces, np.c_[s, t]


def head(cells=(96, 64)):
    """A ball with two steep eye sockets. Returns its points, faces and UVs, and the offsets of a
    blend shape that opens a mouth."""
    s, t, faces = sheet(*cells)
    azimuth, latitude = (2 * s - 1) * 180, (1 - 2 * t) * 90
    turn, lift = np.radians(azimuth), np.radians(latitude)
    ball = np.c_[np.sin(turn) * np.cos(lift), np.sin(lift), np.cos(turn) * np.cos(lift)]
    socket = np.hypot(np.abs(azimuth) - EYE[0], latitude - EYE[1]) < 9
    mouth = (np.abs(azimuth) < 12) & (np.abs(latitude - MOUTH_LATITUDE) < 5)
    points = ball * RADIUS - socket[:, None] * [0, 0, 0.02]
    return points, faces, np.c_[s, t], mouth[:, None] * [0, 0, -0.03]


def write_figure(path, cells=(96, 64), smile=False, **attributes):
    """A head, which is a part named "face", on a post of an adult's height."""
    points, faces, uvs, opening = head(cells)
    gltf = Gltf()
    gltf.json["materials"] = [{"name": "face"}, {"name": "cloth"}]
    gltf.add_mesh(gltf.primitive(faces, 0, targets=[{"POSITION": opening}] * smile, POSITION=points,
                                 NORMAL=points / np.linalg.norm(points, axis=1, keepdims=True),
                                 TEXCOORD_0=uvs, **attributes),
                  name="face", translation=[0, 1.5, 0])
    points, faces, uvs = lathe([(0, 1.35), (0.15, 1.35), (0.15, 0), (0, 0)])
    gltf.add_mesh(gltf.primitive(faces, 1, POSITION=points, TEXCOORD_0=uvs), name="body")
    return gltf.save(path)
