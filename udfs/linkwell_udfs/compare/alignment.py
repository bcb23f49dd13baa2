"""Pair off the words of two values, and describe what agrees and what is left over."""

from typing import NamedTuple

import numpy as np

from linkwell_udfs.arrays import Features, Floats, Rows, Text
from linkwell_udfs.compare.frequencies import Bits, combine
from linkwell_udfs.compare.spelling import (
    NICKNAME,
    PREFIX,
    SKELETON,
    shared_prefix,
    spelling_similarity,
    typing_errors,
)
from linkwell_udfs.compare.words import FILLER, MOST_WORDS, SIBLING, Words, fetch_ahead, words_of
from linkwell_udfs.jit import leaf, prefetch
from linkwell_udfs.levenshtein import Scratch, scratch_for
from linkwell_udfs.lookup import HashIndex, place_of
from linkwell_udfs.strings import string_at


class _Places(NamedTuple):
    """The column of each feature."""

    similarity: int  # the share of both values' weight that is paired off
    evidence: int  # the bits that they share
    containment: int  # that share for the value that is better covered
    edit: int  # one minus the edit distance per letter
    rarity: int  # the bits of the commoner whole value
    first_word: int  # how well the first words are paired off
    least_exact: int  # the weakest pair of words
    variant: int  # the bits of an inexact pair's rarer word: high for a slip, low for another word
    numbers: int  # 1 they agree, 0 there are none, -1 only one value has some, -2 they differ
    siblings: int  # words left over that mark a sibling
    less_left: int  # the bits left over in one value
    more_left: int  # and in the other
    rarest_left: int
    commonest_left: int
    words_left: int
    places_left: int  # words left over that name either record's place
    cut_at: int  # the length of one value, where it is the start of the other


FEATURES = _Places._fields
_AT = _Places(*range(len(FEATURES)))
_MOST_LETTERS = 400
_SHORTEST_LIMIT = 18


class WeighedWords(NamedTuple):
    words: Words
    word_bits: Bits
    value_bits: Bits
    nicknames: HashIndex


class _Side(NamedTuple):
    """The words of one value, each with how well it is paired off and what that is worth."""

    words: Rows
    match: Floats
    bits: Floats


def align(field: WeighedWords, a: Rows, b: Rows, places: Words, near: Rows) -> Features:
    """Return `FEATURES` for pairs of values. `near` has two values of `places` for each, or -1."""
    features = np.empty((len(a), len(FEATURES)), np.float32)
    work = np.empty((4, MOST_WORDS))
    longest = max(_MOST_LETTERS, int(np.diff(field.words.vocabulary.starts).max(initial=0)))
    _align(field, a, b, places, near, work, scratch_for(longest), features)
    return features


@leaf
def _align(
    field: WeighedWords,
    a: Rows,
    b: Rows,
    places: Words,
    near: Rows,
    work: Floats,
    scratch: Scratch,
    features: Features,
) -> None:
    words = field.words
    for pair in range(len(a)):
        for values in (a, b):
            prefetch(field.value_bits, fetch_ahead(words, values, pair)[0])
        out = features[pair]
        left = _Side(words_of(words, a[pair]), work[0], work[1])
        right = _Side(words_of(words, b[pair]), work[2], work[3])
        one = string_at(words.letters, a[pair])[:_MOST_LETTERS]
        other = string_at(words.letters, b[pair])[:_MOST_LETTERS]
        errors = typing_errors(one, other, scratch)
        _start(field, left, errors == 0)
        _start(field, right, errors == 0)
        out[_AT.variant] = np.nan
        if errors:
            _pair_equal(words, left, right)
            _pair_joined(words, left, right)
            _pair_joined(words, right, left)
            out[_AT.variant] = _pair_similar(field, left, right, scratch)
        shorter = min(len(one), len(other))
        out[_AT.cut_at] = shorter if errors and shared_prefix(one, other) == shorter else 0
        if out[_AT.cut_at] >= _SHORTEST_LIMIT:
            is_left = len(one) == shorter
            _forgive_cut(left if is_left else right, right if is_left else left)
        _describe(words, left, right, places, near[pair], out)

        rarity = min(field.value_bits[a[pair]], field.value_bits[b[pair]])
        # Words that travel together say less than their sum, as the whole value's count shows.
        out[_AT.evidence] -= 0.75 * max(0.0, out[_AT.evidence] - rarity)
        out[_AT.edit] = 1 - errors / max(len(one), len(other), 1)
        out[_AT.rarity] = rarity


@leaf
def _start(field: WeighedWords, side: _Side, is_equal: bool) -> None:
    for i, word in enumerate(side.words):
        side.match[i] = is_equal
        side.bits[i] = 0.1 if field.words.roles[word] == FILLER else field.word_bits[word]


@leaf
def _pair(left: _Side, i: int, right: _Side, j: int, similarity: float) -> None:
    left.match[i] = right.match[j] = similarity
    left.bits[i] = right.bits[j] = min(left.bits[i], right.bits[j])


@leaf
def _pair_equal(words: Words, left: _Side, right: _Side) -> None:
    for i, one in enumerate(left.words):
        for j, other in enumerate(right.words):
            same = one == other or 0 <= words.numbers[one] == words.numbers[other]
            if same and not right.match[j]:
                _pair(left, i, right, j, 1.0)
                break


@leaf
def _pair_joined(words: Words, whole: _Side, parts: _Side) -> None:
    """Pair a word with several that it joins (MASCH BAU, MASCHINENBAU) or is the acronym of."""
    for i in range(len(whole.words)):
        word = string_at(words.vocabulary, whole.words[i])
        for first in range(len(parts.words) - 1):
            if whole.match[i] or parts.match[first]:
                continue
            head = string_at(words.vocabulary, parts.words[first])
            if not len(head) or len(word) < 2 or head[0] != word[0]:
                continue
            tail = string_at(words.vocabulary, parts.words[first + 1])
            gap = len(word) - len(head) - len(tail)
            if gap >= 0 and not parts.match[first + 1] and _joins(word, head, tail):
                end, similarity = first + 2, PREFIX if gap else 1.0
            else:
                end, similarity = _acronym_end(words, whole.words[i], parts, first), SKELETON
            if end > first:
                whole.match[i] = similarity
                parts.match[first:end] = similarity
                parts.bits[first:end] = whole.bits[i] / (end - first)


@leaf
def _joins(word: Text, head: Text, tail: Text) -> bool:
    """Whether a word starts with `head`, and goes on with `tail`. Either may be abbreviated."""
    if shared_prefix(head, word) < len(head):
        return False
    last = len(word) - len(tail)
    for start in range(last if len(tail) < 3 else len(head), last + 1):
        if shared_prefix(tail, word[start:]) == len(tail):
            return True
    return False


@leaf
def _forgive_cut(cut: _Side, whole: _Side) -> None:
    """Where a value ends inside a word, a field's limit has cut it, and the rest says little."""
    count = len(cut.words)
    if 0 < cut.match[count - 1] < 1:
        for place in range(count, len(whole.words)):
            whole.bits[place] *= 1 if whole.match[place] else 0.15


@leaf
def _acronym_end(words: Words, acronym: int, parts: _Side, first: int) -> int:
    letters = string_at(words.vocabulary, acronym)
    found = 0
    for place in range(first, len(parts.words)):
        word = string_at(words.vocabulary, parts.words[place])
        if len(word) and word[0] == letters[found] and not parts.match[place]:
            found += 1
            if found == len(letters):
                return place + 1
        elif words.roles[parts.words[place]] != FILLER:
            break
    return -1


@leaf
def _pair_similar(field: WeighedWords, left: _Side, right: _Side, scratch: Scratch) -> float:
    """Pair each word that is left with the most similar one. Return the feature `variant`."""
    words, variant = field.words, np.nan
    for i, one in enumerate(left.words):
        best, partner = 0.0, -1
        for j, other in enumerate(right.words):
            if (
                left.match[i]
                or right.match[j]
                or min(words.numbers[one], words.numbers[other]) >= 0
            ):
                continue
            similarity = spelling_similarity(
                string_at(words.vocabulary, one), string_at(words.vocabulary, other), scratch
            )
            if place_of(field.nicknames, combine(words.hashes[one], words.hashes[other])) >= 0:
                similarity = max(similarity, NICKNAME)
            if similarity > best:
                best, partner = similarity, j
        if partner >= 0:
            variant = np.fmin(variant, max(left.bits[i], right.bits[partner]))
            _pair(left, i, right, partner, best)
    return variant


@leaf
def _describe(
    words: Words, left: _Side, right: _Side, places: Words, near: Rows, out: Features
) -> None:
    out[_AT.least_exact] = 1
    out[_AT.siblings] = out[_AT.words_left] = out[_AT.places_left] = 0
    out[_AT.rarest_left] = out[_AT.commonest_left] = np.nan
    shared_a, total_a, left_a, numbers_a = _tally(words, left, places, near, out)
    shared_b, total_b, left_b, numbers_b = _tally(words, right, places, near, out)
    out[_AT.similarity] = (shared_a + shared_b) / (total_a + total_b)
    out[_AT.evidence] = min(shared_a, shared_b)
    out[_AT.containment] = max(shared_a / total_a, shared_b / total_b)
    out[_AT.first_word] = (left.match[0] + right.match[0]) / 2
    unpaired = (numbers_a < 0) + (numbers_b < 0)
    out[_AT.numbers] = -unpaired if unpaired else numbers_a
    out[_AT.less_left], out[_AT.more_left] = min(left_a, left_b), max(left_a, left_b)


@leaf
def _tally(
    words: Words, side: _Side, places: Words, near: Rows, out: Features
) -> tuple[float, float, float, int]:
    """Return one value's shared, total and left-over bits, and whether its numbers are paired."""
    shared, total, left_over, numbers = 0.0, 1e-9, 0.0, 0
    for i, word in enumerate(side.words):
        bits, match = side.bits[i], side.match[i]
        if words.numbers[word] >= 0 and numbers >= 0:
            numbers = 1 if match else -1
        if match:
            shared += bits * match
            out[_AT.least_exact] = min(out[_AT.least_exact], match)
        elif _is_place(words.hashes[word], places, near):
            bits *= 0.2
            out[_AT.places_left] += 1
        elif words.roles[word] != FILLER:
            left_over += bits
            out[_AT.siblings] += words.roles[word] == SIBLING
            out[_AT.rarest_left] = np.fmax(out[_AT.rarest_left], bits)
            out[_AT.commonest_left] = np.fmin(out[_AT.commonest_left], bits)
            out[_AT.words_left] += 1
        total += bits
    return shared, total, left_over, numbers


@leaf
def _is_place(word_hash: int, places: Words, near: Rows) -> bool:
    for value in near:
        if value >= 0:
            for word in words_of(places, value):
                if places.hashes[word] == word_hash:
                    return True
    return False
