"""The complete join, on generated births and deaths."""

from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow.parquet as pq

from benchmarks.bench import Bench
from benchmarks.scoring import fingerprint, pair_score
from benchmarks.tables import Table, seconds, target
from benchmarks.timing import Command, Cost, measure, python

_NAMES = "forename,surname,father_forename,father_surname,mother_forename,mother_surname"
_WITHIN = 2
_PEERS = {
    "cdist": "rapidfuzz `cdist` on all pairs",
    "sql": "SQL written for these six fields",
    "symscan": "symscan",
}


class Case(NamedTuple):
    sizes: tuple[int, int]
    peers: list[str]
    methods: dict[str, float | None]
    """How many times as fast as the first peer each must be."""
    gigabytes: float | None = None
    one_field: str | None = None
    """SQL for a single field, whose distinct values are joined in place of the six names."""


_CASES = {
    "town": Case((38_430, 23_714), ["cdist", "sql"], {"mtree": 4, "auto": 15}),
    "nation": Case((14_000_000, 11_000_000), ["sql"], {"auto": 2}, gigabytes=8),
    "surnames": Case((1_000_000,) * 2, ["symscan"], {"auto": None}, one_field="mother_surname"),
    "full_names": Case(
        (200_000,) * 2,
        ["symscan"],
        {"auto": None},
        one_field="concat_ws(' ', forename, surname, mother_surname)",
    ),
}


def join(bench: Bench) -> None:
    """The join beside its peers, in the cases `town`, `nation`, `surnames` and `full_names`."""
    figures = ["Links", "F1", "Seconds", "Times as fast", "Target", "Peak GB", "Target"]
    table = Table(f"Complete join at distance {_WITHIN}", ["Records", "Contender"], figures)
    for name in filter(bench.wants, _CASES):
        _race(bench, name, table)


def vital_records(bench: Bench, births: int, deaths: int) -> list[Path]:
    """Return the files of generated births and deaths. truth.parquet is beside them."""
    sizes = bench.size(births), bench.size(deaths)
    folder = bench.kept(
        "vital_{}_{}".format(*sizes),
        # A process of its own gives back the memory, of which the peers need most.
        lambda folder: measure(python("benchmarks.vital_records", *sizes, folder)),
    )
    return [folder / f"{side}.parquet" for side in ("births", "deaths")]


def _race(bench: Bench, name: str, table: Table) -> None:
    case = _CASES[name]
    paths, fields = vital_records(bench, *case.sizes), _NAMES
    truth = None if case.one_field else pq.read_table(paths[0].with_name("truth.parquet"))
    if case.one_field:
        write = partial(_write_values, paths, case.one_field)
        folder = bench.kept(f"{paths[0].parent.name}_{name}", write)
        paths, fields = [folder / path.name for path in paths], "name"
    title = " × ".join(f"{pq.read_metadata(path).num_rows:,}" for path in paths)
    title += f" {name.replace('_', ' ')}" if case.one_field else ""
    commands: dict[str, Command] = {}
    for peer in () if bench.without_peers else case.peers:
        if peer == "symscan" and not find_spec(peer):
            table.row(title, "symscan is not installed")
        else:
            commands[peer] = python("benchmarks.peers.join", peer, *paths, fields, _WITHIN)
    for method in case.methods:
        options = "--on", fields, "--within", _WITHIN, "--id", "id", "--method", method, "--out"
        commands[method] = python("linkwell", "join", *paths, *options)

    marks, times = set(), {}
    for contender, command in commands.items():
        cost, out = bench.quickest(partial(_writing_links, command))
        links, times[contender] = out / "links.csv", cost.seconds
        marks.add(mark := fingerprint(links, "left_id", "right_id", "distance"))
        f1 = "" if truth is None else f"{pair_score(links, truth).f1:.4f}"
        speed, aim = ["", ""], case.methods.get(contender)
        if case.peers[0] in times:
            ratio = times[case.peers[0]] / cost.seconds
            speed = [f"{ratio:.1f}", target(aim, ratio >= aim) if aim else ""]
        limit = case.gigabytes if contender in case.methods else None
        memory = f"{cost.gigabytes:.1f}", target(limit, cost.gigabytes < limit) if limit else ""
        label = _PEERS.get(contender, f"Linkwell `{contender}`")
        table.row(title, label, f"{mark[0]:,}", f1, seconds(cost.seconds), *speed, *memory)
    if len(marks) > 1:
        bench.faults.append(f"The contenders of `{name}` give different links.")


def _writing_links(command: Command, out: Path) -> Cost:
    return measure([*command, out / "links.csv"])


def _write_values(paths: list[Path], field: str, folder: Path) -> None:
    for path in paths:
        values = duckdb.read_parquet(str(path)).aggregate(f"min(id) id, {field} as name")
        values.order("id").write_parquet(str(folder / path.name))
