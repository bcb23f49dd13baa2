"""Searching an M-tree. Queries go down in a batch, so Python's overhead is paid once a node."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from linkwell.metric.nodes import Node, Tree
from linkwell_udfs.arrays import Floats, Integers
from linkwell_udfs.metrics import Points

_DENSE = 0.25
"""From this share of a block of pairs on, it is quicker to measure the whole block."""


class Hits(NamedTuple):
    """Pairs of a query and a record, by their places, and what it took to find them."""

    queries: Integers
    records: Integers
    distances: Floats
    comparisons: int = 0

    @classmethod
    def of(cls, parts: Iterable["Hits"]) -> "Hits":
        """Return the hits of several searches together."""
        none = Hits(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
        *arrays, comparisons = zip(none, *parts, strict=True)
        queries, records, distances = map(np.concatenate, arrays)
        return cls(queries, records, distances, sum(comparisons))

    def within(self, radii: Floats | float) -> "Hits":
        """Keep the pairs that are within the radius, or within that of their query."""
        reach = radii[self.queries] if isinstance(radii, np.ndarray) else radii
        kept = (self.distances <= reach) & np.isfinite(self.distances)
        return Hits(self.queries[kept], self.records[kept], self.distances[kept], self.comparisons)


def within(tree: Tree, queries: Points, radius: float, after: Integers | None = None) -> Hits:
    """Find the records within the radius. With `after`, only those past each query's own place."""
    search = _Search(tree, queries, np.full(queries.size, tree.metric.rounded(radius), float))
    search.after = after
    return search.run()


def nearest(tree: Tree, queries: Points, count: int) -> Hits:
    """Find the `count` nearest records of each query, and those that tie with the last."""
    search = _Search(tree, queries, np.full(queries.size, np.inf))
    if count < tree.root.size:
        search.best = np.full((queries.size, count), np.inf)
        search.guess_radii(tree.root, np.arange(queries.size), count)
    return search.run()


class _Search:
    def __init__(self, tree: Tree, queries: Points, radii: Floats) -> None:
        self.root, self.metric, self.queries, self.radii = tree.root, tree.metric, queries, radii
        self.after: Integers | None = None
        self.best: Floats | None = None
        """Each query's smallest distances so far. The last of them bounds its radius."""
        self.comparisons = 0
        self.found: list[Hits] = []

    def run(self) -> Hits:
        if self.queries.size and self.root.size:
            # Where two distances are infinite their difference is NaN, which prunes nothing.
            with np.errstate(invalid="ignore"):
                self._visit(self.root, np.arange(self.queries.size), np.zeros(self.queries.size))
        return Hits.of(self.found)._replace(comparisons=self.comparisons).within(self.radii)

    def guess_radii(self, node: Node, rows: Integers, count: int) -> None:
        """Follow the nearest centres down, to a radius that is sure to hold `count` records."""
        distances = self._matrix(rows, node)
        roomy = np.flatnonzero(node.numbers >= count)
        if not node.children or not len(roomy):
            last = min(count, node.points.size) - 1
            self.radii[rows] = np.partition(distances + node.radii, last)[:, last]
            if node.children:
                self.radii[rows] = self.metric.loosened(self.radii[rows])
            return
        homes = np.take(roomy, distances[:, roomy].argmin(axis=1))
        for home in np.unique(homes):
            self.guess_radii(node.children[home], rows[homes == home], count)

    def _visit(self, node: Node, rows: Integers, to_centre: Floats) -> None:
        if not node.children:
            self._visit_leaf(node, rows, to_centre)
            return
        reaches = self.radii[rows, None] + node.radii
        is_open = ~self._are_apart(to_centre[:, None], node.to_parent, reaches)
        distances = np.full(is_open.shape, np.nan)
        distances[is_open] = self._measure(rows, node, *np.nonzero(is_open))
        for entry, child in enumerate(node.children):
            reach = self.metric.loosened(self.radii[rows] + node.radii[entry])
            places = np.flatnonzero(distances[:, entry] <= reach)
            if len(places):
                self._visit(child, rows[places], distances[places, entry])

    def _visit_leaf(self, leaf: Node, rows: Integers, to_centre: Floats) -> None:
        radii = self.radii[rows]
        places, entries = self.metric.candidates(self.queries, rows, radii, leaf.points)
        is_open = ~self._are_apart(to_centre[places], leaf.to_parent[entries], radii[places])
        if self.after is not None:
            is_open &= leaf.numbers[entries] > self.after[rows[places]]
        places, entries = places[is_open], entries[is_open]
        distances = self._measure(rows, leaf, places, entries)
        is_near = distances <= radii[places]
        rows, entries, distances = rows[places[is_near]], entries[is_near], distances[is_near]
        self.found.append(Hits(rows, leaf.numbers[entries], distances))
        if self.best is not None and len(rows):
            rows, places = np.unique(rows, return_inverse=True)
            new = np.full((len(rows), leaf.size), np.inf)
            new[places, entries] = distances
            count = self.best.shape[1]
            self.best[rows] = np.partition(np.hstack([self.best[rows], new]), count - 1)[:, :count]
            self.radii[rows] = np.minimum(self.radii[rows], self.best[rows, -1])

    def _are_apart(self, query: Floats, entry: Floats, reach: Floats) -> np.ndarray:
        """Whether the triangle inequality rules out an entry, by both distances from a centre."""
        return np.asarray(
            np.maximum(query, entry) > self.metric.loosened(np.minimum(query, entry) + reach)
        )

    def _measure(self, rows: Integers, node: Node, places: Integers, entries: Integers) -> Floats:
        if not len(places):
            return np.empty(0)
        if len(places) > _DENSE * len(rows) * node.points.size and not self.metric.is_custom:
            return self._matrix(rows, node)[places, entries]
        self.comparisons += len(places)
        return self.metric.pairwise(self.queries.values(rows[places]), node.points.values(entries))

    def _matrix(self, rows: Integers, node: Node) -> Floats:
        self.comparisons += len(rows) * node.points.size
        return self.metric.matrix(self.queries.values(rows), node.points)
