"""Measures of names, against their definitions."""

import random
from collections import Counter
from functools import cache
from itertools import combinations
from math import log2, nan, sqrt

import numpy as np
import pyarrow as pa
import pytest
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from linkwell_udfs.compare.field import FieldSpec
from linkwell_udfs.compare.frequencies import from_table
from linkwell_udfs.compare.records import Records

FIELD = FieldSpec("n", "company_name", "company", "n", 0.05)
WORDS = ["LIND", "LINDHORST", "LINDHOF", "BAU", "BAUER", "KESTREL", "QUILLON", "OST", "青岚", "AB"]


def features(names, left, right):
    """Compare the names at these places, with weights learned from all of them."""
    count = len(names)
    columns = dict.fromkeys(("n", "n__without_form", "n__before_form"), names) | {
        "n__legal_form": pa.nulls(count, pa.string()),
        "n__legal_group": pa.nulls(count, pa.int32()),
        "record": np.arange(count),
        **dict.fromkeys(("source_no", "version"), np.zeros(count, np.int32)),
        "period": pa.nulls(count, pa.string()),
    }
    records = Records([FIELD], [False], pa.table(columns))
    left, right = np.array(left, np.int32), np.array(right, np.int32)
    found = records.compare(left, right, from_table(records.count_terms()))
    return {key[2:]: values for key, values in (found | records.measure(left, right)).items()}


@pytest.fixture(scope="module")
def compared():
    rng = random.Random(0)
    names = sorted({" ".join(rng.sample(WORDS, rng.randint(1, 4))) for _ in range(1200)})
    pairs = [rng.sample(range(len(names)), 2) for _ in range(300)]
    pairs += [(n, n + 1) for n in range(200)]
    return names, pairs, features(names, *zip(*pairs, strict=True))


def edit_cost(a, b):
    def price(place):
        return 3 if place == 0 else 2 if place < 3 else 1

    start = Prefix.similarity(a, b)
    ending = Postfix.similarity(a[start:], b[start:])
    if ending >= 3:
        a, b = a[:-ending], b[:-ending]

    @cache
    def rest(i, j):
        if i == len(a) or j == len(b):
            added = [*range(i, len(a)), *range(j, len(b))]
            return sum(map(price, added)) if ending >= 3 else len(added) / 2
        return min(
            rest(i + 1, j + 1) + (a[i] != b[j]) * price(min(i, j)),
            rest(i + 1, j) + price(i),
            rest(i, j + 1) + price(j),
        )

    return rest(0, 0)


def test_edit_distances():
    rng = random.Random(1)
    names = ["".join(rng.choices("AB青", k=rng.randint(1, 8))) for _ in range(2000)]
    found = features(names, range(1000), range(1000, 2000))
    pairs = list(zip(names[:1000], names[1000:], strict=True))
    plain = [Levenshtein.normalized_similarity(a, b) for a, b in pairs]
    generalised = [1 - edit_cost(a, b) / (max(len(a), len(b)) + 4) for a, b in pairs]
    np.testing.assert_allclose(found["whole_levenshtein"], plain, atol=1e-6)
    np.testing.assert_allclose(found["whole_generalised_edit"], generalised, atol=1e-6)


def stems(name):
    return [word[:5] for word in name.split()]


def stem_pairs(name):
    return list(combinations(stems(name), 2))


@pytest.mark.parametrize(
    ("measure", "terms"), [("soft_idf", stems), ("soft_idf_pairs", stem_pairs)]
)
def test_soft_idf_is_the_cosine_of_weighed_stems(compared, measure, terms):
    names, pairs, found = compared
    counts = Counter(term for name in names for term in terms(name))

    def weight(bag):
        return sum(max(0.1, log2(len(names) / counts[term])) ** 2 for term in bag.elements())

    def cosine(a, b):
        return weight(a & b) / sqrt(weight(a) * weight(b)) if a and b else nan

    expected = [cosine(Counter(terms(names[a])), Counter(terms(names[b]))) for a, b in pairs]
    np.testing.assert_allclose(found[f"whole_{measure}"], expected, atol=1e-5)


def test_unlike_words_align_as_sets_do():
    rng = random.Random(2)
    words = ["KESTREL", "QUILLON", "VARROW", "MARLOWE", "TANNWALD", "HOLLERBUSCH", "FALKNER"]
    names = sorted({" ".join(rng.sample(words, rng.randint(1, 5))) for _ in range(2500)})
    pairs = [rng.sample(range(len(names)), 2) for _ in range(300)]
    found, counts = features(names, *zip(*pairs, strict=True)), Counter(" ".join(names).split())

    def bits(words):
        return sum(log2(len(names) / counts[word]) for word in words)

    for place, pair in enumerate(pairs):
        a, b = (set(names[side].split()) for side in pair)
        expected = {
            "similarity": 2 * bits(a & b) / (bits(a) + bits(b)),
            "containment": bits(a & b) / min(bits(a), bits(b)),
            "words_left": len(a ^ b),
            "more_left": max(bits(a - b), bits(b - a)),
        }
        assert {key: found[key][place] for key in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("left", "right", "words_left", "numbers"),
    [
        ("TANNWALD MASCHINENBAU", "TANNWALD MASCH BAU", 0, 0),
        ("KARL OTTERSBACH", "OTTERSBACH K", 0, 0),
        ("QUILLON SERVICES", "QUILLON SRVCS", 0, 0),
        ("QUILLON ENERGY", "QUILLNO ENERGY", 0, 0),
        ("ABK TECHNIK", "ALDER BIRKE UND KIEFER TECHNIK", 0, 0),
        ("SOLARPARK 2", "SOLARPARK II", 0, 1),
        ("SOLARPARK 11", "SOLARPARK 12", 2, -2),
        ("ZWEITE LINDHORST", "DRITTE LINDHORST", 2, -2),
        ("KESTREL FONDS", "KESTREL FONDS III", 1, -1),
        ("QPB IMMOBILIEN", "QPP IMMOBILIEN", 2, 0),
    ],
)
def test_words_pair_off_as_a_reader_would_pair_them(left, right, words_left, numbers):
    found = features([left, right], [0, 1], [1, 0])
    assert (list(found["words_left"]), list(found["numbers"])) == ([words_left] * 2, [numbers] * 2)
