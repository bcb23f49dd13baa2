"""Overrides outrank every rule, and may not contradict each other."""

import pyarrow as pa
import pytest

import linkwell
from linkage import Linkage, postgres_is_slow
from linkwell import LinkwellError

INSERT = "insert into linkage.overrides values "


@postgres_is_slow
def test_overrides_outrank_identifiers_and_unique_sources_and_survive(database):
    coded = {"name": "alder", "code": "K4711"}
    linkage = Linkage(database, a={1: coded, 2: "birch", 3: "cedar"}, b={1: coded, 2: "elm"})
    linkage.source_settings["a"] = {"unique": True}
    linkage.build()
    assert linkage.ids()["a1"] == linkage.ids()["b1"]
    linkage.execute(
        INSERT + "('b', '1', 'a', '1', false, 'a stale code'), ('a', '2', 'a', '3', true, null),"
        "('a', '9', 'b', '2', true, null), ('x', '1', 'b', '2', true, null)"
    )
    for _ in range(2):
        result, ids = linkage.build(), linkage.ids()
        assert (ids["a1"] == ids["b1"], ids["a2"] == ids["a3"]) == (False, True)
        assert result.summary.links == {"override": 1}
        assert 'the source "x"' in str(result)
        assert '"9" of a' in str(result)
    linkage.override("a1", "b1", None)
    linkage.build()
    assert linkage.ids()["a1"] == linkage.ids()["b1"]
    assert len(linkage.rows("*", "overrides")) == 3


@postgres_is_slow
def test_contradictions_are_named_before_any_work(database):
    linkage = Linkage(database, a={1: "alder", 2: "birch"}, b={1: "cedar"})
    linkage.override("a1", "b1", False)
    linkage.override("b1", "a1", True, "it's {{ one }}")
    linkage.override("b1", "a2", True)
    with pytest.raises(LinkwellError, match="cannot all hold"):
        linkage.override("a1", "a2", False)
    assert len(linkage.rows("*", "overrides")) == 2

    linkage.execute(INSERT + "('a', '1', 'a', '2', false, 'two firms')")
    with pytest.raises(LinkwellError) as raised:
        linkage.build()
    assert str(raised.value).splitlines()[1:4] == [
        '  b "1" and a "1" are the same (it\'s {{ one }})',
        '  b "1" and a "2" are the same',
        '  a "1" and a "2" are different (two firms)',
    ]
    assert linkage.rows("*", "runs") == []


@pytest.mark.slow
def test_neither_copies_nor_labels_bridge_an_override(database):
    copy = {"name": "alder", "city": "Ulm"}
    linkage = Linkage(database, a={1: copy, 2: copy, 3: "fir"}, b={1: "birch", 2: "cedar"})
    for left, right, same in (("a1", "b1", True), ("a2", "b2", True), ("b1", "b2", False)):
        linkage.override(left, right, same)
    labels = {"left_id": ["3", "3", "1"], "right_id": ["1", "2", "1"], "label": ["1", "1", "0"]}
    linkage.settings["ground_truth"] = {"labels": {"data": pa.table(labels)}}
    linkage.build()
    ids = linkage.ids()
    assert ids["a1"] == ids["b1"] == ids["a3"] != ids["a2"] == ids["b2"]


@postgres_is_slow
def test_id_map_shows_every_id_that_an_override_forces_into_a_unique_source(database):
    linkage = Linkage(database, a={1: "alder", 2: "birch", 3: "cedar"}, b={1: "alder", 2: "alder"})
    linkage.source_settings = {"a": {"unique": True}}
    linkage.override("a1", "a2", True)
    linkage.build()
    assert linkage.rows("a, b, code", "id_map") == [("1 || 2", ["1", "2"], None), ("3", None, None)]


def test_a_mistyped_record_or_database_is_refused(tmp_path):
    linkage = Linkage(tmp_path / "linkage.duckdb", a={1: "alder"}, b={1: "birch"})
    options = {"spec": linkage.spec, "database": linkage.database}
    with pytest.raises(LinkwellError, match="There is no database"):
        linkwell.override("a:1", "b:1", True, **options)
    assert not linkage.database.exists()
    linkage.build()
    for left, same, message in (
        ("a:7", True, 'a has no record "7"'),
        ("b:1", True, "two different records"),
        ("a:1", None, "have no override"),
    ):
        with pytest.raises(LinkwellError, match=message):
            linkwell.override(left, "b:1", same, **options)
    assert linkage.rows("*", "overrides") == []


@pytest.mark.slow
def test_the_command_stores_and_removes_a_verdict(cli, tmp_path):
    (tmp_path / "a.csv").write_text("id,name\n1,alder\n2,birch\n")
    (tmp_path / "linkwell.yml").write_text(
        "{name: linkage, database: a.duckdb, within: 0, fields: {name: text}, "
        "sources: {a: {file: a.csv, id: id}}}"
    )
    linkwell.build(tmp_path / "linkwell.yml")
    stored = Linkage(tmp_path / "a.duckdb")
    assert "one of --same" in cli("override", 1, 2).stderr
    for option, rows in (("--same", [(True,)]), ("--different", [(False,)]), ("--remove", [])):
        assert cli("override", "a:1", 2, option).returncode == 0
        assert stored.rows("same", "overrides") == rows


def test_a_spec_that_names_the_wrong_schema_is_told_the_right_one(database):
    linkage = Linkage(database, a={1: "alder"}, b={1: "birch"})
    linkwell.build(linkage.spec | {"schema": "analytics_firms"}, database=database)
    with pytest.raises(LinkwellError, match="one that has a result: analytics_firms"):
        linkwell.override("a:1", "b:1", True, spec=linkage.spec, database=database)
