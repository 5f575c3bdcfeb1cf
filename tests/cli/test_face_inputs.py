"""One set of masks in every form that artists bring, and the sets that must be refused."""
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from face_sets import centres, face_masks, shader_lit, write_set
from pictures import read_codes, read_image, to_codes, write_image
from psd_files import Layer, write_psd

WIDTH, HEIGHT = 192, 160
MASKS = face_masks(WIDTH, HEIGHT)
X, Y = centres(WIDTH, HEIGHT)
WHITE = np.full_like(MASKS[0], 255)
BLACK = np.zeros_like(WHITE)
REFERENCE = to_codes(np.dstack([X / WIDTH, Y / HEIGHT, X * 0 + 0.6]))
ANGLES = [22.5 * i for i in range(9)]


def bake(toonbake, *words):
    toonbake("face", "bake", *words, "-o", "map.png")
    return read_image("map.png")


@pytest.fixture
def same_map(toonbake):
    def check(*words, masks=MASKS, within=0.002):
        gap = np.abs(bake(toonbake, *words) - bake(toonbake, write_set("plain", masks))).max()
        print(f"gap {gap:.5f}")
        assert gap <= within
    return check


def refused(toonbake, *words, status=3):
    return toonbake.refuses("face", "bake", *words, output="old.png", status=status)


@pytest.mark.parametrize("names", [
    [f"{9 - i:02}" for i in range(9)], [str(i + 3) for i in range(9)], list("ihgfedcba"),
    [f"face_{i + 1:02}" for i in range(9)], [f"shade{i}" for i in range(9)],
    [f"{angle:g}" for angle in ANGLES], [f"{180 - angle:g}" for angle in ANGLES],
    [f"v2_{angle:g}deg" for angle in ANGLES], [f"2048_{i}_顔" for i in range(9)],
    "front a b c side e f g back".split()], ids=lambda names: names[1].encode("ascii", "ignore"))
def test_names(same_map, names):
    same_map(write_set("masks", MASKS, [f"{name}.png" for name in names]))


def test_a_list_of_files_in_any_order(same_map):
    same_map(*np.random.default_rng(2).permutation(sorted(write_set("masks", MASKS).iterdir())))


FORMS = {
    "rgb": lambda m: np.dstack([m] * 3),
    "rgba": lambda m: np.dstack([m] * 3 + [WHITE]),
    "16-bit": lambda m: m.astype(np.uint16) * 257,
    "grey for lit": lambda m: m.astype(np.uint16) * 100,
    "grey for both": lambda m: m.astype(np.uint16) * 120 + 60 * 257,
    "dark strokes": lambda m: np.dstack([BLACK, BLACK, BLACK + 40, 255 - m]),
    "light strokes": lambda m: np.dstack([WHITE, m]),
    "faint strokes": lambda m: np.dstack([BLACK, 255 - m]).astype(np.uint16) * 128,
    "red on black": lambda m: np.dstack([m, BLACK, BLACK]),
}


@pytest.mark.parametrize("form", FORMS)
def test_pixel_forms(same_map, form):
    same_map(write_set("masks", [FORMS[form](mask) for mask in MASKS]))


def test_file_formats_mix(same_map):
    folder = write_set("masks", [MASKS[0], np.dstack([MASKS[1]] * 3), MASKS[2] / np.float32(255)],
                       ["01.tga", "02.BMP", "03.exr"])
    for i in range(3, 9):
        palette = Image.frombytes("P", (WIDTH, HEIGHT), (255 - MASKS[i]).tobytes())
        palette.putpalette([255 - code for code in range(256) for _ in range(3)])
        palette.save(folder / f"{i + 1:02}.png")
    same_map(folder)


def test_an_alpha_of_zero_everywhere_means_nothing(same_map):
    same_map(write_set("masks", [np.dstack([m, m, m, BLACK]) for m in MASKS]))


def test_blank_layers_mean_what_their_set_does(same_map):
    masks = [WHITE, *MASKS[1:8], BLACK]
    for form in ("dark strokes", "light strokes", "grey for lit"):
        same_map(write_set("masks", [FORMS[form](mask) for mask in masks]), masks=masks)
    island = to_codes(np.hypot(X / WIDTH - 0.5, Y / HEIGHT - 0.5) < 0.49)
    masks[0] = island
    same_map(write_set("masks", [np.dstack([mask, island]) for mask in masks]), masks=masks)


def test_mixed_sizes(toonbake):
    small = face_masks(WIDTH // 2, HEIGHT // 2)
    mixed = bake(toonbake, write_set("mixed", [small[i] if i % 2 else MASKS[i] for i in range(9)]))
    gaps = np.abs(mixed - bake(toonbake, write_set("plain", MASKS)))
    assert np.percentile(gaps, 95) < 0.002
    write_image("mixed/04.png", MASKS[3][:, :HEIGHT])
    message = refused(toonbake, "mixed")
    assert "04.png" in message and "01.png" in message and "aspect" in message


@pytest.mark.parametrize("change, flags", [(lambda m: 255 - m, ["--invert"]),
                                           (lambda m: m[:, ::-1], ["--light-side", "left"])])
def test_a_set_that_looks_lit_from_the_left_needs_a_flag(toonbake, same_map, change, flags):
    folder = write_set("masks", [change(mask) for mask in MASKS])
    message = refused(toonbake, folder)
    assert "--light-side left" in message and "--invert" in message
    same_map(folder, *flags)


def test_the_real_set_lit_from_the_left(same_map, corpus):
    masks = [read_codes(path) for path in sorted((corpus / "masks" / "nine-1024").glob("*.png"))]
    same_map(write_set("masks", [mask[:, ::-1] for mask in masks]), "--light-side", "left",
             masks=masks)


def test_a_picture_that_may_be_a_mask_is_not_guessed_at(toonbake, same_map):
    folder = write_set("masks", MASKS)
    (folder / "04.png").rename(folder / "04 final.png")
    same_map(folder)
    (folder / "04 final.png").rename(folder / "side.png")
    assert "side.png is named unlike" in refused(toonbake, folder)
    same_map(folder, "--angles", "even")
    (folder / "side.png").rename(folder / "04.png")
    write_image(folder / "04.tga", MASKS[3])
    assert "04.tga have the same number" in refused(toonbake, folder)


def test_strays_are_skipped_and_named(toonbake, same_map):
    folder = write_set("masks", MASKS)
    toonbake("face", "bake", folder, "-o", folder / "old.png")
    write_image(folder / "untagged.png", to_codes(read_image(folder / "old.png")))
    write_image(folder / "reference.png", REFERENCE)
    write_image(folder / "10.png", REFERENCE[:50])
    write_image(folder / "uv layout.png", to_codes((X % 8 > 4) & (Y % 8 > 2)))
    for name in ("01.png.meta", "Thumbs.db", "._01.png", "out.png"):
        (folder / name).write_text("no image")
    (folder / "backup").mkdir()
    result = toonbake.json("face", "bake", folder, "-o", folder / "out.png", "--force")
    assert len(result["skipped"]) == 10 and [row["angle"] for row in result["masks"]] == ANGLES
    same_map(folder)


@pytest.mark.parametrize("names", [[f"{i + 1:02}" for i in range(9)],
                                   "front aa bb cc side ee ff gg back".split()])
def test_a_mask_in_an_unread_format_is_never_left_out(toonbake, same_map, names):
    folder = write_set("masks", MASKS, [f"{name}.png" for name in names])
    last = folder / f"{names[-1]}.png"
    Image.open(last).save(last.with_suffix(".tif"))
    same_map(folder)
    last.unlink()
    assert f"{names[-1]}.tif" in refused(toonbake, folder)
    Path("toonbake.json").write_text(
        '{"steps": [{"command": "face bake", "input": "masks", "output": "built.png"}]}')
    assert f"{names[-1]}.tif" in toonbake("build", status=3).stderr


def test_a_mask_in_colour_is_read_or_refused(toonbake, same_map):
    folder = write_set("masks", MASKS)
    shade, skin = np.array([150, 60, 80]), np.array([255, 220, 200])
    painted = (shade + (skin - shade) * (MASKS[8][..., None] / 255)) / 255
    write_image(folder / "09.png", to_codes(painted, np.uint16))
    same_map(folder, within=0.004)
    for unclear in (REFERENCE, to_codes(0 * painted + skin / 255), to_codes(painted[:, ::-1])):
        write_image(folder / "09.png", unclear)
        assert "09.png is named as one of the masks" in refused(toonbake, folder)


def test_a_folder_of_documents(same_map):
    folder = write_set("masks", [])
    write_psd(folder / "all.psd", key_layers(), (WIDTH, HEIGHT))
    same_map(folder)
    write_set(folder, MASKS[:3])
    for i, mask in list(enumerate(MASKS))[2:]:
        write_psd(folder / f"{i + 1:02}.psd", [Layer("paint", mask)], (WIDTH, HEIGHT), merged=mask)
    same_map(folder)


def test_a_finished_map_is_no_mask(toonbake):
    finished = to_codes(bake(toonbake, write_set("masks", MASKS)))
    assert "finished face map" in refused(toonbake, write_set("pair", [WHITE, finished]))
    write_image("masks/10.png", finished)
    assert "10.png" in refused(toonbake, "masks")


def test_soft_masks_are_masks(toonbake):
    masks = [WHITE, *(to_codes((X - edge) / 60 + 0.5) for edge in (48, 96, 144)), BLACK]
    values = bake(toonbake, write_set("masks", masks))
    assert np.abs(values[..., 0] * WIDTH - X).max() < 0.3


def test_a_soft_mask_among_hard_ones_needs_no_telling_name(toonbake):
    widths = {"front": 1, "cheek": 1, "side": 24, "rim": 1, "back": 1}
    masks = [to_codes((X - 32 * (i + 1)) / width + 0.5) for i, width in enumerate(widths.values())]
    folder = write_set("masks", masks, [f"{name}.png" for name in widths])
    write_image(folder / "old map.png", to_codes((X - 32) / 128))
    result = toonbake.json("face", "bake", folder, "-o", "map.png")
    assert [Path(row["name"]).stem for row in result["masks"]] == list(widths)


def test_masks_that_are_all_lit_alike_are_refused(toonbake):
    labelled = [np.where((X < 4) & (Y < 4), WHITE, mask // 3) for mask in MASKS]
    assert "lit alike" in refused(toonbake, write_set("masks", labelled))


def test_uneven_numbers_need_angles(toonbake, same_map):
    numbers = [10, 20, 40, 60, 90, 110, 130, 150, 170]
    folder = write_set("masks", MASKS, [f"{number}.png" for number in numbers])
    assert "--angles" in refused(toonbake, folder)
    same_map(folder, "--angles", "even")
    named = bake(toonbake, folder, "--angles", "names")
    assert np.array_equal(named, bake(toonbake, folder, "--angles", str(numbers[::-1])[1:-1]))
    for angle, mask in zip(numbers, MASKS):
        assert np.array_equal(shader_lit("linear", named, angle), mask >= 128)
    for angles in ("0,90,180", "0,1,2,3,4,5,6,7,181", "0,1,2,3,4,5,6,7,7", "odd"):
        assert "--angles" in refused(toonbake, folder, "--angles", angles, status=2)


def test_angles_in_names_must_agree_with_the_areas(toonbake):
    folder = write_set("masks", MASKS[::2], [f"{angle}.png" for angle in (0, 90, 45, 135, 180)])
    assert "90.png is more lit than" in refused(toonbake, folder).replace("\\", "/")


def test_two_sets_in_one_folder_are_refused(toonbake):
    folder = write_set("masks", MASKS + [mask[:, ::-1] for mask in MASKS])
    assert "do not nest" in refused(toonbake, folder, "--light-side", "right")


def key_layers(form=lambda mask: mask):
    return [Layer(f"影 {i + 1}", form(mask), hidden=i % 2 == 1) for i, mask in enumerate(MASKS)]


@pytest.mark.parametrize("name, depth, grey, compression", [
    ("a.psd", 8, False, "rle"), ("a.psd", 16, True, "zip"), ("a.psb", 8, True, "raw"),
    ("a.psb", 32, False, "zip")])
def test_layered_documents(same_map, name, depth, grey, compression):
    layers = [Layer("Background", WHITE), Layer("reference", REFERENCE),
              Layer("keys", children=key_layers(FORMS["light strokes"]))]
    same_map(write_psd(name, layers, (WIDTH, HEIGHT), depth, grey, compression))


def test_layers_beside_a_reference_with_no_group(same_map):
    layers = [Layer("Background", WHITE), *key_layers(FORMS["dark strokes"]),
              Layer("reference", REFERENCE)]
    same_map(write_psd("a.psd", layers, (WIDTH, HEIGHT)))


def test_line_art_and_an_empty_layer_are_no_keys(same_map):
    lines = to_codes(np.abs(np.hypot(X - 120, Y - 70) - 30) < 0.6)
    layers = [*key_layers(FORMS["dark strokes"]), Layer("lines", np.dstack([BLACK, lines])),
              Layer("Layer 1", np.dstack([BLACK, BLACK]))]
    same_map(write_psd("a.psd", layers, (WIDTH, HEIGHT)))


def test_a_small_group_beside_other_layers_and_a_group_for_each_key(same_map):
    layers = [Layer("Background", WHITE), Layer("reference", REFERENCE), Layer("notes", REFERENCE),
              Layer("keys", children=key_layers()[::4])]
    same_map(write_psd("a.psd", layers, (WIDTH, HEIGHT)), masks=MASKS[::4])
    groups = [Layer(name, children=[Layer("dark", BLACK), Layer("lit", WHITE, mask=mask)])
              for name, mask in zip("abcde", MASKS[::2])]
    same_map(write_psd("b.psd", groups, (WIDTH, HEIGHT)), masks=MASKS[::2])


def test_subgroups_masks_and_clipping_make_one_key(same_map):
    keys = key_layers()
    keys[2] = Layer("影 3", children=[Layer("dark", BLACK), Layer("lit", WHITE, mask=MASKS[2])])
    keys[4:5] = [Layer("影 5", BLACK), Layer("lit", np.dstack([WHITE, MASKS[4]]), clipped=True)]
    keys[6].opacity = 0.6
    same_map(write_psd("a.psd", [Layer("keys", children=keys)], (WIDTH, HEIGHT)))


def test_rival_groups_need_layers(toonbake, same_map):
    layers = [Layer("right", children=key_layers()),
              Layer("left", children=key_layers(lambda mask: mask[:, ::-1]))]
    path = write_psd("a.psd", layers, (WIDTH, HEIGHT))
    assert "--layers with one of 'right', 'left'" in refused(toonbake, path)
    assert "'right'" in refused(toonbake, path, "--layers", "rite")
    same_map(path, "--layers", "right")
    both = bake(toonbake, path, "--layers", "right", "--other-layers", "left", "--target",
                "two-sided")
    assert np.abs(both[..., 0] - both[:, ::-1, 1]).max() < 0.002


@pytest.mark.parametrize("content, cause", [(b"", "empty"), (b"text", "not an image"),
                                            (None, "cut off")])
def test_a_bad_mask_is_an_error_and_no_stray(toonbake, content, cause):
    path = write_set("masks", MASKS) / "04.png"
    path.write_bytes(path.read_bytes()[:200] if content is None else content)
    message = refused(toonbake, "masks")
    assert "04.png" in message and cause in message


def test_too_little_to_bake(toonbake):
    assert "absent" in refused(toonbake, "absent", status=4)
    assert "no masks" in refused(toonbake, write_set("empty", []))
    assert "only one mask" in refused(toonbake, write_set("one", MASKS[:1]))
    assert "blank" in refused(toonbake, write_set("blank", [WHITE, BLACK]))
    Path("a.psd").write_bytes(b"8BPS")
    assert "a.psd" in refused(toonbake, "a.psd")


def test_the_limit_of_keys(toonbake):
    x, _ = centres(300, 4)
    folder = write_set("masks", [to_codes(x > 20 + i) for i in range(256)])
    assert (np.diff(bake(toonbake, folder)[0, 20:276, 0]) > 0).all()
    shutil.copy(folder / "01.png", folder / "00.png")
    assert "limit of 256" in refused(toonbake, folder, status=5)
