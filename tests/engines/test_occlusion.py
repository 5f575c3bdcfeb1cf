"""Baked occlusion against Blender's Cycles, on a real character."""
import pytest

import cycles
import project

SIZE = 1024
DISTANCE = 0.2


@pytest.mark.parametrize("model", project.corpus_files("*/seed-san/*.glb"))
def test_occlusion_agrees_with_cycles(toonbake, model):
    """Cycles bakes every 12th face of the clothes. Its own noise is part of the error."""
    [(expected, _)] = cycles.bake(model, "huku_bake", DISTANCE, (SIZE, 256, 12))
    toonbake("lightmap", "bake", model, "--part", "huku_bake", "--map", "occlusion",
             "--distance", DISTANCE, "--size", SIZE, "-o", "ours.png")
    texels = cycles.single_texels(model, "huku_bake", SIZE) & (expected >= 0)
    assert texels.sum() > 10000 and expected[texels].std() > 0.25
    assert cycles.rms(cycles.read("ours.png"), expected, texels) < 0.02
