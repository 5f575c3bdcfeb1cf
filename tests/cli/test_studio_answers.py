"""What the studio's page relies on in the library: bare frames, spots, night ramps and stops."""
import json
import shutil
import time
from pathlib import Path

import numpy as np
import pytest

from fbx_files import geometry, layer_element, thing, write
from heads import sheet
from pictures import read_codes, write_image
from preview_scenes import centre, flat_map, manifest, model, quad, render
from studios import started
from unity_projects import write_figure, write_model_meta

SETTLING = 0.1  # seconds, until which nothing is kept of a file that has just been written


def test_a_bare_frame_is_the_pictures_bytes(toonbake):
    model(near=quad(0.3, (0.5, 0.5, 1)), far=quad())
    for name in ("a.png", "a.rgba"):
        toonbake("preview", "model.glb", "--size", "24x16", "-o", name)
    assert Path("a.rgba").read_bytes() == read_codes("a.png").tobytes()


def test_kept_depth_maps_follow_the_light_the_camera_and_a_cut_out(toonbake):
    model(near=quad(0.5, (0, 0, 1)), far=quad(2))
    leaf = {"alpha": "cutout", "base-map": "leaf.png", "depth-rim": 1}
    manifest(shadows=True, size=48, materials={"near": leaf})
    holes = np.full((2, 2, 4), 255, np.uint8)
    write_image("leaf.png", holes)
    frames = set()
    with started(".") as studio:
        for light, view, hole in [(30, 0, None), (-30, 0, None), (-30, 20, None), (-30, 20, 0)]:
            if hole is not None:
                holes[hole, :, 3] = 0
                write_image("leaf.png", holes)
            toonbake("preview", "toonbake.json", f"--light={light},20", f"--view={view},0",
                     "-o", "fresh.png")
            time.sleep(SETTLING if len(frames) in (0, 3) else 0)
            for _ in range(2):
                frame = studio.frame(light=[light, 20], view=[view, 0])
                assert frame == read_codes("fresh.png").tobytes()
            frames.add(frame)
    assert len(frames) == 4


def test_a_kept_texture_is_followed_after_another_is_named_before_it(toonbake):
    model(face=quad(0.4, (-0.6, 0.5, 0.1)), body=quad())
    face = {"role": "face", "face-map": "map.png"}
    for name in ("map.png", "face.png", "body.png"):
        write_image(name, np.full((4, 4), 200, np.uint8))
    manifest()
    with started(".") as studio:
        for more, code in [({}, None), ({"base-map": "face.png"}, None), (None, 90)]:
            if code:
                write_image("body.png", np.full((4, 4), code, np.uint8))
            else:
                manifest(size=160, materials={"face": {**face, **more},
                                              "body": {"base-map": "body.png"}})
            toonbake("preview", "toonbake.json", "-o", "fresh.png")
            time.sleep(SETTLING)
            assert studio.frame() == read_codes("fresh.png").tobytes()


def test_a_kept_frame_follows_a_face_map_and_any_other_texture(toonbake):
    model(face=quad(0.4, (-0.6, 0.5, 0.1)), body=quad())
    manifest(size=160, light=[90, 0], materials={
        "face": {"role": "face", "face-map": "map.png"}, "body": {"base-map": "body.png"}})
    rising = np.tile(np.linspace(0, 255, 16).astype(np.uint8), (16, 1))
    write_image("map.png", rising)
    write_image("body.png", rising)
    frames = set()
    with started(".") as studio:
        for name, codes in [("map.png", rising), ("map.png", rising.T), ("body.png", rising.T),
                            ("map.png", rising // 4)]:
            write_image(name, codes)
            toonbake("preview", "toonbake.json", "-o", "fresh.png")
            time.sleep(SETTLING)
            for _ in range(2):
                frame = studio.frame()
                assert frame == read_codes("fresh.png").tobytes()
            frames.add(frame)
    assert len(frames) == 4


def spots(toonbake, *findings):
    with started(".") as studio:
        return studio.run("preview", input="toonbake.json", seek=findings)["spots"]


def test_a_finding_is_sought_by_its_texels_or_by_the_part_that_uses_its_file(toonbake):
    behind = quad(0.5, (0, 0, -1))
    behind["indices"] = np.asarray(behind["indices"]).ravel()[::-1].copy()
    model(left=quad(1, (-3, 0, 0)), middle=quad(), behind=behind)
    for name in ("light", "ramp", "back", "unused"):
        write_image(f"{name}.png", np.full((8, 8, 3), 200, np.uint8))
    manifest(materials={"middle": {"lightmap": "light.png"}, "left": {"ramp": "ramp.png"},
                        "behind": {"lightmap": "back.png"}})
    corner = {"x": 0, "y": 0, "width": 2, "height": 2}
    texel, part, back, unused = spots(toonbake, *(
        {"file": f"{name}.png", "place": corner} for name in ("light", "ramp", "back", "unused")))
    assert texel["exact"] and texel["view"] == [0, 0]
    assert np.allclose(texel["point"], [-1 / 3, 1 / 3, 0])  # the middle of the upper left triangle
    assert not part["exact"] and -4 < part["point"][0] < -2
    assert back["point"][2] == -1 and abs(back["view"][0]) >= 45
    assert unused is None


def test_points_are_marked_at_the_scale_that_unity_gives(toonbake):
    s, t, triangles = sheet(24, 24)
    turn, lift = (2 * s - 1) * 1.4, (1 - 2 * t) * 1.1
    points = 0.1 * np.c_[np.sin(turn) * np.cos(lift), np.sin(lift), np.cos(turn) * np.cos(lift)]
    off_centre = layer_element("UV", np.c_[s, 1 - t] / 2, triangles.ravel(), name="map1")
    Path("Assets").mkdir()
    write("Assets/head.fbx", [geometry(1, points + [0, 1.5, 0], triangles, [off_centre], "face"),
                              thing("Model", 2, "face", "Mesh")], [(2, 0), (1, 2)])
    manifest("Assets/head.fbx")
    marks = []
    for scale in (1, 10):
        write_model_meta("Assets/head.fbx", scale=scale)
        told = toonbake.json("check", "Assets/head.fbx", "--as", "face", status=None)
        marks += spots(toonbake, *[each for each in told["findings"] if each["place"]])
    assert np.allclose(marks[1]["point"], np.multiply(marks[0]["point"], 10), atol=1e-3)


@pytest.mark.parametrize("night, colour", [(False, [1, 0, 0]), (True, [0, 0, 1])])
def test_night_may_have_a_ramp_of_its_own(toonbake, night, colour):
    model(flat=quad())
    ramps = {"ramp": flat_map("day", 1, 0, 0), "night-ramp": flat_map("night", 0, 0, 1)}
    picture = render(toonbake, night=night, light=[180, 0], materials={"flat": ramps})
    assert list(centre(picture) > 0.1) == colour


def test_a_skin_lut_passes_over_what_lies_on_the_face(toonbake):
    model(arm=quad(), blush=quad(), lips=quad())
    roles = {"arm": {"role": "skin"}, "blush": {"role": "overlay"}, "lips": {"role": "mouth"}}
    lut = {"skin-lut": flat_map("lut", 1, 1, 1), "rim": 0.5}

    def models(**entries):
        told = toonbake.json("preview", manifest(materials={**roles, **entries}), "--describe")
        return [(part["settings"]["model"], part["settings"]["rim"]) for part in told["parts"]]

    assert models(**{"role:skin": lut}) == [("skin", 0.5), ("toon", 0.5), ("toon", 0.5)]
    assert models(**{"role:mouth": lut})[2] == ("skin", 0.5)


def test_fitted_stops_remake_a_band_from_a_file(toonbake):
    Path("tones.hex").write_text("402040\nc08080\nffffff\n")
    Path("a.json").write_text('{"bands": ["tones.hex"]}')
    [row] = toonbake.json("ramp", "build", "a.json", "--describe", "-o", "a.png")["rows"]
    assert row["file"] and not row["plain"]
    Path("b.json").write_text(json.dumps({"bands": [{"stops": row["fitted"], "blend": "srgb"}]}))
    toonbake("ramp", "build", "b.json", "-o", "b.png")
    assert np.abs(read_codes("a.png").astype(int) - read_codes("b.png")).max() <= 1


def test_a_model_in_out_takes_no_bake_for_its_texture(toonbake, sample):
    shutil.copytree(sample, "art")
    shutil.copy("art/character.glb", "art/out/copy.glb")
    write_figure("art/out/bare.fbx")
    shutil.copy("art/out/face.png", "art/out/Face_Diffuse.png")
    copy, bare = (toonbake.json("inspect", f"art/out/{name}")["materials"][0]
                  for name in ("copy.glb", "bare.fbx"))
    assert Path(copy["base_map"]).samefile("art/textures/face.png")
    assert not bare.get("base_map")
