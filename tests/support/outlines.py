"""Outline directions worked out and decoded apart from the C code, and small meshes to bake."""
import itertools
import tempfile
from pathlib import Path

import numpy as np

import project
from gltf_files import Gltf, write_glb
from pictures import write_image


def unit(vectors):
    vectors = np.asarray(vectors, float)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def degrees_between(a, b):
    assert np.all(np.linalg.norm(a, axis=-1) > 0)
    return np.degrees(2 * np.arcsin(np.minimum(np.linalg.norm(unit(a) - unit(b), axis=-1) / 2, 1)))


def welded(points, radius):
    """For each point, the least number among those that a chain of short steps leads to."""
    along = points @ unit([1, np.pi, np.e])
    order = np.argsort(along)
    pairs = [np.zeros((0, 2), int)]
    for step in range(1, len(points)):
        near = np.flatnonzero(along[order[step:]] - along[order[:-step]] <= radius)
        if not len(near):
            break
        a, b = order[near], order[near + step]
        pairs.append(np.c_[a, b][np.linalg.norm(points[a] - points[b], axis=1) <= radius])
    a, b = np.concatenate(pairs).T
    groups = np.arange(len(points))
    while np.any(groups[a] != groups[b]):
        np.minimum.at(groups, a, groups[b])
        np.minimum.at(groups, b, groups[a])
    return groups


def smoothed(corners, by_area=False):
    """From the positions of triangles' corners: each one's direction, and where sheets cancel."""
    corners = np.asarray(corners, float)
    points, point_of = np.unique(corners, axis=0, return_inverse=True)
    radius = 1e-6 * np.linalg.norm(np.ptp(points, axis=0))
    groups = welded(points, radius)[point_of.ravel()]
    triangles = corners.reshape(-1, 3, 3)
    on, back = (np.roll(triangles, shift, 1) - triangles for shift in (-1, 1))
    normals = np.cross(on, back).reshape(-1, 3)
    areas = np.linalg.norm(normals, axis=1)
    angles = np.radians(degrees_between(on + 1e-300 ** 0.5, back)).ravel()
    weights = areas if by_area else angles * (areas > 0)
    sums = np.zeros((len(points), 3))
    np.add.at(sums, groups, unit(normals) * weights[:, None])
    totals = np.bincount(groups, weights, len(points))
    return unit(sums)[groups], (np.linalg.norm(sums, axis=1) <= 0.1 * totals)[groups]


def mikk_tangents(*meshes):
    """For each (positions, normals, UVs with v up) of triangles' corners, their tangents."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(i)) for i in range(len(meshes))]
        for path, arrays in zip(paths, meshes):
            np.concatenate([np.float32(array).ravel() for array in arrays]).tofile(path)
        project.node("mikk_tangents.js", *paths)
        return [np.fromfile(path, np.float32).reshape(-1, 4) for path in paths]


def from_frame(vectors, normals, tangents):
    normals, along = unit(normals), unit(tangents[:, :3])
    across = np.cross(normals, along) * tangents[:, 3:]
    return unit(vectors[:, :1] * along + vectors[:, 1:2] * across + vectors[:, 2:3] * normals)


def from_octahedron(stored):
    x, y = (np.asarray(stored, float) * 2 - 1).T
    z = 1 - abs(x) - abs(y)
    below = np.maximum(-z, 0)
    return unit(np.stack([x - np.copysign(below, x), y - np.copysign(below, y), z], 1))


class Baked:
    """The corners of a glTF, or of one of its meshes: baked["COLOR_0"]."""

    def __init__(self, path, mesh=None):
        self.gltf = Gltf(path)
        self.primitives = self.gltf.primitives(mesh)

    def __getitem__(self, name):
        return np.concatenate([self.gltf.corners(each, name) for each in self.primitives])

    def __contains__(self, name):
        return any(name in each["attributes"] for each in self.primitives)

    def in_space(self, vectors):
        return from_frame(vectors, self["NORMAL"], self["TANGENT"])

    def directions(self):
        """As lilToon reads them."""
        return self.in_space(self["COLOR_0"][:, :3] * 2 - 1)


def cube():
    """Hard edges, and a UV island for each side, every other one mirrored. Returns triangles and
    glTF attributes."""
    positions, normals, uvs = [], [], []
    for side, (axis, sign) in enumerate(itertools.product(range(3), (1, -1))):
        for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
            positions.append(np.roll([sign, a * sign, b], axis))
            normals.append(np.roll([sign, 0, 0], axis))
            uvs.append(((side % 3 + 0.5 + 0.4 * a * (-1) ** side) / 3,
                        (side // 3 + 0.5 + 0.4 * b) / 2))
    faces = (np.arange(6)[:, None] * 4 + [0, 1, 2, 0, 2, 3]).reshape(-1, 3)
    return faces, {"POSITION": np.float32(positions), "NORMAL": np.float32(normals),
                   "TEXCOORD_0": np.float32(uvs)}


def write_cube(path="cube.glb", **attributes):
    """Attributes are added to the cube's, and None takes one away."""
    faces, own = cube()
    return write_glb(path, faces, **{name: values for name, values in {**own, **attributes}.items()
                                     if values is not None})


def write_parts(path, first, second, vrm=False, shared=True, **attributes):
    """The cube in two halves, with these glTF materials. They may use textures 0 and 1."""
    faces, own = cube()
    gltf = Gltf()
    for number in range(2):
        write_image(f"map{number}.png", np.full((2, 2, 3), 128, np.uint8))
        gltf.add("textures", {"source": gltf.add("images", {"uri": f"map{number}.png"})})
    arrays = {**own, **attributes}
    if shared:
        arrays = {name: gltf.add_accessor(values) for name, values in arrays.items()}
    gltf.json["materials"] = [{"name": "first", **first}, {"name": "second", **second}]
    gltf.add_mesh(gltf.primitive(faces[:6], 0, **arrays), gltf.primitive(faces[6:], 1, **arrays))
    if vrm:
        gltf.json["extensions"] = {"VRMC_vrm": {"specVersion": "1.0"}}
    return gltf.save(path)
