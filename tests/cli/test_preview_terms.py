"""Each diffuse model and term of the preview, against a value worked out by hand."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from pictures import srgb_to_linear, write_image
from preview_scenes import (centre, colored, direction, flat_map, model, places, quad, render,
                            sphere)

BASE = np.array([0.8, 0.5, 0.25])
GREY = float(srgb_to_linear(128 / 255))  # #808080


@pytest.fixture
def shade(toonbake):
    """The colour of a square seen head on, whose normal is `tilt` degrees toward +X."""
    def run(light, settings, tilt=0, color=None, alpha=1, **keys):
        painted = {"COLOR_0": color} if color else {}
        model(materials={"patch": colored(*BASE, alpha)},
              patch=quad(normal=direction(tilt), **painted))
        settings = {"shadow-color": "#808080", **settings}
        return centre(render(toonbake, light=[light, 0], materials={"patch": settings}, **keys))
    return run


def close(found, expected):
    assert_allclose(found, np.broadcast_to(expected, 3), atol=2e-3)


def smoothstep(t):
    return 3 * t**2 - 2 * t**3


def gradient(name, rows):
    """A ramp whose rows rise from black to these colours, exact at every u but the very ends."""
    u = (np.arange(256) + 0.5) / 256
    return str(write_image(name, np.float32(np.array(rows)[:, None, :] * u[None, :, None])))


def test_toon_follows_mtoon(shade):
    # N.L = 0.5, shifted to 0.25; linearstep(-0.5, 0.5) of that is 0.75.
    close(shade(60, {"shift": -0.25, "toony": 0.5}), BASE * (GREY + 0.75 * (1 - GREY)))
    mapped = {"shift-map": flat_map("shift", 0.25, 0, 0), "shift-scale": -1, "toony": 0.5}
    close(shade(60, mapped), BASE * (GREY + 0.75 * (1 - GREY)))


def test_a_files_own_mtoon_values_are_the_defaults(toonbake):
    toon = {"specVersion": "1.0", "shadeColorFactor": [0.1, 0.2, 0.3], "shadingToonyFactor": 0.5,
            "parametricRimColorFactor": [0, 0, 0.4], "parametricRimFresnelPowerFactor": 2}
    model(materials={"patch": colored(*BASE, 1, extensions={"VRMC_materials_mtoon": toon})},
          patch=quad(normal=direction(60)))
    close(centre(render(toonbake, light=[-30, 0])), (BASE + [0.1, 0.2, 0.3]) / 2 + [0, 0, 0.1])


def test_ramp(shade):
    ramp = {"ramp": gradient("ramp.exr", [[1, 1, 1]]), "ramp-bands": 1}
    close(shade(120, ramp), BASE * 0.5)  # h = 0.25, so u = smoothstep(0.5)
    close(shade(89, {**ramp, "bright": 1.5}), BASE * 1.5)
    close(shade(120, {**ramp, "ramp-mix": 0.5, "dark": 0.8}), BASE * 0.75 * 0.8)
    close(shade(120, {**ramp, "ramp-threshold": 0.49}), BASE)
    close(shade(120, {**ramp, "ramp-threshold": 0.51}), BASE * 0.5)
    close(shade(90, {**ramp, "squared": True}), BASE * 0.5)
    close(shade(120, ramp, color=(1, 0.75, 1, 1)), BASE * smoothstep(0.75))  # h = 0.25 + 0.125
    close(shade(120, ramp, color=(1, 0.5, 1, 1)), BASE * 0.5)
    close(shade(120, ramp, color=(1, 0.25, 1, 1)), BASE * smoothstep(0.25))


def test_ramp_occlusion(shade):
    def under(green, light, **more):
        return shade(light, {"ramp": gradient("ramp.exr", [[1, 1, 1]]), "ramp-bands": 1,
                             "lightmap": flat_map("light", 0, green, 0, 1), **more})
    close(under(0.325, 0), BASE * 0.5)  # ao = 0.5, so u = 0.5 in full light
    close(under(0.1, 0), 0)
    states = {"three-states": True}
    close(under(0.5, np.degrees(np.arccos(-0.75)), **states), BASE * 0.25)  # u = 2h
    close(under(0, 0, **states), 0)
    close(under(1, 180, **states), BASE)


@pytest.mark.parametrize("alpha, day", [(0, 0), (0.3, 3), (0.5, 2), (0.7, 4), (1, 1)])
def test_lightmap_alpha_takes_its_band(shade, alpha, day):
    levels = np.repeat(np.arange(10) / 10, 2)
    write_image("atlas.exr", np.float32(np.broadcast_to(levels[:, None, None], (20, 256, 3))))
    settings = {"ramp": "atlas.exr", "lightmap": flat_map("light", 0, 0.5, 0, alpha)}
    close(shade(150, settings), BASE * day / 10)
    close(shade(150, {**settings, "night": True}), BASE * (day + 5) / 10)


def flat_atlas(bands):
    levels = np.repeat(np.arange(bands) / 10, 2)[:, None, None]
    return str(write_image("atlas.exr", np.float32(np.broadcast_to(levels, (2 * bands, 256, 3)))))


def test_a_material_maps_ids_to_bands_in_its_own_way(shade):
    own = {"ramp": flat_atlas(10), "id-bands": [4, 1, 2, 0, 3]}
    close(shade(150, {**own, "lightmap": flat_map("soft", 0, 0.5, 0, 0.3)}), BASE * 0.1)
    close(shade(150, {**own, "night": True}), BASE * 0.8)


def test_star_rails_curve(shade):
    def under(green, light, **more):
        return shade(light, {"ramp": gradient("r.exr", [[1, 1, 1]] * 16), "ramp-layout": "starrail",
                             "lightmap": flat_map("light", 0, green, 0, 0),
                             "occlusion-channel": "r"}, **more)
    close(under(0.4, 120), BASE * (0.25 + 0.75 * 4 * 0.25 * 0.4))
    close(under(0.4, 120, color=(0.5, 1, 1, 1)), BASE * (0.25 + 0.75 * 4 * 0.25 * 0.2))
    close(under(0.04, 0), 0)
    close(under(0.96, 180), BASE)


def test_a_ramp_that_runs_downward_is_turned(shade):
    levels = 1 - (np.arange(64) + 0.5) / 64
    write_image("down.exr", np.float32(np.broadcast_to(levels[:, None, None], (64, 8, 3))))
    close(shade(60, {"ramp": "down.exr"}), BASE * 0.75)


def test_a_face_takes_its_shade_from_its_ramp_unless_it_has_its_own(shade, toonbake):
    face = {"face-map": flat_map("face", 0.1), "ramp": flat_atlas(10)}
    close(shade(150, face), BASE * GREY)
    model(materials={"patch": colored(*BASE, 1)}, patch=quad())
    close(centre(render(toonbake, light=[150, 0], materials={"*": face})), BASE * 0.1)


def test_a_face_keeps_its_mtoon_shade(toonbake):
    toon = {"specVersion": "1.0", "shadeColorFactor": [0.1, 0.2, 0.3]}
    model(materials={"patch": colored(*BASE, 1, extensions={"VRMC_materials_mtoon": toon})},
          patch=quad())
    face = {"*": {"face-map": flat_map("face", 0.1)}}
    close(centre(render(toonbake, light=[150, 0], materials=face)), [0.1, 0.2, 0.3])


def test_skin_is_chosen_for_each_texel(shade):
    skin = {"skin-lut": flat_map("lut", 0.25), "skin-floor": 0}
    for alpha, expected in (1, 0.25), (0.3, 1):
        close(shade(0, {**skin, "lightmap": flat_map("ids", 0, 0.5, 0, alpha)}), BASE * expected)
    ramp = {"ramp": flat_atlas(10), "lightmap": flat_map("ids", 0, 0.5, 0, 0.3)}
    close(shade(150, {**skin, **ramp}), BASE * 0.3)
    mask = flat_map("mask", 1, 0, 0, 0.2)
    for ending, share in ("", 1), (":g", 0), (":a", 0.2), (":1-a", 0.8), (":1-R", 0):
        close(shade(0, {**skin, "skin-mask": mask + ending}), BASE * (1 - 0.75 * share))


def test_two_dimensional_ramps(shade):
    ramp = gradient("ramp.exr", [[v, v, v] for v in 1 - (np.arange(64) + 0.5) / 64])
    close(shade(120, {"ramp": ramp, "ramp-axes": "view"}, tilt=60), BASE * 0.75 * 0.5)
    soft = {"ramp": ramp, "ramp-axes": "softness"}
    close(shade(60, {**soft, "softness-map": flat_map("soft", 0.4, 0, 0)}), BASE * 0.75 * 0.4)
    close(shade(60, {**soft, "softness-channel": "b"}, color=(1, 1, 0.2, 1)), BASE * 0.75 * 0.2)


def test_bands_and_tone(shade):
    close(shade(70, {"model": "bands", "steps": 4}), BASE * (GREY + (1 - GREY) * 2 / 3))  # h = .67
    close(shade(60, {"model": "tone", "cool-color": "#00f", "warm-color": "#f00"}),
          BASE * [0.75, 0, 0.25])
    close(shade(180, {"model": "unlit"}), BASE)


def test_cel(shade):
    def under(green, cosine, red=0, blue=0, **keys):
        return shade(np.degrees(np.arccos(cosine)),
                     {"model": "cel", "lightmap": flat_map("ilm", red, green, blue, 1),
                      "shadow-map": flat_map("tint", 1, 0.5, 1), "second-shadow-color": "#f00",
                      "cel-gloss": 2}, **keys)
    first = BASE * [1, 0.5, 1] * GREY
    # m = 0.75 gives m' = 0.8, so the edge is at h = 0.2; m = 0.3 gives 0.25 and h = 0.75.
    close(under(0.75, -0.59), BASE)
    close(under(0.75, -0.61), first)
    close(under(0.6, 0.51, color=(0.5, 1, 1, 1)), BASE)
    close(under(0.6, 0.49, color=(0.5, 1, 1, 1)), first)
    close(under(0.05, -0.09), first)  # the second edge is at h = 0.45
    close(under(0.05, -0.11), first * [1, 0, 0])
    # (N.H)^2 = 0.75 for a light 60 degrees off.
    close(under(0.5, 0.5, red=0.2, blue=0.26), BASE + 0.2)
    close(under(0.5, 0.5, red=0.2, blue=0.24), BASE)


def test_face_mask_and_sphere(shade, toonbake):
    face = {"face-map": flat_map("face", 0.1)}
    close(shade(30, face), BASE * GREY)
    close(shade(30, {**face, "face-mask": flat_map("mask", 0)}), BASE)
    model(patch=quad())
    normals = render(toonbake, size=50, materials={"*": {"model": "face"}}, **{"pass": "normal"})
    outward = np.array([places(50)[40], -places(50)[10], 1])  # the centre is one radius behind
    close(normals[10, 40, :3] * 2 - 1, outward / np.linalg.norm(outward))


def test_skin(shade):
    u, v = np.meshgrid((np.arange(64) + 0.5) / 64, 1 - (np.arange(64) + 0.5) / 64)
    lut = str(write_image("lut.exr", np.float32(np.stack([u, v, u * 0], 2))))
    skin = {"skin-lut": lut, "curvature-map": flat_map("curved", 0.2), "curvature-scale": 2}
    close(shade(60, skin), BASE * (0.5 + 0.5 * np.array([0.75, 0.4, 0])))
    close(shade(60, {**skin, "skin-floor": 0.2}), BASE * (0.2 + 0.8 * np.array([0.75, 0.4, 0])))
    close(shade(120, {"paint-lut": lut}, tilt=60), BASE * 0.75 * [0.75, 0.5, 0])
    sheen = {"model": "skin", "sheen": 0.4, "sheen-color": "#0f0", "sheen-mask": flat_map("m", 0.5)}
    close(shade(60, sheen, tilt=60), BASE + [0, 0.1, 0])
    close(shade(60, {**sheen, "sheen-by-light": True}, tilt=60), BASE + [0, 0.2, 0])


def test_a_part_named_skin_keeps_its_shade_where_no_light_arrives(toonbake):
    model(skin=quad())
    keys = {"skin-lut": flat_map("lut", 0.25), "shadow-color": "#f00"}
    close(centre(render(toonbake, materials={"*": keys})), [1, 0.25, 0.25])
    close(centre(render(toonbake, materials={"*": {**keys, "skin-floor": 0.2}})), [0.4] * 3)


@pytest.mark.parametrize("aliased", [False, True])
def test_derived_curvature_of_a_sphere_is_one_over_its_radius(toonbake, aliased):
    model(ball=sphere(radius=0.004))
    found = render(toonbake, size=64, aliased=aliased, **{"pass": "curvature"})
    assert_allclose(found[16:48, 16:48, 0], 0.25, rtol=0.02)


def test_pbr(shade):
    # Head on, D = 1 / (pi a^2) and V = 1/4, so the lobe is F / (4 a^2) with a = roughness^2.
    close(shade(0, {"model": "pbr", "roughness": 0.5, "metallic": 0}), BASE + 0.04 * 4)
    close(shade(0, {"model": "pbr", "roughness": 0.5, "metallic": 1}), BASE * (GREY + 4))
    matte = {"model": "pbr", "roughness": 1, "metallic": 0}
    close(shade(60, {**matte, "steps": 3}), BASE * (GREY + 1) / 2)  # the lobe is under a step
    close(shade(120, {**matte, "ramp": gradient("r.exr", [[1, 1, 1]]), "pbr-ramp": 1}), BASE / 4)


def test_layered_specular(shade):
    def layer(red, blue, light, tilt=0, **more):
        return shade(light, {"layered": 0.5, "layered-width": 0.1, **more,
                             "lightmap": flat_map("light", red / 255, 0.5, blue / 255, 1)}, tilt)
    first, second, wide, metal = np.ceil(255 * (np.array([100, 150, 200, 250]) / 255) ** 2.2)
    close(layer(first - 1, 0, 0), BASE)
    close(layer(first, 0, 0), BASE * 1.5)
    close(layer(second - 1, 0, 180), BASE * GREY)
    close(layer(second, 0, 180), BASE * (GREY + 0.5))
    close(layer(metal - 1, wide - 1, 30, tilt=30), BASE)  # N.V = 0.87
    close(layer(metal - 1, wide, 30, tilt=30), BASE * 1.5)
    shine, dull = ({"metal-matcap": flat_map(f"cap{v}", v)} for v in (0.9, 0.1))
    close(layer(metal, 204, 0, **shine), BASE * (1 + 0.5 * (0.8 + 1 + 0.8**7)))
    close(layer(metal, 204, 60, **dull), BASE * (1 + 0.5 * 0.8**7))  # cos(30)^10 is under 0.5


def test_hair_band_blinn_and_strand(shade):
    band = {"hair-band": 0.5, "lightmap": flat_map("light", 0, 0.5, 0.4, 1)}
    close(shade(60, {**band, "hair-range": 0.14}), BASE + 0.2)  # N.H = 0.866
    close(shade(60, {**band, "hair-range": 0.13}), BASE)
    close(shade(120, {**band, "hair-view-range": 0.49}, tilt=60), BASE)
    close(shade(100, {**band, "hair-range": 0.5, "hair-dark": 0.25}), BASE * GREY + 0.05)
    close(shade(60, {"specular": 0.5, "gloss": 2}), BASE + 0.375)
    green = gradient("green.exr", [[0, 1, 0]])
    close(shade(60, {"specular": 1, "gloss": 2, "specular-ramp": green}), BASE + [0, 0.75, 0])
    strand = {"strand": 1, "strand-gloss": 2, "strand-along-u": True}
    close(shade(60, strand), BASE + 0.75)  # T.H = 0.5
    close(shade(0, {"strand": 1, "strand-gloss": 2, "strand-shift": 1, "strand-ramp": green}),
          BASE + [0, 0.5, 0])
    close(shade(60, strand, **{"pass": "specular"}), 0.75)


def test_matcap_and_normal_map(shade):
    across = gradient("cap.exr", [[0, 0, 1]])
    close(shade(30, {"matcap": across}, tilt=30), BASE + [0, 0, 0.5 + 0.495 / 2])
    close(shade(0, {"matcap": across, "matcap-multiplies": True}), BASE * [0, 0, 0.5])
    bent = {"normal-map": flat_map("bent", 0.74, 0.68, 0.9)}
    close(shade(0, bent, **{"pass": "normal"}), [0.74, 0.68, 0.9])


def test_fresnel_rim(shade):
    rim = {"rim": 2, "rim-power": 2, "rim-from": 0, "rim-to": 1, "rim-color": "#f00",
           "rim-dark-color": "#00f", "rim-mask": flat_map("mask", 0.5, 0.5, 0.5)}
    edge = smoothstep(0.25)
    close(shade(0, rim, tilt=60, **{"pass": "rim"}), BASE * edge * [0.5, 0, 0])
    close(shade(240, rim, tilt=60), BASE * GREY + BASE * edge * [0, 0, 1])
    close(shade(60, {**rim, "rim-ramp": gradient("r.exr", [[0.5, 0, 0]])}, tilt=60),
          BASE + BASE * edge * [0.5, 0, 0])


@pytest.mark.parametrize("term, peak", [("depth-rim", 1), ("fill", 0.5)])
def test_depth_rim_has_an_even_width(toonbake, term, peak):
    model(patch=quad(normal=direction(60)))
    settings = {term: 1, f"{term}-width": 6, "fill-color": "#fff"}
    row = render(toonbake, size=100, light=[60, 0], materials={"*": settings},
                 **{"pass": "rim"})[50]
    assert_allclose(row[91:97, 0], peak, atol=1e-3)  # the square ends at 97
    assert not row[:91, 0].any()


def test_emission_and_eye_layers(shade):
    close(shade(180, {"emission-color": "#0f0", "emission": 3}), BASE * GREY + [0, 3, 0])
    close(shade(0, {"alpha-emission": 4, "alpha-emission-color": "#f00"}, alpha=0.5),
          BASE + [1.6, 0, 0])
    close(shade(0, {"eye-highlight-map": flat_map("spot", 1, 0, 0, 0.5), "eye-highlight": 0.4,
                    "eye-reflection-map": flat_map("sky", 0, 0, 0.3)}), BASE + [0.2, 0, 0.3])


def test_bloom_keeps_its_energy_and_obeys_its_mask(toonbake):
    model(materials={"wall": colored(0, 0, 0, 1), "lamp": colored(0, 0, 0, 1)},
          wall=quad(), lamp=quad(0.1, (0, 0, 0.1)))

    def red(**more):
        lamp = {"emission-color": "#f00", **more}
        return render(toonbake, size=128, materials={"lamp": lamp})[..., 0]
    plain, bloomed = red(), red(bloom=1, **{"bloom-mask": flat_map("half", 0.5)})
    assert bloomed.sum() == pytest.approx(1.5 * plain.sum(), rel=0.01)
    assert plain[64, 72] == 0 < bloomed[64, 72]


def test_iris_parallax(toonbake):
    model(patch=quad())
    eye = {"model": "unlit", "base-map": gradient("iris.exr", [[1, 1, 1]]), "parallax": 0.1}
    close(centre(render(toonbake, size=65, view=[45, 0], materials={"*": eye})), 0.4)


def test_brows_show_through_hair_alone(toonbake):
    def through(cover, gap):
        model(materials={"brow": colored(1, 0, 0, 1), cover: colored(0, 0, 1, 1)},
              **{"brow": quad(0.5), cover: quad(1, (0, 0, gap))})
        return centre(render(toonbake, model="unlit", materials={"brow": {"through-hair": 0.25}}))
    close(through("hair", 0.02), [0.25, 0, 0.75])
    close(through("hat", 0.02), [0, 0, 1])
    close(through("hair", 0.2), [0, 0, 1])


def test_cast_shadow(toonbake):
    model(materials={"wall": colored(*BASE, 1)}, wall=quad(), card=quad(0.2, (0.5, 0, 0.5)))
    keys = {"size": 200, "light": [45, 0], "shadows": True}
    x = places(200)
    lit = render(toonbake, **keys, **{"pass": "shadow"})[100, :, 0]
    assert_allclose(x[(lit < 0.5) & (abs(x) < 0.9)][[0, -1]], [-0.2, 0.2], atol=0.04)
    wall = {"shadow-color": "#808080", "shadow-floor": 0.25, "fringe": 4, "fringe-color": "#f00"}
    row = render(toonbake, **keys, materials={"wall": wall})[100, :, :3]
    close(row[100], BASE * (GREY + 0.25 * (1 - GREY)))
    close(row[20], BASE)
    close(row[70:100][row[70:100, 1].argmin()], BASE * [1, 0, 0])


def test_a_sphere_casts_no_shadow_on_its_lit_side(toonbake):
    model(ball=sphere())
    plain, cast = (render(toonbake, size=128, shadows=on, **{"pass": "shadow"})
                   for on in (False, True))
    assert abs(plain - cast).max() < 0.1


def test_hair_shadow_falls_away_from_the_light(toonbake):
    model(wall=quad(), hair=quad(0.2, (0, 0, 0.1)))
    lit = render(toonbake, size=200, light=[30, 0], materials={"wall": {"hair-shadow": 0.4}},
                 **{"pass": "shadow"})[100, :, 0]
    x = places(200)
    assert_allclose(x[(lit < 0.5) & (abs(x) < 0.9)][[0, -1]], [-0.4, -0.2], atol=0.011)


def test_lights_are_a_weighted_mean_over_the_ambient(shade):
    behind = {"direction": [180, 0], "color": "#0ff", "weight": 3}
    close(shade(0, {}, lights=[behind], ambient="#00f", **{"light-color": "#f00"}),
          BASE * [0.25, 0.75 * GREY, 0.75 * GREY + 1])


def test_inner_lines(shade):
    ink = {"lines-color": "#00f"}
    close(shade(0, {"model": "cel", "lightmap": flat_map("ilm", 0, 0.5, 0, 0.25), **ink}),
          BASE * 0.25 + [0, 0, 0.75])
    close(shade(0, {"lines-map": flat_map("inside", 0.4), "lines": 0.5, **ink}),
          BASE / 2 + [0, 0, 0.5])
    close(shade(0, {"lines-map": flat_map("outside", 0.6), **ink}), BASE)
