"""Small valid inputs for each fuzz target, made by the tests' own writers in the working folder."""
import re
from pathlib import Path

import numpy as np
from PIL import Image

import fbx_files
import project
from dds_files import write_dds
from gltf_files import Gltf
from gradient_files import GGR, rgb, stop, write_grd
from oiio_pictures import write_image
from pmx_files import pmx_bone, pmx_material, pmx_vertex, write_pmx
from psd_files import COMPRESSIONS, Layer, write_psd

QUAD = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0.5]])
PIXELS = (np.arange(6 * 9 * 4).reshape(6, 9, 4) // 7 * 8).astype(np.uint8)


def joined(main, named):
    """One input that holds several files: see memory_files.h."""
    return main + b"".join(f"\n--8<-- {name}\n".encode() + data for name, data in named.items())


def small_png():
    return Path(write_image("small.png", PIXELS[:2, :2])).read_bytes()


def gltf():
    model = Gltf()
    toon = {"VRMC_materials_mtoon": {"shadeMultiplyTexture": {"index": 1, "texCoord": 1}}}
    model.add_texture(small_png())
    model.add_texture("a%20b.png")
    model.add("materials", {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                            "extensions": toon})
    model.add("skins", {"joints": [model.add("nodes", {"translation": [0, 1, 0]})],
                        "inverseBindMatrices": model.add_accessor(np.eye(4).reshape(1, 16))})
    sparse = model.add("accessors", {"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {
        "count": 1, "indices": {"bufferView": model.add_view(b"\2"), "componentType": 5121},
        "values": {"bufferView": model.add_view(bytes(12))}}})
    skinned = model.primitive([0, 1, 2, 2, 1, 3], 0, targets=[{"POSITION": sparse}], POSITION=QUAD,
                              NORMAL=QUAD, TEXCOORD_0=QUAD[:, :2], WEIGHTS_0=np.eye(4),
                              JOINTS_0=np.zeros((4, 4), np.uint8))
    model.add_mesh(skinned, skin=0, weights=[0.5], children=[0])
    model.add_mesh(model.primitive(mode=5, POSITION=skinned["attributes"]["POSITION"]),
                   model.primitive(mode=6, POSITION=QUAD, COLOR_0=QUAD), rotation=[0, 1, 0, 0])
    model.json["extensions"] = {
        "VRMC_vrm": {"humanoid": {"humanBones": {"head": {"node": 0}}}},
        "VRM": {"humanoid": {"humanBones": [{"bone": "head", "node": 0}]}, "materialProperties": [
            {"shader": "VRM/MToon", "floatProperties": {"_OutlineWidthMode": 1},
             "vectorProperties": {"_MainTex": [0, 0, 1, 1]},
             "textureProperties": {"_MainTex": 0}}]}}
    yield model.save("model.glb").read_bytes()
    yield model.save("model.gltf", embed=True).read_bytes()
    yield joined(model.save("model.gltf").read_bytes(),
                 {"model.bin": Path("model.bin").read_bytes()})


def fbx(*forms):
    for form in forms:
        fbx_files.write_rigged("model.fbx", **fbx_files.FORMS[form])
        yield Path("model.fbx").read_bytes()


def pmx():
    skins = [(0, [1]), (1, [0, 1, 0.25]), (2, [0, 1, -1, -1, 0.5, 0.5, 0, 0]), (3, [0] * 12)]
    for utf8, size, extra in (0, 1, 0), (1, 2, 1), (1, 4, 4):
        yield write_pmx("model.pmx", {
            "utf8": utf8, "sizes": [size] * 6, "extra_uvs": extra, "corners": [0, 1, 2, 2, 1, 3],
            "vertices": [pmx_vertex(place, extra=[0] * 4 * extra, kind=kind, skin=skin)
                         for place, (kind, skin) in zip(QUAD, skins)],
            "textures": [{"name": "tex\\a.png"}],
            "materials": [pmx_material("a", 3, maps=[0, 0, 1, 0]), pmx_material("b", 3)],
            "bones": [pmx_bone("root", [0, 0, 0]), pmx_bone("head", [0, 1, 0], 0)],
            "morphs": [{"name": "smile", "panel": 1, "kind": 1,
                        "entries": [{"index": 1, "value": [1, 2, 3]}]}]}).read_bytes()


def obj():
    model = (b"mtllib a.mtl\no one\nv 0 0 0\nv 1 0 0 1 0 0\nv 1 1 0\nv .5 .2 0\nvt 0 1\nvn 0 0 1\n"
             b"usemtl red\ns 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\ng two\nf -1//1 -2//1 \\\n-3//1\nl 1 2\n")
    yield joined(model, {"a.mtl": b"newmtl red\nKd 1 0 0\nd .5\nmap_Kd -s 2 2 1 -clamp on a.png\n",
                         "a.png": small_png()})


def psd():
    layers = [Layer("base", PIXELS, at=(-1, 1), mask=PIXELS[..., 0]),
              Layer("group", children=[Layer("a", PIXELS[..., :3], blend="multiply", opacity=0.5),
                                       Layer("b", PIXELS, clipped=True)])]
    for i, compression in enumerate(COMPRESSIONS * 3):
        path = "layers.psb" if i % 5 == 0 else "layers.psd"
        write_psd(path, layers, (9, 6), [8, 16, 32][i % 3], compression=compression, merged=PIXELS)
        yield Path(path).read_bytes()


def image():
    for mode, suffix, options in [
            ("RGBA", "png", {}), ("P", "png", {"transparency": 1}), ("1", "png", {}),
            ("RGB", "jpg", {}), ("L", "jpg", {"progressive": True}), ("P", "bmp", {}),
            ("RGBA", "bmp", {}), ("P", "tga", {}), ("RGBA", "tga", {"rle": True})]:
        Image.fromarray(PIXELS).convert(mode).save(f"picture.{suffix}", **options)
        yield Path(f"picture.{suffix}").read_bytes()
    for form in ({"code": b"DXT1"}, {"dxgi": 83}, {"dxgi": 10},
                 {"bits": 16, "flags": 0x40, "masks": (0xF800, 0x7E0, 0x1F, 0)}):
        yield write_dds("picture.dds", 5, 5, range(200), **form).read_bytes()


def exr():
    for compression in "none", "rle", "zips", "zip", "piz":
        for kind, tile in (np.float16, 0), (np.float32, 4):
            write_image("picture.exr", np.tile(PIXELS, (3, 4, 1)).astype(kind), compression, tile)
            yield Path("picture.exr").read_bytes()


def gradient():
    write_grd({"one": {"Clrs": [stop(0, rgb(0, 9, 0), 30), stop(1, rgb(255, 0, 9))],
                       "Trns": [("TrnS", {"Opct": 50.0, "Lctn": 99, "Mdpn": 50})]}})
    yield Path("set.grd").read_bytes()
    yield from map(str.encode, [
        GGR, "GIMP Palette\nName: a\n#\n1 2 3 b\n4 5 6", "JASC-PAL\r\n0100\r\n2\r\n1 2 3\r\n4 5 6",
        ";paint.net\nFF102030\n", "linear-gradient(to right, red, 30%, hsl(9 5% 5% / .5) 0.8 90%)",
        "#803030, rgb(1, 2, 3) 80%, #fff"])


def examples(*pages):
    for page in pages:
        text = (project.ROOT / "docs" / page).read_text(encoding="utf-8")
        yield from map(str.encode, re.findall(r"```json\n(.*?)```", text, re.DOTALL))


def spec():
    for text in examples("ramp.md", "lut.md", "preview.md"):
        yield text
    yield joined(b'{"bands": ["a.ggr", {"file": "a.png", "row": 1}]}',
                 {"a.ggr": GGR.encode(), "a.png": small_png()})


def rig():
    yield from examples("face-rig.md")
    for path in sorted((project.ROOT / "lib" / "jobs" / "face").glob("rig_*.json")):
        yield path.read_bytes()


def unity():
    guid = "0123456789abcdef0123456789abcdef"
    link = f"{{fileID: 2100000, guid: {guid}, type: 2}}"
    yield from map(str.encode, [
        f"fileFormatVersion: 2\nguid: {guid}\nModelImporter:\n  externalObjects:\n  - first:\n"
        f"      type: UnityEngine:Material\n      name: Face\n    second: {link}\n"
        "  meshes:\n    globalScale: 1\n",
        f"%YAML 1.1\n--- !u!21 &2100000\nMaterial:\n  m_Name: Face\n  m_Shader: {link}\n"
        f"  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex:\n        m_Texture: {link}\n"
        "    m_Floats:\n    - _Cutoff: 0.5\n    m_Colors:\n"
        "    - _Color: {r: 1, g: 1, b: 1, a: 1}\n",
        "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Head\n--- !u!137 &2\nSkinnedMeshRenderer:\n"
        f"  m_GameObject: {{fileID: 1}}\n  m_Materials:\n  - {link}\n  m_Mesh: {link}\n",
        'Shader "Toon" { Properties { _MainTex ("Base", 2D) = "white" {} } }'])


def manifest():
    yield (project.ROOT / "samples" / "character" / "toonbake.json").read_bytes()
    for text in examples("build.md"):
        yield joined(re.sub(rb"props/|characters/|{path}/(?=\*)", b"", text),
                     {"rin": b"", "robot": b"", "a.fbx": b""})


def request():
    yield from (b"state\n", b'begin\n{"name": "a"}', b"upload/a/../b.png\nbytes",
                b'run\n{"command": "build", "options": {"input": "/dev/null/a", "only": ["a"]}}',
                b'run\n{"command": "edit", "options": {"input": "a.json", "text": "{}"}}')


def edit():
    for place in (b"/steps/0/size", b"/steps/1", b"/preview/materials/a~1b/rim"):
        yield place + b"\n" + next(manifest())


# For each target: its seeds, the corpus's files that suit it, and where its keywords are spelt.
TARGETS = {
    "pmx": (pmx, ["pmx/*.pmx"], ["lib/formats/pmx"]),
    "obj": (obj, ["obj/*.obj"], ["lib/formats/obj"]),
    "fbx-ascii": (lambda: fbx("ascii"), ["fbx/*_ascii.fbx"], ["lib/formats/fbx"]),
    "fbx-binary": (lambda: fbx("7400", "7700", "plain", "big-endian"), ["fbx/*_binary.fbx"],
                   ["lib/formats/fbx"]),
    "gltf": (gltf, ["gltf/**/*.glb", "gltf/**/*Embedded/*.gltf", "vrm/*"], ["lib/formats/gltf"]),
    "image": (image, ["png/*", "tga/*"], ["lib/formats/image"]),
    "exr": (exr, ["exr/*"], ["lib/formats/image"]),
    "psd": (psd, ["psd/*"], ["lib/formats/psd"]),
    "gradient": (gradient, [], ["lib/formats/gradients", "lib/image"]),
    "spec": (spec, [],
             ["lib/jobs/ramp", "lib/jobs/lut", "lib/jobs/preview", "lib/conventions"]),
    "rig": (rig, [], ["lib/jobs/face"]),
    "unity": (unity, ["characters/**/*.mat", "characters/**/*.fbx.meta"], ["lib/formats/unity"]),
    "request": (request, [], ["tools/studio"]),
    "edit": (edit, [], ["lib/jobs/edit"]),
    "manifest": (manifest, [], ["lib/jobs"]),
    "commands": (gltf, ["gltf/**/*.glb"], ["lib/formats/gltf"]),
}
