"""One queue of pairs, and the verdicts on them. The database is open only within each method."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypeAlias

from linkwell.errors import LinkwellError
from linkwell.evaluation.audit import Audit
from linkwell.explaining.records import Compared, find, side_by_side
from linkwell.overrides import Override, read_overrides, set_override
from linkwell.reviewing.differences import marked
from linkwell.reviewing.teaching import Pair, Teacher, Verdicts
from linkwell.run import Tables
from linkwell.state import State
from linkwell.summary import Summary
from linkwell.tabulation import counted

Queue: TypeAlias = Literal["teach", "audit"]

VERDICTS = {"same": True, "different": False, "unsure": None}
_AUDIT_SIZE = 5000


class _Step(NamedTuple):
    """What it takes to undo a verdict."""

    run: int
    pair: Pair
    verdict: str
    replaced: Override | None


class Reviewer:
    """Offers the pairs of a queue in order, and stores each verdict at once."""

    def __init__(self, opening: Callable[[], AbstractContextManager[Tables]], queue: Queue) -> None:
        self._opening, self.queue = opening, queue
        self._run, self._sample = 0, list[dict[str, Any]]()
        self._teacher: Teacher | None = None
        self._steps: list[_Step] = []
        with opening() as tables:
            State(tables.warehouse).migrate()

    @property
    def judged(self) -> int:
        """How many verdicts this reviewer has stored and not taken back."""
        return len(self._steps)

    def current(self) -> dict[str, Any]:
        """Return what the page shows: the next `pair`, if any, and the progress so far."""
        with self._opening() as tables:
            return self._view(tables)

    def judge(self, pair: Pair, verdict: str) -> dict[str, Any]:
        """Store a verdict on the pair that is on offer, and return the next view."""
        with self._opening() as tables:
            if pair != self._next(tables, self._verdicts(tables)):
                raise StaleError("This pair was judged elsewhere, or a build has replaced it.")
            warehouse = tables.warehouse
            earlier = (o for o in read_overrides(warehouse) if {*o[:2]} == {*pair})
            step = _Step(self._run, pair, verdict, next(earlier, None))
            with warehouse.transaction():
                if verdict != "unsure":
                    reason = f"review of run {self._run}" + " (audit)" * (self.queue == "audit")
                    set_override(warehouse, *pair, VERDICTS[verdict], reason)
                self._store(tables, step, verdict)
            self._steps.append(step)
            return self._view(tables)

    def undo(self) -> dict[str, Any]:
        """Take back this reviewer's last verdict, and return the view with its pair again."""
        with self._opening() as tables:
            if self._steps:
                step = self._steps[-1]
                with tables.warehouse.transaction():
                    if step.verdict != "unsure":
                        set_override(tables.warehouse, *(step.replaced or (*step.pair, None, None)))
                    self._store(tables, step, None)
                self._steps.pop()
            return self._view(tables)

    def _view(self, tables: Tables) -> dict[str, Any]:
        verdicts = self._verdicts(tables)
        pair = self._next(tables, verdicts)
        rows = side_by_side(tables, *(m.record for m in find(tables, *pair))) if pair else []
        counts = Counter(row["verdict"] for row in verdicts if self._is_own(row))
        audit = Audit(self._run, **counts)
        listed = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in VERDICTS)
        progress = f"{counted(counts.total(), 'verdict')} on run {self._run}: {listed}."
        return {
            "pair": pair,
            "fields": list(map(_field, rows)),
            "progress": str(audit)
            if self.queue == "audit" and audit.precision is not None
            else progress,
            "last": self._steps[-1].verdict if self._steps else None,
        }

    def _next(self, tables: Tables, verdicts: list[dict[str, Any]]) -> Pair | None:
        run = Summary.published(tables).run
        if run != self._run:
            if self.queue == "audit":
                self._sample = tables.rows("review/audit", run=run, count=_AUDIT_SIZE)
            else:
                self._teacher = Teacher(tables)
            self._run = run
        if self._teacher is None:
            done = {_pair(row) for row in verdicts if self._is_own(row)}
            return next((pair for pair in map(_pair, self._sample) if pair not in done), None)
        known: Verdicts = {frozenset(_pair(r)): None for r in verdicts if r["verdict"] == "unsure"}
        known |= {frozenset(o[:2]): o.same for o in read_overrides(tables.warehouse)}
        return self._teacher.most_telling(known)

    def _is_own(self, verdict: dict[str, Any]) -> bool:
        return bool(verdict["queue"] == self.queue and verdict["run"] == self._run)

    def _verdicts(self, tables: Tables) -> list[dict[str, Any]]:
        return tables.rows("review/verdicts", verdicts=tables.warehouse.table("verdicts"))

    def _store(self, tables: Tables, step: _Step, verdict: str | None) -> None:
        statement = tables.sql(
            "review/store",
            verdicts=tables.warehouse.table("verdicts"),
            queue=self.queue,
            run=step.run,
            left=step.pair[0],
            right=step.pair[1],
            verdict=verdict,
            now=f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}",
        )
        tables.warehouse.execute(statement)


class StaleError(LinkwellError):
    """A verdict came for a pair that is no longer on offer."""


def _pair(row: dict[str, Any]) -> Pair:
    return (row["left_source"], row["left_id"]), (row["right_source"], row["right_id"])


def _field(row: Compared) -> dict[str, Any]:
    sides = [
        [
            marked(value, " ".join(theirs)) if row.agrees is False else [(value, False)]
            for value in own
        ]
        for own, theirs in (row.raw, row.raw[::-1])
    ]
    return {"name": row.name, "agrees": row.agrees, "sides": sides}
