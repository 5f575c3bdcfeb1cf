"""A command replaces only its own kind of output, unedited since it was written."""
import io
import json
import os
import re
import shlex
import shutil
import struct
import subprocess
import time
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import fbx_files
import project
from folders import contents
from gltf_files import write_glb
from pictures import read_codes
from pmx_files import pmx_material, pmx_vertex, write_pmx

POSITIONS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32)
FACES = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]], np.uint32)
SPEC = b'{\n  "width": 16,\n  "bands": ["#000, #fff"]\n}\n'


def writing_examples():
    """The example of each command that has `force`, so that a new command is tested too."""
    text = (project.ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    sections = [part for part in text.split("\n## ")[1:] if "`--force`" in part]
    lines = {part.split("\n")[0]: re.search(r"^toonbake (.*)\n```", part, re.M)
             for part in sections}
    examples = {name: line[1] for name, line in lines.items() if line}
    return {**examples, "build": "build --depfile try/rule.d",
            "check": "check out/ramp.png --report try/report.html"}


def painting():
    file = io.BytesIO()
    Image.fromarray(np.arange(64, dtype=np.uint8).reshape(8, 8)).save(file, "PNG")
    return file.getvalue()


def write_model(path):
    path = Path(path)
    normals = POSITIONS - POSITIONS.mean(0)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    if path.suffix == ".fbx":
        fbx_files.write_mesh(path, POSITIONS, FACES.astype(int).tolist(), text="text" in path.stem)
    elif path.suffix == ".obj":
        path.write_text("".join(f"v {x} {y} {z}\n" for x, y, z in POSITIONS)
                        + "".join(f"f {a} {b} {c}\n" for a, b, c in FACES + 1))
    elif path.suffix == ".pmx":
        write_pmx(path, {"vertices": [pmx_vertex(tuple(p), tuple(n)) for p, n in
                                      zip(POSITIONS, normals)],
                         "corners": FACES.ravel().tolist(), "materials": [pmx_material("m", 12)]})
    else:
        write_glb(path, FACES.ravel(), POSITION=POSITIONS, NORMAL=normals)
    return path


def bake(source, *more):
    return "outline", source, "--store", "normal", *more


def assert_refused(toonbake, *words):
    before = contents()
    message = toonbake(*words, status=3).stderr
    assert contents() == before
    return message


@pytest.mark.parametrize("name", writing_examples())
def test_no_command_replaces_a_painting_a_spec_or_a_model(toonbake, sample, name):
    shutil.copytree(sample, ".", dirs_exist_ok=True)
    words = shlex.split(writing_examples()[name])
    toonbake(*words)
    outputs = sorted(contents("try"), key=lambda path: (path.suffix == ".glb", path))
    target = next((path for path in outputs if path.as_posix() in words), outputs[-1])
    fresh = target.read_bytes()
    for work in (painting(), SPEC, write_model("stranger.glb").read_bytes()):
        target.write_bytes(work)
        assert "try" in toonbake(*words, status=3).stderr
        assert target.read_bytes() == work
    if name != "init":
        toonbake(*words, "--force")
        assert target.read_bytes() == fresh


@pytest.mark.parametrize("suffix", ["png", "tga", "exr", "jpg"])
def test_a_picture_is_replaced_until_it_is_edited(toonbake, suffix):
    Path("in.png").write_bytes(painting())
    output = Path(f"out.{suffix}")
    for flip in ("none", "vertical"):
        toonbake("convert", "in.png", "--flip", flip, "-o", output)
    data = bytearray(output.read_bytes())
    data[-60] ^= 1
    output.write_bytes(data)
    assert "edited" in assert_refused(toonbake, "convert", "in.png", "-o", output)
    toonbake("convert", "in.png", "-o", output, "--force")


@pytest.mark.parametrize("name", ["a.glb", "a.gltf", "a.fbx", "text.fbx", "a.pmx", "a.obj"])
def test_a_model_is_replaced_until_it_is_edited_or_baked_in_place(toonbake, name):
    source, output = write_model(name), Path("out", name)
    toonbake(*bake(source, "-o", output))
    toonbake(*bake(source, "-o", output, "--weight", "area"))
    toonbake(*bake(output, "--in-place", "--replace"))  # it was ours, and stays so
    toonbake(*bake(source, "-o", output))
    assert output.read_bytes().replace(b"\0", b"").count(b"toonbake-seal") == 1
    output.write_bytes(output.read_bytes() + b"\n")
    assert "edited" in assert_refused(toonbake, *bake(source, "-o", output))

    write_model(output)
    toonbake(*bake(output, "--in-place"))
    assert "your own" in assert_refused(toonbake, *bake(source, "-o", output))


@pytest.mark.parametrize("kept", [(), ("toonbake",), ("toonbake", "Comment")])
def test_a_paint_program_may_keep_the_text_chunks(toonbake, kept):
    line = "lut", "shadow", "--size", 16, "--depth", 8, "-o", "a.png"
    toonbake(*line)
    picture = Image.open("a.png")
    notes = PngImagePlugin.PngInfo()
    for key in kept:
        notes.add_text(key, picture.text[key])
    picture.putpixel((3, 3), (1, 2, 3))
    picture.save("a.png", pnginfo=notes)
    assert_refused(toonbake, *line)


def test_kinds_follow_the_tag_and_not_the_command(toonbake):
    Path("ramp.json").write_bytes(SPEC)
    toonbake("ramp", "build", "ramp.json", "-o", "a.png")
    toonbake("ramp", "relayout", "a.png", "--height", 8, "-o", "b.png")
    toonbake("ramp", "build", "ramp.json", "-o", "b.png")
    toonbake("convert", "a.png", "--depth", 16, "-o", "b.png")
    assert "(ramp)" in assert_refused(toonbake, "lut", "shadow", "--size", 8, "-o", "b.png")
    assert_refused(toonbake, "ramp", "extract", "a.png", "-o", "ramp.json")
    write_model("a.glb")
    toonbake(*bake("a.glb", "-o", "b.glb"))
    assert "(outline)" in assert_refused(toonbake, "curvature", "a.glb", "-o", "b.glb")


def test_in_place_allows_the_input_alone(toonbake):
    Path("a.png").write_bytes(painting())
    Path("b.png").write_bytes(painting())
    assert_refused(toonbake, "convert", "a.png", "-o", "b.png", "--in-place")
    toonbake("convert", "a.png", "-o", "a.png", "--force", status=2)
    toonbake("convert", "a.png", "-o", "a.png", "--in-place", "--flip", "both")
    assert_refused(toonbake, "convert", "b.png", "-o", "a.png")


@pytest.mark.parametrize("form, name", [("bash", "a.sh"), ("schema", "a.json")])
def test_text_stays_ours_through_version_control(toonbake, form, name):
    Path(name).touch()
    toonbake("reference", form, "-o", name)
    Path(name).write_bytes(Path(name).read_bytes().replace(b"\n", b"\r\n"))
    toonbake("reference", "man", "-o", name)
    Path(name).write_bytes(b"my note\n" + Path(name).read_bytes())
    assert_refused(toonbake, "reference", form, "-o", name)


def test_a_backup_keeps_each_old_file(toonbake):
    for old in (painting(), SPEC):
        Path("a.png").write_bytes(old)
        toonbake("lut", "shadow", "--size", 8, "-o", "a.png", "--backup")
    assert [Path("a.png~").read_bytes(), Path("a.png.2~").read_bytes()] == [painting(), SPEC]
    assert read_codes("a.png").shape[:2] == (8, 8)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def test_the_first_releases_outputs_count_as_ours(toonbake):
    """They are today's without the seal. Its small PNGs had a stream of zlib's "fast" class."""
    Path("a.png").write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBxxx", 1, 1, 8, 0))
        + chunk(b"tEXt", b"toonbake\0kind=lut") + chunk(b"IDAT", zlib.compress(b"\0\0", 4))
        + chunk(b"IEND", b""))
    toonbake("lut", "shadow", "--size", 4, "--depth", 8, "-o", "a.tga")
    Path("a.tga").write_bytes(Path("a.tga").read_bytes().split(b"toonbake-seal")[0])
    for name in ("a.png", "a.tga"):
        toonbake("lut", "shadow", "--size", 8, "-o", name)
    toonbake(*bake(write_model("a.obj"), "-o", "b.obj"))
    Path("b.obj").write_text(Path("b.obj").read_text().split("\n", 1)[1])
    toonbake(*bake("a.obj", "-o", "b.obj", "--weight", "area"))


@pytest.mark.skipif(not Path("/proc/self/status").exists() or "TOONBAKE_RUNNER" in os.environ,
                    reason="it watches the process through /proc")
@pytest.mark.parametrize("flags", [("-o", "a.png", "--in-place"), ("-o", "b.png", "--force")])
def test_a_save_during_the_work_survives(toonbake, flags):
    """Memory shows that the resize has begun, long after the input was read."""
    for name in ("a.png", "b.png"):
        Path(name).write_bytes(painting())
    process = subprocess.Popen([*toonbake.command, "convert", "a.png", "--size", "12000", "--json",
                                "--threads", "1", *flags], stdout=subprocess.PIPE)
    pages = Path(f"/proc/{process.pid}/statm")
    while process.poll() is None and int(pages.read_text().split()[1]) < 20_000:
        time.sleep(0.001)
    Path("saved").write_bytes(b"the artist's save")
    os.replace("saved", flags[1])
    assert "changed while" in json.loads(process.communicate()[0])["error"]
    assert process.returncode == 3 and Path(flags[1]).read_bytes() == b"the artist's save"
