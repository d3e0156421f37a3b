"""Confidence intervals for counts and proportions."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import special

type Bounds = tuple[NDArray[np.float64], NDArray[np.float64]]


def compute_poisson_interval(count: ArrayLike, confidence: float) -> Bounds:
    """Return the lower and upper bounds of the exact interval of a Poisson mean (Garwood 1936)."""
    counts = np.asarray(count, float)
    tail_probability = (1 - confidence) / 2
    low = np.where(counts > 0, special.gammaincinv(counts, tail_probability), 0)
    high = special.gammaincinv(counts + 1, 1 - tail_probability)
    return low, high


def compute_wilson_interval(count: ArrayLike, total: ArrayLike, confidence: float) -> Bounds:
    """Return the lower and upper bounds of the score interval of a proportion (Wilson 1927).

    `count` and `total` may be fractional, as effective sample sizes are. Both bounds are NaN where
    `total` is 0.
    """
    from statsmodels.stats.proportion import proportion_confint  # Slow to import.

    counts = np.asarray(count, float)
    has_trials = np.asarray(total) > 0
    totals = np.where(has_trials, total, np.nan)
    low, high = proportion_confint(counts, totals, alpha=1 - confidence, method="wilson")
    # With rounding error, the interval of a proportion of 0 or 1 could exclude the proportion.
    return np.where(has_trials & (counts == 0), 0, low), np.where(counts == totals, 1, high)


def compute_korn_graubard_interval(
    proportion: ArrayLike, effective_size: ArrayLike, degrees_of_freedom: float, confidence: float
) -> Bounds:
    """Return the lower and upper bounds for a proportion in clustered data.

    This is the Clopper-Pearson interval at the effective sample size, reduced by (z / t)² because
    that size is an estimate with `degrees_of_freedom` (Korn and Graubard 1998).
    """
    tail_probability = (1 - confidence) / 2
    normal_quantile = special.ndtri(tail_probability)
    t_quantile = special.stdtrit(degrees_of_freedom, tail_probability)
    totals = np.asarray(effective_size, float) * (normal_quantile / t_quantile) ** 2
    successes = totals * np.asarray(proportion, float)
    failures = totals - successes
    low = special.betaincinv(successes, failures + 1, tail_probability)
    high = special.betaincinv(successes + 1, failures, 1 - tail_probability)
    return np.where(successes == 0, 0, low), np.where(failures == 0, 1, high)


def compute_clustered_intervals(
    counts: pd.DataFrame, cluster_sizes: pd.Series, confidence: float
) -> Bounds:
    """Return the bounds of each column's proportion, given that a cluster's rows are correlated.

    The bounds are NaN for a single cluster, which says nothing about the variance.

    Args:
        counts: The number of successes in each cluster (rows) for each outcome (columns).
        cluster_sizes: The number of observations in each cluster.
        confidence: The confidence level.
    """
    if len(cluster_sizes) == 1:
        undefined_bounds = np.full(len(counts.columns), np.nan)
        return undefined_bounds, undefined_bounds
    proportions = counts.sum() / cluster_sizes.sum()
    effective_sizes = _estimate_effective_sample_sizes(counts, cluster_sizes, proportions)
    # A few large clusters dominate the variance, so they determine its degrees of freedom.
    effective_cluster_count = cluster_sizes.sum() ** 2 / (cluster_sizes**2).sum()
    degrees_of_freedom = max(effective_cluster_count - 1, 1)
    return compute_korn_graubard_interval(
        proportions, effective_sizes, degrees_of_freedom, confidence
    )


def _estimate_effective_sample_sizes(
    counts: pd.DataFrame, cluster_sizes: pd.Series, proportions: pd.Series
) -> pd.Series:
    """Return, for each proportion p, the number of independent observations with its variance.

    That is p (1 - p) / variance (Kish 1965), with the variance from a jackknife over clusters.
    If the variance is 0, it is the number of clusters.
    """
    total_count = cluster_sizes.sum()
    cluster_count = len(cluster_sizes)
    residuals = counts - np.outer(cluster_sizes, proportions)
    # How far each proportion moves when one cluster is left out.
    deviations = residuals.div((total_count - cluster_sizes).clip(lower=1), axis=0)
    variance = (deviations**2).sum() * (cluster_count - 1) / cluster_count
    effective_sizes = proportions * (1 - proportions) / variance
    return effective_sizes.where(variance > 0, cluster_count).clip(1, total_count)
