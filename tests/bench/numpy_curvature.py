"""The baseline for `curvature`: the same edges and smoothing in NumPy, writing only values."""
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from gltf_files import Gltf  # noqa: E402 (it is found by the path above)


def measure(positions, normals, triangles):
    _, first, points = np.unique(np.ascontiguousarray(positions).view("V12"), True, True)
    positions, normals, triangles = positions[first], normals[first], points[triangles]
    a, b = triangles.ravel(), np.roll(triangles, 1, 1).ravel()

    def gather(at_a, at_b):
        return np.bincount(a, at_a, len(first)) + np.bincount(b, at_b, len(first))
    turns = np.linalg.norm(normals[a] - normals[b], axis=1)
    lengths = 1000 * np.linalg.norm(positions[a] - positions[b], axis=1)
    values = gather(turns, turns) / np.maximum(gather(lengths, lengths), 1e-30)
    counts = np.maximum(gather(None, None), 1)
    for _ in range(2):
        values = (values + gather(values[b], values[a]) / counts) / 2
    return values[points]


if __name__ == "__main__":
    gltf = Gltf(sys.argv[1])
    found = np.concatenate([
        measure(*(gltf.accessor(primitive["attributes"][name]) for name in ("POSITION", "NORMAL")),
                gltf.triangles(primitive)) for primitive in gltf.primitives()])
    np.save(sys.argv[2], np.minimum(found / np.percentile(found, 95), 1).astype(np.float32))
