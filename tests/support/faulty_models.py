"""A damaged model for each outline finding that a command mends, as in faulty_assets.py."""
import numpy as np

from faulty_assets import fault, renamed
from figures import write_figure
from gltf_files import Gltf
from outlines import cube, unit, write_cube, write_parts
from pictures import linear_to_srgb

FACES, CUBE = cube()
OUTWARD = np.float32(unit(CUBE["POSITION"]))


def recoloured(toonbake, stem, change):
    """A baked cube whose colours were changed, and whose tag was kept."""
    toonbake("outline", write_cube(), "--in-place")
    gltf = Gltf("cube.glb")
    attributes = gltf.primitives()[0]["attributes"]
    colors = np.float32(gltf.accessor(attributes["COLOR_0"]))
    colors[:, :3] = change(colors[:, :3])
    attributes["COLOR_0"] = gltf.add_accessor(
        colors, extras=gltf.json["accessors"][attributes["COLOR_0"]]["extras"])
    return [renamed(gltf.save("cube.glb"), stem)]


@fault("outline-srgb")
def exported_as_srgb(toonbake, stem):
    return recoloured(toonbake, stem, linear_to_srgb)


@fault("outline-v-flipped")
def baked_upside_down(toonbake, stem):
    return recoloured(toonbake, stem, lambda colors: colors * [1, -1, 1] + [0, 1, 0])


@fault("outline-not-unit")
def faded_colours(toonbake, stem):
    return recoloured(toonbake, stem, lambda colors: colors / 2 + 0.25)


@fault("outline-inward")
def inverted_colours(toonbake, stem):
    return recoloured(toonbake, stem, lambda colors: 1 - colors)


@fault("outline-inward")
def reversed_normals(toonbake, stem):
    return [renamed(write_cube(NORMAL=-OUTWARD), stem)]


@fault("outline-gaps")
def flattened_after_the_bake(toonbake, stem):
    return recoloured(toonbake, stem, lambda colors: [0.5, 0.5, 1])


@fault("outline-gaps")
def painted_and_never_baked(toonbake, stem):
    return [renamed(write_cube(COLOR_0=np.random.default_rng(1).random((24, 4))), stem)]


@fault("outline-seam")
def baked_mesh_by_mesh(toonbake, stem):
    gltf = Gltf()
    for half in (FACES[:6], FACES[6:]):
        gltf.add_mesh(gltf.primitive(half, **CUBE))
    toonbake("outline", gltf.save("halves.glb"), "--in-place")
    return [renamed("halves.glb", stem)]


@fault("outline-unbaked")
def baked_in_part(toonbake, stem):
    toonbake("outline", write_parts("parts.glb", {}, {}), "--in-place", "--part", "first")
    return [renamed("parts.glb", stem)]


@fault("outline-no-width")
def alpha_of_zero(toonbake, stem):
    toonbake("outline", write_cube(COLOR_0=np.float32([[1, 1, 1, 0]] * 24)), "--in-place")
    return [renamed("cube.glb", stem)]


@fault("outline-stray-ink")
def even_width_on_a_face(toonbake, stem):
    toonbake("outline", write_figure("figure.glb"), "--in-place")
    return [renamed("figure.glb", stem)]
