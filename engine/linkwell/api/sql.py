"""`linkwell.sql`: run SQL with the functions loaded, or store them in the database."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from linkwell import files
from linkwell.api.opening import check_built
from linkwell.errors import LinkwellError
from linkwell.files.inputs import contents, decode, explaining
from linkwell.functions import host_of
from linkwell.locating import located
from linkwell.printing import shown
from linkwell.spec import SpecLike, database_of, load_spec
from linkwell.tabular import Tabular
from linkwell.warehouses import Database, is_in_memory


@dataclass(frozen=True)
class SqlResult(Tabular):
    """Polars, DuckDB and pyarrow read it as the result of the last query."""

    tables: list[pa.Table] = field(repr=False)
    """The result of each statement that has one."""
    notes: list[str]
    """What was installed or removed."""

    @property
    def table(self) -> pa.Table:
        """The result of the last query."""
        if not self.tables:
            raise LinkwellError("No statement gave a result. End the SQL with a query.")
        return self.tables[-1]

    def __repr__(self) -> str:
        return "\n\n".join([*self.notes, *map(shown, self.tables)])


def sql(
    query: str | None = None,
    spec: SpecLike | None = None,
    *,
    file: str | os.PathLike[str] | None = None,
    database: Database = None,
    schema: str | None = None,
    install: bool = False,
    uninstall: bool = False,
    python: bool = False,
    python_path: Sequence[str] = (),
    grant: Sequence[str] = (),
    out: str | os.PathLike[str] | None = None,
) -> SqlResult:
    """Run statements, in the database's own dialect, that may call the functions `linkwell_*`.

    >>> sql("select linkwell_levenshtein('Meier', 'Mayer') as edits").table.to_pylist()
    [{'edits': 2}]

    Args:
        query: One statement or several. Or else `file` has them.
        spec: The linkage. The default is the database's only one.
        database: Takes the place of the spec's, as `schema` does. The default is in memory.
        install: First store the functions in the schema, for every client.
        uninstall: Remove them.
        python: On Postgres, as a superuser: enable PL/Python, and install its functions too.
        python_path: The folders from which the server imports Linkwell. The default is this
            environment's.
        grant: On Postgres, further roles that may call the functions.
        out: A file for the result of the last query.
    """
    if (python or python_path or grant) and not install:
        raise LinkwellError("--python, --python-path and --grant apply only with --install.")
    if query is not None and file is not None:
        raise LinkwellError("Give a query or a file, not both.")
    query = query if file is None else _read(Path(file))
    if uninstall and (install or query):
        raise LinkwellError("Give --uninstall by itself.")
    if not (install or uninstall or (query and query.strip())):
        raise LinkwellError("There is nothing to run. Give a query, a .sql file, or --install.")
    loaded = None if spec is None else load_spec(spec)
    if loaded:
        database, schema = database_of(loaded, database), schema or loaded.target_schema
    if (install or uninstall) and is_in_memory(database):
        raise LinkwellError("There is no database to keep the functions in. Give --database.")
    if not (install or is_in_memory(database)):
        check_built(database, loaded)
    files.check_outputs([out], inputs=[file, database, *(loaded.inputs if loaded else ())])
    notes = []
    with located(database, schema) as warehouse:
        host = host_of(warehouse)
        if install:
            notes.append(host.install(python=python, python_path=python_path, grant=grant))
        if uninstall:
            notes.append(f'Removed {host.store.clear()} functions from "{warehouse.schema}".')
        result = SqlResult(list(host.run(query)) if query else [], notes)
    if out:
        files.write(out, result.table.schema, [result.table])
    return result


def _read(path: Path) -> str:
    with explaining(str(path)):
        return decode(contents(path), None, path)[0]
