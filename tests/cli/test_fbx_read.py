"""The scene that an FBX file gives, and the errors of damaged ones."""
import base64
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import fbx_files
import fbx_judges
import project
from fbx_files import FORMS, Node, geometry, layer_element, thing
from model_probes import COLOR, NORMAL, TANGENT, UV0, corner_values, read_scene, refusal

POINTS = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (2, 0, 1)], float)
FACES = [[0, 1, 2, 3], [1, 4, 2]]
CORNERS = np.concatenate(FACES)
each_form = pytest.mark.parametrize("form", FORMS)


def turn_xyz(degrees):
    """About X first, then Y, then Z."""
    matrix = np.eye(3)
    for axis, angle in zip(np.eye(3), np.radians(degrees)):
        cross = np.cross(np.eye(3), axis)
        matrix = (np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross) @ matrix
    return matrix


def write(elements=(), faces=FACES, objects=(), links=(), values=None, **options):
    fbx_files.write("a.fbx", [geometry(1, POINTS, faces, elements),
                              thing("Model", 2, "body", "Mesh", values), *objects],
                    [(2, 0), (1, 2), *links], **options)
    return "a.fbx"


def edit(path, old, new):
    data = Path(path).read_bytes()
    assert old in data
    Path(path).write_bytes(data.replace(old, new, 1))
    return path


@each_form
def test_skin_and_shape_pose_the_mesh(form):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    Path("cloth.png").write_bytes(b"picture")
    posed = np.array([(0, 0, 0.5), (0, 1, 0), (1, 0, 0), (1, 1, 0), (2, 1, 0), (2, 2, 0)])
    assert np.allclose(fbx_judges.posed_corners("a.fbx")[0], posed[[0, 2, 3, 1, 2, 4, 5, 3]])
    scene = read_scene("a.fbx")
    assert [(node["name"], node["parent"]) for node in scene["nodes"]] == [
        ("body", -1), ("root", -1), ("tip", 1)]
    assert [run["material_slot"] for run in scene["meshes"][0]["runs"]] == [0, 1]
    assert [(each["name"], each["base_color"], each["textures"][0]["picture"])
            for each in scene["materials"]] == [("skin", [0.5, 0.25, 1, 1], -1),
                                                ("cloth", [1, 1, 1, 1], 0)]


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("with_line", [False, True])
@pytest.mark.parametrize("mapping", ["ByPolygonVertex", "ByVertice", "ByPolygon", "AllSame"])
def test_mappings(mapping, with_line, indexed):
    faces = [FACES[0], [0, 4], FACES[1]] if with_line else FACES
    entries = {"ByPolygonVertex": [0, 1, 2, 3, *np.arange(4, 7) + 2 * with_line],
               "ByVertice": CORNERS, "ByPolygon": [0] * 4 + [1 + with_line] * 3,
               "AllSame": [0] * 7}[mapping]
    random = np.random.default_rng(1)
    values, indices = random.random((9, 4)), random.permutation(9) if indexed else None
    mesh = read_scene(write([layer_element("Color", values, indices, mapping)], faces))["meshes"][0]
    assert (mesh["corner_vertices"], mesh["face_starts"]) == (list(CORNERS), [0, 4, 7])
    listed = values[indices] if indexed else values
    assert np.allclose(corner_values(mesh, COLOR), listed[entries])


def test_unset_and_missing_values_are_blank():
    indices = [0, 0, 0, 0, -1, 9]
    mesh = read_scene(write([layer_element("Color", [(0, 0, 0, 0)], indices),
                             layer_element("UV", [(0.5, np.nan)], indices)]))["meshes"][0]
    assert corner_values(mesh, COLOR).tolist() == [[0] * 4] * 4 + [[1] * 4] * 3
    assert corner_values(mesh, UV0).tolist() == [[0.5, 0]] * 4 + [[0, 0]] * 3
    assert mesh["attributes"][NORMAL] is None


def test_tangent_sign_comes_from_the_binormal():
    mesh = read_scene(write([
        layer_element("Normal", [(0, 0, 1)], mapping="AllSame"),
        layer_element("Tangent", [(1, 0, 0)], mapping="AllSame"),
        layer_element("Binormal", [(0, 1, 0), (0, -1, 0)], mapping="ByPolygon")]))["meshes"][0]
    assert corner_values(mesh, TANGENT).tolist() == [[1, 0, 0, 1]] * 4 + [[1, 0, 0, -1]] * 3


def test_z_up_centimetres():
    settings = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1, "UnitScaleFactor": 1.0}
    x, y, z = POINTS[CORNERS].T
    assert np.allclose(fbx_judges.posed_corners(write(settings=settings))[0],
                       np.stack([x, z, -y], 1) / 100)


@pytest.mark.parametrize("inherit_type", [0, 1, 2])
def test_inherit_types(inherit_type):
    angles, scales = [(10, 20, 30), (40, -50, 60)], [(1, 2, 3), (0.5, 4, 1)]
    parent, child = ({"Lcl Rotation": angle, "Lcl Scaling": scale, "Lcl Translation": (1, 2, 3)}
                     for angle, scale in zip(angles, scales))
    path = write(objects=[thing("Model", 3, "parent", "Null", parent)], links=[(2, 3)],
                 values={**child, "InheritType": inherit_type})
    big_r, r = map(turn_xyz, angles)
    big_s, s = map(np.diag, scales)
    linear = [big_r @ r @ big_s @ s, big_r @ big_s @ r @ s, big_r @ r @ s][inherit_type]
    origin = big_r @ big_s @ (1, 2, 3) + (1, 2, 3)
    assert np.allclose(fbx_judges.posed_corners(path)[0], POINTS[CORNERS] @ linear.T + origin,
                       atol=1e-5)


def test_instances_have_their_own_geometric_transforms():
    moved = {"GeometricTranslation": (5, 0, 0), "GeometricRotation": (0, 0, 90),
             "GeometricScaling": (2, 2, 2)}
    path = write(values=moved, objects=[thing("Model", 3, "child", "Mesh")], links=[(3, 2), (1, 3)])
    x, y, z = POINTS[CORNERS].T
    corners = fbx_judges.posed_corners(path)
    assert np.allclose(corners[0], np.stack([5 - 2 * y, 2 * x, 2 * z], 1), atol=1e-6)
    assert np.allclose(corners[1], POINTS[CORNERS])


def test_visibility_and_levels_of_detail():
    objects = [thing("Model", 3, "off", "Null", {"Visibility": 0.0}), thing("Model", 4, "under"),
               thing("Model", 5, "group", "LodGroup"), thing("Model", 6, "near"),
               thing("Model", 7, "far"), thing("Model", 8, "part of far")]
    nodes = read_scene(write(objects=objects, links=[(4, 3), (6, 5), (7, 5), (8, 7)]))["nodes"]
    assert [node["name"] for node in nodes if not node["hidden"]] == ["body", "group", "near"]


@pytest.mark.parametrize("percent, weights", [(10, [0.25, 0]), (40, [1, 0]), (85, [0.25, 0.75])])
def test_in_between_shapes(percent, weights):
    offsets = [Node("Indexes", np.array([0])), Node("Vertices", np.ones(3))]
    objects = [thing("Deformer", 3, "shapes", "BlendShape"),
               thing("Deformer", 4, "smile", "BlendShapeChannel", {"DeformPercent": float(percent)},
                     [Node("FullWeights", np.array([40.0, 100.0]))]),
               thing("Geometry", 5, "half", "Shape", children=offsets),
               thing("Geometry", 6, "whole", "Shape", children=offsets)]
    mesh = read_scene(write(objects=objects, links=[(3, 1), (4, 3), (5, 4), (6, 4)]))["meshes"][0]
    assert [shape["name"] for shape in mesh["shapes"]] == ["half", "smile"]
    assert [shape["weight"] for shape in mesh["shapes"]] == pytest.approx(weights)


@pytest.mark.parametrize("text", [False, True])
def test_embedded_texture_with_its_uv_set_and_placement(text):
    parts = [b"four", b"and seven"]
    content = [base64.b64encode(part).decode() for part in parts] if text else [b"".join(parts)]
    name = Node("RelativeFilename", 'a "b".png')
    placement = {"UVSet": "second", "WrapModeU": 1, "Scaling": (2, 3, 1),
                 "Translation": (0.25, 0.5, 0)}
    objects = [thing("Material", 3, "lace"), thing("Texture", 4, "t", "", placement, [name]),
               thing("Video", 5, "v", "Clip", children=[name, Node("Content", *content)])]
    links = [(3, 2), (4, 3, "DiffuseColor"), (4, 3, "TransparentColor"), (5, 4)]
    uvs = [layer_element("UV", np.zeros((7, 2)), number=number, name=label)
           for number, label in enumerate(["first", "second"])]
    scene = read_scene(write(uvs, objects=objects, links=links, text=text))
    assert scene["pictures"] == [{"name": 'a "b".png', "path": None, "size": 13}]
    texture = scene["materials"][0]["textures"][0]
    assert (texture["picture"], texture["uv_set"], texture["wrap"]) == (0, 1, [1, 0])
    u, v = 0.1, 0.2
    assert np.allclose(np.reshape(texture["transform"], (2, 3)) @ (u, 1 - v, 1),
                       (2 * u + 0.25, 1 - (3 * v + 0.5)))
    assert scene["materials"][0]["alpha_mode"] == 2


@pytest.mark.parametrize("path", [path for path in fbx_judges.CORPUS if "_ascii" in path.name and
                                  Path(str(path).replace("_ascii", "_binary")).exists()])
def test_ascii_and_binary_exports_agree(path):
    text, binary = map(fbx_judges.posed_corners, (path, str(path).replace("_ascii", "_binary")))
    assert np.allclose(np.concatenate([*text.values()]), np.concatenate([*binary.values()]))


@pytest.mark.parametrize("spelling", ["-1.#IND", "nan", "-nan(ind)", "inf", "1e999"])
def test_what_is_not_finite_in_text(spelling):
    uvs = [layer_element("UV", np.full((7, 2), 0.125))]
    mesh = read_scene(edit(write(uvs, text=True), b"0.125", spelling.encode()))["meshes"][0]
    assert corner_values(mesh, UV0)[0].tolist() == [0, 0.125]
    path = edit(write(text=True), b"a: 0,", f"a: {spelling},".encode())
    assert "mesh 'mesh' has a position that is not a finite number" in refusal(path, 3)


@pytest.mark.parametrize("old, new, cause", [
    (b"a: 0,0,0,1", b"a: 0,0,0,1,5", "Vertices has more or fewer numbers"),
    (b"a: 0,0,0,1", b"a: 0,0,x,1", "Vertices holds what is not a number"),
    (b"a: 0,1,2,-4", b"a: 0,1,7,-4", "uses a vertex that it does not have"),
    (b"GeometryVersion: 124", b"GeometryVersion: 124 { =", "a name and a colon")])
def test_errors_in_text_name_the_line(old, new, cause):
    text = Path(write(text=True)).read_bytes()
    line = text[:text.index(old)].count(b"\n") + 1
    message = refusal(edit("a.fbx", old, new), 3)
    assert cause in message
    assert any(message.startswith(f"a.fbx: line {line - up}:") for up in (0, 1))


def test_other_refusals():
    Path("a.fbx").write_bytes(b"solid cube\nendsolid\n")
    assert "this is not FBX" in refusal("a.fbx", 3)
    Path("a.fbx").write_bytes(Path(write(text=True)).read_text().encode("utf-16"))
    assert "save it as UTF-8" in refusal("a.fbx", 3)
    assert "form a loop" in refusal(write(objects=[thing("Model", 3, "a")],
                                          links=[(2, 3), (3, 2)]), 3)
    length = b"Verticesd" + struct.pack("<I", POINTS.size)
    assert "does not inflate" in refusal(edit(write(), length, length[:-4] + b"\x10\0\0\0"), 3)
    assert "2 GiB" in refusal(edit(write(), length, length[:-4] + b"\0\0\0\x01"), 5)


@pytest.mark.parametrize("text", [False, True])
def test_version_6_and_deep_nesting_are_unsupported(text):
    assert "export it again as FBX 2011" in refusal(write(version=6100, text=text), 5)
    deep = Node("End", 1)
    for _ in range(130):
        deep = Node("Deep", children=[deep])
    assert "128 deep" in refusal(write(objects=[deep], text=text), 5)


@pytest.mark.parametrize("form", ["7400", "big-endian", "ascii"])
def test_damage_anywhere_is_survived_and_cuts_are_refused(form):
    fbx_files.write_rigged("a.fbx", **FORMS[form])
    shortest = subprocess.run([project.BUILD / "tests/support/damage_model", "a.fbx"], check=True,
                              stdout=subprocess.PIPE).stdout
    needless = len(fbx_files.read("a.fbx").raw) or len("\n")  # the footer
    assert int(shortest) == Path("a.fbx").stat().st_size - needless
