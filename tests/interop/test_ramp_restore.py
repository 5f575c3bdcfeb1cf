"""`ramp restore`, on damage done by Pillow, OpenCV, ImageMagick and stb."""
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image

from pictures import read_codes, read_tag, to_codes, write_image
from ramp_specs import U, build, greys
from ramp_study import RESIZERS, cases, centre_rows, judge, make_bands, summarise

STUDY_SEED = 20


@pytest.fixture
def bands():
    return make_bands(np.random.default_rng(7))


def restore(toonbake, image, *flags):
    write_image("in.png", image)
    result = toonbake.json("ramp", "restore", "in.png", "-o", "out.png", *flags)
    return result, centre_rows(read_codes("out.png"), result["bands"]).astype(int)


def refusal(toonbake, image, *flags):
    return toonbake.refuses("ramp", "restore", write_image("in.png", image), *flags,
                            output="out.png", status=3)


def test_the_study(toonbake):
    def run(source, target):
        return toonbake.json("ramp", "restore", source, "-o", target, status=None)

    figures = summarise([judge(case, run) for case in cases(STUDY_SEED, 1)])
    assert figures["right counts"] == figures["counted"] > 90
    assert figures["median damage"] > 8
    assert figures["median error"] <= 1
    assert figures["90th percentile error"] <= 3
    assert figures["share within uncertainty"] >= 0.95
    assert figures["median uncertainty"] <= 2


@pytest.mark.parametrize("resizer", ["ImageMagick Mitchell", "OpenCV cubic", "Pillow Lanczos"])
@pytest.mark.parametrize("linear", [False, True])
def test_black_beside_bright_is_within_the_uncertainty_or_refused(toonbake, bands, resizer, linear):
    bands[[1, 4, 5, 8], :128] = 0
    result, restored = restore(toonbake, RESIZERS[resizer](bands, 16, linear), "--estimate")
    if result["estimate"]:
        assert "--estimate" in refusal(toonbake, read_codes("in.png"))
    else:
        assert np.abs(restored - bands).max() <= result["uncertainty"] <= 16


@pytest.mark.parametrize("height", [10, 16, 20, 32])
def test_an_untouched_atlas_comes_back_the_same(toonbake, bands, height):
    rows = ((np.arange(height) + 0.5) * 10 // height).astype(int)
    result, restored = restore(toonbake, bands[rows])
    assert (result["state"], result["uncertainty"]) == ("clean", 0) and (restored == bands).all()


@pytest.mark.parametrize("layout", ["genshin", "ordered"])
@pytest.mark.parametrize("height", [32, 16])
def test_our_own_layouts_without_their_tag(toonbake, layout, height):
    shades = np.array(greys(20))[[3, 17, 8, 19, 1, 12, 5, 15, 0, 10]]
    atlas = build(toonbake, [f"{shade}, #fed" for shade in shades], layout=layout).astype(np.uint8)
    result, restored = restore(toonbake, RESIZERS["Pillow bilinear"](atlas, height, False))
    assert result["layout"] == layout and np.abs(restored - centre_rows(atlas)).max() <= 1


@pytest.mark.parametrize("count, rows, height", [(2, 10, 16), (5, 4, 16), (6, 2, 16), (12, 2, 32),
                                                 (8, 2, 32), (10, 2, 64)])
def test_other_counts_with_alpha_and_16_bits(toonbake, count, rows, height):
    random = np.random.default_rng(count)
    ends = random.uniform(0.3, 0.9, (2, count, 1, 4))
    bands = to_codes(ends[0] + (ends[1] - ends[0]) * U[:, None], np.uint16)
    image = cv2.resize(np.repeat(bands, rows, axis=0), (256, height), interpolation=cv2.INTER_CUBIC)
    result, restored = restore(toonbake, image)
    assert result["bands"] == count and np.abs(restored - bands).max() < 257


@pytest.mark.parametrize("resizer, height", [("ImageMagick Mitchell", 16), ("stb Mitchell", 16),
                                             ("stb default", 32), ("stb triangle", 32)])
def test_the_sideways_blur_is_undone(toonbake, resizer, height):
    shadows = np.random.default_rng(4).integers(40, 140, (10, 1, 3))
    bands = np.where(U[:, None] < 0.8, shadows, 230).astype(np.uint8)
    result, restored = restore(toonbake, RESIZERS[resizer](np.repeat(bands, 2, 0), height, False))
    assert result["sideways"] == (resizer != "stb triangle")
    assert np.abs(restored - bands).max() <= 2


def test_a_known_kernel_narrows_the_doubt(toonbake, bands):
    few = bands[[0, 0, 2, 2, 2, 0, 0, 0, 0, 7]]
    image = RESIZERS["Pillow bilinear"](np.repeat(few, 2, axis=0), 16, False)
    blind, restored = restore(toonbake, image, "--bands", 10)
    assert np.abs(restored - few).max() <= blind["uncertainty"]
    told, restored = restore(toonbake, image, "--bands", 10, "--kernel", "triangle", "--height", 20)
    assert told["kernel"] == "triangle" and told["fits"] < blind["fits"] and told["height"] == 20


def test_a_tag_that_outlived_the_resize_gives_the_count(toonbake):
    build(toonbake, ["#804040, #fff"] * 2 + ["#408080, #fff"] * 2, height=12)
    subprocess.run(["convert", "atlas.png", "-filter", "Triangle", "-resize", "256x16!", "in.png"],
                   check=True)
    result = toonbake.json("ramp", "restore", "in.png", "-o", "out.png")
    assert (result["bands"], result["source_height"]) == (4, 12)


@pytest.mark.parametrize("flags", [(), ("--bands", 10)])
def test_fewer_rows_than_bands_is_refused_or_estimated(toonbake, bands, flags):
    image = RESIZERS["Pillow bilinear"](bands, 8, False)
    assert "8 rows are too few" in refusal(toonbake, image, *flags)
    result, restored = restore(toonbake, image, "--estimate", *flags)
    assert result["estimate"] and result["uncertainty"] is None
    assert "only an estimate" in str(result["warnings"])
    assert read_tag("out.png")["estimate"] == "yes"
    assert np.abs(restored - bands).mean() < np.abs(centre_rows(image).astype(int) - bands).mean()


@pytest.mark.parametrize("height", [20, 16])
def test_block_compression_is_refused(toonbake, bands, height):
    write_image("whole.png", RESIZERS["Pillow bilinear"](np.repeat(bands, 2, 0), height, False))
    subprocess.run(["convert", "whole.png", "-define", "dds:compression=dxt1", "-define",
                    "dds:mipmaps=0", "packed.dds"], check=True)
    image = np.asarray(Image.open("packed.dds").convert("RGB"))
    assert "BC1" in refusal(toonbake, image)
    assert restore(toonbake, image, "--estimate")[0]["state"] == "compressed"


@pytest.mark.parametrize("height", [16, 32, 256])
def test_a_smooth_ramp_or_noise_is_no_atlas(toonbake, height):
    v = (np.arange(height)[:, None] + 0.5) / height
    noise = np.random.default_rng(1).random((height, 256))
    softening = np.tanh((U - 0.5) / (0.02 + v / 5)) / 2 + 0.5
    for image in (U * v, 0.3 + 0.4 * U + 0.2 * v, softening, noise):
        assert "2-D ramp" in refusal(toonbake, to_codes(image))


def test_a_shipped_skin_lut_is_no_atlas(toonbake, corpus):
    assert "2-D ramp" in refusal(toonbake, read_codes(corpus / "ramps" / "SkinLUT.png"))


@pytest.mark.parametrize("height", [1, 2, 3, 4, 9, 11])
def test_tiny_images_always_have_an_estimate(toonbake, height):
    for width in (1, 5):
        image = np.random.default_rng(height).integers(0, 256, (height, width, 2), np.uint8)
        widths = (width, height) if width == 1 else (width,)  # a column may be an upright ramp
        _, across, channels = restore(toonbake, image, "--estimate")[1].shape
        assert across in widths and channels == 2
