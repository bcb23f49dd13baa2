"""Planning the keys of `partition` and `hash`, so that no near pair escapes them all.

Take a field. A pair either has it equal, which can go into a key, or differs in it, which uses up
some of the distance. Ask the same of both cases with the next field, and once the distance is used
up all other fields must be equal. Every tree of such cases gives a complete set of keys. A field
that differs can still add to a key, through pieces of its value. A sample says which tree is
cheapest, so a poor sample costs time and never a pair.
"""

import dataclasses
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from linkwell.metric.samples import Sample
from linkwell_udfs.arrays import Integers
from linkwell_udfs.metrics.pieces import Cutter, spread

_NOISE = 10
"""So few sampled pairs tell nothing."""
_MOST_CASES = 400
_MOST_TO_MERGE = 30
_FEW_VALUES = 100
_HELD_CUTS = 64
_FEW_PAIRS = 30_000


class Prices(NamedTuple):
    """Nanoseconds of processor time. Only their rough proportions matter."""

    key: float
    row: float
    piece: float
    candidate: float
    crossed: float
    """A candidate of the empty key."""
    fetched_value: float
    sorted_row: float = np.inf
    sorted_candidate: float = 0
    """Once both sides are sorted by key, the records of a block are in the processor's cache."""


PRICES = {
    "partition": Prices(5e6, 70, 90, 15, 7, 130, sorted_row=80, sorted_candidate=4),
    "hash": Prices(5e5, 35, 45, 0.5, 0.5, 40),
}


class Cut(NamedTuple):
    """A field whose values must share a piece."""

    field: int
    cutter: Cutter


@dataclasses.dataclass(frozen=True)
class Key:
    """What the records of a pair must have in common to meet in one equi-join."""

    equal: frozenset[int]
    cut: Cut | None = None
    is_sorted: bool = dataclasses.field(default=False, compare=False)
    """Whether its blocks are so large that sorting both sides first pays."""

    def covers(self, other: "Key") -> bool:
        """Whether this key finds every pair that the other finds."""
        shares_piece = self.cut in (None, other.cut) or self.cut.field in other.equal
        return shares_piece and self.equal <= other.equal


class Plan(NamedTuple):
    """Keys that together find every pair, and their estimated cost in nanoseconds."""

    keys: list[Key]
    cost: float


class Planner:
    """Finds a cheap plan for one distance."""

    def __init__(self, sample: Sample, within: float, method: str) -> None:
        self._prices = PRICES[method]
        self._sample, self._metric = sample, sample.metric
        self._within = float(self._metric.loosened(within))
        self._signatures = [self._metric.signatures(side, within) for side in sample.values]
        self._counts = (sample.left.count, sample.right.count)
        self._least = self._prices.key + self._prices.row * sum(self._counts)
        self._cases = 0
        self._costs = cache(self._estimate)
        self._cuts = cache(self._offered_cuts)
        self._pieces = lru_cache(_HELD_CUTS)(
            lambda cut, side: cut.cutter(sample.values[side][cut.field], side == 0)
        )

    def plan(self, ceiling: float = np.inf) -> list[Key] | None:
        """Return the keys of the cheapest plan found, unless it costs more than the ceiling."""
        plan = self._cover(frozenset(), frozenset(), self._within, ceiling)
        if plan is None:
            return None
        costs = {key: self._costs(key) for key in self._merged(plan.keys)}
        return [Key(k.equal, k.cut, ordered < plain) for k, (plain, ordered) in costs.items()]

    def right_entries(self, keys: list[Key]) -> float:
        """Estimate how many keys all right records have together."""
        sampled = sum(len(self._keys(key, 1)[0]) for key in keys)
        return sampled / len(self._sample.rows[1]) * self._counts[1]

    def _cover(
        self, equal: frozenset[int], differing: frozenset[int], rest: float, ceiling: float
    ) -> Plan | None:
        """Plan for the pairs that are equal in some fields, differ in others, and have `rest`."""
        if ceiling <= self._least:
            return None
        self._cases += 1
        weights = self._metric.weights
        unasked = {f for f, m in enumerate(self._metric.measures) if m.step} - equal - differing
        equal |= {field for field in unasked if weights[field] > rest}
        unasked -= equal
        best = Plan([Key(equal)], self._cost(Key(equal)))
        if best.cost > 2 * self._least and unasked and self._cases < _MOST_CASES:
            field = min(sorted(unasked), key=lambda field: self._cost(Key(equal | {field})))
            limit = min(ceiling, best.cost)
            # The dearer case goes first, so that a hopeless tree is given up at once.
            dear = self._cover(
                equal, differing | {field}, rest - weights[field], limit - self._least
            )
            cheap = dear and self._cover(equal | {field}, differing, rest, limit - dear.cost)
            if dear and cheap:
                best = Plan(dear.keys + cheap.keys, dear.cost + cheap.cost)
        for cut, overhead in self._cuts_for(equal, differing, rest):
            if overhead < min(ceiling, best.cost) and self._cases < _MOST_CASES:
                key = Key(equal, cut)
                best = min(best, Plan([key], self._cost(key)), key=lambda plan: plan.cost)
        return best if best.cost < ceiling else None

    def _cuts_for(
        self, equal: frozenset[int], differing: frozenset[int], rest: float
    ) -> Iterator[tuple[Cut, float]]:
        for field, weight in enumerate(self._metric.weights):
            if field not in equal:
                reach = rest / weight + (field in differing)
                yield from self._cuts(
                    field, int(reach) if self._metric.measures[field].step else reach
                )

    def _offered_cuts(self, field: int, reach: float) -> list[tuple[Cut, float]]:
        """Return a field's cuts, each with what it costs before any pair is formed."""
        values = [side[field] for side in self._sample.values]
        offers = []
        for cutter in self._metric.measures[field].cutters(reach, values[1]):
            few = values[0][:_FEW_VALUES]
            pieces = len(cutter(few, False)[0]) / len(few) * sum(self._counts)
            offers.append(
                (
                    Cut(field, cutter),
                    self._least + 2 * self._prices.key + self._prices.piece * pieces,
                )
            )
        return sorted(offers, key=lambda offer: offer[1])

    def _cost(self, key: Key) -> float:
        return min(self._costs(key))

    def _estimate(self, key: Key) -> tuple[float, float]:
        """Return what an equi-join costs on the rows as they are, and on sorted ones."""
        (left_rows, left), (right_rows, right) = (self._keys(key, side) for side in (0, 1))
        sizes = [len(bits) for bits, _ in self._signatures]
        rows = np.dot([len(left) / sizes[0], len(right) / sizes[1]], self._counts)
        cost = self._least + (2 * self._prices.key + self._prices.piece * rows if key.cut else 0)
        firsts = np.searchsorted(right, left)
        partners = np.searchsorted(right, left, "right") - firsts
        # The pairs of the first few records stand for all.
        totals = np.cumsum(np.bincount(left_rows, partners))
        few = np.flatnonzero(left_rows <= np.searchsorted(totals, _FEW_PAIRS))
        owners, places = spread(firsts[few], firsts[few] + partners[few])
        candidates = totals[-1] * self._sample.pairs / (sizes[0] * sizes[1])
        cost += candidates * self._verifying(left_rows[few[owners]], right_rows[places])
        if not key.equal and not key.cut:
            return cost + self._prices.crossed * candidates, np.inf
        return (
            cost + self._prices.candidate * candidates,
            cost + self._prices.sorted_row * rows + self._prices.sorted_candidate * candidates,
        )

    def _verifying(self, left: Integers, right: Integers) -> float:
        """Return the mean cost of verifying these pairs. Links are free: every plan has them."""
        passed = np.unique((left << 32 | right)[self._may_link(left, right)])
        if len(passed) <= _NOISE:
            return 0
        some = passed[:: len(passed) // _FEW_VALUES + 1]
        in_vain = (self._sample.between(some >> 32, some & 0xFFFFFFFF) > self._within).mean()
        each = (
            self._prices.fetched_value * (len(self._metric.weights) + 2)
            + 5 * self._sample.nanoseconds
        )
        return float(each * in_vain * (len(passed) - _NOISE) / len(left))

    def _keys(self, key: Key, side: int) -> tuple[Integers, Integers]:
        """Return the rows and the sorted keys of one side's sample."""
        codes = self._sample.codes[side]
        keys = sum((codes[field] for field in key.equal), np.zeros_like(codes[0]))
        rows = np.arange(len(keys))
        if key.cut:
            rows, pieces = self._pieces(key.cut, side)
            keys = keys[rows] + pieces
        order = np.argsort(keys)
        return rows[order], keys[order]

    def _may_link(self, left: Integers, right: Integers) -> np.ndarray:
        return self._signatures[0].take(left).are_near(self._signatures[1].take(right))

    def _merged(self, keys: list[Key]) -> list[Key]:
        """Replace keys by what they have in common, for as long as that is cheaper."""

        def with_key(new: Key) -> Plan:
            kept = [new, *(key for key in keys if not new.covers(key))]
            return Plan(kept, sum(map(self._cost, kept)))

        for key in list(keys):
            if key in keys:
                keys = with_key(key).keys
        plan = with_key(keys[0])
        while 1 < len(keys) <= _MOST_TO_MERGE:
            merges = (with_key(Key(a.equal & b.equal)) for a, b in combinations(keys, 2))
            best = min(merges, key=lambda merge: merge.cost)
            if best.cost >= plan.cost:
                break
            plan, keys = best, best.keys
        return keys
