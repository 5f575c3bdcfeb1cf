"""Masks from a mesh, bakes with a mesh, line textures, and PSDs."""
from pathlib import Path

import cv2
import numpy as np

import harness
import project
from heads import write_head
from psd_files import Layer, write_psd


def draw_lines(side, count):
    """Anti-aliased arcs of one to six texels."""
    random = np.random.default_rng(side)
    art = np.full((side, side), 255, np.uint8)
    for _ in range(count):
        centre, axes = random.integers(0, side, 2), random.integers(side // 40, side // 5, 2)
        cv2.ellipse(art, centre.tolist(), axes.tolist(), random.uniform(0, 360), 0,
                    random.uniform(30, 150), 0, int(random.integers(1, 7)), cv2.LINE_AA)
    cv2.imwrite(f"art{side}-{count}.png", art)
    return f"art{side}-{count}.png"


def time_mesh(name, mesh, part, side):
    folder = f"masks{side}"
    harness.row(f"face masks, {name}, {side}²",
                harness.toonbake("face", "masks", mesh, "--part", part, "--size", side,
                                 "-o", folder))
    bake = ("face", "bake", folder, "--target", "two-sided", "-o", "map.png")
    harness.row(f"face bake --mesh, two-sided, {name}, {side}²",
                harness.toonbake(*bake, "--mesh", mesh, "--part", part),
                "the same with no mesh", harness.toonbake(*bake))


def run():
    harness.heading("Faces from meshes, lines and PSDs")
    for name, cells, side in (("500 triangles", (18, 14), 256), ("6,000 triangles", (60, 50), 2048),
                              ("200,000 triangles", (360, 278), 4096)):
        time_mesh(name, write_head(f"head{side}.glb", nose=0.2, cells=cells), "face", side)
    for mesh in project.corpus_files("characters/seed-san/seed-san.glb"):
        time_mesh("Seed-san", mesh, "head/body_bake", 2048)

    baseline = Path(__file__).with_name("line_baseline.py")
    for side, count in ((256, 20), (2048, 150), (2048, 2000), (8192, 400)):
        art = draw_lines(side, count)
        harness.row(f"lines, {side}², {count:,} strokes",
                    harness.toonbake("lines", art, "-o", "sdf.png"),
                    "OpenCV", harness.python(baseline, art, "sdf.png"))

    pictures = [cv2.imread(str(path))[..., 0] for path in sorted(Path("masks2048").glob("*.png"))]
    write_psd("keys.psd", [Layer(str(i), np.dstack([picture, 255 - picture]))
                           for i, picture in enumerate(pictures)], (2048, 2048), merged=pictures[4])
    harness.row("convert, a 2048² PSD to PNG",
                harness.toonbake("convert", "keys.psd", "-o", "flat.png"),
                "ImageMagick", harness.measure("convert", "keys.psd[0]", "flat.png"))
    calls = harness.library("time_face_mesh", "head2048.glb", "face", "art2048-150.png", "keys.psd")
    for label, timing in calls.items():
        harness.row(f"{label}, 2048²", timing)
