"""The stack of pair models: by name, over all fields, and for each pair of sources."""

from dataclasses import replace

import numpy as np

from linkwell.learning.learners import Examples, Learner
from linkwell.parallel import in_parallel
from linkwell_udfs.arrays import Integers
from linkwell_udfs.model import Layer, Linear, apply

LEAST_BILATERAL_LABELS = 300
"""A pair of sources needs this many matches, and as many non-matches, for a model of its own."""

_MOST_ROWS, _MOST_NAME_ROWS = 25_000, 25_000


def fit_stack(
    learn: Learner, examples: Examples, sources: Integers, name_features: list[str]
) -> list[Layer]:
    """Return layers that set `name`, `pooled`, `bilateral` and `pair`. Examples have a `gate`."""
    layers = _fit_name_model(learn, examples, name_features)
    inputs = [name for name in examples.columns if name != "gate"]
    pairs = np.unique(sources).tolist()
    # With one pair of sources, the pooled model is its bilateral one.
    labels = replace(examples, columns={})
    own = [
        pair
        for pair in pairs
        if len(pairs) > 1 and labels.where(sources == pair).rarer_class >= LEAST_BILATERAL_LABELS
    ]

    def fit(pair: int | None) -> list[Layer]:
        if pair is None:
            return learn(examples.hardest(_MOST_ROWS, "gate"), inputs, "pooled", 100)
        theirs = examples.where(sources == pair)
        filled = [
            name
            for name in inputs
            if name not in name_features and not np.isnan(theirs.columns[name]).all()
        ]
        blend = Layer("pair", Linear(["pooled", "bilateral"], [0.75, 0.25]))
        fitted = [*learn(theirs, filled, "bilateral", 14), blend]
        return [replace(layer, sources=pair) for layer in fitted]

    pooled, *bilateral = in_parallel(fit, [None, *own])
    layers += [*pooled, Layer("pair", Linear(["pooled"], [1.0]))]
    return layers + [layer for fitted in bilateral for layer in fitted]


def _fit_name_model(learn: Learner, examples: Examples, inputs: list[str]) -> list[Layer]:
    """Fit the pooled name model, and give each example its score from a model that never saw it."""
    names = replace(examples, columns={name: examples.columns[name] for name in inputs})
    is_odd = examples.folds % 2 == 1
    is_sampled = np.arange(len(is_odd)) % (1 + len(is_odd) // _MOST_NAME_ROWS) == 0
    parts = [is_sampled, is_sampled & is_odd, is_sampled & ~is_odd]
    layers, *halves = in_parallel(lambda rows: learn(names.where(rows), inputs, "name", 30), parts)
    scores = examples.columns["name"] = np.empty(len(is_odd), np.float32)
    for half, unseen in zip(halves, (~is_odd, is_odd), strict=True):
        columns = names.where(unseen).columns
        apply(half, columns, np.zeros(unseen.sum(), np.int64))
        scores[unseen] = columns["name"]
    return layers
