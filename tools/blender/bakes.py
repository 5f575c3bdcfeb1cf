"""The bakes into a mesh: outline directions as a colour attribute, and custom normals."""
from typing import Any

import numpy as np

from . import exchange, library

OUTLINE = "toonbake outline"
UNBAKED = (0.5, 0.5, 1, 1)  # along the shading normal, at the full width


def _store_outline(mesh: Any, colors: exchange.Array, keep_width: bool) -> None:
    """The attribute is our own, so no painted colour is touched."""
    colors[np.isnan(colors[:, 0])] = UNBAKED
    attribute = mesh.color_attributes.get(OUTLINE)
    if attribute and (attribute.domain, attribute.data_type) != ("CORNER", "FLOAT_COLOR"):
        raise library.Refusal(f"The colour attribute '{OUTLINE}' of {mesh.name} was converted; "
                              "rename or remove it")
    if attribute and keep_width:
        colors[:, 3] = exchange.values_of(attribute.data, "color", 4)[:, 3]
    attribute = attribute or mesh.color_attributes.new(OUTLINE, "FLOAT_COLOR", "CORNER")
    attribute.data.foreach_set("color", colors.ravel())
    if len(mesh.color_attributes) == 1:
        mesh.color_attributes.active_color_name = OUTLINE
        mesh.color_attributes.default_color_name = OUTLINE
    mesh.update()


def outline(objects: list[Any], across_meshes: bool, auto_width: bool) -> dict[str, Any]:
    """Without `auto_width`, the width in an earlier bake's alpha stays."""
    meshes = exchange.meshes_of(objects)
    with exchange.exported(objects, as_character=auto_width) as model:
        baked = model.with_name("baked.glb")
        answer = library.run("outline", input=model, output=baked, target="liltoon",
                             across_meshes=across_meshes, width="auto" if auto_width else None)
        for mesh, colors in zip(meshes, exchange.read_corners(baked, meshes, "COLOR_0", 4)):
            _store_outline(mesh, colors, keep_width=not auto_width)
            mesh["toonbake across meshes"] = across_meshes
    return answer


def normals(objects: list[Any], face: float, hair: float, cloth: float) -> dict[str, Any]:
    """An outline is stored relative to the normals, so one that was baked is baked again."""
    meshes = exchange.meshes_of(objects)
    with exchange.exported(objects, as_character=True) as model:
        baked = model.with_name("baked.glb")
        answer = library.run("normals", input=model, output=baked, face=face, hair=hair,
                             cloth=cloth)
        columns = [exchange.read_corners(path, meshes, name, 3)
                   for path, name in ((model, "POSITION"), (model, "NORMAL"), (baked, "NORMAL"))]
    for mesh, positions, before, after in zip(meshes, *columns):
        changed = (np.abs(after - before) > 0).any(1)
        if changed.any():
            turned = exchange.normals_in_mesh_space(mesh, positions, after)[changed]
            own = exchange.values_of(mesh.corner_normals, "vector", 3)
            own[changed] = turned / np.linalg.norm(turned, axis=1, keepdims=True)
            mesh.shade_smooth()  # a flat face ignores custom normals
            mesh.normals_split_custom_set(own)
    outlined = [each for each in objects if OUTLINE in each.data.color_attributes]
    if outlined:
        across = any(each.data.get("toonbake across meshes") for each in outlined)
        outline(outlined, across_meshes=across, auto_width=False)
    return answer
