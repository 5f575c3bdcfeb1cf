"""Clang's build, which holds a second copy of the library for AVX2. Run by `./run package`."""
import project
from packages import (GCC_TOOL, HOST, assert_host_runs_in_the_avx2_copy, call, contents, made_by,
                      needs_avx2)

BUILD = project.ROOT / "build-clang"


@needs_avx2
def test_a_run_goes_to_the_avx2_copy():
    call("cc", HOST, f"-I{project.ROOT}/lib/include", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}",
         "-ltoonbake", "-o", "host")
    assert_host_runs_in_the_avx2_copy(["./host"], BUILD / "libtoonbake.so", "objdump")


def test_the_sample_has_the_bytes_that_gcc_gives(sample):
    call(BUILD / "toonbake", "init", "own")
    call(BUILD / "toonbake", "build", "own")
    assert contents("own", [".toonbake"]) == contents(sample, [".toonbake"])


def test_a_character_has_the_bytes_that_gcc_gives(character):
    assert made_by([BUILD / "toonbake"], "clang", character) == \
        made_by([GCC_TOOL], "gcc", character)
