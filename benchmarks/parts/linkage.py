"""Whole linkages, from files to entities.csv, training included."""

from pathlib import Path
from typing import NamedTuple

from benchmarks import tasks
from benchmarks.bench import Bench
from benchmarks.scoring import fingerprint, link_precision
from benchmarks.tables import Table, note, seconds, target
from benchmarks.tasks import Linked, Task, by_linkwell, by_splink
from benchmarks.timing import Cost, measure, python
from linkwell.spec import load_spec

_SPEED_UP = 2
_PRECISION, _PROMISE_MISSED_BY = 0.98, 0.005
_REFERENCE_SHARE, _POSTGRES_TIMES = 0.5, 4
_COST = ["F1", "Seconds", "Peak GB"]


class Aim(NamedTuple):
    f1: float
    is_race: bool = False
    """Whether it must be twice as fast as Splink."""
    gigabytes: float | None = None


_WITHOUT_LABELS = {
    "banks": Aim(0.96, is_race=True),
    "forbes": Aim(0.92),
    "childcare": Aim(0.95),
    "historical": Aim(0.96, is_race=True),
    "cora": Aim(0.92),
    "dblp_acm": Aim(0.995),
    "febrl3": Aim(0.999),
}
_GENERATED = {20_000: Aim(0.975), 200_000: Aim(0.96, is_race=True, gigabytes=4)}


def link(bench: Bench) -> None:
    """`link` beside Splink, on the public sets that have no identifiers."""
    table = _beside_splink("`link`, without labels")
    for name, aim in _WITHOUT_LABELS.items():
        if bench.wants(name):
            table.row(*_race(bench, tasks.without_labels(bench, name), aim))


def build(bench: Bench) -> None:
    """`build` beside Splink, on `register`, and on generated registers of 20000 and 200000."""
    table, built = _beside_splink("`build`, with identifiers"), []
    aims = {tasks.generated(bench, n): aim for n, aim in _GENERATED.items() if bench.wants(str(n))}
    if bench.data and bench.wants("register"):
        aims = {tasks.register(bench): Aim(0.98, is_race=True)} | aims
    for task, aim in aims.items():
        table.row(*_race(bench, task, aim))
        built.append((task, by_linkwell(bench, task)))

    figures = ["Precision", "Target", "Of `model` links", "Target"]
    table = Table("The same builds in detail", ["Set", "Seconds, by stage"], figures)
    for task, ours in built:
        cells = [task.title, tasks.slowest_stages(ours.cost), f"{ours.score.precision:.4f}"]
        if task.setup == "registers":
            least = load_spec(task.folder / "linkwell.yml").precision - _PROMISE_MISSED_BY
            found = link_precision(ours.out / "links.csv", task.truth, "model")
            is_held = aims[task] == _GENERATED[20_000]
            cells.append(target(_PRECISION, ours.score.precision >= _PRECISION) * is_held)
            cells += [f"{found:.4f}", target(f"{least:g}", found >= least)]
        table.row(*cells)


def reference(bench: Bench) -> None:
    """`link --reference` with 5,000 notices against 200,000 firms, beside `build` on `register`."""
    table = Table("Look-up in a register", ["Work"], [*_COST, "Share", "Target"])
    whole = by_linkwell(bench, tasks.register(bench))
    table.row("`build` on `register`", *_cells(whole))
    task = tasks.reference(bench, 5000)
    ours = by_linkwell(bench, task)
    share = ours.cost.seconds / whole.cost.seconds
    aim = target(f"{_REFERENCE_SHARE:.0%}", share <= _REFERENCE_SHARE)
    table.row(f"`link --reference`, {task.title}", *_cells(ours), f"{share:.0%}", aim)


def postgres(bench: Bench) -> None:
    """`build` on 7 x 200,000 on Postgres, beside DuckDB."""
    task = tasks.generated(bench, 200_000)

    def attempt(out: Path) -> Cost:
        with bench.empty_postgres() as database:
            return measure(
                python("linkwell", *task.arguments, "--database", database, "--out", out)
            )

    labels, figures = ["Database", "Seconds, by stage"], [*_COST, "Times as long", "Target"]
    table = Table(f"{task.title}, on each database", labels, figures)
    duckdb = by_linkwell(bench, task)
    table.row("DuckDB", tasks.slowest_stages(duckdb.cost), *_cells(duckdb))
    ours = tasks.scored(task, *bench.quickest(attempt))
    times = ours.cost.seconds / duckdb.cost.seconds
    aim = target(_POSTGRES_TIMES, times <= _POSTGRES_TIMES)
    table.row("Postgres", tasks.slowest_stages(ours.cost), *_cells(ours), f"{times:.1f}", aim)
    note("The memory of the Postgres server is not counted.")
    one, other = (fingerprint(run.out / "entities.csv", "*columns(*)") for run in (duckdb, ours))
    if one != other:
        bench.faults.append("Postgres gives other entities than DuckDB.")


def _beside_splink(title: str) -> Table:
    figures = ["F1", "Splink's", "Target", "Seconds", "Splink's", "Times as fast", "Target"]
    return Table(title, ["Set"], [*figures, "Peak GB", "Splink's", "Target"])


def _race(bench: Bench, task: Task, aim: Aim) -> list[str]:
    ours, peer, speed = by_linkwell(bench, task), ["", "", ""], ["", ""]
    if not bench.without_peers:
        theirs = by_splink(bench, task)
        times, peer = theirs.cost.seconds / ours.cost.seconds, _cells(theirs)
        is_won = times >= _SPEED_UP and ours.score.f1 > theirs.score.f1
        speed = [f"{times:.2f}", target(_SPEED_UP, is_won) if aim.is_race else ""]
    f1, time, memory = zip(_cells(ours), peer, strict=True)
    limit = target(aim.gigabytes, ours.cost.gigabytes < aim.gigabytes) if aim.gigabytes else ""
    quality = target(aim.f1, ours.score.f1 >= aim.f1)
    return [task.title, *f1, quality, *time, *speed, *memory, limit]


def _cells(linked: Linked) -> list[str]:
    return [f"{linked.score.f1:.4f}", seconds(linked.cost.seconds), f"{linked.cost.gigabytes:.1f}"]
