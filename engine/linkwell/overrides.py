"""Users' verdicts on pairs of records, which outrank every rule and count as labels."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import pyarrow as pa

from linkwell.chains import shortest_chain
from linkwell.errors import LinkwellError
from linkwell.labels import LABELLED
from linkwell.spec.layout import Layout
from linkwell.state import Record, State
from linkwell.warehouses import Warehouse

_NAMED_CONTRADICTIONS = 3


class Override(NamedTuple):
    left: Record
    right: Record
    same: bool
    reason: str | None = None

    def __str__(self) -> str:
        left, right = (f'{source} "{id}"' for source, id in (self.left, self.right))
        reason = f" ({self.reason})" if self.reason else ""
        return f"{left} and {right} are {'the same' if self.same else 'different'}{reason}"


def read_overrides(warehouse: Warehouse) -> list[Override]:
    """Return the schema's overrides, in a fixed order."""
    overrides = []
    for row in State(warehouse).overrides():
        *ends, same, reason = row.values()
        if None in (*ends, same):
            raise LinkwellError(
                f'A row of "overrides" lacks a value: {row}. Only `reason` may be null.'
            )
        overrides.append(Override((ends[0], ends[1]), (ends[2], ends[3]), same, reason))
    return sorted(overrides, key=lambda override: (override[:3], override.reason or ""))


def set_override(
    warehouse: Warehouse, left: Record, right: Record, same: bool | None, reason: str | None = None
) -> None:
    """Replace what the overrides say of two records. With `same=None` they say nothing of them.

    A verdict that contradicts the others is refused. The next build applies it.
    """
    state, pair = State(warehouse), {left, right}
    state.migrate()
    with warehouse.transaction():
        present = read_overrides(warehouse)
        others = [override for override in present if {*override[:2]} != pair]
        if same is not None:
            check_consistent([*others, Override(left, right, same, reason)])
        if len(others) < len(present):
            state.delete_override(left, right)
        if same is not None:
            state.add_override(left, right, same, reason)


def check_consistent(overrides: list[Override]) -> None:
    """Raise if some overrides join two records that another keeps apart."""
    groups = _Groups(overrides)
    broken = [o for o in overrides if not o.same and groups.of(o.left) is groups.of(o.right)]
    if broken:
        named = (
            "\n".join(f"  {o}" for o in (*_chain(overrides, apart.left, apart.right), apart))
            for apart in broken[:_NAMED_CONTRADICTIONS]
        )
        more = len(broken) - _NAMED_CONTRADICTIONS
        raise LinkwellError(
            "These overrides cannot all hold:\n"
            + "\nNor can these:\n".join(named)
            + (f"\nThere are {more:,} more such contradictions." if more > 0 else "")
            + '\nChange or delete one of them in the table "overrides".'
        )


def as_labels(layout: Layout, overrides: list[Override], labels: pa.Table | None) -> pa.Table:
    """Return `LABELLED`: the overrides, what they imply, and the `labels` that they allow."""
    numbers = {source.name: source.number for source in layout.sources}
    groups = _Groups(overrides)
    verdicts = {o[:3] for o in overrides}
    apart = [o for o in overrides if not o.same]
    # Copies of a record share a key unless a label tells them apart, so each member needs its own.
    for override in apart:
        for own, far in (override[:2], override[1::-1]):
            verdicts.update((member, far, False) for member in groups.of(own))
    given = [] if labels is None else sorted(_named(layout, labels), key=lambda o: (o.same, o))
    for label in given:
        one, other = groups.of(label.left), groups.of(label.right)
        if groups.join_unless_apart(one, other) if label.same else one is not other:
            verdicts.add(label[:3])
    rows = [
        (numbers[left[0]], left[1], numbers[right[0]], right[1], same)
        for left, right, same in sorted(verdicts)
        if left[0] in numbers and right[0] in numbers
    ]
    return pa.Table.from_pylist([dict(zip(LABELLED.names, r, strict=True)) for r in rows], LABELLED)


def unknown_sources(layout: Layout, overrides: list[Override]) -> list[str]:
    """Return a note on each source that overrides name and the spec lacks."""
    named = {source for override in overrides for source, _ in override[:2]}
    return [
        f'Overrides name the source "{source}", which is not in the spec. Those were not used.'
        for source in sorted(named - layout.spec.sources.keys())
    ]


class _Groups:
    """The sets of records that verdicts make one entity."""

    def __init__(self, overrides: Iterable[Override]) -> None:
        self._groups: dict[Record, set[Record]] = {}
        self._apart: dict[Record, set[Record]] = defaultdict(set)
        for left, right, same, _ in overrides:
            if same:
                self._join(self.of(left), self.of(right))
            else:
                self._apart[left].add(right)
                self._apart[right].add(left)

    def of(self, record: Record) -> set[Record]:
        return self._groups.setdefault(record, {record})

    def join_unless_apart(self, one: set[Record], other: set[Record]) -> bool:
        small, large = sorted((one, other), key=len)
        is_allowed = one is other or all(large.isdisjoint(self._apart[member]) for member in small)
        if is_allowed:
            self._join(one, other)
        return is_allowed

    def _join(self, one: set[Record], other: set[Record]) -> None:
        if one is not other:
            small, large = sorted((one, other), key=len)
            large |= small
            self._groups |= dict.fromkeys(small, large)


def _named(layout: Layout, labels: pa.Table) -> Iterable[Override]:
    names = {source.number: source.name for source in layout.sources}
    for row in labels.to_pylist():
        left, right = (
            (names[row[f"{side}_source_no"]], row[f"{side}_id"] or "") for side in ("left", "right")
        )
        yield Override(left, right, row["is_match"])


def _chain(overrides: list[Override], start: Record, end: Record) -> list[Override]:
    """Return the fewest overrides that together join two records."""
    steps = ((*ends, o) for o in overrides if o.same for ends in (o[:2], o[1::-1]))
    return shortest_chain(steps, start, end)
