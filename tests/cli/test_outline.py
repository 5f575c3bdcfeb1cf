"""Where `outline` stores its bake, what it protects, and which files it writes."""
from pathlib import Path

import numpy as np
import pytest

import fbx_files
import large_meshes
from gltf_files import Gltf, write_glb
from outlines import Baked, cube, degrees_between, from_octahedron, write_cube
from pictures import read_image, read_tag, write_image
from unsealed import same_model

PAINT = np.random.default_rng(2).random((24, 4)).astype(np.float32)
CORNERS = cube()[0].ravel()


@pytest.fixture
def bake(toonbake):
    def run(path, *words, output="out.glb"):
        toonbake("outline", path, "-o", output, *words)
        return Baked(output)
    return run


def error_of(baked, directions):
    return degrees_between(directions, baked["POSITION"]).max()


def painted(letters):
    return np.where([letter in letters for letter in "rgba"], PAINT, 1)


def rewritten(path, change):
    """The file with its colours changed by `change`, and their tag kept."""
    gltf = Gltf(path)
    for primitive in gltf.primitives():
        index = primitive["attributes"]["COLOR_0"]
        primitive["attributes"]["COLOR_0"] = gltf.add_accessor(
            change(gltf.accessor(index)), extras=gltf.json["accessors"][index]["extras"])
    return gltf.save("edited.glb")


@pytest.mark.parametrize("space", ["tangent", "object"])
@pytest.mark.parametrize("store, channels", [
    ("color", "rgb"), ("color", "gba"), ("color", "rg"), ("color", "ba"), ("color", "ag"),
    ("uv1", "rg"), ("uv3", "gr"), ("uv7", "rg")])
def test_each_store_decodes(bake, store, channels, space):
    baked = bake(write_cube(), "--store", store, "--channels", channels, "--space", space)
    stored = baked["COLOR_0" if store == "color" else "TEXCOORD_" + store[2]]
    values = stored[:, ["rgba".index(letter) for letter in channels]]
    vectors = values * 2 - 1 if len(channels) == 3 else from_octahedron(values)
    directions = baked.in_space(vectors) if space == "tangent" else vectors
    limit = {2: 1.5, 3: 0.5}[len(channels)] if store == "color" else 0.01
    assert error_of(baked, directions) < limit
    assert np.all(np.delete(stored, ["rgba".index(letter) for letter in channels], 1) == 1)
    assert ("TANGENT" in baked) == (space == "tangent")


@pytest.mark.parametrize("target, name", [("hoyotoon", "TANGENT"), ("starrail", "TANGENT"),
                                          ("mtoon", "NORMAL"), ("godot", "NORMAL")])
def test_targets_that_read_a_whole_vector(bake, target, name):
    baked = bake(write_cube(COLOR_0=PAINT), "--target", target)
    assert error_of(baked, baked[name][:, :3]) < 0.01
    assert np.all(np.abs(baked[name][:, 3:]) == 1)
    assert np.array_equal(baked["COLOR_0"], PAINT[CORNERS])


def test_unreal_reads_the_same_from_fbx_and_gltf(toonbake, bake):
    """Its tangent space has y down, and its FBX importer takes 1 - v."""
    baked = bake(write_cube(), "--target", "unreal")
    assert error_of(baked, baked.in_space(from_octahedron(baked["TEXCOORD_1"]) * [1, -1, 1])) < 0.01
    faces, box = cube()
    fbx_files.write_mesh("in.fbx", box["POSITION"], faces, box["NORMAL"],
                         [box["TEXCOORD_0"] * [1, -1] + [0, 1]])
    toonbake("outline", "in.fbx", "-o", "out.fbx", "--target", "unreal")
    stored = fbx_files.corner_values(fbx_files.read("out.fbx")["Objects"]["Geometry"], "UV", 1)
    assert np.allclose(stored * [1, -1] + [0, 1], baked["TEXCOORD_1"], atol=1e-5)


def test_the_files_own_skewed_tangents_are_the_frame_but_not_for_univrm(bake):
    normals = cube()[1]["NORMAL"]
    tangents = np.hstack([0.6 * normals + 0.8 * np.roll(normals, 1, 1), np.ones((24, 1))])
    plain = bake(write_cube("plain.glb"))["COLOR_0"]
    baked = bake(write_cube(TANGENT=tangents))
    assert error_of(baked, baked.directions()) < 0.6
    assert np.array_equal(baked["TANGENT"], np.float32(tangents)[CORNERS])
    baked = bake("cube.glb", "--target", "univrm")
    assert np.array_equal(baked["COLOR_0"], plain)
    assert np.array_equal(baked["TANGENT"], np.float32(tangents)[CORNERS])


def test_the_files_tangents_are_replaced_on_request(bake):
    plain = bake(write_cube())["TANGENT"]
    baked = bake(write_cube(TANGENT=np.tile([1.0, 0, 0, 1], (24, 1))), "--new-tangents")
    assert np.array_equal(baked["TANGENT"], plain)
    assert error_of(baked, baked.directions()) < 0.5


def test_a_bake_into_tangents_is_not_taken_for_a_frame(bake):
    bake(write_cube(), "--target", "hoyotoon", output="first.glb")
    baked = bake("first.glb")
    assert error_of(baked, baked.directions()) < 0.5
    assert baked.gltf.tag(baked.primitives[0], "TANGENT") == ""


def test_the_texture_store(toonbake, bake):
    baked = bake(write_cube())
    done = toonbake("outline", "cube.glb", "-o", "map.png", "--target", "unity-toon", "--size", 256)
    image = read_image("map.png")
    x, y = (baked["TEXCOORD_0"] * 256).astype(int).T
    taps = image[y, x, :3]
    assert error_of(baked, baked.in_space(taps * 2 - 1)) < 1.5
    assert read_tag("map.png")["kind"] == "outline" and "warning" not in done.stderr
    toonbake.same_at_any_thread_count("outline", "cube.glb", "--store", "texture", "--size", 300,
                                      output="map.png")


def test_a_texture_over_overlapping_uvs_warns(toonbake):
    write_cube(TEXCOORD_0=np.tile(cube()[1]["TEXCOORD_0"][:4], (6, 1)))
    done = toonbake("outline", "cube.glb", "-o", "map.png", "--store", "texture", "--size", 64,
                    "--space", "object")
    assert "overlap" in done.stderr


@pytest.mark.parametrize("letters", ["r", "g", "b", "rgba"])
def test_painted_colours_are_refused(toonbake, letters):
    message = toonbake.refuses("outline", write_cube(COLOR_0=painted(letters)), output="out.glb",
                               status=3)
    for word in ("cube.glb", "--store uv1", "--channels", "--replace", letters[:3].upper()):
        assert word in message


def test_the_ways_around_paint(bake):
    path = write_cube(COLOR_0=painted("ra"))
    assert np.array_equal(bake(path, "--store", "uv1")["COLOR_0"], painted("ra")[CORNERS])
    baked = bake(path, "--channels", "gb")
    assert np.array_equal(baked["COLOR_0"][:, [0, 3]], PAINT[CORNERS][:, [0, 3]])
    baked = bake(path, "--replace")
    assert np.array_equal(baked["COLOR_0"][:, 3], PAINT[CORNERS, 3])
    assert error_of(baked, baked.directions()) < 0.5


def test_a_uv_set_in_use_is_refused(toonbake, bake):
    path = write_cube(TEXCOORD_1=PAINT[:, :2])
    assert "--store uv2" in toonbake.refuses("outline", path, "--store", "uv1", output="out.glb",
                                             status=3)
    assert np.array_equal(bake(path, "--store", "uv2")["TEXCOORD_1"], PAINT[CORNERS, :2])
    bake(path, "--store", "uv1", "--replace")


@pytest.mark.parametrize("suffix", ["glb", "fbx", "obj", "pmx"])
@pytest.mark.parametrize("words", [[], ["--store", "normal"], ["--store", "uv1"],
                                   ["--store", "tangent"], ["--width", "0.5", "--miter"]])
def test_baking_twice_gives_the_bytes_of_baking_once(toonbake, suffix, words):
    names = [f"{name}.{suffix}" for name in ("in", "once", "twice")]
    large_meshes.write(names[0], 8000)
    held = suffix in ("glb", "fbx") or words[1:] in ([], ["normal"]) or (
        suffix == "pmx" and "tangent" not in words)
    words = words + ["--replace"] * (suffix == "pmx")  # its edge scales are painted
    toonbake("outline", names[0], "-o", names[1], *words, status=0 if held else 5)
    if held:
        toonbake("outline", names[1], "-o", names[2], *words)
        assert Path(names[1]).read_bytes() == Path(names[2]).read_bytes()
        assert Path(names[1]).read_bytes() != Path(names[0]).read_bytes()


def test_other_options_replace_our_own_bake_and_free_what_it_held(bake):
    fresh = bake(write_cube(), "--channels", "ag", "--weight", "area")["COLOR_0"]
    bake("cube.glb", output="first.glb")
    again = bake("first.glb", "--channels", "ag", "--weight", "area")["COLOR_0"]
    assert np.array_equal(again, fresh)


def test_paint_over_our_bake_is_protected(toonbake, bake):
    def dab(colors):
        colors[5, 0] = 0.5
        return colors
    bake(write_cube())
    message = toonbake.refuses("outline", rewritten("out.glb", dab), output="new.glb", status=3)
    assert "since been edited" in message


def test_paint_beside_our_bake_is_kept(bake):
    bake(write_cube())
    edited = rewritten("out.glb", lambda colors: colors * [1, 1, 1, 0.5])
    assert np.all(bake(edited, "--weight", "area")["COLOR_0"][:, 3] == 0.5)


def test_our_bake_is_known_by_its_values_once_the_tag_is_lost(toonbake, bake):
    baked = bake(write_cube())
    write_glb("bytes.glb", COLOR_0=np.rint(baked["COLOR_0"] * 255) / 255,
              **{name: baked[name] for name in ("POSITION", "NORMAL", "TEXCOORD_0")})
    assert np.array_equal(bake("bytes.glb")["COLOR_0"], baked["COLOR_0"])
    toonbake.refuses("outline", "bytes.glb", "--space", "object", output="new.glb", status=3)


def test_another_bake_is_protected_even_where_it_looks_blank(toonbake, bake):
    bake(write_cube(), "--width", 1)
    assert "width bake" in toonbake.refuses("outline", "out.glb", "--channels", "ba",
                                            output="new.glb", status=3)
    baked = bake("out.glb", "--channels", "ba", "--replace", output="new.glb")
    assert "width" not in baked.gltf.tag(baked.primitives[0], "COLOR_0")


def two_parts(**second):
    faces, attributes = cube()
    gltf = Gltf()
    shared = {name: gltf.add_accessor(values) for name, values in attributes.items()}
    gltf.add_mesh(gltf.primitive(faces[:5], gltf.add("materials", {"name": "skin"}), **shared),
                  gltf.primitive(faces[5:], gltf.add("materials", {"name": "hair"}), **shared,
                                 **second))
    return gltf.save("parts.glb")


def test_parts_baked_apart_meet_and_add_up(toonbake, bake):
    baked = bake(two_parts(), "--part", "skin", output="skin.glb")
    assert set(baked.primitives[1]["attributes"]) == {"POSITION", "NORMAL", "TEXCOORD_0"}
    baked = bake("skin.glb", "--part", "hair", output="both.glb")
    assert error_of(baked, baked.directions()) < 0.5
    bake("both.glb", "--weight", "area")
    assert "other parts" in toonbake.refuses("outline", "both.glb", "--part", "hair", "--space",
                                             "object", output="out.glb", status=3)
    assert "skin, hair" in toonbake.refuses("outline", "parts.glb", "--part", "x", output="out.glb",
                                            status=3)


def test_a_bake_of_one_part_does_not_claim_the_paint_of_another(toonbake, bake):
    baked = bake(two_parts(COLOR_0=PAINT), "--part", "skin", "--width", 0.5, output="skin.glb")
    assert np.array_equal(baked["COLOR_0"][15:], PAINT[CORNERS[15:]])
    toonbake.refuses("outline", "skin.glb", output="out.glb", status=3)
    bake("skin.glb", "--part", "skin", "--channels", "rg", "--width", 1)


def test_parts_of_an_fbx_mesh(toonbake):
    faces, box = cube()
    colors = np.vstack([np.ones((18, 4)), PAINT[:18]])
    elements = [fbx_files.layer_element("Normal", box["NORMAL"][CORNERS]),
                fbx_files.layer_element("Color", colors),
                fbx_files.layer_element("Material", [0] * 6 + [1] * 6, mapping="ByPolygon")]
    fbx_files.write("in.fbx", [fbx_files.geometry(1, box["POSITION"], faces, elements),
                               fbx_files.thing("Model", 2, "box", "Mesh"),
                               fbx_files.thing("Material", 3, "skin"),
                               fbx_files.thing("Material", 4, "hair")],
                    [(2, 0), (1, 2), (3, 2), (4, 2)])
    toonbake("outline", "in.fbx", "-o", "one.fbx", "--part", "skin")
    toonbake("outline", "one.fbx", "-o", "two.fbx", "--part", "skin", "--space", "object")
    stored = fbx_files.corner_values(fbx_files.read("two.fbx")["Objects"]["Geometry"], "Color")
    assert np.array_equal(stored[18:], colors[18:])
    assert degrees_between(stored[:18, :3] * 2 - 1, box["POSITION"][CORNERS[:18]]).max() < 0.5
    toonbake.refuses("outline", "two.fbx", output="out.fbx", status=3)


def test_width_from_a_constant_and_a_map(toonbake, bake):
    assert np.allclose(bake(write_cube(), "--width", 0.4)["COLOR_0"][:, 3], 0.4, atol=0.003)
    u, v = np.meshgrid(*[(np.arange(64) + 0.5) / 64] * 2)
    write_image("width.png", np.uint16(np.dstack([u, v, u]) * 65535))
    for place, channel in enumerate("rg"):
        baked = bake("out.glb", "--width-map", "width.png", "--width-channel", channel,
                     "--width", 0.5, output="mapped.glb")
        assert np.allclose(baked["COLOR_0"][:, 3], baked["TEXCOORD_0"][:, place] / 2, atol=0.003)
        assert error_of(baked, baked.directions()) < 0.5
    path = write_cube(COLOR_0=painted("a"))
    assert "--replace" in toonbake.refuses("outline", path, "--width", 1, output="out.glb",
                                           status=3)


def test_obj_gets_object_space_colours_or_becomes_a_glb(toonbake, bake):
    faces, box = cube()
    Path("in.obj").write_text(
        "".join(f"v {x} {y} {z}\nvt {u} {v}\nvn {a} {b} {c}\n" for x, y, z, a, b, c, u, v
                in np.hstack(list(box.values())))
        + "".join("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n".format(*face + 1) for face in faces))
    toonbake("outline", "in.obj", "-o", "out.obj")
    rows = np.array([line.split()[1:] for line in open("out.obj") if line.startswith("v ")], float)
    assert degrees_between(rows[:, 3:] * 2 - 1, rows[:, :3]).max() < 0.5
    assert ".glb" in toonbake.refuses("outline", "in.obj", "--target", "liltoon", output="out.obj",
                                      status=5)
    baked = bake("in.obj")
    assert error_of(baked, baked.directions()) < 0.5
    baked = bake("in.obj", "--store", "uv1")
    assert error_of(baked, baked.in_space(from_octahedron(baked["TEXCOORD_1"]))) < 0.01


def test_several_inputs_and_in_place(toonbake):
    paths = [write_cube("a.glb"), write_cube("sub/b.GLB"), large_meshes.write("c.fbx", 8000)]
    result = toonbake.json("outline", *paths, "-o", "baked")
    assert [Path(each["output"]).name for each in result["models"]] == ["a.glb", "b.GLB", "c.fbx"]
    assert toonbake("outline", *paths, "--in-place").stderr.count("COLOR_0") == 1
    for path in map(Path, paths):
        assert same_model(path, Path("baked", path.name))


def test_outputs_never_replace_inputs_or_each_other(toonbake):
    before = write_cube("a.glb").read_bytes()
    write_cube("sub/a.glb")
    for words in (["a.glb"], ["a.glb", "-o", "a.glb"], ["a.glb", "-o", "."],
                  ["a.glb", "sub/a.glb", "-o", "out"], ["sub/a.glb", "a.glb", "-o", "."],
                  ["a.glb", "sub/a.glb", "-o", "out.glb"],
                  ["a.glb", "--in-place", "--store", "texture"]):
        toonbake("outline", *words, status=2)
    assert Path("a.glb").read_bytes() == before and not Path("out").exists()


def test_a_file_with_nothing_to_bake_is_passed_through(toonbake):
    gltf = Gltf()
    gltf.add_mesh(gltf.primitive(mode=1, POSITION=cube()[1]["POSITION"]))
    assert "nothing to bake" in toonbake("outline", gltf.save("in.glb"), "-o", "out.glb").stderr
    assert same_model("in.glb", "out.glb")


@pytest.mark.parametrize("words, output", [
    ("--channels r", "out.glb"), ("--channels rr", "out.glb"), ("--channels rgba", "out.glb"),
    ("--channels xy", "out.glb"), ("--store uv1 --channels rgb", "out.glb"),
    ("--store normal --space tangent", "out.glb"), ("--store tangent --channels rg", "out.glb"),
    ("--channels ba --width 1", "out.glb"), ("--width 2", "out.glb"), ("--target lil", "out.glb"),
    ("--store texture", "out.glb"), ("--store texture", "out.jpg"),
    ("--store texture", "out.jpeg"),
    ("--store texture --miter", "out.png"), ("", "out.png"), ("", "out.fbx")])
def test_options_that_do_not_fit(toonbake, words, output):
    assert toonbake.refuses("outline", write_cube(), *words.split(), output=output, status=2)


def test_bad_inputs_are_named(toonbake):
    whole = write_cube().read_bytes()
    assert "none.glb" in toonbake.refuses("outline", "none.glb", output="out.glb", status=4)
    for content in (b"", whole[:len(whole) // 2], b"\x89PNG\r\n\x1a\n" + bytes(50)):
        Path("bad.glb").write_bytes(content)
        assert "bad.glb" in toonbake.refuses("outline", "bad.glb", output="out.glb", status=3)


@pytest.mark.parametrize("command", ["outline", "curvature"])
def test_a_folder_stands_for_its_model(toonbake, command):
    Path("ann/models").mkdir(parents=True)
    write_cube("ann/models/ann.glb")
    toonbake(command, "ann", "-o", "from-folder.glb")
    toonbake(command, "ann/models/ann.glb", "-o", "from-file.glb")
    assert Path("from-folder.glb").read_bytes() == Path("from-file.glb").read_bytes()


def test_a_target_that_reads_a_texture_says_so(toonbake):
    message = toonbake.refuses("outline", write_cube("cube.glb"), "--target", "unity-toon",
                               output="out.glb", status=2)
    assert "unity-toon reads its outline normals from a texture" in message
