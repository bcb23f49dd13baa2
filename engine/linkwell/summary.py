"""What a run says about itself."""

from typing import Literal, Self

from pydantic import BaseModel

from linkwell.run import Run, Tables
from linkwell.state import State
from linkwell.tabulation import counted
from linkwell_udfs.ranks import OUTCOMES, RULES

Status = Literal["built", "updated", "skipped"]
"""A stage was done whole, done only for what had changed, or not needed."""
Model = Literal["trained", "general", "distance"]
"""Trained on this data's own labels, the shipped one adapted to this data, or none."""

CHANGES = ("created", "merged", "split", "deleted", "added", "removed")

_MODELS = {
    "trained": "trained on this data's labels; links from a score of {threshold:.3g}",
    "general": "the general one, adapted to this data; links from a score of {threshold:.3g}",
    "distance": "none; links by distance",
}
_CHANGES = {"added": "gained records", "removed": "lost records"}


class StageReport(BaseModel):
    status: Status
    rows: int | None = None
    seconds: float = 0


class Summary(BaseModel):
    """Stored as JSON in the table `runs`."""

    run: int
    sources: dict[str, int]
    """The records of each source."""
    entities: int
    linked_entities: int
    """Those of more than one record."""
    candidates: int
    links: dict[str, int]
    near_misses: dict[str, int]
    model: Model
    threshold: float | None
    notes: list[str]
    seconds: dict[str, float]
    stages: dict[str, StageReport] = {}
    changes: dict[str, int] = {}
    """How many entities had each kind of change in this run."""
    fitted_in: int = 0
    """The run that made the fit."""
    drift: list[str] = []
    """How the data has moved away from the fit since then, a sentence each."""

    @classmethod
    def of(
        cls, run: Run, model: Model, threshold: float | None, fitted_in: int, drift: list[str]
    ) -> Self:
        totals = {(row["topic"], row["name"]): row["total"] for row in run.rows("publish/summary")}

        def counts(topic: str, names: tuple[str, ...]) -> dict[str, int]:
            return {name: totals[topic, name] for name in names if (topic, name) in totals}

        linked = totals.get(("entities", "linked"), 0)
        return cls(
            run=run.number,
            sources={s.name: totals.get(("sources", s.name), 0) for s in run.layout.sources},
            entities=linked + totals.get(("entities", "single"), 0),
            linked_entities=linked,
            candidates=run.count("candidates"),
            links=counts("links", RULES),
            near_misses=counts("near_misses", OUTCOMES),
            model=model,
            threshold=threshold,
            notes=run.notes,
            seconds=run.seconds,
            changes=counts("changes", CHANGES),
            fitted_in=fitted_in,
            drift=drift,
        )

    @classmethod
    def published(cls, tables: Tables) -> Self:
        """Return what the run that readers see said about itself."""
        run = State(tables.warehouse).published_run()
        assert run is not None
        return cls.model_validate_json(run["summary"])

    @property
    def records(self) -> int:
        return sum(self.sources.values())

    def __str__(self) -> str:
        model = _MODELS[self.model].format(threshold=self.threshold)
        lines = [
            f"{counted(self.records, 'record')} became "
            f"{counted(self.entities, 'entity', 'entities')}, "
            f"{self.linked_entities:,} of them with several records.",
            f"  Sources      {_listed(self.sources)}",
            f"  Candidates   {self.candidates:,}",
            f"  Model        {model}",
            f"  Links        {_listed(self.links)}",
            f"  Near misses  {_listed(self.near_misses)}",
        ]
        if self.run > 1:
            changes = {_CHANGES.get(name, name): count for name, count in self.changes.items()}
            lines += [f"  Changes      {_listed(changes)}", f"  Stages       {self._work()}"]
        lines += [f"Note: {note}" for note in self.notes]
        if self.drift:
            lines.append(f"The data has drifted from the fit of run {self.fitted_in}:")
            lines += [*(f"  {sentence}" for sentence in self.drift), "Use --retrain to fit anew."]
        return "\n".join(lines)

    def _work(self) -> str:
        by_status: dict[str, list[str]] = {}
        for name, stage in self.stages.items():
            by_status.setdefault(stage.status, []).append(name)
        if len(by_status) == 1:
            return f"all {next(iter(by_status))}"
        return "; ".join(f"{status}: {', '.join(names)}" for status, names in by_status.items())


class Outline(BaseModel):
    """A build that published nothing: a dry run, or one that ended with a selected stage."""

    run: int | None
    """None for a dry run."""
    sources: dict[str, int]
    candidates: int | None
    is_estimate: bool = False
    """Whether `candidates` is scaled from the last build, and not counted."""
    stages: dict[str, StageReport]
    tables: dict[str, str] = {}
    """The main table of each stage."""
    notes: list[str]

    def __str__(self) -> str:
        if self.run is None:
            lines = ["A dry run. Nothing was changed."]
            for name, stage in self.stages.items():
                lines.append(
                    f"  {name:<13}would {'be skipped' if stage.status == 'skipped' else 'run'}"
                )
        else:
            lines = ["Nothing was published. These tables are kept until the next build."]
            for name, stage in self.stages.items():
                table = self.tables.get(name, "")
                lines.append(f"  {name:<13}{stage.status:<8}{stage.rows or 0:>12,}  {table}")
        lines.append(f"Records: {_listed(self.sources)}")
        if self.candidates is not None:
            lines.append(f"Candidate pairs: {'about ' * self.is_estimate}{self.candidates:,}")
        return "\n".join(lines + [f"Note: {note}" for note in self.notes])

    __repr__ = __str__


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items()) or "none"
