"""The small Godot shader of samples/shaders, in the lights that a game has."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from drivers import godot
from pictures import linear_to_srgb, srgb_to_linear, write_image

pytestmark = pytest.mark.xdist_group("godot-example")
BASE, TINT = np.array([0.9, 0.8, 0.7]), np.array([0.8, 0.6, 0.6])
LIT = 255 * BASE
SHADED = 255 * linear_to_srgb(srgb_to_linear(BASE) * srgb_to_linear(TINT))
CODES = 4
FILMIC = 2
# Under a sun at 90 degrees, the face's left half is in shade.
FACE = {"shading": 1, "face_map": "res://slope.png", "face_shadow": [*TINT, 1]}


def shot(parameters, *changes, azimuth=90, shader="toon"):
    return {"shader": shader, "parameters": {"base_color": [*BASE, 1], **parameters},
            "azimuth": azimuth, "with": changes}


# By name: the shot, and the colours of its left and right halves.
COLOURS = {
    "face": (shot(FACE), SHADED, LIT),
    "projected face": (shot({**FACE, "face_uv_set": 1}), LIT, SHADED),
    "lamp behind": (shot(FACE, "lamp_behind"), SHADED, LIT),
    "lamp ahead": (shot(FACE, "lamp_ahead"), LIT, LIT),
    "second sun": (shot(FACE, "second_sun"), SHADED, LIT),
    "sky": (shot({**FACE, "tone_mapper": FILMIC}, "filmic_sky"), SHADED, LIT),
    "roof": (shot(FACE, "roof", azimuth=0), SHADED, SHADED),
    "face under a fringe": (shot(FACE, "fringe", azimuth=0), LIT, LIT),
    "shadowed ramp": (shot({"ramp_map": "res://ramp.png"}, "fringe", azimuth=0), SHADED, SHADED),
    "cloth's band": (shot({"ramp_map": "res://ramp.png", "material_id": 0.3}, azimuth=180),
                     [0] * 3, [0] * 3),
    "lit ramp": (shot({"ramp_map": "res://ramp.png"}, azimuth=0), LIT, LIT),
    "unlit skin": (shot({"shading": 2, "skin_lut": "res://black.png", "skin_floor": [*TINT, 1]}),
                   SHADED, SHADED)}
# The base map's left half has a quarter of the alpha.
ALPHAS = {
    "cut out": (shot({"base_map": "res://holed.png"}), 0, 255),
    "opaque": (shot({"base_map": "res://holed.png", "alpha_cutoff": 0}), 255, 255),
    "blended": (shot({"base_map": "res://holed.png"}, shader="toon_blended"), 64, 255)}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    game = godot.Project(tmp_path_factory.mktemp("example"))
    game.add_sample_shaders()
    holed = np.full((16, 16, 4), 255)
    holed[:, :8, 3] = 64
    ramp = np.tile(255 * TINT, (32, 4, 1))
    ramp[10:13] = 0  # the band of `soft`
    for name, codes in {"slope": np.tile(np.linspace(0, 255, 16), (16, 1)), "holed": holed,
                        "ramp": ramp, "black": np.zeros((4, 4))}.items():
        write_image(game.folder / f"{name}.png", np.uint8(np.rint(codes)))
    game.import_assets()
    return game


@pytest.fixture(scope="module", params=["forward_plus", "gl_compatibility"])
def halves(request, game):
    shots = {**COLOURS, **ALPHAS}
    pictures = game.draw("driver/example.gd", [each[0] for each in shots.values()], request.param)
    return {name: np.float64(picture[12, [8, 24]]) for name, picture in zip(shots, pictures)}


@pytest.mark.parametrize("name", COLOURS)
def test_the_colours_are_as_painted(halves, name):
    assert_allclose(halves[name][:, :3], COLOURS[name][1:], atol=CODES)


@pytest.mark.parametrize("name", ALPHAS)
def test_the_base_maps_alpha_counts(halves, name):
    assert_allclose(halves[name][:, 3], ALPHAS[name][1:], atol=CODES)
