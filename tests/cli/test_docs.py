"""The manual's examples run, its links lead somewhere, and its reference is the tool's own."""
import json
import re
import shlex
import shutil
from pathlib import Path

import jsonschema
import pytest

import project

PAGES = [project.ROOT / "README.md", *sorted((project.ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def examples(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("toonbake ")]


@pytest.fixture
def inside_sample(sample):
    shutil.copytree(sample, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_a_pages_examples_run(toonbake, inside_sample, page):
    for words in examples(page):
        assert toonbake(*words).returncode == 0


def test_every_commands_example_runs(toonbake, inside_sample):
    reference = toonbake("reference", "markdown").stdout
    lines = re.findall(r"^toonbake (.*)\n```", reference, re.M)
    assert len(lines) == reference.count("\n## ") - 1
    for line in lines:
        if not line.startswith("studio "):  # it runs until it is stopped, and has its own tests
            toonbake(*shlex.split(line))


def test_the_reference_is_up_to_date(toonbake):
    page = (project.ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    assert page == toonbake("reference", "markdown").stdout, \
        "run: build/toonbake reference markdown -o docs/reference.md"


def anchors(page):
    """The names that GitHub gives a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_every_flag_that_a_page_quotes_exists(toonbake):
    flag = re.compile(r"--[a-z][a-z-]*")
    known = set(flag.findall(toonbake("reference", "markdown").stdout))
    for page in PAGES:
        quotes = re.findall(r"`([^`\n]+)`", page.read_text(encoding="utf-8"))
        ours = [quote for quote in quotes if not quote.startswith(("cmake", "cc ", "./run"))]
        assert set(flag.findall(" ".join(ours))) <= known, page.name


def test_both_tutorials_have_the_same_examples():
    english, chinese = (project.ROOT / "docs" / name for name in ("tutorial.md", "tutorial.zh.md"))
    for language in ("sh", "json"):
        assert blocks(english, language) == blocks(chinese, language)


def test_the_schema_takes_the_manuals_manifests_and_refuses_slips(sample):
    schema = json.loads((sample / "toonbake.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    judge = jsonschema.Draft7Validator(schema)
    judge.validate(json.loads((sample / "toonbake.json").read_text()))
    for name in ("build.md", "preview.md"):
        for manifest in blocks(project.ROOT / "docs" / name, "json"):
            judge.validate(json.loads(manifest))
    for slip in ({"command": "face bak"}, {"command": "face bake", "target": "lilton"},
                 {"command": "outline", "target": "cosine"}, {"command": "lut skin", "sise": 8}):
        assert not judge.is_valid({"steps": [slip]})
    assert not judge.is_valid({"preview": {"materials": {"face": {"face-mapp": "a.png"}}}})


def test_init_overwrites_nothing(toonbake):
    Path("mine").mkdir()
    Path("mine/ramp.json").write_text("mine")
    assert "ramp.json is there already" in toonbake("init", "mine", status=3).stderr
    assert [path.read_text() for path in Path("mine").iterdir()] == ["mine"]
