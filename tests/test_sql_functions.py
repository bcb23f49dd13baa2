"""The SQL functions, as a plain role and without PL/Python."""

import shutil

import duckdb
import psycopg
import pyarrow as pa
import pytest

import linkwell
from linkwell import LinkwellError
from linkwell.fields import KINDS
from linkwell.functions.kernels import KERNELS
from linkwell.templates import literal
from sql_cases import HOSTILE, SPEC, VALUES, called, python_twins, rows


@pytest.fixture(scope="module")
def registered():
    connection = duckdb.connect()
    linkwell.build(SPEC, database=connection)
    linkwell.register(connection)
    return connection


def client(database):
    """A connection that has never met Linkwell's Python."""
    is_url = "://" in database
    return psycopg.connect(database, autocommit=True) if is_url else duckdb.connect(database)


def test_stored_cleaners_equal_their_python_twins(database):
    assert VALUES.keys() == KINDS.keys()
    linkwell.sql(database=database, install=True)
    length = max(map(len, VALUES.values())) + len(HOSTILE)
    given = {kind: (values + HOSTILE + [None] * length)[:length] for kind, values in VALUES.items()}
    twin = linkwell.clean(pa.table(given), kinds={kind: kind for kind in given}, decimal=".").table
    calls = [(f"clean_{kind}", kind, kind) for kind in given]
    for version in ("legal_form", "legal_group", "without_form"):
        calls.append((version, "company_name", f"company_name_{version}"))
    with client(database) as connection:
        for function, kind, column in calls:
            values = ", ".join(f"({n}, {literal(value)})" for n, value in enumerate(given[kind]))
            # The cleaners use `name` inside, and must not capture the caller's.
            query = (
                f"select linkwell.linkwell_{function}(name) from (values {values}) as t (n, name)"
            )
            found = [value for (value,) in connection.execute(query + " order by n").fetchall()]
            assert found == twin[column].to_pylist(), function
        settings = connection.execute(
            "select linkwell.linkwell_clean_date('01/02/2020', 'mdy'), "
            "linkwell.linkwell_clean_number('1.234', ','), "
            "linkwell.linkwell_clean_postcode('1010'), "
            "linkwell.linkwell_clean_postcode('1067', 5), "
            "linkwell.linkwell_clean_identifier('hrb 0004711'), "
            "linkwell.linkwell_clean_identifier('deutdeffxxx', 'bic'), "
            "linkwell.linkwell_clean_date('2020-01-01', null)"
        )
        assert settings.fetchone() == (
            "2020-01-02",
            1234,
            "1010",
            "01067",
            "HRB4711",
            "DEUTDEFF",
            None,
        )
        with pytest.raises(Exception, match="date_order must be one of 'dmy', 'mdy', 'ymd'"):
            connection.execute("select linkwell.linkwell_clean_date('1/2/2020', 'us')").fetchall()


def test_arrow_functions_equal_their_python_twins(registered):
    twins = list(python_twins())
    assert {name for name, _, _ in twins} == {
        name for name, kernel in KERNELS.items() if not kernel.signature.reads_result
    }
    for name, columns, expected in twins:
        given = pa.table(dict(zip("ab", columns, strict=False)))
        call = f"linkwell_{name}({', '.join(given.column_names)})"
        assert registered.from_arrow(given).select(call).fetchall() == [(v,) for v in expected]


def test_levenshtein_on_many_rows_equals_duckdbs_own(registered):
    differences = registered.sql("""
        select count(*), count(*) filter (linkwell_levenshtein(a, b) is distinct from levenshtein(a, b))
        from (
            select case when i % 50 > 0 then repeat(md5(i::text), i % 4) end as a, md5((i // 2)::text) as b
            from range(3000) as t (i)
        )
    """)  # noqa: E501
    assert differences.fetchall() == [(3000, 0)]
    accents = (
        "select distinct linkwell_levenshtein('Müller青' || i, 'Muller' || i) from range(2048) t(i)"
    )
    assert registered.sql(accents).fetchall() == [(2,)]


def test_settings_may_differ_by_row(registered):
    query = "select linkwell_jaccard('abc', 'abd', q) from (values (1), (3), (null), (1)) t(q)"
    assert registered.sql(query).fetchall() == [(0.5,), (0.75,), (None,), (0.5,)]


def test_look_ups_follow_builds(database):
    options = {"spec": SPEC, "database": database}
    linkwell.sql(install=True, **options)
    for query in ("select linkwell_entity('crm', '1')", "select * from linkwell_records(1)"):
        with pytest.raises(LinkwellError, match="`linkwell build` first"):
            linkwell.sql(query, **options)
    result = linkwell.build(**options)
    ids = {(r["source"], r["id"]): r["entity_id"] for r in result.entities.to_pylist()}
    linkwell.override(("crm", "6"), ("erp", "A-08"), True, **options)
    linkwell.build(**options)
    with client(database) as connection:

        def fetched(query):
            return connection.execute(query.replace("linkwell_", "main_firms.linkwell_")).fetchall()

        assert fetched(
            "select * from linkwell_records(linkwell_entity('crm', '1')) order by 1"
        ) == [
            ("crm", "1"),
            ("erp", "A-01"),
        ]
        wrong = "select 1 from main_firms.entities where linkwell_entity(source, id) <> entity_id"
        assert fetched(wrong) == []
        mates = "select count(*) from main_firms.entities, linkwell_records(entity_id)"
        assert fetched(mates) == [(9 * 4 + 4,)]
        old = ids["crm", "6"], ids["erp", "A-08"]
        today = "select linkwell_current_id({}), linkwell_current_id({})".format(*old)
        assert fetched(today) == [(min(old), min(old))]
        nothing = (
            "linkwell_entity('crm', null), linkwell_entity('x', '1'), linkwell_current_id(999)"
        )
        assert fetched(f"select {nothing}") == [(None, None, None)]


def test_a_build_stores_macros_on_duckdb_with_the_specs_legal_forms(tmp_path):
    spec = linkwell.spec.load_spec(SPEC)
    forms = {"Zunft": linkwell.spec.model.LegalForm(group=9, spellings=["Zunft"])}
    linkwell.build(spec.model_copy(update={"legal_forms": forms}), database=tmp_path / "a.duckdb")
    shutil.move(tmp_path / "a.duckdb", tmp_path / "renamed.duckdb")
    with duckdb.connect(tmp_path / "renamed.duckdb", read_only=True) as connection:
        query = "select main_firms.linkwell_legal_form('Bäcker Zunft'), main_firms.linkwell_entity('crm', 1)"  # noqa: E501
        form, entity = connection.execute(query).fetchone()
    assert form == "Zunft"
    assert entity is not None


@pytest.mark.slow
def test_a_users_function_is_never_replaced_or_dropped(database):
    def create(name):
        if "://" in database:
            return f"create function main_firms.{name}(value text) returns text return 'mine'"
        return f"create macro main_firms.{name}(value) as 'mine'"

    options = {"spec": SPEC, "database": database}
    with client(database) as connection:
        connection.execute("create schema main_firms; " + create("linkwell_legal_form"))
    with pytest.raises(LinkwellError, match=r"linkwell_legal_form.* Linkwell did not create"):
        linkwell.sql(install=True, **options)
    assert len(linkwell.build(**options).entities) == 22
    with client(database) as connection:
        assert connection.execute("select main_firms.linkwell_legal_form('a')").fetchone() == (
            "mine",
        )
        connection.execute(
            "drop function main_firms.linkwell_legal_form; " + create("linkwell_own")
        )
    linkwell.sql(install=True, **options)
    assert linkwell.sql(uninstall=True, **options).notes == [
        'Removed 25 functions from "main_firms".'
    ]
    left = "select count(*) from linkwell_objects where kind = 'function'"
    assert rows(left, **options) == [(0,)]
    with client(database) as connection:
        assert connection.execute("select main_firms.linkwell_own('a')").fetchone() == ("mine",)
        with pytest.raises(Exception, match="does not exist"):
            connection.execute("select main_firms.linkwell_clean_city('a')")


@pytest.mark.slow
def test_postgres_grants_only_what_was_asked_for(postgres_server, postgres_url):
    role = "reader_" + postgres_url.split("test_")[1][:8]
    postgres_server.as_superuser(f"create role {role} login")
    theirs = postgres_url.replace("analyst", role)
    with pytest.raises(LinkwellError, match="--install"):
        linkwell.sql("select linkwell_clean_city('Köln')", database=postgres_url)
    for options, message in (({"python": True}, "superuser"), ({"grant": ["PUBLIC"]}, "never")):
        with pytest.raises(LinkwellError, match=message):
            linkwell.sql(database=postgres_url, install=True, **options)
    linkwell.sql("grant usage on schema linkwell to public", database=postgres_url, install=True)
    with pytest.raises(LinkwellError, match="permission denied for function"):
        called("legal_form", [["Bau AG"]], theirs)
    linkwell.sql(database=postgres_url, install=True, grant=[role])
    assert called("legal_form", [["Bau AG"]], theirs) == ["AG"]

    linkwell.sql("create view linkwell.v as select linkwell_legal_form('a')", database=postgres_url)
    with pytest.raises(LinkwellError, match="depend on it"):
        linkwell.sql(database=postgres_url, uninstall=True)
    assert called("clean_city", [["Köln"]], theirs) == ["KOELN"]


def test_scores_are_those_of_the_build(registered):
    from linkwell.api.opening import opened

    with opened(SPEC, registered) as tables:
        scores, members = tables.ref("scores"), tables.ref("members")
    source = "['crm', 'erp'][{}.source_no + 1]"
    compared = registered.sql(f"""
        select 1 / (1 + exp(-log_odds)),
            linkwell_score({source.format("b")}, b.id, {source.format("a")}, a.id)
        from {scores} join {members} a on left_record = a.record
        join {members} b on right_record = b.record
    """).fetchall()
    assert len(compared) > 5
    assert [ours for _, ours in compared] == pytest.approx([own for own, _ in compared], abs=1e-5)
    same, other, *nothing = registered.execute("""
        select
            linkwell_score({'name': 'Okafor Logistik', 'city': 'Ulm'}, '{"name": "Okafor Logistic", "ort": "Ulm"}'),
            linkwell_score({'name': 'Okafor Logistik', 'city': 'Ulm'}, {'name': 'Weinhaus', 'city': 'Kiel'}),
            linkwell_score(null, {'name': 'a'}), linkwell_score('crm', 1, 'erp', null),
            linkwell_score('crm', 1, 'erp', 'unknown')
    """).fetchone()  # noqa: E501
    assert same > 0.5 > other
    assert nothing == [None] * 3


def test_search_equals_its_python_twin(registered):
    given = [{"name": name, "city": "Köln"} for name in ("Rheingold Optik", None, "Weinhaus")]
    twin = linkwell.search(given, database=registered, top=2).table
    registered.register("given", pa.Table.from_pylist(given))
    found = registered.sql(
        "select found.* from given, linkwell_search(given, top := 2) as found "
        "order by given.name = 'Weinhaus' desc nulls first, rank"
    )
    twin = pa.concat_tables(twin.filter(pa.compute.field("query_id") == n) for n in (2, 3, 1))
    assert found.to_arrow_table().to_pylist() == twin.drop_columns("query_id").to_pylist()
    assert registered.sql("from linkwell_search(null)").fetchall() == []


def test_rows_may_name_a_field_differently(registered):
    records = """(values ('{"name": "Fjordholm"}'), (null), ('{"firma": "Fjordholm"}')) t (r)"""
    query = f"select linkwell_score(r, {{'name': 'Fjordholm'}}) from {records}"
    first, nothing, last = registered.sql(query).fetchall()
    assert (first, nothing) == (last, (None,))
    query = f"select count(*) from {records}, linkwell_search(r, 1)"
    assert registered.sql(query).fetchall() == [(2,)]


def test_the_join_equals_its_python_twin(registered):
    people = pa.table({"no": ["a", "b", "c"], "name": ["Ann", "Anne", "Ana"], "born": [1, 3, 2]})
    registered.from_arrow(people).to_view("arrow_people")
    registered.execute("create temporary table people as from arrow_people")
    for call, sides, settings in (
        ("null, 'name', within := 1", 1, {"within": 1}),
        (
            "'people', 'name', nearest := 1, id := 'no', condition := 'l.born < r.born'",
            2,
            {"nearest": 1, "id": "no", "where": "l.born < r.born"},
        ),
    ):
        twin = linkwell.join(*[people] * sides, on="name", **settings).links.to_pylist()
        expected = [(str(row["left_id"]), str(row["right_id"]), row["distance"]) for row in twin]
        assert registered.sql(f"from linkwell_join('people', {call})").fetchall() == expected != []
    registered.execute("delete from people")
    assert registered.sql("from linkwell_join('people', 'people', 'name', 1)").fetchall() == []


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("select linkwell_score('a', 1, 'b', 2)", "^Schema .* Run `linkwell build` first.$"),
        ("from linkwell_search({'name': 'Acme'})", "Run `linkwell build` first"),
        ("select linkwell_jaccard('a', 'b', 0)", "q must be from 1 to 8"),
        ("select linkwell_levenshtein(repeat('a', 100001), 'b')", "the limit is 100,000"),
        ("selec 1", "syntax error"),
        (" ", "nothing to run"),
    ],
)
def test_bad_queries_get_one_message(query, message):
    with pytest.raises(LinkwellError, match=message):
        linkwell.sql(query)


@pytest.mark.slow
def test_each_connection_reads_its_own_linkage():
    connection = duckdb.connect()
    spec = linkwell.spec.load_spec(SPEC)
    linkwell.build(spec, database=connection)
    only_crm = {"crm": spec.sources["crm"].model_copy(update={"unique": False})}
    linkwell.build(
        spec.model_copy(update={"schema_name": "b", "sources": only_crm}), database=connection
    )
    query = "select count(*) from linkwell_search({'name': 'Sonnenhof Agrar'}) where source = 'erp'"
    linkwell.register(connection)
    with pytest.raises(duckdb.Error, match="several linkages: b, main_firms"):
        connection.sql(query).fetchall()
    other = connection.cursor()
    linkwell.register(connection, spec)
    linkwell.register(other, schema="b")
    assert [each.execute(query).fetchone() for each in (connection, other)] == [(1,), (0,)]


@pytest.mark.slow
def test_the_command_runs_queries_and_files(cli, tmp_path):
    assert cli("sql", "select linkwell_legal_form('Bau AG') as form").stdout == 'form\n"AG"\n'
    (tmp_path / "q.sql").write_bytes("select 1; select 'Köln;' as a -- end".encode("utf-16"))
    assert cli("sql", "q.sql", "--out", "a.csv").returncode == 0
    assert (tmp_path / "a.csv").read_text() == 'a\n"Köln;"\n'


def test_a_mistyped_database_is_not_created(tmp_path):
    with pytest.raises(LinkwellError, match=r"There is no database .*typo\.duckdb"):
        linkwell.sql("select 1", database=tmp_path / "typo.duckdb")
    assert list(tmp_path.iterdir()) == []
