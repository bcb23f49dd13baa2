"""Reproduce Table 2 and Figure 2 of Akgün, Dearle, Kirby and Christen (2018) on Cora.

    python benchmarks/cora.py DATA_FOLDER OUT_FOLDER

DATA_FOLDER/cora holds Andrew McCallum's citations as `citations.csv` and `truth.csv`, and the
authors' links at each threshold as `expected_by_threshold.csv`. Fails if a figure differs.

The paper counts each record as a true link to itself, and compares every pair in both orders.
The printed table converts our counts to its convention, and shows our comparisons beside that.
"""

import argparse
import sys
from pathlib import Path

import pyarrow.compute as pc
import pyarrow.csv

import linkwell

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


def table_2(rows, records):
    """Print the table, and yield each way in which it differs from the paper's."""
    print("| Linker | Comparisons | In both orders | Paper's | Precision | Recall | F |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for row in rows:
        name, ordered = row["linker"], 2 * row["comparisons"] + records
        links, true_links = row["links"] + records, row["true_links"] + records
        true_pairs = round(row["true_links"] / row["recall"]) + records
        published = PUBLISHED.get(name)
        print(
            f"| {name} | {row['comparisons']:,} | {ordered:,} "
            f"| {format(published[0], ',') if published else ''} | {true_links / links:.2f} "
            f"| {true_links / true_pairs:.2f} | {2 * true_links / (links + true_pairs):.2f} |"
        )
        if published and (links, true_links) != published[1:]:
            yield f"{name} has {links} links, {true_links} true, and not {published[1:]}."
        if name == "M-tree" and row["comparisons"] > MOST_MTREE_COMPARISONS:
            yield f"The M-tree made over {MOST_MTREE_COMPARISONS:,} comparisons."
        if published and name != "M-tree" and ordered != published[0]:
            yield f"{name} made {ordered} comparisons, and not {published[0]}."


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    arguments = parser.parse_args()
    folder, out = arguments.data / "cora", arguments.out

    def sweep(**settings):
        citations, truth = folder / "citations.csv", folder / "truth.csv"
        return linkwell.sweep(citations, on=FIELDS, id="id", truth=truth, **settings)

    table = sweep(up_to=THRESHOLD, linkers=LINKERS)
    records = pyarrow.csv.read_csv(folder / "truth.csv").num_rows
    faults = list(table_2(table.filter(pc.field("threshold") == THRESHOLD).to_pylist(), records))

    sweep(up_to=250, linkers=LINKERS, out=out / "figure_2.csv", plot=out / "figure_2.svg")
    expected = pyarrow.csv.read_csv(folder / "expected_by_threshold.csv")
    for method in ("scan", "mtree", "partition", "hash"):
        found = sweep(up_to=250, linkers=[method]).select(expected.column_names)
        equal = sum(a == b for a, b in zip(found.to_pylist(), expected.to_pylist(), strict=True))
        print(f"{method}: the authors' links at {equal} of {len(expected)} thresholds")
        if equal < len(expected):
            faults.append(f"{method} differs from the authors' links.")
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
