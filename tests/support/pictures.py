"""Images through Pillow and numpy alone, apart from our own code. Of EXR, only uncompressed lines:
oiio_pictures.py has the rest."""
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

PNG_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}  # by the number of channels
EXR_NAMES = {1: "Y", 2: "YA", 3: "RGB", 4: "RGBA"}


def _png_chunks(data):
    at = 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        yield kind, data[at + 8:at + 8 + size]
        at += 12 + size


def _read_deep_png(data):
    """Pillow keeps one byte of a sample, so it is asked for each of the two."""
    width, height, _, color_type = struct.unpack_from(">IIBB", data, 16)
    stream = b"".join(body for kind, body in _png_chunks(data) if kind == b"IDAT")

    def unpack(mode, raw):
        return np.array(Image.frombytes(mode, (width, height), stream, "zip", raw), np.uint16)
    if color_type in (0, 4):
        pairs = unpack(*["LA" if color_type == 0 else "RGBA"] * 2)
        return pairs[..., 0::2] << 8 | pairs[..., 1::2]
    mode = "RGB" if color_type == 2 else "RGBA"
    return unpack(mode, f"{mode};16B") << 8 | unpack(mode, f"{mode};16L")


def _exr_header(data):
    """The attributes, and where the table of lines starts."""
    attributes, at = {}, 8
    while data[at]:
        name, kind, _ = data[at:at + 600].split(b"\0", 2)
        at += len(name) + len(kind) + 6
        size = int.from_bytes(data[at - 4:at], "little")
        attributes[name.decode()] = data[at:at + size]
        at += size
    return attributes, at + 1


def _read_exr(data):
    attributes, table = _exr_header(data)
    assert attributes["compression"] == b"\0"
    width, height = (last + 1 for last in struct.unpack("<8x2i", attributes["dataWindow"]))
    names = attributes["channels"][:-1:18].decode()
    kind = {1: "<f2", 2: "<f4"}[attributes["channels"][2]]
    lines = [np.frombuffer(data, kind, width * len(names), int(offset) + 8).reshape(-1, width).T
             for offset in np.frombuffer(data, "<u8", height, table)]
    return np.stack(lines)[..., [names.index(name) for name in EXR_NAMES[len(names)]]]


def read_codes(path):
    """The stored values as [row, column, channel], in the file's own type."""
    data = Path(path).read_bytes()
    if data.startswith(b"v/1"):
        return _read_exr(data)
    if data.startswith(b"\x89PNG") and data[24] == 16:
        return _read_deep_png(data)
    with Image.open(path) as picture:
        plain = {"1": "L", "P": "RGBA" if "transparency" in picture.info else "RGB"}
        return np.atleast_3d(np.array(picture.convert(plain.get(picture.mode, picture.mode))))


def read_image(path):
    """The stored values as float64, where whole codes run from 0 to 1."""
    pixels = read_codes(path)
    return pixels / np.float64(np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1)


def read_tag(path):
    """The keys and values of our tag in a PNG or EXR."""
    data = Path(path).read_bytes()
    texts = _exr_header(data)[0] if data.startswith(b"v/1") else {
        body.partition(b"\0")[0].decode(): body.partition(b"\0")[2]
        for kind, body in _png_chunks(data) if kind == b"tEXt"}
    return dict(word.split("=", 1) for word in texts.get("toonbake", b"").decode().split())


def _png(pixels):
    height, width, channels = pixels.shape
    rows = pixels.astype(pixels.dtype.newbyteorder(">")).reshape(height, -1).view(np.uint8)
    header = struct.pack(">IIBBxxx", width, height, 8 * pixels.itemsize, PNG_TYPES[channels])
    stream = zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes(), 1)
    chunks = [b"IHDR" + header, b"IDAT" + stream, b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each))
        for each in chunks)


def _exr(pixels):
    height, width, channels = pixels.shape
    window = struct.pack("<4i", 0, 0, width - 1, height - 1)
    listed = b"".join(struct.pack("<cx4i", name.encode(), pixels.itemsize // 2, 0, 1, 1)
                      for name in sorted(EXR_NAMES[channels]))
    attributes = [("channels", "chlist", listed + b"\0"), ("compression", "compression", b"\0"),
                  ("dataWindow", "box2i", window), ("displayWindow", "box2i", window),
                  ("lineOrder", "lineOrder", b"\0"),
                  ("pixelAspectRatio", "float", struct.pack("<f", 1)),
                  ("screenWindowCenter", "v2f", bytes(8)),
                  ("screenWindowWidth", "float", struct.pack("<f", 1))]
    header = b"v/1\x01\x02\0\0\0" + b"".join(
        f"{name}\0{kind}\0".encode() + struct.pack("<I", len(value)) + value
        for name, kind, value in attributes) + b"\0"
    size = pixels[0].nbytes
    offsets = len(header) + 8 * height + np.arange(height) * (8 + size)
    return header + offsets.astype("<u8").tobytes() + b"".join(
        struct.pack("<2i", y, size) + row.T[::-1].tobytes() for y, row in enumerate(pixels))


def write_image(path, pixels):
    """Writes a uint8, uint16, float16 or float32 array as it is, and returns the path."""
    pixels = np.ascontiguousarray(np.atleast_3d(pixels))
    suffix = Path(path).suffix.lower()
    if suffix in (".png", ".exr"):
        assert pixels.dtype.name in (("uint8", "uint16") if suffix == ".png"
                                     else ("float16", "float32"))
        Path(path).write_bytes((_png if suffix == ".png" else _exr)(pixels))
    else:
        options = {".tga": {"compression": "tga_rle"}, ".jpg": {"quality": 98}}.get(suffix, {})
        Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels).save(path, **options)
    return path


def to_codes(values, dtype=np.uint8):
    return np.rint(np.clip(values, 0, 1) * np.iinfo(dtype).max).astype(dtype)


def srgb_to_linear(encoded):
    encoded = np.asarray(encoded, np.float64)
    return np.where(encoded > 0.04045, ((np.abs(encoded) + 0.055) / 1.055) ** 2.4, encoded / 12.92)


def linear_to_srgb(linear):
    linear = np.asarray(linear, np.float64)
    return np.where(linear > 0.0031308, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055, linear * 12.92)


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))
