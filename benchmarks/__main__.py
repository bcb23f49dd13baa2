"""Time Linkwell beside its peers, and print Markdown tables for docs/benchmarks.md."""

import argparse
import os
import platform
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path

from benchmarks.bench import Bench, UnavailableError
from benchmarks.parts import (
    cora,
    interfaces,
    joins,
    legal_forms,
    linkage,
    lookups,
    rebuilds,
    review,
    scaling,
    spark,
)
from benchmarks.tables import note
from benchmarks.timing import ROOT, CommandError

Part = Callable[[Bench], None]

USUAL: list[Part] = [
    linkage.link,
    linkage.build,
    linkage.reference,
    lookups.search,
    lookups.levenshtein,
    lookups.startup,
    rebuilds.rebuilds,
    linkage.postgres,
    joins.join,
    cora.cora,
]
FURTHER: list[Part] = [
    interfaces.interfaces,
    scaling.scaling,
    review.review,
    legal_forms.legal_forms,
    spark.spark,
]
PARTS = {part.__name__: part for part in USUAL + FURTHER}

_EPILOGUE = """\
parts that run by default:
{}

further parts:
{}

Times are of whole processes, with compiled kernels cached. The exit status is 1 if a command failed
or a result is wrong. A missed target is marked in its table.

examples:
  python -m benchmarks DATA
  python -m benchmarks DATA --parts link build --only banks register
  python -m benchmarks --parts rebuilds postgres --scale 0.05
"""


def main() -> None:
    options = vars(_parser().parse_args())
    parts = [PARTS[name] for name in options.pop("parts")] or USUAL
    with ExitStack() as cleanup:
        bench = Bench(cleanup, **options)
        print(_circumstances(bench))
        for part in parts:
            try:
                part(bench)
            except UnavailableError as error:
                note(f"`{part.__name__}` was not measured. {error}")
            except CommandError as error:
                bench.faults.append(f"A command of `{part.__name__}` failed:\n{error}")
    sys.exit("\n".join(bench.faults) or None)


def _parser() -> argparse.ArgumentParser:
    listed = ("\n".join(f"  {p.__name__:<13}{p.__doc__}" for p in own) for own in (USUAL, FURTHER))
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog=_EPILOGUE.format(*listed),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("data", nargs="?", type=_path, metavar="DATA", help="has a folder for each public set")
    add("--parts", nargs="+", choices=PARTS, default=[], metavar="PART", help="see below")
    add("--only", nargs="+", default=[], metavar="NAME", help="only these sets, sizes or cases")
    add("--scale", type=float, default=1, help="multiplies generated sizes; targets are for 1")
    add("--runs", type=int, default=2, help="the quickest counts, of work under ten seconds")
    add("--without-peers", action="store_true", help="time only Linkwell")
    add("--check", action="store_true", help="compare each rebuild with a full refresh")
    add("--seed", type=int, default=1, help="draws the inputs of `interfaces`")
    add("--inputs", type=_path, default=ROOT / "build/benchmarks", help="keeps generated inputs")
    add("--postgres", metavar="URL", help="a server to create databases on; default: a new one")
    add("--dbt", metavar="PROGRAM", default=shutil.which("dbt"), help="it must import Linkwell")
    add("--spark", metavar="MASTER", default="local[2]", help="or a cluster on this machine")
    return parser


def _path(text: str) -> Path:
    return Path(text).resolve()


def _circumstances(bench: Bench) -> str:
    return (
        f"DuckDB {version('duckdb')} and Python "
        f"{platform.python_version()}, on {platform.machine()} with {os.cpu_count()} cores and "
        f"{bench.megabytes / 1024:.0f} GB."
    )


if __name__ == "__main__":
    main()
