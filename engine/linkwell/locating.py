"""Find a linkage's schema, for the commands that also work without a spec."""

from collections.abc import Iterator
from contextlib import contextmanager

from linkwell.errors import LinkwellError
from linkwell.templates import render
from linkwell.warehouses import Database, Warehouse, connect

DEFAULT_SCHEMA = "linkwell"


@contextmanager
def located(
    database: Database, schema: str | None, *, read_only: bool = False
) -> Iterator[Warehouse]:
    """Open the schema that is given, or else that of the database's one linkage."""
    with connect(database, schema or DEFAULT_SCHEMA, read_only=read_only) as warehouse:
        if not schema and len(found := linkages(warehouse)) == 1:
            (warehouse.schema,) = found
        yield warehouse


def linkages(warehouse: Warehouse) -> list[str]:
    """Return the schemas of the database that hold a result."""
    names = warehouse.read(render("functions/linkages", warehouse.dialect))["name"]
    return list(names.to_pylist())


def check_chosen(warehouse: Warehouse) -> None:
    """Refuse to say that there is no result, when there are several to choose from."""
    if warehouse.schema == DEFAULT_SCHEMA:
        found = linkages(warehouse)
        if len(found) > 1 and DEFAULT_SCHEMA not in found:
            raise LinkwellError(
                f"This database has several linkages: {', '.join(found)}. Give a spec or a schema."
            )
