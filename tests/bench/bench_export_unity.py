"""`export --to unity` has no peer, so it stands beside assimp merely turning the model into an FBX,
with no look, no textures and no outline."""
import json
from pathlib import Path

import harness
import project
import unity_projects as unity


def beside_converting(case, model):
    Path("toonbake.json").write_text(json.dumps({"preview": {"input": str(model)}}))
    harness.row(case, harness.toonbake("export", ".", "--to", "unity", "-o", f"out/{case}"),
                "assimp, the model only", harness.measure("assimp", "export", model, "peer.fbx"))


def run():
    harness.heading("Export to Unity")
    for path in project.corpus_files("**/seed-san.glb"):
        beside_converting(path.name, path)
    for triangles in (5_000, 50_000, 500_000):
        model = f"{triangles}/Rin.fbx"
        unity.write_figure(model, cells=round((triangles / 6) ** 0.5))
        beside_converting(f"{triangles:,} triangles", model)
