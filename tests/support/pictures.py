"""Images through OpenImageIO, a reader and writer independent of ours."""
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


def read_tag(path):
    """The keys and values of our tag in a PNG or EXR."""
    words = _open(path).spec().get_string_attribute("toonbake").split()
    return dict(word.split("=", 1) for word in words)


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


def to_codes(values, dtype=np.uint8):
    return np.rint(np.clip(values, 0, 1) * np.iinfo(dtype).max).astype(dtype)


def srgb_to_linear(encoded):
    encoded = np.asarray(encoded, np.float64)
    return np.where(encoded > 0.04045, ((np.abs(encoded) + 0.055) / 1.055) ** 2.4, encoded / 12.92)


def linear_to_srgb(linear):
    linear = np.asarray(linear, np.float64)
    return np.where(linear > 0.0031308, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055, linear * 12.92)
