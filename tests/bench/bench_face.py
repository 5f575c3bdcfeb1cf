"""`face bake` beside the usual OpenCV script, and the other face commands."""
from pathlib import Path

import cv2
import numpy as np

import harness
import project
from face_sets import face_keys
from psd_files import Layer, write_psd

BASELINE = project.ROOT / "tests" / "support" / "face_baseline.py"
DRAWN_AT = 1024


def masks(size, count=9, detail=0):
    """Anti-aliased masks. `detail` roughens the edges with seeded noise, by so many texels."""
    noise = np.random.default_rng(3).standard_normal((size // 8, size // 8), np.float32)
    rough = detail and detail * cv2.resize(noise, (size, size), interpolation=cv2.INTER_CUBIC)
    for key in face_keys(DRAWN_AT, count=count):
        distance = cv2.resize(key.astype(np.float32) * (size / DRAWN_AT), (size, size)) + rough
        yield cv2.convertScaleAbs(np.clip(distance + 0.5, 0, 1), alpha=255)


def screentone(mask):
    """A checker of single texels, 200 wide, along the edge."""
    checker = np.indices(mask.shape).sum(0) % 2 * 255
    near = cv2.blur(mask, (201, 201))
    return np.where((near > 0) & (near < 255), checker, mask).astype(np.uint8)


def write(name, pictures):
    Path(name).mkdir()
    for i, picture in enumerate(pictures):
        cv2.imwrite(f"{name}/{i + 1:02}.png", picture, [cv2.IMWRITE_PNG_COMPRESSION, 3])
    return name


def bake(case, folder, *options, source=None):
    ours = harness.toonbake("face", "bake", source or folder, "-o", "map.png", *options)
    peer = harness.python(BASELINE, folder, "peer.png", fresh="peer.png")
    harness.row(case, ours, f"OpenCV script, {peer.megabytes:,.0f} MB", peer)


def run():
    harness.heading("Face maps")
    for size in (256, 2048, 4096):
        bake(f"`face bake`, nine {size}² grey masks", write(f"grey{size}", masks(size)))
    bake("five 8192² grey masks", write("grey8192", masks(8192, 5)))
    usual = list(masks(2048))
    bake("nine 2048² RGBA masks", write("rgba", (cv2.cvtColor(mask, cv2.COLOR_GRAY2BGRA)
                                                 for mask in usual)))
    bake("nine 2048² hard masks", write("hard", ((mask > 127) * np.uint8(255) for mask in usual)))
    write_psd("masks.psd", [Layer(str(i), mask) for i, mask in enumerate(usual)], (2048, 2048))
    bake("nine 2048² RGB layers of a PSD (OpenCV reads PNGs)", "grey2048", source="masks.psd")
    for count in (3, 33):
        bake(f"{count} masks, 2048²", write(f"keys{count}", masks(2048, count)))
    bake("nine finely detailed 2048² masks", write("fine", masks(2048, detail=24)))
    bake("nine 2048² masks with screentone", write("tone", map(screentone, usual)))
    if project.CORPUS:
        bake("`nine-1024` of the corpus", project.CORPUS / "masks" / "nine-1024")
    for options in (["--target", "liltoon"], ["--size", "auto"], ["--depth", "8"]):
        harness.row(f"nine 2048² grey masks, `{' '.join(options)}`",
                    harness.toonbake("face", "bake", "grey2048", "-o", "map.png", *options))
    harness.row("`face refine`, 2048²",
                harness.toonbake("face", "refine", "map.png", "-o", "r.png"))
    harness.row("`face masks`, nine from a 2048² map",
                harness.toonbake("face", "masks", "r.png", "-o", "cut"))
    for label, timing in harness.library("time_face", *sorted(Path("grey2048").iterdir())).items():
        harness.row(f"library, nine 2048² masks: {label}", timing)
