"""`check --report` in a browser, and its pictures under SciPy."""
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import label

import project
from faulty_assets import atlas, sweep, write_map
from findings import faults, pictures
from gltf_files import write_glb
from outlines import cube, write_cube
from pictures import read_codes, write_image

# Windows has no < or " in names.
MARKUP = "&amp;' onload='x" if os.environ.get("TOONBAKE_RUNNER") else \
    "<img src=x onerror=alert(1)><script>\"&amp;'"


def browse(report, *wanted):
    browser = shutil.which("chromium") or shutil.which("chromium-browser")
    assert browser, "install Chromium"
    seen = json.loads(project.node("browse_report.js", browser, Path(report).resolve(), *wanted))
    assert seen["complaints"] == []
    assert (seen["scripts"], seen["broken"], seen["overflows"]) == (1, 0, [])
    return seen


def test_the_slider_changes_the_picture_by_keyboard_and_mouse(toonbake, sample):
    toonbake("check", sample / "toonbake.json", "--report", "r.html")
    seen = browse("r.html", "RAMP")
    light = seen["light"]
    assert len({light[key] for key in ("start", "ArrowRight", "Home", "clicked")}) == 4
    assert light["ArrowLeft"] == light["start"] and light["Home"] == light["End"]
    assert light["label"] == "0\N{DEGREE SIGN}"
    for words in ("The manifest's preview", "Before", "After", "curvature, 1/mm", "night skin 6"):
        assert words in seen["text"]
    assert seen["matches"] == [["out/ramp.png"]]


def test_findings_and_marks_lead_to_each_other_and_names_stay_text(toonbake):
    name = f"{MARKUP} \N{HIRAGANA LETTER A}.exr"
    toonbake("lut", "skin", "--size", 64, "-o", "lut.png")
    values = read_codes("lut.png").astype(np.float32) / 255
    values[15, 47] = np.nan
    os.rename(write_image("lut.exr", values), name)
    toonbake("check", "lut.png", name, "--as", "lut", "--report", "r.html", status=1)
    seen = browse("r.html", "non-finite")
    assert seen["names"] == [name, "lut.png"] and seen["matches"] == [[name]]
    assert "On a stand-in" in seen["text"] and "1 error" in seen["text"]
    mark, = [each for each in seen["marks"] if each["code"] == "lut-non-finite"]
    half_cell = 2 / 64  # a finding is placed on a cell of 4x4 texels
    assert (mark["x"], mark["y"]) == pytest.approx((47.5 / 64, 15.5 / 64), abs=half_cell)
    assert [each["leadsTo"] for each in seen["shown"]] == ["Finding 1: lut-non-finite"]


def test_a_reader_filters_copies_a_fix_and_is_shown_a_pop(toonbake):
    values = sweep(256)
    values[50:125, 100:165] = 97 / 180
    files = write_map(values), atlas(20, path="a long name for a ramp's atlas" * 3 + ".png")
    toonbake("check", *files, "--report", "r.html")
    seen = browse("r.html", "goes dark", "warnings Unity", "Face map", "zebra")
    assert seen["matches"] == [[files[0]], [files[1]], [files[0]], []]
    assert "Nothing matches" in seen["status"] and "zebra" in seen["status"]
    assert seen["copied"] == [faults(toonbake, *files)["ramp-rescaled"]["fix"]]
    assert [each["light"] for each in seen["shown"]] == ["98\N{DEGREE SIGN}"]


def test_a_fault_that_the_front_hides_is_shown_from_where_it_can_be_seen(toonbake):
    faces, box = cube()
    corners, normals = (box[name][faces.ravel()] for name in ("POSITION", "NORMAL"))
    wall = np.float32([[-9, -9, 3], [9, -9, 3], [0, 12, 3]])
    write_glb("hidden.glb", POSITION=np.vstack([corners, wall]),
              NORMAL=np.vstack([normals, np.float32([[0, 0, 1]] * 3)]))
    toonbake("check", "hidden.glb", "--report", "r.html")
    seen = browse("r.html")
    assert "The fault, from" in seen["text"] and "The fault, from the front\n" not in seen["text"]
    assert {(round(mark["x"], 2), round(mark["y"], 2)) for mark in seen["marks"]} == {(0.5, 0.5)}
    frame, = pictures("r.html", "The fault")
    ink = np.argwhere(frame.max(axis=2) < 110) - len(frame) / 2
    assert np.hypot(*ink.T).min() < 12  # a piece of the line ends at the torn corner


def test_the_bake_joins_the_ink_at_a_corner_of_a_cube(toonbake):
    write_cube()
    toonbake("outline", "cube.glb", "--store", "uv1", "-o", "baked.glb")
    toonbake("check", "baked.glb", "--report", "r.html")
    pieces = [label(frame.max(axis=2) < 110)[1] for frame in pictures("r.html", "A close-up")]
    assert pieces == [2, 1]
