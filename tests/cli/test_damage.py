"""Cut and corrupted files, through the real commands. TOONBAKE_DAMAGE_ROUNDS widens the sweep: it
is the number of damaged copies of each file."""
import os
import random
import re
import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

import fbx_files
import project
from gltf_files import write_glb
from gradient_files import GGR
from manifests import paint_masks
from pictures import read_codes, write_image
from pmx_files import pmx_bone, pmx_material, pmx_vertex, write_pmx
from psd_files import Layer, write_psd

ROUNDS = int(os.environ.get("TOONBAKE_DAMAGE_ROUNDS", 0))
SECONDS = 120  # for one run, which takes well under one: only a hang gets there

MODEL = ["outline {} --replace -o out{suffix}", "curvature {} --size 32 -o out.png",
         "preview {} --size 32 -o out.png", "check {}", "curvature {} --replace -o out{suffix}",
         "outline {} --replace --store uv2 -o out{suffix}"]
IMAGE = ["convert {} -o out.png", "face bake masks/1.png {} masks/4.png --size 32 -o out.png",
         "ramp restore {} -o out.png", "preview {} --size 32 -o out.png", "check {}",
         "ramp extract {} --bands 1 -o out.json", "convert {} --size 9 -o out.exr"]
COMMANDS = {".glb": MODEL, ".gltf": MODEL, ".vrm": MODEL, ".fbx": MODEL, ".obj": MODEL,
            ".pmx": MODEL, ".png": IMAGE, ".tga": IMAGE, ".exr": IMAGE, ".jpg": IMAGE,
            ".psd": ["face bake {} --size 32 -o out.png", *IMAGE], ".psb": IMAGE,
            ".ggr": ["ramp build spec.json -o out.png"], ".json": ["ramp build {} -o out.png"]}


def cut(data, dice):
    del data[dice.randrange(len(data)):]


def flip_bits(data, dice):
    for _ in range(dice.choice([1, 3, 20])):
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)


def spoil_header(data, dice):
    data[dice.randrange(min(len(data), 400))] = dice.choice([0, 1, 0x7F, 0x80, 0xFF])


def lose_a_block(data, dice):
    start = dice.randrange(len(data))
    data[start:start + 512] = bytes(dice.choice([0, 512]))


def extreme_words(data, dice):
    for _ in range(4):
        at = dice.randrange(len(data)) // 4 * 4
        data[at:at + 4] = struct.pack("<f", dice.choice([np.nan, np.inf, 3e38, -1e19, 1e-42]))


def extreme_digits(data, dice):
    if numbers := list(re.finditer(rb"-?\d+(\.\d+)?", bytes(data))):
        number = dice.choice(numbers)
        text = dice.choice([b"0", b"-1", b"9e37", b"1e99", b"4294967296"])
        data[number.start():number.end()] = text.rjust(len(number[0]))


DAMAGES = [cut, flip_bits, spoil_header, lose_a_block, extreme_words, extreme_digits]


def sweep(toonbake, source, rounds):
    """Each round damages the file in the next way and gives it to the next command."""
    whole, suffix = Path(source).read_bytes(), source.suffix.lower()
    victim = Path("damaged" + suffix)
    paint_masks("masks", size=32)
    Path("spec.json").write_text('{"bands": ["damaged.ggr"]}')
    dice = random.Random(source.name)
    for turn in range(rounds):
        data = bytearray(whole)
        damage = DAMAGES[turn % len(DAMAGES)]
        damage(data, dice)
        victim.write_bytes(data)
        words = dice.choice(COMMANDS[suffix]).format(victim, suffix=suffix).split()
        output = Path(words[-1] if "-o" in words else "unused")
        output.write_bytes(b"old")
        done = subprocess.run([*toonbake.command, *words], capture_output=True, timeout=SECONDS)
        story = f"{damage.__name__}, round {turn}: {words}\n{done.stderr.decode(errors='replace')}"
        if done.returncode == 0 or (done.returncode, words[0]) == (1, "check"):
            assert words[0] == "check" or output.read_bytes() != b"old", story
        else:
            assert done.returncode in (3, 4, 5), story
            assert b"error" in done.stderr + done.stdout, story
            assert output.read_bytes() == b"old", story
        assert not list(Path().glob(".toonbake-*")), story


POINTS = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]], np.float32)
FACES = [0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]
SHADES = np.tile(np.linspace(0, 255, 32).astype(np.uint8)[:, None], (32, 1, 3))
OWN_FILES = {
    "a.glb": lambda path: write_glb(path, FACES, POSITION=POINTS, NORMAL=POINTS - 0.25,
                                    TEXCOORD_0=POINTS[:, :2]),
    "a.fbx": lambda path: fbx_files.write_rigged(path, deflate=False),
    "ascii.fbx": lambda path: fbx_files.write_rigged(path, text=True),
    "a.pmx": lambda path: write_pmx(path, {
        "vertices": [pmx_vertex(point, uv=point[:2]) for point in POINTS], "corners": FACES,
        "materials": [pmx_material("skin", len(FACES))], "bones": [pmx_bone("root", [0, 0, 0])]}),
    "a.obj": lambda path: path.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
                                          "vn 0 0 1\nf 1/1/1 2/2/1 3/3/1\n"),
    "a.png": lambda path: write_image(path, SHADES),
    "a.tga": lambda path: write_image(path, SHADES),
    "a.jpg": lambda path: write_image(path, SHADES),
    "a.exr": lambda path: write_image(path, SHADES / np.float32(255)),
    "a.psd": lambda path: write_psd(path, [Layer("1", SHADES), Layer("2", SHADES // 2)], (32, 32),
                                    merged=SHADES),
    "a.ggr": lambda path: path.write_text(GGR),
    "a.json": lambda path: shutil.copy(project.ROOT / "samples/character/ramp.json", path),
}


@pytest.mark.parametrize("name", OWN_FILES)
def test_damage_to_each_format(toonbake, name):
    OWN_FILES[name](Path(name))
    sweep(toonbake, Path(name), 20 * ROUNDS or 2 * len(DAMAGES))


def test_an_index_beyond_the_palette_shows_no_stray_memory(toonbake):
    header = struct.pack("<2sI4x2I2i2H16xI4x", b"BM", 318, 62, 40, 256, 1, 1, 8, 2)
    Path("short.bmp").write_bytes(header + bytes(8) + bytes(range(256)))
    toonbake("convert", "short.bmp", "-o", "out.png")
    assert not read_codes("out.png").any()


REAL_FILES = [path for path in project.corpus_files("**/*")
              if path.suffix.lower() in COMMANDS and path.suffix != ".json" and path.is_file()]


@pytest.mark.parametrize("source", REAL_FILES if ROUNDS else REAL_FILES[::20])
def test_damage_to_real_files(toonbake, source):
    for buffer in source.parent.glob("*.bin"):
        shutil.copy(buffer, ".")
    sweep(toonbake, source, ROUNDS or len(DAMAGES))
