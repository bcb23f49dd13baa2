"""Typed values as text.

pyarrow imports pandas, where it is installed, on the first Python value that it converts. That
takes longer than most files do, so arrays and constants are built from bytes here.
"""

import datetime
import json
import math
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

LIST_SEPARATOR = " || "


def texts(values: Iterable[str]) -> pa.Array:
    """Return the strings as an array, with null for an empty one."""
    encoded = [value.encode(errors="replace") for value in values]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    valid = np.packbits(lengths > 0, bitorder="little")
    buffers = (valid, np.concatenate([[0], lengths.cumsum()]), b"".join(encoded))
    array = pa.Array.from_buffers(pa.large_string(), len(encoded), [*map(pa.py_buffer, buffers)])
    return array.cast(pa.string())


def integers(values: ArrayLike) -> pa.Array:
    """Return the numbers as an array."""
    numbers = np.ascontiguousarray(values, np.int64)
    return pa.Array.from_buffers(pa.int64(), len(numbers), [None, pa.py_buffer(numbers)])


def row_numbers(count: int) -> pa.Array:
    """Return the numbers from 1 as text."""
    return pa.arange(1, count + 1).cast(pa.string())


def constant(text: str) -> pa.Scalar:
    """Return a string that compute functions can take."""
    return pc.utf8_slice_codeunits(texts([" " + text]), 1)[0]


def as_text(column: pa.ChunkedArray | pa.Array) -> pa.ChunkedArray:
    """Return a column of any type as text, without NUL characters, and with null for empty."""
    text = _cast(pa.chunked_array([column]) if isinstance(column, pa.Array) else column)
    if any(b"\0" in chunk.buffers()[2].to_pybytes() for chunk in text.chunks if len(chunk)):
        text = pc.replace_substring(text, "\0", "")
    if pc.min(pc.binary_length(text)).as_py() == 0:
        text = _null_where(pc.equal(text, constant("")), text)
    return text


def value_as_text(value: Any) -> str:
    """Return one value as a person would type it.

    >>> [value_as_text(v) for v in (1067.0, 1e21, math.nan, [1, "a"])]
    ['1067', '1000000000000000000000', '', '1 || a']
    """
    match value:
        case str():
            return value.replace("\0", "")
        case None:
            return ""
        case bool() | np.bool_():
            return str(value).lower()
        case float() | np.floating() | Decimal():
            return "" if math.isnan(value) else _without_exponent(str(value).removesuffix(".0"))
        case datetime.datetime():
            return str(value.replace(tzinfo=None)).removesuffix(" 00:00:00")
        case bytes():
            return value.decode() if _is_text(value) else value.hex()
        case Mapping():
            return json.dumps(
                {str(k): v for k, v in value.items()}, default=str, ensure_ascii=False
            )
        case list() | tuple() | np.ndarray():
            return LIST_SEPARATOR.join(filter(None, map(value_as_text, value)))
        case set() | frozenset():
            return value_as_text(sorted(map(value_as_text, value)))
        case _:
            return str(value).replace("\0", "")


def composed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return text with each accent as one character with its letter, as most systems store it."""
    # Nothing below U+0300, whose first byte is 0xCC, changes. Arrow's own NFC decomposed the text
    # up to version 25.
    data = (np.frombuffer(chunk.buffers()[2], np.uint8) for chunk in text.chunks if len(chunk))
    if all(codes.max(initial=0) < 0xCC for codes in data):
        return text
    return _each(text, lambda value: unicodedata.normalize("NFC", value or ""))


def padded(schema: pa.Schema) -> list[str]:
    """Return the columns to whose values a database adds zeros, as in 2.0, when it makes text."""
    return [f.name for f in schema if pa.types.is_floating(f.type) or pa.types.is_timestamp(f.type)]


def without_midnight(times: pa.ChunkedArray) -> pa.ChunkedArray:
    """Return dates that were stored as times, as dates."""
    return pc.replace_substring_regex(times, r"^(\d{4}-\d\d-\d\d) 00:00:00$", r"\1")


def _cast(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kind, types = column.type, pa.types
    if types.is_dictionary(kind):
        decoded = [
            _cast(pa.chunked_array([chunk.dictionary])).take(chunk.indices).combine_chunks()
            for chunk in column.chunks
        ]
        return pa.chunked_array(decoded, pa.string())
    if types.is_floating(kind) or types.is_decimal(kind):
        text = column.cast(pa.string())
        text = _null_where(pc.match_substring(text, "nan"), text)
        has_exponent = pc.any(pc.match_substring(text, "e", ignore_case=True)).as_py()
        return _each(text, lambda v: _without_exponent(v or "")) if has_exponent else text
    if types.is_timestamp(kind):
        text = (pc.local_timestamp(column) if kind.tz else column).cast(pa.string())
        return without_midnight(pc.replace_substring_regex(text, r"\.0+$", ""))
    if kind == pa.list_(pa.string()) and not pc.list_flatten(column).null_count:
        return pc.binary_join(column, constant(LIST_SEPARATOR))
    is_string = kind in (pa.string(), pa.large_string(), pa.string_view())
    if is_string or types.is_integer(kind) or types.is_boolean(kind) or types.is_date(kind):
        return column.cast(pa.string())
    return _each(column, value_as_text)


def _each(column: pa.ChunkedArray, convert: Callable[[Any], str]) -> pa.ChunkedArray:
    chunks = [texts(map(convert, chunk.to_pylist())) for chunk in column.chunks]
    return pa.chunked_array(chunks, pa.string())


def _null_where(condition: pa.ChunkedArray, text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(condition, pa.nulls(1, pa.string())[0], text)


def _without_exponent(number: str) -> str:
    return format(Decimal(number), "f") if "e" in number.lower() else number


def _is_text(data: bytes) -> bool:
    return (
        data.decode(errors="replace").isprintable()
        and data.decode(errors="ignore").encode() == data
    )
