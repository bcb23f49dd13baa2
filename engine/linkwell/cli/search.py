"""`linkwell search`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import linkwell
from linkwell.cli.options import (
    DatabaseOption,
    DateOrderOption,
    DecimalOption,
    OptionalSpec,
    SchemaOption,
    usual,
)
from linkwell.errors import LinkwellError


def search(
    record: Annotated[
        list[str], Argument(metavar="FIELD=VALUE", help="One record, or a file of many.")
    ],
    spec: OptionalSpec = None,
    database: DatabaseOption = None,
    schema: SchemaOption = None,
    top: Annotated[int, Option(metavar="N", help="The most entities for each record.")] = 5,
    min_score: Annotated[float, Option(metavar="SCORE", help="Leave out weaker matches.")] = 0,
    id: Annotated[
        str | None, Option(metavar="COLUMN", help="A file's IDs. The default is the row number.")
    ] = None,
    as_source: Annotated[
        str | None, Option(metavar="SOURCE", help="Read and score the records as this source's.")
    ] = None,
    decimal: DecimalOption = None,
    date_order: DateOrderOption = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Gets the matches.")] = None,
) -> None:
    """Find the entities that best match new records, without a build.

    Example: linkwell search "name=Penine Cold Storage" city=Wakefield
    """
    from linkwell.printing import print_tables

    result = linkwell.search(
        _records(record),
        usual(spec),
        database=database,
        schema=schema,
        top=top,
        min_score=min_score,
        id=id,
        as_source=as_source,
        decimal=decimal,
        date_order=date_order,
        out=out,
    )
    print_tables([] if out else [result.table])


def _records(arguments: list[str]) -> str | dict[str, str]:
    first = arguments[0]
    if len(arguments) == 1 and ("=" not in first or os.path.isfile(first)):  # noqa: PTH113
        return first
    record: dict[str, str] = {}
    for text in arguments:
        field, is_pair, value = text.partition("=")
        if not (field and is_pair):
            raise LinkwellError(
                f'Write "{text}" as FIELD=VALUE, such as "name={text}", or name a file.'
            )
        if field in record:
            raise LinkwellError(f'"{field}" is given twice. For several records, name a file.')
        record[field] = value
    return record
