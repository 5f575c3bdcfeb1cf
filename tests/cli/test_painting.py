"""Commands that fill a folder with pictures to paint on leave the painting alone."""
from pathlib import Path

import pytest
from PIL import Image, PngImagePlugin

from pictures import read_codes

COMMANDS = {"face masks": ("out/face.png", "out/face.png", "02.png"),
            "lightmap unpack": ("textures/lightmap.png", "textures/body.png", "shadow.png")}


@pytest.mark.parametrize("keeps_tag", [False, True])
@pytest.mark.parametrize("name", COMMANDS)
def test_only_force_replaces_a_painted_picture(toonbake, sample, name, keeps_tag):
    source, other, file = COMMANDS[name]
    toonbake(*name.split(), sample / other, "-o", "art", *["--other-side"] * (source == other))
    line = *name.split(), sample / source, "-o", "art"
    toonbake(*line)
    fresh = read_codes(Path("art", file))

    picture = Image.open(Path("art", file))
    notes = PngImagePlugin.PngInfo()
    notes.add_text("toonbake", picture.text["toonbake"])
    picture.putpixel((3, 3), 77)
    picture.save(Path("art", file), pnginfo=notes if keeps_tag else None)
    before = {path: path.read_bytes() for path in Path("art").iterdir()}
    assert f"{file} was painted on" in toonbake(*line, status=3).stderr
    assert before == {path: path.read_bytes() for path in Path("art").iterdir()}
    toonbake(*line, "--force")
    assert (read_codes(Path("art", file)) == fresh).all()
