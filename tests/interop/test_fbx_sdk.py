"""Where Autodesk's SDK puts vertices, and where we do."""
import numpy as np
import pytest

import fbx_files
import fbx_judges
from fbx_files import geometry, thing

# The converter around the SDK gets these wrong: it gives every instance the first one's geometric
# transform, and every in-between shape its channel's whole weight. test_fbx_read.py covers both.
MISCONVERTED = ("geometry_transform_instances", "blend_inbetween")


def assert_same_places(path):
    ours = np.concatenate([*fbx_judges.posed_corners(path).values()])
    theirs = fbx_judges.gltf_world_positions(fbx_judges.sdk(path))
    assert fbx_judges.set_distance(ours, theirs) < 1e-5 * np.abs(theirs).max()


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
