"""What an editor asks of `preview`: a camera of its own, picks, places and settings."""
import math

import numpy as np
import pytest

from pictures import read_codes
from preview_scenes import manifest, model, quad

CAMERA = ["--target", "0,0,0", "--distance", 10, "--fov", 30, "--size", "200x100"]
HEIGHT = 2 * 10 * math.tan(math.radians(15))  # of the view, at the target


def place(x, y, z):
    nearer = 10 / (10 - z)
    return [0.5 + nearer * x / (2 * HEIGHT), 0.5 - nearer * y / HEIGHT]


def listed(*points):
    return ",".join(str(number) for point in points for number in point)


@pytest.fixture
def scene():
    return model(far=quad(), near=quad(0.25, (0.5, 0.5, 2)))


def test_points_and_places_follow_the_pinhole_camera(toonbake, scene):
    points = [(0.5, 0.6, 2), (-0.7, 0.2, 0), (3, 1, 0)]
    places = [place(*point) for point in points]
    answer = toonbake.json("preview", scene, *CAMERA, "--pick", listed(*places),
                           "--locate", listed(*points, (0, 0, 11)))
    assert answer["located"].pop() is None and answer["outputs"] == []
    assert np.allclose(answer["located"], places, atol=1e-5)
    assert np.allclose([hit["point"] for hit in answer["picked"]], points, atol=1e-4)
    assert [hit["part"] for hit in answer["picked"]] == [1, 0, None]


def test_a_pick_can_look_through_parts(toonbake, scene):
    answer = toonbake.json("preview", scene, *CAMERA, "--pick", listed(place(0.5, 0.5, 2)),
                           "--pick-among", "far")
    assert np.allclose(answer["picked"][0]["point"], [0.625, 0.625, 0], atol=1e-4)


def test_pan_shifts_the_picture_by_shares_of_its_height(toonbake):
    covers = []
    for pan in ("0,0", "0.2,0.1"):
        toonbake("preview", model(flat=quad()), *CAMERA, "--pan", pan, "--aliased", "-o", "a.png")
        covers.append(np.argwhere(read_codes("a.png")[..., 3] > 0).mean(axis=0))
    assert np.allclose(covers[1] - covers[0], [10, 20], atol=0.1)


def test_parts_are_described_as_they_are_drawn(toonbake, scene):
    path = manifest(scene, materials={"near": {"shadow-color": "#123456", "toony": 0.25}})
    far, near = toonbake.json("preview", path, "--describe")["parts"]
    assert (near["settings"]["shadow-color"], near["settings"]["toony"]) == ("#123456", 0.25)
    assert far["settings"]["toony"] != 0.25


def test_the_picked_band_is_the_one_that_shades_there(toonbake, sample):
    side = 768  # in a small picture, mipmaps mix the lightmap's ids
    words = ["preview", sample / "toonbake.json", "--size", side, "--aliased", "--outline", "none"]
    pixels = [(x, y) for x in range(200, 570, 36) for y in range(100, 720, 36)]
    places = listed(*[((x + 0.5) / side, (y + 0.5) / side) for x, y in pixels])
    picked = toonbake.json(*words, "--pass", "band", "--pick", places, "-o", "a.png")["picked"]
    picture = read_codes("a.png")
    pairs = {(hit["band"], tuple(picture[y, x])) for hit, (x, y) in zip(picked, pixels)
             if hit.get("material") in ("hair", "skin", "metal")}
    assert len(pairs) == len(dict(pairs)) >= 2


def test_a_projects_folder_stands_for_its_manifest(toonbake, scene):
    manifest(scene, view=[30, 10])
    assert toonbake.json("preview", ".", "--describe")["camera"]["view"] == [30, 10]
