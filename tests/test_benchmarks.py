"""What every benchmark relies on: the scorer and the timer."""

import random
import sys
from contextlib import ExitStack
from itertools import combinations

import pyarrow as pa
import pytest
from benchmarks.bench import Bench
from benchmarks.scoring import fingerprint, score
from benchmarks.timing import CommandError, measure, python

rng = random.Random(1)
RECORDS = [
    {"source": source, "id": id, "entity": rng.randrange(20), "entity_id": rng.randrange(9)}
    for source in "ab"
    for id in range(30)
]
ENTITIES = pa.Table.from_pylist(RECORDS).drop_columns("entity")
TRUTH = pa.Table.from_pylist(RECORDS).drop_columns("entity_id")


def test_scores_equal_a_count_of_all_pairs():
    pairs = list(combinations(RECORDS, 2))
    linked, true = (
        {place for place, (a, b) in enumerate(pairs) if a[key] == b[key]}
        for key in ("entity_id", "entity")
    )
    precision, recall = len(linked & true) / len(linked), len(linked & true) / len(true)
    expected = pytest.approx((precision, recall, 2 / (1 / precision + 1 / recall)))
    assert score(ENTITIES, TRUTH) == expected

    labels = [
        {"left_source": a["source"], "left_id": a["id"], "label": int(place in true)}
        | {"right_source": b["source"], "right_id": b["id"]}
        for place, (a, b) in enumerate(pairs)
    ]
    assert score(ENTITIES, pa.Table.from_pylist(labels)) == expected


def test_a_tool_cannot_gain_by_dropping_records():
    with pytest.raises(ValueError, match="no entity"):
        score(ENTITIES[1:], TRUTH)


def test_a_fingerprint_sees_values_and_not_their_order():
    mark = fingerprint(ENTITIES, "*columns(*)")
    assert mark == fingerprint(ENTITIES.sort_by("entity_id"), "*columns(*)")
    assert mark != fingerprint(TRUTH, "*columns(*)")


def test_peak_memory_is_the_commands_own():
    ballast = b"x" * 300_000_000
    small = measure([sys.executable, "-c", "print('done')"])
    large = measure([sys.executable, "-c", "b'x' * 150_000_000"])
    assert small.output == "done\n"
    assert small.gigabytes < 0.1 < large.gigabytes < len(ballast) / 1e9


def test_a_failed_command_is_not_timed():
    with pytest.raises(CommandError, match="broken"):
        measure([sys.executable, "-c", "raise SystemExit('broken')"])


def test_an_input_is_kept_only_once_it_is_whole(tmp_path):
    bench = Bench(ExitStack(), tmp_path)
    with pytest.raises(ZeroDivisionError):
        bench.kept("input", lambda folder: 1 / 0)
    bench.kept("input", lambda folder: (folder / "first").touch())
    assert [path.name for path in bench.kept("input", pytest.fail).iterdir()] == ["first"]


@pytest.mark.slow
def test_the_parts_that_need_no_public_data_run(tmp_path, postgres_server):
    parts = ["build", "search", "levenshtein", "rebuilds", "postgres", "join"]
    options = ["--scale", 0.001, "--runs", 1, "--without-peers", "--check", "--inputs", tmp_path]
    server = postgres_server.url("postgres", "postgres")
    printed = measure(
        python("benchmarks", "--parts", *parts, *options, "--postgres", server)
    ).output
    assert printed.count("\n## ") == len(parts) + 1
    assert "not measured" not in printed
