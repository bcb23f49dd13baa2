"""The join as users call it: on files, frames and their own tables, and with bad input."""

import json
from contextlib import closing
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import psycopg
import pyarrow as pa
import pytest

import linkwell
from linkwell import LinkwellError
from linkwell.metric import choice, partition
from linkwell.warehouses import connect

BIRTHS = """id,first name,year,born
b1,Mary,999,0999-05-01
b2,Marie,1900,1900-05-01
007,,,
"""
DEATHS = """key,"name, given",year,died
d1,Mary,1850,1850-01-01
d2,Maria,1950,1950-01-01
d3,,1950,1950-01-01
"""
ON = {"first name": "name, given"}
TABLES = """
    create schema raw;
    create table raw.people (id integer, "a""b" text, born date);
    insert into raw.people values
        (10, 'Mary', '1900-01-01'), (9, 'Marie', '1870-01-01'),
        (8, '''); --', null), (7, null, null)
"""


@pytest.fixture
def registers(tmp_path):
    for name, text in (("births", BIRTHS), ("deaths", DEATHS)):
        (tmp_path / f"{name}.csv").write_text(text)
    return tmp_path / "births.csv", tmp_path / "deaths.csv"


def rows(result):
    return [tuple(row.values()) for row in result.links.to_pylist()]


def test_the_command(cli, registers, tmp_path):
    options = ["--on", '"first name=name, given",year', "--id", "id=key", "--within", 1.5]
    distance = ["--metric", "year=number", "--weight", "year=0.01"]
    done = cli("join", *registers, *options, *distance, "--out", "l.csv", "--stats", "s.json")
    assert done.stdout == "1 pair by scan, 9 comparisons. No pair was missed.\n"
    assert (tmp_path / "l.csv").read_text() == 'left_id,right_id,distance\n"b2","d2",1.5\n'
    stats = json.loads((tmp_path / "s.json").read_text())
    assert stats == {"pairs": 1, "method": "scan", "complete": True, "comparisons": 9}


def test_frames_are_numbered_from_one():
    result = linkwell.join(
        pd.DataFrame({"n": ["ab", None]}), pl.DataFrame({"n": ["", "abc"]}), on="n", within=1
    )
    assert pl.DataFrame(result).rows() == [(1, 2, 1), (2, 1, 0)]
    assert list(result.to_pandas()) == ["left_id", "right_id", "distance"]


@pytest.mark.parametrize(
    "where",
    [
        "l.year < r.year",
        "left.year < right.year",
        "births.born <= deaths.died",
        "died - born between 0 and 400000 and l.id like 'b%'",
    ],
)
def test_a_condition_applies_before_the_nearest_are_chosen(registers, where):
    result = linkwell.join(*registers, on=ON, id="id=key", nearest=1, where=where)
    assert rows(result) == [("b1", "d1", 0), ("b2", "d2", 1)]


@pytest.mark.parametrize("limit", [{"within": 1}, {"nearest": 1}])
def test_inputs_without_a_pair(limit):
    one = pa.table({"id": ["a"]})
    assert not linkwell.join(one[:0], one, on="id", **limit)
    assert not linkwell.join(one, one[:0], on="id", **limit)
    for method in ("auto", "mtree", "partition", "hash"):
        assert not linkwell.join(one, on="id", method=method, **limit)


def tables_of(connection):
    query = "select table_name from information_schema.tables where table_schema not in "
    return connection.execute(query + "('pg_catalog', 'information_schema')").fetchall()


def opened(database):
    is_postgres = database.startswith("postgres")
    return closing(psycopg.connect(database) if is_postgres else duckdb.connect(database))


def test_tables_keep_their_types_and_nothing_is_left(database, registers):
    with connect(database, "main") as warehouse:
        warehouse.execute(TABLES)
    settings = {"on": ['a"b'], "id": "id", "within": 2, "database": database}
    assert rows(linkwell.join("raw.people", **settings, method="partition")) == [("9", "10", 2)]
    assert rows(linkwell.join("raw.people", **settings, where="l.born > r.born")) == [
        ("10", "9", 2)
    ]
    settings |= {"on": {'a"b': "first name"}, "within": 0}
    for method in ("auto", "hash"):
        assert len(linkwell.join("raw.people", registers[0], **settings, method=method)) == 3
    with opened(database) as connection:
        assert tables_of(connection) == [("people",)]


def test_a_borrowed_connection_is_left_as_it_was_even_by_a_failure(database, monkeypatch):
    with opened(database) as connection:
        if not database.startswith("postgres"):
            connection.execute("begin")
        connection.execute(TABLES)
        settings = {"on": ['a"b'], "id": "id", "within": 2, "method": "partition"}
        assert len(linkwell.join("raw.people", database=connection, **settings)) == 1
        with pytest.raises(LinkwellError, match="--id COLUMN"):
            linkwell.join("raw.people", database=connection, **settings | {"id": None})
        monkeypatch.setattr(partition, "_measure", None)
        frame = pa.table({"id": [1], 'a"b': ["Mary"]})
        with pytest.raises(TypeError):
            linkwell.join("raw.people", frame, database=connection, **settings)
        assert tables_of(connection) == [("people",)]
        connection.rollback()
        assert tables_of(connection) == []


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"within": -1}, "--within must be a number of 0 or more"),
        ({"within": float("nan")}, "--within must be"),
        ({"within": None}, "either --within DISTANCE or --nearest"),
        ({"nearest": 1}, "not both"),
        ({"within": None, "nearest": 0}, "--nearest must be a whole number"),
        ({"weights": {"year": -1}}, 'weight of "year" must be'),
        ({"weights": {"year": 0}}, "Every weight is 0"),
        ({"weights": {"yaer": 1}}, 'not a field of --on. Did you mean "year"'),
        ({"on": "yaer"}, 'births.csv has no column "yaer". Did you mean "year"'),
        ({"on": "year,"}, "--on must name"),
        ({"on": "year,year"}, "twice"),
        ({"metric": "jaro_winkler"}, "not a metric"),
        ({"metric": "jaccard:0"}, "1 to 8 characters"),
        ({"metric": "date"}, 'column "year": "1900" is not a date'),
        ({"method": "mtre"}, 'Did you mean "mtree"'),
        ({"method": "blocking"}, "need one"),
        ({"method": "blocking", "keys": "sondex(year)"}, 'Did you mean "soundex"'),
        ({"window": 3}, "no effect without --method neighbourhood"),
        ({"id": "year"}, 'column "year" has no ID in 1 of its rows'),
        ({"id": "id=year"}, 'has the ID "1950" in 2 of its rows'),
        ({"where": "year > 1"}, "--where: name a column of the left side l.year"),
        ({"where": "true; drop table x"}, "--where: this must be a single"),
        ({"where": "l.born < r.year"}, "--where: DuckDB"),
        ({"where": "l.id < r.year"}, 'has "b1" in column "id"'),
        ({"out": "links.json"}, "Cannot write"),
    ],
)
def test_bad_input(registers, settings, message):
    with pytest.raises(LinkwellError, match=message):
        linkwell.join(*registers, **{"on": "year", "within": 1} | settings)


def test_an_input_is_never_overwritten(registers):
    with pytest.raises(LinkwellError, match="also an input"):
        linkwell.join(*registers, on="year", within=1, out=registers[1])
    assert registers[1].read_text() == DEATHS


def test_too_many_pairs_are_refused_unless_a_condition_or_the_user_allows_them():
    numbers = pa.table({"n": range(5000)})
    with pytest.raises(LinkwellError, match=r"about 25,000,000 pairs, 100% of all.*--max-pairs"):
        linkwell.join(numbers, numbers, on="n", within=4)
    result = linkwell.join(numbers, numbers, on="n", within=4, where="l.n = r.n + 1")
    assert len(result) == 4999
    assert result.comparisons < 100_000
    with pytest.raises(LinkwellError, match="the limit is 100"):
        linkwell.join(numbers[:50], on="n", within=4, max_pairs=100)
    assert len(linkwell.join(numbers[:50], on="n", within=4, max_pairs=1225)) == 1225


@pytest.mark.parametrize(("sides", "pairs"), [(1, "1,200"), (2, "2,500")])
def test_ties_among_the_nearest_count_towards_the_limit_if_they_are_allowed(sides, pairs):
    inputs = [pa.table({"name": [""] * 50, "n": range(50)})] * sides
    settings = {"on": "name", "nearest": 1, "max_pairs": 500}
    with pytest.raises(LinkwellError, match=f"about {pairs} pairs.*Identical records"):
        linkwell.join(*inputs, **settings)
    assert len(linkwell.join(*inputs, **settings, where="l.n = r.n + 1")) == 49


def test_auto_compares_few_pairs_of_large_or_repetitive_inputs():
    names = pa.table({"a": [f"{n * 7919**3:x}" for n in range(1, 10_000)]})
    result = linkwell.join(names, on="a", within=1)
    assert (result.method, result.comparisons < 200_000) == ("partition", True)
    left, right = pa.table({"a": ["abcd"] * 20_000}), pa.table({"a": ["adcb"] * 20_000 + ["abc"]})
    result = linkwell.join(left, right, on="a", within=1)
    assert (len(result), result.comparisons < 200_000) == (20_000, True)


def test_auto_hashes_large_files_and_leaves_large_tables_in_their_database(monkeypatch):
    monkeypatch.setattr(choice, "_MOST_IN_MEMORY", 100)
    monkeypatch.setattr(choice, "_QUICK", 0)
    names = pa.table({"id": [f"{n:050}" for n in range(2000)], "a": range(0, 2000 * 7919, 7919)})
    settings = {"on": "a", "id": "id", "within": 1}
    with duckdb.connect() as connection:
        connection.from_arrow(names).create("names")
        of_table = linkwell.join("names", "names", **settings, database=connection)
    of_frame = linkwell.join(names, names, **settings)
    assert (of_frame.method, of_table.method) == ("hash", "partition")
    assert of_frame.links == of_table.links


def test_a_field_may_have_a_metric_of_the_users(registers):
    def lengths(a, b):
        return abs(len(a) - len(b))

    for method in ("mtree", "partition", "hash"):
        result = linkwell.join(*registers, on=ON, within=0, metric=lengths, method=method)
        assert rows(result) == [(1, 1, 0), (2, 2, 0), (3, 3, 0)]


def test_a_column_that_ignores_case_is_still_compared_by_its_characters():
    with duckdb.connect() as connection:
        connection.execute("create table names (id integer, name text collate nocase)")
        connection.execute("insert into names select n, ['a', 'A'][n % 2 + 1] from range(20) t(n)")
        settings = {"on": "name", "id": "id", "within": 0, "database": connection}
        assert len(linkwell.join("names", **settings, method="partition")) == 2 * 45


def test_cleaning_on_each_database(postgres_url):
    left = pa.table({"surname": [" Müller", "n/a"], "born": ["31.01.1900", "02.03.1901"]})
    right = pa.table({"surname": ["MUELLER", "Na"], "born": ["Feb 1, 1900", "1901-03-02"]})
    settings = {"on": "surname,born", "metric": {"born": "date"}, "within": 1, "clean": True}
    for database in (None, postgres_url):
        assert rows(linkwell.join(left, right, **settings, database=database))[0] == (1, 1, 1)
    with pytest.raises(LinkwellError, match=r'--clean, left: "02/03/1901"[^`]* Write dates'):
        linkwell.join(
            pa.table({"surname": ["a", "b"], "born": ["02/03/1901", "04/05/1901"]}), **settings
        )


def test_full_width_digits_are_numbers_and_a_power_is_not():
    rows_ = pa.table(
        {"n": ["１２．５", "12.5", "−3"], "day": ["１９２４－０１－０２", "1924-01-03", ""]}
    )
    settings = {"on": "n,day", "metric": {"n": "number", "day": "date"}, "within": 1}
    assert rows(linkwell.join(rows_, **settings, where="l.day > r.day")) == [(2, 1, 1)]
    with pytest.raises(LinkwellError, match='"10²" is not a number'):
        linkwell.join(pa.table({"n": ["10²", "102"]}), on="n", metric="number", within=0)


@pytest.mark.parametrize("method", ["scan", "mtree", "partition", "hash"])
def test_large_amounts_are_within_a_threshold_of_cents(method):
    starts = [10**4, 98765432_10, 10**11 - 50, 10**14 - 50, -(10**13)]
    cents = [start + more for start in starts for more in range(100)]
    amounts = pa.table({"amount": [str(Decimal(amount) / 100) for amount in cents]})
    result = linkwell.join(amounts, on="amount", metric="number", within=0.02, method=method)
    assert rows(result) == [
        (a + 1, a + gap + 1, gap / 100) for a in range(500) for gap in (1, 2) if a % 100 + gap < 100
    ]


def test_a_table_writes_floats_and_times_as_a_frame_does():
    with duckdb.connect() as connection:
        connection.execute(
            "create table t as select 7e0 as id, 1067e0 as zip, timestamp '2020-01-02' as born"
        )
        frame = connection.table("t").df()
        result = linkwell.join("t", frame, on="zip,born", id="id", within=0, database=connection)
    assert rows(result) == [("7", "7", 0)]
