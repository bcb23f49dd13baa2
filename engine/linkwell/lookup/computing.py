"""Apply the sources' `sql` mappings to new records that have the columns which they read."""

from contextlib import closing

import pyarrow as pa
import pyarrow.compute as pc

from linkwell import files
from linkwell.binding import Binding
from linkwell.errors import LinkwellError
from linkwell.files.values import as_text
from linkwell.lookup.columns import read_columns, source_named
from linkwell.relations import ROW_NUMBER
from linkwell.spec import load_spec
from linkwell.spec.layout import Column, Layout, Source
from linkwell.warehouses.duckdb import DuckDB


def with_computed(
    layout: Layout, records: pa.Table, source: str | None, decimal: str | None = None
) -> pa.Table:
    """Return the records with a further column for each such mapping, named by its SQL.

    Without a `source`, any source's mapping applies, unless the records give its result.
    """
    names = records.column_names
    for own in layout.sources if source is None else [source_named(layout, source)]:
        for column in read_columns(layout):
            mapping = own.spec.columns.get(column.name)
            if not (mapping and mapping.sql) or mapping.sql in records.column_names:
                continue
            read = operands(mapping.sql, names)
            if read and (source or _is_meant(layout, column, names, read)):
                values = _computed(own, column, mapping.sql, records, decimal)
                place = files.find_column(names, column.name, "the records")
                if not (source or place is None or mapping.codes or mapping.unit):
                    # In one batch, some records may have the parts and others only the whole.
                    values = pc.coalesce(values, records[place])
                records = records.append_column(mapping.sql, values)
    return records


def operands(sql: str, names: list[str]) -> set[int]:
    """Return the places of the columns that an expression reads, or none if one is missing."""
    from linkwell import fragments

    places: set[int | None] = set()

    def note(column: fragments.Reference) -> str:
        places.add(files.find_column(names, column.name, "the records"))
        return "null"

    fragments.expression(sql, note)
    return set() if None in places else {place for place in places if place is not None}


def _is_meant(layout: Layout, column: Column, names: list[str], read: set[int]) -> bool:
    """`first` and `name` make a name, but `sales` alone is not taken for `sales * 1000`."""
    places = {name: files.find_column(names, name, "the records") for name in layout.columns}
    return places[column.name] in (None, *read) and not read <= set(places.values())


def _computed(
    source: Source, column: Column, sql: str, records: pa.Table, decimal: str | None
) -> pa.ChunkedArray:
    """Bind the records as a build binds a file."""
    rows = {"data": records, "id": ROW_NUMBER, "decimal": decimal or source.spec.decimal}
    sources = {source.name: rows | {"columns": {column.name: {"sql": sql}}}}
    spec = load_spec({"name": "search", "fields": {column.name: "text"}, "sources": sources})
    # Whether 1.234 can be a thousand depends on the kind of file that the source is.
    spec.sources[source.name].file = source.spec.file
    layout = Layout(spec)
    with closing(DuckDB(None, "main")) as duckdb:
        duckdb.execute("set enable_external_access = false")
        try:
            binding = Binding(layout, layout.sources[0], duckdb)
            duckdb.connection.register("given", binding.relation.load(binding.used))
            (value,) = binding.values.values()
            in_order = f"select {value} from given order by cast({binding.id} as bigint)"
            return as_text(duckdb.read(in_order)[0])
        except LinkwellError as error:
            raise LinkwellError(
                f"The records cannot be read as those of {source.name} are. {error}\n"
                f'Give "{column.name}" itself, in place of the columns that it is made from.'
            ) from None
