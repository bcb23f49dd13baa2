"""Connected components, by union and find."""

import numpy as np

from linkwell_udfs.arrays import Integers, Rows
from linkwell_udfs.jit import leaf


def components(left: Rows, right: Rows, records: int = 0) -> Integers:
    """Return each record's component, as its first record.

    >>> components(*np.array([[0, 2, 4], [2, 3, 1]], np.int32))
    array([0, 1, 0, 0, 1])
    """
    parent = np.arange(max(records, _count(left, right)), dtype=np.int64)
    _unite(parent, left, right)
    return parent


def _count(left: Rows, right: Rows) -> int:
    return 1 + int(max(left.max(initial=-1), right.max(initial=-1)))


@leaf
def root(parent: Integers, record: int) -> int:
    """Return the record that stands for this one's set, halving the path to it."""
    at = np.int64(record)
    while parent[at] != at:
        parent[at] = parent[parent[at]]
        at = parent[at]
    return int(at)


@leaf
def _unite(parent: Integers, left: Rows, right: Rows) -> None:
    for pair in range(len(left)):
        a, b = root(parent, left[pair]), root(parent, right[pair])
        parent[max(a, b)] = min(a, b)
    for record in range(len(parent)):
        parent[record] = parent[parent[record]]
