"""Gradient files: a GIMP gradient, and a writer of Photoshop's."""
import struct
from pathlib import Path

GGR = """GIMP Gradient
Name: Two
2
0.0 0.125 0.5 0 0 0 1 1 0 0 1 0 0 0 0
0.5 0.75 1.0 0 0 1 1 0 1 0 1 5 0 0 0
"""


def identifier(text):
    return struct.pack(">I", 0 if len(text) == 4 else len(text)) + text.encode()


def unicode(text):
    return struct.pack(">I", len(text) + 1) + (text + "\0").encode("utf-16-be")


def typed(value):
    """A descriptor's value. An object is a pair of its class and its members."""
    if isinstance(value, tuple):
        members = b"".join(identifier(key) + typed(member) for key, member in value[1].items())
        return (b"Objc" + unicode("") + identifier(value[0]) + struct.pack(">I", len(value[1])) +
                members)
    if isinstance(value, list):
        return b"VlLs" + struct.pack(">I", len(value)) + b"".join(map(typed, value))
    if isinstance(value, str):
        return b"TEXT" + unicode(value)
    if isinstance(value, int):
        return b"long" + struct.pack(">i", value)
    return b"UntF#Prc" + struct.pack(">d", value)


def stop(position, colour, middle=50):
    return "Clrt", {"Clr ": colour, "Lctn": int(position * 4096), "Mdpn": middle}


def rgb(red, green, blue):
    return "RGBC", {"Rd  ": float(red), "Grn ": float(green), "Bl  ": float(blue)}


def write_grd(gradients):
    entries = [("Grdn", {"Grad": ("Grdn", {"Nm  ": name, "Intr": 0.0, **members})})
               for name, members in gradients.items()]
    Path("set.grd").write_bytes(b"8BGR" + struct.pack(">HI", 5, 16) +
                                typed(("null", {"GrdL": entries}))[4:])
