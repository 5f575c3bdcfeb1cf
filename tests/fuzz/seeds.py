"""Small valid inputs for each fuzz target, made by the tests' own writers in the working folder."""
import json
import re
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

import engine_files
import fbx_files
import project
import rough_figure
import unity_projects
import vrm_files
from dds_files import write_dds
from gltf_files import Gltf
from gradient_files import GGR, rgb, stop, write_grd
from oiio_pictures import write_image
from pmx_files import pmx_bone, pmx_material, pmx_vertex, write_pmx
from psd_files import COMPRESSIONS, Layer, write_psd

QUAD = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0.5]])
MODEL_GUID = b"0123456789abcdef0123456789abcdef"  # that unity.c seeks in a prefab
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


def dds():
    for form in (*({"code": code} for code in (b"DXT1", b"DXT3", b"DXT5", b"ATI1")),
                 *({"dxgi": number} for number in (2, 10, 11, 29, 83, 98)),
                 {"bits": 16, "flags": 0x40, "masks": (0xF800, 0x7E0, 0x1F, 0)},
                 {"bits": 16, "flags": 0x20001, "masks": (0xFF, 0, 0, 0xFF00)}):
        yield write_dds("picture.dds", 5, 3, range(240), **form).read_bytes()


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


def examples(*keys):
    """The manual's JSON that has any of these keys."""
    for page in sorted((project.ROOT / "docs").rglob("*.md")):
        for text in re.findall(r"```json\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            if any(f'"{key}"' in text for key in keys):
                yield text.encode()


def spec():
    yield from examples("bands", "preview", "materials", "spots", "layers")
    yield joined(b'{"bands": ["a.ggr", {"file": "a.png", "row": 1}]}',
                 {"a.ggr": GGR.encode(), "a.png": small_png()})


def rig():
    yield from examples("shapes", "strokes")
    for path in sorted((project.ROOT / "lib" / "jobs" / "face").glob("rig_*.json")):
        yield path.read_bytes()
    yield json.dumps({
        "version": 1, "roundness": 0.5,
        "terminator": [{"angle": 90, "points": [[0, 1], [0.1, 0, 1], [0, -1]]}],
        "strokes": [{"kind": kind, "angle": 60, "radius": 0.2, "carry": 20, "points": points}
                    for kind, points in [("light", [[0, 0], [0.5, 0.2]]), ("shadow", [[1, 0]])]],
    }).encode()


def unity_folder(old):
    """The files around model.obj, by name. Its own .meta file is the first."""
    tools = unity_projects
    tools.write_model_meta("model.obj", {"Face": "Face.mat"}, 2, file_scale=old, legacy=old,
                           names={4300000: "Hair", 4300002: "'B''ody'"})
    tools.write_meta(tools.write_text("toon.shader", """Shader "Toon" { // a note
Properties { _MainTex ("Base", 2D) = "white" {} /* and */ _Color ("Tint", Color) = (1,1,1,1) }
SubShader { Tags { "Queue" = "AlphaTest" } Pass { Cull Off } } }"""))
    Path(tools.write_meta("a.png")).write_bytes(small_png())
    tools.write_material(
        "Face.mat", dict.fromkeys(["_MainTex", "_LightMap", "_ShadeTexture"], "a.png"),
        {"_Cutoff": 0.5, "_OutlineWidth": 0.1, "_Cull": 0, "_Mode": 1}, {"_Color": (1, 0, 1, 1)},
        shader="toon.shader" if old else 46, old=old)
    tools.write_material("Hair.mat", queue=3000, parent="Face.mat")
    if old:
        tools.write_instance("a.prefab", "model.obj", {4300000: "Face.mat", 4300002: "Hair.mat"})
    else:
        tools.write_unpacked("a.prefab", "model.obj", {"Hair": "Hair.mat", "顔": "Face.mat"})
    names = sorted(Path().glob("*"), key=lambda path: (path.name != "model.obj.meta", path))
    return {path.name: path.read_bytes() for path in names if path.name != "small.png"}


def unity():
    for old in False, True:
        for text in unity_folder(old).values():
            yield text.replace(unity_projects.guid("model.obj").encode(), MODEL_GUID)
    yield unity_folder(False)["model.obj.meta"].replace(b'"Face"', rb'"\u9854 \xe9\"a"')


def for_each_command(main, named, count=7):
    """An input's size chooses its command: see commands.c."""
    return (joined(main + b"\n" * padding, named) for padding in range(count))


def unity_project():
    model = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n" + "".join(
        f"o {name}\nusemtl {name}\nf 1/1 2/2 3/3\n" for name in unity_projects.MATERIALS)
    for old in False, True:
        files = {**unity_folder(old), "model.obj": model.encode()}
        yield from for_each_command(files.pop("model.obj.meta"), files)


def import_settings():
    yield from map(str.encode, [
        engine_files.unity_texture(engine_files.platform("Android", 512, 4, overridden=1)),
        engine_files.unity_plug_in(engine_files.GLTFAST), "",
        *(text for text in vars(engine_files).values()
          if isinstance(text, str) and "\n" in text)])
    yield unity_folder(False)["model.obj.meta"]


def seal():
    small_png()
    for suffix in "png", "tga", "exr":
        subprocess.run([project.TOONBAKE, "lut", "skin", "--size", "4", "-o", f"a.{suffix}"],
                       check=True, capture_output=True)
    for path in Path().glob("a.*"):
        yield path.read_bytes()[-2000:]
        yield path.read_bytes()[-2000:].replace(b"toonbake-seal", b"another-thing")
    yield "toonbake-seal=outline:00000000".encode("utf-16-le")


def small_vrm(version, names=("Face", "Hair", "Skirt")):
    parts = rough_figure.parts(cells=4)
    model = rough_figure.gltf_of({name: parts[name] for name in names})
    texture = {"index": model.add_texture(small_png())}
    for material in model.json["materials"]:
        material["pbrMetallicRoughness"] = {"baseColorTexture": texture}
        material["extensions"] = {vrm_files.MTOON: {
            "shadeColorFactor": [0.5, 0.4, 0.4], "shadeMultiplyTexture": texture,
            "shadingShiftFactor": -0.1, "shadingToonyFactor": 0.9, "matcapTexture": texture,
            "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.001}}
    return {"0.x": vrm_files.make_old, "1.0": vrm_files.make_current}[version](model)


def vrm():
    """A model with no face is far quicker to run."""
    for model in [small_vrm(version, names) for version in ("0.x", "1.0")
                  for names in (["Face", "Hair"], ["Skirt"])]:
        text = model.save("model.gltf").read_bytes()
        yield from for_each_command(text, {"model.bin": Path("model.bin").read_bytes(),
                                           "a.png": small_png()})


def look():
    files = {"model.vrm": small_vrm("1.0").save("model.glb").read_bytes(), "a.png": small_png()}
    maps = dict.fromkeys(["ramp", "lightmap", "lines-map"], "a.png")
    settings = {
        "input": "model.vrm", "landmark": ["nose=0,2.9", "left-eye=0.06,2.98", "width=0.4"],
        "assign": ["Face=face"], "forward": "+z", "scale": 2, "view": [10, 3], "light": [52, 22],
        "lights": [{"direction": [0, 9], "color": "#123", "weight": 1}], "focus": "face",
        "pose": {"shapes": {"smile": 0.5}, "bones": {"head": [0, 0, 5]}}, "materials": {
            "*": {"outline-units": "share", "outline-width": 0.002},
            "face": {"face-map": "a.png", "hair-shadow": 0.008, "skin-lut": "a.png"},
            "hair": {**maps, "hair-band": 0.15, "depth-rim": 0.25}}}
    yield from for_each_command(json.dumps({"preview": settings}).encode(), files)
    files["model.vrm"] = small_vrm("0.x", ["Skirt"]).save("model.glb").read_bytes()
    settings = {"input": "model.vrm", "materials": {"*": settings["materials"]["hair"]}}
    yield from for_each_command(json.dumps({"preview": settings}).encode(), files)


def manifest():
    yield (project.ROOT / "samples" / "character" / "toonbake.json").read_bytes()
    for text in examples("steps", "cast"):
        yield joined(re.sub(rb"props/|characters/|{path}/(?=\*)", b"", text),
                     {"rin": b"", "robot": b"", "a.fbx": b""})


def request():
    def run(command, **options):
        return {"command": command, "options": options, "undoable": True}
    swap = {"action": "swap", "deed": 0}
    change = {"at": "/steps/-", "value": {"command": "lut shadow", "size": 4, "output": "a.png"}}
    talks = [
        [run("edit", input="art/a.json", text="{}"), swap, swap, {"action": "state"}],
        [run("edit", input="art/toonbake.json", changes=[change]),
         run("build", input="art/toonbake.json", only=["a"])],
        [run("edit", input="art/toonbake.json", set="/a=1", was='{"steps": []}')],
        [run("edit", input="art/../private/a.json", text="[]"), run("inspect", input="art")],
        [run("lut shadow", size=4, output="art/.toonbake/memory/a.png")],
        [{"action": "begin", "name": "a"}, {"action": "upload/b/../a.json"},
         {"action": "upload/../private/b"}]]
    for text in b"state\n", b'begin\n{"name": "a"}', *(json.dumps(talk).encode() for talk in talks):
        yield from (text, text + b" ")  # with a project and without


def edit():
    for place in (b"/steps/0/size", b"/steps/1", b"/preview/materials/a~1b/rim"):
        yield place + b"\n" + next(manifest())
    for padding in range(3):  # the size chooses between setting, inserting and removing
        yield b'/a/0\n\xef\xbb\xbf{\r\n "a": [],\r\n "b\\"": {}}' + b" " * padding


# For each target: its seeds, the corpus's files that suit it, and its parser's C files, which give
# the keywords and are what coverage is counted in.
TARGETS = {
    "pmx": (pmx, ["pmx/*.pmx"], ["lib/formats/pmx/*"]),
    "obj": (obj, ["obj/*.obj"], ["lib/formats/obj/*"]),
    "fbx-ascii": (lambda: fbx("ascii"), ["fbx/*_ascii.fbx"], ["lib/formats/fbx/*"]),
    "fbx-binary": (lambda: fbx("7400", "7700", "plain", "big-endian"), ["fbx/*_binary.fbx"],
                   ["lib/formats/fbx/*"]),
    "gltf": (gltf, ["gltf/**/*.glb", "gltf/**/*Embedded/*.gltf", "vrm/*"], ["lib/formats/gltf/*"]),
    "image": (image, ["png/*", "tga/*"], ["lib/formats/image/*"]),
    "exr": (exr, ["exr/*"], ["lib/formats/image/exr*"]),
    "dds": (dds, [], ["lib/formats/image/dds"]),
    "psd": (psd, ["psd/*"], ["lib/formats/psd/*"]),
    "gradient": (gradient, [], ["lib/formats/gradients/*", "lib/image/*"]),
    "spec": (spec, [],
             ["lib/jobs/ramp/*", "lib/jobs/lut/*", "lib/jobs/preview/*", "lib/conventions/*"]),
    "rig": (rig, [], ["lib/jobs/face/rig_file", "lib/face/rig_[co]*", "lib/face/rig_field"]),
    "unity": (unity, ["characters/**/*.mat", "characters/**/*.fbx.meta"],
              ["lib/formats/unity/[mpsy]*"]),
    "unity-project": (unity_project, [], ["lib/jobs/character_[gpu]*",
                                          "lib/recognise/binding_engine"]),
    "import": (import_settings, ["characters/**/*.fbx.meta"], ["lib/formats/engine/*"]),
    "seal": (seal, [], ["lib/formats/seal", "lib/formats/origin"]),
    "vrm": (vrm, [], ["lib/formats/gltf/vrm*", "lib/formats/gltf/materials",
                      "lib/formats/gltf/gltf", "lib/jobs/export/vrm*"]),
    "look": (look, [], ["lib/jobs/preview/*", "lib/jobs/model_choice", "lib/jobs/export/look*"]),
    "request": (request, [], ["tools/studio/workshop", "tools/studio/files",
                              "tools/studio/keepsakes", "lib/jobs/edit/edit_command"]),
    "edit": (edit, [], ["lib/jobs/edit/json_splice"]),
    "manifest": (manifest, [], ["lib/jobs/*/manifest", "lib/jobs/*/plan", "lib/jobs/*/recipe",
                                "lib/jobs/option*", "lib/jobs/wildcard"]),
    "commands": (gltf, ["gltf/**/*.glb"], ["lib/formats/gltf/*"]),
}
