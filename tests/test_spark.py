"""What only Spark has: executors, frames, and publishing without transactions."""

import random
import socket
import time
from itertools import pairwise

import duckdb
import numpy as np
import pyarrow as pa
import pytest

import linkwell
import test_blocking
from linkwell.errors import BusyError, LinkwellError
from linkwell.state import State
from linkwell.synthetic.companies import company_registers
from linkwell.warehouses import connect
from linkwell.warehouses.spark import lease, pairs
from linkwell.warehouses.spark.warehouse import Spark
from test_incremental import Registers, contents

pytestmark = [pytest.mark.spark, pytest.mark.slow]


class Killed(BaseException):
    pass


@pytest.fixture
def database(spark):
    spark.sql("drop schema if exists linkage cascade")
    return spark


def kill_at(monkeypatch, is_fatal):
    """Stop the process, as it were, before the first statement for which `is_fatal` holds."""
    execute = Spark.execute

    def dying(self, statements):
        if is_fatal(statements):
            raise Killed
        execute(self, statements)

    monkeypatch.setattr(Spark, "execute", dying)


def test_registers_give_the_tables_that_duckdb_gives(spark, monkeypatch):
    monkeypatch.setattr(pairs, "PAIRS_PER_GROUP", 30_000)
    spec = company_registers(1500, seed=5).spec
    expected, found = linkwell.build(spec), linkwell.build(spec, database=spark)
    assert found.summary.model == "trained"
    for table in ("entities", "links", "id_map", "near_misses"):
        assert getattr(found, table).to_pylist() == getattr(expected, table).to_pylist()


test_among_many = test_blocking.test_among_many_every_database_finds_the_same_candidates


def test_a_rebuild_after_changes_gives_the_tables_that_duckdb_gives(database):
    registers, rng, oracle = Registers(60), random.Random(0), duckdb.connect()
    for _ in range(2):
        linkwell.build(registers.spec("linkage"), database=oracle)
        summary = linkwell.build(registers.spec("linkage"), database=database).summary
        for _ in range(15):
            registers.change(rng)
    assert (summary.model, summary.stages["score"].status) == ("general", "updated")
    assert contents(database, "linkage") == contents(oracle, "linkage")
    history = "from linkage.entity_history order by run, entity_id, change, to_entity_id"
    with connect(database, "linkage") as warehouse:
        assert warehouse.read(history) == oracle.sql(history).to_arrow_table()


def test_frames_tables_and_queries_are_linked_under_overrides(database):
    spark = database
    frame = spark.sql(
        "select * from values (12345678d, 'Alder'), (2d, 'Birch'), (3d, 'Cedar') as t (id, `a\"b`)"
    )
    frame.createOrReplaceTempView("trees")
    source = {"id": "id", "columns": {"name": 'a"b'}}
    sources = {
        "frame": source | {"data": frame},
        "table": source | {"table": "trees"},
        "query, ü": source | {"query": "select * from trees where `a\"b` rlike '^\\\\w?l'"},
    }
    spec = {"name": "linkage", "fields": {"name": "text"}, "within": 0, "sources": sources}
    with connect(spark, "linkage") as warehouse:
        State(warehouse).migrate()
    for id, same in (("2", False), ("3", False), ("3", None)):
        linkwell.override(("frame", id), ("table", id), same, spec=spec, database=spark, force=True)
    linkwell.build(spec, database=spark)
    held = spark.table("linkage.id_map").drop("entity_id").collect()
    assert {str(tuple(row)) for row in held} == {
        "(['12345678'], ['12345678'], ['12345678'])",
        "(['2'], None, None)",
        "(None, ['2'], None)",
        "(['3'], ['3'], None)",
    }
    links = linkwell.join(frame, "trees", on=['a"b'], id="id", within=0, database=spark).links
    assert links["left_id"].to_pylist() == ["2", "3", "12345678"]


def test_each_component_reaches_a_kernel_whole_and_with_its_records(warehouse, monkeypatch):
    monkeypatch.setattr(pairs, "PAIRS_PER_GROUP", 100)
    monkeypatch.setattr(pairs, "SAMPLED_ROWS", 100)
    rng = random.Random(0)
    chains = [[rng.getrandbits(63) for _ in range(size)] for size in (200, *[2, 3, 5] * 20)]
    inside = {(a, b, True) for chain in chains for a, b in pairwise(chain)}
    inside |= {(chain[-1], chain[0], False) for chain in chains}
    between = {(a[0], b[0], False) for a, b in pairwise(chains)}
    names = ["left_record", "right_record", "connects"]
    warehouse.write("pairs", pa.table(list(map(list, zip(*inside | between, strict=True))), names))
    warehouse.write("records", pa.table({"record": [key for chain in chains for key in chain]}))

    def kernel(keys, left, right, batch):
        lot = np.full(len(batch), keys.min(initial=2**63 - 1))
        return pa.table([keys[left], keys[right], batch["connects"], lot], [*names, "lot"])

    records, query = (f"select * from {warehouse.table(name)}" for name in ("records", "pairs"))
    mapper = warehouse.pair_mapper(records, lambda rows: np.sort(rows["record"]))
    found = [
        tuple(row.values())
        for row in mapper.collect(query, kernel, connected_by="connects").to_pylist()
    ]
    assert sorted(row[:3] for row in found) == sorted(inside)
    lot_of = {row[0]: row[3] for row in found}
    assert len({*lot_of.values()}) == 5
    assert all(len({lot_of[key] for key in chain}) == 1 for chain in chains)
    assert 70 < len(mapper.sample()) < 130
    assert mapper.collect(query + " where false", kernel).column_names == [*names, "lot"]


def test_rows_are_numbered_in_order_across_partitions(warehouse, spark):
    warehouse.write("words", pa.table({"word": [f"{n * 7919 % 1000:03}" for n in range(1000)]}))
    spark.conf.set("spark.sql.adaptive.coalescePartitions.enabled", False)
    try:
        numbered = warehouse.read(f"""
            with odd as (select * from {warehouse.table("words")} where right(word, 1) = '1')
            select word, 2 * row_number() over (order by w.word desc) as n
            from odd as w where word < '5' order by n""")
    finally:
        spark.conf.unset("spark.sql.adaptive.coalescePartitions.enabled")
    assert numbered.to_pylist() == [{"word": f"{501 - 5 * n:03}", "n": n} for n in range(2, 101, 2)]


@pytest.mark.parametrize(("survived", "expected"), [(0, 1), (1, 2), (2, 2)])
def test_views_switch_together_wherever_a_build_is_killed(
    warehouse, monkeypatch, survived, expected
):
    views = ("entities", "links")

    def publish(run):
        with warehouse.transaction():
            for view in views:
                warehouse.create(f"{view}_{run}", f'select {run} as "run, {view}"')
                warehouse.expose(view, f"{view}_{run}")

    publish(1)
    lives = iter(range(survived, -1, -1))
    kill_at(monkeypatch, lambda _: not next(lives))
    with pytest.raises(Killed):
        publish(2)
    for view in views:
        shown = warehouse.read(f"select * from {warehouse.table(view)}").to_pylist()
        assert shown == [{f"run, {view}": expected}]


def test_a_view_outlasts_changes_to_the_others(warehouse):
    for view in ("first", "second"):
        warehouse.create(f"{view}_rows", f"select '{view}' as name")
        warehouse.expose(view, f"{view}_rows")
    warehouse.expose("second", None)
    warehouse.discard("second_rows")
    assert "second" not in warehouse.objects()
    assert warehouse.read("select * from linkage.first").to_pylist() == [{"name": "first"}]


def test_a_killed_delete_loses_no_other_row(warehouse, monkeypatch):
    warehouse.write("overrides", pa.table({"n": [1, 2, None]}))
    with monkeypatch.context() as patch:
        kill_at(patch, lambda statements: statements.startswith("insert overwrite"))
        with pytest.raises(Killed):
            warehouse.execute("delete from linkage.overrides where n = 1")
    warehouse.execute("truncate table linkage.overrides")  # as an overwrite begins
    with warehouse.lock():
        assert warehouse.read("from linkage.overrides order by n")["n"].to_pylist() == [2, None]


def test_a_lease_keeps_others_out_while_its_holder_lives(warehouse, spark, monkeypatch):
    monkeypatch.setattr(lease, "SECONDS", 6)
    warehouse.execute("create view linkage.linkwell_lease_killed as select 0 as renewed")
    with warehouse.lock(), connect(spark, "linkage") as other:
        time.sleep(lease.SECONDS)
        with pytest.raises(BusyError, match="Another build"), other.lock():
            pass
    assert warehouse.objects() == set()


def test_the_name_of_the_master_reaches_the_session(warehouse):
    warehouse.create("trees", "select 'Alder' as name")
    with connect("local[2]", "linkage") as named:
        assert named.read("from linkage.trees").to_pylist() == [{"name": "Alder"}]
    assert warehouse.objects() == {"trees"}
    spec = company_registers(5).spec | {"name": "linkage"}
    with pytest.raises(LinkwellError, match="has no result yet"):
        linkwell.evaluate(spec, database="local[2]")


def test_failures_are_one_line(warehouse, spark):
    with pytest.raises(LinkwellError, match=r"^Spark: .*`no_such_column`[^\n]*$"):
        warehouse.read("select no_such_column")
    with pytest.raises(LinkwellError, match=r"^Spark: ZeroDivisionError: division by zero$"):
        warehouse.map_batches("broken", "select 1 as n", lambda _: 1 / 0, pa.schema({"n": "int32"}))
    assert warehouse.objects() == set()
    with pytest.raises(LinkwellError, match='not "a-b"'), connect(spark, "a-b"):
        pass
    with pytest.raises(LinkwellError, match="are for DuckDB and Postgres"):
        linkwell.sql("select 1", database=spark)
    with pytest.raises(LinkwellError, match="already has"), connect("local[1]", "linkage"):
        pass


def test_the_command_says_what_to_install(cli, tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("name\nAlder\n")
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    command = "join a.csv --on name --within 1 --out links.csv --database local[1]"
    done = cli(*command.split())
    assert done.returncode == 1
    assert "install Java 17 or later" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_server_that_is_down_is_reported_without_the_token():
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        url = f"sc://127.0.0.1:{unanswered.getsockname()[1]}/;token=hunter2"
        with pytest.raises(LinkwellError, match="Cannot connect") as caught, connect(url, "a"):
            pass
    assert "hunter2" not in str(caught.value)
