"""The complete join as equi-joins in SQL. Nothing that grows with the data leaves the database."""

from functools import cache, partial

import numpy as np
import pyarrow as pa

from linkwell.metric.plans import Cut, Key
from linkwell.metric.workspace import LINKS, Side, Workspace, values_of
from linkwell_udfs.metrics import RecordMetric
from linkwell_udfs.metrics.pieces import Cutter

_PIECES = pa.schema({"code": pa.int32(), "piece": pa.int64()})


def partition(
    work: Workspace,
    metric: RecordMetric,
    left: Side,
    right: Side | None,
    within: float,
    keys: list[Key],
) -> str:
    """Store the pairs within the distance. Without a right side, the earlier record is left."""
    sides = (left, right or left)
    coded_fields = {f for key in keys for f in key.equal} | {
        key.cut.field for key in keys if key.cut
    }
    varies = bool(metric.signed_grams(within))
    schema = pa.schema(
        {"record": pa.int64(), "signature": pa.int64()}
        | ({"allowance": pa.int16()} if varies else {})
        | {f"code_{field}": pa.int32() for field in coded_fields}
    )
    fields = range(len(metric.measures))

    @cache
    def coded(side: Side) -> str:
        query = work.sql("coded", records=side.table, fields=fields, coded=coded_fields)
        return work.map(query, partial(_sign, metric, within, schema.names), schema)

    @cache
    def pieces(cut: Cut, is_left: bool) -> str:
        query = work.sql("distinct_values", records=sides[not is_left].table, field=cut.field)
        return work.map(query, partial(_cut, cut.cutter, is_left), _PIECES)

    found = [
        work.select(
            "equi_join",
            codes=[f"code_{field}" for field in sorted(key.equal)],
            cut=key.cut,
            is_sorted=key.is_sorted,
            coded=[coded(side) for side in sides],
            pieces=key.cut and [pieces(key.cut, True), pieces(key.cut, False)],
            flips=None if varies else 2 * metric.fixed_allowance(within),
            is_self=right is None,
        )
        for key in keys
    ]
    work.drop(*{coded(side) for side in sides})
    candidates = work.select("distinct_pairs", tables=found)
    work.drop(*found)
    return verify(work, metric, candidates, *sides, within=within)


def verify(
    work: Workspace,
    metric: RecordMetric,
    pairs: str,
    left: Side,
    right: Side,
    *,
    within: float | None = None,
    nearest: int | None = None,
) -> str:
    """Store the pairs that are within the distance, or that may be among the nearest."""
    work.comparisons += work.count(pairs)
    fields = range(len(metric.measures))
    query = work.sql("pair_values", pairs=pairs, left=left.table, right=right.table, fields=fields)
    return work.map(query, partial(_measure, metric, within, nearest), LINKS)


def _sign(metric: RecordMetric, within: float, names: list[str], batch: pa.Table) -> pa.Table:
    signature, allowance = metric.signatures(values_of(batch), within)
    batch = batch.append_column("signature", [signature]).append_column("allowance", [allowance])
    return batch.select(names)


def _cut(cutter: Cutter, is_left: bool, batch: pa.Table) -> pa.Table:
    rows, pieces = cutter(batch["value"].combine_chunks(), is_left)
    return pa.table({"code": batch["code"].take(rows), "piece": pieces})


def _measure(
    metric: RecordMetric, within: float | None, nearest: int | None, batch: pa.Table
) -> pa.Table:
    distances = metric.between(values_of(batch, "left_value_"), values_of(batch, "right_value_"))
    is_kept = np.isfinite(distances) if within is None else distances <= within
    if nearest:
        # What is not among a record's nearest in one batch is not among them in all.
        records = batch["left_record"].to_numpy()
        order = np.lexsort((distances, records))
        last = np.minimum(
            np.searchsorted(records[order], records) + nearest,
            np.searchsorted(records[order], records, "right"),
        )
        is_kept &= distances <= distances[order][last - 1]
    links = batch.select(["left_record", "right_record"]).append_column("distance", [distances])
    return links.filter(is_kept)
