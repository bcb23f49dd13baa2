"""The method `hash`: the keys of a plan, looked up in hash tables that this process holds."""

from functools import partial

import numpy as np
import pyarrow as pa

from linkwell.metric.in_memory import store_hits
from linkwell.metric.plans import Key
from linkwell.metric.search import Hits
from linkwell.metric.workspace import Side, Workspace
from linkwell.parallel import in_parallel
from linkwell_udfs.arrays import Integers
from linkwell_udfs.metrics import RecordMetric
from linkwell_udfs.metrics.pieces import MIXER
from linkwell_udfs.metrics.records import slices
from linkwell_udfs.metrics.tables import HashTable, packed

_BATCH = 1 << 16
_HELD_PAIRS = 1 << 21


def hash_join(
    work: Workspace,
    metric: RecordMetric,
    left: Side,
    right: Side | None,
    within: float,
    keys: list[Key],
    links_each: float,
) -> str:
    """Store the pairs within the distance. Without a right side, the earlier record is left."""
    sides = (work.values(side, len(metric.measures)) for side in (left, right) if side)
    rows = pa.concat_tables(sides, promote_options="permissive")
    records, columns = rows["record"].to_numpy(), list(in_parallel(_coded, rows.columns[1:]))
    del rows
    pa.default_memory_pool().release_unused()
    index = _Index(metric, within, columns, keys, left.count if right else 0)
    return store_hits(work, records[: left.count], records, index.find, _BATCH, links_each)


class _Index:
    """A table for each key, of the rows from `first` on. The left side's rows come before them."""

    def __init__(
        self,
        metric: RecordMetric,
        within: float,
        columns: list[pa.DictionaryArray],
        keys: list[Key],
        first: int,
    ) -> None:
        self._metric, self._within, self._columns = metric, within, columns
        self._signatures = metric.signatures(columns, within)
        self._tables = list(zip(keys, in_parallel(partial(self._table, first), keys), strict=True))

    def find(self, rows: range) -> Hits | None:
        """Return the later rows that are within the distance of these, or None if too many."""
        # One row cannot be split, so it gets the room that it needs.
        room = _HELD_PAIRS // len(self._tables) + 1 if len(rows) > 1 else None
        found = []
        for key, table in self._tables:
            pairs = table.pairs(self._keys(key, rows, is_left=True), room)
            if pairs is None:
                return None
            found.append(pairs)
        pairs = np.sort(np.concatenate(found))
        pairs = pairs[np.diff(pairs, prepend=-1) != 0]
        return Hits.of(self._verified(pairs[part]) for part in slices(len(pairs), _BATCH))

    def _verified(self, pairs: Integers) -> Hits:
        left, right = pairs >> 32, pairs & 0xFFFFFFFF
        is_open = self._signatures.take(left).are_near(self._signatures.take(right))
        is_open &= left < right
        left, right = left[is_open], right[is_open]
        values = ([column.take(side) for column in self._columns] for side in (left, right))
        distances = self._metric.between(*values, compiled=True)
        return Hits(left, right, distances, len(distances)).within(self._within)

    def _table(self, first: int, key: Key) -> HashTable:
        rows = range(first, len(self._columns[0]))
        batches = (rows[part] for part in slices(len(rows), _BATCH))
        entries = np.concatenate([self._keys(key, batch, is_left=False) for batch in batches])
        return HashTable(entries, self._signatures)

    def _keys(self, key: Key, rows: range, *, is_left: bool) -> Integers:
        part = slice(rows.start, rows.stop)
        places, keys = np.arange(len(rows)), np.zeros(len(rows), np.int64)
        for field in key.equal:
            keys += self._columns[field].indices[part].to_numpy()
            keys *= MIXER
        if key.cut:
            values = self._columns[key.cut.field][part].dictionary_decode()
            places, pieces = key.cut.cutter(values, is_left)
            keys = (keys[places] + (pieces ^ pieces >> 29)) * MIXER
        return packed(keys, places + rows.start)


def _coded(texts: pa.ChunkedArray) -> pa.DictionaryArray:
    """Return a field's distinct values, and each record's place among them."""
    texts = texts.cast(pa.large_string()) if texts.nbytes >= 1 << 31 else texts
    return texts.dictionary_encode().combine_chunks()
