"""The linear algebra of the CR2 variance estimator and of its degrees of freedom.

The variance is that of Bell and McCaffrey (2002), and the degrees of freedom are those of Imbens
and Kolesár (2016). statsmodels has neither. No matrix here is larger than rows by coefficients.

Throughout, `basis` is an orthonormal basis of the design matrix whose last column is the predictor,
residualized on the other columns.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from idiomscope.statistics.arrays import FloatArray

_LEVERAGE_TOLERANCE = 1e-9


@dataclass(frozen=True)
class ScoreCovariance:
    """The covariance matrix of the clusters' scores: diag(diagonal) + factor @ core @ factor.T.

    `diagonal` and `factor` have one row for each cluster.
    """

    diagonal: FloatArray
    factor: FloatArray
    core: FloatArray


def compute_cr2_weights(basis: FloatArray, cluster_indices: NDArray[np.intp]) -> FloatArray:
    """Return (I - H)^(-1/2) times the last column of `basis`, with H each cluster's hat matrix.

    Clusters of one size are processed as a batch. For a cluster's rows Q of `basis`, H is QQ', and
    the smaller of QQ' and Q'Q is decomposed.
    """
    weights = np.empty(len(cluster_indices))
    sizes = np.bincount(cluster_indices)
    # NumPy's stable sort is a radix sort for small integer types.
    compact_indices = cluster_indices.astype(np.min_scalar_type(len(sizes)))
    rows_by_cluster = np.argsort(compact_indices, kind="stable")
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes):
        rows = rows_by_cluster[starts[sizes == size, None] + np.arange(size)]
        q = basis[rows]  # Shape: clusters, rows, coefficients.
        if size == 1:
            weights[rows] = q[..., -1] * _compute_leverage_adjustment(np.vecdot(q, q))
        elif size < basis.shape[1]:
            weights[rows] = (_compute_adjustment_matrices(q @ q.mT) @ q[..., -1:])[..., 0]
        else:
            weights[rows] = (q @ _compute_adjustment_matrices(q.mT @ q)[..., -1:])[..., 0]
    return weights


def _compute_adjustment_matrices(gram_matrices: FloatArray) -> FloatArray:
    """Return the pseudoinverse square root of I - G, for each symmetric matrix G of a batch."""
    eigenvalues, eigenvectors = np.linalg.eigh(gram_matrices)
    scaled_eigenvectors = eigenvectors * _compute_leverage_adjustment(eigenvalues)[:, None]
    return np.asarray(scaled_eigenvectors @ eigenvectors.mT)


def _compute_leverage_adjustment(leverage: FloatArray) -> FloatArray:
    """Return (1 - leverage)^(-1/2), or 0 where the leverage is 1."""
    adjustment = np.maximum(1 - leverage, _LEVERAGE_TOLERANCE) ** -0.5
    return np.where(leverage < 1 - _LEVERAGE_TOLERANCE, adjustment, 0)


def compute_score_covariance(
    basis: FloatArray,
    weights: FloatArray,
    residuals: FloatArray,
    membership: sparse.csc_array,
    cluster_sizes: NDArray[np.intp],
    *,
    has_random_intercepts: bool,
) -> ScoreCovariance:
    """Return G'WG of Imbens and Kolesár (2016), where W is a working model of the errors.

    Args:
        basis: The orthonormal basis of the design matrix.
        weights: The weight of each row's residual in its cluster's score.
        residuals: The residual of each row.
        membership: The indicator matrix of clusters by rows.
        cluster_sizes: The number of rows in each cluster.
        has_random_intercepts: Whether errors in one cluster are equally correlated in W. Otherwise
            they are independent.
    """
    total_variance = float(np.mean(residuals**2))
    between_variance = 0.0
    if has_random_intercepts:
        pair_count = float(cluster_sizes @ (cluster_sizes - 1))
        pair_product_sum = np.sum((membership @ residuals) ** 2) - residuals @ residuals
        pair_covariance = float(pair_product_sum / max(pair_count, 1))
        between_variance = min(max(pair_covariance, 0), total_variance)
    within_variance = total_variance - between_variance

    weight_sums = membership @ weights
    basis_sums = membership @ basis
    weighted_basis_sums = (membership * weights) @ basis
    identity = np.eye(basis.shape[1])
    upper_left = between_variance * basis_sums.T @ basis_sums - within_variance * identity
    off_diagonal = -between_variance * identity
    return ScoreCovariance(
        diagonal=within_variance * (membership @ weights**2) + between_variance * weight_sums**2,
        factor=np.hstack([weighted_basis_sums, weight_sums[:, None] * basis_sums]),
        core=np.block([[upper_left, off_diagonal], [off_diagonal, np.zeros_like(identity)]]),
    )


def compute_degrees_of_freedom(
    covariances: Sequence[ScoreCovariance], cluster_ids: Sequence[pd.Index], contrasts: FloatArray
) -> float:
    """Return the degrees of freedom of contrasts between coefficients fitted to disjoint rows.

    They are those of the Wishart distribution with the same mean and total variance as the
    contrasts' CR2 estimate (Pustejovsky and Tipton 2018), and at least 1. For one coefficient whose
    scores have the covariance M, that is Satterthwaite's tr(M)^2 / tr(M^2).

    Args:
        covariances: The covariance of each coefficient's cluster scores.
        cluster_ids: The clusters of each coefficient, which others may share.
        contrasts: One row for each contrast, and one column for each coefficient.
    """
    count = len(covariances)
    low_rank_diagonals = [
        np.vecdot(covariance.factor @ covariance.core, covariance.factor)
        for covariance in covariances
    ]
    traces = np.array(
        [covariances[i].diagonal.sum() + low_rank_diagonals[i].sum() for i in range(count)]
    )
    product_traces = np.empty((count, count))  # tr(M_i M_j), over the clusters in both.
    for i, j in combinations_with_replacement(range(count), 2):
        first, second = covariances[i], covariances[j]
        # A slice avoids a copy of what may be millions of clusters.
        first_rows: slice | NDArray[np.bool_] = slice(None)
        second_rows: slice | NDArray[np.intp] = slice(None)
        if i != j:
            indices_in_second = cluster_ids[j].get_indexer(cluster_ids[i])
            first_rows = indices_in_second >= 0
            second_rows = indices_in_second[first_rows]
        factor_product = first.factor[first_rows].T @ second.factor[second_rows]
        product_traces[i, j] = product_traces[j, i] = (
            first.diagonal[first_rows] @ (second.diagonal + low_rank_diagonals[j])[second_rows]
            + low_rank_diagonals[i][first_rows] @ second.diagonal[second_rows]
            + np.trace(first.core @ factor_product @ second.core @ factor_product.T)
        )
    precision = contrasts.T @ np.linalg.solve((contrasts * traces) @ contrasts.T, contrasts)
    pair_weights = precision**2 + np.outer(precision.diagonal(), precision.diagonal())
    total_variance = float(np.sum(product_traces * pair_weights))
    return max(len(contrasts) * (len(contrasts) + 1) / total_variance, 1)
