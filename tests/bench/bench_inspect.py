"""`inspect` has no peer, so it stands beside assimp merely loading the model. Its time should grow
in line with the model, and with the Unity project around it."""
import harness
import project
import unity_projects as unity


def figure(triangles):
    """Nothing links its textures, so that every file of the project has to be considered."""
    model = f"{triangles}/Assets/Rin/Rin.fbx"
    unity.write_figure(model, cells=round((triangles / 6) ** 0.5))
    unity.write_game_textures(f"{triangles}/Assets/Textures", meta=True)
    return unity.write_model_meta(model)


def beside_loading(case, model):
    harness.row(case, harness.toonbake("inspect", model), "assimp, loading only",
                harness.measure("assimp", "info", model, "--raw"))


def run():
    harness.heading("Inspect")
    for path in project.corpus_files("**/seed-san.glb", "**/new_seedsan*.fbx"):
        beside_loading(path.name, path)
    for triangles in (5_000, 50_000, 500_000):
        beside_loading(f"{triangles:,} triangles", figure(triangles))
    model, made = figure(50_000), 0
    for files in (1_000, 4_000, 16_000):
        for i in range(made, files // 4):
            texture = unity.write_text(f"50000/Assets/Props/{i // 50}/Prop{i}_Diffuse.png", "")
            unity.write_material(texture.replace("_Diffuse.png", ".mat"),
                                 {"_MainTex": unity.write_meta(texture)})
        made = files // 4
        unity.write_material("50000/Assets/Rin/Body.mat", {"_MainTex": "one that is lost.png"})
        harness.row(f"50,000 triangles among {files:,} files", harness.toonbake("inspect", model))
