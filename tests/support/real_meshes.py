"""A real character made larger, for benchmarks."""
import numpy as np

import fbx_files
from gltf_files import Gltf

ATTRIBUTES = ("POSITION", "NORMAL", "TEXCOORD_0")


def tile(source, path, copies):
    """Writes so many copies side by side as one mesh, with no skin: a GLB or a binary FBX."""
    model = Gltf(source)
    pieces = [(*(model.accessor(primitive["attributes"][name]) for name in ATTRIBUTES),
               model.triangles(primitive)) for primitive in model.primitives()]
    pieces = [(positions + np.float32([3 * copy, 0, 0]), *rest)
              for copy in range(copies) for positions, *rest in pieces]
    starts = np.cumsum([0] + [len(piece[0]) for piece in pieces])
    positions, normals, uvs = (np.concatenate([piece[k] for piece in pieces]) for k in range(3))
    triangles = np.concatenate([piece[3] + start for piece, start in zip(pieces, starts)])
    if str(path).endswith(".fbx"):
        fbx_files.write_mesh(path, positions, triangles, normals, [uvs * [1, -1] + [0, 1]])
    else:
        tiled = Gltf()
        tiled.add_mesh(tiled.primitive(triangles, POSITION=positions, NORMAL=normals,
                                       TEXCOORD_0=uvs))
        tiled.save(path)
    return path


def _split(triangles, values):
    """Each triangle as four, with a new vertex in the middle of each edge."""
    edges = np.sort(np.stack([triangles, np.roll(triangles, -1, 1)], -1).reshape(-1, 2))
    ends, middles = np.unique(edges, axis=0, return_inverse=True)
    a, b, c = triangles.T
    ab, bc, ca = (middles.reshape(-1, 3) + len(values["POSITION"])).T
    for name, old in values.items():
        skin = name.startswith(("JOINTS", "WEIGHTS"))
        values[name] = np.concatenate([old, old[ends[:, 0]] if skin else old[ends].mean(1)])
    return np.stack([a, ab, ca, ab, b, bc, ca, bc, c, ab, bc, ca], 1).reshape(-1, 3)


def subdivide(source, path, rounds):
    """The same character with 4 ** rounds times the triangles, and no blend shapes."""
    model = Gltf(source)
    for mesh in model.json["meshes"]:
        for number, primitive in enumerate(mesh["primitives"]):
            values = {name: model.accessor(index)
                      for name, index in primitive["attributes"].items()}
            triangles = model.triangles(primitive).astype(np.int64)
            for _ in range(rounds):
                triangles = _split(triangles, values)
            if "JOINTS_0" in values:
                values["JOINTS_0"] = values["JOINTS_0"].astype(np.uint16)
            mesh["primitives"][number] = model.primitive(triangles, primitive.get("material"),
                                                         **values)
        mesh.pop("weights", None)
    model.save(path)
    return path
