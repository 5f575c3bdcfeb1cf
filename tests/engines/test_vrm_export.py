"""Unchanged three-vrm shades an exported VRM's face as the preview does."""
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import project
import vrm_files
from drivers import browser, held
from gltf_files import Gltf, assert_valid, validator_errors

pytestmark = pytest.mark.xdist_group("vrm-export")
SIZE = 256
FILL = 0.94  # of its picture, that the preview gives to a model with no outline
ANGLES = range(0, 360, 30)
SAMPLE = Path("sample")
REAL = project.corpus_files("characters/**/*.vrm", "vrm/Godette*.vrm", "vrm/cool_banana.vrm")

# The real VRMs are all 0.x. Each is tried as it is, as 1.0, and with the map of a round head.
CASES = [(SAMPLE, "1.0"), (SAMPLE, "0.x"),
         *((model, form) for model in REAL for form in ("0.x", "1.0", "0.x round"))]
NO_GRADE = pytest.mark.xfail(reason="three-vrm ignores 0.x's shading grade, so it cannot draw a "
                                    "shadow that follows the jaw: about 96% at the worst angle")


def prepare(toonbake, sample, case, folder):
    """The project of a VRM with a face map. A projected UV set serves the mirrored real faces."""
    (model, form), own, face_map = case, folder / "own.vrm", folder / "face.png"
    if model == SAMPLE:
        vrm_files.wrapped(sample / "out/character.glb", form).save(own)
        face_map = sample / "out/face.png"
    else:
        model = vrm_files.migrated(model).save(folder / "new.vrm") if form == "1.0" else model
        toonbake("face", "project", model, "-o", own)
        toonbake("face", "draw", own, "-o", face_map, "--size", 512,
                 *(["--roundness", 1] if "round" in form else []))
    return vrm_files.write_project(folder, "own.vrm", **{"face-map": face_map})


def previewed(toonbake, manifest):
    """The face's shadow pass at each angle."""
    sheet = manifest.with_name("shadow.png")
    toonbake("preview", manifest, "--role", "face", "--only", "--ortho", "--view", "0,0",
             "--outline", "none", "--pass", "shadow", "--aliased", "--size", SIZE, "--light", "0,0",
             "--sweep", len(ANGLES), "--columns", 1, "--no-labels", "-o", sheet)
    return np.array(Image.open(sheet)).reshape(len(ANGLES), SIZE, SIZE, 4)


def shot(path, lights=tuple((angle, 0) for angle in ANGLES), size=SIZE, colored=False):
    return {"address": str(path), "size": size, "fill": FILL, "lights": lights, "colored": colored,
            "turned": "VRM" in Gltf(path).json["extensions"]}


def draw(shots):
    answers = browser.ask(browser.SCRIPTS / "vrm_face.mjs", "sweep", shots)
    assert [answer["complaints"] for answer in answers] == [[]] * len(shots)
    return [np.array([held.picture(view)[::-1] for view in answer["views"]]) for answer in answers]


def agreement(expected, drawn):
    """At each angle, the share of the previewed face that is drawn, and lit or shaded alike."""
    half_light = 188  # in sRGB
    face = expected[..., 3] > 0
    alike = (drawn[..., 3] > 0) & ((drawn[..., 0] >= half_light) == (expected[..., 0] > 127))
    return (alike & face).sum((1, 2)) / face.sum((1, 2))


@pytest.fixture(scope="module")
def exported(toonbake, sample, tmp_path_factory):
    """For each case: its export, and the face as the preview and as three-vrm draw it."""
    files, previews = [], []
    for case in CASES:
        manifest = prepare(toonbake, sample, case, tmp_path_factory.mktemp("vrm"))
        files.append(manifest.with_name("export.vrm"))
        toonbake("export", manifest, "--to", "vrm", "-o", files[-1])
        previews.append(previewed(toonbake, manifest))
    return dict(zip(CASES, zip(files, previews, draw(list(map(shot, files))))))


def listed(case):
    model, form = case
    falls_short = form == "0.x" and model.stem not in ("sample", "cool_banana")
    return pytest.param(case, id=f"{model.stem} {form}", marks=[NO_GRADE] if falls_short else [])


@pytest.mark.parametrize("case", map(listed, CASES))
def test_the_face_is_shaded_as_in_the_preview(exported, case):
    shares = agreement(*exported[case][1:])
    assert shares.min() >= 0.97, shares.round(3)


def test_an_export_for_three_vrm_is_all_but_exact_there(toonbake, exported):
    file, expected, _ = exported[SAMPLE, "1.0"]
    toonbake("export", file.parent, "--to", "vrm", "--viewer", "three-vrm", "-o", "exact.vrm")
    assert agreement(expected, *draw([shot(Path("exact.vrm").resolve())])).min() >= 0.995


def triangles_by_name(path):
    """Each triangle's corners, with the name of its material, or of the one that that copies."""
    gltf = Gltf(path)
    return sorted((re.sub(r"_face\d+$", "", gltf.json["materials"][each["material"]]["name"]),
                   triangle.tobytes())
                  for each in gltf.primitives()
                  for triangle in gltf.corners(each, "POSITION").reshape(-1, 9))


def test_setting_the_face_apart_keeps_every_triangle(exported):
    for file, _, _ in exported.values():
        assert triangles_by_name(file) == triangles_by_name(file.with_name("own.vrm"))


def test_the_validator_finds_no_new_error(exported):
    files = [file for file, _, _ in exported.values()]
    assert_valid(*files[:2])
    sources = [file.with_name("own.vrm") for file in files]
    for before, after in zip(validator_errors(*sources), validator_errors(*files)):
        assert {error["code"] for error in after} <= {error["code"] for error in before}
