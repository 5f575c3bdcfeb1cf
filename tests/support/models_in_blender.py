"""Runs inside Blender: imports glTF and OBJ files and writes what it finds in each as JSON."""
import json
import sys

import bpy
import numpy

numpy.bool = bool  # an old add-on, a new numpy


def facts(path):
    for kind in bpy.data.objects, bpy.data.meshes, bpy.data.armatures, bpy.data.images:
        bpy.data.batch_remove(list(kind))
    if path.endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=path)
    else:
        bpy.ops.import_scene.gltf(filepath=path, import_pack_images=False)
    meshes = bpy.data.meshes
    return {"objects": sorted(item.name for item in bpy.data.objects),
            "bones": sum(len(armature.bones) for armature in bpy.data.armatures),
            "pictures": sum(image.size[0] > 0 for image in bpy.data.images),
            "triangles": sum(len(mesh.loops) - 2 * len(mesh.polygons) for mesh in meshes),
            "shapes": sum(len(mesh.shape_keys.key_blocks) for mesh in meshes if mesh.shape_keys),
            "colored": all(len(mesh.color_attributes) > 0 for mesh in meshes)}


report, *paths = sys.argv[sys.argv.index("--") + 1:]
with open(report, "w") as stream:
    json.dump([facts(path) for path in paths], stream)
