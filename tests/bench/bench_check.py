"""`check` has no peer, so it stands beside the bake that it checks, and beside mere loading."""
import subprocess
from pathlib import Path

import harness
import large_meshes
import project
from face_sets import face_masks, write_set

LOAD = "import sys, cv2; [cv2.imread(path, cv2.IMREAD_UNCHANGED) for path in sys.argv[1:]]"


def once(*words):
    subprocess.run([project.TOONBAKE, *map(str, words), "--quiet"], check=True)


def beside_loading(case, *paths):
    harness.row(case, harness.toonbake("check", *paths), "OpenCV, loading only",
                harness.python("-c", LOAD, *paths))


def faces():
    for side in (512, 2048):
        masks = write_set(f"masks-{side}", face_masks(side))
        bake = harness.toonbake("face", "bake", masks, "-o", "face.png")
        beside_loading(f"Face map, {side}²", "face.png")
        harness.row(f"With its nine masks, {side}²",
                    harness.toonbake("check", "face.png", "--masks", masks), "`face bake`", bake)
    copies = [Path(f"copy-{i}.png") for i in range(100)]
    for copy in copies:
        copy.write_bytes(Path("face.png").read_bytes())
    beside_loading("100 face maps, 2048²", *copies)


def models():
    inputs = {"Seed-san": path for path in project.corpus_files("**/seed-san.glb")}
    inputs.update({f"{count:,} triangles": large_meshes.write(f"{count}.glb", count)
                   for count in (10_000, 100_000, 1_000_000)})
    for name, path in inputs.items():
        bake = harness.toonbake("outline", path, "-o", "baked.glb")
        for state, model in (("Baked", "baked.glb"), ("Unbaked", path)):
            harness.row(f"{state}, {name}", harness.toonbake("check", model), "`outline`", bake)


def run():
    harness.heading("Checks")
    faces()
    models()
    timings = harness.library("time_check", "face.png", "baked.glb")
    harness.row("Library: face map, 2048²", timings["face"], "decoding it", timings["decode"])
    harness.row("Library: baked model, 1,000,000 triangles", timings["outline"])
    once("init", "sample")
    build = harness.toonbake("build", "sample", "--force")
    harness.row("The sample's manifest", harness.toonbake("check", "sample/toonbake.json"),
                "its whole `build`", build)
