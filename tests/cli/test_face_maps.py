"""`face refine`, and `face masks` on a map."""
from pathlib import Path

import numpy as np
import pytest

from face_sets import TARGETS, centres, coverage, face_masks, shader_lit, shows_at, write_set
from pictures import read_codes, read_image, read_tag, rms, to_codes, write_image


@pytest.fixture(params=["dome", "drawn", "nine-1024", "three-512", "finished"])
def fine_map(request, toonbake):
    if request.param == "dome":
        x, y = centres(900)
        return np.clip(1.1 - np.hypot(x - 700, y - 400) ** 2 / 5e5, 0, 1)
    masks = (write_set("masks", face_masks(512)) if request.param == "drawn"
             else request.getfixturevalue("corpus") / "masks" / request.param)
    if request.param == "finished":
        return read_image(masks / "SDFMask.png")[..., 0]
    toonbake("face", "bake", masks, "-o", "fine.png")
    return read_image("fine.png")[..., 0]


def test_refine_halves_the_error_of_eight_bits(toonbake, fine_map):
    banded = to_codes(fine_map)
    toonbake("face", "refine", write_image("banded.png", banded), "-o", "smooth.png")
    smooth = read_image("smooth.png")[..., 0]
    share = rms(smooth - fine_map) / rms(banded / 255 - fine_map)
    print(f"{share:.3f} of the error is left")
    assert share <= 0.5
    assert np.abs(smooth * 255 - banded).max() <= 0.51


def test_refine_finds_the_bands_in_a_deeper_file_and_leaves_a_fine_map_alone(toonbake):
    x, y = centres(300)
    fine = 0.1 + (x + y / 3) / 500
    toonbake("face", "refine", write_image("a.png", to_codes(np.round(fine * 63) / 63, np.uint16)),
             "-o", "b.exr")
    assert rms(read_image("b.exr")[..., 0] - fine) < 0.1 / 63
    toonbake("face", "refine", write_image("a.png", to_codes(fine, np.uint16)), "-o", "b.png")
    assert np.abs(read_image("b.png")[..., 0] - fine).max() < 0.0005


@pytest.mark.parametrize("target", TARGETS)
def test_refine_converts_between_targets(toonbake, target):
    folder = write_set("masks", face_masks(160))
    for name in {"linear", target}:
        toonbake("face", "bake", folder, "-o", f"{name}.png", "--target", name)
    toonbake("face", "refine", "linear.png", "-o", "there.png", "--target", target)
    assert read_tag("there.png")["target"] == target
    assert np.abs(read_image("there.png") - read_image(f"{target}.png")).max() < 0.0005
    write_image("untagged.png", read_codes("there.png"))
    toonbake("face", "refine", "untagged.png", "-o", "back.png", "--from", target, "--target",
             "linear")
    linear = read_image("linear.png")
    steep = np.abs(linear - 0.5) < 0.4  # nearer the ends, some curves are too flat for 16 bits
    assert np.abs(read_image("back.png") - linear)[steep].max() < 0.001


def test_refine_keeps_the_other_channels_and_resizes(toonbake):
    texture = np.random.default_rng(1).integers(0, 256, (128, 256, 4), np.uint8)
    texture[..., 3] = np.arange(256)
    write_image("a.png", texture)
    toonbake("face", "refine", "a.png", "-o", "b.png", "--from", "starrail")
    assert np.array_equal(read_codes("b.png")[..., :3], texture[..., :3].astype(int) * 257)
    toonbake("face", "refine", "a.png", "-o", "b.png", "--from", "starrail", "--size", "auto")
    assert read_codes("b.png").shape in [(8, 16, 4), (16, 32, 4), (32, 64, 4), (64, 128, 4)]


@pytest.mark.parametrize("target", TARGETS)
def test_a_map_is_cut_back_into_its_masks(toonbake, target):
    masks = face_masks(160)
    toonbake("face", "bake", write_set("masks", masks), "-o", "map.png", "--target", target,
             "--ends", "painted")
    toonbake("face", "masks", "map.png", "-o", "cut")
    toonbake("face", "masks", "map.png", "-o", "left", "--other-side", "--count", 4)
    for i, mask in enumerate(masks):
        assert np.array_equal(read_codes(f"cut/{i + 1:02}.png")[..., 0] >= 128, mask >= 128)
    assert np.array_equal(read_codes("left/02.png")[..., 0] >= 128,
                          shader_lit(target, read_image("map.png"), -shows_at(target, 60)))


@pytest.mark.parametrize("target, name", [("linear", "a.png"), ("cosine", "a.tga"),
                                          ("two-sided", "a.png")])
def test_a_packed_map_holds_sixteen_bits_in_bytes(toonbake, target, name):
    words = "face", "bake", write_set("masks", face_masks(160)), "--target", target
    toonbake(*words, "-o", "deep.png")
    toonbake(*words, "-o", name, "--depth", "packed")
    deep, packed = read_codes("deep.png"), read_codes(name)
    assert packed.dtype == np.uint8
    sides = 2 if target == "two-sided" else 1
    assert np.array_equal(256 * packed[..., :sides].astype(int) + packed[..., 2:],
                          deep[..., :sides])
    assert np.array_equal(packed[..., 1], deep[..., sides - 1] >> 8)
    for source in ("deep.png", name):
        toonbake("face", "refine", source, "-o", f"{source}.exr")
    assert np.array_equal(read_image("deep.png.exr"), read_image(f"{name}.exr"))
    assert toonbake.json("face", "refine", name, "-o", "b.png")["depth"] == "packed"


def test_packing_is_refused_where_it_cannot_be_read_or_would_lose_a_channel(toonbake):
    words = "face", "bake", write_set("masks", face_masks(64)), "--depth", "packed", "-o", "a.png"
    assert "cannot read a packed" in toonbake(*words, "--target", "liltoon", status=2).stderr
    texture = write_image("texture.png", np.zeros((64, 64, 4), np.uint8))
    assert "other channels" in toonbake(*words, "--into", texture, status=2).stderr


@pytest.mark.parametrize("target, blue", [("hoyotoon", 1), ("starrail", 0), ("primotoon", 0)])
def test_blue_leaves_the_outline_of_a_hoyotoon_face_at_full_width(toonbake, target, blue):
    toonbake("face", "bake", write_set("masks", face_masks(64)), "-o", "a.png", "--target", target)
    assert (read_image("a.png")[..., :3] == [0, 0, blue]).all()


def oval_map(side=256):
    x, y = centres(side)
    inside = np.hypot(x / side - 0.5, y / side - 0.5) < 0.45
    return np.where(inside, 0.05 + 0.8 * x / side + 0.3 * (y / side - 0.5) ** 2, 0)


def codes_of(toonbake, path, *words):
    found = toonbake.json("check", path, "--as", "face", *words, status=None)["findings"]
    return {finding["code"] for finding in found}


def mend(toonbake, path, *words):
    toonbake("face", "refine", path, "-o", path, "--in-place", *words)
    return read_image(path)


@pytest.mark.parametrize("holders", [[3], [0], [1], [0, 1, 3]])
@pytest.mark.parametrize("fault, flags", [(lambda v: v, []), (lambda v: 1 - v, ["--invert"]),
                                          (lambda v: v[:, ::-1], ["--mirror"])])
def test_an_untagged_map_is_mended_in_its_own_channels(toonbake, holders, fault, flags):
    fine = oval_map()
    x, y = centres(256)
    texture = to_codes(np.dstack([x < 90, y < 60, x + y > 300, y > 9]))
    texture[..., holders] = to_codes(fault(fine))[..., None]
    mended = mend(toonbake, write_image("map.png", texture), *flags)
    for channel in range(4):
        if channel in holders:
            assert rms(mended[..., channel] - fine) < 0.5 * rms(to_codes(fine) / 255 - fine)
        else:
            assert np.array_equal(to_codes(mended[..., channel]), texture[..., channel])
    for source in (write_image("first.png", texture), "map.png")[bool(flags):]:
        toonbake("face", "masks", source, "-o", f"{source}.cut", "--count", 3)
        assert np.mean((read_image(f"{source}.cut/02.png")[..., 0] > 0.5) != (fine > 0.5)) < 0.003


def test_a_conversion_loses_no_channel_and_no_side(toonbake):
    fine = to_codes(oval_map())
    x, _ = centres(256)
    other = to_codes(x < 90)
    write_image("map.png", np.dstack([other, other, other, fine]))
    refusal = toonbake("face", "refine", "map.png", "-o", "map.png", "--in-place", "--target",
                       "cosine", status=3)
    assert "other data" in refusal.stderr
    assert (mend(toonbake, "map.png", "--target", "hoyotoon")[..., 2] == other / 255).all()
    write_image("grey.png", np.dstack([fine] * 3))
    assert "copy of R" in toonbake("face", "masks", "grey.png", "--from", "liltoon", "-o", "cut",
                                   status=3).stderr
    write_image("two.png", np.dstack([fine, np.roll(fine[:, ::-1], 40, 1), 0 * fine]))
    assert "mirror images" in toonbake("face", "refine", "two.png", "--from", "two-sided",
                                       "--target", "linear", "-o", "one.png", status=3).stderr


@pytest.mark.parametrize("block", [1, 2, 4, 8])
def test_smoothing_clears_the_stairs_of_hard_masks_and_of_enlarging(toonbake, block):
    x, y = centres(512 // block)
    along = (np.floor(x + 0.3 * y) if block == 1 else x + 0.3 * y) * block / 700
    fine = (centres(512)[0] + 0.3 * centres(512)[1]) / 700
    jagged = 0.02 + along.repeat(block, 0).repeat(block, 1) + centres(512)[1] * 1e-6
    write_image("map.png", to_codes(jagged, np.uint16))
    assert codes_of(toonbake, "map.png") & {"face-stairs", "face-banding"}
    smooth = mend(toonbake, "map.png", "--smooth", "auto")[..., 0]
    assert not codes_of(toonbake, "map.png") & {"face-stairs", "face-banding"}
    assert np.std((smooth - fine)[32:-32, 32:-32]) * 700 < 0.2


def test_seamless_ends_stop_the_pop_and_leave_the_middle_alone(toonbake):
    x, _ = centres(256)
    popping = np.clip((x - 40) / 176, 0, 1)
    write_image("map.png", to_codes(popping, np.uint16))
    assert "face-flip-jump" in codes_of(toonbake, "map.png")
    mended = mend(toonbake, "map.png", "--ends", "seamless")
    assert shader_lit("linear", mended, 0).all() and not shader_lit("linear", mended, 179.999).any()
    assert np.abs(mended[..., 0] - popping)[np.abs(popping - 0.5) < 0.37].max() < 0.002
    assert "face-flip-jump" not in codes_of(toonbake, "map.png")


def test_cut_edges_are_anti_aliased(toonbake):
    x, y = centres(200)
    along = x * 0.96 + y * 0.28
    toonbake("face", "masks", write_image("map.png", to_codes(along / 260, np.uint16)), "-o", "cut",
             "--count", 3)
    errors = read_image("cut/02.png")[..., 0] - coverage(along - 130)
    assert np.abs(errors)[1:-1, 1:-1].max() < 0.06


def test_same_bytes_at_any_thread_count(toonbake):
    toonbake("face", "bake", write_set("masks", face_masks(400)), "-o", "a.png", "--depth", 8)
    toonbake.same_at_any_thread_count("face", "refine", "a.png", "--size", "auto", output="b.exr")
    cuts = set()
    for threads in (1, 2, 7):
        toonbake("face", "masks", "a.png", "-o", "cut", "--threads", threads)
        cuts.add(b"".join(path.read_bytes() for path in sorted(Path("cut").iterdir())))
    assert len(cuts) == 1


@pytest.mark.parametrize("verb", ["refine", "masks"])
def test_bad_maps(toonbake, verb):
    def refused(*words, status=3):
        message = toonbake.refuses("face", verb, "map.png", *words, output="out.png", status=status)
        assert "map.png" in message
        return message

    refused(status=4)
    whole = Path(write_image("map.png", face_masks(64)[3])).read_bytes()
    assert "alpha" in refused("--from", "starrail")
    for content, cause in [(b"", "empty"), (whole[:90], "cut off"), (b"text", "not an image")]:
        Path("map.png").write_bytes(content)
        assert cause in refused()
