"""Compiles shader text with glslang, in the test's own folder."""
import subprocess
from pathlib import Path

from llvmpipe import SHADERS


def compile_shader(text, stage, *flags):
    Path("shader.txt").write_text(text)
    done = subprocess.run(["glslangValidator", "-S", stage, *flags, "shader.txt"],
                          capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "WARNING" not in done.stdout, done.stdout + done.stderr


def compile_hlsl(text, stage, entry):
    compile_shader(text, stage, "-D", "-V", "-e", entry, f"-I{SHADERS}", "--auto-map-bindings")
