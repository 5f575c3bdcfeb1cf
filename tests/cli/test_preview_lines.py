"""Outlines and the face shadow, measured in pixels."""
import numpy as np
import pytest
from numpy.testing import assert_allclose

from gltf_files import Gltf
from pictures import write_image
from preview_scenes import box, colored, model, places, quad, render, sphere

INK = {"outline": "hull", "pass": "outline"}
VIEWS = [(30, 25), (135, -30), (-100, 50), (200, 10), (45, 80), (0, 0)]


def is_closed(toonbake, source, **keys):
    """Whether ink parts all of the model from the background."""
    keys = {"size": 160, "ortho": False, "outline-width": 6, "outline": "hull", **keys}
    ink = render(toonbake, source, **keys, **{"pass": "outline"})[..., 3] > 0.2
    body = render(toonbake, source, **keys, **{"pass": "depth"})[..., 3] > 0.9
    outside, grown = None, np.zeros_like(ink)
    grown[0, 0] = True
    while not np.array_equal(outside, grown):
        outside, wide = grown, np.pad(grown, 1)
        grown = (grown | wide[2:, 1:-1] | wide[:-2, 1:-1] | wide[1:-1, 2:] | wide[1:-1, :-2]) & ~ink
    return not outside[body].any()


def test_a_bake_closes_a_hard_cubes_outline(toonbake):
    toonbake("outline", model(cube=box()), "-o", "baked.glb")
    for view in VIEWS:
        assert not is_closed(toonbake, "model.glb", view=view)
        assert is_closed(toonbake, "baked.glb", view=view)
    assert not is_closed(toonbake, "baked.glb", view=VIEWS[0], unbaked=True)


def test_a_stretched_node_keeps_a_bake_closed(toonbake):
    toonbake("outline", model(cube=box(), nodes={"cube": {"scale": [1, -0.2, 0.5]}}), "--in-place")
    found = render(toonbake, size=100, **{"pass": "outline-normal"})
    toonbake("outline", "model.glb", "--in-place", "--space", "object")
    assert_allclose(found, render(toonbake, size=100, **{"pass": "outline-normal"}), atol=0.02)


@pytest.mark.parametrize("words", [("--store", "uv1"), ("--channels", "rg"), ("--space", "object"),
                                   ("--target", "hoyotoon"), ("--target", "univrm")])
def test_every_store_decodes_to_the_corner_diagonals(toonbake, words):
    toonbake("outline", model(cube=box()), "-o", "baked.glb", *words)
    found = render(toonbake, "baked.glb", size=100, **{"pass": "outline-normal"})
    corner = np.array([places(100)[96], -places(100)[3], 1])
    assert_allclose(found[3, 96, :3] * 2 - 1, corner / np.linalg.norm(corner), atol=0.02)


def limb():
    """A square bar whose upper half follows the bone `elbow`."""
    bar = box((-0.2, -1, -0.2), (0.2, 1, 0.2), cuts=16)
    upper = np.clip(bar["POSITION"][:, 1] / 0.8 + 0.5, 0, 1)
    gltf = Gltf()
    joints = [gltf.add("nodes", {"name": name}) for name in ("arm", "elbow")]
    gltf.json["scenes"][0]["nodes"] += joints
    gltf.add_mesh(gltf.primitive(**bar, JOINTS_0=np.tile(np.uint8([0, 1, 0, 0]), (len(upper), 1)),
                                 WEIGHTS_0=np.stack([1 - upper, upper, 0 * upper, 0 * upper], 1)),
                  skin=gltf.add("skins", {"joints": joints}))
    return gltf.save("limb.glb")


def test_a_tangent_space_bake_stays_closed_on_a_bent_limb(toonbake):
    toonbake("outline", limb(), "-o", "baked.glb")
    pose = {"bones": {"elbow": [0, 0, 80]}}
    rows, columns = np.nonzero(render(toonbake, "baked.glb", size=64, pose=pose)[..., 3])
    assert np.ptp(columns) > 0.7 * np.ptp(rows) and columns[rows > 55].mean() > 40
    for view in VIEWS[:4]:
        assert is_closed(toonbake, "baked.glb", view=view, pose=pose)
        assert not is_closed(toonbake, "limb.glb", view=view, pose=pose)


def widths(toonbake, source="model.glb", **keys):
    """Of the ink at the left, right, top and bottom of a ball in the middle."""
    ink = render(toonbake, source, **{"ortho": False, **INK, **keys})[..., 3]
    y, x = ink.shape[0] // 2, ink.shape[1] // 2
    return np.array([ink[y, :x].sum(), ink[y, x:].sum(), ink[:y, x].sum(), ink[y:, x].sum()])


@pytest.mark.parametrize("size", ["320x160", "160x320"])
@pytest.mark.parametrize("distance", [16, 40])
def test_pixel_width_holds(toonbake, size, distance):
    model(ball=sphere())
    assert_allclose(widths(toonbake, size=size, distance=distance, **{"outline-width": 5}), 5,
                    atol=0.25)


def test_world_width_and_the_vertex_channels(toonbake):
    def width(color=(1, 1, 1, 1), **settings):
        model(ball=sphere(COLOR_0=color))
        return widths(toonbake, size=200, distance=20, materials={"*": settings})
    pixels_to_the_metre = 100 / np.tan(np.radians(10)) / 20
    assert_allclose(width(**{"outline-width": 0.2, "outline-units": "world"}),
                    0.2 * pixels_to_the_metre, atol=0.25)
    wide = {"outline-width": 8, "vertex-tint": False, "outline-thin-from": 5}
    assert_allclose(width((1, 1, 1, 0.5), **wide), 4, atol=0.25)
    assert_allclose(width((1, 0.5, 1, 1), **wide), 8 * (1 + 5 / 20) / 2, atol=0.25)
    assert_allclose(width(**wide, **{"outline-width-map": str(
        write_image("width.png", np.full((2, 2, 3), (255, 64, 255), np.uint8)))}), 2, atol=0.25)


def test_vertex_b_pushes_the_line_behind_a_wall(toonbake):
    def ink(blue):
        model(ball=sphere(0.5, COLOR_0=(1, 1, blue, 1)), wall=quad(1, (0, 0, -0.6)))
        ball = {"outline-width": 4, "vertex-tint": False, "outline-push": 1}
        return widths(toonbake, size=100, ortho=True, outline="none", materials={"ball": ball})
    assert_allclose(ink(0), 4, atol=0.25)
    assert not ink(0.9).any()


def test_ink_is_fixed_or_the_darkened_base(toonbake):
    model(materials={"ball": colored(0.8, 0.5, 0.25, 1)}, ball=sphere())

    def color(**settings):
        settings = {"outline-width": 4, **settings}
        picture = render(toonbake, size=64, materials={"*": settings}, **INK)
        return picture[picture[..., 3] == 1][0, :3]
    assert_allclose(color(**{"outline-color": "#f0f"}), [1, 0, 1], atol=1e-5)
    assert_allclose(color(**{"outline-color": "#ff0", "outline-from-base": True}),
                    [0.8 * 0.8 * 0.8, 0.8 * 0.2 * 0.5, 0], atol=1e-5)


def test_depth_bias_inks_where_the_ball_is_thinner_than_the_bias(toonbake):
    model(ball=sphere())
    settings = {"outline": "depth-bias", "outline-width": 1, "outline-units": "world"}
    picture = render(toonbake, size=200, materials={"*": settings}, **{"pass": "outline"})
    # It is 1 thick where the radius is sqrt(0.75).
    assert picture[100, :100, 3].sum() == pytest.approx(94 * (1 - 0.75**0.5), abs=0.5)


@pytest.mark.parametrize("edges", ["sobel", "laplace"])
@pytest.mark.parametrize("card", [quad(0.5, (0, 0, 0.5)), quad(0.5, (0, 0, 1e-3), (1, 0, 0))])
def test_edge_filters_find_steps_in_depth_and_normal(toonbake, edges, card):
    model(wall=quad(), card=card)
    ink = render(toonbake, size=200, edges=edges, **{"pass": "outline"})[100, 20:180, 3]
    assert list(np.nonzero(ink > 0.5)[0] + 20) == [52, 53, 146, 147]  # its sides are at 53 and 147


def cosine(angle):
    return (1 - np.cos(np.radians(angle))) / 2


RULES = {"linear": lambda angle: angle / 180,
         "cosine": cosine,
         "starrail": cosine,
         "hoyotoon": lambda angle: 3 * cosine(angle)**2 - 2 * cosine(angle)**3,
         "primotoon": lambda angle: cosine(angle)**0.857,
         "liltoon": lambda angle: 0.5 - np.cos(np.radians(angle)),
         "two-sided": lambda angle: angle / 180}


def face_map(target):
    """The value is u for light from the right, and 1 - u for the other side."""
    u = np.broadcast_to((np.arange(512) + 0.5) / 512, (4, 512))
    if target in ("liltoon", "two-sided"):
        channels = [u, 1 - u, 0 * u]
    else:
        channels = [u] if target in ("linear", "cosine") else [0 * u, 0 * u, 0 * u, u]
    return write_image("face.png", np.uint16(np.rint(np.stack(channels, 2) * 65535)))


def dark_share(toonbake, source, **keys):
    """Of the middle row: the share in shadow, in pixels' worth, and whether that is its left."""
    keys = {"size": 200, "pass": "shadow", "face-map": "face.png", "part": "*", **keys}
    row = render(toonbake, source, **keys)[100]
    lit = row[row[:, 3] > 0.5, 0]
    return 1 - lit.mean(), lit[0] < lit[-1]


@pytest.mark.parametrize("target", RULES)
def test_the_face_shadow_lies_where_the_targets_formula_puts_it(toonbake, target):
    model(patch=quad())
    face_map(target)
    for angle in (70, 100, -75, -110):
        dark, left = dark_share(toonbake, "model.glb", light=[angle, 20], **{"face-target": target})
        assert dark == pytest.approx(RULES[target](abs(angle)), abs=0.25 / 188)
        assert left == (angle > 0)


@pytest.mark.parametrize("turn", [30, -70, 160])
def test_the_face_shadow_follows_a_turned_head(toonbake, turn):
    face_map("linear")
    half = np.radians(turn) / 2
    model("turned.glb", nodes={"patch": {"rotation": [0, np.sin(half), 0, np.cos(half)]}},
          patch=quad())
    model(patch=quad())
    for source, pose in (("turned.glb", {}), ("model.glb", {"bones": {"patch": [0, turn, 0]}})):
        dark, left = dark_share(toonbake, source, pose=pose, view=[turn, 0], light=[turn - 45, 0])
        assert dark == pytest.approx(0.25, abs=0.25 / 188) and not left
