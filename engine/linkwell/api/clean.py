"""`linkwell.clean`: one table's values as a linkage sees them."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from linkwell import files
from linkwell.cleaning.doubts import advising_options, check_choice
from linkwell.errors import LinkwellError, suggestion
from linkwell.fields import KINDS
from linkwell.inference import kinds_of
from linkwell.relations import table_subquery
from linkwell.run import Run
from linkwell.spec import load_spec
from linkwell.spec.layout import Layout
from linkwell.stages.clean import clean as clean_stage
from linkwell.state import State
from linkwell.tabular import Tabular
from linkwell.warehouses import Database, connect

_VERSIONS = ("legal_form", "legal_group", "without_form")


@dataclass(frozen=True)
class CleanResult(Tabular):
    """Cleaned rows, in their order. Polars, DuckDB and pyarrow read it as a table."""

    table: pa.Table = field(repr=False)
    kinds: dict[str, str]
    """The kind by which each column was cleaned."""
    notes: list[str]
    """What was ignored or could not be read."""

    def __str__(self) -> str:
        kinds = [f"  {name}: {kind}" for name, kind in self.kinds.items()]
        return "\n".join(
            [f"Cleaned {len(self):,} row{'s' * (len(self) != 1)}.", *kinds, *self.notes]
        )


def clean(
    data: files.Data,
    *,
    id: str | None = None,
    kinds: Mapping[str, str] | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    database: Database = None,
    out: str | os.PathLike[str] | None = None,
) -> CleanResult:
    """Clean every column by its kind. A company name also gives its legal form.

    >>> row = clean(pa.table({"name": ["Müller & Söhne G.m.b.H."]})).table.to_pylist()[0]
    >>> row["name"], row["name_legal_form"], row["name_without_form"]
    ('MUELLER UND SOEHNE GMBH', 'GmbH', 'MUELLER UND SOEHNE')

    Args:
        data: A file, a frame, or the name of a table in `database`.
        id: A column to keep as it is. The default is a new one, with the row number.
        kinds: The kind of some columns. That of the others is inferred.
        decimal: `.` or `,`, for numbers that do not show which mark starts the fraction.
        date_order: `dmy`, `mdy` or `ymd`, for dates that do not show it.
        database: Where the table is. It is only read.
        out: A file to write the rows to.
    """
    settings = {"decimal": decimal, "date_order": date_order}
    for setting, value in settings.items():
        if value is not None:
            check_choice(setting, value)
    files.check_outputs([out], inputs=[data, database])
    file = Path(data) if database is None and isinstance(data, str | os.PathLike) else None
    label = str(data) if isinstance(data, str | os.PathLike) else "the frame"
    rows = _read(data, database)
    if id:
        id = _find(rows, id, label)
        ids, rows = rows[id], rows.drop_columns(id)
    else:
        id, ids = _unused("id", rows.column_names), pa.array(np.arange(1, len(rows) + 1))
    chosen = _kinds(rows, kinds or {}, label)
    source = {"file": file} if file else {"data": rows}
    spec = {"name": "clean", "fields": chosen, "sources": {label: {"id": id, **source, **settings}}}
    with advising_options():
        cleaned, notes = _cleaned(Layout(load_spec(spec)), rows, ids)
    table = cleaned.add_column(0, id, ids)
    if out:
        files.write(out, table.schema, [table], ids=[id])
    return CleanResult(table, chosen, notes)


def _read(data: files.Data, database: Database) -> pa.Table:
    if database is None or not isinstance(data, str):
        return files.read(data)
    with connect(database, "linkwell", read_only=True) as warehouse:
        table = table_subquery(data, warehouse)
        return files.read(warehouse.read(f"select * from {table} as source"))


def _find(rows: pa.Table, name: str, label: str) -> str:
    return str(rows.column_names[files.require_column(rows.column_names, name, label)])


def _kinds(rows: pa.Table, given: Mapping[str, str], label: str) -> dict[str, str]:
    if not rows.column_names:
        raise LinkwellError(f"{label} has no column to clean beside its IDs.")
    for name in rows.column_names:
        _find(rows, name, label)  # It refuses a name that the header has twice.
    for kind in given.values():
        if kind not in KINDS:
            raise LinkwellError(f'There is no kind "{kind}". {suggestion(kind, KINDS)}')
    return kinds_of(rows) | {_find(rows, name, label): kind for name, kind in given.items()}


def _cleaned(layout: Layout, rows: pa.Table, ids: pa.Array) -> tuple[pa.Table, list[str]]:
    """Run the clean stage with each row as a record, so that IDs may repeat or be empty."""
    records = pa.array(np.arange(len(rows)))
    zeros = pa.array(np.zeros(len(rows), np.int32))
    raw = {"record": records, "source_no": zeros, "version": zeros}
    raw["period"] = pa.nulls(len(rows), pa.string())
    raw |= {field.raw: rows[field.name] for field in layout.fields}
    with connect(None, "clean") as warehouse:
        state = State(warehouse)
        state.migrate()
        run = Run(layout, state, 1)
        for stage, columns in (("raw", raw), ("members", {"record": records, "id": ids})):
            with run.making(stage) as name:
                warehouse.write(name, pa.table(columns))
        clean_stage(run)
        cleaned = warehouse.read(f"select * from {run.ref('cleaned')} order by record")
    columns = {}
    for column in layout.fields:
        columns[column.name] = cleaned[column.clean]
        for version in _VERSIONS if column.kind.versions else ():
            name = _unused(f"{column.name.strip()}_{version}", [*rows.column_names, *columns])
            columns[name] = cleaned[column.version(version)]
    return pa.table(columns), run.notes


def _unused(name: str, taken: list[str]) -> str:
    while name.casefold() in map(str.casefold, taken):
        name = f"linkwell_{name}"
    return name
