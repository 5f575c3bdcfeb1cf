"""A figure whose modelled normals shade badly: a dimpled face with a nose, a neck that is a mesh of
its own, ribbed hair and a pleated skirt. It is written in each format."""
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fbx_files as fbx
from gltf_files import Gltf
from heads import sheet
from outlines import unit
from pmx_files import pmx_bone, pmx_material, pmx_vertex, write_pmx

CENTRE = np.array([0, 1.48, 0])
JAW = -62  # degrees of latitude, where the neck is joined on
ROLES = ["--assign", "Neck=skin", "--assign", "Hair=hair", "--assign", "Skirt=cloth"]


class Part(NamedTuple):
    points: np.ndarray
    triangles: np.ndarray
    uvs: np.ndarray

    @property
    def normals(self):
        a, b, c = self.points[self.triangles].transpose(1, 0, 2)
        sums = np.zeros_like(self.points)
        np.add.at(sums, self.triangles, np.cross(b - a, c - a)[:, None])
        return unit(sums)


def _part(cells, place):
    s, t, triangles = sheet(cells, cells)
    return Part(np.float32(place(s, t)).astype(float), triangles.reshape(-1, 3), np.c_[s, t])


def _ball(azimuth, latitude):
    turn, lift = np.radians(azimuth), np.radians(latitude)
    return np.c_[np.sin(turn) * np.cos(lift), np.sin(lift), np.cos(turn) * np.cos(lift)]


def _face(s, t):
    dimples = 1 + 0.02 * np.sin(40 * s) * np.sin(8 * np.pi * t)
    points = _ball(200 * s - 100, 50 + (JAW - 50) * t) * dimples[:, None] * [0.1, 0.11, 0.1]
    points[:, 2] += 0.02 * (1 - abs(points[:, 0]) / 0.02 - abs(points[:, 1] + 0.03) / 0.03).clip(0)
    return points + CENTRE


def _neck(s, t):
    return _face(s, np.ones_like(t)) - np.outer(t, [0, 0.15, 0])


def _hair(s, t):
    ribs = 1 + 0.04 * np.sin(20 * np.pi * s) * t
    return _ball(70 + 220 * s, 85 - 135 * t) * 0.125 * ribs[:, None] + CENTRE


def _skirt(s, t):
    pleats = 0.15 + 0.006 * np.sin(32 * np.pi * s)
    return _ball(360 * s, 0 * t) * pleats[:, None] + np.outer(1.2 * (1 - t), [0, 1, 0])


def parts(cells=48):
    """There are 8 × cells² triangles."""
    return {"Face": _part(cells, _face), "Neck": _part(cells, _neck), "Hair": _part(cells, _hair),
            "Skirt": _part(cells, _skirt)}


def smile(part):
    """A blend shape's offsets of positions and of normals."""
    offsets = np.outer(np.sin(30 * part.uvs[:, 0]) * np.sin(np.pi * part.uvs[:, 1]), [0, 0, 0.004])
    return offsets, part._replace(points=part.points + offsets).normals - part.normals


def gltf_of(figure, **material):
    gltf = Gltf()
    for name, part in figure.items():
        offsets, turns = smile(part)
        gltf.add_mesh(gltf.primitive(
            part.triangles, gltf.add("materials", {"name": name, **material}),
            POSITION=part.points, NORMAL=part.normals, TEXCOORD_0=part.uvs,
            targets=[{"POSITION": offsets, "NORMAL": turns}]), name=name)
        gltf.json["meshes"][-1]["extras"] = {"targetNames": ["smile"]}
    return gltf


def _write_fbx(path, figure, **options):
    objects, links = [], []
    for at, (name, part) in zip(range(10, 100, 10), figure.items()):
        offsets, turns = smile(part)
        objects += [
            fbx.geometry(at, part.points, part.triangles, [
                fbx.layer_element("Normal", part.normals, mapping="ByVertice"),
                fbx.layer_element("UV", part.uvs * [1, -1] + [0, 1], part.triangles.ravel()),
                fbx.layer_element("Material", [0], mapping="AllSame")], name),
            fbx.thing("Model", at + 1, name, "Mesh"),
            fbx.thing("Material", at + 2, name, children=[fbx.Node("ShadingModel", "lambert")]),
            fbx.thing("Deformer", at + 3, "shapes", "BlendShape"),
            fbx.thing("Deformer", at + 4, "smile", "BlendShapeChannel", children=[
                fbx.Node("DeformPercent", 0.0), fbx.Node("FullWeights", np.array([100.0]))]),
            fbx.thing("Geometry", at + 5, "smile", "Shape", children=[
                fbx.Node("Indexes", np.arange(len(offsets))), fbx.Node("Vertices", offsets),
                fbx.Node("Normals", turns)])]
        links += [(at + 1, 0), (at, at + 1), (at + 2, at + 1), (at + 3, at), (at + 4, at + 3),
                  (at + 5, at + 4)]
    fbx.write(path, objects, links, **options)


def _write_pmx(path, figure):
    """MMD is left-handed, and its unit is 8 cm."""
    vertices, corners = [], []
    for part in figure.values():
        corners += (part.triangles[:, ::-1] + len(vertices)).ravel().tolist()
        vertices += map(pmx_vertex, (part.points * [12.5, 12.5, -12.5]).tolist(),
                        (part.normals * [1, 1, -1]).tolist(), part.uvs.tolist())
    write_pmx(path, {"name": "", "english_name": "", "comment": "", "english_comment": "",
                     "vertices": vertices, "corners": corners, "textures": [], "morphs": [],
                     "materials": [pmx_material(name, part.triangles.size)
                                   for name, part in figure.items()],
                     "bones": [pmx_bone("root", [0, 0, 0])]})


def _write_obj(path, figure):
    lines, first = [], 1
    for name, part in figure.items():
        lines += [f"o {name}", *("v %.9g %.9g %.9g" % tuple(point) for point in part.points),
                  *("vn %.6f %.6f %.6f" % tuple(normal) for normal in part.normals),
                  *(f"f {a}//{a} {b}//{b} {c}//{c}" for a, b, c in part.triangles + first)]
        first += len(part.points)
    Path(path).write_text("\n".join(lines) + "\n")


def write(path, figure=None, **options):
    writers = {".fbx": _write_fbx, ".pmx": _write_pmx, ".obj": _write_obj}
    writer = writers.get(Path(path).suffix, lambda path, figure: gltf_of(figure).save(path))
    writer(path, figure or parts(), **options)
    return Path(path)
