"""The company paper's four measures of two names."""

from typing import NamedTuple

import numpy as np

from linkwell_udfs.arrays import Features, Floats, Integers, Rows, Text
from linkwell_udfs.compare.frequencies import Bits, Scale, combine, hash_strings, weigh
from linkwell_udfs.compare.spelling import shared_prefix
from linkwell_udfs.compare.words import Words, fetch_ahead, words_of
from linkwell_udfs.jit import leaf, prefetch
from linkwell_udfs.levenshtein import Scratch, levenshtein, scratch_for
from linkwell_udfs.strings import string_at

MEASURES = ("levenshtein", "generalised_edit", "soft_idf", "soft_idf_pairs")

_STEM_LETTERS = 5
_MOST_LETTERS = 100
_SHORTEST_ENDING = 3
_MOST_STEMS = 8
_MOST_PAIRS = _MOST_STEMS * (_MOST_STEMS - 1) // 2


class Stems(NamedTuple):
    """The words of names, cut to their first letters."""

    words: Words
    hashes: Integers
    bits: Bits
    pair_starts: Integers
    pair_bits: Bits
    """Of the `stem_pairs` of all names."""


def stems_of(words: Words) -> Integers:
    """Return a hash of each word's stem."""
    return hash_strings(words.vocabulary, _STEM_LETTERS)


def weighed(words: Words, of_stems: Scale, of_pairs: Scale) -> Stems:
    """Look up the information in the stems of names, and in their pairs."""
    hashes = stems_of(words)
    starts, pairs = stem_pairs(words, hashes)
    return Stems(words, hashes, weigh(of_stems, hashes), starts, weigh(of_pairs, pairs))


def measure(stems: Stems, a: Rows, b: Rows) -> Features:
    """Return `MEASURES` for pairs of names, each as a similarity from 0 to 1."""
    features = np.ones((len(a), len(MEASURES)), np.float32)
    terms, bits = np.empty((2, _MOST_PAIRS), np.int64), np.empty((2, _MOST_PAIRS))
    row = np.empty(_MOST_LETTERS + 1, np.int32)
    _measure(stems, a, b, terms, bits, row, scratch_for(_MOST_LETTERS), features)
    return features


def stem_pairs(words: Words, hashes: Integers) -> tuple[Integers, Integers]:
    """Return where each name's ordered pairs of stems start, and those of all names."""
    lengths = np.minimum(np.diff(words.starts), _MOST_STEMS)
    starts = np.append(0, np.cumsum(lengths * (lengths - 1) // 2))
    terms = np.empty(starts[-1], np.int64)
    _all_pairs(words, hashes, starts, terms)
    return starts, terms


@leaf
def generalised_edit_distance(a: Text, b: Text, row: Rows) -> float:
    """Return the cost of the cheapest edits, in letters.

    An edit costs 3 at the first letter, 2 at the second and third, and 1 further on. Letters
    that one name adds at its end cost a half. An ending that both have is left as it is.
    `row` is working memory, longer than `b`.
    """
    start, ending = shared_prefix(a, b), 0
    while start + ending < min(len(a), len(b)) and a[-1 - ending] == b[-1 - ending]:
        ending += 1
    ending *= ending >= _SHORTEST_ENDING
    a, b = a[start : len(a) - ending], b[start : len(b) - ending]
    last_a, last_b = (-2, -2) if ending else (len(a) - 1, len(b) - 1)
    row[0] = 0
    for j in range(len(b)):
        row[j + 1] = row[j] + (1 if last_a == -1 else _half_steps(start + j))
    for i in range(len(a)):
        diagonal, delete = row[0], _half_steps(start + i)
        cost = row[0] = diagonal + (1 if last_b == -1 else delete)
        for j in range(len(b)):
            insert = _half_steps(start + j)
            replaced = diagonal + (a[i] != b[j]) * max(delete, insert)
            diagonal = row[j + 1]
            cheaper = min(replaced, diagonal + (1 if j == last_b else delete))
            cost = row[j + 1] = min(cheaper, cost + (1 if i == last_a else insert))
    return float(row[len(b)]) / 2


@leaf
def _half_steps(place: int) -> int:
    return 2 + 2 * (place < 3) + 2 * (place == 0)


@leaf
def _measure(
    stems: Stems,
    a: Rows,
    b: Rows,
    terms: Integers,
    bits: Floats,
    row: Rows,
    scratch: Scratch,
    features: Features,
) -> None:
    for pair in range(len(a)):
        for names in (a, b):
            far, near = fetch_ahead(stems.words, names, pair)
            prefetch(stems.pair_starts, far)
            prefetch(stems.pair_bits, stems.pair_starts[near])
        if a[pair] == b[pair]:
            continue
        one = string_at(stems.words.letters, a[pair])[:_MOST_LETTERS]
        other = string_at(stems.words.letters, b[pair])[:_MOST_LETTERS]
        longest = max(len(one), len(other), 1)
        features[pair, 0] = 1 - levenshtein(one, other, scratch) / longest
        features[pair, 1] = 1 - generalised_edit_distance(one, other, row) / (longest + 4)
        left = words_of(stems.words, a[pair])[:_MOST_STEMS]
        right = words_of(stems.words, b[pair])[:_MOST_STEMS]
        for side, words in enumerate((left, right)):
            for place, word in enumerate(words):
                terms[side, place], bits[side, place] = stems.hashes[word], stems.bits[word]
        features[pair, 2] = _cosine(terms, bits, len(left), len(right))
        counts = _pairs(left, stems.hashes, terms[0]), _pairs(right, stems.hashes, terms[1])
        for side, name in enumerate((a[pair], b[pair])):
            for place in range(counts[side]):
                bits[side, place] = stems.pair_bits[stems.pair_starts[name] + place]
        features[pair, 3] = _cosine(terms, bits, counts[0], counts[1])


@leaf
def _all_pairs(words: Words, hashes: Integers, starts: Integers, terms: Integers) -> None:
    for name in range(len(starts) - 1):
        _pairs(words_of(words, name)[:_MOST_STEMS], hashes, terms[starts[name] :])


@leaf
def _pairs(words: Rows, hashes: Integers, terms: Integers) -> int:
    count = 0
    for first in range(len(words)):
        for second in range(first + 1, len(words)):
            terms[count] = combine(hashes[words[first]], hashes[words[second]])
            count += 1
    return count


@leaf
def _cosine(terms: Integers, bits: Floats, left: int, right: int) -> float:
    """Return the cosine of two weighed bags of terms, or NaN if one is empty."""
    dot = norm_left = norm_right = 0.0
    for j in range(right):
        norm_right += bits[1, j] ** 2
    for i in range(left):
        norm_left += bits[0, i] ** 2
        for j in range(right):
            if terms[0, i] == terms[1, j]:
                dot += bits[0, i] * bits[1, j]
                terms[1, j] = -1
                break
    return float(dot / np.sqrt(norm_left * norm_right))
