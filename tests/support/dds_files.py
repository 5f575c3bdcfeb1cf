"""Writes DDS files by Microsoft's description of the header."""
import struct
from pathlib import Path


def write_dds(path, width, height, data, code=None, dxgi=None, bits=0, masks=(0, 0, 0, 0),
              flags=0, caps2=0):
    """The format is a four-letter `code`, a `dxgi` number, or `bits`, `masks` and `flags`."""
    code = b"DX10" if dxgi else code
    header = struct.pack("<4s7I44x2I4s5I2I12x", b"DDS ", 124, 0x1007, height, width, 0, 0, 1, 32,
                         4 if code else flags, code or b"", bits, *masks, 0x1000, caps2)
    extension = struct.pack("<5I", dxgi, 3, 0, 1, 0) if dxgi else b""
    Path(path).write_bytes(header + extension + bytes(data))
    return Path(path)
