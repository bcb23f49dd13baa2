"""A plan as a spec: its contents, its commented text, and a summary for the screen."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from linkwell.files import find_column
from linkwell.inference.columns import Column
from linkwell.inference.composition import list_separator
from linkwell.inference.correspondence import Group
from linkwell.inference.inputs import free_name
from linkwell.inference.plan import Plan, SourcePlan
from linkwell.inference.roles import kind_of, role_of
from linkwell.relations import ROW_NUMBER
from linkwell.spec import Spec, load_spec
from linkwell.templates import identifier, literal

_HEADING = """\
# Inferred by Linkwell. Check it, change what is wrong, and run `linkwell build`.
"""
_WHOLES = {"person": "full_name", "street": "address"}


def as_spec(plan: Plan, **settings: Any) -> Spec:
    """Return the spec, with further `settings`. It holds the frames, and absolute paths."""
    contents = _contents(plan, None, **settings)
    for name, source in plan.sources.items():
        if not (source.input.file or source.input.table):
            contents["sources"][name]["data"] = source.input.data
    spec = load_spec(contents)
    spec._options = {"ground_truth.labels": "--labels"}
    return spec


def _contents(plan: Plan, folder: Path | None, **settings: Any) -> dict[str, Any]:
    groups = _named_groups(plan)
    names = {id(group): name for name, group in groups.items()}
    identifiers = {
        "_and_".join(names[id(part)] for part in key.parts): _without_defaults(
            columns=[names[id(part)] for part in key.parts],
            format=key.format,
            matches_only=key.matches_only,
        )
        for key in plan.identifiers
    }
    return _without_defaults(
        name="linkage",
        **settings,
        fields={names[id(group)]: kind_of(group) for group in plan.fields},
        identifiers=identifiers,
        sources={name: _source(plan, s, groups, folder) for name, s in plan.sources.items()},
        link=plan.reference and [[s, plan.reference] for s in plan.sources if s != plan.reference],
    )


def spec_text(plan: Plan, folder: Path, **settings: Any) -> str:
    """Return the text of a spec that is to be saved in `folder`."""
    spec, groups = _contents(plan, folder, **settings), _named_groups(plan)
    fields, sources = spec.pop("fields"), spec.pop("sources")
    identifiers = spec.pop("identifiers", {})
    lines = [f"{key}: {_inline(value)}" for key, value in spec.items()]
    lines += ["", "# What records are compared by. The first field names a record.", "fields:"]
    for name, kind in fields.items():
        filled = ", ".join(f"{column.filled:.0%} of {column.source}" for column in groups[name])
        lines.append(f"  {_inline(name)}: {kind}{_comment(f'filled in {filled}')}")
    if identifiers:
        lines += ["", "# An equal identifier makes a link. A different one bars it, unless it is"]
        lines += ["# `matches_only`, as an entity can have several.", "identifiers:"]
        lines += [f"  {_inline(name)}: {_inline(key)}" for name, key in identifiers.items()]
    lines += ["", "# `unique` promises at most one record for each entity.", "sources:"]
    for name, source in sources.items():
        lines += [f"  {_inline(name)}:", *_source_lines(plan.sources[name], source)]
    return _HEADING + "\n".join(lines) + "\n"


def describe(plan: Plan) -> str:
    """Return what was inferred, in a few lines."""
    groups = _named_groups(plan)
    roles = {id(group): kind_of(group) for group in plan.fields}
    used_as: dict[int, str] = {
        id(part): "identifier, for matches only" if key.matches_only else "identifier"
        for key in reversed(plan.identifiers)
        for part in key.parts
    } | roles
    table = [["", *plan.sources]]
    for group in groups.values():
        own = {c.source: " or ".join(a.name for a in [c, *plan.aliases.get(c, [])]) for c in group}
        table.append([used_as[id(group)], *(own.get(name, "-") for name in plan.sources)])
    widths = [max(map(len, cells)) for cells in zip(*table, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in table]
    lines.append("")
    for name, source in plan.sources.items():
        mode = "de-duplicated" if source.deduplicate else "not de-duplicated"
        mode = "one record for each entity" if source.unique else mode
        lines.append(f"{name}: {mode} ({source.reason}); ID: {source.id or 'the row number'}")
        lines += [f"  ignored {names}: {reason}" for reason, names in _ignored(source).items()]
    return "\n".join(lines)


def _named_groups(plan: Plan) -> dict[str, Group]:
    named: dict[str, Group] = {}
    for group in [*plan.fields, *(part for key in plan.identifiers for part in key.parts)]:
        if any(group is other for other in named.values()):
            continue
        uses = Counter(column.name.strip() for column in group if not column.parts)
        role = role_of(group)
        name = max(uses, key=uses.__getitem__, default="") or _WHOLES.get(role, role)
        named[free_name(name, named)] = group
    return named


def _source(plan: Plan, source: SourcePlan, groups: dict[str, Group], folder: Path | None) -> Any:
    given = source.input
    columns: dict[str, Any] = {}
    aliases = {}
    for name, group in groups.items():
        column = next((column for column in group if column.source == given.name), None)
        if column is None:
            # Left unmapped, a column of the field's name would supply it.
            if find_column(given.rows.column_names, name, given.label) is not None:
                columns[name] = None
            continue
        if column.name != name:
            columns[name] = _mapping(column)
        if column in plan.aliases:
            aliases[name] = [
                _without_defaults(column=alias.name, split=list_separator(alias))
                for alias in plan.aliases[column]
            ]
    spec = _without_defaults(
        file=given.file and saved_path(given.file, folder),
        table=given.table,
        id=source.id or ROW_NUMBER,
        **source.formats,
        unique=source.unique,
    )
    if not source.unique:
        spec["deduplicate"] = source.deduplicate
    return spec | _without_defaults(columns=columns, aliases=aliases)


def _mapping(column: Column) -> str | dict[str, str]:
    if not column.parts:
        return column.name
    parts = ", ".join(identifier(part.name) for part in column.parts)
    return {"sql": f"concat_ws({literal(column.separator)}, {parts})"}


def saved_path(path: Path, folder: Path | None) -> str:
    """Return a path as a spec in `folder` names it: relative, unless it was given from afar."""
    whole = path.parent.resolve() / path.name
    relative = Path(os.path.relpath(whole, folder.resolve())) if folder else whole
    is_far = path.is_absolute() and relative.parts.count("..") > 1
    return (whole if is_far else relative).as_posix()


def _source_lines(source: SourcePlan, spec: dict[str, Any]) -> Iterator[str]:
    notes = dict.fromkeys(["unique", "deduplicate"], source.reason)
    if not source.id:
        notes["id"] = "the row number; name a column, if the rows can change"
    if not (source.input.file or source.input.table):
        yield "    file:  # this was a data frame: name a `file`, a `table` or a `query`"
    for key, value in spec.items():
        if isinstance(value, dict):
            yield f"    {key}:"
            yield from (f"      {_inline(name)}: {_inline(v)}" for name, v in value.items())
        else:
            yield f"    {key}: {_inline(value)}{_comment(notes.get(key, ''))}"
    for reason, names in _ignored(source).items():
        yield "  " + _comment(f"Ignored {names}: {reason}.")


def _ignored(source: SourcePlan) -> dict[str, str]:
    by_reason: dict[str, list[str]] = {}
    for name, reason in source.ignored.items():
        if name != source.id:
            by_reason.setdefault(reason, []).append(name)
    return {reason: ", ".join(names) for reason, names in by_reason.items()}


def _inline(value: Any) -> str:
    """Return a value as YAML on one line."""
    if isinstance(value, str) and not value.isprintable():
        return yaml.safe_dump(value, default_style='"', width=2**30).strip()
    text = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=2**30
    )
    return text.strip()[1:-1]


def _comment(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    return text and "  # " + re.sub(" +", " ", printable)


def _without_defaults(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
