"""An incremental build gives what a full one gives with the same fit, while that fit holds."""

import random
from collections import Counter, defaultdict
from contextlib import suppress

import duckdb
import pyarrow as pa
import pytest

import linkwell
from linkage import postgres_is_slow
from linkwell.run import Tables
from linkwell.synthetic.companies import company_registers
from linkwell.warehouses import connect

COMPARED = ("cleaned", "candidates", "ground_truth", "scores", "decisions", "entities", "links")
COMPARED += ("near_misses", "id_map", "entity_lookup", "changes")


class Registers:
    """Generated registers, with further records in reserve."""

    def __init__(self, rows, sources=("accounts", "vendor_a", "vendor_b")):
        generated = company_registers(rows * 5 // 4, seed=3, sources=sources)
        self._spec, self._schemas = generated.spec, {}
        self.rows, self.reserve = {}, {}
        for name, table in generated.sources.items():
            self._schemas[name] = table.schema
            self.rows[name], self.reserve[name] = table[:rows].to_pylist(), table[rows:].to_pylist()
        self._spec["sources"]["vendor_b"]["unique"] = False

    def spec(self, schema="companies"):
        for name, rows in self.rows.items():
            self._spec["sources"][name]["data"] = pa.Table.from_pylist(rows, self._schemas[name])
        return self._spec | {"schema": schema}

    def change(self, rng):
        name = rng.choice(sorted(self.rows))
        rows = self.rows[name]
        row = rng.choice(rows)
        match rng.choice(["insert", "copy", "edit", "take", "delete"]):
            case "insert":
                rows.append(self.reserve[name].pop())
            case "copy":
                rows.append(row | {"id": f"copy {rng.random()}"})
            case "edit":
                row["name"] = row["name"][:3] + row["name"][4:]
            case "take":
                row |= rng.choice(rows) | {"id": row["id"]}
            case "delete":
                rows.remove(row)
        rng.shuffle(rows)


def contents(database, schema):
    with connect(database, schema) as warehouse:
        tables = Tables.published(warehouse)
        rows = {name: warehouse.read(f"select * from {tables.ref(name)}") for name in COMPARED}
    return {
        name: table.sort_by([(f.name, "ascending") for f in table.schema if not f.type.num_fields])
        for name, table in rows.items()
    }


def members(result):
    entities = defaultdict(set)
    for row in result.entities.to_pylist():
        entities[row["entity_id"]].add((row["source"], row["id"]))
    return entities


def check_ids(before, after, ever):
    """The slow, obvious reading of the rules for IDs."""
    entity_of = {record: entity for entity, records in after.items() for record in records}
    for old, records in before.items():
        shares = Counter(entity_of[record] for record in records if record in entity_of)
        heirs = [new for new, share in shares.items() if share == max(shares.values())]
        assert old in heirs if old in after else not heirs or min(heirs) < old
    assert not (after.keys() - before.keys()) & ever


def add_override(registers, result, rng, database, schemas):
    pair = rng.choice([*result.links.to_pylist(), *result.near_misses.to_pylist()])
    records = [(pair[f"{side}_source"], pair[f"{side}_id"]) for side in ("left", "right")]
    for schema in schemas:
        with suppress(linkwell.LinkwellError):
            spec = registers.spec(schema)
            linkwell.override(*records, "reason" in pair, spec=spec, database=database, force=True)


def follow(database, registers, seed, builds, changes):
    rng, ever, before = random.Random(seed), set(), {}
    for number in range(builds):
        result = linkwell.build(registers.spec("updated"), database=database)
        linkwell.build(registers.spec("whole"), database=database, full_refresh=True)
        updated, whole = contents(database, "updated"), contents(database, "whole")
        assert [name for name in COMPARED if updated[name] != whole[name]] == []
        assert result.summary.fitted_in == 1
        assert result.summary.stages["score"].status == ("updated" if number else "built")
        check_ids(before, members(result), ever)
        before = members(result)
        ever |= before.keys()
        for _ in range(changes):
            registers.change(rng)
        for _ in range(2):
            add_override(registers, result, rng, database, ("updated", "whole"))
    return result


def test_incremental_equals_full():
    follow(duckdb.connect(), Registers(60), seed=0, builds=2, changes=15)


@pytest.mark.slow
def test_incremental_equals_full_over_many_builds(database):
    assert "override" in follow(database, Registers(80), seed=1, builds=5, changes=10).summary.links


@pytest.mark.slow
def test_incremental_equals_full_with_a_trained_model():
    result = follow(duckdb.connect(), Registers(2500), seed=2, builds=2, changes=100)
    assert result.summary.model == "trained"


@pytest.mark.slow
@postgres_is_slow
def test_drift_is_reported_until_a_retrain(database):
    registers = Registers(200, ("vendor_a", "vendor_b"))
    assert linkwell.build(registers.spec(), database=database).summary.drift == []
    for row in registers.rows["vendor_a"]:
        row["postcode"] = None
    pair = ("vendor_a", 1), ("vendor_b", 1)
    linkwell.override(*pair, False, spec=registers.spec(), database=database, force=True)
    drift = "\n".join(linkwell.build(registers.spec(), database=database).summary.drift)
    assert '0% of vendor_a have a "postcode"' in drift
    assert "records of vendor_a are new or changed" in drift
    assert "overrides have changed" in drift
    assert "vendor_b" not in drift
    retrained = linkwell.build(registers.spec(), database=database, retrain=True).summary
    assert (retrained.drift, retrained.fitted_in) == ([], 3)


@pytest.mark.slow
def test_a_fit_does_not_outlast_its_use():
    """Neither a first trial on a few rows, nor a placeholder that it never saw, spoils a build."""
    database, registers = duckdb.connect(), Registers(60, ("vendor_a", "vendor_b"))
    rows, registers.rows["vendor_b"] = registers.rows["vendor_b"], registers.rows["vendor_b"][:5]
    linkwell.build(registers.spec(), database=database)
    registers.rows["vendor_b"] = rows
    grown = linkwell.build(registers.spec(), database=database)
    assert (grown.summary.fitted_in, "outgrown" in str(grown)) == (2, True)
    for row in rows[:15]:
        row["vendor_b_no"] = "PENDING4711"
    result = linkwell.build(registers.spec(), database=database)
    assert (result.summary.fitted_in, "cleaned anew" in str(result)) == (2, True)
    assert max(map(len, members(result).values())) < 5
