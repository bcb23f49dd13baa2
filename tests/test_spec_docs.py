"""docs/spec.md and the JSON Schema say what the model says."""

import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from linkwell import LinkwellError
from linkwell.limits import MAX_IDENTIFIERS, MAX_SOURCES
from linkwell.spec import load_spec
from linkwell.spec.schema import json_schema
from linkwell.synthetic.companies import company_registers
from manual import LEAST_SPEC

DOCS = Path(__file__).parent.parent / "docs"
PAGE = (DOCS / "spec.md").read_text("utf-8")
STORED = (DOCS / "linkwell.schema.json").read_text("utf-8")
SCHEMA = json.loads(STORED)


def test_the_schema_is_current():
    hint = "Run: python -m linkwell.spec.schema > docs/linkwell.schema.json"
    assert json_schema() == STORED.strip(), hint
    Draft202012Validator.check_schema(SCHEMA)


def test_every_key_and_limit_is_documented():
    keys = {key for part in (SCHEMA, *SCHEMA["$defs"].values()) for key in part["properties"]}
    assert {key for key in keys if f"`{key}`" not in PAGE} == set()
    assert f"{MAX_SOURCES} sources and {MAX_IDENTIFIERS} identifiers" in PAGE


def test_a_saved_spec_suits_the_schema(tmp_path):
    saved = company_registers(5).save(tmp_path).read_text("utf-8")
    Draft202012Validator(SCHEMA).validate(yaml.safe_load(saved))


@pytest.mark.parametrize(
    "keys",
    [
        {"feilds": {}},
        {"fields": {"name": "compnay_name"}},
        {"identifiers": {"vat": []}},
        {"sources": {"crm": {"file": "crm.csv"}}},
        {"within": -1},
        {"precision": 97},
    ],
    ids=str,
)
def test_what_the_model_refuses_an_editor_marks(keys):
    assert not Draft202012Validator(SCHEMA).is_valid(LEAST_SPEC | keys)
    with pytest.raises(LinkwellError):
        load_spec(LEAST_SPEC | keys)
