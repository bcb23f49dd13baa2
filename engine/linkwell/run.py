"""What the stages of one build share."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from time import perf_counter
from typing import Any, TypeAlias

import pyarrow as pa

from linkwell.errors import DatabaseError, LinkwellError
from linkwell.spec.layout import Layout
from linkwell.spec.loading import restore_spec
from linkwell.state import State, stage_table
from linkwell.templates import render
from linkwell.warehouses import Warehouse

Progress = Callable[[str], object]
"""Is told the name of each step as it starts."""
Rows: TypeAlias = str | pa.Table


class Tables:
    """The stage tables of one run, under the names that templates know them by."""

    def __init__(self, layout: Layout, warehouse: Warehouse, names: dict[str, str]) -> None:
        self.layout, self.warehouse, self.names = layout, warehouse, names

    @classmethod
    def published(cls, warehouse: Warehouse) -> "Tables":
        """Return the tables of the result that readers see."""
        state = State(warehouse)
        run = state.published_run()
        if run is None:
            raise LinkwellError(
                f'Schema "{warehouse.schema}" has no result yet. Run `linkwell build` first.'
            )
        layout = Layout(restore_spec(run["spec"]))
        return cls(layout, warehouse, state.stage_tables(run["run"]))

    def ref(self, stage: str) -> str:
        """Return the quoted name of a stage's table."""
        return self.warehouse.table(self.names[stage])

    def sql(self, template: str, /, **context: Any) -> str:
        """Render a template, which also sees `ref` and `layout`."""
        return render(template, self.warehouse.dialect, ref=self.ref, layout=self.layout, **context)

    def read(self, template: str, /, **context: Any) -> pa.Table:
        """Return the result of a template."""
        return self.warehouse.read(self.sql(template, **context))

    def rows(self, template: str, /, **context: Any) -> list[dict[str, Any]]:
        """Return the result of a template that gives few rows."""
        return list(self.read(template, **context).to_pylist())

    def count(self, stage: str) -> int:
        """Return the number of rows in a stage's table."""
        return int(self.warehouse.read(f"select count(*) from {self.ref(stage)}")[0][0].as_py())


class Run(Tables):
    """A build in progress. Stages make every table through `select` or `making`."""

    def __init__(
        self, layout: Layout, state: State, number: int, progress: Progress | None = None
    ) -> None:
        super().__init__(layout, state.warehouse, {})
        self.state, self.number, self._progress = state, number, progress
        self.notes: list[str] = []
        """What the user should know about this run, a sentence each."""
        self.seconds: dict[str, float] = {}
        self.previous = Tables(layout, self.warehouse, {})
        """The tables of the published run, if there is one."""
        self.current_step: str | None = None
        self.made: list[str] = []
        self.made_in: dict[str | None, dict[str, str]] = defaultdict(dict)
        self.noted_in: dict[str | None, list[str]] = defaultdict(list)
        self._scratch: dict[str, str] = {}
        self._attempts: Counter[str] = Counter()
        self._since, self._noted = perf_counter(), 0

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        """Announce one of the pipeline's steps, and count time, tables and notes as its own."""
        outer = self.current_step
        if self._progress:
            self._progress(name)
        self._turn_to(name)
        yield
        self._turn_to(outer)

    @contextmanager
    def making(self, stage: str) -> Iterator[str]:
        """Yield the name under which the block must create a stage's table."""
        self._attempts[stage] += 1
        name = stage_table(stage, self._attempts[stage], self.number)
        self.made.append(name)
        yield name
        self.names[stage] = self.made_in[self.current_step][stage] = name

    def select(self, template: str, stage: str | None = None, /, **context: Any) -> None:
        """Make a stage's table from a template, after which it is named by default."""
        with self.making(stage or template.rpartition("/")[2]) as name:
            self.warehouse.create(name, self.sql(template, **context))

    @contextmanager
    def scratch(self) -> Iterator[Callable[[str, Rows], None]]:
        """Yield a function that makes a table, from a query or from rows, for this block alone.

        Templates know such a table by its name like any other. It may never be written to disk.
        """
        warehouse = self.warehouse.transient()

        def drop(name: str) -> None:
            with suppress(DatabaseError):
                warehouse.execute(f"drop table if exists {warehouse.table(name)}")

        def make(stage: str, rows: Rows) -> None:
            self._attempts[stage] += 1
            name = stage_table(stage, self._attempts[stage], self.number)
            if isinstance(rows, str) or not ending.enter_context(warehouse.borrow(name, rows)):
                ending.callback(drop, name)
                (warehouse.create if isinstance(rows, str) else warehouse.write)(name, rows)
            self._scratch[stage] = warehouse.table(name)

        with ExitStack() as ending:
            yield make

    def ref(self, stage: str) -> str:
        return self._scratch.get(stage) or super().ref(stage)

    def _turn_to(self, step: str | None) -> None:
        now, ending = perf_counter(), self.current_step
        if ending:
            self.seconds[ending] = round(self.seconds.get(ending, 0) + now - self._since, 3)
        self.noted_in[ending] += self.notes[self._noted :]
        self.current_step, self._since, self._noted = step, now, len(self.notes)
