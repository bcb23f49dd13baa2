"""Given and family names that someone has put in each other's field."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linkwell_udfs.arrays import Columns, Rows
from linkwell_udfs.compare.field import Comparator
from linkwell_udfs.compare.word_fields import WordField
from linkwell_udfs.table import RecordTable

_UNLIKE, _ALIKE = 0.5, 0.6
_DISCOUNT = 0.95


class SwappedNames:
    """Two name fields, and the two as one, in which the order of words does not matter."""

    def __init__(self, fields: Sequence[Comparator], table: RecordTable) -> None:
        self._names = [field.spec.name for field in fields]
        one, other = (table.unsorted[field.spec.column].cast(pa.string()) for field in fields)
        joined = pc.coalesce(pc.binary_join_element_wise(one, other, " "), one, other)
        spec = replace(fields[0].spec, name="/".join(self._names), column="both_names")
        table = copy(table)
        table.unsorted = table.unsorted.append_column(spec.column, joined)
        self.both = WordField(spec, table)

    def mend(self, columns: Columns, left: Rows, right: Rows) -> None:
        """Where neither field agrees but the two together do, give each field half of that."""
        best = np.fmax(*(columns[f"{name}.similarity"] for name in self._names))
        rows = np.flatnonzero(~(best >= _UNLIKE))
        together = self.both.compare(left[rows], right[rows])
        is_swapped = together["similarity"] > _ALIKE
        together["similarity"] *= _DISCOUNT
        together["evidence"] /= 2
        for name in self._names:
            for feature, values in together.items():
                columns[f"{name}.{feature}"][rows[is_swapped]] = values[is_swapped]
