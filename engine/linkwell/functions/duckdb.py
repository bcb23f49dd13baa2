"""The functions on DuckDB: macros for what is plain SQL, and Arrow functions for the rest."""

import json
import re
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from inspect import Parameter, Signature
from itertools import groupby
from threading import Lock
from typing import TYPE_CHECKING, Any

import duckdb
import pyarrow as pa

import linkwell
from linkwell.errors import DatabaseError, LinkwellError
from linkwell.functions.kernels import KERNELS, Opener
from linkwell.functions.plain import Defined, plain_functions
from linkwell.functions.signatures import PREFIX
from linkwell.functions.storing import Store, Stored, published_spec, statements
from linkwell.locating import located
from linkwell.lookup.latest import Latest
from linkwell.templates import identifier, literal
from linkwell.warehouses import Warehouse
from linkwell.warehouses.duckdb import DuckDB

if TYPE_CHECKING:
    from linkwell.lookup.index import Index

_WRAPPING = r"^Invalid Input Error: (Python exception occurred while executing the UDF: \w+: )?"
_LINKS = pa.list_(pa.struct({"left_id": pa.string(), "right_id": pa.string(), "distance": "f8"}))


class DuckDBHost:
    def __init__(self, warehouse: DuckDB) -> None:
        self._warehouse, self._connection = warehouse, warehouse.connection
        self.store = Store(warehouse, warehouse.execute)

    def install(
        self, *, python: bool = False, python_path: Sequence[str] = (), grant: Sequence[str] = ()
    ) -> str:
        if python or python_path or grant:
            raise LinkwellError("--python, --python-path and --grant are for Postgres.")
        macros = _plain_macros(self._warehouse, is_temporary=False)
        self.store.put(Stored(name, sql, partial(str, sql)) for name, sql in macros)
        return f'The functions that are plain SQL are in schema "{self._warehouse.schema}".'

    def refresh(self) -> None:
        self.install()

    def run(self, statements: str) -> Iterator[pa.Table]:
        self.load(self._warehouse.schema)
        with self._reaching_schema(), _reported():
            for statement in self._connection.extract_statements(statements):
                if (result := self._connection.sql(statement)) is not None:
                    yield result.to_arrow_table()

    def load(self, schema: str | None) -> None:
        """Give this connection every function. Without a `schema`, they look for the linkage."""
        plain = _plain_macros(self._warehouse, is_temporary=True)
        self._warehouse.execute(";".join([*(sql for _, sql in plain), self.python_macros(schema)]))

    def python_macros(self, schema: str | None) -> str:
        """Create the Arrow functions, and return the statements that give a connection them.

        Arrow functions belong to the whole database, and each reads one linkage. So they get names
        of their own, and only a connection's temporary macros have the names that users know.
        """
        ddl, stem = statements("duckdb"), f"_{PREFIX}{uuid.uuid4().hex[:8]}_"
        opener, calls = _opener(self._connection, schema), []
        for key, kernel in KERNELS.items():
            types = [p.type.replace("jsonb", "text") for p in kernel.signature.parameters]
            work = partial(kernel, opener)
            create_udf(self._connection, stem + key, work, types, kernel.arrow_type)
            calls.append((kernel.signature, ddl.call(stem + key, kernel.signature)))
        create_udf(self._connection, stem + "join", _join, [None] * 3, _LINKS)
        macros = _macros(calls, identifier, is_temporary=True)
        return ";".join([*(sql for _, sql in macros), ddl.join(stem + "join")])

    @contextmanager
    def _reaching_schema(self) -> Iterator[None]:
        """Let `entities` mean the linkage's, while new tables go where they would have gone."""
        query = "select current_setting('search_path'), current_schema()"
        ((before, schema),) = self._connection.execute(query).fetchall()
        if self._warehouse.objects():
            ours = self._warehouse.table("x").removesuffix('."x"')
            path = f"{before or identifier(schema)},{ours}"
            self._warehouse.execute(f"set search_path = {literal(path)}")
        try:
            yield
        finally:
            with suppress(DatabaseError):
                self._warehouse.execute(f"set search_path = {literal(before)}")


def create_udf(
    connection: Any,
    name: str,
    function: Callable[..., pa.Array],
    types: Sequence[str | None],
    returns: pa.DataType,
) -> None:
    """Create an Arrow function that sees nulls and does not run in planning. None is any type."""
    (result,) = connection.from_arrow(pa.table({"result": pa.array([], returns)})).types

    call: Any = partial(function)
    # DuckDB counts the function's parameters, and takes no `*arrays`.
    names = [f"column_{place}" for place in range(len(types))]
    call.__signature__ = Signature([Parameter(name, Parameter.POSITIONAL_ONLY) for name in names])
    connection.create_function(
        name,
        call,
        None if None in types else types,
        result,
        type="arrow",
        null_handling="special",
        side_effects=True,
    )


def side_connection(connection: Any) -> Any:
    """Return a second connection for a function to use, as its caller's is busy with the query."""
    ((catalog,),) = connection.execute("select current_database()").fetchall()
    return connection.cursor().execute(f"use {identifier(catalog)}")


def _opener(connection: Any, schema: str | None) -> Opener:
    reader, latest, lock = side_connection(connection), Latest(), Lock()

    def opener() -> "Index":
        with lock, located(reader, schema) as warehouse:
            return latest.index(warehouse)

    return opener


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise DatabaseError(re.sub(_WRAPPING, "", str(error))) from error


def _plain_macros(warehouse: Warehouse, is_temporary: bool) -> Iterator[tuple[str, str]]:
    def portable(name: str) -> str:
        """Leave out the catalogue where that is not ambiguous, since the file may be renamed."""
        short = f"{identifier(warehouse.schema)}.{identifier(name)}"
        is_ambiguous = (
            warehouse.table(name).lower() == f"{identifier(warehouse.schema)}.{short}".lower()
        )
        return warehouse.table(name) if is_ambiguous else short

    name_of = identifier if is_temporary else warehouse.table
    inside = (identifier, warehouse.table) if is_temporary else (portable, portable)
    yield f"{PREFIX}fail", statements("duckdb").fail(name_of(f"{PREFIX}fail"), is_temporary)
    defined = plain_functions("duckdb", published_spec(warehouse), *inside)
    yield from _macros(defined, name_of, is_temporary)


def _macros(
    defined: Iterable[Defined], name_of: Callable[[str], str], is_temporary: bool
) -> Iterator[tuple[str, str]]:
    for name, overloads in groupby(defined, lambda function: function[0].full_name):
        yield name, statements("duckdb").create(name_of(name), list(overloads), is_temporary)


def _join(lefts: pa.Array, rights: pa.Array, requests: pa.Array) -> pa.Array:
    joined = []
    for left, right, request in zip(lefts, rights, requests.to_pylist(), strict=True):
        settings = {key: value for key, value in json.loads(request).items() if value is not None}
        if "on" not in settings:
            raise LinkwellError("linkwell_join: name the fields to compare, as in 'name,city'.")
        sides = [left, right] if settings.pop("has_right") else [left]
        tables = [pa.Table.from_struct_array(side.values) for side in sides]
        links = pa.table(linkwell.join(*tables, **settings)).cast(pa.schema(_LINKS.value_type))
        rows = links.to_struct_array().combine_chunks()
        joined.append(pa.ListArray.from_arrays([0, len(rows)], rows))
    return pa.chunked_array(joined, _LINKS)
