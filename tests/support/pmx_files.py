"""Reads and writes PMX 2.x by its specification, apart from the C code.

A model is a dict of lists. One description of the layout serves both directions.
"""
import struct
from pathlib import Path

INDEX_KINDS = ("vertex", "texture", "material", "bone", "morph", "body")
MORPH_ENTRIES = {0: ("morph", "f"), 1: ("vertex", "3f"), 2: ("bone", "7f"),
                 8: ("material", "B28f"), 9: ("morph", "f"), 10: ("body", "B6f"),
                 **{kind: ("vertex", "4f") for kind in range(3, 8)}}
WEIGHTS = {0: (1, "0f"), 1: (2, "f"), 2: (4, "4f"), 3: (2, "10f"), 4: (4, "4f")}


class _Stream:
    """With `data` it reads into records, and without it writes from them."""

    def __init__(self, model, data=None):
        self.model, self.data, self.at, self.out = model, data, 0, bytearray()

    def values(self, record, key, layout, single=False):
        if self.data is None:
            self.out += struct.pack("<" + layout, *([record[key]] if single else record[key]))
            return
        values = struct.unpack_from("<" + layout, self.data, self.at)
        self.at += struct.calcsize("<" + layout)
        record[key] = values[0] if single else list(values)

    def value(self, record, key, layout):
        self.values(record, key, layout, single=True)

    def code(self, kind):
        size = self.model["sizes"][INDEX_KINDS.index(kind)]
        return ({1: "B", 2: "H"} if kind == "vertex" else {1: "b", 2: "h"}).get(size, "i")

    def count(self, known):
        box = {"count": known}
        self.value(box, "count", "i")
        return box["count"]

    def texts(self, record, *keys):
        encoding = "utf-8" if self.model["utf8"] else "utf-16-le"
        for key in keys:
            box = {"bytes": record.get(key, "").encode(encoding)}
            self.value(box, "bytes", f"{self.count(len(box['bytes']))}s")
            record[key] = box["bytes"].decode(encoding)

    def each(self, owner, key):
        records = owner.setdefault(key, [])
        records += [{} for _ in range(self.count(len(records)) - len(records))]
        return records


def _material(stream, material):
    stream.texts(material, "name", "english")
    for key, layout in ("diffuse", "4f"), ("specular", "4f"), ("ambient", "3f"):
        stream.values(material, key, layout)
    stream.value(material, "flags", "B")
    stream.values(material, "edge", "5f")
    stream.values(material, "maps", "2" + stream.code("texture") + "BB")
    stream.value(material, "toon", "B" if material["maps"][3] else stream.code("texture"))
    stream.texts(material, "memo")
    stream.value(material, "corners", "i")


def _bone(stream, bone):
    index = stream.code("bone")
    stream.texts(bone, "name", "english")
    stream.values(bone, "position", "3f")
    stream.value(bone, "parent", index)
    stream.values(bone, "layer_and_flags", "iH")
    flags = bone["layer_and_flags"][1]
    options = [(0x300, index + "f"), (0x400, "3f"), (0x800, "6f"), (0x2000, "i"),
               (0x20, index + "if")]
    stream.values(bone, "details", (index if flags & 1 else "3f")
                  + "".join(layout for bits, layout in options if flags & bits))
    for link in stream.each(bone, "links") if flags & 0x20 else ():
        stream.values(link, "link", index + "B")
        stream.values(link, "limits", "6f" if link["link"][1] else "0f")


def _walk(stream, model):
    stream.values(model, "signature", "4sfB")
    stream.value(model, "utf8", "B")
    stream.value(model, "extra_uvs", "B")
    stream.values(model, "sizes", "6B")
    stream.texts(model, "name", "english", "comment", "english_comment")
    for vertex in stream.each(model, "vertices"):
        for key, width in ("position", 3), ("normal", 3), ("uv", 2):
            stream.values(vertex, key, f"{width}f")
        stream.values(vertex, "extra", f"{4 * model['extra_uvs']}f")
        stream.value(vertex, "kind", "B")
        bones, weights = WEIGHTS[vertex["kind"]]
        stream.values(vertex, "skin", f"{bones}{stream.code('bone')}{weights}")
        stream.value(vertex, "edge", "f")
    count = stream.count(len(model.get("corners", [])))
    stream.values(model, "corners", f"{count}{stream.code('vertex')}")
    for texture in stream.each(model, "textures"):
        stream.texts(texture, "name")
    for material in stream.each(model, "materials"):
        _material(stream, material)
    for bone in stream.each(model, "bones"):
        _bone(stream, bone)
    for morph in stream.each(model, "morphs"):
        stream.texts(morph, "name", "english")
        stream.value(morph, "panel", "B")
        stream.value(morph, "kind", "B")
        kind, layout = MORPH_ENTRIES[morph["kind"]]
        for entry in stream.each(morph, "entries"):
            stream.value(entry, "index", stream.code(kind))
            stream.values(entry, "value", layout)


def read_pmx(path):
    """All after the morphs stays as bytes, under "rest"."""
    model = {}
    stream = _Stream(model, Path(path).read_bytes())
    _walk(stream, model)
    model["rest"] = stream.data[stream.at:]
    return model


def write_pmx(path, model):
    model = {"signature": [b"PMX ", 2.0, 8], "utf8": 0, "extra_uvs": 0, "sizes": [4] * 6,
             "rest": bytes(12), **model}
    stream = _Stream(model)
    _walk(stream, model)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(stream.out + model["rest"])
    return Path(path)


def pmx_vertex(position, normal=(0, 0, -1), uv=(0, 0), **members):
    return {"position": position, "normal": normal, "uv": uv, "extra": [], "kind": 0, "skin": [0],
            "edge": 1, **members}


def pmx_material(name, corners, **members):
    return {"name": name, "diffuse": [1, 1, 1, 1], "specular": [0, 0, 0, 5], "ambient": [0.4] * 3,
            "flags": 0, "edge": [0, 0, 0, 1, 1], "maps": [-1, -1, 0, 1], "toon": 0,
            "corners": corners, **members}


def pmx_bone(name, position, parent=-1):
    return {"name": name, "position": position, "parent": parent, "layer_and_flags": [0, 1],
            "details": [-1]}


def assert_pmx_kept(source, output):
    """All is the same but for extra UVs, our comment lines and texture paths. Morphs are compared
    by what they do to each corner."""
    def described(model):
        morphs = []
        for morph in model["morphs"]:
            if MORPH_ENTRIES[morph["kind"]][0] == "vertex":
                moves = {entry["index"]: entry["value"] for entry in morph["entries"]}
                morph = {**morph, "entries": [moves.get(vertex) for vertex in model["corners"]]}
            morphs.append(morph)
        corners = [{**model["vertices"][vertex], "extra": 0} for vertex in model["corners"]]
        return {**model, "vertices": 0, "corners": corners, "morphs": morphs, "extra_uvs": 0,
                "sizes": model["sizes"][1:], "textures": len(model["textures"]),
                "english_comment": model["english_comment"].split("\r\ntoonbake")[0]}
    assert described(read_pmx(source)) == described(read_pmx(output))
