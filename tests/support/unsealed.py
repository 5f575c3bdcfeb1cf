"""Models compared without their seals. A seal lists the textures that its own run copied, so it
differs between a first bake and a second that changes nothing."""
import re
from pathlib import Path

import fbx_files
from gltf_files import Gltf
from pmx_files import read_pmx

SEAL = r"toonbake-seal=\w+:\w+( \+\w+)*"


def _fbx_nodes(node):
    sealed = node.name == "Toonbake" and re.match(SEAL, str(node.value))
    return node.name, None if sealed else node.raw, [_fbx_nodes(child) for child in node.children]


def contents(path):
    suffix = Path(path).suffix.lower()
    if suffix == ".fbx":
        return _fbx_nodes(fbx_files.read(path))[2]
    if suffix in (".obj", ".pmx"):
        text = Path(path).read_text("latin-1") if suffix == ".obj" else repr(read_pmx(path))
        return re.sub(SEAL, "", text)
    gltf = Gltf(path)
    count = len(gltf.json.get("accessors", []))
    rest = {key: value for key, value in gltf.json.items() if key != "asset"}
    return rest, [gltf.accessor(i).tobytes() for i in range(count)]


def same_model(first, second):
    return contents(first) == contents(second)
