"""The library's view of a model, and the checks that a patched glTF has lost nothing."""
import json
import subprocess
from pathlib import Path
from urllib.parse import unquote

import numpy as np

import project
from gltf_files import Gltf

NORMAL, TANGENT, COLOR, UV0 = range(4)  # tb_slot


def _run(program, words, status):
    done = subprocess.run([project.BUILD / "tests" / "support" / program, *map(str, words)],
                          capture_output=True, encoding="utf-8", errors="replace", timeout=300)
    assert done.returncode == status, done.stderr
    return done


def read_scene(path):
    return json.loads(_run("scene_json", [path], 0).stdout)


def refusal(path, status):
    return _run("scene_json", [path], status).stderr


def rewrite(*words, status=0):
    """See rewrite_model.c. Returns the error message."""
    return _run("rewrite_model", words, status).stderr


def rewritten_values(face_count, period):
    """What `rewrite` gives to the corners of so many triangles."""
    angle = np.repeat(np.arange(face_count) % period, 3) / 4
    return np.stack([np.cos(angle), np.sin(angle), 0 * angle, 1 + 0 * angle], axis=1)


def corner_positions(mesh):
    return np.reshape(mesh["positions"], (-1, 3))[mesh["corner_vertices"]]


def corner_values(mesh, slot):
    return np.array(mesh["attributes"][slot]["corners"])


def _image_content(gltf, path, image):
    """An output in another folder embeds or copies its pictures, so their bytes are compared."""
    if "bufferView" in image:
        return bytes(gltf.view(image["bufferView"]))
    if image["uri"].startswith("data:"):
        return image["uri"]
    file = (Path(path).parent / unquote(image["uri"])).resolve()
    return file.read_bytes() if file.is_file() else file.name


def _described(gltf, path):
    """All but the geometry, with references and views replaced by what they lead to."""
    rest = json.loads(json.dumps({key: value for key, value in gltf.json.items() if key not in
                                  ("meshes", "accessors", "bufferViews", "buffers")}))
    extras = rest["asset"].pop("extras", {})
    if isinstance(extras, dict):
        extras.pop("toonbake", None)  # the seal
    rest["asset"]["extras"] = extras
    rest["images"] = [_image_content(gltf, path, image) for image in rest.get("images", [])]
    for skin in rest.get("skins", []):
        if "inverseBindMatrices" in skin:
            skin["bytes"] = gltf.accessor(skin["inverseBindMatrices"]).tobytes()
    for animation in rest.get("animations", []):
        for sampler in animation["samplers"]:
            sampler["bytes"] = [gltf.accessor(sampler[k]).tobytes() for k in ("input", "output")]
    return rest


def _primitive_values(gltf, primitive, changed):
    """Its JSON, with the bytes of each corner's values in place of accessor numbers."""
    values = dict(primitive)
    has_triangles = primitive.get("mode", 4) >= 4
    if has_triangles:
        order = gltf.triangles(primitive).ravel()
        values.update(mode=None, indices=None)
    else:
        order = gltf.accessor(primitive["indices"])[:, 0] if "indices" in primitive else slice(None)

    def read(named, skipped=()):
        return {name: gltf.accessor(index)[order].tobytes()
                for name, index in named.items() if name not in skipped}
    values["attributes"] = read(primitive["attributes"], changed if has_triangles else ())
    values["targets"] = [read(target) for target in primitive.get("targets", [])]
    return values


def assert_gltf_kept(source, output, changed=(), added=()):
    """Only the attributes named in `changed` may differ, and those in `added` be new."""
    before, after = Gltf(source), Gltf(output)
    assert _described(before, source) == _described(after, output)
    for old, new in zip(before.json.get("meshes", []), after.json.get("meshes", []), strict=True):
        assert {**old, "primitives": 0} == {**new, "primitives": 0}
        for was, now in zip(old["primitives"], new["primitives"], strict=True):
            free = {*changed, *(name for name in added if name not in was["attributes"])}
            assert _primitive_values(before, was, free) == _primitive_values(after, now, free)
