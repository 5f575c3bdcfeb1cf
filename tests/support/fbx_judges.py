"""Judges of FBX files: Autodesk's SDK, Blender, and a comparison of nodes."""
import json
import shutil
import subprocess
from pathlib import Path

import numpy as np

import fbx_files
import project
from gltf_files import Gltf

CORPUS = [path for path in project.corpus_files("**/*.fbx") if "_6100_" not in path.name]
VERSION_6 = project.corpus_files("fbx/*_6100_*.fbx")
REFERENCES = ("RelativeFilename", "RelPath")
ABSOLUTE = ("Filename", "FileName", "Path")


def sdk(path):
    """The glTF that the SDK makes of a file. It works in the current folder."""
    program = Path("FBX2glTF").resolve()
    if not program.exists():  # the npm package ships it without the permission to execute
        shutil.copyfile(project.NODE_MODULES / "fbx2gltf/bin/Linux/FBX2glTF", program)
        program.chmod(0o755)
    subprocess.run([program, "--binary", "--fbx-temp-dir", ".", "--input", path, "--output", "sdk"],
                   check=True, capture_output=True)
    return Gltf("sdk.glb")


def blender(paths):
    """For each file, what fbx_in_blender.py finds. One process reads them all."""
    script = Path(__file__).with_name("fbx_in_blender.py")
    subprocess.run(["blender", "--background", "--factory-startup", "--python-exit-code", "1",
                    "--python", script, "--", "blender.json", *paths],
                   check=True, capture_output=True)
    return json.loads(Path("blender.json").read_text())


def posed_corners(path):
    """Where the library puts the corners of each node's mesh, by the node's number."""
    lines = subprocess.run([project.BUILD / "tests/support/posed_positions", path], check=True,
                           capture_output=True, text=True).stdout.splitlines()
    return {int(number): np.array(numbers, float).reshape(-1, 3)
            for number, *numbers in map(str.split, lines)}


def _rotation(x, y, z, w):
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * (w * cross + cross @ cross) / (x * x + y * y + z * z + w * w)


def _world_matrices(gltf):
    worlds = {}

    def place(index, outer):
        node = gltf.json["nodes"][index]
        local = np.eye(4)
        local[:3, :3] = _rotation(*node.get("rotation", [0, 0, 0, 1])) * node.get("scale", 1)
        local[:3, 3] = node.get("translation", 0)
        worlds[index] = outer @ local
        for child in node.get("children", []):
            place(child, worlds[index])
    for root in gltf.json["scenes"][0]["nodes"]:
        place(root, np.eye(4))
    return worlds


def gltf_world_positions(gltf):
    """All vertices, with morph weights and skins applied as the glTF specification says."""
    worlds, found = _world_matrices(gltf), [np.zeros((0, 3))]
    for index, node in enumerate(gltf.json["nodes"]):
        for primitive in gltf.primitives(node["mesh"]) if "mesh" in node else ():
            points = gltf.corners(primitive, "POSITION")
            for target, weight in enumerate(gltf.json["meshes"][node["mesh"]].get("weights", [])):
                points = points + weight * gltf.corners(primitive, "POSITION", target)
            matrices = np.broadcast_to(worlds[index], (len(points), 4, 4))
            if "skin" in node:
                skin = gltf.json["skins"][node["skin"]]
                binds = gltf.accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)
                joints = np.array([worlds[j] for j in skin["joints"]]) @ binds.transpose(0, 2, 1)
                weights = gltf.corners(primitive, "WEIGHTS_0")[..., None, None]
                blend = (joints[gltf.corners(primitive, "JOINTS_0")] * weights).sum(1)
                matrices = np.where(weights.sum(1) > 0, blend, matrices)
            found.append(np.einsum("nij,nj->ni", matrices[:, :3, :3], points) + matrices[:, :3, 3])
    return np.concatenate(found)


def set_distance(a, b):
    """The farthest that a row of either array is from all rows of the other."""
    from scipy.spatial import cKDTree  # here, since tests/cli imports this module without SciPy
    a, b = np.unique(a, axis=0), np.unique(b, axis=0)
    return max(cKDTree(a).query(b)[0].max(), cKDTree(b).query(a)[0].max())


def _is_ours(node, kinds):
    if node.name == "Toonbake" and node.value.startswith("toonbake-seal"):
        return True
    if node.name == "LayerElement":
        return (node["Type"].value, node["TypedIndex"].value) in kinds
    if node.name == "Layer":
        return all(_is_ours(entry, kinds) for entry in node.all("LayerElement"))
    return node.name.startswith("LayerElement") and (node.name, node.value) in kinds


def _is_reference(node):
    """A relative file name, which follows an output to another folder. Some exporters put one
    where the absolute name belongs."""
    label = node.value if node.name == "P" else node.name
    return label in REFERENCES or (label in ABSOLUTE and str(node.values[-1]).startswith(".."))


def _others(node, kinds):
    return (node.name, None if _is_reference(node) else node.raw,
            [_others(child, kinds) for child in node.children if not _is_ours(child, kinds)])


def assert_kept(source, output, *ours):
    """Every node has the same bytes, but for relative file names and the layer elements `ours`,
    given as ("Color", 0). A binary footer keeps its id, its ending and its alignment."""
    kinds = {("LayerElement" + kind, number) for kind, number in ours}
    before, after = fbx_files.read(source), fbx_files.read(output)
    assert _others(before, kinds)[2] == _others(after, kinds)[2]
    if before.raw:
        assert (before.raw[:16], before.raw[-140:]) == (after.raw[:16], after.raw[-140:])
        assert not any(after.raw[16:-140]) and 5 <= len(after.raw[16:-140]) <= 20
        assert Path(source).stat().st_size % 16 == Path(output).stat().st_size % 16


def meshes(path):
    return [node for node in fbx_files.read(path)["Objects"].all("Geometry")
            if node.values[2] == "Mesh"]
