"""`linkwell report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption, SpecOption, TruthOption
from linkwell.cli.progress import shown_progress


def report(
    spec: SpecOption = DEFAULT_SPEC,
    database: DatabaseOption = None,
    out: Annotated[Path, Option(metavar="FILE", help="Where to write it.")] = Path("report.html"),
    truth: TruthOption = None,
    no_values: Annotated[
        bool, Option("--no-values", help="Leave out records' values and IDs, for sharing.")
    ] = False,
) -> None:
    """Write a report on the result, as one HTML file.

    Example: linkwell report --out report.html --no-values
    """
    with shown_progress() as progress:
        linkwell.report(
            spec, database=database, out=out, truth=truth, values=not no_values, progress=progress
        )
    print(f"Wrote {out}.")
