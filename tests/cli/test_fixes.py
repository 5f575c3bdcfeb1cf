"""Each fix that is a command is run as printed, through a shell, and its finding must go."""
import html
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import faulty_models  # noqa: F401 (it adds its faults)
from faulty_assets import FAULTS, cut, sweep, write_map
from face_sets import face_masks, write_set
from findings import BY_HAND, faults
from manifests import paint_masks, write_manifest
from pictures import read_codes, to_codes, write_image
from project import ON_WINDOWS

AWKWARD = "-a b's & (c) $HOME; `part` %PATH% \N{HIRAGANA LETTER A}" + ("" if ON_WINDOWS else ' "*?')


def found(toonbake, words, code):
    result = toonbake.json("check", *words, status=None)
    return next((each for each in result["findings"] if each["code"] == code), None)


def run_as_printed(toonbake, finding):
    toonbake.as_printed(finding["fix"])


def contents():
    return {path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_every_code_has_a_case_or_is_mended_by_hand(toonbake):
    schema = json.loads(toonbake("reference", "schema").stdout)
    codes = schema["properties"]["waivers"]["items"]["properties"]["code"]["enum"]
    assert sorted(codes) == sorted([*BY_HAND, *{fault.code for fault in FAULTS}])


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.__name__)
def test_a_fix_clears_its_finding_and_loses_nothing(toonbake, fault):
    words = fault(toonbake, f"./{AWKWARD}")
    finding = found(toonbake, words, fault.code)
    assert finding and finding["command"], finding
    others = set(faults(toonbake, *words))
    old = contents()
    run_as_printed(toonbake, finding)
    assert not found(toonbake, words, fault.code)
    assert set(faults(toonbake, *words)) <= others
    assert finding["command"] in ("import-settings", "build") or old <= contents()


def test_the_terminal_the_answer_and_the_report_show_one_fix(toonbake):
    name = write_map(1 - sweep(128), f"./{AWKWARD}.png")
    finding = found(toonbake, [name], "face-reversed")
    told = toonbake("check", name, "--report", "r.html", status=1).stdout
    assert f"    Fix: {finding['fix']}\n" in told
    shown, = re.findall(r'command">Fix: <code>(.*?)</code>', Path("r.html").read_text("utf-8"))
    assert html.unescape(shown) == finding["fix"]
    assert ON_WINDOWS or shlex.split(finding["fix"]) == finding["words"]
    options = dict(finding["options"])
    toonbake(*finding["command"].split(), f"./{options.pop('input')}",
             *(f"--{key}={json.dumps(value) if value is True else value}"
               for key, value in options.items()))
    assert not faults(toonbake, name)


@pytest.mark.skipif(ON_WINDOWS, reason="Windows has no such names")
@pytest.mark.parametrize("name", ["-x.png", "a\tb\x1b[2J\nc.png", os.fsdecode(b"caf\xe9.png"), "~"])
def test_a_name_that_cannot_be_printed_stays_that_name(toonbake, name):
    name = name if name.endswith(".png") else f"{name}/map.png"
    Path(name).parent.mkdir(exist_ok=True)
    shutil.move(write_map(1 - sweep(128)), name)
    result = json.loads(toonbake("check", "--json", "--", name, status=1).stdout)
    run_as_printed(toonbake, result["findings"][0])
    assert not faults(toonbake, f"./{name}")


@pytest.mark.parametrize("turn", [np.fliplr, lambda codes: 65535 - codes], ids=["mirror", "invert"])
@pytest.mark.parametrize("nose", [True, False])
def test_a_reversed_map_is_turned_back_the_way_it_was_turned(toonbake, turn, nose):
    if nose:
        toonbake("face", "bake", write_set("masks", face_masks(256)), "-o", "right.png")
        right = read_codes("right.png").astype(np.uint16)
    else:
        y, x = np.mgrid[-1:1:256j, -1:1:256j]
        right = to_codes(sweep(256) * (np.hypot(x, y) < 0.9), np.uint16)
    write_image("face.png", turn(right))
    run_as_printed(toonbake, faults(toonbake, "face.png")["face-reversed"])
    assert np.abs(read_codes("face.png").squeeze().astype(int) - right.squeeze()).mean() < 20


def test_a_fix_keeps_the_channels_that_are_not_the_maps(toonbake):
    mask = np.zeros((512, 512))
    mask[100:200, 100:300] = 1
    name = write_map(np.dstack([mask, 0 * mask, 1 - mask, sweep()]), "FaceMap.png", np.uint8)
    run_as_printed(toonbake, faults(toonbake, name)["face-banding"])
    assert np.array_equal(read_codes(name)[..., :3], 65535 * np.dstack([mask, 0 * mask, 1 - mask]))


@pytest.mark.parametrize("name", ["face.tga", "face.bmp"])
def test_a_format_that_cannot_hold_the_cure_gets_advice(toonbake, name):
    Image.fromarray(to_codes(sweep())).save(name)
    finding = faults(toonbake, name)["face-banding"]
    assert finding["words"] is None and "PNG" in finding["fix"]


def test_a_curve_that_nobody_named_is_not_baked_over(toonbake):
    words = write_map((1 - np.cos(np.pi * sweep())) / 2), "--masks", write_set("m", cut(sweep()))
    finding = faults(toonbake, *words)["face-mask-mismatch"]
    assert finding["words"] is None and "--face-target" in finding["fix"]


@pytest.mark.parametrize("named", ["art/toonbake.json", "art/out/it.png"])
@pytest.mark.parametrize("step, code", [
    ({"command": "face bake", "input": "masks", "depth": "8"}, "face-banding"),
    ({"command": "ramp build", "input": "ramp.json", "height": 20}, "ramp-rescaled")])
def test_a_builds_output_is_mended_in_its_step(toonbake, step, code, named):
    Path("art").mkdir()
    write_set("art/masks", face_masks(1024))
    Path("art/ramp.json").write_text(json.dumps({"bands": ["#800, #fff", "#008, #fed"] * 5}))
    step = {"name": "it", **step, "output": "out/it.png"}
    write_manifest(step, path="art/toonbake.json")
    toonbake("build", "art")
    finding = faults(toonbake, named)[code]
    edit = finding["step"]
    assert finding["words"] is None
    assert (edit["manifest"], edit["name"]) == ("art/toonbake.json", "it")
    typed = json.loads("{%s}" % re.search("set (.*) in step 'it'", finding["fix"])[1])
    assert typed == edit["options"]
    write_manifest({**step, **typed}, path=edit["manifest"])
    toonbake("build", "art")
    assert code not in faults(toonbake, named)


def test_an_output_that_no_option_mends_points_to_its_sources(toonbake):
    write_manifest({"name": "copy", "command": "convert", "output": "out/face.png",
                    "input": str(write_map(1 - sweep(128)))})
    toonbake("build")
    finding = faults(toonbake, "out/face.png")["face-reversed"]
    assert finding["words"] is None and "sources of step 'copy'" in finding["fix"]


def test_a_stale_output_is_built_again(toonbake):
    paint_masks("masks", size=128)
    write_manifest({"command": "face bake", "input": "masks", "output": "out/face.png"})
    toonbake("build")
    paint_masks("masks", size=128, shift=6)
    run_as_printed(toonbake, faults(toonbake, "toonbake.json")["face-mask-mismatch"])
    assert not faults(toonbake, "toonbake.json") and toonbake.json("build")["built"] == 0


def test_an_output_that_was_painted_on_is_mended_itself_and_stays_so(toonbake):
    write_manifest({"command": "face refine", "input": str(write_map(sweep(128))),
                    "output": "out/face.png"})
    toonbake("build")
    write_map(1 - sweep(128), "out/face.png")
    run_as_printed(toonbake, faults(toonbake, "toonbake.json")["face-reversed"])
    mended = Path("out/face.png").read_bytes()
    toonbake("build")
    assert Path("out/face.png").read_bytes() == mended and not faults(toonbake, "toonbake.json")


def test_paint_that_leaves_no_room_for_a_bake_gets_advice(toonbake):
    Path("roof.obj").write_text("v 0 0 0 1 0 0\nv 0 1 0 0 1 0\nv 1 0 -1 0 0 1\nv -1 0 -1 1 1 0\n"
                                "f 1 3 2\nf 1 2 4\n")
    finding = faults(toonbake, "roof.obj")["outline-torn"]
    assert finding["words"] is None and "FBX or glTF" in finding["fix"]
