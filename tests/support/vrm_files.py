"""Makes VRMs of either version from a glTF with MToon 1.0 materials, and projects around VRMs."""
import json

import numpy as np

from gltf_files import Gltf

BONES = ["hips", "spine", "head", *(side + limb for side in ("left", "right") for limb in (
    "UpperLeg", "LowerLeg", "Foot", "UpperArm", "LowerArm", "Hand"))]
MTOON = "VRMC_materials_mtoon"


def _humanoid(gltf):
    """The node of each bone that a VRM must have. Those that are missing are added."""
    known = {node.get("name"): index for index, node in enumerate(gltf.json["nodes"])}
    for name in BONES:
        if name not in known:
            known[name] = gltf.add("nodes", {"name": name})
            gltf.json["scenes"][0]["nodes"].append(known[name])
    return {name: known[name] for name in BONES}


def _turn_round(gltf):
    scene = gltf.json["scenes"][0]
    scene["nodes"] = [gltf.add("nodes", {"rotation": [0, 1, 0, 0], "children": scene["nodes"]})]


def make_current(gltf):
    gltf.json["extensionsUsed"] = ["VRMC_vrm", MTOON, "KHR_texture_transform"]
    gltf.json["extensions"] = {"VRMC_vrm": {
        "specVersion": "1.0",
        "humanoid": {"humanBones": {name: {"node": node}
                                    for name, node in _humanoid(gltf).items()}},
        "meta": {"name": "test", "authors": ["toonbake"],
                 "licenseUrl": "https://vrm.dev/licenses/1.0/"}}}
    return gltf


def _old_properties(material):
    toon = material.pop("extensions")[MTOON]
    base = material.get("pbrMetallicRoughness", {}).get("baseColorTexture")
    shade = np.power(toon.get("shadeColorFactor", [1, 1, 1]), 1 / 2.2)
    return {
        "name": material["name"], "shader": "VRM/MToon", "keywordMap": {}, "tagMap": {},
        "floatProperties": {"_OutlineWidthMode": int("outlineWidthFactor" in toon),
                            "_OutlineWidth": 100 * toon.get("outlineWidthFactor", 0)},
        "vectorProperties": {"_Color": [1, 1, 1, 1], "_ShadeColor": [*shade, 1]},
        "textureProperties": dict.fromkeys(["_MainTex", "_ShadeTexture"], base["index"])
        if base else {}}


def make_old(gltf):
    """VRM 0.x, which faces -Z."""
    bones = [{"bone": name, "node": node} for name, node in _humanoid(gltf).items()]
    _turn_round(gltf)
    gltf.json["extensionsUsed"] = ["VRM"]
    gltf.json["extensions"] = {"VRM": {
        "specVersion": "0.0", "meta": {}, "humanoid": {"humanBones": bones},
        "materialProperties": [_old_properties(each) for each in gltf.json["materials"]]}}
    return gltf


def migrated(path):
    """A VRM 0.x's meshes and base textures as a VRM 1.0, which faces +Z."""
    gltf = Gltf(path)
    old = gltf.json["extensions"]["VRM"]
    for bone in old["humanoid"]["humanBones"]:
        gltf.json["nodes"][bone["node"]]["name"] = bone["bone"]
    for material in gltf.json["materials"]:
        material["extensions"] = {MTOON: {"specVersion": "1.0"}}
    _turn_round(gltf)
    return make_current(gltf)


def wrapped(path, version):
    return {"0.x": make_old, "1.0": make_current}[version](Gltf(path))


def write_project(folder, model, **preview):
    folder.mkdir(parents=True, exist_ok=True)
    manifest = {"steps": [], "preview": {"input": model, **preview}}
    (folder / "toonbake.json").write_text(json.dumps(manifest, default=str))
    return folder / "toonbake.json"
