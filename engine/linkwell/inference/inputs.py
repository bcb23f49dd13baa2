"""The files, frames and tables that a spec is inferred from, each read once and given a name."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import TypeAlias

import pyarrow as pa

from linkwell import files
from linkwell.errors import LinkwellError
from linkwell.relations import table_subquery
from linkwell.templates import render
from linkwell.warehouses import Database, connect

Inputs: TypeAlias = Mapping[str, files.Data] | Sequence[files.Data] | files.Data
"""Sources by name, or a list of them, or one."""

_MOST_ROWS = 250_000


@dataclass
class Input:
    """One source. It is a file, a table or, if neither, a frame."""

    name: str
    rows: pa.Table = field(repr=False)
    """All its rows as text, or a sample of a large table's."""
    file: Path | None = None
    table: str | None = None
    sampled: float = 1
    """The share of its rows that `rows` holds."""
    data: files.Data = field(default=None, repr=False)
    """What the user gave."""
    is_reference: bool = False

    @property
    def label(self) -> str:
        return str(self.file or self.table or self.name)


def open_inputs(
    inputs: Inputs, database: Database = None, reference: files.Data = None
) -> list[Input]:
    """Read the sources. Given a database, a name that is no file is one of its tables."""
    if isinstance(inputs, Mapping):
        named = {str(name): data for name, data in inputs.items()}
    else:
        named = {}
        for data in inputs if isinstance(inputs, list | tuple) else [inputs]:
            named[free_name(_stem(data, database) or "source", named)] = data
    if reference is not None and not (isinstance(reference, str) and reference in named):
        name = free_name(_stem(reference, database) or "reference", named)
        named[name], reference = reference, name
    if not named.keys() - {reference}:
        raise LinkwellError("Give at least one file or table to link.")
    opened = [_opened(name, data, database) for name, data in named.items()]
    for source in opened:
        source.is_reference = source.name == reference
    paths = [source.file.resolve() for source in opened if source.file]
    if twice := next((path for path in paths if paths.count(path) > 1), None):
        raise LinkwellError(f"{twice.name} is given twice. To de-duplicate it, give it once.")
    return opened


def free_name(stem: str, taken: Iterable[str]) -> str:
    """Return the name, numbered if another has it in any case.

    >>> free_name("Name", ["name", "name_2"])
    'Name_3'
    """
    names = chain([stem], (f"{stem}_{number}" for number in count(2)))
    folded = {name.casefold() for name in taken}
    return next(name for name in names if name.casefold() not in folded)


def _stem(data: files.Data, database: Database) -> str:
    if not isinstance(data, str | os.PathLike):
        return ""
    path = Path(data)
    if _is_table(data, database):
        return path.name.rpartition(".")[2].strip('"')
    if "#" in path.suffix:
        return path.suffix.partition("#")[2]
    stem = Path(path.name.removesuffix(".gz")).stem
    return re.sub("[*?]", "", stem).strip("_- ") or path.parent.name


def _is_table(data: files.Data, database: Database) -> bool:
    if database is None or not isinstance(data, str):
        return False
    return not files.is_path(data)


def _opened(name: str, data: files.Data, database: Database) -> Input:
    if not _is_table(data, database):
        file = Path(data).expanduser() if isinstance(data, str | os.PathLike) else None
        return Input(name, files.read(data), file=file, data=data)

    with connect(database, "linkwell", read_only=True) as warehouse:
        table = table_subquery(str(data), warehouse)
        names = warehouse.read(f"select * from {table} as source limit 0").column_names
        size = warehouse.read(f"select count(*) from {table} as source")[0][0].as_py()
        limit = _MOST_ROWS if size > _MOST_ROWS else None
        query = render("sources/sample", warehouse.dialect, table=table, names=names, limit=limit)
        rows = files.read(warehouse.read(query).rename_columns(names))
    return Input(name, rows, table=str(data), sampled=len(rows) / size if limit else 1)
