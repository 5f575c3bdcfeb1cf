"""An export's picture in Godot and in three.js, against the preview's.

The figure is every pixel that either picture covers. Both are laid over black, as each engine
leaves its own: three.js and Forward+ in linear light, and Compatibility in sRGB.
"""
import json
import shutil

import numpy as np
import pytest
from PIL import Image

import project
from drivers import browser, godot, held
from heads import write_head
from pictures import read_tag

pytestmark = pytest.mark.xdist_group("export-look")
ENGINES = ["forward_plus", "gl_compatibility", "three"]
CODES = 12
SIZE = 1024
SMALL = 384
REAL = {path.stem: path for path in project.corpus_files(
    "characters/seed-san/seed-san.glb", "characters/gene/*.pmx", "characters/unity-chan/**/*.fbx")}
GAMES = ["sky", "roof", "lamp_behind"]
LIGHT = 52  # the sample's azimuth
TURN = -45
# Heads whose own UVs are mirrored, so that their map is on a projected set, or lie in other tiles.
HEADS = {"projected": {"unwrap": lambda s, t: (np.abs(2 * s - 1), t)},
         "tiled": {"box": (2.02, -0.98, 2.98, -0.02)}}
HEAD_LIGHTS = {"projected": [70, 0], "tiled": [-70, 0]}


def pose_sample(folder):
    manifest = json.loads((folder / "toonbake.json").read_text())
    manifest["preview"].update(size=SMALL, pose={"bones": {"neck": [0, TURN, 12]}})
    manifest["preview"]["materials"]["*"].update({"outline-width": 0.008, "outline-color": "#0f0"})
    (folder / "toonbake.json").write_text(json.dumps(manifest))


def make_head_project(toonbake, folder, head, light):
    folder.mkdir()
    write_head(folder / "head.glb", nose=0.2, **head)
    toonbake("init", folder / "project", "--from", folder / "head.glb")
    path = folder / "project" / "toonbake.json"
    manifest = json.loads(path.read_text())
    manifest["preview"].update(size=SMALL, light=light)
    path.write_text(json.dumps(manifest))
    toonbake("build", path)
    return path.parent


@pytest.fixture(scope="module")
def projects(toonbake, sample, tmp_path_factory):
    root = tmp_path_factory.mktemp("projects")
    pose_sample(shutil.copytree(sample, root / "posed"))
    for name, model in REAL.items():
        toonbake("init", root / name, "--from", model)
        toonbake("build", root / name)
    heads = {name: make_head_project(toonbake, root / name, head, HEAD_LIGHTS[name])
             for name, head in HEADS.items()}
    assert read_tag(heads["projected"] / "out/face.png")["uv"] == "1"
    return {"sample": sample, **heads, **{name: root / name for name in [*REAL, "posed"]}}


# By name: the project, the size and the changes to its scene.
SHOTS = {**{name: (name, SIZE, []) for name in ["sample", *REAL]},
         **{game: ("sample", SMALL, [game]) for game in GAMES},
         "plain": ("sample", SMALL, []), **{name: (name, SMALL, []) for name in ["posed", *HEADS]}}


@pytest.fixture(scope="module")
def game(toonbake, projects, tmp_path_factory):
    """One Godot project with every export, each moved to a path of its own."""
    game = godot.Project(tmp_path_factory.mktemp("game"))
    for name, folder in projects.items():
        toonbake("export", folder, "--to", "godot", "-o", game.folder / "the cast" / name)
        (game.folder / "the cast" / name / "project.godot").unlink()
    assert "ERROR" not in game.import_assets()
    return game


def draw_in_three(toonbake, projects, root):
    for name, folder in projects.items():
        toonbake("export", folder, "--to", "three", "-o", root / name)
    answers = browser.ask(browser.SCRIPTS / "look.mjs", "draw", [
        {"folder": root / name, "size": size, "changes": changes}
        for name, size, changes in SHOTS.values()])
    assert [each for answer in answers for each in answer["complaints"]] == []
    return [held.picture(answer)[::-1] for answer in answers]


class Pictures(dict):
    """An engine's, by shot. They are kept in the test's folder, to be looked at."""

    def __init__(self, engine, pictures, folder):
        super().__init__(zip(SHOTS, map(np.float64, pictures)))
        self.engine = engine
        for name, picture in zip(SHOTS, pictures):
            Image.fromarray(picture).save(folder / f"{name}.png")

    def preview(self, toonbake, folder, *options):
        toonbake("preview", folder / "toonbake.json", *options, "-o", "preview.png", "--force")
        picture = np.array(Image.open("preview.png"), float)
        cover = picture[..., 3:] / 255
        if self.engine == "gl_compatibility":
            picture[..., :3] *= cover
        else:
            picture[..., :3] = encode(decode(picture[..., :3]) * cover)
        return picture


def decode(codes):
    return np.where(codes < 10.31, codes / 255 / 12.92, ((codes / 255 + 0.055) / 1.055) ** 2.4)


def encode(light):
    return 255 * np.where(light < 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


@pytest.fixture(scope="module", params=ENGINES)
def drawn(request, toonbake, projects, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "three":
        return Pictures("three", draw_in_three(toonbake, projects, folder), folder)
    shots = [{"scene": f"res://the cast/{name}/preview.tscn", "size": size, "with": changes}
             for name, size, changes in SHOTS.values()]
    pictures = request.getfixturevalue("game").draw("driver/look.gd", shots, request.param)
    return Pictures(request.param, pictures, folder)


def agree(first, second):
    return np.abs(first - second)[..., :3].max(-1) <= CODES


def figure(*pictures):
    return np.max([picture[..., 3] for picture in pictures], 0) > 0


def skin(picture):
    """The sample's face and neck. Nothing else of her is so light and so warm."""
    red, green, blue, _ = np.moveaxis(picture, -1, 0)
    return (red > 200) & (red > green + 8) & (green > blue) & (blue > 140)


@pytest.mark.parametrize("name", ["sample", *REAL])
def test_the_picture_is_the_previews(toonbake, projects, drawn, name):
    wanted = drawn.preview(toonbake, projects[name])
    share = agree(drawn[name], wanted)[figure(drawn[name], wanted)].mean()
    print(f"{name} in {drawn.engine}: {share:.2%}")
    if (name, drawn.engine) == ("unitychan", "gl_compatibility") and 0.9 < share < 0.95:
        pytest.xfail("this renderer filters and smooths in sRGB, which shows on fine stripes")
    assert share >= 0.95


@pytest.mark.parametrize("name", HEADS)
def test_a_face_map_is_read_where_it_lies(toonbake, projects, drawn, name):
    """The white head is lit on the light's side alone, and to the edge that the preview has."""
    picture = drawn[name]
    wanted = drawn.preview(toonbake, projects[name])
    assert agree(picture, wanted)[figure(picture, wanted)].mean() > 0.97
    cheeks = picture[SMALL // 3, [SMALL // 4, 3 * SMALL // 4], 1]
    far, near = cheeks if HEAD_LIGHTS[name][0] > 0 else cheeks[::-1]
    assert far < 225 and near > 250


def test_the_outline_stays_closed_in_a_pose(drawn):
    picture = drawn["posed"]
    clear = picture[..., 3] == 0
    beside_clear = np.any([np.roll(clear, step, axis) for step in (-1, 1) for axis in (0, 1)], 0)
    rim = picture[~clear & beside_clear]
    is_ink = (rim[:, 1] > 60) & (rim[:, [0, 2]].max(1) < rim[:, 1] / 2)
    assert len(rim) > 1000 and is_ink.mean() > 0.99


def test_the_face_follows_a_turned_head(toonbake, projects, drawn):
    """A face that did not would be shaded as if the light had turned with it."""
    wanted = drawn.preview(toonbake, projects["posed"])
    unfollowed = drawn.preview(toonbake, projects["posed"], f"--light={LIGHT + TURN},22")
    telling = skin(wanted) & skin(unfollowed) & ~agree(wanted, unfollowed)
    assert telling.sum() > 1000 and agree(drawn["posed"], wanted)[telling].mean() > 0.9


@pytest.mark.parametrize("light", ["sky", "lamp_behind"])
def test_more_light_does_not_wash_out_the_skin(drawn, light):
    assert agree(drawn[light], drawn["plain"])[skin(drawn["plain"])].mean() > 0.95


def test_under_a_roof_the_face_is_in_shade(toonbake, projects, drawn):
    shaded = drawn.preview(toonbake, projects["sample"], "--light=180,0", "--size", SMALL)
    face = skin(shaded) & ~agree(shaded, drawn["plain"])
    assert face.sum() > 3000 and agree(drawn["roof"], shaded)[face].mean() > 0.9
