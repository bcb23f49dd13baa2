"""Skipping, selecting, dry runs and guards."""

import json

import duckdb
import pyarrow as pa
import pytest

import linkwell
from linkage import Linkage, postgres_is_slow
from linkwell import LinkwellError
from linkwell.errors import GuardError
from linkwell.warehouses import connect

LINKING = {"clean", "block", "ground_truth", "score", "resolve", "publish"}


def done(summary):
    return {name for name, stage in summary.stages.items() if stage.status != "skipped"}


@pytest.fixture
def linkage(database):
    linkage = Linkage(database, a={1: "alder", 2: "birch"}, b={1: "alder", 2: "cedar"})
    linkage.build()
    return linkage


@postgres_is_slow
def test_only_the_stages_whose_inputs_changed_are_done(linkage):
    ids = linkage.ids()
    linkage.sources["a"] = dict(reversed(linkage.sources["a"].items()))
    shuffled = linkage.build().summary
    assert (done(shuffled), shuffled.changes, shuffled.entities) == ({"sources"}, {}, 3)
    assert (linkage.ids(), linkage.history(2)) == (ids, [])

    linkage.override("a2", "b2", True)
    assert done(linkage.build().summary) == {"sources", *LINKING} - {"clean", "block"}
    linkage.settings["golden_records"] = "longest"
    assert done(linkage.build().summary) == {"sources", "publish"}

    linkage.settings["within"] = 5
    changed = linkage.build().summary
    assert (changed.entities, changed.fitted_in) == (1, changed.run)
    assert "the spec changed" in str(changed)
    stored = json.loads(linkage.rows("summary", "runs", f"run = {changed.run}")[0][0])
    assert stored["stages"]["sources"]["rows"] == 4


@postgres_is_slow
def test_a_table_is_loaded_only_when_one_of_its_values_changed(database):
    linkage = Linkage(database)
    linkage.execute(
        "create schema own; create table own.firms as select * from "
        "(values (1, 'alder', 'x'), (2, 'birch', 'x'), (3, 'alder', 'x')) as t (id, name, other)"
    )
    spec = {"name": "linkage", "fields": {"name": "text"}, "within": 0}
    spec["sources"] = {"a": {"table": "own.firms", "id": "id"}}
    linkwell.build(spec, database=database)
    linkage.execute("update own.firms set other = 'y'")
    assert done(linkwell.build(spec, database=database).summary) == set()
    linkage.execute("update own.firms set id = 3 - id where id < 3")
    linkwell.build(spec, database=database)
    assert linkage.ids()["a2"] == linkage.ids()["a3"] != linkage.ids()["a1"]


@pytest.mark.slow
def test_select_and_dry_run_publish_nothing(linkage):
    ids, before = linkage.ids(), linkage.objects()
    assert done(linkage.build(dry_run=True)) == {"sources"}
    linkage.sources["b"] |= {3: "birch", 4: "birch"}
    estimate = linkage.build(dry_run=True)
    assert (done(estimate), estimate.is_estimate) == ({"sources", *LINKING}, True)
    linkage.settings["within"] = 1
    counted = linkage.build(dry_run=True)
    assert (counted.candidates, counted.is_estimate) == (4, False)
    assert (linkage.objects(), len(linkage.rows("*", "runs"))) == (before, 1)

    del linkage.settings["within"]
    partial = linkage.build(select="block")
    assert (list(partial.stages), partial.candidates) == (["sources", "clean", "block"], 4)
    assert linkage.ids() == ids
    with connect(linkage.database, "linkage") as warehouse:
        assert len(warehouse.read(f"select * from {partial.tables['block']}")) == 4
    linkage.build()
    assert not [name for name in linkage.objects() if name.endswith("_lw2")]
    assert done(linkage.build(select="resolve+").summary) == {"sources", "resolve", "publish"}
    with pytest.raises(LinkwellError, match='Did you mean "block"'):
        linkage.build(select="blok")


@postgres_is_slow
def test_guards_leave_the_last_result_unless_forced(linkage):
    ids, before = linkage.ids(), linkage.objects()
    records, linkage.sources["b"] = linkage.sources["b"], {}
    with pytest.raises(GuardError, match='"b" has shrunk from 2 records to 0'):
        linkage.build()
    linkage.sources["b"] = records | {1: "elm", 2: "birch"}
    linkage.settings["guards"] = {"max_changed_share": 0.5}
    with pytest.raises(GuardError, match="2 of the 3 entities"):
        linkage.build()
    assert (linkage.ids(), linkage.objects()) == (ids, before)
    assert "The build was forced" in str(linkage.build(force=True))
    statuses = [status for _, status in linkage.rows("run, status", "runs")]
    assert statuses == ["published", "stopped", "stopped", "published"]


def test_by_default_a_build_stops_before_it_renumbers_everything():
    linkage = Linkage(duckdb.connect(), a={n: f"firm {n}" for n in range(30)})
    linkage.build()
    linkage.sources["a"] = {f"x{n}": name for n, name in linkage.sources["a"].items()}
    with pytest.raises(GuardError, match="30 of the 30 entities"):
        linkage.build()


@pytest.mark.slow
def test_the_command_skips_unchanged_files_and_has_an_exit_code_for_guards(cli, tmp_path):
    (tmp_path / "linkwell.yml").write_text(
        "{name: firms, database: firms.duckdb, fields: {name: text}, within: 0,"
        " sources: {a: {file: a.csv, id: id}}}"
    )
    (tmp_path / "a.csv").write_text("id,name\n1,alder\n2,alder\n")
    assert "would run" in cli("build", "--dry-run").stdout
    assert not (tmp_path / "firms.duckdb").exists()
    linkwell.build(tmp_path / "linkwell.yml")
    stages = json.loads(cli("build", "--json").stdout)["stages"]
    assert {stage["status"] for stage in stages.values()} == {"skipped"}
    (tmp_path / "a.csv").write_text("id,name\n")
    stopped = cli("build")
    assert (stopped.returncode, "--force" in stopped.stderr) == (3, True)


def test_sql_that_reads_the_clock_is_never_skipped(tmp_path):
    (tmp_path / "a.csv").write_text("id,name\n1,alder\n")
    source = {"file": tmp_path / "a.csv", "id": "id", "columns": {"name": {"sql": "name || now()"}}}
    spec = {"name": "x", "fields": {"name": "text"}, "within": 0, "sources": {"a": source}}
    database = duckdb.connect()
    linkwell.build(spec, database=database)
    assert "clean" in done(linkwell.build(spec, database=database).summary)


def test_an_export_is_written_again_only_if_it_or_the_result_changed(tmp_path):
    linkage, path = Linkage(duckdb.connect(), a={1: "alder"}), tmp_path / "entities.csv"
    linkage.build(out=tmp_path)
    file, text = path.stat().st_ino, path.read_text()
    linkage.build(out=tmp_path)
    assert path.stat().st_ino == file
    path.write_text("edited")
    linkage.build(out=tmp_path)
    assert path.read_text() == text
    linkage.sources["a"][2] = "birch"
    linkage.build()
    linkage.build(out=tmp_path)
    assert len(path.read_text().splitlines()) == 3


def test_an_export_never_replaces_a_source(tmp_path):
    source = tmp_path / "entities.csv"
    source.write_text("id,name\n1,alder\n")
    spec = {"fields": {"name": "text"}, "sources": {"a": {"file": source, "id": "id"}}}
    with pytest.raises(LinkwellError, match=r"entities\.csv is also an input"):
        linkwell.build(spec | {"name": "linkage", "within": 0}, out=tmp_path)
    assert source.read_text() == "id,name\n1,alder\n"


@pytest.mark.parametrize("present", ["entities.csv", "january.csv"])
@pytest.mark.parametrize("pattern", ["*.csv", "**/*.csv"])
def test_an_export_neither_replaces_nor_joins_the_files_of_a_glob(tmp_path, pattern, present):
    folder = tmp_path / "exports [old]"
    (folder / "2024").mkdir(parents=True)
    out = folder / "2024" if "/" in pattern else folder
    (out / present).write_text("id,name\n1,alder\n")
    spec = {"fields": {"name": "text"}, "sources": {"a": {"file": folder / pattern, "id": "id"}}}
    with pytest.raises(LinkwellError, match=r"entities\.csv is among the inputs"):
        linkwell.build(spec | {"name": "linkage", "within": 0}, out=out)
    assert [path.read_text() for path in out.glob("*.*")] == ["id,name\n1,alder\n"]


def test_labels_on_rows_that_moved_stop_the_build(tmp_path):
    linkage = Linkage(tmp_path / "linkage.duckdb", a={1: "pine"})
    linkage.sources["b"] = {key: {"name": key, "city": "Ulm"} for key in ("alder", "birch")}
    linkage.source_settings["b"] = {"id": "#row"}
    (labels := tmp_path / "labels.csv").write_text("left_id,right_id,label\n1,2,1\n")
    linkage.settings["ground_truth"] = {"labels": str(labels)}
    linkage.build()
    linkage.sources["b"] = dict(reversed(linkage.sources["b"].items()))
    with pytest.raises(GuardError, match='b "2" is now "1"\nCorrect the labels'):
        linkage.build()


def test_a_float_id_is_written_as_in_a_file(database):
    with connect(database, "raw") as warehouse:
        warehouse.ensure_schema()
        warehouse.write("firms", pa.table({"id": [2, 2.5, 10], "name": ["ash", "birch", "cedar"]}))
        warehouse.write("said", pa.table({"left_id": [2.0], "right_id": [10.0], "label": [1]}))
    spec = {"name": "linkage", "within": 0, "fields": {"name": "text"}}
    spec["sources"] = {"a": {"table": "raw.firms", "id": "id"}}
    result = linkwell.build(
        spec | {"ground_truth": {"labels": {"table": "raw.said"}}}, database=database
    )
    assert sorted(result.entities["id"].to_pylist()) == ["10", "2", "2.5"]
    assert result.summary.links == {"override": 1}
    assert result.matched("a")["entity_id"].null_count == 0


def test_a_repeated_id_without_a_period_is_named_so():
    rows = pa.table({"id": [1, 1], "year": ["", ""], "name": ["alder", "birch"]})
    sources = {"a": {"data": rows, "id": "id", "period": "year"}}
    with pytest.raises(LinkwellError, match='"1" is in 2 rows whose period is empty'):
        linkwell.build({"name": "linkage", "fields": {"name": "text"}, "sources": sources})
