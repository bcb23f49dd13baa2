"""`linkwell link`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import linkwell
from linkwell.cli.options import IgnoreOption, MapOption
from linkwell.cli.progress import shown_progress


def link(
    sources: Annotated[
        list[str],
        Argument(metavar="FILE", help="Files, or tables of --database. Each is a source."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    id: Annotated[
        list[str] | None,
        Option(
            metavar="[SOURCE.]COLUMN",
            help="What identifies a row. Default: the row number. Repeatable.",
        ),
    ] = None,
    reference: Annotated[
        str | None,
        Option(metavar="FILE", help="A register to look each row up in, many to one."),
    ] = None,
    ignore: IgnoreOption = None,
    map: MapOption = None,
    decimal: Annotated[
        list[str] | None,
        Option(metavar="[SOURCE=]MARK", help="The decimal mark, if it is not clear: . or ,"),
    ] = None,
    date_order: Annotated[
        list[str] | None,
        Option(metavar="[SOURCE=]ORDER", help="dmy, mdy or ymd, if it is not clear."),
    ] = None,
    labels: Annotated[
        Path | None,
        Option(metavar="FILE", help="Your labelled pairs: left_id, right_id and label."),
    ] = None,
    database: Annotated[
        str | None,
        Option(
            metavar="URL", help="Work and publish in this DuckDB file or URL. Default: in memory."
        ),
    ] = None,
) -> None:
    """Link files with no spec, rules or labels. One file is de-duplicated.

    Example: linkwell link customers.csv suppliers.csv --id id --out linked
    """
    with shown_progress() as progress:
        result = linkwell.link(
            sources,
            id=id or (),
            reference=reference,
            ignore=ignore or (),
            map=map or (),
            decimal=decimal or (),
            date_order=date_order or (),
            labels=labels,
            database=database,
            out=out,
            progress=progress,
            on_inferred=lambda inferred: print(inferred, end="\n\n", flush=True),
        )
    print(f"{result}\n\nThe results are in {out}. To correct what was inferred, use --ignore and")
    print(f"--map, or edit the spec and run: linkwell build --spec {out / 'linkwell.yml'}")
