import hashlib
import os
import signal
import traceback
from threading import Thread, Timer

import duckdb
import psycopg
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import linkwell
from linkwell import LinkwellError
from linkwell.templates import literal, macros
from linkwell.warehouses import connect
from linkwell.warehouses.local import BATCH_ROWS

AWKWARD = ["\ufeffmark", "", None, 'a"b', "line\nbreak", "\\.", "'); --", "%s", "青岚", "\\N", "NA"]


def test_arrow_survives_a_round_trip(warehouse):
    count = len(AWKWARD)
    rows = pa.table(
        {
            "text": AWKWARD,
            "place": range(count),
            "share": [0.1 + 0.2, None, *[1e-300] * (count - 2)],
            "flag": [True, False, *[None] * (count - 2)],
        }
    )
    warehouse.write("rows", rows)
    assert warehouse.read(f"select * from {warehouse.table('rows')} order by place") == rows


@pytest.mark.parametrize("text", AWKWARD)
def test_literals_stay_text(warehouse, text):
    assert warehouse.read(f"select cast({literal(text)} as text) as t")["t"].to_pylist() == [text]


def test_digest_is_the_leading_bits_of_md5(warehouse):
    digest = macros(warehouse.dialect).digest(literal("Müller"))
    expected = int(hashlib.md5("Müller".encode()).hexdigest()[:16], 16) >> 1
    assert warehouse.read(f"select {digest} as d")["d"].to_pylist() == [expected]


def test_text_macros(warehouse):
    db = macros(warehouse.dialect)
    text = db.text("'a1 b22'")
    rows = warehouse.read(f"""
        select {db.parts(text, " ")} as part, {db.extract(text, "b([0-9]+)")} as found,
            {db.extract(text, "(z)")} as lost, {db.replace_all(text, "[0-9]", "#")} as hidden,
            {db.matches(text, "b2")} as hit, {db.key(text, 1)} = {db.key(text, 2)} as clash,
            {db.text("'Z'")} < {db.text("'a'")} as bytewise {db.fence()}""").to_pylist()
    same = {"found": "22", "lost": None, "hidden": "a# b##", "hit": True, "clash": False}
    assert rows == [{"part": part, **same, "bytewise": True} for part in ("a1", "b22")]


@pytest.mark.parametrize("count", [0, 70_000])
def test_map_batches(warehouse, count):
    rows = pa.table({"n": pa.array(range(count), pa.int64())})
    warehouse.write("numbers", rows)
    warehouse.map_batches(
        "doubled",
        f"select n from {warehouse.table('numbers')}",
        lambda batch: pa.table({"n": pc.multiply(batch["n"], 2)}),
        rows.schema,
    )
    doubled = warehouse.read(f"select n from {warehouse.table('doubled')} order by n")
    assert doubled["n"].to_pylist() == list(range(0, 2 * count, 2))


def test_a_failed_transaction_leaves_nothing(warehouse):
    def create_then_fail():
        with warehouse.transaction():
            warehouse.create("first", "select 1 as n")
            warehouse.create("second", "select no_such_column")

    with pytest.raises(LinkwellError, match="no_such_column"):
        create_then_fail()
    assert warehouse.objects() == set()


def test_a_borrowed_connection_is_neither_committed_nor_closed(database):
    if database.startswith("postgresql"):
        connection = psycopg.connect(database)
    else:
        connection = duckdb.connect(database).begin()
    with connect(connection, "linkage") as warehouse, warehouse.transaction():
        warehouse.ensure_schema()
        warehouse.write("mine", pa.table({"n": [1]}))
    connection.rollback()
    with connect(connection, "linkage") as warehouse:
        assert warehouse.objects() == set()
    connection.close()


@pytest.mark.parametrize("password", ["hunter2", "hunter2%zz", "a@hunter2", "hunter2/x"])
def test_passwords_are_never_shown(tmp_path, password):
    url = f"postgresql://me:{password}@/db?host={tmp_path}"
    with pytest.raises(LinkwellError) as caught, connect(url, "linkage"):
        pass
    assert "hunter2" not in str(caught.value)


def test_temporary_tables_end_with_the_connection(database):
    with connect(database, "linkage") as warehouse:
        temporary = warehouse.temporary()
        temporary.write("notes", pa.table({"n": [1, 2]}))
        query = f"select n from {temporary.table('notes')}"
        assert temporary.read(query).num_rows == 2
    with connect(database, "linkage") as warehouse, pytest.raises(LinkwellError):
        warehouse.read(query)


def test_a_failed_kernel_leaves_the_connection_free(warehouse):
    """An abandoned stream would hold the connection, and tidying up would wait for ever."""

    def fail(batch):
        raise KeyboardInterrupt

    rows = (os.cpu_count() + 2) * BATCH_ROWS
    query = f"select * from generate_series(1, {rows}) as numbers (n)"
    with pytest.raises(KeyboardInterrupt) as caught:
        warehouse.map_batches("mapped", query, fail, pa.schema([("n", pa.int64())]))
    following = Thread(target=warehouse.execute, args=("select 1",), daemon=True)
    following.start()
    following.join(30)
    is_stuck = following.is_alive()
    traceback.clear_frames(caught.tb)
    assert not is_stuck


@pytest.mark.parametrize("autocommit", [True, False])
def test_a_borrowed_session_has_the_settings_of_a_build_only_during_it(postgres_url, autocommit):
    with psycopg.connect(postgres_url, autocommit=autocommit, options="-c jit=on") as connection:
        with connect(connection, "linkage") as warehouse, warehouse.lock():
            assert connection.execute("show jit").fetchone() == ("off",)
        assert connection.execute("show jit").fetchone() == ("on",)


@pytest.fixture
def long_table(tmp_path):
    """A DuckDB file whose table `numbers` is long enough to be read by several threads."""
    path = tmp_path / "long.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute("create table numbers as select range as id from range(600000)")
    return path


def test_a_users_rows_keep_their_order(long_table):
    ids = linkwell.sql("select * from numbers", database=long_table).table["id"]
    assert ids.to_pylist() == list(range(600_000))


def test_a_limit_in_a_source_takes_the_first_rows(long_table):
    query = "select id, 'n' || id as code from numbers where id % 20 = 0 limit 12000"
    spec = {"name": "x", "fields": {"code": "code"}, "sources": {"a": {"query": query, "id": "id"}}}
    ids = linkwell.build(spec, database=long_table).entities["id"].to_pylist()
    assert sorted(map(int, ids)) == list(range(0, 240_000, 20))


def test_a_borrowed_duckdb_keeps_rows_in_order_afterwards():
    connection = duckdb.connect()
    with connect(connection, "linkage") as warehouse, warehouse.in_any_order():
        pass
    assert connection.sql("select current_setting('preserve_insertion_order')").fetchall()[0][0]


def test_ctrl_c_in_a_duckdb_query_stays_an_interrupt(request):
    # A process that was started in the background ignores the signal.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with connect(None, "linkage") as warehouse:
        Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
        with pytest.raises(KeyboardInterrupt):
            warehouse.read("select sum(hash(range)) from range(1000000000)")
