"""Each feature through each interface that offers it, on both databases.

The inputs are scenarios that nothing was tuned on. They stand in the database as tables, and all
interfaces must give the same result.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import yaml
from training.scenarios import Scenario, scenario

from benchmarks.bench import Bench, UnavailableError, once_compiled
from benchmarks.parts.rebuilds import two_days
from benchmarks.routes import ROUTES, SCHEMA, Site
from benchmarks.scoring import fingerprint, found_first, score
from benchmarks.tables import Table, note, seconds
from benchmarks.timing import CommandError

_SIZES = {"small": 1500, "larger": 20_000}
_FIRST_SEED = 20_000
"""Far from the seeds that the general model is trained on."""
_SEARCHED_SHARE = 0.05
_LEAST_FIELDS, _MOST_DISTINCT = 4, 0.8

Verdict = tuple[str, object]
"""What to say of a result, and what must be equal in all results of its feature."""


def interfaces(bench: Bench) -> None:
    """Each feature through each interface, on `DuckDB` and `Postgres`, `small` and `larger`."""
    for size in bench.narrowed(_SIZES):
        seed = _FIRST_SEED + random.Random(f"{size} {bench.seed}").randrange(10**6)
        records = bench.size(_SIZES[size])
        folder = bench.kept(f"scenario_{seed}_{records}", partial(_write, seed, records))
        spec = yaml.safe_load((folder / "spec.yml").read_text("utf-8"))
        title = (
            f"Interfaces: {records:,} records of {spec['name']}, with {len(spec['fields'])} fields "
            f"in {len(spec['sources'])} source{'s' * (len(spec['sources']) > 1)}"
        )
        figures = ["Result", "Seconds", "CPU seconds", "Peak GB"]
        table = Table(title, ["Database", "Feature", "Interface"], figures)
        agreed: dict[str, object] = {}
        for product in bench.narrowed(["DuckDB", "Postgres"]):
            with ExitStack() as cleanup:
                work = bench.scratch()
                if product == "DuckDB":
                    database = str(work / "warehouse.duckdb")
                else:
                    database = cleanup.enter_context(bench.empty_postgres())
                site = Site(bench, work, database, spec)
                for cells in _rows(site, folder, agreed):
                    table.row(product, *cells)
    note("The CPU time and memory of the Postgres server are not counted.")


def _rows(site: Site, folder: Path, agreed: dict[str, object]) -> Iterator[list[str]]:
    site.load(folder / "first")
    for feature, routes in ROUTES.items():
        if feature == "rebuild":
            site.load(folder / "next")
        judge = _judge(feature, folder)
        for interface, route in routes.items():
            try:
                # Done again, a build would find nothing to do.
                outcome = route(site) if "build" in feature else once_compiled(partial(route, site))
            except UnavailableError as error:
                yield [f"`{feature}`", interface, str(error)]
                continue
            except CommandError as error:
                site.bench.faults.append(f"{feature} through {interface} failed:\n{error}")
                yield [f"`{feature}`", interface, "**failed**"]
                continue
            if outcome is None:
                continue
            cost, (said, mark) = outcome[0], judge(outcome[1])
            if agreed.setdefault(feature, mark) != mark:
                site.bench.faults.append(f"{feature} through {interface} gives another result.")
                said += ", **differs**"
            figures = seconds(cost.seconds), seconds(cost.cpu_seconds), f"{cost.gigabytes:.1f}"
            yield [f"`{feature}`", interface, said, *figures]


def _judge(feature: str, folder: Path) -> Callable[[pa.Table], Verdict]:
    truth = pq.read_table(folder / f"{'next' if feature == 'rebuild' else 'first'}_truth.parquet")

    def judge(rows: pa.Table) -> Verdict:
        match feature:
            case "join":
                mark = fingerprint(rows, "least(left_id, right_id)", "greatest(left_id, right_id)")
                return f"{len(rows):,} pairs", mark
            case "clean":
                return f"{len(rows):,} rows", fingerprint(rows, "id", "cleaned")
            case "search":
                share = found_first(rows, pq.read_table(folder / "wanted.parquet"), truth)
                return f"{share:.1%} right", fingerprint(rows, "query_id", "rank", "source", "id")
        mark = fingerprint(rows, "source", "id", "entity_id")
        return f"F1 {score(rows, truth).f1:.4f}", mark

    return judge


def _is_telling(drawn: Scenario) -> bool:
    """Tell whether there is enough to compare, and enough to find."""
    distinct = len(drawn.truth["entity"].unique()) / len(drawn.truth)
    return len(drawn.spec["fields"]) >= _LEAST_FIELDS and distinct <= _MOST_DISTINCT


def _write(seed: int, records: int, folder: Path) -> None:
    """Write the sources on two days, with their truth, and records that are held back from both."""
    while not _is_telling(scenario(seed, 500)):
        seed += 1
    drawn, rng = scenario(seed, records), random.Random(seed)
    first_source, main = next(iter(drawn.sources)), next(iter(drawn.spec["fields"]))
    count = max(1, round(_SEARCHED_SHARE * len(drawn.sources[first_source])))
    new = drawn.sources[first_source][:count]
    sources = drawn.sources | {first_source: drawn.sources[first_source][count:]}

    def truth_of(name: str, rows: pa.Table) -> pa.Table:
        ids = rows["id"].combine_chunks()
        return drawn.truth.filter((pc.field("source") == name) & pc.field("id").isin(ids))

    days = {name: two_days(rows.to_pylist(), main, rng) for name, rows in sources.items()}
    for number, day in enumerate(("first", "next")):
        tables = {n: pa.Table.from_pylist(days[n][number], s.schema) for n, s in sources.items()}
        (folder / day).mkdir()
        for name, rows in (tables | {"new": new}).items():
            pq.write_table(rows, folder / day / f"{name}.parquet")
        truth = pa.concat_tables(map(truth_of, tables, tables.values()))
        pq.write_table(truth, folder / f"{day}_truth.parquet")
    pq.write_table(truth_of(first_source, new), folder / "wanted.parquet")
    for name, source in drawn.spec["sources"].items():
        del source["data"]
        source["table"] = f"{SCHEMA}.{name}"
    (folder / "spec.yml").write_text(yaml.safe_dump(drawn.spec, sort_keys=False), "utf-8")
