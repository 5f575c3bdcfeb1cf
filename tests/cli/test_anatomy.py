"""Which part of a model is what, on dolls whose anatomy is known and on labelled characters."""
import json
from pathlib import Path

import numpy as np
import pytest

import dolls
from dolls import build, doll
from gltf_files import Gltf

NEAR = 0.03 * dolls.WIDTH


def inspect(toonbake, gltf, *words):
    return toonbake.json("inspect", gltf.save("doll.glb"), *words)


def features(answer):
    return [part["mostly"] for part in answer["parts"]]


def hidden(answer):
    return [part["material"] for part in answer["parts"] if part["hidden"]]


def assert_landmarks(answer, back=lambda point: point, names=tuple(dolls.LANDMARKS)):
    marks = answer["face"]["landmarks"]
    for name in names:
        place = back(np.array(marks[name]))[:2]
        assert place == pytest.approx(dolls.LANDMARKS[name], abs=NEAR), name


def turning(yaw, roll):
    yaw, roll = np.radians([yaw, roll])
    about_y = [[np.cos(yaw), 0, np.sin(yaw)], [0, 1, 0], [-np.sin(yaw), 0, np.cos(yaw)]]
    about_z = [[np.cos(roll), -np.sin(roll), 0], [np.sin(roll), np.cos(roll), 0], [0, 0, 1]]
    return np.array(about_y) @ about_z


def test_shape_and_colour_tell_every_feature(toonbake):
    shapes = doll()
    answer = inspect(toonbake, build(shapes, texture="plain"))
    assert features(answer) == list(shapes)
    assert answer["face"]["materials"] == ["0"]
    assert_landmarks(answer)
    assert answer["face"]["landmarks"]["width"] == pytest.approx(dolls.WIDTH, abs=NEAR)
    assert answer["height"] == pytest.approx(dolls.HEIGHT, rel=0.01)


def test_shape_alone_tells_the_head(toonbake):
    shapes = doll()
    answer = inspect(toonbake, build(shapes))
    assert features(answer)[:6] == list(shapes)[:6]
    assert_landmarks(answer)


def test_misleading_names_lose_to_evidence(toonbake):
    shapes = doll()
    names = {"face": "星目", "hair": "目", "eyes": "Body", "cloth": "Face"}
    assert features(inspect(toonbake, build(shapes, names, texture="plain"))) == list(shapes)


@pytest.mark.parametrize("kind, texture, words", [
    ("open", None, "opening"), ("cards", None, "piece"), ("cards", "plain", "piece"),
    ("painted", "painted", "painted")])
def test_each_way_of_making_eyes(toonbake, kind, texture, words):
    answer = inspect(toonbake, build(doll(eyes=kind, mouth=kind), texture=texture))
    assert_landmarks(answer)
    assert words in answer["face"]["evidence"]["left-eye"]


def test_a_blink_shows_eyes_that_nothing_else_does(toonbake):
    shapes = {"face": doll(eyes=None, mouth=None)["face"]}
    points = shapes["face"][0]
    lids = (np.abs(np.c_[np.abs(points[:, 0]), points[:, 1]] - dolls.EYE) < dolls.EYE_RADII).all(1)
    gltf = build(shapes)
    offsets = (lids & (points[:, 2] > 0))[:, None] * [0, -0.005, 0]
    gltf.primitives()[0]["targets"] = [{"POSITION": gltf.add_accessor(offsets.astype(np.float32))}]
    gltf.json["meshes"][0]["extras"] = {"targetNames": ["まばたき"]}
    answer = inspect(toonbake, gltf)
    assert_landmarks(answer, names=["left-eye", "right-eye"])
    assert "blink" in answer["face"]["evidence"]["left-eye"]


def test_a_head_bone_speaks_for_a_blank_head(toonbake):
    shapes = doll(eyes=None, nose=False, mouth=None)
    assert inspect(toonbake, build(shapes))["face"]["doubt"]
    answer = inspect(toonbake, build(shapes, head_bone="頭"))
    assert answer["face"]["materials"] == ["0"]
    assert "usually" in answer["face"]["evidence"]["nose"]


@pytest.mark.parametrize("name", ["Face", "M_head_01", "顔", "颜", "面", "頭", "顏", "臉", "얼굴"])
def test_a_name_speaks_for_a_blank_head(toonbake, name):
    gltf = build(doll(eyes=None, nose=False, mouth=None), {"face": name})
    assert inspect(toonbake, gltf)["face"]["materials"] == [name]


@pytest.mark.parametrize("name", ["Surface", "Headband", "両面"])
def test_a_false_friend_does_not(toonbake, name):
    gltf = build(doll(eyes=None, nose=False, mouth=None), {"face": name})
    assert inspect(toonbake, gltf)["face"]["materials"] == []


def test_a_named_face_beats_a_body_of_skin_colour(toonbake):
    shapes = doll(eyes=None, nose=False, mouth=None)
    shapes["skin"] = shapes.pop("cloth")
    gltf = build(shapes, {"face": "Face"}, texture="plain")
    del gltf.json["materials"][0]["pbrMetallicRoughness"]
    assert inspect(toonbake, gltf)["face"]["materials"] == ["Face"]


@pytest.mark.parametrize("scale", [1e-4, 0.01, 5000])
def test_any_scale(toonbake, scale):
    shapes = doll()
    answer = inspect(toonbake, build(shapes, texture="plain", move=lambda points: points * scale))
    assert features(answer) == list(shapes)
    assert_landmarks(answer, lambda point: point / scale)
    assert answer["height"] == pytest.approx(dolls.HEIGHT * scale, rel=0.01)


def test_a_long_fringe_that_is_joined_to_the_face_is_not_its_skin(toonbake):
    shapes = doll()
    points, triangles = dolls.card(0, 1.51, 0.03, 0.045, 0.012)
    skin = shapes["face"][0]
    points[0] = skin[np.linalg.norm(skin - points[0], axis=1).argmin()]
    shapes["fringe"] = points, triangles
    answer = inspect(toonbake, build(shapes))
    assert answer["face"]["materials"] == ["0"]
    assert_landmarks(answer)


def test_a_baked_outline_is_not_paint(toonbake):
    before = inspect(toonbake, build(doll(eyes=None)))
    toonbake("outline", "doll.glb", "-o", "baked.glb", "--store", "color", "--space", "object")
    after = toonbake.json("inspect", "baked.glb")
    assert after["face"] == before["face"] and features(after) == features(before)


@pytest.mark.parametrize("stretch", [0.72, 1.4])
def test_slender_and_broad_faces(toonbake, stretch):
    answer = inspect(toonbake, build(doll(), move=lambda points: points * [stretch, 1, 1]))
    assert_landmarks(answer, lambda point: point / [stretch, 1, 1])
    assert answer["face"]["landmarks"]["width"] == pytest.approx(dolls.WIDTH * stretch, rel=0.05)


def test_a_head_alone(toonbake):
    assert_landmarks(inspect(toonbake, build(doll(body=False, hair=False))))


@pytest.mark.parametrize("yaw, roll", [(20, 0), (-25, 10), (0, -15), (180, 0), (90, 0)])
def test_a_turn_that_is_in_the_vertices(toonbake, yaw, roll):
    turn = turning(yaw, roll)
    answer = inspect(toonbake, build(doll(), move=lambda points: points @ turn.T + [3, 0, 1]))
    assert_landmarks(answer, lambda point: (point - [3, 0, 1]) @ turn)
    assert ("forward" in answer["face"]["evidence"]["head"]) == (abs(yaw) > 45)


def test_a_turn_of_the_head_bone(toonbake):
    turn = [0, np.sin(np.radians(15)), 0, np.cos(np.radians(15))]
    answer = inspect(toonbake, build(doll(), head_bone="Head", turn=turn))
    assert_landmarks(answer, lambda point: point @ turning(30, 0))


@pytest.mark.parametrize("role, wanted", [
    (["face"], ["face"]), (["eyes"], ["eyes", "lashes", "brows"]), (["hair"], ["hair"]),
    (["skin", "cloth"], ["mouth", "skin", "cloth"])])
def test_a_role_picks_triangles_of_one_material(toonbake, role, wanted):
    shapes = doll()
    build(shapes, texture="plain", one_material=True).save("doll.glb")

    def baked(output, *words):
        toonbake("outline", "doll.glb", "-o", output, "--store", "uv2", "--space", "object", *words)
        gltf = Gltf(output)
        return gltf.corners(gltf.primitives()[0], "TEXCOORD_2").reshape(-1, 6)
    picked = baked("picked.glb", *[word for each in role for word in ("--role", each)])
    as_in_whole = np.isclose(picked, baked("whole.glb"), atol=1e-5).all(1)
    ends = np.cumsum([len(triangles) for _, triangles in shapes.values()])
    for feature, written in zip(shapes, np.split(as_in_whole, ends[:-1])):
        assert written.mean() == pytest.approx(feature in wanted, abs=0.1), feature


def test_a_role_that_nothing_has_is_refused(toonbake):
    build(doll(hair=False)).save("doll.glb")
    assert "--assign" in toonbake.refuses("outline", "doll.glb", "--role", "hair",
                                                     output="out.glb", status=3)
    assert "'hair'" in toonbake.refuses("outline", "doll.glb", "--role", "hiar", output="out.glb",
                                        status=2)


def test_lashes_that_share_the_faces_material_and_texels_are_no_overlap(toonbake):
    build(doll(), one_material=True).save("doll.glb")
    toonbake("face", "masks", "doll.glb", "-o", "masks", "--size", 64, "--count", 3)
    assert len(list(Path("masks").glob("*.png"))) == 3


def halves():
    shapes = doll(body=False, hair=False)
    points, triangles = shapes.pop("face")
    low = points[triangles].mean(1)[:, 1] < 1.46
    return {"face": (points, triangles[low]), "upper": (points, triangles[~low]), **shapes}


def test_naming_the_lower_half_gives_the_whole_face(toonbake):
    build(halves(), {"face": "lower"}).save("doll.glb")
    toonbake("face", "masks", "doll.glb", "-o", "masks", "--size", 64, "--part", "lower")
    assert toonbake.json("inspect", "doll.glb")["face"]["materials"] == ["lower", "1"]


def test_a_lower_half_alone_is_refused(toonbake):
    build({"face": halves()["face"]}, {"face": "lower"}).save("doll.glb")
    assert "not a whole face" in toonbake.refuses("face", "masks", "doll.glb", "--part", "lower",
                                                  output="face.png", status=3)


def test_two_faces_are_refused_until_one_is_named(toonbake):
    shapes = doll()
    shapes.update({f"other {feature}": (points + [1.5, 0, 0], triangles)
                   for feature, (points, triangles) in doll().items()})
    gltf = build(shapes, {"face": "Ann", "other face": "Bea"})
    gltf.save("doll.glb")
    message = toonbake.refuses("face", "masks", "doll.glb", output="face.png", status=3)
    assert "'Ann'" in message and "'Bea'" in message
    toonbake("face", "masks", "doll.glb", "-o", "masks", "--size", 64, "--part", "Ann")
    assert inspect(toonbake, gltf, "--hide", "Ann")["face"]["materials"] == ["Bea"]


def test_a_ball_is_no_face(toonbake):
    build({"ball": dolls.egg(dolls.CENTRE, dolls.RADII)}).save("ball.glb")
    assert "no face" in toonbake.refuses("face", "masks", "ball.glb", output="face.png", status=3)


def test_shells_are_hidden_and_a_lining_is_not(toonbake):
    shapes = doll()
    hair, cloth = shapes["hair"], shapes["cloth"]
    hull = dolls.egg([0, 1.05, 0], [0.165, 0.295, 0.105])
    shapes.update(shine=hair, lining=(cloth[0], cloth[1][:, ::-1]),
                  hull=(hull[0], hull[1][:, ::-1]), pallor=dolls.card(0, 1.49, 0.05, 0.04, 0.003))
    gltf = build(shapes, {"shine": "a", "lining": "b", "hull": "c", "pallor": "d"})
    gltf.json["materials"][-1].update(alphaMode="BLEND",
                                      pbrMetallicRoughness={"baseColorFactor": [1, 1, 1, 0]})
    assert hidden(inspect(toonbake, gltf)) == ["a", "c", "d"]
    assert hidden(inspect(toonbake, gltf, "--show", "a", "--hide", "b")) == ["b", "c", "d"]


def test_a_blank_sheet_over_a_textured_face_is_hidden(toonbake):
    gltf = build({**doll(), "sheet": dolls.card(0, 1.47, 0.05, 0.045, 0.004)}, {"sheet": "a"},
                 texture="plain")
    del gltf.json["materials"][-1]["pbrMetallicRoughness"]
    assert hidden(inspect(toonbake, gltf)) == ["a"]


def test_the_users_word_wins(toonbake):
    answer = inspect(toonbake, build(doll(), {"hair": "wig=1"}), "--assign", "wig=1 = cloth",
                     "--landmark", "nose=0,1.46", "--landmark", "left-eye=-0.03,1.5",
                     "--landmark", "width=0.17")
    marks = answer["face"]["landmarks"]
    assert "hair" not in features(answer)
    assert marks["nose"][:2] == pytest.approx([0, 1.46], abs=1e-5)
    assert marks["left-eye"][:2] == pytest.approx([-0.03, 1.5], abs=1e-5)
    assert marks["width"] == pytest.approx(0.17)
    assert_landmarks(answer, names=["right-eye", "chin"])


def test_assigned_lips_join_the_face_and_do_not_replace_it(toonbake):
    gltf = build(doll(mouth="cards"), {"face": "head", "mouth": "lips"})
    answer = inspect(toonbake, gltf, "--assign", "lips=face")
    assert sorted(answer["face"]["materials"]) == ["head", "lips"]
    assert_landmarks(answer)


def test_any_shape_can_be_assigned_as_the_face(toonbake):
    gltf = build({"screen": dolls.card(0, 1.5, 0.05, 0.02, 0)}, {"screen": "screen"})
    assert inspect(toonbake, gltf, "--assign", "screen=face")["face"]["materials"] == ["screen"]


@pytest.mark.parametrize("option, value, status, words", [
    ("--assign", "0", 2, "PART=ROLE"), ("--assign", "0=hiar", 2, "'hair'"),
    ("--assign", "none=hair", 3, "no part is named"), ("--hide", "none", 3, "no part is named"),
    ("--landmark", "noze=0,1", 2, "'nose'"), ("--landmark", "nose=1", 2, "X and Y"),
    ("--landmark", "width=0", 2, "above 0"), ("--landmark", "nose=0,146", 3, "far from the face")])
def test_a_mistyped_override_is_explained(toonbake, option, value, status, words):
    build(doll()).save("doll.glb")
    assert words in toonbake("inspect", "doll.glb", option, value, status=status).stderr


@pytest.mark.parametrize("part, wanted", [
    ("Same", ["skin", "cloth"]), ("Same#1", ["skin"]), ("Same#2", ["cloth"]),
    ("doll/Same#2", ["cloth"]), ("s?m*", ["skin", "cloth"]), ("*me#2", ["cloth"]),
    ("*/W*", ["hair"])])
def test_parts_that_share_a_name(toonbake, part, wanted):
    shapes = doll()
    gltf = build(shapes, {"skin": "Same", "cloth": "Same", "hair": "Wig"})
    parts = inspect(toonbake, gltf, "--hide", part)["parts"]
    assert [feature for feature, each in zip(shapes, parts) if each["hidden"]] == wanted


def test_the_same_answer_at_any_thread_count(toonbake):
    gltf = build(doll(), texture="plain")
    assert inspect(toonbake, gltf, "--threads", 1) == inspect(toonbake, gltf, "--threads", 5)


def test_the_labelled_characters(toonbake, corpus):
    for label in json.loads((corpus / "characters" / "labels.json").read_text(encoding="utf-8")):
        answer = toonbake.json("inspect", corpus / label["model"])
        roles = {material["name"]: material["roles"] for material in answer["materials"]}
        assert sorted(answer["face"]["materials"]) == sorted(label["face"]), label["name"]
        assert all("hair" in roles[name] for name in label["hair"]), label["name"]


@pytest.mark.parametrize("model", ["characters/seed-san/seed-san.glb", "vrm/Godette_vrm_v4.vrm",
                                   "characters/churro/ChurroChurro.vrm"])
def test_numbers_for_names_move_no_landmark(toonbake, corpus, model):
    gltf = Gltf(corpus / model)
    named = toonbake.json("inspect", gltf.save("named.glb"))["face"]["landmarks"]
    for kind in "materials", "meshes", "nodes":
        for number, item in enumerate(gltf.json[kind]):
            item["name"] = str(number)
    numbered = toonbake.json("inspect", gltf.save("numbered.glb"))["face"]["landmarks"]
    for name in dolls.LANDMARKS:
        assert numbered[name] == pytest.approx(named[name], abs=0.03 * named["width"])


def test_things_have_no_face(toonbake, corpus):
    things = [corpus / "characters" / "vroid_hair.glb", *(corpus / "fbx").glob("zbrush_d20*"),
              *(corpus / "obj").glob("*ball*.obj"),
              *(corpus / "gltf").glob("[B-EG-R]*/*Binary/*.glb")]
    for path in things:
        done = toonbake("inspect", path, "--json", status=None)
        assert done.returncode or json.loads(done.stdout)["face"]["doubt"], path.name


def roles_of(toonbake, gltf, material):
    gltf.save("doll.glb")
    answer = toonbake.json("preview", "doll.glb", "--describe", "--size", 8, "-o", "a.png")
    return {part["settings"]["role"] for part in answer["parts"] if part["material"] == material}


def test_polygons_that_a_join_has_twice_are_the_face_both_times(toonbake):
    shapes = doll(eyes="cards", mouth="cards")
    points, triangles = shapes["face"]
    at = points[triangles].mean(1)
    along_join = (np.abs(at[:, 1] - dolls.NOSE_Y) < 0.004) & (at[:, 2] > 0.03)
    shapes["face"] = points, np.vstack([triangles, triangles[along_join]])
    assert "overlay" not in roles_of(toonbake, build(shapes, texture="plain"), "0")


def test_a_face_goes_on_around_a_middle_of_another_material(toonbake):
    shapes = doll(hair=False)
    points, triangles = shapes.pop("face")
    points[:, 1] += 1.5 * (points[:, 1] - 1.53).clip(0)  # a dome that rises out of the usual skull
    x, y, z = points[triangles].mean(1).T
    is_tip = (np.abs(x) < 0.006) & (np.abs(y - dolls.NOSE_Y) < 0.006)
    is_middle = (np.abs(x) < 0.045) & (y > 1.41) & (y < 1.5) & (z > 0) & ~is_tip
    shapes = {"face": (points, triangles[is_middle]), "upper": (points, triangles[~is_middle]),
              **shapes}
    assert features(inspect(toonbake, build(shapes)))[:2] == ["face", "face"]


def test_a_neck_is_no_hair_though_it_has_the_hairs_colour(toonbake):
    shapes = {**doll(), "nape": dolls.egg([0, 1.4, -0.03], [0.035, 0.06, 0.035])}
    gltf = build(shapes, {"nape": "neck"}, texture="plain", head_bone="head")
    hair, neck = (list(gltf.primitives())[list(shapes).index(name)] for name in ("hair", "nape"))
    uv = gltf.accessor(hair["attributes"]["TEXCOORD_0"])[0]
    neck["attributes"]["TEXCOORD_0"] = gltf.add_accessor(np.tile(uv, (len(shapes["nape"][0]), 1)))
    assert features(inspect(toonbake, gltf))[-1] != "hair"


def test_a_part_that_is_named_an_eye_and_lies_at_one_is_one(toonbake):
    deep = dolls.egg([dolls.EYE[0], dolls.EYE[1], 0.05], [0.008, 0.008, 0.2])
    gltf = build({**doll(), "rod": deep}, {"rod": "iris"}, texture="plain")
    assert features(inspect(toonbake, gltf))[-1] == "eyes"
