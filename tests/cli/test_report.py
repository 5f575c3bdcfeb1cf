"""`check --report`, as a file."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from faulty_assets import sweep, write_map
from findings import pictures
from gltf_files import write_glb
from manifests import paint_masks, write_manifest
from pictures import read_codes


def test_a_frame_is_lit_from_the_side_that_it_names(toonbake):
    paint_masks("masks", 5)
    toonbake("face", "bake", "masks", "-o", "face.png")
    toonbake("check", "face.png", "--report", "r.html", status=None)
    for degrees, sign in ((90, 1), (-90, -1)):
        frame, = pictures("r.html", f"Lit from {degrees} degrees")
        left, right = np.array_split(frame, 2, axis=1)
        assert sign * (right.mean() - left.mean()) > 5


def test_an_atlas_is_shown_as_it_is_stored(toonbake, sample):
    toonbake("check", sample / "out/ramp.png", "--report", "r.html")
    stored, imported = pictures("r.html", "The texture")
    assert np.array_equal(stored, read_codes(sample / "out/ramp.png")[..., :3])
    assert not np.array_equal(stored, imported)


def test_the_bytes_depend_on_no_thread_count_or_folder(toonbake, sample):
    shutil.copytree(sample, "copy")
    toonbake("check", sample / "toonbake.json", "--report", "a.html", "--threads", 1)
    toonbake("check", "toonbake.json", "--report", "../b.html", "--threads", 7, cwd="copy")
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()


def test_a_large_cast_has_no_more_pictures_and_faults_come_first(toonbake):
    toonbake("lut", "skin", "--size", 32, "-o", "lut.png")
    names = [shutil.copy("lut.png", f"{i}.png") for i in range(300)]
    Path("299.png.meta").write_text("fileFormatVersion: 2\nguid: " + "a" * 32)
    toonbake("check", *names[:50], "--report", "few.html")
    toonbake("check", *names, "--report", "many.html")
    few, many = Path("few.html").read_text(), Path("many.html").read_text()
    assert few.count("<img") == many.count("<img") and len(many) < 4e6
    assert re.findall("<bdi>(.*?)</bdi>", many) == names[-1:] + names[:-1]


def test_what_cannot_be_drawn_is_explained(toonbake):
    write_manifest({"command": "lut skin", "size": 32, "output": "lut.png"},
                   preview={"input": "point.glb", "part": "<b>"})
    write_glb("point.glb", POSITION=np.zeros((3, 3), np.float32))
    toonbake("build")
    toonbake("check", "toonbake.json", "point.glb", "--report", "r.html", status=None)
    page = Path("r.html").read_text()
    assert re.search("No picture: .*&#60;b&#62;", page) and "<bdi>lut.png" in page


def test_a_report_replaces_no_other_kind_of_file(toonbake):
    toonbake("lut", "skin", "--size", 32, "-o", "lut.png")
    Path("art.png").write_bytes(b"old")
    assert "FILE.html" in toonbake("check", "lut.png", "--report", "art.png", status=2).stderr
    assert Path("art.png").read_bytes() == b"old"


def test_watch_refreshes_the_report(toonbake):
    def save_ramp(color):
        Path("new.json").write_text(json.dumps({"width": 16, "bands": [f"{color}, #fff"]}))
        os.replace("new.json", "ramp.json")

    save_ramp("#f00")
    write_manifest({"command": "check", "input": "toonbake.json", "report": "r.html"},
                   {"command": "ramp build", "input": "ramp.json", "output": "ramp.png"})
    process = subprocess.Popen([*toonbake.command, "build", "--watch"], stderr=subprocess.PIPE,
                               text=True)
    try:
        assert any("Watching" in line for line in process.stderr)
        assert pictures("r.html", "The texture")[0][0, 0].argmax() == 0
        save_ramp("#00f")
        assert "Built 2" in next(line for line in process.stderr if "Built" in line)
        assert pictures("r.html", "The texture")[0][0, 0].argmax() == 2
    finally:
        process.kill()
        process.communicate()


def light_angles(report):
    return {int(angle) for angle in re.findall(r"Lit from (-?\d+) ", Path(report).read_text())}


def test_the_sweep_stops_on_each_side_of_a_pop(toonbake):
    values = sweep(256)
    values[50:125, 100:165] = 97 / 180
    toonbake("check", write_map(values), "--report", "r.html")
    assert light_angles("r.html") == {*range(-180, 180, 15), 96, 98}
    before, after = (pictures("r.html", f"Lit from {angle} degrees")[0] for angle in (96, 98))
    assert np.mean(before.sum(axis=2) - after.sum(axis=2) > 40) > 0.03


def test_the_sweep_slows_down_in_liltoons_narrow_range(toonbake):
    paint_masks("masks", 5)
    toonbake("face", "bake", "masks", "--target", "liltoon", "-o", "face.png")
    toonbake("check", "face.png", "--report", "r.html", status=None)
    assert light_angles("r.html") >= {*range(60, 121, 5), *range(-120, -59, 5)}


def test_a_missing_texture_is_named(toonbake, sample):
    shutil.copy(sample / "character.glb", ".")
    toonbake("check", "character.glb", "--report", "r.html")
    assert re.search(r'class="caveat">[^<]*face\.png', Path("r.html").read_text())


@pytest.mark.parametrize("broken, headline", [("ramp.json", "The build failed"),
                                              ("other.json", "The check could not run")])
def test_a_report_does_not_outlive_a_failure(toonbake, broken, headline):
    def write_project(*inputs):
        Path("ramp.json").write_text('{"bands": ["#800, #fff"]}')
        write_manifest({"command": "ramp build", "input": "ramp.json", "output": "ramp.png"},
                       {"command": "check", "input": ["ramp.png", *inputs], "report": "r.html"})

    write_project()
    toonbake("build")
    write_project(*{broken} - {"ramp.json"})
    Path(broken).write_text("{")
    toonbake("build", status=3)
    page = Path("r.html").read_text()
    assert headline in page and f"{broken}: " in page and "No errors" not in page
    write_project()
    toonbake("build")
    assert "No errors" in Path("r.html").read_text()
