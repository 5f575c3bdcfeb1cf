"""What the library shows to a program that links it, and the manual's examples of that."""
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import library
import project
from pictures import read_codes, write_image

INCLUDE = project.ROOT / "lib" / "include"
HEADERS = sorted(INCLUDE.rglob("*.h"))
ARCHIVE = project.BUILD / "libtoonbake.a"
LINKS = {
    "shared": [f"-L{project.BUILD}", f"-Wl,-rpath,{project.BUILD}", "-ltoonbake"],
    "static": [ARCHIVE, "-ldeflate", "-ljansson", "-lsquish", "-ltinyexr", "-lm", "-fopenmp"],
}
needs_cpp = pytest.mark.skipif(not shutil.which("c++"), reason="there is no C++ compiler")


def call(*words):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def symbols(*words):
    return {line.split()[2] for line in call("nm", "--defined-only", *words).splitlines()
            if len(line.split()) == 3}


def test_both_libraries_show_the_headers_calls_and_nothing_else():
    declared = {name for header in HEADERS
                for name in re.findall(r"^TB_API [^(;]*?(\w+)\(", header.read_text(), re.M)}
    assert symbols("--dynamic", library.SHARED) == declared == symbols("--extern-only", ARCHIVE)
    assert len(HEADERS) <= 16 and len(declared) <= 100
    assert all(name.startswith("tb_") for name in declared)
    assert re.search(r"SONAME +libtoonbake\.so\.\d", call("objdump", "-p", library.SHARED))


@pytest.mark.parametrize("compiler", [
    ("cc", "-std=c17", "-xc"), pytest.param(("c++", "-std=c++11", "-xc++"), marks=needs_cpp)])
def test_every_header_stands_alone(compiler):
    call(*compiler, "-fsyntax-only", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{INCLUDE}",
         *HEADERS)


def test_the_tools_include_only_public_headers():
    for source in (project.ROOT / "tools").rglob("*.[ch]"):
        for name in re.findall(r'#include "(.*)"', source.read_text()):
            assert any((folder / name).exists() for folder in (source.parent, INCLUDE,
                                                               project.ROOT / "tools")), source


def test_parallel_loops_are_in_one_place():
    found = {source.name for source in (project.ROOT / "lib").rglob("*.[ch]")
             if re.search(r"#pragma omp (parallel|for|task|section)|pthread_create",
                          source.read_text())}
    assert found == {"pool.c", "errand.c"}


@needs_cpp
@pytest.mark.parametrize("link", LINKS)
def test_a_cpp_host_keeps_its_own_stb_image(link):
    picture = np.array([[10, 10, 10], [200, 200, 200]], np.uint8)
    write_image("in.tga", picture)
    call("c++", Path(__file__).with_name("engine_host.cpp"), f"-I{INCLUDE}", "-o", "host",
         *LINKS[link])
    assert call("./host", ".") == "3x2, from 200 up; 15\n"
    assert np.array_equal(read_codes("out.png").squeeze(), picture)


def test_the_cmake_samples_program_bakes_like_the_tool(sample):
    call("cc", project.ROOT / "samples/cmake/bake_face.c", f"-I{INCLUDE}", "-o", "bake_face",
         *LINKS["shared"])
    call("./bake_face", "map.png", *sorted((sample / "masks").iterdir()))
    assert np.array_equal(read_codes("map.png"), read_codes(sample / "out/face.png"))


EXAMPLES = re.findall(r"```(c|python)\n(.*?)```\n\nprints\n\n```text\n(.*?)```",
                      (project.ROOT / "docs/library.md").read_text(), re.S)


def test_each_example_of_the_manual_says_what_it_prints():
    page = (project.ROOT / "docs/library.md").read_text()
    assert len(EXAMPLES) == len(re.findall(r"```(c|python)\n", page)) > 0


@pytest.mark.parametrize("language, code, printed", EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_of_the_manual_runs(sample, monkeypatch, language, code, printed):
    shutil.copytree(sample, ".", dirs_exist_ok=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(project.BUILD))
    if language == "python":
        assert call(sys.executable, "-c", code) == printed
    else:
        Path("example.c").write_text(code)
        call("cc", "-Wall", "-Werror", "example.c", f"-I{INCLUDE}", *LINKS["shared"])
        assert call("./a.out") == printed
