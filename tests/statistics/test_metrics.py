import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

from idiomscope.statistics.metrics import (
    NO_PREDICTION,
    bootstrap_macro_f1_interval,
    compare_paired_outcomes,
    compute_auc,
    compute_auc_by_group,
    compute_classification_metrics,
    fit_platt_scaling,
    run_one_sample_t_test,
)
from idiomscope.statistics.results import InsufficientDataError

METRIC_NAMES = ("precision", "recall", "f1", "macro_f1")


def simulate_predictions(rng):
    """Return predictions whose error rate depends on the group, the true classes and the groups."""
    y_true = rng.random(600) < 0.7
    groups = rng.integers(0, 60, 600)
    y_pred = y_true ^ (rng.random(600) < groups / 150)
    return y_pred, y_true, pd.Series(groups)


def test_auc_matches_scikit_learn():
    rng = np.random.default_rng(0)
    groups = pd.Series(rng.integers(0, 3, 90))
    scores = (groups * 0.4 + rng.normal(size=90)).round(1)
    y_true = pd.Series(rng.random(90) < 0.4) | (groups == 2)  # Group 2 has only one class.
    expected = {
        group: roc_auc_score(y_true[groups == group], scores[groups == group]) for group in (0, 1)
    }
    assert compute_auc_by_group(scores, y_true, groups).to_dict() == pytest.approx(expected)
    assert compute_auc(scores, y_true) == pytest.approx(roc_auc_score(y_true, scores))


def test_classification_metrics_match_definitions():
    rng = np.random.default_rng(3)
    y_pred, y_true, _ = simulate_predictions(rng)
    weights = rng.random(600)
    tp = weights[y_pred & y_true].sum()
    fp = weights[y_pred & ~y_true].sum()
    fn = weights[~y_pred & y_true].sum()
    tn = weights[~y_pred & ~y_true].sum()
    precision = tp / (tp + fp)
    recall = tp / (tp + fn)
    f1 = stats.hmean([precision, recall])
    negative_f1 = stats.hmean([tn / (tn + fn), tn / (tn + fp)])
    expected = dict(zip(METRIC_NAMES, (precision, recall, f1, (f1 + negative_f1) / 2), strict=True))
    assert compute_classification_metrics(y_pred, y_true, weights) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("y_pred", "y_true", "expected"),
    [
        ([1, 0], [1, 1], (1, 0.5, 2 / 3, np.nan)),
        ([0, 0], [1, 0], (np.nan, 0, 0, 1 / 3)),
        ([1, 0], [0, 0], (0, np.nan, 0, np.nan)),
        ([0, 0], [0, 0], (np.nan,) * 4),
        ([], [], (np.nan,) * 4),
    ],
)
def test_undefined_classification_metrics_are_nan(y_pred, y_true, expected):
    actual = compute_classification_metrics(y_pred, y_true)
    assert [actual[name] for name in METRIC_NAMES] == pytest.approx(expected, nan_ok=True)


@pytest.mark.slow
def test_macro_f1_interval_matches_naive_bootstrap():
    rng = np.random.default_rng(3)
    y_pred, y_true, groups = simulate_predictions(rng)
    y_pred = np.where(rng.random(len(y_pred)) < 0.2, NO_PREDICTION, y_pred)
    rows_by_group = [np.flatnonzero(groups == group) for group in range(60)]
    resampled_f1 = []
    for _ in range(400):
        rows = np.concatenate([rows_by_group[group] for group in rng.integers(0, 60, 60)])
        resampled_f1.append(
            f1_score(y_true[rows].astype(int), y_pred[rows], labels=[0, 1], average="macro")
        )
    actual = bootstrap_macro_f1_interval(y_pred, y_true, groups, 0.9, 0)
    assert actual == pytest.approx(np.quantile(resampled_f1, [0.05, 0.95]), abs=0.01)


def test_compare_paired_outcomes_is_a_sign_test_if_all_clusters_agree():
    clusters = pd.Series([0, 0, 1, 2, 2, 2, 3])
    is_correct = clusters >= 0
    result = compare_paired_outcomes(is_correct, ~is_correct, clusters, 0.95, unit_name="item")
    assert (result.effect, result.p) == (1, stats.binomtest(4, 4).pvalue)
    result = compare_paired_outcomes(is_correct, is_correct, clusters, 0.95, unit_name="item")
    assert (result.effect, result.p) == (0, 1)


def test_macro_f1_interval_is_nan_for_few_groups_or_no_errors():
    y_pred, y_true, groups = simulate_predictions(np.random.default_rng(3))
    assert np.isnan(bootstrap_macro_f1_interval(y_pred, y_true, groups % 9, 0.9, 0)).all()
    assert np.isnan(bootstrap_macro_f1_interval(y_true, y_true, groups, 0.9, 0)).all()


def test_platt_scaling_matches_scikit_learn_and_has_positive_slope():
    rng = np.random.default_rng(2)
    logits = rng.normal(size=4000)
    groups = rng.integers(0, 8, 4000)
    weights = rng.random(4000)
    y_true = rng.random(4000) < special.expit(0.5 * logits + groups / 4 - 1)
    design = np.c_[logits, np.eye(8)[groups]]
    reference_model = LogisticRegression(alpha=0.5, tol=1e-8).fit(design, y_true, weights)
    (slope, intercept), offsets = fit_platt_scaling(logits, y_true, weights, groups)
    actual = special.expit(slope * logits + intercept + offsets[groups])
    assert actual == pytest.approx(reference_model.predict_proba(design)[:, 1], abs=0.005)
    (reversed_slope, _), _ = fit_platt_scaling(-logits, y_true)
    assert reversed_slope > 0


def test_one_sample_t_test_falls_back_to_sign_test_for_constant_values():
    actual = run_one_sample_t_test(pd.Series([1.0] * 8), 0.5, "AUC", 0.95)
    assert (actual.effect, actual.p, actual.ci_low) == (1, stats.binomtest(8, 8).pvalue, None)


def test_one_sample_t_test_rejects_values_equal_to_null_value():
    with pytest.raises(InsufficientDataError, match="every clinic gives the same value"):
        run_one_sample_t_test(pd.Series([0.5] * 8), 0.5, "AUC", 0.95, unit_name="clinic")
