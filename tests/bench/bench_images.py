"""convert and the lightmap commands, beside the faster of ImageMagick and a Python library."""
import numpy as np
from scipy.ndimage import zoom

import harness
from oiio_pictures import write_image
from pictures import to_codes

ROLES = ["specular", "shadow", "shape", "material"]
OPENCV = "import os; os.environ['OPENCV_IO_ENABLE_OPENEXR'] = '1'; import cv2; "


def painted(size, seed):
    """Soft shapes with flat areas between them, as in a painted texture."""
    coarse = np.random.default_rng(seed).normal(0.5, 0.6, (24, 24))
    return np.clip(zoom(coarse, size / 24, order=1), 0, 1)


def compare(case, words, magick, script):
    peers = {"ImageMagick": harness.measure("convert", *magick.split())} if magick else {}
    peers["OpenCV in Python"] = harness.python("-c", OPENCV + script)
    name = min(peers, key=lambda name: peers[name].seconds)
    harness.row(case, harness.toonbake(*words.split()), name, peers[name])


def conversions(size):
    half = size // 2
    compare(f"`convert`, {size}² PNG to TGA", "convert in.png -o out.tga",
            "in.png -compress RLE out.tga", "cv2.imwrite('out.bmp', cv2.imread('in.png', -1))")
    compare(f"`convert`, {size}² PNG to half its size", f"convert in.png --size {half} -o out.png",
            f"in.png -resize {half} -quality 10 out.png",
            f"cv2.imwrite('out.png', cv2.resize(cv2.imread('in.png', -1), ({half}, {half}), "
            "interpolation=cv2.INTER_AREA))")
    compare(f"`convert`, {size}² PNG, swizzled and flipped",
            "convert in.png --channels bgra --flip vertical -o out.png",
            "in.png -separate -swap 0,2 -combine -flip -quality 10 out.png",
            "cv2.imwrite('out.png', cv2.flip(cv2.cvtColor(cv2.imread('in.png', -1), "
            "cv2.COLOR_BGRA2RGBA), 0))")
    compare(f"`convert`, {size}² ZIP EXR to 16-bit PNG", "convert in.exr -o out.png", None,
            "cv2.imwrite('out.png', (cv2.imread('in.exr', -1) * 65535 + 0.5).astype('uint16'))")


def lightmaps(size):
    files = [f"{role}.png" for role in ROLES]
    compare(f"`lightmap pack`, {size}²", "lightmap pack . -o out.png",
            f"{' '.join(files)} -channel RGBA -combine -quality 10 out.png",
            f"cv2.imwrite('out.png', cv2.merge([cv2.imread(name, 0) for name in {files}]))")
    compare(f"`lightmap unpack`, {size}²", "lightmap unpack in.png -o parts",
            "in.png -channel RGBA -separate -quality 10 out%d.png",
            "[cv2.imwrite(f'out{i}.png', plane) "
            "for i, plane in enumerate(cv2.split(cv2.imread('in.png', -1)))]")
    compare(f"`lightmap inspect`, {size}²", "lightmap inspect in.png", None,
            "image = cv2.imread('in.png', -1); "
            "[cv2.calcHist([image], [i], None, [256], [0, 256]) for i in range(4)]")


def run():
    harness.heading("Images and lightmaps")
    for size in (256, 1024, 3072):
        planes = [painted(size, seed) for seed in range(4)]
        for role, plane in zip(ROLES, planes):
            write_image(f"{role}.png", to_codes(plane))
        write_image("in.png", to_codes(np.dstack(planes)))
        write_image("in.exr", np.dstack(planes).astype(np.float16))
        conversions(size)
        lightmaps(size)
