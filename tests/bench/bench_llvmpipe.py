"""The preview's renderer beside Mesa's llvmpipe: one scene, one shading, four samples, two threads.

Both start from a posed model with its textures ready, and end with 8-bit sRGB pixels in memory.
llvmpipe's uploads, shader compiling and reading back are not timed, and each material has a program
of its own features alone. No scene is timed unless the two pictures agree.
"""
import os
import subprocess
from pathlib import Path
from unittest import mock

import numpy as np

import harness
import llvmpipe
import project
from bench_preview import SWEEP, bumpy_ball
from pictures import linear_to_srgb, read_image
from preview_scenes import manifest

THREADS = {"OMP_NUM_THREADS": "2", "LP_NUM_THREADS": "2"}
CHECKED_SIDE = 1024
LIGHT = (45, 30)


def toonbake(*words):
    subprocess.run([project.TOONBAKE, *map(str, words), "--quiet"], check=True)


def agreement(path):
    """The share of the covered pixels that are within 16 codes."""
    toonbake("preview", path, "--light", "{},{}".format(*LIGHT), "-o", "ours.exr")
    ours = read_image("ours.exr")
    ours[..., :3] = linear_to_srgb(ours[..., :3] * ours[..., 3:])
    theirs = llvmpipe.draw(path, (CHECKED_SIDE, CHECKED_SIDE), [LIGHT])[0]
    return (np.abs(ours - theirs).max(-1) <= 16 / 255)[ours[..., 3] > 0].mean()


def compare(name, source, sides, sweep=SWEEP, **keys):
    keys["outline-width"] = 2
    share = agreement(manifest(source, size=CHECKED_SIDE, **keys))
    if share < 0.98:
        raise RuntimeError(f"{name}: only {share:.1%} of the pixels agree")
    shader = llvmpipe.write_shader("scene.glsl")
    for side in sides:
        lights = sweep if side == CHECKED_SIDE else 0
        path = manifest(source, size=side, **keys)
        ours = harness.library("time_preview", path, side, lights)
        theirs = harness.library("time_llvmpipe", path, shader, lights)
        for label, timing in theirs.items():
            case = "one frame" if label == "frame" else f"{lights} lights"
            harness.row(f"{name}, {side}²: {case}", ours[label], "llvmpipe", timing)


def compare_all():
    if project.CORPUS:
        toonbake("outline", project.CORPUS / "characters/seed-san/seed-san.glb", "-o", "seed.glb")
        compare("Seed-san", "seed.glb", (1024, 4096))
    toonbake("init", "sample")
    toonbake("build", "sample/toonbake.json")
    compare("Sample", "sample/out/character.glb", (1024, 4096), materials={
        "*": {"ramp": "sample/out/ramp.png", "lightmap": "sample/textures/lightmap.png"},
        "face": {"face-map": "sample/out/face.png"}})
    toonbake("outline", bumpy_ball(Path("ball.glb"), 500), "--in-place")
    compare("A million triangles", "ball.glb", (1024, 4096), sweep=0)


def run():
    harness.heading("Renderer beside llvmpipe")
    with mock.patch.dict(os.environ, THREADS):
        compare_all()
