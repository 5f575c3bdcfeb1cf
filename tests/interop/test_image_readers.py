"""Our codecs against OpenImageIO and Pillow, on the corpus and on files that those write."""
from pathlib import Path

import numpy as np
import OpenImageIO as oiio
import pytest
from PIL import Image

import project
from pictures import read_codes, read_image, write_image


def as_rgba(pixels):
    if pixels.shape[2] < 3:
        pixels = pixels[..., [0, 0, 0, 1][:pixels.shape[2] + 2]]
    return pixels if pixels.shape[2] == 4 else np.dstack([pixels, np.ones(pixels.shape[:2])])


def converted(toonbake, path, output="out.png"):
    toonbake("convert", path, "-o", output)
    return as_rgba(read_image(output))


def by_pillow(path):
    return np.asarray(Image.open(path).convert("RGBA")) / 255


def is_corrupt(path):
    return path.parent.name == "png" and path.name.startswith("x")


def name_of(path):
    return path.name


PNGS = project.corpus_files("**/*.png")


@pytest.mark.parametrize("path", [path for path in PNGS if not is_corrupt(path)], ids=name_of)
def test_corpus_pngs(toonbake, path):
    assert np.array_equal(converted(toonbake, path), as_rgba(read_image(path)))


@pytest.mark.parametrize("path", list(filter(is_corrupt, PNGS)), ids=name_of)
def test_corrupt_corpus_pngs_are_refused(toonbake, path):
    assert path.name in toonbake.refuses("convert", path, output="out.png", status=3)


@pytest.mark.parametrize("path", project.corpus_files("**/*.tga"), ids=name_of)
def test_corpus_tgas(toonbake, path):
    assert np.array_equal(converted(toonbake, path), by_pillow(path))


@pytest.mark.parametrize("path", project.corpus_files("**/*.jpg"), ids=name_of)
def test_corpus_jpegs(toonbake, path):
    """The standard lets decoders differ in rounding and in how they enlarge chroma."""
    difference = 255 * np.abs(converted(toonbake, path) - by_pillow(path))
    assert difference.max() < 4.5 and difference.mean() < 0.2


@pytest.mark.parametrize("path", project.corpus_files("**/*.exr"), ids=name_of)
def test_corpus_exrs(toonbake, path):
    source = oiio.ImageInput.open(str(path))
    compression = source.spec().get_string_attribute("compression").upper() if source else ""
    if compression in ("PXR24", "B44", "B44A", "DWAA", "DWAB") or "_YC" in path.name:
        message = toonbake.refuses("convert", path, output="out.exr", status=5)
        assert ("subsampled chroma" if "_YC" in path.name else compression) in message
        return
    toonbake("convert", path, "-o", "out.exr")
    ours, theirs = read_codes("out.exr"), read_codes(path)
    assert ours.dtype == theirs.dtype
    assert ours.tobytes() == theirs[..., :ours.shape[2]].tobytes()


def write_exr(pixels, compression, tile=0, corner=(0, 0), **attributes):
    spec = oiio.ImageSpec(*pixels.shape[1::-1], pixels.shape[2],
                          "half" if pixels.dtype == np.float16 else "float")
    spec.tile_width = spec.tile_height = tile
    spec.x, spec.y = corner
    for name, value in {"compression": compression, **attributes}.items():
        spec.attribute(name, value)
    target = oiio.ImageOutput.create("in.exr")
    assert target.open("in.exr", spec) and target.write_image(pixels)
    target.close()
    return "in.exr"


@pytest.mark.parametrize("compression", ["none", "rle", "zips", "zip", "piz"])
@pytest.mark.parametrize("tile, corner", [(0, (0, 0)), (0, (-7, 5)), (16, (0, 0)), (16, (3, -9))])
@pytest.mark.parametrize("kind, channels", [(np.float16, 4), (np.float32, 3), (np.float16, 1)])
def test_exr_layouts(toonbake, compression, tile, corner, kind, channels):
    pixels = np.random.default_rng(5).normal(size=(41, 37, channels)).astype(kind)
    pixels[:20] = pixels[0, 0]  # so that some blocks compress and some are stored raw
    toonbake("convert", write_exr(pixels, compression, tile, corner), "-o", "out.exr")
    assert read_codes("out.exr").tobytes() == pixels.tobytes()


@pytest.mark.parametrize("tile", [0, 16])
@pytest.mark.parametrize("compression", ["none", "zip", "piz"])
def test_cut_off_exrs_are_refused(toonbake, tile, compression):
    pixels = np.random.default_rng(6).random((40, 40, 3)).astype(np.float16)
    whole = Path(write_exr(pixels, compression, tile)).read_bytes()
    for size in (100, len(whole) // 2, len(whole) - 1):
        Path("cut.exr").write_bytes(whole[:size])
        assert "cut.exr" in toonbake.refuses("convert", "cut.exr", output="out.exr", status=3)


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
