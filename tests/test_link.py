"""`linkwell link`, as users call it."""

import csv

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import linkwell
from linkwell import LinkwellError, files
from linkwell.spec import load_spec
from linkwell.synthetic.companies import company_registers
from linkwell.warehouses import connect

REGISTERS = company_registers(300, sources=["groups", "payments"])
CRM = REGISTERS.sources["groups"].select(["id", "name", "postcode", "city"])
ERP = (
    REGISTERS.sources["payments"]
    .select(["id", "city", "name", "postcode"])
    .rename_columns(["id", "Ort", "Firma", "PLZ"])
)
ENTITY = {(row["source"], row["id"]): row["entity"] for row in REGISTERS.truth.to_pylist()}
PARTNER = {
    left: right
    for left in CRM["id"].to_pylist()
    for right in ERP["id"].to_pylist()
    if ENTITY["groups", left] == ENTITY["payments", right]
}


def saved(path, table):
    files.write(path, table.schema, [table])
    return path


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def f1(found, true):
    return 2 * len(set(found) & set(true)) / (len(found) + len(true))


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("linked")
    paths = [saved(folder / "crm.csv", CRM), saved(folder / "erp.xlsx", ERP)]
    return linkwell.link(paths, id="id", out=folder / "out"), folder / "out"


def test_two_files_are_linked(linked):
    links = linked[0].links.to_pylist()
    assert f1([(link["left_id"], link["right_id"]) for link in links], PARTNER.items()) > 0.85


def test_each_file_comes_back_whole_with_its_matches(linked):
    result, out = linked
    rows = files.read(out / "matched_crm.csv")
    assert rows.select(CRM.column_names) == CRM
    assert files.read(out / "matched_erp.xlsx").select(ERP.column_names) == ERP
    links = {link["left_id"]: link["right_id"] for link in result.links.to_pylist()}
    names = dict(zip(ERP["id"].to_pylist(), ERP["Firma"].to_pylist(), strict=True))
    for row in rows.to_pylist():
        assert links.get(row["id"]) == (row["erp_id"] if row["erp_match"] == "matched" else None)
        assert row["erp_Firma"] == names.get(row["erp_id"])
    weak = [row for row in rows.to_pylist() if row["erp_match"] == "none" and row["erp_id"]]
    assert weak
    assert all(float(row["erp_match_score"]) < 0.5 for row in weak)


def test_the_saved_spec_builds_the_same_entities(linked):
    result, out = linked
    assert linkwell.build(out / "linkwell.yml").entities == result.entities


def test_a_pandas_frame_keeps_its_index_and_types():
    crm = CRM.to_pandas().assign(id=range(300), entity_id=1.5).set_axis([7, 7, *range(298)])
    erp = ERP.to_pandas().assign(id=[2**60 + row for row in range(300)]).set_index("id")
    matched = linkwell.link({"crm": crm, "erp": erp}, id="id").matched("crm")
    pd.testing.assert_frame_equal(matched[crm.columns], crm)
    assert "entity_id_" in matched
    found = matched[matched["erp_match"] == "matched"]
    pairs = [(str(a), str(b - 2**60)) for a, b in zip(found["id"], found["erp_id"], strict=True)]
    assert f1(pairs, PARTNER.items()) > 0.85


def test_one_frame_is_deduplicated_by_row_numbers():
    rows = pl.from_arrow(CRM.drop_columns("id").take([*range(300), 5, 5]))
    matched = linkwell.link(rows).matched("source")
    assert matched.select(rows.columns).equals(rows)
    copies = matched[[5, 300, 301]]
    assert (copies["entity_id"].n_unique(), set(copies["duplicate_match"])) == (1, {"matched"})
    assert matched["entity_id"].n_unique() > 280


@pytest.mark.parametrize("is_declared", [True, False])
def test_many_rows_can_share_a_partner(is_declared):
    payees = [int(row) for row in list(PARTNER.values())[:40]]
    rows = [
        row for place, row in enumerate(payees) for _ in range(80 if place == 0 else place % 4 + 1)
    ]
    invoices = ERP.drop_columns("id").take(rows)
    result = linkwell.link(
        {"invoices": invoices, "crm": CRM}, reference="crm" if is_declared else None
    )
    matched = result.matched("invoices").to_pylist()
    found = {(n, row["crm_id"]) for n, row in enumerate(matched) if row["crm_match"] == "matched"}
    owner = {right: left for left, right in PARTNER.items()}
    assert f1(found, [(n, owner[str(row)]) for n, row in enumerate(rows)]) > 0.9


def test_a_row_with_two_equal_partners_in_the_reference_is_ambiguous():
    register = CRM.drop_columns("id").take([*range(300), 0])
    result = linkwell.link({"list": register[:20]}, reference=register)
    assert result.matched("list")["reference_match"].to_pylist()[:2] == ["ambiguous", "matched"]
    assert set(result.links["left_source"].to_pylist()) == {"list"}


def test_labels_decide_their_pairs_and_are_saved_in_the_spec(linked, tmp_path):
    link = linked[0].links.to_pylist()[0]
    labels = pa.table({"left_id": [link["left_id"]], "right_id": [link["right_id"]], "label": [0]})
    paths = [saved(tmp_path / "crm.csv", CRM), saved(tmp_path / "erp.csv", ERP)]
    result = linkwell.link(
        paths, id="id", labels=saved(tmp_path / "labels.csv", labels), out=tmp_path / "out"
    )
    assert link["left_id"] not in result.links["left_id"].to_pylist()
    assert "labels: ../labels.csv" in (tmp_path / "out" / "linkwell.yml").read_text()


def test_bad_labels_are_named_by_their_option():
    rows = pa.table({"company": ["Acme AG", "Zeta KG"]})
    with pytest.raises(linkwell.LinkwellError, match=r"^--labels: the frame has no column"):
        linkwell.link(rows, labels=pa.table({"left_id": [1]}))


def test_a_build_by_distance_has_matches_too():
    names = {"a": ["Margaret", "Isobel"], "b": ["Ann", "Margret"]}
    sources = {name: {"data": {"name": rows}, "id": "#row"} for name, rows in names.items()}
    spec = {"name": "x", "fields": {"name": "text"}, "sources": sources, "within": {"distance": 1}}
    assert linkwell.build(spec).matched("a")["b_name"].to_pylist() == ["Margret", None]


def test_files_that_share_no_entity_give_no_links():
    strangers = company_registers(300, seed=2, sources=["groups"]).sources["groups"]
    assert len(linkwell.link({"crm": strangers, "erp": ERP}, id="id").links) == 0


@pytest.mark.parametrize("size", [0, 1])
def test_a_source_may_be_nearly_empty(size):
    assert len(linkwell.link({"crm": CRM[:size], "erp": ERP}).matched("crm")) == size


def test_tables_are_linked_where_they_are(database, linked):
    with connect(database, "raw") as warehouse:
        warehouse.ensure_schema()
        warehouse.write("crm", CRM)
        warehouse.write("erp", ERP)
    result = linkwell.link(["raw.crm", "raw.erp"], id="id", database=database)
    assert result.matched("crm").to_pylist() == linked[0].matched("crm").to_pylist()


def test_nothing_of_the_users_is_replaced(linked, tmp_path):
    with pytest.raises(LinkwellError, match="also an input"):
        linkwell.link(saved(tmp_path / "links.csv", CRM), out=tmp_path)
    edited = (linked[1] / "linkwell.yml").read_text().replace("unique: true", "unique: false")
    (tmp_path / "linkwell.yml").write_text(edited)
    with pytest.raises(LinkwellError, match="has been edited"):
        linkwell.link(CRM, out=tmp_path)


@pytest.mark.slow
def test_the_command_says_what_it_inferred_and_can_run_again(cli, linked):
    folder = linked[1].parent
    done = cli("link", folder / "crm.csv", folder / "erp.xlsx", "--id", "id", "--out", linked[1])
    assert done.returncode == 0, done.stderr
    assert ["company_name", "name", "Firma"] in map(str.split, done.stdout.splitlines())
    assert len(rows_of(linked[1] / "entities.csv")) == 600


def test_files_with_nothing_comparable_are_an_error(cli, tmp_path):
    saved(tmp_path / "a.csv", CRM.select(["name"]))
    saved(tmp_path / "b.csv", ERP.select(["PLZ"]))
    failed = cli("link", "a.csv", "b.csv", "--out", "out")
    assert failed.returncode == 1
    assert "  a.csv: name\n  b.csv: PLZ\n" in failed.stderr
    assert '--map "name=PLZ"' in failed.stderr
    assert not (tmp_path / "out").exists()


def test_a_doubtful_format_is_settled_for_one_source(cli, tmp_path):
    (tmp_path / "de.csv").write_text("name,born\nAnna Ross,03.04.1924\nMary Bell,05.06.1930\n")
    (tmp_path / "us.csv").write_text("name,born\nAnna Ross,04/03/1924\nMary Bell,06/05/1930\n")
    paths = [tmp_path / "de.csv", tmp_path / "us.csv"]
    with pytest.raises(LinkwellError, match='Give --date-order "us=dmy" or --date-order "us=mdy"'):
        linkwell.link(paths)
    with pytest.raises(LinkwellError, match='no source "usa"'):
        linkwell.link(paths, date_order={"usa": "mdy"})
    with pytest.raises(LinkwellError, match=r'--decimal must be .*, not "comma"'):
        linkwell.link(paths, decimal="comma")
    cli("link", *paths, "--date-order", "us=mdy", "--decimal", ",", "--out", "out")
    assert [link["right_id"] for link in rows_of(tmp_path / "out/links.csv")] == ["1", "2"]
    de, us = load_spec(tmp_path / "out/linkwell.yml").sources.values()
    assert (de.date_order, de.decimal, us.date_order, us.decimal) == (None, ",", "mdy", ",")


@pytest.mark.parametrize("command", ["link", "join", "build"])
def test_an_empty_id_is_shown_by_its_line(tmp_path, command):
    path = tmp_path / "a.csv"
    path.write_text('id,name\n1,"Lind\nAG"\n\n,\nid,name\n,Roth KG\n,Bell KG\n')
    source = {"file": path, "id": "id"}
    spec = {"name": "firms", "fields": {"name": "company_name"}, "sources": {"a": source}}
    with pytest.raises(LinkwellError, match=r"2 of \w+ rows, first in line 7\."):
        {
            "link": lambda: linkwell.link(path, id="id"),
            "join": lambda: linkwell.join(path, on="name", within=1, id="id"),
            "build": lambda: linkwell.build(spec, database=":memory:"),
        }[command]()


def test_an_empty_id_is_shown_in_its_sheet_and_its_part(tmp_path):
    saved(tmp_path / "a.xlsx", pa.table({"id": ["1", "2"], "name": ["Lind", "Roth"]}))
    saved(tmp_path / "b.xlsx", pa.table({"id": ["3", None, None], "name": ["Bell", None, "Ross"]}))
    with pytest.raises(LinkwellError, match=r"first in row 4 of .*b\.xlsx"):
        linkwell.link(tmp_path / "*.xlsx", id="id")


def test_invoices_that_never_spell_a_party_alike_keep_their_links():
    suppliers = [
        "Mueller Holzbau",
        "Müller Holzbau GmbH",
        "Kranich Logistik",
        "Kranich Logistk GmbH",
    ]
    invoices = {
        "invoice_no": ["R1", "R2", "R3", "R4"],
        "supplier": suppliers,
        "amount": [9, 5, 7, 2],
    }
    register = {"company": ["Müller Holzbau GmbH", "Kranich Logistik GmbH", "Nordlicht AG"]}
    result = linkwell.link({"invoices": pa.table(invoices), "register": pa.table(register)})
    assert result.matched("invoices")["register_match"].to_pylist() == ["matched"] * 4


def test_an_empty_name_column_does_not_merge_the_other_sources_firms():
    names = ["Kranich Logistik GmbH", "Weinhaus Petrakis KG", "Nordlicht Reederei AG"]
    address = {"street": ["Deich 1", "Deich 1", "Kai 3"], "city": ["Husum", "Husum", "Kiel"]}
    named = pa.table({"company": names, **address})
    nameless = pa.table({"company": pa.nulls(3, pa.string()), **address}).slice(1)
    result = linkwell.link({"named": named, "nameless": nameless})
    assert len(set(result.matched("named")["entity_id"].to_pylist())) == 3
