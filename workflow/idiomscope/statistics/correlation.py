"""Spearman's correlation, marginal or partial, with cluster-robust standard errors.

The standard error comes from each row's influence on the correlation, which includes its influence
on the other rows' ranks. Influence values add within clusters, and subtract between two
correlations on the same rows, so the tests of a clustered mean apply to all of these.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.cluster_robust import (
    ClusterRobustFit,
    fit_cluster_robust_ols,
    run_t_test,
)
from idiomscope.statistics.cv_variance import inflate_cv_variance
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError

_MIN_CLUSTERS = 5  # One more is needed for each linearly independent control.
_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Correlation:
    """A rank correlation, or the difference between two.

    Attributes:
        rho: The coefficient.
        influence: Each row's influence value, inflated to correct for few clusters.
        cluster_ids: Each row's cluster.
        controls: The names of the variables that were partialled out.
    """

    rho: float
    influence: FloatArray
    cluster_ids: NDArray[Any]
    controls: tuple[str, ...]

    def fit(self) -> ClusterRobustFit:
        """Return the correlation as a coefficient for `run_t_test` and `run_hotelling_test`."""
        if np.abs(self.influence).max() < _TOLERANCE:
            raise InsufficientDataError("the ranks agree exactly")
        mean_fit = fit_cluster_robust_ols(self.influence, None, self.cluster_ids, {})
        return replace(mean_fit, effect=self.rho, controls=self.controls)

    def subtract(self, other: Correlation) -> Correlation:
        """Return the difference from a correlation on the same rows."""
        return replace(self, rho=self.rho - other.rho, influence=self.influence - other.influence)

    def run_test(self, confidence: float) -> HypothesisTestResult:
        """Return the test against 0, on Fisher's z scale, so the interval lies within [-1, 1]."""
        if abs(self.rho) > 1 - _TOLERANCE:
            return HypothesisTestResult(
                n=len(self.cluster_ids),
                statistic=np.nan,
                p=np.nan,
                effect_name="rho",
                effect=round(self.rho),
                clusters=len(pd.unique(self.cluster_ids)),
                note="the ranks agree exactly, which leaves no error to estimate",
            )
        fisher_z = replace(
            self, rho=np.arctanh(self.rho), influence=self.influence / (1 - self.rho**2)
        )
        result = run_t_test(fisher_z.fit(), confidence)
        low, high = np.tanh(np.array([result.ci_low, result.ci_high])).tolist()
        return replace(result, effect_name="rho", effect=self.rho, ci_low=low, ci_high=high)


def compute_spearman_correlation(
    x: FloatArray,
    y: FloatArray,
    clusters: NDArray[Any],
    controls: Mapping[str, FloatArray],
    *,
    is_cross_validated: bool = False,
    cluster_name: str = "cluster",
    variables_name: str = "one of the variables",
) -> Correlation:
    """Return the correlation of the ranks of `x` and `y`, residualized on the controls' ranks.

    Args:
        x: The first variable.
        y: The second variable.
        clusters: The cluster of each row.
        controls: The variables to partial out, by name.
        is_cross_validated: Whether `x` was predicted from the other rows' `y`. See cv_variance.py.
        cluster_name: The singular noun for a cluster, in error messages.
        variables_name: The phrase for "either variable", in error messages.
    """
    n = len(x)
    ranks = pd.DataFrame(np.column_stack([x, y, *controls.values()])).rank().to_numpy()
    centered_ranks = (ranks - ranks.mean(axis=0)) / n
    xy_ranks = centered_ranks[:, :2]
    control_ranks = centered_ranks[:, 2:]
    slopes, _, independent_control_count, _ = np.linalg.lstsq(control_ranks, xy_ranks)
    cluster_count = len(pd.unique(clusters))
    min_cluster_count = _MIN_CLUSTERS + independent_control_count
    if cluster_count < min_cluster_count:
        raise InsufficientDataError(f"there are fewer than {min_cluster_count} {cluster_name}s")
    residuals = xy_ranks - control_ranks @ slopes
    residual_stds = residuals.std(axis=0)
    if residual_stds.min() < _TOLERANCE:
        both_vary = xy_ranks.any(axis=0).all()
        problem = "is a control" if both_vary else "is constant"
        raise InsufficientDataError(f"{variables_name} {problem}")
    z_x, z_y = (residuals / residual_stds).T
    rho = float(np.clip(z_x @ z_y / n, -1, 1))

    # A row's influence has two terms: that on Pearson's correlation of fixed ranks, and that of
    # raising the rank of every row above it, weighted by the derivative of rho by that rank.
    xy_gradient = np.column_stack([z_y - rho * z_x, z_x - rho * z_y]) / residual_stds
    rank_gradient = np.hstack([xy_gradient, -xy_gradient @ slopes.T])
    direct_influence = z_x * z_y - rho * (z_x**2 + z_y**2) / 2
    rank_influence = sum(map(_sum_over_higher_ranks, ranks.T, rank_gradient.T, strict=True)) / n
    influence = direct_influence + rank_influence

    variance_inflation = cluster_count / (cluster_count - 1 - independent_control_count)
    inflated_influence = (influence - influence.mean()) * variance_inflation**0.5
    if is_cross_validated:
        inflated_influence = inflate_cv_variance(inflated_influence)
    return Correlation(rho, inflated_influence, clusters, tuple(controls))


def _sum_over_higher_ranks(ranks: FloatArray, values: FloatArray) -> FloatArray:
    """Return, for each row, the sum of `values` over rows of higher rank. A tie counts a half."""
    bin_indices = (2 * ranks).astype(int)  # Tied rows have their mean rank, a multiple of 0.5.
    sums = np.bincount(bin_indices, values)
    return np.asarray((sums.sum() - np.cumsum(sums) + sums / 2)[bin_indices])
