"""Sound assets that are worked out here, and a damaged one for each finding that a command mends.

A fault's function writes files whose names start with `stem`, and returns the words for `check`.
"""
import re
from pathlib import Path

import numpy as np
from PIL import Image

import stepped_maps
from face_sets import centres, coverage, face_masks, write_set
from findings import add_png_chunk
from manifests import write_manifest
from outlines import write_cube
from pictures import linear_to_srgb, to_codes, write_image

SIDE = 512
IDS = [0, 77, 128, 179, 255]
FAULTS = []


def sweep(side=SIDE):
    """A bowed terminator that crosses the image. No texel is always lit or always dark."""
    x, y = centres(side)
    return 0.01 + 0.78 * x / side + 0.8 * (y / side - 0.5) ** 2


def write_map(values, path="map.png", dtype=np.uint16):
    return write_image(path, to_codes(values, dtype))


def cut(values, count=9):
    return [to_codes(coverage((values - key) * len(values))) for key in np.linspace(0, 1, count)]


def bands(count=10):
    ends = np.random.default_rng(3).uniform(0.15, 0.85, (2, count, 1, 3))
    return to_codes(ends[0] + (ends[1] - ends[0]) * np.linspace(0, 1, 256)[:, None])


def atlas(height, strip=None, path="atlas.png"):
    strip = bands() if strip is None else strip
    return write_image(path, strip[((np.arange(height) + 0.5) * len(strip) / height).astype(int)])


def lightmap(ids=IDS):
    pixels = np.full((100, 20 * len(ids), 4), 128, np.uint8)
    pixels[..., 3] = np.repeat(ids, 20)
    return pixels


def skin(side=64):
    """Penner's integral with one Gaussian for each channel, curvature rising upward."""
    x = np.linspace(-np.pi, np.pi, 201)
    curvature = ((np.arange(side) + 0.5) / side)[::-1, None, None]
    weights = np.exp(-(2 * np.sin(x / 2) / curvature) ** 2 / np.array([[1.5], [0.1], [0.05]]))
    light = np.cos(np.arccos((np.arange(side) + 0.5) / side * 2 - 1)[:, None] + x).clip(0)
    return np.einsum("vcx,ux->vuc", weights / weights.sum(2, keepdims=True), light)


def write_lut(values, path="table.png"):
    return write_image(path, to_codes(linear_to_srgb(values)))


def fault(code):
    def register(function):
        function.code = code
        FAULTS.append(function)
        return function
    return register


def renamed(path, stem):
    name = stem + Path(path).suffix
    Path(path).rename(name)
    return name


@fault("file-missing")
def never_built(toonbake, stem):
    write_manifest({"name": stem[2:], "command": "lut skin", "size": 16, "output": "skin.png"})
    return [renamed("toonbake.json", stem)]


@fault("face-banding")
def few_levels(toonbake, stem):
    return [renamed(write_map(np.rint(sweep() * 31).clip(1, 30) / 31, dtype=np.uint8), stem),
            "--as", "face"]


@fault("face-stairs")
def one_bit_masks(toonbake, stem):
    stepped_maps.bake(write_set("masks", face_masks(SIDE)), "map.png")
    return [renamed("map.png", stem)]


@fault("face-stairs")
def enlarged_by_nearest(toonbake, stem):
    return [renamed(write_map(sweep(SIDE // 4).repeat(4, 0).repeat(4, 1)), stem)]


@fault("face-reversed")
def lit_from_the_left(toonbake, stem):
    return [renamed(write_map(np.fliplr(sweep(128))), stem), "--face-target", "cosine"]


@fault("face-one-sided")
def grey_for_liltoon(toonbake, stem):
    return [renamed(write_map(sweep(128)), stem), "--face-target", "liltoon"]


@fault("face-srgb")
def tagged_as_srgb(toonbake, stem):
    return [renamed(add_png_chunk(write_map(sweep(128)), b"sRGB", b"\0"), stem)]


@fault("face-flip-jump")
def half_dark_from_the_front(toonbake, stem):
    return [renamed(write_map(sweep(256) - 0.3), stem)]


@fault("face-flip-jump")
def half_lit_from_behind(toonbake, stem):
    return [renamed(write_map(sweep(256) + 0.4), stem)]


@fault("face-mask-mismatch")
def masks_repainted(toonbake, stem):
    masks = write_set(f"{stem} masks", [255 - mask for mask in face_masks(256)])
    return [renamed(write_map(sweep(256)), stem), "--face-target", "cosine", "--invert",
            "--masks", f"./{masks}"]


@fault("ramp-rescaled")
def twenty_rows(toonbake, stem):
    return [renamed(atlas(20), stem)]


@fault("ramp-blurred")
def resized(toonbake, stem):
    Image.open(atlas(20)).resize((256, 16), Image.BILINEAR).save("resized.png")
    return [renamed("resized.png", stem)]


@fault("ramp-tap-on-border")
def ten_bands_in_sixteen_rows(toonbake, stem):
    return [renamed(atlas(16), stem), "--bands", 10]


@fault("lightmap-stray-levels")
def soft_brush(toonbake, stem):
    pixels = lightmap()
    pixels[60:64, 30:35, 3] = 102
    return [renamed(write_image("body.png", pixels), stem)]


@fault("lightmap-stray-levels")
def strays_among_eight_ids(toonbake, stem):
    pixels = lightmap(list(range(0, 256, 32)))
    pixels[60:68, 30:38, 3] = 48
    return [renamed(write_image("body.png", pixels), stem)]


@fault("lut-orientation")
def upside_down(toonbake, stem):
    return [renamed(write_lut(skin()[::-1]), stem), "--as", "lut"]


@fault("lut-orientation")
def half_turned(toonbake, stem):
    return [renamed(write_lut(skin()[::-1, ::-1]), stem), "--as", "lut"]


@fault("lut-encoding")
def linear_in_eight_bits(toonbake, stem):
    return [renamed(write_image("a.png", to_codes(skin())), stem), "--as", "lut"]


@fault("lut-encoding")
def srgb_in_floats(toonbake, stem):
    return [renamed(write_image("a.exr", np.float32(linear_to_srgb(skin()))), stem), "--as", "lut"]


def with_setting(toonbake, asset, key, value, *flags):
    """Writes a sound .meta for the asset, and then changes one key."""
    toonbake("import-settings", asset, "--engine", "unity", *flags)
    meta = Path(f"{asset}.meta")
    text, changed = re.subn(rf"\b{key}: .*", f"{key}: {value}", meta.read_text())
    assert changed
    meta.write_text(text)
    return [asset, *flags]


def ramp_setting(code, key, value):
    def damage(toonbake, stem):
        return with_setting(toonbake, renamed(atlas(20), stem), key, value, "--as", "ramp")
    damage.__name__ = key
    fault(code)(damage)


ramp_setting("import-power-of-two", "nPOTScale", 1)
ramp_setting("import-compression", "textureCompression", 1)
ramp_setting("import-wrap", "wrapU", 0)
ramp_setting("import-srgb", "sRGBTexture", 0)
ramp_setting("import-mipmaps", "enableMipMap", 1)
ramp_setting("import-max-size", "maxTextureSize", 32)
ramp_setting("import-lost-data", "textureShape", 2)


@fault("import-filter")
def point_filter(toonbake, stem):
    return with_setting(toonbake, renamed(write_map(sweep(128)), stem), "filterMode", 0,
                        "--as", "face")


@fault("import-channels")
def alpha_is_transparency(toonbake, stem):
    return with_setting(toonbake, renamed(write_image("body.png", lightmap()), stem),
                        "alphaIsTransparency", 1, "--as", "lightmap")


@fault("import-depth")
def sixteen_bits_for_godot(toonbake, stem):
    toonbake("face", "bake", write_set("masks", face_masks(256)), "-o", "face.png")
    name = renamed("face.png", stem)
    Path(f"{name}.import").write_text(
        '[remap]\nimporter="texture"\n[params]\ndetect_3d/compress_to=0\n')
    return [name]


def baked_cube(toonbake, stem, *flags):
    toonbake("outline", write_cube(), "-o", "baked.glb", *flags)
    return renamed("baked.glb", stem)


@fault("import-plug-in")
def imported_by_gltfast(toonbake, stem):
    name = baked_cube(toonbake, stem)
    Path(f"{name}.meta").write_text(
        f"fileFormatVersion: 2\nguid: {'a' * 32}\nScriptedImporter:\n"
        "  script: {fileID: 11500000, guid: 715df9372183c47e389bb6e19fbc3b52, type: 3}\n")
    return [name]


@fault("import-lightmap-uvs")
def lightmapped_by_godot(toonbake, stem):
    name = baked_cube(toonbake, stem, "--store", "uv1")
    Path(f"{name}.import").write_text(
        '[remap]\nimporter="scene"\n[params]\nmeshes/light_baking=2\n')
    return [name]


@fault("import-tangents")
def normals_calculated_by_unity(toonbake, stem):
    Path("sheet.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    toonbake("outline", "sheet.obj", "--store", "normal", "--in-place")
    return with_setting(toonbake, renamed("sheet.obj", stem), "normalImportMode", 1)


@fault("outline-torn")
def never_baked(toonbake, stem):
    return [renamed(write_cube(), stem)]


@fault("outline-gaps")
def never_baked_with_gaps(toonbake, stem):
    return [renamed(write_cube(), stem)]
