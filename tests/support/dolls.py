"""A doll whose anatomy is known by construction, with each kind of evidence optional."""
import io

import numpy as np
from PIL import Image

from gltf_files import Gltf
from heads import sheet

CENTRE = np.array([0, 1.5, 0])
RADII = np.array([0.08, 0.11, 0.09])
EYE = np.array([0.038, 1.485])
EYE_RADII = np.array([0.018, 0.012])
NOSE_Y = 1.452
MOUTH_Y = 1.425
CHIN_Y = 1.39
WIDTH = 0.158
HEIGHT = 1.5 + 0.11 * 1.12
LANDMARKS = {"left-eye": EYE * [-1, 1], "right-eye": EYE, "nose": (0, NOSE_Y),
             "mouth": (0, MOUTH_Y), "chin": (0, CHIN_Y)}
COLORS = {"face": (250, 220, 200), "skin": (250, 220, 200), "eyes": (40, 90, 200),
          "lashes": (30, 20, 20), "brows": (90, 50, 30), "mouth": (170, 40, 50),
          "hair": (110, 60, 160), "cloth": (30, 130, 70)}


def egg(centre, radii, cells=(24, 16)):
    """Points and outward triangles, with the seam at the back."""
    s, t, triangles = sheet(*cells)
    turn, lift = (2 * s - 1) * np.pi, (0.5 - t) * np.pi
    unit = np.c_[np.sin(turn) * np.cos(lift), np.sin(lift), np.cos(turn) * np.cos(lift)]
    return centre + unit * radii, triangles.reshape(-1, 3)


def _without(shape, unwanted):
    points, triangles = shape
    return points, triangles[~unwanted(points[triangles].mean(1))]


def _join(shapes):
    starts = np.cumsum([0] + [len(points) for points, _ in shapes])
    return (np.vstack([points for points, _ in shapes]),
            np.vstack([triangles + start for (_, triangles), start in zip(shapes, starts)]))


def card(x, y, half_width, half_height, lift):
    """A sheet that follows the head's front, `lift` before it."""
    s, t, triangles = sheet(6, 4)
    flat = np.c_[x + (2 * s - 1) * half_width, y - (2 * t - 1) * half_height]
    depth = RADII[2] * np.sqrt(1 - (((flat - CENTRE[:2]) / RADII[:2]) ** 2).sum(1))
    return np.c_[flat, depth + lift], triangles.reshape(-1, 3)


def _pair(x, *rest):
    return _join([card(-x, *rest), card(x, *rest)])


def _in_eye(places):
    return (((np.c_[np.abs(places[:, 0]), places[:, 1]] - EYE) / EYE_RADII) ** 2).sum(1) < 1


def _in_mouth(places):
    return (np.abs(places[:, 0]) < 0.014) & (np.abs(places[:, 1] - MOUTH_Y) < 0.003)


def doll(eyes="open", nose=True, mouth="open", body=True, hair=True, cells=(96, 72)):
    """Its shapes by feature. Eyes and mouth are "open", "cards", "painted" or None."""
    points, triangles = egg(CENTRE, RADII, cells)
    up = points[:, 1] - NOSE_Y
    ridge = 1 - np.abs(points[:, 0]) / 0.012 - np.where(up > 0, up / 0.03, -up / 0.01)
    points[:, 2] += nose * 0.016 * ridge.clip(0) * (points[:, 2] > 0)
    shapes = {"face": _without((points, triangles), lambda at: (at[:, 2] > 0) & (
        _in_eye(at) & (eyes == "open") | _in_mouth(at) & (mouth == "open")))}
    if eyes == "open":
        shapes["eyes"] = _pair(*EYE, *(EYE_RADII + 0.003), -0.004)
        shapes["lashes"] = _pair(EYE[0], EYE[1] + 0.014, 0.02, 0.002, 0.002)
        shapes["brows"] = _pair(EYE[0], EYE[1] + 0.035, 0.018, 0.002, 0.002)
    elif eyes == "cards":
        shapes["eyes"] = _pair(*EYE, *EYE_RADII, 0.001)
    if mouth in ("open", "cards"):
        shapes["mouth"] = card(0, MOUTH_Y, 0.016, 0.004, -0.008 if mouth == "open" else 0.001)
    if hair:
        shapes["hair"] = _without(egg(CENTRE, RADII * 1.12), lambda at: (at[:, 1] < 1.42) | (
            (at[:, 1] < 1.545) & (at[:, 2] > 0.01)))
    if body:
        shapes["skin"] = _join([egg([0, 1.36, -0.02], [0.03, 0.08, 0.03])] + [
            egg([side * 0.42, 1.27, 0], [0.27, 0.035, 0.035]) for side in (-1, 1)])
        shapes["cloth"] = _join([egg([0, 1.05, 0], [0.16, 0.29, 0.1])] + [
            egg([side * 0.08, 0.42, 0], [0.06, 0.42, 0.06]) for side in (-1, 1)])
    return shapes


def _front_uvs(points):
    """The face fills the left half of the texture, and its back lies beside its front."""
    off = (points - CENTRE) / RADII
    return np.c_[0.25 + np.arctan2(off[:, 0], off[:, 2]) / np.pi * 0.24, 0.5 - off[:, 1] * 0.49]


def _texture(painted):
    v, u = (np.mgrid[:512, :512] + 0.5) / 512
    pixels = np.array(list(COLORS.values()), np.uint8)[(v * len(COLORS)).astype(int)]
    pixels[u < 0.5] = COLORS["face"]
    turn, y = (u - 0.25) / 0.24 * np.pi, ((0.5 - v) / 0.49).clip(-1, 1)
    places = np.c_[(np.sin(turn) * np.sqrt(1 - y * y) * RADII[0]).ravel(),
                   (CENTRE[1] + y * RADII[1]).ravel()]
    in_front = (np.abs(turn) < np.pi / 2) & painted
    pixels[in_front & _in_eye(places).reshape(u.shape)] = COLORS["eyes"]
    pixels[in_front & _in_mouth(places).reshape(u.shape)] = COLORS["mouth"]
    data = io.BytesIO()
    Image.fromarray(pixels).save(data, "PNG")
    return data.getvalue()


def _uvs(feature, points):
    if feature in ("face", "upper"):
        return _front_uvs(points)
    row = list(COLORS).index(feature) if feature in COLORS else 0
    return np.tile([0.75, (row + 0.5) / len(COLORS)], (len(points), 1))


def _rig(gltf, node, head_bone):
    root = gltf.add("nodes", {"name": "0", "children": [len(gltf.json["nodes"]) + 1]})
    head = gltf.add("nodes", {"name": head_bone})
    gltf.json["scenes"][0]["nodes"].append(root)
    gltf.json["nodes"][node]["skin"] = gltf.add("skins", {"joints": [root, head]})
    return gltf.json["nodes"][head]


def build(shapes, names=None, texture=None, one_material=False, head_bone=None, turn=None,
          move=lambda points: points):
    """Materials are numbered in the order of `shapes` but for `names`. `texture` is "plain" or
    "painted". `turn` is the head bone's quaternion, and `move` changes the vertices themselves."""
    gltf = Gltf()
    look = {}
    if texture:
        index = gltf.add_texture(_texture(texture == "painted"))
        look = {"pbrMetallicRoughness": {"baseColorTexture": {"index": index}}}
    groups = [list(shapes)] if one_material else [[feature] for feature in shapes]
    primitives = []
    for number, group in enumerate(groups):
        points, triangles = _join([shapes[feature] for feature in group])
        attributes = {"POSITION": move(points),
                      "TEXCOORD_0": np.vstack([_uvs(each, shapes[each][0]) for each in group])}
        if head_bone:
            on_head = np.concatenate([np.full(len(shapes[each][0]), each not in ("skin", "cloth"))
                                      for each in group])
            attributes["JOINTS_0"] = (on_head[:, None] * [1, 0, 0, 0]).astype(np.uint8)
            attributes["WEIGHTS_0"] = np.tile([1.0, 0, 0, 0], (len(points), 1))
        name = (names or {}).get(group[0], str(number))
        primitives.append(gltf.primitive(triangles, gltf.add("materials", {"name": name, **look}),
                                         **attributes))
    node = gltf.add_mesh(*primitives, name="doll")
    if head_bone:
        _rig(gltf, node, head_bone).update({"rotation": turn} if turn else {})
    return gltf
