"""The studio in Chromium, from a move of the pointer to the picture; and its memory over edits."""
import re
from pathlib import Path

import numpy as np

import harness
import project
from bench_build import once
from gltf_files import Gltf
from pictures import read_codes, write_image
from studios import started

TRIANGLES = 50_000
MOVES = 21
EDITS = 1000


def make_project():
    """The sample, with so many of its hair's triangles drawn twice that it has 50,000."""
    once(project.TOONBAKE, "init", "studio")
    gltf = Gltf("studio/character.glb")
    lists = [gltf.accessor(primitive["indices"]).ravel() for primitive in gltf.primitives()]
    hair = int(np.argmax([len(indices) for indices in lists]))
    more = np.resize(lists[hair], 3 * TRIANGLES - sum(map(len, lists)))
    gltf.primitives()[hair]["indices"] = gltf.add_accessor(np.uint32([*lists[hair], *more]))
    gltf.save("studio/character.glb")


def resident_megabytes(studio):
    status = Path(f"/proc/{studio.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) * 1024 / 1e6


def edit_many(studio):
    root = studio.ask("state")["root"]
    places = [("face-rig.json", "/terminator/2/points/1/0"), ("ramp.json", "/blur"),
              *[("toonbake.json", f"/preview/materials/hair/{key}") for key in ("rim", "shift")]]
    for number in range(1, EDITS + 1):
        name, place = places[number % len(places)]
        studio.run("edit", input=root + name, set=f"{place}={number / EDITS / 2}")
        studio.run("build", input=root + "toonbake.json", only=["face draw", "ramp build"])
        assert studio.frame(size=128, light=[number % 180, 20])
        if number in (EDITS // 10, EDITS // 2, EDITS):
            print(f"| The server after {number:,} edits | | {resident_megabytes(studio):.0f} MB "
                  "| | | |", flush=True)


def run():
    harness.heading("studio: the median from the pointer to the picture, 50,000 triangles at 768²")
    make_project()
    texture = "studio/textures/hair.png"
    versions = [write_image(f"{shift}.png", read_codes(texture) >> shift) for shift in (1, 0)]
    with started("studio", "--quiet") as studio:
        seen = studio.browse(MOVES, texture, *versions, script="time_studio.js")
        assert seen["notices"] == seen["complaints"] == []
        again = harness.toonbake("preview", "studio/toonbake.json", "--size", 768, "-o", "a.png")
        for case, milliseconds in seen["medians"].items():
            harness.row(case, harness.Timing(milliseconds / 1000, None), "`preview` afresh", again)
        edit_many(studio)
