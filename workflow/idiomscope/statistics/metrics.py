"""Evaluation and calibration of binary classifiers."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import optimize, special

from idiomscope.statistics.cluster_robust import estimate_clustered_effect
from idiomscope.statistics.cv_variance import inflate_cv_variance
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError

# A value of `y_pred` beside 0 and 1: an error whatever the true class, but a prediction of neither.
NO_PREDICTION = 2
_MIN_T_TEST_SIZE = 3
_CONSTANT_STD_TOLERANCE = 1e-12
_BOOTSTRAP_RESAMPLES = 2000
_MIN_BOOTSTRAP_GROUPS = 10
_PREDICTED_CLASS_COUNT = 3
_CONFUSION_CELL_COUNT = 2 * _PREDICTED_CLASS_COUNT
# The variance of the normal prior on each parameter of Platt scaling, in squared log odds.
_PRIOR_VARIANCE = 2.0
# A negative slope would turn a score that fails into one that seems to work.
_MIN_SLOPE = 0.01


def compute_auc_by_group(scores: pd.Series, y_true: pd.Series, groups: pd.Series) -> pd.Series:
    """Return the ROC AUC of each group that has both classes, indexed by group.

    The AUC is the Mann-Whitney U divided by the number of pairs, so a tie counts a half. Rows with
    a missing value are dropped.
    """
    data = pd.DataFrame({"score": scores, "positive": y_true, "group": groups}).dropna()
    data["positive_rank"] = data.groupby("group")["score"].rank() * data["positive"]
    by_group = data.groupby("group")
    positive_counts = by_group["positive"].sum()
    pair_counts = positive_counts * (by_group.size() - positive_counts)
    u_statistics = by_group["positive_rank"].sum() - positive_counts * (positive_counts + 1) / 2
    return (u_statistics / pair_counts)[pair_counts > 0].astype(float)


def compute_auc(scores: pd.Series, y_true: pd.Series) -> float:
    """Return the ROC AUC of all rows, or NaN unless both classes occur."""
    single_group = pd.Series(0, scores.index)
    return float(compute_auc_by_group(scores, y_true, single_group).mean())


def run_one_sample_t_test(
    values: pd.Series,
    null_value: float,
    effect_name: str,
    confidence: float,
    limits: tuple[float, float] = (-np.inf, np.inf),
    *,
    unit_name: str = "unit",
    inclusion_criterion: str = "have a value",
    is_cross_validated: bool = False,
) -> HypothesisTestResult:
    """Return the t test of a mean, or a sign test if all values are equal.

    Args:
        values: One value for each independent unit.
        null_value: The mean under the null hypothesis.
        effect_name: The name of the mean in the result.
        confidence: The confidence level of the interval.
        limits: The range of possible values, to which the interval is clipped.
        unit_name: The singular noun for a unit, in notes and error messages.
        inclusion_criterion: What completes the error message "fewer than 3 units ...".
        is_cross_validated: Whether the units trained one another's predictions. See cv_variance.py.
    """
    n = len(values)
    if n < _MIN_T_TEST_SIZE:
        raise InsufficientDataError(
            f"fewer than {_MIN_T_TEST_SIZE} {unit_name}s {inclusion_criterion}"
        )
    if values.std() < _CONSTANT_STD_TOLERANCE:
        reason = f"every {unit_name} gives the same value"
        if np.isclose(values.mean(), null_value):
            raise InsufficientDataError(reason)
        return HypothesisTestResult(
            n=n,
            statistic=n,
            p=2 * 0.5**n,
            effect_name=effect_name,
            effect=values.mean(),
            clusters=n,
            note=f"a sign test, since {reason}",
        )
    if is_cross_validated:
        values = inflate_cv_variance(values)
    from scipy import stats  # Slow to import.

    test = stats.ttest_1samp(values, null_value)
    low, high = np.clip(test.confidence_interval(confidence), *limits).tolist()
    return HypothesisTestResult(
        n=n,
        statistic=float(test.statistic),
        p=float(test.pvalue),
        effect_name=effect_name,
        effect=values.mean(),
        df=n - 1,
        ci_low=low,
        ci_high=high,
        clusters=n,
    )


def compare_paired_outcomes(
    first: pd.Series,
    second: pd.Series,
    clusters: pd.Series,
    confidence: float,
    *,
    unit_name: str,
    is_cross_validated: bool = False,
) -> HypothesisTestResult:
    """Return the cluster-robust t test of the difference between two proportions of the same rows.

    It generalizes McNemar's test to clustered pairs, with the CR2 variance of the mean difference.
    If every cluster has the same mean difference, it is a sign test.

    Args:
        first: Whether the first classifier is correct in each row.
        second: The same for the second classifier, which is subtracted.
        clusters: The cluster of each row.
        confidence: The confidence level of the interval.
        unit_name: The singular noun for a cluster, in notes and error messages.
        is_cross_validated: Whether the clusters trained either classifier's other predictions.
    """
    differences = first.astype(float) - second.astype(float)
    cluster_means = differences.groupby(clusters).mean()
    if len(cluster_means) >= _MIN_T_TEST_SIZE and not cluster_means.any():
        return HypothesisTestResult(
            n=len(differences),
            statistic=0,
            p=1,
            effect_name="difference",
            effect=0,
            clusters=len(cluster_means),
            note=f"there is no difference in any {unit_name}",
        )
    if len(cluster_means) < _MIN_T_TEST_SIZE or cluster_means.std() < _CONSTANT_STD_TOLERANCE:
        return run_one_sample_t_test(
            cluster_means, 0, "difference", confidence, unit_name=unit_name
        )
    if is_cross_validated:
        differences = inflate_cv_variance(differences)
    result = estimate_clustered_effect(
        differences.to_numpy(), None, clusters.to_numpy(), {}, confidence
    )
    assert result.ci_low is not None
    assert result.ci_high is not None
    return replace(result, ci_low=max(result.ci_low, -1), ci_high=min(result.ci_high, 1))


def compute_classification_metrics(
    y_pred: ArrayLike, y_true: ArrayLike, weights: ArrayLike | None = None
) -> dict[str, float]:
    """Return `precision`, `recall` and `f1` of the positive class, and `macro_f1` of both classes.

    A ratio with a denominator of 0 is NaN, and so is `macro_f1` unless `y_true` has both classes.
    `y_pred` may have `NO_PREDICTION`.
    """
    from sklearn.metrics import precision_recall_fscore_support  # Slow to import.

    true_classes = np.asarray(y_true, np.int64)
    sample_weight = np.ones(len(true_classes)) if weights is None else np.asarray(weights, float)
    if not sample_weight.any():  # scikit-learn rejects empty input, and weights that are all 0.
        return dict.fromkeys(("precision", "recall", "f1", "macro_f1"), np.nan)
    precision, recall, f1, support = precision_recall_fscore_support(
        true_classes,
        np.asarray(y_pred, np.int64),
        labels=[0, 1],
        average=None,
        sample_weight=sample_weight,
        zero_division=np.nan,
    )
    return {
        "precision": float(precision[1]),
        "recall": float(recall[1]),
        "f1": float(f1[1]),
        "macro_f1": float(f1.mean()) if support.all() else np.nan,
    }


def bootstrap_macro_f1_interval(
    y_pred: ArrayLike, y_true: ArrayLike, groups: pd.Series, confidence: float, seed: int
) -> tuple[float, float]:
    """Return the percentile interval of macro-F1, from a bootstrap that resamples whole groups.

    Both bounds are NaN if there are fewer than 10 groups, or if the interval has no width.
    """
    group_indices, group_ids = pd.factorize(groups, use_na_sentinel=False)
    group_count = len(group_ids)
    if group_count < _MIN_BOOTSTRAP_GROUPS:
        return np.nan, np.nan
    true_classes = np.asarray(y_true, np.int64)
    cell_indices = _PREDICTED_CLASS_COUNT * true_classes + np.asarray(y_pred, np.int64)
    confusion_by_group = np.bincount(
        _CONFUSION_CELL_COUNT * group_indices + cell_indices,
        minlength=_CONFUSION_CELL_COUNT * group_count,
    ).reshape(group_count, _CONFUSION_CELL_COUNT)
    draw_counts = np.random.default_rng(seed).multinomial(
        group_count, np.full(group_count, 1 / group_count), _BOOTSTRAP_RESAMPLES
    )
    macro_f1 = pd.Series(_compute_macro_f1(draw_counts @ confusion_by_group))
    low, high = macro_f1.quantile([(1 - confidence) / 2, (1 + confidence) / 2])
    return (low, high) if low < high else (np.nan, np.nan)


def _compute_macro_f1(confusion_counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return the macro-F1 of each flattened confusion matrix, or NaN if a true class is absent.

    scikit-learn would need one call for each resample, which takes seconds for each interval.
    """
    tn, fp, undecided_negatives, fn, tp, undecided_positives = confusion_counts.T.astype(float)
    positive_count = tp + fn + undecided_positives
    negative_count = tn + fp + undecided_negatives
    with np.errstate(invalid="ignore"):
        positive_f1 = 2 * tp / (positive_count + tp + fp)
        negative_f1 = 2 * tn / (negative_count + tn + fn)
    has_both_classes = (positive_count > 0) & (negative_count > 0)
    return np.where(has_both_classes, (positive_f1 + negative_f1) / 2, np.nan)


def fit_platt_scaling(
    logits: NDArray[np.floating[Any]],
    y_true: NDArray[np.bool_],
    weights: NDArray[np.floating[Any]] | float = 1.0,
    groups: NDArray[np.intp] | None = None,
) -> tuple[tuple[float, float], NDArray[np.float64]]:
    """Fit the linear map from held-out logits to calibrated log odds (Platt 1999).

    Args:
        logits: The classifier's logit for each row.
        y_true: Whether each row is of the positive class.
        weights: The weight of each row.
        groups: The group of each row, numbered from 0. Each group gets an offset of the intercept.

    Returns:
        The slope and the intercept, and the groups' offsets. A normal prior shrinks the slope
        towards 1 and the other parameters towards 0.
    """
    group_count = 0 if groups is None else groups.max() + 1
    prior_mean = np.r_[1.0, np.zeros(1 + group_count)]  # The slope, the intercept, the offsets.
    x = logits.astype(float)

    def compute_loss_and_gradient(
        parameters: NDArray[np.float64],
    ) -> tuple[float, NDArray[np.float64]]:
        log_odds = parameters[0] * x + parameters[1]
        if groups is not None:
            log_odds += parameters[2:][groups]
        log_loss = np.sum(weights * (np.logaddexp(0, log_odds) - y_true * log_odds))
        errors = weights * (special.expit(log_odds) - y_true)
        offset_gradient = np.empty(0) if groups is None else np.bincount(groups, errors)
        deviation = parameters - prior_mean
        gradient = np.r_[errors @ x, errors.sum(), offset_gradient] + deviation / _PRIOR_VARIANCE
        return log_loss + deviation @ deviation / (2 * _PRIOR_VARIANCE), gradient

    bounds = [(_MIN_SLOPE, None)] + [(None, None)] * (1 + group_count)
    solution = optimize.minimize(
        compute_loss_and_gradient, prior_mean, jac=True, bounds=bounds, tol=1e-12
    ).x
    return (float(solution[0]), float(solution[1])), solution[2:]
