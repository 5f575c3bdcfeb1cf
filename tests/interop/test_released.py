"""What users made with release 0.1.0, which is compiled here from the project's own history."""
import fcntl
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import project
from pictures import read_codes

COMMIT = "3cee705"
FOLDER = project.ROOT / "build" / f"release-{COMMIT}"


def git(*words):
    return subprocess.run(["git", "-C", project.ROOT, *words], capture_output=True)


def old_examples():
    """By page, the commands in that release's manual."""
    pages = git("ls-tree", "--name-only", COMMIT, "README.md", "docs/").stdout.decode().split()
    found = {}
    for page in (page for page in pages if page.endswith(".md")):
        text = git("show", f"{COMMIT}:{page}").stdout.decode()
        lines = "".join(re.findall(r"^```sh\n(.*?)^```", text, re.M | re.S)).replace("\\\n", " ")
        commands = re.findall(r"^toonbake (.*)", lines, re.M)
        if page.endswith("reference.md"):
            commands = re.findall(r"^toonbake (.*)\n```", text, re.M)
        if commands:
            found[page] = [shlex.split(command, comments=True) for command in commands]
    return found


EXAMPLES = old_examples()


@pytest.fixture(scope="session")
def released():
    if not EXAMPLES:
        pytest.skip("this checkout lacks the release's commit")
    FOLDER.mkdir(parents=True, exist_ok=True)
    with open(FOLDER / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (FOLDER / "made/toonbake").exists():
            archive = git("archive", COMMIT).stdout
            subprocess.run(["tar", "-x"], input=archive, cwd=FOLDER, check=True)
            for words in (["-B", "made"], ["--build", "made", "-j2", "--target", "toonbake"]):
                subprocess.run(["cmake", *words], cwd=FOLDER, check=True, capture_output=True)
    return lambda *words: subprocess.run([FOLDER / "made/toonbake", *words], check=True,
                                         capture_output=True)


@pytest.fixture
def old_project(released):
    released("init", ".")
    released("build")


def test_its_project_checks_and_builds(toonbake, old_project):
    shutil.copytree("out", "before")
    toonbake("check", "toonbake.json")
    first = toonbake.json("build")
    assert first["built"] == len(first["steps"]) and first["warnings"] == []
    assert toonbake.json("build")["built"] == 0
    toonbake("check", "toonbake.json", "--fail-on", "warning")
    for name in ("face.png", "ramp.png"):
        assert np.array_equal(read_codes(f"before/{name}"), read_codes(f"out/{name}"))


def test_its_records_still_protect_an_edited_output(toonbake, old_project):
    shutil.copy("masks/01.png", "out/face.png")
    toonbake("build", status=3)
    assert Path("out/face.png").read_bytes() == Path("masks/01.png").read_bytes()


def test_its_tagged_outputs_count_as_ours(toonbake, old_project):
    toonbake("face", "bake", "masks", "-o", "out/face.png", "--target", "cosine")
    toonbake("ramp", "build", "ramp.json", "-o", "out/ramp.png", "--height", 64)
    toonbake("outline", "character.glb", "-o", "out/character.glb", "--store", "uv2")
    toonbake("lut", "skin", "-o", "out/face.png", status=3)


@pytest.mark.parametrize("page", EXAMPLES)
def test_its_manuals_examples_run(toonbake, old_project, page):
    for words in EXAMPLES[page]:
        toonbake(*words)
