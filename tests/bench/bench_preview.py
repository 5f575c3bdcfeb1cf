"""The preview, from file to PNG and as library calls on a model that is already read."""
import tempfile
from pathlib import Path

import numpy as np

import harness
import project
from gltf_files import Gltf
from pictures import write_image
from preview_scenes import sphere

SWEEP = 36


def bumpy_ball(path, rings):
    """A textured ball of 4 x rings^2 triangles, with bumps that give it inner silhouettes."""
    ball = sphere(rings=rings)
    ball["POSITION"] = ball["POSITION"] * (1 + 0.1 * np.sin(9 * ball["NORMAL"]).prod(1))[:, None]
    patches = np.random.default_rng(1).integers(60, 256, (64, 64, 3), np.uint8)
    write_image(path.with_name("patches.png"), patches.repeat(32, 0).repeat(32, 1))
    gltf = Gltf()
    texture = {"baseColorTexture": {"index": gltf.add_texture("patches.png")}}
    gltf.add_mesh(gltf.primitive(material=gltf.add("materials", {"pbrMetallicRoughness": texture}),
                                 **ball))
    return gltf.save(path)


def time_model(name, path, output, sizes, sweep):
    for size in sizes:
        swept = sweep and size == sizes[0]
        case = f"{name}, {size}²"
        whole = harness.toonbake("preview", path, "--size", size, "-o", output)
        calls = harness.library("time_preview", path, size, SWEEP if swept else 0)
        harness.row(f"{case}: file to PNG", whole)
        if size == sizes[0]:
            harness.row(f"{name}: library, textures and pose", calls["stage"])
        harness.row(f"{case}: library, one frame", calls["frame"])
        if swept:
            harness.row(f"{case}: library, {SWEEP} lights", calls["sweep"],
                        f"{SWEEP} single frames",
                        harness.Timing(SWEEP * calls["frame"].seconds, None))
            harness.row(f"{case}: {SWEEP} lights to an animated PNG", harness.toonbake(
                "preview", path, "--size", size, "--sweep", SWEEP, "--animate", "-o", output))


def run():
    harness.heading("Preview")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        output = folder / "out.png"
        if project.CORPUS:
            seed = project.CORPUS / "characters" / "seed-san" / "seed-san.glb"
            time_model("Seed-san", seed, output, (1024, 4096), sweep=True)
            for words in (("--sweep", SWEEP), ("--turntable", SWEEP), ("--shadows",)):
                harness.row(f"Seed-san, `{' '.join(map(str, words))}`: file to PNG",
                            harness.toonbake("preview", seed, *words, "-o", output))
        time_model("Ball of 10,000 triangles", bumpy_ball(folder / "small.glb", 50), output,
                   (1024,), sweep=not project.CORPUS)
        time_model("Ball of a million triangles", bumpy_ball(folder / "large.glb", 500), output,
                   (1024, 4096), sweep=False)
