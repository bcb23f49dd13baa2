"""Distinct values, split into words once, with what is known about each word."""

import csv
import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwell_udfs.arrays import Integers, Rows
from linkwell_udfs.compare.frequencies import combine, hash_strings
from linkwell_udfs.jit import inlined, prefetch
from linkwell_udfs.lookup import HashIndex, index_hashes
from linkwell_udfs.strings import Strings, to_strings

MOST_WORDS = 48
"""Words beyond these are compared only as part of the whole value."""
PLAIN, FILLER, SIBLING = 0, 1, 2


class Words(NamedTuple):
    """Value `i` has the words `words[starts[i] : starts[i + 1]]`, which index the rest."""

    letters: Strings
    """Each value without its spaces."""
    starts: Integers
    words: Rows
    vocabulary: Strings
    hashes: Integers
    numbers: Integers
    """What a word counts (2, II and SECOND alike), or -1."""
    roles: Integers


def split_words(values: pa.Array) -> Words:
    """Prepare cleaned values, whose words are separated by single spaces."""
    lists = pc.split_pattern(values, " ")
    encoded = pc.dictionary_encode(lists.flatten())
    vocabulary = to_strings(encoded.dictionary)
    known = _known_words()
    places = pc.index_in(encoded.dictionary, known["word"].cast(encoded.dictionary.type))
    digits = pc.extract_regex(encoded.dictionary, r"^(?P<n>[0-9]{1,15})(?:ST|ND|RD|TH|TE)?$")
    numbers = pc.coalesce(
        pc.struct_field(digits, "n").cast(pa.int64()), known["number"].take(places)
    )
    return Words(
        to_strings(pc.replace_substring(values, " ", "")),
        np.array(lists.offsets, np.int64),
        np.array(encoded.indices, np.int32),
        vocabulary,
        hash_strings(vocabulary),
        np.array(numbers.fill_null(-1), np.int64),
        np.array(known["role"].take(places).fill_null(PLAIN), np.int64),
    )


@inlined
def words_of(words: Words, value: int) -> Rows:
    """Return the words of one value."""
    return words.words[words.starts[value] : words.starts[value + 1]][:MOST_WORDS]


@inlined
def fetch_ahead(words: Words, values: Rows, place: int) -> tuple[int, int]:
    """Start to load where a `far` value is, and what a `near` one holds. Return those two."""
    far, near = values[min(place + 8, len(values) - 1)], values[min(place + 4, len(values) - 1)]
    prefetch(words.starts, far)
    prefetch(words.letters.starts, far)
    prefetch(words.words, words.starts[near])
    for line in range(3):
        prefetch(words.letters.characters, words.letters.starts[near] + 16 * line)
    return far, near


@cache
def nicknames() -> HashIndex:
    """Index `combine` of the hashes of each given name and its nickname, both ways round."""
    rows = _data("nicknames")
    names, short = (
        hash_strings(to_strings(pa.array([row[key] for row in rows], pa.string()))).tolist()
        for key in ("name", "nickname")
    )
    pairs = [*map(combine, names, short), *map(combine, short, names)]
    return index_hashes(np.unique(np.array(pairs, np.int64)))


@cache
def _known_words() -> pa.Table:
    roles = {"": PLAIN, "filler": FILLER, "sibling": SIBLING}
    known = [
        {"word": word, "role": roles[row["role"]], "number": int(row["number"] or -1)}
        for row in _data("words")
        for word in re.split(" +", row["words"])
    ]
    return pa.Table.from_pylist(known)


def _data(name: str) -> list[dict[str, str]]:
    with (files("linkwell_udfs") / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))
