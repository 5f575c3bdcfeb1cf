"""Drawing a face map from a model, redrawing it in a warm context, and transferring it."""
import json
import statistics
import time
from pathlib import Path

import numpy as np

import harness
import library
import project
from heads import SEED_SAN, write_head


def random_strokes(count):
    random = np.random.default_rng(count)
    return [{"kind": ("light", "shadow")[i % 2], "angle": random.uniform(20, 160), "radius": 0.03,
             "points": (random.uniform(-0.8, 0.8, 2) +
                        random.normal(0, 0.02, (12, 2)).cumsum(0)).tolist()} for i in range(count)]


def time_redraw(model, strokes):
    """The median from a changed rig's file to the map's."""
    context = library.Context(cache_size=1 << 28)
    context.run("face draw", input=model, output="rig.json", force=True)
    rig = {**json.loads(Path("rig.json").read_text()), "strokes": random_strokes(strokes)}
    times = []
    for edit in range(21):
        rig["terminator"][2]["points"][3][0] += 0.001
        Path("rig.json").write_text(json.dumps(rig))
        start = time.perf_counter()
        context.run("face draw", input=model, rig="rig.json", size=512, output="warm.png")
        times.append(time.perf_counter() - start)
    return harness.Timing(statistics.median(times[1:]), 0)


def run():
    harness.heading("Drawing faces")
    models = {"a head of 6,000 triangles": write_head("head.glb", nose=0.2, cells=(60, 50))}
    for name, path in (("Seed-san", SEED_SAN), ("Gene", "characters/gene/Gene_light.pmx")):
        models.update({name: found for found in project.corpus_files(path)})
    for name, model in models.items():
        harness.row(f"`face draw`, {name}, 1024²",
                    harness.toonbake("face", "draw", model, "-o", "map.png"))
        harness.row(f"an edited rig in a warm context, {name}, 512²", time_redraw(model, 0))
        harness.row(f"`face transfer` from {name}, 1024²",
                    harness.toonbake("face", "transfer", "map.png", "--from-mesh", model, "--mesh",
                                     "head.glb", "-o", "carried.png"))
    harness.row("the same warm head with 200 strokes", time_redraw("head.glb", 200))
    dense = write_head("dense.glb", nose=0.2, cells=(360, 278))
    harness.row("`face draw`, a head of 200,000 triangles, 4096²",
                harness.toonbake("face", "draw", dense, "--size", 4096, "-o", "map.png"))
