"""A small linkage that a test changes and builds again, as a nightly job would."""

import os
import signal

import pyarrow as pa
import pytest

import linkwell
from linkwell.warehouses import connect
from linkwell.warehouses.duckdb import DuckDB
from linkwell.warehouses.postgres import Postgres

COLUMNS = ("id", "name", "city", "code")

postgres_is_slow = pytest.mark.parametrize(
    "database", ["duckdb", pytest.param("postgres", marks=pytest.mark.slow)], indirect=True
)


class Linkage:
    """Records with one `code` are one entity. It links by distance, so no model is involved."""

    def __init__(self, database, **sources):
        self.database, self.sources, self.settings = database, sources, {}
        self.source_settings = {}

    @property
    def spec(self):
        schema = pa.schema((column, pa.string()) for column in COLUMNS)
        sources = {
            name: {
                "data": pa.Table.from_pylist(
                    [_row(name, id, value) for id, value in records.items()], schema
                ),
                "id": "id",
            }
            | self.source_settings.get(name, {})
            for name, records in self.sources.items()
        }
        return {
            "name": "linkage",
            "fields": {"name": "text", "city": {"kind": "city", "compare": False}},
            "identifiers": {"code": {"columns": "code", "matches_only": True}},
            "within": 0,
            "sources": sources,
        } | self.settings

    def build(self, **options):
        return linkwell.build(self.spec, database=self.database, **options)

    def build_until(self, point, interrupt, patch):
        """Build anew, and interrupt as a stage starts, `between views`, or while `tidying`."""
        methods = {"between views": "expose", "tidying": "discard"}
        for kind in (DuckDB, Postgres) if point in methods else ():
            method = getattr(kind, methods[point])
            patch.setattr(kind, methods[point], _followed_by(method, interrupt))
        self.build(retrain=True, progress=lambda step: step == point and interrupt())

    def die_at(self, point):
        self.build_until(point, lambda: os.kill(os.getpid(), signal.SIGKILL), pytest.MonkeyPatch())

    def ids(self):
        return {f"{s}{id}": e for s, id, e in self.rows("source, id, entity_id", "entities")}

    def history(self, run):
        columns = "entity_id, change, to_entity_id, records"
        return self.rows(columns, "entity_history", f"run = {run}")

    def rows(self, columns, table, condition="true"):
        with connect(self.database, "linkage") as warehouse:
            found = warehouse.read(
                f"select {columns} from {warehouse.table(table)} where {condition}"
            )
        return sorted(zip(*(column.to_pylist() for column in found.columns), strict=True), key=str)

    def objects(self):
        with connect(self.database, "linkage") as warehouse:
            return warehouse.objects()

    def execute(self, statement):
        with connect(self.database, "linkage") as warehouse:
            warehouse.execute(statement)

    def override(self, left, right, same, reason=None):
        records = [(name[0], name[1:]) for name in (left, right)]
        linkwell.override(
            *records, same, reason, spec=self.spec, database=self.database, force=True
        )


def _followed_by(method, interrupt):
    def both(*arguments):
        method(*arguments)
        interrupt()

    return both


def _row(source, id, value):
    """A text is the record's name. Equal names link."""
    row = {"name": value} if isinstance(value, str) else value
    return {"id": str(id), "city": f"Town {source}{id}"} | row
