"""Packing, unpacking and inspecting lightmaps."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pictures import read_codes, read_tag, to_codes, write_image
from psd_files import Layer, write_psd

IDS = np.array([0, 0.3, 0.5, 0.7, 1])


def noise(seed, kind=np.uint8, size=(20, 300)):
    return to_codes(np.random.default_rng(seed).random(size), kind)


def pack(toonbake, *words):
    toonbake("lightmap", "pack", *words, "-o", "map.png")
    return read_codes("map.png")


def test_sources_go_to_their_roles_and_colour_under_zero_alpha_stays(toonbake):
    write_image("grey.png", noise(1))
    write_image("colour.tga", np.dstack([noise(2), noise(3), noise(4)]))
    packed = pack(toonbake, "--specular", "grey.png", "--shape", "colour.tga:G", "--material",
                  "hard")
    assert np.array_equal(packed, np.dstack([noise(1), 0 * noise(1) + 128, noise(3), 0 * noise(1)]))
    assert read_tag("map.png").items() >= {"kind": "lightmap", "layout": "genshin"}.items()
    assert not {"srgb", "gamma"} & set(Image.open("map.png").info)


def test_material_ids_snap_by_range(toonbake):
    codes = np.arange(256, dtype=np.uint8)[None]
    write_image("ids.png", codes)
    snapped = pack(toonbake, "--material", "ids.png")[..., 3]
    expected = 255 * IDS[np.searchsorted([51, 102, 153, 204], codes, side="right")]
    assert np.abs(snapped - expected).max() <= 0.501 and len(np.unique(snapped)) == 5
    assert toonbake.json("lightmap", "pack", "--material", "ids.png", "-o",
                         "a.png")["snapped"] == 251
    assert np.array_equal(pack(toonbake, "--material", "ids.png", "--materials", "plain")[..., 3],
                          codes)
    assert np.array_equal(pack(toonbake, "--lines", "ids.png")[..., 3], codes)
    assert read_tag("map.png")["layout"] == "ilm"


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
@pytest.mark.parametrize("layout, flags", [("ilm", []), ("genshin", ["--materials", "plain"])])
def test_unpack_then_pack_gives_the_same_values(toonbake, kind, layout, flags):
    lightmap = np.dstack([noise(seed, kind) for seed in range(4)])
    toonbake("lightmap", "unpack", write_image("in.png", lightmap), "--layout", layout, "-o",
             "parts")
    last = "lines" if layout == "ilm" else "material"
    for channel, role in enumerate(["specular", "shadow", "shape", last]):
        assert np.array_equal(read_codes(f"parts/{role}.png")[..., 0], lightmap[..., channel])
    assert np.array_equal(pack(toonbake, "parts", *flags), lightmap)


def stripes(ids, side=128):
    return np.tile(np.array(ids, np.uint8).repeat(-(-side // len(ids)))[:side], (side, 1))


EIGHT = stripes(range(0, 256, 32))


@pytest.mark.parametrize("alpha, flags", [(EIGHT, ["--materials", "starrail"]), (EIGHT, []),
                                          (stripes([0, 77, 255]), ["--materials", "ordered"]),
                                          (noise(9, size=(128, 128)), [])])
def test_a_round_trip_keeps_every_id_and_line_with_or_without_tags(toonbake, alpha, flags):
    lightmap = np.dstack([noise(seed, size=alpha.shape) for seed in range(3)] + [alpha])
    toonbake("lightmap", "pack", write_image("bare.png", lightmap), *flags, "-o", "tagged.png")
    for name in ("bare", "tagged"):
        toonbake("lightmap", "unpack", f"{name}.png", "-o", name)
        assert np.array_equal(pack(toonbake, name), lightmap)
    assert Path("map.png").read_bytes() == Path("tagged.png").read_bytes()
    for part in Path("tagged").iterdir():
        write_image(part, read_codes(part))
    assert np.array_equal(pack(toonbake, "tagged"), lightmap)


def test_eight_painted_ids_stay_eight(toonbake):
    write_image("ids.png", EIGHT)
    assert np.array_equal(pack(toonbake, "--material", "ids.png")[..., 3], EIGHT)
    assert read_tag("map.png")["materials"] == "starrail"


def test_naming_the_materials_mends_strays_and_soft_edges_in_place(toonbake):
    y, x = np.mgrid[:96, :96]
    cover = np.clip((30 - np.hypot(x - 48, y - 48)) / 3 + 0.5, 0, 1)
    alpha, meant = to_codes(cover), to_codes(to_codes(cover) >= 128)
    alpha[:6, :6], meant[:6, :6] = 140, 128
    colours = [noise(seed, size=alpha.shape) for seed in range(3)]
    write_image("map.png", np.dstack([*colours, alpha]))
    assert np.array_equal(pack(toonbake, "map.png", "--in-place", "--materials", "genshin"),
                          np.dstack([*colours, meant]))


def test_a_channel_saved_in_another_format_is_not_left_neutral(toonbake):
    toonbake("lightmap", "unpack", write_image("in.png", np.dstack([EIGHT] * 4)), "-o", "parts")
    Image.open("parts/shadow.png").save("parts/shadow.tif")
    assert np.array_equal(pack(toonbake, "parts")[..., 1], EIGHT)
    Path("parts/shadow.png").unlink()
    assert "shadow.tif" in toonbake("lightmap", "pack", "parts", "-o", "a.png", status=3).stderr


def test_one_channel_of_a_lightmap_changes_alone(toonbake):
    lightmap = np.dstack([noise(seed) for seed in range(4)])
    write_image("map.png", lightmap)
    toonbake("lightmap", "pack", "map.png", "--shadow", 1, "-o", "map.png", status=2)
    lightmap[..., 1] = 255
    assert np.array_equal(pack(toonbake, "map.png", "--shadow", 1, "--in-place"), lightmap)


def test_psd_layers_by_role_or_name_lie_over_the_neutral_value(toonbake):
    stroke = np.array([[[0, 255], [0, 51], [0, 0]]], np.uint8)
    write_psd("map.psd", [Layer("Shadow ", stroke, hidden=True), Layer("material", stroke),
                          Layer("光: 1", np.array([[1, 2, 3]], np.uint8))], (3, 1))
    assert pack(toonbake, "map.psd", "--shape", "map.psd:光: 1")[0].T.tolist() == [
        [0, 0, 0], [0, 102, 128], [1, 2, 3], [0, 255, 255]]
    assert "'material'" in toonbake.refuses("lightmap", "pack", "--shape", "map.psd:materail",
                                            output="a.png", status=3)


def test_sizes_must_agree_unless_one_is_given(toonbake):
    write_image("small.png", np.array([[0, 255]], np.uint8))
    write_image("large.png", noise(1))
    words = "--material", "small.png", "--shadow", "large.png"
    assert "--size" in toonbake.refuses("lightmap", "pack", *words, output="a.png", status=3)
    packed = pack(toonbake, *words, "--size", "300x20")
    assert np.array_equal(packed[..., 1], noise(1)) and set(packed[..., 3].ravel()) == {0, 255}


def test_a_manifest_gives_numbers_and_paths_from_its_own_folder(toonbake):
    Path("art").mkdir()
    write_image("art/grey.png", noise(1))
    Path("art/toonbake.json").write_text(json.dumps({"steps": [
        {"command": "lightmap pack", "shadow": "grey.png", "shape": 0.2, "output": "map.png"}]}))
    toonbake("build", "art/toonbake.json")
    write_image("art/grey.png", noise(2))
    toonbake("build", "art/toonbake.json")
    packed = read_codes("art/map.png")
    assert np.array_equal(packed[..., 1], noise(2)) and (packed[..., 2] == 51).all()


def test_inspect_lists_levels_through_noise_and_their_bands(toonbake):
    lightmap = np.zeros((50, 256, 4), np.uint8)
    lightmap[..., 1] = np.arange(256)
    lightmap[:10, :, 2] = 200
    jitter = np.random.default_rng(1).choice([-1, 0, 0, 0, 1], (50, 256))
    lightmap[..., 3] = np.clip(np.array([0, 77, 128, 179, 255]).repeat(10)[:, None] + jitter, 0,
                               255)
    write_image("in.png", lightmap)
    found = toonbake.json("lightmap", "inspect", "in.png")
    red, green, blue, alpha = found["channels"]
    assert [level["code"] for level in red["levels"]] == [0]
    assert green["levels"] == [] and green["other_texels"] == 50 * 256
    assert [(level["code"], level["texels"]) for level in blue["levels"]] == [(0, 10240),
                                                                              (200, 2560)]
    assert [(level["code"], level["band"], level["night_band"]) for level in alpha["levels"]] == [
        (0, 0, 5), (77, 3, 8), (128, 2, 7), (179, 4, 9), (255, 1, 6)]
    assert [material["texels"] for material in found["materials"]] == 5 * [2560]
    ordered = toonbake.json("lightmap", "inspect", "in.png", "--materials", "ordered")
    assert [material["band"] for material in ordered["materials"]] == [4, 3, 2, 1, 0]
    assert "metal: band 2" in toonbake("lightmap", "inspect", "in.png").stdout
    assert "band" not in toonbake("lightmap", "inspect", "in.png", "--layout", "ilm").stdout


def test_same_bytes_at_any_thread_count(toonbake):
    write_image("a.png", noise(1, size=(400, 300)))
    words = "lightmap", "pack", "--shadow", "a.png", "--material", "a.png"
    toonbake.same_at_any_thread_count(*words, output="map.png")
    results = set()
    for threads in (1, 2, 7):
        toonbake("lightmap", "unpack", "map.png", "-o", "parts", "--threads", threads)
        results.add((toonbake("lightmap", "inspect", "map.png", "--threads", threads).stdout,
                     Path("parts/shadow.png").read_bytes()))
    assert len(results) == 1


@pytest.mark.parametrize("words, status, cause", [
    ("--shadow colour.png", 3, ":r"), ("--shadow 128", 2, "0 to 1"),
    ("--material metl", 2, "'metal'"), ("--layout ilm --material 1", 2, "--layout"),
    ("--shadow missing.png", 4, "missing.png"), ("--shape empty.png", 3, "empty.png"),
    ("--shape cut.png", 3, "cut.png"), ("empty.png", 3, "empty.png"), ("folder", 3, "shadow"),
    ("--shadow cut.psd:a", 3, "cut.psd")])
def test_bad_input_is_named(toonbake, words, status, cause):
    write_image("colour.png", np.dstack([noise(1), noise(2), noise(3)]))
    Path("empty.png").touch()
    Path("cut.png").write_bytes(Path("colour.png").read_bytes()[:99])
    Path("cut.psd").write_bytes(b"8BPS\0\1")
    Path("folder").mkdir()
    assert cause in toonbake.refuses("lightmap", "pack", *words.split(), output="a.png",
                                     status=status)


def test_another_kind_of_asset_is_refused(toonbake):
    toonbake("lut", "specular", "-o", "lut.png")
    assert "'lut'" in toonbake("lightmap", "inspect", "lut.png", status=3).stderr
    toonbake("lightmap", "unpack", "lut.png", "-o", "parts", status=3)
    assert not Path("parts").exists()
