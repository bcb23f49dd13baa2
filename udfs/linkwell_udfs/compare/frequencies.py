"""How many records hold each term: a value, a word, a word's stem, or a pair of stems."""

import zlib
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from linkwell_udfs.arrays import Floats, Integers
from linkwell_udfs.jit import kernel, leaf
from linkwell_udfs.lookup import HashIndex, find, index_hashes
from linkwell_udfs.strings import Strings, string_at

Bits = NDArray[np.float32]
"""The information in agreeing on a term: minus the binary logarithm of its share of records."""

WHOLE = 1 << 30
# A few records say little about how common a term is, so each field counts as having this many.
_LEAST_RECORDS = 500


class Frequencies(NamedTuple):
    """The counts of all terms that occur more than once. Any other counts as occurring once."""

    terms: HashIndex
    counts: Floats
    """In the order of the terms, and last the 1 of any other."""


class Scale(NamedTuple):
    """The frequencies of one sort of term in one field."""

    frequencies: Frequencies
    salt: int
    records: float


def salt_of(name: str) -> int:
    """Return what keeps the terms of one sort and field apart from all others."""
    return zlib.crc32(name.encode())


def tally(name: str, hashes: Integers, counts: Integers, records: int) -> pa.Table:
    """Return the stored form of a scale: its repeated terms, and its total under the term 0."""
    # Sorting the repeats is several times as quick as summing in an order.
    terms = _salted(hashes, salt_of(name)).repeat(counts)
    terms.sort()
    distinct, further = np.unique(terms[1:][terms[1:] == terms[:-1]], return_counts=True)
    total = _salted(np.zeros(1, np.int64), salt_of(name))
    return pa.table(
        {"term": np.append(distinct, total), "records": np.append(further + 1, records)}
    )


def from_table(table: pa.Table) -> Frequencies:
    """Index the stored form."""
    terms, order = np.unique(table["term"].to_numpy(), return_index=True)
    return Frequencies(index_hashes(terms), np.append(table["records"].to_numpy()[order], 1.0))


def scale_of(frequencies: Frequencies, name: str) -> Scale:
    """Return the scale that was tallied under `name`."""
    salt = salt_of(name)
    (records,) = _count(frequencies, np.zeros(1, np.int64), salt)
    return Scale(frequencies, salt, max(float(records), _LEAST_RECORDS))


def weigh(scale: Scale, hashes: Integers) -> Bits:
    """Return the information in each term."""
    counts = _count(scale.frequencies, hashes, scale.salt)
    return np.maximum(0.1, np.log2(scale.records / counts)).astype(np.float32)


def hash_strings(strings: Strings, letters: int = WHOLE) -> Integers:
    """Hash each string's first letters, in the same way on every machine."""
    hashes = np.empty(len(strings.starts) - 1, np.int64)
    _hash_strings(strings, letters, hashes)
    return hashes


@leaf
def combine(first: int, second: int) -> int:
    """Mix two numbers, in order, into a 63-bit hash. The constants are SplitMix64's."""
    mixed = np.uint64(first) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(second)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((mixed ^ (mixed >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


def _count(frequencies: Frequencies, hashes: Integers, salt: int) -> Floats:
    return frequencies.counts.take(find(frequencies.terms, _salted(hashes, salt)))


@kernel
def _salted(hashes: Integers, salt: int) -> Integers:
    terms = np.empty(len(hashes), np.int64)
    for place in range(len(terms)):
        terms[place] = combine(hashes[place], salt)
    return terms


@leaf
def _hash_strings(strings: Strings, letters: int, hashes: Integers) -> None:
    for row in range(len(hashes)):
        mixed = 1
        for character in string_at(strings, row)[:letters]:
            mixed = combine(mixed, int(character))
        hashes[row] = mixed
