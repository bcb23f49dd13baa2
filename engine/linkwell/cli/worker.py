"""`linkwell worker`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption


def worker(
    command: Annotated[
        list[str] | None,
        Argument(
            metavar="COMMAND",
            help="After --, a command to serve. Without one, the worker runs until stopped.",
        ),
    ] = None,
    spec: Annotated[
        list[Path] | None,
        Option(
            "--spec",
            metavar="FILE",
            help="A spec that jobs may name. Default: linkwell.yml. Repeatable.",
        ),
    ] = None,
    database: DatabaseOption = None,
    schema: Annotated[
        str, Option(metavar="NAME", help="Holds the queue and the cleaners.")
    ] = "linkwell",
) -> None:
    """Run the linkages that dbt queues on Postgres.

    Example: linkwell worker --database "$LINKWELL_DATABASE" -- dbt build --target postgres
    """
    specs = spec or [DEFAULT_SPEC]
    raise Exit(linkwell.worker(specs, command or (), database=database, schema=schema))
