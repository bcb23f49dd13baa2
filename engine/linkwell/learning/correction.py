"""Correct a model by a few labels, with a small step function of each field's features.

The prior is that nothing needs to change, so a correction grows only as labels contradict it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from linkwell.learning.general import logistic, looking_up
from linkwell_udfs.arrays import Columns, Features, Flags, Floats, Integers
from linkwell_udfs.model import Layer, Linear

_PRESENT, _NEVER = np.float32(-1e30), np.float32(1e30)
_QUANTILES = np.arange(1, 7) / 7
_SPREAD = 4.0
"""In log-odds: how far the prior lets the steps, all together, move a typical pair."""
_SLOPE_STIFFNESS, _SHIFT_STIFFNESS = 30.0, 1.0
_ENOUGH_LABELS = 40
_NEWTON_STEPS = 10


@dataclass(frozen=True)
class Steps:
    """For each feature, seven rising values at which a correction may step."""

    inputs: list[str]
    cuts: Features
    variance: float
    """The summed variance of all steps among typical pairs, by which they share the prior."""

    @classmethod
    def among(cls, typical: Columns) -> Self:
        """Step where a feature is present at all, and at its quantiles."""
        cuts = np.full((len(typical), 1 + len(_QUANTILES)), _NEVER)
        variance = 0.0
        for row, values in zip(cuts, typical.values(), strict=True):
            if len(known := values[~np.isnan(values)]):
                own = np.unique(np.r_[_PRESENT, np.quantile(known, _QUANTILES, method="lower")])
                row[: len(own)] = own
                variance += float((values[:, None] > row).var(axis=0).sum())
        return cls(list(typical), cuts, max(variance, 1.0))

    def reached(self, columns: Columns) -> Flags:
        """Return, for each pair and step, whether the pair is past it."""
        steps = zip(self.inputs, self.cuts, strict=True)
        return np.hstack([columns[name][:, None] > cuts for name, cuts in steps])


@dataclass(frozen=True)
class Correction:
    """What to add to a pair's log-odds."""

    steps: Steps
    heights: Floats
    slope: float
    shift: float

    @classmethod
    def fitted(
        cls, steps: Steps, reached: Flags, log_odds: Floats, final: Floats, is_match: Flags
    ) -> Self:
        """Learn from labelled pairs what their `final` log-odds, among their rivals, got wrong.

        Against its `log_odds` alone, a pair that a rival has rightly beaten would look like an
        error, and teach that pairs like it are no matches.
        """
        from threadpoolctl import threadpool_limits

        varying: Integers = np.flatnonzero(reached.any(axis=0) & ~reached.all(axis=0))
        centre = reached[:, varying].mean(axis=0)
        design = np.column_stack([reached[:, varying] - centre, log_odds, np.ones(len(final))])
        stiffness = np.full(design.shape[1], steps.variance / _SPREAD**2)
        stiffness[-2:] = _SLOPE_STIFFNESS, _SHIFT_STIFFNESS
        # A handful of labels are mostly the odd cases that someone came across.
        stiffness *= np.clip(_ENOUGH_LABELS / len(final), 1, 8) ** 2
        start = np.zeros(len(stiffness))
        targets = is_match.astype(np.float64)
        # On a busy machine, threads make these small products many times slower.
        with threadpool_limits(1, "blas"):
            weights = logistic(design, targets, final, stiffness, start, _NEWTON_STEPS)
        heights = np.zeros(reached.shape[1])
        heights[varying] = weights[:-2]
        shift = round(float(weights[-1] - weights[:-2] @ centre), 4)
        return cls(steps, heights, float(weights[-2]), shift)

    def __call__(self, reached: Flags, log_odds: Floats) -> Floats:
        return np.asarray(reached @ self.heights + self.slope * log_odds + self.shift)

    def layers(self, output: str) -> list[Layer]:
        """Return layers that add this to the column `output`."""
        inputs, cuts = self.steps.inputs, self.steps.cuts
        heights = np.column_stack([np.zeros(len(inputs)), self.heights.reshape(cuts.shape)])
        return [
            Layer("correction", looking_up(inputs, heights.cumsum(axis=1), cuts, self.shift)),
            Layer(output, Linear([output, "correction"], [1 + self.slope, 1.0])),
        ]
