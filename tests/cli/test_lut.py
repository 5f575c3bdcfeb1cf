"""The skin, shadow and specular LUTs against float64 integrals of their published formulas."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pictures import (linear_to_srgb, read_codes, read_image, read_tag, srgb_to_linear, to_codes,
                      write_image)

SIX = np.array([[0.0064, 0.233, 0.455, 0.649], [0.0484, 0.100, 0.336, 0.344],
                [0.187, 0.118, 0.198, 0], [0.567, 0.113, 0.007, 0.007],
                [1.99, 0.358, 0.004, 0], [7.41, 0.078, 0, 0]])
OWN = np.array([[0.0001, 1, 2, 3], [0.5, 2, 0, 1], [40, 0.5, 0.2, 0]])
TINT = srgb_to_linear(np.array([0xFF, 0xA0, 0x60]) / 255)


def k0(x):
    """Bessel's K0, the integral of exp(-x cosh t), by the trapezoid rule."""
    step = 0.25
    with np.errstate(under="ignore"):
        terms = sum(np.exp(-x * np.cosh(t)) for t in np.arange(0, 32, step))
        return step * (terms - np.exp(-x) / 2)


def gaussians(table, tint=np.ones(3)):
    def profile(distance, dimension):
        variance = table[:, :1] * tint ** 2
        bells = np.exp(-distance[:, None, None] ** 2 / (2 * variance))
        return (bells * table[:, 1:] / (2 * np.pi * variance) ** (dimension / 2)).sum(1)
    return profile


def burley(reach):
    def profile(distance, dimension):
        d = distance[:, None] / reach
        if dimension == 1:
            return (k0(d) + k0(d / 3)) / (4 * np.pi * reach)
        return (np.exp(-d) + np.exp(-d / 3)) / (8 * np.pi * reach ** 2 * d)
    return profile


PROFILES = {
    "six": ([], gaussians(SIX)),
    "tinted": (["--tint", "#ffa060"], gaussians(SIX, TINT)),
    "own": ([f"--gaussian={','.join(map(str, row))}" for row in OWN], gaussians(OWN)),
    "burley": (["--profile", "burley"], burley(0.7 * np.array([1, 0.3, 0.16]))),
    "far burley": (["--scatter-color", "#ffa060", "--scatter-distance", 6], burley(6 * TINT)),
}
POINTS, WEIGHTS = np.polynomial.legendre.leggauss(12)


def quadrature(end, kinks):
    """Gauss points from 0 to `end`, crowded toward 0 and toward each kink."""
    near = np.outer([-1, 1], np.geomspace(1e-7, 0.1, 7)).ravel()
    edges = np.concatenate([[0], np.geomspace(1e-13, end, 70), np.linspace(0, end, 20), kinks,
                            np.add.outer(kinks, near).ravel()])
    edges = np.unique(np.clip(edges, 0, end))
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + POINTS)).ravel(), (half * WEIGHTS).ravel()


def skin_integral(profile, surface, cosine, curvature):
    theta = np.arccos(cosine)
    edge = abs(np.pi / 2 - theta)
    x, weights = quadrature(np.pi / 2 if "half" in surface else np.pi, [edge, np.pi - edge])
    if surface == "sphere":
        level, swing = cosine * np.cos(x), np.sin(theta) * np.sin(x)
        lit = np.arccos(np.clip(-level / swing, -1, 1))
        light, weights = (level * lit + swing * np.sin(lit)) / np.pi, weights * np.sin(x)
    else:
        light = (np.maximum(np.cos(theta + x), 0) + np.maximum(np.cos(theta - x), 0)) / 2
    dimension = 2 if surface == "sphere" or "2d" in surface else 1
    values = profile(2 * np.sin(x / 2) / curvature, dimension)
    return (light * weights) @ values / (weights @ values)


def some_texels(width, height, count=30):
    """Rows count from the bottom. The corners and the terminator's lowest rows are the hardest."""
    chance = np.random.default_rng(width)
    hard = [(x, row) for x in (0, width // 2 - 1, width // 2, width - 1)
            for row in (0, 1, height - 1)]
    return hard + list(zip(chance.integers(0, width, count), chance.integers(0, height, count)))


def skin_error(toonbake, name, surface, size=(256, 256), span=(0, 1)):
    flags, profile = PROFILES[name]
    toonbake("lut", "skin", *flags, "--surface", surface, "--size", "%dx%d" % size,
             "--curvature", "%g,%g" % span, "-o", "skin.exr")
    lut = read_image("skin.exr")[::-1]
    assert lut.shape == (*size[::-1], 3)
    curvatures = np.interp(np.arange(size[1]) + 0.5, (0, size[1]), span)
    cosines = (2 * np.arange(size[0]) + 1) / size[0] - 1
    return max(abs(lut[row, x] - skin_integral(profile, surface, cosines[x], curvatures[row])).max()
               for x, row in some_texels(*size))


@pytest.mark.parametrize("name, surface", [
    (name, surface) for name in PROFILES
    for surface in ("ring", "sphere", "half-ring", "ring-2d", "half-ring-2d")
    if not ("burley" in name and "2d" in surface)])
def test_every_profile_and_surface_is_within_1e_5(toonbake, name, surface):
    error = skin_error(toonbake, name, surface)
    assert error < 1e-5


@pytest.mark.parametrize("surface", ["ring", "sphere"])
@pytest.mark.parametrize("name", ["six", "burley"])
@pytest.mark.parametrize("size, span", [((3, 2), (0, 1)), ((4096, 8), (0, 0.002)),
                                        ((33, 9), (2, 50))])
def test_odd_sizes_and_ranges_are_as_exact(toonbake, name, surface, size, span):
    error = skin_error(toonbake, name, surface, size, span)
    assert error < 1e-5


def test_the_sphere_matches_a_sum_over_its_whole_surface(toonbake):
    """This uses no closed form for the azimuth."""
    toonbake("lut", "skin", "--surface", "sphere", "--size", "5x1", "-o", "skin.exr")
    x, weights = quadrature(np.pi, [])
    azimuth = (np.arange(400) + 0.5) * np.pi / 400
    values = gaussians(SIX)(4 * np.sin(x / 2), 2) * (weights * np.sin(x))[:, None]
    for cosine, texel in zip(np.linspace(-0.8, 0.8, 5), read_image("skin.exr")[0]):
        light = cosine * np.cos(x) + np.sqrt(1 - cosine ** 2) * np.outer(np.cos(azimuth), np.sin(x))
        assert texel == pytest.approx(np.maximum(light, 0).mean(0) @ values / values.sum(0),
                                      abs=1e-5)


@pytest.mark.parametrize("kind", ["skin", "shadow", "paint"])
def test_eight_bits_are_srgb_and_deeper_files_are_linear(toonbake, kind):
    toonbake("lut", kind, "-o", "a.exr")
    assert "sRGB on" in toonbake("lut", kind, "-o", "a.png").stderr
    assert "sRGB off" in toonbake("lut", kind, "-o", "b.png", "--depth", 16).stderr
    exact = read_codes("a.exr")
    assert exact.dtype == np.float32 and exact.shape == (256, 256, 3)
    assert np.abs(read_codes("a.png") - 255 * linear_to_srgb(exact)).max() < 0.501
    assert np.abs(read_codes("b.png") - 65535.0 * exact).max() < 0.51
    assert "srgb" in Image.open("a.png").info and "srgb" not in Image.open("b.png").info
    assert read_tag("a.png").items() >= {"kind": "lut", "lut": kind, "encoding": "srgb"}.items()
    assert read_tag("a.exr")["encoding"] == "linear"


def test_faceworks_encoding_and_flipped_v(toonbake):
    toonbake("lut", "skin", "-o", "plain.exr")
    toonbake("lut", "skin", "--encoding", "faceworks", "--flip-v", "-o", "other.exr")
    lambert = np.maximum((np.arange(256) + 0.5) / 128 - 1, 0)[:, None]
    expected = 2 * (read_image("plain.exr")[::-1] - lambert) + 0.5
    assert np.abs(read_image("other.exr") - expected).max() < 1e-6
    assert read_tag("other.exr").items() >= {"encoding": "faceworks", "v": "down"}.items()
    words = "lut", "skin", "--encoding", "faceworks", "-o", "a.png"
    assert "clips" in toonbake(*words).stderr
    assert "clips" not in toonbake(*words, "--curvature", "0,0.2").stderr


@pytest.mark.parametrize("flags, floor", [([], 0.5), (["--floor", 0.2], 0.2)])
@pytest.mark.parametrize("width", [256, 5])
def test_a_ramp_is_multiplied_in_linear_light(toonbake, flags, floor, width):
    ramp = np.random.default_rng(1).integers(0, 256, (width, 3), np.uint8)
    write_image("ramp.png", np.tile(ramp, (4, 1, 1)))
    toonbake("lut", "skin", "-o", "plain.exr")
    toonbake("lut", "skin", "--ramp", "ramp.png", *flags, "-o", "ramped.exr")
    taps = np.stack([np.interp((np.arange(256) + 0.5) / 256, (np.arange(width) + 0.5) / width, row)
                     for row in srgb_to_linear(ramp.T / 255)], axis=1)
    expected = taps * (floor + (1 - floor) * read_image("plain.exr"))
    assert np.abs(read_image("ramped.exr") - expected).max() < 1e-5
    assert float(read_tag("ramped.exr")["ramp-floor"]) == floor


@pytest.mark.parametrize("bands, edge, cosine", [
    (10, 27 / 32, -0.25),  # smoothstep(0.75)
    (1, 27 / 32, -0.25),
    (8, 0.8125, -0.25),  # 0.25 + 0.75 x 2h
    (1, 0.5, 0)])
def test_a_ramp_is_read_through_its_own_u(toonbake, bands, edge, cosine):
    darks = 40 + 10 * np.arange(bands).repeat(2)[:, None, None]
    lit = (np.arange(256) >= edge * 256)[None, :, None]
    write_image("ramp.png", np.uint8(np.where(lit, 255, darks).repeat(3, 2)))
    toonbake("lut", "skin", "--ramp", "ramp.png", "--floor", 1, "-o", "ramped.exr")
    first_lit = np.argmax(read_image("ramped.exr")[0, :, 0] > 0.6)
    assert first_lit / 128 - 1 == pytest.approx(cosine, abs=0.01)


def test_an_exr_ramp_is_linear_already(toonbake):
    write_image("ramp.exr", np.full((4, 16, 3), 0.2, np.float32))
    toonbake("lut", "skin", "--ramp", "ramp.exr", "--floor", 1, "-o", "ramped.exr")
    assert np.abs(read_image("ramped.exr") - 0.2).max() < 1e-4


def test_an_atlas_gives_its_skin_band_or_asks_which(toonbake):
    bands = np.random.default_rng(2).integers(0, 256, (10, 256, 3), np.uint8)
    write_image("ten.png", bands.repeat(2, 0))
    write_image("three.png", bands[:3].repeat(4, 0))
    for atlas, flags, band in ("ten.png", [], 1), ("three.png", ["--band", 2], 2):
        toonbake("lut", "skin", "--ramp", atlas, *flags, "--floor", 1, "--ramp-curve", "straight",
                 "-o", "a.png")
        assert (read_codes("a.png") == bands[band]).all()
    assert "--band" in toonbake.refuses("lut", "skin", "--ramp", "three.png", output="a.png",
                                        status=3)
    toonbake.refuses("lut", "skin", "--ramp", "three.png", "--band", 3, output="a.png", status=2)


def shadow_integral(profile, shadow, width, sharpen):
    def scattered(value):
        middle = (value - 0.5) * width
        x, weights = quadrature(2000, np.abs(middle + np.array([-0.5, 0.5]) * width / sharpen))
        light = sum(np.clip((middle + side * x) * sharpen / width + 0.5, 0, 1) for side in (-1, 1))
        values = profile(x, 1)
        return (light * weights) @ values / (2 * weights @ values)
    return (scattered(shadow) - scattered(0)) / (scattered(1) - scattered(0))


@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize("span, sharpen", [((8, 100), 3), ((0, 6), 1)])
def test_the_shadow_lut_is_within_1e_5(toonbake, name, span, sharpen):
    flags, profile = PROFILES[name]
    toonbake("lut", "shadow", *flags, "--penumbra", "%g,%g" % span, "--sharpen", sharpen,
             "--size", "65x32", "-o", "shadow.exr")
    lut = read_image("shadow.exr")[::-1]
    error = max(np.abs(lut[row, x] - shadow_integral(
        profile, (x + 0.5) / 65, np.interp(row + 0.5, (0, 32), span), sharpen)).max()
        for x, row in some_texels(65, 32, 12))
    assert error < 1e-5
    assert np.diff(lut, axis=1).min() > -1e-6


def test_the_specular_lut_is_beckmanns(toonbake):
    toonbake("lut", "specular", "--size", 1024, "-o", "a.exr")
    toonbake("lut", "specular", "--size", 1024, "-o", "a.png")
    cosine, roughness = np.meshgrid(*2 * [(np.arange(1024) + 0.5) / 1024])
    exponent = -np.tan(np.arccos(cosine)) ** 2 / roughness ** 2
    expected = (0.5 * np.exp(exponent / 10) / (roughness ** 2 * cosine ** 4) ** 0.1)[::-1, :, None]
    assert np.abs(read_image("a.exr") - expected).max() < 1e-5
    assert np.abs(read_codes("a.png") - to_codes(expected).astype(int)).max() <= 1
    assert not {"srgb", "gamma"} & set(Image.open("a.png").info)


@pytest.mark.parametrize("words", ["skin", "skin --surface sphere --profile burley", "shadow",
                                   "specular --size 512", "paint --highlight --impasto 9"])
def test_same_bytes_at_any_thread_count(toonbake, words):
    toonbake.same_at_any_thread_count("lut", *words.split(), output="a.exr")


@pytest.mark.parametrize("words, status, cause", [
    ("skin --surface spere", 2, "'sphere'"),
    ("skin --curvature 1,0", 2, "MIN"),
    ("skin --profile burley --surface ring-2d", 2, "finite"),
    ("skin --profile burley --gaussian 1,1,1,1", 2, "one profile"),
    ("skin --gaussian 1,1,1", 2, "V,R,G,B"),
    ("skin --gaussian 0,1,1,1", 2, "variance"),
    ("skin --gaussian 1,1,0,1", 2, "in G"),
    ("skin --gaussian " + ",".join(["1"] * 132), 5, "32"),
    ("skin --size 20000", 5, "16384"),
    ("skin --size 16384 --depth float", 2, "--depth"),
    ("skin --ramp missing.png", 4, "missing.png"),
    ("skin --ramp empty.png", 3, "empty.png"),
    ("skin --ramp cut.png", 3, "cut.png"),
    ("skin --ramp text.png", 3, "text.png"),
    ("skin --ramp grey.png --encoding faceworks", 2, "ramp"),
    ("shadow --encoding faceworks", 2, "faceworks"),
    ("paint cut.png --impasto 4", 3, "cut.png"),
    ("paint missing.json", 4, "missing.json"),
    ("paint grey.png --impasto 99", 2, "1 to 16"),
    ("paint grey.png --sky red", 2, "--sky"),
], ids=lambda value: str(value)[:40])
def test_bad_input_is_named(toonbake, words, status, cause):
    write_image("grey.png", np.full((16, 16), 128, np.uint8))
    Path("empty.png").touch()
    Path("cut.png").write_bytes(Path("grey.png").read_bytes()[:-20])
    Path("text.png").write_text("not a picture at all, but long enough")
    assert cause in toonbake.refuses("lut", *words.split(), output="a.png", status=status)


def test_extreme_profiles_stay_between_0_and_1(toonbake):
    for flags in ("--tint black", "--gaussian 1e30,1,1,1", "--gaussian 1e-30,1e30,1,1",
                  "--scatter-color red --scatter-distance 100"):
        for kind in ("skin --curvature 0,1e-30", "skin --surface sphere --curvature 0,1000",
                     "shadow --penumbra 0,1e-30"):
            toonbake("lut", *kind.split(), *flags.split(), "--size", 9, "-o", "a.exr")
            lut = read_image("a.exr")
            assert ((lut > -1e-6) & (lut < 1 + 1e-6)).all(), (kind, flags)
