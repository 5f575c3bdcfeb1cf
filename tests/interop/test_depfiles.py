"""Depfiles and toonbake_add_assets(), judged by Ninja and Make."""
import subprocess
import time
from pathlib import Path

import pytest

import project
from manifests import convert, paint, paint_masks, write_manifest


def ninja(*words, program="ninja"):
    time.sleep(0.02)  # past the file system's tick, so that it can tell old from new
    done = subprocess.run([program, *words], check=True, capture_output=True, text=True)
    time.sleep(0.02)
    return done.stdout


def two_faces(folder):
    paint_masks(folder)
    paint_masks("other")
    write_manifest({"command": "face bake", "input": folder, "output": "a.png", "name": "a"},
                   {"command": "face bake", "input": "other", "output": "b.png", "name": "b"})


def test_one_mask_reruns_one_edge(toonbake):
    two_faces("masks $1 #a")
    Path("build.ninja").write_text(
        f"rule bake\n  command = {project.TOONBAKE} build --only $out --depfile $out.d\n"
        "  depfile = $out.d\n  restat = 1\n  description = bake $out\n"
        "build a.png: bake\nbuild b.png: bake\n")
    ninja()
    assert "no work to do" in ninja()
    paint_masks("new", shift=2)
    Path("masks $1 #a/2.png").write_bytes(Path("new/2.png").read_bytes())
    told = ninja()
    assert "bake a.png" in told and "bake b.png" not in told


def test_the_cmake_function_follows_masks_and_outputs(toonbake):
    two_faces("my masks")
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.20)
        project(game NONE)
        add_executable(toonbake::toonbake IMPORTED)
        set_target_properties(toonbake::toonbake PROPERTIES IMPORTED_LOCATION {project.TOONBAKE})
        include({project.ROOT}/cmake/ToonbakeAssets.cmake)
        toonbake_add_assets(art ALL)""")
    subprocess.run(["cmake", "-B", "made", "-G", "Ninja"], check=True, capture_output=True)
    assert "Built 2," in ninja("-C", "made")
    assert "no work to do" in ninja("-C", "made")
    untouched = Path("a.png").stat().st_mtime_ns
    paint_masks("other", shift=2)
    assert "Built 1," in ninja("-C", "made")
    Path("b.png").unlink()
    assert "Built 1," in ninja("-C", "made")
    assert Path("a.png").stat().st_mtime_ns == untouched


def start(program):
    """Returns a function that runs the program, and tells whether that ran toonbake."""
    command = f"{project.TOONBAKE} build --stamp made/stamp --depfile made/stamp.d"
    Path("Makefile").write_text(f"made/stamp:\n\t{command}\n-include made/stamp.d\n")
    Path("build.ninja").write_text(f"builddir = made\nrule bake\n  command = {command}\n"
                                   "  depfile = made/stamp.d\nbuild made/stamp: bake\n")
    return lambda: "--stamp" in ninja(program=program)


@pytest.mark.parametrize("program", ["make", "ninja"])
@pytest.mark.parametrize("name", ["plain", "a:b", "a;touch ran;b", "it's", "a&b", "a=b", "50%",
                                  "a(b)", "a|b", "$(a) #b", "[a]", "脸"])
def test_a_source_of_any_name_is_followed_and_may_be_deleted(program, name):
    paint_masks(f"art/{name}", 5)
    write_manifest({"command": "face bake", "input": f"art/{name}", "output": "out/face.png"})
    runs = start(program)
    assert [runs(), runs()] == [True, False]
    paint_masks(f"art/{name}", 5, shift=2)
    assert [runs(), runs()] == [True, False]
    Path(f"art/{name}/5.png").unlink()
    assert [runs(), runs()] == [True, False]
    assert not Path("ran").exists()


@pytest.mark.parametrize("program", ["make", "ninja"])
def test_a_missing_file_that_turns_up_is_noticed(program):
    Path("art").mkdir()
    Path("art/m.obj").write_text("mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    write_manifest({"command": "outline", "input": "art/m.obj", "output": "out/m.glb"})
    runs = start(program)
    assert [runs(), runs()] == [True, False]
    Path("art/m.mtl").write_text("newmtl skin\n")
    assert [runs(), runs()] == [True, False]


def test_a_target_that_make_would_run_is_refused(toonbake):
    write_manifest(convert(paint("a.png", 1), "b;touch ran;.png"))
    assert "--stamp" in toonbake("build", "--depfile", "d", status=3).stderr
    assert not Path("d").exists()
