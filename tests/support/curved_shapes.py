"""Surfaces whose curvature is known, as glTF attributes and triangles."""
import numpy as np


def grid(columns, rows):
    """UVs from 0 to 1, and the triangles between them."""
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)), -1)
    a = (np.arange(rows)[:, None] * (columns + 1) + np.arange(columns)).ravel()
    b = a + columns + 1
    return uvs.reshape(-1, 2), np.stack([a, b, a + 1, a + 1, b, b + 1], 1).reshape(-1, 3)


def sphere(radius, columns=32, rows=16, centre=(0, 0, 0)):
    """Its seam and poles are split, as exporters leave them. The radius is in metres."""
    uvs, triangles = grid(columns, rows)
    around, down = 2 * np.pi * uvs[:, 0], np.pi * uvs[:, 1]
    across = np.sin(down)
    normals = np.stack([across * np.sin(around), np.cos(down), across * np.cos(around)], 1)
    return {"indices": triangles, "POSITION": radius * normals + centre, "NORMAL": normals,
            "TEXCOORD_0": uvs}
