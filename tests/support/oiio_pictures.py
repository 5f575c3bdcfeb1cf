"""Images through OpenImageIO, for tests/interop and the fuzzers' seeds."""
import numpy as np
import OpenImageIO as oiio


def _open(path):
    hints = oiio.ImageSpec()
    hints.attribute("oiio:UnassociatedAlpha", 1)
    source = oiio.ImageInput.open(str(path), hints)
    assert source, oiio.geterror()
    return source


def read_codes(path):
    """The stored values as [row, column, channel], in the file's own type."""
    source = _open(path)
    pixels = source.read_image(source.spec().format)
    source.close()
    return pixels


def read_image(path):
    """The stored values as float64, where whole codes run from 0 to 1."""
    pixels = read_codes(path)
    return pixels / np.float64(np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1)


def write_image(path, pixels, compression=None, tile=0):
    """Writes a uint8, uint16, float16 or float32 array as it is, and returns the path."""
    pixels = np.ascontiguousarray(np.atleast_3d(pixels))
    height, width, channels = pixels.shape
    spec = oiio.ImageSpec(width, height, channels, {"float32": "float", "float16": "half"}.get(
        pixels.dtype.name, pixels.dtype.name))
    if channels == 2:
        spec.channelnames = ("Y", "A")
        spec.alpha_channel = 1
    if compression:
        spec.attribute("compression", compression)
    spec.tile_width = spec.tile_height = tile
    spec.attribute("oiio:UnassociatedAlpha", 1)
    target = oiio.ImageOutput.create(str(path))
    assert target.open(str(path), spec) and target.write_image(pixels), target.geterror()
    target.close()
    return path
