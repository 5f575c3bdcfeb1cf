"""A seeded stand-in for a character at any size, in every format.

It has what makes a character costly: skin weights, several materials, UV seams, mirrored islands,
hard edges, quads, and two-sided cards. Run it to write one: large_meshes.py TRIANGLES FILE [text]
"""
import struct
import sys
from collections import namedtuple
from pathlib import Path

import numpy as np

import fbx_files
from gltf_files import Gltf

Figure = namedtuple("Figure", "positions normals uvs quads")
MATERIALS = 4


def _limb(random, rings, sides, kind):
    """A bumpy tube with a UV seam. Kind 1 has mirrored UVs, and kind 2 is pressed into a card."""
    along, around = np.meshgrid(np.linspace(0, 1, rings + 1), np.linspace(0, 1, sides + 1),
                                indexing="ij")
    turn = 2 * np.pi * (around % 1)
    radius = 0.05 * (1.3 + np.sin(along * random.uniform(4, 12)) * 0.5 + 0.2 * np.cos(3 * turn))
    depth = 0 if kind == 2 else 1
    points = np.stack([radius * np.cos(turn), depth * radius * np.sin(turn), along * 0.6], -1)
    normals = np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0))
    normals[np.linalg.norm(normals, axis=-1) < 1e-14] = 1, 0, 0
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
    uvs = np.stack([np.abs(2 * around - 1) if kind == 1 else around, along], -1)
    rotation = np.linalg.qr(random.normal(size=(3, 3)))[0]
    rotation *= np.linalg.det(rotation)
    first = (np.arange(rings)[:, None] * (sides + 1) + np.arange(sides)).reshape(-1, 1)
    return Figure(points.reshape(-1, 3) @ rotation + random.uniform(-0.5, 0.5, 3),
                  normals.reshape(-1, 3) @ rotation,
                  uvs.reshape(-1, 2) * 0.1 + random.uniform(0, 0.9, 2),
                  first + [0, 1, sides + 2, sides + 1])


def _join(figures):
    starts = np.cumsum([0] + [len(figure.positions) for figure in figures])
    return Figure(*(np.concatenate([figure[k] for figure in figures], dtype=np.float32)
                    for k in range(3)),
                  np.concatenate([figure.quads + start for figure, start in zip(figures, starts)]))


def parts(triangles, seed=1):
    """A Figure for each material. V is up."""
    random = np.random.default_rng(seed)
    rings, sides = 40, 24
    count = max(round(triangles / (2 * rings * sides * MATERIALS)), 1)
    return [_join([_limb(random, rings, sides, 2 if i % 16 == 15 else i % 2) for i in range(count)])
            for _ in range(MATERIALS)]


def _triangles(figure):
    return figure.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def _write_glb(path, figures, skinned):
    gltf = Gltf()
    primitives = []
    for number, figure in enumerate(figures):
        weights = np.tile([0.75, 0.25, 0, 0], (len(figure.positions), 1))
        influences = {"WEIGHTS_0": weights, "JOINTS_0": np.uint16(weights == 0.25)}
        primitives.append(gltf.primitive(
            _triangles(figure), gltf.add("materials", {"name": f"part{number}"}),
            POSITION=figure.positions, NORMAL=figure.normals,
            TEXCOORD_0=figure.uvs * [1, -1] + [0, 1], **(influences if skinned else {})))
    node = gltf.add_mesh(*primitives)
    if skinned:
        joints = [gltf.add("nodes", {"name": "hips", "children": [2]}),
                  gltf.add("nodes", {"name": "spine"})]
        gltf.json["scenes"][0]["nodes"].append(joints[0])
        binds = gltf.add_accessor(np.tile(np.eye(4).ravel(), (2, 1)))
        gltf.json["nodes"][node]["skin"] = gltf.add("skins", {"joints": joints,
                                                              "inverseBindMatrices": binds})
    gltf.save(path)


def _write_obj(path, figure):
    with open(path, "w") as file:
        for word, rows in (("v", figure.positions), ("vt", figure.uvs), ("vn", figure.normals)):
            line = word + " %.6f" * rows.shape[1] + "\n"
            file.write(line * len(rows) % tuple(rows.ravel().tolist()))
        numbers = np.repeat(figure.quads.ravel() + 1, 3).tolist()
        file.write(("f" + " %d/%d/%d" * 4 + "\n") * len(figure.quads) % tuple(numbers))


def _write_pmx(path, figure):
    def text(words):
        return struct.pack("<i", len(words)) + words

    vertices = np.zeros(len(figure.positions), "8f4, u1, i1, f4")
    vertices["f0"] = np.hstack([figure.positions * [1, 1, -1], figure.normals * [1, 1, -1],
                                figure.uvs * [1, -1] + [0, 1]])
    indices = _triangles(figure)[:, ::-1].astype("<i4")
    material = (text(b"skin") * 2 + struct.pack("<11fB5f", *[1] * 11, 0, 0, 0, 0, 1, 1)
                + struct.pack("<bbBBB", -1, -1, 0, 1, 0) + text(b"")
                + struct.pack("<i", indices.size))
    bone = text(b"root") * 2 + struct.pack("<3fbiH3f", 0, 0, 0, -1, 0, 0, 0, 0, 0)
    Path(path).write_bytes(b"".join([
        b"PMX ", struct.pack("<f9B", 2, 8, 1, 0, 4, 1, 1, 1, 1, 1), text(b"figure") * 4,
        struct.pack("<i", len(vertices)), vertices.tobytes(),
        struct.pack("<i", indices.size), indices.tobytes(),
        struct.pack("<ii", 0, 1), material, struct.pack("<i", 1), bone, bytes(16)]))


def write(path, triangles, text=False, skinned=True, seed=1):
    """The extension picks the format, `text` is for FBX and `skinned` for GLB. Returns the path."""
    figures = parts(triangles, seed)
    suffix = Path(path).suffix
    if suffix == ".glb":
        _write_glb(path, figures, skinned)
    elif suffix == ".fbx":
        figure = _join(figures)
        fbx_files.write_mesh(path, figure.positions, figure.quads, figure.normals, [figure.uvs],
                             text=text)
    else:
        {".obj": _write_obj, ".pmx": _write_pmx}[suffix](path, _join(figures))
    return path


if __name__ == "__main__":
    write(sys.argv[2], int(sys.argv[1]), text=len(sys.argv) > 3)
