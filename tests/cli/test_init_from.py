"""`init --from`: a project for the user's own character, which builds with no edit."""
import json
import shutil
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from PIL import Image

import dolls
import project
import unity_projects as unity
from gltf_files import Gltf
from pictures import read_tag

MODEL = "Assets/Rin/Rin.fbx"
FOLD_AT = 0.82  # in u, on one of the sample's cheeks


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def start(toonbake, character, folder="project", options=()):
    """Makes a project and builds it, with a small preview. Returns its steps by name."""
    toonbake("init", folder, "--from", character, *options)
    path = Path(folder, "toonbake.json")
    manifest = json.loads(path.read_text(encoding="utf-8"))
    jsonschema.validate(manifest, json.loads(Path(folder, "toonbake.schema.json").read_text()))
    path.write_text(json.dumps({**manifest, "defaults": {"preview": {"size": 128}}}))
    toonbake("build", folder)
    return {step["name"]: step for step in manifest["steps"]}


def picture(path):
    return np.asarray(Image.open(path).convert("RGBA"), float)


def test_a_game_character_builds_untouched_and_looks_as_it_does_alone(toonbake):
    unity.write_model_meta(unity.write_figure(MODEL, settings={"UnitScaleFactor": 1.0}), scale=100)
    unity.write_game_textures("Assets/Textures")
    unity.write_texture("Assets/Textures/Avatar_Girl_Tex_FaceLightmap.png", unity.face_map())
    before = contents("Assets")
    steps = start(toonbake, "Assets/Rin")
    assert contents("Assets") == before
    assert {"outline", "preview", "check"} <= set(steps) and "face" not in steps
    toonbake("preview", MODEL, "--size", 128, "-o", "alone.png")
    built = picture("project/out/preview.png")
    assert np.abs(built - picture("alone.png")).mean() < 0.5
    red, green, _, _ = built[80, 64]
    assert red > 2 * green
    assert toonbake.json("build", "project")["built"] == 0
    assert "keeps its own shadow map" in toonbake("init", "other", "--from", MODEL).stderr


def test_a_face_without_a_map_gets_one(toonbake, sample):
    assert "face" in start(toonbake, sample / "character.glb")
    assert toonbake.json("inspect", "project/out/face.png")["textures"][0]["kind"] == "face"


def test_corrections_reach_the_bakes_and_the_preview(toonbake, sample):
    options = ["--assign", "metal=hair", "--hide", "cloth", "--landmark", "nose=0,1.405"]
    steps = start(toonbake, sample / "character.glb", options=options)
    assert all(steps[name]["assign"] == ["metal=hair"] for name in ("face", "normals", "outline"))
    toonbake("face", "draw", sample / "character.glb", *options, "-o", "alone.png")
    assert np.array_equal(*(np.asarray(Image.open(path))
                            for path in ("project/out/face.png", "alone.png")))
    red, green, _, alpha = np.moveaxis(picture("project/out/preview.png"), -1, 0)
    is_ribbon = (alpha == 255) & (red > 150) & (red > 2 * green)
    assert not is_ribbon.any()


def test_a_correction_needs_a_character_and_its_part(toonbake, sample):
    assert "--from" in toonbake("init", "project", "--hide", "cloth", status=2).stderr
    toonbake("init", "project", "--from", sample / "character.glb", "--hide", "cape", status=3)
    assert not Path("project").exists()


def test_painted_colours_and_overlapping_uvs_still_build(toonbake):
    unity.write_figure(MODEL, mirrored=True,
                       colors=lambda points: np.c_[np.abs(points) / 2, np.ones(len(points))])
    assert {"face-uvs", "face", "outline"} <= set(start(toonbake, MODEL))
    assert read_tag("project/out/face.png")["uv"] == "1"


@pytest.mark.parametrize("alpha", [1, 0.5])
def test_painted_widths_are_kept_and_init_says_so(toonbake, alpha):
    unity.write_figure(MODEL, colors=lambda points: np.tile([1, 1, 1, alpha], (len(points), 1)))
    said = toonbake("init", "project", "--from", MODEL).stderr
    has_auto = '"width": "auto"' in Path("project/toonbake.json").read_text()
    assert (has_auto, "keeps the widths" in said) == (alpha == 1, alpha != 1)


def test_only_the_model_that_leaves_the_outline_step_is_checked(toonbake):
    unity.write_figure(MODEL, mirrored=True)
    assert {"face-uvs", "normals", "outline"} <= set(start(toonbake, MODEL))
    checked = [each["file"] for each in toonbake.json("check", "project")["files"]]
    models = [Path(path) for path in checked if path.endswith(".fbx")]
    assert models == [Path("project/out/Rin.fbx")]


def test_a_face_whose_uvs_overlap_in_part_gets_new_ones(toonbake, sample):
    model = Gltf(sample / "character.glb")
    face = next(each for each in model.primitives()
                if model.json["materials"][each["material"]]["name"] == "face")
    uvs = model.accessor(face["attributes"]["TEXCOORD_0"]).copy()
    uvs[:, 0] = np.where(uvs[:, 0] > FOLD_AT, 2 * FOLD_AT - uvs[:, 0], uvs[:, 0])
    face["attributes"]["TEXCOORD_0"] = model.add_accessor(uvs.astype(np.float32))
    shutil.copytree(sample / "textures", "her/textures")
    model.save("her/her.glb")
    assert 0.05 < toonbake.json("face", "draw", "her", "-o", "a.png")["overlap"] < 0.2
    assert "face-uvs" in start(toonbake, "her")


def test_a_solid_blush_takes_the_faces_shadow(toonbake):
    shapes = dolls.doll()
    plain = dolls.build(shapes).save("plain.glb")
    for side in (-1, 1):
        shapes[f"blush{side}"] = dolls.card(side * 0.04, dolls.NOSE_Y - 0.005, 0.022, 0.015, 0.001)
    dolls.build(shapes, {"blush-1": "blush", "blush1": "blush"}).save("blushing.glb")
    assert "hide its shadow" in toonbake("face", "draw", "blushing.glb", "-o", "a.png").stderr
    shadows = []
    for model, projects in (plain, False), ("blushing.glb", True):
        assert ("face-uvs" in start(toonbake, model, Path(model).stem)) == projects
        toonbake("preview", Path(model).stem, "--focus", "face", "--light", "70,0", "--size", 128,
                 "--pass", "shadow", "-o", "shadow.png")
        shadows.append(picture("shadow.png")[..., 0] > 127)
    assert np.mean(shadows[0] != shadows[1]) < 0.003


def test_a_project_inside_the_characters_folder_builds_again(toonbake):
    unity.write_figure("rin/Rin.fbx")
    unity.write_game_textures("rin/textures")
    start(toonbake, "rin", "rin")
    assert toonbake.json("build", "rin")["built"] == 0


def test_a_project_moves_with_its_character(toonbake):
    unity.write_figure(f"old/{MODEL}")
    start(toonbake, Path("old", MODEL).resolve(), "old/project")
    shutil.move("old", "new")
    toonbake("build", "new/project", "--force")


def test_a_texture_that_turns_up_is_drawn_by_the_next_build(toonbake):
    unity.write_figure(MODEL)
    start(toonbake, MODEL)
    unity.write_game_textures("Assets/Textures")
    toonbake("build", "project")
    red, green, _, _ = picture("project/out/preview.png")[80, 64]
    assert red > 2 * green


def test_an_unsure_texture_stops_a_preview_and_is_written_into_a_project(toonbake):
    unity.write_figure(MODEL, textures={"Body": "C:\\art\\body.png"})
    for folder in ("Summer", "Winter"):
        unity.write_texture(f"Assets/Rin/{folder}/body.png")
    message = toonbake("preview", MODEL, "-o", "a.png", status=3).stderr
    assert "Summer" in message and "Winter" in message
    assert "Winter" in toonbake("init", "first", "--from", MODEL).stderr
    start(toonbake, MODEL)


def test_nothing_is_overwritten(toonbake):
    unity.write_text("project/toonbake.json", "mine")
    toonbake("init", "project", "--from", unity.write_figure(MODEL), status=3)
    assert contents("project") == {Path("project/toonbake.json"): b"mine"}


@pytest.mark.parametrize("model", project.corpus_files(
    "characters/farmgurl/*.vrm", "characters/gene/*.pmx", "characters/query-chan-sd/**/*.fbx",
    "characters/anime80s_lowpoly.glb", "vrm/Godette*.vrm"))
def test_real_characters_build(toonbake, model):
    assert {"outline", "preview", "check"} <= set(start(toonbake, model))


def test_only_the_lightmaps_that_are_shown_are_baked(toonbake, corpus):
    """This character's clothes have no texture, and so take no lightmap."""
    toonbake("init", ".", "--from", corpus / "characters/seed-san/seed-san.glb")
    manifest = json.loads(Path("toonbake.json").read_text())
    step, = (step for step in manifest["steps"] if step["name"] == "lightmaps")
    Path("toonbake.json").write_text(json.dumps({"steps": [{**step, "size": 16}]}))
    toonbake("build")
    shown = {Path(entry["lightmap"]) for entry in manifest["preview"]["materials"].values()}
    assert set(Path("out/lightmaps").iterdir()) == shown
