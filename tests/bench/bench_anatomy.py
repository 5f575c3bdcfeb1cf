"""The recogniser has no peer. A model with no face is its worst case, since all is tried."""
import dolls
import harness
import large_meshes
import project


def run():
    harness.heading("Anatomy")
    inputs = {"Seed-san": path for path in project.corpus_files("**/seed-san.glb")}
    for side in (160, 500):
        shapes = dolls.doll(cells=(side, side))
        count = sum(len(triangles) for _, triangles in shapes.values())
        inputs[f"a doll of {count:,} triangles"] = dolls.build(shapes).save(f"doll-{side}.glb")
    for count in (50_000, 500_000):
        inputs[f"no face, {count:,} triangles"] = large_meshes.write(f"{count}.glb", count)
    for name, path in inputs.items():
        harness.row(f"Library: {name}", harness.library("time_anatomy", path)["anatomy"])
