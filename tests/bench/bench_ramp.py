"""The four ramp commands, and the full study of `ramp restore`."""
import json
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

import harness
import project
import ramp_study
from ramp_specs import write_spec

SKIN = "#803030, #f0b090 80%, #fff 90%"
# The solver was tuned on seeds 1, 2, 5 and 1009.
REPORT_SEED = 4242
ROUNDS = 12

SCRIPTED_BUILD = """import sys, numpy as np; from PIL import Image
width, height = map(int, sys.argv[1:]); u = (np.arange(width) + .5) / width
row = np.stack([np.interp(u, [0, .8, .9], c) for c in ((128, 240, 255), (48, 176, 255),
                                                       (48, 144, 255))], 1)
Image.fromarray(np.rint([row] * height).astype(np.uint8)).save("peer.png")"""


def save(name, pixels):
    Image.fromarray(pixels).save(name)
    return name


def time_build():
    for width, height in ((256, 32), (4096, 512)):
        spec = write_spec([SKIN] * 10, width=width, height=height)
        harness.row(f"`ramp build`, {width}×{height}",
                    harness.toonbake("ramp", "build", spec, "-o", "out.png"), "NumPy and Pillow",
                    harness.python("-c", SCRIPTED_BUILD, width, height, imports="numpy, PIL.Image"))
    for side in (256, 4096):
        spec = write_spec([SKIN], width=side, axes="softness")
        harness.row(f"`ramp build`, 2-D, {side}²",
                    harness.toonbake("ramp", "build", spec, "-o", "out.png"))


def time_atlases():
    random = np.random.default_rng(REPORT_SEED)
    for width in (256, 2560):
        atlas = np.repeat(ramp_study.make_bands(random, width), 2, axis=0)
        clean = save("clean.png", atlas)
        harness.row(f"`ramp relayout`, {width}×20",
                    harness.toonbake("ramp", "relayout", clean, "-o", "out.png"),
                    "ImageMagick `-sample`",
                    harness.measure("convert", clean, "-sample", f"{width}x32!", "peer.png"))
        harness.row(f"`ramp extract`, {width}×20",
                    harness.toonbake("ramp", "extract", clean, "-o", "out.json"))
        damaged = [save(f"{width}x{height}.png", ramp_study.RESIZERS[resizer](atlas, height, True))
                   for height, resizer in ((16, "Pillow Lanczos"), (32, "stb Mitchell"))]
        for path in damaged:
            harness.row(f"`ramp restore`, {Path(path).stem.replace('x', '×')}",
                        harness.toonbake("ramp", "restore", path, "-o", "out.png"),
                        "`convert`: read and write",
                        harness.toonbake("convert", path, "-o", "peer.png"))
        if width == 256:
            for label, timing in harness.library("time_ramp", clean, *damaged).items():
                call = f"analyse {label}" if label in damaged else f"{label} ten bands"
                harness.row(f"Library: {call}", timing)


def restore(source, target):
    done = subprocess.run([project.TOONBAKE, "ramp", "restore", source, "-o", target, "--json"],
                          capture_output=True, check=False)
    return json.loads(done.stdout)


def study():
    outcomes = [ramp_study.judge(case, restore) for case in ramp_study.cases(REPORT_SEED, ROUNDS)]
    groups = {"All": outcomes}
    for outcome in outcomes:
        groups.setdefault(f"{outcome.case.rows} to {outcome.case.height} rows", []).append(outcome)
    for outcome in outcomes:
        groups.setdefault(outcome.case.resizer.split()[0], []).append(outcome)
    columns = list(ramp_study.summarise(outcomes))
    print("\n## Accuracy of `ramp restore`, in codes\n")
    print("| Damage |", " | ".join(column.capitalize() for column in columns), "|")
    print("|---|" + "--:|" * len(columns))
    for name, group in groups.items():
        figures = ramp_study.summarise(group).values()
        print(f"| {name} |", " | ".join(f"{figure:.4g}" for figure in figures), "|", flush=True)


def run():
    harness.heading("Ramps")
    time_build()
    time_atlases()
    study()
