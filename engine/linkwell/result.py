"""What a build returns."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from linkwell import files, matching
from linkwell.errors import LinkwellError
from linkwell.run import Tables
from linkwell.spec import Spec
from linkwell.stages.publish import OUTPUTS
from linkwell.state import State
from linkwell.summary import Summary
from linkwell.tabulation import Preformatted
from linkwell.warehouses import Database, connect

if TYPE_CHECKING:
    from linkwell.explaining.asking import Explanation
    from linkwell.explaining.records import RecordName

_HELD_RECORDS = 100_000


class Result(Preformatted):
    """A published linkage. Its tables are Arrow tables, in a fixed order.

    A small result is read at once. A large one is read on first use, which must come before the
    next build.
    """

    def __init__(self, spec: Spec, database: Database, summary: Summary) -> None:
        self.spec, self.summary, self._database = spec, summary, database
        self._held: dict[str, pa.Table] = {}
        self._outputs = _outputs(spec)

    @property
    def entities(self) -> pa.Table:
        """One row per record: `source`, `id`, `entity_id`."""
        return self._table("entities")

    @property
    def links(self) -> pa.Table:
        """One row per accepted pair, with its `rule` and `score`."""
        return self._table("links")

    @property
    def id_map(self) -> pa.Table:
        """One row per entity, with its ID in each source and its external identifiers."""
        return self._table("id_map")

    @property
    def near_misses(self) -> pa.Table:
        """One row per plausible pair that was not linked, with the `reason`."""
        return self._table("near_misses")

    @property
    def golden_records(self) -> pa.Table:
        """One row per entity, with one value of each field and the record that it came from."""
        if not self.spec.golden_records:
            raise self.spec.error("golden_records", "it is not set. Give a rule: most_frequent.")
        return self._table("golden_records")

    @property
    def database(self) -> Database:
        """Where the result is published: a file, a URL or an open connection."""
        return self._database

    @property
    def file_names(self) -> list[str]:
        """The files that `export` writes."""
        return _file_names(self.spec)

    def matched(self, source: str) -> Any:
        """Return a source's own rows, order, index and types, with the match beside each row."""
        with self.opened() as tables:
            return matching.matched(tables, self.spec, source)

    def explain(
        self,
        left: "RecordName | None" = None,
        right: "RecordName | None" = None,
        *,
        entity: int | None = None,
    ) -> "Explanation":
        """Say why two records were linked or were not. See `linkwell.explain`."""
        from linkwell.explaining.asking import explanation

        return explanation(self.opened(), left, right, entity)

    def export(self, folder: str | os.PathLike[str]) -> None:
        """Write each table into a folder, as CSV, and report.html."""
        from linkwell.reporting.page import report_page

        check_folder(self.spec, Path(folder))
        with self.opened() as tables:
            files.write_text(Path(folder) / "report.html", report_page(tables))
            for name in self._outputs:
                query = tables.sql("publish/in_order", output=name)
                schema = tables.warehouse.read(f"select * from {tables.ref(name)} limit 0").schema
                ids = schema.names if name == "id_map" else ()
                with closing(tables.warehouse.batches(query)) as stream:
                    batches = [self._held[name]] if name in self._held else stream
                    files.write(Path(folder) / f"{name}.csv", schema, batches, ids)

    def hold_if_small(self) -> None:
        """Read the tables now, so that they outlive the next build."""
        if self.summary.records <= _HELD_RECORDS:
            self._hold(*self._outputs)

    @contextmanager
    def opened(self) -> Iterator[Tables]:
        """Connect to the tables of this result's run."""
        with connect(self._database, self.spec.target_schema) as warehouse:
            published = State(warehouse).published_run()
            if published is None or published["run"] != self.summary.run:
                raise LinkwellError("A later build has replaced this result. Use that build's.")
            yield Tables.published(warehouse)

    def __repr__(self) -> str:
        return str(self.summary)

    def _table(self, name: str) -> pa.Table:
        if name not in self._held:
            self._hold(name)
        return self._held[name]

    def _hold(self, *names: str) -> None:
        with self.opened() as tables:
            self._held |= {name: tables.read("publish/in_order", output=name) for name in names}


def check_folder(spec: Spec, folder: Path) -> None:
    """Refuse a folder in which an export would replace a file that the spec reads."""
    files.check_outputs([folder / name for name in _file_names(spec)], inputs=spec.inputs)


def _outputs(spec: Spec) -> tuple[str, ...]:
    return (*OUTPUTS, "golden_records") if spec.golden_records else OUTPUTS


def _file_names(spec: Spec) -> list[str]:
    return ["report.html", *(f"{name}.csv" for name in _outputs(spec))]
