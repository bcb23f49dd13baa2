"""Linkages with known truth, and what Linkwell and Splink make of them."""

import csv
import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench, UnavailableError
from benchmarks.scoring import Score, score
from benchmarks.timing import Cost, measure, python
from linkwell.synthetic.companies import company_registers

Row = dict[str, str]


@dataclass(frozen=True)
class Task:
    title: str
    folder: Path
    """It has a CSV file for each source, and truth.csv."""
    arguments: tuple[object, ...]
    """Linkwell's, but for `--out` and `--database`."""
    setup: str = ""
    """The name of Splink's set-up."""

    @property
    def truth(self) -> Path:
        return self.folder / "truth.csv"


class Linked(NamedTuple):
    cost: Cost
    score: Score
    out: Path
    """It has entities.csv. Of a build on DuckDB, it also has linkage.duckdb."""


def sources(folder: Path) -> list[Path]:
    """Return the files that a task links."""
    others = ("truth", "expected_by_threshold")
    return sorted(path for path in folder.glob("*.csv") if path.stem not in others)


def without_labels(bench: Bench, name: str) -> Task:
    folder = bench.public(name)
    return Task(f"`{name}`", folder, ("link", *sources(folder), "--id", "id"), name)


@cache
def register(bench: Bench) -> Task:
    """Court notices against the commercial register, which lists former names."""
    folder, path = bench.public("register"), bench.scratch() / "linkwell.yml"
    former_names = {"name": {"column": "previous_names", "split": " || "}}
    spec = {
        "name": "register",
        "fields": {"name": "company_name", "city": "city"},
        "identifiers": {"register": {"columns": ["register_no"]}},
        "sources": {
            name: {"file": str(folder / f"{name}.csv"), "id": "id", "unique": True, **more}
            for name, more in (("notices", {}), ("register", {"aliases": former_names}))
        },
    }
    path.write_text(json.dumps(spec), encoding="utf-8")  # JSON is YAML too.
    return Task("`register`", folder, ("build", "--spec", path, "--json"), "register")


def reference(bench: Bench, rows: int) -> Task:
    """The first notices, each looked up in the whole register."""
    public, folder = bench.public("register"), bench.scratch()
    notices = read_rows(public / "notices.csv")[:rows]
    ids = {row["id"] for row in notices}
    truth = read_rows(public / "truth.csv")
    write_rows(folder / "notices.csv", notices)
    write_rows(
        folder / "truth.csv", [r for r in truth if r["source"] != "notices" or r["id"] in ids]
    )
    arguments = ("link", folder / "notices.csv", "--reference", public / "register.csv")
    return Task(f"{rows:,} notices", folder, (*arguments, "--id", "id"))


def generated(bench: Bench, rows: int) -> Task:
    """Seven registers of firms."""
    rows = bench.size(rows)
    folder = bench.kept(f"registers_{rows}", lambda folder: company_registers(rows).save(folder))
    arguments = ("build", "--spec", folder / "linkwell.yml", "--json")
    return Task(f"Generated, 7 × {rows:,}", folder, arguments, "registers")


@cache
def by_linkwell(bench: Bench, task: Task) -> Linked:
    """Link a task on DuckDB, once for all parts of a run."""

    def attempt(out: Path) -> Cost:
        database = ["--database", out / "linkage.duckdb"] if task.arguments[0] == "build" else []
        return measure(python("linkwell", *task.arguments, *database, "--out", out))

    return scored(task, *bench.quickest(attempt))


def by_splink(bench: Bench, task: Task) -> Linked:
    if not find_spec("splink"):
        raise UnavailableError("It needs `pip install '.[benchmarks]'`, or --without-peers.")
    command = python("benchmarks.peers.splink", task.setup, *sources(task.folder), "--out")
    return scored(task, *bench.quickest(lambda out: measure([*command, out / "entities.csv"])))


def scored(task: Task, cost: Cost, out: Path) -> Linked:
    return Linked(cost, score(out / "entities.csv", task.truth), out)


def slowest_stages(cost: Cost) -> str:
    """Say where the time of `build --json` went."""
    stages = sorted(json.loads(cost.output)["seconds"].items(), key=lambda stage: -stage[1])
    stages.append(("outside the stages", cost.seconds - sum(time for _, time in stages)))
    return ", ".join(f"{name} {time:.1f}" for name, time in stages if time >= cost.seconds / 20)


def read_rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_rows(path: Path, rows: list[Row]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
