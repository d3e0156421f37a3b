"""CR2 tests computed from their definitions with full matrices, as a reference for the library."""

import numpy as np
import pandas as pd
from scipy import linalg, stats

_PINV_TOLERANCE = 1e-10


def compute_reference_cr2(parts, contrasts=((1,),), within=False):
    """Return the expected fields of a `HypothesisTestResult`, from a single regression.

    Args:
        parts: Data frames with the columns y, x, cluster and any controls. Each part has its own
            coefficients. Without a column x, the coefficient of interest is the mean.
        contrasts: Rows of weights on the parts' coefficients of x. One row gives a t test, and
            several give an F test.
        within: Whether each cluster has its own intercept.
    """
    designs = [_build_design_matrix(part, within) for part in parts]
    error_covariance = linalg.block_diag(
        *(
            _estimate_error_covariance(part, design, within)
            for part, design in zip(parts, designs, strict=True)
        )
    )
    all_rows = pd.concat(parts)
    y = all_rows["y"].to_numpy(float)
    cluster_indices, cluster_ids = pd.factorize(all_rows["cluster"])
    design = linalg.block_diag(*designs)
    pseudoinverse = np.linalg.pinv(design, _PINV_TOLERANCE)
    x_columns = np.cumsum([0] + [part_design.shape[1] for part_design in designs[:-1]])
    contrast_weights = np.array(contrasts) @ pseudoinverse[x_columns]
    residual_maker = np.eye(len(y)) - design @ pseudoinverse
    score_weights = _compute_score_weights(contrast_weights, residual_maker, cluster_indices)

    effects = contrast_weights @ y
    scores = score_weights @ y
    variance = scores @ scores.T
    wishart_df = _compute_wishart_df(score_weights, error_covariance)
    contrast_count = len(contrasts)
    df = max(wishart_df - contrast_count + 1, 1)
    expected = {"n": len(y), "clusters": len(cluster_ids), "df": df}
    if contrast_count > 1:
        f = effects @ np.linalg.inv(variance) @ effects * df / (wishart_df * contrast_count)
        return expected | {"statistic": f, "p": stats.f.sf(f, contrast_count, df)}
    effect = effects.item()
    standard_error = variance.item() ** 0.5
    low, high = stats.t.interval(0.95, df, effect, standard_error)
    t = effect / standard_error
    p = 2 * stats.t.sf(abs(t), df)
    return expected | {"statistic": t, "p": p, "effect": effect, "ci_low": low, "ci_high": high}


def _build_design_matrix(part, within):
    """Return the columns x (if present), the controls, the intercept and any cluster dummies."""
    controls = part.drop(columns=["y", "x", "cluster"], errors="ignore").assign(intercept=1.0)
    columns = [part["x"]] if "x" in part else []
    columns.append(pd.get_dummies(controls))
    if within:
        columns.append(pd.get_dummies(part["cluster"]))
    return np.column_stack(columns).astype(float)


def _estimate_error_covariance(part, design, within):
    """Return the working model of Imbens and Kolesár (2016): random intercepts, unless `within`."""
    y = part["y"].to_numpy(float)
    residuals = y - design @ np.linalg.pinv(design, _PINV_TOLERANCE) @ y
    cluster_indices, _ = pd.factorize(part["cluster"])
    is_same_cluster = np.equal.outer(cluster_indices, cluster_indices)
    pair_products = np.outer(residuals, residuals)[is_same_cluster & ~np.eye(len(y), dtype=bool)]
    between_variance = 0
    if not within and len(pair_products):
        between_variance = np.clip(pair_products.mean(), 0, residuals.var())
    within_variance = residuals.var() - between_variance
    return between_variance * is_same_cluster + within_variance * np.eye(len(y))


def _compute_score_weights(contrast_weights, residual_maker, cluster_indices):
    """Return the weights that map y to CR2 scores, with the shape (contrasts, clusters, rows)."""
    weights_by_cluster = []
    for cluster_index in np.unique(cluster_indices):
        mask = cluster_indices == cluster_index
        eigenvalues, eigenvectors = linalg.eigh(residual_maker[np.ix_(mask, mask)])
        inverse_roots = [value**-0.5 if value > 1e-9 else 0 for value in eigenvalues]
        adjustment = eigenvectors @ np.diag(inverse_roots) @ eigenvectors.T
        weights_by_cluster.append(
            residual_maker[:, mask] @ adjustment @ contrast_weights[:, mask].T
        )
    return np.transpose(weights_by_cluster, (2, 0, 1))


def _compute_wishart_df(score_weights, error_covariance):
    """Return Formula 13 of Pustejovsky and Tipton (2018); for one contrast, Satterthwaite's df."""
    # The covariance of the scores, with the shape (contrasts, contrasts, clusters, clusters).
    covariance = np.array(
        [[left @ right.T for right in score_weights] for left in score_weights @ error_covariance]
    )
    whitening = np.linalg.inv(linalg.sqrtm(np.trace(covariance, axis1=2, axis2=3)))
    whitened = np.einsum("as,bt,stij->abij", whitening, whitening, covariance)
    total_variance = np.einsum("stij,tsij", whitened, whitened) + np.einsum(
        "ssij,ttij", whitened, whitened
    )
    contrast_count = len(score_weights)
    return contrast_count * (contrast_count + 1) / total_variance
