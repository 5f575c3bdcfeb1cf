"""The sample's outline shader draws closed lines on posed characters, in every renderer."""
import functools

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import binary_dilation

import fbx_files
from drivers import characters, godot, process
from fbx_files import Node, thing
from outlines import cube

pytestmark = pytest.mark.xdist_group("godot-pictures")
STORES = ["color", "uv1", "normal"]  # in the order of the shader's `store`
CUBE = "cube.fbx"
WHOLE = [each for each in characters.ALL if process.EVERYTHING or characters.name(each) in (
    "sample.glb", "new_seedsan_betterfbx.fbx")]
NAMES = [CUBE, *map(characters.name, WHOLE)]


def write_skinned_cube(path):
    """Closed, with hard edges, mirrored UVs and a blend shape."""
    faces, cube_has = cube()
    points, point_of = np.unique(cube_has["POSITION"], axis=0, return_inverse=True)
    corners, same = faces.ravel(), np.eye(4)
    mesh = fbx_files.geometry(1, points, point_of.ravel()[faces], [
        fbx_files.layer_element("Normal", cube_has["NORMAL"][corners]),
        fbx_files.layer_element("UV", cube_has["TEXCOORD_0"], corners, name="map1")])
    objects = [
        mesh, thing("Model", 2, "cube", "Mesh"), thing("Model", 3, "bone", "LimbNode"),
        thing("NodeAttribute", 4, "bone", "LimbNode", children=[Node("TypeFlags", "Skeleton")]),
        thing("Deformer", 5, "skin", "Skin"),
        thing("Deformer", 6, "cluster", "Cluster", children=[
            Node("Indexes", np.arange(8)), Node("Weights", np.ones(8)), Node("Transform", same),
            Node("TransformLink", same)]),
        thing("Deformer", 7, "shapes", "BlendShape"),
        thing("Deformer", 8, "dent", "BlendShapeChannel"),
        thing("Geometry", 9, "dent", "Shape", children=[
            Node("Indexes", np.array([7])), Node("Vertices", np.array([0, -0.5, 0]))])]
    links = [(2, 0), (3, 0), (4, 3), (1, 2), (5, 1), (6, 5), (3, 6), (7, 1), (8, 7), (9, 8)]
    fbx_files.write(path, objects, links)
    return path


@pytest.fixture(scope="module")
def drawn(toonbake, sample, tmp_path_factory):
    """Gives a renderer's pictures, by a model's name and its store. The store "none" is the
    model's own normals, and "color alone" has no outline_setup.gd."""
    folder = tmp_path_factory.mktemp("outlines")
    project = godot.Project(folder / "godot")
    project.add_sample_shaders()
    sources = [write_skinned_cube(folder / CUBE),
               *(characters.path(each, sample) for each in WHOLE)]
    shots = {}
    for name, source in zip(NAMES, sources):
        for number, store in enumerate(STORES):
            baked = project.folder / name[:-4] / f"{store}{source.suffix}"
            toonbake("outline", source, "--store", store, "--replace", "-o", baked,
                     *(["--target", "univrm"] if source.suffix == ".vrm" else []))
            baked = baked.rename(str(baked).replace(".vrm", ".glb"))
            shots[name, store] = {"scene": project.address(baked), "store": number, "set_up": True,
                                  "size": 384, "pixels": 3}
    shots[CUBE, "none"] = {**shots[CUBE, "color"], "store": STORES.index("normal")}
    shots[CUBE, "color alone"] = {**shots[CUBE, "color"], "set_up": False}
    project.import_assets()

    @functools.cache
    def pictures(renderer):
        found = project.draw("driver/outline.gd", list(shots.values()), renderer)
        Image.fromarray(np.hstack(found)).save(folder / f"{renderer}.png")  # to look at
        return dict(zip(shots, found))
    return pictures


def ink(picture):
    return (picture[..., 3] > 0) & (picture[..., 0] < 128)


def gaps(picture):
    """The count of the surface's pixels that touch the background."""
    empty = picture[..., 3] == 0
    return (binary_dilation(empty) & ~empty & ~ink(picture)).sum()


@pytest.mark.parametrize("renderer", godot.RENDERERS)
def test_a_closed_mesh_has_no_gap_once_it_is_baked(drawn, renderer):
    assert gaps(drawn(renderer)[CUBE, "none"]) > 0
    for store in STORES:
        picture = drawn(renderer)[CUBE, store]
        assert gaps(picture) == 0 and ink(picture).sum() > 1000, store


@pytest.mark.parametrize("renderer", godot.RENDERERS[:2])
def test_colours_need_no_script_in_the_other_renderers(drawn, renderer):
    assert np.array_equal(drawn(renderer)[CUBE, "color alone"], drawn(renderer)[CUBE, "color"])


@pytest.mark.parametrize("store", STORES[:2])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("renderer", godot.RENDERERS)
def test_lines_are_as_closed_as_with_the_directions_for_normals(drawn, renderer, name, store):
    """Open sheets have gaps under any hull, and normals reach it with no frame to go wrong."""
    picture, right = drawn(renderer)[name, store], drawn(renderer)[name, "normal"]
    line = ink(right).sum()
    assert line > 1000
    assert gaps(picture) <= gaps(right) + 0.001 * line
    assert (ink(picture) != ink(right)).sum() < 0.02 * line
