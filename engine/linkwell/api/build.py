"""Link the sources of a spec."""

import os
from pathlib import Path
from typing import TypedDict, Unpack, overload

from linkwell.builds.options import Options
from linkwell.exports import export_once
from linkwell.functions import refresh_functions
from linkwell.pipeline import run_pipeline
from linkwell.result import Result, check_folder
from linkwell.run import Progress
from linkwell.spec import SpecLike, database_of, load_spec
from linkwell.summary import Outline
from linkwell.warehouses import Database, connect, is_in_memory, is_new_file


class _Usual(TypedDict, total=False):
    database: Database
    out: str | os.PathLike[str] | None
    full_refresh: bool
    retrain: bool
    force: bool
    progress: Progress | None


@overload
def build(spec: SpecLike = ..., **usual: Unpack[_Usual]) -> Result: ...
@overload
def build(
    spec: SpecLike = ..., *, select: str | None = ..., dry_run: bool = ..., **usual: Unpack[_Usual]
) -> Result | Outline: ...
def build(
    spec: SpecLike = "linkwell.yml",
    *,
    database: Database = None,
    out: str | os.PathLike[str] | None = None,
    select: str | None = None,
    full_refresh: bool = False,
    retrain: bool = False,
    force: bool = False,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> Result | Outline:
    """Link the spec's sources, and publish the result in the spec's schema.

    Only what has changed since the last build is redone, with that build's fit.

    Args:
        spec: A file, a mapping or a `Spec`.
        database: Takes the place of the spec's. With neither, the result is only in memory.
        out: A folder to export the tables into.
        select: `STAGE+` redoes a stage and all after it. `STAGE` redoes it, publishes nothing,
            and returns an `Outline`.
        full_refresh: Redo every stage for all records, still with the stored fit.
        retrain: Make a new fit.
        force: Go on where a guard would stop.
        dry_run: Change nothing, and return an `Outline` of what would run.
        progress: Is told the name of each step.
    """
    spec = load_spec(spec)
    database = database_of(spec, database)
    is_one_off = is_in_memory(database)
    if is_one_off or (dry_run and is_new_file(database)):
        database = _in_memory()
    if out is not None and not dry_run:
        Path(out).mkdir(parents=True, exist_ok=True)  # A bad folder should fail before the work.
        check_folder(spec, Path(out))
    options = Options(select, full_refresh, retrain, force, dry_run, is_one_off)
    with connect(database, spec.target_schema) as warehouse:
        summary = run_pipeline(spec, warehouse, progress, options)
        if isinstance(summary, Outline):
            return summary
        if not is_one_off:
            summary.notes += refresh_functions(warehouse)
        result = Result(spec, database, summary)
    result.hold_if_small()
    if out is not None:
        (Result.export if is_one_off else export_once)(result, Path(out))
    return result


def _in_memory() -> Database:
    """Return an open connection, which the result can be read through after the build."""
    import duckdb

    return duckdb.connect().execute("set enable_progress_bar = false")
