"""The one resolver: constrained average linkage (section 9 of the company paper).

Clusters merge along their best pair: by rule first, and among pairs that rest on the score alone,
by the mean score between the two clusters. With sources that have one record per entity, this is
the paper's mutual best match, followed by the second best.
"""

import heapq

import numpy as np

from linkwell_udfs.arrays import Flags, Integers
from linkwell_udfs.clusters import (
    ONE,
    Lists,
    Marks,
    Pairs,
    State,
    clusters_at,
    fold,
    merge,
    obstacle_between,
    singletons,
)
from linkwell_udfs.components import components, root
from linkwell_udfs.jit import kernel, leaf
from linkwell_udfs.ranks import CONFLICT, LINKED, MODEL, NO_BAR, THRESHOLD, TIE

# Between two parts of one entity, each record of the smaller is compared with about this many.
_PARTNERS = 8


def resolve(
    records: int, pairs: Pairs, marks: Marks, threshold: float
) -> tuple[Integers, Integers]:
    """Return each record's cluster, as its first record, and each pair's outcome."""
    least = round(threshold * ONE)
    asked = (pairs.rule < MODEL) | (np.round(pairs.score * ONE) >= least)
    # No cluster reaches beyond a component of those. Its pairs are quicker to read side by side.
    component = components(pairs.left[asked], pairs.right[asked], records)
    matters = component[pairs.left] == component[pairs.right]
    rows = np.flatnonzero(matters | pairs.is_likely | (pairs.bars < NO_BAR))
    rows = rows[np.argsort(component[pairs.left[rows]])]
    some = Pairs._make([*(values[rows] for values in pairs[:-1]), pairs.coverage])
    outcomes = np.full(len(pairs.left), THRESHOLD)
    clusters, outcomes[rows] = _resolve(records, some, marks, least, asked[rows])
    return clusters, outcomes


def _resolve(
    records: int, pairs: Pairs, marks: Marks, least: int, asked: Flags
) -> tuple[Integers, Integers]:
    state = singletons(records, pairs, marks)
    wanted = np.flatnonzero(asked)
    keys = _key(pairs.rule[wanted], state.total[wanted])
    order = np.lexsort((pairs.right[wanted], pairs.left[wanted], keys))
    outcomes = np.full(len(pairs.left), THRESHOLD)
    _agglomerate(state, pairs, marks, keys[order], wanted[order], least, outcomes)
    _explain(state, pairs, marks, np.flatnonzero(asked | pairs.is_likely), outcomes)
    outcomes[~asked & (outcomes == LINKED)] = THRESHOLD
    first = np.full(records, records)
    np.minimum.at(first, state.parent, np.arange(records))
    return first[state.parent], outcomes


def _key(rule: Integers, score: Integers) -> Integers:
    """Lower keys go first."""
    return rule * 2 * ONE + ONE - score


@kernel
def _agglomerate(
    state: State,
    pairs: Pairs,
    marks: Marks,
    keys: Integers,
    queue: Integers,
    least: int,
    outcomes: Integers,
) -> None:
    # A mean only falls as clusters grow, so a pair can wait under its old key until it is due.
    later = [(NO_BAR * 2 * ONE, -1)]
    # Equal keys leave the heap in the queue's order, which the order of the rows cannot change.
    places = np.empty(len(pairs.left), np.int64)
    for place, queued in enumerate(queue):
        places[queued] = place
    level = np.empty(len(queue), np.int64)
    tied = np.zeros(len(pairs.left), np.bool_)
    suitors = Lists(np.full(len(state.parent), -1), np.full(2 * len(pairs.left), -1))
    done = 0
    while done < len(queue) or len(later) > 1:
        key = min(keys[done], later[0][0]) if done < len(queue) else later[0][0]
        count = 0
        while later[0][0] == key or (done < len(queue) and keys[done] == key):
            if later[0][0] == key:
                pair = queue[heapq.heappop(later)[1]]
            else:
                pair, done = queue[done], done + 1
            now = _key_now(state, pairs, marks, pair, key, least)
            if now > key:
                heapq.heappush(later, (now, places[pair]))
            elif now == key:
                level[count], count = pair, count + 1
        if count > 1:
            _find_ties(state, pairs, marks, level[:count], suitors, tied)
        for pair in level[:count]:
            now = key if count == 1 else _key_now(state, pairs, marks, pair, key, least)
            if tied[pair]:
                outcomes[pair] = TIE
            elif now > key:
                heapq.heappush(later, (now, places[pair]))
            elif now == key:
                a, b = clusters_at(state, pairs, 2 * pair)
                merge(state, marks, a, b)


@leaf
def _key_now(state: State, pairs: Pairs, marks: Marks, pair: int, key: int, least: int) -> int:
    """Return the key under which a pair's clusters may merge, which is at least `key`, or -1."""
    a, b = clusters_at(state, pairs, 2 * pair)
    rule = pairs.rule[pair]
    if a == b or obstacle_between(state, marks, a, b, rule) != LINKED:
        return -1
    between = fold(state, pairs, a, b)
    if state.bars[between] <= rule:
        return -1
    if rule < MODEL:
        return key
    # Too few pairs between two clusters speak against them: the missing ones count as 0.
    smaller, larger = min(state.size[a], state.size[b]), max(state.size[a], state.size[b])
    expected = pairs.coverage * smaller * min(larger, _PARTNERS)
    mean = int(state.total[between] / max(state.compared[between], expected))
    return max(key, MODEL * 2 * ONE + ONE - mean) if mean >= least else -1


@leaf
def _find_ties(
    state: State, pairs: Pairs, marks: Marks, level: Integers, suitors: Lists, tied: Flags
) -> None:
    """Mark the pairs of one key that offer a cluster two partners which exclude each other."""
    for pair in level:
        for end in (2 * pair, 2 * pair + 1):
            own, partner = clusters_at(state, pairs, end)
            if state.marks.first[partner] < 0:
                continue
            rival, seen = suitors.first[own], 0
            while rival >= 0 and seen < 64:
                other = clusters_at(state, pairs, rival)[1]
                if other != partner and obstacle_between(
                    state, marks, partner, other, pairs.rule[pair]
                ):
                    if not tied[rival // 2]:
                        _tie_lesser(state, pairs, marks, own, partner, pairs.rule[pair], tied)
                    tied[pair] = tied[rival // 2] = True
                rival, seen = suitors.next[rival], seen + 1
            suitors.next[end], suitors.first[own] = suitors.first[own], end
    for pair in level:
        for own in clusters_at(state, pairs, 2 * pair):
            suitors.first[own] = -1


@leaf
def _tie_lesser(
    state: State, pairs: Pairs, marks: Marks, own: int, partner: int, rule: int, tied: Flags
) -> None:
    """A cluster that cannot choose between two partners must not settle for a worse third."""
    end = state.ends.first[own]
    while end >= 0:
        other = clusters_at(state, pairs, end)[1]
        if (
            other != own
            and other != partner
            and obstacle_between(state, marks, partner, other, rule)
        ):
            twin = state.twin[end // 2]
            tied[twin] = True
            while twin != end // 2:
                twin = state.twin[twin]
                tied[twin] = True
        end = state.ends.next[end]


@leaf
def _explain(
    state: State, pairs: Pairs, marks: Marks, wanted: Integers, outcomes: Integers
) -> None:
    """Point every record at its root, and say why each wanted pair has no link."""
    for record in range(len(state.parent)):
        state.parent[record] = root(state.parent, record)
    for pair in wanted:
        a, b = clusters_at(state, pairs, 2 * pair)
        rule = pairs.rule[pair]
        if a == b:
            outcomes[pair] = LINKED if pairs.bars[pair] > rule else CONFLICT
        elif pairs.bars[pair] <= rule:
            outcomes[pair] = CONFLICT
        elif outcomes[pair] != TIE:
            obstacle = obstacle_between(state, marks, a, b, rule)
            is_barred = state.bars[fold(state, pairs, a, b)] <= rule
            outcomes[pair] = obstacle or (CONFLICT if is_barred else THRESHOLD)
