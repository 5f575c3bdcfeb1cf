"""The whole characters that the engines are given. Small meshes hide faults."""
import project

SAMPLE = "sample"  # stands for the character that `toonbake init` makes
CORPUS = project.corpus_files("characters/**/*.fbx", "characters/**/*.glb", "characters/**/*.vrm",
                              "vrm/Godette*.vrm", "vrm/chill_penguin.vrm", "vrm/cool_banana.vrm")
ALL = [SAMPLE, *CORPUS]


def name(character):
    return "sample.glb" if character == SAMPLE else character.name


def path(character, sample_folder):
    return sample_folder / "character.glb" if character == SAMPLE else character
