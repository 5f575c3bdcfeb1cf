"""`outline --width auto`, beside the same bake without it, and the ink that it removes."""
import json
import subprocess

import harness
import ink
import project
from figures import write_figure


def toonbake(*words):
    subprocess.run([project.TOONBAKE, *map(str, words), "--force", "--quiet"], check=True)


def labelled():
    for labels in project.corpus_files("characters/labels.json"):
        for each in json.loads(labels.read_text()):
            yield each["name"], labels.parents[1] / each["model"]


def run():
    harness.heading("Line width")
    sources = [(f"A head of {2 * x * y:,} triangles", write_figure(f"{x}.glb", (x, y), smile=True))
               for x, y in ((200, 125), (625, 400))]
    sources += [("Seed-san", path) for path in project.corpus_files("*/seed-san/*.glb")]
    for case, source in sources:
        words = "outline", source, "-o", "out.glb"
        harness.row(case, harness.toonbake(*words, "--width", "auto"), "without `--width auto`",
                    harness.toonbake(*words))
    print("\n| Character | View | Ink inside the face | With `--width auto` | Silhouette lost |")
    print("|---|--:|--:|--:|--:|")
    for name, source in labelled():
        plain, auto = (stem + source.suffix for stem in ("plain", "auto"))
        toonbake("outline", source, "-o", plain)
        toonbake("outline", source, "-o", auto, "--width", "auto")
        for view in (0, 20):
            before, after, lost = ink.compare(toonbake, plain, auto, view,
                                              [*ink.FACE, "--character", source])
            print(f"| {name} | {view}° | {before} px | {after} px | {lost:.1%} |", flush=True)
