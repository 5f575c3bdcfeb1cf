"""A default bake changes no pixel of a VRM in a stock viewer."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import project
from drivers import browser
from gltf_files import Gltf
from outlines import cube
from vrm_files import make_current


pytestmark = pytest.mark.xdist_group("vrm")
GENERATED = Path("normal-mapped.vrm")
MODELS = [GENERATED, *project.corpus_files("**/*.vrm")]
NO_MTOON = 3  # the exit code where no material would ignore the colours


def write_normal_mapped(path):
    """A cube of MToon with a normal map, beside one of a material that shows vertex colours."""
    gltf, (faces, attributes) = Gltf(), cube()
    Image.new("RGB", (4, 4), (160, 128, 250)).save(path.with_suffix(".png"))
    toon = {"normalTexture": {"index": gltf.add_texture(path.with_suffix(".png").read_bytes())},
            "extensions": {"VRMC_materials_mtoon": {"specVersion": "1.0"}}}
    for x, material in enumerate([toon, {"pbrMetallicRoughness": {"metallicFactor": 0}}]):
        gltf.add_mesh(gltf.primitive(faces, gltf.add("materials", material), **attributes),
                      translation=[3 * x, 0, 0])
    return make_current(gltf).save(path)


@pytest.fixture(scope="module")
def drawn(toonbake, tmp_path_factory):
    """For each model that is baked, what three-vrm draws before and after."""
    folder, pairs = tmp_path_factory.mktemp("vrm"), {}
    for model in MODELS:
        source = write_normal_mapped(folder / model) if model == GENERATED else model
        baked = folder / "baked" / model.name
        done = toonbake("outline", source, "-o", baked, status=None)
        if done.returncode == 0:
            pairs[model] = source, baked
        else:
            assert done.returncode == NO_MTOON and "univrm" in done.stderr and model != GENERATED
    pictures = browser.draw_in_three([path for pair in pairs.values() for path in pair])
    return dict(zip(pairs, zip(pictures[::2], pictures[1::2])))


@pytest.mark.parametrize("model", MODELS)
def test_no_pixel_changes_in_three_vrm(drawn, model):
    if model not in drawn:
        pytest.skip("it has no MToon material, so a default bake is refused")
    (before, old_complaints), (after, complaints) = drawn[model]
    assert len(complaints) <= len(old_complaints), complaints
    assert np.count_nonzero(np.array(before)[..., 3]) > 500, "the original is not drawn"
    assert np.array_equal(before, after)
