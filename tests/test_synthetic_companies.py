"""The generated company registers."""

from collections import Counter

import pytest

from linkwell.binding import bind
from linkwell.spec import load_spec
from linkwell.spec.layout import Layout
from linkwell.synthetic.companies import SOURCES, company_registers
from linkwell.warehouses import connect


def test_the_seed_decides_everything():
    first, again, other = (company_registers(50, seed=seed).sources for seed in (1, 1, 2))
    assert first == again
    assert first != other


def test_registers_are_unique_and_overlap():
    truth = company_registers(600, sources=["groups", "payments"]).truth.to_pylist()
    assert len({(row["source"], row["entity"]) for row in truth}) == 1200
    assert 170 < list(Counter(row["entity"] for row in truth).values()).count(2) < 250


@pytest.mark.parametrize("sources", [list(SOURCES), ["payments", "customers"]])
def test_the_spec_fits_the_tables_and_the_files(sources, tmp_path):
    registers = company_registers(20, sources=sources)
    with connect(None, "linkage") as warehouse:
        for spec in (registers.spec, registers.save(tmp_path)):
            bindings = bind(Layout(load_spec(spec)), warehouse)
            assert [binding.source.name for binding in bindings] == sources
