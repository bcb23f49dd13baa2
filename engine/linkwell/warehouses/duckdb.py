"""DuckDB: a file, memory, or a borrowed connection."""

import os
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import duckdb
import pyarrow as pa

from linkwell.errors import BusyError, DatabaseError, LinkwellError
from linkwell.templates import identifier, literal
from linkwell.warehouses.local import BATCH_ROWS, LocalWarehouse

_INCOMING = "linkwell_incoming"
# Most tables live for one build. The dear ways to compress them take half the time of writing.
_QUICK_WRITING = "set disabled_compression_methods = 'fsst,dict_fsst,alp,alprd,zstd,rle'"
_IN_MEMORY = "from duckdb_databases() where database_name = current_database() and path is null"


class DuckDB(LocalWarehouse):
    dialect = "duckdb"

    def __init__(self, database: Any, schema: str, *, read_only: bool = False) -> None:
        self.schema = schema
        self._owned = database is None or isinstance(database, str | os.PathLike)
        with _reported():
            if self._owned:
                path = os.fspath(database or ":memory:")
                database = duckdb.connect(path, read_only and bool(database))
                # DuckDB opens a CSV or Parquet file as a view in memory, where a result is lost.
                if not path.startswith(":memory:") and database.sql(_IN_MEMORY).fetchall():
                    raise LinkwellError(f"{path} is data, not a database. Name a .duckdb file.")
                database.execute("set enable_progress_bar = false")
            self.connection: Any = database
            self._catalog: str = self._value("select current_database()")

    def table(self, name: str) -> str:
        # Without the catalogue, schema `firms` in firms.duckdb would be ambiguous.
        return ".".join(map(identifier, (self._catalog, self.schema, name)))

    def within_view(self, name: str) -> str:
        # DuckDB drops the catalogue from a view's query, but looks in the view's own schema first.
        return identifier(name)

    def subquery(self, query: str) -> str:
        return f"({query}\n)"

    def objects(self) -> set[str]:
        here = (
            f"database_name = {literal(self._catalog)} "
            f"and lower(schema_name) = lower({literal(self.schema)})"
        )
        names = self.read(
            f"select lower(table_name) as name from duckdb_tables() where {here} "
            f"union all select lower(view_name) from duckdb_views() where {here}"
        )
        return set(names["name"].to_pylist())

    def ensure_schema(self) -> None:
        self.execute(
            f"create schema if not exists {identifier(self._catalog)}.{identifier(self.schema)}"
        )

    def temporary(self) -> "DuckDB":
        temporary = DuckDB(self.connection, "main")
        temporary._catalog = "temp"
        return temporary

    def transient(self) -> "DuckDB":
        return self.temporary()  # Its tables are neither compressed nor logged.

    def execute(self, statements: str) -> None:
        with _reported():
            self.connection.execute(statements)

    def create(self, name: str, query: str) -> None:
        kind = "temporary table" if self._catalog == "temp" else "table"
        self.execute(f"create {kind} {self.table(name)} as\n{query}")

    def write(self, name: str, rows: pa.Table | pa.RecordBatchReader) -> None:
        with self.borrow(_INCOMING, rows):
            self.create(name, f"from {_INCOMING}")

    def append(self, name: str, rows: pa.Table) -> None:
        with self.borrow(_INCOMING, rows):
            self.execute(f"insert into {self.table(name)} by name from {_INCOMING}")

    def read(self, query: str) -> pa.Table:
        with _reported():
            return self.connection.sql(query).to_arrow_table()

    def batches(self, query: str) -> Generator[pa.Table, None, None]:
        with _reported():
            for batch in self.connection.sql(query).to_arrow_reader(BATCH_ROWS):
                yield pa.Table.from_batches([batch])

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # A nested `begin` would abort the open transaction, which shows in an unchanging ID.
        if self._value("select txid_current()") == self._value("select txid_current()"):
            yield
            return
        self.execute("begin")
        try:
            yield
        except BaseException:
            self.execute("rollback")
            raise
        self.execute("commit")

    @contextmanager
    def lock(self) -> Iterator[None]:
        # The file's own lock keeps other processes out. Within this one, all connections to a
        # database see what is attached to it, and a name can be attached only once.
        name = identifier(f"linkwell lock on {self._catalog}.{self.schema}")
        with _reported():
            try:
                self.connection.execute(f"attach ':memory:' as {name}")
            except duckdb.BinderException:
                raise BusyError.in_schema(self.schema) from None
        try:
            if self._owned:
                self.execute(_QUICK_WRITING)  # It stays, as closing the file writes small tables.
            yield
        finally:
            with suppress(duckdb.Error):  # A failed transaction detaches it as it rolls back.
                self.connection.execute(f"detach {name}")

    @contextmanager
    def in_any_order(self) -> Iterator[None]:
        self.execute("set session preserve_insertion_order = false")
        try:
            yield
        finally:
            with suppress(DatabaseError):
                self.execute("reset session preserve_insertion_order")

    def close(self) -> None:
        if self._owned:
            self.connection.close()

    def _value(self, query: str) -> Any:
        with _reported():
            return self.connection.execute(query).fetchall()[0][0]

    @contextmanager
    def borrow(self, name: str, rows: pa.Table | pa.RecordBatchReader) -> Iterator[bool]:
        with _reported():
            self.connection.register(name, rows)
        try:
            yield True
        finally:
            with suppress(duckdb.Error):  # A failed transaction drops the view as it rolls back.
                self.connection.unregister(name)


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if str(error) == "Query interrupted":  # This is what DuckDB makes of Ctrl-C.
            raise KeyboardInterrupt from None
        raise
    except duckdb.Error as error:
        if "Could not set lock on file" in str(error):
            raise BusyError(
                "Another build or program has the DuckDB file open. Try again when it has ended.\n"
                + str(error).partition(": ")[2].partition(" See also")[0]
            ) from error
        # What follows the first blank line is our own SQL, which is of no use to the reader.
        raise DatabaseError("DuckDB: " + str(error).split("\n\n")[0]) from error
