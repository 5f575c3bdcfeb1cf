"""What an engine holds of a model, in one form for all engines.

A script inside an engine answers with {"error"} or {"bones", "shapes", "materials", "textures",
"meshes"}. The first three are lists of names, and a texture is [width, height]. A mesh is a list of
surfaces in the mesh's own space. A surface has "indices" of triangles, unless it needs none, and
any of "position", "normal", "tangent", "color", "uv0", "uv1"..., each as [width, base64 of 32-bit
floats]."""
import base64

import numpy as np


def _numbers(text, kind):
    return np.frombuffer(base64.b64decode(text), kind)


def _corners(surface):
    order = _numbers(surface.pop("indices"), np.int32) if "indices" in surface else slice(None)
    return {name: _numbers(text, np.float32).reshape(-1, int(width))[order].astype(float)
            for name, (width, text) in surface.items()}


class Model:
    """Each surface of `meshes` has a row for each corner of a triangle. `v_flipped` says that the
    engine turned the file's v into 1 - v."""

    def __init__(self, answer, v_flipped):
        self.error, self.v_flipped = answer.get("error"), v_flipped
        self.bones, self.shapes, self.materials, self.textures = (
            sorted(answer.get(key, [])) for key in ("bones", "shapes", "materials", "textures"))
        self.meshes = [list(map(_corners, mesh)) for mesh in answer.get("meshes", []) if mesh]


def picture(answer):
    """From {"size", "pixels"}: a square of RGBA bytes in base64."""
    size = int(answer["size"])
    return _numbers(answer["pixels"], np.uint8).reshape(size, size, 4)
