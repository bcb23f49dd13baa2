"""The resolver, against constrained average linkage done the slow and obvious way."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from linkwell_udfs.clusters import Marks, Pairs
from linkwell_udfs.ranks import (
    EXACT,
    IDENTIFIER,
    LINKED,
    MODEL,
    NO_BAR,
    OUTCOMES,
    OVERRIDE,
)
from linkwell_udfs.resolver import resolve
from linkwell_udfs.rivals import rival_features

UNIQUE_KEYS = 3


def pair(score, rule=MODEL, bars=NO_BAR):
    return rule, score, bars


def resolved(pairs, marks, threshold=0.5):
    """`marks` gives each record its {key: value}. Return the entities, and each pair's outcome."""
    records = list(marks)
    left, right = (np.array([records.index(p[side]) for p in pairs], np.int32) for side in (0, 1))
    rule, score, bars = (
        np.array([values[n] for values in pairs.values()], kind)
        for n, kind in enumerate((np.int64, np.float64, np.int64))
    )
    held = [(n, key, value) for n, r in enumerate(records) for key, value in marks[r].items()]
    record, key, value = np.array(held, np.int64).reshape(-1, 3).T.copy()
    clusters, outcomes = resolve(
        len(records),
        Pairs(left, right, rule, score, bars, score >= threshold),
        Marks(record.astype(np.int32), key, value, UNIQUE_KEYS),
        threshold,
    )
    found = {
        frozenset(r for r, c in zip(records, clusters, strict=True) if c == f) for f in clusters
    }
    return found, {key: OUTCOMES[outcome] for key, outcome in zip(pairs, outcomes, strict=True)}


def in_unique_sources(*sources):
    return {record: {key: n} for key, ids in enumerate(sources) for n, record in enumerate(ids)}


def may_join(one, other, rule, marks):
    if rule == OVERRIDE:
        return True
    values = [{item for record in side for item in marks[record].items()} for side in (one, other)]
    both = {key for key, _ in values[0]} & {key for key, _ in values[1]}
    agreeing = {key for key, _ in values[0] & values[1]}
    allowed = max(1, len(agreeing)) if rule == IDENTIFIER else 0
    return all(key >= UNIQUE_KEYS for key in both) and len(both - agreeing) <= allowed


def oracle(pairs, marks, threshold):
    """Try each pair that a rule links, once. Then merge the best two clusters until none can."""
    clusters = {frozenset([record]) for record in marks}

    def between(one, other):
        keys = (key for a, b in product(one, other) for key in ((a, b), (b, a)))
        return [pairs[key] for key in keys if key in pairs]

    def is_free(one, other, rule):
        is_barred = any(bars <= rule for *_, bars in between(one, other))
        return one != other and not is_barred and may_join(one, other, rule, marks)

    def mean(one, other):
        scores = [score for _, score, _ in between(one, other)]
        return sum(scores) / len(scores)

    for key, (rule, *_) in sorted(pairs.items(), key=lambda item: (item[1][0], -item[1][1])):
        one, other = (next(c for c in clusters if record in c) for record in key)
        if rule < MODEL and is_free(one, other, rule):
            clusters = clusters - {one, other} | {one | other}
    while True:
        offers = [(mean(*two), two) for two in combinations(clusters, 2) if is_free(*two, MODEL)]
        best, (one, other) = max(offers, default=(0, (None, None)))
        if best < threshold:
            return clusters
        clusters = clusters - {one, other} | {one | other}


def random_case(rng, score, rules, density=1):
    marks = {record: {} for record in range(rng.randint(2, 10))}
    for record, held in marks.items():
        if rng.random() < 0.6:
            held[rng.randrange(UNIQUE_KEYS)] = record
        held |= {UNIQUE_KEYS + n: rng.randrange(2) for n in range(3) if rng.random() < 0.2}
    pairs = {
        key: pair(score(), rng.choice(rules), rng.choice([NO_BAR] * 12 + [IDENTIFIER, MODEL]))
        for key in combinations(marks, 2)
        if rng.random() < density
    }
    return pairs, marks


def test_it_is_constrained_average_linkage_where_all_pairs_are_compared():
    rng, sizes = random.Random(0), set()
    for _ in range(1500):
        rules = rng.choice([[MODEL], [MODEL] * 12 + [OVERRIDE, IDENTIFIER, IDENTIFIER, EXACT]])
        pairs, marks = random_case(rng, rng.random, rules)
        expected = oracle(pairs, marks, 0.5)
        assert resolved(pairs, marks)[0] == expected, (pairs, marks)
        sizes |= set(map(len, expected))
    assert sizes >= set(range(1, 7))


def test_entities_stay_sane_when_scores_tie_and_in_any_order_of_pairs():
    rng = random.Random(1)
    for _ in range(1500):
        rules = [MODEL] * 4 + [EXACT]
        pairs, marks = random_case(rng, lambda: rng.choice([0.2, 0.7, 1]), rules, rng.random())
        found, outcomes = resolved(pairs, marks)
        for entity in found:
            assert all(may_join([a], [b], MODEL, marks) for a, b in combinations(entity, 2))
        for key, (_, _, bars) in pairs.items():
            is_inside = any(entity >= set(key) for entity in found)
            assert is_inside or outcomes[key] != OUTCOMES[LINKED]
            assert not (is_inside and bars == IDENTIFIER)
        shuffled = dict(rng.sample(list(pairs.items()), len(pairs)))
        assert resolved(shuffled, marks) == (found, outcomes), (pairs, marks)


def test_mutual_best_and_then_second_best():
    scores = {(10, 3): 0.91, (10, 4): 0.02, (21, 6): 0.79, (21, 3): 0.85, (33, 4): 0.04}
    pairs = {key: pair(score) for key, score in scores.items()}
    _, outcomes = resolved(pairs, in_unique_sources([10, 21, 33], [3, 4, 6]))
    assert list(outcomes.values()) == ["linked", "threshold", "linked", "rival", "threshold"]


def test_the_weakest_link_of_a_chain_gives_way():
    pairs = {("a1", "b1"): pair(0.9), ("b1", "c1"): pair(0.7), ("c1", "a2"): pair(0.8)}
    found, outcomes = resolved(pairs, in_unique_sources(["a1", "a2"], ["b1"], ["c1"]))
    assert found == {frozenset(["a1", "b1"]), frozenset(["c1", "a2"])}
    assert outcomes["b1", "c1"] == "rival"


@pytest.mark.parametrize("rivals", [2, 3, 200])
@pytest.mark.parametrize("rule", [IDENTIFIER, MODEL])
def test_rivals_that_tie_are_not_linked(rivals, rule):
    pairs = {("a", n): pair(0.9, rule) for n in range(rivals)}
    found, outcomes = resolved(pairs, in_unique_sources(["a"], range(rivals)))
    assert (len(found), set(outcomes.values())) == (rivals + 1, {"tie"})


def test_a_tie_is_not_broken_in_favour_of_a_worse_rival():
    pairs = {("a", 1): pair(0.9), ("a", 2): pair(0.9), ("a", 3): pair(0.6)}
    assert len(resolved(pairs, in_unique_sources(["a"], [1, 2, 3]))[0]) == 4


def test_equal_scores_that_do_not_compete_all_link():
    pairs = dict.fromkeys([("a", "b"), ("a", "c"), ("b", "c")], pair(0.9))
    assert resolved(pairs, in_unique_sources("a", "b", "c"))[0] == {frozenset("abc")}


@pytest.mark.parametrize(("coverage", "entities"), [(0.0, 1), (0.5, 2)])
def test_one_pair_joins_two_clusters_only_if_no_more_are_expected(coverage, entities):
    pairs = [*combinations(range(4), 2), *combinations(range(4, 8), 2), (0, 4)]
    left, right = np.array(pairs, np.int32).T.copy()
    score = np.r_[np.full(12, 0.99), 0.9]
    rule, bars, nothing = np.full(13, MODEL), np.full(13, NO_BAR), np.empty(0, np.int64)
    marks = Marks(nothing.astype(np.int32), nothing, nothing, 0)
    clusters, _ = resolve(8, Pairs(left, right, rule, score, bars, score > 0, coverage), marks, 0.5)
    assert len(set(clusters)) == entities


def test_rivals_are_the_same_among_millions_of_records():
    dice = np.random.default_rng(0)
    left, right = np.array(list(combinations(range(8), 2)), np.int32).T
    log_odds, is_unique = dice.normal(1, 2, len(left)), np.array([True, False])

    def features(spacing):
        sources = np.repeat(np.arange(8, dtype=np.int32) % 2, spacing)
        sides = left * spacing, right * spacing
        return rival_features(*sides, log_odds, log_odds, sources, is_unique)[1]

    np.testing.assert_equal(features(1 << 20), features(1))
