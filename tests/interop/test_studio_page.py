"""Works in the studio with a real browser's mouse, and then looks at the files."""
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import project
from engine_files import make_unity_project, unity_texture
from gltf_files import Gltf
from pictures import read_codes, write_image
from preview_scenes import colored, manifest, model, sphere
from studios import started
from unity_projects import lightmap, ramp, write_figure, write_texture
from vrm_files import wrapped


def assert_worked(toonbake, folder, seen):
    assert seen["complaints"] == []
    assert np.allclose(seen["moved"], [24, 0], atol=3)  # the handle follows the pointer
    saved = json.loads((folder / "toonbake.json").read_text(encoding="utf-8"))
    steps = {step["command"]: step for step in saved["steps"]}
    assert steps["face draw"]["landmark"][0].startswith("nose=")
    assert steps["lut paint"]["sky"] == "#8090ff"
    rig = json.loads((folder / steps["face draw"]["rig"]).read_text())
    assert seen["angle"] in [key["angle"] for key in rig["terminator"]]
    [stroke] = rig["strokes"]
    assert (stroke["kind"], stroke["angle"]) == ("shadow", seen["angle"])
    assert all(0 < x < 1 and -1.2 < y < 0 for x, y in stroke["points"])  # on the right cheek
    assert "#20c060" in (folder / steps["ramp build"]["input"]).read_text()
    assert "#ffe0d0" in [entry.get("base-color")
                         for entry in saved["preview"]["materials"].values()]
    assert sorted(path.name for path in folder.glob("export/*")) == ["godot", "three", "unity"]
    assert "is not a VRM" in seen["notices"][0]

    outputs = [path for path in folder.glob("out/**/*") if path.is_file()
               and path.name not in ("preview.png", "sweep.png", "skin-ball.png", "report.html")]
    assert len(outputs) >= 4
    baked = [path.read_bytes() for path in outputs]
    for made in ("out", ".toonbake"):
        shutil.rmtree(folder / made)
    toonbake("build", folder, status=None)
    assert [path.read_bytes() for path in outputs] == baked


def test_the_sample_from_the_first_screen(toonbake):
    with started() as studio:
        seen = studio.browse("sample")
    assert (seen["heading"], seen["material"]) == ("Shade of hair", "face")
    assert_worked(toonbake, Path("sample-toonbake"), seen)


@pytest.mark.parametrize("character", project.corpus_files("characters/seed-san/seed-san.glb"))
def test_a_real_character(toonbake, character):
    with started(character) as studio:
        seen = studio.browse("work")
    assert_worked(toonbake, Path(f"{character.stem}-toonbake"), seen)


@pytest.fixture
def copied(sample):
    return Path(shutil.copytree(sample, "art")).resolve()


def test_undo_gives_the_files_their_own_bytes_back(copied):
    paths = [copied / name for name in ("toonbake.json", "ramp.json", "out/ramp.png")]
    before = [path.read_bytes() for path in paths]
    with started(copied) as studio:
        assert studio.browse("undoAll") == {"count": 5, "notices": [], "complaints": []}
    assert [path.read_bytes() for path in paths] == before


def test_other_programs_and_tabs(copied):
    texture = copied / "textures" / "lightmap.png"
    write_image("dark.png", read_codes(texture) // 4)
    with started(copied) as studio:
        seen = studio.browse("outside", copied / "toonbake.json", texture, "dark.png")
    assert "changed this same setting" in seen["clash"]["notices"][0]
    assert "#00ff00" in seen["clash"]["text"] and "#0000ff" not in seen["clash"]["text"]
    assert "#0000ff" in (copied / "toonbake.json").read_text()
    assert seen["errors"][0].startswith("toonbake.json: line ")


def test_a_finding_is_marked_and_its_fix_goes_into_the_step(toonbake, copied):
    toonbake("edit", copied / "toonbake.json", "--set", "/steps/2/height=20")
    with started(copied) as studio:
        seen = studio.browse("mend", copied / "toonbake.json", "ramp-rescaled")
    assert "ramp-rescaled" not in seen["after"]["findings"] and seen["marked"] == [1]
    assert read_codes(copied / "out" / "ramp.png").shape[0] == 32


def test_a_fix_copies_the_users_file_and_one_that_ran_a_command_is_undone(toonbake):
    make_unity_project(".")
    write_figure("Assets/rin/rin.fbx")
    own = Path(write_image("Assets/rin/shade.png", np.uint8(ramp(10, rows=2)))).read_bytes()
    Path("Assets/art").mkdir()
    Path("Assets/art/toonbake.json").write_text(json.dumps({
        "steps": [{"command": "lut skin", "output": "out/skin.png"}],
        "preview": {"input": "../rin/rin.fbx", "skin-lut": "out/skin.png",
                    "materials": {"Body": {"ramp": "../rin/shade.png"}}}}))
    toonbake("build", "Assets/art")
    meta = Path("Assets/art/out/skin.png.meta")
    meta.write_text(unity_texture())
    with started("Assets/art") as studio:
        seen = studio.browse("mend", meta, "import-wrap", "ramp-rescaled")
    assert seen["before"]["text"] == unity_texture() != meta.read_text()
    assert seen["complaints"] == [] and seen["marked"] == [1, 1]
    assert Path("Assets/rin/shade.png").read_bytes() == own
    assert read_codes("Assets/art/out/shade-mended.png").shape[0] == 32
    left = toonbake.json("check", "Assets/art/toonbake.json", status=None)["findings"]
    assert not {"import-wrap", "ramp-rescaled"} & {finding["code"] for finding in left}


def test_play_and_a_blend_shape_are_kept_though_the_server_is_killed():
    ball = sphere(rings=8)
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(**ball, targets=[{"POSITION": ball["POSITION"] * [-0.5, 0, 0]}]))
    gltf.json["meshes"][0]["extras"] = {"targetNames": ["smile"]}
    with started(manifest(gltf.save("ball.glb"))) as studio:
        seen = studio.browse("playAndDie", studio.process.pid)
    kept = json.loads(Path("toonbake.json").read_text())["preview"]
    assert seen["light"] > 60 and abs(kept["light"][0] - seen["light"]) <= 0.5
    assert kept["pose"]["shapes"]["smile"] > 0.9
    assert seen["notices"][0].startswith("The studio has stopped. All that it saved")


def test_the_rig_under_light_from_the_left_on_projected_uvs():
    with started(write_figure("rin.fbx", mirrored=True)) as studio:
        seen = studio.browse("fromTheLeft")
    assert np.allclose(seen["pixels"], [0, 24, -24], atol=3) and seen["complaints"] == []
    steps = json.loads(Path("rin-toonbake/toonbake.json").read_text())["steps"]
    marks = {step["command"]: step["landmark"] for step in steps if "landmark" in step}
    assert marks["face project"] == marks["face draw"] and len(marks) == 2


def test_day_and_night_keep_ramps_of_their_own():
    write_figure("rin/Rin.fbx", textures={"Body": "Rin_Body1_Color_A.png"})
    write_texture("rin/Rin_Body1_Color_A.png")
    write_texture("rin/Rin_Body1_LightMap.png", lightmap([5, 37, 69, 229]))
    for tone, pixels in {"Warm": ramp(8), "Cool": ramp(8)[..., ::-1]}.items():
        write_texture(f"rin/Rin_Body_{tone}_Ramp.png", pixels)
    Path("art").mkdir()
    Path("art/toonbake.json").write_text('{"preview": {"input": "../rin", "light": [120, 0]}}')
    with started("art") as studio:
        assert studio.browse("night") == {"complaints": []}
    day, night = (Path(f"art/{name}.json").read_text() for name in ("ramp", "night-ramp"))
    assert "#20c060" in day and "#20c060" not in night and "#6020c0" in night


def test_a_palette_becomes_stops_by_day_and_night_and_a_vrm_is_exported(sample):
    shutil.copytree(sample / "textures", "textures")
    wrapped(sample / "character.glb", "1.0").save("rin.vrm")
    Path("tones.hex").write_text("402040\nc08080\nffffff\n")
    Path("ramp.json").write_text('{"bands": ["tones.hex"]}')
    Path("toonbake.json").write_text(json.dumps({
        "steps": [{"command": "ramp build", "input": "ramp.json", "output": "out/ramp.png"}],
        "preview": {"input": "rin.vrm", "ramp": "out/ramp.png", "light": [100, 0]}}))
    with started(".") as studio:
        assert studio.browse("stopsAndVrm") == {"notices": [], "complaints": []}
    assert [read_codes(f"out/{name}.png")[0, 0].tolist() for name in ("ramp", "night-ramp")] == \
        [[0x20, 0xc0, 0x60], [0x60, 0x20, 0xc0]]
    assert "VRMC_vrm" in Gltf("export/character.vrm").json["extensions"]


def test_a_dropped_model_opens():
    model("ball.glb", {"ball": colored(1, 0, 0, 1, name="red")}, ball=sphere(rings=8))
    with started() as studio:
        seen = studio.browse("drop", Path("ball.glb").resolve())
    assert "red" in seen["names"] and seen["notices"] == []
    assert Path("ball-toonbake/out/ball.glb").exists()


def test_a_dropped_folder_opens_and_its_names_stay_text():
    name = "<img src=x onerror=alert(1)>"
    Path("mine/deep").mkdir(parents=True)
    model("mine/deep/ball.glb", {"ball": colored(1, 0, 0, 1, name=name)}, ball=sphere(rings=8))
    model("mine/prop.glb", prop=sphere(rings=12))
    with started() as studio:
        seen = studio.browse("drop", Path("mine").resolve(), "ball.glb")
    assert name in seen["names"]
    assert (seen["images"], seen["notices"], seen["complaints"]) == (0, [], [])
    assert Path("mine-toonbake/character/mine/deep/ball.glb").read_bytes() == \
        Path("mine/deep/ball.glb").read_bytes()
