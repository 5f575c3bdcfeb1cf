"""Where Autodesk's SDK puts vertices, and where we do."""
import numpy as np
import pytest
from scipy.spatial import cKDTree

import fbx_files
import fbx_judges
from fbx_files import geometry, thing

# The converter around the SDK gets these wrong: it gives every instance the first one's geometric
# transform, and every in-between shape its channel's whole weight. test_fbx_read.py covers both.
MISCONVERTED = ("geometry_transform_instances", "blend_inbetween")


def lost_triangles(path, gltf):
    polygons = [mesh["PolygonVertexIndex"].value for mesh in fbx_judges.meshes(path)]
    stored = sum(len(corners) - 2 * np.sum(np.less(corners, 0)) for corners in polygons)
    return stored - sum(len(gltf.triangles(each)) for each in gltf.primitives())


def assert_same_places(path):
    """A vertex of ours may be absent only with a triangle that the SDK lost."""
    gltf = fbx_judges.sdk(path)
    ours = np.unique(np.concatenate([*fbx_judges.posed_corners(path).values()]), axis=0)
    theirs = np.unique(fbx_judges.gltf_world_positions(gltf), axis=0)
    tolerance = 1e-5 * np.abs(theirs).max()
    assert cKDTree(ours).query(theirs)[0].max() < tolerance
    absent = np.sum(cKDTree(theirs).query(ours)[0] >= tolerance)
    assert absent == 0 or absent <= lost_triangles(path, gltf)


def test_the_sdk_loses_half_of_a_tapering_quad():
    """Its triangulation does so at any scale. We keep all four corners."""
    corners = np.array([[-0.98, 0, 1.57], [-0.47, 2.11, 0], [-0.64, 2.11, 0], [-1.35, 0.31, 2.01]])
    fbx_files.write_mesh("a.fbx", corners, [[0, 1, 2, 3]])
    assert lost_triangles("a.fbx", fbx_judges.sdk("a.fbx")) == 1
    assert len(fbx_judges.posed_corners("a.fbx")[0]) == 4


@pytest.mark.parametrize("path", [path for path in fbx_judges.CORPUS
                                  if not any(word in path.name for word in MISCONVERTED)])
def test_corpus(path):
    assert_same_places(path)


@pytest.mark.parametrize("settings", [
    {}, {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1},
    {"FrontAxis": 0, "CoordAxis": 2, "CoordAxisSign": -1}])
def test_transform_stack(settings):
    """Chains of three nodes with every rotation order. Only the last scales unevenly, since glTF
    cannot hold shear. They are in centimetres, because when the SDK converts units it moves a node
    that has both a pivot and a post-rotation."""
    random = np.random.default_rng(3)
    objects, links = [], []
    for number in range(1, 43):
        values = {name: random.uniform(-1, 1, 3) for name in (
            "Lcl Translation", "RotationOffset", "RotationPivot", "ScalingOffset", "ScalingPivot",
            "GeometricTranslation")}
        values |= {name: random.uniform(-180, 180, 3) for name in (
            "Lcl Rotation", "PreRotation", "PostRotation", "GeometricRotation")}
        values |= {"Lcl Scaling": random.uniform(0.5, 2, 1 if number % 3 else 3) * np.ones(3),
                   "GeometricScaling": random.uniform(0.5, 2, 3), "RotationOrder": number % 7,
                   "RotationActive": int(number % 5 > 0), "InheritType": number // 3 % 2}
        if number % 7 == 0:  # in XYZ order, the SDK ignores all nine of these if all are set
            del values["GeometricScaling"]
        objects += [thing("Model", number, f"node{number}", "Mesh", values),
                    geometry(100 + number, np.eye(3), [[0, 1, 2]])]
        links += [(number, 0 if number % 3 == 1 else number - 1), (100 + number, number)]
    fbx_files.write("a.fbx", objects, links, {"UnitScaleFactor": 1.0, **settings})
    assert_same_places("a.fbx")
