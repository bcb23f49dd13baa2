"""A source's columns, with the rows in an order that depends only on their content."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linkwell.files.values import as_text, constant, integers, texts

SAMPLE_SIZE = 300
_HASHED_BYTES = 512
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_WORD = re.compile(r"[^\W_]+")
_PLACEHOLDERS = frozenset(["", "-", "--", "?", "n/a", "na", "nan", "null", "none", "unknown"])


def words(text: str) -> list[str]:
    """Return the words in lower case, without accents.

    >>> words("Große Bäckerei-Café 2")
    ['grosse', 'baeckerei', 'cafe', '2']
    """
    text = text.casefold()
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_UMLAUTS)
        text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return _WORD.findall(text)


@dataclass(eq=False)
class Column:
    """One column of one source, or several joined into one."""

    source: str
    name: str
    values: pa.Array = field(repr=False)
    role: str = "text"
    """What it holds: one of `roles.ROLES`."""
    is_named: bool = False
    """Whether its name gave the role, and its values only confirmed it."""
    parts: Sequence["Column"] = ()
    separator: str = " "

    def __str__(self) -> str:
        return f"{self.source}.{self.name}"

    @cached_property
    def header(self) -> list[str]:
        """The words of its name."""
        return words(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", self.name))

    @cached_property
    def sample(self) -> list[str]:
        """Some of its values, none of them missing."""
        enough = self.values[: 20 * SAMPLE_SIZE]
        if len(enough) - enough.null_count < SAMPLE_SIZE:
            enough = self.values
        values = map(str.strip, enough.drop_null()[:SAMPLE_SIZE].to_pylist())
        narrow = (unicodedata.normalize("NFKC", text[:300]) for text in values)
        return [text for text in narrow if text.lower() not in _PLACEHOLDERS]

    @cached_property
    def sample_words(self) -> list[list[str]]:
        return [words(text) for text in self.sample]

    @cached_property
    def vocabulary(self) -> Counter[str]:
        return Counter(word for value in self.sample_words for word in value)

    @property
    def filled(self) -> float:
        """The share of rows that have a value."""
        return 1 - float(self.values.null_count) / len(self.values) if len(self.values) else 0

    @cached_property
    def variety(self) -> float:
        """The share of the sample's values that are distinct."""
        return len(set(self.sample)) / max(len(self.sample), 1)

    @cached_property
    def distinct(self) -> int:
        return len(self.values.drop_null().unique())

    @property
    def never_repeats(self) -> bool:
        return self.variety == 1 and self.distinct == len(self.values) - self.values.null_count

    @property
    def mean_words(self) -> float:
        return self.vocabulary.total() / max(len(self.sample), 1)

    @cached_property
    def has_letters(self) -> bool:
        return self.share(r".*[^\W\d_].*") > 0.3

    def share(self, pattern: str) -> float:
        """Return the share of values that match the pattern as a whole, in any case."""
        matches = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch
        return sum(map(bool, map(matches, self.sample))) / max(len(self.sample), 1)

    @cached_property
    def folded(self) -> pa.Array:
        return _folded(self.values)

    def at(self, rows: Sequence[int]) -> list[str]:
        """Return the folded values of some rows."""
        return list(_folded(self.values.take(integers(rows))).to_pylist())

    def rows_of(self, values: Sequence[str]) -> dict[str, list[int]]:
        """Return the rows in which each of these folded values stands."""
        wanted = texts(values).drop_null().cast(pa.large_string())
        rows = pc.indices_nonzero(pc.is_in(self.folded, wanted))[: 100 * SAMPLE_SIZE]
        found = defaultdict(list)
        for row, value in zip(rows.to_pylist(), self.folded.take(rows).to_pylist(), strict=True):
            found[value].append(row)
        return dict(found)

    def first_rows(self, count: int) -> list[int]:
        """Return the first rows that have a value."""
        return list(pc.indices_nonzero(pc.binary_length(self.folded))[:count].to_pylist())


def joined(parts: Sequence[Column], role: str, separator: str = " ") -> Column:
    """Return the column that some columns of one source make together."""
    pieces = [*(part.values for part in parts), constant(separator).cast(pa.large_string())]
    glued = pc.binary_join_element_wise(*pieces, null_handling="replace")
    values = as_text(pc.utf8_trim(glued, separator)).cast(pa.large_string()).combine_chunks()
    name = " + ".join(part.name for part in parts)
    return Column(parts[0].source, name, values, role, True, parts, separator)


def columns_of(source: str, table: pa.Table) -> list[Column]:
    """Return a table's text columns, shuffled by content, so that the first rows are a sample."""
    arrays = [column.cast(pa.large_string()).combine_chunks() for column in table.columns]
    hashes = np.zeros(table.num_rows, np.uint64)
    for array in arrays:
        _mix_in(hashes, array)
    order = integers(np.argsort(hashes))
    return [
        Column(source, name, array.take(order))
        for name, array in zip(table.column_names, arrays, strict=True)
    ]


def _folded(values: pa.Array) -> pa.Array:
    """Return every value in lower case, without ASCII spaces and punctuation; empty if missing."""
    offsets, data = _buffers(pc.utf8_lower(values))
    is_kept = (data >= 128) | (data - ord("a") < 26) | (data - ord("0") < 10)
    dropped_before = np.searchsorted(np.flatnonzero(~is_kept), offsets)
    buffers = pa.py_buffer(offsets - dropped_before), pa.py_buffer(data[is_kept])
    return pa.LargeStringArray.from_buffers(len(values), *buffers)


def _buffers(array: pa.Array) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    if not len(array):
        return np.zeros(1, np.int64), np.zeros(0, np.uint8)
    _, offsets, data = array.buffers()
    return (
        np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset),
        np.frombuffer(data or b"", np.uint8),
    )


def _mix_in(hashes: NDArray[np.uint64], array: pa.Array) -> None:
    """Hash each text into its row's hash, eight bytes at a time."""
    offsets, data = _buffers(array)
    padded = np.concatenate([data, np.zeros(8, np.uint8)])
    eights = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
    starts, lengths = offsets[:-1], np.diff(offsets)
    hashes += lengths.astype(np.uint64)
    hashes *= _MULTIPLIER
    rows = np.flatnonzero(lengths)
    for done in range(0, min(lengths.max(initial=0), _HASHED_BYTES), 8):
        left = lengths[rows] - done
        beyond_end = (8 * np.maximum(8 - left, 0)).astype(np.uint64)
        mixed = (hashes[rows] ^ (eights[starts[rows] + done] << beyond_end)) * _MULTIPLIER
        hashes[rows] = mixed ^ (mixed >> np.uint64(29))
        rows = rows[left > 8]
