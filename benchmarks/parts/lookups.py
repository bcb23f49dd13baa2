"""What follows a build, and what comes before the first."""

from functools import partial
from pathlib import Path

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

import linkwell
from benchmarks import tasks
from benchmarks.bench import Bench, once_compiled
from benchmarks.scoring import found_first
from benchmarks.tables import Table, note, seconds, target
from benchmarks.timing import Command, Cost, measure, median_seconds, python
from linkwell.synthetic.companies import SOURCES, company_registers

_NEW_RECORDS, _SINGLE_SEARCHES, _PAIRS = 10_000, 200, 2_000_000
_MILLISECONDS, _PER_SECOND, _SPEED_UP, _HELP_SECONDS = 50, 10_000, 3, 0.3
_REPORT_SECONDS, _REPORT_MEGABYTES, _EXPLAIN_SECONDS = 10, 5, 2


def search(bench: Bench) -> None:
    """`search`, `report` and `explain`, with 7 x 200,000 records stored."""
    task, rows = tasks.generated(bench, 200_000), bench.size(200_000)
    spec = task.folder / "linkwell.yml"
    database = tasks.by_linkwell(bench, task).out / "linkage.duckdb"
    path = bench.kept(f"newcomers_{rows}", partial(_write_newcomers, rows)) / "new.parquet"
    wanted = pq.read_table(path)
    new = wanted.drop_columns("entity")
    records = new[:_SINGLE_SEARCHES].to_pylist()

    def find(given: object) -> pa.Table:
        return linkwell.search(given, spec, database=database, id="id").table

    def command(*arguments: object) -> tuple[Cost, Path]:
        whole = python("linkwell", *arguments, "--spec", spec, "--database", database)
        return bench.quickest(partial(measure, whole))

    table = Table(f"With {7 * rows:,} records stored", ["Work"], ["Measured", "Target"])
    cost, _ = command("search", *(f"{key}={records[0][key]}" for key in ("name", "city")))
    table.row("`linkwell search`", f"{seconds(cost.seconds)} s, {cost.gigabytes:.1f} GB")
    find(new)
    single = 1000 * median_seconds(lambda: find(records.pop()), len(records))
    aim = target(f"{_MILLISECONDS} ms", single <= _MILLISECONDS)
    table.row("`search` from Python for one record, after the first", f"{single:.0f} ms", aim)
    rate = len(new) / median_seconds(partial(find, new), 3)
    aim = target(f"{_PER_SECOND:,}", rate >= _PER_SECOND)
    table.row(f"Records a second, in a batch of {len(new):,}", f"{rate:,.0f}", aim)
    for label, given in (
        ("all fields", new),
        ("name and city", new.select(["id", "name", "city"])),
    ):
        share = found_first(find(given), wanted, task.truth)
        table.row(f"The right firm comes first, by {label}", f"{share:.1%}")

    cost, out = command("report")
    size = (out / "report.html").stat().st_size / 1e6
    is_met = cost.seconds <= _REPORT_SECONDS and size <= _REPORT_MEGABYTES
    aim = target(f"{_REPORT_SECONDS} s, {_REPORT_MEGABYTES} MB", is_met)
    table.row("`linkwell report`", f"{seconds(cost.seconds)} s, {size:.1f} MB", aim)
    cost, _ = command("explain", "customers:1", "groups:1")
    aim = target(f"{_EXPLAIN_SECONDS} s", cost.seconds <= _EXPLAIN_SECONDS)
    table.row("`linkwell explain`", f"{seconds(cost.seconds)} s", aim)


def levenshtein(bench: Bench) -> None:
    """`linkwell_levenshtein` beside DuckDB's own."""
    names = company_registers(2000, sources=["customers"]).sources["customers"]
    pairs = bench.size(_PAIRS)
    with duckdb.connect() as db:
        linkwell.register(db)
        db.register("names", names)
        db.execute(
            f"create table pairs as select a.name a, b.name b from names a, names b limit {pairs}"
        )

        def timed(function: str) -> float:
            query = f"select sum({function}(a, b)) from pairs"
            return once_compiled(lambda: median_seconds(lambda: db.execute(query).fetchall(), 3))

        theirs, ours = timed("levenshtein"), timed("linkwell_levenshtein")
    figures = ["Seconds", "Times as fast", "Target"]
    table = Table(f"Levenshtein in SQL, on {pairs:,} pairs of names", ["Function"], figures)
    table.row("DuckDB's `levenshtein`", seconds(theirs))
    aim = target(_SPEED_UP, theirs / ours >= _SPEED_UP)
    table.row("`linkwell_levenshtein`", seconds(ours), f"{theirs / ours:.1f}", aim)


def startup(bench: Bench) -> None:
    """`--help`, and first runs, which compile kernels and templates."""
    table = Table("Start-up", ["Command"], ["Seconds, the first time", "After that", "Target"])
    commands: dict[str, Command] = {
        "`linkwell --help`": ["--help"],
        "`linkwell demo`": ["demo"],
    }
    if bench.data:
        banks = tasks.without_labels(bench, "banks")
        commands["`link` on `banks`"] = [*banks.arguments, "--out", "out"]
    for title, arguments in commands.items():
        caches = dict.fromkeys(["NUMBA_CACHE_DIR", "TMPDIR"], str(bench.scratch()))
        attempt = partial(measure, python("linkwell", *arguments), variables=caches)
        first, later = attempt(bench.scratch()).seconds, bench.quickest(attempt)[0].seconds
        aim = target(_HELP_SECONDS, later <= _HELP_SECONDS) if "--help" in arguments else ""
        table.row(title, seconds(first), seconds(later), aim)
    note("Each first run starts with no compiled kernel or template, as after installing.")


def _write_newcomers(rows: int, folder: Path) -> None:
    """Draw one source again after all seven, which gives new records of the same firms."""
    registers = company_registers(rows, sources=[*SOURCES, "customers"])
    new = registers.sources["customers"].append_column("entity", registers.truth["entity"][-rows:])
    pq.write_table(new[:_NEW_RECORDS], folder / "new.parquet")
