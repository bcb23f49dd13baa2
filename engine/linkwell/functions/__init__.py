"""The functions that SQL can call. docs/functions.md lists them."""

from collections.abc import Iterator, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

import pyarrow as pa

from linkwell.errors import LinkwellError

if TYPE_CHECKING:
    from linkwell.functions.storing import Store
    from linkwell.warehouses import Warehouse

HOSTS = {"duckdb": "DuckDBHost", "postgres": "PostgresHost"}


class Host(Protocol):
    """A database that can hold functions."""

    store: "Store"

    def install(
        self, *, python: bool = False, python_path: Sequence[str] = (), grant: Sequence[str] = ()
    ) -> str:
        """Store every function that can be stored, and say what was."""

    def refresh(self) -> None:
        """Bring the stored functions into line with a result that was just published."""

    def run(self, statements: str) -> Iterator[pa.Table]:
        """Run a user's SQL with the functions in reach, and yield the result of each query."""


def host_of(warehouse: "Warehouse") -> Host:
    """Return what keeps and loads the functions of a warehouse's schema."""
    if warehouse.dialect not in HOSTS:
        raise LinkwellError("The SQL functions are for DuckDB and Postgres.")
    module = import_module(f"linkwell.functions.{warehouse.dialect}")
    host: Host = getattr(module, HOSTS[warehouse.dialect])(warehouse)
    return host


def refresh_functions(warehouse: "Warehouse") -> list[str]:
    """Refresh the functions after a build, which has succeeded whatever happens. Return notes."""
    try:
        if warehouse.dialect in HOSTS:
            host_of(warehouse).refresh()
    except LinkwellError as error:
        return [f"The stored SQL functions were not updated. {error}"]
    return []
