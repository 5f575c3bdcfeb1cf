"""Shading normals: what the shadows do, and what else in the file stays right."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import rough_figure
from gltf_files import Gltf
from model_probes import (COLOR, NORMAL, TANGENT, assert_gltf_kept, corner_positions, corner_values,
                          read_scene)
from outlines import Baked, degrees_between, from_frame, smoothed, unit
from pictures import read_codes
from rough_figure import CENTRE, ROLES, Part

FACE, NECK, HAIR, SKIRT = range(4)
FORMATS = ["glb", "gltf", "fbx", "pmx", "obj"]


@pytest.fixture
def bake(toonbake):
    def run(source, *options, output=None):
        output = output or f"baked{Path(source).suffix}"
        toonbake("normals", source, "-o", output, *ROLES, *options, "--force")
        return Path(output)
    return run


@pytest.fixture
def figure():
    return rough_figure.write("figure.glb")


def count_pieces(dark):
    """Of a picture's pixels that touch at a side or a corner."""
    left, count = set(zip(*map(np.ndarray.tolist, np.nonzero(dark)))), 0
    while left:
        count += 1
        front = [left.pop()]
        for y, x in front:
            near = left & {(y + down, x + across) for down in (-1, 0, 1) for across in (-1, 0, 1)}
            left -= near
            front += near
    return count


def shadow_pieces(toonbake, model, part, yaw, smile):
    Path("toonbake.json").write_text(json.dumps({"preview": {
        "input": str(model), "output": "sweep.png", "part": part, "only": True, "view": [yaw, 0],
        "pass": "shadow", "sweep": 8, "columns": 8, "size": 96, "no-labels": True, "aliased": True,
        "outline-width": 0, "pose": {"shapes": {"smile": smile}},
        "materials": {"*": {"model": "toon", "sphere": 0, "shift": 0}}}}))
    toonbake("preview", "toonbake.json")
    pixels = np.array(Image.open("sweep.png").convert("RGBA"))
    return count_pieces((pixels[..., 3] > 127) & (pixels[..., 0] < 128))


def widest_tear(points, vectors):
    """The greatest angle between two corners at one place."""
    _, first, place = np.unique(points.round(6) + 0, axis=0, return_index=True, return_inverse=True)
    return degrees_between(vectors, vectors[first][place.ravel()]).max()


def degrees_off_axis(points, normals):
    """Seen from above, the mean angle between normals and the way out from the figure's axis. It
    leaves out the hair's front edges, round which a hull turns."""
    return degrees_between(normals * [1, 0, 1], points * [1, 0, 1])[points[:, 2] < -0.05].mean()


def all_corners(path, slot=NORMAL):
    meshes = read_scene(path)["meshes"]
    return (np.concatenate(list(map(corner_positions, meshes))),
            np.concatenate([corner_values(mesh, slot) for mesh in meshes]))


@pytest.mark.parametrize("smile", [0, 1])
@pytest.mark.parametrize("part, yaw", [("Face", 0), ("Hair", 180)])
def test_shadows_fall_in_a_third_of_the_pieces(toonbake, bake, figure, part, yaw, smile):
    before, after = (shadow_pieces(toonbake, model, part, yaw, smile)
                     for model in (figure, bake(figure)))
    assert 0 < 3 * after <= before


def test_the_face_has_an_upright_ellipsoids_normals(bake, figure):
    """Those are parallel to (a·x, b·y + c, z + d), so they solve a linear system."""
    face = Baked(bake(figure), FACE)
    (x, y, z), (nx, ny, nz) = (face["POSITION"] - CENTRE).T, face["NORMAL"].T
    zero = 0 * x
    system = np.r_[np.c_[x * nz, zero, zero, -nx], np.c_[zero, y * nz, nz, -ny]]
    a, b, c, d = np.linalg.lstsq(system, np.r_[z * nx, z * ny], rcond=None)[0]
    assert degrees_between(np.c_[a * x, b * y + c, z + d], face["NORMAL"]).max() < 1
    assert 0 < b < a < 2 and abs(d) < 0.05


def test_ribbed_hair_shades_as_the_ball_that_it_lies_on(bake, figure):
    def mean_error(path):
        hair = Baked(path, HAIR)
        return degrees_off_axis(hair["POSITION"], hair["NORMAL"])
    assert mean_error(bake(figure)) < 5 < 10 < mean_error(figure)
    hair = Baked("baked.glb", HAIR)
    crown = (hair["POSITION"][:, 1] > CENTRE[1]) & (hair["POSITION"][:, 2] < -0.05)
    assert degrees_between(hair["NORMAL"], hair["POSITION"] - CENTRE)[crown].mean() < 5


@pytest.mark.parametrize("kind", FORMATS)
def test_all_meshes_agree_where_they_meet(bake, kind):
    points, normals = all_corners(bake(rough_figure.write(f"figure.{kind}"), "--cloth", 1))
    assert widest_tear(points, normals) < 0.01
    assert np.allclose(np.linalg.norm(normals, axis=1), 1, atol=1e-5)


def test_the_neck_fades_back_to_its_own_normals(bake, figure):
    before, after = Baked(figure, NECK), Baked(bake(figure), NECK)
    down, turn = before["TEXCOORD_0"][:, 1], degrees_between(before["NORMAL"], after["NORMAL"])
    assert turn[down == 0].min() > 15 and turn[down > 0.6].max() == 0
    along_edges = degrees_between(after["NORMAL"][0::3], after["NORMAL"][1::3])
    assert along_edges.max() < 10


def test_a_turned_mirrored_and_stretched_node_gets_the_same_normals_in_the_world(bake, figure):
    parts, scale = rough_figure.parts(), np.array([-2, 1, 0.5])
    parts["Hair"] = Part(parts["Hair"].points / scale, parts["Hair"].triangles[:, ::-1],
                         parts["Hair"].uvs)
    gltf = rough_figure.gltf_of(parts)
    gltf.json["nodes"][HAIR]["scale"] = scale.tolist()
    moved = Baked(bake(gltf.save("moved.glb"), output="out.glb"), HAIR)["NORMAL"] / scale
    plain = Baked(bake(figure), HAIR)["NORMAL"].reshape(-1, 3, 3)[:, ::-1].reshape(-1, 3)
    assert degrees_between(moved, plain).max() < 0.5


def test_cloth_loses_the_folds_that_are_smaller_than_the_radius(bake, figure):
    def mean_error(path):
        skirt = Baked(path, SKIRT)
        return degrees_between(skirt["NORMAL"], skirt["POSITION"] * [1, 0, 1]).mean()
    assert mean_error(bake(figure)) == mean_error(figure) > 8
    assert mean_error(bake(figure, "--cloth-radius", 0.08)) < 1
    assert mean_error(bake(figure, "--cloth-radius", 0.002)) > 8


def with_lining(part):
    return part._replace(triangles=np.r_[part.triangles, part.triangles[:, ::-1] + len(part.uvs)],
                         points=np.r_[part.points, part.points], uvs=np.r_[part.uvs, part.uvs])


def test_a_lining_does_not_cancel_its_cloth(bake):
    parts = rough_figure.parts()
    parts["Skirt"] = with_lining(parts["Skirt"])
    skirt = Baked(bake(rough_figure.write("lined.glb", parts), "--cloth-radius", 0.08), SKIRT)
    outward = skirt["POSITION"] * [1, 0, 1] * np.repeat([1, -1], len(skirt["NORMAL"]) // 2)[:, None]
    assert degrees_between(skirt["NORMAL"], outward).mean() < 1


def test_a_strength_goes_part_of_the_way_whatever_was_baked_before(bake, figure):
    whole = bake(figure, output="whole.glb")
    hair = Baked(whole, HAIR)
    half = Baked(bake(whole, "--hair", 0.5), HAIR)["NORMAL"]
    assert degrees_between(half, smoothed(hair["POSITION"])[0] + hair["NORMAL"]).max() < 0.1


@pytest.mark.parametrize("options, kept", [(["--face", 0], [FACE, NECK, SKIRT]),
                                           (["--role", "hair"], [FACE, NECK, SKIRT]),
                                           (["--hair", 0], [HAIR, SKIRT]),
                                           (["--part", "Face"], [HAIR, SKIRT]),
                                           (["--role", "cloth"], [FACE, NECK, HAIR])])
def test_what_is_not_chosen_stays(bake, figure, options, kept):
    baked = bake(figure, *options)
    assert kept == [mesh for mesh in range(4) if np.array_equal(Baked(figure, mesh)["NORMAL"],
                                                                Baked(baked, mesh)["NORMAL"])]


def test_all_but_the_normals_is_kept(bake):
    gltf = rough_figure.gltf_of(rough_figure.parts())
    for primitive in gltf.primitives():
        del primitive["targets"][0]["NORMAL"]
    assert_gltf_kept(gltf.save("figure.glb"), bake("figure.glb"), changed=["NORMAL"])


def sparse_figure():
    gltf = rough_figure.gltf_of(rough_figure.parts())
    for primitive in gltf.primitives():
        accessor = gltf.json["accessors"][primitive["targets"][0]["NORMAL"]]
        places = gltf.add_view(np.arange(accessor["count"], dtype=np.uint16).tobytes())
        accessor["sparse"] = {"count": accessor["count"],
                              "indices": {"bufferView": places, "componentType": 5123},
                              "values": {"bufferView": accessor.pop("bufferView")}}
    return gltf.save("figure.glb")


@pytest.mark.parametrize("make", [
    sparse_figure, lambda: rough_figure.write("figure.glb"),
    lambda: rough_figure.write("figure.fbx"), lambda: rough_figure.write("figure.fbx", text=True)],
    ids=["sparse", "glb", "fbx", "ascii"])
def test_blend_shapes_stop_turning_the_new_normals_and_no_others(bake, make):
    def shaped(mesh, key):
        values, shape = np.zeros((len(mesh["positions"]) // 3, 3)), mesh["shapes"][0]
        values[shape["vertices"]] = np.reshape(shape[key], (-1, 3))
        return values[mesh["corner_vertices"]]
    source = make()
    for old, new in zip(read_scene(source)["meshes"], read_scene(bake(source))["meshes"]):
        changed = (corner_values(old, NORMAL) != corner_values(new, NORMAL)).any(1)
        assert changed.any() == (old["name"] != "Skirt")
        assert np.array_equal(shaped(new, "offsets"), shaped(old, "offsets"))
        assert np.array_equal(shaped(new, "normal_offsets"),
                              shaped(old, "normal_offsets") * ~changed[:, None])


def test_a_card_that_waits_in_the_head_is_shaded_as_where_it_shows(bake):
    def card_normals(depth):
        gltf = rough_figure.gltf_of(rough_figure.parts())
        points = CENTRE + [[0.03, -0.04, 0.09], [0.05, -0.04, 0.08], [0.04, -0.03, 0.09]]
        gltf.add_mesh(gltf.primitive([0, 1, 2], POSITION=points - [0, 0, depth],
                                     targets=[{"POSITION": [[0, 0, depth]] * 3}]), name="Blush")
        return Baked(bake(gltf.save("card.glb"), "--assign", "Blush=overlay"), 4)["NORMAL"]
    assert degrees_between(card_normals(0.1), card_normals(0)).max() < 2


@pytest.mark.parametrize("stated", [True, False])
def test_hair_that_is_wound_inward_is_lit_from_the_side_of_the_light(toonbake, bake, stated):
    parts = rough_figure.parts()
    parts["Hair"] = parts["Hair"]._replace(triangles=parts["Hair"].triangles[:, ::-1])
    baked = bake(rough_figure.gltf_of(parts, doubleSided=stated).save("inward.glb"))
    hair = Baked(baked, HAIR)
    assert degrees_off_axis(hair["POSITION"], -hair["NORMAL"]) < 5
    toonbake("preview", baked, "--part", "Hair", "--only", "--view", "180,0", "--light", "180,0",
             "--pass", "shadow", "--size", 32, "-o", "lit.png")
    assert read_codes("lit.png")[16, 16].tolist() == [255] * 4


def test_both_sides_of_a_hair_card_are_lit_alike(bake):
    parts = rough_figure.parts()
    parts["Hair"] = with_lining(parts["Hair"])
    hair = Baked(bake(rough_figure.write("cards.glb", parts)), HAIR)
    outer, inner = hair["NORMAL"].reshape(2, -1, 3, 3)
    assert degrees_between(outer.reshape(-1, 3), -inner[:, ::-1].reshape(-1, 3)).max() < 0.1


def outline_directions(path):
    """As lilToon reads them, in the file's own frames."""
    (points, colors), normals, tangents = (
        all_corners(path, COLOR), all_corners(path)[1], all_corners(path, TANGENT)[1])
    return points, from_frame(colors[:, :3] * 2 - 1, normals, tangents)


@pytest.mark.parametrize("kind", ["glb", "fbx"])
def test_the_outline_is_the_same_in_either_order(toonbake, bake, kind):
    source = rough_figure.write(f"figure.{kind}")
    toonbake("outline", source, "-o", f"a.{kind}", "--across-meshes")
    toonbake("outline", bake(source), "-o", f"b.{kind}", "--across-meshes")
    outline_first = bake(f"a.{kind}")
    for path in outline_first, f"b.{kind}":
        points, directions = outline_directions(path)
        assert degrees_between(directions, smoothed(points)[0]).max() < 1
    assert np.allclose(all_corners(outline_first, TANGENT)[1], all_corners(f"b.{kind}", TANGENT)[1],
                       atol=1e-4)
    toonbake("outline", outline_first, "-o", f"again.{kind}")  # it is still ours, and no paint


@pytest.mark.parametrize("order", ["outline first", "normals first"])
def test_an_outline_along_the_normals_stays_closed_and_behind_its_cards(toonbake, bake, order):
    parts = rough_figure.parts()
    parts["Hair"] = with_lining(parts["Hair"])
    model = rough_figure.write("cards.glb", parts)
    model = bake(model) if order == "normals first" else model
    toonbake("outline", model, "-o", "inked.glb", "--target", "mtoon")
    model = bake("inked.glb") if order == "outline first" else "inked.glb"
    hair = Baked(model, HAIR)
    for side, points, normals in zip((1, -1), *(np.split(hair[name], 2)
                                                for name in ("POSITION", "NORMAL"))):
        assert degrees_off_axis(points, side * normals) < 5
    skirt = Baked(model, SKIRT)
    assert widest_tear(skirt["POSITION"], skirt["NORMAL"]) < 0.01
    findings = toonbake.json("check", model, status=None)["findings"]
    assert not [each for each in findings if each["severity"] != "note"]


def test_the_jaw_is_pushed_further_down_for_an_outline_along_the_normals(toonbake, bake, figure):
    def off_at_the_jaw(path):
        face = Baked(path, FACE)
        lowest = (face["TEXCOORD_0"][:, 1] > 0.95) & (face["TEXCOORD_0"][:, 1] < 1)
        own = smoothed(face["POSITION"])[0]
        return np.median(degrees_between(face["NORMAL"], own)[lowest & (own[:, 1] < -0.9)])
    toonbake("outline", figure, "-o", "inked.glb", "--target", "mtoon")
    assert off_at_the_jaw(bake("inked.glb")) < 0.75 * off_at_the_jaw(bake(figure))


def test_tangents_of_the_files_own_keep_their_heading(bake):
    parts = rough_figure.parts()
    gltf = rough_figure.gltf_of(parts)
    along = unit(np.cross(parts["Face"].normals, [1, 0.3, 0]))
    own = np.c_[along, -np.ones(len(along))]
    gltf.primitives(FACE)[0]["attributes"]["TANGENT"] = gltf.add_accessor(own)
    old, new = Baked(gltf.save("figure.glb"), FACE)["TANGENT"], Baked(bake("figure.glb"), FACE)
    squared = np.cross(new["NORMAL"], np.cross(old[:, :3], new["NORMAL"]))
    usable = np.linalg.norm(squared, axis=1) > 0.2
    assert degrees_between(new["TANGENT"][:, :3], squared)[usable].max() < 0.01
    assert abs((new["TANGENT"][:, :3] * new["NORMAL"]).sum(1)).max() < 1e-5
    assert (new["TANGENT"][:, 3] == -1).all()


@pytest.mark.parametrize("kind", ["glb", "fbx", "pmx", "obj"])
def test_baking_twice_gives_the_bytes_of_baking_once(bake, kind):
    once = bake(rough_figure.write(f"figure.{kind}"), "--cloth", 0.5, "--face", 0.7)
    twice = bake(once, "--cloth", 0.5, "--face", 0.7, output=f"twice.{kind}")
    assert twice.read_bytes() == once.read_bytes()


def test_normals_that_were_changed_since_are_baked_again(bake, figure):
    gltf = Gltf(bake(figure))
    wanted = Baked("baked.glb", HAIR)["NORMAL"]
    accessor = gltf.json["accessors"][gltf.primitives(HAIR)[0]["attributes"]["NORMAL"]]
    accessor["bufferView"] = gltf.add_view(np.float32([[0, 0, 1]] * accessor["count"]).tobytes())
    assert np.array_equal(Baked(bake(gltf.save("changed.glb")), HAIR)["NORMAL"], wanted)


def test_threads_change_nothing(toonbake):
    toonbake.same_at_any_thread_count(
        "normals", rough_figure.write("figure.glb", rough_figure.parts(80)), *ROLES, "--cloth", 1,
        output="baked.glb")


def test_unity_is_told_to_keep_the_normals_of_blend_shapes(toonbake, bake):
    model = bake(rough_figure.write("figure.fbx"))
    toonbake("import-settings", model, "--engine", "unity")
    meta = Path(f"{model}.meta")
    assert "normalImportMode: 0" in meta.read_text()
    key = "blendShapeNormalImportMode"
    meta.write_text(meta.read_text().replace(f"{key}: 0", f"{key}: 1"))
    assert "Blend Shape Normals" in toonbake("check", model, "--json", status=None).stdout


def test_with_no_face_the_rest_can_be_baked(toonbake):
    model = rough_figure.write("skirt.glb", {"Skirt": rough_figure.parts()["Skirt"]})
    assert "--face 0" in toonbake.refuses("normals", model, "--force", output="out.glb", status=3)
    assert "strength" in toonbake.refuses("normals", model, "--face", 0, "--hair", 0, "--force",
                                          output="out.glb", status=3)
    for role in "cloth", "hair":
        counts = toonbake.json("normals", model, "-o", "out.glb", "--role", role,
                               "--assign", f"Skirt={role}")["positions"]
        assert counts[role] == sum(counts.values()) == 48 * 49


def test_init_adds_the_step_for_the_parts_that_nobody_has_edited(toonbake, bake, figure):
    def step_for(model):
        toonbake("init", Path(model).stem, "--from", model)
        steps = json.loads(Path(Path(model).stem, "toonbake.json").read_text())["steps"]
        return next((step for step in steps if step["name"] == "normals"), None)
    assert not {"face", "hair"} & step_for(figure).keys()
    assert step_for(bake(figure, "--face", 0, output="hair.glb"))["hair"] == 0
    assert step_for(bake(figure)) is None
