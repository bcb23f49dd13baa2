"""Find records by the names that users know, and fetch their values."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from linkwell.errors import LinkwellError, suggestion
from linkwell.run import Tables
from linkwell.spec.layout import Layout

RecordName: TypeAlias = tuple[str, object] | str | int
"""`(source, id)` or `SOURCE:ID`. With one source, the ID is enough."""

Versions: TypeAlias = dict[int, list[dict[str, Any]]]
"""For each record key, its rows in a stage's table: the current one, then older ones."""

_MOST_VERSIONS = 5


@dataclass(frozen=True)
class Member:
    """A record of the published run."""

    source: str
    id: str
    entity_id: int
    record: int = field(repr=False)
    cluster: int = field(repr=False)

    def __str__(self) -> str:
        return f"{self.source}:{self.id}"


@dataclass(frozen=True)
class Compared:
    """One field or identifier of two records. Each side has its current value first."""

    name: str
    raw: tuple[list[str], list[str]]
    cleaned: tuple[list[str], list[str]]

    @property
    def agrees(self) -> bool | None:
        """Whether the two share a cleaned value, or None if either has none."""
        one, other = self.cleaned
        return not set(one).isdisjoint(other) if one and other else None


def members(tables: Tables, **wanted: Any) -> list[Member]:
    """Return the records of an `entity`, or those with these `ids` or these keys as `records`."""
    return [
        Member(tables.layout.numbered(row.pop("source_no")).name, **row)
        for row in tables.rows("explain/members", **wanted)
    ]


def by_key(tables: Tables, records: Iterable[int]) -> dict[int, Member]:
    """Return the first record that has each of these keys."""
    keys = sorted(set(records))
    return {member.record: member for member in members(tables, records=keys)} if keys else {}


def find(tables: Tables, *names: RecordName) -> list[Member]:
    """Return the named records, in order."""
    wanted = [named(tables.layout, name) for name in names]
    numbers = {source.name: source.number for source in tables.layout.sources}
    ids = [(numbers[source], id) for source, id in wanted]
    found = {(member.source, member.id): member for member in members(tables, ids=ids)}
    for source, id in wanted:
        if (source, id) not in found:
            raise LinkwellError(f'{source} has no record "{id}". The table `entities` lists them.')
    return [found[name] for name in wanted]


def versions(tables: Tables, stage: str, records: Iterable[int], *columns: str) -> Versions:
    """Return the rows of these records in `raw` or `cleaned`, whole or only some columns."""
    rows: Versions = defaultdict(list)
    if keys := sorted(set(records)):
        for row in tables.rows("explain/values", stage=stage, records=keys, columns=[*columns]):
            rows[row["record"]].append(row)
    return rows


def captions(tables: Tables, records: Iterable[int]) -> dict[int, str]:
    """Return a few words that tell each record from others: its name and place, as written."""
    layout = tables.layout
    names = [f for f in layout.compared if f.kind.name == "person_name"]
    fields = names if layout.main_field in names else [layout.main_field]
    fields += [f for f in [layout.first("city", "street", "date", "year")] if f and f not in fields]
    return {
        record: ", ".join(filter(None, (rows[0][field.raw] for field in fields)))
        for record, rows in versions(tables, "raw", records, *(f.raw for f in fields)).items()
    }


def side_by_side(tables: Tables, left: int, right: int) -> list[Compared]:
    """Return each field and identifier of which either record has a value."""
    raw, cleaned = (versions(tables, stage, (left, right)) for stage in ("raw", "cleaned"))

    def values(rows: Versions, *columns: str) -> tuple[list[str], list[str]]:
        return distinct(rows[left], *columns), distinct(rows[right], *columns)

    layout = tables.layout
    compared = [
        Compared(f.name, values(raw, f.raw), values(cleaned, f.clean)) for f in layout.fields
    ]
    for identifier in layout.identifiers:
        own = [part.raw for part in identifier.parts if part not in identifier.fields]
        written = values(raw, *(own or [part.raw for part in identifier.parts]))
        compared.append(Compared(identifier.name, written, values(cleaned, identifier.clean)))
    return [row for row in compared if any(row.raw)]


def distinct(rows: list[dict[str, Any]], *columns: str) -> list[str]:
    """Return the first few different values that a record's versions have in these columns."""
    texts = (" ".join(filter(None, (_text(row[column]) for column in columns))) for row in rows)
    return list(dict.fromkeys(filter(None, texts)))[:_MOST_VERSIONS]


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return "" if value is None else str(value).strip()


def named(layout: Layout, name: RecordName) -> tuple[str, str]:
    """Return the source and the ID in a record's name."""
    sources = list(layout.spec.sources)
    if isinstance(name, tuple | list) and len(name) == 2:
        source, id = name
    else:
        # Both a source's name and an ID may hold a colon.
        starts = [source for source in sources if str(name).startswith(f"{source}:")]
        if starts:
            source = max(starts, key=len)
            id = str(name)[len(source) + 1 :]
        elif len(sources) == 1:
            source, id = sources[0], name
        elif ":" in str(name):
            source, _, id = str(name).partition(":")
        else:
            raise LinkwellError(f'Name a record as SOURCE:ID, such as "{sources[0]}:{name}".')
    if source not in sources:
        raise LinkwellError(f'There is no source "{source}". {suggestion(str(source), sources)}')
    return source, str(id)
