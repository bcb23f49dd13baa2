"""Write a spec for the user to edit."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from linkwell import inference
from linkwell.errors import LinkwellError
from linkwell.spec import Spec
from linkwell.warehouses import Database

Names: TypeAlias = str | Sequence[str]
Maps: TypeAlias = Names | Mapping[str, str]


@dataclass(frozen=True)
class Draft:
    """An inferred spec."""

    spec: Spec
    """What `linkwell.build` takes."""
    text: str
    """The same as YAML, with comments."""
    summary: str

    def __repr__(self) -> str:
        return self.summary


def init(
    sources: inference.Inputs,
    *,
    database: Database = None,
    id: Names = (),
    ignore: Names = (),
    map: Maps = (),
    out: str | os.PathLike[str] | None = None,
) -> Draft:
    """Infer a spec, for you to edit and build.

    Args:
        sources: Files, frames or tables of `database`: one, a list, or a mapping from names.
        database: Where the tables are, and where the spec is to publish.
        id: The column that identifies a row. The default is a guess.
        ignore: Columns not to compare, each as `COLUMN` or `SOURCE.COLUMN`.
        map: Columns that correspond, as `A=B` or `A=B+C`, or a column's kind, as `A=KIND`.
        out: A new file to save it as.
    """
    if out and Path(out).exists():
        raise LinkwellError(f"{out} exists already. Delete it, or name another file with --out.")
    inputs = inference.open_inputs(sources, database)
    plan = inference.infer(
        inputs, ids=listed(id), guess_ids=True, ignore=listed(ignore), maps=listed(map)
    )
    folder = Path(out or "linkwell.yml").parent
    text = inference.spec_text(plan, folder, database=saved_database(database, folder))
    if out:
        folder.mkdir(parents=True, exist_ok=True)
        Path(out).write_text(text, encoding="utf-8")
    url = os.fspath(database) if isinstance(database, str | os.PathLike) else None
    return Draft(inference.as_spec(plan, database=url), text, inference.describe(plan))


def listed(option: Maps) -> list[str]:
    """Return an option's values as the command line gives them.

    >>> listed("id"), listed({"Firma": "name"})
    (['id'], ['Firma=name'])
    """
    if isinstance(option, Mapping):
        return [f"{left}={right}" for left, right in option.items()]
    return [option] if isinstance(option, str) else list(option)


def saved_database(database: Database, folder: Path) -> str | None:
    """Return the database as a spec in `folder` names it."""
    if database is None:
        return "linkwell.duckdb"
    if not isinstance(database, str | os.PathLike):
        return None
    text = os.fspath(database)
    if re.search(r"://[^/]*:.*@|password|^sc://.*;", text, re.IGNORECASE):
        return "${LINKWELL_DATABASE}"  # A password or token is never stored.
    return text if re.search(r"://|=|^local\[", text) else os.path.relpath(text, folder)
