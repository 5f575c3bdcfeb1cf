"""Face masks with known answers, and the shaders' own formulas."""
from pathlib import Path

import numpy as np

from pictures import to_codes, write_image


def centres(width, height=None):
    """The x and y of every texel's centre."""
    y, x = np.mgrid[:height or width, :width] + 0.5
    return x, y


def coverage(distance):
    """The share of each texel on the positive side of a signed distance field: the exact area that
    the edge's tangent cuts from a square."""
    rise, run = np.abs(np.gradient(distance))
    length = np.maximum(np.hypot(rise, run), 1e-9)
    long = np.maximum(np.maximum(rise, run) / length, 1e-3)
    short = np.maximum(np.minimum(rise, run) / length, 1e-3)
    gap = np.minimum(np.abs(distance) / length, (long + short) / 2)
    corner = ((long + short) / 2 - gap) ** 2 / (2 * long * short)
    lesser = np.where(gap > (long - short) / 2, corner, 0.5 - gap / long)
    return np.where(distance > 0, 1 - lesser, lesser)


def face_keys(width, height=None, count=9):
    """Signed distances, the most lit first, of a terminator that sweeps an oval face from the left,
    with a nose's shadow and a lit cheek."""
    height = height or width
    x, y = centres(width, height)
    u, v = (x / width).astype(np.float32), (y / height).astype(np.float32)
    oval = 0.47 - np.hypot(u - 0.5, v - 0.5)
    nose = np.hypot((u - 0.53) * 1.4, v - 0.6)
    cheek = np.hypot(u - 0.3, (v - 0.62) * 1.3)
    for turn in np.linspace(0, 1, count):
        edge = u - (0.17 + 0.68 * turn) - (turn - 0.5) * -0.7 * (v - 0.5) ** 2
        lit = np.minimum(edge, nose - 0.01 - 0.12 * turn)
        yield np.minimum(np.maximum(lit, 0.15 - 0.24 * turn - cheek * 2), oval) * width


def face_masks(width, height=None, count=9):
    return [to_codes(coverage(key)) for key in face_keys(width, height, count)]


def write_set(folder, masks, names=None):
    """Writes 01.png and so on, or `names`, and returns the folder."""
    folder = Path(folder)
    folder.mkdir(exist_ok=True)
    for name, mask in zip(names or [f"{i + 1:02}.png" for i in range(len(masks))], masks):
        write_image(folder / name, mask)
    return folder


def shader_lit(target, pixels, degrees):
    """Where each target's shader lights a map. Positive angles are light from the right."""
    cosine = np.cos(np.radians(degrees))
    c = (1 - cosine) / 2
    if target in ("liltoon", "two-sided"):
        value = pixels[..., 0 if degrees >= 0 else 1]
    else:
        value = pixels[..., 0 if target in ("linear", "cosine", "poiyomi") else 3]
        value = value if degrees >= 0 else value[:, ::-1]
    if target == "liltoon":
        return cosine * 0.5 + value * 0.5 + 0.25 > 0.5
    return value > {"cosine": c, "poiyomi": c, "starrail": c,
                    "hoyotoon": c * c * (3 - 2 * c),
                    "primotoon": c ** (2 - (0.55 + 0.5)) ** 3}.get(target, abs(degrees) / 180)


def shows_at(target, degrees):
    return 60 + degrees / 3 if target == "liltoon" else degrees


TARGETS = ["linear", "cosine", "starrail", "hoyotoon", "primotoon", "liltoon", "two-sided",
           "poiyomi"]
