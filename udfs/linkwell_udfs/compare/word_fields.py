"""Comparators for fields that are made of words: names, streets, places and free text."""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linkwell_udfs.arrays import Columns, Flags, Integers, Rows
from linkwell_udfs.compare import alignment, name_measures
from linkwell_udfs.compare.field import Comparator, best_of, spread
from linkwell_udfs.compare.frequencies import Frequencies, hash_strings, scale_of, weigh
from linkwell_udfs.compare.words import Words, nicknames, split_words
from linkwell_udfs.lookup import index_hashes
from linkwell_udfs.table import RecordTable, encode

_VERSIONS = ("without_form", "before_form", "whole")


class WordField(Comparator):
    features: ClassVar[tuple[str, ...]] = alignment.FEATURES
    place: "WordField | None" = None
    """The field whose words, when a name adds them, say where it is and not what."""

    def tallies(self) -> Iterator[pa.Table]:
        yield from super().tallies()
        yield self._tally("word", self.words.hashes, _word_uses(self.words, self._uses()))

    def weigh(self, frequencies: Frequencies) -> None:
        super().weigh(frequencies)
        word_bits = weigh(scale_of(frequencies, f"{self.spec.name}/word"), self.words.hashes)
        is_named = self.spec.kind in ("person_name", "company_name")
        short_forms = nicknames() if is_named else index_hashes(np.empty(0, np.int64))
        self._weighed = alignment.WeighedWords(self.words, word_bits, self.value_bits, short_forms)

    def _prepare(self, table: RecordTable) -> Integers:
        self.words = split_words(self.values)
        return hash_strings(self.words.letters)

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        near = np.empty((len(a), 0), np.int32)
        if self.place:
            near = np.column_stack([self.place.codes[a], self.place.codes[b]])
        places = (self.place or self).words
        matrix = alignment.align(self._weighed, self.codes[a], self.codes[b], places, near)
        return {name: matrix[:, alignment.FEATURES.index(name)] for name in self.features}


class PlaceField(WordField):
    """A street or a city. The paper compares their first six letters."""

    features = ("similarity", "evidence", "containment", "edit", "numbers")

    def _prepare(self, table: RecordTable) -> Integers:
        hashes = super()._prepare(table)
        self._openings = hash_strings(self.words.letters, 6)
        return hashes

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        same_start = self._openings[self.codes[a]] == self._openings[self.codes[b]]
        return super()._compare_rows(a, b) | {"same_start": same_start.astype(np.float32)}


class CompanyField(WordField):
    """A company's name: three versions of it, and its legal form."""

    def stem_tallies(self) -> Iterator[pa.Table]:
        """Yield the counts that only `measure` needs."""
        # The whole name has all the words of the other two versions.
        words = self._whole_words
        uses = np.bincount(self._whole[self._counted], minlength=len(self._wholes))
        stems = name_measures.stems_of(words)
        yield self._tally("stem", stems, _word_uses(words, uses))
        starts, pairs = name_measures.stem_pairs(words, stems)
        yield self._tally("pair", pairs, np.repeat(uses, np.diff(starts)))

    def weigh(self, frequencies: Frequencies) -> None:
        super().weigh(frequencies)
        scales = [scale_of(frequencies, f"{self.spec.name}/{sort}") for sort in ("stem", "pair")]
        self._scales, self._stems = scales, list[name_measures.Stems]()

    def weigh_stems(self) -> None:
        """Look up what only `measure` needs."""
        self._stems = self._stems or [
            name_measures.weighed(words, *self._scales) for words in (self.words, self._whole_words)
        ]

    def measure(self, left: Rows, right: Rows) -> Columns:
        """Return the paper's measures on each version of the most similar names of two records."""
        pairs, a, b = self._combinations(left, right)
        if self._has_aliases:
            best = best_of(pairs, self._preference(self._compare_rows(a, b)))
            pairs, a, b = pairs[best], a[best], b[best]
        stems, whole_stems = self._stems
        bare, before, whole = self.codes, self._before, self._whole
        on_bare = name_measures.measure(stems, bare[a], bare[b])
        on_before = on_bare.copy()
        goes_on = (bare[a] != before[a]) | (bare[b] != before[b])
        on_before[goes_on] = name_measures.measure(stems, before[a[goes_on]], before[b[goes_on]])
        matrices = on_bare, on_before, name_measures.measure(whole_stems, whole[a], whole[b])
        measures = {
            f"{version}_{name}": matrix[:, place]
            for version, matrix in zip(_VERSIONS, matrices, strict=True)
            for place, name in enumerate(name_measures.MEASURES)
        }
        return spread(measures, pairs, len(left))

    def _encode(self, table: RecordTable) -> tuple[pa.Array, Rows]:
        whole = table.unsorted[self.spec.column]
        bare, before = (
            pc.coalesce(table.unsorted[f"{self.spec.column}__{version}"], whole)
            for version in _VERSIONS[:2]
        )
        # Few names go on after their form, so the rest need not be looked up a second time.
        goes_on = pc.not_equal(bare, before).fill_null(False)
        values, codes = encode(
            pa.chunked_array([*bare.chunks, *before.filter(goes_on).chunks], bare.type)
        )
        bare, before = codes[: len(whole)], codes[: len(whole)].copy()
        before[goes_on.to_numpy()] = codes[len(whole) :]
        self._before = before.take(table.order)
        self._wholes, self._whole = table.encode(whole)
        return values, bare.take(table.order)

    @cached_property
    def _whole_words(self) -> Words:
        return split_words(self._wholes)

    def _variety(self) -> list[Rows]:
        return [self._whole]

    def _prepare(self, table: RecordTable) -> Integers:
        hashes = super()._prepare(table)
        self._forms = table.encode(f"{self.spec.column}__legal_form")[1]
        self._groups = table.numbers(f"{self.spec.column}__legal_group", np.float32)
        self._is_former = np.sign(table.numbers("version", np.float32))
        return hashes

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        forms, groups = (self._forms[a], self._forms[b]), (self._groups[a], self._groups[b])
        known = np.where((forms[0] | forms[1]) >= 0, np.float32(1), np.float32(np.nan))
        features = {
            **super()._compare_rows(a, b),
            "same_form": known * (forms[0] == forms[1]),
            "same_group": known * (groups[0] == groups[1]),
            "partner": known * _is_general_partner(*groups),
            "lower_group": np.minimum(*groups),
            "higher_group": np.maximum(*groups),
            "former": self._is_former[a] + self._is_former[b],
        }
        return features | {"doubt": _doubt(features)}

    def _preference(self, features: Columns) -> NDArray[np.float32]:
        return features["similarity"] + np.nan_to_num(features["same_form"]) / np.float32(10)


def _word_uses(words: Words, uses: Integers) -> Integers:
    per_word = np.repeat(uses, np.diff(words.starts))
    return np.bincount(words.words, per_word, len(words.hashes)).astype(np.int64)


def _doubt(features: Columns) -> NDArray[np.float32]:
    """Return the log-odds against two firms at one address whose names contradict each other.

    Neighbours and siblings share an address as a renamed firm does, and few labels show that.
    """
    signs = (
        (4.0, features["less_left"] > 0),
        (2.5, features["numbers"] < 0),
        (4.0, features["siblings"] > 0),
        (5.0, features["partner"] == 1),
    )
    return np.minimum(sum(weight * sign for weight, sign in signs), 6).astype(np.float32)


def _is_general_partner(one: NDArray[np.float32], other: NDArray[np.float32]) -> Flags:
    """Whether these are the groups of a GmbH & Co. KG or the like, and of the company behind it."""
    lower, higher = np.minimum(one, other), np.maximum(one, other)
    return np.asarray((lower == 3) & (higher == 5) | (lower == 5) & (higher == 10))
