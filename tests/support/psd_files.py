"""Writes layered PSDs: any depth and compression by our own writer, and 8-bit RGB by ag-psd.

    write_psd("keys.psd", [Layer("01", mask), Layer("group", children=[...], hidden=True)], (w, h))
"""
import json
import struct
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

import numpy as np

import project
from pictures import to_codes

COMPRESSIONS = ["raw", "rle", "zip", "predicted"]
BLEND_KEYS = {"normal": "norm", "pass through": "pass", "multiply": "mul ", "screen": "scrn",
              "darken": "dark", "lighten": "lite", "overlay": "over", "difference": "diff",
              "linear burn": "lbrn", "linear dodge": "lddg", "hard light": "hLit", "hue": "hue ",
              "color burn": "idiv", "color dodge": "div ", "exclusion": "smud"}


@dataclass
class Layer:
    """Lists run from the bottom up. Pictures are [row, column] or [row, column, channel] with 1 to
    4 channels, as whole codes or as floats from 0 to 1. A mask lies at the canvas's corner."""
    name: str
    pixels: Optional[np.ndarray] = None
    children: Optional[list] = None
    at: tuple = (0, 0)
    hidden: bool = False
    clipped: bool = False
    opacity: float = 1
    fill: float = 1
    blend: str = "normal"
    mask: Optional[np.ndarray] = None
    mask_outside: int = 0
    mask_off: bool = False
    blocks: dict = field(default_factory=dict)  # more tagged blocks, for write_psd
    extra: dict = field(default_factory=dict)  # more ag-psd keys, for write_with_ag_psd


def _planes(pixels, colors):
    """The colour planes, and the alpha plane or None, as floats."""
    pixels = np.atleast_3d(pixels)
    scale = np.iinfo(pixels.dtype).max if pixels.dtype.kind == "u" else 1
    planes = list(np.moveaxis(pixels / np.float32(scale), 2, 0))
    alpha = planes.pop() if len(planes) in (2, 4) else None
    return (planes * 3)[:colors], alpha


def _pack_bits(row):
    """Blocks of 128 bytes, each a run if it can be."""
    packed = bytearray()
    for start in range(0, len(row), 128):
        block = row[start:start + 128]
        if len(block) > 1 and block.count(block[0]) == len(block):
            packed += bytes([257 - len(block), block[0]])
        else:
            packed += bytes([len(block) - 1]) + block
    return packed


class _Writer:
    def __init__(self, depth, colors, compression, big):
        self.depth, self.colors, self.compression, self.big = depth, colors, compression, big

    def sized(self, data):
        return struct.pack(">Q" if self.big else ">I", len(data)) + data

    def channel(self, plane):
        kind = {8: "u1", 16: ">u2", 32: ">f4"}[self.depth]
        codes = (plane if self.depth == 32 else to_codes(plane, np.dtype(kind))).astype(kind)
        head = struct.pack(">H", COMPRESSIONS.index(self.compression))
        if self.compression == "rle":
            rows = [_pack_bits(row.tobytes()) for row in codes]
            counts = np.array([len(row) for row in rows], ">u4" if self.big else ">u2")
            return head + counts.tobytes() + b"".join(rows)
        if self.compression == "predicted":
            if self.depth == 32:
                codes = np.ascontiguousarray(codes).view("u1").reshape(len(codes), -1, 4)
                codes = codes.transpose(0, 2, 1).reshape(len(codes), -1)
            codes = np.diff(codes, axis=1, prepend=0).astype(codes.dtype)
        data = codes.tobytes()
        return head + (data if self.compression == "raw" else zlib.compress(data, 1))

    def record(self, layer, section=0):
        """The layer's record, and its channels' data."""
        channels, shape, mask = {}, (0, 0), b""
        if layer.pixels is not None:
            planes, alpha = _planes(layer.pixels, self.colors)
            channels = dict(enumerate(planes)) | ({} if alpha is None else {-1: alpha})
            shape = planes[0].shape
        if layer.mask is not None:
            channels[-2] = _planes(layer.mask, 1)[0][0]
            mask = struct.pack(">4i2B2x", 0, 0, *layer.mask.shape, 255 * layer.mask_outside,
                               2 * layer.mask_off)
        data = {number: self.channel(plane) for number, plane in channels.items()}
        blend = b"8BIM" + BLEND_KEYS[layer.blend].encode()
        name = layer.name.encode("utf-16-be")
        blocks = {"luni": struct.pack(">I", len(name) // 2) + name,
                  "iOpa": bytes([round(layer.fill * 255), 0, 0, 0]), **layer.blocks}
        if section:
            blocks["lsct"] = struct.pack(">I", section) + blend
        extra = struct.pack(">I", len(mask)) + mask + bytes(4) + b"\3old"
        for key, block in blocks.items():
            extra += b"8BIM" + key.encode() + struct.pack(">I", len(block)) + block
        x, y = layer.at
        record = struct.pack(">4iH", y, x, y + shape[0], x + shape[1], len(data))
        for number, stored in data.items():
            record += struct.pack(">hQ" if self.big else ">hI", number, len(stored))
        record += blend + struct.pack(">3BxI", round(layer.opacity * 255), layer.clipped,
                                      2 * layer.hidden, len(extra))
        return record + extra, b"".join(data.values())

    def records(self, layers):
        for layer in layers:
            if layer.children is not None:
                yield self.record(Layer("</Layer group>"), 3)
                yield from self.records(layer.children)
            yield self.record(layer, int(layer.children is not None))


def write_psd(path, layers, size, depth=8, grey=False, compression="rle", merged=None):
    """A path ending in .psb makes a PSB. Without `merged` the file says that it has no merged
    picture, as Photoshop's do without "Maximize Compatibility". Returns the path."""
    writer = _Writer(depth, 1 if grey else 3, compression, str(path).lower().endswith(".psb"))
    records = list(writer.records(layers))
    info = b"".join([struct.pack(">h", len(records)), *(record for record, _ in records),
                     *(data for _, data in records)]) if records else b""
    info = writer.sized(info + bytes(-len(info) % 4))
    section = info + bytes(4) if depth == 8 else (
        writer.sized(b"") + bytes(4) + f"8BIMLr{depth}".encode() + info)
    planes, alpha = _planes(np.ones(size[::-1]) if merged is None else merged, writer.colors)
    planes += [] if alpha is None else [alpha]
    version = struct.pack(">4sHHIIB3I1x", b"8BIM", 1057, 0, 17, 1, merged is not None, 0, 0, 1)
    Path(path).write_bytes(b"".join([
        struct.pack(">4sH6xHIIHH", b"8BPS", 1 + writer.big, len(planes), size[1], size[0], depth,
                    1 if grey else 3),
        struct.pack(">II", 0, len(version)), version, writer.sized(section),
        writer.channel(np.concatenate(planes))]))
    return path


def _described(layer, pictures):
    def picture(pixels):
        planes, alpha = _planes(pixels, 3)
        rgba = to_codes(np.dstack([*planes, np.ones_like(planes[0]) if alpha is None else alpha]))
        pictures.extend(rgba.tobytes())
        return {"width": rgba.shape[1], "height": rgba.shape[0], "end": len(pictures)}

    keys = {"name": layer.name, "hidden": layer.hidden, "clipping": layer.clipped,
            "opacity": layer.opacity, "fillOpacity": layer.fill, "blendMode": layer.blend,
            "left": layer.at[0], "top": layer.at[1], **layer.extra}
    if layer.pixels is not None:
        keys["imageData"] = picture(layer.pixels)
    if layer.mask is not None:
        keys["mask"] = {"left": 0, "top": 0, "defaultColor": 255 * layer.mask_outside,
                        "disabled": layer.mask_off, "imageData": picture(layer.mask)}
    if layer.children is not None:
        keys["children"] = [_described(child, pictures) for child in layer.children]
    return keys


def write_with_ag_psd(path, layers, size):
    """The same by an independent writer, as 8-bit RGB with a blank merged picture."""
    pictures = bytearray()
    document = {"width": size[0], "height": size[1],
                "children": [_described(layer, pictures) for layer in layers]}
    Path(path).write_bytes(json.dumps(document).encode() + b"\n" + pictures)
    project.node("write_psd.js", path)
    return path
