import numpy as np
import pandas as pd
import pytest
from scipy import stats

from idiomscope.statistics.cluster_robust import (
    estimate_clustered_effect,
    fit_cluster_robust_ols,
    run_hotelling_test,
    run_t_test,
)
from tests.support.reference_cr2 import compute_reference_cr2


def simulate_clustered_data(rng, cluster_count, effect=0.0):
    """Return y, a binary x that is constant within clusters, and clusters of unequal size."""
    sizes = 1 + rng.lognormal(1.6, 0.9, cluster_count).astype(int)
    clusters = np.repeat(np.arange(cluster_count), sizes)
    x = (clusters % 2).astype(float)
    intercepts = rng.normal(0, 0.7, cluster_count)
    y = effect * x + intercepts[clusters] + rng.normal(size=len(clusters))
    return y, x, clusters


@pytest.mark.parametrize("within", [False, True])
def test_cr2_matches_full_matrix_reference(within):
    rng = np.random.default_rng(1)
    y, x, clusters = simulate_clustered_data(rng, 14)
    noise = rng.normal(size=len(x))
    if within:
        x = x + noise
    control = rng.normal(size=len(y))
    rows = pd.DataFrame({"y": y, "x": x, "cluster": clusters, "control": control})
    expected = compute_reference_cr2([rows], within=within)
    # Neither a control's units nor a collinear control may change the result.
    controls = {"rescaled": 1e6 + 1e3 * rows["control"], "collinear": 1e-9 * rows["control"]}
    actual = estimate_clustered_effect(y, x, clusters, controls, 0.95, within=within)
    assert {name: getattr(actual, name) for name in expected} == pytest.approx(expected)


def test_singleton_clusters_give_welch_statistic():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 3, 90)
    y = (groups * 0.4 + rng.normal(size=90)).round(1)
    x = groups > 0
    actual = estimate_clustered_effect(y, x, np.arange(90), {}, 0.95)
    expected = stats.ttest_ind(y[x], y[~x], equal_var=False)
    assert actual.statistic == pytest.approx(expected.statistic)


@pytest.mark.slow
@pytest.mark.parametrize("cluster_count", [12, 53])
def test_t_test_has_nominal_type_i_error_rate(cluster_count):
    rng = np.random.default_rng(cluster_count)
    samples = (simulate_clustered_data(rng, cluster_count) for _ in range(2000))
    p_values = np.array([estimate_clustered_effect(*sample, {}, 0.95).p for sample in samples])
    assert 0.035 <= np.mean(p_values < 0.05) <= 0.065


@pytest.mark.slow
@pytest.mark.parametrize("within", [False, True])
def test_comparisons_of_levels_have_nominal_type_i_error_rate(within):
    """The levels have equal effects, share clusters, and differ in size, mean and variance."""
    rng = np.random.default_rng(within)
    p_values = []
    for _ in range(1000):
        clusters = np.repeat(np.arange(40), 8 + rng.lognormal(2.4, 0.8, 40).astype(int))
        levels = rng.choice(3, len(clusters), p=[0.5, 0.3, 0.2])
        x = rng.random(len(clusters)) < 0.5
        intercepts = rng.normal(0, 0.7, 40)[clusters]
        slopes = rng.normal(1, 0.4, (40, 3))[clusters, levels]
        y = intercepts + x * slopes + rng.normal(levels, 1 + levels / 2)
        fits = [
            fit_cluster_robust_ols(y[mask], x[mask], clusters[mask], {}, within=within)
            for mask in (levels == level for level in range(3))
        ]
        p_values.append((run_t_test(fits[0], 0.95, fits[2]).p, run_hotelling_test(fits).p))
    assert np.mean(np.array(p_values) < 0.05, axis=0) == pytest.approx([0.05, 0.05], abs=0.015)


def test_control_removes_confounding_and_keeps_true_effect():
    rng = np.random.default_rng(2)
    y, x, clusters = simulate_clustered_data(rng, 500, effect=1)
    confounder = x + rng.normal(size=len(x))
    controls = {"confounder": confounder}
    adjusted = estimate_clustered_effect(y - 2 * confounder, x, clusters, controls, 0.95)
    assert 0.7 < adjusted.ci_low < 1 < adjusted.ci_high < 1.3
    y_without_effect = y - x - 2 * confounder
    assert estimate_clustered_effect(y_without_effect, x, clusters, {}, 0.95).p < 1e-9
    assert estimate_clustered_effect(y_without_effect, x, clusters, controls, 0.95).p > 0.05


def test_control_that_determines_predictor_is_reported_as_confounded():
    y, x, clusters = simulate_clustered_data(np.random.default_rng(2), 500, effect=1)
    actual = estimate_clustered_effect(y, x, clusters, {"length": 1 + x}, 0.95)
    assert actual.confounded == ("length",)
