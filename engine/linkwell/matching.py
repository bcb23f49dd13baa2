"""A source's own rows, with the match beside each. docs/link.md describes the added columns."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from linkwell import files
from linkwell.files.values import constant, row_numbers
from linkwell.relations import ROW_NUMBER, open_relation
from linkwell.run import Tables
from linkwell.spec import Spec
from linkwell.spec.layout import Source
from linkwell_udfs.ranks import OUTCOMES


@dataclass(frozen=True)
class _Rows:
    """One source, as the user has it and as text."""

    frame: Any
    texts: pa.Table
    ids: pa.ChunkedArray


def matched(tables: Tables, spec: Spec, source: str) -> Any:
    """Return the source as the kind of frame that it is, or as Arrow, with the columns added."""
    chosen = tables.layout.source(source, "sources")
    own = _rows(tables, spec, source)
    taken = {name.casefold() for name in own.texts.column_names}
    added = {}
    for name, column in _added_columns(tables, spec, chosen, own):
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        added[name] = column
    return _beside(own.frame, added)


def _added_columns(
    tables: Tables, spec: Spec, source: Source, own: _Rows
) -> Iterator[tuple[str, Any]]:
    linked = {frozenset(pair) for pair in tables.layout.linked}
    others = [
        other
        for other in tables.layout.sources
        if other is not source and {other.number, source.number} in linked
    ] or [source]
    found = tables.read("publish/partners", outcomes=OUTCOMES, own=source, others=others)
    yield "entity_id", found["entity_id"].take(_places(own.ids, found["id"]))
    for other in others:
        partners = found.filter(pc.equal(found["other_no"], other.number))
        partners = partners.take(_places(own.ids, partners["id"]))
        is_own = other is source
        prefix = "duplicate" if is_own else other.name
        theirs = own if is_own else _rows(tables, spec, other.name)
        yield f"{prefix}_match", partners["verdict"].fill_null("none")
        yield f"{prefix}_match_score", partners["score"]
        rows = _places(partners["partner_id"], theirs.ids)
        yield from ((f"{prefix}_{name}", column) for name, column in _taken(theirs, rows, own))


def _rows(tables: Tables, spec: Spec, name: str) -> _Rows:
    source, key = spec.sources[name], f"sources.{name}"
    relation = open_relation(spec, key, source, tables.warehouse)
    if relation.data is None:
        frame = tables.warehouse.read(f"select * from {relation.subquery} as source")
        texts = files.read(frame)
    else:
        texts = relation.data.read()
        frame = texts if source.data is None or isinstance(source.data, dict) else source.data
    numbered = texts.append_column(ROW_NUMBER, row_numbers(len(texts)))
    parts = [numbered[relation.require(part, f"{key}.id")] for part in source.id]
    if len(parts) > 1:  # as in sql/sources/id.sql
        parts = [pc.replace_substring_regex(part, r"[\\|]", r"\\\0") for part in parts]
    return _Rows(frame, texts, pc.binary_join_element_wise(*parts, constant("|")))


def _places(ids: pa.ChunkedArray, among: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.index_in(ids.cast(pa.large_string()), among.cast(pa.large_string()))


def _taken(theirs: _Rows, rows: pa.ChunkedArray, own: _Rows) -> Iterator[tuple[str, Any]]:
    """Yield the partners' columns. They keep their types, if both sources are frames alike."""
    if _is(theirs.frame, "pandas") and _is(own.frame, "pandas"):
        frame, places = theirs.frame, rows.fill_null(-1).to_numpy()
        levels = theirs.texts.column_names[frame.shape[1] :]
        columns = [column for _, column in frame.items()]
        columns += [frame.index.get_level_values(level).to_series() for level in levels]
        for name, column in zip(theirs.texts.column_names, columns, strict=True):
            # A row without a partner would turn integers into floats, which lose digits.
            column = column.convert_dtypes() if column.dtype.kind in "iub" else column
            yield name, column.array.take(places, allow_fill=True)
        return
    is_typed = not _is(theirs.frame, "pandas") and not _is(own.frame, "pandas")
    if is_typed and _is(theirs.frame, "polars"):
        table = theirs.frame.lazy().collect().to_arrow()
    else:
        table = theirs.frame if is_typed and isinstance(theirs.frame, pa.Table) else theirs.texts
    yield from zip(theirs.texts.column_names, table.take(rows).columns, strict=True)


def _beside(frame: Any, added: dict[str, Any]) -> Any:
    if _is(frame, "pandas"):
        frame = frame.copy()
        for name, column in added.items():
            frame[name] = (
                column.to_pandas().array if isinstance(column, pa.ChunkedArray) else column
            )
        return frame
    if _is(frame, "polars"):
        return frame.lazy().collect().hstack(sys.modules["polars"].from_arrow(pa.table(added)))
    table = frame if isinstance(frame, pa.Table) else pa.table(frame)
    return pa.Table.from_arrays([*table.columns, *added.values()], [*table.column_names, *added])


def _is(frame: Any, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(frame).__mro__)
