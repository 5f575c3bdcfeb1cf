"""`export --to unity`. Unity cannot run here, so the folder is read back with our own reader and
with PyYAML."""
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import fbx_files
from folders import contents_by_name
from pictures import read_image
from unity_exports import Material, guids, links, load, shader_properties

SHADERS = ["toonbake", "liltoon"]
# From lilToon's own .meta files.
LILTOON_OUTLINED = "efa77a80ca0344749b4f19fdd5891cbe"
LILTOON_TRANSPARENT = "165365ab7100a044ca85fc8c33548a62"


@pytest.fixture(scope="module")
def exports(toonbake, sample, tmp_path_factory):
    folders = {shader: tmp_path_factory.mktemp(shader) for shader in SHADERS}
    for shader, folder in folders.items():
        toonbake("export", sample, "--to", "unity", "--shader", shader, "-o", folder)
    return folders


def small_project(folder=".", **keys):
    Path(folder).mkdir(exist_ok=True)
    fbx_files.write_rigged(Path(folder, "rigged.fbx"))
    Path(folder, "toonbake.json").write_text(
        json.dumps({"preview": {"input": "rigged.fbx", "materials": {"*": keys}}}))
    return folder


def export(toonbake, source, folder, *words, **options):
    return toonbake("export", source, "--to", "unity", "-o", folder, *words, **options)


@pytest.mark.parametrize("shader", SHADERS)
def test_every_asset_has_a_guid_of_its_own_and_every_link_leads_to_one(exports, shader):
    folder = exports[shader]
    ids = guids(folder)
    assert set(ids) == {str(path.relative_to(folder)) for path in folder.rglob("*")
                        if path.suffix != ".meta"}
    assert len(set(ids.values())) == len(ids)
    materials = {path.stem: Material(path) for path in folder.glob("Materials/*.mat")}
    assert links(folder / "character.fbx.meta") == {
        name: ids[f"Materials/{name}.mat"] for name in materials}
    used = {guid for material in materials.values() for guid in material.textures.values() if guid}
    assert used == {guid for name, guid in ids.items() if name.endswith(".png")}


@pytest.mark.parametrize("shader", SHADERS)
def test_check_finds_nothing_wrong(toonbake, exports, shader):
    found = toonbake.json("check", exports[shader])["findings"]
    assert [finding for finding in found if finding["severity"] != "note"] == []


@pytest.mark.parametrize("shader", SHADERS)
def test_inspect_finds_each_base_map_through_the_meta_files(toonbake, sample, exports, shader):
    found = {material["name"]: material["base_map"]
             for material in toonbake.json("inspect", exports[shader])["materials"]}
    assert len(found) == 7
    for name, own in {"face": "face", "hair": "hair", "cloth": "body", "brows": "eyes"}.items():
        assert np.array_equal(read_image(found[name])[..., :3],
                              read_image(sample / f"textures/{own}.png")[..., :3])


def agreement(toonbake, manifest, folder):
    """The share of the figure that is within 3 codes in the previews of both."""
    pictures = []
    for source in manifest, folder:
        toonbake("preview", source, "--size=256", "--view=10,3", "--light=70,20", "-o", "p.png")
        pictures.append(read_image("p.png").astype(float))
    scale = 255 / pictures[0].max()
    covered = (pictures[0][..., 3] > 0) | (pictures[1][..., 3] > 0)
    return (np.abs(pictures[0] - pictures[1]).max(-1)[covered] * scale <= 3).mean()


@pytest.mark.parametrize("change", [
    {}, {"face": {"face-map": "out/face.png", "face-target": "cosine"}},
    {"skin": {"skin-lut": "out/skin.png", "paint-lut": "out/paint.png", "rim": 0.5},
     "cloth": {"model": "cel", "lightmap": "textures/lightmap.png", "shadow-color": "#a66"},
     "hair": {"ramp": "out/ramp.png", "band": 7, "strand": 0.5, "outline-width": 4}}],
    ids=["sample", "cosine", "others"])
def test_the_folder_gives_the_projects_own_picture(toonbake, sample, change):
    shutil.copytree(sample, "own")
    section = json.loads(Path("own/toonbake.json").read_text())["preview"]
    materials = {**section["materials"], **change}
    for values in materials.values():
        values.update({"depth-rim": 0, "hair-shadow": 0, "through-hair": 0})
    Path("own/toonbake.json").write_text(json.dumps(
        {"preview": {"input": section["input"], "size": 256, "materials": materials}}))
    assert json.loads(export(toonbake, "own", "unity", "--json").stdout)["left_out"] == []
    assert agreement(toonbake, "own/toonbake.json", "unity") >= 0.99


def test_a_material_sets_only_what_our_shader_has(exports):
    types = shader_properties()
    face = Material(exports["toonbake"] / "Materials/face.mat")
    assert face.shader == guids(exports["toonbake"])["Shader/Toon.shader"]
    assert {types[name] for name in face.textures} == {"2D"}
    assert {types[name] for name in face.numbers} == {"Float", "Range"}
    assert {types[name] for name in face.colors} == {"Color", "Vector"}
    assert set(types) - {*face.textures, *face.numbers, *face.colors} == {
        "_Night", "_FaceShadow", "_SkinFloor", "_OutlineMap"}
    assert face.colors["_HeadLeft"][:3] == pytest.approx([-1, 0, 0], abs=0.01)


def test_liltoon_gets_its_own_shaders_and_its_own_face_map(toonbake, sample, exports):
    folder = exports["liltoon"]
    face, eyes = (Material(folder / f"Materials/{name}.mat") for name in ("face", "eyes"))
    assert (face.shader, face.queue) == (LILTOON_OUTLINED, 2000)
    assert eyes.shader == LILTOON_TRANSPARENT and eyes.queue > 2500
    assert (face.numbers["_ShadowMaskType"], face.numbers["_OutlineVertexR2Width"]) == (2, 2)
    path, = (name for name, guid in guids(folder).items()
             if guid == face.textures["_ShadowStrengthMask"])
    # Its 60 to 120 degrees stand for our 0 to 180, and it is lit above 0.5 - cos(angle).
    own, made = read_image(sample / "out/face.png") * 1.0, read_image(folder / path) * 1.0
    expected = 0.5 - np.cos(np.radians(60 + 60 * own[..., 0] / own.max()))
    assert made[..., 0] / made.max() == pytest.approx(expected, abs=1e-3)
    assert made[..., 1] / made.max() == pytest.approx(expected[:, ::-1], abs=1e-3)


def test_liltoon_gets_mtoons_terminator_and_a_width_in_centimetres(toonbake):
    small_project(**{"model": "toon", "shift": -0.2, "toony": 0.9, "shadow-color": "#804020",
                     "outline-width": 0.003, "outline-units": "world", "hair-band": 1})
    result = json.loads(export(toonbake, ".", "unity", "--shader=liltoon", "--json").stdout)
    assert "hair-band" in [entry["setting"] for entry in result["left_out"]]
    cloth = Material("unity/Materials/cloth.mat")
    assert [cloth.numbers[name] for name in ("_ShadowBorder", "_ShadowBlur", "_OutlineWidth")
            ] == pytest.approx([0.6, 0.1, 0.3], abs=1e-5)
    assert cloth.colors["_ShadowColor"][:3] == pytest.approx([128 / 255, 64 / 255, 32 / 255], 1e-4)


def test_guids_belong_to_the_project(toonbake):
    for name in "one", "two":
        export(toonbake, small_project(name), f"{name}-unity")
        export(toonbake, name, f"{name}-named", "--id", "hero", "--threads", len(name))
    export(toonbake, Path("one/toonbake.json").resolve(), "again", "--threads", 1)
    export(toonbake, "one", "other-shader", "--shader", "liltoon")
    assert contents_by_name("again") == contents_by_name("one-unity")
    assert contents_by_name("one-named") == contents_by_name("two-named")
    ids = [guid for folder in ("one-unity", "two-unity", "other-shader", "one-named")
           for guid in guids(folder).values()]
    assert len(set(ids)) == len(ids)
    spaces = [Path(name, "Shader/HeadAxes.cs").read_text().split()[1]
              for name in ("one-unity", "two-unity")]
    assert spaces[0] != spaces[1]
    assert load("one-unity/rigged.fbx.meta")["ModelImporter"]["userData"] == spaces[0]


def test_a_second_export_keeps_what_the_editor_did_to_the_meta_files(toonbake):
    export(toonbake, small_project("old"), "unity")
    before, meta = guids("unity"), Path("unity/rigged.fbx.meta")
    theirs = "0123456789abcdef" * 2
    edited = (meta.read_text().replace("animationType: 2", "animationType: 3")
              .replace(before["Materials/skin.mat"], theirs))
    meta.write_text(edited.replace("meshCompression: 0", "meshCompression: 2"))
    export(toonbake, small_project("moved", shift=0.25), "unity")
    assert guids("unity") == before
    assert meta.read_text() == edited
    assert Material("unity/Materials/cloth.mat").numbers["_Shift"] == 0.25


def test_an_edited_material_is_kept(toonbake):
    export(toonbake, small_project("own"), "unity")
    material = Path("unity/Materials/cloth.mat")
    edited = material.read_text().replace("_Shift: 0", "_Shift: 0.5")
    material.write_text(edited)
    assert "cloth.mat" in export(toonbake, "own", "unity", status=None).stderr
    assert material.read_text() == edited
    export(toonbake, "own", "unity", "--force")
    assert Material(material).numbers["_Shift"] == 0


def test_an_export_in_the_characters_own_unity_project_does_not_feed_the_next(toonbake):
    Path("Assets").mkdir()
    export(toonbake, small_project("Assets/Own", shift=0.25), "Assets/Toon")
    assert toonbake.json("inspect", "Assets/Toon")["materials"]
    export(toonbake, small_project("Assets/Own"), "Assets/Toon")
    assert Material("Assets/Toon/Materials/cloth.mat").numbers["_Shift"] == 0


def test_not_even_force_replaces_the_model_that_is_exported(toonbake):
    before = contents_by_name(small_project("own"))
    assert "rigged.fbx" in export(toonbake, "own", "own", "--force", status=2).stderr
    assert contents_by_name("own") == before


def test_it_is_a_build_step_that_runs_when_the_look_changes(toonbake):
    manifest = Path(small_project(), "toonbake.json")
    keys = json.loads(manifest.read_text())
    keys["steps"] = [{"command": "export", "input": "toonbake.json", "to": "unity",
                      "output": "out/unity"}]
    manifest.write_text(json.dumps(keys))
    assert [toonbake.json("build")["built"] for _ in range(2)] == [1, 0]
    keys["preview"]["materials"]["*"]["shift"] = 0.25
    manifest.write_text(json.dumps(keys))
    assert [toonbake.json("build")["built"] for _ in range(2)] == [1, 0]
    assert Material("out/unity/Materials/cloth.mat").numbers["_Shift"] == 0.25


def test_a_meta_file_with_no_guid_is_named(toonbake):
    export(toonbake, small_project("own"), "unity")
    Path("unity/rigged.fbx.meta").write_text("fileFormatVersion: 2\n")
    assert "rigged.fbx.meta: it has no guid" in export(toonbake, "own", "unity", status=3).stderr


def test_any_material_name_is_linked(toonbake):
    names = ["肌", "a:b#'c'", "-1", "Eye", "eye"]
    faces = "".join(f"v {x} 0 0\nv {x}.5 0 0\nv {x} 1 0\nusemtl {name}\nf -3 -2 -1\n"
                    for x, name in enumerate(names))
    Path("m.mtl").write_text("".join(f"newmtl {name}\n" for name in names), encoding="utf-8")
    Path("m.obj").write_text(f"mtllib m.mtl\n{faces}", encoding="utf-8")
    Path("toonbake.json").write_text('{"preview": {"input": "m.obj"}}')
    export(toonbake, ".", "unity")
    in_model = {node.values[1].split("\0")[0]
                for node in fbx_files.read("unity/m.fbx")["Objects"].all("Material")}
    assert len({name.lower() for name in in_model}) == len(names)
    assert set(links("unity/m.fbx.meta")) == in_model
