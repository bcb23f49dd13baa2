"""A run that goes on from the published one, and does only the stages whose inputs changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from linkwell.builds import guards
from linkwell.builds.inputs import Inputs, digest
from linkwell.builds.memory import Checkpoint, Fitting, Memory
from linkwell.builds.options import Options
from linkwell.overrides import unknown_sources
from linkwell.run import Progress, Run, Tables
from linkwell.state import State
from linkwell.summary import StageReport, Status
from linkwell.tabulation import counted

_OUTGROWN = 4
"""A source with this many times the records that the fit saw needs a new one."""


@dataclass(frozen=True)
class Stage:
    """One of the pipeline's stages. It depends on all those before it, and on its own `inputs`."""

    name: str
    table: str
    """The table whose rows a run reports."""
    inputs: Callable[[Inputs], str | None] = lambda _: ""
    """Digests them, or returns None if they must be taken to have changed."""
    is_fitting: bool = False
    """Its tables belong to the fit, and last as long as that does."""


class Build(Run):
    """Knows which stages are due, whether the fit is kept, and what to remember."""

    def __init__(
        self,
        inputs: Inputs,
        stages: Sequence[Stage],
        options: Options,
        state: State,
        number: int,
        progress: Progress | None = None,
    ) -> None:
        super().__init__(inputs.layout, state, number, progress)
        self.inputs, self.options = inputs, options
        reached, self._redone = options.selection([stage.name for stage in stages])
        self.stages = stages[: len(reached)]
        self.last_run = State(inputs.warehouse).published_run()
        self.last = Memory.model_validate_json(self.last_run["memory"] if self.last_run else "{}")
        self.memory = Memory(basis={} if options.is_one_off else inputs.basis())
        self.statuses: dict[str, Status] = {}
        self.notes += unknown_sources(self.layout, inputs.overrides)
        self.is_comparable = self._can_go_on()
        """Whether the published run's tables hold for the records that have not changed."""
        is_asked = any(stage.is_fitting and stage.name == self._selected for stage in stages)
        self.keeps_fit = self.is_comparable and not options.retrain and not is_asked
        self.cleans_anew = False
        """Whether cleaning has learned more, so that unchanged records may come out otherwise."""

    @property
    def may_update(self) -> bool:
        """Whether the current stage may take rows from `previous` in place of making them."""
        return self.keeps_fit and not self.cleans_anew and self.current_step not in self._redone

    @property
    def fitting(self) -> Fitting:
        """How the fit came about that this run uses, which is settled once the sources are in."""
        assert self.memory.fitting
        return self.memory.fitting

    def perform(self, work: object) -> None:
        """Go through the stages, calling the method of `work` for each one that is due."""
        if self.inputs.labels is not None:
            with self.making("labelled") as name:
                self.warehouse.write(name, self.inputs.labels)
        loading, *linking = self.stages
        outcome = self._load(loading, getattr(work, loading.name))
        with self.warehouse.in_any_order():
            for stage in linking:
                outcome = self._pass(stage, getattr(work, stage.name), outcome)
        # A stage may add to the tables of an earlier one, as fitting ends only with the scores.
        for name in self.seconds.keys() & self.memory.stages.keys():
            self.memory.stages[name].tables |= self.made_in[name]
            self.memory.stages[name].notes += self.noted_in[name]
        if self.cleans_anew:
            self.notes.append("New formats or placeholders turned up, so all was cleaned anew.")

    def reports(self) -> dict[str, StageReport]:
        """Say of each stage what became of it, how long it took, and how many rows it has."""
        reports = {}
        for stage in self.stages:
            checkpoint, status = self.memory.stages[stage.name], self.statuses[stage.name]
            if status != "skipped" and stage.table in self.names:
                checkpoint.rows = self.count(stage.table)
            seconds = self.seconds.get(stage.name, 0)
            reports[stage.name] = StageReport(status=status, rows=checkpoint.rows, seconds=seconds)
        return reports

    def updated(self) -> None:
        """Report that the current stage took rows from `previous`."""
        self.statuses[str(self.current_step)] = "updated"

    @property
    def _selected(self) -> str:
        return (self.options.select or "").removesuffix("+")

    def _can_go_on(self) -> bool:
        if not self.last_run:
            return False
        source = self.inputs.warehouse
        present, names = source.objects(), State(source).stage_tables(self.last_run["run"])
        kept = {stage: name for stage, name in names.items() if name in present}
        self.previous = Tables(self.layout, source, kept)
        guards.check_ids_kept(self, names)
        basis = self.memory.basis
        changed = [name for name in basis if basis[name] != self.last.basis.get(name)]
        is_whole = all({*stage.tables.values()} <= present for stage in self.last.stages.values())
        if changed:
            self._refit(f"{changed[0]} changed")
        elif not is_whole:
            self._refit("some of its tables were dropped")
        return not changed and is_whole

    def _refit(self, reason: str) -> None:
        self.keeps_fit = False
        self.notes.append(f"The fit could not be kept: since the last build, {reason}.")

    def _load(self, stage: Stage, work: Callable[[], Any]) -> str:
        """Pass the first stage. Its outcome is the records, however they are stored."""
        self._pass(stage, work, "")
        checkpoint = self.memory.stages[stage.name]
        self.memory.sources = self.last.sources
        if self.statuses[stage.name] != "skipped":
            rows = self.rows("builds/members_checksum")
            counts = {row["source_no"]: row["records"] for row in rows}
            self.memory.sources = {s.name: counts.get(s.number, 0) for s in self.layout.sources}
            checkpoint.outcome = digest(rows)
        guards.check_sources(self)
        if self.statuses[stage.name] != "skipped":
            guards.check_traceable(self)
            guards.check_overrides(self)
        fitting = self.last.fitting
        for name, records in self.memory.sources.items():
            if self.keeps_fit and fitting and records > _OUTGROWN * fitting.sources[name]:
                seen = counted(fitting.sources[name], "record")
                self._refit(f"{name} has outgrown the {seen} that it saw")
        if not self.keeps_fit:
            overrides = self.inputs.of_labels()
            fitting = Fitting(run=self.number, sources=self.memory.sources, overrides=overrides)
        self.memory.fitting = fitting
        return checkpoint.outcome

    def _pass(self, stage: Stage, work: Callable[[], Any], before: str) -> str:
        """Do or skip a stage, and return its outcome."""
        own = None if self.options.is_one_off else stage.inputs(self.inputs)
        fingerprint = digest(before, stage.name, self.number if own is None else own)
        if self._is_current(stage, fingerprint, is_first=not before):
            checkpoint = self.last.stages[stage.name].model_copy()
            self.statuses[stage.name] = "skipped"
            self.names |= checkpoint.tables
            self.notes += checkpoint.notes
        else:
            checkpoint = Checkpoint(
                fingerprint=fingerprint, outcome=fingerprint, tables={}, notes=[]
            )
            self.statuses[stage.name] = "built"
            self._do(stage, work)
        self.memory.stages[stage.name] = checkpoint
        return before if stage.is_fitting else checkpoint.outcome

    def _is_current(self, stage: Stage, fingerprint: str, is_first: bool) -> bool:
        if stage.is_fitting:
            return self.keeps_fit
        is_valid = self.is_comparable if is_first else self.keeps_fit
        return (
            is_valid
            and stage.name not in self._redone
            and self.last.stages[stage.name].fingerprint == fingerprint
        )

    def _do(self, stage: Stage, work: Callable[[], Any]) -> None:
        with self.step(stage.name):
            work()
