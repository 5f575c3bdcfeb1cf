"""PSD layers, judged by Photoshop's own merged pictures, other readers and the W3C's formulas."""
import subprocess
from pathlib import Path

import numpy as np
import pytest

import project
from oiio_pictures import read_image
from psd_files import COMPRESSIONS, Layer, write_psd, write_with_ag_psd

SIZE = (150, 20)
PROGRAMS = project.BUILD / "tests" / "support"
WRITERS = [write_psd, write_with_ag_psd]
CORPUS = project.corpus_files("psd/*.ps[db]")


def layers_of(*words, status=0):
    done = subprocess.run([PROGRAMS / "psd_layers", *map(str, words)],
                          capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr
    return done.stderr if status else [line.split("\t") for line in done.stdout.splitlines()]


def with_alpha(pixels):
    return pixels if pixels.shape[2] in (2, 4) else np.dstack([pixels, np.ones(pixels.shape[:2])])


def premultiplied(pixels):
    pixels = with_alpha(pixels)
    return np.dstack([pixels[..., :-1] * pixels[..., -1:], pixels[..., -1]])


def render(path, index=-1, output="layer.png"):
    Path(output).unlink(missing_ok=True)
    layers_of(path, index, output)
    return premultiplied(read_image(output))


def noise(seed, channels=4, size=SIZE):
    return np.random.default_rng(seed).integers(0, 256, (*size[::-1], channels)) / 255


def over(lower, upper, blend=lambda a, b: b):
    """Both pictures, and the result, are not premultiplied."""
    a, b = lower[..., 3:], upper[..., 3:]
    alpha = a + b - a * b
    color = (b * (1 - a) * upper[..., :3] + a * (1 - b) * lower[..., :3]
             + a * b * blend(lower[..., :3], upper[..., :3]))
    return np.dstack([color / np.maximum(alpha, 1e-9), alpha])


def faded(pixels, factor):
    return np.dstack([pixels[..., :3], pixels[..., 3] * factor])


def assert_shows(rendered, expected):
    assert np.abs(rendered - premultiplied(expected)).max() < 1.01 / 255


@pytest.mark.parametrize("compression", COMPRESSIONS)
@pytest.mark.parametrize("depth", [8, 16, 32])
@pytest.mark.parametrize("grey,name", [(True, "a.psd"), (False, "a.psb")])
def test_every_storage_gives_the_stored_values(toonbake, depth, compression, grey, name):
    pixels = np.random.default_rng(depth).random((*SIZE[::-1], 2 if grey else 4))
    pixels[:5] = 1
    write_psd(name, [Layer("a", pixels)], SIZE, depth, grey, compression, merged=pixels)
    output, error = ("a.exr", 1e-7) if depth == 32 else ("a.png", 0.501 / (2 ** depth - 1))
    layers_of(name, 0, output)
    assert np.abs(read_image(output) - pixels).max() < error
    Path(output).unlink()
    toonbake("convert", name, "-o", output)
    assert np.abs(read_image(output) - pixels).max() < error


@pytest.mark.parametrize("write", WRITERS)
def test_names_groups_and_hidden_layers(write):
    names = ["影 22.5°", "\N{EXTRATERRESTRIAL ALIEN}", "inner", "keys"]
    inner = Layer(names[2], children=[Layer(names[1], noise(1))], hidden=True)
    write("a.psd", [Layer(names[3], children=[Layer(names[0], noise(0)), inner])], SIZE)
    assert layers_of("a.psd") == [[names[0], "3", "0", "0"], [names[1], "2", "0", "0"],
                                  [names[2], "3", "1", "1"], [names[3], "-1", "1", "0"]]
    assert_shows(render("a.psd"), noise(0))
    assert_shows(render("a.psd", 2), noise(1))


@pytest.mark.parametrize("write", WRITERS)
@pytest.mark.parametrize("opacity", [1, 0.6])
def test_a_layer_is_cut_to_the_canvas(write, opacity):
    pixels = noise(0, size=(200, 10))
    write("a.psd", [Layer("a", pixels, at=(-7, -3), opacity=opacity)], SIZE)
    expected = np.zeros_like(noise(0))
    expected[:7] = faded(pixels, opacity)[3:, 7:157]
    assert_shows(render("a.psd", 0), expected)


@pytest.mark.parametrize("write", WRITERS)
def test_masks_opacity_and_fill(write):
    mask, shape = noise(1, 1, (90, 12))[..., 0], noise(2, 1)[..., 0]
    keys = [Layer("a", noise(0), mask=mask, mask_outside=1, opacity=0.8, fill=0.6),
            Layer("b", noise(3), mask=mask, mask_off=True)]
    write("a.psd", [Layer("keys", children=keys, mask=shape, opacity=0.2)], SIZE)
    whole_mask = np.pad(mask, ((0, 8), (0, 60)), constant_values=1)
    assert_shows(render("a.psd", 0), faded(noise(0), whole_mask * shape * 0.48))
    assert_shows(render("a.psd", 1), faded(noise(3), shape))


@pytest.mark.parametrize("write", WRITERS)
def test_clipping(write):
    base, upper = noise(0), noise(1)
    write("a.psd", [Layer("base", base, opacity=0.8),
                    Layer("off", noise(2), clipped=True, hidden=True),
                    Layer("upper", upper, clipped=True, blend="multiply")], SIZE)
    color = base[..., :3] * (1 + (upper[..., :3] - 1) * upper[..., 3:])
    for index in (-1, 0):
        assert_shows(render("a.psd", index), np.dstack([color, base[..., 3] * 0.8]))
    assert_shows(render("a.psd", 1), faded(noise(2), base[..., 3]))


def hard_light(a, b):
    return np.where(b <= 0.5, 2 * a * b, 1 - 2 * (1 - a) * (1 - b))


BLENDS = {"normal": lambda a, b: b, "multiply": np.multiply, "darken": np.minimum,
          "lighten": np.maximum, "screen": lambda a, b: 1 - (1 - a) * (1 - b),
          "hard light": hard_light, "overlay": lambda a, b: hard_light(b, a),
          "difference": lambda a, b: abs(a - b), "linear burn": lambda a, b: (a + b - 1).clip(0),
          "linear dodge": lambda a, b: (a + b).clip(0, 1),
          "color dodge": lambda a, b: (a / (1 - b + 1e-12)).clip(0, 1),
          "color burn": lambda a, b: 1 - ((1 - a) / (b + 1e-12)).clip(0, 1)}


@pytest.mark.parametrize("blend", BLENDS)
def test_blend_modes(blend):
    write_psd("a.psd", [Layer("a", noise(0)), Layer("b", noise(1), blend=blend)], SIZE)
    assert_shows(render("a.psd"), over(noise(0), noise(1), BLENDS[blend]))


@pytest.mark.parametrize("write", WRITERS)
def test_only_a_pass_through_group_blends_with_what_is_below(write):
    lower, upper = noise(0), noise(1)
    for blend in ("normal", "pass through"):
        group = Layer("g", children=[Layer("b", upper, blend="multiply")], blend=blend, opacity=0.6)
        write("a.psd", [Layer("a", lower), group], SIZE)
        inner = BLENDS["normal" if blend == "normal" else "multiply"]
        assert_shows(render("a.psd"), over(lower, faded(upper, 0.6), inner))


def test_a_colour_fill_shows_through_its_mask():
    mask = noise(0, 1)[..., 0]
    fill = {"vectorFill": {"type": "color", "color": {"r": 255, "g": 51, "b": 0}}}
    write_with_ag_psd("a.psd", [Layer("fill", mask=mask, extra=fill)], SIZE)
    assert_shows(render("a.psd", 0), faded(np.tile([1, 0.2, 0, 1], (*SIZE[::-1], 1)), mask))


@pytest.mark.parametrize("cause,keys", [
    ("effect", {"pixels": noise(1), "extra": {"effects": {"dropShadow": [{"enabled": True}]}}}),
    ("adjustment", {"extra": {"adjustment": {"type": "invert"}}}),
    ("vector mask", {"pixels": noise(1), "extra": {"vectorMask": {"paths": []}}}),
    ("blend mode", {"pixels": noise(1), "blend": "hue"})])
def test_what_cannot_be_applied_is_refused_only_when_used(cause, keys):
    groups = [Layer(name, children=[Layer("key", noise(0)),
                                    Layer("odd one", hidden=hidden, **keys)])
              for name, hidden in (("shown", False), ("hidden", True))]
    write_with_ag_psd("a.psd", groups, SIZE)
    message = layers_of("a.psd", 2, "a.png", status=5)
    assert "'odd one'" in message and cause in message
    assert_shows(render("a.psd", 0), noise(0))
    assert_shows(render("a.psd", 5), noise(0))


def test_an_effect_that_is_switched_off_is_no_obstacle():
    effects = {"effects": {"dropShadow": [{"enabled": False}]}}
    write_with_ag_psd("a.psd", [Layer("a", noise(0), extra=effects)], SIZE)
    assert_shows(render("a.psd", 0), noise(0))


def test_convert_draws_the_layers_when_no_merged_picture_was_saved(toonbake):
    write_psd("a.psd", [Layer("a", noise(0)), Layer("b", noise(1))], SIZE)
    toonbake("convert", "a.psd", "-o", "a.png")
    assert_shows(premultiplied(read_image("a.png")), over(noise(0), noise(1)))


@pytest.mark.parametrize("place,value,status,words", [
    (25, b"\4", 5, "CMYK"), (14, b"\0\1\0\0", 5, "limit"), (14, b"\0\0\x3f\0", 3, "cut off")])
def test_other_modes_and_false_sizes_are_refused(toonbake, place, value, status, words):
    data = Path(write_psd("a.psd", [], SIZE, merged=noise(0))).read_bytes()
    Path("a.psd").write_bytes(data[:place] + value + data[place + len(value):])
    assert words in toonbake.refuses("convert", "a.psd", output="a.png", status=status)


@pytest.mark.parametrize("name,depth,compression", [
    ("a.psd", 8, "rle"), ("a.psb", 16, "raw"), ("a.psd", 32, "predicted"), ("a.psb", 8, "zip")])
def test_damage_never_crashes_and_a_cut_is_always_noticed(name, depth, compression):
    size = (5, 3)
    pixels = noise(0, size=size)
    inner = [Layer("a", pixels, mask=pixels[..., 0]), Layer("b", pixels, at=(1, -1), clipped=True)]
    group = Layer("g", children=inner, blend="pass through", mask=pixels[..., 1])
    write_psd(name, [Layer("c", pixels), group], size, depth, False, compression, merged=pixels)
    assert subprocess.check_output([PROGRAMS / "damage_psd", name]) == b"0\n"


def test_nesting_has_a_limit():
    layer = Layer("a", noise(0))
    for _ in range(128):
        layer = Layer("g", children=[layer])
    assert_shows(render(write_psd("a.psd", [layer], SIZE)), noise(0))
    assert "128" in layers_of(write_psd("a.psd", [Layer("g", children=[layer])], SIZE), status=5)


@pytest.mark.parametrize("path", CORPUS)
def test_corpus_layers_add_up_to_the_merged_picture(toonbake, path):
    output = "a.exr" if "32bit" in path.name else "a.png"
    toonbake("convert", path, "-o", output)
    merged = premultiplied(read_image(output))
    assert np.abs(render(path, output=output) - merged).max() < 2.5 / 255


@pytest.mark.parametrize("path", CORPUS)
def test_corpus_merged_pictures_agree_with_imagemagick(toonbake, path):
    if "32bit" in path.name:
        toonbake("convert", path, "-o", "a.exr")
        assert np.array_equal(read_image("a.exr"), read_image(path))  # OpenImageIO reads floats
        return
    toonbake("convert", path, "-o", "a.png")
    subprocess.run(["convert", f"{path}[0]", "PNG64:b.png"], check=True)
    ours, theirs = premultiplied(read_image("a.png")), premultiplied(read_image("b.png"))
    if ours.shape[2] == 2:  # it leaves grey mixed with white, as it is stored
        ours[..., 0] = (ours[..., 0] + 1 - ours[..., 1]) * ours[..., 1]
    assert np.abs(ours - theirs[..., -ours.shape[2]:]).max() < 2.5 / 255
