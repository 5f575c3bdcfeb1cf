"""convert changes what it is asked to, and nothing else."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pictures import (linear_to_srgb, read_codes, read_image, read_tag, srgb_to_linear, to_codes,
                      write_image)


def noise(channels=4, kind=np.uint8, size=(9, 300)):
    pixels = to_codes(np.random.default_rng(1).random((*size, channels)), kind)
    pixels[0, :, -1] = 0
    return pixels


def convert(toonbake, pixels, *flags, output="out.png"):
    source = write_image("in.exr" if pixels.dtype.kind == "f" else "in.png", pixels)
    toonbake("convert", source, *flags, "-o", output)
    return read_codes(output)


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("kind, depth, between", [
    (np.uint8, 8, "a.exr"), (np.uint16, 16, "a.exr"), (np.uint8, 8, "a.png")])
def test_a_round_trip_keeps_every_value(toonbake, channels, kind, depth, between):
    pixels = noise(channels, kind)
    convert(toonbake, pixels, output=between)
    assert np.abs(read_image(between) - pixels / np.iinfo(kind).max).max() < 1e-7
    toonbake("convert", between, "--depth", depth, "-o", "back.png")
    assert np.array_equal(read_codes("back.png"), pixels)


@pytest.mark.parametrize("letters", ["bgra", "A", "rrr1", "g0", "abg"])
@pytest.mark.parametrize("flip, down, across", [
    ("none", 1, 1), ("horizontal", 1, -1), ("vertical", -1, 1), ("both", -1, -1)])
def test_channels_and_flips(toonbake, letters, flip, down, across):
    pixels = noise(kind=np.uint16)
    planes = {**dict(zip("rgba", pixels.T)), "0": 0 * pixels.T[0], "1": 0 * pixels.T[0] + 65535}
    expected = np.stack([planes[letter] for letter in letters.lower()]).T[::down, ::across]
    assert np.array_equal(convert(toonbake, pixels, "--channels", letters, "--flip", flip),
                          expected)


def test_grey_fills_the_colours_and_a_missing_alpha_is_one(toonbake):
    grey = noise(1)
    assert np.array_equal(convert(toonbake, grey, "--channels", "gba"),
                          np.dstack([grey, grey, 0 * grey + 255]))


def test_curves_change_colours_and_leave_alpha(toonbake):
    pixels = noise()
    linear = convert(toonbake, pixels, "--to", "linear", output="linear.exr")
    assert np.abs(linear[..., :3] - srgb_to_linear(pixels[..., :3] / 255)).max() < 1e-6
    assert np.abs(linear[..., 3] - pixels[..., 3] / 255).max() < 1e-7
    convert(toonbake, pixels, "--to", "linear", output="linear.png")
    for source in ("linear.exr", "linear.png"):
        toonbake("convert", source, "--to", "srgb", "--depth", 8, "-o", "back.png")
        assert np.array_equal(read_codes("back.png"), pixels)
    assert "srgb" in Image.open("back.png").info
    toonbake("convert", "back.png", "--to", "srgb", "-o", "again.png")
    assert np.array_equal(read_codes("again.png"), pixels)
    toonbake("convert", "back.png", "--from", "linear", "--to", "srgb", "-o", "forced.png")
    assert np.array_equal(read_codes("forced.png")[..., :3],
                          to_codes(linear_to_srgb(pixels[..., :3] / 255)))


def test_data_is_resized_as_stored_and_srgb_in_linear_light(toonbake):
    pixels = noise(size=(8, 12))
    halve = "--size", "6x4", "--filter", "box"
    blocks = pixels.reshape(4, 2, 6, 2, 4) / 255
    assert np.abs(convert(toonbake, pixels, *halve) - 255 * blocks.mean((1, 3))).max() < 0.51
    light = linear_to_srgb(srgb_to_linear(blocks).mean((1, 3)))
    mixed = convert(toonbake, pixels, *halve, "--from", "srgb")
    assert np.abs(mixed - 255 * light)[..., :3].max() < 0.51


def test_nothing_is_clipped_or_dropped_unasked(toonbake):
    write_image("bright.exr", np.array([[0.5, 2, -1, np.nan]], np.float32))
    assert "3 values" in toonbake.refuses("convert", "bright.exr", output="a.png", status=3)
    toonbake("convert", "bright.exr", "--depth", 8, "-o", "a.png")
    assert read_codes("a.png").ravel().tolist() == [128, 255, 0, 0]
    write_image("clear.png", noise())
    assert "alpha" in toonbake.refuses("convert", "clear.png", output="a.jpg", status=3)
    toonbake("convert", "clear.png", "--channels", "rgb", "-o", "a.jpg")
    assert "rounded" in toonbake("convert", write_image("deep.png", noise(kind=np.uint16)),
                                 "-o", "a.tga").stderr


def test_bakes_and_colours_are_not_spoiled_unasked(toonbake, sample):
    ramp = sample / "out/ramp.png"
    toonbake("convert", ramp, "-o", "ramp.exr")
    assert np.abs(read_image("ramp.exr") - srgb_to_linear(read_image(ramp)))[..., :3].max() < 1e-6
    toonbake("convert", ramp, "--size", "256x50", "-o", "tall.png")
    atlas = read_codes(ramp)
    bands = atlas[((np.arange(10) + 0.5) / 10 * len(atlas)).astype(int)]
    assert np.array_equal(read_codes("tall.png"), np.repeat(bands, 5, axis=0))
    assert "stepped" in toonbake.refuses("convert", sample / "out/face.png", output="a.tga",
                                         status=3)
    convert(toonbake, noise(), "--to", "srgb", output="marked.png")
    assert "linear" in toonbake.refuses("convert", "marked.png", output="a.exr", status=3)
    toonbake("convert", "marked.png", "--to", "srgb", "-o", "a.exr")
    assert np.abs(read_image("a.exr") - read_image("marked.png")).max() < 1e-7


def test_a_tag_follows_the_values_or_is_dropped(toonbake):
    toonbake("lut", "skin", "--size", 16, "-o", "skin.tga")
    toonbake("lut", "skin", "--size", 16, "--flip-v", "-o", "exact.exr")
    toonbake("convert", "skin.tga", "--to", "linear", "--flip", "vertical", "-o", "a.exr")
    assert read_tag("a.exr") == read_tag("exact.exr")
    assert np.abs(read_image("a.exr") - read_image("exact.exr")).max() < 0.005
    assert "untagged" in toonbake("convert", "skin.tga", "--channels", "bgr", "-o", "a.png").stderr
    assert read_tag("a.png") == {}
    toonbake("lightmap", "pack", write_image("ids.png", noise()), "--material", "ids.png:a",
             "-o", "map.exr")
    toonbake("convert", "map.exr", "--size", 7, "--depth", 8, "-o", "map.png")
    assert read_tag("map.png")["kind"] == "lightmap" and "gamma" not in Image.open("map.png").info
    assert set(read_codes("map.png")[..., 3].ravel()) <= set(
        to_codes(read_image("map.exr"))[..., 3].ravel())


def test_the_input_is_replaced_only_on_request(toonbake):
    write_image("a.png", noise())
    toonbake("convert", "a.png", "--flip", "vertical", "-o", "a.png", status=2)
    toonbake("convert", "a.png", "--flip", "vertical", "-o", "a.png", "--in-place")
    assert np.array_equal(read_codes("a.png"), noise()[::-1])


@pytest.mark.parametrize("output", ["a.png", "a.tga", "a.exr"])
def test_same_bytes_at_any_thread_count(toonbake, output):
    write_image("in.png", noise(size=(300, 400)))
    toonbake.same_at_any_thread_count("convert", "in.png", "--size", 333, "--to", "linear",
                                      "--flip", "both", output=output)


@pytest.mark.parametrize("name", ["a.png", "a.tga", "a.bmp", "a.jpg"])
def test_bad_files_and_words_are_named(toonbake, name):
    assert name in toonbake.refuses("convert", name, output="out.png", status=4)
    Image.fromarray(noise(3)).save(name)
    assert "bgra" in toonbake.refuses("convert", name, "--channels", "xy", output="out.png",
                                      status=2)
    for data in (Path(name).read_bytes()[:900], b"", b"no picture, only some words"):
        Path(name).write_bytes(data)
        assert name in toonbake.refuses("convert", name, output="out.png", status=3)
