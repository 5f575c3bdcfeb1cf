"""A cancel in the middle of a stream that is long enough for a thread of its own."""
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import large_meshes
import library
from library import Context


def noisy_png():
    pixels = np.random.default_rng(1).integers(0, 4, (1400, 1400, 3), np.uint8)
    Image.fromarray(pixels).save("in.png", compress_level=1)
    return "convert", {"input": "in.png", "output": "out.png"}


def noisy_jpeg():
    Image.fromarray(np.random.default_rng(1).integers(0, 64, (1200, 1200, 3), np.uint8)).save(
        "in.jpg")
    return "convert", {"input": "in.jpg", "output": "out.tga"}


def large_fbx():
    large_meshes.write(Path("in.fbx"), 4e5)
    return "outline", {"input": "in.fbx", "output": "out.fbx"}


@pytest.mark.parametrize("make", [noisy_png, noisy_jpeg, large_fbx])
def test_a_cancel_at_any_moment_is_never_taken_for_damage(make):
    name, options = make()
    output = Path(options["output"])
    Context().run(name, **options)
    expected = output.read_bytes()
    output.unlink()
    asks = []
    Context(cancelled=lambda _: bool(asks.append(0))).run(name, **options)
    assert output.read_bytes() == expected
    output.unlink()
    for share in (0, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9):
        answers = iter([False] * int(share * len(asks)))
        context = Context(cancelled=lambda _: next(answers, True))
        status = context.run(name, status=None, **options).get("status", 0)
        assert status == library.CANCELLED or (share > 0 and output.read_bytes() == expected)
        output.unlink(missing_ok=True)
