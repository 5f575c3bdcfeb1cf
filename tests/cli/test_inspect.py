"""Which texture does what: from the model, from Unity's files, and from names."""
import json
import os
from pathlib import Path

import numpy as np
import pytest

import project
import unity_projects as unity
from unity_projects import write_figure, write_material, write_model_meta, write_texture

MODEL = "Assets/Rin/Models/Rin.fbx"


def materials(toonbake, path=MODEL, *options):
    return {row["part"]: row for row in toonbake.json("inspect", path, *options)["materials"]}


def files(rows, key="base_map"):
    return {name: row[key] and Path(row[key]).name for name, row in rows.items()}


def paint(names="abc"):
    """A material Assets/Rin/Looks/NAME.mat with the base map Assets/Art/NAME.png, for each name."""
    return [write_material(f"Assets/Rin/Looks/{name}.mat",
                           {"_MainTex": write_texture(f"Assets/Art/{name}.png")}) for name in names]


def test_the_sample_is_told_in_full(toonbake, sample):
    told = toonbake.json("inspect", sample / "character.glb")
    assert told["face"]["materials"] == ["face"]
    assert told["face"]["landmarks"]["chin"][1] < told["face"]["landmarks"]["nose"][1]
    assert "hair" in next(row for row in told["materials"] if row["name"] == "hair")["roles"]
    assert told["missing"] == [] and told["height"] > 0
    text = toonbake("inspect", sample / "character.glb").stdout
    for part in told["parts"]:
        assert part["name"] in text
    toonbake("outline", sample / "character.glb", "-o", "a.glb",
             *(word for part in told["parts"] for word in ("--part", part["name"])))


def test_a_folder_stands_for_its_one_model(toonbake):
    write_figure(MODEL)
    write_figure("Assets/Rin/Models/Rin@walk.fbx")
    assert Path(toonbake.json("inspect", "Assets")["model"]) == Path(MODEL)
    write_figure("Assets/Rin/Sword.fbx")
    message = toonbake("inspect", "Assets", status=3).stderr
    assert "Rin.fbx" in message and "Sword.fbx" in message
    Path("empty").mkdir()
    assert "holds no model" in toonbake("inspect", "empty", status=3).stderr


@pytest.mark.parametrize("names", [unity.MATERIALS, ("顔", "Material #25", "it's \"red\" 🌸")])
def test_a_meta_file_remaps_materials(toonbake, names):
    write_model_meta(write_figure(MODEL, names), dict(zip(names, paint())))
    rows = materials(toonbake)
    assert list(files(rows).values()) == ["a.png", "b.png", "c.png"]
    assert all(".meta" in row["evidence"]["unity_material"] for row in rows.values())


@pytest.mark.parametrize("save", [lambda text: text.replace("\n", "\r\n"),
                                  lambda text: "\ufeff" + text, str.rstrip,
                                  lambda text: text.replace(", guid:", ",\n            guid:")])
def test_unitys_files_are_read_however_they_were_saved(toonbake, save):
    write_model_meta(write_figure(MODEL), dict(zip(unity.MATERIALS, paint())))
    for path in [*Path().rglob("*.meta"), *Path().rglob("*.mat")]:
        path.write_bytes(save(path.read_text(encoding="utf-8")).encode())
    assert files(materials(toonbake)) == {"Face": "a.png", "Hair": "b.png", "Body": "c.png"}


@pytest.mark.parametrize("old", [False, True])
def test_a_material_gives_maps_alpha_sides_and_bands(toonbake, old):
    write_figure(MODEL)
    art = {name: write_texture(f"Assets/Art/{name}.png") for name in "abcdef"}
    rows = {f"_RampIndex{i}": row for i, row in enumerate((1, 4, 3, 5, 2))}
    write_material("Assets/Rin/Materials/Body.mat",
                   {"_BaseMap": art["a"], "_DetailNormalMap": art["b"], "_LightMap": art["c"],
                    "_MainTex": art["d"], "_NormalMap": art["e"], "_ShadowRamp": art["f"]},
                   {"_Cull": 0, "_UseNormalMap": 0, **rows}, queue=2450, old=old)
    write_material("Assets/Rin/Materials/Hair.mat", {"_MainTex": art["a"]}, shader=10750, old=old)
    told = materials(toonbake)
    body = told["Body"]
    assert [Path(body[key]).stem for key in ("base_map", "lightmap", "ramp")] == ["a", "c", "f"]
    assert body["normal_map"] is None
    assert (body["alpha"], body["double_sided"], body["bands"]) == ("cutout", True, [1, 4, 2, 3, 0])
    assert (told["Hair"]["alpha"], told["Hair"]["double_sided"]) == ("blend", False)


def test_a_variant_inherits_and_a_shader_drops_what_it_does_not_declare(toonbake):
    write_figure(MODEL)
    shader = unity.write_meta(unity.write_text("Assets/Shaders/Cloth.shader", """Shader "Cloth" {
        Properties { // _BaseMap ("Gone", 2D) = "white" {}
            [MainTexture] _MainTex ("Base", 2D) = "white" {}
            _Ramp("Ramp", 2D) = "white" {} }
        SubShader { Tags { "Queue" = "Transparent+1" }
            Pass { Cull Front } Pass { Cull Off } } }"""))
    art = {name: write_texture(f"Assets/Art/{name}.png") for name in "abc"}
    parent = write_material("Assets/Base.mat", {"_BaseMap": art["a"], "_MainTex": art["a"],
                                                "_Ramp": art["c"]}, shader=shader)
    write_material("Assets/Rin/Body.mat", {"_MainTex": art["b"]}, shader=shader, parent=parent)
    body = materials(toonbake)["Body"]
    assert (Path(body["base_map"]).stem, Path(body["ramp"]).stem) == ("b", "c")
    assert (body["alpha"], body["double_sided"]) == ("blend", True)


@pytest.mark.parametrize("unit, scale, file_scale, height", [
    (1.0, 1, True, 0.016), (1.0, 100, True, 1.6), (1.0, 1, False, 1.6), (100.0, 0.5, False, 0.8)])
def test_the_meta_file_gives_the_scale(toonbake, unit, scale, file_scale, height):
    write_figure(MODEL, settings={"UnitScaleFactor": unit})
    write_model_meta(MODEL, scale=scale, file_scale=file_scale)
    assert toonbake.json("inspect", MODEL)["height"] == pytest.approx(height, rel=0.01)
    assert toonbake.json("inspect", MODEL, "--scale", 2)["height"] == pytest.approx(
        3.2 * unit / 100, rel=0.01)


def test_another_characters_namesake_does_not_replace_a_linked_texture(toonbake):
    write_model_meta(write_figure(MODEL, textures={"Body": "own.png"}))
    write_texture("Assets/Rin/Models/own.png")
    write_material("Assets/Kai/Body.mat", {"_MainTex": write_texture("Assets/Kai/other.png")})
    write_material("Assets/Rin/Coat.mat", {"_MainTex": "Assets/Rin/Models/own.png"}, {"_Cull": 0})
    body = materials(toonbake)["Body"]
    assert (Path(body["base_map"]).name, body["double_sided"]) == ("own.png", True)
    assert Path(body["unity_material"]).name == "Coat.mat"


# The XXH64 of "Type:SkinnedMeshRenderer->//RootNode/root/NAME/SkinnedMeshRenderer0", as libxxhash
# gives it.
RENDERER_IDS = {"Face": 6868716418057165105, "Hair": -7823293702887809713,
                "Body": 1630794972795428178}


@pytest.mark.parametrize("own", [("lambert1",) * 3, (None,) * 3])
@pytest.mark.parametrize("form", ["hashed", "numbered", "unpacked"])
def test_a_prefab_links_what_nothing_else_does(toonbake, form, own):
    numbers = {13700000 + 2 * i: name for i, name in enumerate(unity.MATERIALS)}
    write_model_meta(write_figure(MODEL, own), names=numbers if form == "numbered" else None)
    keys = {"hashed": RENDERER_IDS.values(), "numbered": numbers, "unpacked": unity.MATERIALS}[form]
    write = unity.write_unpacked if form == "unpacked" else unity.write_instance
    write("Assets/Prefabs/Rin.prefab", MODEL, dict(zip(keys, paint())))
    told = toonbake.json("inspect", MODEL)
    bases = files({row["part"]: row for row in told["materials"]})
    assert {part["mesh"]: bases[part["material"]] for part in told["parts"]} == {
        "Face": "a.png", "Hair": "b.png", "Body": "c.png"}


def test_a_moved_texture_is_found_in_any_case_and_format(toonbake):
    write_figure(MODEL, textures={"Face": "D:\\work\\FACE.png", "Hair": "../psd/hair.psd",
                                  "Body": "gone.png"})
    for path in ("Assets/Rin/Art/face.png", "Assets/Rin/Art/hair.tga", "Assets/Kai/Art/face.png"):
        write_texture(path)
    told = toonbake.json("inspect", MODEL)
    assert [row["base_map"] and Path(row["base_map"]) for row in told["materials"]] == [
        Path("Assets/Rin/Art/face.png"), Path("Assets/Rin/Art/hair.tga"), None]
    assert len(told["missing"]) == 1 and "gone.png" in told["missing"][0]


@pytest.mark.parametrize("names", [("Rin_Mat_Face", "Rin_Mat_Hair", "Rin_Mat_Body"), "123"])
def test_names_and_roles_bind_what_nothing_links(toonbake, names):
    write_figure(MODEL, names)
    unity.write_game_textures("Assets/Textures/Rin")
    unity.write_game_textures("Assets/Textures/Kai", "Avatar_Boy_Kai")
    for build in ("Girl", "Boy"):
        write_texture(f"Assets/Shared/Avatar_{build}_Tex_FaceLightmap.png", unity.face_map())
    told = toonbake.json("inspect", MODEL)
    face, hair, body = told["materials"]
    for row, part in zip(told["materials"], unity.MATERIALS):
        assert Path(row["base_map"]).name == f"Avatar_Girl_Rin_Tex_{part}_Diffuse.png"
        assert "nothing links" in row["evidence"]["base_map"] and not row["unsure"]
    assert hair["lightmap"].endswith("Rin_Tex_Hair_Lightmap.png")
    assert face["ramp"] == body["ramp"] and body["ramp"].endswith("Rin_Tex_Body_Shadow_Ramp.png")
    assert face["face_map"].endswith("Girl_Tex_FaceLightmap.png") and hair["face_map"] is None
    assert told["look"] == "genshin"
    assert toonbake.json("inspect", MODEL, "--look", "mmd")["look"] == "mmd"


def test_a_strangers_textures_and_a_face_map_are_not_taken_for_base_maps(toonbake):
    write_figure(MODEL)
    unity.write_game_textures("Assets/Textures/Kai", "Avatar_Boy_Kai")
    write_texture("Assets/Rin/Models/face.png", unity.face_map())
    told = toonbake.json("inspect", MODEL)
    assert [row["base_map"] for row in told["materials"]] == [None] * 3
    assert "no material has a texture" in told["missing"][0]


def test_warm_and_cool_ramps_make_the_starrail_look(toonbake):
    write_figure("rin/Rin.fbx", textures={"Body": "Rin_Body1_Color_A.png"})
    write_texture("rin/Rin_Body1_Color_A.png")
    for number in (1, 2):
        write_texture(f"rin/Rin_Body{number}_LightMap.png", unity.lightmap([5, 37, 69, 229]))
    for tone in ("Warm", "Cool"):
        write_texture(f"rin/Rin_Body_{tone}_Ramp.png", unity.ramp(8))
    told = toonbake.json("inspect", "rin")
    assert [Path(told["materials"][2][key]).stem for key in ("lightmap", "ramp", "cool_ramp")] == [
        "Rin_Body1_LightMap", "Rin_Body_Warm_Ramp", "Rin_Body_Cool_Ramp"]
    assert told["look"] == "starrail"


def test_ilm_and_sss_maps_make_the_guilty_gear_look(toonbake):
    write_figure("rin/FBX/Rin.fbx", ("m",) * 3, {"m": "Texture\\RIN_base.tga"})
    for name in ("RIN_base", "RIN_Sss", "RIN_ilm", "RINW_ilm"):
        write_texture(f"rin/Texture/{name}.tga", meta=False)
    told = toonbake.json("inspect", "rin/FBX/Rin.fbx")
    assert [Path(told["materials"][0][key]).stem for key in ("shade_map", "lightmap")] == [
        "RIN_Sss", "RIN_ilm"]
    assert told["look"] == "guilty-gear"


def test_a_face_map_in_the_lightmaps_slot_is_a_face_map(toonbake):
    write_figure(MODEL)
    write_material("Assets/Rin/Face.mat",
                   {"_MainTex": write_texture("Assets/a.png"),
                    "_LightMap": write_texture("Assets/b.png", unity.face_map())})
    face = materials(toonbake)["Face"]
    assert (Path(face["face_map"]).name, face["lightmap"]) == ("b.png", None)


def test_alpha_is_opacity_unless_a_game_keeps_masks_there(toonbake):
    pixels = np.full((64, 64, 4), 255)
    pixels[:20, :, 3] = 0
    write_figure("Rin.fbx", textures={"Hair": write_texture("Rin_Hair_Diffuse.png", pixels)})
    assert materials(toonbake, "Rin.fbx")["Hair"]["alpha"] == "cutout"
    write_texture("Rin_Hair_Lightmap.png", unity.lightmap([255]))
    assert materials(toonbake, "Rin.fbx")["Hair"]["alpha"] == "opaque"


def test_what_is_missing_or_unreadable_is_said(toonbake):
    write_model_meta(write_figure(MODEL), dict(zip(unity.MATERIALS, paint())))
    Path("Assets/Art/a.png").unlink()
    Path("Assets/Rin/Looks/b.mat").unlink()
    Path("Assets/Rin/Looks/c.mat").write_bytes(bytes(64))
    missing = "\n".join(toonbake.json("inspect", MODEL)["missing"])
    assert unity.guid("Assets/Art/a.png") in missing
    assert unity.guid("Assets/Rin/Looks/b.mat") in missing
    assert "c.mat cannot be read" in missing and "Force Text" in missing
    Path(MODEL + ".meta").write_bytes(b"")
    assert "Rin.fbx.meta cannot be read" in toonbake.json("inspect", MODEL)["missing"][0]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_that_leads_back_up_is_walked_once(toonbake):
    write_figure(MODEL, textures={"Face": "face.png"})
    write_texture("Assets/Art/face.png")
    Path("Assets/Art/loop").symlink_to("..", target_is_directory=True)
    assert materials(toonbake)["Face"]["unsure"] == {}


def labelled():
    return [pytest.param(label, id=label["name"])
            for path in project.corpus_files("characters/labels.json")
            for label in json.loads(path.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("label", labelled())
def test_real_characters_get_their_labelled_textures(toonbake, corpus, label):
    told = toonbake.json("inspect", corpus / label["model"])
    bases = files({row["name"]: row for row in told["materials"]})
    assert {name: bases[name] for name in label["textures"]} == label["textures"]
    assert told["missing"] == [] and 0.5 < told["height"] < 2.5
    looks = {".pmx": "mmd", ".vrm": "mtoon", ".fbx": "none"}
    assert told["look"] == looks[Path(label["model"]).suffix]
