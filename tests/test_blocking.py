"""Each blocking rule, as records in and `candidates` out."""

from collections import Counter

import pytest

import linkwell
from building import FIRM_FIELDS, build, firm, source, stage
from linkwell.stages.block import BITS, MANY_COMPANIES, Effort
from linkwell.synthetic.companies import company_registers
from scoring import quality

CROWD = 45


def sharing(case, words="", **values):
    """Two records that have only these words of a name, and these values, in common."""
    for name in "ab":
        own = firm(case + name)
        yield f"{case}.{name}", own | {"name": f"{words} {own['name']}"} | values


def records():
    for n in range(CROWD):
        yield from sharing(f"crowd{n}", "Nordlicht Immobilien")
        yield from sharing(f"desk{n}", name="Sparkasse")
        yield from sharing(f"branch{n}", name="Quillon Bank AG", bic="QUILDEF1")
    yield from sharing("token", "Xylophon")
    yield "stem.a", firm("stem a", name="Wyxbachtal Eins GmbH")
    yield "stem.b", firm("stem b", name="Wyxbauer Hof KG")
    yield "form.a", firm("form a", name="Jqx Aktiengesellschaft", postcode="", city="", street="")
    yield "form.b", firm("form b", name="Cwy Aktiengesellschaft", postcode="", city="", street="")
    yield from sharing("token_and_postcode", "Immobilien", postcode="01067")
    yield from sharing("token_and_city", "Immobilien", city="Xanten")
    yield from sharing("token_pair", "Immobilien Nordlicht")
    yield from sharing("token_pair_and_postcode", "Nordlicht Immobilien", postcode="04109")
    yield from sharing("token_pair_and_city", "Nordlicht Immobilien", city="Wuppertal")
    yield from sharing("phone", phone="069 9566")
    yield from sharing("identifier", bic="MARKDEF1")
    yield from sharing("exact", **firm("exact"))
    yield "name.a", firm("name a", name="Hy Qex GmbH")
    yield "name.b", firm("name b", name="Hyqex AG")
    yield from sharing("name_and_place", name="Sparkasse", city="Yach")
    yield from sharing("value", street="Am Hang 1")


@pytest.fixture(scope="module")
def candidates(shared_database):
    sources = {s: source({i: r for i, r in records() if i[-1] == s}) for s in "ab"}
    identifiers = {"bic": {"columns": "bic", "matches_only": True}}
    fields = FIRM_FIELDS | {"phone": "phone"}
    result = build(shared_database, fields, sources, identifiers=identifiers)
    return {key: rules for key, (rules,) in stage(result, "candidates", "rules").items()}


PAPERS_RULES = list(BITS)[:8]


@pytest.mark.parametrize("rule", [*PAPERS_RULES, "exact", "name", "name_and_place", "value"])
def test_each_rule_finds_its_pair(candidates, rule):
    assert candidates.get((f"{rule}.a", f"{rule}.b"), 0) & BITS[rule]


def test_tokens_are_cut_to_five_letters_and_a_legal_form_is_none(candidates):
    assert candidates["stem.a", "stem.b"] & BITS["token"]
    assert not candidates.get(("form.a", "form.b"), 0) & BITS["token"]


def test_a_frequent_token_is_no_block_by_itself(candidates):
    rules = [candidates.get((f"crowd{n}.a", f"crowd{n}.b"), 0) for n in range(CROWD)]
    assert not any(found & (BITS["token"] | BITS["token_pair"]) for found in rules)


def test_records_of_a_crowd_have_some_candidates_but_not_all(candidates):
    counts = Counter(id for key in candidates for id in key)
    crowded = [counts[id] for id, _ in records() if id.startswith(("crowd", "desk"))]
    assert min(crowded) > 0
    assert sum(crowded) / len(crowded) < CROWD


def test_an_identifier_holds_together_past_the_cap(candidates):
    found = [key for key, rules in candidates.items() if rules & BITS["identifier"]]
    reached = {"branch0.a"}
    for _ in range(2 * CROWD):
        reached |= {id for key in found if reached & set(key) for id in key}
    assert len(reached) == 2 * CROWD


def among_many(database, monkeypatch):
    """Return the candidates of generated firms, blocked as half a million records would be."""
    monkeypatch.setattr(Effort, "suiting", lambda run: MANY_COMPANIES)
    registers = company_registers(300)
    result = linkwell.build(registers.spec | {"name": "linkage"}, database=database)
    with result.opened() as tables:
        found = tables.warehouse.read(f"select * from {tables.ref('candidates')}")
    return sorted(map(tuple, map(dict.values, found.to_pylist()))), result, registers


def test_among_many_every_database_finds_the_same_candidates(database, monkeypatch):
    candidates, result, registers = among_many(database, monkeypatch)
    assert candidates == among_many(None, monkeypatch)[0]
    assert quality(result.entities, registers.truth)[1] > 0.9


def test_among_many_a_shared_token_needs_names_that_look_alike(database, monkeypatch):
    monkeypatch.setattr(Effort, "suiting", lambda run: MANY_COMPANIES)
    names = {
        "slip": ("Kestrelwing Spedition GmbH", "Kestrlwing Spedition GmbH"),
        "dropped": ("Quillon Bäckerei Nordlicht KG", "Quillon KG"),
        "unlike": ("Oxbow Jumper Immobilien AG", "Fyzdahl Gravic Immobilien AG"),
    }
    sources = {
        side: source({f"{c}.{side}": firm(c + side, name=both[n]) for c, both in names.items()})
        for n, side in enumerate("ab")
    }
    found = stage(build(database, FIRM_FIELDS, sources), "candidates", "rules")
    assert set(found) == {("slip.a", "slip.b"), ("dropped.a", "dropped.b")}


@pytest.mark.parametrize(
    ("fields", "values", "suffice"),
    [
        (FIRM_FIELDS, {}, True),
        (FIRM_FIELDS | {"owner": "person_name"}, {}, True),
        ({"owner": "person_name"} | FIRM_FIELDS, {}, False),
        (FIRM_FIELDS | {"given": "person_name", "family": "person_name"}, {}, False),
        ({"name": "company_name", "street": "street"}, {}, False),
        (FIRM_FIELDS, {"postcode": "", "city": ""}, False),
        (FIRM_FIELDS, {"name": "北京青岚科技"}, False),
    ],
)
def test_among_many_only_well_named_companies_get_the_narrow_search(
    database, fields, values, suffice
):
    sources = {
        "a": source({n: firm(n) for n in range(9)}, fields),
        "b": source({n: firm(n, **values) for n in range(3)}, fields),
    }
    with build(database, fields, sources).opened() as tables:
        tables.count = lambda stage: 1_000_000
        assert (Effort.suiting(tables).likeness > 0) == suffice
