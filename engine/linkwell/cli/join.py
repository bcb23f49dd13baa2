"""`linkwell join`."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import linkwell
from linkwell.errors import LinkwellError

Left = Annotated[str, Argument(help="A file, or a table of --database.")]
Right = Annotated[str | None, Argument(help="The same. Without it, LEFT is joined with itself.")]
On = Annotated[
    str,
    Option(metavar="A,B=C", help="Columns to compare. B=C is B on the left and C on the right."),
]
Id = Annotated[
    str | None, Option(metavar="COLUMN", help="The IDs, or A=B. The default is the row number.")
]
Where = Annotated[
    str | None, Option(metavar="SQL", help='A condition on l and r, such as "l.born <= r.died".')
]
Metrics = Annotated[
    list[str] | None,
    Option(
        metavar="[FIELD=]NAME",
        help="levenshtein (the default), damerau_levenshtein, hamming, jaccard, angular, "
        "jensen_shannon, structured_entropic, number or date. jaccard:3 uses 3-grams. Repeatable.",
    ),
]
Weights = Annotated[
    list[str] | None, Option(metavar="FIELD=WEIGHT", help="The default is 1. Repeatable.")
]
Clean = Annotated[
    bool, Option("--clean", help="Fold case and accents, and read dates and numbers as written.")
]
MaxPairs = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Refuse a join that is estimated to give more pairs. "
        "The default is 100 for each record, and at least 5 million.",
    ),
]
DatabaseUrl = Annotated[
    str | None, Option(metavar="URL", help="The DuckDB file or postgresql:// URL with the tables.")
]


def join(
    left: Left,
    right: Right = None,
    *,
    on: On,
    out: Annotated[Path, Option(metavar="FILE", help="Gets left_id, right_id and distance.")],
    within: Annotated[float | None, Option(metavar="D", help="The largest distance.")] = None,
    nearest: Annotated[
        int | None, Option(metavar="N", help="The nearest N of each left record, with ties.")
    ] = None,
    id: Id = None,
    where: Where = None,
    metric: Metrics = None,
    weight: Weights = None,
    clean: Clean = False,
    method: Annotated[
        str,
        Option(
            metavar="NAME",
            help="auto, scan, mtree, partition or hash. "
            "Incomplete: blocking, neighbourhood or lsh.",
        ),
    ] = "auto",
    key: Annotated[
        list[str] | None,
        Option(
            "--key",
            metavar="KEY",
            help='For blocking and neighbourhood, such as "soundex(surname)+year". Other codes are '
            "nysiis, double_metaphone and cologne. Repeat it for a union.",
        ),
    ] = None,
    window: Annotated[int | None, Option(metavar="N", help="For neighbourhood: 10.")] = None,
    bands: Annotated[int | None, Option(metavar="N", help="For lsh: 10.")] = None,
    band_size: Annotated[int | None, Option(metavar="N", help="For lsh: 2.")] = None,
    shingle_size: Annotated[int | None, Option(metavar="N", help="For lsh: 2.")] = None,
    max_pairs: MaxPairs = None,
    database: DatabaseUrl = None,
    stats: Annotated[
        Path | None, Option(metavar="FILE", help="JSON with the method and its comparisons.")
    ] = None,
) -> None:
    """Find every pair of records within a distance, or the nearest.

    \b
    Example:
      linkwell join births.csv deaths.csv --on forename,surname=last_name \\
          --within 2 --id id --where "l.year <= r.year" --out links.csv
    """
    result = linkwell.join(
        left,
        right,
        on=on,
        within=within,
        nearest=nearest,
        id=id,
        where=where,
        **distance_settings(metric, weight),
        clean=clean,
        method=method,
        keys=key or (),
        window=window,
        bands=bands,
        band_size=band_size,
        shingle_size=shingle_size,
        max_pairs=max_pairs,
        database=database,
        out=out,
        stats=stats,
    )
    # Links that go down a pipe must not be followed by a sentence.
    print(result, file=sys.stdout if out.is_file() else sys.stderr)


def distance_settings(metrics: list[str] | None, weights: list[str] | None) -> dict[str, Any]:
    """Turn the repeated options `--metric` and `--weight` into the arguments of a function."""
    metric_of = {
        field or "*": name for field, _, name in (text.rpartition("=") for text in metrics or ())
    }
    weight_of = {}
    for text in weights or ():
        field, _, number = text.rpartition("=")
        try:
            weight_of[field] = float(number if field else "")
        except ValueError:
            raise LinkwellError(f'Write --weight as FIELD=NUMBER, not as "{text}".') from None
    return {"metric": metric_of, "weights": weight_of}
