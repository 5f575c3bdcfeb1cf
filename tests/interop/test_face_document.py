"""The PSD that `face masks` writes, as ag-psd and ImageMagick read it, and back after a stroke."""
import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import project
from face_sets import centres, face_masks, write_set
from gltf_files import Gltf
from heads import WHOLE, write_head
from pictures import read_codes, read_image, to_codes, write_image
from psd_files import Layer, write_with_ag_psd

WIDTH, HEIGHT = 301, 200
X, Y = centres(WIDTH, HEIGHT)
TEXTURE = to_codes(np.dstack([1 - 0.1 * X / WIDTH, 0.8 + 0.1 * Y / HEIGHT, 0.7 + 0 * X]))
COLUMNS = 12


@pytest.fixture
def masks(toonbake):
    """Writes masks.psd, and returns the same masks as they go into a folder."""
    gltf = Gltf(write_head("head.glb", cells=(COLUMNS, 10)))
    write_image("skin.png", TEXTURE)
    texture = {"index": gltf.add_texture("skin.png")}
    next(iter(gltf.primitives()))["material"] = gltf.add(
        "materials", {"name": "face", "pbrMetallicRoughness": {"baseColorTexture": texture}})
    gltf.save("head.glb")
    toonbake("face", "bake", write_set("first", face_masks(WIDTH, HEIGHT)), "-o", "base.png")
    toonbake("face", "masks", "base.png", "-o", "cut")
    toonbake("face", "masks", "base.png", "--mesh", "head.glb", "-o", "masks.psd")
    return [read_codes(path)[..., 0] for path in sorted(Path("cut").glob("0*"))]


def pixels(layer):
    return np.fromfile(layer["pixels"], np.uint8).reshape(HEIGHT, WIDTH, 4)


def test_ag_psd_finds_the_masks_under_the_guides(masks):
    document = json.loads(project.node("read_psd.js", "masks.psd"))
    group, base, texture, lines = document["children"]
    assert base["hidden"]
    keys = group["children"][::-1]
    assert [key["name"] for key in keys[:3]] == ["01 (0°)", "02 (22.5°)", "03 (45°)"]
    assert [key["hidden"] for key in keys] == [i != 4 for i in range(9)]
    for key, mask in zip(keys, masks):
        assert np.array_equal(pixels(key), np.dstack([mask, mask, mask, 0 * mask + 255]))
    assert np.array_equal(pixels(texture)[..., :3], TEXTURE)
    columns = np.linspace(WHOLE[0], WHOLE[2], COLUMNS + 1) * WIDTH
    assert pixels(lines)[10:-10, columns.astype(int), 3].min() >= 127
    assert np.mean(pixels(lines)[..., 3] > 0) < 0.35
    merged = pixels(keys[4])[..., :3]
    for guide in (texture, lines):
        cover = pixels(guide)[..., 3:] / 255 * guide["opacity"]
        merged = merged * (1 - cover) + pixels(guide)[..., :3] * cover
    assert np.abs(pixels(document)[..., :3] - merged).max() <= 2


def test_imagemagick_reads_every_mask(masks):
    subprocess.run(["convert", "masks.psd[1-9]", "-alpha", "off", "-scene", "1", "PNG24:%d.png"],
                   check=True)
    for number, mask in enumerate(masks[::-1], 1):
        assert np.array_equal(read_codes(f"{number}.png")[..., 0], mask)


@pytest.mark.parametrize("base_changes", [False, True])
def test_a_stroke_that_another_program_saved_is_applied(toonbake, masks, base_changes):
    group, *guides = json.loads(project.node("read_psd.js", "masks.psd"))["children"]
    spot = np.hypot(X - 230, Y - 90) < 8
    keys = [Layer(key["name"], pixels(key), hidden=key["hidden"]) for key in group["children"]]
    keys[4] = Layer(keys[4].name, np.where(spot, 0, masks[4]).astype(np.uint8))
    write_with_ag_psd("saved.psd", [Layer("Masks", children=keys),
                                    *(Layer(guide["name"], pixels(guide)) for guide in guides)],
                      (WIDTH, HEIGHT))
    lit = masks[4] >= 128
    if base_changes:
        write_image("base.png", to_codes(1 - Y / HEIGHT / 1.5, np.uint16))
        lit = Y < 0.75 * HEIGHT
    result = toonbake.json("face", "bake", "saved.psd", "--base", "base.png", "-o", "new.png")
    assert [row["texels"] for row in result["painted"]] == [spot.sum()] and "skipped" not in result
    assert np.array_equal(read_image("new.png")[..., 0] > 0.5, lit & ~spot)
