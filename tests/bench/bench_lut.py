"""The LUTs beside a plain C loop, and curvature beside NumPy."""
import harness
import project
from curved_shapes import sphere
from gltf_files import write_glb

PLAIN = project.BUILD / "tests" / "bench" / "plain_skin_lut"
BASELINES = {"200 samples a texel in C": [], "the same, profile hoisted": ["hoisted"]}
KINDS = ["skin", "skin --surface sphere", "skin --profile burley", "shadow", "specular", "paint",
         "paint --impasto 16"]


def skin():
    for output in ("lut.png", "lut.exr"):
        ours = harness.toonbake("lut", "skin", "--size", 512, "-o", output)
        for name, flags in BASELINES.items():
            harness.row(f"`lut skin`, 512², {output[-3:]}", ours, name,
                        harness.measure(PLAIN, 512, output, *flags))


def every_kind(size):
    for kind in KINDS:
        for output in ("lut.png", "lut.exr") if kind == "skin" else ("lut.png",):
            ours = harness.toonbake("lut", *kind.split(), "--size", size, "-o", output)
            harness.row(f"`lut {kind}`, {size}², {output[-3:]}", ours)
    for label, timing in harness.library("time_lut", size).items():
        harness.row(f"Library: {label}, {size}²", timing)


def curvature():
    models = {f"{side ** 2:,} triangles": write_glb(f"{side}.glb", **sphere(1, side, side // 2))
              for side in (40, 320, 1000)}
    models.update({"Seed-san": path for path in project.corpus_files("**/seed-san.glb")})
    script = project.ROOT / "tests" / "bench" / "numpy_curvature.py"
    for name, path in models.items():
        harness.row(f"`curvature`, {name}", harness.toonbake("curvature", path, "-o", "out.glb"),
                    "NumPy, values only", harness.python(script, path, "out.npy", imports="numpy"))
    harness.row("`curvature` to 2048², 102,400 triangles",
                harness.toonbake("curvature", "320.glb", "--size", 2048, "-o", "out.png"))


def run():
    harness.heading("LUTs and curvature")
    skin()
    for size in (256, 4096):
        every_kind(size)
    curvature()
