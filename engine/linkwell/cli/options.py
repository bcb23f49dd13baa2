"""Options that the commands on a linkage share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DEFAULT_SPEC = Path("linkwell.yml")

SpecOption = Annotated[Path, Option("--spec", metavar="FILE", help="The spec.")]
DatabaseOption = Annotated[
    str | None,
    Option("--database", metavar="URL", help="A DuckDB file or a URL. Default: the spec's."),
]
TruthOption = Annotated[
    Path | None,
    Option(
        "--truth", metavar="FILE", help="Score against this: source, id, entity; or labelled pairs."
    ),
]
OptionalSpec = Annotated[
    Path | None,
    Option("--spec", metavar="FILE", help="The spec. Default: linkwell.yml, if there is one."),
]
SchemaOption = Annotated[
    str | None,
    Option(metavar="NAME", help="Default: the spec's, or that of the only linkage."),
]
DecimalOption = Annotated[
    str | None, Option(metavar="MARK", help="The decimal mark, where it is not clear: . or ,")
]
DateOrderOption = Annotated[
    str | None, Option(metavar="ORDER", help="dmy, mdy or ymd, where it is not clear.")
]
IgnoreOption = Annotated[
    list[str] | None,
    Option(metavar="[SOURCE.]COLUMN", help="Do not compare this column. Repeatable."),
]
MapOption = Annotated[
    list[str] | None,
    Option(
        metavar="A=B",
        help="Columns A and B hold the same thing. With A=B+C, A holds what B and C hold together. "
        "A=KIND sets a kind. Repeatable.",
    ),
]


def usual(spec: Path | None) -> Path | None:
    """Return the spec that was named, or else the folder's, if it has one."""
    return spec or (DEFAULT_SPEC if DEFAULT_SPEC.exists() else None)
