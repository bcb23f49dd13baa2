"""Every complete method equals brute force."""

import random

import pyarrow as pa
import pytest

import linkwell
from distance_oracle import ORACLES, all_distances, brute_force, values
from linkwell.metric import choice, hashing, in_memory, plans
from linkwell.metric.samples import Sample
from linkwell.warehouses.duckdb import DuckDB
from linkwell_udfs.metrics.tables import packed

METHODS = ["scan", "mtree", "partition", "hash"]
VARIANTS = ["jaccard:3", "angular:1", "structured_entropic"]
"""These take the same paths through a join as the metrics that they are derived from."""


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """Make a few records call for the plans, and the many batches, that millions would."""
    for method, prices in plans.PRICES.items():
        dear_pairs = prices._replace(key=2000, row=5, piece=1, candidate=50, crossed=7)
        monkeypatch.setitem(plans.PRICES, method, dear_pairs)
    monkeypatch.setattr(hashing, "_BATCH", 32)
    monkeypatch.setattr(hashing, "_HELD_PAIRS", 200)
    monkeypatch.setattr("linkwell_udfs.metrics.records._PART", 32)
    for name in ("_SCAN_ROWS", "_SCAN_COLUMNS", "_TREE_QUERIES", "_WRITTEN_LINKS"):
        monkeypatch.setattr(in_memory, name, 32)


def records(metrics, count, seed):
    """Return records of which many are like others in most fields."""
    rng = random.Random(seed)
    families = list(zip(*(values(m, 12, field) for field, m in enumerate(metrics)), strict=True))
    others = zip(*(values(m, count, rng.random()) for m in metrics), strict=True)
    own = 1 / len(metrics)
    return [
        tuple(
            a if rng.random() < own else b for a, b in zip(row, rng.choice(families), strict=True)
        )
        for row in others
    ]


def table(rows):
    columns = {f"f{field}": list(column) for field, column in enumerate(zip(*rows, strict=True))}
    return pa.table(columns | {"n": range(1, len(rows) + 1)})


def check(left, right, metrics, weights, methods, where=(None, None), database=None, **limit):
    distances = all_distances(left, right or left, metrics, weights)
    if "share" in limit:
        # A distance that occurs, as floating point gives it, so that pairs lie exactly on it.
        finite = sorted(d for d in distances.values() if d < 1e9)
        limit = {"within": finite[int(limit["share"] * len(finite))]}
    expected = brute_force(distances, is_self=not right, where=where[1], **limit)
    assert expected
    fields = [f"f{field}" for field in range(len(metrics))]
    for method in methods:
        result = linkwell.join(
            table(left),
            right and table(right),
            on=fields,
            metric=dict(zip(fields, metrics, strict=True)),
            weights=dict(zip(fields, weights, strict=True)),
            method=method,
            where=where[0],
            database=database,
            **limit,
        )
        rows = [tuple(row.values()) for row in result.links.to_pylist()]
        assert [row[:2] for row in rows] == sorted(expected), method
        assert {row[:2]: row[2] for row in rows} == pytest.approx(expected), method
        assert result.complete


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in VARIANTS)) for name in ORACLES]
)
def test_every_metric(name):
    check(records([name], 50, 1), records([name], 60, 2), [name], [1], METHODS, share=0.08)


@pytest.mark.parametrize(("within", "count"), [(0, 80), (1, 80), (2, 60), (4, 40), (200, 20)])
def test_several_fields(within, count):
    metrics = ["levenshtein"] * 4
    check(records(metrics, count, within), None, metrics, [1] * 4, METHODS, within=within)


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=[pytest.mark.slow] * (seed >= 2)) for seed in range(60)]
)
def test_mixed_metrics_weights_and_conditions(seed):
    rng = random.Random(seed)
    metrics = rng.choices([*ORACLES, *["levenshtein"] * 8], k=rng.randint(1, 4))
    weights = rng.choices([1, 1, 2, 0.1, 0.7], k=len(metrics))
    left = records(metrics, 50, seed)
    right = rng.choice([None, records(metrics, 60, -seed - 1)])
    where = rng.choice([(None, None), ("l.n % 7 < r.n % 5", lambda i, j: i % 7 < j % 5)])
    limit = rng.choice([{"share": rng.uniform(0.03, 0.2)}, {"nearest": rng.choice([1, 3, 70])}])
    check(left, right, metrics, weights, [*METHODS, "auto"], where, **limit)


@pytest.mark.parametrize("is_self", [False, True])
@pytest.mark.parametrize("limit", [{"within": 1}, {"nearest": 2}])
def test_repeated_records_on_each_database(postgres_url, is_self, limit):
    metrics = ["levenshtein"] * 2
    left, right = records(metrics, 10, 1) * 6, None if is_self else records(metrics, 40, 2)
    where = ("l.n + 5 < r.n", lambda i, j: i + 5 < j)
    check(left, right, metrics, [1, 1], ["mtree", "hash"], where, **limit)
    check(left, right, metrics, [1, 1], ["partition"], where, postgres_url, **limit)


@pytest.mark.parametrize(
    "where", [(None, None), ("l.n % 2 = r.n % 2", lambda i, j: (i - j) % 2 == 0)]
)
def test_auto_leaves_only_the_records_that_no_radius_settles_to_the_tree(monkeypatch, where):
    for name, cost in {"_TRIFLE": 0, "_QUICK": 0, "_TREE_RECORD": 0, "_ROUND_SHARE": 10}.items():
        monkeypatch.setattr(choice, name, cost)
    searched = []

    def spy(work, method, metric, left, right, **limit):
        searched.append(left.count)
        return in_memory.join_in_memory(work, method, metric, left, right, **limit)

    monkeypatch.setattr("linkwell.metric.joins.join_in_memory", spy)
    metrics = ["levenshtein"] * 3
    right = records(metrics, 80, 1)
    strangers = [("x" * n, "y" * n, "z" * n) for n in (20, 30, 40)]
    check(right[:40] + strangers, right, metrics, [1] * 3, ["auto"], where, nearest=1)
    assert searched[0] == len(strangers)


def test_a_misleading_sample_loses_no_pair(monkeypatch):
    def unrelated(sample):
        return [[pa.array(values("levenshtein", 50, f)) for f in sample.fields]] * 2

    monkeypatch.setattr(Sample, "values", property(unrelated))
    metrics = ["levenshtein", "damerau_levenshtein", "hamming"]
    check(records(metrics, 80, 1), None, metrics, [1, 2, 1], ["partition", "hash"], within=3)


def test_a_crowd_that_the_sample_misses_is_stored_a_part_at_a_time(monkeypatch):
    sizes, append = [], DuckDB.append

    def spy(warehouse, name, rows):
        sizes.append(len(rows))
        append(warehouse, name, rows)

    monkeypatch.setattr(DuckDB, "append", spy)
    crowd = [(f"ann{chr(0x4E00 + n)}",) for n in range(60)]
    check(crowd, crowd, ["levenshtein"], [1], ["hash"], within=1)
    assert sum(sizes) == 60 * 60
    assert max(sizes) <= hashing._HELD_PAIRS + in_memory._WRITTEN_LINKS


def test_keys_that_collide_lose_and_double_no_pair(monkeypatch):
    monkeypatch.setattr(hashing, "packed", lambda keys, rows: packed(keys & 3 << 40, rows))
    metrics = ["levenshtein"] * 3
    check(records(metrics, 50, 1), records(metrics, 60, 2), metrics, [1] * 3, ["hash"], within=2)


def test_sums_of_fractions_on_the_threshold_are_in():
    left, right = pa.table({"a": ["x"], "b": ["x"]}), pa.table({"a": ["y"], "b": ["y"]})
    for method in METHODS:
        settings = {"on": "a,b", "weights": {"a": 0.1, "b": 0.2}, "method": method}
        assert linkwell.join(left, right, within=0.3, **settings).links[2].to_pylist() == [0.3]
        assert not linkwell.join(left, right, within=0.2999999999, **settings)
