"""What an untagged texture is, from its pixels and its name."""
import numpy as np
import pytest

import project
from unity_projects import face_map, lightmap, ramp, write_texture

RANDOM = np.random.default_rng(3)
FACE, NONE, FULL = face_map(), np.zeros((128, 128)), np.full((128, 128), 255)
PATCH = np.pad(np.full((28, 28), 255), 50)


def told(toonbake, pixels, name="image.png"):
    return toonbake.json("inspect", write_texture(name, pixels, meta=False))["textures"][0]


@pytest.mark.parametrize("name", ["image.png", "Girl_FaceLightmap.png"])
@pytest.mark.parametrize("channels, copies, target", [
    ([FACE] * 3, "rgb", "linear"), ([FACE, NONE, NONE], "r", "linear"),
    ([PATCH, 255 - PATCH, NONE, FACE], "a", "starrail"),
    ([FACE, FACE, PATCH, FACE], "rga", "linear"),
    ([FACE, FACE[:, ::-1], NONE, FULL], "r", "liltoon"), ([FACE // 24] * 3, "rgb", "linear"),
    ([FACE // 32 * 36] * 3, "rgb", "linear")])
def test_a_face_map_is_found_in_its_channels(toonbake, name, channels, copies, target):
    guess = told(toonbake, np.dstack(channels), name)
    assert (guess["kind"], guess["sure"], guess["light_side"]) == ("face", True, "right")
    assert (guess["channel"], guess["copies"], guess["target"]) == (copies[0], copies, target)


def test_a_face_map_lit_from_the_left_is_told(toonbake):
    assert told(toonbake, FACE[:, ::-1])["light_side"] == "left"


@pytest.mark.parametrize("codes, ids", [([0, 77, 128, 179, 255], "genshin"),
                                        (range(0, 256, 32), "starrail"),
                                        (range(5, 256, 32), "starrail")])
def test_a_lightmap_has_the_ids_that_fit_best_despite_strays(toonbake, codes, ids):
    pixels = lightmap(list(codes))
    pixels[RANDOM.random((64, 64)) < 0.02, 3] = 210
    guess = told(toonbake, pixels)
    assert (guess["kind"], guess["layout"], guess["ids"]) == ("lightmap", "genshin", ids)


def test_thin_lines_in_alpha_make_an_ilm(toonbake):
    pixels = lightmap([255], 512)
    pixels[::7, :, 3] = 0
    assert told(toonbake, pixels, "Body_Lightmap.png")["layout"] == "ilm"


def test_a_ramp_has_bands_and_a_direction(toonbake):
    dithered = np.clip(ramp(5, 4) + RANDOM.integers(-1, 2, (20, 256, 3)), 0, 255)
    guess = told(toonbake, dithered)
    assert (guess["kind"], guess["bands"], guess["direction"]) == ("ramp", 5, "rightward")
    guess = told(toonbake, np.repeat(np.linspace(255, 150, 256)[:, None], 16, axis=1))
    assert (guess["kind"], guess["bands"], guess["direction"]) == ("ramp", 1, "upward")


def normals():
    lean = 0.4 * np.sin(np.mgrid[:64, :64] * 0.9)
    return (np.dstack([*lean, np.sqrt(1 - (lean ** 2).sum(0))]) + 1) * 127.5


def matcap():
    y, x = np.mgrid[-1:1:128j, -1:1:128j]
    inside = x * x + y * y < 1
    shine = inside * (60 + 180 * np.exp(-2 * (x * x + (y + 0.3) ** 2)))
    return shine[..., None] * (1, 0.9, 0.7)


@pytest.mark.parametrize("pixels, name, kind", [
    (normals(), "image.png", "normal"), (matcap(), "image.png", "matcap"),
    (PATCH, "image.png", "mask"), ((200, 120, 90), "image.png", "base"),
    ((250, 215, 195), "Face_Normal.png", "base"),
    (normals() * (1, 1, 0), "T_Body_N.png", "normal")])
def test_pixels_tell_the_kind_and_overrule_a_name(toonbake, pixels, name, kind):
    guess = told(toonbake, pixels, name)
    assert (guess["kind"], guess["sure"]) == (kind, True)


def test_a_doubtful_image_has_its_candidates(toonbake):
    guess = told(toonbake, np.kron(RANDOM.integers(0, 256, (16, 16, 3)), np.ones((8, 8, 1))))
    assert not guess["sure"] and {"base", "lightmap"} <= set(guess["candidates"])


def test_a_tag_decides(toonbake, sample):
    for name, kind in (("face", "face"), ("ramp", "ramp"), ("skin", "lut"), ("lines", "lines")):
        guess = toonbake.json("inspect", sample / "out" / f"{name}.png")["textures"][0]
        assert guess["kind"] == kind and "tag" in guess["evidence"]


@pytest.mark.parametrize("path", project.corpus_files("ramps/*", "masks/finished/*"))
def test_real_maps_are_known_without_their_names(toonbake, path, tmp_path):
    copy = tmp_path / f"image{path.suffix}"
    copy.write_bytes(path.read_bytes())
    kind = "face" if "SDF" in path.name else "lut" if "LUT" in path.name else "ramp"
    assert toonbake.json("inspect", copy)["textures"][0]["kind"] == kind
