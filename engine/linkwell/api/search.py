"""`linkwell.search`: the entities that best match new records."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

import linkwell
from linkwell import files
from linkwell.api.opening import Linkage, check_built, opened
from linkwell.cleaning.doubts import check_choice
from linkwell.errors import LinkwellError
from linkwell.files.values import as_text
from linkwell.locating import located
from linkwell.lookup.columns import check_known, check_spelled_alike, found_in
from linkwell.lookup.computing import operands, with_computed
from linkwell.lookup.index import Index
from linkwell.lookup.latest import Latest
from linkwell.lookup.newcomers import records_table
from linkwell.printing import shown
from linkwell.result import Result
from linkwell.spec import Spec, database_of, load_spec
from linkwell.tabular import Tabular
from linkwell.warehouses import Database, is_in_memory

# Values that no convention reads in another way.
_PLAIN = {
    "number": r"^-?[0-9]+(\.([0-9]{1,2}|[0-9]{4,}))?$",
    "date": r"^[0-9]{4}(-[0-9]{2}){0,2}$",
}
# Reading a large result takes seconds, and a search milliseconds. No result depends on this.
_LATEST = Latest()


@dataclass(frozen=True)
class SearchResult(Tabular):
    """The matches, best first. Polars, DuckDB and pyarrow read it as a table."""

    table: pa.Table = field(repr=False)
    """`query_id`, `rank`, `entity_id`, `score`, `rule`, and `source`, `id` and `name` of the
    entity's best record."""

    def __repr__(self) -> str:
        return shown(self.table) if len(self) else "No entity matches."


def search(
    records: Mapping[str, Any] | files.Data,
    spec: Linkage | None = None,
    *,
    database: Database = None,
    schema: str | None = None,
    top: int = 5,
    min_score: float = 0,
    id: str | None = None,
    as_source: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
    out: str | os.PathLike[str] | None = None,
) -> SearchResult:
    """Find the published entities that best match each record. The database is only read.

    The first call reads the result into memory. Later calls reuse that until the next build.

    Args:
        records: One record as a dictionary by field, a list of those, a file or a frame.
        spec: The linkage, or a build's result. The default is linkwell.yml or, if a `database`
            is given, its only linkage.
        database: Takes the place of the spec's, as `schema` does.
        top: The most entities for each record.
        min_score: Leave out weaker matches, unless an identifier agrees.
        id: The column for `query_id`. The default is the row number, from 1.
        as_source: Read and score the records as if they were from this source.
        decimal: `.` or `,`, for numbers that do not show which mark starts the fraction.
        date_order: `dmy`, `mdy` or `ymd`, for dates that do not show it.
        out: A file to write the matches to.
    """
    if not (isinstance(min_score, Real) and 0 <= float(min_score) <= 1):
        raise LinkwellError(f"The least score must be from 0 to 1, not {min_score!r}.")
    if as_source and (decimal or date_order):
        raise LinkwellError("A source has its own formats. Give either the source or the formats.")
    if decimal:
        check_choice("decimal", decimal)
    files.check_outputs([out], inputs=[records])
    label = str(records) if isinstance(records, str | os.PathLike) else "the records"
    is_typed = isinstance(records, Mapping)
    given: Any = [records] if is_typed else records
    rows = records_table(given) if isinstance(given, list) else files.read(given)
    names, ids = rows.column_names, _ids(rows, id, label)
    index = _index(spec, database, schema, out)
    layout = index.layout
    if isinstance(given, list):
        check_spelled_alike(layout, given, as_source)
    rows = with_computed(layout, rows, as_source, decimal)
    columns = found_in(layout, rows.column_names, label, as_source)
    computed = rows.column_names[len(names) :]
    used = {own.place for own in columns.values()}.union(*(operands(s, names) for s in computed))
    further = [name for place, name in enumerate(names) if place not in used and name != id]
    check_known(layout, columns, further, label, is_typed=is_typed)
    if not as_source:
        kinds = {rows.column_names[own.place]: column.cleaner for column, own in columns.items()}
        # As in a build, the decimal mark is that of what SQL reads, and not of what it gives.
        for part, mark in ((names, decimal), (computed, None)):
            own_kinds = {name: kinds[name] for name in part if kinds.get(name) in _PLAIN}
            rows = _in_plain_formats(rows, own_kinds, label, decimal=mark, date_order=date_order)
    found = index.matches(rows, top, as_source)
    if min_score:
        found = found.filter((pc.field("score") >= min_score) | (pc.field("rule") == "identifier"))
    table = found.set_column(0, "query_id", ids.take(found["query"]))
    if out:
        files.write(out, table.schema, [table])
    return SearchResult(table)


def _index(spec: Linkage | None, database: Database, schema: str | None, out: Any) -> Index:
    if spec is None and database is None:
        spec = "linkwell.yml"
    if isinstance(spec, str | os.PathLike):
        spec = _spec_in(Path(spec), _stamp(spec))
    if isinstance(spec, Result):
        files.check_outputs([out], inputs=[spec.database, *spec.spec.inputs])
        with spec.opened() as tables:
            return _LATEST.index(tables.warehouse)
    loaded = None if spec is None else load_spec(spec)
    if loaded:
        database, schema = database_of(loaded, database), schema or loaded.target_schema
    files.check_outputs([out], inputs=[database, *(loaded.inputs if loaded else ())])
    if loaded and is_in_memory(database):
        with opened(loaded, database) as tables:
            return _LATEST.index(tables.warehouse)
    check_built(database, loaded)
    # Opening a DuckDB file takes as long as a search, and an untouched one has nothing new.
    is_file = isinstance(database, str | os.PathLike) and _stamp(database)
    stamp = (is_file, _stamp(f"{os.fspath(database)}.wal"), schema) if is_file else None
    if index := _LATEST.stamped(stamp):
        return index
    with located(database, schema, read_only=True) as warehouse:
        return _LATEST.index(warehouse, stamp)


@lru_cache(maxsize=1)
def _spec_in(path: Path, _: object) -> Spec:
    return load_spec(path)


def _stamp(path: str | os.PathLike[str]) -> tuple[object, ...]:
    """Return what changes whenever a file does, or nothing if there is no such file."""
    try:
        status = Path(path).stat()
    except OSError:
        return ()
    return Path(path).absolute(), status.st_ino, status.st_size, status.st_ctime_ns


def _ids(rows: pa.Table, id: str | None, label: str) -> pa.Array:
    if id is None:
        return pa.array(np.arange(1, len(rows) + 1))
    return rows[files.require_column(rows.column_names, id, label)]


def _in_plain_formats(
    rows: pa.Table, kinds: dict[str, str], label: str, **formats: Any
) -> pa.Table:
    """Rewrite numbers and dates, in the formats that the records themselves show."""
    plain = (pc.all(pc.match_substring_regex(rows[n], _PLAIN[k])).as_py() for n, k in kinds.items())
    if False not in plain:
        return rows
    try:
        cleaned = linkwell.clean(rows.select(list(kinds)), kinds=kinds, **formats).table
    except LinkwellError as error:
        raise LinkwellError(str(error).replace("the frame", label, 1)) from None
    for name in kinds:
        rows = rows.set_column(rows.column_names.index(name), name, as_text(cleaned[name]))
    return rows
