"""Outline normals in every format, beside assimp's round trip of the same file.

assimp neither smooths nor computes MikkTSpace's tangents, so it does less. It takes quadratic time
on a large skinned mesh, so it is given none, and it cannot write PMX, so there it only reads.
"""
from pathlib import Path

import harness
import large_meshes
import project
import real_meshes

ASSIMP_FLAGS = {".glb": ["-fglb2", "-cts"], ".fbx": ["-ffbx"], ".obj": ["-fobj"]}


def compare(case, source, peer=True):
    output = "out" + source.suffix
    ours = harness.toonbake("outline", source, "-o", output)
    if not peer:
        harness.row(case, ours, "copying the file",
                    harness.measure("cp", source, output, fresh=output))
    elif source.suffix in ASSIMP_FLAGS:
        flags = ASSIMP_FLAGS[source.suffix]
        harness.row(case, ours, f"`assimp export {' '.join(flags)}`",
                    harness.measure("assimp", "export", source, output, *flags, fresh=output))
    else:
        harness.row(case, ours, "`assimp info -r`", harness.measure("assimp", "info", source, "-r"))


def compare_rewriting(case, source):
    """We first read the old output, to see that nobody has edited it."""
    ours, theirs = "ours" + source.suffix, "theirs" + source.suffix
    harness.row(f"{case}, over the last output",
                harness.measure(project.TOONBAKE, "outline", source, "-o", ours), "assimp",
                harness.measure("assimp", "export", source, theirs, *ASSIMP_FLAGS[source.suffix]))


def run():
    harness.heading("Outline normals")
    for case, file, triangles, peer, options in (
            ("GLB, 15,000 triangles", "small.glb", 15e3, True, {"skinned": False}),
            ("GLB, 1 million", "usual.glb", 1e6, True, {"skinned": False}),
            ("GLB, 1 million, skinned", "in.glb", 1e6, False, {}),
            ("Binary FBX, 1 million", "in.fbx", 1e6, True, {}),
            ("ASCII FBX, 1 million", "in.fbx", 1e6, True, {"text": True}),
            ("OBJ, 1 million", "in.obj", 1e6, True, {}),
            ("PMX, 1 million", "in.pmx", 1e6, True, {}),
            ("GLB, 10 million", "in.glb", 1e7, False, {"skinned": False})):
        compare(case, large_meshes.write(Path(file), triangles, **options), peer)
    for source in project.corpus_files("*/seed-san/*.glb", "*/seed-san/*.fbx"):
        compare(f"Seed-san, {source.suffix[1:].upper()}", source)
    for source in project.corpus_files("*/seed-san/*.glb"):
        for file in ("tiled.glb", "tiled.fbx"):
            compare(f"Seed-san 22 times, 1 million, {file[-3:].upper()}",
                    real_meshes.tile(source, Path(file), 22))
            compare_rewriting("The same", Path(file))
    for words, output in (("--weight even --miter", "out.glb"), ("--across-meshes", "out.glb"),
                          ("--store texture", "out.png")):
        harness.row(f"GLB, 1 million, `{words}`", harness.toonbake(
            "outline", "usual.glb", "-o", output, *words.split()))
    for label, timing in harness.library("time_outline", "usual.glb").items():
        harness.row(f"`{label}`, 1 million", timing)
