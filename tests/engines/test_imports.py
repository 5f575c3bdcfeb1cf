"""Baked characters open in every engine that reads their format, and hold what was written."""
import functools
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from drivers import blender, browser, characters, directions, godot, process
from drivers.directions import NORMAL, TANGENT, Encoding
from gltf_files import Gltf
from project import corpus_files

VARIANTS = {
    **{f"--store uv{number}": Encoding(f"uv{number}") for number in range(1, 8)},
    "--store color": Encoding(), "--store tangent": TANGENT, "--store normal": NORMAL,
    "--store color --space object": Encoding(in_frame=False),
    "--target liltoon": Encoding(), "--target poiyomi": Encoding(), "--target univrm": Encoding(),
    "--target hoyotoon": TANGENT, "--target starrail": TANGENT,
    "--target mtoon": NORMAL, "--target godot": NORMAL, "--target unreal": Encoding("uv1"),
    "--target gltfast": Encoding(in_frame=False)}


class Bake(NamedTuple):
    character: object
    options: str = ""

    @property
    def file(self):
        return Path(characters.name(self.character))

    def __str__(self):
        return f"{self.file}{self.options.replace(' --', '--').replace(' ', '=')}"


def is_refused(bake):
    """UniVRM drops tangents, and glTFast reads only glTF."""
    if bake.options == "--target gltfast":
        return bake.file.suffix != ".glb"
    return bake.file.suffix == ".vrm" and VARIANTS.get(bake.options) == TANGENT


def keeps_tangents(engine, bake):
    """Whether the engine has the file's. A VRM is given none."""
    dropped = engine == "blender" or (engine, bake.file.suffix) == ("three", ".fbx")
    return not dropped and bake.file.suffix != ".vrm"


VARIED = characters.ALL if process.EVERYTHING else [
    each for each in characters.ALL if characters.name(each) in ("sample.glb", "SD_QUERY_01.fbx")]
OWN_TANGENTS = corpus_files("fbx/maya_lod_group_*.fbx")  # which are not MikkTSpace's
DEFAULTS = list(map(Bake, characters.ALL + OWN_TANGENTS))
BAKES = DEFAULTS + [bake for each in VARIED for options in VARIANTS
                    if not is_refused(bake := Bake(each, options))]
ENGINES = ["godot", "blender", "three", "babylon"]


def given_to(engine, bakes):
    """Babylon.js takes seconds over each FBX, so it gets their variants only in the long run."""
    if engine != "babylon" or process.EVERYTHING:
        return bakes
    return [bake for bake in bakes if not bake.options or bake.file.suffix != ".fbx"]


def in_every_engine(bakes):
    return pytest.mark.parametrize("engine, bake", [
        pytest.param(engine, bake, marks=pytest.mark.xdist_group(engine), id=f"{engine}-{bake}")
        for engine in ENGINES for bake in given_to(engine, bakes)])


class Stage:
    """Bakes everything into one folder and then moves it, as a user moves it into a game."""

    def __init__(self, toonbake, sample, folder):
        self.toonbake, self.sample, self.folder = toonbake, sample, folder
        self.stores = {bake: self._bake(bake) for bake in BAKES}
        (folder / "baking").rename(folder / "baked")

    def original(self, bake):
        return characters.path(bake.character, self.sample)

    def baked(self, bake, under="baked"):
        """Bakes of one character share a folder, and so their textures."""
        return self.folder / under / bake.file.stem / f"{BAKES.index(bake)}{bake.file.suffix}"

    def _bake(self, bake):
        options = [*bake.options.split(), "--replace"] if bake.options else []
        if bake.file.suffix == ".vrm" and not options and not has_mtoon(self.original(bake)):
            options = ["--target", "univrm"]
        return self.toonbake.json("outline", self.original(bake), *options,
                                  "-o", self.baked(bake, "baking"))["models"][0]["store"]

    @functools.cache
    def reference(self, character):
        path = self.folder / characters.name(character)
        self.toonbake("outline", characters.path(character, self.sample), "-o", path,
                      "--store", "normal", "--replace")
        return directions.Reference(path)

    def encoding(self, bake):
        is_down = bake.options == "--target unreal" and bake.file.suffix != ".fbx"
        return VARIANTS.get(bake.options, Encoding(self.stores[bake]))._replace(y_down=is_down)

    def _load_in_godot(self, paths):
        """Godot sees only its project, and reads a VRM as the GLB that it is."""
        project = godot.Project(self.folder / "godot")
        shutil.copytree(self.folder / "baked", project.folder / "baked")
        copies = []
        for number, path in enumerate(paths):
            is_baked = path.is_relative_to(self.folder)
            copy = path.relative_to(self.folder) if is_baked else f"{number}/{path.name}"
            copies.append(project.folder / str(copy).replace(".vrm", ".glb"))
            copies[-1].parent.mkdir(exist_ok=True)
            shutil.copyfile(path, copies[-1])
        self.toonbake("import-settings", *copies[:len(BAKES)], "--engine", "godot")
        project.import_assets()
        return project.load(copies)

    @functools.cache
    def held(self, engine):
        """Models by their paths."""
        paths = [*map(self.baked, given_to(engine, BAKES)), *map(self.original, DEFAULTS)]
        load = {"godot": self._load_in_godot, "blender": blender.load}.get(
            engine, functools.partial(browser.load, engine))
        return dict(zip(paths, load(paths)))

    def before_and_after(self, engine, bake):
        before, after = (self.held(engine)[path(bake)] for path in (self.original, self.baked))
        if before.error:
            pytest.skip(f"it does not open the original: {before.error}")
        assert not after.error
        return before, after


def has_mtoon(path):
    vrm = Gltf(path).json
    old = vrm.get("extensions", {}).get("VRM", {}).get("materialProperties", [])
    return ("VRMC_materials_mtoon" in vrm.get("extensionsUsed", [])
            or any(material["shader"] == "VRM/MToon" for material in old))


@pytest.fixture(scope="session")
def stage(toonbake, sample, tmp_path_factory):
    return Stage(toonbake, sample, tmp_path_factory.mktemp("stage"))


@in_every_engine(BAKES)
def test_it_opens_with_the_originals_bones_shapes_and_materials(stage, engine, bake):
    before, after = stage.before_and_after(engine, bake)
    assert after.meshes and len(after.meshes) == len(before.meshes)
    assert after.bones == before.bones
    assert after.shapes == before.shapes
    assert after.materials == before.materials


@in_every_engine(DEFAULTS)
def test_its_textures_follow_it(stage, engine, bake):
    before, after = stage.before_and_after(engine, bake)
    for size in before.textures:
        assert after.textures.count(size) >= before.textures.count(size)
    if bake.character == characters.SAMPLE:
        assert len(after.textures) >= len(Gltf(stage.original(bake)).json["images"]) > 0


@in_every_engine(BAKES)
def test_its_directions_are_ours(stage, engine, bake):
    model, encoding = stage.before_and_after(engine, bake)[1], stage.encoding(bake)
    if encoding == TANGENT and not keeps_tangents(engine, bake):
        pytest.skip("it drops the file's tangents")
    if engine == "babylon" and encoding.store in ("uv6", "uv7"):
        pytest.skip("it has six UV sets")
    is_whole = bake.file.suffix != ".vrm"
    as_stored = encoding._replace(in_frame=False)
    if encoding != TANGENT:
        written = directions.Reference(stage.baked(bake), as_stored)
        angles, unbaked = directions.degrees_off(model, as_stored, written)
        assert angles.max() <= 1 and (unbaked == 0 or not is_whole)
    if bake.options == "--target gltfast":
        return  # it is relative to a frame that only that plug-in has
    if encoding.in_frame:
        directions.add_missing_tangents(model, bake.file.suffix == ".fbx")
    angles = directions.degrees_off(model, encoding, stage.reference(bake.character))[0]
    figure = f"{(angles > 1).mean():.2%} over 1 degree, at most {angles.max():.2f}"
    print(figure)
    if keeps_tangents(engine, bake) or encoding == NORMAL:
        assert angles.max() <= 1, figure
    else:
        # The engine cuts quads and joins tangents in its own way. A mistaken convention, such as
        # a flipped v, would spoil a quarter of the corners or more.
        assert (angles > 1).mean() < 0.1, figure
