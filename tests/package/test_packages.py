"""The packages and FetchContent, used outside the checkout. Run by `./run package`."""
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest

import project
from packages import assert_complete, call, newest
from pictures import read_codes


def unpack(kind):
    """The prefix, in a folder that the package was not made for."""
    if kind == "deb":
        call("dpkg-deb", "--extract", newest("toonbake_*.deb"), "moved")
        return Path("moved/usr").resolve()
    Path("moved").mkdir()
    call("tar", "-xf", newest("toonbake-*.tar.gz"), "-C", "moved", "--strip-components=1")
    return Path("moved").resolve()


def start_game(tool):
    shutil.copytree(project.ROOT / "samples" / "cmake", "game")
    call(tool, "init", "game/art")


def assert_library_bakes_like_the_tool(program):
    call(program, "map.png", *sorted(Path("game/art/masks").iterdir()))
    assert np.array_equal(read_codes("map.png"), read_codes("game/art/out/face.png"))


@pytest.mark.parametrize("kind", ["deb", "tar"])
def test_a_package_builds_and_checks_a_project_through_cmake(kind):
    prefix = unpack(kind)
    start_game(prefix / "bin/toonbake")
    call("cmake", "-S", "game", "-B", "made", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    call("ninja", "-C", "made")
    call(prefix / "bin/toonbake", "check", "game/art/toonbake.json", "--fail-on", "warning")
    assert_library_bakes_like_the_tool("made/bake_face")


@pytest.mark.parametrize("kind", ["deb", "tar"])
def test_a_package_is_complete(kind):
    prefix = unpack(kind)
    assert_complete(prefix, "libtoonbake.so", ["Sean Barrett"])
    for pattern in ("lib*/**/libtoonbake.so", "lib*/**/libtoonbake.a", "share/man/man1/*.1",
                    "share/toonbake/*.schema.json", "share/bash-completion/*/toonbake",
                    "share/zsh/*/_toonbake", "share/fish/*/toonbake.fish"):
        assert next(prefix.glob(pattern)).stat().st_size > 0
    call(prefix / "bin/toonbake", "init", "art")
    call(prefix / "bin/toonbake", "build", "art")
    call(prefix / "bin/toonbake", "export", "art", "--to", "godot", "-o", "game")
    assert list(Path("game").rglob("*.gdshader"))


def test_the_deb_names_the_libraries_that_it_needs():
    needs = call("dpkg-deb", "--field", newest("toonbake_*.deb"), "Depends")
    linked = re.findall(r"NEEDED +(lib\S+)", call("objdump", "-p", unpack("deb") / "bin/toonbake"))
    assert any("civetweb" in name for name in linked)
    for name in linked:
        owners = re.findall(r"^[^:]+", call("dpkg-query", "--search", f"*/{name}"), re.MULTILINE)
        assert set(owners) & set(re.findall(r"[^ ,]+", needs)), name


def test_pkg_config_links_the_library_and_every_header_stands_alone():
    prefix = unpack("tar")
    start_game(prefix / "bin/toonbake")
    call(prefix / "bin/toonbake", "build", "game/art", "--only", "face")
    flags = shlex.split(call("pkg-config", "--cflags", "--libs", next(prefix.rglob("*.pc"))))
    call("cc", "game/bake_face.c", "-o", "bake_face", *flags)
    assert_library_bakes_like_the_tool("./bake_face")
    for header in (prefix / "include/toonbake").iterdir():
        call("cc", "-std=c17", "-fsyntax-only", f"-I{prefix}/include", "-x", "c", header)


def test_the_man_page_and_completions_work():
    share = unpack("tar") / "share"
    page = call("man", "--warnings", "--local-file", share / "man/man1/toonbake.1")
    assert all(name in page for name in ("face bake", "face draw", "export", "studio"))
    assert call("bash", "-c", f"""source {share}/bash-completion/completions/toonbake
        COMP_WORDS=(toonbake face bake --target l) COMP_CWORD=4; _toonbake; echo ${{COMPREPLY[*]}}
        COMP_WORDS=(toonbake ramp re) COMP_CWORD=2; _toonbake; echo ${{COMPREPLY[*]}}"""
                ) == "liltoon linear\nrelayout restore\n"
    assert call("fish", "-c", f"source {share}/fish/vendor_completions.d/toonbake.fish; "
                "complete -C 'toonbake ramp res'").split() == ["restore"]
    assert call("zsh", "-c", "compadd() { echo ${@:2} }; words=(toonbake face ''); CURRENT=3; "
                f"f() {{ source {share}/zsh/vendor-completions/_toonbake }}; f"
                ) == "bake draw masks project refine transfer\n"


def test_fetch_content_builds_the_tool_and_the_library():
    start_game(project.TOONBAKE)
    call("cmake", "-S", "game", "-B", "made", "-G", "Ninja", f"-DTOONBAKE_GIT={project.ROOT}")
    call("ninja", "-C", "made")
    tool = next(Path("made").glob("_deps/*/toonbake"))
    call(tool, "init", "other")
    call(tool, "build", "other")
    call(tool, "check", "other/toonbake.json", "--fail-on", "warning")
    assert_library_bakes_like_the_tool("made/bake_face")
