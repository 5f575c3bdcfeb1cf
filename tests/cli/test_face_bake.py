"""What `face bake` computes: edges, easing, targets, ends, nesting and sizes."""
import re

import numpy as np
import pytest

from face_sets import (TARGETS, centres, coverage, face_masks, shader_lit, shows_at, write_set)
from pictures import read_codes, read_image, read_tag, rms, to_codes, write_image

SIZE = 320
X, Y = centres(SIZE)
RADIUS = np.hypot(X - 160.3, Y - 158.6)


def bake(toonbake, masks, *options, output="map.png"):
    toonbake("face", "bake", write_set("masks", masks), "-o", output, *options)
    return read_image(output)


def bake_levels(toonbake, field, levels, *options, hard=False):
    """The map of masks that are lit where `field` is above each level."""
    masks = [to_codes(field > level if hard else coverage(field - level)) for level in levels]
    return bake(toonbake, masks, "--ends", "painted", *options)[..., 0]


def slanted(degrees):
    return (X - 160) * np.cos(np.radians(degrees)) + (Y - 160) * np.sin(np.radians(degrees))


@pytest.mark.parametrize("hard, limit", [(False, 0.05), (True, 0.13)])
@pytest.mark.parametrize("shape", ["circles", 3, 10, 27, 44, 71])
def test_edges_between_keys_are_where_geometry_puts_them(toonbake, shape, hard, limit):
    field, first, last = (-RADIUS, -150, -22) if shape == "circles" else (slanted(shape), -90, 95)
    values = bake_levels(toonbake, field, np.linspace(first, last, 5), hard=hard)
    between = (field > first + 1) & (field < last - 1)
    error = rms((first + values * (last - first) - field)[between])
    print(f"{shape} hard={hard}: {error:.3f} px")
    assert error < limit


def test_hard_corners_stay_sharp(toonbake):
    def box(half):
        return np.maximum(np.abs(X - 160), np.abs(Y - 160)) - half

    values = bake_levels(toonbake, -box(0), [-140, -40], hard=True)
    to_inner = np.hypot(np.maximum(np.abs(X - 160) - 40, 0), np.maximum(np.abs(Y - 160) - 40, 0))
    band = (box(140) < 0) & (box(40) > 0)
    ideal = -box(140) / (to_inner - box(140))
    assert np.abs(values - ideal)[band].max() * 100 < 0.45  # the contour cuts a corner by 0.35


@pytest.mark.parametrize("radius_at", [lambda t: 150 - 130 * t ** 2 * 0.7 - 39 * t,
                                       lambda t: 85 + 65 * np.cos(np.pi * t),
                                       lambda t: 150 * np.exp(-2 * t)])
def test_smooth_easing_halves_the_error_and_never_runs_backwards(toonbake, radius_at):
    turns = np.linspace(0, 1, 9)
    inside = (RADIUS < radius_at(0) - 1) & (RADIUS > radius_at(1) + 1)
    errors = {}
    for ease in ("linear", "smooth"):
        values = bake_levels(toonbake, -RADIUS, -radius_at(turns), "--ease", ease)
        errors[ease] = rms((radius_at(values) - RADIUS)[inside])
        assert (np.diff(values[158, :160]) >= 0).all() and (np.diff(values[158, 161:]) <= 0).all()
    print(errors)
    assert errors["smooth"] < errors["linear"] / 2


def test_smooth_easing_keeps_the_speed_across_uneven_keys(toonbake):
    values = bake_levels(toonbake, X, [20, 60, 140, 180, 300], "--angles", "0,30,70,130,180")
    slopes = np.diff(values[100])
    for key in (60, 140, 180):
        after, before = 2 * slopes[key] - slopes[key + 1], 2 * slopes[key - 2] - slopes[key - 3]
        assert after / before == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("outside", [0, 255])
def test_an_edge_slides_along_the_islands_border(toonbake, outside):
    island = coverage(150 - RADIUS)
    levels = np.linspace(10.3, 310.3, 7)
    masks = [to_codes(coverage(X - level) * island + (1 - island) * outside / 255)
             for level in levels]
    values = bake(toonbake, masks, "--ends", "painted", "--ease", "linear")[..., 0]
    errors = np.abs(levels[0] + values * 300 - X)[(RADIUS < 148) & (np.abs(X - 160) < 100)]
    assert errors.max() < 9 and np.median(errors) < 0.05  # kept, the border would cost 50


def test_blank_end_masks_keep_the_edge_moving(toonbake):
    values = bake_levels(toonbake, X, [-9, 64, 128, 192, 256, 999])
    assert np.abs(values * SIZE - X).max() < 0.1
    wide = bake_levels(toonbake, X, [-9, 130, 150, 170, 190, 999])[7]
    assert (np.diff(wide) > 0).all()
    assert np.diff(wide)[[122, 196]] == pytest.approx(0.01, rel=0.02)


def test_one_edge_between_blank_masks_moves_both_ways(toonbake):
    assert np.abs(bake_levels(toonbake, X, [-9, 160, 999]) * SIZE - X).max() < 1


@pytest.fixture(params=["drawn", "nine-1024"])
def nine(request):
    """A folder, and its masks' lit texels with the most lit first."""
    folder = (write_set("masks", face_masks(200)) if request.param == "drawn"
              else request.getfixturevalue("corpus") / "masks" / "nine-1024")
    lit = [read_codes(path)[..., 0] >= 128 for path in folder.glob("*.png")]
    return folder, sorted(lit, key=np.count_nonzero, reverse=True)


@pytest.mark.parametrize("target", TARGETS)
def test_each_shader_brings_inner_masks_back(toonbake, nine, target):
    folder, lit = nine
    toonbake("face", "bake", folder, "-o", "map.png", "--target", target)
    pixels = read_image("map.png")
    assert read_tag("map.png") == {"kind": "face", "target": target}
    assert read_codes("map.png").dtype == np.uint16
    for key in range(1, 8):
        angle = shows_at(target, key * 22.5)
        assert np.array_equal(shader_lit(target, pixels, angle), lit[key])
        assert np.array_equal(shader_lit(target, pixels, -angle), lit[key][:, ::-1])
    if target == "liltoon":
        assert (pixels[..., 2] == 0).all() and (pixels[..., 3] == 1).all()


@pytest.mark.parametrize("output, depth", [("map.png", 8), ("map.tga", 8), ("map.exr", "half"),
                                           ("map.exr", "float")])
def test_keys_are_exact_at_every_depth(toonbake, output, depth):
    masks = face_masks(200)
    pixels = bake(toonbake, masks, "--depth", depth, "--target", "cosine", output=output)
    for key in range(1, 8):
        assert np.array_equal(shader_lit("cosine", pixels, key * 22.5), masks[key] >= 128)


def test_nothing_pops_as_the_light_changes_sides(toonbake, nine):
    folder, lit = nine

    def pops(*options):
        toonbake("face", "bake", folder, "-o", "map.png", *options)
        pixels = read_image("map.png")
        return [np.mean(shader_lit("linear", pixels, angle) != shader_lit("linear", pixels, -angle))
                for angle in (0.001, 179.999, 0.25, 179.75)]

    seamless, painted = pops(), pops("--ends", "painted")
    print(seamless, painted)
    assert max(seamless[:2]) < 0.0005 and min(painted) > 0.05
    assert max(seamless[2:]) < min(painted) / 10  # nor is the pop only put off by a moment


def test_seamless_ends_move_half_a_step_and_painted_ones_stay(toonbake):
    masks = face_masks(200)
    seamless = bake(toonbake, masks)
    assert np.array_equal(shader_lit("linear", seamless, 11.25), masks[0] >= 128)
    assert np.array_equal(shader_lit("linear", seamless, 168.75), masks[8] >= 128)
    painted = bake(toonbake, masks, "--ends", "painted")[..., 0]
    assert np.array_equal(painted == 0, masks[0] < 128)
    assert np.array_equal(painted == 1, masks[8] >= 128)


def test_masks_that_do_not_nest_are_overruled_as_little_as_can_be(toonbake):
    masks = face_masks(200)
    masks[2][40:50, 150:170] = 0
    masks[6][120:130, 20:33] = 255
    folder = write_set("masks", masks)
    done = toonbake("face", "bake", folder, "-o", "map.png", "--ends", "painted")
    assert re.search(r"in 330 texels.* 200 are in .*03.png, near x=1[56]\d y=4\d", done.stderr)
    lit = np.array(masks) >= 128
    costs = [np.sum(lit != (np.arange(9) < level)[:, None, None], 0) for level in range(10)]
    values = read_image("map.png")[..., 0]
    levels = np.where(values == 1, 9, np.ceil(values * 8)).astype(int)
    assert np.array_equal(np.choose(levels, costs), np.min(costs, 0))


def test_the_other_side_has_masks_of_its_own(toonbake):
    right = face_masks(200)
    left = [np.roll(mask[:, ::-1], 3, 0) for mask in right]
    pixels = bake(toonbake, right, "--other-side", write_set("left", left), "--target", "two-sided")
    for key in range(1, 8):
        assert np.array_equal(shader_lit("two-sided", pixels, key * 22.5), right[key] >= 128)
        assert np.array_equal(shader_lit("two-sided", pixels, key * -22.5), left[key] >= 128)
    assert np.array_equal(pixels[..., 0] > 0, pixels[..., 1] > 0)
    assert "two-sided" in toonbake.refuses("face", "bake", "masks", "--other-side", "left",
                                           output="no.png", status=2)


@pytest.mark.parametrize("target, written", [("starrail", [3]), ("liltoon", [0, 1]),
                                             ("linear", [0, 1, 2])])
def test_into_keeps_the_other_channels(toonbake, target, written):
    texture = np.random.default_rng(1).integers(0, 256, (96, 96, 4), np.uint8)
    masks = face_masks(200)
    alone = bake(toonbake, masks, "--target", target, "--size", 96)
    pixels = bake(toonbake, masks, "--target", target, "--into", write_image("in.png", texture))
    for channel in range(4):
        expected = (alone[..., channel % alone.shape[2]] if channel in written
                    else texture[..., channel] / 255)
        assert np.allclose(pixels[..., channel], expected, rtol=0, atol=1e-9)
    toonbake("face", "bake", "masks", "--into", "in.png", "-o", "in.png", status=2)
    toonbake("face", "bake", "masks", "--into", "in.png", "-o", "in.png", "--in-place")


@pytest.mark.parametrize("size", [100, 777])
def test_another_size_samples_the_same_edges(toonbake, size):
    values = bake_levels(toonbake, -RADIUS, np.linspace(-150, -22, 5), "--size", size)
    x, y = centres(size)
    radius = np.hypot(x * SIZE / size - 160.3, y * SIZE / size - 158.6)
    assert rms((150 - values * 128 - radius)[(radius < 149) & (radius > 23)]) < 0.05


def test_the_automatic_size_keeps_its_stated_error(toonbake):
    levels = np.linspace(-150, -22, 5)
    full = bake_levels(toonbake, -RADIUS, levels)

    def shift(values):
        places = X[0] * len(values) / SIZE - 0.5
        weights = np.array([np.interp(places, range(len(values)), unit)
                            for unit in np.eye(len(values))])
        taps = weights.T @ values @ weights
        return np.abs(taps - full).sum() / np.hypot(*np.gradient(full)).sum()

    auto = bake_levels(toonbake, -RADIUS, levels, "--size", "auto")
    assert len(auto) in (32, 64, 128) and shift(auto) <= 0.25


@pytest.mark.parametrize("shape", [(1, 9), (9, 1), (2, 2), (37, 150), (150, 131)])
def test_noise_of_any_shape_comes_back_exactly(toonbake, shape):
    noise = np.random.default_rng(shape[0]).permutation(shape[0] * shape[1]).reshape(shape)
    masks = [to_codes(noise >= noise.size * share) for share in (0.1, 0.3, 0.6, 0.7)]
    pixels = bake(toonbake, masks, "--light-side", "right")
    for key in (1, 2):
        assert np.array_equal(shader_lit("linear", pixels, key * 60), masks[key] > 0)


def test_same_bytes_at_any_thread_count(toonbake):
    masks = face_masks(600)
    masks[3][100:140, 400:420] = 0
    toonbake.same_at_any_thread_count("face", "bake", write_set("masks", masks), "--target",
                                      "liltoon", output="map.png")
