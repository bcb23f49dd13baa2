"""Running kernels in this process, for the databases that have no executors of their own."""

import tempfile
from abc import ABC
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import cached_property
from typing import Generic, TypeAlias, TypeVar

import pyarrow as pa

from linkwell.parallel import in_background, in_parallel
from linkwell.warehouses.protocol import PairKernel, PairMapper, Warehouse
from linkwell_udfs.arrays import Rows

BATCH_ROWS = 1 << 16

Prepared = TypeVar("Prepared")
Indexed: TypeAlias = tuple[Prepared, Callable[[pa.ChunkedArray], Rows]]


class LocalWarehouse(Warehouse, ABC):
    """The part of the protocol that DuckDB and Postgres implement alike."""

    def map_batches(
        self, name: str, query: str, function: Callable[[pa.Table], pa.Table], schema: pa.Schema
    ) -> None:
        # One connection cannot write while it streams, and a second would not see the uncommitted
        # tables of a borrowed one. So results wait in an unnamed file.
        with tempfile.TemporaryFile() as spool:
            with pa.ipc.new_stream(spool, schema) as writer, closing(self.batches(query)) as rows:
                for result in in_parallel(function, rows):
                    writer.write_table(result.cast(schema))
            spool.seek(0)
            self.write(name, pa.ipc.open_stream(spool))

    def pair_mapper(
        self, records: str, prepare: Callable[[pa.Table], Prepared]
    ) -> PairMapper[Prepared]:
        return _ResidentRecords(self, records, prepare)


def on_components(
    prepare: Callable[[pa.Table], Prepared],
    kernel: PairKernel[Prepared],
    pairs: pa.Table,
    connected_by: str,
    records: pa.Table,
) -> Iterator[pa.Table]:
    """Run a kernel on whole components. Each few get their own records, which fit in a cache."""
    from linkwell_udfs.groups import groups_of

    groups = groups_of(pairs, connected_by, records, BATCH_ROWS)
    return in_parallel(lambda group: bound(kernel, prepared(prepare, group[1]))(group[0]), groups)


def prepared(prepare: Callable[[pa.Table], Prepared], records: pa.Table) -> Indexed[Prepared]:
    """Return the prepared records, and a function from their keys to their row numbers."""
    from linkwell_udfs.lookup import row_finder

    return prepare(records), row_finder(records["record"])


def bound(
    kernel: PairKernel[Prepared], indexed: Indexed[Prepared]
) -> Callable[[pa.Table], pa.Table]:
    """Return a kernel as a function of a batch of pairs."""
    records, rows = indexed
    return lambda pairs: kernel(
        records, rows(pairs["left_record"]), rows(pairs["right_record"]), pairs
    )


def sliced(pairs: pa.Table) -> Iterator[pa.Table]:
    """Yield at least one batch, and enough of them to keep all cores at work."""
    size = min(BATCH_ROWS, max(BATCH_ROWS // 8, len(pairs) // 4 + 1))
    return (pairs.slice(start, size) for start in range(0, max(1, len(pairs)), size))


class _ResidentRecords(Generic[Prepared]):
    """Holds all records in memory, so that only their keys travel with each pair."""

    def __init__(
        self, warehouse: Warehouse, records: str, prepare: Callable[[pa.Table], Prepared]
    ) -> None:
        self._warehouse, self._records, self._prepare = warehouse, records, prepare

    def start(self) -> None:
        self._indexed  # noqa: B018

    def sample(self) -> Prepared:
        return self._indexed.result()[0]

    def map(
        self,
        name: str,
        pairs: str,
        kernel: PairKernel[Prepared],
        schema: pa.Schema,
        *,
        connected_by: str | None = None,
    ) -> None:
        if connected_by:
            result = self.collect(pairs, kernel, connected_by=connected_by)
            self._warehouse.write(name, result.cast(schema))
        else:
            self._warehouse.map_batches(name, pairs, bound(kernel, self._indexed.result()), schema)

    def collect(
        self, pairs: str, kernel: PairKernel[Prepared], *, connected_by: str | None = None
    ) -> pa.Table:
        table = self._warehouse.read(pairs)
        if connected_by:
            results = on_components(self._prepare, kernel, table, connected_by, self._rows)
        else:
            results = in_parallel(bound(kernel, self._indexed.result()), sliced(table))
        return pa.concat_tables(results)

    @cached_property
    def _rows(self) -> pa.Table:
        return self._warehouse.read(self._records).combine_chunks()

    @cached_property
    def _indexed(self) -> Future[Indexed[Prepared]]:
        return in_background(prepared, self._prepare, self._warehouse.read(self._records))
