"""Train the model that ships with Linkwell, on generated scenarios only.

python -m training.train [--scenarios N] [--keep FOLDER]
"""

import argparse
import json
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier

from linkwell.learning import general
from linkwell.learning.export import from_boosting, matrix_of
from linkwell.learning.learners import as_gate
from linkwell.spec import load_spec
from linkwell.spec.layout import Layout
from linkwell_udfs.arrays import Columns, Flags, Floats
from linkwell_udfs.model import Layer
from linkwell_udfs.rivals import rival_features
from linkwell_udfs.scoring import Scorer
from training import cases
from training.scenarios import scenario

MODEL = Path(general.__file__).with_name("general.json")
PAIRS_PER_CASE = 1_500

# More of these never makes a match less likely. Saying so keeps the trees sane on unseen data.
_RISING = (
    *("main_similarity", "main_containment", "main_edit", "main_first_word", "main_evidence"),
    *("surplus", "surplus_beside_main", "agreeing", "mean_similarity", "prior_weight"),
    *("fit_surplus", "contrast", "tail", "worst_tail", "main_tail", "main_contrast"),
    *("pair", "normalised", "least_margin", "best_path"),
    *("shared_partners", "shared_of_fewer", "shared_of_more"),
)
_FALLING = ["main_siblings", "displaced"]

Examples = tuple[Columns, Flags, Floats]


def case_of(seed: int, folder: Path) -> cases.Case:
    folder = folder / str(seed)
    if not (folder / "spec.json").exists():
        sources, truth, spec = scenario(seed)
        for name, rows in sources.items():
            spec["sources"][name]["data"] = rows
        cases.prepare(Layout(load_spec(spec)), truth, folder)
    return cases.load(folder)


def _is_input(name: str) -> bool:
    """A field's own features mean nothing in another schema, and `is_thin` has a fixed weight."""
    return "." not in name and name != "is_thin"


def drawn(columns: Columns, is_match: Flags, log_odds: NDArray[np.floating], seed: int) -> Examples:
    """Sample a case's pairs, doubtful ones above all, with weights that undo the preference."""
    chance = 1 / (1 + np.exp(-np.clip(log_odds, -12, 12)))
    interest = 0.01 + np.sqrt(np.abs(is_match - chance)) + 0.05 * is_match
    rates = np.minimum(1, interest * PAIRS_PER_CASE / interest.sum())
    rows = np.flatnonzero(np.random.default_rng(seed).random(len(rates)) < rates)
    # Each case counts about alike, however many matches it has.
    weights = 300 / rates[rows] / (is_match.sum() + 500)
    general_columns = {name: values[rows] for name, values in columns.items() if _is_input(name)}
    return general_columns, is_match[rows], weights


def fit(examples: Sequence[Examples], output: str, trees: int, depth: int) -> Layer:
    inputs = list(examples[0][0])
    matrix = np.concatenate([matrix_of(columns, inputs) for columns, _, _ in examples])
    is_match, weights = (np.concatenate([part[n] for part in examples]) for n in (1, 2))
    is_complete = matrix.min(axis=0) > -1e5
    signs = [(name in _RISING) - (name in _FALLING) for name in inputs] * is_complete
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        max_depth=depth,
        max_leaf_nodes=None,
        learning_rate=min(0.25, 11 / trees),
        min_samples_leaf=200,
        l2_regularization=10.0,
        max_features=0.25,
        max_bins=63,
        monotonic_cst=signs,
        early_stopping=False,
        random_state=0,
    ).fit(matrix, is_match, sample_weight=weights)
    print(f"{output}: fitted on {len(matrix):,} pairs", flush=True)
    return Layer(output, from_boosting(model, inputs))


def train(load: Callable[[int], cases.Case], seeds: Sequence[int]) -> general.Shipped:
    def by_summary(seed: int) -> Examples:
        case = load(seed)
        return drawn(case.columns, case.is_match, case.columns["surplus"] / 3, seed)

    def adapted(seed: int, model: general.Shipped, rounds: int) -> Examples:
        case = load(seed)
        sample = case.sample(model.gate)
        is_match = case.is_match[sample.columns.pop("row")]
        general.adapt(sample, model, rounds)
        judge = model.adapted if rounds > 1 else model.safe
        return drawn(sample.columns, is_match, judge.function(sample.columns), seed)

    def among_rivals(seed: int, model: general.Shipped) -> Examples:
        case = load(seed)
        layers = [*general.adapt(case.sample(model.gate), model), model.adapted]
        left, right, log_odds = case.scored(Scorer(case.frequencies, model.gate, layers, True))
        if case.layout.deduplicates:
            # Without decoys, scores of unseen data are timid. These trees must not count on more.
            dice = np.random.default_rng(seed)
            log_odds = log_odds * dice.uniform(0.7, 1) - dice.uniform(0, 1.3)
        places, columns = rival_features(
            left, right, log_odds, log_odds, case.sources, case.is_unique
        )
        is_match = case.entities[left[places]] == case.entities[right[places]]
        return drawn(columns, is_match, columns["normalised"], seed)

    examples = [by_summary(seed) for seed in seeds]
    safe = fit(examples, "pair", 80, 6)
    matches = {
        name: np.concatenate([columns[name][is_match] for columns, is_match, _ in examples])
        for name in examples[0][0]
    }
    gate = as_gate(fit(examples[::2], "gate", 16, 4), matches)
    model = general.Shipped(gate, safe, safe, safe)
    # These trees must see the counts that their own verdicts lead to, so they are fitted twice.
    first = [adapted(seed, model, 1) for seed in seeds[::2]]
    model = replace(model, adapted=fit(first, "pair", 80, 6))
    again = [adapted(seed, model, general.ROUNDS - seed % 2) for seed in seeds]
    model = replace(model, adapted=fit(again, "pair", 160, 6))
    return replace(model, rivals=fit([among_rivals(s, model) for s in seeds[::2]], "score", 60, 6))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenarios", type=int, default=280)
    parser.add_argument("--keep", type=Path, help="keep the blocked scenarios here for next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        model = train(cache(partial(case_of, folder=folder)), range(options.scenarios))
    stored = {name: layer.to_json() for name, layer in vars(model).items()}
    MODEL.write_text(json.dumps(stored, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    main()
