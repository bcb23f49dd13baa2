"""The example project, with real dbt on both adapters."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import psycopg
import pytest

import linkwell
from sql_cases import EXAMPLES, dbt_python, rows

pytestmark = pytest.mark.slow

ROOT = EXAMPLES.parent


@pytest.fixture(scope="module")
def python():
    return dbt_python()


class Project:
    def __init__(self, python, folder, database):
        leftovers = shutil.ignore_patterns("target", "dbt_packages", "logs", "*.duckdb*", "*lock*")
        shutil.copytree(ROOT / "dbt", folder / "dbt")
        self.folder = shutil.copytree(EXAMPLES / "dbt", folder / "examples/dbt", ignore=leftovers)
        self.program = [python, Path(python).with_name("dbt")]
        self.environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_USE_COLORS": "false"}
        self.database, self.worker, self.schema = self.folder / "warehouse.duckdb", [], "main"
        if "://" in database:
            settings = psycopg.conninfo.conninfo_to_dict(database)
            self.environment |= {
                "DBT_TARGET": "postgres",
                "PGHOST": settings["host"],
                "PGUSER": settings["user"],
                "PGDATABASE": settings["dbname"],
            }
            self.database, self.schema = database, "analytics"
            self.worker = [python, "-m", "linkwell", "worker", "--database", database]
        self.dbt("deps", served=False)

    def start(self, *command):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, **options)

    def dbt(self, *arguments, served=True, fails=False):
        worker = [*self.worker, "--"] if self.worker and served else []
        process = self.start(*worker, *self.program, *arguments)
        printed, _ = process.communicate(timeout=600)
        assert bool(process.returncode) == fails, printed
        return printed

    def rows(self, query):
        return rows(query.format(self.schema), self.database)

    def ids(self):
        return {(s, id): e for s, id, e in self.rows("select source, id, entity_id from {}.firms")}

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        (self.folder / name).write_text(text.replace(old, new))

    def failures(self):
        results = json.loads((self.folder / "target/run_results.json").read_text())["results"]
        return {result["unique_id"]: result["failures"] for result in results}


def test_a_project_from_night_to_night(python, tmp_path, database):
    project = Project(python, tmp_path, database)
    assert "22 records became 14 entities" in project.dbt("build")
    first = project.ids()
    assert first["crm", "3"] == first["erp", "A-03"]
    cleaned = (
        "select name, legal_form, postcode from {}.customers_who_supply where supplier_no = 'A-03'"
    )
    assert project.rows(cleaned) == [("BAECKEREI LINDQVIST", "e.K.", "01067")]
    project.dbt("build")
    assert project.ids() == first

    old, new = (
        "Sonnenhof Agrar eG,Feldweg 2,39104,Magdeburg",
        "Weinhaus Petrakis,Rebenweg 21,55116,Mainz",
    )
    project.edit("seeds/erp.csv", old, new)
    project.edit("seeds/checked_records.csv", "A-08,28", "A-08,6")
    project.dbt("build")
    changed = project.ids()
    assert (
        changed["crm", "6"] == changed["erp", "A-08"] in (first["crm", "6"], first["erp", "A-08"])
    )
    assert {key for key in first if first[key] != changed[key]} < {("crm", "6"), ("erp", "A-08")}

    # A wrong override: it must outlive a full refresh, and the generic tests must object to it.
    override = "insert into overrides values ('crm', '11', 'erp', 'A-10', true, 'as checked')"
    linkwell.sql(override, database=project.database)
    project.edit("models/schema.yml", "at_most: 2", "at_most: 1")
    project.dbt("build", "--full-refresh", fails=True)
    last = project.ids()
    assert last["crm", "11"] == last["erp", "A-10"]
    assert {key for key in last if last[key] != changed[key]} < {("crm", "11"), ("erp", "A-10")}
    assert project.rows("select reason from overrides") == [("as checked",)]
    failed = {
        node.split("linkwell_")[-1].split("_firms")[0]
        for node, n in project.failures().items()
        if n
    }
    assert failed == {"no_conflicting_identifiers", "largest_entity", "least_precision"}

    project.edit("linkwell.yml", "postcode: plz", "postcode: zip")
    assert 'has no column "zip"' in project.dbt("run", "--select", "firms", fails=True)
    assert project.ids() == last


def test_the_other_generic_tests_can_fail_and_sql_has_the_python_functions(python, tmp_path):
    project = Project(python, tmp_path, "duckdb")
    project.edit("linkwell.yml", "id: id, unique: true", "id: id")
    project.edit(
        "seeds/crm.csv",
        "12,Brand",
        "13,Okafor Logistik,Industriestraße 88,47053,Duisburg,\n12,Brand",
    )
    project.edit("models/schema.yml", """0.95, truth: "ref('checked_records')" """, "1 ")
    project.edit("models/schema.yml", "at_most: 2", "at_most: 3")
    (project.folder / "models/sources.yml").write_text(
        "sources: [{name: raw, schema: main, tables: [{name: erp}]}]"
    )
    project.edit("models/firms.sql", 'ref("suppliers")', 'source("raw", "erp")')
    (project.folder / "models/found.sql").write_text(
        "-- depends_on: {{ ref('firms') }}\n{{ config(materialized='table') }}\n"
        "select name, linkwell_levenshtein(name, 'Weinhaus') "
        "from linkwell_search({'name': 'Petrakis'}, 1)"
    )
    project.dbt("seed")
    project.dbt("compile")
    assert project.rows(
        "select count(*) from information_schema.tables where table_name = 'entities'"
    ) == [(0,)]
    project.dbt("run")
    assert project.rows("from main.found") == [("Weinhaus Petrakis OHG", 13)]
    project.dbt("test", "--select", "firms", fails=True)
    failed = {
        node.split("linkwell_")[-1].split("_firms")[0]
        for node, n in project.failures().items()
        if n
    }
    assert failed == {"one_record_per_source", "least_precision"}


def test_a_node_never_waits_for_ever(python, tmp_path, postgres_url):
    project = Project(python, tmp_path, postgres_url)
    assert "No worker in this database" in project.dbt("build", served=False, fails=True)

    def wait_for(query):
        deadline = time.monotonic() + 120
        while not watcher.execute(query).fetchone():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    node = [*project.program, "run", "--select", "firms"]
    with (
        psycopg.connect(postgres_url, autocommit=True) as watcher,
        psycopg.connect(postgres_url) as blocker,
    ):
        blocker.execute("lock table analytics.crm")
        assert "within 1.0 seconds" in project.dbt(
            *node[2:], "--vars", "linkwell_timeout: 1", fails=True
        )

        worker = project.start(*project.worker)
        try:
            wait_for("select 1 from pg_locks where locktype = 'advisory' and mode = 'ShareLock'")
            waiting = project.start(*node)
            wait_for("select 1 from linkwell.linkwell_jobs where status = 'running'")
        finally:
            worker.kill()
            worker.communicate()
        assert "The worker stopped" in waiting.communicate(timeout=60)[0]
        assert waiting.returncode
