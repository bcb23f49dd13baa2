"""The one writer. A file appears whole or not at all."""

import gzip
import os
import re
import shutil
import uuid
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from linkwell.errors import LinkwellError
from linkwell.files.paths import PARQUET, is_in_glob
from linkwell.files.values import as_text, constant, texts
from linkwell.files.xlsx import write_xlsx
from linkwell.parallel import in_parallel

_FORMULA = r"^\s*[-=+@]"
_NUMBER_OR_PHONE = r"^\s*[-+][-\d\s.,()/]*(\d[eE][-+]?\d+)?$"
_CALLS_OUT = r"[(|!]"
"""A formula needs one of these to call a function or a program, or to read another file."""

_UNWRITTEN = (".xls", ".xlsm", ".xlsb", ".ods", ".json", ".jsonl", ".ndjson", ".zip")


def write(
    path: str | os.PathLike[str],
    schema: pa.Schema,
    batches: Iterable[pa.Table],
    ids: Collection[str] = (),
) -> None:
    """Stream batches into a file, in the format that its suffix names, or else as CSV.

    `ids` names the columns that hold record IDs, beside `id` and those that end in `_id`.
    """
    path = Path(path).expanduser()
    name = path.name.lower()
    if name.endswith(_UNWRITTEN):
        raise LinkwellError(f"Cannot write {path}. End its name in .csv, .tsv, .xlsx or .parquet.")
    with _writing(path) as file:
        if name.endswith(PARQUET):
            from pyarrow.parquet import ParquetWriter

            with ParquetWriter(file, schema) as writer:
                for batch in batches:
                    writer.write(batch)
        elif name.endswith(".xlsx"):
            write_xlsx(file, schema.names, batches, str(path))
        elif name.endswith(".gz"):
            with gzip.GzipFile("", "wb", 1, file, mtime=0) as packed:
                write_csv(packed, name.removesuffix(".gz"), schema.names, batches, ids)
        else:
            write_csv(file, name, schema.names, batches, ids)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write a text as UTF-8."""
    with _writing(Path(path).expanduser()) as file:
        file.write(text.encode())


def check_outputs(outputs: Iterable[Any], *, inputs: Iterable[Any]) -> None:
    """Refuse to write a file over an input, or over another output."""
    paths = [path for path in inputs if isinstance(path, str | os.PathLike)]
    taken = set(map(_place, paths))
    for path in filter(None, outputs):
        for pattern in paths:
            if is_in_glob(_place(path), pattern):
                raise LinkwellError(f"{path} is among the inputs {pattern}. Write somewhere else.")
        if _place(path) in taken:
            raise LinkwellError(f"{path} is also an input or another output. Write to a new file.")
        if _place(path).is_dir():
            raise LinkwellError(f"{path} is a folder. Give the name of a file.")
        taken.add(_place(path))


def _place(path: str | os.PathLike[str]) -> Path:
    """Return the file that a path means, even one that names a sheet of it."""
    name = re.sub(r"(?i)(\.xlsx)#.*", r"\1", os.fspath(path))
    return Path(os.path.realpath(Path(name).expanduser()))


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    try:
        # A pipe or device, such as /dev/stdout, must stay what it is.
        is_special = path.exists() and not path.is_file()
        with path.open("wb") if is_special else _replacing(path) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LinkwellError(f"Cannot write {path}: {error.strerror or error}.") from error


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a draft that takes the place of `path` if nothing goes wrong."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".linkwell-{uuid.uuid4().hex}")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_csv(
    file: Any, name: str, names: list[str], batches: Iterable[pa.Table], ids: Collection[str]
) -> None:
    """Write batches to an open file, with tabs between the values if its `name` ends in .tsv."""
    options = pyarrow.csv.WriteOptions(
        include_header=False, delimiter="\t" if name.endswith(".tsv") else ",", batch_size=8192
    )
    is_id = [n in ids or n.strip().lower() == "id" or n.lower().endswith("_id") for n in names]
    header = _defused(pa.chunked_array([texts(names)]), is_id=False).to_pylist()
    file.write((options.delimiter.join(map(_header_cell, header)) + "\n").encode())

    def lines(batch: pa.Table) -> pa.Buffer:
        columns = list(map(_csv_column, batch.columns, is_id))
        if len(columns) == 1:
            # A lone null would be an empty line, which readers skip.
            columns = [pc.coalesce(columns[0].cast(pa.string()), constant(""))]
        text = pa.BufferOutputStream()
        pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), text, options)
        return text.getvalue()

    for text in in_parallel(lines, batches):
        file.write(text)


def _header_cell(name: str | None) -> str:
    # Excel takes a file that starts with a bare ID for another format.
    is_bare = name and name.isidentifier() and not name.startswith("ID")
    return str(name) if is_bare else '"' + (name or "").replace('"', '""') + '"'


def _csv_column(column: pa.ChunkedArray | pa.Array, is_id: bool) -> pa.ChunkedArray:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return column
    return _defused(as_text(column), is_id)


def _defused(text: pa.ChunkedArray, is_id: bool) -> pa.ChunkedArray:
    """Put an apostrophe before each value that a spreadsheet would take for a formula."""
    # Few columns have a value that starts so, and patterns are slow.
    first = pc.unique(pc.utf8_slice_codeunits(text, 0, 1))
    if not pc.any(pc.match_substring_regex(first, r"[-=+@\s]")).as_py():
        return text
    is_number = pc.match_substring_regex(text, _NUMBER_OR_PHONE)
    is_formula = pc.and_not(pc.match_substring_regex(text, _FORMULA), is_number)
    if is_id:
        is_formula = pc.and_(is_formula, pc.match_substring_regex(text, _CALLS_OUT))
    return pc.if_else(is_formula, pc.utf8_replace_slice(text, 0, 0, "'"), text)
