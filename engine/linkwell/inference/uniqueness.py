"""Whether a source has one record for each entity."""

import re
from collections.abc import Iterable, Sequence

from rapidfuzz.distance import Indel

from linkwell.inference.columns import Column
from linkwell.inference.evidence import alike
from linkwell.inference.roles import ROLES
from linkwell.inference.vocabulary import differ_only_in_form, named_roles

_PROBES = 500
_RIVALS = 6
# Below this, telling a record's rivals apart gains more links than the repeats lose.
_FEW_REPEATS = 0.02


def tolerated(shares: Iterable[float]) -> float:
    """Return the share of repeats that a unique source may have, given those of all sources."""
    # Repeats as common in every source are mostly look-alikes, such as a yearly column.
    return _FEW_REPEATS + min(*shares, _FEW_REPEATS)


def lists_events(columns: Sequence[Column], has_repeats: bool) -> bool:
    """Return whether the rows are invoices, orders or payments, of which a party has several."""
    signs = [column for column in columns if "event" in named_roles(column)]
    # A party that is spelled anew on each invoice shows no repeat, so a figure counts as well.
    has_figure = any(column.sample and not column.has_letters for column in signs)
    return (len(signs) > 1 and has_figure) or (bool(signs) and has_repeats)


def repeated_share(fields: Sequence[Column]) -> float:
    """Estimate the share of a source's rows that repeat another. The first field names a record."""
    if not fields or not (rows := range(min(len(fields[0].values), _PROBES))):
        return 0
    rivals: dict[int, set[int]] = {row: set() for row in rows}
    telling = sorted(fields[1:], key=lambda column: -column.variety * column.filled)
    for column in [fields[0], *telling[:2]]:
        values = column.at(rows)
        found = column.rows_of(values)
        for row, value in enumerate(values):
            rivals[row].update(found.get(value, [])[:_RIVALS])
    needed = sorted(set(rows).union(*rivals.values()))
    records = dict(zip(needed, zip(*(c.at(needed) for c in fields), strict=True), strict=True))
    copies = [
        sum(_likeness(records[row], records[other], fields) for other in others - {row})
        for row, others in rivals.items()
    ]
    return sum(count / (max(count, 1) + 1) for count in copies) / len(rows)


def _likeness(left: Sequence[str], right: Sequence[str], fields: Sequence[Column]) -> float:
    """Return how far two rows count as copies: fully, not at all, or partly if a field differs."""
    agreeing, differing = 0, 0
    for a, b, column in zip(left, right, fields, strict=True):
        if not (a and b):
            continue
        if column is fields[0] or ROLES[column.role] == "person_name":
            # Sister firms and members of a household agree in everything but the name.
            if a != b and not _is_same_name(a, b, column):
                return 0
        elif alike(a, b, column):
            agreeing += 1
        else:
            differing += 1
    if not (left[0] and right[0]):
        return agreeing >= 3 and not differing
    return (agreeing >= 2 * differing) * (0.5 if differing else 1)


def _is_same_name(a: str, b: str, column: Column) -> bool:
    if ROLES[column.role] == "company_name" and differ_only_in_form(a, b):
        return True
    close = Indel.distance(a, b) <= min(2, len(a) // 3)
    return close and re.sub(r"\D", "", a) == re.sub(r"\D", "", b)
