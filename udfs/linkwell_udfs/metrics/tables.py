"""A hash table from keys to records, which gives only those whose signatures are near."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from linkwell_udfs.arrays import Integers
from linkwell_udfs.jit import leaf
from linkwell_udfs.metrics.kernels import bit_count
from linkwell_udfs.metrics.records import Signatures

_Places: TypeAlias = NDArray[np.uint32]
_LOWER = 0xFFFFFFFF


def packed(keys: Integers, rows: Integers) -> Integers:
    """Put each row in the lower half of its key. Keys that then agree cost a pair tried in vain."""
    return keys & ~_LOWER | rows


class HashTable:
    """Keys in order, so that the signatures of a block lie side by side in memory."""

    def __init__(self, entries: Integers, signatures: Signatures) -> None:
        """Take over `packed` keys. The signatures are by row, also for the rows that will probe."""
        entries.sort()
        self._entries, self._signatures = entries, signatures
        self._most = signatures.allowances.max()
        self._size = max(1, len(entries).bit_length() - 2)
        self._bits = np.empty(len(entries), np.int64)
        self._starts = np.zeros((1 << self._size) + 1, np.uint32)
        _fill(entries, signatures.bits, self._size, self._bits, self._starts)

    def pairs(self, probes: Integers, room: int | None) -> Integers | None:
        """Return a probe's row above an entry's, for each match. None if there is no room."""
        probes.sort()
        rows, buckets = probes & _LOWER, (probes >> 64 - self._size) + (1 << self._size - 1)
        # Outside the loop, many of these fetches wait for memory at once.
        firsts, ends = self._starts.take(buckets), self._starts.take(buckets + 1)
        bits, allowances = self._signatures.take(rows)
        found = np.empty(room or int((ends - firsts).sum()), np.int64)
        count = _probe(bits, allowances + self._most, firsts, ends, self._bits, found)
        if count < 0:
            return None
        own, others = probes.take(found[:count] >> 32), self._entries.take(found[:count] & _LOWER)
        return np.asarray((own << 32 | others & _LOWER)[(own ^ others) >> 32 == 0])


@leaf
def _fill(entries: Integers, bits: Integers, size: int, ordered: Integers, starts: _Places) -> None:
    for place in range(len(entries)):
        ordered[place] = bits[entries[place] & _LOWER]
        starts[(entries[place] >> 64 - size) + (1 << size - 1) + 1] += 1
    for bucket in range(1, len(starts)):
        starts[bucket] += starts[bucket - 1]


@leaf
def _probe(
    bits: Integers,
    flips: NDArray[np.int16],
    firsts: _Places,
    ends: _Places,
    others: Integers,
    found: Integers,
) -> int:
    count = 0
    for probe in range(len(bits)):
        own, most = bits[probe], flips[probe]
        # Unsigned places spare numba its test for a negative index.
        for place in range(np.uint64(firsts[probe]), np.uint64(ends[probe])):
            if bit_count(np.uint64(own ^ others[place])) <= most:
                if count == len(found):
                    return -1
                found[count] = probe << 32 | np.int64(place)
                count += 1
    return count
