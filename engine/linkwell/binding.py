"""Check a spec against its sources' real columns, and say in SQL where each value comes from."""

from linkwell.cleaning.numbers import file_mark
from linkwell.errors import LinkwellError
from linkwell.relations import open_relation
from linkwell.spec import model
from linkwell.spec.conditions import try_conditions
from linkwell.spec.layout import Column, Layout, Source
from linkwell.templates import macros, render
from linkwell.warehouses import Warehouse


class Binding:
    """One source's SQL, as text, for its ID, period, columns and aliases."""

    def __init__(self, layout: Layout, source: Source, warehouse: Warehouse) -> None:
        self.source, self._layout, self._warehouse = source, layout, warehouse
        self._dialect = warehouse.dialect
        spec, key = source.spec, f"sources.{source.name}"
        self.relation = open_relation(layout.spec, key, spec, warehouse)
        self.used: set[int] = set()
        """The places of the relation's columns that any of this SQL reads."""
        parts = [self._key(name, f"{key}.id") for name in spec.id]
        self.id = render("sources/id", self._dialect, parts=parts)
        self.period = self._key(spec.period, f"{key}.period") if spec.period else None
        self.values: dict[Column, str] = {}
        for name, column in layout.columns.items():
            if mapping := spec.columns.get(name):
                self.values[column] = self._mapped(mapping, f"{key}.columns.{name}")
            elif name not in spec.columns and self.relation.find(name) is not None:
                self.values[column] = self._named(name, key)
        self.aliases = [
            (layout.columns[name], self._mapped(alias, f"{key}.aliases.{name}"), alias.split)
            for name, aliases in spec.aliases.items()
            for alias in aliases
        ]

    def has(self, column: Column) -> bool:
        return column in self.values or any(column == aliased for aliased, _, _ in self.aliases)

    def _place(self, name: str, key: str) -> int:
        self.used.add(place := self.relation.require(name, key))
        return place

    def _key(self, name: str, key: str) -> str:
        return self.relation.key(self._place(name, key), self._dialect)

    def _named(self, name: str, key: str) -> str:
        return str(macros(self._dialect).text(self.relation.column(self._place(name, key))))

    def _mapped(self, mapping: model.Mapping, key: str) -> str:
        value = self._named(mapping.column, key) if mapping.column else self._sql(mapping, key)
        return render("sources/mapped", self._dialect, value=value, mapping=mapping)

    def _sql(self, mapping: model.Mapping, key: str) -> str:
        from linkwell import fragments

        def resolve(column: fragments.Reference) -> str:
            text = self._named(column.name, key)
            if self.relation.subquery:
                return self.relation.column(self.relation.require(column.name, key))
            # A file's columns are all text, which `umsatz / 1000` should not have to know.
            if not column.is_number:
                return text
            place = self.relation.require(column.name, key)
            mark = file_mark(self.source, self.relation, place)
            return render("sources/number", self._dialect, text=text, mark=mark)

        try:
            sql = str(macros(self._dialect).text(fragments.expression(mapping.sql or "", resolve)))
            columns = {self.relation.column(place): "text" for place in self.used}
            rows = {"source": self.relation.subquery or columns}
            self._warehouse.read(render("sources/trial", self._dialect, expression=sql, rows=rows))
        except LinkwellError as error:
            raise self._layout.spec.error(key, str(error)) from None
        return sql


def bind(layout: Layout, warehouse: Warehouse) -> list[Binding]:
    """Bind every source, or raise the first thing that is wrong. Nothing is written."""
    bindings = [Binding(layout, source, warehouse) for source in layout.sources]
    for column in layout.columns.values():
        if not any(binding.has(column) for binding in bindings):
            raise _missing(layout, bindings, column)
    for binding in bindings:
        identified = any(all(map(binding.has, i.parts)) for i in layout.identifiers)
        if not identified and not any(map(binding.has, layout.compared)):
            raise _missing(layout, [binding], layout.main_field)
    try_conditions(layout, warehouse)
    return bindings


def _missing(layout: Layout, bindings: list[Binding], column: Column) -> LinkwellError:
    found = "".join(f"\n  {b.source.name}: {', '.join(b.relation.names)}" for b in bindings)
    key = column.key if len(bindings) > 1 else f"sources.{bindings[0].source.name}"
    return layout.spec.error(
        key,
        f'there is no column "{column.name}" among:{found}\n'
        f"Map one under its source, as in `columns: {{ {column.name}: COLUMN }}`.",
    )
