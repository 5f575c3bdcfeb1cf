"""Our PNG unfiltering and deflating, against zlib, libpng and the specification's filters."""
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from oiio_pictures import read_codes, write_image


def patchwork(height, width, channels, dtype, seed):
    """Flat areas, slopes and noise, so that long runs begin and end at every offset."""
    random = np.random.default_rng(seed)
    pixels = np.zeros((height, width, channels), dtype)
    top = np.iinfo(dtype).max
    for kind in random.integers(0, 4, 24):
        y, x = random.integers(0, height), random.integers(0, width)
        area = pixels[y:y + height // 2 + 1, x:x + width // 3 + 1]
        area[...] = random.integers(0, top, area.shape if kind == 0 else channels)
        area += (np.arange(area.shape[1])[:, None] * (kind == 1)).astype(dtype)
    return pixels


def filtered(pixels, filters):
    texel = pixels.shape[2] * pixels.itemsize
    rows = pixels.astype(pixels.dtype.newbyteorder(">")).view("u1").reshape(len(pixels), -1)
    padded = np.pad(rows.astype(int), ((1, 0), (texel, 0)))
    left, up, corner = padded[1:, :-texel], padded[:-1, texel:], padded[:-1, :-texel]
    near = np.stack([left, up, corner])
    paeth = np.choose(np.abs(left + up - corner - near).argmin(0), near)
    guess = np.choose(filters[:, None], [0 * left, left, up, (left + up) // 2, paeth])
    return np.column_stack([filters, rows - guess]).astype("u1").tobytes()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_every_filter_is_undone(toonbake, channels, dtype):
    for width in (1, 49, 700):
        pixels = patchwork(60, width, channels, dtype, seed=width)
        packed = zlib.compress(filtered(pixels, np.random.default_rng(width).integers(0, 5, 60)))
        header = struct.pack(">IIBBxxx", width, 60, 8 * pixels.itemsize, [0, 4, 2, 6][channels - 1])
        Path("in.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(
            b"IDAT", packed[:9]) + chunk(b"IDAT", packed[9:]) + chunk(b"IEND", b""))
        toonbake("convert", "in.png", "-o", "out.png")
        assert np.array_equal(read_codes("out.png"), pixels)


@pytest.mark.parametrize("kind", ["patches", "noise", "short matches", "blank"])
def test_other_readers_accept_our_stream(toonbake, kind):
    random = np.random.default_rng(5)
    pixels = {"patches": lambda: patchwork(701, 900, 3, np.uint8, seed=1),
              "noise": lambda: random.integers(0, 256, (401, 500, 3), np.uint8),
              "short matches": lambda: random.integers(0, 2, (601, 500, 3), np.uint8),
              "blank": lambda: np.zeros((1001, 1000, 3), np.uint8)}[kind]()
    toonbake.same_at_any_thread_count("convert", write_image("in.tga", pixels), output="out.png")
    data = Path("out.png").read_bytes()
    assert len(zlib.decompress(data[data.index(b"IDAT") + 4:-16])) == pixels.size + len(pixels)
    assert np.array_equal(Image.open("out.png"), pixels)
    assert np.array_equal(read_codes("out.png"), pixels)


def test_linear_data_has_no_gamma_chunk_and_an_old_one_still_counts(toonbake):
    header = chunk(b"IHDR", struct.pack(">IIBBxxx", 1, 1, 8, 0))
    Path("old.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"gAMA", struct.pack(">I", 100000))
        + chunk(b"IDAT", zlib.compress(bytes([0, 128]))) + chunk(b"IEND", b""))
    for name in ("new.png", "new.tga"):
        toonbake("convert", "old.png", "-o", name)
    assert not {"gamma", "srgb"} & set(Image.open("new.png").info)
    for name in ("old.png", "new.png", "new.tga"):
        toonbake("convert", name, "--to", "linear", "-o", "same.exr")
        assert read_codes("same.exr").item() == pytest.approx(128 / 255)
