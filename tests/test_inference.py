"""What is inferred from tables alone, and the spec that says so."""

import random

import duckdb
import pyarrow as pa
import pytest

import linkwell
from building import firm, frame
from linkwell import LinkwellError, files
from linkwell.binding import bind
from linkwell.inference import kinds_of
from linkwell.spec import load_spec
from linkwell.spec.layout import Layout
from linkwell.warehouses import connect

GIVEN = [
    "Anna",
    "Peter",
    "Maria",
    "Thomas",
    "Susan",
    "David",
    "Karl",
    "Helen",
    "Stefan",
    "Laura",
    "Martin",
    "Julia",
]
SYLLABLES = [
    "al",
    "ber",
    "dor",
    "fen",
    "gil",
    "hus",
    "kam",
    "lor",
    "mit",
    "nor",
    "pel",
    "ros",
    "tan",
    "vik",
    "wen",
    "zor",
]


def world(size=200, seed=0):
    """Columns of invented facts, one row for each entity."""
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices(SYLLABLES, k=3)).title()

    towns = [word() + rng.choice(["burg", "heim", "dorf"]) for _ in range(60)]
    makers = {
        "company": lambda: f"{word()} {rng.choice(['Bau', 'Handel'])} {rng.choice(['GmbH', 'AG'])}",
        "given": lambda: rng.choice(GIVEN),
        "family": lambda: word() + rng.choice(["mann", "son", ""]),
        "road": lambda: f"{word()}straße",
        "house": lambda: str(rng.randrange(1, 99)),
        "postcode": lambda: f"{rng.randrange(1000, 99999):05}",
        "city": lambda: rng.choice(towns),
        "country": lambda: rng.choice(["Germany", "France", "Austria", "United Kingdom"]),
        "phone": lambda: f"+49 {rng.randrange(30, 999)} {rng.randrange(10**5, 10**7)}",
        "email": lambda: f"{word()}@example.org",
        "date": lambda: (
            f"{rng.randrange(1, 29)}.{rng.randrange(1, 13)}.{rng.randrange(1930, 2020)}"
        ),
        "year": lambda: str(rng.randrange(1900, 2020)),
        "amount": lambda: f"{rng.lognormvariate(6, 2):.2f}",
        "code": lambda: str(rng.randrange(10**8, 10**9)),
        "lei": lambda: "".join(rng.choices("ABCDEFGH0123", k=18)) + "42",
        "point": lambda: f"{rng.uniform(47, 54):.4f}, {rng.uniform(6, 14):.4f}",
        "colour": lambda: rng.choice(["red", "green", "blue"]),
    }
    facts = {name: [make() for _ in range(size)] for name, make in makers.items()}
    facts["row"] = [str(row) for row in range(size)]
    facts["person"] = glued(facts, "given", "family")
    facts["street"] = glued(facts, "road", "house")
    facts["address"] = glued(facts, "street", "postcode", "city")
    return facts


def glued(facts, *names):
    return [" ".join(parts) for parts in zip(*(facts[name] for name in names), strict=True)]


FACTS = world()


def table(rows=range(200), /, **columns):
    values = {
        name: FACTS[fact] if isinstance(fact, str) else fact for name, fact in columns.items()
    }
    return pa.table(values).take(list(rows))


def inferred(*tables, **options):
    return linkwell.init(dict(zip("abc", tables, strict=False)), **options).spec


def mapped(spec, source, field):
    mapping = spec.sources[source].columns.get(field)
    return field if mapping is None else mapping.column or mapping.sql


@pytest.mark.parametrize(
    ("fact", "kind", "headers"),
    [
        ("company", "company_name", ["name", "Firma (lang)", "vendorName"]),
        ("person", "person_name", ["name", "Ansprechpartner"]),
        ("family", "person_name", ["Nachname", "LAST_NAME"]),
        ("street", "street", ["Straße", "address line 1"]),
        ("postcode", "postcode", ["PLZ ", "ZipCode"]),
        ("city", "city", ["Ort", "city_name"]),
        ("country", "country", ["Land"]),
        ("phone", "phone", ["Telefonnummer", "phone_no"]),
        ("email", "email", ["E-Mail-Adresse", "contact"]),
        ("date", "date", ["Geburtsdatum", "dob"]),
        ("year", "year", ["Gründungsjahr", "birth_year"]),
        ("amount", "number", ["Umsatz", "number_of_units", "city"]),
        ("code", "code", ["Kundennummer", "ssn"]),
        ("point", "coordinates", ["location"]),
        ("colour", "category", ["company_type"]),
    ],
)
def test_a_kind_comes_from_the_name_or_from_the_values_alone(fact, kind, headers):
    for header in [*headers, "column_7"]:
        assert kinds_of(table(**{header: fact})) == {header: kind}


def test_columns_correspond_by_name_in_two_languages():
    german = table(range(150), Ort="city", Firma="company", PLZ="postcode", Notiz="colour")
    spec = inferred(
        german, table(range(50, 200), company_name="company", zip="postcode", town="city")
    )
    assert [(name, mapped(spec, "b", name)) for name in spec.fields] == [
        ("Firma", "company_name"),
        ("Ort", "town"),
        ("PLZ", "zip"),
    ]


def test_columns_correspond_by_their_values_when_names_mislead():
    left = table(col1="company", col2="amount", col3="code", col4="year")
    spec = inferred(left, table(col1="year", col2="code", col3="company", col4="amount"))
    pairs = {(mapped(spec, "a", name), mapped(spec, "b", name)) for name in spec.fields}
    assert pairs == {("col1", "col3"), ("col2", "col4"), ("col3", "col2"), ("col4", "col1")}


def test_unrelated_dates_do_not_correspond():
    other_dates = world(seed=1)["date"]
    spec = inferred(
        table(name="company", paid_date=other_dates), table(name="company", start_date="date")
    )
    assert list(spec.fields) == ["name"]


def test_unrelated_numbers_do_not_correspond():
    rng = random.Random(0)
    left, right = (
        {
            f"{side}{n}": [str(rng.randrange(10 ** (n % 3 + 1))) for _ in range(200)]
            for n in range(9)
        }
        for side in "pq"
    )
    spec = inferred(table(name="company", **left), table(name="company", **right))
    assert list(spec.fields) == ["name"]


def test_a_date_may_be_a_spreadsheets_count_of_days():
    assert kinds_of(pa.table({"founded": ["36526", "41234"]})) == {"founded": "date"}


def test_parts_are_joined_where_another_source_has_the_whole():
    split = table(
        Vorname="given", Name="family", Str="road", Hausnr="house", PLZ="postcode", Ort="city"
    )
    spec = inferred(split, table(name="person", address="address"))
    assert {name: mapped(spec, "a", name) for name in spec.fields} == {
        "name": """concat_ws(' ', "Vorname", "Name")""",
        "address": """concat_ws(' ', "Str", "Hausnr", "PLZ", "Ort")""",
    }


def test_row_numbers_constants_and_repeats_are_ignored():
    people = table(
        n="row", full="person", first="given", last="family", kind=["x"] * 200, born="date"
    )
    assert list(inferred(people).fields) == ["last", "first", "born"]


def test_a_full_name_with_further_words_replaces_its_parts():
    full = glued(FACTS, "given", "city", "family")
    people = table(first="given", last="family", full_name=full, born="date")
    assert list(inferred(people).fields) == ["full_name", "born"]


def test_ids_that_coincide_by_chance_are_ignored_and_real_ones_are_identifiers():
    left = table(id="row", customer_no="code", name="company")
    spec = inferred(left, table(id=FACTS["row"][::-1], customer_no="code", name="company"))
    assert (list(spec.fields), list(spec.identifiers)) == (["name"], ["customer_no"])


def test_a_key_with_typing_errors_is_a_field():
    mistyped = [code if row % 4 else code[:-1] + "x" for row, code in enumerate(FACTS["code"])]
    for header in ("ssn", "member_no", "vat_id"):
        spec = inferred(
            table(name="person", **{header: "code"}), table(name="person", **{header: mistyped})
        )
        assert (spec.fields[header].kind, spec.identifiers) == ("code", {})


def test_standard_identifiers():
    bics = [f"{name[:4].upper()}DE{row:02x}" for row, name in enumerate(FACTS["family"])]
    numbers = [f"HRB {row}" for row in range(200)]
    banks = table(name="company", x="lei", BIC=bics, hr=numbers, Gericht="city")
    found = inferred(banks, banks).identifiers.values()
    assert [(key.columns, key.format, key.matches_only) for key in found] == [
        (["x"], "lei", False),
        (["BIC"], "bic", True),
        (["Gericht", "hr"], "register", False),
    ]


def test_former_names_are_aliases():
    former = ["Old GmbH || Older KG", "Alt AG"] + [None] * 198
    spec = inferred(table(name="company", previous_names=former), table(name="company"))
    [alias] = spec.sources["a"].aliases["name"]
    assert (alias.column, alias.split) == ("previous_names", "||")


@pytest.mark.parametrize(
    ("repeated", "extra", "unique"),
    [
        (0, {}, True),
        (2, {}, True),
        (12, {}, False),
        (60, {}, False),
        (2, {"invoice_total": "amount"}, False),
    ],
)
def test_a_source_is_unique_unless_it_repeats_entities(repeated, extra, unique):
    rows = [*range(200), *range(repeated)]
    spec = inferred(
        table(rows, name="company", city="city", **extra), table(name="company", city="city")
    )
    assert [source.unique for source in spec.sources.values()] == [unique, True]


@pytest.mark.parametrize(
    ("ending", "unique"),
    [("Ltd", False), ("Limited", False), ("", False), ("GmbH", True), ("North Ltd", True)],
)
def test_a_repeat_may_write_its_legal_form_otherwise(ending, unique):
    rows = {n: firm(n, name=firm(n)["name"].replace("GmbH", "Ltd")) for n in range(9)}
    repeat = rows[0] | {"name": rows[0]["name"].replace("Ltd", ending)}
    spec = inferred(frame(rows | {9: repeat}), frame(rows))
    assert [source.unique for source in spec.sources.values()] == [unique, True]


def test_the_order_of_rows_and_sources_changes_nothing():
    facts = world(1500)
    left = pa.table({f"x{n}": facts[fact] for n, fact in enumerate(facts)})
    right = pa.table({fact: facts[fact] for fact in ("company", "year", "family")})
    order = random.Random(0).sample(range(1500), 1500)
    first = linkwell.init({"a": left, "b": right})
    assert linkwell.init({"a": left.take(order), "b": right.take(order[::-1])}).text == first.text
    swapped = linkwell.init({"b": right, "a": left}).spec
    assert list(swapped.fields.items()) == list(first.spec.fields.items())


def test_corrections():
    left = table(who="company", p="road", q="house", tint="colour", city="city")
    right = table(label=world(seed=1)["family"], where="street", tint="colour", city="city")
    spec = inferred(left, right, map=["who=label", "where=p+q", "tint=code"], ignore="b.city")
    assert {name: mapped(spec, "a", name) for name in spec.fields} == {
        "who": "who",
        "where": """concat_ws(' ', "p", "q")""",
        "tint": "tint",
    }
    assert spec.fields["tint"].kind == "code"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, r'(?s)a: firm\n  b: when.*--map "firm=when"'),
        ({"ignore": "frim"}, 'no source has a column "frim". Did you mean "firm"'),
        ({"id": "when"}, r'"when" of b has "[\d.]+" in 2 rows'),
        ({"map": "firm"}, "as A=B"),
        ({"id": "key"}, '--id: no source has a column "key"'),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(LinkwellError, match=message):
        inferred(table(firm="company"), table([0, *range(200)], when="date"), **options)


def test_the_saved_spec_says_the_same_and_fits_its_files(tmp_path, warehouse):
    odd = {'a"b: #c': "given", "null": "family", "no\nbreak": "email", "{x}": "postcode"}
    sources = {"left: 1": table(**odd), "right": table(name="person", mail="email", no="postcode")}
    paths = [tmp_path / f"{name}.csv" for name in sources]
    for path, rows in zip(paths, sources.values(), strict=True):
        files.write(path, rows.schema, [rows])
    draft = linkwell.init(paths, out=tmp_path / "specs" / "linkwell.yml")
    saved = load_spec(tmp_path / "specs" / "linkwell.yml")
    without_paths = {"sources": {"__all__": {"file"}}}
    assert saved.model_dump(exclude=without_paths) == draft.spec.model_dump(exclude=without_paths)
    assert [len(binding.values) for binding in bind(Layout(saved), warehouse)] == [3, 3]


def test_init_reads_tables(database, monkeypatch):
    with connect(database, "raw") as warehouse:
        warehouse.ensure_schema()
        warehouse.write("crm", table(nr=list(range(200)), firma="company"))
        warehouse.write("erp", table(key="code", company="company"))
    monkeypatch.setattr("linkwell.inference.inputs._MOST_ROWS", 150)
    spec = linkwell.init(["raw.crm", "raw.erp"], database=database).spec
    found = {name: (source.table, source.id) for name, source in spec.sources.items()}
    assert found == {"crm": ("raw.crm", ["nr"]), "erp": ("raw.erp", ["key"])}


def test_init_borrows_a_connection_and_needs_an_id_for_a_table():
    connection = duckdb.connect()
    connection.from_arrow(table(name="company")).create("firms")
    with pytest.raises(LinkwellError, match="No column of firms is known to tell its rows apart"):
        linkwell.init("firms", database=connection)


def test_the_command_never_overwrites_a_spec(cli, tmp_path):
    rows = table(name="company")
    files.write(tmp_path / "firms.csv", rows.schema, [rows])
    assert "company_name" in cli("init", "firms.csv").stdout
    again = cli("init", "firms.csv")
    assert (again.returncode, "exists already" in again.stderr) == (1, True)


@pytest.mark.parametrize("form", ["1,9{}", "1.9{}", "1 9{}", "1\u00a09{}", "１９{}", "1,9{}.00"])
@pytest.mark.parametrize("name", ["year", "born"])
def test_a_year_may_have_a_thousands_mark(name, form):
    years = [form.format(year) for year in range(10, 99)]
    assert kinds_of(pa.table({name: years})) == {name: "year"}


def test_without_a_name_a_fraction_is_no_year():
    table = pa.table({"x": [f"1.{n}" for n in range(600, 999)]})
    table = table.append_column("y", [[f"1 {n}" for n in range(600, 999)]])
    assert kinds_of(table) == {"x": "number", "y": "year"}


@pytest.mark.parametrize(("header", "is_paired"), [("vat", True), ("Company Number", False)])
def test_official_numbers_are_paired_by_name_when_their_values_cannot_tell(header, is_paired):
    names = ["Harrow Joinery Ltd", "Pennine Storage Ltd"]
    ours = pa.table({"company": names, "VAT Number": ["GB123456701", None]})
    theirs = pa.table({"company": names, header: [None, "GB 987 6543 02"]})
    spec = linkwell.init({"ours": ours, "theirs": theirs}).spec
    assert bool(spec.identifiers) == is_paired
