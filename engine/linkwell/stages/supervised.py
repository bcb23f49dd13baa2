"""Fit and judge models on the ground truth (sections 7 and 8 of the company paper)."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from linkwell.learning.general import shipped
from linkwell.learning.learners import LEARNERS, Examples, as_gate, boosting
from linkwell.learning.sampling import beside, features_of, in_order
from linkwell.learning.stack import fit_stack
from linkwell.run import Run
from linkwell.spec.layout import Layout
from linkwell.stages.block import BITS, TOKEN_RULES
from linkwell.stages.compare import heeding_doubt
from linkwell.stages.train import FIRST_TRAINING_FOLD, FIRST_VALIDATION_FOLD
from linkwell.stages.unsupervised import shipped_rescorer
from linkwell.thresholds import threshold_for_precision
from linkwell.warehouses.protocol import PairMapper
from linkwell_udfs.arrays import Rows
from linkwell_udfs.compare.frequencies import Frequencies
from linkwell_udfs.compare.records import Records
from linkwell_udfs.components import components
from linkwell_udfs.deciding import Identities, Rescorer
from linkwell_udfs.model import Layer, Linear, apply, probability
from linkwell_udfs.scoring import HOPELESS, Scorer, name_edit

_WORTH_OF_GENERAL = 600
"""In labelled matches."""
_GATE_ROWS = 25_000
_HOPELESS_KEPT_ONE_IN = 8
_PERCENTILE_PAIRS = 20_000
_LEAST_RIVAL_LABELS = 300
# Where nearly all pairs with a common token match, a percentile alone would drop true ones.
_HIGHEST_EDIT_CUTOFF = 0.25


def fit_scorer(run: Run, records: PairMapper[Records], frequencies: Frequencies) -> Scorer:
    """Fit the gate and the stack of pair models on the training folds."""

    def with_features(records: Records, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
        return beside(
            pairs, records.compare(left, right, frequencies) | records.measure(left, right)
        )

    table = in_order(records.collect(_labelled(run, f">= {FIRST_TRAINING_FOLD}"), with_features))
    examples = _examples(table, "is_match")
    mask_leaks(run.layout, examples, table)
    nobody = np.empty(0, np.int32)
    cheap = list(records.sample().compare(nobody, nobody, frequencies))
    (gate,) = boosting(examples.at_most(_GATE_ROWS), cheap, "gate", 30)
    examples.columns["gate"] = gate.function(examples.columns).astype(np.float32)
    gate = as_gate(gate, examples.where(examples.is_match).columns)
    # Hopeless pairs are most of the labels and teach the least, so few of them go on.
    is_kept = gate.function(examples.columns) > HOPELESS
    is_kept[::_HOPELESS_KEPT_ONE_IN] = True
    examples, sources = examples.where(is_kept), table["sources"].to_numpy()[is_kept]
    names = [name for name in examples.columns if _field_of(name) == run.layout.main_field.name]
    learner = LEARNERS[run.layout.spec.learner]
    layers = fit_stack(learner, examples, sources, names)
    _note_pooled(run, {layer.sources for layer in layers})
    layers += _leaning_on_general(int(examples.is_match.sum())) + heeding_doubt(run.layout, 1)
    return Scorer(frequencies, gate, layers, is_general=False)


def edit_cutoff(run: Run, records: PairMapper[Records], frequencies: Frequencies) -> float:
    """Return the similarity that nine in ten names with a common token reach."""
    if run.layout.main_field.kind.name != "company_name":
        return 0.0

    def edits(records: Records, left: Rows, right: Rows, _: pa.Table) -> pa.Table:
        records.weigh(frequencies)
        return pa.table({"edit": records.measure(left, right)[name_edit(records)]})

    rate = 1 + 65536 * _PERCENTILE_PAIRS // max(1, run.count("candidates"))
    pairs = run.sql("train/token_pairs", token_rules=TOKEN_RULES, rate=rate)
    found = records.collect(pairs, edits)["edit"].to_numpy()
    return round(min(float(np.quantile(found, 0.1)), _HIGHEST_EDIT_CUTOFF), 3) if len(found) else 0


def score_held_out(run: Run, records: PairMapper[Records], scorer: Scorer) -> None:
    """Make `held_out_pairs`: what each pair model says of labelled pairs that it has not seen."""

    def judged(records: Records, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
        columns = scorer.judge(records, left, right, scorer.features(records, left, right))
        scores = {f"{model}_score": probability(columns[model]) for model in _PAIR_MODELS}
        return pa.table({key: pairs[key] for key in ("left_record", "right_record")} | scores)

    table = records.collect(_labelled(run, f"< {FIRST_VALIDATION_FOLD}"), judged)
    with run.making("held_out_pairs") as name:
        run.warehouse.write(name, table)


_PAIR_MODELS = ("name", "pooled", "pair")


def fit_rescorer(
    run: Run, identities: PairMapper[Identities], pairs: str
) -> tuple[Rescorer, float]:
    """Fit the model that sees a pair's rivals, find its threshold, and make `held_out`.

    It learns on the validation folds, which the pair models have not seen, and only from pairs
    that would have had a label whichever way they went. So its scores are probabilities.
    """

    def with_features(records: Identities, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
        component = components(left, right)[left]
        rows = np.flatnonzero(np.isin(component, component[pairs["fold"].is_valid()]))
        left, right, pairs = left[rows], right[rows], pairs.take(rows)
        log_odds = pairs["log_odds"].to_numpy().astype(np.float64)
        places, columns = records.rivals(left, right, log_odds, log_odds)
        table = beside(pairs.take(places), columns)
        return table.filter(table["fold"].is_valid())

    query = run.sql("train/rival_examples", pairs=pairs, first_training_fold=FIRST_TRAINING_FOLD)
    table = in_order(identities.collect(query, with_features, connected_by="connects"))
    is_held_out = table["fold"].to_numpy() < FIRST_VALIDATION_FOLD
    is_fair = ~is_held_out & np.asarray(table["fair_match"].is_valid())
    fair = _examples(table.filter(is_fair), "fair_match")
    rescorer = shipped_rescorer()
    if fair.rarer_class >= _LEAST_RIVAL_LABELS:
        rescorer = Rescorer(boosting(fair, list(fair.columns), "score", 60))

    columns = features_of(table)
    apply(rescorer.layers, columns, np.zeros(len(table), np.int64))
    scores = probability(columns["score"])
    with run.making("held_out_scores") as name:
        keys = table.select(["left_record", "right_record"])
        run.warehouse.write(name, keys.append_column("score", pa.array(scores)).filter(is_held_out))
    run.select(
        "train/held_out", first_validation_fold=FIRST_VALIDATION_FOLD, exact_bit=BITS["exact"]
    )
    ones = np.ones(len(fair.is_match))
    target = run.layout.spec.precision
    return rescorer, threshold_for_precision(scores[is_fair], ones * fair.is_match, ones, target)


def _leaning_on_general(matches: int) -> list[Layer]:
    """Few labels lack the rarer hard cases, so the shipped model has a say until there are many."""
    share = round(_WORTH_OF_GENERAL / (_WORTH_OF_GENERAL + matches), 2)
    blend = Layer("pair", Linear(["pair", "general"], [1 - share, share]))
    return [replace(shipped().safe, output="general"), blend] if share > 0.1 else []


def _labelled(run: Run, folds: str) -> str:
    return (
        f"select * from {run.ref('samples')} "
        f"where fold {folds} and is_blocked and is_match is not null"
    )


def _examples(table: pa.Table, label: str) -> Examples:
    folds = table["fold"].to_numpy().astype(np.int64)
    return Examples(features_of(table), table[label].to_numpy().astype(np.bool_), folds)


def _field_of(feature: str) -> str:
    return feature.rpartition(".")[0]


def mask_leaks(layout: Layout, examples: Examples, table: pa.Table) -> None:
    """Hide a field from the labels that rest on it, and from a like share of the other class."""
    leaks = {
        "identifier_with_field": [f for i in layout.identifiers for f in i.fields],
        "identifier_and_field_differ": [layout.confirming_field] if layout.confirming_field else [],
    }
    sources = np.unique(table["sources"].to_numpy(), return_inverse=True)[1]
    lots = table["left_record"].to_numpy() ^ table["right_record"].to_numpy()
    for number, (basis, fields) in enumerate(leaks.items()):
        rests = table["basis"].to_numpy() == basis
        if not rests.any():
            continue
        is_alike = examples.is_match == examples.is_match[rests][0]
        shares = np.bincount(sources, rests) / np.maximum(np.bincount(sources, is_alike), 1)
        is_hidden = rests | ~is_alike & ((lots >> 10 * number) % 1024 < 1024 * shares[sources])
        for name, values in examples.columns.items():
            if any(_field_of(name) == field.name for field in fields):
                values[is_hidden] = np.nan


def _note_pooled(run: Run, bilateral: set[int | None]) -> None:
    layout = run.layout
    pooled = [
        f"{layout.numbered(low).name} with {layout.numbered(high).name}"
        for (low, high), pair in zip(layout.linked, layout.linked_pairs, strict=True)
        if pair not in bilateral
    ]
    if pooled and len(layout.linked) > 1:
        listed = ", ".join(pooled[:3]) + (", ..." if len(pooled) > 3 else "")
        run.notes.append(
            f"{len(pooled)} of {len(layout.linked)} pairs of sources have too few labels for a "
            f"model of their own, and use the pooled one: {listed}"
        )
