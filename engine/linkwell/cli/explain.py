"""`linkwell explain`."""

from typing import Annotated

from typer import Argument, Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption, SpecOption
from linkwell.cli.progress import shown_progress


def explain(
    left: Annotated[str | None, Argument(metavar="A", help="A record: SOURCE:ID.")] = None,
    right: Annotated[str | None, Argument(metavar="B", help="Another record.")] = None,
    entity: Annotated[int | None, Option(metavar="ID", help="Explain this entity instead.")] = None,
    spec: SpecOption = DEFAULT_SPEC,
    database: DatabaseOption = None,
) -> None:
    """Say why two records were linked, or were not.

    With one record, or with --entity, say what holds its entity together.

    Example: linkwell explain customers:C7 suppliers:4
    """
    with shown_progress() as progress:
        explanation = linkwell.explain(
            left, right, entity=entity, spec=spec, database=database, progress=progress
        )
    print(explanation)
