"""The databases that a linkage can live in, behind one protocol."""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from linkwell.errors import LinkwellError
from linkwell.warehouses.protocol import Warehouse

Database: TypeAlias = str | os.PathLike[str] | Any
"""A DuckDB file, a URL, or an open connection. None is a DuckDB in memory."""

__all__ = ["Database", "Warehouse", "connect", "is_in_memory", "is_new_file"]


@contextmanager
def connect(database: Database, schema: str, *, read_only: bool = False) -> Iterator[Warehouse]:
    """Open a warehouse that writes into `schema`. An open connection is only borrowed."""
    with closing(_open(database, schema, read_only)) as warehouse:
        yield warehouse


def is_in_memory(database: Database) -> bool:
    """Whether nothing in this database outlives its connection."""
    return database is None or (isinstance(database, str) and database == ":memory:")


def is_new_file(database: Database) -> bool:
    """Return whether connecting would create a DuckDB file."""
    is_path = isinstance(database, str | os.PathLike) and _product(database) == "duckdb"
    return is_path and not Path(database).expanduser().exists()


def _open(database: Database, schema: str, read_only: bool) -> Warehouse:
    match _product(database):
        case "duckdb":
            from linkwell.warehouses.duckdb import DuckDB

            return DuckDB(database, schema, read_only=read_only)
        case "postgres" | "postgresql" | "psycopg":
            from linkwell.warehouses.postgres import Postgres

            return Postgres(database, schema)
        case "spark" | "sc" | "pyspark":
            from linkwell.warehouses.spark.warehouse import Spark

            return Spark(database, schema)
        case other:
            raise LinkwellError(
                f'Linkwell cannot use a "{other}" database. Give the path of a DuckDB file, '
                "a postgresql://, spark:// or sc:// URL, local[N] for Spark on this machine, "
                "an open duckdb or psycopg connection, or a Spark session."
            )


def _product(database: Database) -> str:
    if database is None or isinstance(database, os.PathLike):
        return "duckdb"
    if isinstance(database, str):
        scheme, is_url, _ = database.partition("://")
        if is_url:
            return scheme.lower()
        if database.startswith(("local[", "sc:")):
            return "spark"
        # Taken for a path, a mistyped URL would put its password in a message or a file's name.
        if re.match(r"\w\w+:.*@", database):
            raise LinkwellError(
                "The database's URL must start with postgresql://, with two slashes."
            )
        return "postgres" if re.search(r"(dbname|host|password) *=", database) else "duckdb"
    # dbt wraps its DuckDB connection, so ask what it can do and not what it is.
    return "duckdb" if hasattr(database, "from_arrow") else type(database).__module__.split(".")[0]
