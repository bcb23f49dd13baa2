"""Pairs in groups that split no component, each with just the records that it names."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from linkwell_udfs.arrays import Integers
from linkwell_udfs.components import components
from linkwell_udfs.lookup import row_finder


def groups_of(
    pairs: pa.Table, connected_by: str, records: pa.Table, size: int
) -> Iterator[tuple[pa.Table, pa.Table]]:
    """Yield at least one group of about `size` pairs. Those between two components are left out."""
    rows = row_finder(records["record"])
    left, right = rows(pairs["left_record"]), rows(pairs["right_record"])
    connects = pairs[connected_by].to_numpy()
    component = components(left[connects], right[connects], len(records))
    of_pair = component[left]
    inside = np.flatnonzero(of_pair == component[right])
    count = 1 + len(inside) // size
    pairs, records = pairs.combine_chunks(), records.combine_chunks()
    dealt = _deal(of_pair[inside], count), _deal(component[rows(records["record"])], count)
    for own_pairs, own_records in zip(*dealt, strict=True):
        if len(own_pairs) or count == 1:
            yield pairs.take(inside[own_pairs]), records.take(own_records)


def _deal(component: Integers, count: int) -> list[Integers]:
    # NumPy sorts small integers by counting.
    group = (component % count).astype(np.min_scalar_type(count))
    ends = np.cumsum(np.bincount(group, minlength=count))
    return np.split(np.argsort(group, kind="stable"), ends[:-1])
