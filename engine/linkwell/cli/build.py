"""`linkwell build`."""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

import linkwell
from linkwell.cli.options import DEFAULT_SPEC, DatabaseOption, SpecOption
from linkwell.cli.progress import shown_progress


def build(
    spec: SpecOption = DEFAULT_SPEC,
    database: DatabaseOption = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Also export the tables into this folder.")
    ] = None,
    select: Annotated[
        str | None,
        Option(
            metavar="STAGE",
            help="Redo this stage, and stop without publishing. STAGE+ goes on to the end.",
        ),
    ] = None,
    full_refresh: Annotated[
        bool,
        Option("--full-refresh", help="Redo every stage for all records, with the stored fit."),
    ] = False,
    retrain: Annotated[bool, Option("--retrain", help="Fit the models anew.")] = False,
    force: Annotated[bool, Option("--force", help="Go on where a guard would stop.")] = False,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Say what would run, and on how many pairs. Change nothing.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print the counts and times as JSON.")] = False,
) -> None:
    """Link the sources of a spec, and publish the result.

    Only what has changed since the last build is redone, and entities keep their IDs. The exit
    code is 3 if a guard stopped the build, and 4 if another one is running.

    Example: linkwell build --spec linkwell.yml --out result
    """
    from linkwell.summary import Outline

    try:
        with shown_progress() as progress:
            result = linkwell.build(
                spec,
                database=database,
                out=out,
                select=select,
                full_refresh=full_refresh,
                retrain=retrain,
                force=force,
                dry_run=dry_run,
                progress=progress,
            )
    except linkwell.LinkwellError as error:
        if as_json:
            print(json.dumps({"error": str(error), "exit_code": error.exit_code}, indent=2))
        raise
    summary = result if isinstance(result, Outline) else result.summary
    print(summary.model_dump_json(indent=2) if as_json else summary)
    if as_json or isinstance(result, Outline):
        return
    if database is None and result.spec.database is None and out is None:
        print("Nothing was kept: set `database` in the spec, or give --database or --out.")
