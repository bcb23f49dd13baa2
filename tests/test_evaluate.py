"""`evaluate`, against counts made pair by pair."""

from collections import Counter
from itertools import combinations

import pyarrow as pa
import pytest

import linkwell
from linkwell import LinkwellError
from linkwell.stages.block import BITS
from linkwell.synthetic.companies import company_registers
from scoring import quality


@pytest.fixture(scope="module")
def registers():
    return company_registers(200, seed=3, sources=["vendor_a", "vendor_b", "payments"])


@pytest.fixture(scope="module")
def result(registers):
    return linkwell.build(registers.spec)


def by_record(table, column):
    return {(row["source"], row["id"]): row[column] for row in table.to_pylist()}


def stage(result, name):
    with result.opened() as tables:
        return tables.warehouse.read(f"select * from {tables.ref(name)}").to_pylist()


def sample_of(registers):
    true = by_record(registers.truth, "entity")
    pairs = [(a, b) for a, b in combinations(true, 2) if abs(true[a] - true[b]) < 2][::2]
    rows = [(*b, *a, int(true[a] == true[b])) for a, b in pairs]
    names = "left_source", "left_id", "right_source", "right_id", "label"
    return pa.Table.from_pylist([dict(zip(names, row, strict=True)) for row in rows])


def test_complete_truth(registers, result):
    scored = linkwell.evaluate(result, truth=registers.truth).truth
    precision, recall = quality(result.entities, registers.truth)
    assert (scored.overall.precision, scored.overall.recall) == (precision, recall)
    true = by_record(registers.truth, "entity")
    right = [
        true[link["left_source"], link["left_id"]] == true[link["right_source"], link["right_id"]]
        for link in result.links.to_pylist()
        if link["rule"] == "model"
    ]
    assert scored.by_rule["model"] == sum(right) / len(right)


def test_labelled_sample(registers, result):
    sample, found = sample_of(registers), by_record(result.entities, "entity_id")
    counts = Counter(
        (found[a, i] == found[b, j], label)
        for a, i, b, j, label in map(dict.values, sample.to_pylist())
    )
    overall = linkwell.evaluate(result, truth=sample).truth.overall
    assert overall.true_positives == counts[True, 1] > 20
    assert (overall.false_positives, overall.false_negatives) == (counts[True, 0], counts[False, 1])


def test_blocking_gets_no_credit_for_identifiers(result):
    rules = {(r["left_record"], r["right_record"]): r["rules"] for r in stage(result, "candidates")}
    truth = stage(result, "ground_truth")
    found = [rules.get((r["left_record"], r["right_record"]), 0) for r in truth if r["is_match"]]
    blocking = linkwell.evaluate(result).blocking
    assert "identifier" not in blocking.rules
    assert blocking.total.matches == sum(bool(bits & ~BITS["identifier"]) for bits in found)
    assert blocking.known_matches == len(found)
    token = sum(bool(bits & BITS["token"]) for bits in rules.values())
    assert blocking.rules["token"].reduction_ratio == pytest.approx(1 - token / (3 * 200 * 200))


def test_resolving_only_takes_links_away(result):
    evaluation = linkwell.evaluate(result, within=3)
    assert all(evaluation.proposed[rule] >= count for rule, count in result.summary.links.items())
    assert "pairs within a distance of 3" in str(evaluation)


def test_without_labels_nothing_is_claimed(registers):
    spec = registers.spec | {"identifiers": {}, "ground_truth": {}}
    evaluation = linkwell.evaluate(spec)
    assert evaluation.held_out is None
    assert evaluation.blocking.total.completeness is None
    assert "Precision and recall were not measured" in str(evaluation)


def test_postgres_measures_the_same(registers, result, postgres_url):
    linkwell.build(registers.spec, database=postgres_url)
    for truth in (None, registers.truth, sample_of(registers)):
        theirs = linkwell.evaluate(registers.spec, database=postgres_url, truth=truth)
        assert str(theirs) == str(linkwell.evaluate(result, truth=truth))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,id,entity\nvendor_a,x,1\n", 'record "x" of vendor_a, which the linkage does not'),
        ("source,id,entity\nvendor_a,1,1\nvendor_a,1,2\n", "several entities"),
        ("source,id,entity\nvendr_a,1,1\n", 'Did you mean "vendor_a"'),
        ("source,id,entity\n", "has no entities"),
        ("id,entity\n1,1\n", "needs the columns source, id and entity"),
        ("left_source,left_id,right_source,right_id,label\npayments,1,vendor_a,x,1\n", '"x" of'),
    ],
)
def test_bad_truth(result, tmp_path, text, message):
    (tmp_path / "truth.csv").write_text(text)
    with pytest.raises(LinkwellError, match=message):
        linkwell.evaluate(result, truth=tmp_path / "truth.csv")


def test_unknown_entities_are_not_one_entity(result, tmp_path):
    rows = ["vendor_a,1,NA", "vendor_b,1,NA", "vendor_a,2,7", " vendor_b ,2,7 ", "payments,1,"]
    (tmp_path / "truth.csv").write_text("\n".join(["source,id,entity", *rows]))
    assert linkwell.evaluate(result, truth=tmp_path / "truth.csv").truth.overall.matches == 1


def test_before_any_build(registers, tmp_path):
    with pytest.raises(LinkwellError, match=r"(?i)run `linkwell build` first"):
        linkwell.evaluate(registers.spec, database=tmp_path / "new.duckdb")
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_held_out_pairs():
    result = linkwell.build(company_registers(1500, seed=5).spec)
    held_out = linkwell.evaluate(result).held_out
    rows = [row for row in stage(result, "held_out") if not row["is_exact"]]
    matches = [row for row in rows if row["is_match"]]
    assert any(not row["is_blocked"] for row in matches)
    linked = [row for row in rows if row["score"] >= result.summary.threshold]
    right = sum(row["weight"] for row in linked if row["is_match"])
    strict = held_out.final.strict
    assert strict.precision == pytest.approx(right / sum(row["weight"] for row in linked))
    assert strict.recall == pytest.approx(right / sum(row["weight"] for row in matches))
    assert held_out.models["name"].balanced.f1 < held_out.final.balanced.f1
    parts = held_out.by_sources.values()
    assert sum(part.strict.true_positives for part in parts) == pytest.approx(right)
    for least, precision, _ in held_out.curves["name"][::20]:
        above = [row for row in rows if row["name_score"] >= least]
        right = sum(row["weight"] for row in above if row["is_match"])
        assert precision == pytest.approx(right / sum(row["weight"] for row in above))


def test_a_look_in_memory_leaves_the_specs_database_alone(tmp_path):
    rows = pa.table({"id": [1, 2], "name": ["alder", "alder"]})
    spec = {"name": "trees", "within": 0, "fields": {"name": "text"}}
    spec |= {
        "database": str(tmp_path / "kept.duckdb"),
        "sources": {"a": {"data": rows, "id": "id"}},
    }
    assert "2 records" in str(linkwell.evaluate(spec, database=":memory:"))
    assert list(tmp_path.iterdir()) == []
