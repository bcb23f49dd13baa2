"""`linkwell evaluate`."""

from typing import Annotated

from typer import Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption, SpecOption, TruthOption
from linkwell.cli.progress import shown_progress


def evaluate(
    spec: SpecOption = DEFAULT_SPEC,
    database: DatabaseOption = None,
    truth: TruthOption = None,
    within: Annotated[
        float | None,
        Option(metavar="D", help="Count the pairs within this distance that blocking lost."),
    ] = None,
) -> None:
    """Measure the result: its models, its blocking and its rules.

    Example: linkwell evaluate --truth checked.csv
    """
    with shown_progress() as progress:
        evaluation = linkwell.evaluate(
            spec, database=database, truth=truth, within=within, progress=progress
        )
    print(evaluation)
