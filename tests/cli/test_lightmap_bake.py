"""`lightmap bake`, against closed forms and on a doll."""
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import dolls
from pictures import rms
from shadow_scenes import SQUARE, ball, beside_ball, floor_places, quad, under_roof, write

SIZE = 96
X, Z = floor_places(SIZE)
ROOF = (-0.5, 0.5), (-0.4, 0.3), 0.2
WHITE = np.full((4, 4, 4), 255)


def read(path):
    image = Image.open(path)
    return np.asarray(image) / (255 if image.mode in ("L", "RGBA") else 65535)


def bake(toonbake, model, *words, part="floor"):
    toonbake("lightmap", "bake", model, "--part", part, "--size", SIZE, "-o", "map.png", *words)
    return read("map.png")


def occlusion(toonbake, model, *words, distance=10):
    return bake(toonbake, model, "--map", "occlusion", "--distance", distance, *words)


@pytest.mark.parametrize("scale", [1, 0.001, 1000])
def test_occlusion_beside_a_ball_at_any_scale(toonbake, scale):
    model = write("a.glb", scale=scale, floor=quad(), ball=ball(0.5, 0.45))
    baked = occlusion(toonbake, model, distance=10 * scale)
    assert rms(baked - beside_ball(X, Z, 0.5, 0.45)) < 0.012


def test_occlusion_under_a_roof_that_can_be_hidden_or_out_of_reach(toonbake):
    model = write("a.glb", floor=quad(), roof=quad(*ROOF))
    assert rms(occlusion(toonbake, model) - under_roof(X, Z, *ROOF)) < 0.012
    assert occlusion(toonbake, model, "--hide", "roof").min() == 1
    assert occlusion(toonbake, model, distance=0.19).min() == 1


def test_light_passes_where_a_card_is_cut_out(toonbake):
    card = WHITE.copy()
    card[:, 2:, 3] = 0
    model = write("a.glb", {"roof": card}, floor=quad(), roof=quad(*ROOF))
    assert rms(occlusion(toonbake, model) - under_roof(X, Z, (-0.5, 0), *ROOF[1:])) < 0.012


def test_thickness_of_a_ball_is_its_mean_chord(toonbake):
    """Chords are 2r·cos θ long, and the cosine-weighted mean of cos θ is 2/3."""
    baked = bake(toonbake, write("a.glb", ball=ball(0, 0.3)), "--map", "thickness", "--distance", 1,
                 part="ball")
    assert np.abs(baked - 4 / 3 * 0.3).max() < 0.01


def halves(left_uvs, right_uvs):
    left, right = quad((-1, 0), uvs=left_uvs), quad((0, 1), uvs=right_uvs)
    return {"indices": np.r_[left["indices"], np.add(right["indices"], 4)],
            **{key: np.vstack([left[key], right[key]]) for key in ("POSITION", "TEXCOORD_0")}}


def test_mirrored_halves_keep_only_the_shadow_that_both_have(toonbake):
    roof = (-0.8, 0.3), (-0.5, 0.5), 0.2
    model = write("a.glb", floor=halves(SQUARE * [-1, 1] + [1, 0], SQUARE), roof=quad(*roof))
    out = (X + 1) / 2
    expected = np.maximum(under_roof(out, Z, *roof), under_roof(-out, Z, *roof))
    assert rms(occlusion(toonbake, model) - expected) < 0.012


def test_islands_in_other_tiles_meet_with_no_seam_and_are_padded(toonbake):
    """The halves swap places on the texture, with a gap of a quarter between them."""
    narrow = SQUARE * [0.375, 1]
    model = write("a.glb", floor=halves(narrow + [2.625, -1], narrow), roof=quad(*ROOF))
    baked = bake(toonbake, model, "--distance", 10, "--softness", 1)[..., 1]
    assert np.ptp(baked[:, 0]) > 0.3 and np.abs(baked[:, 0] - baked[:, -1]).max() < 0.02
    assert (baked[:, 36:47] == baked[:, 35:36]).all() and (baked[:, 49:60] == baked[:, 60:61]).all()


def test_the_fixed_shadow_is_one_patch_with_a_narrow_edge(toonbake):
    model = write("a.glb", floor=quad(), ball=ball(0.6, 0.55))
    red, green, blue, _ = np.moveaxis(bake(toonbake, model, "--distance", 10) * 255, 2, 0)
    away = np.hypot(X, Z)
    dark, free = away[green > 0].min(), away[green < 128].max()
    assert 0.3 < dark < free < dark + 4 * 2 / SIZE and free < 0.7
    assert green.max() == 128 and red.max() == blue.max() == 0
    assert (bake(toonbake, model, "--shadow", 0)[..., 1] * 255 == 128).all()


def test_a_doll_is_dark_under_its_fringe_and_not_on_its_cheeks_or_eyes(toonbake):
    dolls.build(dolls.doll(), texture="plain").save("doll.glb")
    toonbake("lightmap", "bake", "doll.glb", "--size", 128, "-o", "map.png")
    baked = (read("map.png") * 255).round()
    shadow, ids = baked[..., 1], baked[..., 3]
    assert shadow[20:30, 28:36].max() == 0 and shadow[62:90, 26:38].min() == 128
    rows = {name: 16 * row + 8 for row, name in enumerate(dolls.COLORS)}
    assert shadow[rows["eyes"], 96] == shadow[rows["mouth"], 96] == 128
    assert ids[64, 32] == ids[rows["hair"], 96] == ids[rows["skin"], 96] == 255
    assert ids[rows["cloth"], 96] == 77


@pytest.mark.parametrize("words, cloth, metal", [
    ((), 77, 128), (("--materials", "starrail"), 32, 128), (("--layout", "ilm"), 255, 255)])
def test_gold_is_metal_and_grain_is_not(toonbake, words, cloth, metal):
    pixels = np.tile([40, 50, 120, 255], (SIZE, SIZE, 1))
    pixels[:, SIZE // 2:] = pixels[10, 10] = 212, 175, 85, 255
    ids = bake(toonbake, write("a.glb", {"floor": pixels}, floor=quad()), *words)[..., 3] * 255
    assert (ids.round() == np.where(X < 0, cloth, metal)).all()


def two_sets():
    return write("a.glb", {"floor": WHITE, "roof": np.full((256, 512, 4), 255)},
                 floor=quad(), roof=quad(*ROOF))


@pytest.mark.parametrize("layout", ["genshin", "ilm"])
def test_pack_takes_the_layers_back(toonbake, layout):
    sets = toonbake.json("lightmap", "bake", two_sets(), "--size", 32, "--layout", layout,
                         "-o", "layers")["sets"]
    assert [each["materials"] for each in sets] == [["floor"], ["roof"]]
    folder = Path(sets[0]["output"])
    assert {"occlusion.png", "thickness.png"} < {path.name for path in folder.iterdir()}
    assert toonbake.json("lightmap", "pack", folder, "-o", "packed.png")["layout"] == layout
    assert (read("packed.png") == read(folder / "lightmap.png")).all()


def test_a_folder_gets_one_map_for_each_set_at_its_own_size(toonbake):
    sets = toonbake.json("lightmap", "bake", two_sets(), "--map", "lightmap", "-o", "maps")["sets"]
    assert [Image.open(each["output"]).size for each in sets] == [(1024, 1024), (512, 256)]
    assert len(list(Path("maps").iterdir())) == 2


def test_what_cannot_be_baked_is_refused_with_the_fix(toonbake):
    message = toonbake("lightmap", "bake", two_sets(), "-o", "map.png", status=3).stderr
    assert "2 texture sets" in message and "--part 'floor'" in message
    bare = quad()
    del bare["TEXCOORD_0"]
    assert "unwrap" in toonbake("lightmap", "bake", write("b.glb", floor=bare), "-o", "map.png",
                                status=3).stderr
    assert not Path("map.png").exists()


def test_a_painted_layer_is_not_baked_over(toonbake):
    words = "lightmap", "bake", write("a.glb", floor=quad()), "--size", 8, "-o", "layers"
    toonbake(*words)
    Image.new("L", (8, 8), 7).save("layers/shadow.png")
    assert toonbake(*words, status=None).returncode != 0
    assert (read("layers/shadow.png") == 7 / 255).all()


@pytest.mark.parametrize("kind", ["lightmap", "occlusion"])
def test_the_same_bytes_on_any_number_of_threads(toonbake, kind):
    dolls.build(dolls.doll(cells=(48, 36)), texture="plain").save("doll.glb")
    toonbake.same_at_any_thread_count("lightmap", "bake", "doll.glb", "--size", 64, "--map", kind,
                                      output="map.png")


def test_a_new_project_shows_its_lightmap_and_passes_its_check(toonbake):
    dolls.build(dolls.doll(), texture="plain").save("doll.glb")
    toonbake("init", ".", "--from", "doll.glb")
    manifest = json.loads(Path("toonbake.json").read_text())
    for step in manifest["steps"]:
        step.update({"size": 128} if step["name"] in ("lightmaps", "preview", "face") else {})
    Path("toonbake.json").write_text(json.dumps(manifest))
    toonbake("build")
    del manifest["preview"]["materials"]
    Path("without.json").write_text(json.dumps(manifest))

    def dark_pixels(project):
        toonbake("preview", project, "--role", "face", "--only", "--pass", "shadow", "--light",
                 "0,0", "--size", 64, "-o", "shadow.png")
        pixels = read("shadow.png")
        return ((pixels[..., 0] < 0.5) & (pixels[..., 3] == 1)).sum()
    assert dark_pixels("toonbake.json") > dark_pixels("without.json") + 200
