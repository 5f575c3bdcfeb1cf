"""What every package must hold, and what every compiler's build must do."""
import json
import os
import re
import subprocess
import zipfile
from pathlib import Path

import pytest

import project

HOST = project.ROOT / "tests/package/host.c"
NOTICES = "THIRD-PARTY-NOTICES.txt"
GCC_TOOL = project.BUILD / "toonbake"

needs_avx2 = pytest.mark.skipif(" avx2" not in Path("/proc/cpuinfo").read_text(),
                                reason="this processor has no AVX2")


def call(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def newest(pattern, folder=project.BUILD):
    return max(folder.glob(pattern), key=os.path.getmtime)


def contents(folder, leaving=()):
    return {path.relative_to(folder).as_posix(): path.read_bytes()
            for path in Path(folder).rglob("*")
            if path.is_file() and not set(path.parts) & set(leaving)}


def assert_complete(prefix, library, authors):
    """`library` is the name of the extension's, and `authors` are those of the code in it."""
    manual = prefix / "share/doc/toonbake"
    assert contents(manual / "docs") == contents(project.ROOT / "docs")
    for page in manual.rglob("*.md"):
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page} links {link}"
    assert contents(prefix / "include") == contents(project.ROOT / "lib/include")
    assert contents(prefix / "share/toonbake/shaders") == contents(project.ROOT / "samples/shaders")
    notices = (manual / NOTICES).read_bytes()
    assert [name for name in authors if name.encode() not in notices] == []
    with zipfile.ZipFile(*prefix.glob("share/toonbake/toonbake-blender-*.zip")) as extension:
        scripts = {path.name for path in project.ROOT.glob("tools/blender/*.py")}
        assert set(extension.namelist()) == {"blender_manifest.toml", "LICENSE", NOTICES, library,
                                             *scripts}
        assert extension.read(NOTICES) == notices


def assert_host_runs_in_the_avx2_copy(host, library, objdump):
    """Only that copy has instructions that start with a v."""
    options = json.dumps({"output": "顔.png", "size": 8})
    offset, answer = call(*host, "lut skin", options).split(" ", 1)
    assert "error" not in json.loads(answer) and Path("顔.png").exists()
    nm = objdump.replace("objdump", "nm")
    start = int(re.search(r"(\w+) T tb_version$", call(nm, library), re.MULTILINE)[1], 16)

    def is_avx(place):
        code = call(objdump, "-d", f"--start-address={place - 8192}",
                    f"--stop-address={place + 8192}", library)
        return len(re.findall(r"\tv(mov|zero|p?xor)", code)) > 4  # a cut may misread a few
    assert is_avx(start + int(offset)) and not is_avx(start)


def made_by(tool, folder, character):
    """All that a project's build and its exports write, from `character`."""
    call(*tool, "init", folder, "--from", character)
    call(*tool, "build", folder)
    for engine in "godot", "three":
        call(*tool, "export", folder, "--to", engine, "-o", f"{folder}/{engine}")
    call(*tool, "export", folder, "--to", "unity", "--id", "a", "-o", f"{folder}/unity")
    return contents(folder, leaving=[".toonbake"])
