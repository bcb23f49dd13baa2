"""The decisions of a run that may be wrong, each as one pair that a person can judge."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import Any, NamedTuple, TypeAlias

from linkwell.run import Tables
from linkwell_udfs.ranks import MODEL, OVERRIDE

Scored: TypeAlias = list[dict[str, Any]]
"""Rows of sql/review/doubtful.sql."""

_MOST_QUESTIONS = 5000
_LEAST_LOG_ODDS = -9


class Question(NamedTuple):
    """Stands for the decision to join two groups of records, or to keep them apart."""

    left: int
    right: int
    is_joined: bool
    are_rivals: bool
    """Whether both groups have a record of one unique source."""
    doubt: float
    """The chance that the decision is wrong."""
    settled: int
    """The pairs of records between the two groups."""


def open_questions(tables: Tables) -> list[Question]:
    """Return the questions that are expected to mend the most pairs, in that order."""
    groups: dict[tuple[int, int], Scored] = defaultdict(list)
    for row in tables.rows(
        "review/doubtful",
        count=_MOST_QUESTIONS,
        has_model=not tables.layout.spec.within,
        model_rank=MODEL,
        least_log_odds=_LEAST_LOG_ODDS,
    ):
        groups[row["low"], row["high"]].append(row)
    questions: list[Question] = []
    for (low, high), rows in groups.items():
        questions += _joins(rows) if low == high else [_gap(rows)]
    questions.sort(key=lambda q: (-round(q.doubt * q.settled, 6), q[:2]))
    return questions[:_MOST_QUESTIONS]


def _gap(rows: Scored) -> Question:
    """Ask about the best pair between two entities, or the one that bars them."""
    barred = [row for row in rows if row["bars"] is not None]
    asked, doubt = (barred or rows)[0], fmean(row["score"] for row in rows)
    doubt = _against_a_rule(doubt) if barred else doubt
    keys = asked["left_record"], asked["right_record"]
    return Question(*keys, False, asked["are_rivals"], doubt, asked["pairs_between"])


def _joins(rows: Scored) -> Iterator[Question]:
    """Build an entity again from its best pair on, and ask about a typical pair of each join."""
    sizes, groups = dict[int, int](), dict[int, list[int]]()
    between: dict[int, dict[int, Scored]] = defaultdict(dict)
    for row in rows:
        left, right = row["left_record"], row["right_record"]
        sizes |= {left: row["left_copies"], right: row["right_copies"]}
        groups |= {left: [left], right: [right]}
        between[left][right] = between[right][left] = [row]
    for row in rows:
        gone, kept = sorted((groups[row["left_record"]], groups[row["right_record"]]), key=len)
        if gone is kept:
            continue
        a, b = gone[0], kept[0]
        crossing = sorted(between[b].pop(a), key=lambda pair: pair["score"])
        if row["rule"] != OVERRIDE:
            doubt = 1 - fmean(pair["score"] for pair in crossing)
            doubt = _against_a_rule(doubt) if row["rule"] < MODEL else doubt
            typical = crossing[len(crossing) // 2]
            keys = typical["left_record"], typical["right_record"]
            yield Question(*keys, True, False, doubt, sizes[a] * sizes[b])
        for third, pairs in between.pop(a).items():
            if third != b:
                del between[third][a]
                between[third][b] = between[b].setdefault(third, [])
                between[third][b] += pairs
        sizes[b] += sizes[a]
        kept += gone
        groups |= dict.fromkeys(gone, kept)


def _against_a_rule(doubt: float) -> float:
    """A rule is right more often than not, and in doubt only where the model is sure."""
    return doubt**4 / 4
