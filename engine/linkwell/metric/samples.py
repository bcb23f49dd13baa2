"""What a sample says about a join: how many pairs it would give, and what each method costs."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwell.metric.workspace import Side, Workspace, values_of
from linkwell_udfs.arrays import Floats, Integers
from linkwell_udfs.metrics import Points, RecordMetric

MEASURED = 300
"""The distances are computed among this many records of each side."""
_RESOLUTION = 4
"""With this many times the root of the rows, a sample sees a key that pairs each row just once."""


@dataclass
class Sample:
    """Some records of each side, in random order."""

    work: Workspace
    metric: RecordMetric
    left: Side
    right: Side

    @property
    def pairs(self) -> int:
        """The number of all pairs of a left and a right record."""
        return self.left.count * self.right.count

    @property
    def records(self) -> int:
        """The number of records on both sides."""
        return self.left.count + self.right.count

    @cached_property
    def rows(self) -> list[pa.Table]:
        """The sampled rows of each side."""
        size = max(MEASURED, int(_RESOLUTION * self.pairs**0.25))
        return [
            self.work.sample(side, len(self.fields), size, salt)
            for salt, side in enumerate((self.left, self.right))
        ]

    @property
    def fields(self) -> range:
        """The places of the fields."""
        return range(len(self.metric.measures))

    @cached_property
    def values(self) -> list[list[pa.Array]]:
        """For each side, the sampled values of each field."""
        return [values_of(rows) for rows in self.rows]

    @cached_property
    def codes(self) -> list[list[Integers]]:
        """For each side and field, a random number for each value. Their sums serve as keys."""
        random = np.random.default_rng(0)
        codes: list[list[Integers]] = [[], []]
        for left, right in zip(*self.values, strict=True):
            places = pa.concat_arrays([left, right]).dictionary_encode().indices.to_numpy()
            numbers = random.integers(1 << 63, size=len(places))[places]
            codes[0].append(numbers[: len(left)])
            codes[1].append(numbers[len(left) :])
        return codes

    @cached_property
    def distances(self) -> Floats:
        """The distances between the first records of the two sides."""
        left, right = map(self.metric.prepare, self._measured)
        self.work.comparisons += left.size * right.size
        return self.metric.matrix(left, right)

    @cached_property
    def lengths(self) -> list[float]:
        """The mean length of each field."""
        return [pc.mean(pc.utf8_length(values)).as_py() or 0 for values in self.values[1]]

    @cached_property
    def nanoseconds(self) -> float:
        """Roughly what one distance costs when all pairs of a block are measured."""
        measures = self.metric.measures
        return sum(m.nanoseconds(n) for m, n in zip(measures, self.lengths, strict=True))

    @property
    def scan_cost(self) -> float:
        """The nanoseconds that measuring every pair would take."""
        return self.pairs * self.nanoseconds

    def between(self, left: Integers, right: Integers) -> Floats:
        """Return the distances of some pairs, given by their places in the sample."""
        self.work.comparisons += len(left)
        return self.metric.pairwise(self._points[0].values(left), self._points[1].values(right))

    @property
    def _measured(self) -> list[list[pa.Array]]:
        return [[values[:MEASURED] for values in side] for side in self.values]

    @cached_property
    def _points(self) -> list[Points]:
        return [self.metric.prepare(side) for side in self.values]

    def copies(self, side: int) -> float:
        """Estimate how many other records of its side a record is identical to."""
        keys = np.sum(self.codes[side], axis=0)
        counts = np.unique(keys, return_counts=True)[1]
        total = (self.left, self.right)[side].count
        return float((counts * (counts - 1)).sum() / max(1, math.perm(len(keys), 2)) * (total - 1))

    def share_signed(self, within: float) -> float:
        """Return the share of all pairs that the signatures let through."""
        left, right = (self.metric.signatures(side, within) for side in self._measured)
        return float(left.take(np.arange(len(left.bits))[:, None]).are_near(right).mean())

    def share_unbounded(self, radii: Floats) -> float:
        """Return the share of pairs that the M-tree's lower bounds leave to be measured."""
        left, right = (self.metric.prepare(side, sketched=True) for side in self._measured)
        rows = np.arange(left.size)
        places, _ = self.metric.candidates(left, rows, np.resize(radii, left.size), right)
        return len(places) / (left.size * right.size)
