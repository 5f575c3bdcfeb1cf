"""A drawn face map as an image in the file, with the objects that its node group follows."""
from typing import Any

import bpy
from mathutils import Matrix

from . import exchange, face_nodes, library

HEAD = "toonbake head"


def _packed_image(name: str, data: bytes) -> Any:
    image = bpy.data.images.new(name, 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    image.colorspace_settings.name = "Non-Color"
    return image


def _sun(scene: Any) -> Any:
    for each in scene.objects:
        if each.type == "LIGHT" and each.data.type == "SUN":
            return each
    sun = bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN"))
    sun.rotation_euler = (1.2, 0, 1.2)  # low, and from the side, so that the shapes show
    scene.collection.objects.link(sun)
    return sun


def _head(scene: Any, owner: Any, frame: dict[str, Any], bone_name: str | None) -> Any:
    """An empty in the face's frame, which follows the head's bone or else the mesh."""
    axes = [exchange.to_blender(frame[name]) for name in ("x", "y", "z")]
    world = Matrix(axes).transposed().to_4x4()
    world.translation = exchange.to_blender(frame["origin"])
    rig = owner.find_armature()
    bone = rig.data.bones.get(bone_name or "") if rig else None
    parent = rig if bone else owner
    head = next((each for each in parent.children if each.name.startswith(HEAD)), None)
    if not head:
        head = bpy.data.objects.new(HEAD, None)
        scene.collection.objects.link(head)
    head.parent = parent
    at_rest = parent.matrix_world
    if bone:
        head.parent_type, head.parent_bone = "BONE", bone.name
        at_rest = at_rest @ bone.matrix_local @ Matrix.Translation((0, bone.length, 0))
    head.matrix_parent_inverse = at_rest.inverted()
    head.matrix_basis = world
    return head


def draw(scene: Any, objects: list[Any], style: str, size: int) -> tuple[dict[str, Any], list[str]]:
    """Returns the library's answer, and the materials in which the user must link the group."""
    with exchange.exported(objects, as_character=True) as model:
        path = model.with_name("face.png")
        answer = library.run("face draw", input=model, output=path, style=style, size=size,
                             target="two-sided")
        found = library.run("inspect", input=model)
        data = path.read_bytes()
    names = found["face"]["materials"]
    owners = [each for each in objects
              if any(slot.name in names for slot in each.material_slots)] or objects
    head = _head(scene, owners[0], answer["frame"], found["face"].get("bone"))
    group = face_nodes.make_group(_packed_image(f"{owners[0].name} face map", data),
                                  owners[0].data.uv_layers[0].name, head, _sun(scene))
    materials = [bpy.data.materials[name] for name in names if name in bpy.data.materials]
    if not materials:
        group.use_fake_user = True
        return answer, ["a material for the face"]
    return answer, [each.name for each in materials if not face_nodes.wire(each, group)]
