"""Table 2 and Figure 2 of Akgün, Dearle, Kirby and Christen (2018).

The set has Andrew McCallum's citations as `citations.csv` and `truth.csv`, and the authors' links
at each threshold as `expected_by_threshold.csv`.

The paper counts each record as a true link to itself, and compares every pair in both orders.
The printed table converts our counts to its convention, and shows our comparisons beside that.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow.compute as pc
import pyarrow.csv

import linkwell
from benchmarks.bench import Bench
from benchmarks.scoring import Score
from benchmarks.tables import Table, note, target

FIELDS = "authors,volume,title,institution,venue,location,publisher,year,pages,editor,note,month"
THRESHOLD = 70
MOST_MTREE_COMPARISONS = 225_000
BLOCKS = ["year", "authors", "title", "venue", "location", "publisher"]
LINKERS = (
    {"Brute force": "scan", "M-tree": "mtree"}
    | {f"LSH-{n}-{size}": f"lsh:{n},{size}" for size in (2, 5, 10) for n in (2, 5, 10)}
    | {f"Block-{key}": f"blocking:{key}" for key in BLOCKS}
    | {"Block-combined": "blocking:" + ",".join(BLOCKS)}
)
# The authors' comparisons, links and true links. Those of LSH depend on their hash functions.
PUBLISHED = {
    "Brute force": (1_677_025, 12_474, 10_488),
    "M-tree": (902_693, 12_474, 10_488),
    "Block-year": (115_893, 6_504, 6_415),
    "Block-authors": (11_039, 3_219, 3_016),
    "Block-title": (27_407, 8_225, 7_807),
    "Block-venue": (36_647, 6_383, 5_420),
    "Block-location": (1_009_957, 9_551, 7_971),
    "Block-publisher": (833_079, 9_634, 8_152),
    "Block-combined": (1_214_269, 12_324, 10_344),
}


def cora(bench: Bench) -> None:
    """The metric paper's Table 2 and Figure 2, whose figures must equal the authors'."""
    folder, out = bench.public("cora"), bench.inputs / "cora"
    citations, truth = folder / "citations.csv", folder / "truth.csv"
    sweep = partial(linkwell.sweep, citations, on=FIELDS, id="id", truth=truth)
    rows = sweep(up_to=THRESHOLD, linkers=LINKERS).filter(pc.field("threshold") == THRESHOLD)
    bench.faults += _table_2(rows.to_pylist(), pyarrow.csv.read_csv(truth).num_rows)

    expected = pyarrow.csv.read_csv(folder / "expected_by_threshold.csv")
    table = Table("Thresholds with the authors' links", ["Method"], ["Thresholds", "Of"])
    for method in ("scan", "mtree", "partition", "hash"):
        found = sweep(up_to=250, linkers=[method]).select(expected.column_names)
        equal = sum(a == b for a, b in zip(found.to_pylist(), expected.to_pylist(), strict=True))
        table.row(f"`{method}`", str(equal), str(len(expected)))
        if equal < len(expected):
            bench.faults.append(f"{method} differs from the authors' links.")
    sweep(up_to=250, linkers=LINKERS, out=out / "figure_2.csv", plot=out / "figure_2.svg")
    note(f"Figure 2 is in {out}.")


def _table_2(rows: list[dict[str, Any]], records: int) -> Iterator[str]:
    """Print the table, and yield each way in which it differs from the paper's."""
    figures = ["Comparisons", "In both orders", "Paper's", "Target", "Precision", "Recall", "F1"]
    table = Table(f"`cora` at distance {THRESHOLD}", ["Linker"], figures)
    for row in rows:
        name, ordered = row["linker"], 2 * row["comparisons"] + records
        links, true_links = row["links"] + records, row["true_links"] + records
        true_pairs = round(row["true_links"] / row["recall"]) + records
        published, is_tree = PUBLISHED.get(name), name == "M-tree"
        table.row(
            name,
            f"{row['comparisons']:,}",
            f"{ordered:,}",
            f"{published[0]:,}" if published else "",
            target(f"{MOST_MTREE_COMPARISONS:,}", ordered <= MOST_MTREE_COMPARISONS) * is_tree,
            *(f"{share:.2f}" for share in Score.of(true_links, links, true_pairs)),
        )
        if published and (links, true_links) != published[1:]:
            yield f"{name} has {links} links, {true_links} true, and not {published[1:]}."
        if published and not is_tree and ordered != published[0]:
            yield f"{name} made {ordered} comparisons, and not {published[0]}."
