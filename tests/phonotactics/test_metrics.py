"""The metrics against their definitions, written out plainly."""

from collections import Counter
from functools import cache
from itertools import combinations, product
from math import prod
from pathlib import Path

import numpy as np
import pytest

from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.workflows.analyses.places.pairs import places_of
from wuglab.workflows.comparison import unattested_forms as pools
from wuglab.workflows.workflow import lexicon_of


@cache
def segments_by_place(dataset):
    return dataset.items["places"].groupby("place")["segment"].agg(list)


@pytest.fixture(scope="module")
def arabic():
    return open_source(DataSpec(path="arabic-roots"), Path()).draw(1)


@pytest.fixture(scope="module")
def bigram(train, arabic):
    return train("ngram", lexicon_of(arabic))


@pytest.fixture(scope="module")
def matched(arabic):
    slots = [Counter(slot) for slot in zip(*arabic.forms, strict=True)]
    unattested = set(product(arabic.symbols, repeat=3)) - set(arabic.forms)
    return {f: prod(slot[s] for slot, s in zip(slots, f, strict=True)) for f in sorted(unattested)}


def plain_auc(model, better, worse):
    low, weights = pools.scores_of(model, list(worse)), np.array(list(worse.values()), float)
    wins = [((s > low) + (s == low) / 2) @ weights for s in pools.scores_of(model, list(better))]
    return np.average(wins, weights=list(better.values())) / weights.sum()


def test_held_out_aucs(arabic, bigram, matched):
    pool, held_out = pools.comparison_forms_of(arabic.forms), np.arange(5220) % 20 == 0
    found = pool.held_out_estimates(pools.scores_of(bigram, pool.forms), held_out)
    better = dict.fromkeys(arabic.forms[::20], 1)
    assert found["auc_matched"].value == pytest.approx(plain_auc(bigram, better, matched))
    assert found["auc"].value == pytest.approx(plain_auc(bigram, better, dict.fromkeys(matched, 1)))


def test_a_sample_gives_nearly_what_all_strings_give(arabic, bigram, monkeypatch):
    whole = pools.comparison_forms_of(arabic.forms)
    monkeypatch.setattr(pools, "ENUMERATED", 100)
    sample = pools.comparison_forms_of.__wrapped__(arabic.forms)
    assert len(sample.forms) > 5220 and set(sample.forms) != set(whole.forms)
    assert sorted(whole.forms) == sorted(product(arabic.symbols, repeat=3))
    assert set(sample.forms[5220:]).isdisjoint(arabic.forms)
    exact, near = (
        pool.held_out_estimates(pools.scores_of(bigram, pool.forms), np.ones(5220, bool))
        for pool in (whole, sample)
    )
    for name, estimate in exact.items():
        assert near[name].value == pytest.approx(estimate.value, abs=0.01)


def test_length_alone_earns_nothing():
    rng = np.random.default_rng(0)
    forms = {tuple(rng.choice(list("abcdefghij"), rng.integers(1, 30))) for _ in range(300)}
    pool = pools.comparison_forms_of(tuple(sorted(forms)))
    found = pool.held_out_estimates(-1.0 * pool.lengths, np.ones(len(forms), bool))
    assert [estimate.value for estimate in found.values()] == pytest.approx([0.5, 0.5])


def test_ocp_aucs(arabic, bigram, matched):
    def same(a, b):
        return any(a in place and b in place for place in segments_by_place(arabic))

    free, adjacent, apart = {}, {}, {}
    for (a, b, c), weight in matched.items():
        if len({a, b, c}) == 3:
            group = adjacent if same(a, b) or same(b, c) else apart if same(a, c) else free
            group[a, b, c] = weight
    places = places_of(arabic)
    found = places.estimates(pools.scores_of(bigram, places.forms))
    assert found["ocp_adjacent_auc"].value == pytest.approx(plain_auc(bigram, free, adjacent))
    assert found["ocp_nonadjacent_auc"].value == pytest.approx(plain_auc(bigram, free, apart))


def test_observed_and_expected_pairs(arabic):
    roots = [root for root in arabic.forms if len(set(root)) == 3]
    slots = [Counter(slot) for slot in zip(*roots, strict=True)]
    pairs = set(product(segments_by_place(arabic)["dorsal"], segments_by_place(arabic)["guttural"]))
    observed, expected = Counter(), Counter()
    for i, j in combinations(range(3), 2):
        distance = "adjacent" if j == i + 1 else "nonadjacent"
        chance = {(a, b): slots[i][a] * slots[j][b] for a in slots[i] for b in slots[j] if a != b}
        observed[distance] += sum((root[i], root[j]) in pairs for root in roots)
        expected[distance] += (
            len(roots) * sum(chance.get(p, 0) for p in pairs) / sum(chance.values())
        )
    table = places_of(arabic).pair_counts().set_index(["first", "second", "distance"])
    for distance, o in observed.items():
        row, e = table.loc["dorsal", "guttural", distance], expected[distance]
        assert row.tolist() == pytest.approx([o, e, o / e])


def test_doubling(arabic):
    places = places_of(arabic)
    counts = [sum(f[i] == f[j] for f in arabic.forms) for i, j in ((0, 1), (1, 2), (0, 2))]
    assert places.doubling_counts()["observed"].tolist() == counts

    no_initial = np.array([-1.0 * (form[0] == form[1]) for form in places.forms])
    assert places.estimates(no_initial)["doubling_preference"].value == 1
    assert places.ratings(no_initial)[1].tolist() == pytest.approx([0, 50, 50])

    # Knowing which segments go together is no preference for where the double stands.
    sets = Counter(map(frozenset, arabic.forms))
    orderless = np.array([float(sets[frozenset(form)]) for form in places.forms])
    assert places.estimates(orderless)["doubling_preference"].value == 0.5


def test_a_models_lowest_rating_is_for_the_pair_that_it_bans(arabic):
    places, (labial, dorsal) = (
        places_of(arabic),
        (segments_by_place(arabic)[p] for p in ("labial", "dorsal")),
    )
    scores = np.array([-1.0 * (a in labial and c in dorsal) for a, _, c in places.forms])
    lowest = places.pair_counts().iloc[places.ratings(scores)[0].argmin()]
    assert lowest.tolist()[:3] == ["nonadjacent", "labial", "dorsal"]
