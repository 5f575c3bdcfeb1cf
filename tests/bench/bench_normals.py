"""`normals` beside the outline bake of the same file, which reads and patches as much."""
import harness
import project
import rough_figure


def beside_outline(case, model, *options):
    output = f"baked{model.suffix}"
    harness.row(case, harness.toonbake("normals", model, "-o", output, *options), "outline",
                harness.toonbake("outline", model, "-o", output, "--store", "auto"))


def run():
    harness.heading("Shading normals")
    for path in project.corpus_files("**/seed-san.glb", "**/new_seedsan*.fbx", "**/Gene_light.pmx"):
        beside_outline(path.name, path)
    for triangles in (50_000, 500_000):
        parts = rough_figure.parts(round((triangles / 8) ** 0.5))
        for kind in "glb", "fbx":
            model = rough_figure.write(f"figure.{kind}", parts)
            beside_outline(f"{triangles:,} triangles, {kind.upper()}", model, *rough_figure.ROLES)
        harness.row(f"{triangles:,} triangles, GLB, with cloth", harness.toonbake(
            "normals", "figure.glb", "-o", "baked.glb", "--cloth", 1, *rough_figure.ROLES))
