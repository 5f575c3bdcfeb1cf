"""The shared library that lies beside this file."""
import ctypes
import json
import sys
from pathlib import Path
from typing import Any

NAME = "toonbake.dll" if sys.platform == "win32" else "libtoonbake.so"


class Refusal(Exception):
    """A job that could not be done, with the cause in words for the user."""


def run(command: str, **options: object) -> dict[str, Any]:
    """Takes a manifest step's keys, and returns the answer of --json."""
    try:
        library = ctypes.CDLL(str(Path(__file__).with_name(NAME)))
    except OSError as error:
        raise Refusal(f"The toonbake library cannot be loaded: {error}") from error
    library.tb_context_create.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.tb_context_create(None))
    text = ctypes.c_void_p()
    library.tb_run(context, command.encode(), json.dumps(options, default=str).encode(),
                   ctypes.byref(text))
    library.tb_context_destroy(context)
    if not text:
        raise Refusal("Out of memory")
    answer: dict[str, Any] = json.loads(ctypes.string_at(text))
    library.tb_free(text)
    if answer["status"] != 0:
        raise Refusal(answer["error"].removeprefix(f"{options.get('input')}: "))
    return answer
