"""`lightmap bake` beside Blender's Cycles, in CPU time, and how soon it stops after a cancel."""
import os
import resource
import subprocess
import time

import cycles
import harness
import library
import project

SIZE = 2048
MATERIAL = "huku_bake"
DISTANCE = 0.2
STRIDE = 48
SAMPLES = int(os.environ.get("TOONBAKE_CYCLES_SAMPLES", 16))


def cpu_time(*words):
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    subprocess.run([project.TOONBAKE, *map(str, words), "--force", "--quiet"], check=True)
    return harness.Timing(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, None)


def against_cycles(model):
    """Errors are from a bake with many samples of some of the faces. While Cycles' error is the
    larger, the ratio is a lower bound."""
    ours = cpu_time("lightmap", "bake", model, "--part", MATERIAL, "--map", "occlusion",
                    "--distance", DISTANCE, "--size", SIZE, "-o", "ours.png")
    (theirs, seconds), (truth, _) = cycles.bake(model, MATERIAL, DISTANCE, (SIZE, SAMPLES, 1),
                                                (SIZE, 256, STRIDE))
    texels = cycles.single_texels(model, MATERIAL, SIZE) & (truth >= 0)
    errors = [cycles.rms(each, truth, texels) for each in (cycles.read("ours.png"), theirs)]
    harness.row(f"Occlusion at {SIZE}², RMS {errors[0]:.3f}, CPU time", ours,
                f"Cycles' bake alone, {SAMPLES} samples, RMS {errors[1]:.3f}",
                harness.Timing(seconds, None))


def longest_silence(model):
    """A cancel waits at most for the next time that it is asked for."""
    asked = []
    context = library.Context(cancelled=lambda _: bool(asked.append(time.perf_counter())))
    context.run("lightmap bake", input=model, output="layers", size=SIZE, part=MATERIAL, force=True)
    return harness.Timing(max(b - a for a, b in zip(asked, asked[1:])), None)


def run():
    harness.heading("Lightmaps")
    for model in project.corpus_files("*/seed-san/*.glb"):
        harness.row("Seed-san, a lightmap for each texture set",
                    harness.toonbake("lightmap", "bake", model, "--map", "lightmap", "-o", "maps"))
        harness.row("The longest wait for a cancel", longest_silence(model))
        if "BLENDER" in os.environ:
            against_cycles(model)
