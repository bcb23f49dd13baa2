"""What each step shuffles on Spark, by its event log.

Broadcast joins are off and the groups of pairs are small, so that small data takes the path that
large data would.
"""

import json
import os
import sys
from collections import Counter, defaultdict
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

import linkwell
from benchmarks import tasks
from benchmarks.bench import Bench, UnavailableError
from benchmarks.parts.joins import vital_records
from benchmarks.tables import Table, note

STEP = "linkwell.step"
METRICS = {
    "rows shuffled": ("Shuffle Write Metrics", "Shuffle Records Written"),
    "bytes shuffled": ("Shuffle Write Metrics", "Shuffle Bytes Written"),
    "bytes stored": ("Output Metrics", "Bytes Written"),
}


def spark(bench: Bench) -> None:
    """A build and a join on Spark, which must equal DuckDB's, and what each step shuffles."""
    if not find_spec("pyspark"):
        raise UnavailableError("It needs `pip install '.[spark]'`.")
    from pyspark.sql import SparkSession

    from linkwell.warehouses.spark import pairs

    pairs.PAIRS_PER_GROUP = 50_000
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    folder = bench.scratch()
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.eventLog.compress": "false",
        "spark.eventLog.dir": str(folder),
        "spark.eventLog.enabled": "true",
        "spark.eventLog.rolling.enabled": "false",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": f"{folder}/tables",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with SparkSession.builder.master(bench.spark).config(map=settings).getOrCreate() as session:
        session.sparkContext.setLogLevel("ERROR")
        log = folder / session.sparkContext.applicationId
        built, joined = _build(bench, session), _join(bench, session)
    totals, executors = _tally(log)
    table = Table("Spark, for each record", ["Step"], [name.capitalize() for name in METRICS])
    for step, total in totals.items():
        records = joined if step == "join" else built
        table.row(step, *(f"{total[name] / records:,.1f}" for name in METRICS))
    note(f"Executors: {len(executors)}.")


def _build(bench: Bench, session: Any) -> int:
    """Return the number of records."""
    spec = tasks.generated(bench, 5000).folder / "linkwell.yml"
    expected = linkwell.build(spec, database=":memory:")
    begin = partial(session.sparkContext.setLocalProperty, STEP)
    found = linkwell.build(spec, database=session, progress=begin)
    for name in ("entities", "links", "id_map", "near_misses"):
        if getattr(found, name).to_pylist() != getattr(expected, name).to_pylist():
            bench.faults.append(f"Spark gives other {name} than DuckDB.")
    return found.summary.records


def _join(bench: Bench, session: Any) -> int:
    paths = vital_records(bench, 38_430, 23_714)
    fields = [name for name in pq.read_schema(paths[0]).names if name != "id"]
    expected = linkwell.join(*paths, on=fields, id="id", within=2)
    session.sparkContext.setLocalProperty(STEP, "join")
    frames = [session.read.parquet(str(path)) for path in paths]
    found = linkwell.join(*frames, on=fields, id="id", within=2, database=session)
    if pa.table(found).to_pylist() != pa.table(expected).to_pylist():
        bench.faults.append("Spark's join gives other links than DuckDB's.")
    return sum(pq.read_metadata(path).num_rows for path in paths)


def _tally(log: Path) -> tuple[dict[str, Counter[str]], set[str]]:
    """Return the sum of each metric by step, and the executors that did the work."""
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    step_of, executors = {}, set()
    with log.open(encoding="utf-8") as lines:
        for event in map(json.loads, lines):
            if event["Event"] == "SparkListenerStageSubmitted":
                step_of[event["Stage Info"]["Stage ID"]] = event["Properties"].get(STEP, "")
            elif event["Event"] == "SparkListenerTaskEnd" and "Task Metrics" in event:
                executors.add(event["Task Info"]["Executor ID"])
                for name, (group, key) in METRICS.items():
                    totals[step_of[event["Stage ID"]]][name] += event["Task Metrics"][group][key]
    totals.pop("", None)
    return totals, executors
