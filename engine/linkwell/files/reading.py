"""The one reader. Every value comes out as text, and an empty one as null."""

import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pyarrow as pa

from linkwell.errors import LinkwellError
from linkwell.files import typed
from linkwell.files.delimited import Delimited
from linkwell.files.inputs import Input, Options, explaining
from linkwell.files.names import find_column
from linkwell.files.paths import JSON, PARQUET, WORKBOOKS, format_of, matching

Data: TypeAlias = str | os.PathLike[str] | Any
"""The path of a file, a glob, or a pandas, Polars or Arrow table."""

_UNREAD = (
    ".zip", ".7z", ".bz2", ".xz", ".zst", ".dta", ".sav", ".sas7bdat", ".rds", ".pdf", ".xml",
)  # fmt: skip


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
        if sheet and book.lower().endswith(WORKBOOKS) and not path.exists():
            path, options = path.with_name(book), replace(options, sheet=sheet)
        paths = matching(path)
        parts = [_open_file(file, options) for file in paths]
    whole = parts[0] if len(parts) == 1 else _Parts(str(path), parts)
    whole.paths = paths
    return whole


def _open_file(path: Path, options: Options) -> Input:
    suffix = format_of(path)
    if not path.is_file():
        raise LinkwellError(f"{path} is a pipe or a device. Save its contents in a file.")
    if suffix in _UNREAD:
        raise LinkwellError(
            f"Cannot read {path}: Linkwell reads CSV, xlsx, Parquet and JSON Lines, not {suffix}. "
            "Unpack or convert it."
        )
    if options.sheet and suffix not in WORKBOOKS:
        raise LinkwellError(f"{path} is not a workbook, so it has no sheets. Remove `sheet`.")
    with explaining(str(path)):
        if suffix in WORKBOOKS:
            from linkwell.files.workbooks import Worksheet

            return Worksheet(path, options)
        if suffix in PARQUET:
            return typed.Parquet(path)
        if suffix in JSON:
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
