"""`linkwell sql`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import linkwell
from linkwell.cli.options import DatabaseOption, OptionalSpec, SchemaOption, usual


def sql(
    query: Annotated[
        str | None,
        Argument(metavar="SQL", help="Statements, or a .sql file, or - for standard input."),
    ] = None,
    spec: OptionalSpec = None,
    database: DatabaseOption = None,
    schema: SchemaOption = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Gets the result of the last query.")
    ] = None,
    install: Annotated[
        bool, Option("--install", help="Store the functions in the schema, for every client.")
    ] = False,
    uninstall: Annotated[bool, Option("--uninstall", help="Remove them.")] = False,
    python: Annotated[
        bool, Option("--python", help="Postgres, as a superuser: the PL/Python functions too.")
    ] = False,
    python_path: Annotated[
        list[str] | None,
        Option(metavar="DIR", help="The server's site-packages with Linkwell. Repeatable."),
    ] = None,
    grant: Annotated[
        list[str] | None, Option(metavar="ROLE", help="Postgres: may call them too. Repeatable.")
    ] = None,
) -> None:
    """Run SQL with the functions linkwell_* loaded, or install them.

    Example: linkwell sql "select linkwell_legal_form('Bosch G.m.b.H.')"
    """
    from linkwell.printing import print_tables

    file = None
    if query == "-":
        query = sys.stdin.read()
    elif query and query.lower().endswith(".sql") and "\n" not in query:
        file, query = Path(query), None
    result = linkwell.sql(
        query,
        usual(spec),
        file=file,
        database=database,
        schema=schema,
        install=install,
        uninstall=uninstall,
        python=python,
        python_path=python_path or (),
        grant=grant or (),
        out=out,
    )
    for note in result.notes:
        print(note, file=sys.stderr if result.tables else sys.stdout)
    print_tables([] if out else result.tables)
