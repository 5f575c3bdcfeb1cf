"""The buttons, in the sidebar of the 3D view."""
from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty

from . import bakes, face, library


def _selected_meshes(context: Any) -> list[Any]:
    return [each for each in context.selected_objects if each.type == "MESH" and each.data.loops]


def _strength(name: str, default: float) -> Any:
    return FloatProperty(name=name, default=default, min=0, max=1, subtype="FACTOR")


class _Bake(bpy.types.Operator):
    """Each subclass has `bake`, which returns the library's answer and a line for the user."""

    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select the character's meshes, in Object Mode")
        return context.mode == "OBJECT" and bool(_selected_meshes(context))

    def execute(self, context: Any) -> set[str]:
        try:
            answer, line = self.bake(context, _selected_meshes(context))
        except library.Refusal as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        for warning in answer["warnings"]:
            self.report({"WARNING"}, warning["message"])
        self.report({"INFO"}, line)
        return {"FINISHED"}


class BakeOutline(_Bake):
    """Bake smoothed outline normals into a colour attribute, so that the line does not tear"""

    bl_idname = "toonbake.outline"
    bl_label = "Bake Outline"
    __annotations__ = {
        "across_meshes": BoolProperty(name="Across Meshes",
                                      description="Close the line between meshes, as at a neck"),
        "auto_width": BoolProperty(name="Automatic Width",
                                   description="Thin the line in alpha where it makes stray ink"),
    }

    def bake(self, _: Any, objects: list[Any]) -> tuple[dict[str, Any], str]:
        return (bakes.outline(objects, self.across_meshes, self.auto_width),
                f"Baked '{bakes.OUTLINE}'. Export it as the first colour attribute, and as Linear")


class BakeNormals(_Bake):
    """Bake custom normals that give clean toon shadows on the face and the hair"""

    bl_idname = "toonbake.normals"
    bl_label = "Bake Toon Normals"
    __annotations__ = {"face": _strength("Face", 1), "hair": _strength("Hair", 1),
                       "cloth": _strength("Cloth", 0)}

    def bake(self, _: Any, objects: list[Any]) -> tuple[dict[str, Any], str]:
        return bakes.normals(objects, self.face, self.hair, self.cloth), "Baked custom normals"


class DrawFace(_Bake):
    """Draw the face's shadow map, with a node group that follows the head and the sun"""

    bl_idname = "toonbake.face"
    bl_label = "Draw Face Shadow"
    __annotations__ = {
        "style": EnumProperty(name="Style", items=[
            (name, name.title(), "") for name in ("rembrandt", "soft", "flat")]),
        "size": IntProperty(name="Size", default=1024, min=64, max=8192, subtype="PIXEL"),
    }

    def bake(self, context: Any, objects: list[Any]) -> tuple[dict[str, Any], str]:
        answer, unlinked = face.draw(context.scene, objects, self.style, self.size)
        if unlinked:
            return answer, f"Drew the face. Link its node group yourself in {', '.join(unlinked)}"
        return answer, "Drew the face. Turn the sun to see its shadow move"


class Panel(bpy.types.Panel):
    bl_idname = "VIEW3D_PT_toonbake"
    bl_label = "toonbake"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "toonbake"

    def draw(self, _: Any) -> None:
        for each in (DrawFace, BakeNormals, BakeOutline):
            self.layout.operator(each.bl_idname)
