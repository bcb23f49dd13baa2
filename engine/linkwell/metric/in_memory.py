"""`scan` and `mtree`, and how every method that holds the records in memory stores its links."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa

from linkwell.metric import search
from linkwell.metric.nodes import Tree
from linkwell.metric.search import Hits
from linkwell.metric.workspace import LINKS, Side, Workspace, values_of
from linkwell.parallel import in_parallel
from linkwell_udfs.arrays import Integers
from linkwell_udfs.metrics import Points, RecordMetric
from linkwell_udfs.metrics.records import slices

_SCAN_ROWS, _SCAN_COLUMNS = 256, 2048
_TREE_QUERIES = 4096
_HELD_LINKS = 1 << 20
_WRITTEN_LINKS = 1 << 17
_SPLIT = 8


def join_in_memory(
    work: Workspace,
    method: str,
    metric: RecordMetric,
    left: Side,
    right: Side | None,
    *,
    within: float | None = None,
    nearest: int | None = None,
    links_each: float = 1,
) -> str:
    """Store the pairs within the distance, or the nearest. `links_each` sizes the batches."""
    is_tree = method == "mtree"
    left_records, queries = _read(work, metric, left, is_tree)
    right_records, points = (
        _read(work, metric, right, is_tree) if right else (left_records, queries)
    )
    tree = Tree(metric, points, _capacity(metric, points.size)) if is_tree else None
    work.comparisons += tree.comparisons if tree else 0

    def find(batch: range) -> Hits:
        rows = np.array(batch)
        after = None if right else rows
        if not tree:
            hits = _scan(metric, queries.values(rows), points, within, nearest, after)
        elif within is None:
            hits = search.nearest(tree, queries.take(rows), nearest or 1)
        else:
            hits = search.within(tree, queries.take(rows), within, after)
        return hits._replace(queries=rows[hits.queries])

    most = _TREE_QUERIES if is_tree else _SCAN_ROWS
    return store_hits(work, left_records, right_records, find, most, links_each)


def store_hits(
    work: Workspace,
    left: Integers,
    right: Integers,
    find: Callable[[range], Hits | None],
    most_rows: int,
    links_each: float,
) -> str:
    """Store the links that `find` gives for batches of places among the `left` records.

    `find` may turn down a batch of several places that has too many links to hold.
    """

    def found(rows: range, size: int) -> Iterator[Hits]:
        batches = [rows[part] for part in slices(len(rows), size)]
        for batch, hits in zip(batches, in_parallel(find, batches), strict=True):
            yield from found(batch, len(batch) // _SPLIT or 1) if hits is None else [hits]

    def links() -> Iterator[pa.Table]:
        held = []
        for hits in found(range(len(left)), int(np.clip(_HELD_LINKS / links_each, 16, most_rows))):
            work.comparisons += hits.comparisons
            pairs = [left[hits.queries], right[hits.records], hits.distances]
            held.append(pa.table(pairs, schema=LINKS))
            if sum(map(len, held)) > _WRITTEN_LINKS:
                yield pa.concat_tables(held)
                held = []
        if held:
            yield pa.concat_tables(held)

    return work.write(LINKS.empty_table(), links())


def _read(
    work: Workspace, metric: RecordMetric, side: Side, sketched: bool
) -> tuple[Integers, Points]:
    rows = work.values(side, len(metric.measures))
    return rows["record"].to_numpy(), metric.prepare(values_of(rows), sketched=sketched)


def _capacity(metric: RecordMetric, records: int) -> int:
    """Lower bounds sift a leaf far faster than distances route to it, so they earn large leaves."""
    return int(np.clip(3 * records**0.5, 16, 1024)) if metric.edited else 64


def _scan(
    metric: RecordMetric,
    queries: Points,
    points: Points,
    within: float | None,
    nearest: int | None,
    after: Integers | None,
) -> Hits:
    """Measure every pair, a block at a time. With `after`, the queries are these of the points."""
    found = []
    radii = np.full((queries.size, 1), np.inf if within is None else within)
    best = np.empty((queries.size, 0))
    start = 0
    if after is not None:
        earlier, later = np.triu_indices(queries.size, 1)
        distances = metric.pairwise(queries.values(earlier), queries.values(later))
        found.append(Hits(earlier, after[later], distances, len(distances)))
        start = after[-1] + 1
    for first in range(start, points.size, _SCAN_COLUMNS):
        block = points.values(np.arange(first, min(first + _SCAN_COLUMNS, points.size)))
        distances = metric.matrix(queries, block)
        if nearest:
            best = np.hstack([best, distances])
            if best.shape[1] >= nearest:
                best = np.partition(best, nearest - 1)[:, :nearest]
                radii = best[:, -1:]
        rows, columns = np.nonzero(distances <= radii)
        found.append(Hits(rows, columns + first, distances[rows, columns], distances.size))
    return Hits.of(found).within(radii[:, 0])
