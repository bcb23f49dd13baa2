"""`explain` names the real cause of each decision."""

import pyarrow as pa
import pytest

import linkwell
from linkwell import LinkwellError
from planted import planted_spec


@pytest.fixture(scope="module")
def result():
    return linkwell.build(planted_spec())


def sides(row):
    return (row["left_source"], row["left_id"]), (row["right_source"], row["right_id"])


@pytest.mark.parametrize(
    ("left", "right", "outcome", "words"),
    [
        ("vendor_a:same", "vendor_b:same", "linked", "they share an identifier"),
        ("vendor_a:barred", "vendor_b:barred", "conflict", '"D1 HRB90003" in vendor_b:barred'),
        ("vendor_a:wanted", "vendor_b:loser", "rival", "vendor_a:wanted is with vendor_b:winner"),
        ("vendor_a:torn", "vendor_b:twin_1", "tie", "vendor_b:twin_2"),
        ("vendor_a:same", "payments:1", "no_candidate", "never a candidate"),
        (
            "vendor_b:twin_1",
            "vendor_b:twin_2",
            "not_compared",
            "does not link vendor_b with itself",
        ),
        ("vendor_a:<i>:'1", ("vendor_b", "<i>:'1"), "linked", "Ganz Anders"),
    ],
)
def test_decisions(result, left, right, outcome, words):
    explanation = result.explain(left, right)
    assert explanation.decision.outcome == outcome
    assert words in str(explanation)
    assert "<img" not in explanation._repr_html_()


def test_values_and_blocks(result):
    explanation = result.explain("vendor_b:same", "vendor_a:same")
    register = next(row for row in explanation.values if row.name == "register")
    assert register.raw == (["D1 HRB0090001"], ["D1 HRB 90001"])
    assert register.agrees
    assert ("token", 2) in [(block.rule, block.smallest) for block in explanation.blocks]


def test_it_agrees_with_the_published_tables(result):
    for row in result.near_misses.to_pylist()[::5]:
        assert result.explain(*sides(row)).decision.outcome == row["reason"]
    for row in result.links.to_pylist()[::25]:
        explanation = result.explain(*sides(row))
        assert explanation.decision.rule == row["rule"]
        assert explanation.score == pytest.approx(row["score"], abs=1e-6)


def assert_contributions_add_up(result):
    with result.opened() as tables:
        rows = tables.warehouse.read(f"select * from {tables.ref('scores')}").to_pylist()
    stored = {frozenset((r["left_record"], r["right_record"])): r["log_odds"] for r in rows}
    for row in result.links.to_pylist()[:: len(result.links) // 6]:
        found = result.explain(*sides(row))
        pair = frozenset((found.left.record, found.right.record))
        assert found.contributions.total == pytest.approx(stored[pair], abs=0.002)


def test_contributions(result):
    assert_contributions_add_up(result)
    alike = result.explain("vendor_a:same", "vendor_b:same").contributions.fields
    unlike = result.explain("vendor_a:<i>:'1", "vendor_b:<i>:'1").contributions.fields
    assert list(alike) == ["name", "postcode", "city"]
    assert max(alike, key=alike.get) == "name"
    assert unlike["postcode"] < alike["postcode"]


@pytest.mark.slow
def test_contributions_to_a_trained_model():
    from linkwell.synthetic.companies import company_registers

    result = linkwell.build(company_registers(1500, seed=5).spec)
    assert result.summary.model == "trained"
    assert_contributions_add_up(result)


def test_an_entity_is_held_by_a_spanning_tree(result):
    rows = result.id_map.to_pylist()
    row = next(row for row in rows if row["vendor_a"] and row["vendor_b"] and row["payments"])
    entity = result.explain(entity=row["entity_id"])
    assert str(entity) == str(result.explain(("payments", int(row["payments"]))))
    assert len(entity.records) == 3
    assert len(entity.holding) == 2
    assert {end for link in entity.holding for end in (link.left, link.right)} == {*entity.records}


def test_chains_copies_and_distance(database):
    names = ["aaaa", "aaab", "aabb", "zzzz", "zzzz"]
    source = {"data": pa.table({"id": list("12345"), "name": names}), "id": "id"}
    spec = {"name": "words", "fields": {"name": "text"}, "within": 1, "sources": {"s": source}}
    result = linkwell.build(spec, database=database)
    chained = result.explain(1, 3).decision
    assert chained.outcome == "chained"
    assert [step.partition(" (")[0] for step in chained.details] == ["s:1 – s:2", "s:2 – s:3"]
    assert "copies" in result.explain(4, 5).decision.reason
    assert "beyond the spec's distance" in result.explain(1, 4).decision.reason


def test_conditions_and_overrides_are_named(database):
    spec = planted_spec(30) | {"require": ["left.founded < right.founded"]}
    linkwell.override(
        ("vendor_a", "same"), ("vendor_b", "same"), False, spec=spec, database=database, force=True
    )
    result = linkwell.build(spec, database=database)
    assert "an override" in str(result.explain("vendor_a:same", "vendor_b:same"))
    assert "left.founded < right.founded" in str(
        result.explain("vendor_a:wanted", "vendor_b:winner")
    )


@pytest.mark.parametrize(
    ("names", "entity", "message"),
    [
        (["vendor_a:none"], None, 'vendor_a has no record "none"'),
        (["vendr_a:1"], None, 'Did you mean "vendor_a"'),
        (["1"], None, "SOURCE:ID"),
        ([], 10**9, "There is no entity"),
        ([], None, "Give one or two records"),
    ],
)
def test_bad_names(result, names, entity, message):
    with pytest.raises(LinkwellError, match=message):
        result.explain(*names, entity=entity)
