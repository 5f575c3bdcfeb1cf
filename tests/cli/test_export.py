"""`export` to Godot and three.js, as far as it can be judged with neither."""
import json
import re
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from folders import contents_by_name
from pictures import read_image


def document(glb):
    data = Path(glb).read_bytes()
    return json.loads(data[20:20 + struct.unpack_from("<I", data, 12)[0]])


def edit_manifest(folder, change):
    path = Path(folder, "toonbake.json")
    manifest = json.loads(path.read_text())
    change(manifest)
    path.write_text(json.dumps(manifest))


@pytest.fixture
def own(sample):
    return shutil.copytree(sample, "own")


@pytest.mark.parametrize("target", ["godot", "three"])
def test_the_same_bytes_at_any_thread_count(toonbake, sample, target):
    for threads in 1, 5:
        toonbake("export", sample, "--to", target, "-o", threads, "--threads", threads)
    assert contents_by_name("1") == contents_by_name("5")


def test_the_character_folder_names_only_its_own_files(toonbake, sample):
    toonbake("export", sample, "--to", "godot", "-o", "out")
    folder = Path("out/character").resolve()
    named = {(path.parent / name).resolve() for path in folder.rglob("*.*")
             if path.suffix in (".tscn", ".tres", ".gdshader", ".gdshaderinc")
             for name in re.findall(r'(?:path=|#include )"(.*?)"', path.read_text())}
    files = {path for path in folder.rglob("*.*") if path.suffix != ".import"}
    assert named == files - {folder / "character.tscn"}


def test_a_face_map_keeps_its_16_bits_in_an_8_bit_png(toonbake, sample):
    toonbake("export", sample, "--to", "godot", "-o", "out")
    packed = np.asarray(Image.open("out/character/textures/face-2.png"), float)
    unpacked = (256 * packed[..., 0] + packed[..., 2]) / 65535
    assert np.abs(unpacked - read_image(sample / "out/face.png")[..., 0]).max() < 1e-5


def test_an_edited_material_is_kept(toonbake, sample):
    toonbake("export", sample, "--to", "godot", "-o", "out")
    toonbake("export", sample, "--to", "godot", "-o", "out")
    material = Path("out/character/materials/hair.tres")
    material.write_text(material.read_text().replace("hair_band = 1.5", "hair_band = 9.5"))
    before = contents_by_name("out")
    assert "hair.tres was edited" in toonbake("export", sample, "--to", "godot", "-o", "out",
                                              status=3).stderr
    assert contents_by_name("out") == before
    toonbake("export", sample, "--to", "godot", "-o", "out", "--force")
    assert "hair_band = 1.5" in material.read_text()


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_settings_that_godot_has_saved_stop_nothing_and_stay(toonbake, sample, force):
    toonbake("export", sample, "--to", "godot", "-o", "out")
    saved = [Path("out/project.godot"), *Path("out").rglob("*.import")]
    for path in saved:
        path.write_text("; as Godot saved it\n")
    toonbake("export", sample, "--to", "godot", "-o", "out", *force)
    assert {path.read_text() for path in saved} == {"; as Godot saved it\n"}


@pytest.mark.parametrize("project", [".", "toonbake.json"])
def test_as_a_step_it_waits_for_the_bakes_and_follows_them(toonbake, project):
    toonbake("init", "own")
    step = {"name": "ship", "command": "export", "input": project, "to": "godot", "output": "game"}
    edit_manifest("own", lambda manifest: manifest.update(steps=[step, *manifest["steps"][:6]]))
    toonbake("build", "own")
    assert toonbake.json("build", "own")["built"] == 0
    before = Path("own/game/character/textures/ramp.png").read_bytes()
    Path("own/ramp.json").write_text(json.dumps({"bands": ["#f00, #fff"] * 10}))
    assert toonbake.json("build", "own")["built"] == 2
    assert Path("own/game/character/textures/ramp.png").read_bytes() != before


def test_what_cannot_be_carried_is_named(toonbake, sample, own):
    assert toonbake.json("export", sample, "--to", "three", "-o", "a")["left_out"] == []
    edit_manifest(own, lambda manifest: (manifest["preview"].update(edges="sobel"),
                                         manifest["preview"]["materials"]["metal"].update(bloom=1)))
    left = toonbake.json("export", own, "--to", "three", "-o", "b")["left_out"]
    assert left == [{"setting": "bloom", "materials": ["metal"]},
                    {"setting": "edges", "materials": []}]


def test_a_model_or_an_unbuilt_project_is_refused(toonbake, sample):
    said = toonbake("export", sample / "character.glb", "--to", "godot", "-o", "out", status=3)
    assert "init FOLDER --from" in said.stderr
    toonbake("init", "fresh")
    said = toonbake("export", "fresh", "--to", "godot", "-o", "out", status=None)
    assert said.returncode != 0 and "character.glb" in said.stderr and not Path("out").exists()


def test_names_stay_text_and_inside_the_folder(toonbake):
    names = ['../../a"]\\z', "SKIRT", "skirt", "CON", "髪"]
    faces = "".join(f"v {x} 0 0\nv {x + 1} 0 0\nv {x} 1 0\nusemtl {name}\nf -3 -2 -1\n"
                    for x, name in enumerate(names))
    Path("odd.obj").write_text(f"o [x]:y\n{faces}", encoding="utf-8")
    Path("toonbake.json").write_text(json.dumps({"steps": [], "preview": {"input": "odd.obj"}}))
    toonbake("export", ".", "--to", "godot", "-o", "out")
    stems = [path.stem for path in Path("out/character/materials").iterdir()]
    assert len({stem.lower() for stem in stems}) == 2 * len(names)
    assert all(re.fullmatch(r"[\w-]+", stem) and stem != "CON" for stem in stems) and "髪" in stems
    model = document("out/character/model.glb")
    assert {material["name"] for material in model["materials"]} == set(stems)


@pytest.mark.parametrize("place, allowed", [("cast/source", True), ("cast/Textures", True),
                                            ("private", False), ("cast/private", False)])
def test_a_model_cannot_publish_a_picture_from_elsewhere(toonbake, place, allowed):
    for folder in {place, "cast/source", "own"}:
        Path(folder).mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (4, 4), "red").save(f"{place}/photo.png")
    Path("cast/source/a.mtl").write_text(f"newmtl m\nmap_Kd ../../{place}/photo.png\n")
    Path("cast/source/a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                                         "vt 0 0\nf 1/1 2/1 3/1\n")
    manifest = {"steps": [], "preview": {"input": "../cast/source/a.obj"}}
    Path("own/toonbake.json").write_text(json.dumps(manifest))
    toonbake("export", "own", "--to", "godot", "-o", "out", status=0 if allowed else 3)
    assert Path("out/character/textures/photo.png").exists() == allowed
    edit_manifest("own", lambda manifest: manifest["preview"].update(
        materials={"m": {"base-map": f"../{place}/photo.png"}}))
    toonbake("export", "own", "--to", "godot", "-o", "out")


def test_a_pmx_keeps_its_bones_and_shapes(toonbake, corpus):
    source = corpus / "characters/gene/Gene_light.pmx"
    Path("toonbake.json").write_text(json.dumps({"steps": [], "preview": {"input": str(source)}}))
    toonbake("export", ".", "--to", "three", "-o", "out")
    model = document("out/character.glb")
    bones = [model["nodes"][joint]["name"] for joint in model["skins"][0]["joints"]]
    assert bones[model["extras"]["toonbake"]["head"]["bone"]] == "頭"
    assert "まばたき" in model["meshes"][0]["extras"]["targetNames"]
    assert all("bufferView" in image for image in model["images"])


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P", "L"])
def test_a_texture_keeps_its_pixels_and_loses_its_other_chunks(toonbake, mode):
    noise = np.random.default_rng(1).integers(0, 256, (9, 13, 4), np.uint8)
    notes = PngInfo()
    notes.add_text("Author", "private")
    notes.add(b"gAMA", struct.pack(">I", 45455))
    Image.fromarray(noise).convert(mode).save("cloth.png", pnginfo=notes)
    Path("a.mtl").write_text("newmtl m\nmap_Kd cloth.png\n")
    Path("a.obj").write_text("mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
                             "vt 0 0\nf 1/1 2/1 3/1\n")
    Path("toonbake.json").write_text(json.dumps({"steps": [], "preview": {"input": "a.obj"}}))
    toonbake("export", ".", "--to", "godot", "-o", "out")
    exported = Image.open("out/character/textures/cloth.png")
    assert exported.mode in ("RGB", "RGBA") and not {"Author", "gamma"} & set(exported.info)
    assert exported.convert("RGBA").tobytes() == Image.open("cloth.png").convert("RGBA").tobytes()
