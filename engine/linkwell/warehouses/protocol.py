"""What a stage may ask of a database. All SQL given to it is in DuckDB's dialect."""

from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, nullcontext
from typing import Protocol, TypeAlias, TypeVar

import pyarrow as pa

from linkwell_udfs.arrays import Rows

Prepared = TypeVar("Prepared", covariant=True)
PairKernel: TypeAlias = Callable[[Prepared, Rows, Rows, pa.Table], pa.Table]


class PairMapper(Protocol[Prepared]):
    """Runs kernels over pairs of records, which it prepares as few times as it can."""

    def start(self) -> None:
        """Begin to prepare the records, if that can be done beside other work."""

    def sample(self) -> Prepared:
        """Return the prepared records: all, or as many as this process can hold."""

    def map(
        self,
        name: str,
        pairs: str,
        kernel: PairKernel[Prepared],
        schema: pa.Schema,
        *,
        connected_by: str | None = None,
    ) -> None:
        """Create table `name` from what `kernel` returns for batches of the query `pairs`.

        The query has `left_record` and `right_record`. The kernel gets the prepared records, the
        row numbers of both sides in them, and the batch. With `connected_by`, the name of a
        boolean column, no batch splits a component of the pairs for which that is true, and pairs
        between two components are left out.
        """

    def collect(
        self, pairs: str, kernel: PairKernel[Prepared], *, connected_by: str | None = None
    ) -> pa.Table:
        """Like `map`, but return the result, which must be small."""


class Warehouse(Protocol):
    """A connection, and the one schema that it writes into."""

    dialect: str
    schema: str

    def table(self, name: str) -> str:
        """Return the quoted, qualified name of a table or view of the schema."""

    def within_view(self, name: str) -> str:
        """Return the name by which a view of the schema reads one of its tables."""
        return self.table(name)

    def subquery(self, query: str) -> str:
        """Wrap a query in the database's own dialect, so that it can follow `from`."""

    def own_frame(self, data: object) -> str | None:
        """Return what can follow `from`, if `data` is a frame whose rows are in this database."""
        return None

    def objects(self) -> set[str]:
        """Return the names of the schema's tables and views."""

    def ensure_schema(self) -> None:
        """Create the schema, unless it exists."""

    def temporary(self) -> "Warehouse":
        """Return a warehouse whose tables only this connection sees, and which end with it."""

    def transient(self) -> "Warehouse":
        """Return where a table is cheapest that will be dropped within the stage."""
        return self

    def execute(self, statements: str) -> None:
        """Run one or more statements."""

    def create(self, name: str, query: str) -> None:
        """Create a table from a query, whole or not at all."""

    def write(self, name: str, rows: pa.Table | pa.RecordBatchReader) -> None:
        """Create a table from Arrow, whole or not at all."""

    def borrow(self, name: str, rows: pa.Table) -> AbstractContextManager[bool]:
        """Read Arrow in place, as a table of `temporary()`, for a block. False if it cannot."""
        return nullcontext(False)

    def append(self, name: str, rows: pa.Table) -> None:
        """Add rows to a table, matching columns by name."""

    def read(self, query: str) -> pa.Table:
        """Return the result of a query."""

    def batches(self, query: str) -> Generator[pa.Table, None, None]:
        """Stream the result of a query. Run nothing else until the stream is closed."""

    def map_batches(
        self, name: str, query: str, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
    ) -> None:
        """Create table `name` from what `function` returns for batches of the query."""

    def pair_mapper(
        self, records: str, prepare: Callable[[pa.Table], Prepared]
    ) -> PairMapper[Prepared]:
        """Return a mapper over the query `records`, which has a column `record`.

        `prepare` gets rows in any order. A record may have several; its row number is its place
        among the distinct keys, sorted.
        """

    def transaction(self) -> AbstractContextManager[object]:
        """Run a block all or nothing. Inside the caller's own transaction, nothing is committed."""

    def lock(self) -> AbstractContextManager[object]:
        """Keep other builds out of the schema for a block, or raise `BusyError`.

        The lock ends with the connection, so a killed build leaves none behind.
        """

    def in_any_order(self) -> AbstractContextManager[object]:
        """Spare the work of keeping rows in order, for a block that reads nothing of the user's.

        A `limit` in their query or view would take other rows each time.
        """
        return nullcontext()

    def expose(self, view: str, name: str | None) -> None:
        """Make a permanent view show the rows of table `name`, or drop it if there is none."""
        if name is None:
            self.execute(f"drop view if exists {self.table(view)}")
        else:
            rows = f"select * from {self.within_view(name)}"
            self.execute(f"create or replace view {self.table(view)} as {rows}")

    def discard(self, name: str) -> None:
        """Drop a table, or raise `DatabaseError` at once if it is in use."""
        self.execute(f"drop table if exists {self.table(name)}")

    def close(self) -> None:
        """Close the connection, unless it is borrowed."""
