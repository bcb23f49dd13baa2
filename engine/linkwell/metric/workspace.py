"""The temporary tables of a join."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from linkwell.errors import DatabaseError
from linkwell.templates import render
from linkwell.warehouses import Warehouse

LINKS = pa.schema({"left_record": pa.int64(), "right_record": pa.int64(), "distance": pa.float64()})


@dataclass(frozen=True)
class Side:
    """Rows with a `record` number and the texts `value_0`, `value_1` and so on, never null."""

    table: str
    count: int


class Workspace:
    """Makes tables under names that no one else has. A relation is SQL that can follow `from`."""

    def __init__(self, warehouse: Warehouse) -> None:
        self.warehouse = warehouse
        self.comparisons = 0
        """Every distance between two records that was started."""
        self._lent: dict[str, pa.Table] = {}
        self._tables: list[str] = []
        self._loans = ExitStack()

    @property
    def lent_bytes(self) -> int:
        """The size of the records that the database reads in this process's memory."""
        return sum(rows.nbytes for rows in self._lent.values())

    def sql(self, template: str, /, **context: Any) -> str:
        """Render a template of sql/join/."""
        return render(f"join/{template}", self.warehouse.dialect, **context)

    def relation(self, template: str, /, **context: Any) -> str:
        """Return a template as a subquery."""
        return f"(\n{self.sql(template, **context)}\n)"

    def read(self, template: str, /, **context: Any) -> pa.Table:
        """Return the result of a template."""
        return self.warehouse.read(self.sql(template, **context))

    def values(self, side: Side, fields: int) -> pa.Table:
        """Return `record` and the values of a side, in the order of its records."""
        if side.table in self._lent:
            return self._lent[side.table].select(["record", *(f"value_{f}" for f in range(fields))])
        return self.read("values", records=side.table, fields=range(fields))

    def sample(self, side: Side, fields: int, size: int, salt: int) -> pa.Table:
        """Return `record` and the values of some records, in random order."""
        context = {"records": side.table, "size": size, "salt": salt}
        if side.table not in self._lent:
            return self.read("sample", fields=range(fields), **context)
        # The database would check the text of every row that it passes over.
        records = self.read("sample", fields=[], **context)["record"].to_numpy()
        return self.values(side, fields).take(records - 1)

    def count(self, relation: str) -> int:
        """Return the number of rows."""
        return int(self.warehouse.read(f"select count(*) from {relation} as counted")[0][0].as_py())

    def side(self, table: str) -> Side:
        """Return a table of records as a side."""
        return Side(table, self.count(table))

    def select(self, template: str, /, **context: Any) -> str:
        """Store the result of a template."""
        return self._make(lambda name: self.warehouse.create(name, self.sql(template, **context)))

    def store(self, relation: str) -> str:
        """Store the rows of a subquery that is read more than once."""
        return self._make(lambda name: self.warehouse.create(name, f"from {relation} as stored"))

    def map(self, query: str, function: Callable[[pa.Table], pa.Table], schema: pa.Schema) -> str:
        """Store what a function returns for the batches of a query."""
        return self._make(lambda name: self.warehouse.map_batches(name, query, function, schema))

    def write(self, rows: pa.Table, more: Iterator[pa.Table] | None = None) -> str:
        """Store rows, and then further batches of them as they come."""

        def make(name: str) -> None:
            self.warehouse.write(name, rows)
            for batch in more or ():
                self.warehouse.append(name, batch)

        return self._make(make)

    def lend(self, rows: pa.Table) -> str:
        """Make records, numbered from 1, readable as a table. If possible, without a copy."""
        name = _unique_name()
        if not self._loans.enter_context(self.warehouse.borrow(name, rows)):
            return self.write(rows)
        self._lent[self.warehouse.table(name)] = rows
        return self.warehouse.table(name)

    def drop(self, *tables: str) -> None:
        """Drop tables that were made here."""
        for table in tables:
            self._tables.remove(table)
            self.warehouse.execute(f"drop table if exists {table}")

    def new_name(self) -> str:
        """Return a name for a table, which will be dropped at the end."""
        name = _unique_name()
        self._tables.append(self.warehouse.table(name))
        return name

    def _make(self, make: Callable[[str], None]) -> str:
        name = self.new_name()
        make(name)
        return self.warehouse.table(name)


@contextmanager
def workspace(warehouse: Warehouse) -> Iterator[Workspace]:
    """Work in temporary tables, which go at the end, or with the connection if we are killed."""
    work = Workspace(warehouse.temporary())
    try:
        yield work
    finally:
        # A failed transaction takes no statement. Its rollback will take our tables with it.
        with suppress(DatabaseError), work._loans:
            work.drop(*work._tables)


def _unique_name() -> str:
    return f"linkwell_{uuid.uuid4().hex}"


def values_of(rows: pa.Table, prefix: str = "value_") -> list[pa.Array]:
    """Return a batch's values, a column for each field."""
    names = (name for name in rows.column_names if name.startswith(prefix))
    return [rows[name].combine_chunks() for name in names]
