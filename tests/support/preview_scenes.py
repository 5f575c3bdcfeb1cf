"""Small models whose pictures can be worked out, and a way to render them to exact floats."""
import json
from pathlib import Path

import numpy as np

from gltf_files import Gltf
from pictures import read_image, write_image

QUAD_FACES = [0, 1, 2, 0, 2, 3]
MARGIN = 0.03  # of a picture, left free on each side


def direction(azimuth, elevation=0):
    azimuth, elevation = np.radians([azimuth, elevation])
    return np.array([np.sin(azimuth) * np.cos(elevation), np.sin(elevation),
                     np.cos(azimuth) * np.cos(elevation)])


def quad(half=1.0, centre=(0, 0, 0), normal=(0, 0, 1), **attributes):
    """A square facing +Z with the image upright on it. Attributes are one value or four."""
    corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * half + centre
    return {"indices": QUAD_FACES, "POSITION": corners.astype(np.float32),
            "TEXCOORD_0": np.float32([[0, 1], [1, 1], [1, 0], [0, 0]]),
            **{name: np.float32(np.broadcast_to(value, (4, np.shape(value)[-1])))
               for name, value in {"NORMAL": normal, **attributes}.items()}}


def grid_faces(rows, columns):
    """Triangles over vertices that run to the right and then up."""
    first = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    above = first + columns + 1
    return np.stack([first, first + 1, above + 1, first, above + 1, above], 1).astype(np.uint32)


def sphere(radius=1.0, rings=48, **attributes):
    v, u = np.mgrid[0:1:(rings + 1) * 1j, 0:1:(2 * rings + 1) * 1j].reshape(2, -1)
    normals = direction(360 * u - 180, 180 * v - 90).T
    return {"indices": grid_faces(rings, 2 * rings), "POSITION": normals * radius,
            "NORMAL": normals, "TEXCOORD_0": np.stack([u, 1 - v], 1),
            **{name: np.tile(np.float32(value), (len(u), 1)) for name, value in attributes.items()}}


def box(low=(-1, -1, -1), high=(1, 1, 1), cuts=1):
    """Hard-edged, with each side cut into a grid."""
    low, high = np.array(low, float), np.array(high, float)
    v, u = np.mgrid[0:1:(cuts + 1) * 1j, 0:1:(cuts + 1) * 1j].reshape(2, -1)
    points, normals, faces = [], [], []
    for side, (axis, sign) in enumerate((axis, sign) for axis in range(3) for sign in (1, -1)):
        unit = np.roll(np.stack([0 * u + (sign > 0), u if sign > 0 else 1 - u, v], 1), axis, 1)
        points.append(low + unit * (high - low))
        normals.append(np.tile(np.eye(3)[axis] * sign, (len(u), 1)))
        faces.append(grid_faces(cuts, cuts) + side * len(u))
    return {"indices": np.concatenate(faces), "POSITION": np.concatenate(points),
            "NORMAL": np.concatenate(normals), "TEXCOORD_0": np.tile(np.stack([u, v], 1), (6, 1))}


def model(path="model.glb", materials=None, nodes=None, **meshes):
    """A node for each named mesh. `materials` and `nodes` hold their glTF members, by that name."""
    gltf = Gltf()
    for name, attributes in meshes.items():
        material = (materials or {}).get(name)
        index = None if material is None else gltf.add("materials", material)
        gltf.add_mesh(gltf.primitive(material=index, **attributes), name=name,
                      **(nodes or {}).get(name, {}))
    return gltf.save(path)


def colored(*rgba, **members):
    return {"pbrMetallicRoughness": {"baseColorFactor": list(rgba)}, **members}


def flat_map(name, *values):
    """A float texture of one value, which no colour curve touches."""
    return str(write_image(f"{name}.exr", np.full((2, 2, len(values)), values, np.float32)))


def manifest(source="model.glb", **keys):
    Path("toonbake.json").write_text(json.dumps({"preview": {"input": str(source), **keys}}))
    return "toonbake.json"


def render(toonbake, source="model.glb", *words, **keys):
    """Linear RGBA floats. Keys go in a manifest; by default it is small, flat and has no lines."""
    keys = {"size": 16, "ortho": True, "outline": "none", **keys}
    toonbake("preview", manifest(source, **keys), "-o", "out.exr", "--depth", "float", *words)
    return read_image("out.exr")


def centre(picture):
    return picture[picture.shape[0] // 2, picture.shape[1] // 2, :3]


def places(side):
    """Where the pixels' centres lie on a fitted model that spans -1 to 1, from left to right."""
    return ((np.arange(side) + 0.5) / side * 2 - 1) / (1 - 2 * MARGIN)
