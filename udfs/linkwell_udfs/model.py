"""A model as data: layers of trees and linear sums, each of which adds one named column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from linkwell_udfs.arrays import Columns, Features, Flags, Floats, Integers, Rows
from linkwell_udfs.jit import leaf

_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Trees:
    """A sum of complete binary trees of one depth.

    Node `n` has the children `2n + 1` and, for a value above its threshold, `2n + 2`. So a
    missing value goes where the lowest would.
    """

    inputs: list[str]
    features: NDArray[np.uint32]
    thresholds: NDArray[np.float32]
    leaves: NDArray[np.float32]
    offset: float

    def __call__(self, columns: Columns) -> Floats:
        matrix = np.stack([columns[name] for name in self.inputs], dtype=np.float32)
        sums = np.full(matrix.shape[1], self.offset)
        nodes = np.empty(_BLOCK, np.int32)
        _add_leaves(matrix, self.features, self.thresholds, *self._pruned, nodes, sums)
        return sums

    @cached_property
    def _pruned(self) -> tuple[Flags, Features]:
        """Say of each split whether its leaves differ, and give each node its lowest leaf."""
        lowest, highest = [self.leaves], [self.leaves]
        while lowest[0].shape[1] > 1:
            lowest.insert(0, np.minimum(lowest[0][:, ::2], lowest[0][:, 1::2]))
            highest.insert(0, np.maximum(highest[0][:, ::2], highest[0][:, 1::2]))
        return np.hstack(lowest) < np.hstack(highest), np.hstack(lowest)

    def to_json(self) -> dict[str, Any]:
        arrays = {name: _shortest(getattr(self, name)).tolist() for name in _TREE_ARRAYS}
        return {"type": "trees", "inputs": self.inputs, "offset": self.offset, **arrays}


@dataclass(frozen=True)
class Linear:
    """A weighted sum, to which a missing value adds nothing."""

    inputs: list[str]
    weights: list[float]
    offset: float = 0.0

    def __call__(self, columns: Columns) -> Floats:
        sums = np.full(len(columns[self.inputs[0]]), self.offset, np.float64)
        for name, weight in zip(self.inputs, self.weights, strict=True):
            # A NumPy weight would widen the product, which the same weight from JSON does not.
            sums += float(weight) * np.nan_to_num(columns[name])
        return sums

    def to_json(self) -> dict[str, Any]:
        return {"type": "linear", **vars(self)}


_TREE_ARRAYS: dict[str, Any] = {
    "features": np.uint32,
    "thresholds": np.float32,
    "leaves": np.float32,
}


@dataclass(frozen=True)
class Layer:
    """Sets the column `output`: for all pairs, or for those of one pair of sources."""

    output: str
    function: Trees | Linear
    sources: int | None = None
    """See `source_pair`."""

    def to_json(self) -> dict[str, Any]:
        return {"output": self.output, "sources": self.sources, **self.function.to_json()}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        function: Trees | Linear
        if stored["type"] == "trees":
            arrays = {name: np.array(stored[name], dtype) for name, dtype in _TREE_ARRAYS.items()}
            function = Trees(stored["inputs"], offset=stored["offset"], **arrays)
        else:
            function = Linear(stored["inputs"], stored["weights"], stored["offset"])
        return cls(stored["output"], function, stored["sources"])


def source_pair(one: NDArray[Any], other: NDArray[Any]) -> Integers:
    """Number each unordered pair of source numbers."""
    return np.asarray(np.minimum(one, other) * 1000 + np.maximum(one, other), np.int64)


def apply(layers: Sequence[Layer], columns: Columns, sources: Integers) -> None:
    """Add each layer's output to `columns`. `sources` is each pair's `source_pair`."""
    for layer in layers:
        if layer.sources is None:
            columns[layer.output] = layer.function(columns).astype(np.float32)
        elif len(rows := np.flatnonzero(sources == layer.sources)):
            inputs = {name: columns[name][rows] for name in layer.function.inputs}
            output = columns.setdefault(layer.output, np.full(len(sources), np.nan, np.float32))
            output[rows] = layer.function(inputs)


def probability(log_odds: NDArray[Any]) -> Floats:
    """The logistic function."""
    return np.asarray(1 / (1 + np.exp(-np.clip(log_odds, -30, 30).astype(np.float64))))


def _shortest(array: NDArray[Any]) -> NDArray[Any]:
    """Widen float32 to the shortest decimals that read back as the same values."""
    return array.astype(str).astype(np.float64) if array.dtype == np.float32 else array


@leaf
def _add_leaves(
    matrix: Features,
    features: NDArray[np.uint32],
    thresholds: NDArray[np.float32],
    matters: Flags,
    values: Features,
    nodes: Rows,
    sums: Floats,
) -> None:
    # Every pair of a block is shown every split. That is more steps than walking down the tree,
    # but the processor takes many of them at once.
    for start in range(0, len(sums), _BLOCK):
        totals = sums[start : start + _BLOCK]
        for tree in range(len(features)):
            nodes[:] = 0
            for split in range(features.shape[1]):
                if matters[tree, split]:
                    column = matrix[features[tree, split], start:]
                    threshold, here = thresholds[tree, split], np.int32(split)
                    lower, upper = np.int32(2 * split + 1), np.int32(2 * split + 2)
                    for pair in range(len(totals)):
                        child = upper if column[pair] > threshold else lower
                        nodes[pair] = child if nodes[pair] == here else nodes[pair]
            for pair in range(len(totals)):
                totals[pair] += values[tree, np.uint32(nodes[pair])]
