"""Why two records are one entity, or why they are not."""

import math
import textwrap
from dataclasses import dataclass
from itertools import islice, zip_longest
from typing import Any, Literal, NamedTuple, Self, TypeAlias

from linkwell.explaining.contributions import Contributions, contributions
from linkwell.explaining.entities import EntityExplanation
from linkwell.explaining.obstacles import Obstacles
from linkwell.explaining.records import Compared, Member, side_by_side
from linkwell.fit import Fit
from linkwell.run import Tables
from linkwell.stages.block import BITS
from linkwell.tabulation import Grid, Preformatted, counted, printable
from linkwell_udfs.ranks import LINKED, MODEL, OUTCOMES, RULES

Outcome: TypeAlias = Literal[
    "linked", "chained", "not_compared", "no_candidate", "threshold", "rival", "tie", "conflict"
]

_RULES = {
    "override": "an override or a label says that they are the same",
    "identifier": "they share an identifier",
    "exact": "their name and address are the same, as written",
    "indirect_identifier": "each shares an identifier with the same third record",
    "balance_sheet": "their balance sheets of one year agree",
    "model": "their score reaches the threshold",
    "distance": "they are within the spec's distance",
}
_WIDTH = 38
_MOST_DETAILS = 5


class SharedBlocks(NamedTuple):
    rule: str
    blocks: int
    smallest: int


class Decision(NamedTuple):
    outcome: Outcome
    reason: str
    details: tuple[str, ...] = ()
    rule: str | None = None


@dataclass(frozen=True, repr=False)
class PairExplanation(Preformatted):
    """Two records, and all that led to the decision on them."""

    left: Member
    right: Member
    decision: Decision
    values: list[Compared]
    blocks: list[SharedBlocks]
    contributions: Contributions | None
    """None where no model judged: for copies, and in a linkage by distance."""
    score: float | None
    """The final score, among the pair's rivals. None if it never got that far."""
    threshold: float | None

    @classmethod
    def of(cls, tables: Tables, left: Member, right: Member) -> Self:
        values = side_by_side(tables, left.record, right.record)
        if left.record == right.record:
            reason = "they are one record" if left == right else "they are copies in every field"
            decision = Decision("linked", f"Linked: {reason}.", rule="exact")
            return cls(left, right, decision, values, [], None, 1, None)
        keys = dict(zip(("left", "right"), sorted((left.record, right.record)), strict=True))
        rows = {
            stage: next(iter(tables.rows("explain/pair", stage=stage, **keys)), None)
            for stage in ("candidates", "rescored", "decisions")
        }
        names = {bit: name for name, bit in BITS.items()}
        shared = tables.rows("explain/blocks", **keys) if "blocks" in tables.names else []
        blocks = [
            SharedBlocks(names[row["rule"]], row["blocks"], row["smallest"]) for row in shared
        ]
        models = Fit.load(tables).models
        parts = contributions(tables, models.scorer, **keys) if models else None
        threshold = models.threshold if models else None
        if left.cluster == right.cluster:
            decision = _together(tables, left, right, rows["decisions"])
        else:
            decision = _apart(tables, left, right, rows, bool(blocks), threshold)
        score = rows["rescored"]["score"] if rows["rescored"] else None
        return cls(left, right, decision, values, blocks, parts, score, threshold)

    @property
    def is_linked(self) -> bool:
        """Whether the two are in one entity."""
        return self.left.entity_id == self.right.entity_id

    def __repr__(self) -> str:
        entities = f"entities {self.left.entity_id} and {self.right.entity_id}"
        where = f"entity {self.left.entity_id}" if self.is_linked else entities
        lines = [f"{self.left} and {self.right} are in {where}.", self.decision.reason]
        lines += [f"  {detail}" for detail in self.decision.details]
        parts: list[object] = ["\n".join(map(printable, lines)), self._values()]
        if self.contributions:
            parts.append(self._score(self.contributions))
        if self.blocks:
            rows = [[rule, f"{blocks:,}", f"{size:,}"] for rule, blocks, size in self.blocks]
            parts.append(Grid("Shared blocks", ["Rule", "Blocks", "Records in the smallest"], rows))
        return "\n\n".join(map(str, parts))

    def _values(self) -> Grid:
        rows = []
        for field in self.values:
            mark = {True: "=", False: "≠", None: ""}[field.agrees]
            shown = [(field.name, mark, field.raw)]
            shown += [("  cleaned", "", field.cleaned)] if field.cleaned != field.raw else []
            for label, sign, sides in shown:
                one, other = (textwrap.wrap(" | ".join(side), _WIDTH) for side in sides)
                rows += list(zip_longest([label], one, [sign], other, fillvalue=""))
        return Grid("", ["", str(self.left), "", str(self.right)], rows, labels=4)

    def _score(self, parts: Contributions) -> Grid:
        ranked = sorted(parts.fields.items(), key=lambda item: -item[1])
        rows = [
            [name, f"{gain:+.2f}", ""] for name, gain in [("(no field)", parts.baseline), *ranked]
        ]
        rows.append(
            ["= by itself", f"{parts.total:+.2f}", f"{1 / (1 + math.exp(-parts.total)):.3f}"]
        )
        for name, score in (("among its rivals", self.score), ("threshold", self.threshold)):
            rows += [] if score is None else [[name, "", f"{score:.3f}"]]
        return Grid("Contributions to the score", ["Field", "Log-odds", "Score"], rows)


def _together(tables: Tables, left: Member, right: Member, row: dict[str, Any] | None) -> Decision:
    if row and row["outcome"] == LINKED:
        rule = RULES[row["rule"]]
        return Decision("linked", f"Linked by the rule `{rule}`: {_RULES[rule]}.", rule=rule)
    path = EntityExplanation.of(tables, left.entity_id).path(left, right)
    return Decision(
        "chained", "They have no link of their own. These join them:", (*map(str, path),)
    )


def _apart(
    tables: Tables,
    left: Member,
    right: Member,
    rows: dict[str, dict[str, Any] | None],
    share_blocks: bool,
    threshold: float | None,
) -> Decision:
    layout, rescored = tables.layout, rows["rescored"]
    numbers = sorted(layout.source(side.source, "").number for side in (left, right))
    if tuple(numbers) not in layout.linked and not rescored:
        other = "itself" if left.source == right.source else right.source
        return Decision(
            "not_compared", f"Not linked: the spec does not link {left.source} with {other}."
        )

    obstacles = Obstacles(tables, left, right)
    conflicts, rivals = (
        tuple(islice(found, _MOST_DETAILS)) for found in (obstacles.conflicts(), obstacles.rivals())
    )
    besides = tuple(f"Also: {detail}" for detail in (*conflicts, *rivals[:1]))
    match OUTCOMES[rows["decisions"]["outcome"]] if rows["decisions"] else None:
        case "conflict":
            return Decision("conflict", "Not linked: a conflict bars it.", conflicts)
        case "rival":
            return Decision("rival", "Not linked: a rival beat it.", rivals + conflicts)
        case "tie":
            reason = "Not linked: it ties with a rival, and a tie links neither."
            return Decision("tie", reason, tuple(obstacles.ties()))
    if threshold is None:
        return Decision("threshold", "Not linked: they are beyond the spec's distance.", besides)
    if not rows["candidates"] and not rescored:
        why = (
            "they were not among the likeliest pairs of their blocks"
            if share_blocks
            else "they share no block"
        )
        return Decision("no_candidate", f"Not linked: never a candidate, as {why}.", besides)
    if rescored and (rescored["score"] >= threshold or rescored["rule"] < MODEL):
        mean = sum(row["score"] for row in obstacles.between) / len(obstacles.between)
        reason = (
            "Not linked: this pair reaches the threshold, but their entities as wholes do not. "
            f"The mean score of {counted(len(obstacles.between), 'pair')} between them is "
            f"{mean:.3f}, and pairs that were never compared lower it further."
        )
        return Decision("threshold", reason, besides)
    return Decision("threshold", "Not linked: their score is below the threshold.", besides)
