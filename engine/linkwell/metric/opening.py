"""From a user's inputs to a join that is ready to run."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from linkwell import files
from linkwell.metric.inputs import load, open_input
from linkwell.metric.joins import Join
from linkwell.metric.request import Column, Request
from linkwell.metric.workspace import workspace
from linkwell.templates import literal
from linkwell.warehouses import Database, connect

_MEMORY_PER_THREAD = 256 << 20
_MEMORY_PER_TABLE_BYTE = 2


@contextmanager
def joining(
    left: files.Data,
    right: files.Data,
    request: Request,
    *,
    id: str | None,
    where: str | None,
    database: Database,
) -> Iterator[Join]:
    """Load the inputs into temporary tables. Without a database, those are in a DuckDB of ours."""
    with ExitStack() as stack:
        if database is None:
            spill = stack.enter_context(tempfile.TemporaryDirectory(prefix="linkwell-"))
        warehouse = stack.enter_context(connect(database, "main", read_only=True))
        if database is None:
            warehouse.execute(f"set temp_directory = {literal(spill)}")
        work = stack.enter_context(workspace(warehouse))
        inputs = [
            open_input(work, data, side, has_database=database is not None)
            for side, data in (("left", left), ("right", right))
            if data is not None
        ]
        condition = None
        if where:
            from linkwell.metric import conditions

            condition = conditions.condition(where, inputs[0], inputs[-1])
        sides = load(work, inputs, request, Column.parse(id) if id else None)
        if database is None:
            # Links beyond what the records need go to disk, however many there are.
            (used,) = work.read("memory").to_pylist()
            limit = _MEMORY_PER_THREAD * used["threads"] + _MEMORY_PER_TABLE_BYTE * used["bytes"]
            limit += work.lent_bytes
            warehouse.execute(f"set memory_limit = '{limit}B'")
        stack.enter_context(warehouse.in_any_order())
        yield Join(work, request, *sides, condition)
