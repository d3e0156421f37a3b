import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.stats.contingency import association

from idiomscope.statistics.classical import (
    SampleMoments,
    adjust_p_values,
    run_chi_squared_test,
    run_kruskal_wallis_test,
    run_spearman_test,
    run_welch_test,
)
from idiomscope.statistics.results import InsufficientDataError

RNG = np.random.default_rng(0)
GROUPS = pd.Series(RNG.integers(0, 3, 90))
VALUES = (GROUPS * 0.4 + RNG.normal(size=90)).round(1)


def compute_moments(values):
    return SampleMoments(len(values), sum(values), sum(value**2 for value in values))


def test_kruskal_wallis_matches_scipy():
    h, p = stats.kruskal(*(VALUES[GROUPS.eq(group)] for group in range(3)))
    actual = run_kruskal_wallis_test(GROUPS, VALUES, 5)
    assert (actual.statistic, actual.p, actual.effect) == pytest.approx((h, p, (h - 2) / 87))


def test_kruskal_wallis_drops_and_names_small_group():
    actual = run_kruskal_wallis_test(GROUPS.mask(GROUPS.index == 0, 9), VALUES, 5)
    assert actual.n == 89
    assert actual.note == "left out, with fewer than 5: 9"


def test_spearman_matches_scipy():
    actual = run_spearman_test(GROUPS, VALUES, 5)
    assert (actual.effect, actual.p) == pytest.approx(tuple(stats.spearmanr(GROUPS, VALUES)))


def test_chi_squared_has_no_yates_correction():
    table = pd.crosstab(GROUPS > 0, VALUES > 0)
    expected = stats.chi2_contingency(table, correction=False)
    actual = run_chi_squared_test(GROUPS > 0, VALUES > 0, 5)
    assert (actual.statistic, actual.p) == pytest.approx((expected.statistic, expected.pvalue))
    assert actual.effect == pytest.approx(association(table))


@pytest.mark.parametrize(
    "run_test", [run_kruskal_wallis_test, run_spearman_test, run_chi_squared_test]
)
@pytest.mark.parametrize(
    ("groups", "values", "reason"),
    [
        (GROUPS, VALUES * 0, "the measure is constant"),
        (GROUPS * 0, VALUES, "fewer than two groups"),
        (GROUPS, VALUES * np.nan, "no patient has this measure"),
    ],
)
def test_tests_reject_constant_or_empty_data(run_test, groups, values, reason):
    with pytest.raises(InsufficientDataError, match=reason):
        run_test(groups, values, 5, observation_name="patient")


@pytest.mark.parametrize(
    ("second_sample", "mean", "variance"),
    [([2, 6, 10, 14, 18], 10, 40), ([2, 6, 10], 6, 16), ([4, 4, 4], 4, 0)],
    ids=["equal sizes", "unequal sizes", "one constant sample"],
)
def test_welch_matches_textbook_formula(second_sample, mean, variance):
    first_sample = [1, 2, 3, 4, 5]  # Mean 3, variance 2.5, squared standard error 0.5.
    n = len(second_sample)
    t = (3 - mean) / np.sqrt(0.5 + variance / n)
    df = (0.5 + variance / n) ** 2 / (0.5**2 / 4 + (variance / n) ** 2 / (n - 1))
    cohens_d = (3 - mean) / np.sqrt((4 * 2.5 + (n - 1) * variance) / (4 + n - 1))
    actual = run_welch_test(compute_moments(first_sample), compute_moments(second_sample), 3)
    assert (actual.statistic, actual.df, actual.effect) == pytest.approx((t, df, cohens_d))
    assert actual.p == pytest.approx(2 * stats.t.sf(abs(t), df))


@pytest.mark.parametrize(
    ("second_sample", "reason"), [([0.7] * 3, "constant"), ([1, 2], "fewer than 3")]
)
def test_welch_rejects_constant_or_small_samples(second_sample, reason):
    with pytest.raises(InsufficientDataError, match=reason):
        run_welch_test(compute_moments([0.1] * 3), compute_moments(second_sample), 3)


def test_holm_ignores_missing_p_values():
    actual = adjust_p_values(pd.Series([0.01, np.nan, 0.04, 0.03]), "holm")
    assert list(actual) == pytest.approx([3 * 0.01, np.nan, 2 * 0.03, 2 * 0.03], nan_ok=True)
    assert adjust_p_values(pd.Series([np.nan, np.nan]), "holm").isna().all()


def test_holm_is_capped_at_one():
    assert list(adjust_p_values(pd.Series([0.9, 0.6]), "holm")) == [1, 1]


def test_benjamini_hochberg_matches_definition():
    p_values = pd.Series(np.random.default_rng(4).random(30) ** 3).round(2)
    scaled = p_values * len(p_values) / p_values.rank(method="max")
    expected = [scaled[p_values >= p].min() for p in p_values]
    assert list(adjust_p_values(p_values, "fdr_bh")) == pytest.approx(expected)
    assert adjust_p_values(p_values, "none").equals(p_values)
