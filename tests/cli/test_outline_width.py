"""`outline --width auto`, and `role`."""
from pathlib import Path

import numpy as np
import pytest

import ink
import project
from figures import EYE, MOUTH_LATITUDE, RADIUS, head, lathe, write_figure
from gltf_files import Gltf
from outlines import Baked, degrees_between
from pictures import read_image
from pmx_files import pmx_material, pmx_vertex, read_pmx, write_pmx

HEIGHT = 1.6


def face_widths(toonbake, path, *words):
    """For the head's corners: their widths, azimuths and latitudes."""
    toonbake("outline", path, "-o", "out.glb", "--width", "auto", *words)
    baked = Baked("out.glb", 0)
    u, v = baked["TEXCOORD_0"].T
    return baked["COLOR_0"][:, 3], (2 * u - 1) * 180, (1 - 2 * v) * 90


@pytest.mark.parametrize("view", [0, 20])
def test_ink_inside_the_face_goes_and_the_silhouette_stays(toonbake, view):
    toonbake("outline", write_figure("in.glb"), "-o", "plain.glb")
    widths, azimuth, latitude = face_widths(toonbake, "in.glb")
    before, after, lost = ink.compare(toonbake, "plain.glb", "out.glb", view,
                                      ["--part", "face", "--only"])
    assert before > 50 or view == 0
    assert after <= 0.15 * before and lost <= 0.03
    assert np.all(widths[(np.abs(azimuth) > 70) | (latitude < -60)] == 1)
    assert widths[np.hypot(np.abs(azimuth) - EYE[0], latitude - EYE[1]) < 12].min() == 0


def test_a_mouth_that_only_a_blend_shape_opens_counts(toonbake):
    least = []
    for smile in (False, True):
        widths, azimuth, latitude = face_widths(toonbake, write_figure("in.glb", smile=smile))
        least.append(widths[(np.abs(azimuth) < 16) & (np.abs(latitude - MOUTH_LATITUDE) < 8)].min())
    assert least == [1, 0]


def body_widths(toonbake, *shapes, scale=1):
    """Each shape stands beside a post of an adult's height."""
    gltf = Gltf()
    post = lathe([(0, HEIGHT), (0.2, HEIGHT), (0.2, 0), (0, 0)])
    for points, faces, _ in (*shapes, (post[0] + [1, 0, 0], *post[1:])):
        gltf.add_mesh(gltf.primitive(faces, POSITION=points * scale))
    toonbake("outline", gltf.save("in.glb"), "-o", "out.glb", "--width", "auto")
    baked = Baked("out.glb", 0)
    return baked["COLOR_0"][:, 3], baked["POSITION"] / scale


def rod(radius):
    return lathe([(0, 1), *((radius, height) for height in np.linspace(1, 0.5, 11)), (0, 0.5)])


@pytest.mark.parametrize("scale", [0.01, 1, 100])
def test_a_finger_is_thinner_than_an_arm_at_any_scale(toonbake, scale):
    """Under 1.5% of the height across, the width follows the thickness."""
    for radius in (0.04, 0.008):
        widths, points = body_widths(toonbake, rod(radius), scale=scale)
        middle = np.abs(points[:, 1] - 0.75) < 0.1
        assert np.allclose(widths[middle], min(2 * radius / (0.015 * HEIGHT), 1), atol=0.05)


def test_the_side_that_faces_a_neighbour_is_thinner(toonbake):
    points, faces, uvs = rod(0.04)
    widths, places = body_widths(toonbake, rod(0.04), (points + [0.083, 0, 0], faces, uvs))
    middle = np.abs(places[:, 1] - 0.75) < 0.1
    assert widths[middle & (places[:, 0] > 0.039)].max() < 0.5
    assert widths[middle & (places[:, 0] < 0)].min() == 1


def test_a_tip_tapers(toonbake):
    cone = lathe([(depth / 8, 1 - depth) for depth in np.linspace(0, 0.4, 21)] + [(0, 0.6)])
    widths, points = body_widths(toonbake, cone)
    side = points[:, 1] > 0.65
    order = np.argsort(-points[side, 1], kind="stable")
    assert widths[side][order[0]] < 0.2 and widths[side][order[-1]] == 1
    assert np.diff(widths[side][order]).min() > -0.05


def test_a_painted_width_is_multiplied_once_and_never_erased(toonbake):
    plain = face_widths(toonbake, write_figure("in.glb"))[0]
    colors = np.ones((len(head()[0]), 4), np.float32)
    colors[:, 3] = 0.5
    painted = face_widths(toonbake, write_figure("painted.glb", COLOR_0=colors))[0]
    assert np.allclose(painted, plain / 2, atol=0.004)
    for words in (["--width", "auto"], []):
        toonbake("outline", "out.glb", "-o", "again.glb", *words)
        assert np.array_equal(Baked("again.glb", 0)["COLOR_0"][:, 3], painted)
    toonbake.refuses("outline", "out.glb", "--width", 1, output="new.glb", status=3)


def test_the_same_bytes_again_and_at_any_thread_count(toonbake):
    write_figure("in.glb", smile=True)
    toonbake.same_at_any_thread_count("outline", "in.glb", "--width", "auto", output="out.glb")
    toonbake("outline", "out.glb", "-o", "again.glb", "--width", "auto")
    assert Path("again.glb").read_bytes() == Path("out.glb").read_bytes()


def test_a_texture_holds_the_same_widths(toonbake):
    widths = face_widths(toonbake, write_figure("in.glb"))[0]
    toonbake("outline", "in.glb", "-o", "width.png", "--width", "auto", "--part", "face",
             "--size", 1024)
    x, y = np.minimum(Baked("out.glb", 0)["TEXCOORD_0"] * 1024, 1023).astype(int).T
    assert np.abs(read_image("width.png").reshape(1024, 1024)[y, x] - widths).max() < 0.1


def test_a_pmx_takes_it_as_its_edge_scale(toonbake):
    post, tip = lathe([(0, 20), (3, 20), (3, 0), (0, 0)]), lathe([(0, 24), (0.4, 21), (0, 21)])
    points, faces = np.r_[post[0], tip[0]], np.r_[post[1], tip[1] + len(post[0])]
    write_pmx("in.pmx", {"vertices": [pmx_vertex(point, edge=2) for point in points.tolist()],
                         "corners": faces.ravel().tolist(),
                         "materials": [pmx_material("cloth", faces.size)]})
    toonbake("outline", "in.pmx", "-o", "out.pmx", "--width", "auto")
    edges = {round(each["position"][1]): each["edge"] for each in read_pmx("out.pmx")["vertices"]}
    assert edges[0] == 2 and edges[24] < 0.4


def test_check_finds_stray_ink_until_it_is_gone(toonbake):
    def notes(path):
        return {each["code"]: each for each in toonbake.json("check", path)["findings"]}

    toonbake("outline", write_figure("in.glb"), "-o", "plain.glb")
    x, y, z = notes("plain.glb")["outline-stray-ink"]["place"]["point"]
    assert 0.02 < abs(x) < 0.06 and abs(y - 1.5) < 0.04 and z > RADIUS / 2
    face_widths(toonbake, "in.glb")
    assert "outline-stray-ink" not in notes("out.glb")


def test_a_role_picks_triangles_of_one_material(toonbake, sample):
    gltf = Gltf(sample / "character.glb")
    hair = next(i for i, each in enumerate(gltf.json["materials"]) if each["name"] == "hair")
    one = Gltf()
    whole = Baked(sample / "character.glb")
    one.add_mesh(one.primitive(**{name: whole[name] for name in ("POSITION", "NORMAL")}))
    is_hair = np.concatenate([[each["material"] == hair] * len(gltf.corners(each, "POSITION"))
                              for each in gltf.primitives()])
    toonbake("outline", one.save("in.glb"), "-o", "all.glb", "--store", "normal")
    toonbake("outline", "in.glb", "-o", "face.glb", "--store", "normal", "--role", "face")
    moved = {name: degrees_between(Baked(name)["NORMAL"], whole["NORMAL"]) > 0.01
             for name in ("all.glb", "face.glb")}
    assert moved["all.glb"][is_hair].any() and moved["face.glb"].any()
    assert not moved["face.glb"][is_hair].any()

    # A shader reads the colours of the whole material, so the rest gets its own normals.
    toonbake("outline", "in.glb", "-o", "colors.glb", "--role", "face")
    assert degrees_between(Baked("colors.glb").directions(), whole["NORMAL"])[is_hair].max() < 0.6
    toonbake("curvature", "in.glb", "-o", "curved.glb", "--role", "face")
    curvature = Baked("curved.glb")["TEXCOORD_1"][:, 0]
    assert curvature.any() and not curvature[is_hair].any()


@pytest.mark.parametrize("model", project.corpus_files("characters/**/*.pmx", "*/seed-san/*.glb"))
def test_real_faces_lose_their_ink_and_keep_their_line(toonbake, model):
    plain, auto = (name + model.suffix for name in ("plain", "auto"))
    toonbake("outline", model, "-o", plain)
    toonbake("outline", model, "-o", auto, "--width", "auto")
    for view in (0, 20):
        before, after, lost = ink.compare(toonbake, plain, auto, view)
        assert after <= 0.15 * before and before > 0 and lost <= 0.03
