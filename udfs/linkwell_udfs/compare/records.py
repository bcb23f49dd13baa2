"""Cleaned records, prepared once and compared many times."""

from collections.abc import Sequence
from itertools import chain
from threading import Lock

import numpy as np
import pyarrow as pa

from linkwell_udfs.arrays import Columns, Rows
from linkwell_udfs.compare import value_fields, word_fields
from linkwell_udfs.compare.field import Comparator, FieldSpec
from linkwell_udfs.compare.frequencies import Frequencies, scale_of, tally
from linkwell_udfs.compare.summary import summarise
from linkwell_udfs.compare.swaps import SwappedNames
from linkwell_udfs.table import RecordTable

COMPARATORS: dict[str, type[Comparator]] = {
    "company": word_fields.CompanyField,
    "words": word_fields.WordField,
    "place": word_fields.PlaceField,
    "category": value_fields.CategoryField,
    "code": value_fields.CodeField,
    "date": value_fields.DateField,
    "year": value_fields.YearField,
    "number": value_fields.NumberField,
    "coordinates": value_fields.CoordinatesField,
}


class Records:
    """The rows of `cleaned`, in the order of their keys, with each field's comparator."""

    def __init__(self, specs: Sequence[FieldSpec], unique: Sequence[bool], rows: pa.Table) -> None:
        table = RecordTable(rows)
        self.keys, self.sources, self.is_unique = table.keys, table.sources, np.array(unique)
        self.fields = [COMPARATORS[spec.comparator](spec, table) for spec in specs]
        place = next((field for field in self.fields if field.spec.kind == "city"), None)
        self._companies = [f for f in self.fields if isinstance(f, word_fields.CompanyField)]
        for company in self._companies:
            company.place = place if isinstance(place, word_fields.WordField) else None
        people = [field for field in self.fields if field.spec.kind == "person_name"]
        self._swaps = [SwappedNames(people[:2], table)] if len(people) > 1 else []
        self._weighed = [*self.fields, *(swap.both for swap in self._swaps)]
        self._weighed_by: Frequencies | None = None
        self._lock = Lock()

    def count_terms(self, *, for_measures: bool = True) -> pa.Table:
        """Return the stored form of these records' frequencies. Those for `measure` are dear."""
        no_terms = np.empty(0, np.int64)
        total = tally("records", no_terms, no_terms, len(self.sources))
        tallies = [field.tallies() for field in self._weighed]
        tallies += [company.stem_tallies() for company in self._companies if for_measures]
        return pa.concat_tables(chain([total], *tallies))

    def needed_bits(self, frequencies: Frequencies) -> float:
        """Return the information that singles out one record."""
        return float(np.log2(scale_of(frequencies, "records").records))

    def summarised(self, left: Rows, right: Rows, frequencies: Frequencies) -> Columns:
        """Return the features of pairs of records, and their summary."""
        columns = self.compare(left, right, frequencies)
        return columns | self.summary(columns, left, right, frequencies)

    def summary(
        self, columns: Columns, left: Rows, right: Rows, frequencies: Frequencies
    ) -> Columns:
        """Return what the general model reads of these features."""
        specs = [field.spec for field in self.fields]
        sides = self.is_unique[self.sources[np.stack([left, right])]]
        summary = summarise(columns, specs, self.needed_bits(frequencies))
        return summary | {"unique_sides": sides.sum(axis=0, dtype=np.float32)}

    def measure(self, left: Rows, right: Rows) -> Columns:
        """Return the company paper's measures of the names, which cost more than `compare`."""
        with self._lock:
            for company in self._companies:
                company.weigh_stems()
        return {
            f"{field.spec.name}.{name}": values
            for field in self._companies
            for name, values in field.measure(left, right).items()
        }

    def weigh(self, frequencies: Frequencies) -> None:
        """Look up the information in each term, which `measure` needs and `compare` sees to."""
        with self._lock:
            if self._weighed_by is not frequencies:
                for field in self._weighed:
                    field.weigh(frequencies)
                self._weighed_by = frequencies

    def compare(self, left: Rows, right: Rows, frequencies: Frequencies) -> Columns:
        """Return the features of pairs of records, each named `FIELD.FEATURE`."""
        self.weigh(frequencies)
        columns = {
            f"{field.spec.name}.{name}": values
            for field in self.fields
            for name, values in field.compare(left, right).items()
        }
        for swap in self._swaps:
            swap.mend(columns, left, right)
        return columns
