"""Runs in Blender: installs the extension from its zip, and uses each button on one character."""
import json
import math
import os
import shlex
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

OUTLINE = "toonbake outline"
PICTURE_SIDE = 160


def values(items, name, width, kind="f4"):
    found = np.empty(len(items) * width, kind)
    items.foreach_get(name, found)
    return found.reshape(-1, width)


def load(path):
    for each in list(bpy.data.objects):
        bpy.data.objects.remove(each)
    bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True)
    for each in bpy.data.objects:
        each.select_set(each.type == "MESH")


def meshes():
    return [each.data for each in sorted(bpy.data.objects, key=lambda each: each.name)
            if each.type == "MESH"]


def normals():
    return np.concatenate([values(mesh.corner_normals, "vector", 3) for mesh in meshes()])


def directions():
    """The colours, decoded in Blender's own tangent frames."""
    found = []
    for mesh in meshes():
        mesh.calc_tangents()
        frame = np.stack([values(mesh.loops, name, 3)
                          for name in ("tangent", "bitangent", "normal")], 1)
        stored = values(mesh.color_attributes[OUTLINE].data, "color", 4)[:, :3] * 2 - 1
        found.append(np.einsum("ij,ijk->ik", stored, frame))
    return np.concatenate(found)


def render(path, azimuth, turn):
    """The face from its front, with the head turned about the vertical by `turn` degrees."""
    scene = bpy.context.scene
    head = next(each for each in bpy.data.objects if each.name.startswith("toonbake head"))
    if head.parent_bone:
        bone = head.parent.pose.bones[head.parent_bone]
        rest = (head.parent.matrix_world @ bone.bone.matrix_local).to_quaternion()
        spin = Matrix.Rotation(math.radians(turn), 3, "Z").to_quaternion()
        bone.rotation_quaternion = rest.inverted() @ spin @ rest
    bpy.data.objects["Sun"].rotation_euler = (math.pi / 2, 0, math.radians(azimuth))
    if not scene.camera:
        scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
        scene.collection.objects.link(scene.camera)
        scene.camera.parent, scene.camera.location = head, (0, -0.3, 6)
        scene.camera.data.type = "ORTHO"
        scene.camera.data.ortho_scale = 2.6 * head.scale.x
    scene.render.engine = "BLENDER_EEVEE"
    scene.eevee.taa_render_samples = 1
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x = scene.render.resolution_y = PICTURE_SIDE
    scene.render.filepath = path
    bpy.ops.render.render(write_still=True)


def let_python_start():
    """The installer starts Blender's Python. An unpacked one needs the loader that Blender had."""
    words = Path("/proc/self/cmdline").read_text().split("\0")
    if words[1] == "--library-path":
        script = Path("python").resolve()
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*words[:3], sys.executable])} "$@"\n')
        script.chmod(0o755)
        sys.executable = str(script)


def main(request):
    let_python_start()
    bpy.ops.preferences.extension_repo_add(name="test", type="LOCAL", use_custom_directory=True,
                                           custom_directory=request["folder"])
    repository = bpy.context.preferences.extensions.repos[-1].module
    bpy.ops.extensions.package_install_files(filepath=request["zip"], repo=repository,
                                             enable_on_install=True)
    arrays = {}
    for name in ("smoothed", "shaded"):
        load(request[name])
        arrays[name] = normals()
    load(request["model"])
    arrays["original"] = normals()
    bpy.ops.ed.undo_push()
    bpy.ops.toonbake.outline("EXEC_DEFAULT", True)
    arrays["outline"] = directions()
    bpy.ops.toonbake.normals("EXEC_DEFAULT", True)
    arrays["normals"], arrays["outline after normals"] = normals(), directions()
    bpy.ops.ed.undo()
    arrays["undone"] = normals()
    bpy.ops.ed.undo()
    left = [attribute.name for mesh in meshes() for attribute in mesh.attributes
            if "toonbake" in attribute.name.lower()]
    np.savez("arrays.npz", **arrays)
    bpy.ops.toonbake.face(size=512)
    for name, (azimuth, turn) in request["pictures"].items():
        render(os.path.abspath(name), azimuth, turn)
    return {"left after undo": left}


with open(sys.argv[-2]) as file:
    ANSWER = main(json.load(file))
with open(sys.argv[-1], "w") as file:
    json.dump(ANSWER, file)
