"""A face map as most tools bake it: from masks cut to one bit, which leaves stairs."""
from pathlib import Path

import numpy as np

from pictures import read_codes, write_image


def _distances_to(found):
    """From each texel's centre to the nearest centre where `found` holds."""
    rows, columns = (np.arange(size, dtype=np.float32) for size in found.shape)
    above = np.maximum.accumulate(np.where(found, rows[:, None], -1e9), axis=0)
    below = np.minimum.accumulate(np.where(found, rows[:, None], 1e9)[::-1], axis=0)[::-1]
    upright = np.minimum(rows[:, None] - above, below - rows[:, None]).astype(np.float32) ** 2
    across = (columns[:, None] - columns) ** 2
    return np.sqrt([(across + row).min(axis=1) for row in upright])


def bake(folder, output):
    masks = sorted((np.atleast_3d(read_codes(path))[..., 0] > 127
                    for path in sorted(Path(folder).glob("*.png"))), key=np.sum, reverse=True)
    total = 0
    for outer, inner in zip(masks, masks[1:]):
        come = _distances_to(~outer)
        total += come / (come + _distances_to(inner) + 1e-6)
    write_image(output, (total * (65535 / (len(masks) - 1))).astype(np.uint16))
