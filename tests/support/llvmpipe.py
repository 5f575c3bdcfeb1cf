"""Draws a manifest's preview on Mesa's llvmpipe, with the GLSL that users copy."""
import os
import subprocess
from pathlib import Path

import numpy as np

import project

SHADERS = project.ROOT / "samples" / "shaders"

# The decodes of the bakers' defaults, as scene.glsl's macros.
DEFAULTS = {
    "OUTLINE": "from_tangent_space(tb_outline_unpack(color.rgb))", "WIDTH": "color.a",
    "FACE_TARGET": "TB_FACE_LINEAR", "FACE_MIRROR": "0.5",
    "HEAD_FORWARD": "vec3(0, 0, 1)", "HEAD_LEFT": "vec3(1, 0, 0)",
    "RAMP_LAYOUT": "TB_RAMP_GENSHIN", "RAMP_BANDS": "10.0", "NIGHT": "false",
    "SKIN_V": "derived", "SCATTERED": "tap", "SKIN_FLOOR": "0.5", "PAINT_V": "facing",
    "SPREAD": "8.0",
}


def write_shader(path, **macros):
    lines = [f"#define {name} {value}" for name, value in {**DEFAULTS, **macros}.items()]
    sources = SHADERS / "toonbake.glsl", Path(__file__).with_suffix("") / "scene.glsl"
    Path(path).write_text("\n".join(lines + [source.read_text() for source in sources]))
    return path


def draw(manifest, size, lights, **macros):
    """Premultiplied RGBA as [light, row, column, channel]."""
    shader = write_shader(Path(manifest).with_suffix(".glsl"), **macros)
    # Mesa frees little at exit. Its unoptimised code compiles sooner, and its AoS sampler would
    # round a filtered tap to 8 bits, which a GPU does not.
    environment = {**os.environ, "ASAN_OPTIONS": "detect_leaks=0",
                   "GALLIVM_PERF": "nopt,no_aos_sampling", "MESA_SHADER_CACHE_DISABLE": "true"}
    command = [project.BUILD / "tests" / "support" / "draw_with_llvmpipe", manifest, shader,
               *map(str, np.ravel(lights))]
    pixels = subprocess.run(command, check=True, stdout=subprocess.PIPE, env=environment,
                            timeout=600).stdout
    return np.frombuffer(pixels, np.float32).reshape(len(lights), size[1], size[0], 4)
