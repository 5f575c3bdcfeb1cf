"""Small scenes whose occlusion has a closed form. A floor's UVs are its X and Z."""
import io

import numpy as np
from PIL import Image

from dolls import egg
from gltf_files import Gltf

SQUARE = np.array([[0, 0], [0, 1], [1, 1], [1, 0]], float)


def quad(x=(-1, 1), z=(-1, 1), y=0, uvs=SQUARE):
    """A level rectangle that faces up."""
    points = np.c_[np.interp(SQUARE[:, 0], (0, 1), x), np.full(4, y),
                   np.interp(SQUARE[:, 1], (0, 1), z)]
    return {"indices": [0, 1, 2, 0, 2, 3], "POSITION": points, "TEXCOORD_0": uvs}


def ball(height, radius, x=0):
    centre = np.array([x, height, 0])
    points, triangles = egg(centre, radius, (48, 32))
    return {"indices": triangles, "POSITION": points, "NORMAL": (points - centre) / radius,
            "TEXCOORD_0": np.c_[np.arctan2(points[:, 0] - x, points[:, 2]) / 6.4 + 0.5,
                                0.5 - (points[:, 1] - height) / radius / 2.1]}


def write(path, textures=None, scale=1, **shapes):
    """Each shape is a material of its name. `textures` has RGBA pixels for some, cut by alpha."""
    gltf = Gltf()
    for name, shape in shapes.items():
        material = {"name": name}
        if name in (textures or {}):
            data = io.BytesIO()
            Image.fromarray(np.asarray(textures[name], np.uint8)).save(data, "PNG")
            material.update(alphaMode="MASK", pbrMetallicRoughness={
                "baseColorTexture": {"index": gltf.add_texture(data.getvalue())}})
        gltf.add_mesh(gltf.primitive(material=gltf.add("materials", material), **shape),
                      name=name + "-mesh", scale=[scale] * 3)
    return gltf.save(path)


def floor_places(size):
    """The X and Z of each texel of the usual quad."""
    z, x = (np.mgrid[:size, :size] + 0.5) / size * 2 - 1
    return x, z


def beside_ball(x, z, height, radius):
    """A ball that is wholly above the horizon hides cos θ · (r / d)² of a surface's light."""
    return 1 - height * radius ** 2 / (x * x + z * z + height ** 2) ** 1.5


def under_roof(x, z, across, along, height):
    """The view factor of a parallel rectangle, as the signed sum of its four corners'."""
    def corner(a, b):
        first, second = np.hypot(a, height), np.hypot(b, height)
        return (a / first * np.arctan(b / first) + b / second * np.arctan(a / second)) / 2 / np.pi
    return 1 - sum((-1) ** (i + k) * corner(across[i] - x, along[k] - z)
                   for i in (0, 1) for k in (0, 1))
