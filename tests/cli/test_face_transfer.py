"""`face transfer`, between heads whose points are known to correspond."""
import numpy as np
import pytest

from gltf_files import Gltf
from heads import AZIMUTH, CORNER, LATITUDE, WHOLE, island_places, write_head
from pictures import read_image, read_tag, to_codes, write_image

SIDE = 512
SPOTS = [(-25, -20), (20, 10), (0, -35), (-40, 15)]  # azimuths and latitudes


def reshaped(points):
    """Taller, flatter, and narrower toward the chin."""
    points = points * [1, 1.2, 0.9]
    points[:, 0] *= 1 + 1.5 * np.minimum(points[:, 1], 0)
    return points


def landmark_flags(flag, move):
    """A ball has no eyes or mouth to find, so they are placed."""
    names = "left-eye", "right-eye", "nose", "mouth", "chin"
    points = move(np.array([[-5, 1, 0], [5, 1, 0], [0, -2.6, 0], [0, -6, 0], [0, -9.5, 0]]) / 100)
    return [f"--{flag}={name}={x},{y}" for name, (x, y, _) in zip(names, points)]


def reshape(path):
    gltf = Gltf(path)
    primitive = gltf.primitives()[0]
    points = reshaped(gltf.accessor(primitive["attributes"]["POSITION"]))
    primitive["attributes"]["POSITION"] = gltf.add_accessor(
        points.astype(np.float32), min=points.min(0).tolist(), max=points.max(0).tolist())
    return gltf.save(path)


def directions(s, t):
    return (2 * s - 1) * AZIMUTH, (1 - 2 * t) * LATITUDE


def paint(azimuth, latitude):
    """A slope, with pits that are dark at any angle."""
    values = 0.55 + azimuth / 300
    for x, y in SPOTS:
        values = np.minimum(values, np.hypot(azimuth - x, latitude - y) / 15)
    return values


def test_shapes_keep_their_places_on_a_reshaped_head_with_other_uvs(toonbake):
    s, t, island = island_places(SIDE, WHOLE)
    write_image("old.png", to_codes(paint(*directions(s, t)) * island, np.uint16))
    new = reshape(write_head("new.glb", CORNER, nose=0.2, unwrap=lambda s, t: (1 - t, s ** 1.3)))
    answer = toonbake.json("face", "transfer", "old.png", "--from", "linear", "--from-mesh",
                           write_head("old.glb", nose=0.2), "--mesh", new, "-o", "map.png",
                           *landmark_flags("from-landmark", np.array),
                           *landmark_flags("landmark", reshaped))
    assert answer["target"] == "two-sided" and answer["width"] == SIDE
    across, down, island = island_places(SIDE, CORNER)
    azimuth, latitude = directions(down.clip(0) ** (1 / 1.3), 1 - across)
    for channel, side in ((0, 1), (1, -1)):
        dark = (read_image("map.png")[..., channel] < 0.2) & island
        for x, y in SPOTS:
            spot = dark & (np.hypot(side * azimuth - x, latitude - y) < 10)
            away = np.hypot(side * azimuth[spot].mean() - x, latitude[spot].mean() - y)
            assert np.radians(away) / 2 < 0.01  # of the face's width, which is two radii


def test_the_target_and_both_sides_are_kept(toonbake):
    model = write_head("head.glb", nose=0.2)
    s, t, island = island_places(256)
    sides = np.dstack([0.2 + 0.6 * s, 0.9 - 0.3 * s - 0.2 * t, island])
    write_image("both.png", to_codes(sides, np.uint16))
    words = "face", "transfer", "--from-mesh", model, "--mesh", model, "-o", "map.png"
    toonbake(*words, "both.png", "--from", "two-sided")
    front = (np.abs(s - 0.5) < 0.25) & (np.abs(t - 0.5) < 0.3)
    assert read_image("map.png")[front] == pytest.approx(sides[front], abs=0.003)
    toonbake("face", "draw", model, "-o", "drawn.png", "--target", "starrail", "--size", 256)
    toonbake(*words, "drawn.png")
    assert read_tag("map.png")["target"] == "starrail"
    assert np.abs(read_image("map.png") - read_image("drawn.png"))[front].mean() < 0.001
    toonbake.same_at_any_thread_count(*words[:-2], "drawn.png", output="same.png")


def test_a_hole_in_the_old_face_is_filled_from_around_it(toonbake):
    gltf = Gltf(write_head("old.glb", nose=0.2))
    primitive = gltf.primitives()[0]
    uvs = gltf.corners(primitive, "TEXCOORD_0").reshape(-1, 3, 2).mean(1)
    kept = gltf.triangles(primitive)[np.hypot(uvs[:, 0] - 0.5, uvs[:, 1] - 0.3) > 0.04]
    primitive["indices"] = gltf.add_accessor(kept.ravel().astype(np.uint32))
    s, t, _ = island_places(256)
    hole = np.hypot(s - 0.5, t - 0.292) < 0.025
    write_image("old.png", to_codes(s.clip(0, 1) * ~hole, np.uint16))
    toonbake("face", "transfer", "old.png", "--from", "linear", "--from-mesh", gltf.save("old.glb"),
             "--mesh", write_head("new.glb", nose=0.2), "-o", "map.png")
    assert np.abs(read_image("map.png")[..., 0] - s)[hole].max() < 0.01


def test_a_map_from_another_uv_set_is_refused(toonbake):
    toonbake("face", "project", write_head("head.glb"), "-o", "copy.glb")
    toonbake("face", "draw", "copy.glb", "-o", "old.png", "--size", 64)
    assert "UV set 1" in toonbake.refuses("face", "transfer", "old.png", "--from-mesh", "head.glb",
                                          "--mesh", "head.glb", output="map.png", status=3)
