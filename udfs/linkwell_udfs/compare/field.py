"""What all comparators share: a field's distinct values, and choosing among a record's aliases."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linkwell_udfs.arrays import Columns, Integers, Rows
from linkwell_udfs.compare.frequencies import Frequencies, scale_of, tally, weigh
from linkwell_udfs.table import RecordTable

_MOST_VALUES = 20


@dataclass(frozen=True)
class FieldSpec:
    """What a kernel needs to know of a field."""

    name: str
    kind: str
    comparator: str
    column: str
    """Its cleaned column. What the cleaner derives is in this name plus `__VERSION`."""
    tolerance: float


class Comparator(ABC):
    """One field of a table of records, ready to compare.

    Its features always include `similarity`, from 0 to 1, and `evidence`, the bits of information
    in what the two values share.
    """

    by_period: ClassVar[bool] = False
    """Whether values of different periods cannot be compared."""
    values: pa.Array
    """The distinct values."""
    codes: Rows
    """For each row of the table, its place in `values`, or -1."""

    def __init__(self, spec: FieldSpec, table: RecordTable) -> None:
        self.spec = spec
        self.values, self.codes = self._encode(table)
        has_periods = self.by_period and table.unsorted["period"].null_count < len(self.codes)
        self._periods = table.encode("period")[1] if has_periods else None
        self._is_flat = table.is_flat
        self._counted = self._rows = self._distinct_rows(table.record_of_row)
        if "is_copy" in table.unsorted.column_names:
            self._counted = self._rows[~table.numbers("is_copy", np.bool_)[self._rows]]
        counts = np.bincount(table.record_of_row[self._rows], minlength=len(table.keys))
        self._starts = np.zeros(len(counts) + 1, np.int32)
        np.cumsum(counts, out=self._starts[1:])
        self._has_aliases = bool(counts.max(initial=0) > 1)
        self._is_filled = counts > 0
        self.hashes = self._prepare(table)

    def tallies(self) -> Iterator[pa.Table]:
        """Yield the counts of this field's terms."""
        yield self._tally("value", self.hashes, self._uses())

    def weigh(self, frequencies: Frequencies) -> None:
        """Look up the information in each of this field's terms."""
        self.value_bits = weigh(scale_of(frequencies, f"{self.spec.name}/value"), self.hashes)

    def compare(self, left: Rows, right: Rows) -> Columns:
        """Return the features of pairs of records, from the most similar of their values."""
        pairs, a, b = self._combinations(left, right)
        if self._periods is not None:
            one, other = self._periods[a], self._periods[b]
            comparable = (one == other) | (one < 0) | (other < 0)
            pairs, a, b = pairs[comparable], a[comparable], b[comparable]
        features = self._compare_rows(a, b)
        if self._has_aliases:
            best = best_of(pairs, self._preference(features))
            pairs, features = pairs[best], {name: x[best] for name, x in features.items()}
        return spread(features, pairs, len(left))

    @abstractmethod
    def _prepare(self, table: RecordTable) -> Integers:
        """Derive what comparing needs from `values`, and return a hash of each."""

    @abstractmethod
    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        """Return the features of pairs of rows, all of which have a value."""

    def _encode(self, table: RecordTable) -> tuple[pa.Array, Rows]:
        return table.encode(self.spec.column)

    def _preference(self, features: Columns) -> NDArray[np.float32]:
        return features["similarity"]

    def _uses(self) -> Integers:
        return np.bincount(self.codes[self._counted], minlength=len(self.values))

    def _tally(self, sort: str, hashes: Integers, counts: Integers) -> pa.Table:
        return tally(f"{self.spec.name}/{sort}", hashes, counts, len(self._counted))

    def _variety(self) -> list[Rows]:
        """Return what, beside the record, makes a row's value another one."""
        return [self.codes] if self._periods is None else [self.codes, self._periods]

    def _distinct_rows(self, record_of_row: Rows) -> Rows:
        rows = np.flatnonzero(self.codes >= 0).astype(np.int32)
        if self._is_flat:
            return rows
        keys = [key[rows] for key in (*self._variety(), record_of_row)]
        order = np.lexsort(keys)
        rows = np.sort(rows[order[np.any([np.diff(k[order], prepend=-2) for k in keys], axis=0)]])
        records = record_of_row[rows]
        return rows[np.arange(len(rows)) - np.searchsorted(records, records) < _MOST_VALUES]

    def _combinations(self, left: Rows, right: Rows) -> tuple[Integers, Rows, Rows]:
        """Return each pair's number, once for each combination of its rows, and those rows."""
        if not self._has_aliases:
            pairs = np.flatnonzero(self._is_filled.take(left) & self._is_filled.take(right))
            a, b = left[pairs], right[pairs]
            return (pairs, a, b) if self._is_flat else (pairs, self._row_of(a), self._row_of(b))
        widths = self._starts[right + 1] - self._starts[right]
        counts = (self._starts[left + 1] - self._starts[left]) * widths
        pairs = np.repeat(np.arange(len(left)), counts)
        i, j = np.divmod(np.arange(len(pairs)) - (np.cumsum(counts) - counts)[pairs], widths[pairs])
        return pairs, self._row_of(left[pairs], i), self._row_of(right[pairs], j)

    def _row_of(self, records: Rows, place: Integers | int = 0) -> Rows:
        return np.asarray(self._rows[self._starts[records] + place])


def best_of(pairs: Integers, merit: NDArray[np.float32]) -> Integers:
    """Return, for each number in `pairs`, its first place with the highest merit."""
    order = np.lexsort((-merit, pairs))
    return np.asarray(order[np.diff(pairs[order], prepend=-1) != 0])


def spread(features: Columns, pairs: Integers, count: int) -> Columns:
    """Return features of some pairs as features of all `count`."""
    matrix = np.full((len(features), count), np.nan, np.float32)
    for row, values in zip(matrix, features.values(), strict=True):
        row[pairs if len(pairs) < count else slice(None)] = values
    return dict(zip(features, matrix, strict=True))
