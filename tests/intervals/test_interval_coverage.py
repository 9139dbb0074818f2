"""On simulated studies, intervals hold the truth and equal models are not called different.

`pytest tests/intervals/test_interval_coverage.py -s` prints the figures in docs/accuracy.md.
"""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wuglab.workflows.results.measuring import packed, unpacked
from wuglab.workflows.statistics.crossed_estimates import difference, over_seeds
from wuglab.workflows.statistics.intervals import LOG_PROBABILITY, SHARE, UNBOUNDED
from wuglab.workflows.statistics.item_estimates import auc, correlation, mean
from wuglab.workflows.statistics.multiple_comparisons import (
    SIGNIFICANCE,
    best_minus_best,
    holm,
    leads,
)

STUDIES = 300


def keys(count):
    return np.arange(count, dtype=np.uint64)


def means(by_seed, within, deterministic=False):
    estimates = {seed: mean(own, keys(len(own)), within) for seed, own in enumerate(by_seed)}
    return over_seeds(estimates, deterministic)


def alone(estimate):
    return over_seeds({1: estimate}, deterministic=True)


def assert_covers(name, estimates, truth):
    _, lows, highs = np.array([estimate.interval for estimate in estimates]).T
    covered = ((lows <= truth) & (truth <= highs)).sum()
    print(f"\n{name}: covers {covered / STUDIES:.3f}, width {np.median(highs - lows):.2f}")
    assert covered >= stats.binom.ppf(0.001, STUDIES, 0.95)
    return covered / STUDIES


def test_a_deterministic_model_has_students_interval_over_items():
    values = np.tile([0.0, 1.0], 6)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    for seeds in (1, 2, 5):
        assert means([values] * seeds, UNBOUNDED, True).interval == pytest.approx((0.5, *expected))


def test_a_perfect_score_has_clopper_and_pearsons_bound():
    perfect = means(np.ones((3, 51)), SHARE)
    low = stats.binomtest(50, 50).proportion_ci().low
    assert perfect.interval == pytest.approx((1, low, 1))
    assert difference(perfect, perfect).interval == pytest.approx((0, low - 1, 1 - low))


@given(st.integers(0, 10**6), st.integers(1, 4), st.integers(2, 6), st.booleans())
def test_an_interval_holds_its_mean_and_lies_within_its_range(seed, seeds, items, deterministic):
    rng = np.random.default_rng(seed)
    one, other = (means(rng.integers(2, size=(seeds, items)), SHARE, deterministic) for _ in "ab")
    logs = means(np.log(rng.random((seeds, items))), LOG_PROBABILITY, deterministic)
    for estimate, least, most in ((one, 0, 1), (difference(one, other), -1, 1), (logs, -np.inf, 0)):
        value, low, high = estimate.interval
        if deterministic or seeds >= 3:
            assert least <= low <= value <= high <= most
        else:
            assert np.isnan([low, high]).all()


def test_a_stored_estimate_gives_the_same_interval():
    estimate = mean(-np.random.default_rng(0).random(20), keys(20), LOG_PROBABILITY)
    stored = unpacked(packed({"other": estimate._replace(value=-9), "own": estimate}))["own"]
    assert stored.range == LOG_PROBABILITY
    assert alone(stored).interval == pytest.approx(alone(estimate).interval)


@pytest.mark.parametrize(
    ("seeds", "items", "level", "seed_spread"),
    [(3, 50, 0, 0), (3, 200, 0, 0.5), (3, 200, 2, 0.6), (5, 50, 2, 0.3), (3, 50, 3, 0.3)],
)
def test_shares_are_covered(seeds, items, level, seed_spread):
    rng, truth = np.random.default_rng(items), stats.norm.cdf(level / np.hypot(1, seed_spread))

    def study():
        ease = level + rng.normal(0, 0.8, items) + rng.normal(0, seed_spread, (seeds, 1))
        return means(1.0 * (ease + rng.normal(0, 0.6, ease.shape) > 0), SHARE)

    name = f"a share of {truth:.3f}, {items} items, {seeds} seeds of spread {seed_spread}"
    assert_covers(name, [study() for _ in range(STUDIES)], truth)


@pytest.mark.parametrize(("legal", "truth"), [(3, 0.5), (50, 0.5), (50, 0.75), (200, 0.9)])
def test_an_auc_with_three_illegal_forms_is_covered(legal, truth):
    rng, better = np.random.default_rng(legal), 1.0 * (np.arange(legal + 3) < legal)
    gaps, rest = better * stats.norm.ppf(truth) * 2**0.5, (1 - better, 0 * better, keys(legal + 3))
    found = [alone(auc(rng.normal(gaps), better, *rest)) for _ in range(STUDIES)]
    assert_covers(f"an AUC of {truth}, {legal} legal and 3 illegal forms", found, truth)


@pytest.mark.slow
@pytest.mark.parametrize(("seed_spread", "holdout"), [(0, 1), (0.3, 1), (0.1, 0.2)])
def test_aucs_and_their_differences_are_covered(seed_spread, holdout):
    """Items are new in each simulated study, and shared by its five seeds and two models."""
    rng, count, gaps = np.random.default_rng(1), 300, (1.0, 0.7)
    attested, strata = np.arange(count) < 150, np.zeros(count, int)
    truths = [stats.norm.cdf(gap / np.sqrt(2 * 1.34 + seed_spread**2)) for gap in gaps]
    pairs = []
    for _ in range(STUDIES):
        items, models = rng.normal(size=count) + rng.normal(0, 0.5, (2, count)), ({}, {})
        for seed in range(5):
            better = attested * (rng.random(count) < holdout) * 1.0
            for model, own, gap in zip(models, items, gaps, strict=True):
                scores = own + attested * rng.normal(gap, seed_spread) + rng.normal(0, 0.3, count)
                model[seed] = auc(scores, better, 1.0 - attested, strata, keys(count))
        pairs.append(list(map(over_seeds, models)))
    assert_pairs_cover(f"AUC, spread {seed_spread}, holdout {holdout}", pairs, truths)


@pytest.mark.slow
@pytest.mark.parametrize("ranked", [False, True])
def test_correlations_and_their_differences_are_covered(ranked):
    rng, noises = np.random.default_rng(2), np.array([0.6, 0.9])
    truths = 1 / np.sqrt(1 + noises**2)
    truths = 6 / np.pi * np.arcsin(truths / 2) if ranked else truths
    pairs = [
        [alone(correlation(rng.normal(y, noise), y, keys(40), ranked)) for noise in noises]
        for y in rng.normal(size=(STUDIES, 40))
    ]
    assert_pairs_cover(f"correlation, ranked {ranked}", pairs, truths)


def assert_pairs_cover(name, pairs, truths):
    """An interval could cover by being vast, so these must also miss now and then."""
    gaps = [difference(*pair) for pair in pairs]
    assert assert_covers(name, [pair[0] for pair in pairs], truths[0]) <= 0.995
    assert assert_covers(f"{name}, difference", gaps, truths[0] - truths[1]) <= 0.995


def test_holms_correction():
    np.testing.assert_allclose(holm([0.04, np.nan, 0.01, 0.03]), [0.06, np.nan, 0.03, 0.06])
    np.testing.assert_allclose(holm([0.01, 0.02], tests=3), [0.03, 0.04])


def settings(rng, count, level=0.0):
    return [means(rng.normal(level, 1, (1, 40)), UNBOUNDED, True) for _ in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize(("sizes", "picked"), [((12, 1), False), ((1,) * 6, True)])
def test_equal_models_are_seldom_called_different(sizes, picked):
    rng, called, uncorrected = np.random.default_rng(3), 0, 0
    for _ in range(STUDIES):
        groups = {name: settings(rng, size) for name, size in enumerate(sizes)}
        best = {name: max(own, key=lambda each: each.mean) for name, own in groups.items()}
        subject = max(best, key=lambda name: best[name].mean) if picked else 0
        called += any(p < SIGNIFICANCE for p in leads(groups, subject, picked).values())
        uncorrected += any(difference(best[subject], e).interval.low > 0 for e in best.values())
    print(
        f"\n{sizes}: different in {called / STUDIES:.3f}, uncorrected {uncorrected / STUDIES:.3f}"
    )
    assert called <= stats.binom.ppf(0.99, STUDIES, 0.05) < uncorrected


def test_a_real_lead_is_found_among_many_settings():
    rng = np.random.default_rng(4)
    many, one = settings(rng, 11) + settings(rng, 1, level=1.5), settings(rng, 1)
    (_, low, high), p_value = best_minus_best(many, one)
    assert 0 < low < 1.5 < high and p_value < 0.05
    assert best_minus_best(one, many).interval[1:] == pytest.approx((-high, -low))
