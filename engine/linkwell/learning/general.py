"""The model that ships with Linkwell, and how it adapts to data without labels.

Expectation maximisation alone can settle on "same town and trade". So here it only counts how
each field behaves among likely matches. Trees that were trained on generated data, by
training/train.py, decide what those counts are worth, and which pairs are likely.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import ArrayLike

from linkwell_udfs.arrays import Columns, Features, Flags, Floats, Integers
from linkwell_udfs.model import Layer, Linear, Trees, probability

ROUNDS = 3

# The levels of a similarity: missing, six grades, and equal.
_STEPS = np.array([-1, 0.15, 0.35, 0.55, 0.72, 0.86, 0.999], np.float32)
LEVELS = len(_STEPS) + 1
_USUAL = np.array([0, 0.05, 0.03, 0.04, 0.06, 0.08, 0.09, 0.65])
_PRIOR_PAIRS = 10


@dataclass(frozen=True)
class Shipped:
    gate: Layer
    safe: Layer
    """Judges a pair by its summary alone."""
    adapted: Layer
    """Also reads the columns that `describing` adds."""
    rivals: Layer


@dataclass(frozen=True)
class Sample:
    """Some records with all their candidates, and pairs drawn at random."""

    columns: Columns
    groups: Integers
    """For the left sides and then the right: a number for the record and its partner's source."""
    is_exclusive: Flags
    """For each side: whether that source is unique, so that the pairs of its group are rivals."""
    is_anchor: Flags
    """For each side: whether all of its record's candidates are in the sample."""
    directions: Integers
    """For each side: a number for the record's source and its partner's."""
    anchors: Floats
    """For each direction: how many such records were sampled, with candidates or without."""
    random: Columns
    needed: float
    """The binary logarithm of the number of records."""
    labels: Floats
    """1, 0, or NaN where a pair has none."""


@cache
def shipped() -> Shipped:
    stored = json.loads((files("linkwell.learning") / "general.json").read_bytes())
    return Shipped(**{name: Layer.from_json(layer) for name, layer in stored.items()})


def adapt(sample: Sample, model: Shipped, rounds: int = ROUNDS) -> list[Layer]:
    """Return the layers that describe this data to `model.adapted`, and apply them."""
    log_odds, layers = model.safe.function(sample.columns), []
    for done in range(rounds):
        if done:
            log_odds = model.adapted.function(sample.columns)
        layers = describing(sample, log_odds)
        for layer in layers:
            sample.columns[layer.output] = layer.function(sample.columns).astype(np.float32)
    return layers


def chances(sample: Sample, log_odds: Floats) -> Floats:
    """Return each pair's chance of being a match, given its rivals and its label."""
    odds = np.exp(np.clip(log_odds, -30, 30))
    both = np.tile(odds, 2)
    rivalry = (np.bincount(sample.groups, both)[sample.groups] - both) * sample.is_exclusive
    rivalry = rivalry.reshape(2, -1).sum(axis=0)
    return np.where(
        np.isnan(sample.labels), odds / (1 + odds + np.maximum(rivalry, 0)), sample.labels
    )


def describing(sample: Sample, log_odds: Floats) -> list[Layer]:
    """Return layers that compare a pair, field by field, with the likely matches of this data."""
    chance = chances(sample, log_odds)
    # Near misses: pairs that look alike, but not enough, or that a rival has beaten.
    nearness = (1 - chance) * np.minimum(1, 30 * probability(log_odds))
    inputs = [name for name in sample.random if name.endswith((".similarity", ".same_form"))]
    tables: dict[str, list[Floats]] = {}
    for name in inputs:
        levels = levels_of(sample.columns[name])
        random = _shares(levels_of(sample.random[name]), None, _USUAL[::-1] / 10)
        match = _shares(levels, chance, _USUAL)
        near = _shares(levels, nearness, match)
        tail = np.log2(np.cumsum(match))
        for table, values in {
            "weight": np.log2(match / random),
            "contrast": np.log2(match / near),
            "fit": np.log2(match),
            "tail": tail,
            "worst_tail": -(tail**2),
        }.items():
            tables.setdefault(table, []).append(np.r_[0, values])
    layers = [Layer(name, looking_up(inputs, rows)) for name, rows in tables.items()]
    for name in ("contrast", "tail"):
        layers.append(Layer(f"main_{name}", looking_up(inputs[:1], tables[name][:1])))
    # The prior: how often a record has a partner at all, and how many a match's record has.
    partners = np.bincount(sample.groups, np.tile(chance, 2) * sample.is_anchor)
    groups = np.count_nonzero(np.bincount(sample.groups, sample.is_anchor))
    matched = float(np.log2((np.minimum(partners, 1).sum() + 2) / (groups + 4)))
    company = float(np.log2((np.square(partners).sum() + 1) / (partners.sum() + 1) + 0.5))
    return [
        *layers,
        Layer("matched", Linear(["compared"], [0.0], matched)),
        Layer("prior_weight", Linear(["weight"], [1.0], matched + company - sample.needed)),
        Layer("fit_surplus", Linear(["fit", "surplus"], [1.0, 1.0], matched + 2 * company)),
    ]


def logistic(
    matrix: Floats, targets: Floats, base: Floats, stiffness: Floats, start: Floats, steps: int = 4
) -> Floats:
    """Return weights that correct the log-odds `base`, by Newton's method with a pull towards 0.

    scikit-learn has no offset, and importing it would take longer than a small linkage does.
    """
    weights = start.copy()
    for _ in range(steps):
        chance = probability(base + matrix @ weights)
        slope = matrix.T @ (chance - targets) + stiffness * weights
        curvature = (matrix.T * (chance * (1 - chance))) @ matrix + np.diag(stiffness)
        step = np.linalg.solve(curvature, slope)
        weights -= step / max(1, np.abs(step).max())
    # The last digits of a matrix product depend on the number of threads.
    return weights.round(4)


def levels_of(similarity: Features) -> Integers:
    """Grade similarities from 1 to 7. Missing is 0."""
    return np.searchsorted(_STEPS, np.nan_to_num(similarity, nan=-1))


def _shares(levels: Integers, weights: Floats | None, prior: Floats) -> Floats:
    """Return the share of each level but `missing`."""
    counts = np.bincount(levels, weights, LEVELS)[1:] + 0.02
    counts += _PRIOR_PAIRS * prior[-len(counts) :]
    return np.asarray(counts / counts.sum())


def looking_up(
    inputs: list[str], tables: ArrayLike, steps: Features = _STEPS, offset: float = 0.0
) -> Trees:
    """Return the sum of one table for each input: a tree that finds the level by bisection.

    The levels part at seven rising `steps`, of which each input may have its own.
    """
    features = np.repeat(np.arange(len(inputs), dtype=np.uint32)[:, None], len(_STEPS), axis=1)
    thresholds = np.broadcast_to(steps, features.shape)[:, [3, 1, 5, 0, 2, 4, 6]].copy("C")
    return Trees(inputs, features, thresholds, np.array(tables, np.float32, order="C"), offset)
