"""Baked textures reach Godot with the numbers that were written."""
import base64
import functools

import numpy as np
import pytest
from PIL import Image

from drivers import godot

pytestmark = pytest.mark.xdist_group("godot-pictures")
SIDE = 32
# A map that spans only four 8-bit codes, so that its low bytes say where the shadow's edge is.
LOW, HIGH = 100 / 255, 104 / 255
FACE_MAPS = {"packed.png": ["--depth", "packed"], "float.exr": ["--depth", "float"],
             "both.png": ["--depth", "packed", "--target", "two-sided"],
             "bytes.png": ["--depth", "8"]}
DATA = ["skin16.png", "shadow.png", "specular.png", "hull.png", "ramp.png", "lines.png",
        "packed.png", "both.png"]


@pytest.fixture(scope="module")
def project(toonbake, sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("textures")
    project = godot.Project(folder / "godot")
    project.add_sample_shaders()
    bake = functools.partial(toonbake, cwd=project.folder)
    bake("lut", "skin", "--size", SIDE, "--depth", 16, "--encoding", "linear", "-o", "skin16.png")
    bake("lut", "shadow", "--size", SIDE, "-o", "shadow.png")
    bake("lut", "specular", "--size", SIDE, "-o", "specular.png")
    bake("outline", sample / "character.glb", "--target", "unity-toon", "--part", "hair",
         "--size", 64, "-o", "hull.png")
    bake("ramp", "build", sample / "ramp.json", "-o", "ramp.png")
    bake("lines", sample / "textures/lines.png", "-o", "lines.png")
    Image.fromarray(np.tile(np.int32(np.rint(slope(SIDE) * 65535)), (SIDE, 1))).save(
        folder / "slope.png")
    for name, options in FACE_MAPS.items():
        bake("face", "refine", folder / "slope.png", "--from", "linear", *options, "-o", name)
    bake("import-settings", *{*DATA, *FACE_MAPS}, "--engine", "godot")
    project.import_assets()
    return project


def slope(count):
    return LOW + (HIGH - LOW) * (np.arange(count) + 0.5) / count


def test_texels_are_the_files(project):
    """With a gamma chunk in a linear PNG, Godot would turn 128 into 186."""
    for name, held in zip(DATA, project.ask("driver/texels.gd", list(map(project.address, DATA)))):
        image = Image.open(project.folder / name)
        if image.mode.startswith("I"):
            image = Image.fromarray(np.uint8(np.asarray(image) >> 8))
        written = np.asarray(image.convert("RGBA"), float)
        texels = np.frombuffer(base64.b64decode(held["texels"]), np.float32) * 255
        rounding = 1 if (project.folder / name).read_bytes()[24] == 16 else 0
        assert held["width"] == image.width
        assert np.abs(texels - written.ravel()).max() < rounding + 0.01, name


def test_the_settings_survive_godots_own_save(toonbake, project):
    found = toonbake.json("check", *DATA, cwd=project.folder, status=None)["findings"]
    assert [each for each in found if each["code"].startswith("import-")] == []
    assert "dest_files" in (project.folder / "ramp.png.import").read_text()


@pytest.mark.parametrize("renderer", godot.RENDERERS)
def test_a_face_keeps_16_bits_when_packed_or_in_floats(project, renderer):
    size, places = 256, [0.13, 0.27, 0.44, 0.61, 0.83]
    shots = [{"map": project.address(name), "size": size,
              "azimuth": 180 * (LOW + (HIGH - LOW) * place),
              "parameters": {"face_packed": "packed" in options,
                             "face_target": 6 if "two-sided" in options else 0}}
             for name, options in FACE_MAPS.items() for place in places]
    pictures = np.array(project.draw("driver/face.gd", shots, renderer))
    dark = (pictures[:, size // 2, :, 0] < 128).sum(1).reshape(len(FACE_MAPS), -1)
    pixels_off = dict(zip(FACE_MAPS, np.abs(dark - np.multiply(places, size)).max(1)))
    print(pixels_off)
    assert pixels_off.pop("bytes.png") > 10
    assert max(pixels_off.values()) < 2, pixels_off
