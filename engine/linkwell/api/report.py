"""Describe a linkage in one HTML file."""

import os
from pathlib import Path

from linkwell import files
from linkwell.api.opening import Linkage, opened
from linkwell.errors import LinkwellError
from linkwell.reporting.page import report_page
from linkwell.run import Progress
from linkwell.warehouses import Database

_SIGNATURE = b'<meta name="generator" content="Linkwell">'


def report(
    spec: Linkage = "linkwell.yml",
    *,
    database: Database = None,
    out: str | os.PathLike[str] | None = None,
    truth: files.Data = None,
    values: bool = True,
    progress: Progress | None = None,
) -> str:
    """Return the report as HTML that opens offline.

    Args:
        spec: A spec, or the result of `build` or `link`.
        database: Takes the place of the spec's.
        out: A file to write it to. Only an earlier report is replaced.
        truth: Also score against this; see `evaluate`.
        values: False leaves out every value and ID of a record, so that the report can be shared.
        progress: Is told each step, if a spec without a database has to be built first.
    """
    if out is not None and not may_hold_report(Path(out).expanduser()):
        raise LinkwellError(f"{out} exists, and is no report of Linkwell's. Give --out a new file.")
    with opened(spec, database, progress) as tables:
        page = report_page(tables, truth, values)
    if out is not None:
        files.write_text(out, page)
    return page


def may_hold_report(path: Path) -> bool:
    """Whether writing here would lose nothing but an earlier report."""
    if not path.is_file():
        return not path.is_dir()
    with path.open("rb") as file:
        start = file.read(1000)
    return not start or _SIGNATURE in start
