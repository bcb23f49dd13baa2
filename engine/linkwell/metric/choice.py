"""How `auto` picks a complete method. All give the same links, so only time is at stake."""

from typing import NamedTuple

import numpy as np

from linkwell.metric.plans import PRICES, Key, Planner
from linkwell.metric.samples import Sample
from linkwell.warehouses.local import LocalWarehouse

# Nanoseconds of processor time.
_TRIFLE = 1e8
"""A scan below this is done before a plan would be."""
_LOADING_KERNELS = 5e8
_QUICK = 2 * _LOADING_KERNELS
"""A job below this is done before kernels would have made up for their loading."""
_LINK_IN_SQL = 500
_TREE_RECORD = 5000
_TREE_PAIR = 0.3
_TREE_COUNTED_PAIR = 15
_PAIR_BY_ITSELF = 100
_ROUTING_SHARE = 0.005
"""The share of all pairs that the tree measures on the way to its leaves."""
_ROUND_SHARE = 0.03
"""What a round for the nearest may cost, as a share of a scan. The tree costs about a tenth."""

_MOST_IN_MEMORY = 5_000_000
"""Records. The M-tree and the scan hold about a kilobyte for each."""
_MOST_HASHED_BYTES = 4e9
_ENTRY_BYTES, _RECORD_BYTES, _VALUE_BYTES = 17, 18, 8


class Choice(NamedTuple):
    """A complete method, with the keys of its plan if it has one."""

    method: str
    keys: list[Key] | None = None


def choose_within(sample: Sample, method: str, within: float, near: float) -> Choice:
    """Return the method for a threshold, which holds about the share `near` of all pairs."""
    if method in ("scan", "mtree"):
        return Choice(method)
    ceiling = np.inf
    if method == "auto" and _fits_in_memory(sample):
        if sample.scan_cost < _TRIFLE:
            return Choice("scan")
        ceiling = min(sample.scan_cost, _tree_cost(sample, within))
    quick = min(ceiling, _QUICK - _LINK_IN_SQL * near * sample.pairs)
    if method == "auto" and (choice := _planned(sample, "partition", within, quick)):
        return choice
    if choice := _planned(sample, method, within, ceiling - _LOADING_KERNELS):
        return choice
    # A pair by itself costs many times what it does in a block, as the scan measures it.
    alone = _PAIR_BY_ITSELF * len(sample.fields) + 2 * sample.nanoseconds
    return Choice(_scan_or_tree(sample, np.array([within]), 0.7 * sample.nanoseconds / alone))


def has_rounds(sample: Sample, method: str) -> bool:
    """Whether a search for the nearest starts with joins at growing radii."""
    is_dear = _ROUND_SHARE * sample.scan_cost > _TRIFLE or not _fits_in_memory(sample)
    return method in PRICES or (method == "auto" and is_dear)


def choose_round(sample: Sample, method: str, radius: float) -> Choice | None:
    """Return the method for one of those joins, unless it is too dear for what it may save."""
    has_rival = method == "auto" and _fits_in_memory(sample)
    return _planned(
        sample, method, radius, _ROUND_SHARE * sample.scan_cost if has_rival else np.inf
    )


def choose_nearest(sample: Sample, method: str) -> str:
    """Return the method for the nearest of the records that no round has settled."""
    if method not in ("auto", "hash"):
        return method
    if not _fits_in_memory(sample):
        return "partition"
    if sample.scan_cost < _QUICK + _TREE_RECORD * sample.right.count:
        return "scan"
    # The nearest of all records are much nearer than those of the sample, hence the leniency.
    return _scan_or_tree(sample, sample.distances.min(axis=1).astype(float), 0.2)


def _planned(sample: Sample, method: str, within: float, ceiling: float) -> Choice | None:
    room = _room_for_entries(sample) if method == "auto" else np.inf
    if method != "partition" and room > sample.right.count:
        planner = Planner(sample, within, "hash")
        if not (keys := planner.plan(ceiling)):
            return None
        if planner.right_entries(keys) < room:
            return Choice("hash", keys)
    keys = Planner(sample, within, "partition").plan(ceiling)
    return Choice("partition", keys) if keys else None


def _tree_cost(sample: Sample, within: float) -> float:
    if not sample.metric.edited:
        return np.inf
    each = _TREE_PAIR + _ROUTING_SHARE * sample.nanoseconds
    each += sample.share_signed(within) * _TREE_COUNTED_PAIR
    return _LOADING_KERNELS + sample.records * _TREE_RECORD + sample.pairs * each


def _scan_or_tree(sample: Sample, radii: np.ndarray, most_unbounded: float) -> str:
    if sample.scan_cost < _QUICK:
        return "scan"
    if sample.metric.edited and sample.share_unbounded(radii) > most_unbounded:
        return "scan"
    return "mtree"


def _fits_in_memory(sample: Sample) -> bool:
    return isinstance(sample.work.warehouse, LocalWarehouse) and sample.records <= _MOST_IN_MEMORY


def _room_for_entries(sample: Sample) -> float:
    """Large tables stay in their database. For large files, `partition` would need as much."""
    room = max(_MOST_HASHED_BYTES * _fits_in_memory(sample), 2 * sample.work.lent_bytes)
    each = _RECORD_BYTES + sum(_VALUE_BYTES + length for length in sample.lengths)
    return (room - each * sample.records) / _ENTRY_BYTES
