"""What a folder holds, to tell whether a command changed it."""
from pathlib import Path


def contents(folder="."):
    """The bytes of every file, by its path within the folder."""
    return {path.relative_to(folder): path.read_bytes()
            for path in Path(folder).rglob("*") if path.is_file()}
