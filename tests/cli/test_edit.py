"""`edit` changes one value of a JSON file, and keeps every other byte."""
import json
import random
from pathlib import Path

import pytest

from studios import started

TEXT = """{
  "//": "a comment, with } and \\" in it",
  "b":   1.50,
  "list": [1,2, {"a": []}],
  "empty": {},
  "a/b~": "\\u00e9"
}
"""


def edited(toonbake, text, *words):
    Path("a.json").write_bytes(text.encode())
    toonbake("edit", "a.json", *words)
    return Path("a.json").read_bytes().decode()


@pytest.mark.parametrize("dress", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"),
                                   lambda text: text.replace("\n  ", "\n\t")])
@pytest.mark.parametrize("words, old, new", [
    (["--set", "/b=2"], "1.50", "2"),
    (["--set", "/b=1.5"], "1.50", "1.50"),
    (["--set", "/b=#fff"], "1.50", '"#fff"'),
    (["--set", "/list/1=[0.1,true]"], "1,2,", "1,[0.1, true],"),
    (["--set", "/list/-=3"], "[]}]", "[]}, 3]"),
    (["--set", "/list/2/a/0=3"], "[]", "[3]"),
    (["--set", "/empty/x/y=3"], "{}", '{"x": {"y": 3}}'),
    (["--set", "/a~1b~0=x"], '"\\u00e9"', '"x"'),
    (["--set", "/c=null"], 'e9"', 'e9",\n  "c": null'),
    (["--unset", "/b"], '\n  "b":   1.50,', ""),
    (["--unset", "/list/0"], "[1,2", "[2"),
    (["--unset", "/list/2/a"], '{"a": []}', "{}"),
    (["--unset", "/nothing/here"], "{}", "{}")])
def test_only_the_value_changes(toonbake, dress, words, old, new):
    assert edited(toonbake, dress(TEXT), *words) == dress(TEXT.replace(old, new))


@pytest.mark.parametrize("setting, status, cause", [
    ("b=2", 2, "starts with a slash"), ("/b", 2, "PLACE=VALUE"), ("/b=[1,", 2, "not JSON"),
    ("/b/c=1", 3, "no object or list"), ("/list/7=1", 3, "a list of 3 has no item '7'")])
def test_a_slip_changes_nothing(toonbake, setting, status, cause):
    Path("a.json").write_text(TEXT)
    done = toonbake("edit", "a.json", "--set", "/empty=1", "--set", setting, status=status)
    assert cause in done.stderr and "a.json" in done.stderr
    assert Path("a.json").read_text() == TEXT


@pytest.mark.parametrize("indent", [None, 2])
def test_random_changes_agree_with_pythons(indent):
    chance = random.Random(1)
    value = {"steps": []}
    Path("toonbake.json").write_text("{}")
    Path("a.json").write_text(json.dumps(value, indent=indent))
    with started(".") as studio:
        for _ in range(150):
            at, node = "", value
            while True:
                is_list = isinstance(node, list)
                key = chance.randint(0, len(node)) if is_list else chance.choice('a"{é')
                held = key < len(node) if is_list else key in node
                at += f"/{key}"
                if not (held and isinstance(node[key], (list, dict)) and chance.random() < 0.8):
                    break
                node = node[key]
            change = {"at": at, "value": chance.choice([[], {}, [{}, 1], -0.25, "]\\"])}
            if held and chance.random() < 0.3:
                del node[key], change["value"]
            elif is_list:
                change["insert"] = True
                node.insert(key, change["value"])
            else:
                node[key] = change["value"]
            answer = studio.run("edit", input=str(Path("a.json").resolve()), changes=[change])
            assert json.dumps(json.loads(answer["text"])) == json.dumps(value)
