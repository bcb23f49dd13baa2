"""Text files as people save them give the table that a clean file gives, or name the cause."""

import csv
import gzip
import io
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import linkwell
from linkwell import files, limits
from linkwell.errors import LinkwellError
from linkwell.files import Options, delimited

ROWS = [
    ["id", "name", "city"],
    ["007", "Müller, Söhne & Co", "Köln"],
    ["1e3", 'Café "Zum Groß’n"; Bar', None],
    ["NA", "Null", "Two\nlines"],
]


def saved(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def as_rows(table):
    return [table.column_names, *(list(row.values()) for row in table.to_pylist())]


@pytest.fixture
def read(tmp_path):
    def read(data, name="firms.csv", **options):
        path = tmp_path / name
        path.write_bytes(data if isinstance(data, bytes) else data.encode())
        table = files.read(path, Options(**options))
        names = files.open_input(path, Options(**options)).names
        assert table.column_names[: len(names)] == names
        return as_rows(table)

    return read


FORMS = {
    "clean": saved(),
    "semicolons": saved(delimiter=";"),
    "tabs": saved(delimiter="\t"),
    "bars": saved(delimiter="|"),
    "crlf": saved(lineterminator="\r\n"),
    "cr": saved(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "no last line end": saved().rstrip(),
    "end mark of DOS": saved() + "\x1a",
    "NUL": saved().replace("Köln", "Köln\0\0"),
    "title": "Firms\n" + saved(),
    "title with a comma": "Firms, 2024\n\n" + saved(),
    "padded title": "Firms,,\n,,\n" + saved(),
    "export details": "By;Ann\nOn;2024-01-31\nRows;3\nFilter;none\nPage;1\n\n"
    + saved(delimiter=";"),
    "hint for Excel": "sep=;\n" + saved(delimiter=";"),
    "empty rows": "\n" + saved([*ROWS[:2], [], ["", "", ""], *ROWS[2:], [" ", " ", ""]]),
    "joined end to end": saved(ROWS[:2]) + "\ufeff" + saved([ROWS[0], *ROWS[2:]]),
    "details without a gap": "By,Ann\nOn,Monday\n" + saved(),
    "title, and separator after the header": "Firms\n" + saved([[*ROWS[0], ""], *ROWS[1:]]),
    "line of spaces": saved([*ROWS[:2], ["  "], *ROWS[2:]]),
    "empty columns": saved([["", row[0], "", *row[1:], ""] for row in ROWS]),
    "separator after the header": saved([[*ROWS[0], ""], *ROWS[1:]]),
    "separator after each record": saved([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "spaces after separators": "\n".join(
        ", ".join(saved([[cell]])[:-1] if cell else "" for cell in row) for row in ROWS
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_layouts(read, form):
    assert read(FORMS[form]) == ROWS


@pytest.mark.parametrize("rows", [ROWS, [["a"], ["É"]], [["name"], ["José"]], [["Straße"]]])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), *(("\ufeff", e) for e in ("utf-8", "utf-16-le", "utf-16-be"))],
)
def test_encodings(read, rows, mark, encoding):
    assert read((mark + saved(rows)).encode(encoding)) == rows


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_a_big_file_is_opened_by_its_top_and_decoded_as_a_whole(read, monkeypatch, encoding):
    rows = [["id", "Straße" if encoding != "cp1252" else "street"], *[["1", "x"]] * 50, ["01", "ü"]]
    for top in range(100, 106):
        monkeypatch.setattr(delimited, "MAX_HEADER_BYTES", top)
        assert read(saved(rows).encode(encoding)) == rows


def test_options_settle_what_cannot_be_known(read):
    assert read("name\nŁódź".encode("cp1250"), encoding="cp1250") == [["name"], ["Łódź"]]
    assert read(saved().encode("utf-16-be"), encoding="UTF-16-BE") == ROWS
    assert read(saved(delimiter="§"), separator="§") == ROWS
    assert read("a,b,c\n" + saved(), header_row=2) == ROWS


def test_gzip_and_suffix_in_capitals(read):
    assert read(gzip.compress(saved(delimiter="\t").encode()), "FIRMS.TSV.GZ") == ROWS


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("id,name\n", [["id", "name"]]),
        ("name\nDoe, Jo\nRoe, Al\n", [["name"], ["Doe, Jo"], ["Roe, Al"]]),
        ('name\n"a,b"\nc;d\ne\n', [["name"], ["a,b"], ["c;d"], ["e"]]),
        ("name;sales\nA;1,5\nB;2,5\n", [["name", "sales"], ["A", "1,5"], ["B", "2,5"]]),
        (",name\n0,A\n1,B\n", [["column_1", "name"], ["0", "A"], ["1", "B"]]),
        ("a,a,PLZ \n1,2,3\n", [["a", "a (column 2)", "PLZ "], ["1", "2", "3"]]),
        (
            "id,name,\nA,B,x\nC,D,\n",
            [["id", "name", "column_3"], ["A", "B", "x"], ["C", "D", None]],
        ),
        (
            'id\tname\n1\t"Alte" Post\n2\t5" disk\n',
            [["id", "name"], ["1", '"Alte" Post'], ["2", '5" disk']],
        ),
        ('"id\nno",name\n1,A\n', [["id\nno", "name"], ["1", "A"]]),
    ],
)
def test_tables_that_look_like_something_else(read, text, rows):
    assert read(text) == rows


def test_a_late_remark_beside_the_table_is_kept(read):
    rows = read("id,name,\n" + "1,A,\n" * 200 + "2,B,call back\n")
    assert (rows[0], rows[-1]) == (["id", "name", "column_3"], ["2", "B", "call back"])


def test_what_is_left_out_is_told(read, caplog):
    assert len(read("Sales\n\nname,sales\nA,1\nB,2\nTotal,3\n")) == 3
    assert "took row 3 as the header" in caplog.text
    assert 'left out the last row, "Total"' in caplog.text


def test_a_record_in_place_of_the_header_is_told(read, caplog):
    read("name,2023,2024\nA,1,2\n")
    assert not caplog.text
    read("Acme,01067\nFoo,50667\n")
    assert '"01067" looks like a value' in caplog.text


def test_a_firm_called_total_stays(read):
    assert read("name,sales\nA,1\nB,2\nTotal,9\n")[-1] == ["Total", "9"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "firms.csv is empty"),
        (
            'id,name\n1,"a\nb"\n2,Acme, Inc\n3,c\n',
            "firms.csv, line 4, column 3: the row has 3 values",
        ),
        ("id,name\nA,Acme, Inc\n", "line 2, column 3"),
        ("id,name\nA,Foo\nB,Acme, Inc\nC,Bar, Ltd\n", "line 3, column 3"),
        ("id,name,city\n1,a,b\n2,Acme, Inc,\n3,a,b\n", "line 3, column 4"),
        ("id,name,city\n1,a,b\n2,a\n", 'line 3, column "city": the row has only 2 of 3'),
        ("id,name\n1,a\n2,b\n(2 rows)\n", "line 4.*footer"),
        ('id,name\n1,"Acme\n2,b\n3,"c"\n', 'line 2, column "name": a quote opens here'),
        ('id,name\n1,a\n2,"b', 'line 3, column "name": a quote opens here'),
        (saved().encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (b"\xef\xbb\xbfname\nM\xfcller\n", "is not utf-8 text"),
        (b"name\nM\x81ller\n", "is not utf-8 or windows-1252 text"),
        pytest.param(
            "id,name\n\n1," + "x" * (limits.MAX_VALUE_LENGTH + 1),
            'line 3, column "name".*limit',
            id="value",
        ),
        pytest.param("a," * limits.MAX_COLUMNS + "a", "10,001 columns", id="columns"),
        pytest.param("a" * (limits.MAX_HEADER_BYTES + 1), "line 1.*limit", id="header"),
    ],
)
def test_broken_files_are_named(read, data, message):
    with pytest.raises(LinkwellError, match=message):
        read(data)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.xlsx", "a.parquet", "a.jsonl", "a.dta"])
def test_a_file_that_is_not_what_its_name_says(read, name):
    with pytest.raises(LinkwellError, match=name):
        read(saved(), name)


def test_a_glob_joins_its_files_by_column_name(tmp_path):
    folder = tmp_path / "exports [old]"
    folder.mkdir()
    (folder / "2.csv").write_text("Name;ID\nB;2\n")
    (folder / "1.csv").write_text("id,name\n1,A\n")
    assert as_rows(files.read(folder / "*.csv")) == [["id", "name"], ["1", "A"], ["2", "B"]]
    (folder / "3.csv").write_text("id,name,city\n3,C,Ulm\n")
    for path, message in [
        (folder / "*.csv", r'1\.csv has no column "city", which .*3\.csv has'),
        (folder / "*.tsv", "no file matches"),
        (folder / "11.csv", r'no such file\. Did you mean "1\.csv"'),
        (folder, "is a folder"),
    ]:
        with pytest.raises(LinkwellError, match=message):
            files.read(path)


def test_a_column_is_found_in_any_spelling_unless_there_are_two():
    assert files.find_column(["id", "Gro\u0308ße "], "größe", "a.csv") == 1
    assert files.find_column(["Name", "name"], "name", "a.csv") == 1
    assert files.find_column(["a", "a (column 2)"], "a (column 2)", "a.csv") == 1
    with pytest.raises(LinkwellError, match='2 columns "a"'):
        files.find_column(["a", "a (column 2)"], "a", "a.csv")


def test_join_takes_both_spellings_of_an_accent_as_one(tmp_path, postgres_url):
    (tmp_path / "mac.csv").write_text("id,name\ne\u0301,Jose\u0301\n", encoding="utf-8")
    options = {"on": "name", "within": 0, "id": "id", "database": postgres_url}
    found = linkwell.join(str(tmp_path / "m*.csv"), {"id": ["1"], "name": ["José"]}, **options)
    assert found.links.to_pylist() == [{"left_id": "e\u0301", "right_id": "1", "distance": 0}]


CELLS = st.text(st.sampled_from(' ,;\t|"\r\nab') | st.characters(codec="utf-8", min_codepoint=32))


@settings(max_examples=150)
@given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(",;\t|"), st.booleans())
def test_both_parsers_read_what_the_csv_module_wrote(tmp_path_factory, cells, separator, by_row):
    rows = [["id", "a", "b"], *([str(n), a or None, b or None] for n, (a, b) in enumerate(cells))]
    text = saved(rows, delimiter=separator, lineterminator="\r\n")
    path = tmp_path_factory.getbasetemp() / "any.csv"
    # Arrow declines a line of spaces.
    path.write_bytes((text + " \n" * by_row).encode())
    assert as_rows(files.read(path)) == rows


def test_files_are_read_and_written_without_importing_pandas(tmp_path):
    (tmp_path / "a.csv").write_text(FORMS["line of spaces"] + "=1,,\n", encoding="utf-8")
    (tmp_path / "a.jsonl").write_text('{"id": 1}')
    script = """
import sys
from linkwell import files
table = files.read("a.csv")
for name in ("b.csv", "b.xlsx", "b.parquet"):
    files.write(name, table.schema, [table])
    files.read(name)
files.read("a.jsonl")
assert "pandas" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
