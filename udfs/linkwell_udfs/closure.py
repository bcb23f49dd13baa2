"""Pairs worth comparing once the first scores are in: records that likely matches connect.

They find the matches that blocking missed, and expose a chain whose ends are not alike.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from linkwell_udfs.arrays import Floats, Integers, Rows
from linkwell_udfs.components import components
from linkwell_udfs.deciding import Identities
from linkwell_udfs.model import source_pair

CONNECTED = pa.schema({"left_record": pa.int64(), "right_record": pa.int64()})
LIKELY = -1.0
"""The log-odds above which a pair connects its records."""

_BEST_PARTNERS = 4
_STRANGERS = 8


def connected_pairs(left: Rows, right: Rows, log_odds: Floats) -> tuple[Rows, Rows]:
    """Return distinct pairs, lower row first, with a bounded number for each record.

    Each record meets the best partners of its best partners, and the next few records of its
    component. Rows are in the order of a hash, so those are a fair sample of it.
    """
    record, partner = np.r_[left, right].astype(np.int64), np.r_[right, left].astype(np.int64)
    order = np.lexsort((partner, -np.r_[log_odds, log_odds], record))
    record, partner = record[order], partner[order]
    is_first = np.diff(record, prepend=-1) != 0
    members, places = record[is_first], np.cumsum(is_first) - 1
    ranks = np.arange(len(record)) - np.flatnonzero(is_first)[places]
    kept = ranks < _BEST_PARTNERS
    best = np.full((len(members), _BEST_PARTNERS), -1)
    best[places[kept], ranks[kept]] = partner[kept]
    second = best[np.searchsorted(members, partner[kept])].ravel()
    found = [(np.repeat(record[kept], _BEST_PARTNERS), second)]

    component = components(left, right)[members]
    order = np.argsort(component, kind="stable")
    members, component = members[order], component[order]
    for step in range(1, _STRANGERS + 1):
        same = component[step:] == component[:-step]
        found.append((members[:-step][same], members[step:][same]))

    one, other = (np.concatenate(side) for side in zip(*found, strict=True))
    # Sorting is several times as quick as `np.setdiff1d`. A known pair comes before its copies.
    wanted = _packed(one, other)[(other >= 0) & (one != other)]
    keys = np.sort(np.r_[_packed(left, right) << 1, wanted << 1 | 1])
    keys = keys[(np.diff(keys >> 1, prepend=-1) != 0) & (keys & 1 == 1)] >> 1
    return (keys >> 31).astype(np.int32), (keys & (1 << 31) - 1).astype(np.int32)


def unscored_pairs(
    left: Rows, right: Rows, log_odds: Floats, sources: Rows, linked: Sequence[int]
) -> tuple[Rows, Rows]:
    """Return the pairs that the likely ones of these connect, and that are not among them.

    `sources` has each record's source, and `linked` the `source_pair` of those that are compared.
    """
    likely = log_odds > LIKELY
    one, other = connected_pairs(left[likely], right[likely], log_odds[likely])
    is_new = np.isin(source_pair(sources[one], sources[other]), linked)
    is_new &= ~np.isin(_packed(one, other), _packed(left, right))
    return one[is_new], other[is_new]


def _packed(one: Rows, other: Rows) -> Integers:
    """Return one number for each unordered pair of rows."""
    return np.asarray(np.minimum(one, other).astype(np.int64) << 31 | np.maximum(one, other))


def connected(records: Identities, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
    """The kernel of `connected_pairs`, over whole components of likely pairs."""
    sides = connected_pairs(left, right, pairs["log_odds"].to_numpy().astype(np.float64))
    return pa.table([records.keys[side] for side in sides], schema=CONNECTED)
