"""How toonbake.json is read."""
from pathlib import Path

import numpy as np
import pytest

from manifests import built, convert, paint, write_manifest
from pictures import read_codes


@pytest.fixture(autouse=True)
def cast(own_folder):
    for level, name in enumerate(["ai", "ben", "花"]):
        paint(f"cast/{name}/skin.png", level)
    Path("cast/README.txt").write_text("not a member")


RECIPE = [convert("{path}/skin.png", "out/{name}/skin.png", name="skin"),
          convert("out/{name}/skin.png", "out/{name}/skin.tga", name="small", depth=None)]


def test_a_cast_has_defaults_and_overrides(toonbake):
    write_manifest(defaults={"convert": {"depth": 16}}, cast={
        "each": "cast/*", "steps": RECIPE,
        "overrides": {"ben": {"skin": {"depth": 8}, "small": False}}})
    assert built(toonbake.json("build")) == ["ai/skin", "ai/small", "ben/skin", "花/skin", "花/small"]
    assert read_codes("out/ai/skin.png").dtype == np.uint16
    assert read_codes("out/ben/skin.png").dtype == np.uint8
    assert np.all(read_codes("out/花/skin.tga") == 2)
    assert built(toonbake.json("build", "--force", "--only", "ai")) == ["ai/skin", "ai/small"]
    paint("cast/new/skin.png", 9)
    assert built(toonbake.json("build")) == ["new/skin", "new/small"]


@pytest.mark.parametrize("step", [
    convert("{path}", "cast/ai/{name}.copy.png", each="cast/ai/*.PNG"),
    convert("{path}/skin.png", "cast/out/{name}.png", each="cast/*"),
    convert("{path}", "cast/deep/{path}", each="cast/**/skin.png"),
])
def test_a_pattern_does_not_take_in_its_own_outputs(toonbake, step):
    write_manifest(step)
    count = toonbake.json("build")["built"]
    again = toonbake.json("build")
    assert count > 0 and (again["built"], again["skipped"]) == (0, count)


def test_a_manifest_from_notepad_with_backslashes_works(toonbake):
    text = ('{\r\n "Steps": [{"Command": "Convert ", "Input": "cast\\\\ben\\\\skin.png",\r\n'
            ' "output": ".\\\\out\\\\a.png", "depth": "16"}]\r\n}')
    Path("toonbake.json").write_bytes(text.encode("utf-8-sig"))
    toonbake("build")
    assert np.all(read_codes("out/a.png") == 257)


@pytest.mark.parametrize("text, cause", [
    (rb'{"steps": [{"command": "convert", "input": "cast\ai\skin.png"}]}', "between folders"),
    (rb'{"steps": [{"command": "convert", "input": "a\new.png", "output": "b.png"}]}', "backslash"),
    ('{"steps": []}'.encode("utf-16"), "UTF-8"),
    (b'{"steps": [{"command": "convert",}]}', "line 1"),
    (b'{"stepz": []}', 'did you mean "steps"'),
    (b'{"steps": [{"comand": "convert"}]}', 'did you mean "command"'),
    (b'{"steps": [{"command": "covert"}]}', "did you mean 'convert'"),
    (b'{"steps": [{"command": "convert", "inptu": "a"}]}', 'did you mean "input"'),
    (b'{"steps": [{"command": "convert", "input": "a"}]}', '"output" is missing'),
    (b'{"steps": [{"command": "build"}]}', "cannot be a step"),
    (b'{"steps": {}}', "expected a list"),
    (b'{}', 'no "steps"'),
    (b'', "empty"),
])
def test_a_slip_is_named(toonbake, text, cause):
    Path("toonbake.json").write_bytes(text)
    message = toonbake("build", status=3).stderr
    assert "toonbake.json" in message and cause in message


@pytest.mark.parametrize("manifest, cause", [
    ({"steps": [convert("cast/ai/skin.png", "o.png"), convert("cast/ben/skin.png", "./O.png")]},
     "writes O.png too"),
    ({"steps": [convert("cast/ai/skin.png", "o.png"), convert("a.png", "b.png", name="one"),
                convert("b.png", "a.png", name="two")]}, "'two' feeds 'one' feeds 'two'"),
    ({"steps": [convert("cast/*/skin.png", "o.png")]}, '"each"'),
    ({"cast": {"each": "cats/*", "steps": RECIPE}}, "nothing matches cats/*"),
    ({"cast": {"each": "cast/*", "steps": RECIPE, "overrides": {"bem": {}}}}, "mean 'ben'"),
    ({"cast": {"each": "cast/*", "steps": RECIPE, "overrides": {"ben": {"skn": {}}}}},
     "mean 'skin'"),
    ({"steps": [convert("a.png", "o.png")], "defaults": {"convert": {"dept": 8}}}, 'mean "depth"'),
])
def test_a_wrong_plan_builds_nothing(toonbake, manifest, cause):
    write_manifest(**manifest)
    assert cause in toonbake("build", status=3).stderr
    assert not Path("o.png").exists() and not Path("out").exists()
