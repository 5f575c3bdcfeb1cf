"""Works in the studio with a real browser's mouse, and then looks at the files."""
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import project
from pictures import read_codes, write_image
from preview_scenes import colored, model, sphere
from studios import started


def assert_worked(toonbake, folder, seen):
    assert seen["complaints"] == []
    assert np.allclose(seen["moved"], [24, 0], atol=3)  # the handle follows the pointer
    manifest = json.loads((folder / "toonbake.json").read_text(encoding="utf-8"))
    steps = {step["command"]: step for step in manifest["steps"]}
    assert steps["face draw"]["landmark"][0].startswith("nose=")
    assert steps["lut paint"]["sky"] == "#8090ff"
    rig = json.loads((folder / steps["face draw"]["rig"]).read_text())
    assert seen["angle"] in [key["angle"] for key in rig["terminator"]]
    [stroke] = rig["strokes"]
    assert (stroke["kind"], stroke["angle"]) == ("shadow", seen["angle"])
    assert all(0 < x < 1 and -1.2 < y < 0 for x, y in stroke["points"])  # on the right cheek
    assert "#20c060" in (folder / steps["ramp build"]["input"]).read_text()
    assert "#ffe0d0" in [entry.get("base-color")
                         for entry in manifest["preview"]["materials"].values()]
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
    lightmap = copied / "textures" / "lightmap.png"
    write_image("dark.png", read_codes(lightmap) // 4)
    with started(copied) as studio:
        seen = studio.browse("outside", copied / "toonbake.json", lightmap, "dark.png")
    assert "changed this same setting" in seen["clash"]["notices"][0]
    assert "#00ff00" in seen["clash"]["text"] and "#0000ff" not in seen["clash"]["text"]
    assert "#0000ff" in (copied / "toonbake.json").read_text()
    assert seen["errors"][0].startswith("toonbake.json: line ")


def test_a_finding_is_marked_and_its_fix_goes_into_the_step(toonbake, copied):
    toonbake("edit", copied / "toonbake.json", "--set", "/steps/2/height=20")
    shutil.copy(copied / "character.glb", copied / "out")  # unbaked, so its hull tears at a point
    with started(copied) as studio:
        seen = studio.browse("mend", "ramp-rescaled")
    assert "ramp-rescaled" in str(seen["before"]) and "ramp-rescaled" not in str(seen["after"])
    assert seen["marks"] > 0
    assert read_codes(copied / "out" / "ramp.png").shape[0] == 32


def test_a_dropped_folder_opens_and_its_names_stay_text():
    name = "<img src=x onerror=alert(1)>"
    Path("mine/deep").mkdir(parents=True)
    model("mine/deep/ball.glb", {"ball": colored(1, 0, 0, 1, name=name)}, ball=sphere(rings=8))
    with started() as studio:
        seen = studio.browse("drop", Path("mine").resolve())
    assert name in seen["names"]
    assert (seen["images"], seen["notices"], seen["complaints"]) == (0, [], [])
    assert Path("mine-toonbake/character/mine/deep/ball.glb").read_bytes() == \
        Path("mine/deep/ball.glb").read_bytes()
