"""The join by distance: from one or two loaded sides to their links."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from linkwell.errors import LinkwellError
from linkwell.metric.allowed import Allowed
from linkwell.metric.choice import Choice, choose_nearest, choose_round, choose_within, has_rounds
from linkwell.metric.copies import Copies
from linkwell.metric.in_memory import join_in_memory
from linkwell.metric.incomplete import candidates
from linkwell.metric.partition import partition, verify
from linkwell.metric.request import Request
from linkwell.metric.samples import Sample
from linkwell.metric.workspace import LINKS, Side, Workspace

_PAIRS_ALWAYS_ALLOWED = 5_000_000
_PAIRS_PER_RECORD = 100
_FEWEST_HITS = 10
"""Fewer sampled pairs than this say too little to refuse a join on."""
_RARELY_ALLOWED = 0.003
"""Below this share it is quicker to measure every pair that the condition allows."""
_WIDENINGS = (2, 16)
"""How many times the expected need to fetch for each record, where a condition will drop some."""
_SHARES_OF_REACH = (0, 1 / 16, 1 / 8, 3 / 16, 5 / 16, 1 / 2, 1)
_ASK_FOR_FEWER = "Ask for fewer"
_OF_TIES = "Identical records, such as empty ones, all tie as the nearest. Leave them out"


@dataclass
class Join:
    """One join. Without a right side, the left is joined with itself."""

    work: Workspace
    request: Request
    left: Side
    right: Side | None = None
    condition: str | None = None
    method: str = field(init=False)
    """The method that was asked for, or the last that `auto` ran."""

    def __post_init__(self) -> None:
        self._asked = self.request.linker.method
        self._note("scan")
        self._metric = self.request.metric
        self._other = self.right or self.left
        self._sample = Sample(self.work, self._metric, self.left, self._other)
        self._allowed = Allowed(self._sample, self.condition, is_self=not self.right)

    def links(self) -> str:
        """Return a relation with `left_record`, `right_record` and `distance`."""
        within, nearest = self.request.within, self.request.nearest
        self._allowed.check()
        if not self._sample.pairs:
            return self.work.write(LINKS.empty_table())
        if not self.request.linker.is_complete:
            pairs = candidates(self.work, self.request, self.left, self.right)
            found = verify(self.work, self._metric, pairs, self.left, self._other, within=within)
            links = self._allowed.of(self._both_ways(found))
            links = self._ranked(links) if nearest else links
        elif within is None:
            links = self._nearest(nearest or 1)
        else:
            links = self._within(within)
        if self.right or not (self.condition or nearest):
            return links
        return self.work.relation("unordered", links=links, keeps_direction=bool(self.condition))

    def output(self) -> str:
        """Return a query for `left_id`, `right_id` and `distance`, in the order of the inputs."""
        sides = {"left": self.left.table, "right": self._other.table}
        return self.work.sql("output", links=self.links(), **sides)

    def _within(self, within: float) -> str:
        near = self._share_within(within)
        if near > self._allowed.share and self._asked in ("auto", "scan"):
            return self._measure_allowed(self.left, within=within)
        sample = self._sample_without_copies(self.left)
        choice = choose_within(sample, self._asked, within, near)
        found = self._run(choice, sample.left, self.right and sample.right, within, near)
        return self._allowed.of(
            self._both_ways(self._copies.restored(found, is_self=not self.right))
        )

    def _nearest(self, count: int) -> str:
        """Search ever wider, for the left records that do not have enough allowed partners yet.

        Each search finds all records up to some distance, so what it settles is final.
        """
        self._refuse_above_limit(self.left.count * min(count, self._other.count))
        self._share_within(0, _OF_TIES)
        pending, settled = self.left, []
        radii = self._radii() if has_rounds(self._sample, self._asked) else []
        # A record is its own nearest.
        counts = self._counts(count + (self.right is None))
        while pending.count:
            found = self._next_search(pending, radii, counts)
            if not found:
                settled.append(self._ranked(self._measure_allowed(pending, nearest=count)))
                break
            links = self._allowed.of(self._copies.restored(found, is_self=False, only=pending))
            if not counts and not self.condition:
                settled.append(self._ranked(links))
                break
            settled.append(self.work.store(self._ranked(links, only_full=True)))
            rest = self.work.select("pending", records=pending.table, settled=settled[-1])
            pending = self.work.side(rest)
        return self.work.relation("all_links", tables=settled)

    def _next_search(self, pending: Side, radii: list[float], counts: list[int]) -> str | None:
        """Use up a radius, while that pays, and then a number of records to fetch for each."""
        if self._allowed.share < _RARELY_ALLOWED:
            return None
        sample = self._sample_without_copies(pending)
        sides = (sample.left, sample.right)
        if radii and (choice := choose_round(sample, self._asked, radii[0])):
            near = float(np.mean(self._sample.distances <= radii[0]))
            return self._run(choice, *sides, radii.pop(0), near)
        radii.clear()
        if not counts or (method := choose_nearest(sample, self._asked)) == "partition":
            return None
        self._note(method)
        count = counts.pop(0)
        return join_in_memory(
            self.work, method, self._metric, *sides, nearest=count, links_each=count
        )

    def _counts(self, count: int) -> list[int]:
        """Return how many records to fetch, so that enough of them may be allowed."""
        if not self.condition:
            return [count]
        counts = (int(widening * count / self._allowed.share) for widening in _WIDENINGS)
        return [count for count in counts if count < self._other.count / 4]

    def _radii(self) -> list[float]:
        """Return radii up to the one that holds a thousandth of all pairs."""
        distances = self._sample.distances
        apart = distances[(distances > 0) & np.isfinite(distances)]
        radii = np.multiply(_SHARES_OF_REACH, np.quantile(apart, 0.001) if apart.size else 0)
        return list(map(float, np.unique(np.floor(radii) if self._metric.is_whole else radii)))

    def _run(
        self, choice: Choice, left: Side, right: Side | None, within: float, near: float
    ) -> str:
        """Store the pairs within the distance, which are about the share `near` of all."""
        self._note(choice.method)
        work, metric, links_each = self.work, self._metric, 1 + near * self._other.count
        if not choice.keys:
            return join_in_memory(
                work, choice.method, metric, left, right, within=within, links_each=links_each
            )
        if choice.method == "partition":
            return partition(work, metric, left, right, within, choice.keys)
        from linkwell.metric.hashing import hash_join

        return hash_join(work, metric, left, right, within, choice.keys, links_each)

    def _note(self, method: str) -> None:
        self.method = method if self._asked == "auto" else self._asked

    def _measure_allowed(
        self, left: Side, *, within: float | None = None, nearest: int | None = None
    ) -> str:
        """Let the database apply the condition first, and measure every pair that it allows."""
        pairs = self._allowed.pairs(left)
        return verify(
            self.work, self._metric, pairs, left, self._other, within=within, nearest=nearest
        )

    def _share_within(self, within: float, advice: str = _ASK_FOR_FEWER) -> float:
        """Refuse too many pairs, and return the share that is near, if there could be too many."""
        all_pairs = self._sample.pairs if self.right else (self._sample.pairs - self.left.count) / 2
        if all_pairs <= self._limit:
            return 0
        distances = self._sample.distances
        hits, allowed = self._allowed.sampled(distances <= within)
        if allowed >= _FEWEST_HITS:
            self._refuse_above_limit(allowed / distances.size * all_pairs, advice)
        return hits / distances.size if hits >= _FEWEST_HITS else 0

    def _refuse_above_limit(self, estimate: float, advice: str = _ASK_FOR_FEWER) -> None:
        if estimate > self._limit:
            share = min(1, estimate / self._sample.pairs * (1 if self.right else 2))
            raise LinkwellError(
                f"This join would give about {float(f'{estimate:.2g}'):,.0f} pairs, "
                f"{100 * share:.3g}% of all, and the limit is {self._limit:,}. {advice}, "
                "compare more fields, or raise the limit with --max-pairs."
            )

    @property
    def _limit(self) -> int:
        records = self.left.count + (self.right.count if self.right else 0)
        return self.request.max_pairs or max(_PAIRS_ALWAYS_ALLOWED, _PAIRS_PER_RECORD * records)

    @cached_property
    def _copies(self) -> Copies:
        return Copies(self._sample, is_self=not self.right, is_wanted=self._asked != "scan")

    def _sample_without_copies(self, left: Side) -> Sample:
        sides = self._copies.without(left, 0), self._copies.without(self._other, 1)
        is_same = sides == (self.left, self._other)
        return self._sample if is_same else Sample(self.work, self._metric, *sides)

    def _both_ways(self, links: str) -> str:
        if self.right or not (self.condition or self.request.nearest):
            return links
        return self.work.relation("both_ways", links=links)

    def _ranked(self, links: str, *, only_full: bool = False) -> str:
        count, is_self = self.request.nearest, not self.right
        return self.work.relation(
            "nearest", links=links, count=count, is_self=is_self, only_full=only_full
        )
