"""Import settings laid out as the engines save them, with their defaults, and readers for them."""
import configparser
from pathlib import Path

import yaml

GUID = "0123456789abcdef0123456789abcdef"
GLTFAST = "715df9372183c47e389bb6e19fbc3b52"  # the id of that plug-in's importer
UNITY_START = f"fileFormatVersion: 2\nguid: {GUID}\n"


def make_unity_project(folder, product=GUID):
    for name in "Assets", "ProjectSettings":
        Path(folder, name).mkdir(parents=True, exist_ok=True)
    Path(folder, "ProjectSettings/ProjectSettings.asset").write_text(
        f"%YAML 1.1\n--- !u!129 &1\nPlayerSettings:\n  productGUID: {product}\n")


def unity_plug_in(guid):
    return (f"{UNITY_START}ScriptedImporter:\n  serializedVersion: 2\n"
            f"  script: {{fileID: 11500000, guid: {guid}, type: 3}}\n"
            "  editorImportSettings:\n    generateSecondaryUVSet: 1\n")


def platform(name, size=2048, form=-1, compression=1, overridden=0):
    return (f"  - serializedVersion: 3\n    buildTarget: {name}\n    maxTextureSize: {size}\n"
            f"    resizeAlgorithm: 0\n    textureFormat: {form}\n"
            f"    textureCompression: {compression}\n    overridden: {overridden}\n")


def unity_texture(more_platforms=""):
    return UNITY_START + f"""TextureImporter:
  internalIDToNameTable: []
  externalObjects: {{}}
  serializedVersion: 12
  mipmaps:
    mipMapMode: 0
    enableMipMap: 1
    sRGBTexture: 1
  textureFormat: 1
  maxTextureSize: 2048
  textureSettings:
    serializedVersion: 2
    filterMode: 1
    wrapU: 0
    wrapV: 0
    wrapW: 0
  nPOTScale: 1
  spritePivot: {{x: 0.5, y: 0.5}}
  alphaUsage: 1
  alphaIsTransparency: 0
  textureType: 0
  textureShape: 1
  platformSettings:
{platform("DefaultTexturePlatform")}{platform("Standalone")}{more_platforms}\
  userData: 'a long note, wrapped where
    nPOTScale: 1 is only its text'
  assetBundleName:{" "}
"""


UNITY_MODEL = UNITY_START + """ModelImporter:
  serializedVersion: 22200
  animations:
    clipAnimations:
    - serializedVersion: 16
      name: walk
  meshes:
    globalScale: 2
    meshCompression: 0
    swapUVChannels: 0
    generateSecondaryUV: 0
  tangentSpace:
    normalImportMode: 0
    tangentImportMode: 3
  animationType: 2
"""

GODOT_TEXTURE = """[remap]

importer="texture"
type="CompressedTexture2D"
uid="uid://bq4x1ex7ample"
metadata={
"vram_texture": true
}

[deps]

source_file="res://ramp.png"

[params]

compress/mode=2
compress/lossy_quality=0.7
mipmaps/generate=true
process/fix_alpha_border=true
process/size_limit=0
detect_3d/compress_to=1
"""


def read_unity(asset):
    return yaml.safe_load(Path(f"{asset}.meta").read_bytes())


def read_godot(asset):
    """For files with no value of several lines."""
    parser = configparser.ConfigParser(delimiters="=")
    parser.read(f"{asset}.import")
    return {name: dict(parser[name]) for name in parser.sections()}
