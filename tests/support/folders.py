"""What a folder holds, to tell whether a command changed it."""
from pathlib import Path


def contents(folder="."):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def contents_by_name(folder):
    """With paths that start inside the folder, so that two folders can be compared."""
    return {path.relative_to(folder): data for path, data in contents(folder).items()}
