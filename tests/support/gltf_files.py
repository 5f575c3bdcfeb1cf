"""Reads and writes glTF, GLB and VRM files by the specification, apart from the C code."""
import base64
import io
import json
import struct
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np
from PIL import Image

import project

COMPONENTS = {5120: np.int8, 5121: np.uint8, 5122: np.int16, 5123: np.uint16, 5125: np.uint32,
              5126: np.float32}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLES, STRIP, FAN = 4, 5, 6


def component_of(array):
    return next(code for code, kind in COMPONENTS.items() if kind == array.dtype)


def padded(data, filler=b"\0"):
    return bytes(data) + filler * (-len(data) % 4)


class Gltf:
    """A file's `json` and `buffers`. With no path it is empty, to be filled and saved."""

    def __init__(self, path=None):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.buffers = [bytearray()]
        if path is not None:
            self._load(Path(path))

    def _load(self, path):
        text, stored = path.read_bytes(), b""
        if text[:4] == b"glTF":
            length, size = struct.unpack_from("<II", text, 8)
            assert length == len(text) and size % 4 == 0
            text, stored = text[20:20 + size], text[28 + size:]
        self.json = json.loads(text)
        self.buffers = []
        for buffer in self.json.get("buffers", []):
            uri = buffer.get("uri")
            if uri and uri.startswith("data:"):
                stored = base64.b64decode(uri.split(",", 1)[1])
            elif uri:
                stored = (path.parent / unquote(uri)).read_bytes()
            self.buffers.append(bytearray(stored[:buffer["byteLength"]]))

    def view(self, index):
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.buffers[view["buffer"]][start:start + view["byteLength"]]

    def _elements(self, holder, count, width, component):
        kind = np.dtype(COMPONENTS[component])
        if "bufferView" not in holder:
            return np.zeros((count, width), kind)
        view = holder["bufferView"]
        stride = self.json["bufferViews"][view].get("byteStride", width * kind.itemsize)
        return np.ndarray((count, width), kind, self.view(view), holder.get("byteOffset", 0),
                          (stride, kind.itemsize)).copy()

    def accessor(self, index):
        """Its values as (count, width). Normalised integers become floats."""
        accessor = self.json["accessors"][index]
        shape = WIDTHS[accessor["type"]], accessor["componentType"]
        values = self._elements(accessor, accessor["count"], *shape)
        if sparse := accessor.get("sparse"):
            count, where = sparse["count"], sparse["indices"]
            places = self._elements(where, count, 1, where["componentType"])[:, 0]
            values[places] = self._elements(sparse["values"], count, *shape)
        if accessor.get("normalized"):
            return np.maximum(values.astype(np.float32) / np.iinfo(values.dtype).max, -1)
        return values

    def primitives(self, mesh=None):
        """Those that have triangles, of one mesh or of all."""
        meshes = self.json.get("meshes", []) if mesh is None else [self.json["meshes"][mesh]]
        return [primitive for each in meshes for primitive in each["primitives"]
                if primitive.get("mode", TRIANGLES) >= TRIANGLES]

    def triangles(self, primitive):
        """Vertex numbers as (triangles, 3), whatever the mode."""
        if "indices" in primitive:
            order = self.accessor(primitive["indices"])[:, 0].astype(np.int64)
        else:
            order = np.arange(self.json["accessors"][primitive["attributes"]["POSITION"]]["count"])
        mode = primitive.get("mode", TRIANGLES)
        if mode == TRIANGLES:
            return order[:len(order) // 3 * 3].reshape(-1, 3)
        i = np.arange(len(order) - 2)
        places = (i, i + 1 + i % 2, i + 2 - i % 2) if mode == STRIP else (i + 1, i + 2, 0 * i)
        return order[np.stack(places, axis=1)]

    def corners(self, primitive, name, target=None):
        """An attribute, or a morph target's, as (corners, width)."""
        owner = primitive["attributes"] if target is None else primitive["targets"][target]
        return self.accessor(owner[name])[self.triangles(primitive).ravel()]

    def tag(self, primitive, name):
        accessor = self.json["accessors"][primitive["attributes"][name]]
        return accessor.get("extras", {}).get("toonbake", "")

    def add(self, kind, item):
        """Appends to a top-level list, such as "materials", and returns the index."""
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def add_view(self, data, **members):
        start = len(self.buffers[0])
        self.buffers[0] += padded(data)
        return self.add("bufferViews",
                        {"buffer": 0, "byteOffset": start, "byteLength": len(data), **members})

    def add_accessor(self, values, **members):
        """Arrays of glTF's own integer types keep them, and all else becomes float32. With a
        `bufferView` among the members, the values are there already."""
        values = np.asarray(values)
        if values.dtype.type not in COMPONENTS.values():
            values = values.astype(np.float32)
        values = values.reshape(len(values), -1)
        if "bufferView" not in members:
            rows = np.ascontiguousarray(values).view(np.uint8)
            gap = -rows.shape[1] % 4 if values.shape[1] > 1 else 0
            stride = {"byteStride": rows.shape[1] + gap} if gap else {}
            members["bufferView"] = self.add_view(np.pad(rows, ((0, 0), (0, gap))).tobytes(),
                                                  **stride)
        kind = next(name for name, width in WIDTHS.items() if width == values.shape[1])
        if kind == "VEC3":
            members.update(min=values.min(0).tolist(), max=values.max(0).tolist())
        return self.add("accessors", {"componentType": component_of(values), "type": kind,
                                      "count": len(values), **members})

    def add_texture(self, source):
        """From a PNG's bytes, which are embedded, or from a URI."""
        image = ({"uri": source} if isinstance(source, str)
                 else {"bufferView": self.add_view(source), "mimeType": "image/png"})
        return self.add("textures", {"source": self.add("images", image)})

    def primitive(self, indices=None, material=None, mode=None, targets=(), **attributes):
        """Attributes go by their glTF names, as arrays or as accessor numbers."""
        def stored(named):
            return {name: values if isinstance(values, int) else self.add_accessor(values)
                    for name, values in named.items()}
        primitive = {"attributes": stored(attributes), "material": material, "mode": mode,
                     "targets": [stored(target) for target in targets] or None}
        if indices is not None:
            indices = np.asarray(indices).ravel()
            primitive["indices"] = self.add_accessor(
                indices if indices.dtype.kind == "u" else indices.astype(np.uint32))
        return {key: value for key, value in primitive.items() if value is not None}

    def add_mesh(self, *primitives, name="mesh", **node):
        """Adds a mesh, and a node of the scene that shows it. Returns the node's index."""
        mesh = self.add("meshes", {"name": name, "primitives": list(primitives)})
        index = self.add("nodes", {"name": name, "mesh": mesh, **node})
        self.json["scenes"][0]["nodes"].append(index)
        return index

    def save(self, path, embed=False):
        """A .gltf gets a .bin beside it, unless `embed`. Any other extension is a GLB."""
        path, data = Path(path), bytes(self.buffers[0])
        path.parent.mkdir(parents=True, exist_ok=True)
        buffer = {"byteLength": len(data)}
        self.json["buffers"] = [buffer]
        if path.suffix.lower() != ".gltf":
            text, data = padded(json.dumps(self.json).encode(), b" "), padded(data)
            header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text),
                                 b"JSON")
            path.write_bytes(header + text + struct.pack("<I4s", len(data), b"BIN") + data)
            return path
        if embed:
            buffer["uri"] = "data:application/gltf-buffer;base64," + base64.b64encode(data).decode()
        else:
            buffer["uri"] = quote(path.stem + ".bin")
            path.with_suffix(".bin").write_bytes(data)
        path.write_text(json.dumps(self.json, indent=1))
        return path


def write_glb(path, indices=None, **attributes):
    """One mesh of one primitive: write_glb("a.glb", faces, POSITION=points, NORMAL=normals)."""
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(indices, **attributes))
    return gltf.save(path)


def png():
    data = io.BytesIO()
    Image.new("RGB", (2, 2), "red").save(data, "PNG")
    return data.getvalue()


def awkward(seed=1):
    """Shared, interleaved, quantised and sparse accessors, under every mode."""
    random = np.random.default_rng(seed)
    count = 30
    gltf = Gltf()
    mixed = random.random((count, 5), np.float32)
    view = gltf.add_view(mixed.tobytes(), byteStride=20)
    sparse = gltf.add("accessors", {
        "componentType": 5126, "type": "VEC3", "count": count, "min": [0] * 3, "max": [1] * 3,
        "sparse": {"count": 15, "values": {"bufferView": gltf.add_view(np.ones(45, "f").tobytes())},
                   "indices": {"bufferView": gltf.add_view(bytes(range(0, count, 2))),
                               "componentType": 5121}}})
    shared = {"POSITION": gltf.add_accessor(mixed[:, :3], bufferView=view),
              "TEXCOORD_0": gltf.add_accessor(mixed[:, 3:], bufferView=view, byteOffset=12),
              "_MARK": gltf.add_accessor(random.integers(0, 255, (count, 3), np.uint8)),
              "targets": [{"POSITION": sparse}, {"POSITION": sparse},
                          {"POSITION": gltf.add_accessor(random.random((count, 3)))}]}
    faces = [random.permutation(count)[:3] for _ in range(41)]
    gltf.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {
        "index": gltf.add_texture(png())}}, "extras": {"kept": [0.1, 1e-30, "\0\u9854"]}})
    gltf.add_mesh(gltf.primitive(np.uint8(faces), material=0, **shared),
                  gltf.primitive(np.uint16([3, 4]), mode=1, **shared),
                  gltf.primitive(mode=STRIP, **shared),
                  gltf.primitive(np.arange(9), mode=FAN, **shared), gltf.primitive(**shared))
    gltf.add_mesh(gltf.primitive(faces, **shared), name="twin")
    return gltf


def validator_errors(*paths):
    """For each file, the errors that Khronos's validator finds: `code`, `message`, `pointer`."""
    return json.loads(project.node("gltf_validator.js", *paths))


def assert_valid(*paths):
    for path, errors in zip(paths, validator_errors(*paths)):
        assert not errors, f"{path}: {errors[:3]}"
