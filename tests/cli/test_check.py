"""`check` as a command: its answers, manifests, waivers and bad input."""
import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import project
from faulty_assets import atlas
from findings import faults
from heads import CORNER, write_head
from manifests import built, paint, paint_masks, write_manifest
from outlines import write_cube
from pictures import read_codes, write_image

FACE = {"name": "face", "command": "face bake", "input": "masks", "output": "out/face.png"}
RAMP = {"name": "ramp", "command": "ramp build", "input": "spec.json", "output": "out/ramp.png"}
CHECK = {"name": "check", "command": "check", "input": "toonbake.json"}
BANDS = ["#800, #fff", "#008, #fed"] * 5


def ramp_project(*steps, bands=BANDS, height=20, **more):
    Path("spec.json").write_text(json.dumps({"bands": bands}))
    write_manifest({**RAMP, "height": height}, *steps, **more)


def test_the_sample_is_clean_and_its_renders_are_not_judged(toonbake, sample):
    result = toonbake.json("check", sample / "toonbake.json", "--fail-on", "warning")
    assert {each["severity"] for each in result["findings"]} <= {"note"}
    kinds = {Path(each["file"]).name: each["kind"] for each in result["files"]}
    assert kinds == {"face.png": "face", "character.glb": "model", "ramp.png": "ramp",
                     "skin.png": "lut", "paint.png": "lut", "lines.png": "lines",
                     "lightmap.png": "lightmap"}


def test_pictures_are_not_taken_for_assets(toonbake, sample):
    paths = [sample / "out/preview.png", sample / "masks/05.png",
             *(path for path in sample.glob("textures/*.png") if path.stem != "lightmap"),
             *project.corpus_files("characters/seed-san/*.png", "gltf/Suzanne/glTF/*.png")]
    result = toonbake.json("check", *paths)
    assert {each["kind"] for each in result["files"]} == {"other"}
    assert {each["code"] for each in result["findings"]} <= {"file-unrecognised"}


def test_a_folder_is_read_with_its_subfolders_and_its_paint_gets_no_note(toonbake, sample):
    shutil.copytree(sample / "textures", "art/Textures/Body")
    Path("art/.cache").mkdir()
    for folder in ("art/Textures", "art/.cache"):
        atlas(20, path=f"{folder}/ramp.png")
    if not os.environ.get("TOONBAKE_RUNNER"):
        Path("art/Textures/up").symlink_to("..")
    found = toonbake.json("check", "art")["findings"]
    assert [(each["code"], each["file"]) for each in found] == [
        ("ramp-rescaled", "art/Textures/ramp.png")]


def test_in_a_folder_an_image_is_what_a_model_uses_it_as(toonbake):
    Path("art").mkdir()
    atlas(20, path="art/stripes.png")
    assert set(faults(toonbake, "art")) == {"ramp-rescaled"}
    Path("art/flag.mtl").write_text("newmtl cloth\nmap_Kd stripes.png\n")
    Path("art/flag.obj").write_text("mtllib flag.mtl\nusemtl cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                    "vt 0 0\nf 1/1 2/1 3/1\n")
    assert not faults(toonbake, "art")


def test_warnings_fail_only_on_request(toonbake):
    done = toonbake("check", write_cube())
    assert re.match(r"cube.glb: warning outline-torn: .* \(at .*\)\n    Fix: ", done.stdout)
    assert "0 errors, 2 warnings" in done.stderr
    assert "outline-torn in cube.glb" in toonbake("check", "cube.glb", "--fail-on", "warning",
                                                  status=1).stderr


def test_a_missing_output_fails_and_the_report_is_still_written(toonbake):
    ramp_project(CHECK)
    found = faults(toonbake, "toonbake.json", "--report", "report.html")
    assert set(found) == {"file-missing"} and found["file-missing"]["file"] == "out/ramp.png"
    assert "file-missing" in Path("report.html").read_text()


def test_a_manifest_knows_the_masks_and_the_target(toonbake):
    paint_masks("art/masks", size=128)
    write_manifest({**FACE, "input": "masks/*.png", "target": "cosine"}, path="art/toonbake.json")
    toonbake("build", "art")
    assert not faults(toonbake, "art/toonbake.json")
    write_image("art/out/face.png", read_codes("art/out/face.png"))  # as a paint program saves it
    assert not faults(toonbake, "art")
    paint_masks("art/masks", size=128, shift=6)
    assert set(faults(toonbake, "art/toonbake.json")) == {"face-mask-mismatch"}


def test_a_manifest_knows_the_faces_mesh(toonbake):
    paint_masks("masks")
    write_head("head.glb", CORNER)
    write_manifest(FACE, preview={"input": "head.glb",
                                  "materials": {"face": {"face-map": "out/face.png"}}})
    toonbake("build")
    assert "face-uv-off-centre" in faults(toonbake, "toonbake.json")


@pytest.mark.parametrize("steps, more", [
    ([{"command": "lightmap pack", "input": "ids.png", "output": "out/lightmap.png"}], {}),
    ([], {"preview": {"input": "cube.glb", "ramp": "out/ramp.png", "lightmap": "ids.png"}})])
def test_a_manifest_pairs_a_lightmap_with_its_ramp(toonbake, steps, more):
    write_cube()
    write_image("ids.png", np.full((8, 8, 4), 128, np.uint8))
    ramp_project(*steps, bands=[*BANDS[:2], "#fff, #fff", *BANDS[3:]], height=32, **more)
    toonbake("build")
    assert set(faults(toonbake, "toonbake.json")) == {"ramp-unused-band"}


def test_a_manifest_judges_only_what_its_steps_baked(toonbake, sample):
    shutil.copy(sample / "character.glb", "a.glb")
    write_manifest({"command": "outline", "input": "a.glb", "part": "hair", "output": "b.glb"},
                   {"command": "curvature", "input": "a.glb", "output": "c.glb"},
                   {"command": "convert", "input": str(paint("ramp.png", 9)), "output": "lut.png"})
    toonbake("build")
    assert not faults(toonbake, "toonbake.json")
    shutil.copy("a.glb", "b.glb")
    assert "outline-torn" in faults(toonbake, "toonbake.json")


@pytest.mark.parametrize("pattern", [None, "ramp.png", "out/*.png", "out\\RAMP.png", "**/r*",
                                     "./out/ramp.png"])
def test_a_waived_finding_is_listed_apart(toonbake, pattern):
    waiver = {"code": "ramp-rescaled", "file": pattern, "reason": "Godot only"}
    ramp_project({**CHECK, "fail-on": "warning"},
                 {**CHECK, "name": "one", "input": "out/ramp.png", "fail-on": "warning"},
                 waivers=[waiver])
    assert "Reason: Godot only" in toonbake("build").stderr
    result = toonbake.json("check", Path.cwd() / "toonbake.json", "--fail-on", "warning", cwd="..")
    assert result["findings"] == []
    assert [(each["code"], each["reason"]) for each in result["waived"]] == [
        ("ramp-rescaled", "Godot only")]


def test_a_waiver_for_other_files_waives_nothing(toonbake):
    ramp_project({**CHECK, "fail-on": "warning"},
                 waivers=[{"code": "ramp-rescaled", "file": "old/*.png", "reason": "old"}])
    assert "ramp-rescaled" in toonbake("build", status=1).stderr
    found = toonbake.json("check", "toonbake.json")["findings"]
    assert [each["code"] for each in found] == ["ramp-rescaled", "waiver-unused"]


@pytest.mark.parametrize("waiver, cause", [
    ({"code": "ramp-rescale", "reason": "x"}, "ramp-rescaled"),
    ({"code": "ramp-rescaled"}, "reason")])
def test_a_bad_waiver_names_its_cause(toonbake, waiver, cause):
    ramp_project(waivers=[waiver])
    message = toonbake("check", "toonbake.json", status=3).stderr
    assert "waivers" in message and cause in message


def test_as_a_step_it_runs_again_only_when_an_asset_changes(toonbake):
    paint_masks("masks")
    ramp_project(FACE, CHECK, height=32)
    assert built(toonbake.json("build")) == ["check", "face", "ramp"]
    assert built(toonbake.json("build")) == []
    paint_masks("masks", shift=2)
    assert built(toonbake.json("build")) == ["check", "face"]


@pytest.mark.parametrize("name, keep, status", [("a.png", None, 4), ("a.png", 0, 3),
                                                ("a.png", 60, 3), ("a.glb", 200, 3)])
def test_a_bad_file_does_not_hide_the_others(toonbake, sample, name, keep, status):
    if keep is not None:
        source = "out/face.png" if name == "a.png" else "character.glb"
        Path(name).write_bytes((sample / source).read_bytes()[:keep])
    result = toonbake.json("check", name, write_cube(), status=status)
    assert name in result["error"]
    assert [each["code"] for each in result["findings"]][:2] == ["file-unreadable", "outline-torn"]


def test_a_file_of_another_kind_is_refused(toonbake, sample):
    assert "'ramp'" in toonbake("check", sample / "out/ramp.png", "--as", "face", status=3).stderr
    assert "model" in toonbake("check", write_cube(), "--as", "lut", status=3).stderr
    toonbake("check", sample / "ramp.json", status=3)


@pytest.mark.parametrize("kind", ["face", "ramp", "lut", "lightmap", "outline"])
def test_any_image_can_be_checked_as_any_kind(toonbake, kind):
    random = np.random.default_rng(5)
    for i, shape in enumerate([(1, 1, 1), (1, 40, 2), (40, 1, 3), (17, 23, 4), (9, 9, 1)]):
        write_image(f"{i}.png", random.integers(0, 256, shape, np.uint8))
        write_image(f"{i}.exr", np.float32(random.normal(0, 1e30, shape) ** (i % 2)))
    result = toonbake.json("check", ".", "--as", kind, status=None)
    ambiguous = [3] if kind == "face" else []  # noise does not tell which channel is the map
    assert result["status"] in (0, 1, *ambiguous) and len(result["files"]) == 10


def test_the_same_answer_at_any_thread_count(toonbake, sample):
    for files in (["character.glb"], ["toonbake.json", "character.glb", "masks/05.png"]):
        words = "check", *(sample / name for name in files), "--json", "--threads"
        assert len({toonbake(*words, threads).stdout for threads in (1, 2, 7)}) == 1


def test_every_code_is_in_the_docs_with_its_severity(toonbake):
    table = (project.ROOT / "lib/check/findings.c").read_text()
    rows = dict(re.findall(r'\{"([a-z-]+)",\s+TB_(ERROR|WARNING|NOTE),', table))
    schema = json.loads(toonbake("reference", "schema").stdout)
    assert set(rows) == set(schema["properties"]["waivers"]["items"]["properties"]["code"]["enum"])
    page = (project.ROOT / "docs/reference/findings.md").read_text(encoding="utf-8")
    documented = re.findall(r"^\| `([a-z-]+)` \| (error|warning|note) \|", page, re.MULTILINE)
    assert dict(documented) == {code: severity.lower() for code, severity in rows.items()}
