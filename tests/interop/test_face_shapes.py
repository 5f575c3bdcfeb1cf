"""The shapes in masks that are made from a model, measured with SciPy."""
import numpy as np
import pytest
from scipy import ndimage, spatial

from gltf_files import Gltf
from heads import (CORNER, LATITUDE, NOSE_LATITUDE, SEED_SAN, SIDE, bake, island_places, masks_of,
                   write_head)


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


@pytest.mark.parametrize("flags,side", [([], -1), (["--other-side"], 1)])
def test_the_nose_casts_one_growing_shadow_away_from_the_light(toonbake, flags, side):
    masks = masks_of(toonbake, write_head("head.glb", nose=0.2), *flags, side=512)
    (early, _), = patches(masks[2] < 0.5)
    (late, (row, column)), = patches(masks[3] < 0.5)
    assert 20 < early < late / 2
    assert 0 < side * (column - 255.5) < 20
    assert abs(row - 512 * (0.5 - 0.48 * NOSE_LATITUDE / LATITUDE)) < 20
    assert not patches(masks_of(toonbake, "head.glb", "--nose", 0)[3] < 0.5)


def test_no_key_has_specks(toonbake):
    masks = masks_of(toonbake, write_head("head.glb", nose=0.2), "--count", 41, side=512)
    sizes = [size for mask in masks for lit in (mask > 0.5, mask < 0.5) for size, _ in patches(lit)]
    assert len(sizes) > 5 and min(sizes) > 8


def test_seed_san_has_a_nose_shadow_on_both_sides(toonbake, corpus):
    part = ("--part", "head/body_bake")
    masks_of(toonbake, corpus / SEED_SAN, *part, side=1024)
    baked = bake(toonbake, "masks", corpus / SEED_SAN, *part)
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
        for angle in (25, 35, 45, 55, 65):
            (size, (_, column)), = patches(window[..., channel] * 180 < angle)
            assert size > 20 and 0 < side * (column - 49.5) < 15
