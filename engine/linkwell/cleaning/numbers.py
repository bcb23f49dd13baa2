"""Learn whether `1.234` is about one or about a thousand, for each source and column."""

from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from linkwell import files
from linkwell.cleaning.doubts import AmbiguityError, by_majority, doubt
from linkwell.relations import Relation
from linkwell.run import Tables
from linkwell.spec.layout import Column, Source
from linkwell.templates import render
from linkwell.warehouses import connect


@dataclass(frozen=True)
class Marks:
    """How a column's numbers are written. A doubtful one has one mark and three digits after it."""

    points: int = 0
    """The numbers that can only be read with a decimal point."""
    commas: int = 0
    small_wholes: int = 0
    large_wholes: int = 0
    doubtful_points: int = 0
    doubtful_commas: int = 0
    round_ones: int = 0
    """The doubtful numbers that end in a zero."""
    example: str | None = None

    @property
    def doubtful(self) -> int:
        return self.doubtful_points + self.doubtful_commas

    @property
    def wholes(self) -> int:
        return self.small_wholes + self.large_wholes

    @property
    def proven(self) -> str | None:
        return by_majority({".": self.points, ",": self.commas})

    def guess(self, *, is_typed: bool, is_whole_elsewhere: bool) -> str | None:
        """Return the decimal mark of a column in which no single number shows it."""
        if self.points or self.commas or (self.doubtful_points and self.doubtful_commas):
            return None
        seen, other = (".", ",") if self.doubtful_points else (",", ".")
        # What prints 12 drops the zeros of 12.500.
        if self.wholes and self.round_ones:
            return other
        if is_typed and seen == ".":
            return seen
        # Among this many numbers, some fractions would have other than three digits.
        if self.wholes + self.doubtful >= 10 and self.doubtful <= 10 * self.wholes:
            return other
        if self.large_wholes:
            return seen
        return other if is_whole_elsewhere else None


def learn_marks(tables: Tables) -> dict[str, dict[str, str]]:
    """Return the decimal mark by column and source, or raise where it matters and is not clear."""
    columns = [column for column in tables.layout.columns.values() if column.cleaner == "number"]
    counts = _count(tables, columns, with_wholes=False) if columns else {}
    marks: dict[str, dict[str, str]] = {}
    for source in tables.layout.sources:
        own = {column: counts.get((source.number, column.raw), Marks()) for column in columns}
        usual = {own[column].proven for column in columns if not _is_sql(source, column)} - {None}
        for column, count in own.items():
            mark = count.proven
            if not _is_sql(source, column):
                mark = (
                    source.spec.decimal
                    or mark
                    or (min(usual, key=str) if len(usual) == 1 else None)
                )
            if mark is None and count.example:
                mark = _guess(tables, source, column)
            if mark == ",":
                marks.setdefault(column.name, {})[source.name] = mark
    return marks


def file_mark(source: Source, relation: Relation, place: int) -> str:
    """Return the decimal mark of a file's column, for SQL that calculates with it as it loads."""
    if source.spec.decimal:
        return source.spec.decimal
    values = relation.load([place]).rename_columns(["value"])
    with connect(None, "marks") as warehouse:
        warehouse.ensure_schema()
        warehouse.write("rows", values.append_column("source_no", pa.repeat(0, len(values))))
        context = {"rows": warehouse.table("rows"), "columns": ["value"], "with_wholes": True}
        rows = warehouse.read(render("clean/number_marks", "duckdb", **context)).to_pylist()
    count = _marks(rows[0]) if rows else Marks()
    if count.proven or not count.example:
        return count.proven or "."
    if mark := count.guess(is_typed=_is_typed(source), is_whole_elsewhere=False):
        return mark
    example = f'"{count.example}" in column "{relation.names[place]}"'
    raise AmbiguityError(source, example, "decimal")


def _guess(tables: Tables, source: Source, column: Column) -> str:
    counts = _count(tables, [column], with_wholes=True)
    own = counts.pop((source.number, column.raw))
    others = counts.values()
    is_whole = sum(o.wholes for o in others) >= 10 and not any(o.points or o.commas for o in others)
    mark = own.guess(
        is_typed=_is_sql(source, column) or _is_typed(source), is_whole_elsewhere=is_whole
    )
    if mark is None:
        raise doubt(tables, source, column, own.example, "decimal")
    return mark


def _count(
    tables: Tables, columns: list[Column], with_wholes: bool
) -> dict[tuple[int, str], Marks]:
    rows = tables.rows(
        "clean/number_marks",
        rows=tables.ref("raw"),
        columns=[column.raw for column in columns],
        with_wholes=with_wholes,
    )
    return {(row["source_no"], row["name"]): _marks(row) for row in rows}


def _marks(row: dict[str, Any]) -> Marks:
    return Marks(**{key: value for key, value in row.items() if key not in ("source_no", "name")})


def _is_sql(source: Source, column: Column) -> bool:
    mapping = source.spec.columns.get(column.name)
    return bool(mapping and mapping.sql)


def _is_typed(source: Source) -> bool:
    """Whether the source can hold numbers as such, which become text with a point."""
    return source.spec.file is None or files.is_typed(source.spec.file)
