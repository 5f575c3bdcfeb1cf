"""Compares the outline directions that a shader would decode in an engine with the baked ones."""
from typing import NamedTuple

import numpy as np
from scipy.spatial import cKDTree

import fbx_files
import fbx_judges
from gltf_files import Gltf
from outlines import degrees_between, from_frame, from_octahedron, mikk_tangents, unit

SAME_PLACE = 5e-4  # of a mesh's size: Godot rounds positions, and Blender skins them again
PLACE_WEIGHT = 300  # against a unit vector's, so that a corner is matched at its own place


class Encoding(NamedTuple):
    store: str = "color"
    in_frame: bool = True
    channels: str = "rgb"
    y_down: bool = False


TANGENT, NORMAL = Encoding("tangent", in_frame=False), Encoding("normal", in_frame=False)


def _stored_vectors(surface, encoding, v_flipped):
    values = surface[encoding.store].copy()
    if encoding.store in ("normal", "tangent"):
        return values[:, :3]
    if encoding.store != "color":
        values[:, 1] = 1 - values[:, 1] if v_flipped else values[:, 1]
        vectors = from_octahedron(values[:, :2])
    else:
        values = values[:, ["rgba".index(letter) for letter in encoding.channels]]
        vectors = values * 2 - 1 if len(encoding.channels) == 3 else from_octahedron(values)
    return vectors * [1, -1 if encoding.y_down else 1, 1]


def add_missing_tangents(model, is_fbx):
    """Where the engine holds none, its user computes MikkTSpace's."""
    bare = [surface for mesh in model.meshes for surface in mesh
            if "tangent" not in surface and {"uv0", "normal"} <= surface.keys()]
    v_sign = 1 if is_fbx != model.v_flipped else -1
    arrays = [(each["position"], unit(each["normal"]), each["uv0"] * [1, v_sign]) for each in bare]
    for surface, tangents in zip(bare, mikk_tangents(*arrays) if bare else []):
        surface["tangent"] = tangents


def _decoded(surface, encoding, v_flipped):
    vectors = _stored_vectors(surface, encoding, v_flipped)
    if encoding.in_frame:
        return from_frame(vectors, surface["normal"], surface["tangent"])
    return vectors


def _written_in_fbx(mesh):
    surface = {"position": mesh["Vertices"].value.reshape(-1, 3)[fbx_files.corner_vertices(mesh)]}
    for kind in "Normal", "Color", "UV":
        for number in range(len(mesh.all("LayerElement" + kind))):
            name = f"uv{number}" if kind == "UV" else kind.lower()
            surface.setdefault(name, fbx_files.corner_values(mesh, kind, number))
    return surface


def _written_in_gltf(gltf, primitive):
    names = {"POSITION": "position", "NORMAL": "normal", "COLOR_0": "color",
             **{f"TEXCOORD_{number}": f"uv{number}" for number in range(8)}}
    return {names[name]: gltf.corners(primitive, name).astype(float)
            for name in primitive["attributes"] if name in names}


def _written(path):
    """The file's own meshes in the form of held.Model's. Some engines join a glTF mesh's
    primitives and some part them, so both ways are listed."""
    if path.suffix == ".fbx":
        return [[_written_in_fbx(mesh)] for mesh in fbx_judges.meshes(path)]
    gltf = Gltf(path)
    meshes = [[_written_in_gltf(gltf, primitive) for primitive in gltf.primitives(number)]
              for number in range(len(gltf.json["meshes"]))]
    return meshes + [[surface] for mesh in meshes if len(mesh) > 1 for surface in mesh]


def _points_and_vectors(mesh, encoding, v_flipped):
    """A surface with no bake gives its normals."""
    return (np.concatenate([surface["position"] for surface in mesh]),
            np.concatenate([_decoded(surface, encoding, v_flipped) if encoding.store in surface
                            else surface["normal"] for surface in mesh]))


def _fitted(points):
    """Engines move and scale a mesh, so its points are compared within its own bounds."""
    return (points - points.min(0)) / max(np.ptp(points, axis=0).max(), 1e-30)


def _keys(points, vectors):
    return np.hstack([PLACE_WEIGHT * _fitted(points), unit(vectors)])


class Reference:
    """The vectors that stand in a file, read apart from any engine. By default they are its
    normals, which after a bake with `--store normal` are the directions themselves."""

    def __init__(self, path, encoding=NORMAL):
        meshes = [_points_and_vectors(mesh, encoding, False) for mesh in _written(path)]
        self.meshes = [(cKDTree(_fitted(points)), cKDTree(_keys(points, vectors)))
                       for points, vectors in meshes]

    def degrees_off(self, points, vectors):
        """For each corner of a mesh, the angle to the nearest vector written at its place. It is
        180 for a vector so far off that one from a place nearby is nearer."""
        some, keys, found = _fitted(points)[::len(points) // 50 + 1], _keys(points, vectors), []
        for places, corners in self.meshes:
            if np.median(places.query(some)[0]) < SAME_PLACE:
                nearest = corners.data[corners.query(keys)[1]]
                apart = np.linalg.norm(nearest[:, :3] - keys[:, :3], axis=1) / PLACE_WEIGHT
                angles = degrees_between(nearest[:, 3:], vectors)
                found.append(np.where(apart < SAME_PLACE, angles, 180))
        assert found, "the engine holds a mesh that the file does not"
        return min(found, key=np.mean)


def _has_area(corners):
    a, b, c = corners.reshape(-1, 3, corners.shape[1]).transpose(1, 0, 2)
    return np.cross(b - a, c - a).reshape(len(a), -1).any(1).repeat(3)


def _counts(surface, encoding):
    """A triangle with no area does not show, and one with none in UV has no tangent of its own."""
    shows = _has_area(surface["position"])
    return shows & _has_area(surface["uv0"]) if encoding.in_frame else shows


def degrees_off(model, encoding, reference):
    """An angle for each corner that has a bake, and the count of those that have none."""
    angles, unbaked = [np.zeros(0)], 0
    for mesh in model.meshes:
        counts = np.concatenate([_counts(surface, encoding) for surface in mesh])
        baked = np.concatenate([_has_bake(surface, encoding) for surface in mesh])
        off = reference.degrees_off(*_points_and_vectors(mesh, encoding, model.v_flipped))
        angles.append(off[baked & counts])
        unbaked += (counts & ~baked).sum()
    return np.concatenate(angles), unbaked


def _has_bake(surface, encoding):
    if encoding.store not in surface:
        return np.zeros(len(surface["position"]), bool)
    is_white = (surface[encoding.store][:, :3] == 1).all(1)  # how Blender fills in absent colours
    return ~is_white if encoding.store == "color" else np.ones_like(is_white)
