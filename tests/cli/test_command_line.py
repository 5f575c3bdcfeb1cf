"""What all commands share."""
import re
from pathlib import Path

import numpy as np
import pytest

from pictures import read_codes, write_image


@pytest.fixture
def image():
    return write_image("in.png", np.arange(48, dtype=np.uint8).reshape(4, 4, 3))


def test_every_command_has_help_with_an_example(toonbake):
    names = re.findall(r"^  ([a-z]+(?: [a-z]+)?)  ", toonbake("--help").stdout, re.MULTILINE)
    assert "convert" in names
    for name in names:
        assert f"Example:\n  toonbake {name}" in toonbake(*name.split(), "--help").stdout


@pytest.mark.parametrize("words, hint", [
    (["covert"], "did you mean 'convert'"),
    (["convert", "in.png", "-o", "a.png", "--detph", "8"], "did you mean --depth"),
    (["convert", "in.png", "-o", "a.png", "--depth=flaot"], "did you mean 'float'"),
    (["convert", "in.png", "-o", "a.png", "--threads", "-2"], "out of range"),
    (["convert", "in.png"], "--output is missing"),
    (["convert", "in.png", "-o"], "-o needs a value"),
    (["convert", "in.png", "-o", "a.gif"], "end the name in .png"),
    (["convert", "in.png", "-o", "a.tga", "--depth", "16"], "cannot hold --depth 16"),
    ([], "name a command"),
])
def test_misuse_is_exit_2_with_a_hint(toonbake, image, words, hint):
    assert hint in toonbake(*words, status=2).stderr


def test_json_is_one_object_even_on_failure(toonbake, image):
    assert toonbake.json("convert", image, "-o", "a.png")["outputs"] == ["a.png"]
    assert "gone.png" in toonbake.json("convert", "gone.png", "-o", "a.png", status=4)["error"]
    assert toonbake.json("covert", status=2)["status"] == 2


def test_quiet_prints_nothing(toonbake, image):
    done = toonbake("convert", image, "-o", "a.png", "--quiet")
    assert done.stdout + done.stderr == ""


def test_missing_folders_are_made_and_extensions_match_in_any_case(toonbake, image):
    toonbake("convert", image, "-o", "顔/かげ/A.TGA")
    assert np.array_equal(read_codes("顔/かげ/A.TGA"), read_codes(image))
    assert [path.name for path in Path("顔/かげ").iterdir()] == ["A.TGA"]


def test_an_input_is_not_overwritten(toonbake, image):
    before = Path(image).read_bytes()
    assert "also an input" in toonbake("convert", image, "-o", "./in.png", status=2).stderr
    assert Path(image).read_bytes() == before


@pytest.mark.parametrize("keep, status, cause", [
    (None, 4, "no such file"), (slice(0), 3, "empty"), (slice(60), 3, "cut off"),
    (slice(20, None), 3, "not an image"),
])
def test_a_bad_image_is_named_with_its_cause(toonbake, image, keep, status, cause):
    if keep:
        Path("bad.png").write_bytes(Path(image).read_bytes()[keep])
    message = toonbake.refuses("convert", "bad.png", output="out.png", status=status)
    assert "bad.png" in message and cause in message
