"""The shapes in maps and masks that are made from a model, measured with SciPy."""
import numpy as np
import pytest
from scipy import ndimage, spatial

from gltf_files import Gltf
from heads import CORNER, SEED_SAN, SIDE, island_places, masks_of, write_head
from pictures import read_image
from rigs import draw, flat_head, flat_places


def test_masks_are_padded_past_the_island(toonbake):
    masks = masks_of(toonbake, write_head("head.glb", CORNER))
    island = island_places(SIDE, CORNER)[2]
    rows, columns = ndimage.distance_transform_edt(~island, return_indices=True)[1]
    assert np.mean((masks > 0.5) != (masks[:, rows, columns] > 0.5)) < 1e-3


def patches(region):
    """The sizes and centres of the parts of a region that do not reach the image's frame."""
    labels, count = ndimage.label(region)
    outer = {*labels[[0, -1]].ravel(), *labels[:, [0, -1]].ravel()}
    return [((labels == i).sum(), ndimage.center_of_mass(labels == i))
            for i in range(1, count + 1) if i not in outer]


@pytest.mark.parametrize("angles,lit,low,high", [
    pytest.param((25, 40, 60), False, (-0.2, -0.55), (0, -0.25), id="wedge"),
    pytest.param((95, 85, 75), True, (-0.5, -0.5), (-0.2, -0.2), id="triangle"),
    pytest.param((140, 120, 105), True, (0, -0.5), (0.15, -0.3), id="diamond")])
def test_the_default_rig_has_its_three_shapes(toonbake, angles, lit, low, high):
    """Each is alone, in its place, and larger at each of these angles than at the last."""
    drawn = draw(toonbake, flat_head(toonbake), side=1024)
    x, y = flat_places(1024)
    sizes = []
    for angle in angles:
        (size, (row, column)), = patches((drawn > angle) == lit)
        place = x[0, round(column)], y[round(row), 0]
        assert np.less(low, place).all() and np.less(place, high).all()
        sizes.append(size)
    assert 20 < sizes[0] < sizes[1] < sizes[2]


@pytest.mark.parametrize("style", ["rembrandt", "soft", "flat"])
def test_no_style_has_specks(toonbake, style):
    drawn = draw(toonbake, flat_head(toonbake), "--style", style, side=512)
    for angle in range(2, 180, 2):
        assert len(patches(drawn > angle)) <= 1 and len(patches(drawn <= angle)) <= 1


def test_seed_san_has_a_nose_shadow_on_both_sides(toonbake, corpus):
    toonbake("face", "draw", corpus / SEED_SAN, "--target", "two-sided", "-o", "map.png")
    baked = read_image("map.png")
    gltf = Gltf(corpus / SEED_SAN)
    head = next(mesh for mesh in gltf.json["meshes"] if mesh["name"] == "head")["primitives"][0]
    points, uvs = (gltf.corners(head, name).reshape(8010, 3, -1).mean(1)
                   for name in ("POSITION", "TEXCOORD_0"))
    red, green = (ndimage.map_coordinates(baked[..., c] * 180, uvs.T[::-1] * 1024 - 0.5, order=1)
                  for c in (0, 1))
    gaps, twins = spatial.KDTree(points).query(points * [-1, 1, 1])
    paired = (gaps < 1e-5) & (points[:, 2] > 0.03)
    assert paired.sum() > 3000 and np.percentile(np.abs(green - red[twins])[paired], 99) < 2
    tip = uvs[points[:, 2].argmax()] * 1024
    window = baked[int(tip[1]) - 80:int(tip[1]) + 50, 338 - 50:338 + 50]
    for channel, side in ((0, -1), (1, 1)):
        for angle in (35, 45, 55):
            (size, (_, column)), = patches(window[..., channel] * 180 < angle)
            assert size > 20 and 0 < side * (column - 49.5) < 15
