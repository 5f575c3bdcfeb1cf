"""Runs inside Blender: answers each model's path with what it holds, as held.py describes."""
import base64
import json
import sys
from pathlib import Path

import bpy
import numpy as np

# Blender's glTF importer turns every mesh from +Y up to +Z up. This turns it back.
TO_GLTF = np.float32([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
# It gives this to a mesh that has colours and no material.
STAND_IN_MATERIAL = "DefaultMaterial"


def column(items, name, width, kind=np.float32):
    values = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def encoded(values):
    return base64.b64encode(np.ascontiguousarray(values)).decode()


def surface(mesh, is_fbx):
    turn = np.eye(3, dtype=np.float32) if is_fbx else TO_GLTF
    vertices = column(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
    found = {"position": column(mesh.vertices, "co", 3)[vertices] @ turn,
             "normal": column(mesh.corner_normals, "vector", 3) @ turn}
    for number, layer in enumerate(mesh.uv_layers):
        found[f"uv{number}"] = column(layer.uv, "vector", 2)
    if mesh.color_attributes:
        layer = mesh.color_attributes[0]
        # The FBX importer takes colours for sRGB, so that view of them has the file's numbers.
        colors = column(layer.data, "color_srgb" if is_fbx else "color", 4)
        found["color"] = colors[vertices] if layer.domain == "POINT" else colors
    if mesh.uv_layers and column(mesh.polygons, "loop_total", 1, np.int32).max() <= 4:
        mesh.calc_tangents(uvmap=mesh.uv_layers[0].name)  # it takes only triangles and quads
        found["tangent"] = np.hstack([column(mesh.loops, "tangent", 3) @ turn,
                                      column(mesh.loops, "bitangent_sign", 1)])
    return {"indices": encoded(column(mesh.loop_triangles, "loops", 3, np.int32)),
            **{name: [values.shape[1], encoded(values)] for name, values in found.items()}}


def describe(path):
    data, is_fbx = bpy.data, path.endswith(".fbx")
    data.batch_remove([*data.objects, *data.meshes, *data.armatures, *data.materials,
                       *data.images, *data.actions])
    try:
        if is_fbx:
            bpy.ops.wm.fbx_import(filepath=path)
        else:
            bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True,
                                      guess_original_bind_pose=False)
    except RuntimeError as error:
        return {"error": str(error)}
    meshes = [mesh for mesh in data.meshes if mesh.polygons]
    return {"bones": [bone.name for armature in data.armatures for bone in armature.bones],
            "shapes": [key.name for mesh in meshes if mesh.shape_keys
                       for key in mesh.shape_keys.key_blocks[1:]],
            "materials": [material.name for material in data.materials
                          if material.name != STAND_IN_MATERIAL],
            "textures": [list(image.size) for image in data.images if image.size[0] > 0],
            "meshes": [[surface(mesh, is_fbx)] for mesh in meshes]}


request, answer = map(Path, sys.argv[-2:])
answer.write_text(json.dumps(list(map(describe, json.loads(request.read_text())))))
