"""The Windows zip, unpacked and run under Wine. Run by `./run windows`."""
import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import project
from gltf_files import Gltf
from packages import (GCC_TOOL, HOST, assert_complete, assert_host_runs_in_the_avx2_copy, call,
                      made_by, needs_avx2, newest)
from pictures import read_codes

BUILD = project.ROOT / "build-windows"
TOOLS = "x86_64-w64-mingw32-"
AUTHORS = ["Sean Barrett", "Eric Biggers", "Petri Lehtinen", "Simon Brown", "CivetWeb",
           "Syoyo Fujita", "Industrial Light & Magic", "Mark Adler", "winpthreads"]


@pytest.fixture
def prefix():
    with zipfile.ZipFile(newest("toonbake-*-win64.zip", BUILD)) as archive:
        archive.extractall("程序 Files")
    return next(Path("程序 Files").resolve().iterdir())


def test_the_zip_is_complete(prefix):
    assert_complete(prefix, "toonbake.dll", AUTHORS)


@pytest.mark.parametrize("name", ["toonbake.exe", "toonbake.dll"])
def test_it_needs_only_what_windows_has(prefix, name):
    needs = re.findall(r"DLL Name: (\w+)", call(f"{TOOLS}objdump", "-p", prefix / "bin" / name))
    assert "KERNEL32" in needs and set(needs) <= {"KERNEL32", "msvcrt", "SHELL32", "WS2_32"}


def test_the_dll_shows_the_calls_that_the_linux_library_does(prefix):
    table = call(f"{TOOLS}objdump", "-p", prefix / "bin/toonbake.dll")
    on_linux = call("nm", "--dynamic", "--defined-only", "-j", project.BUILD / "libtoonbake.so")
    assert re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.MULTILINE) == sorted(on_linux.split())


def link(prefix, source):
    shutil.copy(prefix / "bin/toonbake.dll", ".")
    call(f"{TOOLS}gcc-posix", "-Wall", "-Werror", source, f"-I{prefix}/include", f"-L{prefix}/lib",
         "-ltoonbake", "-o", "host.exe")
    return ["wine", "host.exe"]


def test_a_program_bakes_with_the_dll_as_the_tool_does(prefix):
    call(GCC_TOOL, "init", "art")
    call(GCC_TOOL, "build", "art", "--only", "face")
    call(*link(prefix, project.ROOT / "samples/cmake/bake_face.c"), "map.png",
         *sorted(Path("art/masks").iterdir()))
    assert np.array_equal(read_codes("map.png"), read_codes("art/out/face.png"))


@needs_avx2
def test_a_run_goes_to_the_avx2_copy(prefix):
    assert_host_runs_in_the_avx2_copy(link(prefix, HOST), BUILD / "toonbake.dll", f"{TOOLS}objdump")


def numbers(path):
    model = Gltf(path)
    return np.concatenate([np.ravel(model.accessor(i))
                           for i in range(len(model.json["accessors"]))])


def test_a_character_comes_out_as_on_linux(prefix, character):
    """The two C libraries may round a sine, or the 17th digit of a number in a text, differently.
    """
    ours = made_by(["wine", prefix / "bin/toonbake.exe"], "windows", character)
    theirs = made_by([GCC_TOOL], "linux", character)
    assert ours.keys() == theirs.keys()
    for name in (name for name in ours if ours[name] != theirs[name]):
        assert Path(name).suffix in (".glb", ".fbx", ".tscn"), name
        if name.endswith(".glb"):
            assert np.allclose(numbers(f"windows/{name}"), numbers(f"linux/{name}"), 0, 1e-6), name
