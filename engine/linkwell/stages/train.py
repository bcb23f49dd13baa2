"""Choose how to learn from this data, and at which score to link."""

from importlib import import_module

import numpy as np

from linkwell.parallel import in_background
from linkwell.run import Run
from linkwell.stages import unsupervised
from linkwell.stages.block import BITS
from linkwell.tabulation import counted
from linkwell.thresholds import BALANCED, threshold_for_precision
from linkwell.warehouses.protocol import PairMapper
from linkwell_udfs.compare.frequencies import Frequencies
from linkwell_udfs.compare.records import Records
from linkwell_udfs.deciding import Identities
from linkwell_udfs.ranks import MODEL
from linkwell_udfs.scoring import Scorer

SAMPLE_SIZE = 300_000
FIRST_VALIDATION_FOLD, FIRST_TRAINING_FOLD = 4, 7
"""Of 16 folds a quarter is held out, and the rest is split 25 to 75."""
LEAST_LABELS = 500
"""Trees of the data's own need this many of each class. With fewer, the shipped model adapts."""


def get_ready(run: Run) -> bool:
    """Say if there may be labels enough to train on, and if so start to import scikit-learn."""
    matches = run.warehouse.read(f"select count(*) from {run.ref('ground_truth')} where is_match")
    if may_train := bool(matches[0][0].as_py() >= LEAST_LABELS):
        in_background(import_module, "sklearn.ensemble")
    return may_train


def train_scorer(
    run: Run,
    records: PairMapper[Records],
    identities: PairMapper[Identities],
    frequencies: Frequencies,
) -> Scorer:
    """Make `samples`, and fit the models that judge a pair by itself."""
    run.select("train/samples", size=SAMPLE_SIZE, identifier_bit=BITS["identifier"])
    (counts,) = run.rows("train/label_counts", first_training_fold=FIRST_TRAINING_FOLD)
    if min(counts.values()) >= LEAST_LABELS:
        from linkwell.stages import supervised

        return supervised.fit_scorer(run, records, frequencies)
    matches, others = counts["fair_matches"], counts["fair_non_matches"]
    if matches or others or run.layout.identifiers:
        run.notes.append(
            f"There are too few labels to train on ({counted(matches, 'match', 'matches')}, "
            f"{counted(others, 'non-match', 'non-matches')}), "
            "so the general model was adapted to this data. No precision was measured."
        )
    return unsupervised.fit_scorer(run, records, identities, frequencies)


def promised_threshold(run: Run, scorer: Scorer, measured: float) -> float:
    """Return the threshold: at least the `measured` one, and enough for the pairs left open.

    Labelled pairs are not those that the model must decide. Scores are probabilities, so their
    mean over those other pairs is the precision to expect of them.
    """
    spec = run.layout.spec
    if scorer.is_general and "precision" not in spec.model_fields_set:
        return measured
    counts = run.read("train/open_scores", model_rank=MODEL, balanced=BALANCED)
    scores, pairs = counts["thousandths"].to_numpy() / 1000, counts["pairs"].to_numpy()
    expected = np.minimum(scores + 0.0005, 1) * pairs
    return max(measured, threshold_for_precision(scores, expected, pairs, spec.precision))
