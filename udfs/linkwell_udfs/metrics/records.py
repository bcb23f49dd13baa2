"""The distance between records: a weighted sum of metrics, one for each field."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linkwell_udfs.arrays import Flags, Floats, Integers
from linkwell_udfs.codepoints import to_strings
from linkwell_udfs.metrics.edits import BINS, Levenshtein, character_counts, character_parities
from linkwell_udfs.metrics.grams import Grams
from linkwell_udfs.metrics.measure import Custom, Distances, Measure, Prepared

DECIMALS = 12
"""Distances are rounded, so that 0.1 + 0.2 is within 0.3, and ties are ties."""
_TOLERANCE = 1e-8
_PART = 1 << 16
"""Rows. So few keep the arrays in between in the processor's cache."""


class Signatures(NamedTuple):
    """Two records within the distance differ in no more bits than their allowances add up to."""

    bits: Integers
    allowances: NDArray[np.int16]

    def take(self, rows: NDArray[Any]) -> "Signatures":
        """Return the signatures of these rows."""
        return Signatures(self.bits.take(rows), self.allowances.take(rows))

    def are_near(self, others: "Signatures") -> Flags:
        """Whether the records in each place may be within the distance."""
        flipped = np.bitwise_count((self.bits ^ others.bits).view(np.uint64))
        return np.asarray(flipped <= self.allowances + others.allowances)


class Points(NamedTuple):
    """Records as a metric reads them. The sketches have rows only if they were asked for."""

    columns: list[Prepared]
    bits: NDArray[np.uint64]
    counts: NDArray[np.uint8]

    @property
    def size(self) -> int:
        """The number of records."""
        return len(self.columns[0])

    def take(self, rows: Integers) -> "Points":
        """Return these records, with their sketches."""
        if not len(self.bits):
            return self.values(rows)
        return Points(self.values(rows).columns, self.bits[rows], self.counts[rows])

    def values(self, rows: Integers) -> "Points":
        """Return these records, without their sketches."""
        return Points(
            [column.take(rows) for column in self.columns], self.bits[:0], self.counts[:0]
        )

    def then(self, more: "Points") -> "Points":
        """Return these records, followed by more."""
        columns = [
            np.concatenate(both) if isinstance(both[0], np.ndarray) else pa.concat_arrays(both)
            for both in zip(self.columns, more.columns, strict=True)
        ]
        return Points(
            columns, np.append(self.bits, more.bits), np.vstack([self.counts, more.counts])
        )


@dataclass(frozen=True)
class RecordMetric:
    """A sum of metrics with positive weights, which is a metric too.

    >>> metric = RecordMetric((Levenshtein(), Levenshtein()), (1, 0.5))
    >>> metric.between([pa.array(["ann"]), pa.array(["ross"])], [pa.array(["anne"])] * 2)
    array([3.])
    """

    measures: tuple[Measure, ...]
    weights: tuple[float, ...]

    @property
    def is_whole(self) -> bool:
        """Whether every distance is a whole number."""
        return all(m.step and w == int(w) for m, w in zip(self.measures, self.weights, strict=True))

    @property
    def is_custom(self) -> bool:
        """Whether a user's function is called for each pair."""
        return any(isinstance(measure, Custom) for measure in self.measures)

    @cached_property
    def edited(self) -> list[int]:
        """The fields that have an edit distance."""
        return [field for field, m in enumerate(self.measures) if isinstance(m, Levenshtein)]

    def rounded(self, distances: Any) -> Any:
        """Round as distances are. Only the user knows the scale of a metric of their own."""
        if self.is_whole or self.is_custom:
            return distances
        return np.round(distances, DECIMALS)

    def loosened(self, distances: Any) -> Any:
        """Add more than rounding can have taken away. Whatever prunes compares with this."""
        return distances * (1 + _TOLERANCE) + _TOLERANCE * max(1, sum(self.weights))

    def prepare(self, columns: Sequence[pa.Array], *, sketched: bool = False) -> Points:
        """Prepare records, given a column for each field. `candidates` needs them `sketched`."""
        prepared = [m.prepare(column) for m, column in zip(self.measures, columns, strict=True)]
        if not sketched or not self.edited:
            return Points(prepared, np.empty(0, np.uint64), np.empty((0, 0, BINS), np.uint8))
        counts = np.stack([character_counts(columns[field]) for field in self.edited], axis=1)
        bits = (_rotated(character_parities(columns[field]), field) for field in self.edited)
        return Points(prepared, reduce(np.bitwise_xor, bits), counts)

    def pairwise(self, left: Points, right: Points) -> Distances:
        """Return the distance between the records in each place."""
        return self._sum(
            measure.pairwise(a, b)
            for measure, a, b in zip(self.measures, left.columns, right.columns, strict=True)
        )

    def matrix(self, left: Points, right: Points) -> Distances:
        """Return the distance of every left record from every right one."""
        return self._sum(
            measure.matrix(a, b)
            for measure, a, b in zip(self.measures, left.columns, right.columns, strict=True)
        )

    def between(
        self, left: Sequence[pa.Array], right: Sequence[pa.Array], *, compiled: bool = False
    ) -> Distances:
        """Like `pairwise`, for records that are not prepared. Equal values cost next to nothing.

        A field is text on both sides, or places in one dictionary that the sides share.
        `compiled` is quicker, for a caller that has paid for loading numba.
        """
        return self._sum(map(partial(_between, compiled), self.measures, left, right))

    def candidates(
        self, left: Points, rows: Integers, radii: Floats, right: Points
    ) -> tuple[Integers, Integers]:
        """Return the places in `rows` and in `right` of pairs that may be within their radius."""
        if not self.edited:
            return np.divmod(np.arange(len(rows) * right.size), right.size)
        from linkwell_udfs.metrics.kernels import within_bounds

        cells = np.empty(len(rows) * right.size, np.int64)
        weights = np.array(self.weights, np.float64)[self.edited]
        counts = np.ascontiguousarray(right.counts.transpose(1, 2, 0))
        queries = (left.bits, left.counts, rows, self.loosened(radii))
        records = (right.bits, counts, counts.sum(axis=1, dtype=np.int64))
        found = within_bounds(*queries, *records, weights, weights.min(), cells)
        return np.divmod(cells[:found], right.size)

    def signatures(self, columns: Sequence[pa.Array], within: float) -> Signatures:
        """Return 64 bits and an allowance for each record. A dictionary is signed only once."""
        bits = np.zeros(len(columns[0]), np.int64)
        allowances = np.full(len(bits), self.fixed_allowance(within), np.int16)
        for field in (*self.edited, *self.signed_grams(within)):
            values = columns[field]
            is_coded = isinstance(values, pa.DictionaryArray)
            texts = values.dictionary if is_coded else values
            parts = (self._sign(field, texts[part], within) for part in slices(len(texts), _PART))
            own = Signatures(*map(np.concatenate, zip(*parts, strict=True)))
            for part in slices(len(bits), _PART):
                rows = values.indices[part].to_numpy() if is_coded else part
                bits[part] ^= own.bits[rows]
                if field not in self.edited:
                    allowances[part] = np.minimum(allowances[part] + own.allowances[rows], 64)
        return Signatures(bits, allowances)

    def fixed_allowance(self, within: float) -> int:
        """Return the part of every record's allowance that is for edits."""
        return int(min(max((self._reach(field, within) for field in self.edited), default=0), 64))

    def signed_grams(self, within: float) -> list[int]:
        """Return the fields whose grams tell more than they add to the allowance."""
        return [
            field
            for field, measure in enumerate(self.measures)
            if isinstance(measure, Grams) and measure.unshared(self._reach(field, within)) < 0.7
        ]

    def _sign(self, field: int, values: pa.Array, within: float) -> Signatures:
        measure = self.measures[field]
        if isinstance(measure, Grams):
            bits, flips = measure.parities(values, self._reach(field, within))
        else:
            bits, flips = character_parities(values), np.zeros(len(values), np.int64)
        return Signatures(_rotated(bits, field).view(np.int64), flips.clip(max=64).astype(np.int16))

    def _reach(self, field: int, within: float) -> float:
        return float(self.loosened(within) / self.weights[field])

    def _sum(self, terms: Iterable[Distances]) -> Distances:
        total: Any = 0
        for weight, term in zip(self.weights, terms, strict=True):
            total = total + (term if weight == 1 else term * float(weight))
        return np.asarray(self.rounded(total))


def slices(count: int, size: int) -> list[slice]:
    """Cut so many rows into batches. No rows are one empty batch."""
    return [slice(first, min(first + size, count)) for first in range(0, max(1, count), size)]


def _between(compiled: bool, measure: Measure, left: pa.Array, right: pa.Array) -> Distances:
    differs = pc.not_equal(*(getattr(side, "indices", side) for side in (left, right)))
    differs = differs.fill_null(True)
    texts = [side.filter(differs).cast(pa.large_string()) for side in (left, right)]
    if compiled and type(measure) is Levenshtein:
        from linkwell_udfs.levenshtein import pairwise

        found: Distances = pairwise(*map(to_strings, texts))
    else:
        found = measure.pairwise(*map(measure.prepare, texts))
    distances = np.zeros(len(left), found.dtype)
    distances[differs.to_numpy(zero_copy_only=False)] = found
    return distances


def _rotated(bits: NDArray[np.uint64], field: int) -> NDArray[np.uint64]:
    """Turn each field's bits by another amount, so that their frequent letters do not meet."""
    turn = 25 * field % 64
    return bits << np.uint64(turn) | bits >> np.uint64(-turn % 64)
