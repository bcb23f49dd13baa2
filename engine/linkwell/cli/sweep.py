"""`linkwell sweep`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import linkwell
from linkwell.cli.join import (
    Clean,
    DatabaseUrl,
    Id,
    Left,
    MaxPairs,
    Metrics,
    On,
    Right,
    Weights,
    Where,
    distance_settings,
)


def sweep(
    left: Left,
    right: Right = None,
    *,
    on: On,
    truth: Annotated[
        Path, Option(metavar="FILE", help="left_id and right_id, or id, entity and source.")
    ],
    up_to: Annotated[float, Option(metavar="D", help="The largest threshold.")],
    step: Annotated[float | None, Option(metavar="D", help="The gap between thresholds.")] = None,
    linker: Annotated[
        list[str] | None,
        Option(
            metavar="METHOD",
            help="auto (the default), scan, mtree, partition, hash, blocking:KEY,..., "
            "neighbourhood:WINDOW,KEY,... or lsh:BANDS,BAND_SIZE. Repeatable.",
        ),
    ] = None,
    id: Id = None,
    where: Where = None,
    metric: Metrics = None,
    weight: Weights = None,
    clean: Clean = False,
    max_pairs: MaxPairs = None,
    database: DatabaseUrl = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Gets a row for each linker and threshold.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE", help="An SVG, PNG or PDF file.")] = None,
) -> None:
    """Measure a join's precision and recall at every threshold.

    It prints each linker's best threshold.

    \b
    Example:
      linkwell sweep births.csv deaths.csv --on forename,surname=last_name --id id \\
          --truth truth.csv --up-to 8 --linker auto --linker lsh:10,2 --plot sweep.svg
    """
    rows = linkwell.sweep(
        left,
        right,
        on=on,
        truth=truth,
        up_to=up_to,
        step=step,
        linkers=linker or (),
        id=id,
        where=where,
        **distance_settings(metric, weight),
        clean=clean,
        max_pairs=max_pairs,
        database=database,
        out=out,
        plot=plot,
    ).to_pylist()
    names = dict.fromkeys(row["linker"] for row in rows)
    width = max(map(len, ["Linker", *names]))
    print(f"{'Linker':{width}}  Best threshold  Precision  Recall      F    Comparisons")
    for name in names:
        best = max((row for row in rows if row["linker"] == name), key=lambda row: row["f_measure"])
        print(
            f"{name:{width}}  {best['threshold']:14g}  {best['precision'] or 0:9.3f}  "
            f"{best['recall']:6.3f}  {best['f_measure']:5.3f}  {best['comparisons']:13,}"
        )
