"""Read a spec, and turn what is wrong with it into one message."""

import json
import os
import re
from collections import ChainMap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import pydantic
import yaml

from linkwell.errors import LinkwellError, suggestion
from linkwell.limits import MAX_NESTING, MAX_SPEC_BYTES, MAX_SPEC_VALUES
from linkwell.spec.model import Part, Spec

SpecLike: TypeAlias = Spec | Mapping[str, Any] | str | os.PathLike[str]
"""A spec, its contents as a dictionary, or the path of its file."""


def load_spec(spec: SpecLike) -> Spec:
    """Return the spec, checked as far as it can be without looking at the sources."""
    if isinstance(spec, Spec):
        return spec
    if isinstance(spec, Mapping):
        return _validated(spec, "the spec")
    path = Path(spec)
    loaded = _validated(_read_yaml(path), str(path))
    loaded._file, loaded._folder = path, path.absolute().parent
    return loaded


def store_spec(spec: Spec) -> str:
    """Return a spec as JSON, without its database and its data frames."""
    return spec.model_dump_json(exclude_unset=True)


def restore_spec(stored: str) -> Spec:
    """Undo `store_spec`. A source that was a data frame can no longer be read."""
    contents = json.loads(stored)
    labels = (contents.get("ground_truth") or {}).get("labels")
    for rows in (*contents["sources"].values(), *([] if labels is None else [labels])):
        if not any(map(rows.get, ("file", "table", "query"))):
            rows["data"] = ()
    return _validated(contents, "the stored spec")


def database_of(spec: Spec, given: Any = None) -> Any:
    """Return the `given` database, or else the spec's, with each ${NAME} from the environment."""

    def variable(found: re.Match[str]) -> str:
        if found[1] not in os.environ:
            raise spec.error("database", f"the environment variable {found[1]} is not set.")
        return os.environ[found[1]]

    if given is not None or spec.database is None:
        return given
    database = re.sub(r"\$\{(\w+)\}", variable, spec.database)
    is_address = re.search(r"://|=|^\w\w+:.*@|^:memory:$|^local\[", database)
    return database if is_address else spec.path(database)


class _Loader(yaml.BaseLoader):
    """Leaves every scalar as text, so that the codes `NO` and `01` are not false and one."""

    def construct_scalar(self, node: Any) -> Any:
        is_null = node.style is None and node.value in ("", "~", "null")
        return None if is_null else super().construct_scalar(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f'"{key.value}" is given twice'
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        mapping = super().construct_mapping(node, deep)
        shared = mapping.get("<<", [])
        merged = shared if isinstance(shared, list) else [shared]
        if merged and all(isinstance(keys, dict) for keys in merged):
            del mapping["<<"]
            return dict(ChainMap(mapping, *merged))
        return mapping


def _read_yaml(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SPEC_BYTES + 1)
        if len(data) > MAX_SPEC_BYTES:
            raise LinkwellError(
                f"{path} is larger than the limit of {MAX_SPEC_BYTES:,} bytes. Is it a spec?"
            )
        _check_size(data)
        return yaml.load(data, _Loader)
    except OSError as error:
        raise LinkwellError(
            f"Cannot read the spec {path}: {error.strerror}. "
            "Name another with --spec, or write one with `linkwell init`."
        ) from None
    except yaml.MarkedYAMLError as error:
        # The error's own text quotes the line, which may hold a password.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = " Replace its no-break spaces with plain ones." * ("\xa0".encode() in data)
        raise LinkwellError(f"{path}, line {line}: {error.problem}.{hint}") from None
    except yaml.YAMLError:
        raise LinkwellError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def _check_size(data: bytes) -> None:
    """Refuse, before any of it is built, a document that is too deep or expands too far."""
    values, sizes = 0, dict[str | None, int]()
    opened: list[tuple[str | None, int]] = []
    for event in yaml.parse(data, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MAX_NESTING:
            problem = f"this is nested deeper than the limit of {MAX_NESTING} levels"
        elif values > MAX_SPEC_VALUES:
            problem = f"the spec has more than the limit of {MAX_SPEC_VALUES:,} values"
        else:
            continue
        mark: Any = event.start_mark
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


def _validated(contents: Any, origin: str) -> Spec:
    if not isinstance(contents, Mapping):
        raise LinkwellError(f"{origin} must have the keys name, fields and sources.")
    try:
        return Spec.model_validate(contents)
    except pydantic.ValidationError as error:
        problems = [
            f"{origin}, {'.'.join(map(str, problem['loc']))}: {_explained(problem)}"
            for problem in error.errors()
        ]
        raise LinkwellError("\n".join(problems)) from None


def _explained(problem: Any) -> str:
    match problem["type"]:
        case "missing" | "tuple_type" | "too_long" if problem["loc"][0] == "link":
            return "this must be a pair, as in `link: [[crm, erp]]`."
        case "missing":
            return "this key is required."
        case "extra_forbidden":
            hint = suggestion(str(problem["loc"][-1]), _known_keys(Part))
            return "there is no such key here. " + (hint if hint.endswith("?") else "")
        case "literal_error":
            choices = re.findall(r"'(\w+)'", problem["ctx"]["expected"])
            return f'"{problem["input"]}" is unknown. {suggestion(str(problem["input"]), choices)}'
        case "too_long":
            return f"there are more than the limit of {problem['ctx']['max_length']}."
        case "too_short" | "string_too_short":
            return "this must not be empty."
        case "model_type" | "dict_type":
            return "this must be a mapping of keys to values."
        case _:
            message: str = problem["msg"].removeprefix("Value error, ")
            return message.replace("Input should", "this must") + "."


def _known_keys(model: type[Part]) -> Iterator[str]:
    yield from (field.alias or name for name, field in model.model_fields.items())
    for child in model.__subclasses__():
        yield from _known_keys(child)
