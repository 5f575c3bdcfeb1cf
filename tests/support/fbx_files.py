"""Reads and writes FBX nodes, binary and ASCII, sharing no code with the product.

    write_mesh("a.fbx", positions, faces, normals=n, uvs=[uv], text=False)
    geometry = read("a.fbx")["Objects"]["Geometry"]
    colors = corner_values(geometry, "Color")
"""
import re
import struct
import zlib
from pathlib import Path

import numpy as np

MAGIC = b"Kaydara FBX Binary  \0\x1a"
SCALARS = {"Y": "h", "C": "B", "I": "i", "F": "f", "D": "d", "L": "q"}
ARRAYS = {"f": "f4", "d": "f8", "l": "i8", "i": "i4", "b": "u1"}
# Autodesk's SDK demands a FileId, a CreationTime and a footer id that belong together.
FILE_ID = bytes.fromhex("28b32aebb624ccc2bfc8b02aa92bfcf1")
CREATION_TIME = "1970-01-01 10:00:00:000"
FOOTER_ID = bytes.fromhex("fabcab09d0c8d466b176fb831cf7267e")
FOOTER_MAGIC = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
# For each kind of layer: the array of values, the array of indices, and a value's width.
LAYERS = {"Normal": ("Normals", "NormalsIndex", 3), "Tangent": ("Tangents", "TangentsIndex", 3),
          "Binormal": ("Binormals", "BinormalsIndex", 3), "Color": ("Colors", "ColorIndex", 4),
          "UV": ("UV", "UVIndex", 2)}


class Id(int):
    """An object's id, which a binary file holds in 64 bits."""


class Node:
    """`values` are numbers, str, bytes and numpy arrays. `raw` is their bytes in the file read."""

    def __init__(self, name, *values, children=(), raw=b""):
        self.name, self.values, self.children, self.raw = name, list(values), list(children), raw

    def all(self, name):
        return [child for child in self.children if child.name == name]

    def __getitem__(self, name):
        return self.all(name)[0]

    @property
    def value(self):
        return self.values[0]

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


def _read_values(data, at, count, order):
    for _ in range(count):
        kind = chr(data[at])
        at += 1
        if kind in SCALARS:
            yield struct.unpack_from(order + SCALARS[kind], data, at)[0]
            at += struct.calcsize(SCALARS[kind])
        elif kind in "SR":
            size, = struct.unpack_from(order + "I", data, at)
            text = data[at + 4:at + 4 + size]
            yield text.decode(errors="surrogateescape") if kind == "S" else text
            at += 4 + size
        else:
            length, packed, size = struct.unpack_from(order + "III", data, at)
            body = data[at + 12:at + 12 + size]
            array = np.frombuffer(zlib.decompress(body) if packed else body, order + ARRAYS[kind])
            assert len(array) == length
            yield array
            at += 12 + size


def _read_binary(data, at, end, header):
    """Returns the nodes from `at` to a null record or to `end`, and where they stop."""
    nodes = []
    while at < end:
        stop, count, size, name_size = header.unpack_from(data, at)
        at += header.size
        if stop == 0:
            break
        name = data[at:at + name_size].decode()
        at += name_size
        children, after = _read_binary(data, at + size, stop, header)
        assert after == stop, f"the end offset of {name} is wrong"
        nodes.append(Node(name, *_read_values(data, at, count, header.format[0]),
                          children=children, raw=data[at:at + size]))
        at = stop
    return nodes, at


TOKEN = re.compile(r';[^\n]*|\*(\d+)\s*\{\s*(?:a:)?([^}]*)\}|(\w+):|"([^"]*)"|([{}])|([^\s,{}"]+)')


def _read_text(text):
    root = Node("")
    stack = [root]
    for token in TOKEN.finditer(text):
        length, numbers, name, string, brace, word = token.groups()
        if name:
            stack[-1].children.append(Node(name))
        elif brace == "{":
            stack.append(stack[-1].children[-1])
        elif brace:
            stack.pop()
        elif not token[0].startswith(";"):
            node = stack[-1].children[-1]
            node.raw += token[0].encode(errors="surrogateescape") + b","
            if length:
                array = np.array(numbers.split(",") if int(length) else [], dtype=float)
                assert len(array) == int(length)
                node.values.append(array)
            elif word and re.fullmatch(r"-?\d+", word):
                node.values.append(int(word))
            else:
                node.values.append(float(word) if word and word[0] in "-.0123456789"
                                   else word or string)
    assert stack == [root]
    return root


def read(path):
    """The root node. For a binary file its `raw` is the footer."""
    data = Path(path).read_bytes()
    if not data.startswith(MAGIC):
        return _read_text(data.decode("utf-8-sig", errors="surrogateescape"))
    order = "<>"[data[22]]
    version, = struct.unpack_from(order + "I", data, 23)
    header = struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB"))
    children, end = _read_binary(data, 27, len(data), header)
    return Node("", children=children, raw=data[end:])


def corner_vertices(geometry):
    indices = geometry["PolygonVertexIndex"].value.astype(np.int64)
    return np.where(indices < 0, ~indices, indices)


def corner_values(geometry, kind, number=0):
    """A row for each corner, from the `number`th layer element of a kind in LAYERS."""
    element = geometry.all("LayerElement" + kind)[number]
    values_name, indices_name, width = LAYERS[kind]
    values = element[values_name].value.reshape(-1, width)
    if element["ReferenceInformationType"].value != "Direct":
        values = values[element[indices_name].value.astype(np.int64)]
    ends = geometry["PolygonVertexIndex"].value < 0
    mapping = element["MappingInformationType"].value
    if mapping == "ByPolygonVertex":
        return values
    if mapping == "ByPolygon":
        return values[np.cumsum(ends) - ends]
    return values[np.zeros(len(ends), int) if mapping == "AllSame" else corner_vertices(geometry)]


def _pack_value(value, order, deflate):
    if isinstance(value, np.ndarray):
        kind = {"f8": "d", "f4": "f"}.get(value.dtype.str[1:], "i")
        body = value.astype(order + ARRAYS[kind]).tobytes()
        body = zlib.compress(body, 1) if deflate else body
        return kind.encode() + struct.pack(order + "III", value.size, deflate, len(body)) + body
    if isinstance(value, (str, bytes)):
        body = value.encode() if isinstance(value, str) else value
        kind = b"S" if isinstance(value, str) else b"R"
        return kind + struct.pack(order + "I", len(body)) + body
    kind = "L" if isinstance(value, Id) else "I" if isinstance(value, int) else "D"
    return kind.encode() + struct.pack(order + SCALARS[kind], value)


def _pack_nodes(out, nodes, header, deflate):
    for node in nodes:
        start = len(out)
        values = b"".join(_pack_value(value, header.format[0], deflate) for value in node.values)
        out += bytes(header.size) + node.name.encode()
        out += values
        if node.children or not node.values:
            _pack_nodes(out, node.children, header, deflate)
        header.pack_into(out, start, len(out), len(node.values), len(values), len(node.name))
    out += bytes(header.size)


def _print_value(value, indent):
    if isinstance(value, np.ndarray):
        numbers = value.ravel().tolist()
        spell = "%.15g," if value.dtype.kind == "f" else "%d,"
        rows = (numbers[at:at + 128] for at in range(0, len(numbers), 128))
        body = "\n".join(spell * len(row) % tuple(row) for row in rows)[:-1]
        return f"*{value.size} {{\n{indent}\ta: {body}\n{indent}}}"
    if isinstance(value, str):
        return '"' + "::".join(reversed(value.split("\0\1"))).replace('"', "&quot;") + '"'
    return repr(value)


def _print_nodes(nodes, indent=""):
    for node in nodes:
        yield f"{indent}{node.name}: " + ", ".join(_print_value(v, indent) for v in node.values)
        if node.children or not node.values:
            yield " {\n"
            yield from _print_nodes(node.children, indent + "\t")
            yield indent + "}"
        yield "\n"


def properties(values):
    """A Properties70 node from {name: number, text or three numbers}."""
    def row(name, value):
        if isinstance(value, str):
            return Node("P", name, "KString", "", "", value)
        if isinstance(value, int):
            return Node("P", name, "int", "Integer", "", value)
        if isinstance(value, float):
            return Node("P", name, "double", "Number", "", value)
        kind = name if name.startswith("Lcl") else "Color" if "Color" in name else "Vector3D"
        return Node("P", name, kind, "", "A", *map(float, value))
    return Node("Properties70", children=[row(*item) for item in values.items()])


def thing(kind, number, name, subkind="", values=None, children=()):
    """An entry of Objects, with the id `number` and the properties `values`."""
    family = {"Deformer": "Deformer" if subkind in ("Skin", "BlendShape") else "SubDeformer"}
    version = []
    if kind == "Model":
        version = [Node("Version", 232)]
        values = {"DefaultAttributeIndex": 0, "InheritType": 1, **(values or {})}
    return Node(kind, Id(number), f"{name}\0\1{family.get(kind, kind)}", subkind,
                children=[*version, *([properties(values)] if values else []), *children])


def layer_element(kind, values, indices=None, mapping="ByPolygonVertex", number=0, name=""):
    """`kind` is one of LAYERS, or "Material" with a slot for each polygon as `values`."""
    if kind == "Material":
        arrays = [Node("Materials", np.asarray(values, np.int32))]
    else:
        arrays = [Node(LAYERS[kind][0], np.asarray(values, float))]
        arrays += [] if indices is None else [Node(LAYERS[kind][1], np.asarray(indices, np.int32))]
    direct = indices is None and kind != "Material"
    return Node("LayerElement" + kind, number, children=[
        Node("Version", 101), Node("Name", name), Node("MappingInformationType", mapping),
        Node("ReferenceInformationType", "Direct" if direct else "IndexToDirect"), *arrays])


def geometry(number, positions, faces, elements=(), name="mesh"):
    """`faces` is an array with a row for each polygon, or a list of lists."""
    if isinstance(faces, np.ndarray):
        indices = faces.astype(np.int32)
        indices[:, -1] = ~indices[:, -1]
    else:
        indices = np.array([v for face in faces for v in (*face[:-1], ~face[-1])], np.int32)
    layers = [Node("Layer", layer, children=[Node("Version", 100)] + [
        Node("LayerElement", children=[Node("Type", element.name), Node("TypedIndex", layer)])
        for element in elements if element.value == layer])
        for layer in sorted({element.value for element in elements})]
    return thing("Geometry", number, name, "Mesh", children=[
        Node("Vertices", np.asarray(positions, float)), Node("PolygonVertexIndex", indices),
        Node("GeometryVersion", 124), *elements, *layers])


def write(path, objects, links, settings=None, text=False, version=7400, big_endian=False,
          deflate=True):
    """Writes a scene, in metres and Y up unless `settings` say otherwise. A link is (child id,
    parent id) or (child id, parent id, property), and the scene's root is 0."""
    axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0,
            "CoordAxisSign": 1, "UnitScaleFactor": 100.0, **(settings or {})}
    kinds = [node.name for node in objects]
    nodes = [
        Node("FBXHeaderExtension", children=[Node("FBXHeaderVersion", 1003),
                                             Node("FBXVersion", version)]),
        *([] if text else [Node("FileId", FILE_ID), Node("CreationTime", CREATION_TIME)]),
        Node("GlobalSettings", children=[Node("Version", 1000), properties(axes)]),
        Node("Documents", children=[Node("Count", 1), Node(
            "Document", Id(1 << 40), "", "Scene", children=[Node("RootNode", Id(0))])]),
        Node("Definitions", children=[Node("Version", 100), Node("Count", len(kinds))] + [
            Node("ObjectType", kind, children=[Node("Count", kinds.count(kind))])
            for kind in dict.fromkeys(kinds)]),
        Node("Objects", children=objects),
        Node("Connections", children=[
            Node("C", "OP" if rest else "OO", Id(child), Id(parent), *rest)
            for child, parent, *rest in links])]
    if text:
        title = f"; FBX {version // 1000}.{version // 100 % 10}.0 project file\n"
        Path(path).write_bytes((title + "".join(_print_nodes(nodes))).encode())
        return
    order = "<>"[big_endian]
    out = bytearray(MAGIC + bytes([big_endian]) + struct.pack(order + "I", version))
    _pack_nodes(out, nodes, struct.Struct(order + ("QQQB" if version >= 7500 else "IIIB")), deflate)
    out += FOOTER_ID
    out += bytes(16 - len(out) % 16 + 4) + struct.pack(order + "I", version)
    Path(path).write_bytes(out + bytes(120) + FOOTER_MAGIC)


def write_mesh(path, positions, faces, normals=None, uvs=(), colors=None, name="mesh", **options):
    """One mesh on one node, laid out as Maya and Blender do. `normals`, `colors` and each of `uvs`
    have a row for each vertex or for each corner. `options` are those of `write`."""
    corners = faces.ravel() if isinstance(faces, np.ndarray) else np.concatenate(faces)

    def indices(values):
        return np.arange(len(corners)) if len(values) == len(corners) else corners

    elements = []
    if normals is not None:
        elements.append(layer_element("Normal", np.asarray(normals)[indices(normals)]))
    if colors is not None:
        elements.append(layer_element("Color", colors, indices(colors), name="Col"))
    elements += [layer_element("UV", uv, indices(uv), number=n, name=f"map{n + 1}")
                 for n, uv in enumerate(uvs)]
    objects = [geometry(1, positions, faces, elements, name), thing("Model", 2, name, "Mesh")]
    write(path, objects, [(2, 0), (1, 2)], **options)


def write_rigged(path, **options):
    """Two quads, with two materials, a texture, a skin of two bones and a blend shape. Vertices 4
    and 5 follow the bone `tip`, which has moved up by 1 since it was bound at x = 2."""
    points = [(x, y, 0) for x in range(3) for y in range(2)]
    mesh = geometry(1, points, [[0, 2, 3, 1], [2, 4, 5, 3]], [
        layer_element("Normal", [(0, 0, 1)] * 6, mapping="ByVertice"),
        layer_element("UV", np.array(points)[:, :2] / 2, [0, 2, 3, 1, 2, 4, 5, 3], name="map1"),
        layer_element("Material", [0, 1], mapping="ByPolygon")])

    def cluster(number, vertices, x):
        link = np.eye(4)
        link[3, 0] = x
        return thing("Deformer", number, "cluster", "Cluster", children=[
            Node("Version", 100), Node("Indexes", np.array(vertices)),
            Node("Weights", np.ones(len(vertices))), Node("Transform", np.linalg.inv(link)),
            Node("TransformLink", link)])
    objects = [
        mesh, thing("Model", 2, "body", "Mesh"), thing("Model", 3, "root", "LimbNode"),
        thing("Model", 4, "tip", "LimbNode", {"Lcl Translation": (2, 1, 0)}),
        thing("Deformer", 5, "skin", "Skin"), cluster(6, [0, 1, 2, 3], 0), cluster(7, [4, 5], 2),
        thing("Deformer", 8, "shapes", "BlendShape"),
        thing("Deformer", 9, "bulge", "BlendShapeChannel", children=[
            Node("DeformPercent", 25.0), Node("FullWeights", np.array([100.0]))]),
        thing("Geometry", 10, "bulge", "Shape", children=[
            Node("Indexes", np.array([0])), Node("Vertices", np.array([0, 0, 2.0]))]),
        thing("Material", 11, "skin", values={"DiffuseColor": (0.5, 0.25, 1)}),
        thing("Material", 12, "cloth"),
        thing("Texture", 13, "cloth", children=[Node("FileName", "C:\\art\\maps\\cloth.png"),
                                                Node("RelativeFilename", "maps\\cloth.png")])]
    links = [(2, 0), (3, 0), (4, 3), (1, 2), (5, 1), (6, 5), (7, 5), (3, 6), (4, 7), (8, 1), (9, 8),
             (10, 9), (11, 2), (12, 2), (13, 12, "DiffuseColor")]
    write(path, objects, links, **options)


# The `options` for each way in which a file can be written.
FORMS = {"7400": {}, "7700": {"version": 7700}, "plain": {"deflate": False},
         "big-endian": {"big_endian": True, "version": 7500, "deflate": False},
         "ascii": {"text": True}}
