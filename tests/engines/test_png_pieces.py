"""A large PNG is deflated in flushed pieces, which each engine's reader must take."""
import base64

import numpy as np
from PIL import Image

from drivers import browser, godot

SIDE = 300


def write_pictures(toonbake, folder):
    """Stored blocks, blocks of many short matches, and nearly empty ones. Returns RGBA by path."""
    random = np.random.default_rng(5)
    expected = {}
    for codes in (256, 2, 1):
        pixels = random.integers(0, codes, (SIDE, SIDE, 3), np.uint8)
        Image.fromarray(pixels).save("source.png")
        path = folder / f"codes{codes}.png"
        toonbake("convert", "source.png", "-o", path)
        assert b"\x00\x00\xff\xff" in path.read_bytes(), "no flush: the picture is too small"
        expected[path] = np.asarray(Image.fromarray(pixels).convert("RGBA")).ravel()
    return expected


def test_godot_reads_every_texel(toonbake):
    project = godot.Project("godot")
    expected = write_pictures(toonbake, project.folder)
    project.import_assets()
    answers = project.ask("driver/texels.gd", [project.address(path.name) for path in expected])
    for pixels, held in zip(expected.values(), answers, strict=True):
        texels = np.frombuffer(base64.b64decode(held["texels"]), np.float32)
        assert np.array_equal(np.rint(texels * 255), pixels)


def test_chromium_reads_every_texel(toonbake, tmp_path):
    expected = write_pictures(toonbake, tmp_path)
    answers = browser.ask(browser.SCRIPTS / "pictures.mjs", "decode", list(map(str, expected)))
    for pixels, held in zip(expected.values(), answers, strict=True):
        assert np.array_equal(held["bytes"], pixels)
