"""Runs inside Blender: imports FBX files and writes what it finds in each as JSON."""
import json
import sys

import bpy
import numpy

numpy.bool, numpy.float, numpy.int = bool, float, int  # old add-ons, new numpy


def mesh_facts(mesh):
    means = []
    for layer in mesh.color_attributes:
        values = numpy.zeros(4 * len(layer.data), numpy.float32)
        layer.data.foreach_get("color", values)
        means.append(values.reshape(-1, 4).mean(0, dtype=float).tolist())
    return {"corners": len(mesh.loops), "color_means": means,
            "uv_sets": [layer.name for layer in mesh.uv_layers],
            "shapes": len(mesh.shape_keys.key_blocks) if mesh.shape_keys else 0}


def facts(path):
    for kind in (bpy.data.objects, bpy.data.meshes, bpy.data.armatures, bpy.data.images):
        bpy.data.batch_remove(list(kind))
    try:
        bpy.ops.import_scene.fbx(filepath=path, colors_type="LINEAR", use_anim=False,
                                 use_image_search=False)
    except RuntimeError:
        return None
    return {"objects": sorted(item.name for item in bpy.data.objects),
            "bones": sum(len(armature.bones) for armature in bpy.data.armatures),
            "pictures": sorted(image.name for image in bpy.data.images if image.size[0] > 0),
            "meshes": [mesh_facts(mesh) for mesh in bpy.data.meshes]}


report, *paths = sys.argv[sys.argv.index("--") + 1:]
with open(report, "w") as stream:
    json.dump([facts(path) for path in paths], stream)
