"""The study of `ramp restore`: seeded atlases like real ones, damaged by outside resizers."""
import subprocess
from collections import namedtuple

import numpy as np
from PIL import Image

import project
from pictures import linear_to_srgb, srgb_to_linear, to_codes

BANDS = 10
RESIZES = [(20, 16), (10, 16), (20, 32), (10, 32)]

Case = namedtuple("Case", "resizer rows height linear bands image")
Outcome = namedtuple("Outcome", "case count error uncertainty damage")


def make_bands(random, width=256):
    """Close pastel shadows, each with a narrow soft edge near the right end; some bands are white
    and some repeat. The result is [band, u, channel]."""
    u = (np.arange(width) + 0.5) / width
    family = random.uniform(150, 225, 3)
    bands = []
    for band in range(BANDS):
        shadow = (family + random.normal(0, 14, 3)) * ([0.85, 0.87, 1] if band >= 5 else 1)
        middle, half = random.uniform(0.8, 0.95), random.uniform(0.008, 0.035)
        places = [0, random.uniform(0.3, 0.7), middle - half, middle, middle + half]
        rim = shadow + random.uniform(5, 40, 3) * [1, 0.5, 0.3]
        lit = np.full(3, 255) if random.random() < 0.6 else random.uniform(235, 255, 3)
        colours = np.clip([shadow, shadow + random.normal(0, 5, 3), rim, (rim + lit) / 2 +
                           random.normal(0, 8, 3), lit], 0, 255)
        bands.append(np.stack([np.interp(u, places, channel) for channel in colours.T], axis=1))
    bands = np.rint(bands).astype(np.uint8)
    for _ in range(random.integers(0, 5)):
        bands[random.integers(BANDS)] = bands[random.integers(BANDS)]
    for material in random.choice(5, random.integers(0, 3), replace=False):
        bands[[material, material + 5]] = 255
    if random.random() < 0.2:
        bands[5:] = bands[:5]
    return bands


def _in_light(resize, atlas):
    light = srgb_to_linear(atlas / 255).astype(np.float32)
    return to_codes(linear_to_srgb(np.stack([resize(light[..., c]) for c in range(3)], axis=2)))


def _array_resizer(resize):
    def run(atlas, height, linear):
        size = (atlas.shape[1], height)
        if linear:
            return _in_light(lambda plane: resize(plane, size), atlas)
        return resize(atlas, size)
    return run


def _pillow(kernel):
    return _array_resizer(
        lambda array, size: np.asarray(Image.fromarray(array).resize(size, kernel)))


def _opencv(kernel):
    def resize(array, size):
        import cv2  # here, so that the light tests can use the other resizers
        return cv2.resize(array, size, interpolation=getattr(cv2, kernel))
    return _array_resizer(resize)


def _through(command, atlas, height):
    done = subprocess.run(list(map(str, command)), input=atlas.tobytes(), stdout=subprocess.PIPE,
                          check=True)
    return np.frombuffer(done.stdout, np.uint8).reshape(height, -1, 3)


def _magick(kernel):
    def run(atlas, height, linear):
        rows, width = atlas.shape[:2]
        resize = [*(["-filter", kernel] if kernel else []), "-resize", f"{width}x{height}!"]
        steps = ["-colorspace", "RGB", *resize, "-colorspace", "sRGB"] if linear else resize
        return _through(["convert", "-size", f"{width}x{rows}", "-depth", 8, "rgb:-", *steps,
                         "rgb:-"], atlas, height)
    return run


def _stb(kernel):
    def run(atlas, height, linear):
        return _through([project.BUILD / "tests" / "support" / "stb_resize", atlas.shape[1],
                         len(atlas), height, kernel, int(linear)], atlas, height)
    return run


RESIZERS = {
    "Pillow box": _pillow(Image.BOX),
    "Pillow bilinear": _pillow(Image.BILINEAR),
    "Pillow bicubic": _pillow(Image.BICUBIC),
    "Pillow Lanczos": _pillow(Image.LANCZOS),
    "OpenCV area (box)": _opencv("INTER_AREA"),
    "OpenCV linear": _opencv("INTER_LINEAR"),
    "OpenCV cubic": _opencv("INTER_CUBIC"),
    "OpenCV Lanczos": _opencv("INTER_LANCZOS4"),
    "ImageMagick default": _magick(None),
    "ImageMagick Mitchell": _magick("Mitchell"),
    "ImageMagick Catrom": _magick("Catrom"),
    "ImageMagick Triangle": _magick("Triangle"),
    "stb default": _stb(0),
    "stb triangle": _stb(2),
    "stb Mitchell": _stb(5),
}


def cases(seed, rounds):
    """Every resizer, resize and colour space, `rounds` times, each with an atlas of its own."""
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        for name, resize in RESIZERS.items():
            for rows, height in RESIZES:
                for linear in (False, True):
                    bands = make_bands(random)
                    image = resize(np.repeat(bands, rows // BANDS, axis=0), height, linear)
                    yield Case(name, rows, height, linear, bands, image)


def centre_rows(atlas, count=BANDS):
    return atlas[((np.arange(count) + 0.5) * len(atlas) / count).astype(int)]


def fewest_bands(bands):
    """The least count that gives the same image."""
    return next(count for count in (1, 2, 5, BANDS)
                if (np.repeat(centre_rows(bands, count), BANDS // count, axis=0) == bands).all())


def judge(case, restore):
    """`restore(source, target)` runs the command and returns its JSON. A refusal is wrong."""
    Image.fromarray(case.image).save("damaged.png")
    result = restore("damaged.png", "restored.png")
    if "bands" not in result:
        return Outcome(case, 0, 255, 0, 0)
    restored = centre_rows(np.asarray(Image.open("restored.png")))
    error = int(np.abs(restored.astype(int) - case.bands).max())
    return Outcome(case, result["bands"], error, result["uncertainty"], result["damage"])


def summarise(outcomes):
    errors = [outcome.error for outcome in outcomes]
    counted = [outcome.count == BANDS for outcome in outcomes
               if "box" not in outcome.case.resizer and fewest_bands(outcome.case.bands) == BANDS]
    return {
        "cases": len(outcomes),
        "refused": sum(outcome.count == 0 for outcome in outcomes),
        "counted": len(counted),
        "right counts": sum(counted),
        "median damage": np.median([outcome.damage for outcome in outcomes]),
        "median error": np.median(errors),
        "90th percentile error": np.percentile(errors, 90, method="higher"),
        "worst error written": max(outcome.error for outcome in outcomes if outcome.count),
        "share within uncertainty": np.mean([one.error <= one.uncertainty for one in outcomes]),
        "median uncertainty": np.median([outcome.uncertainty for outcome in outcomes]),
    }
