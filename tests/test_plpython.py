"""The functions that a superuser installs on Postgres."""

import json

import psycopg
import pytest

import linkwell
from linkwell import LinkwellError
from sql_cases import SPEC, python_twins, rows

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def python_path(postgres_server):
    if not postgres_server.python_path:
        pytest.skip("PL/Python is not installed. On Debian it is postgresql-plpython3-VERSION.")
    return postgres_server.python_path


@pytest.fixture(scope="module")
def linkage(postgres_server, python_path):
    """The URL of a database with the example's linkage, and a plain role's connection to it."""
    url = postgres_server.new_database("with_python")
    linkwell.build(SPEC, database=url)
    admin = postgres_server.url("with_python", "postgres")
    linkwell.sql(database=admin, install=True, python=True, python_path=python_path)
    with psycopg.connect(url, autocommit=True, options="-c search_path=main_firms") as connection:
        yield url, connection


def test_values_and_arrays_equal_their_python_twins(linkage):
    _, connection = linkage
    for name, columns, expected in python_twins():
        arrays = ", ".join(["%s::text[]"] * len(columns))
        names = ", ".join("ab"[: len(columns)])
        one_by_one = f"select linkwell_{name}({names}) from unnest({arrays}) as t ({names})"
        assert [value for (value,) in connection.execute(one_by_one, columns)] == expected, name
        at_once = connection.execute(f"select linkwell_{name}({arrays})", columns)
        assert at_once.fetchone() == (expected,), name
    edges = "select linkwell_soundex(null::text[]), linkwell_soundex('{}'::text[]), linkwell_jaccard('abc', 'abd', 3)"  # noqa: E501
    assert connection.execute(edges).fetchone() == (None, [], 0.75)
    with pytest.raises(psycopg.Error, match="one length"):
        connection.execute("select linkwell_hamming(array['a'], array['a', 'b'])")


def test_search_and_scores_equal_duckdbs(linkage, tmp_path):
    url, connection = linkage
    given = [{"name": "Rheingold Optik", "city": "Köln"}, {"name": "x", "vat_id": "DE811000022"}]
    twin = [tuple(row.values()) for row in linkwell.search(given, database=url).table.to_pylist()]
    texts = [json.dumps(record) for record in given]
    found = connection.execute("select * from linkwell_search(%s::jsonb[])", [texts])
    assert found.fetchall() == twin
    found = connection.execute("select * from linkwell_search(%s::jsonb, top => 1)", texts[:1])
    assert found.fetchall() == [twin[0][1:]]

    linkwell.build(SPEC, database=tmp_path / "twin.duckdb")
    for query in (
        "select linkwell_score('crm', '3', 'erp', 'A-03'), linkwell_score('crm', '3', 'erp', null)",
        """select linkwell_score('{"name": "Acme AG"}', '{"name": "Acme"}')""",
        """select rank, score, source, id from linkwell_search('{"name": "Rheingold"}')""",
    ):
        assert connection.execute(query).fetchall() == rows(query, tmp_path / "twin.duckdb")


def test_an_open_session_sees_the_next_build(linkage):
    url, connection = linkage
    query = """select entity_id from linkwell_search('{"name": "%s"}', 1)"""
    names = ("Weinhaus Petrakis", "Sonnenhof Agrar")
    assert len({connection.execute(query % name).fetchone() for name in names}) == 2
    linkwell.override(("crm", "6"), ("erp", "A-08"), True, spec=SPEC, database=url)
    assert not [n for n in linkwell.build(SPEC, database=url).summary.notes if "functions" in n]
    assert len({connection.execute(query % name).fetchone() for name in names}) == 1


def test_nothing_is_public_and_all_can_be_removed(postgres_server, postgres_url, python_path):
    admin = postgres_url.replace("analyst", "postgres")
    with pytest.raises(LinkwellError, match="cannot import Linkwell from /nowhere"):
        linkwell.sql(database=admin, install=True, python=True, python_path=["/nowhere"])
    ours = "select count(*) from pg_proc where proname like 'linkwell%'"
    assert rows(ours, admin) == [(0,)]

    linkwell.sql(database=postgres_url, install=True)
    linkwell.sql(database=admin, install=True, python=True, python_path=python_path)
    assert rows(ours, admin) == [(61,)]
    assert rows(ours + " and has_function_privilege('public', oid, 'execute')", admin) == [(0,)]
    with pytest.raises(LinkwellError, match="Run `linkwell build` first"):
        rows("select linkwell_score('a', '1', 'b', '2')", postgres_url)
    linkwell.sql(database=postgres_url, uninstall=True)
    assert rows(ours, admin) == [(0,)]
