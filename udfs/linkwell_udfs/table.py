"""Rows of records, which come in any order."""

from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from linkwell_udfs.arrays import Integers, Rows

Number = TypeVar("Number", bound=np.generic)


class RecordTable:
    """Gives columns in the order of `record` and `version`. No text is moved for that."""

    def __init__(self, table: pa.Table) -> None:
        self.unsorted = table
        keys = table["record"].to_numpy()
        self.order = np.argsort(keys)
        is_first = np.diff(keys[self.order], prepend=-1) != 0
        self.is_flat = bool(is_first.all())
        """Whether each record is one row."""
        if not self.is_flat:
            self.order = np.lexsort((table["version"].to_numpy(), keys))
        self.record_of_row: Rows = np.cumsum(is_first, dtype=np.int32) - 1
        self.keys: Integers = keys[self.order[is_first]]
        self.sources: Rows = self.numbers("source_no", np.int32)[is_first]

    def numbers(self, name: str, kind: type[Number]) -> NDArray[Number]:
        """Return a column of numbers, with 0 for null."""
        return np.asarray(self.unsorted[name].fill_null(0), kind).take(self.order)

    def encode(self, column: str | pa.ChunkedArray) -> tuple[pa.Array, Rows]:
        """Like `encode`, for a column of `unsorted` or one that is derived from it."""
        values, codes = encode(self.unsorted[column] if isinstance(column, str) else column)
        return values, codes.take(self.order)


def encode(column: pa.ChunkedArray) -> tuple[pa.Array, Rows]:
    """Return a column's distinct values, and each row's place among them or -1."""
    encoded = pc.dictionary_encode(column.combine_chunks())
    return encoded.dictionary, np.array(encoded.indices.fill_null(-1), np.int32)
