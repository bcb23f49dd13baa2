"""Get records ready for the pair kernels, and weigh their terms."""

import re
from functools import partial

from linkwell.run import Run, Tables
from linkwell.spec.layout import Layout
from linkwell.warehouses.protocol import PairMapper
from linkwell_udfs.compare import frequencies
from linkwell_udfs.compare.field import FieldSpec
from linkwell_udfs.compare.records import Records
from linkwell_udfs.model import Layer, Linear

_BIRTH = re.compile("birth|born|dob|geb", re.IGNORECASE)


def field_specs(layout: Layout) -> list[FieldSpec]:
    """Describe the compared fields to the kernels, the main one first."""
    fields = sorted(layout.compared, key=lambda field: field != layout.main_field)
    return [FieldSpec(f.name, f.kind.name, f.kind.comparator, f.clean, f.tolerance) for f in fields]


def heeding_doubt(layout: Layout, weight: float) -> list[Layer]:
    """Return layers that lower `pair` where company names or dates of birth contradict."""
    fields = [
        field
        for field in layout.compared
        if (field.kind.name == "company_name" and field == layout.main_field)
        or (field.kind.name == "date" and _BIRTH.search(field.name))
    ]
    return [Layer("pair", Linear(["pair", f"{f.name}.doubt"], [1.0, -weight])) for f in fields]


def comparable_records(tables: Tables, query: str | None = None) -> PairMapper[Records]:
    """Return a mapper over all cleaned records, or over those of a query."""
    prepare = partial(Records, field_specs(tables.layout), tables.layout.unique_by_number)
    return tables.warehouse.pair_mapper(query or tables.sql("score/records"), prepare)


def count_terms(
    run: Run, records: PairMapper[Records], for_measures: bool
) -> frequencies.Frequencies:
    """Make `frequencies`, and return them."""
    with run.making("frequencies") as name:
        counts = records.sample().count_terms(for_measures=for_measures)
        run.warehouse.write(name, counts)
    return frequencies.from_table(counts)
