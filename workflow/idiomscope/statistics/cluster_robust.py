"""Tests of a regression coefficient that remain valid with few clusters of unequal size.

The coefficient is fitted by ordinary least squares, and its variance is CR2 (see cr2.py).
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse, special

from idiomscope.statistics import cr2
from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError

MIN_CLUSTERS = 3
# Relative tolerances, below which a quantity counts as 0.
_ERROR_TOLERANCE = 1e-9
_PREDICTOR_TOLERANCE = 1e-7
_EIGENVALUE_TOLERANCE = 1e-12


@dataclass(frozen=True)
class ClusterRobustFit:
    """A regression coefficient, with what its tests need.

    Attributes:
        effect: The coefficient.
        n: The number of observations.
        cluster_ids: The distinct clusters.
        cluster_scores: Each cluster's contribution to the estimation error. The CR2 variance is the
            sum of their squares.
        score_covariance: The covariance of `cluster_scores`, which gives the degrees of freedom.
        controls: The names of the covariates in the regression.
        confounded: The controls that were omitted because they determine the predictor.
        unknown: The controls that the caller omitted because the data lack their values.
        note: A caveat from the caller, which is copied to test results.
    """

    effect: float
    n: int
    cluster_ids: pd.Index
    cluster_scores: FloatArray
    score_covariance: cr2.ScoreCovariance
    controls: tuple[str, ...]
    confounded: tuple[str, ...]
    unknown: tuple[str, ...] = ()
    note: str | None = None


def estimate_clustered_effect(
    outcome: FloatArray,
    predictor: FloatArray | None,
    clusters: NDArray[Any],
    controls: Mapping[str, FloatArray],
    confidence: float,
    *,
    within: bool = False,
) -> HypothesisTestResult:
    """Return the t test of the coefficient from `fit_cluster_robust_ols`."""
    fit = fit_cluster_robust_ols(outcome, predictor, clusters, controls, within=within)
    return run_t_test(fit, confidence)


def fit_cluster_robust_ols(
    outcome: FloatArray,
    predictor: FloatArray | None,
    clusters: NDArray[Any],
    controls: Mapping[str, FloatArray],
    *,
    within: bool = False,
) -> ClusterRobustFit:
    """Return the coefficient of `predictor` in a regression of `outcome`.

    Args:
        outcome: The dependent variable.
        predictor: The independent variable, or None to estimate the mean of `outcome`.
        clusters: The cluster of each observation.
        controls: The covariates by name, each of one or more columns. One that leaves no variance
            in the predictor is omitted, and listed in `confounded`.
        within: Whether each cluster has its own intercept (the fixed-effects estimator).
    """
    cluster_indices, cluster_ids = pd.factorize(clusters)
    cluster_sizes = np.bincount(cluster_indices)
    if len(cluster_ids) < MIN_CLUSTERS:
        raise InsufficientDataError(f"there are fewer than {MIN_CLUSTERS} clusters")
    n = len(outcome)
    # The indicator matrix of clusters by rows: a product with it sums within clusters.
    membership = sparse.csc_array((np.ones(n), cluster_indices, np.arange(n + 1)))

    def center_columns(values: FloatArray) -> FloatArray:
        columns = np.asarray(values, float).reshape(n, -1)
        if within:
            cluster_means = membership @ columns / cluster_sizes[:, None]
            return np.asarray(columns - cluster_means[cluster_indices])
        return columns if predictor is None else columns - columns.mean(axis=0)

    def standardize_columns(values: FloatArray) -> FloatArray:
        # The scale is taken before centering, so that no unit of measurement decides the rank.
        columns = np.asarray(values, float).reshape(n, -1)
        varies = np.ptp(columns, axis=0) > 0
        norms = columns.std(axis=0)[varies] * n**0.5
        return np.asarray(center_columns(columns)[:, varies] / norms)

    y = center_columns(outcome)[:, 0]
    raw_predictor = np.ones(n) if predictor is None else predictor
    min_norm = _PREDICTOR_TOLERANCE * float(np.linalg.norm(raw_predictor))
    x = center_columns(raw_predictor)[:, 0]
    if np.linalg.norm(x) <= min_norm:
        raise InsufficientDataError("the predictor does not vary")

    # Residualize x on each control in turn (Frisch-Waugh-Lovell), building an orthonormal basis.
    has_intercept_column = predictor is not None and not within
    basis_blocks = [np.full((n, 1), n**-0.5)] if has_intercept_column else []
    included_controls = []
    confounded_controls = []
    for name, values in controls.items():
        block = _orthonormalize_against_basis(standardize_columns(values), basis_blocks)
        residual_x = x - block @ (block.T @ x)
        if np.linalg.norm(residual_x) > min_norm:
            x = residual_x
            basis_blocks.append(block)
            included_controls.append(name)
        else:
            confounded_controls.append(name)
    x_norm = np.linalg.norm(x)
    basis = np.hstack([*basis_blocks, x[:, None] / x_norm])
    del basis_blocks  # As large as the design matrix.

    residuals = y - basis @ (basis.T @ y)
    weights = cr2.compute_cr2_weights(basis, cluster_indices) / x_norm
    cluster_scores = membership @ (weights * residuals)
    if np.linalg.norm(cluster_scores) * np.abs(x).max() <= _ERROR_TOLERANCE * np.abs(outcome).max():
        raise InsufficientDataError("the measure is constant, or the controls fit it exactly")
    return ClusterRobustFit(
        effect=float(x @ y / (x @ x)),
        n=n,
        cluster_ids=pd.Index(cluster_ids),
        cluster_scores=cluster_scores,
        score_covariance=cr2.compute_score_covariance(
            basis, weights, residuals, membership, cluster_sizes, has_random_intercepts=not within
        ),
        controls=tuple(included_controls),
        confounded=tuple(confounded_controls),
    )


def _orthonormalize_against_basis(
    columns: FloatArray, basis_blocks: Sequence[FloatArray]
) -> FloatArray:
    """Return an orthonormal basis of the part of `columns` that is orthogonal to `basis_blocks`.

    The rank's tolerance assumes columns with norms of about 1 at most. `columns` is overwritten.
    """
    for block in basis_blocks:
        columns -= block @ (block.T @ columns)
    eigenvalues, eigenvectors = np.linalg.eigh(columns.T @ columns)
    is_nonzero = eigenvalues > _EIGENVALUE_TOLERANCE
    return np.asarray(columns @ (eigenvectors[:, is_nonzero] / np.sqrt(eigenvalues[is_nonzero])))


def run_t_test(
    fit: ClusterRobustFit, confidence: float, baseline: ClusterRobustFit | None = None
) -> HypothesisTestResult:
    """Return the t test of a coefficient, or of its difference from that of `baseline`.

    The two fits must have disjoint rows, and may share clusters. Their difference equals the
    interaction in one regression in which each control has a coefficient for each set of rows.
    """
    fits = [fit] if baseline is None else [fit, baseline]
    contrast = np.array([1.0] if baseline is None else [1.0, -1.0])
    effect = float(contrast @ _stack_effects(fits))
    scores = _align_cluster_scores(fits)
    standard_error = float(np.linalg.norm(scores @ contrast))
    if standard_error <= _ERROR_TOLERANCE * np.linalg.norm(scores):
        raise InsufficientDataError("the levels have the same values")
    df = _compute_degrees_of_freedom(fits, contrast[None])
    margin = float(special.stdtrit(df, (1 + confidence) / 2)) * standard_error
    result = HypothesisTestResult(
        n=sum(fit.n for fit in fits),
        statistic=effect / standard_error,
        p=float(2 * special.stdtr(df, -abs(effect) / standard_error)),
        effect_name="difference",
        effect=effect,
        df=df,
        ci_low=effect - margin,
        ci_high=effect + margin,
        clusters=len(scores),
    )
    return _add_controls_and_notes(result, fits)


def run_hotelling_test(
    fits: Sequence[ClusterRobustFit], *, cluster_name: str = "cluster"
) -> HypothesisTestResult:
    """Return the F test that coefficients fitted to disjoint rows are all equal.

    This is the approximate Hotelling test of Pustejovsky and Tipton (2018), clubSandwich's HTZ.
    `cluster_name` is the singular noun for a cluster in error messages.
    """
    effects = _stack_effects(fits)
    scores = _align_cluster_scores(fits)
    contrasts = np.diff(np.eye(len(fits)), axis=0)
    differences = contrasts @ effects
    difference_scores = scores @ contrasts.T
    wishart_df = _compute_degrees_of_freedom(fits, contrasts)
    numerator_df = len(contrasts)
    denominator_df = wishart_df - numerator_df + 1
    if denominator_df < 1 or np.linalg.matrix_rank(difference_scores) < numerator_df:
        raise InsufficientDataError(f"there are too few {cluster_name}s for so many levels")
    covariance = difference_scores.T @ difference_scores
    wald_statistic = float(differences @ np.linalg.solve(covariance, differences))
    f_statistic = wald_statistic * denominator_df / (wishart_df * numerator_df)
    result = HypothesisTestResult(
        n=sum(fit.n for fit in fits),
        statistic=f_statistic,
        p=float(special.fdtrc(numerator_df, denominator_df, f_statistic)),
        effect_name="range",
        effect=float(np.ptp(effects)),
        df=denominator_df,
        clusters=len(scores),
        note=f"F on {numerator_df} and {denominator_df:.1f} degrees of freedom",
    )
    return _add_controls_and_notes(result, fits)


def _stack_effects(fits: Sequence[ClusterRobustFit]) -> FloatArray:
    return np.array([fit.effect for fit in fits])


def _align_cluster_scores(fits: Sequence[ClusterRobustFit]) -> FloatArray:
    """Return the scores as a matrix of clusters by fits, with 0 where a fit lacks a cluster."""
    columns = [pd.Series(fit.cluster_scores, fit.cluster_ids) for fit in fits]
    return np.asarray(pd.concat(columns, axis=1, sort=False).fillna(0))


def _compute_degrees_of_freedom(fits: Sequence[ClusterRobustFit], contrasts: FloatArray) -> float:
    covariances = [fit.score_covariance for fit in fits]
    return cr2.compute_degrees_of_freedom(covariances, [fit.cluster_ids for fit in fits], contrasts)


def _add_controls_and_notes(
    result: HypothesisTestResult, fits: Sequence[ClusterRobustFit]
) -> HypothesisTestResult:
    """Return `result` with the fits' notes, and with the controls that no fit omitted."""
    unknown = _merge_unique(fit.unknown for fit in fits)
    confounded = _merge_unique(fit.confounded for fit in fits)
    controls = _merge_unique(fit.controls for fit in fits)
    notes = dict.fromkeys(filter(None, [result.note, *(fit.note for fit in fits)]))
    return replace(
        result,
        controls=tuple(name for name in controls if name not in unknown + confounded),
        unknown=unknown,
        confounded=confounded,
        note="; ".join(notes) or None,
    )


def _merge_unique(name_lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """Return the distinct names in order of first occurrence."""
    return tuple(dict.fromkeys(chain.from_iterable(name_lists)))
