"""Runs in Blender: bakes a glTF's ambient occlusion with Cycles, from its first UV set.

The request has `model`, `material` (the one to bake), `distance`, and `bakes`. Each bake is a size,
a count of samples, a stride and a .npy file. It takes every stride-th face, so that a large map can
be sampled well and soon; strides must rise. The answer is the CPU seconds of each bake.
"""
import json
import sys
import time
from pathlib import Path

import bpy
import numpy as np

UNCOVERED = -1


def load(request):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=request["model"], disable_bone_shape=True)
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.use_adaptive_sampling = scene.cycles.use_denoising = False
    scene.world = bpy.data.worlds.new("world")
    scene.world.light_settings.distance = request["distance"]
    material = bpy.data.materials[request["material"]]
    for thing in scene.objects:
        thing.select_set(any(slot.material == material for slot in thing.material_slots))
    bpy.context.view_layer.objects.active = bpy.context.selected_objects[0]
    for each in bpy.data.materials:  # Cycles bakes into the selected image of every material.
        for node in each.node_tree.nodes:
            node.select = False
        each.node_tree.nodes.active = None
    nodes = material.node_tree.nodes
    nodes.active = nodes.new("ShaderNodeTexImage")
    nodes.active.select = True
    return nodes.active


def keep_faces(material, stride):
    """Moves the UVs of the material's other faces off the image."""
    for thing in bpy.context.selected_objects:
        uvs = thing.data.uv_layers[0].data
        for face in thing.data.polygons:
            if face.index % stride and thing.material_slots[face.material_index].name == material:
                for corner in face.loop_indices:
                    uvs[corner].uv = -1, -1


def bake(material, target, size, samples, stride, path):
    keep_faces(material, stride)
    target.image = bpy.data.images.new("occlusion", size, size, float_buffer=True, is_data=True)
    pixels = np.full(size * size * 4, UNCOVERED, np.float32)
    target.image.pixels.foreach_set(pixels)
    bpy.context.scene.cycles.samples = samples
    start = time.process_time()
    bpy.ops.object.bake(type="AO", margin=0, use_clear=False)
    seconds = time.process_time() - start
    target.image.pixels.foreach_get(pixels)
    np.save(path, pixels.reshape(size, size, 4)[::-1, :, 0])
    return seconds


def main():
    request = json.loads(Path(sys.argv[-2]).read_text())
    target = load(request)
    seconds = [bake(request["material"], target, *each) for each in request["bakes"]]
    Path(sys.argv[-1]).write_text(json.dumps(seconds))


main()
