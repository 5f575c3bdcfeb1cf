"""The GLSL that users copy, run on Mesa's llvmpipe, against the preview.

Shares are counted over the pixels that either picture covers, or inks, and never over the empty
background. Each family also shows that a wrong decode falls short.
"""
import json

import numpy as np
import pytest

import llvmpipe
from pictures import read_image, read_tag, to_codes, write_image
from preview_scenes import colored, direction, manifest, model, places, quad, sphere

AGREED = 0.995
WRONG = 0.97  # no wrong decode reaches this
SIZE = (384, 320)
LIGHTS = [(side * angle, 20) for angle in (25, 75, 100) for side in (1, -1)]

FACE_TARGETS = ["linear", "cosine", "starrail", "hoyotoon", "primotoon", "liltoon", "two-sided",
                "poiyomi"]
IN_COLOR = llvmpipe.DEFAULTS["OUTLINE"]
# poiyomi stores as liltoon does, starrail as hoyotoon, and mtoon as godot.
OUTLINES = {
    "--target liltoon": {},
    "--target univrm": {},
    "--target hoyotoon": {"OUTLINE": "tangent.xyz"},
    "--target godot": {"OUTLINE": "normal"},
    "--target unreal": {"OUTLINE": "from_tangent_space(tb_outline_unfold(uv1) * vec3(1, -1, 1))"},
    "--target unity-toon --part hair": {
        "OUTLINE": "from_tangent_space(tb_outline_unpack(textureLod(hull_map, uv0, 0.0).rgb))"},
    "--store uv1": {"OUTLINE": "from_tangent_space(tb_outline_unfold(uv1))"},
    "--channels ag": {"OUTLINE": "from_tangent_space(tb_outline_unfold(color.ag))", "WIDTH": "1.0"},
    "--space object": {"OUTLINE": "from_object_space(tb_outline_unpack(color.rgb))"},
    "--space object --store uv1": {"OUTLINE": "from_object_space(tb_outline_unfold(uv1))"},
    "--miter": {"WIDTH": "2.0 * color.a"},
}


@pytest.fixture(params=["sample", "seed-san"])
def character(request, sample):
    """A model, its face, and masks for that."""
    if request.param == "sample":
        return sample / "character.glb", "face", sample / "masks"
    corpus = request.getfixturevalue("corpus")
    return (corpus / "characters/seed-san/seed-san.glb", "head/body_bake",
            corpus / "masks/nine-1024")


class Scene:
    """A manifest with the preview's pictures of it, premultiplied like llvmpipe's."""

    def __init__(self, toonbake, source, lights=LIGHTS[2:3], **keys):
        self.lights = lights
        self.manifest = manifest(source, size="{}x{}".format(*SIZE), depth="float", **keys)
        pictures = []
        for azimuth, elevation in lights:
            toonbake("preview", self.manifest, f"--light={azimuth},{elevation}", "-o", "out.exr")
            pictures.append(read_image("out.exr"))
        self.pictures = np.array(pictures)
        self.pictures[..., :3] *= self.pictures[..., 3:]

    def agreement(self, tolerance, channels=slice(None), **macros):
        """Under the worst light, the share of the covered pixels that are within `tolerance`."""
        drawn = llvmpipe.draw(self.manifest, SIZE, self.lights, **macros)
        covered = (drawn[..., 3] > 0) | (self.pictures[..., 3] > 0)
        same = np.abs(drawn - self.pictures)[..., channels].max(-1) <= tolerance
        assert covered.sum((1, 2)).min() > 1000
        share = ((same & covered).sum((1, 2)) / covered.sum((1, 2))).min()
        print(f"{share:.3%} of {covered[0].sum()} pixels with {macros}")
        return share

    def shadow_agreement(self, **macros):
        return self.agreement(0.25, **macros)

    def ink_agreement(self, **macros):
        """One sample of four is a difference."""
        return self.agreement(0.2, slice(3, 4), **macros)

    def color_agreement(self, **macros):
        return self.agreement(0.01, **macros)


def face_scene(toonbake, character, target, lights=LIGHTS, **keys):
    source, face, masks = character
    toonbake("face", "bake", masks, "--target", target, "--size", 256, "-o", "face.png")
    return Scene(toonbake, source, lights, **{"pass": "shadow", "face-map": "face.png"}, part=face,
                 only=True, view=[10, 5], **keys)


@pytest.mark.parametrize("target", FACE_TARGETS)
def test_a_face_has_the_same_shadow_from_both_sides(toonbake, character, target):
    scene = face_scene(toonbake, character, target)
    lit = scene.pictures[..., 0].sum((1, 2)) / scene.pictures[..., 3].sum((1, 2))
    assert ((lit > 0.1) & (lit < 0.9)).reshape(-1, 2).any(0).all()
    macro = "TB_FACE_" + target.upper().replace("-", "_")
    assert scene.shadow_agreement(FACE_TARGET=macro) >= AGREED


@pytest.mark.parametrize("target, mistake", [
    ("linear", {"FACE_TARGET": "TB_FACE_COSINE"}),
    ("linear", {"HEAD_LEFT": "vec3(-1, 0, 0)"}),
    ("linear", {"FACE_MIRROR": "0.45"}),
    ("starrail", {"FACE_TARGET": "TB_FACE_COSINE"}),
    ("hoyotoon", {"FACE_TARGET": "TB_FACE_STARRAIL"}),
    ("primotoon", {"FACE_TARGET": "TB_FACE_STARRAIL"}),
    ("liltoon", {"FACE_TARGET": "TB_FACE_TWO_SIDED"}),
])
def test_a_wrong_face_decode_is_seen(toonbake, sample, target, mistake):
    character = sample / "character.glb", "face", sample / "masks"
    assert face_scene(toonbake, character, target, LIGHTS[:4]).shadow_agreement(**mistake) < WRONG


def test_the_shadow_follows_a_turned_head(toonbake, sample):
    character = sample / "character.glb", "face", sample / "masks"
    scene = face_scene(toonbake, character, "linear", pose={"bones": {"neck": [0, 35, 0]}})
    forward, left = ("vec3({}, {}, {})".format(*direction(angle)) for angle in (35, 125))
    assert scene.shadow_agreement(HEAD_FORWARD=forward, HEAD_LEFT=left) >= AGREED
    assert scene.shadow_agreement() < WRONG


def test_a_whole_character_has_the_same_shadow(toonbake, character):
    source, face, masks = character
    toonbake("face", "bake", masks, "--size", 256, "-o", "face.png")
    scene = Scene(toonbake, source, LIGHTS[2:4], **{"pass": "shadow", "face-map": "face.png"},
                  part=face, view=[10, 5], aliased=True)
    assert scene.shadow_agreement() >= AGREED


def outline_scene(toonbake, source, options="", **keys):
    baked = "baked.png" if "unity-toon" in options else "baked.glb"
    toonbake("outline", source, *options.split(), "-o", baked)
    if baked.endswith("png"):
        keys.update({"outline-map": baked, "part": "hair", "only": True})
        baked = source
    keys = {"pass": "outline", "outline-width": 3, "view": [25, 10], **keys}
    return Scene(toonbake, baked, **keys)


@pytest.mark.parametrize("options", OUTLINES)
def test_an_outline_has_the_same_ink(toonbake, character, options):
    scene = outline_scene(toonbake, character[0], options)
    assert scene.ink_agreement(**OUTLINES[options]) >= AGREED


@pytest.mark.parametrize("keys", [{"ortho": True}, {"fov": 70, "view": [150, -30]},
                                  {"pose": {"bones": {"neck": [20, 40, 10]}}}], ids=str)
def test_an_outline_agrees_in_any_lens_and_pose(toonbake, sample, keys):
    assert outline_scene(toonbake, sample / "character.glb", **keys).ink_agreement() >= AGREED


@pytest.mark.parametrize("options, mistake", [
    ("", {"OUTLINE": "normal"}),
    ("", {"WIDTH": "1.1"}),
    ("", {"OUTLINE": IN_COLOR.replace("color.rgb", "pow(color.rgb, vec3(2.2))")}),
    ("", OUTLINES["--space object"]),
    ("--target unreal", OUTLINES["--store uv1"]),
])
def test_a_wrong_outline_decode_is_seen(toonbake, sample, options, mistake):
    scene = outline_scene(toonbake, sample / "character.glb", options)
    assert scene.ink_agreement(**mistake) < WRONG


def test_an_outline_takes_the_same_colour_from_the_base(toonbake):
    source = model(materials={"ball": colored(0.9, 0.5, 0.2, 1)}, ball=sphere())
    scene = outline_scene(toonbake, source, materials={"*": {"model": "unlit"}},
                          **{"pass": "color", "outline-width": 20})
    assert scene.color_agreement() >= AGREED


def ball_scene(toonbake, source=None, **material):
    return Scene(toonbake, source or model(ball=sphere(0.004)), LIGHTS[2:4], outline="none",
                 aliased=True, materials={"*": {"vertex-tint": False, **material}})


def random_stops(count):
    codes = np.random.default_rng(count).integers(0, 1 << 24, (count, 3))
    return [", ".join(f"#{code:06x}" for code in band) for band in codes]


def write_ramp(toonbake, **spec):
    with open("ramp.json", "w", encoding="utf-8") as file:
        json.dump(spec, file)
    toonbake("ramp", "build", "ramp.json", "-o", "ramp.png")
    return "ramp.png"


@pytest.mark.parametrize("layout, bands, night", [
    ("genshin", 10, False), ("genshin", 10, True), ("ordered", 10, False), ("ordered", 10, True),
    ("starrail", 8, False), ("plain", 7, False)])
def test_a_ramp_atlas_gives_the_same_colours(toonbake, layout, bands, night):
    """Alpha runs through its range down the ball, and green paints a shadow on part of it."""
    v, u = np.mgrid[0:1:64j, 0:1:64j]
    write_image("lightmap.png", to_codes(np.stack([0 * u, 1.2 - 1.5 * u, 0 * u, 2 * v - 0.5], -1)))
    ramp = write_ramp(toonbake, layout=layout, bands=random_stops(bands))
    scene = ball_scene(toonbake, ramp=ramp, lightmap="lightmap.png", night=night)
    right = {"RAMP_LAYOUT": f"TB_RAMP_{layout.upper()}", "RAMP_BANDS": f"{bands}.0",
             "NIGHT": str(night).lower()}
    assert scene.color_agreement(**right) >= AGREED
    other = "TB_RAMP_ORDERED" if layout == "genshin" else "TB_RAMP_GENSHIN"
    assert scene.color_agreement(**{**right, "RAMP_LAYOUT": other}) < WRONG


@pytest.mark.parametrize("axes, bands, row", [
    ("view", random_stops(3), "facing"), ("softness", ["#234 50%, #fed 50%"], "0.8")])
def test_a_2d_ramp_gives_the_same_colours(toonbake, axes, bands, row):
    scene = ball_scene(toonbake, ramp=write_ramp(toonbake, axes=axes, bands=bands), softness=0.8)
    assert scene.color_agreement(RAMP_ROW=row) >= AGREED
    assert scene.color_agreement(RAMP_ROW=f"1.0 - {row}") < WRONG


@pytest.mark.parametrize("options, macros, mistake", [
    ("", {}, {"SKIN_V": "1.0 - derived"}),
    ("--depth 16", {}, {"SKIN_FLOOR": "0.0"}),
    ("--flip-v", {"SKIN_V": "1.0 - derived"}, {}),
    ("--flip-v", {"TOONBAKE_V_UP": ""}, {}),
    ("--encoding faceworks", {"SCATTERED": "tb_skin_faceworks(tap, cosine)"}, {}),
    ("--curvature 0.2,2", {"SKIN_V": "tb_lut_v(derived, 0.2, 2.0)"}, {}),
    ("--ramp ramp.png", {"SKIN_FLOOR": "0.0"}, {}),
])
def test_a_skin_lut_gives_the_same_colours(toonbake, options, macros, mistake):
    write_ramp(toonbake, bands=random_stops(1))
    toonbake("lut", "skin", *options.split(), "-o", "skin.png")
    scene = ball_scene(toonbake, **{"skin-lut": "skin.png"})
    assert scene.color_agreement(**macros) >= AGREED
    assert scene.color_agreement(**mistake) < WRONG


@pytest.mark.parametrize("options, v", [("", "facing"), ("--flip-v", "1.0 - facing")])
def test_a_paint_lut_gives_the_same_colours(toonbake, options, v):
    toonbake("lut", "skin", "-o", "skin.png")
    toonbake("lut", "paint", "--highlight", *options.split(), "-o", "paint.png")
    scene = ball_scene(toonbake, **{"skin-lut": "skin.png", "paint-lut": "paint.png"})
    assert scene.color_agreement(PAINT_V=v) >= AGREED
    assert scene.color_agreement(PAINT_V=f"1.0 - ({v})") < WRONG


@pytest.mark.parametrize("options, v", [
    ("-o curved.glb", "baked_curvature"),
    ("-o curved.glb --units physical", "tb_lut_v(baked_curvature, 0.0, 0.05)"),
    ("-o curved.png --size 256", "texture(curvature_map, uv).r")])
def test_baked_curvature_picks_the_same_row(toonbake, sample, options, v):
    source = sample / "character.glb"
    toonbake("curvature", source, "--part", "face", *options.split())
    toonbake("lut", "skin", "--curvature", "0,0.05", "--gaussian", "400,1,1,1", "-o", "skin.png")
    mapped = {"curvature-map": "curved.png"} if "png" in options else {}
    scene = Scene(toonbake, source if mapped else "curved.glb", part="face", only=True,
                  outline="none", aliased=True, **mapped, **{"skin-lut": "skin.png"})
    assert scene.color_agreement(SKIN_V=v, SKIN_FLOOR="shadow_color") >= AGREED
    assert scene.color_agreement(SKIN_V=f"2.0 * {v}", SKIN_FLOOR="shadow_color") < WRONG


def test_the_specular_lut_decodes_to_beckmann(toonbake):
    """The preview has no use for this table, so the formula judges."""
    toonbake("lut", "specular", "--depth", 16, "-o", "table.png")
    path = manifest(model(card=quad()), size=64, depth="float", ortho=True, outline="none",
                    materials={"*": {"softness-map": "table.png"}})
    probe = "vec3(tb_beckmann(textureLod(probed_map, tb_table_uv(uv.x, uv.y), 0.0).r))"
    drawn = llvmpipe.draw(path, (64, 64), LIGHTS[:1], PROBE=probe)[0, 24:60, 40:60, 0]
    roughness, cosine = np.meshgrid(places(64)[24:60] / 2 + 0.5, places(64)[40:60] / 2 + 0.5,
                                    indexing="ij")
    expected = np.exp((1 - cosine ** -2) / roughness ** 2) / (roughness ** 2 * cosine ** 4)
    assert drawn == pytest.approx(expected, rel=0.01, abs=0.001)


@pytest.mark.parametrize("zoom", [1, 4])
def test_inner_lines_have_the_same_ink(toonbake, zoom):
    v, u = np.mgrid[0:1:512j, 0:1:512j]
    strokes = np.abs(np.sin(40 * np.hypot(u - 0.4, v - 0.3))) * 6 - 1
    toonbake("lines", write_image("art.png", to_codes(strokes)), "--spread", 4, "-o", "lines.png")
    scene = Scene(toonbake, model(card=quad()), **{"pass": "outline", "lines-map": "lines.png"},
                  outline="none", view=[30, 20], zoom=zoom)
    assert scene.ink_agreement(SPREAD=read_tag("lines.png")["spread"] + ".0") >= AGREED
    assert scene.ink_agreement(SPREAD="1.0") < WRONG
