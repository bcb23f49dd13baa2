"""Builds that follow a build."""

import json
import random
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from benchmarks import tasks
from benchmarks.bench import Bench
from benchmarks.scoring import fingerprint
from benchmarks.tables import Table, seconds, target
from benchmarks.tasks import Linked, Row, Task, read_rows, write_rows
from benchmarks.timing import measure, python

_TARGETS = {"Nothing changed": 0.05, "1% of records changed": 0.15}
_CHANGED_SHARE = 0.01
_DAYS = ("first", "next")


def rebuilds(bench: Bench) -> None:
    """A rebuild of 7 x 200,000 with nothing changed, and one with 1% changed."""
    small = tasks.generated(bench, 2000)
    list(_builds(bench, small))  # It compiles the kernels.
    task, full = tasks.generated(bench, 200_000), None
    figures = ["F1", "Seconds", "Peak GB", "Share", "Target"]
    table = Table(f"Rebuilds: {task.title}", ["Build", "Seconds, by stage"], figures)
    for name, (cost, score, _) in _builds(bench, task):
        full = full or cost.seconds
        share, aim = cost.seconds / full, _TARGETS.get(name)
        table.row(
            name,
            tasks.slowest_stages(cost),
            f"{score.f1:.4f}",
            seconds(cost.seconds),
            f"{cost.gigabytes:.1f}",
            f"{share:.1%}",
            target(f"{aim:.0%}", share <= aim) if aim else "",
        )


def two_days(rows: list[Row], column: str, rng: random.Random) -> tuple[list[Row], list[Row]]:
    """Return a source on two days. Of the changed rows a third each is new, edited and deleted."""
    each = max(1, round(len(rows) * _CHANGED_SHARE / 3))
    after = rows[:-each]
    for place in rng.sample(range(each, len(after)), each):
        value = after[place][column] or " "
        lost = rng.randrange(len(value))
        after[place] = after[place] | {column: value[:lost] + value[lost + 1 :] or "x"}
    return rows[each:], after


def _builds(bench: Bench, task: Task) -> Iterator[tuple[str, Linked]]:
    days = bench.kept(f"{task.folder.name}_on_two_days", lambda to: _write_days(task.folder, to))
    folder = bench.scratch()
    shutil.copy(task.folder / "linkwell.yml", folder)

    def build(*options: str) -> Linked:
        command = python("linkwell", "build", "--database", "linkage.duckdb", "--out", "out")
        cost = measure([*command, "--json", *options], folder)
        return tasks.scored(replace(task, folder=folder), cost, folder / "out")

    shutil.copytree(days / "first", folder, dirs_exist_ok=True)
    yield "Full build", build()
    yield "Nothing changed", build()
    shutil.copytree(days / "next", folder, dirs_exist_ok=True)
    yield "1% of records changed", build()
    if bench.check:
        links = fingerprint(folder / "out/links.csv", "*columns(*)")
        yield "Full refresh", (whole := build("--full-refresh"))
        is_alike = links == fingerprint(folder / "out/links.csv", "*columns(*)")
        if json.loads(whole.cost.output)["changes"] or not is_alike:
            bench.faults.append(f"{task.title}: a full refresh differs from the rebuild.")


def _write_days(original: Path, folder: Path) -> None:
    rng, truth = random.Random(1), read_rows(original / "truth.csv")
    present: dict[str, set[tuple[str, str]]] = {day: set() for day in _DAYS}
    for path in tasks.sources(original):
        for day, rows in zip(_DAYS, two_days(read_rows(path), "name", rng), strict=True):
            (folder / day).mkdir(exist_ok=True)
            write_rows(folder / day / path.name, rows)
            present[day] |= {(path.stem, row["id"]) for row in rows}
    for day, records in present.items():
        write_rows(
            folder / day / "truth.csv", [r for r in truth if (r["source"], r["id"]) in records]
        )
