"""The two learners (section 7 of the company paper). Both give layers of the same kind."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, Self

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, RandomizedSearchCV, cross_val_predict
from threadpoolctl import threadpool_limits

from linkwell.learning.export import from_boosting, from_forest, matrix_of
from linkwell_udfs.arrays import Columns, Flags, Integers
from linkwell_udfs.model import Layer, Linear, probability
from linkwell_udfs.scoring import HOPELESS

_SEARCHED_ROWS = 20_000
_LEAST_DOUBT = 0.01
_MATCHES_LOST_AT_GATE = 0.002


@dataclass(frozen=True)
class Examples:
    """Labelled pairs."""

    columns: Columns
    is_match: Flags
    folds: Integers
    """A number that all pairs of one entity share."""

    def where(self, rows: Flags | slice) -> Self:
        columns = {name: values[rows] for name, values in self.columns.items()}
        return type(self)(columns, self.is_match[rows], self.folds[rows])

    def at_most(self, count: int) -> Self:
        """Return an even sample."""
        return self.where(slice(None, None, 1 + len(self.is_match) // count))

    def hardest(self, count: int, judged: str) -> Self:
        """Return a sample that favours the pairs of which the column `judged` is unsure.

        The labels play no part in the choice, so what is fitted on it still gives probabilities.
        """
        if len(self.is_match) <= count:
            return self
        chance = probability(self.columns[judged])
        lots = np.random.default_rng(0).random(len(chance)) / (chance * (1 - chance) + _LEAST_DOUBT)
        return self.where(lots < np.partition(lots, count)[count])

    @property
    def rarer_class(self) -> int:
        """The number of matches or of non-matches, whichever is less."""
        return int(min(self.is_match.sum(), (~self.is_match).sum()))


class Learner(Protocol):
    def __call__(
        self, examples: Examples, inputs: Sequence[str], output: str, trees: int
    ) -> list[Layer]:
        """Return layers that set `output` to the log-odds of a match, with about so many trees."""


def boosting(examples: Examples, inputs: Sequence[str], output: str, trees: int) -> list[Layer]:
    """Boosted trees with fixed settings."""
    model = _booster(max_iter=trees, learning_rate=min(0.3, 10 / trees))
    # One thread, because OpenMP crawls when cores are contended. Callers fit models side by side.
    with threadpool_limits(1, "openmp"):
        model.fit(matrix_of(examples.columns, inputs), examples.is_match)
    return [Layer(output, from_boosting(model, inputs))]


def ensemble(examples: Examples, inputs: Sequence[str], output: str, trees: int) -> list[Layer]:
    """The paper's learner: a forest and boosted trees, tuned for F1, under a logistic model."""
    matrix, labels = matrix_of(examples.columns, inputs), examples.is_match
    spaces: list[tuple[Any, dict[str, list[Any]]]] = [
        (
            RandomForestClassifier(trees // 2, random_state=0),
            {"max_depth": [6, 8, 10], "min_samples_leaf": [1, 3, 10], "max_features": [0.15, 0.3]},
        ),
        (
            _booster(max_iter=trees),
            {
                "max_depth": [3, 4, 5, 6],
                "learning_rate": [0.05, 0.1, 0.2, 0.3],
                "max_features": [0.3, 0.6, 1.0],
                "l2_regularization": [1.0, 5.0, 20.0],
            },
        ),
    ]
    some = slice(None, None, 1 + len(labels) // _SEARCHED_ROWS)
    folds = PredefinedSplit(examples.folds[some] % 3)
    with threadpool_limits(1):
        forest, boosted = (
            RandomizedSearchCV(model, space, n_iter=4, scoring="f1", cv=folds, random_state=0)
            .fit(matrix[some], labels[some])
            .best_estimator_
            for model, space in spaces
        )
        unseen = [
            cross_val_predict(model, matrix[some], labels[some], cv=folds, method=method)
            for model, method in ((forest, "predict_proba"), (boosted, "decision_function"))
        ]
        top = LogisticRegression().fit(np.column_stack([unseen[0][:, 1], unseen[1]]), labels[some])
        parts = [
            Layer(f"{output}/forest", from_forest(forest.fit(matrix, labels), inputs)),
            Layer(f"{output}/boosted", from_boosting(boosted.fit(matrix, labels), inputs)),
        ]
    total = Linear([part.output for part in parts], top.coef_[0].tolist(), top.intercept_.item())
    return [*parts, Layer(output, total)]


def as_gate(layer: Layer, matches: Columns) -> Layer:
    """Shift a small model so that it finds nearly none of these matches hopeless."""
    lowest = float(np.quantile(layer.function(matches), _MATCHES_LOST_AT_GATE, method="lower"))
    offset = layer.function.offset + HOPELESS - lowest + 1e-3
    return replace(layer, function=replace(layer.function, offset=offset))


def _booster(**settings: Any) -> Any:
    return HistGradientBoostingClassifier(
        max_depth=6,
        max_leaf_nodes=24,
        l2_regularization=2.0,
        max_features=0.5,
        max_bins=127,
        early_stopping=False,
        random_state=0,
        **settings,
    )


LEARNERS: dict[str, Learner] = {"boosting": boosting, "ensemble": ensemble}
