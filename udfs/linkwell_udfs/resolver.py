"""The one resolver: constrained average linkage (section 9 of the company paper).

Clusters merge along their best pair: by rule first, and among pairs that rest on the score alone,
by the mean score between the two clusters. With sources that have one record per entity, this is
the paper's mutual best match, followed by the second best.
"""

import heapq
from typing import NamedTuple

import numpy as np

from linkwell_udfs.arrays import Flags, Floats, Integers, Rows
from linkwell_udfs.components import components, root
from linkwell_udfs.jit import kernel, leaf
from linkwell_udfs.ranks import (
    CONFLICT,
    IDENTIFIER,
    LINKED,
    MODEL,
    NO_BAR,
    OVERRIDE,
    RIVAL,
    THRESHOLD,
    TIE,
)

# Scores are summed as integers, so that the order of the sum cannot decide between two rivals.
_ONE = 1 << 40
# Between two parts of one entity, each record of the smaller is compared with about this many.
_PARTNERS = 8


class Pairs(NamedTuple):
    left: Rows
    right: Rows
    rule: Integers
    score: Floats
    bars: Integers
    """The strongest rule by which the two records may not be joined, or `NO_BAR`."""
    is_likely: Flags
    """Whether it looked like a match before its rivals were seen, and so deserves a reason."""
    coverage: float = 0.0
    """The share of an entity's pairs that blocking can be trusted to have proposed."""


class Marks(NamedTuple):
    """What records carry that an entity may have only one of.

    A key below `unique_keys` is a source with one record per entity; the others are identifiers.
    """

    record: Rows
    key: Integers
    value: Integers
    unique_keys: int


class _Lists(NamedTuple):
    """A linked list of items for each cluster."""

    first: Integers
    next: Integers


class _State(NamedTuple):
    parent: Integers
    size: Integers
    marks: _Lists
    ends: _Lists
    """Pair `p` has the ends `2p` and `2p + 1`."""
    degree: Integers
    total: Integers
    compared: Integers
    """How many pairs each stands for: 0 once it is folded into a parallel one."""
    bars: Integers
    twin: Integers
    """The next in the ring of pairs that were folded into one."""


def resolve(
    records: int, pairs: Pairs, marks: Marks, threshold: float
) -> tuple[Integers, Integers]:
    """Return each record's cluster, as its first record, and each pair's outcome."""
    least = round(threshold * _ONE)
    asked = (pairs.rule < MODEL) | (np.round(pairs.score * _ONE) >= least)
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
    ends = np.column_stack([pairs.left, pairs.right]).ravel()
    state = _State(
        np.arange(records),
        np.ones(records, np.int64),
        _lists(records, marks.record),
        _lists(records, ends),
        np.bincount(ends, minlength=records),
        np.round(pairs.score * _ONE).astype(np.int64),
        np.ones(len(pairs.left), np.int64),
        pairs.bars.copy(),
        np.arange(len(pairs.left)),
    )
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
    return rule * 2 * _ONE + _ONE - score


@kernel
def _lists(records: int, owners: Rows) -> _Lists:
    lists = _Lists(np.full(records, -1), np.full(len(owners), -1))
    for item, owner in enumerate(owners):
        lists.next[item], lists.first[owner] = lists.first[owner], item
    return lists


@kernel
def _agglomerate(
    state: _State,
    pairs: Pairs,
    marks: Marks,
    keys: Integers,
    queue: Integers,
    least: int,
    outcomes: Integers,
) -> None:
    # A mean only falls as clusters grow, so a pair can wait under its old key until it is due.
    later = [(NO_BAR * 2 * _ONE, -1)]
    # Equal keys leave the heap in the queue's order, which the order of the rows cannot change.
    places = np.empty(len(pairs.left), np.int64)
    for place, queued in enumerate(queue):
        places[queued] = place
    level = np.empty(len(queue), np.int64)
    tied = np.zeros(len(pairs.left), np.bool_)
    suitors = _Lists(np.full(len(state.parent), -1), np.full(2 * len(pairs.left), -1))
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
                _merge(
                    state,
                    marks,
                    root(state.parent, pairs.left[pair]),
                    root(state.parent, pairs.right[pair]),
                )


@leaf
def _key_now(state: _State, pairs: Pairs, marks: Marks, pair: int, key: int, least: int) -> int:
    """Return the key under which a pair's clusters may merge, which is at least `key`, or -1."""
    a, b = root(state.parent, pairs.left[pair]), root(state.parent, pairs.right[pair])
    rule = pairs.rule[pair]
    if a == b or _obstacle(state, marks, a, b, rule) != LINKED:
        return -1
    between = _fold(state, pairs, a, b)
    if state.bars[between] <= rule:
        return -1
    if rule < MODEL:
        return key
    # Too few pairs between two clusters speak against them: the missing ones count as 0.
    smaller, larger = min(state.size[a], state.size[b]), max(state.size[a], state.size[b])
    expected = pairs.coverage * smaller * min(larger, _PARTNERS)
    mean = int(state.total[between] / max(state.compared[between], expected))
    return max(key, MODEL * 2 * _ONE + _ONE - mean) if mean >= least else -1


@leaf
def _obstacle(state: _State, marks: Marks, a: int, b: int, rule: int) -> int:
    """Return why the clusters' marks keep them apart, or `LINKED`."""
    if rule == OVERRIDE:
        return LINKED
    both = agreeing = 0
    one = state.marks.first[a]
    while one >= 0:
        other = state.marks.first[b]
        while other >= 0:
            if marks.key[one] == marks.key[other]:
                if marks.key[one] < marks.unique_keys:
                    return RIVAL
                bit = 1 << (marks.key[one] - marks.unique_keys)
                both |= bit
                agreeing |= bit * (marks.value[one] == marks.value[other])
            other = state.marks.next[other]
        one = state.marks.next[one]
    # Identifiers go stale, so a link by identifier survives as many that differ as agree.
    allowed = max(1, _bits_set(agreeing)) if rule == IDENTIFIER else 0
    return CONFLICT if _bits_set(both & ~agreeing) > allowed else LINKED


@leaf
def _bits_set(bits: int) -> int:
    count = 0
    while bits:
        bits, count = bits & (bits - 1), count + 1
    return count


@leaf
def _fold(state: _State, pairs: Pairs, a: int, b: int) -> int:
    """Fold all pairs between two clusters into one and return it. Spent ends are unlinked."""
    if state.degree[a] > state.degree[b]:
        a, b = b, a
    kept, previous, end = -1, -1, state.ends.first[a]
    while end >= 0:
        pair = end // 2
        other = root(state.parent, pairs.left[pair] if end % 2 else pairs.right[pair])
        if other == b and state.compared[pair] and kept < 0:
            kept = pair
        elif other == b and state.compared[pair]:
            state.total[kept] += state.total[pair]
            state.compared[kept] += state.compared[pair]
            state.bars[kept] = min(state.bars[kept], state.bars[pair])
            state.compared[pair] = 0
            state.twin[kept], state.twin[pair] = state.twin[pair], state.twin[kept]
        if other == a or not state.compared[pair]:
            state.degree[a] -= 1
            if previous < 0:
                state.ends.first[a] = state.ends.next[end]
            else:
                state.ends.next[previous] = state.ends.next[end]
        else:
            previous = end
        end = state.ends.next[end]
    return kept


@leaf
def _find_ties(
    state: _State, pairs: Pairs, marks: Marks, level: Integers, suitors: _Lists, tied: Flags
) -> None:
    """Mark the pairs of one key that offer a cluster two partners which exclude each other."""
    for pair in level:
        for end in (2 * pair, 2 * pair + 1):
            own, partner = _clusters(state, pairs, end)
            if state.marks.first[partner] < 0:
                continue
            rival, seen = suitors.first[own], 0
            while rival >= 0 and seen < 64:
                other = _clusters(state, pairs, rival)[1]
                if other != partner and _obstacle(state, marks, partner, other, pairs.rule[pair]):
                    if not tied[rival // 2]:
                        _tie_lesser(state, pairs, marks, own, partner, pairs.rule[pair], tied)
                    tied[pair] = tied[rival // 2] = True
                rival, seen = suitors.next[rival], seen + 1
            suitors.next[end], suitors.first[own] = suitors.first[own], end
    for pair in level:
        for own in _clusters(state, pairs, 2 * pair):
            suitors.first[own] = -1


@leaf
def _tie_lesser(
    state: _State, pairs: Pairs, marks: Marks, own: int, partner: int, rule: int, tied: Flags
) -> None:
    """A cluster that cannot choose between two partners must not settle for a worse third."""
    end = state.ends.first[own]
    while end >= 0:
        other = _clusters(state, pairs, end)[1]
        if other != own and other != partner and _obstacle(state, marks, partner, other, rule):
            twin = state.twin[end // 2]
            tied[twin] = True
            while twin != end // 2:
                twin = state.twin[twin]
                tied[twin] = True
        end = state.ends.next[end]


@leaf
def _clusters(state: _State, pairs: Pairs, end: int) -> tuple[int, int]:
    a, b = root(state.parent, pairs.left[end // 2]), root(state.parent, pairs.right[end // 2])
    return (b, a) if end % 2 else (a, b)


@leaf
def _merge(state: _State, marks: Marks, a: int, b: int) -> None:
    if state.degree[a] < state.degree[b]:
        a, b = b, a
    state.parent[b] = a
    state.size[a] += state.size[b]
    state.degree[a] += state.degree[b]
    end = state.ends.first[b]
    while end >= 0:
        following = state.ends.next[end]
        state.ends.next[end], state.ends.first[a] = state.ends.first[a], end
        end = following
    mark = state.marks.first[b]
    while mark >= 0:
        following, known = state.marks.next[mark], state.marks.first[a]
        while known >= 0 and not (
            marks.key[known] == marks.key[mark] and marks.value[known] == marks.value[mark]
        ):
            known = state.marks.next[known]
        if known < 0:
            state.marks.next[mark], state.marks.first[a] = state.marks.first[a], mark
        mark = following


@leaf
def _explain(
    state: _State, pairs: Pairs, marks: Marks, wanted: Integers, outcomes: Integers
) -> None:
    """Point every record at its root, and say why each wanted pair has no link."""
    for record in range(len(state.parent)):
        state.parent[record] = root(state.parent, record)
    for pair in wanted:
        a, b = _clusters(state, pairs, 2 * pair)
        rule = pairs.rule[pair]
        if a == b:
            outcomes[pair] = LINKED if pairs.bars[pair] > rule else CONFLICT
        elif pairs.bars[pair] <= rule:
            outcomes[pair] = CONFLICT
        elif outcomes[pair] != TIE:
            obstacle = _obstacle(state, marks, a, b, rule)
            is_barred = state.bars[_fold(state, pairs, a, b)] <= rule
            outcomes[pair] = obstacle or (CONFLICT if is_barred else THRESHOLD)
