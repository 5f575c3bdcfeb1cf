"""Paths as users have them, above all on Windows."""
import os
from pathlib import Path

import pytest

from manifests import paint, paint_masks

ON_WINDOWS = os.environ.get("TOONBAKE", "").endswith(".exe")


def test_a_project_in_chinese_and_japanese_folders_builds(toonbake, sample):
    folder = Path("角色 资源/キャラ表𠮷")
    toonbake("init", folder)
    toonbake("build", folder, "--only", "preview")
    assert (folder / "out/preview.png").read_bytes() == (sample / "out/preview.png").read_bytes()
    assert "顔がない.png" in toonbake("convert", folder / "顔がない.png", "-o", "a.png", status=4).stderr


@pytest.mark.parametrize("pattern", ["遮罩/*.png", "遮罩/?.PNG", "遮?/*", "./**/?.png", "遮罩\\*.png"])
def test_wildcards_that_no_shell_expanded_work(toonbake, pattern):
    paint_masks("遮罩")
    toonbake("face", "bake", pattern, "-o", "by-pattern.png")
    toonbake("face", "bake", "遮罩", "-o", "by-folder.png")
    assert Path("by-pattern.png").read_bytes() == Path("by-folder.png").read_bytes()


def test_a_pattern_with_no_match_or_too_many_says_so(toonbake):
    paint_masks("masks")
    assert "no file matches" in toonbake("face", "bake", "m/*.png", "-o", "a.png", status=4).stderr
    assert "4 files match" in toonbake("convert", "masks/*.png", "-o", "a.png", status=2).stderr


def test_a_path_of_over_260_characters_works(toonbake):
    folder = Path(*["a long folder name"] * 16)
    toonbake("convert", paint("a.png", 7), "-o", folder / "b.png")
    toonbake("convert", folder / "b.png", "-o", "c.png")
    assert Path("c.png").read_bytes() == (folder / "b.png").read_bytes()


@pytest.mark.skipif(not ON_WINDOWS, reason="only Windows takes backslashes on the command line")
def test_backslashes_and_drive_letters_work(toonbake):
    paint("in/a.png", 7)
    here = "Z:" + os.getcwd().replace("/", "\\")
    toonbake("convert", f"{here}\\in\\*.png", "-o", f"{here}\\new\\deep\\b.png")
    assert Path("new/deep/b.png").exists()
    assert "also an input" in toonbake("convert", "in\\a.png", "-o", "IN\\A.PNG", status=2).stderr
