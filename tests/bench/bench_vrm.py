"""`export --to vrm`, beside a small preview, which reads the same project and writes little."""
import subprocess
from pathlib import Path

import harness
import project
import vrm_files


def toonbake(*words):
    subprocess.run([project.TOONBAKE, *words, "--force", "--quiet"], check=True)


def run():
    harness.heading("VRM export")
    toonbake("init", "for-vrm")
    toonbake("build", "for-vrm")
    toonbake("outline", "for-vrm/character.glb", "--width", "auto", "-o", "for-vrm/widths.glb")
    for version in ("1.0", "0.x"):
        folder = Path("for-vrm", version)
        vrm_files.wrapped("for-vrm/widths.glb", version).save(folder / "own.vrm")
        manifest = vrm_files.write_project(folder, "own.vrm", **{"face-map": "../out/face.png"})
        harness.row(f"The sample as VRM {version}",
                    harness.toonbake("export", manifest, "--to", "vrm", "-o", "out.vrm"),
                    "`preview --size 64`",
                    harness.toonbake("preview", manifest, "--size", "64", "-o", "small.png"))
