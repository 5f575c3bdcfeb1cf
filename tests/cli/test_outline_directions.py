"""The directions that `outline` bakes, against geometry and an independent calculation."""
import numpy as np
import pytest

import fbx_files
import large_meshes
from gltf_files import Gltf, write_glb
from outlines import Baked, cube, degrees_between, smoothed, unit, write_cube

UP = np.array([0, 0, 1])
SQUARE = np.float32([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])


@pytest.fixture
def exact(toonbake):
    """Bakes into the normals, which are floats in the mesh's own space."""
    def bake(path, *words):
        toonbake("outline", path, "-o", "exact.glb", "--store", "normal", *words)
        return Baked("exact.glb")
    return bake


def test_a_hard_edged_cube_points_along_its_diagonals(toonbake):
    done = toonbake("outline", write_cube(), "-o", "out.glb")
    baked = Baked("out.glb")
    assert degrees_between(baked.directions(), baked["POSITION"]).max() < 0.5
    assert np.all(baked["COLOR_0"][:, 3] == 1)
    assert "COLOR_0" in done.stderr and "lilToon" in done.stderr.splitlines()[-1]


def test_colours_give_one_byte_whether_rounded_or_truncated(toonbake):
    toonbake("outline", large_meshes.write("in.glb", 8000), "-o", "out.glb")
    codes = np.float32(Baked("out.glb")["COLOR_0"]) * np.float32(255)
    assert np.array_equal(np.floor(codes), np.rint(codes))


@pytest.mark.parametrize("weight", ["angle", "area"])
def test_weights_match_an_independent_calculation(exact, weight):
    baked = exact(large_meshes.write("in.glb", 8000), "--weight", weight)
    expected, cancelled = smoothed(baked["POSITION"], by_area=weight == "area")
    assert not cancelled.any()
    assert degrees_between(baked["NORMAL"], expected).max() < 0.02


@pytest.mark.parametrize("scale", [1e-30, 1e-6, 1e6, 1e30, 3e38])
def test_units_do_not_matter(exact, scale):
    baked = exact(write_cube(POSITION=cube()[1]["POSITION"] * np.float32(scale)))
    assert degrees_between(baked["NORMAL"], np.sign(baked["POSITION"])).max() < 0.01


def test_even_weighting_moves_each_face_by_the_full_width(toonbake):
    faces, box = cube()
    shear = np.array([[1, 0.15, 0], [0, 1, -0.1], [0, 0, 2]])
    normals = unit(box["NORMAL"] @ np.linalg.inv(shear).T)[faces.ravel()]
    write_glb("in.glb", faces, POSITION=box["POSITION"] @ shear)
    toonbake("outline", "in.glb", "-o", "out.glb", "--store", "normal", "--weight", "even",
             "--miter")
    baked = Baked("out.glb")
    steps = baked["NORMAL"] * baked["COLOR_0"][:, 3:] * 2
    assert np.abs(np.sum(steps * normals, 1) - 1).max() < 0.01


def test_even_weighting_leaves_smooth_surfaces_alone(exact):
    baked = exact(large_meshes.write("in.glb", 8000), "--weight", "even")
    assert np.median(degrees_between(baked["NORMAL"], smoothed(baked["POSITION"])[0])) < 1


def test_concave_polygons_count_by_their_whole_angle(toonbake):
    """An L-shaped prism: at its inner corner the cap has 270 degrees, and each wall 90."""
    plan = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]
    points = np.array([(x, y, z) for z in (0, 1) for x, y in plan], float)
    faces = [[5, 4, 3, 2, 1, 0], [6, 7, 8, 9, 9, 10, 11]]
    faces += [[i, (i + 1) % 6, (i + 1) % 6 + 6, i + 6] for i in range(6)]
    fbx_files.write_mesh("in.fbx", points, faces)
    toonbake("outline", "in.fbx", "-o", "out.fbx", "--store", "normal")
    geometry = fbx_files.read("out.fbx")["Objects"]["Geometry"]
    inner = fbx_files.corner_values(geometry, "Normal")[fbx_files.corner_vertices(geometry) == 9]
    assert degrees_between(inner, [1, 1, 3]).max() < 0.01


@pytest.mark.parametrize("shared", [False, True])
def test_back_to_back_cards_point_away_from_each_other(toonbake, shared):
    faces = np.array([[0, 1, 2], [0, 2, 3], [5, 4, 7], [5, 7, 6]]) % (4 if shared else 8)
    write_glb("in.glb", faces, POSITION=np.tile(SQUARE, (2, 1)))
    result = toonbake.json("outline", "in.glb", "-o", "out.glb")
    assert result["models"][0]["two_sided"] == 4
    assert degrees_between(Baked("out.glb").directions(), np.repeat([UP, -UP], 6, 0)).max() < 0.5


def spike(width, thickness, sides=6):
    """A closed point at the origin, aimed along +Z. Its ring is slanted, as on a curved clump."""
    turns = 2 * np.pi * np.arange(sides) / sides
    ring = np.column_stack([width * np.cos(turns), thickness * np.sin(turns), -np.ones(sides)])
    points = np.vstack([[0, 0, 0], ring * (1 + 0.1 * np.cos(turns))[:, None]])
    return np.array([[0, i + 1, (i + 1) % sides + 1] for i in range(sides)]), points


@pytest.mark.parametrize("weight", ["angle", "area", "even"])
@pytest.mark.parametrize("width, thickness", [(0.05, 0.05), (0.005, 0.005), (0.2, 0.03)])
def test_a_thin_closed_tip_has_one_direction(exact, width, thickness, weight):
    faces, points = spike(width, thickness)
    baked = exact(write_glb("in.glb", None, POSITION=points[faces.ravel()]), "--weight", weight)
    assert smoothed(baked["POSITION"])[1][0]
    assert degrees_between(baked["NORMAL"][::3], UP).max() < 0.1


def pointed_sheets():
    folded = np.float32([[0, 0, 0], [-0.1, 0, -1], [0, 0.05, -1], [0.1, 0, -1]])
    yield "folded_card", [[0, 1, 2], [0, 2, 3], [0, 2, 1], [0, 3, 2]], folded
    faces, points = spike(0.05, 0.05)
    yield "lined_cone", np.vstack([faces, faces[:, ::-1]]), points
    yield "blade", *spike(0.2, 0.005)
    yield "open_beak", faces[[1, 4]], points
    bent = SQUARE + [[0, 0, 0], [0, 0, 0], [0, 0, 0.15], [0, 0, 0]]
    yield "card_cut_both_ways", [[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]], bent


@pytest.mark.parametrize("sheets", pointed_sheets(), ids=lambda sheets: sheets[0])
def test_sheets_that_meet_in_a_point_stay_apart(exact, sheets):
    baked = exact(write_glb("in.glb", np.array(sheets[1]), POSITION=sheets[2]))
    at_point = baked["NORMAL"][~baked["POSITION"].any(axis=1)]
    assert degrees_between(at_point, at_point[0]).max() > 150


def test_faces_with_no_area_do_not_count(exact):
    faces, attributes = cube()
    points = np.vstack([attributes["POSITION"], [[1, 0, -1], [5, 5, 5]]])
    baked = exact(write_glb("in.glb", np.vstack([faces, [[0, 0, 1], [0, 24, 1], [25, 25, 25]]]),
                            POSITION=points))
    assert degrees_between(baked["NORMAL"][:36], baked["POSITION"][:36]).max() < 0.01
    assert np.allclose(np.linalg.norm(baked["NORMAL"], axis=1), 1)


def awkward_meshes():
    random = np.random.default_rng(4)
    faces, box = cube()
    rim = unit(random.normal(size=(20000, 3)))
    hub = np.column_stack([np.zeros(10000, int), np.arange(20000).reshape(-1, 2) + 1])
    yield "no_uvs", faces, {"POSITION": box["POSITION"], "NORMAL": box["NORMAL"]}
    yield "no_normals", faces, {"POSITION": box["POSITION"], "TEXCOORD_0": box["TEXCOORD_0"]}
    yield "one_uv", faces, {**box, "TEXCOORD_0": np.zeros((24, 2))}
    wild = [np.nan, np.inf, 3e38, 0]
    yield "wild_uvs", faces, {**box, "TEXCOORD_0": random.choice(wild, (24, 2))}
    yield "wild_normals", faces, {**box, "NORMAL": random.choice([np.nan, 3e38, 0, 0], (24, 3))}
    yield "flat_frames", faces, {**box, "TANGENT": np.hstack([box["NORMAL"], np.ones((24, 1))])}
    yield "one_position", None, {"POSITION": np.ones((30000, 3))}
    yield "one_hub", hub, {"POSITION": np.vstack([[0, 0, 0], rim]),
                           "NORMAL": np.tile(UP, (20001, 1)),
                           "TEXCOORD_0": random.random((20001, 2))}
    yield "one_face", np.tile([0, 1, 2], 10000), box
    crowd = random.normal(size=(29997, 3)) * 1e-6
    yield "one_crowd", None, {"POSITION": np.vstack([crowd, rim[:3]])}


@pytest.mark.parametrize("weight", ["angle", "even"])
@pytest.mark.parametrize("mesh", awkward_meshes(), ids=lambda mesh: mesh[0])
def test_awkward_meshes_give_finite_unit_vectors(toonbake, mesh, weight):
    name, faces, attributes = mesh
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(faces, **attributes))
    for accessor in gltf.json["accessors"][1:]:
        accessor.pop("min", None), accessor.pop("max", None)
    toonbake("outline", gltf.save("in.glb"), "-o", "out.glb", "--weight", weight)
    baked = Baked("out.glb")
    assert np.abs(np.linalg.norm(baked["COLOR_0"][:, :3] * 2 - 1, axis=1) - 1).max() < 0.015
    assert np.allclose(np.linalg.norm(baked["TANGENT"][:, :3], axis=1), 1, atol=1e-5)
    if name in ("no_uvs", "no_normals", "one_uv", "wild_uvs"):
        assert degrees_between(baked.directions(), baked["POSITION"]).max() < 0.5


def test_corners_without_usable_uvs_are_counted(toonbake):
    done = toonbake("outline", write_cube(TEXCOORD_0=None), "-o", "out.glb")
    assert "36 of 36 corners" in done.stderr


def halves(path, **second):
    """A cube whose last three sides are a mesh of their own, on a node with a transform."""
    faces, attributes = cube()
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(faces[:6], POSITION=attributes["POSITION"]))
    own = (attributes["POSITION"] - second["translation"]) / second["scale"]
    turned = faces[6:, ::-1] if np.prod(second["scale"]) < 0 else faces[6:]
    gltf.add_mesh(gltf.primitive(turned, POSITION=own), name="other", **second)
    return gltf.save(path)


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 1, 1], [2, -0.5, 4]])
def test_meshes_weld_where_they_stand(exact, scale):
    path = halves("in.glb", translation=[3, 0, 1], scale=scale)
    exact(path, "--across-meshes")
    first, second = Baked("exact.glb", 0), Baked("exact.glb", 1)
    assert degrees_between(first["NORMAL"], first["POSITION"]).max() < 0.01
    world = second["POSITION"] * scale + [3, 0, 1]
    assert degrees_between(second["NORMAL"] * scale, world).max() < 0.01
    exact(path)
    first = Baked("exact.glb", 0)
    assert degrees_between(first["NORMAL"], first["POSITION"]).max() > 30


def test_a_mirroring_node_changes_nothing_in_the_mesh(toonbake):
    faces, attributes = cube()
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(faces, **attributes), scale=[-1, 1, 1])
    toonbake("outline", gltf.save("in.glb"), "-o", "out.glb")
    baked = Baked("out.glb")
    assert degrees_between(baked.directions(), baked["POSITION"]).max() < 0.5


def test_a_wider_radius_closes_gaps(exact):
    points = cube()[1]["POSITION"] + np.random.default_rng(1).uniform(-1e-4, 1e-4, (24, 3))
    path = write_cube(POSITION=points)
    assert degrees_between(exact(path)["NORMAL"], exact(path)["POSITION"]).min() > 30
    baked = exact(path, "--weld-radius", "0.001")
    assert degrees_between(baked["NORMAL"], baked["POSITION"]).max() < 0.1


@pytest.mark.parametrize("name", ["in.glb", "in.fbx"])
@pytest.mark.parametrize("words", [[], ["--weight", "even", "--miter", "--across-meshes"]])
def test_same_bytes_at_any_thread_count(toonbake, name, words):
    large_meshes.write(name, 130000)
    toonbake.same_at_any_thread_count("outline", name, *words, output="out" + name[2:])


def test_seed_san_matches_an_independent_calculation(toonbake, corpus):
    toonbake("outline", corpus / "characters/seed-san/seed-san.glb", "-o", "out.glb")
    errors = []
    for mesh in range(len(Gltf("out.glb").json["meshes"])):
        baked = Baked("out.glb", mesh)
        errors.append(degrees_between(baked.directions(), smoothed(baked["POSITION"])[0]))
    share = np.mean(np.concatenate(errors) < 1)
    print("within 1 degree:", share)
    assert share > 0.99
