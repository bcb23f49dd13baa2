"""What a path means: a file, the files of a glob, or a sheet of a workbook."""

import glob
import os
import re
from pathlib import Path

from linkwell.errors import LinkwellError, suggestion

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
JSON = (".jsonl", ".ndjson", ".json")

_WILDCARD = re.compile(r"[*?\[]")


def is_path(text: str) -> bool:
    """Tell a file, a glob or a sheet from the name of a table."""
    return Path(text).is_file() or bool(re.search(r"[*/]|\.\w+#", text))


def is_workbook(path: Path) -> bool:
    """Return whether a path names a workbook, or one of its sheets."""
    return any(name.lower().endswith(WORKBOOKS) for name in (path.name, path.name.split("#")[0]))


def is_typed(path: Path) -> bool:
    """Return whether a file can hold numbers as such, which become text with a point."""
    return is_workbook(path) or format_of(path) in PARQUET + JSON


def format_of(path: Path) -> str:
    """Return the suffix that says how a file is read.

    >>> format_of(Path("Firms.JSON.gz"))
    '.json'
    """
    return Path(path.name.lower().removesuffix(".gz")).suffix


def is_in_glob(file: Path, data: str | os.PathLike[str]) -> bool:
    """Return whether `data` is a glob that reads this resolved path, or would once it exists."""
    path = Path(data).expanduser()
    if not _WILDCARD.search(str(path)) or os.path.exists(path):  # noqa: PTH110
        return False
    folder, pattern = _as_pattern(path)
    whole = str(Path(glob.escape(str(folder.resolve())), pattern))
    return file.match(whole) or file in map(Path.resolve, _found(folder, pattern))


def matching(path: Path) -> list[Path]:
    """Return the file, or the files of a glob."""
    if path.is_dir():
        raise LinkwellError(f'{path} is a folder. Name a file, or several as in "{path}/*.csv".')
    if path.exists():
        return [path]
    folder, pattern = _as_pattern(path)
    if not _WILDCARD.search(pattern):
        hint = suggestion(pattern, sorted(file.name for file in folder.iterdir()))
        raise LinkwellError(
            f"Cannot read {path}: no such file. {hint * hint.endswith('?')}".strip()
        )
    found = _found(folder, pattern)
    if not found:
        raise LinkwellError(f"Cannot read {path}: no file matches.")
    return found


def _as_pattern(path: Path) -> tuple[Path, str]:
    # The folders that exist are no part of the pattern, whatever characters their names hold.
    folder = next(parent for parent in path.parents if os.path.isdir(parent))  # noqa: PTH112
    return folder, str(path.relative_to(folder))


def _found(folder: Path, pattern: str) -> list[Path]:
    # Unlike `Path.glob`, this takes any text for a pattern, and passes over hidden files.
    names = glob.glob(pattern, root_dir=folder, recursive=True)  # noqa: PTH207
    # Excel leaves files of its own beside the real ones.
    paths = (folder / name for name in names)
    return sorted(path for path in paths if path.is_file() and not path.name.startswith("~$"))
