"""Comparators for fields that hold one value: codes, dates, figures and coordinates."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwell_udfs.arrays import Columns, Floats, Integers, Rows
from linkwell_udfs.compare.field import Comparator
from linkwell_udfs.compare.frequencies import hash_strings
from linkwell_udfs.compare.spelling import shared_prefix, typing_errors
from linkwell_udfs.jit import leaf
from linkwell_udfs.levenshtein import Scratch, scratch_for
from linkwell_udfs.strings import Strings, string_at, to_strings
from linkwell_udfs.table import RecordTable

_MOST_LETTERS = 100
_BITS_PER_SLIP = 5.0
_DOUBT_OF_OTHER_BIRTH = np.float64(5)
_EARTH_RADIUS_KM = 6371.0


class CategoryField(Comparator):
    """Values are equal or not."""

    def _prepare(self, table: RecordTable) -> Integers:
        self._strings = to_strings(pc.replace_substring(self.values.cast(pa.string()), " ", ""))
        return hash_strings(self._strings)

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        a, b = self.codes[a], self.codes[b]
        return self._graded(a, b, (self.hashes[a] == self.hashes[b]).astype(np.float64), 0)

    def _graded(
        self, a: Rows, b: Rows, similarity: Floats, slips: Floats | float, **more: Floats
    ) -> Columns:
        """Return the features of values that are `slips` small errors apart."""
        bits = np.minimum(self.value_bits[a], self.value_bits[b]) - _BITS_PER_SLIP * slips
        evidence = np.maximum(bits, 0) * (similarity > 0)
        features = {"similarity": similarity, "evidence": evidence, **more}
        return {name: values.astype(np.float32) for name, values in features.items()}

    def _spelled(self, a: Rows, b: Rows) -> tuple[Floats, Floats, Floats]:
        """Return the typing errors, the letters shared at the start, and the longer length."""
        measures = np.empty((3, len(a)))
        _spell(self._strings, a, b, scratch_for(_MOST_LETTERS), measures)
        return measures[0], measures[1], measures[2]

    def _numbers(self, pattern: str) -> list[Floats]:
        """Return the numbers that the pattern's groups find in each value. NaN is missing."""
        groups = pc.extract_regex(self.values, pattern).flatten()
        filled = (pc.if_else(pc.equal(group, ""), None, group) for group in groups)
        return [group.cast(pa.float64()).to_numpy(zero_copy_only=False) for group in filled]


class CodeField(CategoryField):
    """Postcodes, phone numbers and the like, in which a slip or a shared start still counts."""

    def _prepare(self, table: RecordTable) -> Integers:
        # One clerk writes "No. 4711" or "pp. 12-19" where another leaves the label out.
        label = r"^\p{L}+ ?(\d{2})" if self.spec.kind == "code" else "^$()"
        self._numerals = hash_strings(
            to_strings(pc.replace_substring_regex(self.values, label, r"\1"))
        )
        return super()._prepare(table)

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        a, b = self.codes[a], self.codes[b]
        errors, shared, length = self._spelled(a, b)
        errors = np.where(self._numerals[a] == self._numerals[b], np.minimum(errors, 0.5), errors)
        similarity = np.maximum(0, 1 - 2 * errors / length)
        # The paper compares phone numbers by their first seven digits.
        same_start = (shared >= np.minimum(length, 7)).astype(np.float64)
        return self._graded(a, b, similarity, errors, shared_start=shared, same_start=same_start)


class DateField(CategoryField):
    """Dates, of which parts may be missing, swapped, mistyped or slightly off."""

    def _prepare(self, table: RecordTable) -> Integers:
        self._parts = self._numbers(r"^(?P<y>\d+)-?(?P<m>\d*)-?(?P<d>\d*)")
        return super()._prepare(table)

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        a, b = self.codes[a], self.codes[b]
        year, month, day = self._parts
        # 1 January often stands for a year of which no more is known.
        is_vague = np.isnan(month[a] + month[b])
        for side in (a, b):
            is_vague |= (month[side] == 1) & (day[side] == 1)
        years = np.abs(year[a] - year[b])
        errors, _, _ = self._spelled(a, b)
        is_swapped = (years == 0) & (month[a] == day[b]) & (day[a] == month[b])
        same_day = (month[a] == month[b]) & (day[a] == day[b])
        is_partial = (years == 0) & (is_vague | (month[a] == month[b]) & np.isnan(day[a] + day[b]))
        levels = [
            (errors == 0, 1.0, 0.0),
            (is_swapped, 0.9, 0.4),
            ((errors == 1) | same_day & (years <= 2), 0.8, 1.0),
            (is_partial, 0.65, 1.5),
            ((errors == 2) | is_vague & (years == 1), 0.4, 2.0),
            (years <= 1, 0.2, 3.0),
        ]
        conditions, similarities, slips = zip(*levels, strict=True)
        similarity = np.select(conditions, similarities)
        doubt = _DOUBT_OF_OTHER_BIRTH * ((similarity == 0) & (years > 2))
        return self._graded(
            a, b, similarity, np.select(conditions, slips), years=years, doubt=doubt
        )


class YearField(CategoryField):
    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        a, b = self.codes[a], self.codes[b]
        values = self.values.to_numpy().astype(np.float64)
        years = np.abs(values[a] - values[b])
        return self._graded(a, b, np.maximum(0, 1 - years / 4), years / 3)


class NumberField(Comparator):
    """Figures, by their difference as a share of the larger."""

    by_period = True

    def _prepare(self, table: RecordTable) -> Integers:
        self._figures: Floats = self.values.to_numpy().astype(np.float64)
        # Figures are as common as their band of about a tenth.
        bands = np.sign(self._figures) * np.round(10 * np.log1p(np.abs(self._figures)))
        return np.asarray(bands + 10_000, np.int64)

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        a, b = self.codes[a], self.codes[b]
        one, other = self._figures[a], self._figures[b]
        larger = np.maximum(np.maximum(np.abs(one), np.abs(other)), 1e-300)
        difference = np.minimum(np.abs(one / larger - other / larger), 1).astype(np.float32)
        bits = np.minimum(self.value_bits[a], self.value_bits[b])
        return {
            "similarity": 1 - difference,
            "evidence": np.maximum(0, bits - np.log2(1 + 20 * difference)),
            "within": (difference < self.spec.tolerance).astype(np.float32),
        }


class CoordinatesField(CategoryField):
    """Points on the globe: alike within ten metres, unlike beyond a hundred kilometres."""

    def _prepare(self, table: RecordTable) -> Integers:
        self._angles = np.radians(self._numbers(r"^(?P<latitude>\S+) (?P<longitude>\S+)$"))
        cells = np.nan_to_num(np.round(self._angles * _EARTH_RADIUS_KM * 10)) + 300_000
        return np.asarray(cells[0] * 600_000 + cells[1], np.int64)

    def _compare_rows(self, a: Rows, b: Rows) -> Columns:
        a, b = self.codes[a], self.codes[b]
        north, east = np.sin((self._angles[:, a] - self._angles[:, b]) / 2) ** 2
        haversine = north + np.cos(self._angles[0, a]) * np.cos(self._angles[0, b]) * east
        kilometres = 2 * _EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1)))
        decades = np.log10(np.clip(kilometres, 0.01, 100)) + 2
        return self._graded(a, b, 1 - decades / 4, np.maximum(0, decades - 1))


@leaf
def _spell(strings: Strings, a: Rows, b: Rows, scratch: Scratch, measures: Floats) -> None:
    for pair in range(len(a)):
        one = string_at(strings, a[pair])[:_MOST_LETTERS]
        other = string_at(strings, b[pair])[:_MOST_LETTERS]
        measures[0, pair] = typing_errors(one, other, scratch)
        measures[1, pair] = shared_prefix(one, other)
        measures[2, pair] = max(len(one), len(other), 1)
