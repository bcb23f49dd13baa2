"""Bring the sources into the linkage's schema, and give each record its key."""

from contextlib import nullcontext

from linkwell.binding import Binding
from linkwell.parallel import in_parallel
from linkwell.relations import ROW_NUMBER
from linkwell.run import Run


def load_sources(run: Run, bindings: list[Binding]) -> None:
    """Make `members`, the keys of all records, and `raw`, their values as written."""
    collapsible = [
        (binding.source, fields)
        for binding in bindings
        # A condition on pairs may bar even two copies.
        if binding.source.deduplicate and not run.layout.spec.require
        if (fields := [field for field in run.layout.compared if field in binding.values])
    ]
    with run.scratch() as make:
        with run.scratch() as load:
            outside = [binding for binding in bindings if not binding.relation.subquery]
            tables = in_parallel(lambda binding: binding.relation.load(binding.used), outside)
            for binding, rows in zip(outside, tables, strict=True):
                load(f"loaded_{binding.source.slug}", rows)
            with run.warehouse.in_any_order() if outside == bindings else nullcontext():
                make("inputs", run.sql("sources/inputs", bindings=bindings))
        with run.warehouse.in_any_order():
            _check_ids(run, bindings)
            run.select(
                "sources/members",
                collapsible=collapsible,
                counted=[b.source.number for b in bindings if ROW_NUMBER in b.source.spec.id],
                has_labels="labelled" in run.names,
            )
            run.select("sources/raw")


def _check_ids(run: Run, bindings: list[Binding]) -> None:
    for bad in run.rows("sources/bad_ids"):
        source = run.layout.numbered(bad["source_no"])
        if bad["id"] is None:
            relation = next(b.relation for b in bindings if b.source is source)
            where = relation.first_empty(source.spec.id)
            problem = f"the ID is empty in {bad['uses']:,} of the rows{where}. Every row needs one."
        elif source.spec.period:
            period = f"of period {bad['period']}" if bad["period"] else "whose period is empty"
            problem = f'the ID "{bad["id"]}" is in {bad["uses"]:,} rows {period}.'
        else:
            problem = (
                f'the ID "{bad["id"]}" is in {bad["uses"]:,} rows. Name a column or several that '
                "tell rows apart, or set `period` if the source has a row for each year."
            )
        raise run.layout.spec.error(f"sources.{source.name}.id", problem)
