"""Meshes to the library and back. They travel as a GLB from Blender's own exporter, in which each
corner carries its number. The library keeps what it does not know, so the numbers come back."""
import json
import struct
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .library import Refusal

CORNER_NUMBER = "_TOONBAKE_CORNER"
MOST_CORNERS = 1 << 24  # that a float can count
COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}

Array = Any  # of NumPy


def meshes_of(objects: list[Any]) -> list[Any]:
    """Each once, though several objects may show it."""
    return list(dict.fromkeys(each.data for each in objects))


def values_of(items: Any, name: str, width: int, kind: str = "f4") -> Array:
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


@contextmanager
def _numbered(meshes: list[Any]) -> Iterator[None]:
    if sum(len(mesh.loops) for mesh in meshes) >= MOST_CORNERS:
        raise Refusal("These meshes have too many corners; select fewer at a time")
    first = 0
    try:
        for mesh in meshes:
            numbers = np.arange(first, first + len(mesh.loops), dtype="f4")
            mesh.attributes.new(CORNER_NUMBER, "FLOAT", "CORNER").data.foreach_set("value", numbers)
            first += len(mesh.loops)
        yield
    finally:
        for mesh in meshes:
            if CORNER_NUMBER in mesh.attributes:
                mesh.attributes.remove(mesh.attributes[CORNER_NUMBER])


@contextmanager
def _only_selected(objects: list[Any]) -> Iterator[None]:
    before = list(bpy.context.selected_objects)
    try:
        for each in {*before, *objects}:
            each.select_set(each in objects)
        yield
    finally:
        for each in {*before, *objects}:
            each.select_set(each in before)


@contextmanager
def exported(objects: list[Any], as_character: bool) -> Iterator[Path]:
    """A temporary GLB. To be recognised, a character needs its rig, shapes and textures too."""
    rigs = [each.find_armature() for each in objects] if as_character else []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "selection.glb")
        with _numbered(meshes_of(objects)), _only_selected([*objects, *filter(None, rigs)]):
            bpy.ops.export_scene.gltf(
                filepath=str(path), use_selection=True, use_active_scene=True, export_apply=False,
                export_attributes=True, export_tangents=True, export_vertex_color="NONE",
                export_animations=False, export_skins=as_character, export_morph=as_character,
                export_morph_normal=False, export_image_format="AUTO" if as_character else "NONE")
        yield path


def _accessor(document: dict[str, Any], data: bytes, index: int) -> Array:
    accessor = document["accessors"][index]
    view = document["bufferViews"][accessor["bufferView"]]
    kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
    values: Array = np.ndarray((accessor["count"], width), kind, data,
                               view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
                               (view.get("byteStride", kind.itemsize * width), kind.itemsize))
    return values / np.iinfo(kind).max if accessor.get("normalized") else values


def read_corners(path: Path, meshes: list[Any], name: str, width: int) -> list[Array]:
    """For each mesh, a glTF attribute by corner. It is NaN where the file has none."""
    whole = path.read_bytes()
    text_size, = struct.unpack_from("<I", whole, 12)
    document, data = json.loads(whole[20:20 + text_size]), whole[28 + text_size:]
    ends = np.cumsum([len(mesh.loops) for mesh in meshes])
    values = np.full((ends[-1], width), np.nan, "f4")
    for mesh in document.get("meshes", []):
        for attributes in (primitive["attributes"] for primitive in mesh["primitives"]):
            if name in attributes and CORNER_NUMBER in attributes:
                corners = _accessor(document, data, attributes[CORNER_NUMBER])[:, 0].astype(int)
                values[corners] = _accessor(document, data, attributes[name])
    return list(np.split(values, ends[:-1]))


def normals_in_mesh_space(mesh: Any, positions: Array, normals: Array) -> Array:
    """The exporter turns a mesh's axes, and moves a skinned one. Its positions tell how."""
    own = values_of(mesh.vertices, "co", 3)[values_of(mesh.loops, "vertex_index", 1, "i4")[:, 0]]
    known = ~np.isnan(positions[:, 0])
    to_file = np.linalg.lstsq(own[known] - own[known].mean(0),
                              positions[known] - positions[known].mean(0), rcond=None)[0]
    return normals @ to_file.T


def to_blender(vector: list[float]) -> tuple[float, float, float]:
    """From glTF's axes."""
    return vector[0], -vector[2], vector[1]
