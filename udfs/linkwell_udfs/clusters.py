"""Clusters as the resolver grows them: their records, their marks, and the pairs between them."""

from typing import NamedTuple

import numpy as np

from linkwell_udfs.arrays import Flags, Floats, Integers, Rows
from linkwell_udfs.components import root
from linkwell_udfs.jit import kernel, leaf
from linkwell_udfs.ranks import CONFLICT, IDENTIFIER, LINKED, OVERRIDE, RIVAL

# Scores are summed as integers, so that the order of the sum cannot decide between two rivals.
ONE = 1 << 40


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


class Lists(NamedTuple):
    """A linked list of items for each cluster."""

    first: Integers
    next: Integers


class State(NamedTuple):
    """Clusters are known by their roots in `parent`."""

    parent: Integers
    size: Integers
    marks: Lists
    ends: Lists
    """Pair `p` has the ends `2p` and `2p + 1`."""
    degree: Integers
    total: Integers
    compared: Integers
    """How many pairs each stands for: 0 once it is folded into a parallel one."""
    bars: Integers
    twin: Integers
    """The next in the ring of pairs that were folded into one."""


def singletons(records: int, pairs: Pairs, marks: Marks) -> State:
    """Return the state in which each record is a cluster of its own."""
    ends = np.column_stack([pairs.left, pairs.right]).ravel()
    return State(
        np.arange(records),
        np.ones(records, np.int64),
        _lists(records, marks.record),
        _lists(records, ends),
        np.bincount(ends, minlength=records),
        np.round(pairs.score * ONE).astype(np.int64),
        np.ones(len(pairs.left), np.int64),
        pairs.bars.copy(),
        np.arange(len(pairs.left)),
    )


@kernel
def _lists(records: int, owners: Rows) -> Lists:
    lists = Lists(np.full(records, -1), np.full(len(owners), -1))
    for item, owner in enumerate(owners):
        lists.next[item], lists.first[owner] = lists.first[owner], item
    return lists


@leaf
def clusters_at(state: State, pairs: Pairs, end: int) -> tuple[int, int]:
    """Return the cluster at one end of a pair, and that at the other."""
    a, b = root(state.parent, pairs.left[end // 2]), root(state.parent, pairs.right[end // 2])
    return (b, a) if end % 2 else (a, b)


@leaf
def obstacle_between(state: State, marks: Marks, a: int, b: int, rule: int) -> int:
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
def fold(state: State, pairs: Pairs, a: int, b: int) -> int:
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
def merge(state: State, marks: Marks, a: int, b: int) -> None:
    """Make one cluster of two, with the pairs and the distinct marks of both."""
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
