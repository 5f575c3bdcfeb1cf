"""The sample character is a sound model with masks that an artist could have painted."""
import numpy as np

from gltf_files import validator_errors
from pictures import read_codes


def test_the_model_is_valid_before_and_after_its_bake(sample):
    assert validator_errors(sample / "character.glb", sample / "out/character.glb") == [[], []]


def test_the_masks_nest_from_all_lit_to_all_dark(sample):
    masks = np.array([read_codes(path) for path in sorted((sample / "masks").iterdir())]) > 127
    assert len(masks) == 9 and masks[0].all() and not masks[-1].any()
    assert not np.any(masks[1:] & ~masks[:-1])


def test_a_build_gives_the_same_bytes_at_any_thread_count(toonbake, sample, tmp_path):
    made = [path.relative_to(sample) for path in sample.rglob("*.*")
            if path.is_file() and ".toonbake" not in path.parts]
    for threads in (1, 7):
        toonbake("init", threads, "--threads", threads)
        toonbake("build", threads, "--threads", threads)
        for path in made:
            again = tmp_path / str(threads) / path
            assert again.read_bytes() == (sample / path).read_bytes(), path
