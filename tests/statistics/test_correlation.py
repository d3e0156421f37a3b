import numpy as np
import pandas as pd
import pingouin
import pytest
from scipy import stats

from idiomscope.statistics.cluster_robust import run_t_test
from idiomscope.statistics.correlation import compute_spearman_correlation
from idiomscope.statistics.results import InsufficientDataError


def simulate_tied_sample(row_count):
    rng = np.random.default_rng(0)
    z, w = rng.normal(size=(2, row_count))
    x = z + rng.normal(size=row_count)
    y = np.round(x + z - w + rng.normal(size=row_count))
    return pd.DataFrame({"x": x, "y": y, "z": z, "w": w})


def correlate_columns(sample, control_names=()):
    controls = {name: sample[name].to_numpy() for name in control_names}
    return compute_spearman_correlation(
        sample["x"].to_numpy(), sample["y"].to_numpy(), np.arange(len(sample)), controls
    )


def test_correlation_matches_scipy():
    sample = simulate_tied_sample(60)
    expected = stats.spearmanr(sample["x"], sample["y"]).statistic
    assert correlate_columns(sample).rho == pytest.approx(expected)


def test_partial_correlation_matches_pingouin():
    sample = simulate_tied_sample(60)
    expected = pingouin.partial_corr(sample, "x", "y", ["z", "w"], method="spearman")["r"].iloc[0]
    assert correlate_columns(sample, ["z", "w"]).rho == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("control_names", [[], ["z", "w"]])
def test_influence_matches_jackknife(control_names):
    sample = simulate_tied_sample(400)
    correlation = correlate_columns(sample, control_names)
    expected = [
        399 * (correlation.rho - correlate_columns(sample.drop(row), control_names).rho)
        for row in range(25)
    ]
    assert correlation.influence[:25] == pytest.approx(expected, abs=0.06)


@pytest.mark.slow
def test_correlation_tests_have_nominal_type_i_error_rate():
    rng = np.random.default_rng(1)
    rejections = []
    for _ in range(1000):
        clusters = np.repeat(np.arange(40), rng.integers(1, 8, 40))
        y, *cluster_effects = rng.normal(size=(4, 40))[:, clusters]
        x, other_x, control = cluster_effects + rng.normal(0, 0.7, (3, len(clusters)))
        is_first_level = rng.random(len(clusters)) < 0.5
        marginal = compute_spearman_correlation(x, y, clusters, {})
        partial = compute_spearman_correlation(x, y, clusters, {"control": control})
        difference = marginal.subtract(compute_spearman_correlation(other_x, y, clusters, {}))
        first_fit, second_fit = (
            compute_spearman_correlation(x[mask], y[mask], clusters[mask], {}).fit()
            for mask in (is_first_level, ~is_first_level)
        )
        results = (
            marginal.run_test(0.95),
            partial.run_test(0.95),
            run_t_test(difference.fit(), 0.95),
            run_t_test(first_fit, 0.95, second_fit),
        )
        rejections.append([result.p < 0.05 for result in results])
    rates = np.mean(rejections, axis=0)
    assert ((rates >= 0.035) & (rates <= 0.065)).all(), rates


@pytest.mark.slow
def test_interval_has_nominal_coverage_for_strong_correlation():
    rng = np.random.default_rng(2)
    true_rho = 6 / np.pi * np.arcsin(0.7 / 2)  # For a bivariate normal with Pearson's r of 0.7.
    is_covered = []
    for _ in range(500):
        x, y = rng.multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 80).T
        result = compute_spearman_correlation(x, y, np.arange(80), {}).run_test(0.95)
        is_covered.append(result.ci_low < true_rho < result.ci_high)
    assert 0.93 <= np.mean(is_covered) <= 0.975


def test_perfect_correlation_has_no_interval():
    x = np.arange(9.0)
    actual = compute_spearman_correlation(x, -x, x, {}).run_test(0.95)
    assert actual.effect == -1
    assert actual.ci_low is None


def test_correlation_rejects_degenerate_samples():
    x = np.arange(9.0)
    with pytest.raises(InsufficientDataError, match="the dose or the response is constant"):
        compute_spearman_correlation(x, 0 * x, x, {}, variables_name="the dose or the response")
    with pytest.raises(InsufficientDataError, match="is a control"):
        compute_spearman_correlation(x, x % 4, x, {"length": 2 * x})
    with pytest.raises(InsufficientDataError, match="fewer than 5 clinics"):
        compute_spearman_correlation(x, x % 4, x // 3, {}, cluster_name="clinic")
