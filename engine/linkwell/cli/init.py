"""`linkwell init`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, IgnoreOption, MapOption


def init(
    sources: Annotated[
        list[str], Argument(metavar="SOURCE", help="Files, or tables of --database.")
    ],
    database: Annotated[
        str | None, Option(metavar="URL", help="The DuckDB file or URL that has the tables.")
    ] = None,
    id: Annotated[
        list[str] | None,
        Option(
            metavar="[SOURCE.]COLUMN", help="What identifies a row. Default: a guess. Repeatable."
        ),
    ] = None,
    ignore: IgnoreOption = None,
    map: MapOption = None,
    out: Annotated[Path, Option(metavar="FILE", help="The new spec.")] = DEFAULT_SPEC,
) -> None:
    """Infer a spec from files or tables, for you to edit and build.

    Example: linkwell init customers.csv suppliers.csv --out firms.yml
    """
    draft = linkwell.init(
        sources, database=database, id=id or (), ignore=ignore or (), map=map or (), out=out
    )
    option = "" if out == DEFAULT_SPEC else f" --spec {out}"
    print(f"{draft.summary}\n\nWrote {out}. Check it, then run: linkwell build{option}")
    if "${LINKWELL_DATABASE}" in draft.text:
        print("It holds no password: set LINKWELL_DATABASE to the database's URL.")
