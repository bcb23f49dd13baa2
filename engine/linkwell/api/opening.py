"""Open a published linkage, for the commands that look at one."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from linkwell.errors import LinkwellError
from linkwell.functions import HOSTS
from linkwell.locating import linkages
from linkwell.result import Result
from linkwell.run import Progress, Tables
from linkwell.spec import Spec, SpecLike, database_of, load_spec
from linkwell.warehouses import Database, Warehouse, connect, is_in_memory, is_new_file

Linkage: TypeAlias = SpecLike | Result
"""A spec, whose published result is meant, or the result of a build."""


@contextmanager
def opened(
    linkage: Linkage, database: Database = None, progress: Progress | None = None
) -> Iterator[Tables]:
    """Yield the published tables. A spec without a database has none, so it is built in memory."""
    if not isinstance(linkage, Result):
        spec = load_spec(linkage)
        database = database_of(spec, database)
        if not is_in_memory(database):
            check_built(database, spec)
            with connect(database, spec.target_schema, read_only=True) as warehouse:
                yield published(warehouse)
            return
        from linkwell.api.build import build

        linkage = build(spec, database=database, progress=progress)
    with linkage.opened() as tables:
        yield tables


def published(warehouse: Warehouse) -> Tables:
    """Return the schema's published tables, or say where else the database has some."""
    try:
        return Tables.published(warehouse)
    except LinkwellError as error:
        # dbt chooses a linkage's schema, so building the spec's would make a second linkage.
        found = linkages(warehouse) if warehouse.dialect in HOSTS else []
        if not found or warehouse.schema in found:
            raise
        raise LinkwellError(
            f"{error} Or set `schema` in the spec to one that has a result: {', '.join(found)}."
        ) from None


def check_built(database: Database, spec: Spec | None) -> None:
    """Refuse a DuckDB file that does not exist, which connecting would create."""
    if is_new_file(database):
        file = spec.file if spec else None
        option = "" if file in (None, Path("linkwell.yml")) else f" --spec {file}"
        raise LinkwellError(
            f"There is no database {database} yet. "
            f"Check its name, or run `linkwell build{option}` first."
        )


def kept_in(spec: Spec, database: Database, what: str) -> Database:
    """Return the database that is given, or the spec's, for something that must last."""
    database = database_of(spec, database)
    if is_in_memory(database):
        problem = f"{what} are kept in a database. Name one, and run `linkwell build` first."
        raise spec.error("database", problem)
    return database
