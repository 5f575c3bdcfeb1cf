"""A small figure as an FBX, and the files that Unity keeps around one."""
import hashlib
import json
from pathlib import Path

import numpy as np
from PIL import Image

from fbx_files import Node, geometry, layer_element, thing, write
from heads import sheet

HEADER = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"
BUILT_IN = "0000000000000000f000000000000000"
MATERIALS = ("Face", "Hair", "Body")


def _ball(centre, radii, azimuths, latitudes, cells):
    s, t, triangles = sheet(cells, cells)
    turn = np.radians(azimuths[0] + s * (azimuths[1] - azimuths[0]))
    lift = np.radians(latitudes[0] + t * (latitudes[1] - latitudes[0]))
    normals = np.c_[np.sin(turn) * np.cos(lift), np.sin(lift), np.cos(turn) * np.cos(lift)]
    return normals * radii + centre, triangles, np.c_[s, 1 - t], normals


def write_figure(path, materials=MATERIALS, textures=None, cells=16, colors=None, mirrored=False,
                 **options):
    """Meshes Face, Hair and Body, 1.6 m tall, each with one of `materials`, which may be None or
    repeat. `textures` maps a material to the file that it names. `mirrored` lays the two halves of
    each mesh on the same texels."""
    shapes = {"Face": _ball((0, 1.48, 0), (0.1, 0.11, 0.1), (-100, 100), (50, -80), cells),
              "Hair": _ball((0, 1.48, -0.01), (0.12, 0.12, 0.12), (70, 290), (89, -50), cells),
              "Body": _ball((0, 0.69, 0), (0.15, 0.69, 0.12), (-180, 180), (89, -89), cells)}
    face = shapes["Face"][0]
    face[:, 2] += 0.02 * (1 - np.abs(face[:, 0]) / 0.02 - np.abs(face[:, 1] - 1.45) / 0.03).clip(0)
    objects, links, numbers = [], [], {}
    for i, (name, (points, triangles, uvs, normals)) in enumerate(shapes.items()):
        uvs = np.c_[np.abs(2 * uvs[:, 0] - 1), uvs[:, 1]] if mirrored else uvs
        elements = [layer_element("Normal", normals, mapping="ByVertice"),
                    layer_element("UV", uvs, triangles.ravel(), name="map1"),
                    layer_element("Material", [0], mapping="AllSame")]
        if colors is not None:
            elements.append(layer_element("Color", colors(points), triangles.ravel()))
        objects += [geometry(10 + i, points, triangles, elements, name),
                    thing("Model", 20 + i, name, "Mesh")]
        links += [(20 + i, 0), (10 + i, 20 + i)]
        if materials[i] is not None:
            links.append((numbers.setdefault(materials[i], 30 + i), 20 + i))
    for name, number in numbers.items():
        objects.append(thing("Material", number, name))
        if name in (textures or {}):
            objects.append(thing("Texture", number + 10, name,
                                 children=[Node("RelativeFilename", textures[name])]))
            links.append((number + 10, number, "DiffuseColor"))
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    write(path, objects, links, **options)
    return path


def guid(path):
    return hashlib.md5(str(path).encode()).hexdigest()


def write_text(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")
    return path


def write_meta(path, body=""):
    write_text(f"{path}.meta", f"fileFormatVersion: 2\nguid: {guid(path)}\n{body}")
    return path


def write_texture(path, pixels=(200, 120, 90), meta=True):
    """`pixels` is an array of codes, or one colour, which gets some shading."""
    if isinstance(pixels, tuple):
        shade = 0.75 + 0.25 * np.sin(np.arange(64 * 64).reshape(64, 64, 1) * 0.7)
        pixels = shade * np.array(pixels)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.rint(pixels).astype(np.uint8)).save(path)
    return write_meta(path) if meta else path


def face_map(side=128):
    """Codes that climb from left to right across an oval."""
    v, u = (np.mgrid[:side, :side] + 0.5) / side
    return np.where(((u - 0.5) / 0.4) ** 2 + ((v - 0.5) / 0.46) ** 2 < 1, (u - 0.1) / 0.8 * 255, 0)


def lightmap(codes, side=64):
    """A lightmap whose alpha is a stripe of each code."""
    pixels = np.zeros((side, side, 4))
    pixels[..., 1] = 128
    pixels[..., 3] = np.array(codes)[np.arange(side) * len(codes) // side]
    return pixels


def ramp(bands, rows=2):
    """An atlas whose bands each run from a dark colour of their own to white."""
    dark = np.array([[60 + 15 * i, 200 - 13 * i, 90 + 37 * (i % 3)] for i in range(bands)])
    lit = np.linspace(0, 1, 256)[None, :, None]
    return np.repeat(dark[:, None] * (1 - lit) + 255 * lit, rows, axis=0)


def reference(path, number=2100000):
    return f"{{fileID: {number}, guid: {guid(path)}, type: 2}}"


def write_model_meta(path, remaps=None, scale=1, file_scale=True, legacy=False, names=None):
    """`remaps` maps the model's materials to .mat files, and `names` its objects' ids to names."""
    entries = "".join(f"  - first:\n      type: UnityEngine:Material\n"
                      f"      assembly: UnityEngine.CoreModule\n      name: {json.dumps(name)}\n"
                      f"    second: {reference(file)}\n" for name, file in (remaps or {}).items())
    table = "".join(f"    {number}: {name}\n" for number, name in (names or {}).items())
    return write_meta(path, f"ModelImporter:\n  fileIDToRecycleName:\n{table}"
                      f"  externalObjects:\n{entries}  materials:\n"
                      f"    materialLocation: {int(not legacy)}\n  meshes:\n"
                      f"    globalScale: {scale}\n    useFileScale: {int(file_scale)}\n")


def write_material(path, textures=None, floats=None, colors=None, queue=-1, shader="toon.shader",
                   parent=None, old=False):
    """`shader` is a file, or the number of a built-in one. `old` is the form before Unity 2017."""
    def entries(values):
        if old:
            return "".join(f"      data:\n        first:\n          name: {name}\n        second:"
                           + value.replace("\n", "\n  ") + "\n" for name, value in values.items())
        return "".join(f"    - {name}:{value}\n" for name, value in values.items())

    maps = {name: f"\n        m_Texture: {reference(file, 2800000)}\n        "
                  "m_Scale: {x: 1, y: 1}\n        m_Offset: {x: 0, y: 0}"
            for name, file in (textures or {}).items()}
    numbers = {name: f" {value}" for name, value in (floats or {}).items()}
    tints = {name: " {r: %s, g: %s, b: %s, a: %s}" % value
             for name, value in (colors or {}).items()}
    used = (f"{{fileID: {shader}, guid: {BUILT_IN}, type: 0}}" if isinstance(shader, int)
            else reference(shader, 4800000))
    write_text(path, f"{HEADER}--- !u!21 &2100000\nMaterial:\n  m_Name: {Path(path).stem}\n"
               f"  m_Shader: {used}\n  m_Parent: {reference(parent) if parent else '{fileID: 0}'}\n"
               f"  m_CustomRenderQueue: {queue}\n  m_SavedProperties:\n    m_TexEnvs:\n"
               f"{entries(maps)}    m_Floats:\n{entries(numbers)}    m_Colors:\n{entries(tints)}")
    return write_meta(path)


def write_instance(path, model, materials):
    """A prefab that holds the model, and gives the renderer with each id a material."""
    changes = "".join(f"    - target: {{fileID: {number}, guid: {guid(model)},\n        type: 3}}\n"
                      "      propertyPath: m_Materials.Array.data[0]\n      value: \n"
                      f"      objectReference: {reference(file)}\n"
                      for number, file in materials.items())
    return write_text(path, f"{HEADER}--- !u!1001 &1\nPrefabInstance:\n  m_Modification:\n"
                      f"    m_Modifications:\n{changes}")


def write_unpacked(path, model, materials):
    """A prefab with a renderer of its own for each named mesh of the model."""
    return write_text(path, HEADER + "".join(
        f"--- !u!1 &{100 + i}\nGameObject:\n  m_Name: {name}\n--- !u!137 &{200 + i}\n"
        f"SkinnedMeshRenderer:\n  m_GameObject: {{fileID: {100 + i}}}\n  m_Materials:\n"
        f"  - {reference(file)}\n  m_Mesh: {reference(model, 4300000 + 2 * i)}\n"
        for i, (name, file) in enumerate(materials.items())))


def write_game_textures(folder, owner="Avatar_Girl_Rin", meta=False):
    """The textures of a game with five ids and ten bands, named as that game names them."""
    colors = {"Face": (250, 215, 195), "Hair": (60, 70, 200), "Body": (200, 40, 50)}
    for part, color in colors.items():
        write_texture(f"{folder}/{owner}_Tex_{part}_Diffuse.png", color, meta)
    for part in ("Hair", "Body"):
        ids = lightmap([0, 77, 128, 255])
        write_texture(f"{folder}/{owner}_Tex_{part}_Lightmap.png", ids, meta)
        write_texture(f"{folder}/{owner}_Tex_{part}_Shadow_Ramp.png", ramp(10), meta)
