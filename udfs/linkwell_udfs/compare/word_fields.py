"""Comparators for fields that are made of words: names, streets, places and free text."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linkwell_udfs.arrays import Columns, Flags, Integers, Rows
from linkwell_udfs.compare import alignment, name_measures
from linkwell_udfs.compare.field import Comparator, best_of, spread
from linkwell_udfs.compare.frequencies import Frequencies, hash_strings, scale_of, weigh
from linkwell_udfs.compare.words import nicknames, split_words
from linkwell_udfs.lookup import index_hashes
from linkwell_udfs.table import RecordTable, encode

_VERSIONS = ("without_form", "before_form", "whole")


class WordField(Comparator):
    features: ClassVar[tuple[str, ...]] = alignment.FEATURES
    place: "WordField | None" = None
    """The field whose words, when a name adds them, say where it is and not what."""

    def tallies(self) -> Iterator[pa.Table]:
        yield from super().tallies()
        yield self._tally("word", self.words.hashes, self._word_uses(self._uses()))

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

    def _word_uses(self, uses: Integers) -> Integers:
        per_word = np.repeat(uses, np.diff(self.words.starts))
        return np.bincount(self.words.words, per_word, len(self.words.hashes)).astype(np.int64)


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

    def tallies(self) -> Iterator[pa.Table]:
        yield from super().tallies()
        # The whole name has all the words of the other two versions.
        whole = self._versions["whole"][self._counted]
        uses = np.bincount(whole, minlength=len(self.values))
        yield self._tally("stem", self._stem_hashes, self._word_uses(uses))
        starts, pairs = name_measures.stem_pairs(self.words, self._stem_hashes)
        yield self._tally("pair", pairs, np.repeat(uses, np.diff(starts)))

    def weigh(self, frequencies: Frequencies) -> None:
        super().weigh(frequencies)
        bits = weigh(scale_of(frequencies, f"{self.spec.name}/stem"), self._stem_hashes)
        starts, pairs = name_measures.stem_pairs(self.words, self._stem_hashes)
        pair_bits = weigh(scale_of(frequencies, f"{self.spec.name}/pair"), pairs)
        self._stems = name_measures.Stems(self.words, self._stem_hashes, bits, starts, pair_bits)

    def measure(self, left: Rows, right: Rows) -> Columns:
        """Return the paper's measures on each version of the most similar names of two records."""
        pairs, a, b = self._combinations(left, right)
        if self._has_aliases:
            best = best_of(pairs, self._preference(self._compare_rows(a, b)))
            pairs, a, b = pairs[best], a[best], b[best]
        bare, before, whole = (self._versions[version] for version in _VERSIONS)
        on_bare = name_measures.measure(self._stems, bare[a], bare[b])
        on_before = on_bare.copy()
        goes_on = (bare[a] != before[a]) | (bare[b] != before[b])
        on_before[goes_on] = name_measures.measure(
            self._stems, before[a[goes_on]], before[b[goes_on]]
        )
        matrices = on_bare, on_before, name_measures.measure(self._stems, whole[a], whole[b])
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
        wholes, codes = encode(whole)
        versions = bare, before, np.where(codes < 0, codes, codes + len(values))
        self._versions = {v: x.take(table.order) for v, x in zip(_VERSIONS, versions, strict=True)}
        both = pa.concat_arrays([part.cast(pa.large_string()) for part in (values, wholes)])
        return both, self._versions["without_form"]

    def _variety(self) -> list[Rows]:
        return [self._versions["whole"]]

    def _prepare(self, table: RecordTable) -> Integers:
        hashes = super()._prepare(table)
        self._stem_hashes = hash_strings(self.words.vocabulary, name_measures.STEM_LETTERS)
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
