"""Which columns of different sources hold the same thing."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import combinations

from rapidfuzz.distance import Indel

from linkwell.inference.columns import Column
from linkwell.inference.evidence import ENOUGH_PAIRS, Pairs, lift, overlap, sharing
from linkwell.inference.roles import ROLES

Group = list[Column]
"""Corresponding columns, at most one from each source."""

# Two columns of such a role may well be about different things.
_VAGUE = {"text", "category", "number", "code", "key", "date", "year", "set", "official"}
_NAMES = {"company", "person", "title", "text"}
_MEANINGLESS = re.compile(r"(col|column|field|feld|spalte|var|attr|unnamed|[a-z])?\d*")
_SURE, _PLAUSIBLE = 2.0, 1.0
_MOST_TESTS = 300

_Candidates = Sequence[tuple[Column, Column]]
_Ranking = list[tuple[float, tuple[Column, Column]]]


def correspond(columns: Sequence[Column], mapped: _Candidates) -> list[Group]:
    """Return all columns in groups. Those that the user mapped come together first."""
    groups = {column: [column] for column in columns}

    def are_free(a: Column, b: Column) -> bool:
        return {c.source for c in groups[a]}.isdisjoint(c.source for c in groups[b])

    def merge(a: Column, b: Column) -> None:
        if are_free(a, b):
            merged = sorted(groups[a] + groups[b], key=columns.index)
            groups.update(dict.fromkeys(merged, merged))

    def ranked(score: Callable[[Column, Column], float], pairs: _Candidates) -> _Ranking:
        scored = [(score(a, b), (a, b)) for a, b in pairs if are_free(a, b)]
        return sorted(scored, key=lambda item: -item[0])

    def merge_from(least: float, ranking: _Ranking) -> None:
        for points, pair in ranking:
            if points >= least:
                merge(*pair)

    @cache
    def anchors(left: str, right: str) -> Pairs:
        return anchor_pairs(list(groups.values()), left, right)

    def tested(a: Column, b: Column) -> float:
        """Score by whether records that are likely to match agree in these columns."""
        points = _resemblance(a, b)
        if (points < 0.15 and not _are_numbers(a, b)) or min(len(groups[a]), len(groups[b])) > 1:
            return 0
        above_chance = lift(a, b, anchors(a.source, b.source))
        if above_chance is None:
            return points
        return _PLAUSIBLE + above_chance if above_chance > 0.3 else 0

    for pair in mapped:
        merge(*pair)
    pairs = list(combinations(columns, 2))
    merge_from(_SURE, ranked(_same_name, pairs))
    resembling = ranked(_resemblance, pairs)
    merge_from(_SURE, resembling)
    doubtful = [pair for _, pair in resembling if are_free(*pair)][:_MOST_TESTS]
    merge_from(_PLAUSIBLE, ranked(tested, doubtful))
    merge_from(_PLAUSIBLE, ranked(lambda a, b: _both_name(a, b, groups), pairs))
    return [group for column, group in groups.items() if group[0] is column]


def anchor_pairs(groups: Sequence[Group], left: str, right: str) -> Pairs:
    """Return pairs of rows of two sources that are likely matches, as they share a rare value."""
    shared = [
        (a, b)
        for group in groups
        for a in group
        if a.source == left and ROLES[a.role] not in ("number", "code", "date", "postcode")
        for b in group
        if b.source == right
    ]
    shared.sort(key=lambda pair: -min(column.variety * column.filled for column in pair))
    pairs: list[tuple[int, int]] = []
    for columns in shared[:3]:
        if len(pairs) < 5 * ENOUGH_PAIRS:
            pairs += sharing(*columns)
    return pairs


def _header(column: Column) -> str:
    header = "".join(column.header)
    return "" if _MEANINGLESS.fullmatch(header) else header


def _same_name(a: Column, b: Column) -> float:
    if not _header(a) or _header(a) != _header(b):
        return 0
    # `Name` is a family name beside `Vorname`, and `Titel` a degree or a book.
    clash = a.role != b.role and {a.role, b.role} & {"given", "family", "category"}
    return 0 if clash and overlap(a, b) < 0.1 else _SURE


def _resemblance(a: Column, b: Column) -> float:
    """Return points for like roles, names and values."""
    names = Indel.normalized_similarity(_header(a), _header(b)) if _header(a) else 0
    values = overlap(a, b)
    # Digits alone can look like postcodes or phone numbers by chance.
    is_known = a.is_named or b.is_named or a.has_letters
    if a.role == b.role and a.role not in _VAGUE and is_known:
        return _SURE + values + names / 2
    # `vat` is `VAT Number`, however few of its values the two share. `Company Number` is not.
    shorter, longer = sorted((set(a.header), set(b.header)), key=len)
    if a.role == b.role == "official" and shorter <= longer:
        return _SURE + values
    kinds = {ROLES[a.role], ROLES[b.role]}
    if a.is_named and b.is_named and not {a.role, b.role} & _VAGUE:
        return 0.9 * values if len(kinds) > 1 else 0.2 + values / 2
    if (
        kinds <= {"date", "year", "number"}
        or not (a.has_letters or b.has_letters)
        or "key" in (a.role, b.role)
    ):
        # Unrelated dates and numbers share values too.
        return values / 2 + (names if names > 0.6 else 0) + 0.2 * (len(kinds) == 1)
    return 3 * values + (names if names > 0.6 else 0) + 0.2 * (len(kinds) == 1)


def _are_numbers(a: Column, b: Column) -> bool:
    return {ROLES[a.role], ROLES[b.role]} <= {"number", "code", "postcode", "phone"}


def _both_name(a: Column, b: Column, groups: dict[Column, Group]) -> float:
    """Score two leftover columns that each name their records, unless the sources share a name."""
    if not all(c.role in _NAMES and c.variety > 0.3 for c in (a, b)):
        return 0
    for column, group in groups.items():
        shares = column.source == a.source and any(c.source == b.source for c in group)
        if shares and (column.role in _NAMES or ROLES[column.role] == "person_name"):
            return 0
    values = overlap(a, b)
    return _PLAUSIBLE + values if values > 0.1 else 0
