"""Our codecs against OpenImageIO and Pillow, on the corpus and on files that those write."""
import struct
import zlib
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

import project
from oiio_pictures import read_codes, read_image, write_image

COMPRESSIONS = [*5 * [None], "PXR24", "B44", "B44A", "DWAA", "DWAB"]  # those that are not read


def as_rgba(pixels):
    if pixels.shape[2] < 3:
        pixels = pixels[..., [0, 0, 0, 1][:pixels.shape[2] + 2]]
    return pixels if pixels.shape[2] == 4 else np.dstack([pixels, np.ones(pixels.shape[:2])])


def converted(toonbake, path, output="out.png"):
    toonbake("convert", path, "-o", output)
    return as_rgba(read_image(output))


def by_pillow(path):
    return np.asarray(Image.open(path).convert("RGBA")) / 255


@pytest.mark.parametrize("path", project.corpus_files("**/*.png"))
def test_corpus_pngs(toonbake, path):
    assert np.array_equal(converted(toonbake, path), as_rgba(read_image(path)))


def png_of(header=(2, 1, 8, 0, 0, 0, 0), rows=b"\0\1\2", names=(b"IHDR", b"IDAT", b"IEND")):
    bodies = {b"IHDR": struct.pack(">II5B", *header), b"IDAT": zlib.compress(rows), b"IEND": b""}
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(bodies[name])) + name + bodies[name]
        + struct.pack(">I", zlib.crc32(name + bodies[name])) for name in names)


def with_bit_flipped(data, place):
    return data[:place] + bytes([data[place] ^ 1]) + data[place + 1:]


CORRUPT_PNGS = {  # the kinds of damage in PngSuite's x files
    **{f"signature {place}": with_bit_flipped(png_of(), place) for place in (0, 1, 3, 6)},
    "added returns": png_of().replace(b"\n", b"\r\n"),
    "added line feeds": png_of().replace(b"\r", b"\n"),
    "header checksum": with_bit_flipped(png_of(), 30),
    "data checksum": with_bit_flipped(png_of(), -14),
    **{f"colour type {kind}": png_of((2, 1, 8, kind, 0, 0, 0)) for kind in (1, 9)},
    **{f"depth {depth}": png_of((2, 1, depth, 0, 0, 0, 0)) for depth in (0, 3, 99)},
    "no data": png_of(names=(b"IHDR", b"IEND")),
    "short data": png_of(rows=b"\0\1"),
}


@pytest.mark.parametrize("damage", CORRUPT_PNGS)
def test_corrupt_pngs_are_refused(toonbake, damage):
    Path("good.png").write_bytes(png_of())
    assert converted(toonbake, "good.png")[0, :, 0].tolist() == [1 / 255, 2 / 255]
    Path("bad.png").write_bytes(CORRUPT_PNGS[damage])
    assert "bad.png" in toonbake.refuses("convert", "bad.png", output="out.png", status=3)


@pytest.mark.parametrize("path", project.corpus_files("**/*.tga"))
def test_corpus_tgas(toonbake, path):
    assert np.array_equal(converted(toonbake, path), by_pillow(path))


@pytest.mark.parametrize("path", project.corpus_files("**/*.jpg"))
def test_corpus_jpegs(toonbake, path):
    """The standard lets decoders differ in rounding and in how they enlarge chroma."""
    difference = 255 * np.abs(converted(toonbake, path) - by_pillow(path))
    assert difference.max() < 4.5 and difference.mean() < 0.2


def planes_of(path):
    return dict(zip(oiio.ImageInput.open(str(path)).spec().channelnames, read_codes(path).T))


@pytest.mark.parametrize("path", project.corpus_files("**/*.exr"))
def test_corpus_exrs(toonbake, path):
    header = path.read_bytes()
    compression = COMPRESSIONS[header[header.index(b"compression\0compression\0") + 28]]
    if compression or "_YC" in path.name:
        message = toonbake.refuses("convert", path, output="out.exr", status=5)
        assert (compression or "subsampled chroma") in message
        return
    toonbake("convert", path, "-o", "out.exr")
    ours, theirs = planes_of("out.exr"), planes_of(path)
    assert theirs.keys() - ours.keys() <= {"Z"}
    for name, plane in ours.items():
        assert plane.tobytes() == theirs.get(name, np.zeros_like(plane)).tobytes()


def write_exr(pixels, compression, tile=0, corner=(0, 0)):
    spec = oiio.ImageSpec(*pixels.shape[1::-1], pixels.shape[2],
                          "half" if pixels.dtype == np.float16 else "float")
    spec.tile_width = spec.tile_height = tile
    spec.x, spec.y = corner
    spec.attribute("compression", compression)
    target = oiio.ImageOutput.create("in.exr")
    assert target.open("in.exr", spec) and target.write_image(pixels)
    target.close()
    return "in.exr"


@pytest.mark.parametrize("compression", ["none", "rle", "zips", "zip", "piz"])
@pytest.mark.parametrize("tile, corner", [(0, (0, 0)), (0, (-7, 5)), (64, (0, 0)), (16, (3, -9))])
@pytest.mark.parametrize("kind, channels", [(np.float16, 4), (np.float32, 3), (np.float16, 1)])
def test_exr_layouts(toonbake, compression, tile, corner, kind, channels):
    pixels = np.random.default_rng(5).normal(size=(141, 37, channels)).astype(kind)
    pixels[:20] = pixels[0, 0]  # so that some blocks compress and some are stored raw
    toonbake("convert", write_exr(pixels, compression, tile, corner), "-o", "out.exr")
    assert read_codes("out.exr").tobytes() == pixels.tobytes()


@pytest.mark.parametrize("tile", [0, 16])
@pytest.mark.parametrize("compression", ["none", "zip"])
def test_the_order_of_lines_in_the_file_changes_nothing(toonbake, tile, compression):
    """Blocks are found by the table of offsets, so the header's word for their order is free."""
    pixels = np.random.default_rng(6).random((40, 40, 3)).astype(np.float16)
    path = Path(write_exr(pixels, compression, tile))
    order = b"lineOrder\0lineOrder\0\1\0\0\0"
    assert order + b"\0" in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(order + b"\0", order + b"\1"))
    toonbake("convert", path, "-o", "out.exr")
    assert read_codes("out.exr").tobytes() == pixels.tobytes()


@pytest.mark.parametrize("tile", [0, 16])
@pytest.mark.parametrize("compression", ["none", "zip", "piz"])
def test_cut_off_exrs_are_refused(toonbake, tile, compression):
    pixels = np.random.default_rng(6).random((40, 40, 3)).astype(np.float16)
    whole = Path(write_exr(pixels, compression, tile)).read_bytes()
    for size in (100, len(whole) // 2, len(whole) - 1):
        Path("cut.exr").write_bytes(whole[:size])
        assert "cut.exr" in toonbake.refuses("convert", "cut.exr", output="out.exr", status=3)


@pytest.mark.parametrize("size, across, mode", [(9, 0, 0), (9, 1 << 20, 0), (9, 16, 3), (8, 16, 0)])
def test_impossible_tiles_are_refused(toonbake, size, across, mode):
    path = Path(write_exr(np.zeros((40, 40, 3), np.float16), "zip", 16))
    start, rest = path.read_bytes().split(b"tiledesc\0")
    tiles = struct.pack("<3IB", size, across, 16, mode)
    path.write_bytes(start + b"tiledesc\0" + tiles + rest[len(tiles):])
    assert "tiles" in toonbake.refuses("convert", path, output="out.exr", status=3)


@pytest.mark.parametrize("compression", ["pxr24", "b44", "dwaa"])
def test_a_lacking_compression_is_named(toonbake, compression):
    path = write_exr(np.zeros((8, 8, 3), np.float16), compression)
    assert compression.upper() in toonbake.refuses("convert", path, output="out.exr", status=5)


def test_every_half_survives_and_floats_round_as_openexr_does(toonbake):
    halves = np.arange(65536, dtype=np.uint16).view(np.float16).reshape(256, 256, 1)
    toonbake("convert", write_exr(halves, "zip"), "-o", "out.exr")
    assert read_codes("out.exr").tobytes() == halves.tobytes()
    finite = np.append(halves.ravel()[:0x7C00].astype(np.float32), np.float32(65536))
    ties = (finite[:-1] + finite[1:]) / 2
    floats = np.stack([np.nextafter(ties, 0), ties, np.nextafter(ties, np.inf)], axis=1)
    floats = np.concatenate([floats, -floats]).reshape(-1, 256, 3)
    floats[0, 1] = 1e30, -np.inf, 1e-40
    toonbake("convert", write_image("in.exr", floats), "--depth", "half", "-o", "out.exr")
    assert oiio.ImageBuf("in.exr").write("theirs.exr", "half")
    with np.errstate(over="ignore"):
        assert read_codes("out.exr").tobytes() == floats.astype(np.float16).tobytes()
    assert read_codes("out.exr").tobytes() == read_codes("theirs.exr").tobytes()


@pytest.mark.parametrize("name, mode, saving", [
    *[("in.tga", mode, {"rle": rle, "orientation": way})
      for mode in ("L", "LA", "P", "RGB", "RGBA") for rle, way in ((False, 1), (True, -1))],
    *[("in.bmp", mode, {}) for mode in ("1", "L", "P", "RGB")]])
def test_what_pillow_writes(toonbake, name, mode, saving):
    noise = np.random.default_rng(7).integers(0, 256, (13, 19, 4), np.uint8).repeat(2, 1)
    picture = Image.fromarray(noise if "A" in mode else noise[..., :3])
    picture.convert(mode).save(name, **saving)
    assert np.array_equal(converted(toonbake, name), by_pillow(name))
    toonbake("convert", name, "-o", "out.tga")
    assert np.array_equal(by_pillow("out.tga"), by_pillow(name))
    assert np.array_equal(as_rgba(read_image("out.tga")), by_pillow(name))


@pytest.mark.parametrize("descriptor, order", [(0x00, (-1, 1)), (0x10, (-1, -1)), (0x30, (1, -1))])
def test_tga_corners_and_five_bit_colour(toonbake, descriptor, order):
    codes = np.random.default_rng(8).integers(0, 32, (6, 40, 3))
    words = (codes[..., 0] << 10 | codes[..., 1] << 5 | codes[..., 2]).astype("<u2")
    header = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, 40, 6, 16, descriptor)
    Path("in.tga").write_bytes(header + words[::order[0], ::order[1]].tobytes())
    assert np.abs(converted(toonbake, "in.tga")[..., :3] - codes / 31).max() < 1 / 255
