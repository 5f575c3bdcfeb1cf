"""What `check` says, as the tests of it compare it."""
import base64
import io
import re
import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image

# The codes that no command can mend. Every other one has a case in faulty_assets.py.
BY_HAND = {
    "file-unreadable", "file-unrecognised", "file-non-finite", "waiver-unused", "face-flat-band",
    "face-dark", "face-uv-overlap", "face-uv-shared", "face-uv-off-centre", "face-mirror-line",
    "outline-channel-clash", "outline-tint", "outline-no-normals", "ramp-unused-band",
    "lut-non-finite", "import-unreadable", "face-uv-set"}


def faults(toonbake, *words):
    """The errors and warnings by code. Demands the exit code that goes with them."""
    result = toonbake.json("check", *words, status=None)
    found = [each for each in result["findings"] if each["severity"] != "note"]
    assert result["status"] == int(any(each["severity"] == "error" for each in found)), result
    assert all(each["message"] and each["fix"] and each["file"] for each in found)
    assert not any(each["command"] for each in result["findings"] if each["code"] in BY_HAND)
    return {each["code"]: each for each in found}


def overlaps(finding, left, top, right, bottom):
    place = finding["place"]
    return (place["x"] < right and place["x"] + place["width"] > left
            and place["y"] < bottom and place["y"] + place["height"] > top)


def pictures(report, alt):
    found = re.findall(rf'<img alt="{alt}"[^>]*base64,([^"]*)', Path(report).read_text("utf-8"))
    return [np.asarray(Image.open(io.BytesIO(base64.b64decode(each))).convert("RGB"), int)
            for each in found]


def add_png_chunk(path, kind, data):
    """Puts a chunk after a PNG's header, and returns the path."""
    png, header_end = Path(path).read_bytes(), 33
    chunk = struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    Path(path).write_bytes(png[:header_end] + chunk + png[header_end:])
    return path
