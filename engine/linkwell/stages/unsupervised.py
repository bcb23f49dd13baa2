"""Adapt the shipped model to data with few labels or none."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
from threadpoolctl import threadpool_limits

from linkwell.learning import general
from linkwell.learning.decoys import decoy_shift
from linkwell.learning.sampling import beside, features_of, in_order, sample_of
from linkwell.learning.self_training import Clustering, explore, self_train
from linkwell.run import Run
from linkwell.stages.compare import heeding_doubt
from linkwell.stages.correct import correcting_layers
from linkwell.stages.resolve import coverage_of
from linkwell.warehouses.protocol import PairMapper
from linkwell_udfs.arrays import Floats, Rows
from linkwell_udfs.compare.frequencies import Frequencies
from linkwell_udfs.compare.records import Records
from linkwell_udfs.deciding import Identities, Rescorer
from linkwell_udfs.lookup import row_finder
from linkwell_udfs.model import Layer, Linear, apply
from linkwell_udfs.scoring import HOPELESS, Scorer

_SAMPLED_PAIRS = 30_000
_LEAST_CANDIDATES, _MOST_CANDIDATES = 1_000, 20_000_000
"""Between these, self-training has enough to learn from, and the candidates' keys fit in memory."""
# The shipped trees are regularised, and so a little timid on data that they have not seen.
_BOLDNESS = 0.3
_FEW_RECORDS_BITS = 11
_THIN = Layer("pair", Linear(["pair", "is_thin"], [1.0, -8.0]))
_COMMON_BITS = -3
_LEAST_EVIDENCE = 100
_MOST_GROWTH = 2.5
_UNLIKE, _MORE_UNLIKE = 0.35, 0.25


def fit_scorer(
    run: Run,
    records: PairMapper[Records],
    identities: PairMapper[Identities],
    frequencies: Frequencies,
) -> Scorer:
    """Return the shipped trees, with layers that adapt them to this data and heed its labels."""
    model = general.shipped()
    sample = _sample(run, records, frequencies)
    # A few records cannot show which words are common, or which contradictions are harmless.
    doubt = 1.0 if sample.needed < _FEW_RECORDS_BITS else 0.5
    caution = [_THIN, *heeding_doubt(run.layout, doubt)]
    safe = Scorer(frequencies, model.gate, [model.safe, *caution], is_general=True)
    describing = general.adapt(sample, model)
    shift = _BOLDNESS + decoy_shift(sample, model.adapted.function(sample.columns))
    shifting = Layer("pair", Linear(["pair"], [1.0], shift))
    scorer = replace(safe, layers=[*describing, model.adapted, shifting, *caution])
    fault = _rests_on_common_values(sample, scorer) or _forgets_names(sample, scorer, safe)
    if not fault and run.layout.deduplicates:
        fault = _self_train(run, records.sample(), identities.sample(), scorer)
    if fault:
        run.notes.append(
            f"Adapted to this data, the model {fault}. That is implausible, so the safer, "
            "unadapted model was used. Check the links, and add fields or labels if you can."
        )
        scorer = safe
    if not np.isnan(sample.labels).all():
        scorer.layers.extend(correcting_layers(run, records, scorer, shipped_rescorer()))
    return scorer


def shipped_rescorer() -> Rescorer:
    return Rescorer([general.shipped().rivals])


def _sample(run: Run, records: PairMapper[Records], frequencies: Frequencies) -> general.Sample:
    model = general.shipped()

    def with_features(records: Records, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
        columns = records.summarised(left, right, frequencies)
        for name, rows in (("left_source", left), ("right_source", right)):
            pairs = pairs.append_column(name, pa.array(records.sources[rows]))
        is_hopeful = model.gate.function(columns) > HOPELESS
        return beside(pairs, columns).filter(
            is_hopeful | np.asarray(pairs["fair_match"].is_valid())
        )

    rate = 1 + 65536 * _SAMPLED_PAIRS // max(1, 2 * run.count("candidates"))
    table = in_order(records.collect(run.sql("train/anchored", rate=rate), with_features))
    return sample_of(
        features_of(table),
        (table["left_record"].to_numpy(), table["right_record"].to_numpy()),
        (table["left_source"].to_numpy(), table["right_source"].to_numpy()),
        table["fair_match"].cast(pa.float64()).to_numpy(),
        lambda keys: keys % 65536 < rate,
        records.sample(),
        frequencies,
    )


def _log_odds(sample: general.Sample, scorer: Scorer) -> Floats:
    columns = dict(sample.columns)
    apply(scorer.layers, columns, np.zeros(len(sample.labels), np.int64))
    return columns["pair"].astype(np.float64)


def _rests_on_common_values(sample: general.Sample, scorer: Scorer) -> str | None:
    """Say so if most links agree only on what far more records share than their entities have."""
    chance = general.chances(sample, _log_odds(sample, scorer))
    is_link = chance > 0.5
    partners = np.bincount(sample.groups, np.tile(chance, 2))[sample.groups[: len(chance)]]
    is_common = sample.columns["surplus"] + np.log2(1 + partners) < _COMMON_BITS
    if (is_link & is_common).sum() > max(_LEAST_EVIDENCE, is_link.sum() / 2):
        return "linked mostly on common values"
    return None


def _forgets_names(sample: general.Sample, scorer: Scorer, safe: Scorer) -> str | None:
    """Say so if adapting made many more links of records that only their other fields join."""
    is_unlike = sample.columns["main_similarity"] < _UNLIKE
    now, before = (
        is_unlike[general.chances(sample, _log_odds(sample, model)) > 0.5]
        for model in (scorer, safe)
    )
    if (
        now.sum() > _LEAST_EVIDENCE
        and now.mean() > before.sum() / max(1, len(before)) + _MORE_UNLIKE
    ):
        return "linked many records whose names or titles differ"
    return None


def _self_train(run: Run, records: Records, identities: Identities, scorer: Scorer) -> str | None:
    """Add the layers of self-training to the scorer, or say what is wrong with its entities."""
    if not _LEAST_CANDIDATES <= run.count("candidates") <= _MOST_CANDIDATES:
        return None
    candidates = in_order(run.warehouse.read(f"select * from {run.ref('candidates')}"))
    rows = row_finder(pa.chunked_array([records.keys]))
    left, right = rows(candidates["left_record"]), rows(candidates["right_record"])
    if (left | right).min() < 0 or len(records.keys) != len(identities.keys):
        return None  # This process holds only a sample of the records.
    seen = explore(records, scorer, left, right, run.layout.linked_pairs)
    clustering = Clustering(identities, shipped_rescorer(), coverage_of(run.layout))
    with threadpool_limits(1, "blas"):  # Its threads crawl when cores are contended.
        layers, history = self_train(seen, clustering)
    first, last = (np.bincount(clusters) for clusters in (history[0], history[-1]))
    if first.max() > max(_LEAST_EVIDENCE, len(records.keys) / 2):
        return "made one entity of most records"
    # Self-training can feed on itself, which shows as entities that keep growing.
    if (last * (last - 1)).sum() < _MOST_GROWTH * (first * (first - 1)).sum():
        scorer.layers.extend(layers)
    return None
