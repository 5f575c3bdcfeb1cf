"""Blender 5, with its default importers."""
from pathlib import Path

from drivers import held, process


def ask(script, request, draws=False):
    """Runs a script whose last two arguments are the request's file and the answer's."""
    display = ["xvfb-run", "--auto-servernum"] if draws else []
    return process.ask([*display, process.program("BLENDER"), "--background", "--factory-startup",
                        "--python-exit-code", "1", "--python", script, "--"], request)[0]


def load(paths):
    answers = ask(process.HERE / "in_blender.py", [Path(path).resolve() for path in paths])
    return [held.Model(answer, v_flipped=Path(path).suffix != ".fbx")
            for path, answer in zip(paths, answers)]
