"""DDS against Pillow's own block decoders, and against the values that were packed."""
import numpy as np
import pytest
from PIL import Image

from dds_files import write_dds
from pictures import read_codes

WIDTH, HEIGHT = 37, 22
BLOCKS = 10 * 6


def convert(toonbake, path, output="out.png"):
    toonbake("convert", path, "-o", output)
    return read_codes(output)


@pytest.mark.parametrize("number, code, dxgi, mode", [
    (1, b"DXT1", 71, "RGBA"), (2, b"DXT3", 74, "RGBA"), (3, b"DXT5", 78, "RGBA"),
    (4, b"ATI1", 80, "L"), (5, b"ATI2", 83, "RGB")])
def test_blocks(toonbake, number, code, dxgi, mode):
    """The smaller levels, which follow, are left alone."""
    data = np.random.default_rng(number).bytes(2 * 16 * BLOCKS)
    expected = np.atleast_3d(Image.frombytes(mode, (WIDTH, HEIGHT), data, "bcn", number))
    for form in ({"code": code}, {"dxgi": dxgi}):
        pixels = convert(toonbake, write_dds("a.dds", WIDTH, HEIGHT, data, **form))
        assert np.array_equal(pixels, expected)
    assert ("srgb" in Image.open("out.png").info) == (dxgi == 78)


@pytest.mark.parametrize("kind, order, form", [
    ("u1", [2, 1, 0, 3], dict(bits=32, flags=0x41, masks=(0xFF0000, 0xFF00, 0xFF, 0xFF000000))),
    ("u1", [2, 1, 0], dict(bits=24, flags=0x40, masks=(0xFF0000, 0xFF00, 0xFF, 0))),
    ("u1", [0, 1], dict(bits=16, flags=0x20001, masks=(0xFF, 0, 0, 0xFF00))),
    ("u2", [0], dict(bits=16, flags=0x20000, masks=(0xFFFF, 0, 0, 0))),
    ("u1", [0, 1, 2, 3], dict(dxgi=28)), ("u1", [2, 1, 0, 3], dict(dxgi=87)),
    ("u1", [0], dict(dxgi=61)), ("u2", [0, 1, 2, 3], dict(dxgi=11)),
    ("f2", [0, 1, 2, 3], dict(code=b"q")), ("f4", [0, 1, 2, 3], dict(dxgi=2))])
def test_uncompressed(toonbake, kind, order, form):
    values = np.random.default_rng(1).random((HEIGHT, WIDTH, len(order)))
    floats = kind[0] == "f"
    pixels = ((4 * values - 1) ** 9 if floats else values * np.iinfo(kind).max).astype(kind)
    path = write_dds("a.dds", WIDTH, HEIGHT, pixels[..., order].tobytes(), **form)
    assert np.array_equal(convert(toonbake, path, "out.exr" if floats else "out.png"), pixels)


@pytest.mark.parametrize("size, form, status, cause", [
    (4, dict(dxgi=95), 5, "BC6H"), (4, dict(dxgi=98), 5, "BC7"), (4, dict(dxgi=81), 5, "format"),
    (4, dict(code=b"DXT1", caps2=0xFE00), 5, "cube"), (16385, dict(code=b"DXT1"), 5, "16,?384"),
    (16384, dict(code=b"DXT1"), 3, "cut off"), (5, dict(code=b"DXT5"), 3, "cut off")])
def test_refusals(toonbake, size, form, status, cause):
    path = write_dds("a.dds", size, size, bytes(63), **form)
    message = toonbake.refuses("convert", path, output="a.png", status=status)
    assert cause.replace(",?", "") in message.replace(",", "")


@pytest.mark.parametrize("signature", [b"II*\0", b"MM\0*"])
def test_tiff_is_refused_by_name(toonbake, tmp_path, signature):
    (tmp_path / "a.tif").write_bytes(signature + bytes(99))
    assert "TIFF" in toonbake.refuses("convert", "a.tif", output="a.png", status=5)
