"""`linkwell.register`: give a DuckDB connection the SQL functions."""

from typing import Any

from linkwell.errors import LinkwellError
from linkwell.functions.duckdb import DuckDBHost
from linkwell.locating import located
from linkwell.spec import SpecLike, load_spec
from linkwell.warehouses.duckdb import DuckDB


def register(connection: Any, spec: SpecLike | None = None, *, schema: str | None = None) -> None:
    """Let this connection's SQL call the functions `linkwell_*`. Nothing is stored.

    >>> import duckdb
    >>> connection = duckdb.connect()
    >>> register(connection)
    >>> connection.sql("select linkwell_legal_form('Bosch G.m.b.H.')").fetchall()
    [('GmbH',)]

    Args:
        connection: An open DuckDB connection.
        spec: The linkage whose model and entities the functions read.
        schema: Its schema. With neither, it is the database's only linkage.
    """
    if not hasattr(connection, "create_function"):
        raise LinkwellError(
            "register takes an open DuckDB connection. On Postgres, run `linkwell sql --install`."
        )
    schema = schema or (None if spec is None else load_spec(spec).target_schema)
    with located(connection, schema) as warehouse:
        assert isinstance(warehouse, DuckDB)
        DuckDBHost(warehouse).load(schema)
