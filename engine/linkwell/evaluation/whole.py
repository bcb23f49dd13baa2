"""All that can be measured of a published run."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Self

from linkwell import files
from linkwell.evaluation.audit import Audit, latest_audit
from linkwell.evaluation.blocking import Blocking, measure_blocking
from linkwell.evaluation.held_out import HeldOut, judge_held_out
from linkwell.evaluation.truth import TruthScore, score_truth, stored_truth
from linkwell.run import Tables
from linkwell.stages.distance import Missed, missed_by_blocking
from linkwell.summary import Summary
from linkwell.tabulation import Grid, Preformatted, percent, ratio
from linkwell_udfs.ranks import MODEL, RULES

UNMEASURED = (
    "Precision and recall were not measured, as no model was trained on labels.\n"
    "Judge a random sample of links with `linkwell review --audit`, or give --truth."
)


@dataclass(frozen=True, repr=False)
class Evaluation(Preformatted):
    """Each part is None where there was nothing to measure it by."""

    summary: Summary
    held_out: HeldOut | None
    blocking: Blocking
    proposed: dict[str, int]
    """Each rule's links before resolving. Those after it are `summary.links`."""
    truth: TruthScore | None
    audit: Audit | None
    within: tuple[float, Missed] | None

    @classmethod
    def of(cls, tables: Tables, truth: files.Data = None, within: float | None = None) -> Self:
        summary = Summary.published(tables)
        sizes = tables.rows("evaluate/distinct_records")
        records = dict.fromkeys(range(len(tables.layout.sources)), 0)
        records |= {row["source_no"]: row["records"] for row in sizes}
        with nullcontext() if truth is None else stored_truth(tables, truth) as stored:
            near = None if within is None else (within, missed_by_blocking(tables, within))
            blocking = measure_blocking(tables, records, stored)
            scored = score_truth(tables, stored) if stored else None
        pairs = tables.rows("evaluate/proposed", model_rank=MODEL, threshold=summary.threshold or 0)
        counts = dict.fromkeys(RULES, 0) | {RULES[row["rule"]]: row["pairs"] for row in pairs}
        counts["exact"] += sum(row["copies"] for row in sizes)
        proposed = {rule: count for rule, count in counts.items() if count}
        held_out = judge_held_out(tables, summary.threshold)
        return cls(summary, held_out, blocking, proposed, scored, latest_audit(tables), near)

    @property
    def links_grid(self) -> Grid:
        header = ["Rule", "Before resolving", "Share", "After", "Share"]
        rows = []
        for rule in self.proposed:
            row = [rule]
            for links in (self.proposed, self.summary.links):
                count = links.get(rule, 0)
                row += [f"{count:,}", percent(ratio(count, sum(links.values())))]
            rows.append(row + ([percent(self.truth.by_rule.get(rule))] if self.truth else []))
        return Grid("Links, by rule", header + (["True precision"] if self.truth else []), rows)

    def __repr__(self) -> str:
        parts: list[object] = [str(self.summary).partition("\n")[0]]
        if self.truth:
            parts.append(self.truth.grid)
        if self.audit:
            parts.append(f"Audit: {self.audit}")
        if self.held_out:
            parts.append(self.held_out.model_grid)
            parts += [self.held_out.sources_grid] if len(self.held_out.by_sources) > 1 else []
        elif not self.truth and not self.audit:
            parts.append(UNMEASURED)
        parts.append(self.blocking.grid)
        if self.within:
            distance, (pairs, missed) = self.within
            parts.append(
                f"Of the {pairs:,} pairs within a distance of {distance:g}, "
                f"blocking missed {missed:,}."
            )
        parts.append(self.links_grid if self.proposed else "There are no links.")
        return "\n\n".join(map(str, parts))
