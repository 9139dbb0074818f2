import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wuglab.workflows.phonotactics.analysis.judgements import fitted
from wuglab.workflows.statistics.item_estimates import GROUPS, auc, correlation, mean
from wuglab.workflows.statistics.item_intervals import bounded_interval, difference, interval

SEEDS = st.integers(0, 10**6)
STUDIES = 300


def covers(found, truth):
    return found.low <= truth <= found.high


@given(SEEDS)
def test_an_auc_counts_weighted_pairs_within_strata_and_ties_as_half(seed):
    rng = np.random.default_rng(seed)
    scores, strata = rng.integers(4, size=40).astype(float), np.arange(40) % 2
    is_better = np.arange(40) < 14
    better, worse = rng.random(40) * is_better, rng.random(40) * ~is_better
    rivals = (strata[:, None] == strata) * worse
    wins = (1 + np.sign(scores[:, None] - scores)) / 2
    expected = np.average((wins * rivals).sum(1) / rivals.sum(1), weights=better)
    assert auc(scores, better, worse, strata, np.arange(40)).value == pytest.approx(expected)


def test_an_auc_with_an_unscored_item_or_no_rival_is_undefined():
    better, same, apart = np.array([1.0, 0, 0]), np.zeros(3, int), np.array([0, 1, 1])
    assert np.isnan(auc(np.array([1, 0, np.nan]), better, 1 - better, same, same).value)
    assert np.isnan(auc(np.array([1.0, 0, 0]), better, 1 - better, apart, same).value)


@given(SEEDS)
def test_correlations_match_scipy(seed):
    rng = np.random.default_rng(seed)
    x, y, among = rng.integers(9, size=30) / 2, rng.normal(size=30), np.arange(30) % 3 > 0
    for ranked, reference in ((False, stats.pearsonr), (True, stats.spearmanr)):
        expected = reference(x[among], y[among]).statistic
        assert correlation(x, y, among, ranked).value == pytest.approx(expected)


@pytest.mark.parametrize("x", [[0.1] * 4, [1, 2, 3, np.nan], [1, 2], []])
def test_a_correlation_can_be_undefined(x):
    y, among = np.arange(len(x), dtype=float), np.ones(len(x), bool)
    assert np.isnan(correlation(np.array(x, float), y, among).value)


def test_the_fitted_temperature_is_the_one_that_made_the_ratings():
    scores = -np.arange(30.0)
    found = fitted(scores, 2 + np.exp(scores / 7))
    assert list(found.values()) == pytest.approx([1, 7], rel=1e-3)


def test_one_seed_gives_students_interval_over_items():
    values = np.tile([0.0, 1.0], 6)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert interval([mean(values, np.arange(12))]) == pytest.approx((0.5, *expected))


def test_differences_pair_by_seed_and_by_item():
    rng, groups = np.random.default_rng(0), np.arange(50)
    values = {seed: rng.normal(seed, 5, 50) for seed in (1, 2, 3)}
    first = {seed: mean(each + 0.1, groups) for seed, each in values.items()}
    second = {seed: mean(values[seed], groups) for seed in (3, 1)}
    assert difference(first, second) == pytest.approx((0.1, 0.1, 0.1))


@pytest.mark.parametrize(("seed_spread", "holdout"), [(0, 1), (0.3, 1), (0.1, 0.2)])
def test_auc_intervals_cover(seed_spread, holdout):
    """Items are new in each simulated study, and shared by its five seeds and two models."""
    rng, count, gaps = np.random.default_rng(1), 300, (1.0, 0.7)
    attested, strata = np.arange(count) < 150, np.zeros(count, int)
    truths = [stats.norm.cdf(gap / np.sqrt(2 * 1.34 + seed_spread**2)) for gap in gaps]
    hits = []
    for _ in range(STUDIES):
        items = rng.normal(size=count) + rng.normal(0, 0.5, (2, count))
        groups, models = rng.integers(GROUPS, size=count), ({}, {})
        for seed in range(5):
            better = attested * (rng.random(count) < holdout) * 1.0
            for model, own, gap in zip(models, items, gaps, strict=True):
                scores = own + attested * rng.normal(gap, seed_spread) + rng.normal(0, 0.3, count)
                model[seed] = auc(scores, better, 1.0 - attested, strata, groups)
        alone, paired = bounded_interval(models[0].values(), 0), difference(*models)
        hits.append((covers(alone, truths[0]), covers(paired, truths[0] - truths[1])))
    assert all(0.92 <= share <= 0.995 for share in np.mean(hits, axis=0))


@pytest.mark.slow
@pytest.mark.parametrize("ranked", [False, True])
def test_correlation_intervals_cover(ranked):
    rng, among = np.random.default_rng(2), np.ones(40, bool)
    noises = np.array([0.6, 0.9])
    truths = 1 / np.sqrt(1 + noises**2)
    truths = 6 / np.pi * np.arcsin(truths / 2) if ranked else truths
    hits = []
    for _ in range(STUDIES):
        y = rng.normal(size=40)
        first, second = (correlation(y + rng.normal(0, n, 40), y, among, ranked) for n in noises)
        alone, paired = bounded_interval([first], -1), difference({1: first}, {1: second})
        hits.append((covers(alone, truths[0]), covers(paired, truths[0] - truths[1])))
    assert all(0.92 <= share <= 0.995 for share in np.mean(hits, axis=0))
