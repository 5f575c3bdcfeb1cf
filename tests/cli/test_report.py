"""`check --report`, as a file and in a browser."""
import base64
import io
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import label

import project
from gltf_files import write_glb
from manifests import paint_masks, write_manifest
from outlines import write_cube
from pictures import read_codes, write_image

# Windows has no < or " in names.
MARKUP = "&amp;' onload='x" if os.environ.get("TOONBAKE_RUNNER") else \
    "<img src=x onerror=alert(1)><script>\"&amp;'"


def browse(report, wanted=""):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    assert browser, "install Chromium"
    seen = json.loads(project.node("browse_report.js", browser, Path(report).resolve(), wanted))
    assert seen["complaints"] == []
    assert (seen["scripts"], seen["broken"], seen["overflows"]) == (1, 0, False)
    return seen


def pictures(report, alt):
    found = re.findall(rf'<img alt="{alt}"[^>]*base64,([^"]*)', Path(report).read_text("utf-8"))
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB"), int)
            for each in found]


def test_the_slider_changes_the_picture_by_keyboard_and_mouse(toonbake, sample):
    toonbake("check", sample / "toonbake.json", "--report", "r.html")
    seen = browse("r.html", "RAMP")
    light = seen["light"]
    assert len({light[key] for key in ("start", "ArrowRight", "Home", "clicked")}) == 4
    assert light["ArrowLeft"] == light["start"] and light["Home"] == light["End"]
    assert light["label"] == "0\N{DEGREE SIGN}"
    for words in ("The manifest's preview", "Before", "After", "curvature, 1/mm", "night skin 6"):
        assert words in seen["text"]
    assert seen["matches"] == ["out/ramp.png"]


def test_findings_are_marked_and_names_stay_text(toonbake):
    name = f"{MARKUP} \N{HIRAGANA LETTER A}.exr"
    toonbake("lut", "skin", "--size", 64, "-o", "lut.png")
    values = read_codes("lut.png").astype(np.float32) / 255
    values[15, 47] = np.nan
    os.rename(write_image("lut.exr", values), name)
    toonbake("check", "lut.png", name, "--as", "lut", "--report", "r.html", status=1)
    seen = browse("r.html", "non-finite")
    assert seen["names"] == [name, "lut.png"] and seen["matches"] == [name]
    assert "On a stand-in" in seen["text"] and "1 error" in seen["text"]
    mark, = [each for each in seen["marks"] if each["code"] == "lut-non-finite"]
    half_cell = 2 / 64  # a finding is placed on a cell of 4x4 texels
    assert (mark["x"], mark["y"]) == pytest.approx((47.5 / 64, 15.5 / 64), abs=half_cell)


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


def test_the_bake_joins_the_ink_at_a_corner_of_a_cube(toonbake):
    write_cube()
    toonbake("outline", "cube.glb", "--store", "uv1", "-o", "baked.glb")
    toonbake("check", "baked.glb", "--report", "r.html")
    pieces = [label(frame.max(axis=2) < 110)[1] for frame in pictures("r.html", "A close-up")]
    assert pieces == [2, 1]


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
