"""Paths as users have them, above all on Windows."""
import json
import os
import shutil
from pathlib import Path

import pytest

import unity_projects as unity
from manifests import paint, paint_masks
from project import ON_WINDOWS

on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows spells paths so")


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


@on_windows
def test_backslashes_and_drive_letters_work(toonbake):
    paint("in/a.png", 7)
    here = "Z:" + os.getcwd().replace("/", "\\")
    toonbake("convert", f"{here}\\in\\*.png", "-o", f"{here}\\new\\deep\\b.png")
    assert Path("new/deep/b.png").exists()
    assert "also an input" in toonbake("convert", "in\\a.png", "-o", "IN\\A.PNG", status=2).stderr


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*")
            if path.is_file() and ".toonbake" not in path.parts}


@on_windows
@pytest.mark.parametrize("typed", [
    "游戏 A\\Assets\\凛\\Rin.fbx", "游戏 a\\ASSETS\\凛\\rIN.FBX", ".\\游戏 a/assets\\凛\\",
    "z:{here}\\游戏 A\\Assets\\凛", "\\\\?\\Z:{here}\\游戏 A\\Assets\\凛\\Rin.fbx"])
def test_a_character_gives_one_project_however_its_path_is_typed(toonbake, typed):
    """Its manifest must work on any system, where case and slashes count."""
    unity.write_figure("游戏 A/Assets/凛/Rin.fbx", cells=8)
    unity.write_game_textures("游戏 A/Assets/贴图")
    typed = typed.format(here=os.getcwd().replace("/", "\\"))
    toonbake("init", "项目\\Typed", "--from", typed)
    manifest = json.loads(Path("项目/Typed/toonbake.json").read_text("utf-8"))
    assert Path("项目/Typed", manifest["preview"]["character"]).exists()
    assert manifest["preview"]["look"] == "genshin"  # only the textures tell that
    toonbake("build", "项目\\typed\\")
    assert toonbake.json("build", "项目/Typed")["built"] == 0


@on_windows
@pytest.mark.parametrize("engine", [["godot"], ["three"], ["unity", "--id", "a"]], ids=str)
def test_an_export_is_the_same_however_its_paths_are_typed(toonbake, sample, engine):
    shutil.copytree(sample, "角色/Rin")
    toonbake("export", "角色/Rin", "--to", *engine, "-o", "plain/Game/顔")
    Path("游戏/Game").mkdir(parents=True)
    for output in "游戏\\GAME\\顔\\", "Z:" + os.getcwd().replace("/", "\\") + "\\游戏\\game\\顔":
        toonbake("export", "角色\\rIN\\TOONBAKE.JSON", "--to", *engine, "-o", output)
        assert files_in("游戏/Game/顔") == files_in("plain/Game/顔")
