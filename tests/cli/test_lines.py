"""`lines`, against the exact distances of drawn rings."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pictures import read_codes, read_image, read_tag, to_codes, write_image
from psd_files import Layer, write_psd

SIDE = 256
CENTRE = (127.3, 129.1)
RADIUS = 90


def ring_distance(width, side=SIDE):
    """In texels of an image of this side."""
    y, x = (np.mgrid[:side, :side] + 0.5) * SIDE / side
    return (np.abs(np.hypot(x - CENTRE[0], y - CENTRE[1]) - RADIUS) - width / 2) * side / SIDE


def ring(width):
    return (ring_distance(width, SIDE * 8) < 0).reshape(SIDE, 8, SIDE, 8).mean((1, 3))


RING = ring(7)


def bake(toonbake, art, *flags):
    """The decoded distances."""
    if not isinstance(art, str):
        art = write_image("art.png", art if art.dtype.kind == "u" else to_codes(art))
    toonbake("lines", art, "-o", "sdf.png", *flags)
    return (read_image("sdf.png")[..., 0] - 0.5) * 2 * float(read_tag("sdf.png")["spread"])


def along_ring(distances, offset=0.0):
    """Bilinear taps all the way round, `offset` texels outside the ring's middle."""
    scale = len(distances) / SIDE
    turn = np.linspace(0, 2 * np.pi, 4000)
    reach = RADIUS * scale + offset
    places = [CENTRE[1] * scale - 0.5 + reach * np.sin(turn),
              CENTRE[0] * scale - 0.5 + reach * np.cos(turn)]
    (y, x), (down, across) = np.floor(places).astype(int), np.mod(places, 1)
    rows = [distances[y + k, x] * (1 - across) + distances[y + k, x + 1] * across for k in (0, 1)]
    return rows[0] * (1 - down) + rows[1] * down


@pytest.mark.parametrize("side,spread,error", [(256, 8, 0.05), (256, 40, 0.05), (128, 4, 0.05),
                                               (700, 8, 0.14)])
def test_distances_are_right_to_a_fraction_of_a_texel(toonbake, side, spread, error):
    distances = bake(toonbake, 1 - RING, "--size", side, "--spread", spread)
    exact = ring_distance(7, side).clip(-spread, spread)
    assert np.sqrt(np.mean((distances - exact)[np.abs(exact) < spread] ** 2)) < error
    assert np.abs(distances - exact).max() < 4 * error
    assert read_tag("sdf.png") == {"kind": "lines", "spread": str(spread)}


def on(paper, ink):
    return np.multiply.outer(1 - RING, paper) + np.multiply.outer(RING, ink)


def layer(*color):
    return np.dstack([np.broadcast_to(color, (SIDE, SIDE, len(color))), RING])


FORMS = {
    "light on black": (RING, "light"),
    "sepia on cream": (on([0.95, 0.9, 0.8], [0.4, 0.25, 0.2]), "dark"),
    "chalk on green": (on([0.1, 0.3, 0.2], [0.9, 0.9, 0.8]), "light"),
    "sixteen bits": (to_codes(1 - RING, np.uint16), "dark"),
    "opaque alpha": (on([1, 1, 1, 1], [0, 0, 0, 1]), "dark"),
    "black layer": (layer(0), "dark"),
    "white layer": (layer(1, 1, 1), "light"),
    "red layer": (layer(0.9, 0, 0), "dark"),
    "faint layer": (layer(0) * 0.4, "dark"),
    "filled cut-out": (np.dstack([1 - RING, ring_distance(30) < 0]), "dark"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_the_art_gives_one_texture(toonbake, form):
    art, strokes = FORMS[form]
    assert np.abs(bake(toonbake, art) - bake(toonbake, 1 - RING)).max() < 0.06
    write_image("art.png", art if art.dtype.kind == "u" else to_codes(art))
    assert toonbake.json("lines", "art.png", "-o", "sdf.png")["strokes"] == strokes


def test_a_psd_is_line_art_too(toonbake):
    write_psd("art.psd", [Layer("lines", layer(0))], (SIDE, SIDE))
    assert np.abs(bake(toonbake, "art.psd") - bake(toonbake, 1 - RING)).max() < 0.06


def test_strokes_can_be_named(toonbake):
    light = bake(toonbake, 1 - RING, "--strokes", "light")
    assert np.abs(light + bake(toonbake, 1 - RING)).max() < 0.06


@pytest.mark.parametrize("width,side", [(0.3, 256), (0.6, 256), (1, 256), (1.3, 256), (2, 256),
                                        (0.5, 128), (1, 100), (2, 64), (5, 64), (1, 32),
                                        (0.5, 512)])
def test_thin_strokes_stay_unbroken_and_in_place(toonbake, width, side):
    art = 1 - ring(width)
    art[:8, :8] = 0
    distances = bake(toonbake, art, "--size", side)
    assert along_ring(distances).max() < 0
    clear = 1.3 * max(side / SIDE, 1)
    assert min(along_ring(distances, clear).min(), along_ring(distances, -clear).min()) > 0


def test_close_thin_strokes_do_not_break_each_other(toonbake):
    art = 1 - (ring(3.2) - ring(2))
    art[:8, :8] = 0
    distances = bake(toonbake, art)
    assert max(along_ring(distances, 1.3).max(), along_ring(distances, -1.3).max()) < 0.1


@pytest.mark.parametrize("quality", [60, 90])
def test_grain_and_ringing_are_no_strokes(toonbake, quality):
    grain = np.random.default_rng(1).normal(0, 0.02, RING.shape)
    Image.fromarray(to_codes(0.9 - 0.85 * RING + grain)).save("art.jpg", quality=quality)
    assert np.abs(bake(toonbake, "art.jpg") - ring_distance(7).clip(-8, 8)).max() < 0.5


def test_pale_paint_is_kept_or_left_out_only_on_request(toonbake):
    art = 1 - 0.35 * RING
    art[:8, :8] = 0
    write_image("pale.png", to_codes(art))
    assert "--threshold" in toonbake.refuses("lines", "pale.png", output="sdf.png", status=3)
    assert along_ring(bake(toonbake, "pale.png", "--threshold", 0.5)).min() > 3
    assert along_ring(bake(toonbake, "pale.png", "--threshold", 0.17)).max() < -3


def test_the_aspect_is_kept_and_the_depth_follows_the_format(toonbake):
    write_image("art.png", to_codes(1 - RING[:128]))
    for output, kind in (("a.png", np.uint16), ("a.tga", np.uint8), ("a.exr", np.float32)):
        toonbake("lines", "art.png", "-o", output, "--size", 100)
        assert (read_codes(output).shape, read_codes(output).dtype) == ((50, 100, 1), kind)


@pytest.mark.parametrize("shape", [(1, 2), (3, 1), (5, 5), (2, 300), (67, 35)])
def test_noise_of_any_shape_keeps_its_strokes(toonbake, shape):
    art = np.random.default_rng(2).random(shape) < 0.7
    art.flat[0], art.flat[-1] = False, True
    assert (bake(toonbake, art * 1.0, "--strokes", "dark")[~art] < 0).all()
    for size in (1, 90):
        assert max(bake(toonbake, "art.png", "--size", size).shape) == size


def test_bad_input_is_refused(toonbake):
    whole = Path(write_image("art.png", to_codes(RING))).read_bytes()
    write_image("blank.png", to_codes(layer(0) * 0))
    for name, data in (("empty.png", b""), ("cut.png", whole[:200]), ("text.png", b"lines")):
        Path(name).write_bytes(data)
    for name, status in (("empty.png", 3), ("cut.png", 3), ("text.png", 3), ("blank.png", 3),
                         ("missing.png", 4)):
        assert name in toonbake.refuses("lines", name, output="sdf.png", status=status)
    toonbake.refuses("lines", "art.png", "--size", 20000, output="sdf.png", status=5)
    toonbake.refuses("lines", "art.png", "--spread", 0, output="sdf.png", status=2)


def test_threads_do_not_change_the_bytes(toonbake):
    write_image("art.png", to_codes(np.tile(1 - np.maximum(ring(0.6), RING.T[::-1]), (2, 2))))
    toonbake.same_at_any_thread_count("lines", "art.png", output="sdf.png")
