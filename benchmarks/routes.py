"""How each interface offers each feature. A route is a whole process, and gives its result."""

import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from psycopg.conninfo import conninfo_to_dict

import linkwell
from benchmarks.bench import Bench, UnavailableError
from benchmarks.timing import ROOT, Command, Cost, measure, python
from linkwell import files
from linkwell.warehouses import connect

SCHEMA = "given"
"""Has a table for each source, and `new` with the records to search for."""

Outcome = tuple[Cost, pa.Table] | None
"""None where the database does not offer the route."""
Route = Callable[["Site"], Outcome]

_WITHIN, _JOINED_FIELDS = 2, 4
_OUT = "out.parquet"
_SCRIPT = """
import duckdb, linkwell, pyarrow.parquet
{opening}
pyarrow.parquet.write_table(linkwell.{call}, {out!r})
"""


class Site:
    """A database with the sources of a spec, and a folder that is also a dbt project."""

    def __init__(self, bench: Bench, folder: Path, database: str, spec: dict[str, Any]) -> None:
        self.bench, self.folder, self.database, self.spec = bench, folder, database, spec
        self.is_duckdb = database.endswith(".duckdb")
        self.tables = [source["table"] for source in spec["sources"].values()]
        self.main, self.kind = next(iter(spec["fields"].items()))
        self.joined = self.tables[:2], ",".join(list(spec["fields"])[:_JOINED_FIELDS])
        for name in ("by_command", "by_python", "by_dbt"):
            self._save(name, spec | {"name": name})

    def load(self, folder: Path) -> None:
        """Replace the tables with a folder's Parquet files."""
        with connect(self.database, SCHEMA) as warehouse:
            warehouse.ensure_schema()
            for path in folder.glob("*.parquet"):
                warehouse.execute(f"drop table if exists {warehouse.table(path.stem)}")
                warehouse.write(path.stem, pq.read_table(path))

    def command(self, *arguments: object, out: str = _OUT) -> tuple[Cost, pa.Table]:
        options = "--database", self.database, "--out", Path(out).parts[0]
        return self._run(python("linkwell", *arguments, *options), out)

    def script(self, call: str) -> tuple[Cost, pa.Table]:
        """Call a function with `db`, an open connection."""
        if self.is_duckdb:
            opening = f"db = duckdb.connect({self.database!r})"
        else:
            opening = f"import psycopg; db = psycopg.connect({self.database!r}, autocommit=True)"
        return self._run(
            [sys.executable, "-c", _SCRIPT.format(opening=opening, call=call, out=_OUT)]
        )

    def query(self, sql: str) -> tuple[Cost, pa.Table]:
        return self.command("sql", sql, "--schema", "by_command")

    def model(self, name: str, sql: str) -> tuple[Cost, pa.Table]:
        """Have dbt make a table."""
        (self._models / f"{name}.sql").write_text(sql, "utf-8")
        worker = python("linkwell", "worker", "--spec", "by_dbt.yml", "--database", self.database)
        command = [*([] if self.is_duckdb else [*worker, "--"]), self.bench.dbt, "run", "-s", name]
        variables = {"DO_NOT_TRACK": "1"}
        if not self.is_duckdb and (password := conninfo_to_dict(self.database).get("password")):
            variables["PGPASSWORD"] = str(password)
        cost = measure(command, self.folder, variables)
        return cost, linkwell.sql(f"select * from models.{name}", database=self.database).table

    @cached_property
    def _models(self) -> Path:
        if not self.bench.dbt:
            raise UnavailableError("needs dbt")
        target: dict[str, Any]
        if self.is_duckdb:
            plugin = {"module": "linkwell.dbt_plugin", "config": {"specs": "by_dbt.yml"}}
            target = {"type": "duckdb", "path": self.database, "plugins": [plugin]}
        else:
            given = conninfo_to_dict(self.database)
            target = {"type": "postgres", "host": "", "user": "", **given}
            target["port"] = int(given.get("port") or 5432)
            # The password stays out of the files.
            target["password"] = "{{ env_var('PGPASSWORD', '') }}"
        outputs = {"own": target | {"schema": "models"}}
        self._save("profiles", {"benchmark": {"target": "own", "outputs": outputs}})
        project = {"name": "benchmark", "profile": "benchmark"}
        self._save("dbt_project", project | {"models": {"+materialized": "table"}})
        for name in ("models", "dbt_packages"):
            (self.folder / name).mkdir()
        (self.folder / "dbt_packages/linkwell").symlink_to(ROOT / "dbt")
        tables = [{"name": name} for name in self.spec["sources"]]
        self._save("models/sources", {"sources": [{"name": SCHEMA, "tables": tables}]})
        return self.folder / "models"

    def _save(self, name: str, contents: object) -> None:
        (self.folder / f"{name}.yml").write_text(yaml.safe_dump(contents, sort_keys=False), "utf-8")

    def _run(self, command: Command, out: str = _OUT) -> tuple[Cost, pa.Table]:
        (self.folder / out).unlink(missing_ok=True)
        return measure(command, self.folder), files.read(self.folder / out)


def _link_by_command(site: Site) -> Outcome:
    linkwell.sql("drop schema if exists linkage cascade", database=site.database)
    return site.command("link", *site.tables, "--id", "id", out="linked/entities.csv")


def _link_by_python(site: Site) -> Outcome:
    linkwell.sql("drop schema if exists linkage cascade", database=site.database)
    return site.script(f"link({site.tables}, id='id', database=db).entities")


def _build_by_command(site: Site) -> Outcome:
    return site.command("build", "--spec", "by_command.yml", out="built/entities.csv")


def _build_by_python(site: Site) -> Outcome:
    return site.script("build('by_python.yml', database=db).entities")


def _build_by_dbt(site: Site) -> Outcome:
    sources = ", ".join(f"'{name}': source('{SCHEMA}', '{name}')" for name in site.spec["sources"])
    return site.model("by_dbt", "{{ linkwell.linkage({" + sources + "}) }}")


def _join_by_command(site: Site) -> Outcome:
    tables, fields = site.joined
    return site.command("join", *tables, "--on", fields, "--within", _WITHIN, "--id", "id")


def _join_by_python(site: Site) -> Outcome:
    tables, fields = site.joined
    return site.script(
        f"join(*{tables}, on={fields!r}, within={_WITHIN}, id='id', database=db).links"
    )


def _join_by_sql(site: Site) -> Outcome:
    (left, *right), fields = site.joined
    given = f"{left!r}, {right[0]!r}" if right else f"{left!r}, null"
    query = f"from linkwell_join({given}, {fields!r}, within := {_WITHIN}, id := 'id')"
    return site.query(query) if site.is_duckdb else None


def _clean_by_command(site: Site) -> Outcome:
    options = "--id", "id", "--kind", f"{site.main}={site.kind}"
    cost, rows = site.command("clean", site.tables[0], *options)
    return cost, rows.append_column("cleaned", rows[site.main])


def _clean_by_python(site: Site) -> Outcome:
    kinds = {site.main: site.kind}
    cost, rows = site.script(
        f"clean({site.tables[0]!r}, id='id', kinds={kinds}, database=db).table"
    )
    return cost, rows.append_column("cleaned", rows[site.main])


def _clean_by_sql(site: Site) -> Outcome:
    linkwell.sql(database=site.database, schema="by_command", install=True)
    cleaned = f"linkwell_clean_{site.kind}({site.main})"
    return site.query(f"select id, {cleaned} as cleaned from {site.tables[0]}")


def _clean_by_dbt(site: Site) -> Outcome:
    cleaned = f"{{{{ linkwell.clean('{site.main}', '{site.kind}') }}}}"
    return site.model("cleaned", f"select id, {cleaned} as cleaned from {site.tables[0]}")


def _search_by_command(site: Site) -> Outcome:
    new = linkwell.sql(f"select * from {SCHEMA}.new", database=site.database).table
    pq.write_table(new, site.folder / "new.parquet")
    return site.command(
        "search", "new.parquet", "--id", "id", "--as-source", "a", "--spec", "by_command.yml"
    )


def _search_by_python(site: Site) -> Outcome:
    given = "pyarrow.parquet.read_table('new.parquet'), 'by_command.yml'"
    return site.script(f"search({given}, id='id', as_source='a', database=db).table")


def _search_by_sql(site: Site) -> Outcome:
    if site.is_duckdb:
        found = "linkwell_search(new, as_source := 'a')"
        return site.query(f"select new.id as query_id, found.* from {SCHEMA}.new, {found} as found")
    if site.bench.postgres or not (folders := site.bench.server.python_path):
        raise UnavailableError("needs PL/Python in a server of its own")
    settings: dict[str, Any] = {"schema": "by_command", "python": True, "python_path": folders}
    linkwell.sql(database=site.database, install=True, **settings)
    given = f"array(select to_jsonb(new) from {SCHEMA}.new order by id)"
    ids = f"array(select id from {SCHEMA}.new order by id)"
    return site.query(
        f"select ({ids})[query] as query_id, * from linkwell_search({given}, as_source => 'a')"
    )


_BUILD: dict[str, Route] = {
    "Command": _build_by_command,
    "Python": _build_by_python,
    "dbt": _build_by_dbt,
}
ROUTES: dict[str, dict[str, Route]] = {
    "link": {"Command": _link_by_command, "Python": _link_by_python},
    "build": _BUILD,
    "join": {"Command": _join_by_command, "Python": _join_by_python, "SQL": _join_by_sql},
    "clean": {
        "Command": _clean_by_command,
        "Python": _clean_by_python,
        "SQL, one column": _clean_by_sql,
        "dbt, one column": _clean_by_dbt,
    },
    "search": {"Command": _search_by_command, "Python": _search_by_python, "SQL": _search_by_sql},
    "rebuild": _BUILD,
}
"""A route may rely on those before it."""
