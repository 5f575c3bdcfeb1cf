"""The preview of a whole character: roles, looks, patterns, bound textures and scale."""
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import unity_projects as unity
from gltf_files import Gltf
from pictures import linear_to_srgb, read_codes, read_image, write_image
from pmx_files import pmx_material, pmx_vertex, write_pmx
from preview_scenes import box, centre, colored, flat_map, manifest, model, quad, render, sphere

RED, GREEN, WHITE = [1, 0, 0], [0, 1, 0], [1, 1, 1]


def two_cards(path="model.glb", **names):
    return model(path, **{name: quad(1, (x, 0, 0)) for name, x in names.items()})


def both(picture):
    return picture[8, [4, 12], :3].round(3).tolist()


def test_material_keys_take_patterns_that_may_match_nothing(toonbake):
    two_cards(Ann_Top=-1, Ann_Hat=1)
    keys = {"*_top": {"base-color": "#f00"}, "Bob_*": {"base-color": "#00f"}}
    assert both(render(toonbake, materials=keys)) == [RED, WHITE]
    message = toonbake.refuses("preview", manifest(materials={"Bob_*": {"rimm": 1}}),
                               output="a.png", status=3)
    assert '"rim"' in message


def test_a_role_can_be_given_and_then_names_its_parts(toonbake):
    two_cards(one=-1, two=1)
    keys = {"one": {"role": "hair"}, "role:hair": {"base-color": "#0f0"}}
    assert both(render(toonbake, materials=keys)) == [GREEN, WHITE]
    assert both(render(toonbake, materials=keys, role="hair", only=True)) == [GREEN, GREEN]
    assert both(render(toonbake, materials=keys, role=["eyes", "hair"], only=True)) == [GREEN] * 2
    close = render(toonbake, materials=keys, focus="hair", zoom=2)
    assert both(close) == [GREEN, GREEN]


def test_a_face_map_needs_a_face(toonbake):
    message = toonbake.refuses("preview", model(ball=sphere()), "--face-map", flat_map("map", 0),
                               output="a.png", status=3)
    assert "face" in message and "--assign" in message


def test_a_face_map_goes_on_the_face_alone(toonbake):
    two_cards(one=-1, two=1)
    shadow = render(toonbake, materials={"two": {"role": "face"}},
                    **{"face-map": flat_map("dark", 0), "pass": "shadow"})
    assert shadow[8, [4, 12], 0].tolist() == [1, 0]


def one_piece_figure():
    """A red head with a nose and a blue body, in one primitive with no name to go by."""
    head, body = sphere(0.11), box((-0.2, 0, -0.1), (0.2, 1.35, 0.1), cuts=4)
    x, y, z = head["NORMAL"].T
    nose = 0.025 * np.exp(-(x / 0.1) ** 2 - ((y + 0.25) / 0.15) ** 2) * (z > 0)
    head["POSITION"] = head["POSITION"] + np.c_[0 * x, 1.5 + 0 * x, nose]
    joined = {name: np.concatenate([head[name], body[name]])
              for name in ("POSITION", "NORMAL", "TEXCOORD_0")}
    colors = np.repeat([[1, 0, 0, 1], [0, 0, 1, 1]], [len(x), len(body["NORMAL"])], 0)
    faces = np.concatenate([head["indices"], body["indices"] + len(x)])
    return model(**{"1": {**joined, "indices": faces, "COLOR_0": np.float32(colors)}})


def test_roles_pick_triangles_within_one_material(toonbake):
    one_piece_figure()
    face = render(toonbake, size=32, role="face", only=True)
    assert face[..., 0].max() == pytest.approx(1) and not face[..., 2].any()
    assert face[..., 3].mean() > 0.4
    lit = render(toonbake, size=64, light=[0, 0],
                 **{"face-map": flat_map("dark", 0), "pass": "shadow"})
    assert lit[[6, 40], 32].tolist() == [[0, 0, 0, 1], [1, 1, 1, 1]]


def test_a_pmx_face_takes_the_shade_of_its_toon_texture(toonbake):
    write_image("toon.png", np.uint8([[[255] * 3] * 4] * 4 + [[[240, 200, 180]] * 4] * 4))
    corners = [pmx_vertex([x, y, 0]) for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    write_pmx("card.pmx", {"vertices": corners, "corners": [0, 1, 2, 0, 2, 3],
                           "textures": [{"name": "toon.png"}],
                           "materials": [pmx_material("card", 6, maps=[-1, -1, 0, 0])]})
    toonbake("preview", "card.pmx", "--part", "card", "--face-map", flat_map("dark", 0),
             "--size", 16, "-o", "out.png")
    assert_allclose(centre(read_codes("out.png")), [240, 200, 180], atol=1)


def pmx_layers(near, far, textures=()):
    """Two cards, of which the far one comes later in the file."""
    corners = [pmx_vertex([x, y, z], uv=((x + 1) / 2, (1 - y) / 2)) for z in (0, 1)
               for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    return write_pmx("layers.pmx", {
        "vertices": corners, "corners": [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
        "textures": [{"name": name} for name in textures],
        "materials": [pmx_material(name, 6, ambient=[0] * 3, **members)
                      for name, members in (("near", near), ("far", far))]})


@pytest.mark.parametrize("alpha", [0.98, 0.999])
def test_a_pmx_alpha_that_is_only_a_switch_hides_what_is_behind(toonbake, alpha):
    path = pmx_layers({"diffuse": [2, 0, 0, alpha]}, {"diffuse": [0, 2, 0, alpha]})
    assert_allclose(render(toonbake, path, model="unlit")[8, 8], [*RED, 1], atol=1e-5)


@pytest.mark.parametrize("alphas, mode, shown", [([51] * 8, "blend", 0.2),
                                                 ([0, 51] + [255] * 6, "cutout", 1)])
def test_a_pmx_texture_that_is_mostly_see_through_blends(toonbake, alphas, mode, shown):
    write_image("veil.png", np.uint8([[[255, 0, 0, alpha] for alpha in alphas]]))
    path = pmx_layers({"diffuse": [2, 2, 2, 1], "maps": [0, -1, 0, 1]}, {"diffuse": [0, 2, 0, 1]},
                      ["veil.png"])
    assert toonbake.json("inspect", path)["materials"][0]["alpha"] == mode
    assert_allclose(render(toonbake, path, model="unlit")[8, 8], [shown, 1 - shown, 0, 1],
                    atol=1e-4)


def toon_texture(name, shade):
    write_image(name, np.uint8([[[255] * 3] * 4] * 4 + [[shade] * 4] * 4))
    return {"name": name}


@pytest.mark.parametrize("face, neck, expected", [
    ([255, 255, 255], [240, 200, 180], [240, 200, 180]),
    ([254, 250, 250], [240, 200, 180], [240, 200, 180]),
    ([250, 230, 230], [240, 200, 180], [250, 230, 230]),
    ([255, 255, 255], [255, 255, 255], 255 * linear_to_srgb(np.array([0.86, 0.66, 0.64])))])
def test_a_face_whose_shade_would_not_show_takes_the_necks(toonbake, face, neck, expected):
    corners = [pmx_vertex([x + place, y, 0]) for place in (-1, 1)
               for x, y in ((-1, -1), (-1, 1), (1, 1), (1, -1))]
    write_pmx("cards.pmx", {
        "vertices": corners, "corners": [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
        "textures": [toon_texture("one.png", face), toon_texture("two.png", neck)],
        "materials": [pmx_material(name, 6, maps=[-1, -1, 0, 0], toon=i)
                      for i, name in enumerate(("one", "two"))]})
    keys = {"one": {"role": "face", "face-map": flat_map("dark", 0)}, "two": {"role": "skin"}}
    shade = render(toonbake, "cards.pmx", materials=keys)[8, 4, :3]
    assert_allclose(255 * linear_to_srgb(shade), expected, atol=1)
    keys["one"]["shadow-color"] = "#fff"
    assert_allclose(render(toonbake, "cards.pmx", materials=keys)[8, 4, :3], 1, atol=1e-3)


def test_a_ramp_that_ships_for_the_face_alone_has_its_shade_at_the_dark_end(toonbake):
    figure = unity.write_figure("Assets/Rin/Rin.fbx")
    unity.write_texture("Assets/Rin/Rin_Face_Color.png", np.full((8, 8, 3), 255))
    unity.write_texture("Assets/Rin/Rin_Face_Ramp.png", unity.ramp(1, rows=4))
    shade = centre(render(toonbake, figure, role="face", only=True, size=32,
                          **{"face-map": flat_map("dark", 0)}))
    assert_allclose(255 * linear_to_srgb(shade), unity.ramp(1)[0, 0], atol=1)


GENSHIN_SKIN, GENSHIN_SOFT = 1, 3


@pytest.mark.parametrize("one, two, band", [
    ({"role": "cloth"}, {"role": "skin"}, GENSHIN_SOFT),
    ({"role": "hair"}, {"role": "skin"}, GENSHIN_SOFT),
    ({"role": "eyes"}, {"role": "skin"}, GENSHIN_SKIN),
    ({"role": "skin"}, {"role": "cloth"}, GENSHIN_SKIN),
    ({"role": "cloth", "band": 2}, {"role": "skin"}, 2),
    ({"role": "hair", "ramp": "own.exr"}, {"role": "skin"}, GENSHIN_SKIN),
    ({"role": "cloth"}, {"role": "cloth"}, GENSHIN_SKIN)])
def test_with_no_lightmap_the_role_chooses_the_band(toonbake, one, two, band):
    two_cards(one=-1, two=1)
    greys = np.repeat(np.arange(10, dtype=np.float32) / 10, 2)
    for name in ("atlas.exr", "own.exr"):
        write_image(name, np.tile(greys[:, None, None], (1, 256, 3)))
    picture = render(toonbake, ramp="atlas.exr", light=[180, 0], materials={"one": one, "two": two})
    assert_allclose(picture[8, 4, :3], band / 10, atol=1e-3)


@pytest.mark.parametrize("azimuth", [90, -90])
def test_a_face_in_another_uv_tile_reads_its_map_as_in_the_first(toonbake, azimuth):
    model(card=quad(TEXCOORD_0=quad()["TEXCOORD_0"] * 0.9 + [2.05, -0.95]))
    write_image("map.png", np.uint8(np.tile(np.linspace(0, 255, 64), (64, 1))))
    lit = render(toonbake, size=32, light=[azimuth, 0], part="card",
                 **{"face-map": "map.png", "pass": "shadow"})
    assert lit[16, 2:30, 0].round().tolist()[::np.sign(azimuth)] == [0] * 14 + [1] * 14


def test_a_hidden_part_can_be_shown_again(toonbake):
    model(materials={"card": colored(*RED, 1)}, wall=quad(), card=quad(0.5, (0, 0, 0.5)))
    assert centre(render(toonbake, hide="card")).tolist() == WHITE
    assert centre(render(toonbake, hide="card", materials={"card": {"hidden": False}}))[1] == 0


@pytest.mark.parametrize("order", [1, -1])
def test_the_heads_frame_does_not_come_from_its_last_material(toonbake, order):
    ball = sphere()
    front = ball["POSITION"][ball["indices"].reshape(-1, 3)].mean(1)[:, 2] > -0.7
    gltf = Gltf()
    halves = [gltf.primitive(**{**ball, "indices": ball["indices"].reshape(-1, 3)[side].ravel()},
                             material=gltf.add("materials", {"name": name}))
              for name, side in (("a", front), ("b", ~front))]
    gltf.add_mesh(*halves[::order], name="thing")
    gltf.save("model.glb")
    keys = {"part": "thing", "face-map": flat_map("half", 0.5), "pass": "shadow"}
    assert [centre(render(toonbake, light=[a, 0], **keys))[0] for a in (20, 160)] == [1, 0]


@pytest.mark.parametrize("channel", [0, 3])
def test_an_untagged_face_map_is_read_from_the_channel_that_holds_it(toonbake, channel):
    texels = np.full((64, 64, 4), [0, 0, 0, 255], np.uint8)
    texels[..., channel] = np.linspace(0, 255, 64)
    model(card=quad())
    lit = render(toonbake, size=32, light=[90, 0], part="card",
                 **{"face-map": str(write_image("map.png", texels)), "pass": "shadow"})
    assert lit[16, 2:30, 0].round().tolist() == [0] * 14 + [1] * 14


def test_the_picture_is_the_same_at_any_scale(toonbake):
    def picture(scale):
        near = sphere(0.3 * scale, COLOR_0=(1, 0.5, 0.5, 1))
        near["POSITION"] = near["POSITION"] + [0, 0, 0.6 * scale]
        model(near=near, far=sphere(0.7 * scale, COLOR_0=(1, 0.5, 0.5, 1)))
        return render(toonbake, size=96, model="ramp", outline="hull", edges="sobel",
                      materials={"*": {"depth-rim": 0.5}}, **{"outline-width": 2})
    assert np.abs(picture(1) - picture(1 / 128)).max() < 0.02


def test_a_folder_stands_for_its_model(toonbake):
    Path("ann").mkdir()
    model("ann/ann.glb", materials={"card": colored(*RED, 1)}, card=quad())
    toonbake("preview", "ann", "-o", "out.png", "--size", 16)
    assert centre(read_image("out.png")).tolist() == RED


def test_a_look_sets_defaults_that_a_material_can_change(toonbake):
    model(card=quad())
    ramp = np.broadcast_to((np.arange(256) + 0.5)[:, None] / 256, (2, 256, 3))
    keys = {"ramp": str(write_image("ramp.exr", np.float32(ramp))), "light": [120, 0]}
    for look, u in ("genshin", 0.5), ("starrail", 0.625):  # h = 0.25
        assert_allclose(centre(render(toonbake, look=look, **keys)), u, atol=1e-3)
    straight = {"*": {"ramp-curve": "straight"}}
    assert_allclose(centre(render(toonbake, look="starrail", materials=straight, **keys)), 0.25,
                    atol=1e-3)


def test_the_guilty_gear_look_multiplies_by_drawn_lines(toonbake):
    model(card=quad())
    card = {"detail-map": flat_map("detail", 0.25), "lines-color": "#000"}
    assert_allclose(centre(render(toonbake, look="guilty-gear", materials={"*": card})), 0.25,
                    atol=1e-3)


def test_a_decal_leaves_what_is_under_its_middle_grey(toonbake):
    model(materials={"wall": colored(*RED, 1)}, wall=quad(), card=quad(0.5, (0, 0, 0.5)))
    for code, left in (128, 1), (0, 0):
        write_image("decal.png", np.full((2, 2), code, np.uint8))
        card = {"base-map": "decal.png", "decal": True, "alpha": "blend", "hidden": False}
        assert_allclose(centre(render(toonbake, materials={"card": card})), [left, 0, 0], atol=2e-3)


def test_a_focus_on_what_is_not_drawn_is_refused(toonbake):
    message = toonbake.refuses("preview", two_cards(one=-1, two=1), "--part", "one", "--only",
                               "--focus", "two", output="a.png", status=2)
    assert "nothing to frame" in message
