"""Finding the entities of new records."""

from functools import partial

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linkwell
from linkwell import LinkwellError
from linkwell.synthetic.companies import company_registers
from linkwell_udfs import postings
from sql_cases import SPEC


@pytest.fixture(scope="module")
def firms():
    return linkwell.build(SPEC, database=duckdb.connect())


def found(*arguments, columns=("source", "id"), **options):
    table = linkwell.search(*arguments, **options).table.select(list(columns))
    return [tuple(row.values()) for row in table.to_pylist()]


@given(st.lists(st.sets(st.integers(1, 12)), min_size=1, max_size=30), st.lists(st.integers(1, 14)))
def test_candidates_are_the_heaviest_records(records, query):
    pairs = np.array(
        [(n, term << 40) for n, terms in enumerate(records) for term in terms], np.int64
    )
    index = postings.extended(postings.no_postings(len(records)), [pairs.reshape(-1, 2).T])
    terms = np.array(query, np.int64) << 40
    _, chosen = postings.candidates(index, np.arange(len(records)), terms * 0, terms, 4)
    weights = [
        sum(np.log1p(len(records) / sum(t in r for r in records)) for t in record & set(query))
        for record in records
    ]
    best = sorted(weights, reverse=True)[:4]
    assert [weights[n] for n in chosen] == pytest.approx(best[: len(chosen)], rel=1e-5)
    assert sum(w > best[0] * 0.501 for w in best) <= len(chosen) <= sum(w > 0 for w in best)


def test_terms_too_frequent_to_read_still_count():
    count = 20_000
    everyone, half = np.arange(count), np.arange(1, count, 2)
    parts = [(everyone[:10], 1), (half, 2), (everyone[9:], 3)]
    index = postings.extended(
        postings.no_postings(count), [(of, of * 0 + (t << 40)) for of, t in parts]
    )
    _, chosen = postings.candidates(
        index, everyone, np.zeros(3, np.int64), np.arange(1, 4) << 40, 3
    )
    assert chosen.tolist() == [9, 1, 3]


@pytest.mark.slow
def test_records_that_were_held_back_find_their_entity():
    registers = company_registers(400)
    spec = registers.spec
    new = spec["sources"].pop("customers")["data"]
    result = linkwell.build(spec)
    entity_of = {(r["source"], r["id"]): r["entity_id"] for r in result.entities.to_pylist()}
    truth = {(r["source"], str(r["id"])): r["entity"] for r in registers.truth.to_pylist()}
    stored = {(truth[key], entity) for key, entity in entity_of.items()}
    known = {firm for firm, _ in stored}
    matches = linkwell.search(new, result, top=1, id="id").table.to_pylist()
    right = {
        m["query_id"]
        for m in matches
        if (truth["customers", m["query_id"]], m["entity_id"]) in stored
    }
    findable = [
        id for (source, id), firm in truth.items() if source == "customers" and firm in known
    ]
    assert len(right) > 0.96 * len(findable) > 200
    sure = [match["query_id"] in right for match in matches if match["score"] > 0.9]
    assert sum(sure) > 0.96 * len(sure) > 100

    alone = linkwell.search(new.slice(7, 1), result, top=1, id="id").table.to_pylist()
    assert alone == [match for match in matches if match["query_id"] == str(new["id"][7])]


def test_a_search_reads_the_latest_build(database):
    options = {"spec": SPEC, "database": database}
    record = {"name": "Sonnenhof Agrar", "city": "Magdeburg"}
    with pytest.raises(LinkwellError, match=r"`linkwell build.*` first"):
        linkwell.search(record, **options)
    linkwell.build(**options)
    before = found(record, columns=["entity_id", "id"], **options)
    linkwell.override(("crm", "6"), ("erp", "A-08"), True, **options)
    entities = {
        row["id"]: row["entity_id"] for row in linkwell.build(**options).entities.to_pylist()
    }
    records = [record, {"name": "Weinhaus Petrakis"}]
    after = found(records, columns=["entity_id", "id"], database=database)
    assert before[0][1] == "A-08"
    assert after == [(entities["6"], "A-08"), (entities["6"], "6")]


def test_identifiers_outrank_scores(firms):
    record = {"name": "Rheingold Optik GmbH", "city": "Köln", "vat_id": "de 811 000 111"}
    ranked = found(record, firms, columns=("rank", "name", "rule"))
    assert ranked[0] == (1, "Rheingold Optik Immobilien GmbH", "identifier")
    assert [(rank, rule) for rank, _, rule in ranked[1:]] == [(2, "conflict")]
    assert found({"vat_id": "DE811000999"}, firms, min_score=0.9) == [("erp", "A-10")]


def test_a_slip_in_a_single_word_is_forgiven(firms):
    assert (
        found({"name": "Vrandvogel"}, firms)
        == found({"Firma": "Brandvogl"}, firms)
        == [("crm", "12")]
    )


def test_nothing_in_gives_nothing_out(firms):
    for records in ({}, {"name": None}, {"name": "n/a"}, {"name": "'); -- {{ x }} \0"}, []):
        assert found(records, firms) == []
    records = [{}, {"name": "Fjordholm"}, {"no": 3}]
    assert found(records, firms, columns=["query_id"]) == [(2,)]


def test_a_name_in_the_wrong_field_is_found_from_the_first_search():
    people = pa.table({"id": [1, 2], "given": ["Ngozi", "Bo"], "family": ["Okafor", "Li"]})
    fields = {"given": "person_name", "family": "person_name"}
    result = linkwell.build(
        {"name": "p", "fields": fields, "sources": {"a": {"data": people, "id": "id"}}}
    )
    assert found({"given": "Okafor"}, result) == [("a", "1")]


def test_numbers_and_dates_are_read_as_the_records_show_them():
    stored = {"id": [1, 2], "name": ["Ann Lee"] * 2, "born": ["1990-02-01", "1990-01-02"]}
    fields = {"name": "person_name", "born": "date"}
    sources = {"a": {"data": pa.table(stored), "id": "id", "unique": True}}
    sources["b"] = {
        "data": pa.table({"id": [1], "name": ["Bo Li"], "born": ["12/31/1980"]}),
        "id": "id",
    }
    result = linkwell.build({"name": "people", "fields": fields, "sources": sources})
    record = {"name": "Ann Lee", "born": "01/02/1990"}
    with pytest.raises(LinkwellError, match="--date-order dmy or --date-order mdy"):
        linkwell.search(record, result)
    assert found(record, result, top=1, date_order="dmy") == [("a", "1")]
    assert found(record, result, top=1, as_source="b") == [("a", "2")]
    assert found([record, {"born": "02/28/1990"}], result, top=1) == [("a", "2")]


def test_a_sources_columns_codes_and_units_are_applied():
    ours = {"id": [1, 2], "name": ["Acme"] * 2, "country": ["DE", "AT"], "sales": [5000, 9000]}
    theirs = pa.table({"id": [1], "firma": ["Zeta"], "land": ["01"], "teur": [1]})
    columns = {
        "name": "firma",
        "country": {"column": "land", "codes": {"01": "DE", "02": "AT"}},
        "sales": {"column": "teur", "unit": 1000},
    }
    sources = {
        "a": {"data": pa.table(ours), "id": "id", "unique": True},
        "b": {"data": theirs, "id": "id", "columns": columns},
        "c": {"data": theirs, "id": "id", "columns": columns | {"country": {"column": "land"}}},
    }
    fields = {"name": "company_name", "country": "country", "sales": "number"}
    result = linkwell.build({"name": "firms", "fields": fields, "sources": sources})
    best = partial(found, spec=result, top=1, columns=("id", "score"))
    austrian = best({"name": "Acme", "country": "AT"}, as_source="b")
    assert austrian[0][0] == "2"
    assert best({"firma": "Acme", "name": "Mr Zeta", "land": " 02"}, as_source="b") == austrian
    assert best({"name": "Acme", "teur": 9}) == best({"name": "Acme", "sales": 9000})
    with pytest.raises(LinkwellError, match='b, c have a column "land" in different codes'):
        best({"name": "Acme", "land": "02"})


def test_a_sources_sql_is_applied():
    ours = {"id": [1, 2], "name": ["Ann Ross", "Tom Ross"], "pay": [5000, 9000]}
    theirs = pa.table({"id": [1], "first": ["Eva"], "name": ["Lind"], "pay": [1]})
    columns = {"name": {"sql": "first || ' ' || name"}, "pay": {"sql": "pay * 1000"}}
    sources = {
        "a": {"data": pa.table(ours), "id": "id", "unique": True},
        "b": {"data": theirs, "id": "id", "columns": columns},
    }
    fields = {"name": "person_name", "pay": "number"}
    result = linkwell.build({"name": "staff", "fields": fields, "sources": sources})
    best = partial(found, spec=result, top=1, columns=("id", "score"))
    tom = best({"name": "Tom Ross", "pay": 9000})
    assert tom[0][0] == "2"
    assert tom != best({"name": "Tom Ross", "pay": 9})
    assert best({"first": "Tom", "name": "Ross", "pay": 9000}) == tom
    assert best({"first": "Tom", "name": "Ross", "pay": 9}, as_source="b") == tom
    both = pa.table({"First": ["Tom", "Ann"], "Name": ["Ross", "Ross"]})
    assert best(both, columns=("query_id", "id")) == [(1, "2"), (2, "1")]
    assert best(both.slice(0, 0)) == []
    assert best([{"first": "Tom", "name": "Ross"}, {"name": "Tom Ross"}]) == 2 * best(
        {"name": "Tom Ross"}
    )
    linkwell.register(result.database)
    in_sql = (
        "select id, score from linkwell_search({'first': 'Tom', 'name': 'Ross', 'pay': 9000}, 1)"
    )
    assert result.database.sql(in_sql).fetchall() == tom


@pytest.mark.parametrize(
    "run", [partial(linkwell.search, {"name": "Acme"}), partial(linkwell.sql, "select 1")]
)
def test_no_output_replaces_a_source_of_the_spec(run, tmp_path):
    (source := tmp_path / "firms.csv").write_text("id,name\n1,Acme\n")
    sources = {"a": {"file": source, "id": "id"}}
    with pytest.raises(LinkwellError, match="is also an input"):
        run({"name": "firms", "fields": {"name": "text"}, "sources": sources}, out=source)


@pytest.mark.slow
def test_another_result_of_the_same_shape_is_not_mistaken_for_the_last():
    for ids in (["1", "2"], ["3", "4"]):
        result = linkwell.link(pa.table({"id": ids, "company": ["Acme AG", "Zeta KG"]}), id="id")
        assert found({"company": "Acme AG"}, result, top=1, columns=["id"]) == [(ids[0],)]


@pytest.mark.parametrize(
    ("records", "options", "message"),
    [
        ({"name": "Acme", "citty": "Ulm"}, {}, 'no field "citty". Did you mean "city"'),
        (pa.table({"company": ["Acme"]}), {}, "Give some of: name, street"),
        (pa.table({"company": ["Acme"], "city": ["Ulm"]}), {}, "If it is one of company, rename"),
        ([{"name": "Acme"}, {"firma": "Zeta"}], {}, 'the key "name", and others "firma"'),
        (["Acme"], {}, "as a dictionary"),
        ({"name": "Acme"}, {"top": 0}, "from 1 to 100"),
        ({"name": "Acme"}, {"top": 1.5}, "a whole number from 1 to 100, not 1.5"),
        ({"name": "Acme"}, {"min_score": "high"}, "from 0 to 1"),
        ({"name": "Acme"}, {"min_score": 90}, "from 0 to 1"),
        ({"name": "Acme"}, {"as_source": "cmr"}, 'Did you mean "crm"'),
        ({"name": "Acme"}, {"id": "no"}, 'no column "no"'),
        ({"name": "x" * 100_001}, {}, "the limit is 100,000"),
    ],
)
def test_bad_input_gets_one_message(firms, records, options, message):
    with pytest.raises(LinkwellError, match=message):
        linkwell.search(records, firms, **options)


@pytest.mark.slow
def test_the_command_takes_a_record_or_a_file(cli, tmp_path):
    linkwell.build(SPEC, database=tmp_path / "firms.duckdb")
    database = ("--database", "firms.duckdb")
    printed = cli("search", "name=Okafor Logistic", "city=Duisburg", "--top", 1, *database).stdout
    assert printed.splitlines()[0] == "query_id,rank,entity_id,score,rule,source,id,name"
    assert "Okafor Logistik" in printed
    (tmp_path / "new.csv").write_text("Nr;Firma;Ort\nx7;Fjordholm Fisch;Kiel\n")
    assert cli("search", "new.csv", "--id", "Nr", "--out", "out.csv", *database).returncode == 0
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith('"x7",1,')
