"""The findings for the engines' import settings, and the command that writes them."""
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import fbx_files
from engine_files import (GODOT_TEXTURE, GUID, UNITY_MODEL, UNITY_START, platform, read_godot,
                          read_unity, unity_texture)
from manifests import write_manifest
from pictures import write_image

SUFFIXES = {"unity": ".meta", "godot": ".import"}


@pytest.fixture
def out(sample):
    shutil.copytree(sample / "out", ".", dirs_exist_ok=True)


@pytest.fixture
def findings(toonbake):
    def run(*words):
        found = toonbake.json("check", *words, status=None)["findings"]
        return [each for each in found if each["code"].startswith("import-")]
    return run


def codes(found):
    return sorted(each["code"].removeprefix("import-") for each in found)


def save(path, text):
    Path(path).write_bytes(text.encode())


def change(path, key, value):
    text, count = re.subn(rf"(?m)^( *{key}(: |=)).*", rf"\g<1>{value}", Path(path).read_text())
    assert count > 0
    save(path, text)


def bake_fbx(toonbake, store):
    fbx_files.write_mesh("in.fbx", [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)],
                         normals=[(0, 0, 1)] * 3, uvs=[[(0, 0), (1, 0), (0, 1)]])
    toonbake("outline", "in.fbx", "--store", store, "-o", "model.fbx")


@pytest.mark.parametrize("asset, expected", [
    ("face.png", ["compression", "srgb"]),
    ("ramp.png", ["compression", "mipmaps", "wrap"]),
    ("skin.png", ["compression", "mipmaps", "wrap"])])
def test_unitys_defaults_are_found_and_mended(toonbake, findings, out, asset, expected):
    save(f"{asset}.meta", unity_texture())
    assert codes(findings(asset)) == expected
    toonbake("import-settings", asset, "--engine", "unity")
    assert findings(asset) == []


@pytest.mark.parametrize("engine, key, value, code", [
    ("unity", "nPOTScale", 1, "power-of-two"), ("unity", "maxTextureSize", 32, "max-size"),
    ("unity", "textureCompression", 2, "compression"), ("unity", "wrapV", -1, "wrap"),
    ("unity", "textureFormat", 12, "compression"), ("unity", "sRGBTexture", 0, "srgb"),
    ("unity", "enableMipMap", 1, "mipmaps"), ("unity", "filterMode", 0, "filter"),
    ("unity", "alphaIsTransparency", 1, "channels"), ("unity", "alphaUsage", 0, "channels"),
    ("unity", "textureType", 1, "channels"), ("godot", "compress/mode", 1, "compression"),
    ("godot", "detect_3d/compress_to", 1, "compression"),
    ("godot", "mipmaps/generate", "true", "mipmaps"),
    ("godot", "process/fix_alpha_border", "true", "channels")])
def test_each_planted_setting_is_found_on_its_line(toonbake, findings, engine, key, value, code):
    toonbake("lut", "skin", "--size", 48, "-o", "rgb.png")
    toonbake("convert", "rgb.png", "--channels", "rgba", "-o", "a.png")
    toonbake("import-settings", "a.png", "--engine", engine)
    path = Path("a.png" + SUFFIXES[engine])
    change(path, key, value)
    found = findings("a.png")
    assert codes(found) == [code]
    line = int(re.search(r"line (\d+)", found[0]["message"])[1])
    assert key in path.read_text().splitlines()[line - 1]
    toonbake("import-settings", "a.png", "--engine", engine)
    assert findings("a.png") == []


def test_an_old_file_keeps_its_one_wrap(toonbake, findings, out):
    save("ramp.png.meta", re.sub(r"wrapU[^W]*W", "wrapMode", unity_texture()))
    assert codes(findings("ramp.png")).count("wrap") == 1
    toonbake("import-settings", "ramp.png", "--engine", "unity")
    settings = read_unity("ramp.png")["TextureImporter"]["textureSettings"]
    assert settings["wrapMode"] == 1 and "wrapU" not in settings


def test_only_overrides_that_are_on_count(toonbake, findings, out):
    save("ramp.png.meta", unity_texture(platform("Android", form=47, overridden=1)
                                        + platform("iPhone", form=4, overridden=1)
                                        + platform("WebGL", size=64, compression=0, overridden=1)))
    named = [each["message"].split(" for ")[1] for each in findings("ramp.png")
             if " for " in each["message"]]
    assert named == ["Android", "WebGL"]
    toonbake("import-settings", "ramp.png", "--engine", "unity")
    assert [(each["maxTextureSize"], each["textureFormat"], each["textureCompression"])
            for each in read_unity("ramp.png")["TextureImporter"]["platformSettings"]] == [
        (2048, -1, 0), (2048, -1, 1), (2048, -1, 0), (2048, 4, 1), (256, -1, 0)]


@pytest.mark.parametrize("store, key, value, expected", [
    ("color", "tangentImportMode", 1, ["tangents"]), ("color", "normalImportMode", 1, ["tangents"]),
    ("color", "generateSecondaryUV", 1, []), ("color", "meshCompression", 2, ["compression"]),
    ("tangent", "tangentImportMode", 3, ["tangents"]), ("tangent", "tangentImportMode", 0, []),
    ("normal", "tangentImportMode", 2, []), ("uv1", "generateSecondaryUV", 1, ["lightmap-uvs"]),
    ("uv1", "swapUVChannels", 1, ["lightmap-uvs"]), ("uv2", "generateSecondaryUV", 1, [])])
def test_a_models_needs_follow_its_store(toonbake, findings, store, key, value, expected):
    bake_fbx(toonbake, store)
    save("model.fbx.meta", UNITY_MODEL)
    change("model.fbx.meta", key, value)
    before = Path("model.fbx.meta").read_text()
    assert codes(findings("model.fbx")) == expected
    toonbake("import-settings", "model.fbx", "--engine", "unity")
    assert findings("model.fbx") == []
    after = Path("model.fbx.meta").read_text()
    assert sum(a != b for a, b in zip(before.split("\n"), after.split("\n"))) == len(expected)


@pytest.mark.parametrize("engine", SUFFIXES)
def test_new_files_pass_the_check_at_any_thread_count(toonbake, findings, out, engine):
    bake_fbx(toonbake, "tangent")
    toonbake("lut", "skin", "--size", 32, "-o", "float.exr")
    assets = ["face.png", "ramp.png", "paint.png", "character.glb", "model.fbx", "float.exr"]
    paths = [Path(asset + SUFFIXES[engine]) for asset in assets]
    results = []
    for threads in (1, 7):
        for path in paths:
            path.unlink(missing_ok=True)
        toonbake("import-settings", *assets, "--engine", engine, "--threads", threads)
        results.append([path.read_bytes() for path in paths])
    assert results[0] == results[1]
    assert findings(*assets) == []
    if engine == "unity":
        ids = [re.search(rb"guid: ([0-9a-f]{32})\n", text)[1] for text in results[0]]
        assert [read_unity(asset)["TextureImporter"]["mipmaps"]["sRGBTexture"]
                for asset in ("face.png", "ramp.png", "float.exr")] == [0, 1, 0]
        assert read_unity("model.fbx")["ModelImporter"]["tangentSpace"]["tangentImportMode"] == 0
    else:
        ids = [re.search(rb'uid="uid://([a-y0-8]{1,13})"', text)[1] for text in results[0]]
        assert read_godot("ramp.png")["params"]["detect_3d/compress_to"] == "0"
        assert read_godot("character.glb")["params"]["meshes/force_disable_compression"] == "true"
    assert len(set(ids)) == len(assets)


def test_an_id_goes_by_the_path_in_the_project(toonbake, out):
    ids = {}
    for game in ("game", "clone"):
        Path(game, "ProjectSettings").mkdir(parents=True)
        for name in ("rin", "len"):
            folder = Path(game, "Assets", name)
            folder.mkdir(parents=True)
            shutil.copy("ramp.png", folder)
            toonbake("import-settings", "ramp.png", "--engine", "unity", cwd=folder)
            ids[game, name] = read_unity(folder / "ramp.png")["guid"]
    assert ids["game", "rin"] == ids["clone", "rin"] != ids["game", "len"] == ids["clone", "len"]


@pytest.mark.parametrize("saved", [
    str, lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.rstrip,
    lambda text: text.replace("\n", "\r"), lambda text: text.replace("\n", " \n\n")])
@pytest.mark.parametrize("engine, text, changes", [
    ("unity", unity_texture(), [("MipMap: 1", "MipMap: 0"), ("wrapU: 0", "wrapU: 1"),
                                ("wrapV: 0", "wrapV: 1"), ("POTScale: 1", "POTScale: 0"),
                                ("Compression: 1", "Compression: 0")]),
    ("godot", GODOT_TEXTURE, [("mode=2", "mode=0"), ("generate=true", "generate=false"),
                              ("border=true", "border=false"), ("to=1", "to=0")])],
    ids=list(SUFFIXES))
def test_every_other_byte_is_kept(toonbake, out, saved, engine, text, changes):
    path = Path("ramp.png" + SUFFIXES[engine])
    save(path, saved(text))
    toonbake("import-settings", "ramp.png", "--engine", engine)
    for old, new in changes:
        text = text.replace(old, new, 1)
    assert path.read_bytes() == saved(text).encode()
    assert toonbake.json("import-settings", "ramp.png", "--engine", engine)["written"] == 0


@pytest.mark.parametrize("rest", ["", "TextureImporter:\n  platformSettings: []\n  userData: x",
                                  "TextureImporter:\n    mipmaps:\n        fadeOut: 0"])
def test_missing_keys_are_added_in_their_blocks(toonbake, findings, out, rest):
    save("ramp.png.meta", (UNITY_START + rest).replace("\n", "\r\n"))
    assert codes(findings("ramp.png")) == ["compression", "mipmaps", "wrap"]
    toonbake("import-settings", "ramp.png", "--engine", "unity")
    assert not re.search(rb"[^\r]\n", Path("ramp.png.meta").read_bytes())
    meta = read_unity("ramp.png")
    assert meta["guid"] == GUID
    assert meta["TextureImporter"]["mipmaps"]["enableMipMap"] == 0
    assert meta["TextureImporter"]["platformSettings"][0]["textureCompression"] == 0


@pytest.mark.parametrize("engine, text, status, words", [
    ("unity", b"fileFormatVersion: 2\nguid: 01234", 3, "guid"),
    ("unity", unity_texture().encode("utf-16"), 3, "UTF-8"),
    ("unity", (UNITY_START + "<<<<<<< HEAD\n").encode(), 3, "line 3 starts a merge conflict"),
    ("unity", UNITY_MODEL.encode(), 5, "not for a texture"),
    ("godot", GODOT_TEXTURE.replace('"texture"', '"keep"').encode(), 5, "line 3"),
    ("godot", b"[params]\n", 3, "importer")], ids=range(6))
def test_a_damaged_file_is_kept_and_named(toonbake, findings, out, engine, text, status, words):
    path = Path("ramp.png" + SUFFIXES[engine])
    path.write_bytes(text)
    done = toonbake("import-settings", "face.png", "ramp.png", "--engine", engine, status=status)
    assert words in done.stderr and path.name in done.stderr
    assert path.read_bytes() == text and not Path("face.png" + SUFFIXES[engine]).exists()
    assert codes(findings("ramp.png")) == ["unreadable"]


def test_what_an_untagged_texture_is_must_be_said(toonbake):
    write_image("a.png", np.tile(np.arange(64, dtype=np.uint8) * 4, (64, 1)))
    Path("empty.png").touch()
    assert "--as" in toonbake("import-settings", "a.png", "--engine", "unity", status=3).stderr
    toonbake("import-settings", "empty.png", "--engine", "unity", status=3)
    toonbake("import-settings", "missing.png", "--engine", "unity", status=4)
    toonbake("import-settings", "a.png", "--as", "face", status=2)
    assert not list(Path().glob("*.meta"))
    toonbake("import-settings", "a.png", "--engine", "unity", "--as", "face")
    assert read_unity("a.png")["TextureImporter"]["mipmaps"]["sRGBTexture"] == 0


def test_a_build_patches_what_the_engine_has_rewritten(toonbake):
    write_manifest({"command": "check", "input": "toonbake.json", "fail-on": "warning"},
                   {"command": "import-settings", "input": "out/*", "engine": "unity"},
                   {"command": "lut skin", "size": 64, "output": "out/skin.png"})
    toonbake("build")
    first = Path("out/skin.png.meta").read_bytes()
    save("out/skin.png.meta", unity_texture())
    toonbake("build")
    meta = read_unity("out/skin.png")
    assert meta["guid"] == GUID and meta["TextureImporter"]["textureSettings"]["wrapU"] == 1
    assert toonbake.json("build")["built"] == 0
    Path("out/skin.png.meta").unlink()
    toonbake("build")
    assert Path("out/skin.png.meta").read_bytes() == first
