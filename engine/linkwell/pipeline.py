"""The one pipeline, from sources to published entities.

Each stage is a method of `Linkage`, listed in `STAGES`. A stage whose inputs have not changed is
not called, and the published run's tables stand in for its own.
"""

from functools import cached_property

from linkwell.builds import drift, incremental
from linkwell.builds.build import Build, Stage
from linkwell.builds.inputs import Inputs
from linkwell.builds.lifecycle import run_stages
from linkwell.builds.options import Options
from linkwell.builds.rehearsal import rehearse
from linkwell.builds.renumbering import renumbered
from linkwell.cleaning.learned import Learned
from linkwell.fit import Fit, Models
from linkwell.run import Progress
from linkwell.spec import Spec
from linkwell.spec.conditions import barring
from linkwell.spec.layout import Layout
from linkwell.stages import compare, distance, resolve, train, unsupervised
from linkwell.stages.block import Effort, block
from linkwell.stages.clean import clean
from linkwell.stages.ground_truth import derive_ground_truth
from linkwell.stages.publish import make_outputs
from linkwell.stages.score import score, score_connected
from linkwell.stages.sources import load_sources
from linkwell.summary import Model, Outline, Summary
from linkwell.thresholds import BALANCED
from linkwell.warehouses import Warehouse
from linkwell.warehouses.protocol import PairMapper
from linkwell_udfs.compare.records import Records
from linkwell_udfs.deciding import Identities

STAGES = (
    Stage("sources", "members", Inputs.of_sources),
    Stage("clean", "cleaned"),
    Stage("block", "candidates"),
    Stage("ground_truth", "ground_truth", Inputs.of_labels),
    Stage("compare", "frequencies", is_fitting=True),
    Stage("train", "samples", is_fitting=True),
    Stage("score", "scores", Inputs.of_conditions),
    Stage("resolve", "decisions"),
    Stage("publish", "entities", Inputs.of_outputs),
)


def run_pipeline(
    spec: Spec,
    warehouse: Warehouse,
    progress: Progress | None = None,
    options: Options | None = None,
) -> Summary | Outline:
    """Check the spec whole, link its sources, and publish the result or change nothing."""
    layout, options = Layout(spec), options or Options()
    barring(layout)
    distance.request_of(layout)
    drive = rehearse if options.dry_run else run_stages
    return drive(layout, warehouse, STAGES, Linkage, options, progress)


class Linkage:
    """The stages, and what they hand on beside tables. What none has learned is the kept fit's."""

    def __init__(self, run: Build) -> None:
        self.run = run
        self.has_model = not run.layout.spec.within

    def sources(self) -> None:
        load_sources(self.run, self.run.inputs.bindings)

    def clean(self) -> None:
        run = self.run
        self.cleaning = incremental.clean_again(run, self.cleaning) if run.keeps_fit else clean(run)

    def block(self) -> None:
        run, join = self.run, distance.request_of(self.run.layout)
        if not run.keeps_fit:
            self.effort = Effort.suiting(run)
        block(run, self.effort, "blocked" if join else "candidates")
        if join:
            distance.add_candidates(run, join)

    def ground_truth(self) -> None:
        if self.has_model and not self.run.keeps_fit:
            self.records.start()
        derive_ground_truth(self.run)

    def compare(self) -> None:
        if self.has_model:
            may_train = train.get_ready(self.run)
            self.frequencies = compare.count_terms(self.run, self.records, may_train)

    def train(self) -> None:
        """Fit the models that judge a pair by itself. The one that sees its rivals needs scores."""
        if not self.has_model:
            return
        drift.keep_sample(self.run)
        self.scorer = train.train_scorer(self.run, self.records, self.identities, self.frequencies)
        self.edit_cutoff = 0.0
        if not self.scorer.is_general:
            from linkwell.stages import supervised

            self.edit_cutoff = supervised.edit_cutoff(self.run, self.records, self.frequencies)
            supervised.score_held_out(self.run, self.records, self.scorer)

    def score(self) -> None:
        """Score each pair by itself, and then among its rivals."""
        run = self.run
        if not self.has_model:
            return
        if run.keeps_fit:
            self.scorer = self.models.scorer
        if run.may_update:
            incremental.score_again(run, self.scorer)
        else:
            score(run, self.records, self.scorer)
        if run.layout.deduplicates:
            score_connected(run, self.records, self.identities, self.scorer)
        vars(self).pop("records", None)  # They are large, and no later stage reads them.
        if run.keeps_fit:
            self._rescore()
        else:
            self.models = self._fit_rivals()

    def resolve(self) -> None:
        """Form clusters, and again while one holds a pair that `require` bars."""
        run, identities, models = self.run, self.identities, self.models if self.has_model else None
        resolve.resolve(run, identities, models.threshold if models else distance.judge(run))
        while resolve.find_chained(run):
            if models:
                self._rescore()
            resolve.resolve(run, identities, models.threshold if models else distance.judge(run))

    def publish(self) -> None:
        Fit(self.cleaning, self.effort, self.models if self.has_model else None).store(self.run)
        make_outputs(self.run, renumbered(self.run))

    def summary(self) -> Summary:
        run, fitted_in = self.run, self.run.fitting.run
        if not self.has_model:
            return Summary.of(run, "distance", None, fitted_in, [])
        model: Model = "general" if self.models.scorer.is_general else "trained"
        return Summary.of(run, model, self.models.threshold, fitted_in, list(drift.drift(run)))

    def _rescore(self) -> None:
        pairs = resolve.scored_pairs(self.run, self.models.edit_cutoff)
        resolve.rescore(self.run, self.identities, pairs, self.models.rescorer)

    def _fit_rivals(self) -> Models:
        """Finish the fit, and make `rescored` with it."""
        run, scorer = self.run, self.scorer
        pairs = resolve.scored_pairs(run, self.edit_cutoff)
        rescorer, threshold = unsupervised.shipped_rescorer(), BALANCED
        if not scorer.is_general:
            from linkwell.stages import supervised

            with run.step("train"):
                rescorer, threshold = supervised.fit_rescorer(run, self.identities, pairs)
        resolve.rescore(run, self.identities, pairs, rescorer)
        threshold = train.promised_threshold(run, scorer, threshold)
        return Models(scorer, self.edit_cutoff, rescorer, threshold)

    @cached_property
    def records(self) -> PairMapper[Records]:
        return compare.comparable_records(self.run)

    @cached_property
    def identities(self) -> PairMapper[Identities]:
        return resolve.identities_of(self.run)

    @cached_property
    def cleaning(self) -> Learned:
        return self._kept.cleaning

    @cached_property
    def effort(self) -> Effort:
        return self._kept.effort

    @cached_property
    def models(self) -> Models:
        assert self._kept.models
        return self._kept.models

    @cached_property
    def _kept(self) -> Fit:
        return Fit.load(self.run.previous)
