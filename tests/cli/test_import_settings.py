"""The findings for the engines' import settings, and the command that writes them."""
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import fbx_files
from engine_files import (GLTFAST, GODOT_TEXTURE, GUID, UNITY_MODEL, UNITY_START,
                          make_unity_project, platform, read_godot, read_unity, unity_plug_in,
                          unity_texture)
from manifests import write_manifest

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
    ("unity", "alphaIsTransparency", 1, "channels"), ("unity", "alphaUsage", 0, "lost-data"),
    ("unity", "textureType", 10, "lost-data"), ("unity", "textureShape", 2, "lost-data"),
    ("unity", "textureFormat", 3, "lost-data"), ("unity", "textureFormat", 63, "lost-data"),
    ("unity", "textureType", 1, "lost-data"), ("godot", "compress/mode", 1, "compression"),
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
    toonbake("face", "refine", "face.png", "--size", 64, "--depth", "packed", "--in-place",
             "-o", "face.png")
    make_unity_project(".")
    assets = ["face.png", "ramp.png", "paint.png", "character.glb", "model.fbx", "float.exr"]
    assets = [shutil.move(asset, "Assets") for asset in assets]
    paths = [Path(asset + SUFFIXES[engine]) for asset in assets]
    results = []
    for threads in (1, 7):
        for path in paths:
            path.unlink(missing_ok=True)
        toonbake("import-settings", *assets, "--engine", engine, "--threads", threads)
        results.append([path.read_bytes() for path in paths])
    assert results[0] == results[1]
    assert findings(*assets) == []
    face, ramp, _, glb, fbx, floats = assets
    if engine == "unity":
        ids = {re.search(rb"guid: ([0-9a-f]{32})\n", text)[1] for text in results[0]}
        assert len(ids) == len(assets)
        assert [read_unity(asset)["TextureImporter"]["mipmaps"]["sRGBTexture"]
                for asset in (face, ramp, floats)] == [0, 1, 0]
        assert read_unity(fbx)["ModelImporter"]["tangentSpace"]["tangentImportMode"] == 0
    else:
        assert read_godot(ramp)["params"]["detect_3d/compress_to"] == "0"
        assert read_godot(glb)["params"]["meshes/force_disable_compression"] == "true"
        assert read_godot(fbx)["params"]["fbx/importer"] == "0"


def new_guid(toonbake, path):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy("ramp.png", path)
    toonbake("import-settings", path.name, "--engine", "unity", cwd=path.parent)
    return re.search(r"guid: (\w{32})\n", Path(f"{path}.meta").read_text())[1]


def test_clones_of_a_project_share_ids_and_other_projects_do_not(toonbake, out):
    ids = {}
    for game, product in ("game", GUID), ("clone", GUID), ("other", GUID[::-1]):
        make_unity_project(game, product)
        ids[game] = [new_guid(toonbake, f"{game}/Assets/{name}/f.png") for name in "ab"]
    assert ids["game"] == ids["clone"]
    assert len({*ids["game"], *ids["other"]}) == 4


@pytest.mark.parametrize("in_project", [True, False])
def test_an_asset_that_was_moved_away_keeps_its_id_to_itself(toonbake, out, in_project):
    Path("Assets/kept").mkdir(parents=True)
    if in_project:
        make_unity_project(".")
    ids = set()
    for number in range(3):
        ids.add(new_guid(toonbake, "Assets/art/f.png"))
        Path("Assets/art").rename(f"Assets/kept/{number}")
    assert len(ids) == 3


def test_a_face_map_must_survive_godot(toonbake, findings, out):
    done = toonbake("import-settings", "face.png", "--engine", "godot", status=3)
    assert "--depth packed" in done.stderr and "EXR" in done.stderr
    assert not Path("face.png.import").exists()
    save("face.png.import", GODOT_TEXTURE)
    assert [(each["code"], each["severity"]) for each in findings("face.png")] == [
        ("import-depth", "error")]
    toonbake("face", "refine", "face.png", "--target", "liltoon", "--size", 64, "-o", "lil.png")
    done = toonbake("import-settings", "lil.png", "--engine", "godot", status=3)
    assert "packed" not in done.stderr and "EXR" in done.stderr


@pytest.mark.parametrize("store", ["color", "uv1"])
@pytest.mark.parametrize("guid, right, wrong", [(GLTFAST, "gltfast", "liltoon"),
                                                (GUID, "liltoon", "gltfast")])
def test_a_bake_must_be_for_the_plug_in(toonbake, findings, out, store, guid, right, wrong):
    toonbake("outline", "character.glb", "--target", wrong, "--store", store, "--in-place")
    save("character.glb.meta", unity_plug_in(guid))
    assert codes(findings("character.glb")) == ["plug-in"]
    done = toonbake("import-settings", "character.glb", "--engine", "unity", status=3)
    assert f"--target {right}" in done.stderr
    for _ in range(2):  # the sample's own bake in the colours is a second one
        for finding in findings("character.glb"):
            toonbake(*finding["words"][1:])
    assert findings("character.glb") == []


@pytest.mark.parametrize("target, settings, expected", [
    ("starrail", {"sRGBTexture": 1, "alphaIsTransparency": 1}, []),
    ("starrail", {"textureFormat": 1}, []), ("linear", {"textureFormat": 1}, ["lost-data"]),
    ("linear", {"textureFormat": 9}, []), ("liltoon", {"textureFormat": 9}, ["lost-data"]),
    ("starrail", {"textureType": 10}, []), ("linear", {"textureType": 10}, ["lost-data"]),
    ("linear", {"textureShape": "1\n  swizzle: 50462976"}, []),
    ("liltoon", {"textureShape": "1\n  swizzle: 0"}, ["lost-data"]),
    ("linear", {"sRGBTexture": 1}, ["srgb"])], ids=str)
def test_only_the_channels_that_are_read_count(toonbake, findings, out, target, settings, expected):
    toonbake("face", "refine", "face.png", "--target", target, "--size", 64, "-o", "a.png")
    toonbake("import-settings", "a.png", "--engine", "unity")
    for key, value in settings.items():
        change("a.png.meta", key, value)
    assert codes(findings("a.png")) == expected


def test_a_strangers_shader_may_want_swapped_or_bent_channels(toonbake, findings, out, sample):
    toonbake("face", "refine", "face.png", "--target", "starrail", "--size", 64, "--depth", 8,
             "-o", "ours.png")
    Image.open("ours.png").save("FaceMap.png")
    Image.open(sample / "textures/lightmap.png").save("Body_LightMap.png")
    red_and_alpha_swapped = unity_texture() + "  swizzle: 131331\n"
    for name in "ours.png", "FaceMap.png", "Body_LightMap.png":
        save(f"{name}.meta", red_and_alpha_swapped)
    assert codes(findings("FaceMap.png", "Body_LightMap.png")) == ["compression"] * 2
    assert "lost-data" in codes(findings("ours.png"))
    assert "srgb" in codes(findings("Body_LightMap.png", "--as", "lightmap"))


def test_godots_own_choice_of_fbx_importer_stands_once_it_works(toonbake, findings):
    bake_fbx(toonbake, "color")
    toonbake("import-settings", "model.fbx", "--engine", "godot")
    change("model.fbx.import", "fbx/importer", 1)
    assert codes(findings("model.fbx")) == ["plug-in"]
    change("model.fbx.import", "type", '"PackedScene"\npath="res://.godot/imported/model.scn"')
    assert findings("model.fbx") == []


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
    done = toonbake("import-settings", "skin.png", "ramp.png", "--engine", engine, status=status)
    assert words in done.stderr and path.name in done.stderr
    assert path.read_bytes() == text and not Path("skin.png" + SUFFIXES[engine]).exists()
    assert codes(findings("ramp.png")) == ["unreadable"]


def test_what_an_untagged_texture_is_must_be_said(toonbake):
    Image.fromarray(np.tile(np.arange(64, dtype=np.uint8) * 4, (64, 1))).save("a.png")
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
    first = read_unity("out/skin.png")["TextureImporter"]
    save("out/skin.png.meta", unity_texture())
    toonbake("build")
    meta = read_unity("out/skin.png")
    assert meta["guid"] == GUID and meta["TextureImporter"]["textureSettings"]["wrapU"] == 1
    assert toonbake.json("build")["built"] == 0
    Path("out/skin.png.meta").unlink()
    toonbake("build")
    assert read_unity("out/skin.png")["TextureImporter"] == first
