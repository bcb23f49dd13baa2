"""The loops of the metrics. Imported late: a join by edit distance in SQL needs none of them."""

import math

import numpy as np
from numpy.typing import NDArray

from linkwell_udfs.arrays import Floats, Integers
from linkwell_udfs.jit import kernel, leaf
from linkwell_udfs.metrics.edits import BINS
from linkwell_udfs.metrics.grams import ANGLE, SETS

_PAIRS, _NIBBLES, _BYTES, _ONES = (np.uint64(0x0101010101010101 * n) for n in (0x55, 0x33, 15, 1))


@leaf
def compare_grams(
    left: tuple[Integers, Integers],
    right: tuple[Integers, Integers],
    formula: int,
    is_pairwise: bool,
    distances: Floats,
) -> None:
    """Fill in the distances between sorted lists of grams: all pairs, or those in one place."""
    (left_grams, left_starts), (right_grams, right_starts) = left, right
    for row in range(distances.shape[0]):
        a = left_grams[left_starts[row] : left_starts[row + 1]]
        for column in range(distances.shape[1]):
            other = row if is_pairwise else column
            b = right_grams[right_starts[other] : right_starts[other + 1]]
            distances[row, column] = _compare(a, b, formula)


@leaf
def _compare(a: Integers, b: Integers, formula: int) -> float:
    if not len(a) or not len(b):
        return 1.0 if len(a) != len(b) else 0.0
    i = j = either = both = aa = bb = ab = only_a = only_b = 0
    divergence = 0.0
    while i < len(a) or j < len(b):
        gram = a[i] if j == len(b) or (i < len(a) and a[i] < b[j]) else b[j]
        m = n = 0
        while i < len(a) and a[i] == gram:
            i, m = i + 1, m + 1
        while j < len(b) and b[j] == gram:
            j, n = j + 1, n + 1
        either, aa, bb, ab = either + 1, aa + m * m, bb + n * n, ab + m * n
        if not m or not n:
            only_a, only_b = only_a + m, only_b + n
        elif formula == SETS:
            both += 1
        elif formula != ANGLE:
            # Written around the shares' difference, so that near distributions lose no digits.
            p, q = m / len(a), n / len(b)
            tilt = (p - q) / (p + q)
            divergence += p * math.log1p(tilt) + q * math.log1p(-tilt)
    if formula == SETS:
        return (either - both) / either
    if formula == ANGLE:
        return math.atan2(math.sqrt(float(aa) * bb - float(ab) * ab), ab) / (math.pi / 2)
    return (divergence / math.log(2) + (only_a / len(a) + only_b / len(b))) / 2


@kernel
def within_bounds(
    left_bits: NDArray[np.uint64],
    left_counts: NDArray[np.uint8],
    rows: Integers,
    radii: Floats,
    right_bits: NDArray[np.uint64],
    right_counts: NDArray[np.uint8],
    right_lengths: Integers,
    weights: Floats,
    lightest: float,
    cells: Integers,
) -> int:
    """List the cells of `rows` × right that two lower bounds leave in, and return their number.

    The right records are the last axis of their counts, so that each inner loop is vectorised.
    """
    found, width = 0, len(right_bits)
    bounds, shared = np.empty(width), np.empty(width, np.int16)
    for place in range(len(rows)):
        bits, radius = left_bits[rows[place]], radii[place]
        flips, near = 2 * int(min(radius / lightest, 64.0)), 0
        for other in range(width):
            near += bit_count(bits ^ right_bits[other]) <= flips
        if not near:
            continue
        bounds[:] = 0
        for field in range(len(weights)):
            # Each character of the longer string that the other does not share takes an edit.
            length = 0
            shared[:] = 0
            for letter in range(BINS):
                count = left_counts[rows[place], field, letter]
                if count:
                    length += count
                    for other in range(width):
                        shared[other] += min(count, right_counts[field, letter, other])
            for other in range(width):
                longer = max(length, right_lengths[field, other])
                bounds[other] += weights[field] * (longer - shared[other])
        for other in range(width):
            if bounds[other] <= radius and bit_count(bits ^ right_bits[other]) <= flips:
                cells[found] = place * width + other
                found += 1
    return found


@leaf
def bit_count(bits: np.uint64) -> int:
    """LLVM knows this idiom, and uses the processor's instruction for it."""
    bits -= (bits >> np.uint64(1)) & _PAIRS
    bits = (bits & _NIBBLES) + ((bits >> np.uint64(2)) & _NIBBLES)
    return int(np.int64((((bits + (bits >> np.uint64(4))) & _BYTES) * _ONES) >> np.uint64(56)))
