"""Linking without labels: the shipped model, and each way in which it adapts."""

import random
from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from training.scenarios import scenario

import linkwell
from building import build, entities, source, stage, word
from linkwell.learning import general
from linkwell.learning.decoys import decoy_shift
from linkwell.stages import unsupervised
from linkwell.stages.block import BITS
from linkwell_udfs.closure import connected_pairs
from linkwell_udfs.model import Layer, Linear, probability
from scoring import quality

PERSON = {"given": "person_name", "family": "person_name", "born": "date", "town": "city"}


def person(rng):
    born = f"{rng.randrange(1900, 2000)}-{rng.randrange(2, 13):02}-{rng.randrange(13, 29)}"
    return {"given": word(rng), "family": word(rng), "born": born, "town": word(rng)}


def mistyped(rng, row):
    def slip(text):
        at = rng.randrange(1, len(text))
        return text[:at] + rng.choice("aeinrst") + text[at + 1 :]

    return row | {key: slip(row[key]) for key in rng.sample(["given", "family", "town"], 2)}


@pytest.mark.slow
def test_scenarios_that_it_was_not_trained_on():
    found = []
    for seed in range(10_000, 10_015):
        task = scenario(seed, 1500)
        precision, recall = quality(linkwell.build(task.spec).entities, task.truth)
        found.append(2 * precision * recall / max(precision + recall, 1e-9))
    assert np.median(found) > 0.9, found


def test_entities_of_hundreds_of_records_hold_together():
    rng = random.Random(1)
    large = {name: person(rng) for name in "ab"}
    rows = {f"{name}{n}": mistyped(rng, row) for name, row in large.items() for n in range(200)}
    rows |= {f"x{n}": person(rng) for n in range(1500)}
    found = entities(build(None, PERSON, {"people": source(rows)}))
    assert sorted("".join({id[0] for id in ids}) for ids in found if len(ids) > 190) == ["a", "b"]


def test_common_values_are_blocked_in_twos():
    rng = random.Random(2)
    rows = {f"g{n}": person(rng) | {"given": "John"} for n in range(60)}
    rows |= {f"f{n}": person(rng) | {"family": "Smith"} for n in range(60)}
    rows |= {id: person(rng) | {"given": "John", "family": "Smith"} for id in "ab"}
    candidates = stage(build(None, PERSON, {"people": source(rows)}), "candidates", "rules")
    assert candidates["a", "b"][0] & BITS["value_pair"]


def test_an_adaptation_that_runs_away_is_dropped(monkeypatch):
    rng = random.Random(3)
    towns = [word(rng) for _ in range(6)]
    rows = {n: person(rng) | {"town": rng.choice(towns)} for n in range(600)}
    same_town = Layer("pair", Linear(["town.similarity"], [12.0], -6.0))
    everyone = Layer("gate", Linear(["compared"], [0.0]))
    model = general.shipped()
    broken = general.Shipped(everyone, model.safe, same_town, model.rivals)
    monkeypatch.setattr(unsupervised.general, "shipped", lambda: broken)
    result = build(None, PERSON, {"people": source(rows)})
    assert any("safer" in note for note in result.summary.notes)
    assert entities(result) == []


@pytest.mark.parametrize(("decoy", "sign"), [(-9.0, 1), (-1.5, -1)])
def test_runners_up_say_whether_doubtful_pairs_are_matches(decoy, sign):
    """500 records have a sure partner and a runner-up, and 500 only a doubtful candidate."""
    records = np.r_[np.arange(500), np.arange(1000)]
    log_odds = np.r_[np.full(500, 8.0), np.full(500, decoy), np.full(500, -1.0)]
    decoys_are_common = np.arange(1500) % 10 > 0
    log_odds[500:1000] = np.where(decoys_are_common[:500], decoy, -9)
    is_ours = np.arange(3000) < 1500
    sample = general.Sample(
        columns={},
        groups=np.r_[records, 1000 + np.arange(1500)],
        is_exclusive=is_ours,
        is_anchor=is_ours,
        directions=np.zeros(3000, np.int64),
        anchors=np.array([1055.0]),
        random={},
        needed=10,
        labels=np.full(1500, np.nan),
    )
    assert sign * decoy_shift(sample, log_odds) > 0.5


def test_logistic_regression_is_scikit_learns():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(500, 4))
    labels = rng.random(500) < probability(matrix @ [2, -1, 0, 0.5])
    ours = general.logistic(matrix, labels * 1.0, np.zeros(500), np.ones(4), np.zeros(4), 20)
    theirs = LogisticRegression(fit_intercept=False, tol=1e-8).fit(matrix, labels)
    assert ours == pytest.approx(theirs.coef_[0], abs=1e-3)


@pytest.mark.parametrize("length", [9, 3000])
def test_a_chain_is_compared_within_itself_at_bounded_cost(length):
    chain = np.random.default_rng(0).permutation(length).astype(np.int32)
    left, right = np.r_[chain[:-1], length], np.r_[chain[1:], length + 1]
    found = connected_pairs(left.astype(np.int32), right.astype(np.int32), np.ones(length))
    found = set(zip(*(side.tolist() for side in found), strict=True))
    steps = [{tuple(sorted(p)) for p in zip(chain, chain[n:], strict=False)} for n in (1, 2)]
    assert steps[1] <= found
    assert not found & steps[0]
    assert max(max(pair) for pair in found) < length
    assert len(found) <= 10 * length
    assert length > 9 or found | steps[0] == set(combinations(range(9), 2))


def test_adapting_may_not_link_by_venue_and_year_whatever_the_title():
    papers = scenario(701065, 1500)
    for keys in papers.spec["sources"].values():
        keys |= {"unique": False, "deduplicate": True}
    result = linkwell.build(papers.spec)
    assert any("names or titles differ" in note for note in result.summary.notes)
    assert quality(result.entities, papers.truth)[0] > 0.5
