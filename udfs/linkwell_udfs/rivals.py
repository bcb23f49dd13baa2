"""Features of a pair that come from its records' other candidates."""

from typing import NamedTuple

import numpy as np

from linkwell_udfs.arrays import Columns, Features, Flags, Floats, Integers, Rows
from linkwell_udfs.jit import kernel, leaf
from linkwell_udfs.model import probability
from linkwell_udfs.ranks import FLOOR

_ROUNDS = 4
_HUB = 8
_SHARED = (
    "shared_partners",  # the expected number of records that match both
    "best_path",  # the weaker step of the best path over a third record
    "worst_witness",  # the lowest score that a sure partner of one has with the other
    "displaced",  # how surely they have different partners in one unique source
)


class _Graph(NamedTuple):
    """Record `r` has the places `starts[r]` to `starts[r + 1]`, sorted by source and partner."""

    starts: Integers
    keys: Integers
    log_odds: Floats
    belief: Floats


def rival_features(
    left: Rows, right: Rows, log_odds: Floats, strength: Floats, sources: Rows, is_unique: Flags
) -> tuple[Integers, Columns]:
    """Return the places of the pairs above `FLOOR`, and their features.

    `strength` is a pair's log-odds as a rival or witness of others, after all that is known of
    it. `sources` has each record's source, and `is_unique` says of each source whether it has one
    record per entity.
    """
    count = len(left)
    record, partner = np.r_[left, right], np.r_[right, left]
    keys = sources[partner].astype(np.int64) << 32 | partner
    side = record.astype(np.int64) * len(is_unique) + sources[partner]
    order = np.argsort(side * len(sources) + partner)
    place = np.empty(2 * count, np.int64)
    place[order] = np.arange(2 * count)
    record, keys, both = record[order], keys[order], np.r_[strength, strength][order]
    mirror = place[(order + count) % max(1, 2 * count)]

    # Seen from one record, a pair's rivals are that record's other pairs with the same source.
    is_new = np.diff(side[order], prepend=-1) != 0
    group = np.cumsum(is_new) - 1
    counts = both > FLOOR
    exclusive = is_unique[keys >> 32]
    crowding = _crowding(np.exp(np.minimum(both, 25)) * counts, group, mirror, exclusive)
    crowding += crowding[mirror]
    belief = probability(both - crowding) * counts
    best_rival = _best_other(both, np.append(np.flatnonzero(is_new), len(both)))
    others = np.bincount(record, belief, len(sources))[record] - belief

    pairs = np.flatnonzero(log_odds > FLOOR)
    ours, theirs = place[pairs], place[pairs + count]
    starts = np.searchsorted(record, np.arange(len(sources) + 1))
    shared = np.empty((len(_SHARED), len(pairs)), np.float32)
    graph = _Graph(starts, keys, both, belief)
    _share(graph, left[pairs], right[pairs], sources, is_unique, shared)
    fewer, more = np.sort([others[ours], others[theirs]], axis=0)
    features = {
        "pair": log_odds[pairs],
        "normalised": log_odds[pairs] - crowding[ours],
        "unique_sides": exclusive[ours].astype(np.int8) + exclusive[theirs],
        "least_margin": log_odds[pairs] - np.maximum(best_rival[ours], best_rival[theirs]),
        "greatest_margin": log_odds[pairs] - np.minimum(best_rival[ours], best_rival[theirs]),
        "fewer_partners": fewer,
        "more_partners": more,
        "shared_of_fewer": shared[0] / (fewer + 0.5),
        "shared_of_more": shared[0] / (more + 0.5),
        **dict(zip(_SHARED, shared, strict=True)),
    }
    return pairs, {name: values.astype(np.float32) for name, values in features.items()}


def _crowding(odds: Floats, group: Integers, mirror: Integers, exclusive: Flags) -> Floats:
    """Return the log-odds that rivals take from each pair, by belief propagation.

    A rival that has a better partner elsewhere takes little, which is the second-best rule.
    """
    rivalry = np.zeros(len(odds))
    for _ in range(_ROUNDS if exclusive.any() else 0):
        claims = odds / (1 + rivalry[mirror])
        rivalry = np.maximum(np.bincount(group, claims)[group] - claims, 0) * exclusive
    return np.log1p(rivalry)


@kernel
def _best_other(values: Floats, starts: Integers) -> Floats:
    """Return, for each value, the highest other one of its group, or `FLOOR`."""
    others = np.empty(len(values))
    for group in range(len(starts) - 1):
        best = second = FLOOR
        for value in values[starts[group] : starts[group + 1]]:
            best, second = max(best, value), max(second, min(best, value))
        for place in range(starts[group], starts[group + 1]):
            others[place] = second if values[place] >= best else best
    return others


@leaf
def _share(
    graph: _Graph, left: Rows, right: Rows, sources: Rows, is_unique: Flags, out: Features
) -> None:
    starts, keys, belief = graph.starts, graph.keys, graph.belief
    for pair in range(len(left)):
        a, b = left[pair], right[pair]
        if starts[a + 1] - starts[a] > starts[b + 1] - starts[b]:
            a, b = b, a
        shared, path, witness, displaced = 0.0, FLOOR, np.nan, 0.0
        theirs, bc = keys[starts[b] : starts[b + 1]], starts[b]
        for ac in range(starts[a], starts[a + 1]):
            # Both lists are sorted. Only in a hub's is a search quicker than reading on.
            if len(theirs) > _HUB * (starts[a + 1] - starts[a]):
                bc = starts[b] + np.searchsorted(theirs, keys[ac])
            while bc < starts[b + 1] and keys[bc] < keys[ac]:
                bc += 1
            if bc < starts[b + 1] and keys[bc] == keys[ac]:
                weaker = min(graph.log_odds[ac], graph.log_odds[bc])
                shared += belief[ac] * belief[bc]
                path = max(path, weaker)
                if max(belief[ac], belief[bc]) > 0.8:
                    witness = np.fmin(witness, weaker)
            source = keys[ac] >> 32
            if belief[ac] > displaced and is_unique[source] and source != sources[b]:
                bd = starts[b] + np.searchsorted(theirs, source << 32)
                while bd < starts[b + 1] and keys[bd] >> 32 == source:
                    if keys[bd] != keys[ac] and source != sources[a]:
                        displaced = max(displaced, belief[ac] * belief[bd])
                    bd += 1
        out[0, pair], out[1, pair], out[2, pair], out[3, pair] = shared, path, witness, displaced
