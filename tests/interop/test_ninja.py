"""Depfiles and toonbake_add_assets(), judged by Ninja."""
import subprocess
import time
from pathlib import Path

import project
from manifests import paint_masks, write_manifest


def ninja(*words):
    time.sleep(0.02)  # past the file system's tick, so that Ninja can tell old from new
    done = subprocess.run(["ninja", *words], check=True, capture_output=True, text=True)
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
