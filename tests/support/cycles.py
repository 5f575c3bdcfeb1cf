"""Ambient occlusion from Blender's Cycles, and the texels on which it can be compared."""
from pathlib import Path

import numpy as np
from PIL import Image

from drivers import blender, process
from gltf_files import Gltf


def bake(model, material, distance, *bakes):
    """For each (size, samples, stride), the map and the CPU seconds. It bakes every stride-th
    face, and leaves the other texels negative."""
    files = [Path(f"cycles{i}.npy").resolve() for i in range(len(bakes))]
    seconds = blender.ask(process.HERE / "bake_in_blender.py", {
        "model": Path(model).resolve(), "material": material, "distance": distance,
        "bakes": [(*each, file) for each, file in zip(bakes, files)]})
    return [(np.load(file), time) for file, time in zip(files, seconds)]


def single_texels(model, material, size):
    """Those under exactly one triangle. Where there are more, each baker has its own rule."""
    gltf = Gltf(model)
    index = [each["name"] for each in gltf.json["materials"]].index(material)
    uvs = np.concatenate([gltf.corners(primitive, "TEXCOORD_0") for primitive in gltf.primitives()
                          if primitive.get("material") == index])
    counts = np.zeros((size, size), int)
    for corners in uvs.reshape(-1, 3, 2).astype(float) * size - 0.5:
        left, top = np.maximum(np.ceil(corners.min(0)), 0).astype(int)
        right, bottom = np.clip(np.floor(corners.max(0)) + 1, 0, size).astype(int)
        y, x = np.ogrid[top:bottom, left:right]
        sides = np.array([(b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])
                          for a, b in zip(corners, np.roll(corners, 1, 0))])
        counts[top:bottom, left:right] += (sides > 0).all(0) | (sides < 0).all(0)
    return counts == 1


def read(path):
    return np.asarray(Image.open(path)) / 65535


def rms(first, second, texels):
    return np.sqrt(np.mean((first - second)[texels] ** 2))
