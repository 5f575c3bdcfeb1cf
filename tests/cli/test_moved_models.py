"""A model that is written to another folder works when that folder is moved."""
import shutil
from pathlib import Path

import numpy as np
import pytest

import fbx_files
from gltf_files import Gltf
from model_probes import read_scene
from pictures import write_image
from pmx_files import pmx_material, pmx_vertex, write_pmx

TRIANGLE = np.eye(3, dtype=np.float32)
SUFFIXES = ["gltf", "glb", "fbx", "pmx", "obj"]


def paint(path, level=90):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    return Path(write_image(path, np.full((2, 2, 3), level, np.uint8))).read_bytes()


def write_model(path, *names):
    """A triangle that names these textures."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".pmx":
        write_pmx(path, {"vertices": [pmx_vertex(tuple(p)) for p in TRIANGLE], "corners": [0, 1, 2],
                         "textures": [{"name": name} for name in names],
                         "materials": [pmx_material("m", 3)]})
    elif path.suffix == ".fbx":
        textures = [fbx_files.thing("Texture", 10 + i, "t", children=[
            fbx_files.Node("RelativeFilename", name)]) for i, name in enumerate(names)]
        fbx_files.write(path, [fbx_files.thing("Model", 1, "m", "Mesh"),
                               fbx_files.geometry(2, TRIANGLE, [[0, 1, 2]]), *textures],
                        [(1, 0), (2, 1)])
    elif path.suffix == ".obj":
        path.with_suffix(".mtl").write_text("newmtl m\n" + "".join(
            f"{key} -s 2 2 {name}\n" for key, name in zip(("map_Kd", "map_Ke"), names)))
        path.write_text(f"mtllib {path.stem}.mtl\nusemtl m\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n")
    else:
        gltf = Gltf()
        for name in names:
            gltf.add_texture(name)
        gltf.add_mesh(gltf.primitive(POSITION=TRIANGLE))
        gltf.save(path)
    return path


def textures(path):
    if Path(path).suffix == ".glb":
        gltf = Gltf(path)
        return {bytes(gltf.view(image["bufferView"])) for image in gltf.json["images"]}
    return {Path(picture["path"]).read_bytes() for picture in read_scene(path)["pictures"]}


def bake(toonbake, source, output, *more, **options):
    return toonbake("outline", source, "--store", "normal", "-o", output, *more, **options)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_folder_can_be_moved(toonbake, suffix):
    expected = {paint("Assets/day/skin.png", 200), paint("Assets/night/skin.png", 20)}
    source = write_model(f"Assets/models/a.{suffix}", "../day/skin.png", "../night/skin.png")
    bake(toonbake, source, f"out/my hero.{suffix}")
    shutil.rmtree("Assets")
    shutil.move("out", "elsewhere")
    assert textures(f"elsewhere/my hero.{suffix}") == expected


@pytest.mark.parametrize("suffix", ["gltf", "fbx", "pmx", "obj"])
def test_a_copy_follows_its_texture_until_it_is_painted_on(toonbake, suffix):
    source, output = write_model(f"in/a.{suffix}", "skin.png"), f"out/a.{suffix}"
    for level in (1, 2):
        fresh = paint("in/skin.png", level)
        bake(toonbake, source, output)
        assert textures(output) == {fresh}
    painted = paint("out/a_textures/skin.png", 3)
    assert "skin.png was edited" in bake(toonbake, source, output, status=3).stderr
    assert textures(output) == {painted}


@pytest.mark.parametrize("project, name", [(False, "secret.png"), (True, "secret.key")])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_nothing_is_copied_from_outside_the_root(toonbake, suffix, project, name):
    Path(name).write_bytes(b"\x89PNG private")
    if project:
        Path("toonbake.json").write_text("{}")
    done = bake(toonbake, write_model(f"in/a.{suffix}", f"../{name}"), f"out/a.{suffix}")
    assert "not copied" in done.stderr
    assert not any(b"private" in path.read_bytes() for path in Path("out").rglob("*.*"))


def test_a_renamed_gltf_keeps_its_buffer(toonbake):
    source = write_model("a.gltf")
    bake(toonbake, source, "out/o.gltf")
    Path("out/o.gltf").rename("out/first.gltf")
    buffer = Path("out/o.toonbake.bin").read_bytes()
    for store in ("uv1", "uv2"):
        toonbake("outline", source, "--store", store, "--space", "object", "-o", "out/o.gltf")
    assert Path("out/o.toonbake.bin").read_bytes() == buffer
    assert len(list(Path("out").glob("*.bin"))) == 2


@pytest.mark.parametrize("name", ["tex\\éя.png ", "TEX\\ÉЯ.PNG", "tex/éя.png. "])
def test_names_match_as_on_windows(name):
    expected = paint("tex/éя.png")
    assert textures(write_model("a.pmx", name)) == {expected}
