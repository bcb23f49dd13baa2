"""What verdicts gain. A set is linked without labels, judged by its truth, and built again."""

import random
from collections.abc import Callable, Iterator
from statistics import fmean

import duckdb
import pyarrow as pa
import pyarrow.csv
from training.scenarios import scenario

import linkwell
from benchmarks.bench import Bench
from benchmarks.scoring import score
from benchmarks.tables import Table, note, target
from benchmarks.tasks import sources
from linkwell.result import Result
from linkwell.spec import Spec, load_spec
from linkwell.state import Record

_VERDICTS, _DRAWS, _REMOVED = 100, 2, 0.5
_SCENARIOS = range(9101, 9111)
"""Far from the seeds that the general model is trained on."""


def review(bench: Bench) -> None:
    """The error that 100 verdicts remove, on `banks`, `childcare` and ten `scenarios`."""
    figures = ["F1", "After the queue", "Error removed", "Target", "By random verdicts"]
    table = Table("Review", ["Set"], figures)
    for task in _tasks(bench):
        before, queued = task.by_queue(_VERDICTS)
        cells = [task.name, f"{before:.4f}", f"{queued:.4f}"]
        if before < 1:
            drawn = fmean(task.at_random(_VERDICTS, seed) for seed in range(_DRAWS))
            removed, by_chance = ((after - before) / (1 - before) for after in (queued, drawn))
            aim = target(f"{_REMOVED:.0%}", removed >= _REMOVED)
            cells += [f"{removed:.0%}", aim, f"{by_chance:.0%}"]
        table.row(*cells)
    note("The error is 1 − F1. Random verdicts are on links and near misses, a mean of two draws.")


class Task:
    def __init__(self, name: str, spec: Spec, truth: pa.Table) -> None:
        self.name, self.spec, self.truth = name, spec, truth
        self.entities = {
            (row["source"], str(row["id"])): row["entity"] for row in truth.to_pylist()
        }

    def is_same(self, left: Record, right: Record) -> bool:
        return bool(self.entities[left] == self.entities[right])

    def f1(self, result: Result) -> float:
        return score(result.entities, self.truth).f1

    def before_and_after(self, judge: Callable[[Result], None]) -> tuple[float, float]:
        with duckdb.connect() as database:
            result = linkwell.build(self.spec, database=database)
            before = self.f1(result)
            judge(result)
            return before, self.f1(
                linkwell.build(self.spec, database=database, retrain=True, force=True)
            )

    def by_queue(self, count: int) -> tuple[float, float]:
        def judge(result: Result) -> None:
            with linkwell.review(result) as server:
                pair = server.reviewer.current()["pair"]
                while pair and server.reviewer.judged < count:
                    verdict = "same" if self.is_same(*pair) else "different"
                    pair = server.reviewer.judge(pair, verdict)["pair"]

        return self.before_and_after(judge)

    def at_random(self, count: int, seed: int) -> float:
        def judge(result: Result) -> None:
            rows = result.links.to_pylist() + result.near_misses.to_pylist()
            for row in random.Random(seed).sample(rows, min(count, len(rows))):
                left, right = ((row[f"{s}_source"], row[f"{s}_id"]) for s in ("left", "right"))
                same = self.is_same(left, right)
                linkwell.override(left, right, same, spec=self.spec, database=result.database)

        return self.before_and_after(judge)[1]


def _tasks(bench: Bench) -> Iterator[Task]:
    for name in filter(bench.wants, ("banks", "childcare")):
        folder = bench.public(name)
        spec = linkwell.link(sources(folder), id="id").spec
        yield Task(f"`{name}`", spec, pyarrow.csv.read_csv(folder / "truth.csv"))
    for seed in _SCENARIOS if bench.wants("scenarios") else ():
        drawn = scenario(seed, bench.size(2000))
        if len(drawn.truth["entity"].unique()) == len(drawn.truth):
            continue  # With nothing to find, there is no F1.
        yield Task(f"Generated {drawn.spec['name']}, {seed}", load_spec(drawn.spec), drawn.truth)
