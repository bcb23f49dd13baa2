"""`linkwell override`."""

from typing import Annotated

from typer import Argument, BadParameter, Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption, SpecOption


def override(
    left: Annotated[str, Argument(metavar="A", help="A record: SOURCE:ID.")],
    right: Annotated[str, Argument(metavar="B", help="Another record.")],
    same: Annotated[bool, Option("--same", help="They are one entity.")] = False,
    different: Annotated[bool, Option("--different", help="They are two.")] = False,
    remove: Annotated[bool, Option("--remove", help="Withdraw the verdict on them.")] = False,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Is kept with the verdict.")] = None,
    force: Annotated[
        bool, Option("--force", help="Store it even if no build has published these records yet.")
    ] = False,
    spec: SpecOption = DEFAULT_SPEC,
    database: DatabaseOption = None,
) -> None:
    """Correct a link: say that two records are the same, or are not.

    The verdict outranks every rule, in the next build and in all later ones.

    Example: linkwell override customers:C6 suppliers:4 --different --reason "sister firms"
    """
    if same + different + remove != 1:
        raise BadParameter("give one of --same, --different and --remove.")
    verdict = None if remove else same
    linkwell.override(left, right, verdict, reason, spec=spec, database=database, force=force)
    print(f"{'Removed' if remove else 'Stored'}. The next `linkwell build` applies that.")
