"""Kernels over whole components of scored pairs: rescoring among rivals, and resolving."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwell_udfs.arrays import Columns, Flags, Floats, Integers, Rows
from linkwell_udfs.clusters import Marks, Pairs
from linkwell_udfs.model import Layer, apply, probability, source_pair
from linkwell_udfs.ranks import IDENTIFIER, MODEL, NO_BAR, RIVAL, THRESHOLD, TIE
from linkwell_udfs.resolver import resolve
from linkwell_udfs.rivals import rival_features
from linkwell_udfs.table import RecordTable

RESCORED = pa.schema(
    {
        "left_record": pa.int64(),
        "right_record": pa.int64(),
        "log_odds": pa.float32(),
        "rule": pa.int32(),
        "bars": pa.int32(),
        "is_contested": pa.bool_(),
        "connects": pa.bool_(),
        "score": pa.float64(),
        "is_level": pa.bool_(),
    }
)
DECISIONS = pa.schema(
    {
        "left_record": pa.int64(),
        "right_record": pa.int64(),
        "rule": pa.int32(),
        "score": pa.float64(),
        "outcome": pa.int32(),
        "cluster": pa.int64(),
    }
)

_SURE = 6.0
_PLAUSIBLE = 0.1


class Identities:
    """What decides whether records can share an entity: their sources and identifiers."""

    def __init__(self, unique: Sequence[bool], identifiers: Sequence[str], rows: pa.Table) -> None:
        table = RecordTable(rows)
        self.keys, self.sources, self.is_unique = table.keys, table.sources, np.array(unique)
        alone = np.flatnonzero(self.is_unique[self.sources])
        parts: list[tuple[Any, Any, Any]] = [(alone, self.sources[alone], alone)]
        for key, column in enumerate(identifiers, len(unique)):
            values = table.encode(column)[1]
            held = np.flatnonzero(values >= 0)
            parts.append((table.record_of_row[held], np.full(len(held), key), values[held]))
        record, key_of, value = (np.concatenate(part) for part in zip(*parts, strict=True))
        self.marks = Marks(record.astype(np.int32), key_of.astype(np.int64), value, len(unique))

    def rivals(
        self, left: Rows, right: Rows, log_odds: Floats, strength: Floats
    ) -> tuple[Integers, Columns]:
        """See `rival_features`."""
        return rival_features(left, right, log_odds, strength, self.sources, self.is_unique)


@dataclass(frozen=True)
class Rescorer:
    """The part of a fit that judges a pair among its rivals. Its layers end in `score`."""

    layers: list[Layer]

    def __call__(self, records: Identities, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
        # Sums of floats depend on their order, which `rival_features` fixes by sorting.
        log_odds = pairs["log_odds"].to_numpy().astype(np.float64)
        rule, bars = _constraints(pairs)
        strength = np.where(rule < MODEL, np.maximum(log_odds, _SURE), log_odds)
        strength = np.where(bars <= rule, np.minimum(log_odds, -_SURE), strength)
        log_odds, is_level = self.rescore(records, left, right, log_odds, strength)
        return pa.table([*pairs.columns, probability(log_odds), is_level], names=RESCORED.names)

    def rescore(
        self, records: Identities, left: Rows, right: Rows, log_odds: Floats, strength: Floats
    ) -> tuple[Floats, Flags]:
        """Return the final log-odds, and whether each pair is exactly level with a rival."""
        places, columns = records.rivals(left, right, log_odds, strength)
        sources = source_pair(records.sources[left[places]], records.sources[right[places]])
        apply(self.layers, columns, sources)
        log_odds, is_level = log_odds.copy(), np.zeros(len(left), np.bool_)
        log_odds[places] = np.round(columns["score"], 3)
        is_level[places] = (columns["least_margin"] == 0) & (columns["unique_sides"] > 0)
        return log_odds, is_level


@dataclass(frozen=True)
class Resolver:
    """Decides each pair. Those inside an entity get its `cluster`, the least key of its records."""

    threshold: float
    coverage: float
    """See `Pairs`."""

    def __call__(self, records: Identities, left: Rows, right: Rows, pairs: pa.Table) -> pa.Table:
        score, is_likely = pairs["score"].to_numpy(), pairs["log_odds"].to_numpy() > 0
        rule, bars = _constraints(pairs)
        clusters, outcomes = resolve(
            len(records.keys),
            Pairs(left, right, rule, score, bars, is_likely, self.coverage),
            records.marks,
            self.threshold,
        )
        is_inside = clusters[left] == clusters[right]
        # Two rivals that are exactly level have shared their chances, and so both fell short.
        is_short = is_likely & (score < self.threshold) & np.isin(outcomes, (THRESHOLD, RIVAL))
        outcomes[is_short & pairs["is_level"].to_numpy() & ~is_inside] = TIE
        cluster = pa.array(records.keys[clusters[left]], mask=~is_inside)
        columns = [pairs["left_record"], pairs["right_record"], rule, score.round(6), outcomes]
        decisions = pa.table([*columns, cluster], names=DECISIONS.names)
        return decisions.filter((outcomes != THRESHOLD) | (score >= _PLAUSIBLE) & ~is_inside)


def _constraints(pairs: pa.Table) -> tuple[Integers, Integers]:
    rule = np.array(pairs["rule"].fill_null(MODEL), np.int64)
    bars = np.array(pairs["bars"].fill_null(NO_BAR), np.int64)
    # Where as many identifiers differ as agree, one is stale, and the score says which.
    is_stale = pc.and_(pairs["is_contested"], pc.less(pairs["log_odds"], 0)).to_numpy()
    return rule, np.where(is_stale, IDENTIFIER, bars)
