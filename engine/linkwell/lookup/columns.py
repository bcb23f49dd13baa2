"""Which column of a new record holds which of the linkage's, and in whose codes and unit."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import pyarrow as pa

from linkwell import files
from linkwell.errors import LinkwellError, suggestion
from linkwell.spec import model
from linkwell.spec.layout import Column, Field, Layout, Source


class Found(NamedTuple):
    """One column of the new records."""

    place: int
    codes: Mapping[str, str | None] | None = None
    unit: float | None = None

    def values(self, records: pa.Table) -> list[str | None]:
        """Return its text after the code list, as sql/sources/mapped.sql does for a source."""
        values: list[str | None] = records[self.place].to_pylist()
        codes = self.codes
        return [v and codes.get(v.strip(" "), v) for v in values] if codes else values


def read_columns(layout: Layout) -> list[Column]:
    """Return the columns that bear on a match."""
    parts = [part for identifier in layout.identifiers for part in identifier.parts]
    values = [*layout.compared, *parts]
    flags = [column.unless for column in values if isinstance(column, Field) and column.unless]
    return list(dict.fromkeys([*values, *flags]))


def found_in(
    layout: Layout, names: list[str], label: str, source: str | None
) -> dict[Column, Found]:
    """Return `known_in`, and refuse names of which none is known."""
    found = known_in(layout, names, label, source)
    if any(names) and not found:
        raise LinkwellError(
            f"None of the columns of {label} ({', '.join(names)}) is known to this linkage. "
            f"Give some of: {', '.join(column.name for column in read_columns(layout))}."
        )
    return found


def known_in(
    layout: Layout, names: list[str], label: str, source: str | None
) -> dict[Column, Found]:
    """Find each column among `names`: as `source` has it, by its own name, or by any source's."""
    mappings = source_named(layout, source).spec.columns if source is not None else {}
    found = {}
    for column in read_columns(layout):
        if source is None:
            own = _computed_by_any(layout, column, names)
        else:
            own = _mapped(mapping, names, label) if (mapping := mappings.get(column.name)) else None
        if own:
            found[column] = own
    taken = {own.place for own in found.values()}
    for column in read_columns(layout):
        is_unused = column.name in mappings and mappings[column.name] is None
        if column in found or is_unused:
            continue
        place = files.find_column(names, column.name, label)
        if place is not None and place not in taken:
            mapping = mappings.get(column.name)
            found[column] = Found(place, mapping.codes if mapping else None)
        elif own := _under_another_name(layout, column, names, label):
            found[column] = own
    return found


def check_spelled_alike(
    layout: Layout, records: list[Mapping[str, Any]], source: str | None
) -> None:
    """Refuse dictionaries of which some would lose a value to the others' key for it."""
    names = list(dict.fromkeys(str(key) for record in records for key in record))
    found = known_in(layout, names, "the records", source)
    for keys in dict.fromkeys(tuple(map(str, record)) for record in records):
        for column, own in known_in(layout, list(keys), "a record", source).items():
            key = keys[own.place]
            if column in found and key != (usual := names[found[column].place]):
                raise LinkwellError(
                    f'Some records have the key "{usual}", and others "{key}". Use one for all.'
                )


def check_known(
    layout: Layout, found: Collection[Column], further: list[str], label: str, *, is_typed: bool
) -> None:
    """Refuse `further` keys, which nothing reads, if they were typed. A file may have such."""
    unknown = [name for name in further if name not in ("id", "", *layout.columns)]
    if unknown and is_typed:
        hint = suggestion(unknown[0], [column.name for column in read_columns(layout)])
        raise LinkwellError(f'This linkage has no field "{unknown[0]}". {hint}')
    main = layout.main_field
    if unknown and main not in found and not any(i.parts[0] in found for i in layout.identifiers):
        raise LinkwellError(
            f'There is no column "{main.name}" in {label}. If it is one of {", ".join(unknown)}, '
            "rename that. To search without it, leave those columns out."
        )


def source_named(layout: Layout, name: str) -> Source:
    """Return the source that the records are to be read as."""
    if name not in layout.spec.sources:
        hint = suggestion(name, layout.spec.sources)
        raise LinkwellError(f'This linkage has no source "{name}". {hint}')
    return layout.source(name, "sources")


def _mapped(mapping: model.Mapping, names: list[str], label: str) -> Found | None:
    if mapping.column:
        place = files.find_column(names, mapping.column, label)
    else:
        place = names.index(mapping.sql) if mapping.sql in names else None
    return None if place is None else Found(place, mapping.codes, mapping.unit)


def _computed_by_any(layout: Layout, column: Column, names: list[str]) -> Found | None:
    """Find what `with_computed` has added for a column."""
    readings = {
        source.name: own
        for source in layout.sources
        if (mapping := source.spec.columns.get(column.name))
        and mapping.sql
        and (own := _mapped(mapping, names, ""))
    }
    first = next(iter(readings.values()), None)
    if any(own != first for own in readings.values()):
        raise LinkwellError(
            f'The sources {", ".join(readings)} make "{column.name}" from such columns in '
            "different ways. Say which is meant with --as-source."
        )
    return first


def _under_another_name(
    layout: Layout, column: Column, names: list[str], label: str
) -> Found | None:
    readings = {
        source.name: own
        for source in layout.sources
        if (mapping := source.spec.columns.get(column.name))
        and mapping.column not in layout.columns
        and (own := _mapped(mapping, names, label))
    }
    first = next(iter(readings.values()), None)
    if first and any(own.place == first.place and own != first for own in readings.values()):
        raise LinkwellError(
            f'The sources {", ".join(readings)} have a column "{names[first.place]}" in different '
            "codes or units. Say which is meant with --as-source."
        )
    return first
