"""Unity's text files after an editor or a formatter has saved them."""
from pathlib import Path

import pytest

import unity_projects as unity

MODEL = "Assets/Rin.fbx"


def write_character():
    material = unity.write_material("Assets/a.mat", shader="Assets/a.shader")
    unity.write_meta(unity.write_text("Assets/a.shader", 'Shader "A" { // a note\nProperties {\n'
                                      '_Color ("Tint", Color) }\nSubShader { Cull Off } }'))
    unity.write_model_meta(unity.write_figure(MODEL, cells=4), {"Face": material}, scale=2)


def change(path, old, new):
    Path(path).write_bytes(Path(path).read_bytes().replace(old, new))


@pytest.mark.parametrize("path", ["Assets/a.mat", MODEL + ".meta"])
def test_an_indent_of_tabs_is_named(toonbake, path):
    write_character()
    change(path, b"\n  ", b"\n\t")
    assert f"{path} cannot be read: it is indented with tabs" in toonbake("inspect", MODEL).stdout


def test_a_quoted_number_is_a_number(toonbake):
    write_character()
    change(MODEL + ".meta", b"globalScale: 2", b'globalScale: "3"')
    assert "Scale: 3," in toonbake("inspect", MODEL).stdout


def test_a_shaders_comment_ends_at_a_carriage_return(toonbake):
    write_character()
    change("Assets/a.shader", b"\n", b"\r")
    assert toonbake("inspect", MODEL).stdout.count("double-sided") == 1
