"""Loading the inputs of a join: files, frames, and tables of the database."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from linkwell import files
from linkwell.errors import LinkwellError, suggestion
from linkwell.files.values import padded
from linkwell.metric.measures import check_values
from linkwell.metric.request import Column, Request
from linkwell.metric.workspace import Side, Workspace
from linkwell.parallel import in_parallel
from linkwell_udfs.metrics import Measure

if TYPE_CHECKING:
    from linkwell.metric.conditions import Operand


def short_names(label: str) -> list[str]:
    """Return what a user may call a file or table: `births` for `data/Births.csv`."""
    return re.split(r'[."]', Path(label).name.lower())


@dataclass
class Input:
    """Rows that are in the database as `subquery`, or are yet to be read from `data`."""

    label: str
    names: list[str]
    subquery: str | None = None
    data: files.Input | None = None
    operands: list["Operand"] = field(default_factory=list)
    """The columns that the condition reads."""

    def find(self, name: str) -> str | None:
        """Return the column that a user means by this name, if there is one."""
        place = files.find_column(self.names, name, self.label)
        return None if place is None else self.names[place]

    def require(self, name: str) -> str:
        """Return the column of this name, which must exist."""
        found = self.find(name)
        if found is None:
            choices = suggestion(name, self.names)
            raise LinkwellError(f'{self.label} has no column "{name}". {choices}')
        return found


def open_input(work: Workspace, data: Any, side: str, *, has_database: bool) -> Input:
    """Look up an input's columns. Given a database, text that names no file names a table."""
    subquery, label = work.warehouse.own_frame(data), f"The {side} table"
    if has_database and isinstance(data, str) and not files.is_path(data):
        from linkwell import fragments

        subquery = work.warehouse.subquery(fragments.table_query(data, work.warehouse.dialect))
    if isinstance(data, str | os.PathLike):
        label = str(data)
    if subquery:
        names = work.warehouse.read(f"select * from {subquery} as source limit 0").column_names
        return Input(label, names, subquery=subquery)
    opened = files.open_input(data)
    return Input(label, opened.names, data=opened)


def load(
    work: Workspace, inputs: list[Input], request: Request, id: Column | None
) -> tuple[Side, Side | None]:
    """Store the one or two sides. Each record also has its `id`, and its keys and operands."""
    wanted = {f"value_{place}": column for place, column in enumerate(request.columns)}
    for rule, key in enumerate(request.linker.keys):
        wanted |= {f"key_{rule}_{place}": part.column for place, part in enumerate(key)}
    if len(inputs) == 1 and any(c.left != c.right for c in wanted.values()):
        raise LinkwellError("A=B names a column on each of two sides. Give two inputs.")
    plans = [
        (
            source,
            {name: source.require(column[side]) for name, column in wanted.items()},
            id and source.require(id[side]),
        )
        for side, source in enumerate(inputs)
    ]
    for source in inputs:
        if source.subquery and not id:
            raise LinkwellError(f"{source.label} has no row numbers. Give --id COLUMN.")
    # Both files are read at once, and one that the database copies is let go at once.
    rows = list(in_parallel(lambda plan: None if plan[0].subquery else _read(*plan), plans))
    tables = []
    for source, texts, own_id in plans:
        tables.append(work.lend(rows[0]) if source.data else _select(work, source, texts, own_id))
        del rows[0]
        pa.default_memory_pool().release_unused()
        if own_id:
            _check_ids(work, tables[-1], source, own_id)
    measures = dict(zip(wanted, request.metric.measures, strict=False))
    if request.clean:
        from linkwell.metric.cleaning import cleaned

        tables = cleaned(work, tables, plans[0][1], measures)
    for table, (source, texts, _) in zip(tables, plans, strict=True):
        for name, measure in measures.items():
            if measure.expects:
                _check_values(work, table, name, measure, f'{source.label}, column "{texts[name]}"')
    sides = [work.side(table) for table in tables]
    return sides[0], sides[1] if len(sides) > 1 else None


def _select(work: Workspace, source: Input, texts: dict[str, str], id: str | None) -> str:
    operands = [operand.column for operand in source.operands]
    schema = work.warehouse.read(f"select * from {source.subquery} as source limit 0").schema
    context = {"id": id, "texts": texts, "operands": operands, "padded": padded(schema)}
    return work.select("records", source=source.subquery, **context)


def _read(source: Input, texts: dict[str, str], id: str | None) -> pa.Table:
    assert source.data
    wanted = {id, *texts.values(), *(operand.column for operand in source.operands)}
    rows = source.data.read([place for place, name in enumerate(source.names) if name in wanted])
    numbers = np.arange(1, rows.num_rows + 1)
    columns = {"record": numbers, "id": rows[id] if id else numbers}
    columns |= {name: files.composed(rows[column]).fill_null("") for name, column in texts.items()}
    for place, operand in enumerate(source.operands):
        columns[f"operand_{place}"] = operand.typed(rows[operand.column], source.label)
    return pa.table(columns)


def _check_ids(work: Workspace, table: str, source: Input, id: str) -> None:
    if source.data:
        # Sorting their hashes here clears a file's IDs at a fraction of the cost of grouping them.
        hashes = work.read("id_hashes", records=table)[0]
        if not hashes.null_count and np.diff(np.sort(hashes.to_numpy())).all():
            return
    for row in work.read("bad_id", records=table).to_pylist():
        what = "no ID" if row["id"] is None else f'the ID "{row["id"]}"'
        problem = f"has {what} in {row['records']:,} of its rows"
        if row["id"] is None and source.data:
            problem += source.data.first_empty([source.names.index(id)])
        raise LinkwellError(
            f'{source.label}, column "{id}" {problem}. Each row needs an ID of its own.'
        )


def _check_values(work: Workspace, table: str, name: str, measure: Measure, place: str) -> None:
    def unreadable(batch: pa.Table) -> pa.Table:
        return pa.table({name: measure.unreadable(batch[name].combine_chunks())})

    found = work.map(
        f"select distinct {name} from {table}", unreadable, pa.schema({name: "string"})
    )
    first = work.warehouse.read(f"select min({name}) from {found}")[0]
    check_values(measure, first.combine_chunks(), place)
