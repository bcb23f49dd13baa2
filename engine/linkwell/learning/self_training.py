"""Learn this data's own weights from the entities that the shipped model finds in it.

Clusters know more than pairs do. A weak pair inside an entity shows which disagreements are
harmless here, and a strong pair between two entities shows which agreements mean little.
"""

from dataclasses import dataclass

import numpy as np

from linkwell.learning.general import LEVELS, levels_of, logistic, looking_up
from linkwell.parallel import in_parallel
from linkwell_udfs import closure
from linkwell_udfs.arrays import Columns, Flags, Floats, Integers, Rows
from linkwell_udfs.clusters import Pairs
from linkwell_udfs.compare.records import Records
from linkwell_udfs.deciding import Identities, Rescorer
from linkwell_udfs.model import Layer, Linear, probability
from linkwell_udfs.ranks import MODEL, NO_BAR
from linkwell_udfs.resolver import resolve
from linkwell_udfs.scoring import HOPELESS, Scorer

_ROUNDS = 4
_TRAINING_PAIRS = 16_000
_CONTEXT_PAIRS = 160_000
# Clusters are cut a little generously, or each round would only confirm the doubts of the last.
_THRESHOLD = 0.35
_SHARE_LEARNED = 0.8
_BITS_PER_UNIT = 8


@dataclass(frozen=True)
class Neighbourhood:
    """Scored pairs around a sample of records: enough to find those records' entities."""

    left: Rows
    right: Rows
    log_odds: Floats
    is_hopeful: Flags
    is_anchored: Flags
    """Whether it is a candidate of a sampled record, and so one of a fair sample."""
    columns: Columns
    """Each field's similarity and evidence."""


@dataclass(frozen=True)
class Clustering:
    """Forms entities as the pipeline will."""

    identities: Identities
    rescorer: Rescorer
    coverage: float

    def __call__(self, left: Rows, right: Rows, log_odds: Floats) -> tuple[Integers, Floats]:
        """Return each record's cluster, and each pair's score among its rivals."""
        score = probability(
            self.rescorer.rescore(self.identities, left, right, log_odds, log_odds)[0]
        )
        rule, bars = np.full(len(left), MODEL), np.full(len(left), NO_BAR)
        pairs = Pairs(left, right, rule, score, bars, score > 1, self.coverage)
        clusters, _ = resolve(len(self.identities.keys), pairs, self.identities.marks, _THRESHOLD)
        return clusters, score


def explore(
    records: Records, scorer: Scorer, left: Rows, right: Rows, linked: list[int]
) -> Neighbourhood:
    """Score the candidates of sampled records and of their partners, and what those connect.

    Pairs are in the order of a hash, so the first are a fair sample. `linked` has the
    `source_pair` of the sources that are compared.
    """

    def batch(sides: tuple[Rows, Rows]) -> Columns:
        columns = scorer.features(records, *sides)
        log_odds, _ = scorer.log_odds(records, *sides, columns)
        kept = {
            name: x for name, x in columns.items() if name.endswith((".similarity", ".evidence"))
        }
        return kept | {"pair": log_odds}

    def scored(left: Rows, right: Rows) -> Columns:
        count = 2 + len(left) // _TRAINING_PAIRS
        sides = zip(np.array_split(left, count), np.array_split(right, count), strict=True)
        return _stacked(list(in_parallel(batch, sides)))

    count = len(records.sources)
    is_anchored = np.arange(len(left)) < _TRAINING_PAIRS
    rows = np.flatnonzero(is_anchored)
    parts = [scored(left[rows], right[rows])]
    is_near = np.full(count, len(left) <= _CONTEXT_PAIRS)
    for side in (left, right):
        is_near[side[rows[parts[0]["pair"] > closure.LIKELY]]] = True
    further = np.flatnonzero(~is_anchored & (is_near[left] | is_near[right]))[:_CONTEXT_PAIRS]
    parts.append(scored(left[further], right[further]))
    rows = np.r_[rows, further]

    log_odds = np.concatenate([part["pair"] for part in parts]).astype(np.float64)
    one, other = closure.unscored_pairs(left[rows], right[rows], log_odds, records.sources, linked)
    parts.append(scored(one, other))
    columns = _stacked(parts)
    log_odds = columns.pop("pair").astype(np.float64)
    return Neighbourhood(
        np.r_[left[rows], one],
        np.r_[right[rows], other],
        log_odds,
        log_odds > HOPELESS,
        np.arange(len(log_odds)) < is_anchored.sum(),
        columns,
    )


def _stacked(parts: list[Columns]) -> Columns:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def self_train(seen: Neighbourhood, cluster: Clustering) -> tuple[list[Layer], list[Integers]]:
    """Return layers that correct `pair`, and the clusters before each round."""
    similarities = [name for name in seen.columns if name.endswith(".similarity")]
    evidence = [name for name in seen.columns if name.endswith(".evidence")]
    rows = np.flatnonzero(seen.is_hopeful & seen.is_anchored)
    matrix = np.column_stack(
        [
            *(np.eye(LEVELS)[levels_of(seen.columns[name][rows])] for name in similarities),
            *(np.nan_to_num(seen.columns[name][rows]) / _BITS_PER_UNIT for name in evidence),
            seen.log_odds[rows] / 3,
            np.ones(len(rows)),
        ]
    )

    def layers_of(weights: Floats) -> list[Layer]:
        tables, bits, (own, offset) = np.split(weights, [LEVELS * len(similarities), -2])
        factors = [*(bits / _BITS_PER_UNIT).tolist(), 1.0, 1 + own / 3]
        return [
            Layer("levels", looking_up(similarities, list(tables.reshape(-1, LEVELS)))),
            Layer("pair", Linear([*evidence, "levels", "pair"], factors, offset)),
        ]

    weights, log_odds, history = np.zeros(matrix.shape[1]), seen.log_odds, []
    for _ in range(_ROUNDS):
        clusters, score = cluster(seen.left, seen.right, log_odds)
        history.append(clusters)
        is_inside = clusters[seen.left[rows]] == clusters[seen.right[rows]]
        targets = np.where(is_inside, 0.7 + 0.3 * score[rows], 0.5 * score[rows])
        weights = logistic(matrix, targets, seen.log_odds[rows], np.ones(len(weights)), weights)
        columns = seen.columns | {"pair": seen.log_odds.astype(np.float32)}
        for layer in layers_of(weights):
            columns[layer.output] = layer.function(columns).astype(np.float32)
        log_odds = np.where(seen.is_hopeful, columns["pair"], seen.log_odds)
    return layers_of(_SHARE_LEARNED * weights), history
