"""The method `hash`: the keys of a plan, looked up in hash tables that this process holds."""

import numpy as np
import pyarrow as pa

from linkwell.metric.in_memory import store_hits
from linkwell.metric.plans import Key
from linkwell.metric.search import Hits
from linkwell.metric.workspace import Side, Workspace
from linkwell.warehouses.local import in_parallel
from linkwell_udfs.arrays import Integers
from linkwell_udfs.metrics import RecordMetric
from linkwell_udfs.metrics.pieces import MIXER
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
    sides = filter(None, (left, right))
    coded = _Coded(pa.concat_tables(work.values(side, len(metric.measures)) for side in sides))
    signatures = metric.signatures(coded.columns, within)
    others = _batches(left.count if right else 0, len(coded.records))

    def table_of(key: Key) -> HashTable:
        entries = np.concatenate([coded.entries(key, rows, is_left=False) for rows in others])
        return HashTable(entries, signatures)

    tables = list(in_parallel(table_of, keys))

    def find(rows: Integers) -> Hits:
        found = []
        for key, table in zip(keys, tables, strict=True):
            room = _HELD_PAIRS // len(tables) if len(rows) > 1 else None
            pairs = table.pairs(coded.entries(key, rows, is_left=True), room)
            if pairs is None:
                return Hits.of(map(find, np.array_split(rows, 2)))
            found.append(pairs)
        pairs = np.sort(np.concatenate(found))
        a, b = np.divmod(pairs[np.diff(pairs, prepend=-1) != 0], 1 << 32)
        is_open = (a < b) & signatures.take(a).are_near(signatures.take(b))
        a, b = a[is_open], b[is_open]
        distances = metric.between(coded.values(a), coded.values(b))
        is_near = distances <= within
        return Hits(a[is_near], b[is_near], distances[is_near], len(distances))

    return store_hits(work, coded.records[: left.count], coded.records, find, _BATCH, links_each)


class _Coded:
    """The records of both sides, one after the other. Equal values have equal codes."""

    def __init__(self, rows: pa.Table) -> None:
        self.records = rows["record"].to_numpy()
        self.columns = list(in_parallel(_encoded, rows.columns[1:]))

    def values(self, rows: Integers) -> list[pa.Array]:
        return [column.take(rows) for column in self.columns]

    def entries(self, key: Key, rows: Integers, *, is_left: bool) -> Integers:
        keys = np.zeros(len(rows), np.int64)
        for field in key.equal:
            keys = (keys + self.columns[field].indices.to_numpy().take(rows)) * MIXER
        if key.cut:
            values = self.columns[key.cut.field].take(rows).dictionary_decode()
            places, pieces = key.cut.cutter(values, is_left)
            rows, keys = rows[places], (keys[places] + (pieces ^ pieces >> 29)) * MIXER
        return packed(keys, rows)


def _batches(first: int, end: int) -> list[Integers]:
    return np.split(np.arange(first, end), range(_BATCH, end - first, _BATCH))


def _encoded(texts: pa.ChunkedArray) -> pa.DictionaryArray:
    """Return a field's distinct values, and each record's place among them."""
    texts = texts.cast(pa.large_string()) if texts.nbytes >= 1 << 31 else texts
    return texts.dictionary_encode().combine_chunks()
