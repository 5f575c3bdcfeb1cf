"""toonbake in Blender. The library does every bake; this passes meshes to it and back."""
import bpy

from . import operators

CLASSES = (operators.BakeOutline, operators.BakeNormals, operators.DrawFace, operators.Panel)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)


def unregister() -> None:
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
