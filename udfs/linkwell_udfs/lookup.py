"""Finding evenly spread 63-bit hashes in a sorted array, at about one cache miss each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from linkwell_udfs.arrays import Integers, Rows
from linkwell_udfs.jit import leaf, prefetch


class HashIndex(NamedTuple):
    """Sorted, distinct hashes, and where each value of their leading bits starts."""

    hashes: Integers
    starts: Rows
    shift: int


def index_hashes(hashes: Integers) -> HashIndex:
    """Index hashes that are sorted, distinct and not negative."""
    bits = len(hashes).bit_length()
    starts = np.zeros((1 << bits) + 1, np.int32)
    np.cumsum(np.bincount(hashes >> (63 - bits), minlength=1 << bits), out=starts[1:])
    return HashIndex(np.array(hashes), starts, 63 - bits)


def find(index: HashIndex, hashes: Integers) -> Rows:
    """Return the place of each hash in the index, or -1.

    >>> find(index_hashes(np.array([3, 7, 1 << 62])), np.array([7, 8, 1 << 62]))
    array([ 1, -1,  2], dtype=int32)
    """
    places = np.empty(len(hashes), np.int32)
    _find(index, np.array(hashes), places)
    return places


def row_finder(records: pa.ChunkedArray) -> Callable[[pa.ChunkedArray], Rows]:
    """Return a function from record keys to their places among these, once distinct and sorted."""
    keys = np.sort(records.to_numpy())
    index = index_hashes(keys[np.diff(keys, prepend=-1) != 0])
    return lambda wanted: find(index, wanted.to_numpy())


@leaf
def place_of(index: HashIndex, wanted: int) -> int:
    """Return the place of one hash in the index, or -1."""
    bucket = wanted >> index.shift
    for place in range(index.starts[bucket], index.starts[bucket + 1]):
        if index.hashes[place] == wanted:
            return place
    return -1


@leaf
def _find(index: HashIndex, hashes: Integers, places: Rows) -> None:
    last = len(hashes) - 1
    for row in range(len(hashes)):
        prefetch(index.starts, hashes[min(row + 16, last)] >> index.shift)
        prefetch(index.hashes, index.starts[hashes[min(row + 8, last)] >> index.shift])
        places[row] = place_of(index, hashes[row])
