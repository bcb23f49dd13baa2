"""The table `cleaned`, and what is learned from the data as a whole."""

import csv
import string

import pytest

from linkwell.binding import bind
from linkwell.cleaning.learned import Learned
from linkwell.cleaning.plan import Plan
from linkwell.errors import LinkwellError
from linkwell.run import Run
from linkwell.spec import load_spec
from linkwell.spec.layout import Layout
from linkwell.stages.clean import clean, completeness
from linkwell.stages.sources import load_sources
from linkwell.state import State
from linkwell.warehouses import connect

UNRELATED = [f"{letter}olm Bau GmbH" for letter in string.ascii_uppercase]


class Cleaned:
    """Sources, given as columns, saved as CSV and run as far as the clean stage."""

    def __init__(self, warehouse, folder, spec, sources, learned=None):
        described = {}
        for name, columns in sources.items():
            with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
                rows = enumerate(zip(*columns.values(), strict=True), 100)
                csv.writer(file).writerows([["id", *columns], *([n, *row] for n, row in rows)])
            own = spec.get("sources", {}).get(name, {})
            described[name] = {"file": folder / f"{name}.csv", "id": "id"} | own
        layout = Layout(load_spec({"name": "linkage"} | spec | {"sources": described}))
        bindings, state = bind(layout, warehouse), State(warehouse)
        state.migrate()
        self.run = Run(layout, state, state.start_run("{}"))
        load_sources(self.run, bindings)
        self.learned = clean(self.run, learned)
        self.rows = warehouse.read(
            f"select cleaned.* from {self.run.ref('cleaned')} as cleaned "
            f"join {self.run.ref('members')} as members using (record) "
            "order by cleaned.source_no, members.id, version"
        )

    def __getitem__(self, column):
        return self.rows[column].to_pylist()


@pytest.fixture
def everywhere(warehouse, tmp_path):
    return lambda spec, learned=None, **sources: Cleaned(
        warehouse, tmp_path, spec, sources, learned
    )


@pytest.fixture
def locally(tmp_path):
    with connect(None, "linkage") as warehouse:
        yield lambda spec, **sources: Cleaned(warehouse, tmp_path, spec, sources)


def test_fields_versions_flags_units_and_identifiers(everywhere):
    spec = {
        "fields": {
            'Firma "lang"': "company_name",
            "PLZ": "postcode",
            "founded": "date",
            "revenue": {"kind": "number", "unless": "group"},
        },
        "identifiers": {"register": ["court", "number"], "local": ["number", "PLZ"]},
        "sources": {"a": {"columns": {"revenue": {"column": "revenue", "unit": 1000}}}},
    }
    columns = {
        'Firma "lang"': ["Lind GmbH Nord i.L.", "n/a", "Holm"],
        "PLZ": ["1067.0", "01067", ""],
        "founded": ["03/25/2020", "03/04/2020", "02/31/2020"],
        "revenue": ["1.234", "2,5", "7"],
        "group": ["0", "", "yes"],
        "court": ["Ulm", "", "Ulm"],
        "number": ["HRB0004711", "hrb 12", "HRB 0"],
    }
    cleaned = everywhere(spec, a=columns)
    assert cleaned.rows.drop_columns(["record", "source_no", "period", "ignored"]).to_pydict() == {
        "version": [0, 0, 0],
        "clean_firma_lang": ["LIND GMBH NORD IL", None, "HOLM"],
        "clean_firma_lang__legal_form": ["GmbH", None, None],
        "clean_firma_lang__legal_group": [3, None, None],
        "clean_firma_lang__without_form": ["LIND NORD", None, "HOLM"],
        "clean_firma_lang__before_form": ["LIND", None, "HOLM"],
        "clean_plz": ["01067", "01067", None],
        "clean_founded": ["2020-03-25", "2020-03-04", None],
        "clean_group": [False, False, True],
        "clean_revenue": [1_234_000, 2500, None],
        "identifier_register": ["ULM HRB4711", None, None],
        "identifier_local": ["HRB4711 01067", "HRB12 01067", None],
    }
    assert [note.split(" such as ")[1] for note in cleaned.run.notes] == [
        '"n/a" (1).',
        '"02/31/2020" (1).',
        '"HRB 0" (1).',
    ]
    assert completeness(cleaned.run)["a"]["register"] == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1.234", "2.5"], 1.234),
        (["1.234", "2,5"], 1234),
        (["1,234", "1,000,000"], 1234),
        (["1,234", "0,125"], 1.234),
        (["1.234", "12.500", "7"], 1234),
        (["1.234", "5678"], 1.234),
        (["1,234", *map(str, range(12))], 1234),
    ],
)
def test_a_column_settles_its_decimal_mark(locally, values, expected):
    spec = {"fields": {"name": "text", "size": "number"}}
    assert locally(spec, a={"name": values, "size": values})["clean_size"][0] == expected


def test_other_columns_and_sources_settle_a_decimal_mark(locally):
    spec = {"fields": {"size": "number", "share": "number"}}
    assert locally(spec, a={"size": ["1.234"], "share": ["0,5"]})["clean_size"] == [1234]
    whole = {"size": range(10), "share": range(10)}
    assert locally(spec, a={"size": ["1.234"], "share": [1]}, b=whole)["clean_size"][0] == 1234


def test_sql_calculates_with_numbers_as_their_column_writes_them(everywhere):
    mapping = {"columns": {"size": {"sql": "euros / 1000"}}}
    spec = {"fields": {"size": "number"}, "sources": {"a": mapping}}
    assert everywhere(spec, a={"euros": ["1.234", "2.500,0"]})["clean_size"] == [1.234, 2.5]


@pytest.mark.parametrize(
    ("kind", "values", "setting", "expected"),
    [
        ("number", ["1,234", "5,678"], {"decimal": ","}, 1.234),
        ("date", ["03/04/2020", "05/06/2020"], {"date_order": "mdy"}, "2020-03-04"),
    ],
)
def test_an_ambiguous_column_says_what_to_set(everywhere, kind, values, setting, expected):
    spec, columns = {"fields": {"when": kind}}, {"when": values, "other": ["x", "y"]}
    with pytest.raises(LinkwellError) as error:
        everywhere(spec, a=columns)
    assert f'a.csv: "{values[0]}" in column "when" (ID 100)' in str(error.value)
    assert f"Set `{min(setting)}: " in str(error.value)
    assert everywhere(spec | {"sources": {"a": setting}}, a=columns)["clean_when"][0] == expected


def test_each_source_has_its_own_order_of_dates_and_all_share_a_century(locally):
    cleaned = locally(
        {"fields": {"born": "date"}},
        a={"born": ["03.04.1925", "1930"]},
        b={"born": ["04/03/25", "12/25/30"]},
        c={"born": ["2000", "11000", "11001"]},
    )
    assert cleaned["clean_born"][::2] == ["1925-04-03", "1925-04-03", "1905-06-22", "1930-02-12"]


@pytest.mark.parametrize(
    ("codes", "first"),
    [
        (["1067", "80331", "60311"], "01067"),
        (["1067", "1069", "1097", "1099", "01109"], "01067"),
        (["1010", "5020", "8010", "6020", "50200"], "1010"),
        (["800", "2000", "3000"], "0800"),
    ],
)
def test_postcodes_get_back_only_the_zeros_that_they_lost(locally, codes, first):
    cleaned = locally({"fields": {"zip": "postcode"}}, a={"zip": codes})
    assert cleaned["clean_zip"][0] == first


def test_a_value_of_many_unrelated_names_is_a_placeholder_but_one_firms_is_not(everywhere):
    spec = {"fields": {"name": "company_name", "no": "code"}, "identifiers": {"vat": "vat"}}
    invoices = {
        "name": UNRELATED + ["Lind GmbH", "LIND G.m.b.H.", "Fa. Lind"] * 10,
        "no": range(56),
        "vat": ["de 4711"] * 26 + ["DE 815"] * 30,
    }
    cleaned = everywhere(spec, a=invoices)
    assert cleaned["identifier_vat"] == [None] * 26 + ["DE815"] * 30
    assert '"DE4711" (26)' in cleaned.run.notes[0]

    stored = Learned.model_validate_json(cleaned.learned.model_dump_json())
    few = everywhere(spec, stored, a={"name": ["Holm AG"], "no": [1], "vat": ["DE4711"]})
    assert (few["identifier_vat"], few.learned) == ([None], cleaned.learned)


def test_a_value_that_is_frequent_in_a_unique_source_is_a_placeholder(locally):
    spec = {
        "fields": {"name": "company_name", "phone": "phone"},
        "identifiers": {"key": "key"},
        "sources": {"a": {"unique": True}},
    }
    funds = {
        "name": [f"Fonds {n}" for n in range(30)],
        "phone": ["069 4711"] * 25 + ["069 815"] * 5,
        "key": [77] * 5 + [78] * 2 + list(range(1, 24)),
    }
    learned = locally(spec, a=funds, b={"name": ["x"]}).learned
    assert (learned.fields, learned.identifiers) == ({"phone": ["694711"]}, {"key": ["77"]})


def test_the_spec_adds_legal_forms_and_placeholders(everywhere):
    spec = {
        "fields": {"name": "company_name", "size": "number"},
        "legal_forms": {
            "Q'd.": {"group": 20, "spellings": "Quell-Gesellschaft", "partner": True},
            "GmbH": {"spellings": ["GbmH"]},
        },
        "placeholders": {"name": "Diverse Kunden", "size": [-999]},
    }
    names = ["Lind Quellgesellschaft", "Lind Qd & Co. KG", "Lind GbmH", "DIVERSE KUNDEN"]
    cleaned = everywhere(spec, a={"name": names, "size": ["-999", "-999.0", "9", "0"]})
    assert cleaned["clean_name__legal_form"] == ["Q'd.", "Q'd. & Co. KG", "GmbH", None]
    assert cleaned["clean_name__legal_group"] == [20, 5, 3, None]
    assert (cleaned["clean_name"][3], cleaned["clean_size"]) == (None, [None, None, 9, 0])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"placeholders": {"nmae": "x"}}, 'Did you mean "name"'),
        ({"sources": {"a": {"columns": {"name": {"column": "name", "unit": 2}}}}}, "only a number"),
        ({"legal_forms": {"a|b": {}}}, "legal_forms"),
    ],
)
def test_wrong_settings_are_refused(locally, spec, message):
    with pytest.raises(LinkwellError, match=message):
        locally({"fields": {"name": "text"}} | spec, a={"name": ["x"]})


def test_new_rows_are_cleaned_without_a_table(everywhere):
    cleaned = everywhere({"fields": {"zip": "postcode"}}, a={"zip": ["80331"]})
    row = "(select 1 as record, 0 as source_no, 0 as version, '' as period, '1067' as raw_zip)"
    found = cleaned.run.warehouse.read(Plan(cleaned.run, cleaned.learned).sql(row))
    assert found["clean_zip"].to_pylist() == ["01067"]


def test_a_source_without_rows_gives_an_empty_table(everywhere):
    kinds = ["company_name", "number", "date", "postcode", "phone"]
    cleaned = everywhere({"fields": {k: k for k in kinds}}, a={kind: [] for kind in kinds})
    assert (len(cleaned.rows), cleaned.run.notes) == (0, [])
    assert set(completeness(cleaned.run)["a"].values()) == {0}
