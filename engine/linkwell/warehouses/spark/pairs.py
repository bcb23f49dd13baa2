"""Kernels over pairs of records, on the executors.

No process can hold all records. So the pairs are dealt into groups, and each group travels to an
executor with just the records that it names.
"""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cached_property, partial
from math import ceil
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
import pyarrow as pa

from linkwell.warehouses.local import bound, on_components, prepared, sliced
from linkwell.warehouses.protocol import PairKernel
from linkwell.warehouses.spark import transfer
from linkwell.warehouses.spark.session import reported

if TYPE_CHECKING:
    from linkwell.warehouses.spark.warehouse import Spark

Prepared = TypeVar("Prepared")

PAIRS_PER_GROUP = 500_000
SAMPLED_ROWS = 2_000_000

_GROUP = "linkwell_group"


class TravellingRecords(Generic[Prepared]):
    """Prepares records anew for each group of pairs."""

    def __init__(
        self, warehouse: "Spark", records: str, prepare: Callable[[pa.Table], Prepared]
    ) -> None:
        self._warehouse, self._records, self._prepare = warehouse, f"(\n{records}\n)", prepare

    def start(self) -> None:
        """Executors prepare records only once they have their pairs."""

    def sample(self) -> Prepared:
        return self._sample

    def map(
        self,
        name: str,
        pairs: str,
        kernel: PairKernel[Prepared],
        schema: pa.Schema,
        *,
        connected_by: str | None = None,
    ) -> None:
        with self._applied(pairs, kernel, connected_by, lambda rows: rows, schema) as frame:
            self._warehouse.store(name, frame)

    def collect(
        self, pairs: str, kernel: PairKernel[Prepared], *, connected_by: str | None = None
    ) -> pa.Table:
        with self._applied(pairs, kernel, connected_by, transfer.pack, transfer.PACKED) as frame:
            found = [pa.ipc.open_stream(packed).read_all() for (packed,) in frame.collect()]
        if found:
            return pa.concat_tables(found)
        # Only the kernel knows which columns its result has.
        nobody = np.empty(0, np.int32)
        no_pairs = self._warehouse.read(f"select * from (\n{pairs}\n) as pairs limit 0")
        return kernel(self._sample, nobody, nobody, no_pairs)

    @cached_property
    def _sample(self) -> Prepared:
        share = SAMPLED_ROWS / max(SAMPLED_ROWS, _count(self._warehouse, self._records))
        query = self._warehouse.sql("sample", records=self._records, last=int(share * 2**63) - 1)
        return self._prepare(self._warehouse.read(query))

    @contextmanager
    def _applied(
        self,
        pairs: str,
        kernel: PairKernel[Prepared],
        connected_by: str | None,
        finish: Callable[[pa.Table], pa.Table],
        schema: pa.Schema,
    ) -> Iterator[Any]:
        """Yield the frame of the kernel's results, each after `finish`."""
        with closing(self._warehouse.scratch()) as scratch, reported():
            scratch.create("pairs", pairs)
            table = scratch.table("pairs")
            groups = max(1, ceil(_count(scratch, table) / PAIRS_PER_GROUP))
            # One group splits no component, so they need not be known.
            labels = (
                _components(scratch, table, connected_by) if connected_by and groups > 1 else None
            )
            dealt = scratch.sql(
                "dealt", pairs=table, groups=groups, components=labels, group=_GROUP
            )
            named = scratch.sql(
                "named_records", dealt=f"({dealt})", records=self._records, group=_GROUP
            )
            # Left to itself, Spark would put many groups in one task, as their rows are few.
            one, other = (
                scratch.frame(query).repartition(groups, _GROUP).groupBy(_GROUP)
                for query in (dealt, named)
            )
            run = partial(_results, self._prepare, kernel, connected_by)

            def on_group(pairs: pa.Table, records: pa.Table) -> pa.Table:
                return pa.concat_tables(finish(rows).cast(schema) for rows in run(pairs, records))

            yield one.cogroup(other).applyInArrow(on_group, transfer.spark_schema(schema))


def _components(scratch: "Spark", pairs: str, connected_by: str) -> str:
    """Return a table that gives each connected `record` its `component`.

    Each round merges every node into its first neighbour in a fresh, arbitrary order. That shrinks
    any graph by a constant share on average, so even a long chain takes few rounds (Bögeholz and
    others, "In-database connected component analysis").
    """
    scratch.create("edges_0", scratch.sql("edges", pairs=pairs, connects=connected_by))
    edges, rounds = scratch.table("edges_0"), list[str]()
    while not rounds or _count(scratch, edges):
        number = len(rounds) + 1
        scratch.create(f"merges_{number}", scratch.sql("merges", edges=edges, round=number))
        rounds.append(scratch.table(f"merges_{number}"))
        scratch.create(f"edges_{number}", scratch.sql("contracted", edges=edges, merges=rounds[-1]))
        scratch.execute(f"drop view {edges}")
        edges = scratch.table(f"edges_{number}")
    scratch.create("components", scratch.sql("components", rounds=rounds))
    return scratch.table("components")


def _results(
    prepare: Callable[[pa.Table], Prepared],
    kernel: PairKernel[Prepared],
    connected_by: str | None,
    pairs: pa.Table,
    records: pa.Table,
) -> Iterator[pa.Table]:
    """Run a kernel on one group. This is all that happens on an executor."""
    pairs, records = (transfer.plain(rows.drop_columns(_GROUP)) for rows in (pairs, records))
    if connected_by:
        return on_components(prepare, kernel, pairs, connected_by, records)
    return map(bound(kernel, prepared(prepare, records)), sliced(pairs))


def _count(warehouse: "Spark", relation: str) -> int:
    return int(warehouse.read(f"select count(*) from {relation} as counted")[0][0].as_py())
