"""Link files or frames without a spec."""

import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from linkwell import files, inference
from linkwell.api.build import build
from linkwell.api.init import Maps, Names, listed, saved_database
from linkwell.cleaning.doubts import advising_options
from linkwell.errors import LinkwellError
from linkwell.result import Result
from linkwell.run import Progress
from linkwell.spec import Spec
from linkwell.stages.publish import OUTPUTS
from linkwell.warehouses import Database

_SPEC = "linkwell.yml"


def link(
    sources: inference.Inputs,
    *,
    id: Names = (),
    reference: files.Data = None,
    ignore: Names = (),
    map: Maps = (),
    decimal: Maps = (),
    date_order: Maps = (),
    labels: files.Data = None,
    database: Database = None,
    out: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
    on_inferred: Callable[[str], object] | None = None,
) -> Result:
    """Infer a spec from the sources, and link them. One source alone is de-duplicated.

    Args:
        sources: Files, frames or tables of `database`: one, a list, or a mapping from names.
        id: The column that identifies a row. The default is the row number, from 1.
        reference: A register in which each row of the sources is looked up, many to one. It may
            be the name of one of the sources.
        ignore: Columns not to compare, each as `COLUMN` or `SOURCE.COLUMN`.
        map: Columns that correspond, as `A=B` or `A=B+C`, or a column's kind, as `A=KIND`.
        decimal: `.` or `,`, for numbers that do not show it. `SOURCE=,` is for one source.
        date_order: `dmy`, `mdy` or `ymd`, in the same way.
        labels: Labelled pairs, with the columns `left_id`, `right_id` and `label`.
        database: Where to work and publish. The default is a DuckDB in memory.
        out: A folder for the tables, the spec, and each source with its matches.
        progress: Is told the name of each step.
        on_inferred: Is told what was inferred, before the linking starts.
    """
    inputs = inference.open_inputs(sources, database, reference)
    plan = inference.infer(
        inputs,
        ids=listed(id),
        ignore=listed(ignore),
        maps=listed(map),
        decimal=listed(decimal),
        date_order=listed(date_order),
    )
    folder = None if out is None else Path(out).expanduser()
    matched = {
        source.name: folder / _matched_name(source)
        for source in inputs
        if folder and not source.is_reference
    }
    if folder:
        _check_folder(folder, matched.values(), [*(source.file for source in inputs), labels])
    if on_inferred:
        on_inferred(inference.describe(plan))

    is_file = isinstance(labels, str | os.PathLike)
    truth: Any = None if labels is None else {"labels": {"file" if is_file else "data": labels}}
    spec = inference.as_spec(plan, ground_truth=truth)
    with _holding_rows(spec, inputs), advising_options(by_source=len(inputs) > 1):
        result = build(
            spec, database=database, out=folder, retrain=True, force=True, progress=progress
        )
        for name, path in matched.items():
            rows = result.matched(name)
            files.write(path, rows.schema, [rows], ids=spec.sources[name].id)
    if folder:
        truth = {"labels": inference.saved_path(Path(labels), folder)} if is_file else None
        saved = saved_database(database, folder)
        text = inference.spec_text(plan, folder, database=saved, ground_truth=truth)
        (folder / _SPEC).write_text(_sealed(text), encoding="utf-8")
    return result


@contextmanager
def _holding_rows(spec: Spec, inputs: list[inference.Input]) -> Iterator[None]:
    """Give the spec's sources the rows that have been read, so that none is read again."""
    given = {name: source.data for name, source in spec.sources.items()}
    for source in inputs:
        spec.sources[source.name].data = None if source.table else source.rows
    yield
    for name, data in given.items():
        spec.sources[name].data = data


def _matched_name(source: inference.Input) -> str:
    name = re.sub(r'[\\/:*?"<>|\0]', "_", source.name)
    return f"matched_{name}.{'xlsx' if source.file and files.is_workbook(source.file) else 'csv'}"


def _check_folder(folder: Path, matched: Iterable[Path], inputs: list[Any]) -> None:
    """Refuse to replace an input, or a spec that holds the user's work."""
    if folder.exists() and not folder.is_dir():
        raise LinkwellError(f"{folder} is a file. Give --out a folder.")
    spec = folder / _SPEC
    files.check_outputs(
        [spec, folder / "report.html", *matched, *(folder / f"{name}.csv" for name in OUTPUTS)],
        inputs=inputs,
    )
    text = spec.read_text("utf-8", errors="replace") if spec.exists() else _sealed("")
    if text != _sealed("".join(text.splitlines(keepends=True)[:-1])):
        raise LinkwellError(
            f"{spec} has been edited, and would be replaced. Run `linkwell build --spec {spec}` "
            "to use it, or give another --out."
        )


def _sealed(text: str) -> str:
    checksum = zlib.crc32(text.encode())
    return f"{text}# `link` replaces this file only while it is unedited ({checksum:08x}).\n"
