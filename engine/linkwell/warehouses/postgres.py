"""Postgres, as a plain role with no extensions. Arrow travels by COPY, as CSV."""

import io
import time
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from selectors import EVENT_READ, DefaultSelector
from typing import Any

import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from psycopg.pq.abc import PGconn

from linkwell.errors import BusyError, DatabaseError, LinkwellError
from linkwell.templates import identifier, literal
from linkwell.warehouses.local import BATCH_ROWS, LocalWarehouse
from linkwell.warehouses.postgres_views import Views
from linkwell.warehouses.translation import translate, verbatim

_MAX_NAME_BYTES = 63
_LOCK_CLASS = 0x4C494E4B
_LOCK_SECONDS = 3
_LIST_SEPARATOR = "\x1f"
_TYPES = {
    "bool": pa.bool_(),
    "int2": pa.int16(),
    "int4": pa.int32(),
    "int8": pa.int64(),
    "float4": pa.float32(),
    "float8": pa.float64(),
    "numeric": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "text[]": pa.list_(pa.string()),
}
_COLUMN_TYPES = {pa.int8(): "int2"} | {_TYPES[name]: name for name in _TYPES if name != "numeric"}
_FOR_BUILDS = {"jit": "off", "work_mem": "256MB"}
_SESSION = {
    "client_encoding": "UTF8",
    "datestyle": "ISO",
    "standard_conforming_strings": "on",
    "client_min_messages": "warning",
    **_FOR_BUILDS,
}


class Postgres(LocalWarehouse):
    dialect = "postgres"
    _kind = "table"

    def __init__(self, database: Any, schema: str) -> None:
        if len(schema.encode()) > _MAX_NAME_BYTES:
            raise LinkwellError(
                f'Postgres cuts names at {_MAX_NAME_BYTES} bytes: shorten the schema "{schema}".'
            )
        self.schema = schema
        self._owned = isinstance(database, str)
        self.connection = _connect(database) if isinstance(database, str) else database

    def table(self, name: str) -> str:
        return f"{identifier(self.schema)}.{identifier(name)}"

    def subquery(self, query: str) -> str:
        return verbatim(query)

    def objects(self) -> set[str]:
        names = self.read(
            "select relname from pg_class join pg_namespace on pg_namespace.oid = relnamespace "
            f"where nspname = {literal(self.schema)} and relkind in ('r', 'p', 'v', 'm', 'f')"
        )
        return set(names["relname"].to_pylist())

    def ensure_schema(self) -> None:
        # `if not exists` needs the right to create schemas even when there is nothing to create.
        if not self.read(f"select 1 from pg_namespace where nspname = {literal(self.schema)}"):
            self._run(f"create schema {identifier(self.schema)}")

    def temporary(self) -> "Postgres":
        return Postgres(self.connection, "pg_temp")

    def transient(self) -> "Postgres":
        if self.schema == "pg_temp":
            return self
        transient = Postgres(self.connection, self.schema)
        transient._kind = "unlogged table"  # A temporary one would rule out parallel plans.
        return transient

    def execute(self, statements: str) -> None:
        self._run(translate(statements, self.dialect))

    def execute_native(self, statements: str) -> None:
        """Run statements that are in Postgres's own dialect."""
        self._run(statements)

    def create(self, name: str, query: str) -> None:
        table = self.table(name)
        self._run(
            f"create {self._kind} {table} as {translate(query, self.dialect)}; analyze {table}"
        )

    def write(self, name: str, rows: pa.Table | pa.RecordBatchReader) -> None:
        columns = ", ".join(
            identifier(field.name) + " " + _COLUMN_TYPES.get(field.type, 'text collate "C"')
            for field in rows.schema
        )
        with self.transaction():
            self._run(f"create {self._kind} {self.table(name)} ({columns})")
            self.append(name, rows)
            self._run(f"analyze {self.table(name)}")

    def append(self, name: str, rows: pa.Table | pa.RecordBatchReader) -> None:
        columns = ", ".join(map(identifier, rows.schema.names))
        statement = f"copy {self.table(name)} ({columns}) from stdin (format csv)"
        with _reported(), self.connection.cursor() as cursor, cursor.copy(statement) as copy:
            for batch in rows.to_batches(BATCH_ROWS) if isinstance(rows, pa.Table) else rows:
                text = io.BytesIO()
                pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
                copy.write(text.getbuffer())

    def read(self, query: str) -> pa.Table:
        return pa.concat_tables(self._copy_out(query))

    def batches(self, query: str) -> Generator[pa.Table, None, None]:
        with closing(self._copy_out(query)) as batches:
            yield from (batch for batch in batches if batch.num_rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        # Opens the borrower's implicit transaction, so that ours is a savepoint and not a commit.
        self._run("select")
        with _reported(), self.connection.transaction():
            yield

    @contextmanager
    def lock(self) -> Iterator[None]:
        key = f"({_LOCK_CLASS}, {zlib.crc32(self.schema.encode()) >> 1})"
        self._run("select")
        # What a borrower's transaction has built is not there for others until it ends.
        is_inside = self.connection.info.transaction_status != psycopg.pq.TransactionStatus.IDLE
        attempt = f"select where pg_try_advisory_{'xact_' * is_inside}lock{key}"
        # The server takes a moment to notice that a killed build is gone.
        deadline = time.monotonic() + _LOCK_SECONDS
        with _reported():
            while not self.connection.execute(attempt).rowcount:
                if time.monotonic() > deadline:
                    raise BusyError.in_schema(self.schema)
                time.sleep(0.1)
        # A borrowed session has our settings for as long as the build lasts.
        current = ", ".join(f"current_setting('{name}') as {name}" for name in _FOR_BUILDS)
        (before,) = self.read(f"select {current}").to_pylist()
        try:
            self._run(_setting(_FOR_BUILDS, is_local=is_inside))
            yield
        finally:
            with suppress(DatabaseError):
                self._run(_setting(before, is_local=is_inside))
            if not is_inside:
                with suppress(DatabaseError):
                    self._run(f"select pg_advisory_unlock{key}")

    def expose(self, view: str, name: str | None) -> None:
        with self.transaction():
            Views(self.connection, self.schema).expose(view, name)

    def discard(self, name: str) -> None:
        with self.transaction():
            self._run(f"lock table {self.table(name)} nowait; drop table {self.table(name)}")

    def close(self) -> None:
        if self._owned:
            self.connection.close()

    def _run(self, sql: str) -> list[psycopg.Column]:
        with _reported():
            return self.connection.execute(sql.encode(), prepare=False).description or []

    def _copy_out(self, query: str) -> Generator[pa.Table, None, None]:
        """Yield the result in batches, of which the last may be empty."""
        query = translate(query, self.dialect)
        schema = pa.schema(
            (column.name, _TYPES.get(column.type_display.split("(")[0], pa.string()))
            for column in self._run(f"select * from ({query}) as result limit 0")
        )
        names = [f"c{place}" for place in range(len(schema))]
        values = ", ".join(
            f"array_to_string({name}, {literal(_LIST_SEPARATOR)})" if _is_list(field) else name
            for name, field in zip(names, schema, strict=True)
        )
        statement = (
            f"copy (select {values} from ({query}) as result ({', '.join(names)})) "
            "to stdout (format csv, force_quote *)"
        )
        with _reported(), self.connection.cursor() as cursor, cursor.copy(statement):
            for text in _copied(self.connection.pgconn):
                yield _parse(text, names, schema)
        yield schema.empty_table()


def _setting(settings: dict[str, str], *, is_local: bool = False) -> str:
    scope = "local " * is_local
    return "; ".join(f"set {scope}{name} = {literal(value)}" for name, value in settings.items())


def _copied(connection: PGconn) -> Iterator[bytes]:
    """Yield batches of the lines of a COPY that has begun. psycopg's own loop is much slower."""
    text, lines = bytearray(), 0
    with DefaultSelector() as arrivals:
        arrivals.register(connection.socket, EVENT_READ)
        while (found := connection.get_copy_data(1))[0] >= 0:
            if not found[0]:
                arrivals.select()
                connection.consume_input()
                continue
            text += found[1]
            lines += 1
            if lines % BATCH_ROWS == 0:
                yield bytes(text)
                text.clear()
    result, *_ = iter(connection.get_result, None)
    if result.status != psycopg.pq.ExecStatus.COMMAND_OK:
        raise psycopg.errors.error_from_result(result)
    if text:
        yield bytes(text)


def _is_list(field: pa.Field) -> bool:
    return bool(pa.types.is_list(field.type))


def _parse(text: bytes, names: list[str], schema: pa.Schema) -> pa.Table:
    rows = pyarrow.csv.read_csv(
        # The header keeps a byte-order mark at the start of the first value from being dropped.
        pa.py_buffer(",".join(names).encode() + b"\n" + text),
        pyarrow.csv.ReadOptions(block_size=len(text) + 8 * len(names), use_threads=False),
        pyarrow.csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
        pyarrow.csv.ConvertOptions(
            column_types={
                name: pa.string() if _is_list(field) else field.type
                for name, field in zip(names, schema, strict=True)
            },
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            true_values=["t"],
            false_values=["f"],
        ),
    )
    columns = [
        pc.split_pattern(column, _LIST_SEPARATOR) if _is_list(field) else column
        for column, field in zip(rows.columns, schema, strict=True)
    ]
    return pa.table(columns, schema=schema)


def _connect(url: str) -> "psycopg.Connection[Any]":
    # libpq's own messages quote the part of a URL that they cannot read, which may be the password.
    malformed = DatabaseError(
        "The Postgres URL is malformed. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any of @ / : ? # % in the password percent-encoded."
    )
    try:
        settings = psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.Error:
        raise malformed from None
    if any("@" in str(settings.get(key, "")) for key in ("host", "port", "dbname")):
        raise malformed
    try:
        connection = psycopg.connect(
            url, autocommit=True, connect_timeout=settings.get("connect_timeout", 10)
        )
    except psycopg.Error as error:
        reason = str(error).strip().splitlines()[0]
        raise DatabaseError(
            f"Cannot connect to Postgres: {reason}\nCheck the URL, and that the server is running."
        ) from None
    connection.execute(_setting(_SESSION).encode())
    with suppress(psycopg.Error):  # Not every platform can end a query whose client is gone.
        connection.execute("set client_connection_check_interval = '1s'")
    return connection


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        raise DatabaseError(f"Postgres: {error.diag.message_primary or error}") from error
