"""three.js with three-vrm, and Babylon.js, in headless Chromium."""
import shutil
from pathlib import Path

from drivers import held, process

SCRIPTS = process.HERE / "in_browser"


def ask(module, function, items):
    """Calls a function of a JavaScript module with each item. In the page, a file's address is its
    full path. An answer is an object, and gains "complaints": the errors logged meanwhile."""
    request = {"browser": shutil.which("chromium"), "module": module, "function": function,
               "items": items}
    return process.ask(["node", SCRIPTS / "start.js"], request)[0]


def visit(folder, size, drag, pictures):
    """Opens the folder's index.html from a web server, and saves a picture before and after a drag
    of so many pixels to the right. Returns the page's text and its complaints."""
    request = {"browser": shutil.which("chromium"), "folder": Path(folder).resolve(), "size": size,
               "drag": drag, "pictures": pictures}
    return process.ask(["node", SCRIPTS / "visit.js"], request)[0]


def _address(path):
    return Path(path).resolve().as_uri().removeprefix("file://")


def load(engine, paths):
    """`engine` is "three" or "babylon"."""
    answers = ask(SCRIPTS / f"{engine}.mjs", "describe", list(map(_address, paths)))
    return [held.Model(answer, v_flipped=False) for answer in answers]


def draw_in_three(paths, size=256):
    """Each model with its own materials, from the front and from behind, and its complaints."""
    shots = [{"address": _address(path), "size": size} for path in paths]
    return [([held.picture(view) for view in answer.get("views", [])], answer["complaints"])
            for answer in ask(SCRIPTS / "three.mjs", "draw", shots)]
