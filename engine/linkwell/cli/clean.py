"""`linkwell clean`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import linkwell
from linkwell.cli.options import DateOrderOption, DecimalOption
from linkwell.errors import LinkwellError


def clean(
    file: Annotated[str, Argument(metavar="FILE", help="A file, or a table of --database.")],
    *,
    out: Annotated[Path, Option(metavar="FILE", help="Gets the cleaned rows, in their order.")],
    id: Annotated[
        str | None,
        Option(metavar="COLUMN", help="A column to keep as it is. The default is the row number."),
    ] = None,
    kind: Annotated[
        list[str] | None,
        Option(metavar="COLUMN=KIND", help="Correct an inferred kind. Repeatable."),
    ] = None,
    decimal: DecimalOption = None,
    date_order: DateOrderOption = None,
    database: Annotated[
        str | None,
        Option(metavar="URL", help="The DuckDB file or postgresql:// URL with the table."),
    ] = None,
) -> None:
    """Standardise names, addresses, dates and numbers.

    A company name also gives its legal form.

    Example: linkwell clean suppliers.csv --id id --kind supplier=company_name --out clean.csv
    """
    kinds = {}
    for text in kind or ():
        column, _, name = text.rpartition("=")
        if not column:
            raise LinkwellError(f'Write --kind as COLUMN=KIND, not as "{text}".')
        kinds[column] = name
    result = linkwell.clean(
        file, id=id, kinds=kinds, decimal=decimal, date_order=date_order, database=database, out=out
    )
    # Rows that go down a pipe must not be followed by a sentence.
    print(result, file=sys.stdout if out.is_file() else sys.stderr)
