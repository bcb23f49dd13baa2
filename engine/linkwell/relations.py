"""Files, frames, tables and queries, made alike: something to select named columns from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import pyarrow as pa

from linkwell import files
from linkwell.errors import LinkwellError, suggestion
from linkwell.files.values import padded, row_numbers
from linkwell.spec import Spec, model
from linkwell.templates import identifier, macros
from linkwell.warehouses import Warehouse

ROW_NUMBER = "#row"
"""A column that every file and frame has: the number of its row, from 1."""


@dataclass
class Relation:
    """Rows that are in the database as `subquery`, or are yet to be loaded from `data`."""

    spec: Spec
    label: str
    names: list[str]
    subquery: str | None = None
    data: files.Input | None = None
    padded: Collection[str] = ()

    def find(self, name: str) -> int | None:
        """Return the place of the column of this name, in any case and with any spaces around."""
        if name == ROW_NUMBER and not self.subquery:
            return len(self.names)
        return files.find_column(self.names, name, self.label)

    def require(self, name: str, key: str) -> int:
        """Return the place of the column that the spec names at `key`."""
        place = self.find(name)
        if place is None:
            problem = f'{self.label} has no column "{name}".\n{suggestion(name, self.names)}'
            raise self.spec.error(key, problem)
        return place

    def column(self, place: int) -> str:
        """Return a column's SQL. Loaded ones are numbered, as not every name suits a database."""
        return identifier(self.names[place]) if self.subquery else f"column_{place}"

    def key(self, place: int, dialect: str) -> str:
        """Return the SQL of an ID or a period, as the text that it would be in a file."""
        text = macros(dialect).text(self.column(place))
        is_padded = self.subquery and self.names[place] in self.padded
        return str(macros(dialect).unpadded(text) if is_padded else text)

    def first_empty(self, names: Iterable[str]) -> str:
        """Return words for an error that say where a file first lacks one of these values."""
        places = [self.find(name) or 0 for name in names if name != ROW_NUMBER]
        return self.data.first_empty(places) if self.data else ""

    def load(self, places: Iterable[int]) -> pa.Table:
        """Read these columns of a file or frame, under their SQL names."""
        assert self.data is not None
        places = sorted(places)
        rows = self.data.read([place for place in places if place < len(self.names)] or [0])
        if len(self.names) in places:
            numbers = row_numbers(len(rows))
            rows = rows.select(range(len(places) - 1)).append_column(ROW_NUMBER, numbers)
        return rows.rename_columns(list(map(self.column, places)))


def open_relation(spec: Spec, key: str, rows: model.Relation, warehouse: Warehouse) -> Relation:
    """Look up the columns of the rows that the spec gives at `key`."""
    try:
        subquery, label = warehouse.own_frame(rows.data), "the frame"
        if rows.table:
            subquery, label = table_subquery(rows.table, warehouse), rows.table
        elif rows.query:
            subquery, label = _query_subquery(rows.query, warehouse), "the query"
        if subquery:
            schema = warehouse.read(f"select * from {subquery} as source limit 0").schema
            label = label
            return Relation(spec, label, schema.names, subquery, padded=padded(schema))
        data = open_data(spec, rows)
        return Relation(spec, str(rows.file or "the frame"), data.names, data=data)
    except LinkwellError as error:
        raise spec.error(key, str(error)) from error


def open_data(spec: Spec, rows: model.Relation) -> files.Input:
    """Open the file or frame of a relation, as the spec says to read it."""
    options = files.Options(rows.sheet, rows.encoding, rows.separator, rows.header_row)
    # A file has `data` too while `link`, which has read it already, is at work.
    is_unread = rows.file and rows.data is None
    return files.open_input(spec.path(rows.file or "") if is_unread else rows.data, options)


def table_subquery(name: str, warehouse: Warehouse) -> str:
    """Return the SQL to select from, for a table that the user has named."""
    from linkwell import fragments

    return warehouse.subquery(fragments.table_query(name, warehouse.dialect))


def _query_subquery(query: str, warehouse: Warehouse) -> str:
    from linkwell import fragments

    return warehouse.subquery(fragments.query(query, warehouse.dialect))
