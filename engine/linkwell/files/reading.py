"""The one reader. Every value comes out as text, and an empty one as null."""

import glob
import os
import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from linkwell.errors import LinkwellError, suggestion
from linkwell.files import typed
from linkwell.files.delimited import Delimited
from linkwell.files.inputs import Input, Options, explaining
from linkwell.files.names import find_column

Data: TypeAlias = str | os.PathLike[str] | Any
"""The path of a file, a glob, or a pandas, Polars or Arrow table."""

_WILDCARD = re.compile(r"[*?\[]")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_UNREAD = (
    ".zip",
    ".7z",
    ".bz2",
    ".xz",
    ".zst",
    ".dta",
    ".sav",
    ".sas7bdat",
    ".rds",
    ".pdf",
    ".xml",
)


def column_names(data: Data, options: Options | None = None) -> list[str]:
    """Return the names of the columns."""
    return open_input(data, options).names


def read(data: Data, options: Options | None = None) -> pa.Table:
    """Return all rows, in order, as text, and log what was left out."""
    return open_input(data, options).read()


def open_input(data: Data, options: Options | None = None) -> Input:
    """Find the columns of a file or frame, reading no more of it than its format demands."""
    if not isinstance(data, str | os.PathLike):
        pandas = sys.modules.get("pandas")
        is_pandas = pandas is not None and isinstance(data, pandas.DataFrame)
        with explaining("the frame"):
            return typed.Pandas(data) if is_pandas else typed.Arrow(data)
    path, options = Path(data).expanduser(), options or Options()
    with explaining(str(path)):
        book, _, sheet = path.name.partition("#")
        if sheet and book.lower().endswith(_WORKBOOKS) and not path.exists():
            path, options = path.with_name(book), replace(options, sheet=sheet)
        paths = _matching(path)
        parts = [_open_file(file, options) for file in paths]
    whole = parts[0] if len(parts) == 1 else _Parts(str(path), parts)
    whole.paths = paths
    return whole


def is_path(text: str) -> bool:
    """Tell a file, a glob or a sheet from the name of a table."""
    return Path(text).is_file() or bool(re.search(r"[*/]|\.\w+#", text))


def is_workbook(path: Path) -> bool:
    """Return whether a path names a workbook, or one of its sheets."""
    return any(name.lower().endswith(_WORKBOOKS) for name in (path.name, path.name.split("#")[0]))


def is_in_glob(file: Path, data: str | os.PathLike[str]) -> bool:
    """Return whether `data` is a glob that reads this resolved path, or would once it exists."""
    path = Path(data).expanduser()
    if not _WILDCARD.search(str(path)) or os.path.exists(path):  # noqa: PTH110
        return False
    folder, pattern = _as_pattern(path)
    whole = str(Path(glob.escape(str(folder.resolve())), pattern))
    return file.match(whole) or file in map(Path.resolve, _found(folder, pattern))


def _matching(path: Path) -> list[Path]:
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


def _open_file(path: Path, options: Options) -> Input:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if not path.is_file():
        raise LinkwellError(f"{path} is a pipe or a device. Save its contents in a file.")
    if suffix in _UNREAD:
        raise LinkwellError(
            f"Cannot read {path}: Linkwell reads CSV, xlsx, Parquet and JSON Lines, not {suffix}. "
            "Unpack or convert it."
        )
    if options.sheet and suffix not in _WORKBOOKS:
        raise LinkwellError(f"{path} is not a workbook, so it has no sheets. Remove `sheet`.")
    with explaining(str(path)):
        if suffix in _WORKBOOKS:
            from linkwell.files.workbooks import Worksheet

            return Worksheet(path, options)
        if suffix in (".parquet", ".pq"):
            return typed.Parquet(path)
        if suffix in (".jsonl", ".ndjson", ".json"):
            return typed.Json(path, options)
        return Delimited(path, options)


class _Parts(Input):
    """The files of a glob, one after another. They have the same columns, in any order."""

    def __init__(self, label: str, parts: list[Input]) -> None:
        super().__init__(label)
        self.names, first = parts[0].names, parts[0]
        self._parts = [(part, _places(first, part)) for part in parts]
        for part in parts:
            _places(part, first)

    def _read(self, places: Sequence[int] | None) -> pa.Table:
        places = range(len(self.names)) if places is None else places
        names = [self.names[place] for place in places]
        return pa.concat_tables(
            part.read([own[place] for place in places]).rename_columns(names)
            for part, own in self._parts
        )

    def _where(self, row: int) -> str:
        for part, _ in self._parts:
            if row < (size := len(part._read([0]))):
                break
            row -= size
        return f"{part._where(row)} of {part.label}"


def _places(model: Input, part: Input) -> list[int]:
    """Return where `part` has each column of `model`."""
    if part.names == model.names:
        return list(range(len(part.names)))
    places = []
    for name in model.names:
        place = find_column(part.names, name, part.label)
        if place is None:
            raise LinkwellError(
                f'{part.label} has no column "{name}", which {model.label} has. '
                "The files of one source need the same columns."
            )
        places.append(place)
    return places
