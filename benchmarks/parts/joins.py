"""The complete join."""

import sys
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.tables import note
from benchmarks.timing import ROOT, measure, python


def join(bench: Bench) -> None:
    """The join beside its peers, in the cases `town`, `nation`, `surnames` and `full_names`."""
    for case in filter(bench.wants, ("town", "nation", "surnames", "full_names")):
        script = ROOT / "benchmarks/join.py"
        note(measure([sys.executable, script, bench.inputs / "join", "--case", case]).output)


def cora(bench: Bench) -> None:
    """The paper's Table 2 and Figure 2."""
    data = bench.public("cora").parent
    note(measure(python("benchmarks.cora", data, bench.inputs / "cora")).output)


def vital_records(bench: Bench, births: int, deaths: int) -> list[Path]:
    """Return the files of generated births and deaths."""
    sizes = bench.size(births), bench.size(deaths)
    folder = bench.kept(
        "vital_{}_{}".format(*sizes),
        lambda folder: measure(python("benchmarks.vital_records", *sizes, folder)),
    )
    return [folder / f"{side}.parquet" for side in ("births", "deaths")]
