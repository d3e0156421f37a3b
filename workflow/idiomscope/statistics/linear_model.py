"""Ridge and L2-penalized logistic regression, with nested cross-validation by group."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.results import InsufficientDataError, SingleClassError

type Loss = Literal["logistic", "squared"]
# The coefficients and the intercept for each penalty.
type RegularizationPath = Iterator[tuple[FloatArray, float]]

# Weights of the squared norm of the standardized coefficients, strongest first.
PENALTIES = {"logistic": np.geomspace(1e4, 10, 7), "squared": np.geomspace(1e6, 1, 19)}
INNER_FOLD_COUNTS = {"logistic": 3, "squared": 5}
_CONSTANT_FEATURE_TOLERANCE = 1e-5
# Selecting a penalty needs less precision from the solver than the final fit does.
_SELECTION_SOLVER_TOLERANCE = 1e-3
_FINAL_SOLVER_TOLERANCE = 1e-4


@dataclass(frozen=True)
class LinearModel:
    """The model `(features - center) @ coefficients + intercept`.

    A missing feature is imputed by its center. `penalty` is the L2 weight that was selected.
    """

    center: FloatArray
    coefficients: FloatArray
    intercept: float
    loss: Loss
    penalty: float

    def predict(self, features: FloatArray) -> NDArray[np.float64]:
        """Return each row's predicted outcome, which for the logistic loss is a probability."""
        prediction = np.nan_to_num(features - self.center) @ self.coefficients + self.intercept
        if self.loss == "logistic":
            prediction = special.expit(prediction)
        return np.asarray(prediction, float)


def fit_linear_model(
    features: FloatArray,
    outcome: NDArray[Any],
    groups: NDArray[Any],
    loss: Loss,
    seed: int,
    feature_weights: FloatArray | float = 1.0,
    weights: FloatArray | None = None,
) -> LinearModel:
    """Return a model of all rows, with the penalty that has the lowest loss on held-out groups.

    Args:
        features: One row for each observation. NaN is a missing value.
        outcome: The value to predict; 0 or 1 for the logistic loss.
        groups: The group of each row. No group is divided between folds.
        loss: `logistic` for classification, `squared` for regression.
        seed: The seed of the assignment of groups to folds.
        feature_weights: A multiplier of each standardized feature. A larger one weakens the
            penalty on that feature.
        weights: The weight of each row.

    Raises:
        SingleClassError: The loss is logistic, and a training set has only one class.
    """
    y = np.asarray(outcome, float)
    if weights is None:
        weights = np.ones(len(y))
    x, center, scale = standardize_features(features, feature_weights)
    fit_path = _fit_logistic_path if loss == "logistic" else _fit_ridge_path
    penalties = PENALTIES[loss]
    test_masks = make_test_masks(groups, INNER_FOLD_COUNTS[loss], seed)
    fold_paths = [fit_path(x[~mask], y[~mask], weights[~mask], penalties) for mask in test_masks]
    validation_losses = []
    predictions = np.empty(len(y))
    for fold_models in zip(*fold_paths, strict=True):  # One iteration for each penalty.
        for test_mask, (coefficients, intercept) in zip(test_masks, fold_models, strict=True):
            predictions[test_mask] = (x @ coefficients)[test_mask] + intercept
        validation_losses.append(weights @ compute_row_losses(predictions, y, loss))
        if loss == "logistic" and validation_losses[-1] > min(validation_losses):
            break  # The remaining penalties are weaker, and are the slowest to fit.
    best_penalty = float(penalties[np.argmin(validation_losses)])
    coefficients, intercept = next(fit_path(x, y, weights, np.array([best_penalty])))
    return LinearModel(center, coefficients * scale, intercept, loss, best_penalty)


def fit_fold_models(
    features: FloatArray,
    outcome: NDArray[Any],
    groups: NDArray[Any],
    loss: Loss,
    fold_count: int,
    seed: int,
    feature_weights: FloatArray | float = 1.0,
    weights: FloatArray | None = None,
    *,
    group_name: str = "group",
) -> Iterator[tuple[NDArray[np.bool_], LinearModel]]:
    """Yield each fold's test mask, and the model fitted to the other rows that have an outcome.

    A row with an outcome of NaN is never trained on, and is in the test mask of its group.
    `group_name` is the singular noun for a group in error messages. The other arguments are those
    of `fit_linear_model`.
    """
    y = np.asarray(outcome, float)
    if weights is None:
        weights = np.ones(len(y))
    group_indices, _ = pd.factorize(groups, use_na_sentinel=False)
    has_outcome = ~np.isnan(y)
    training_groups = group_indices[has_outcome]
    if len(np.unique(training_groups)) < 2 * fold_count:
        raise InsufficientDataError(f"fitting needs {2 * fold_count} {group_name}s")
    for fold_mask in make_test_masks(training_groups, fold_count, seed):
        test_mask = np.isin(group_indices, training_groups[fold_mask])
        train_mask = has_outcome & ~test_mask
        model = fit_linear_model(
            features[train_mask],
            y[train_mask],
            group_indices[train_mask],
            loss,
            seed,
            feature_weights,
            weights[train_mask],
        )
        # A test fold with high outcomes leaves low ones to train on. Unless every model is shifted
        # to the overall mean, pooled predictions correlate negatively even with shuffled outcomes.
        train_mean = _compute_linked_mean(y[train_mask], weights[train_mask], loss)
        overall_mean = _compute_linked_mean(y[has_outcome], weights[has_outcome], loss)
        yield test_mask, replace(model, intercept=model.intercept - train_mean + overall_mean)


def cross_val_predict(
    features: FloatArray,
    outcome: NDArray[Any],
    groups: NDArray[Any],
    loss: Loss,
    fold_count: int,
    seed: int,
    feature_weights: FloatArray | float = 1.0,
    weights: FloatArray | None = None,
    *,
    group_name: str = "group",
) -> NDArray[np.float64]:
    """Return each row's prediction by a model that was not trained on its group.

    A group with no outcome at all gets the mean prediction of the folds' models. The arguments are
    those of `fit_fold_models`.
    """
    folds = list(
        fit_fold_models(
            features,
            outcome,
            groups,
            loss,
            fold_count,
            seed,
            feature_weights,
            weights,
            group_name=group_name,
        )
    )
    is_in_no_fold = ~np.any([test_mask for test_mask, _ in folds], axis=0)
    predictions = np.zeros(len(outcome))
    for test_mask, model in folds:
        predictions[test_mask] = model.predict(features[test_mask])
        predictions[is_in_no_fold] += model.predict(features[is_in_no_fold]) / fold_count
    return predictions


def compute_row_losses(linear_predictions: FloatArray, y: FloatArray, loss: Loss) -> FloatArray:
    if loss == "logistic":
        return np.asarray(np.logaddexp(0, linear_predictions) - y * linear_predictions)
    return (linear_predictions - y) ** 2


def _compute_linked_mean(y: FloatArray, weights: FloatArray, loss: Loss) -> float:
    """Return the weighted mean of `y` on the intercept's scale: log odds for the logistic loss."""
    mean = np.average(y, weights=weights)
    return float(special.logit(mean) if loss == "logistic" else mean)


def standardize_features(
    features: FloatArray, feature_weights: FloatArray | float
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return `(features - center) * scale` as float32 with 0 for NaN, the center and the scale.

    A constant feature has a scale of 0.
    """
    x = np.array(features, np.float32)
    is_missing = np.isnan(x)
    x[is_missing] = 0
    value_counts = np.maximum((~is_missing).sum(axis=0), 1)
    center = (x.sum(axis=0, dtype=float) / value_counts).astype(x.dtype)
    x -= center
    x[is_missing] = 0
    std = np.sqrt(np.einsum("ij,ij->j", x, x) / len(x))
    magnitude = np.maximum(np.abs(center), _CONSTANT_FEATURE_TOLERANCE)
    varies = std > _CONSTANT_FEATURE_TOLERANCE * magnitude
    scale = (feature_weights * varies / np.where(varies, std, 1)).astype(x.dtype)
    x *= scale
    return x, center, scale


def make_test_masks(groups: NDArray[Any], fold_count: int, seed: int) -> list[NDArray[np.bool_]]:
    """Return each fold's test mask. Groups are assigned at random, without stratification."""
    group_indices, group_ids = pd.factorize(groups, use_na_sentinel=False)
    if len(group_ids) < 2:
        raise InsufficientDataError("fitting needs 2 groups")
    fold_by_group = np.random.default_rng(seed).permutation(len(group_ids)) % fold_count
    fold_by_row = fold_by_group[group_indices]
    return [fold_by_row == fold for fold in range(min(fold_count, len(group_ids)))]


def _fit_ridge_path(
    x: FloatArray, y: FloatArray, weights: FloatArray, penalties: FloatArray
) -> RegularizationPath:
    """Solve for all penalties with one eigendecomposition, of the smaller Gram matrix."""
    x_mean = (weights / weights.sum()).astype(x.dtype) @ x
    y_mean = np.average(y, weights=weights)
    sqrt_weights = np.sqrt(weights)
    x = (x - x_mean) * sqrt_weights.astype(x.dtype)[:, None]
    y = ((y - y_mean) * sqrt_weights).astype(x.dtype)
    is_dual = len(x) < x.shape[1]
    gram_matrix = x @ x.T if is_dual else x.T @ x
    eigenvalues, eigenvectors = np.linalg.eigh(np.asarray(gram_matrix, float))
    projection = eigenvectors.T @ (y if is_dual else y @ x)
    shrunk_projections = projection / (np.maximum(eigenvalues, 0) + penalties[:, None])
    solutions = (shrunk_projections @ eigenvectors.T).astype(x.dtype)
    if is_dual:
        solutions = solutions @ x
    return ((coefficients, float(y_mean - x_mean @ coefficients)) for coefficients in solutions)


def _fit_logistic_path(
    x: FloatArray, y: FloatArray, weights: FloatArray, penalties: FloatArray
) -> RegularizationPath:
    """Fit each penalty on demand, starting from the solution for the previous one."""
    from sklearn.linear_model import LogisticRegression  # Slow to import.

    if y.min() == y.max():
        raise SingleClassError("a training set has only one class")
    tolerance = _SELECTION_SOLVER_TOLERANCE if len(penalties) > 1 else _FINAL_SOLVER_TOLERANCE
    model = LogisticRegression(max_iter=1000, warm_start=True, tol=tolerance)
    for penalty in penalties:
        model.set_params(alpha=penalty).fit(x, y, sample_weight=weights)
        yield model.coef_[0].astype(x.dtype), float(model.intercept_[0])
