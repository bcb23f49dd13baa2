"""The pairs that the condition of `--where` allows. Without one, that is all of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from linkwell.errors import DatabaseError, LinkwellError
from linkwell.metric.samples import MEASURED, Sample
from linkwell.metric.workspace import LINKS, Side
from linkwell_udfs.arrays import Flags


@dataclass
class Allowed:
    """A condition on the two sides of a sample."""

    sample: Sample
    condition: str | None
    is_self: bool

    def check(self) -> None:
        """Let the database refuse the condition, before any work."""
        try:
            self._count(LINKS.empty_table())
        except DatabaseError as error:
            raise LinkwellError(f"--where: {error}") from error

    def of(self, links: str) -> str:
        """Return the links that are allowed."""
        return self._relation("allowed", self.sample.left, links=links) if self.condition else links

    def pairs(self, left: Side) -> str:
        """Return all allowed pairs of some left records."""
        return self._relation("allowed_pairs", left, is_self=self.is_self)

    def sampled(self, chosen: Flags) -> tuple[int, int]:
        """Return how many pairs these cells of the sample's distances are, and how many allowed."""
        left, right = (
            rows["record"].to_numpy()[places]
            for rows, places in zip(self.sample.rows, np.nonzero(chosen), strict=True)
        )
        pairs = pa.table([left, right, np.zeros(len(left))], schema=LINKS)
        pairs = pairs.filter(left != right) if self.is_self else pairs
        return len(pairs), self._count(pairs)

    @cached_property
    def share(self) -> float:
        """The share of all pairs that are allowed. It is never quite 0."""
        if not self.condition:
            return 1
        shape = [len(rows[:MEASURED]) for rows in self.sample.rows]
        pairs, allowed = self.sampled(np.ones(shape, bool))
        return (allowed + 1) / (pairs + 1)

    def _count(self, pairs: pa.Table) -> int:
        work = self.sample.work
        return work.count(self.of(work.write(pairs))) if self.condition else len(pairs)

    def _relation(self, template: str, left: Side, **context: object) -> str:
        sides = {"left": left.table, "right": self.sample.right.table}
        return self.sample.work.relation(template, condition=self.condition, **sides, **context)
