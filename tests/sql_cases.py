"""Arguments for every SQL function, and the example's linkage."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pyarrow as pa
import pytest

import linkwell
from linkwell.templates import literal
from linkwell_udfs import distances, phonetic

EXAMPLES = Path(__file__).parents[1] / "examples"
SPEC = EXAMPLES / "dbt" / "linkwell.yml"

HOSTILE = ["'); --", "{{ x }} %s \\", "青島ビール", "x" * 300, "", None]
VALUES = {
    "company_name": ["Müller & Söhne G.m.b.H.", "The Acme Co., Ltd.", "Bau GmbH & Co. KG", "n/a"],
    "person_name": ["Dr. Zoë O'Neill", "NULL"],
    "text": ["Straße, 1"],
    "street": ["Haupt-Straße 12 a", "1 Main Street"],
    "postcode": ["D-53111", "sw1a 1aa"],
    "city": ["60311 Frankfurt am Main"],
    "country": ["Deutschland", "U.S.A."],
    "phone": ["+49 69 9566", "000000"],
    "email": ["Ann <ANN@Example.org>"],
    "date": ["31.01.2020", "31.02.2020", "March 1999"],
    "year": ["1999-03-04", "2001.0"],
    "number": ["1,234.5", "-7"],
    "category": ["a+"],
    "code": ["00-12"],
    "set": ["b; a; b"],
    "coordinates": ["50.7, 7.1"],
}
_TEXTS = (["Müller", "abcd", "x" * 300, *HOSTILE], ["Mueller", "abdc", "y" * 290, *HOSTILE[::-1]])
_PAIRS = {
    "number_difference": (["1.5", "x", None], ["-2", "1", "1"]),
    "date_difference": (["2020-03-01", "2020-02-30", None], ["2020-02-01"] * 3),
}


def dbt_python():
    """An interpreter with dbt. Its pins clash with mypy's, so .ci/run gives it one of its own."""
    if own := os.environ.get("LINKWELL_DBT_PYTHON"):
        return own
    if not find_spec("dbt_common"):
        pytest.skip("dbt is not installed. Install linkwell[dbt], or set LINKWELL_DBT_PYTHON.")
    return sys.executable


def python_twins():
    """Yield the name of each function of values that needs Python, its arguments and results."""
    for module in (distances, phonetic):
        for name, twin in vars(module).items():
            if getattr(twin, "__module__", "") == module.__name__ and not name.startswith("_"):
                columns = _PAIRS.get(name, _TEXTS if module is distances else _TEXTS[:1])
                yield name, columns, twin(*(pa.array(c, pa.string()) for c in columns)).to_pylist()


def called(name, columns, database, **options):
    """Return a function's value for each row of text."""
    rows = ", ".join(
        f"({place}, {', '.join(f'cast({literal(value)} as text)' for value in row)})"
        for place, row in enumerate(zip(*columns, strict=True))
    )
    # These are names that the cleaners use inside, and must not capture.
    names = ", ".join(["name", "words"][: len(columns)])
    query = f"select linkwell_{name}({names}) from (values {rows}) as t (n, {names}) order by n"
    return linkwell.sql(query, database=database, **options).table[0].to_pylist()


def rows(query, database, **options):
    table = linkwell.sql(query, database=database, **options).table
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))
