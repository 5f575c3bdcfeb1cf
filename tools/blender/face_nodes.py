"""The node group that reads a two-sided face map. Drivers give it the axes of the head and the sun,
and need no script to run."""
import math
from typing import Any

import bpy

NAME = "toonbake face"
SHADE = (0.8, 0.55, 0.58, 1)
SOFTNESS = 0.004  # of the map's range, which is 180 degrees


class _Builder:
    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def node(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        """Each input is a socket to link, or a value."""
        node = self.tree.nodes.new(kind)
        node.location = (200 * (len(self.tree.nodes) // 3), -220 * (len(self.tree.nodes) % 3))
        for name, value in settings.items():
            setattr(node, name, value)
        for socket, source in zip((each for each in node.inputs if each.enabled), inputs):
            if isinstance(source, bpy.types.NodeSocket):
                self.tree.links.new(source, socket)
            else:
                socket.default_value = source
        return node

    def value(self, kind: str, *inputs: Any, **settings: Any) -> Any:
        return next(each for each in self.node(kind, *inputs, **settings).outputs if each.enabled)

    def math(self, operation: str, *inputs: Any) -> Any:
        return self.value("ShaderNodeMath", *inputs, operation=operation)

    def mix(self, share: Any, first: Any, second: Any, blend: str = "MIX") -> Any:
        return self.value("ShaderNodeMix", share, first, second, data_type="RGBA", blend_type=blend)

    def axis(self, source: Any, column: int, label: str) -> Any:
        """An axis of an object in the world, as it moves."""
        node = self.node("ShaderNodeCombineXYZ", label=label)
        for row, socket in enumerate(node.inputs):
            driver = socket.driver_add("default_value").driver
            driver.type = "SUM"
            target = driver.variables.new().targets[0]
            target.id, target.data_path = source, f"matrix_world[{column}][{row}]"
        return self.value("ShaderNodeVectorMath", node.outputs[0], operation="NORMALIZE")


def _light_angle(build: _Builder, head: Any, sun: Any) -> Any:
    """From the head's forward axis, in radians, and positive toward the right of a front view."""
    to_sun = build.axis(sun, 2, "To the sun")
    across, ahead = (build.value("ShaderNodeVectorMath", to_sun, build.axis(head, column, label),
                                 operation="DOT_PRODUCT")
                     for column, label in ((0, "The head's left"), (2, "Ahead")))
    return build.math("ARCTAN2", across, ahead)


def make_group(image: Any, uv_map: str, head: Any, sun: Any) -> Any:
    """`head` has +Z ahead, and +X to the character's left."""
    group = bpy.data.node_groups.new(NAME, "ShaderNodeTree")
    for name, kind, value in (("Color", "Color", (1, 1, 1, 1)), ("Shade", "Color", SHADE),
                              ("Softness", "Float", SOFTNESS)):
        group.interface.new_socket(name, socket_type=f"NodeSocket{kind}").default_value = value
    for name, kind in (("Color", "Color"), ("Face", "Color"), ("Rest", "Color"), ("Lit", "Float")):
        group.interface.new_socket(name, in_out="OUTPUT", socket_type=f"NodeSocket{kind}")
    build = _Builder(group)
    color, shade, softness = build.node("NodeGroupInput").outputs[:3]
    texel = build.value("ShaderNodeTexImage", build.value("ShaderNodeUVMap", uv_map=uv_map),
                        image=image)
    this_side, other_side, on_face = build.node("ShaderNodeSeparateColor", texel).outputs
    angle = _light_angle(build, head, sun)
    last_lit = build.value("ShaderNodeMix", build.math("LESS_THAN", angle, 0), this_side,
                           other_side, data_type="FLOAT")
    margin = build.math("SUBTRACT", last_lit,
                        build.math("DIVIDE", build.math("ABSOLUTE", angle), math.pi))
    lit = build.value("ShaderNodeMapRange", margin, build.math("MULTIPLY", softness, -1), softness)
    shaded = build.mix(lit, build.mix(1, color, shade, "MULTIPLY"), color)
    black = (0, 0, 0, 1)
    build.node("NodeGroupOutput", build.mix(on_face, color, shaded),
               build.mix(on_face, black, shaded), build.mix(on_face, color, black), lit)
    return group


def _take_input(tree: Any, socket: Any, node: Any) -> None:
    """Gives our node whatever feeds `socket`."""
    node.inputs["Color"].default_value = socket.default_value
    for link in socket.links:
        tree.links.new(link.from_socket, node.inputs["Color"])


def wire(material: Any, group: Any) -> bool:
    """Puts the group in the material. False if the user must link it, since its shader is unknown.

    On a lit shader the face glows with its drawn shading, and takes no light besides."""
    tree = material.node_tree
    for node in tree.nodes:
        if node.type == "GROUP" and node.node_tree and node.node_tree.name.startswith(NAME):
            node.node_tree = group
            return bool(any(socket.is_linked for socket in node.outputs))
    node = tree.nodes.new("ShaderNodeGroup")
    node.node_tree = group
    shaders = {each.type: each for each in tree.nodes if any(s.is_linked for s in each.outputs)}
    lit = shaders.get("BSDF_PRINCIPLED")
    if lit and not lit.inputs["Emission Color"].is_linked:
        _take_input(tree, lit.inputs["Base Color"], node)
        tree.links.new(node.outputs["Rest"], lit.inputs["Base Color"])
        tree.links.new(node.outputs["Face"], lit.inputs["Emission Color"])
        lit.inputs["Emission Strength"].default_value = 1
    elif not lit and "EMISSION" in shaders:
        _take_input(tree, shaders["EMISSION"].inputs["Color"], node)
        tree.links.new(node.outputs["Color"], shaders["EMISSION"].inputs["Color"])
    else:
        return False
    node.location = (lit or shaders["EMISSION"]).location
    node.location.y += 260
    return True
