"""Runs `run()` of each bench_NAME.py here, or of those named, in an empty folder."""
import importlib
import os
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def main(names):
    sys.path.append(str(HERE.parent / "support"))
    importlib.import_module("project")  # while relative paths in the environment still hold
    for name in names or sorted(path.stem[len("bench_"):] for path in HERE.glob("bench_*.py")):
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            importlib.import_module(f"bench_{name}").run()
            os.chdir(HERE)


if __name__ == "__main__":
    main(sys.argv[1:])
