"""Baked shading normals reach every engine, with an outline that was baked before them."""
import shutil

import pytest

import rough_figure
from drivers import blender, browser, characters, directions, godot
from drivers.directions import NORMAL, Encoding
from project import corpus_files

MODELS = [characters.SAMPLE, "figure.fbx", "figure.glb",
          *corpus_files("characters/**/unitychan.fbx", "characters/**/Farmgurl.vrm")]


def source_of(model, sample, folder):
    if isinstance(model, str) and model != characters.SAMPLE:
        return rough_figure.write(folder / model)
    return characters.path(model, sample)


def load_in_godot(toonbake, folder, paths):
    project = godot.Project(folder / "godot")
    copies = [project.folder / path.name.replace(".vrm", ".glb") for path in paths]
    for path, copy in zip(paths, copies):
        shutil.copyfile(path, copy)
    toonbake("import-settings", *copies, "--engine", "godot")
    project.import_assets()
    return project.load(copies)


@pytest.mark.parametrize("engine", [pytest.param(engine, marks=pytest.mark.xdist_group(engine))
                                    for engine in ("godot", "blender", "three", "babylon")])
def test_the_engine_holds_our_normals_and_the_outline(toonbake, sample, tmp_path, engine):
    paths, smooth = [], []
    for model in MODELS:
        source = source_of(model, sample, tmp_path)
        paths.append(tmp_path / "baked" / source.name)
        smooth.append(tmp_path / "smooth" / source.name)
        toonbake("outline", source, "-o", smooth[-1], "--store", "normal", "--replace")
        toonbake("outline", source, "-o", paths[-1], "--store", "uv1", "--replace")
        toonbake("normals", paths[-1], "--in-place", "--character", source, "--cloth", 1)
    if engine == "godot":
        models = load_in_godot(toonbake, tmp_path, paths)
    else:
        models = blender.load(paths) if engine == "blender" else browser.load(engine, paths)
    for path, reference, model in zip(paths, smooth, models, strict=True):
        assert not model.error
        angles, unbaked = directions.degrees_off(model, NORMAL, directions.Reference(path))
        assert unbaked == 0 and angles.max() <= 1, path.name
        directions.add_missing_tangents(model, path.suffix == ".fbx")
        angles = directions.degrees_off(model, Encoding("uv1"), directions.Reference(reference))[0]
        # An engine that computes its own tangents cuts quads in its own way.
        assert (angles > 1).mean() < 0.1, path.name
