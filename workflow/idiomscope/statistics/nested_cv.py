"""The nested cross-validation of linear_model.py, with all folds solved at once.

It serves callers that repeat one cross-validation on many feature sets, and select among these
inside the folds. One eigendecomposition of the features preconditions every fit, and a solver
iteration for all folds is two matrix products.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, special

from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.linear_model import (
    INNER_FOLD_COUNTS,
    PENALTIES,
    Loss,
    compute_row_losses,
    make_test_masks,
    standardize_features,
)
from idiomscope.statistics.results import InsufficientDataError, SingleClassError

_TEST_ROW = -1  # in `NestedFolds.inner_fold_ids`
_MAX_ITERATIONS = 200
# The solver stops when a step would lower the loss by about this fraction of the null model's.
_SOLVER_TOLERANCE = 1e-7
# A fold's penalty path ends when its validation loss exceeds its minimum by this fraction.
_EARLY_STOPPING_TOLERANCE = 0.005
_EIGENVALUE_TOLERANCE = 1e-7  # relative to the largest eigenvalue


@dataclass(frozen=True)
class NestedFolds:
    """The outer folds of one or more random splits, each with the inner folds of its training rows.

    Attributes:
        inner_fold_ids: The inner fold of each training row, of shape (outer fold, row).
    """

    inner_fold_ids: NDArray[np.int8]

    @classmethod
    def assign(
        cls, groups: NDArray[Any], loss: Loss, fold_count: int, seeds: range, group_name: str
    ) -> Self:
        """Return the folds that `linear_model.fit_fold_models` uses, for each of `seeds`."""
        if len(np.unique(groups)) < 2 * fold_count:
            raise InsufficientDataError(f"fitting needs {2 * fold_count} {group_name}s")
        inner_fold_ids = []
        for seed in seeds:
            for test_mask in make_test_masks(groups, fold_count, seed):
                inner_masks = make_test_masks(groups[~test_mask], INNER_FOLD_COUNTS[loss], seed)
                fold_ids = np.full(len(groups), _TEST_ROW, np.int8)
                fold_ids[~test_mask] = np.argmax(inner_masks, axis=0)
                inner_fold_ids.append(fold_ids)
        return cls(np.array(inner_fold_ids))

    @property
    def test_masks(self) -> NDArray[np.bool_]:
        """The test rows of each outer fold, of shape (outer fold, row)."""
        return np.equal(self.inner_fold_ids, _TEST_ROW)

    def average_test_predictions(self, predictions: FloatArray) -> FloatArray:
        """Return each row's mean over the splits, given the result of `predict_nested_folds`."""
        return np.asarray(predictions.mean(axis=0, dtype=float, where=self.test_masks))


def build_design_matrix(features: FloatArray) -> NDArray[np.float32]:
    """Return a column of ones, and all principal components of the standardized features.

    An L2 penalty is invariant under this rotation, so predictions are those of the features.
    """
    x, _, _ = standardize_features(features, 1.0)
    is_dual = len(x) < x.shape[1]
    eigenvalues, eigenvectors = linalg.eigh(x @ x.T if is_dual else x.T @ x, driver="evd")
    is_nonzero = eigenvalues > _EIGENVALUE_TOLERANCE * eigenvalues[-1]
    basis = eigenvectors[:, is_nonzero]
    if is_dual:
        basis = x.T @ basis
        basis /= np.linalg.norm(basis, axis=0)
    return np.hstack([np.ones((len(x), 1), np.float32), x @ basis])


def predict_nested_folds(
    design: NDArray[np.float32],
    outcome: FloatArray,
    weights: FloatArray,
    folds: NestedFolds,
    loss: Loss,
) -> FloatArray:
    """Return held-out predictions of shape (outer fold, row), at each fold's best penalty.

    In an outer fold, a test row is predicted from all training rows, and a training row from the
    other inner folds. The latter therefore involve no outcome of a test row. A prediction is
    relative to the mean outcome of its training rows, and in log odds for the logistic loss.

    Args:
        design: The result of `build_design_matrix`.
        outcome: The value to predict, without NaN; 0 or 1 for the logistic loss.
        weights: The weight of each row.
        folds: The assignment of rows to folds.
        loss: `logistic` for classification, `squared` for regression.

    Raises:
        SingleClassError: The loss is logistic, and a training set has only one class.
    """
    # Each outer fold has a model for each of these sets of rows, which that model predicts.
    held_out_ids = np.unique(folds.inner_fold_ids)
    held_out_masks = folds.inner_fold_ids[:, None] == held_out_ids[:, None]
    is_training_row = ~folds.test_masks
    train_weights = ((is_training_row[:, None] & ~held_out_masks) * weights).astype(np.float32)
    y = outcome.astype(np.float32)
    train_means = np.vecdot(train_weights, y) / train_weights.sum(axis=-1)
    if loss == "logistic" and not (train_weights @ np.column_stack([y, 1 - y])).all():
        raise SingleClassError("a training set has only one class")
    null_intercepts = special.logit(train_means) if loss == "logistic" else train_means
    coefficients = np.zeros((*train_means.shape, design.shape[1]), np.float32)
    coefficients[..., 0] = null_intercepts
    row_intercepts = np.sum(null_intercepts[..., None] * held_out_masks, axis=1)

    solver = _Solver(design, design**2, y, loss)
    best_predictions = np.zeros(is_training_row.shape)
    min_losses = np.full(len(is_training_row), np.inf)
    active = np.arange(len(is_training_row))  # the outer folds whose penalty path has not ended
    for penalty in PENALTIES[loss]:
        coefficients, fitted = solver.minimize(coefficients, train_weights[active], penalty)
        predictions = np.sum(fitted * held_out_masks[active], axis=1)
        row_losses = compute_row_losses(predictions, y, loss)
        losses = np.vecdot(row_losses, is_training_row[active] * weights)
        is_better = losses < min_losses[active]
        best_predictions[active[is_better]] = predictions[is_better]
        min_losses[active[is_better]] = losses[is_better]
        continues = losses <= (1 + _EARLY_STOPPING_TOLERANCE) * min_losses[active]
        if not continues.any():
            break
        active = active[continues]
        coefficients = coefficients[continues]
    return np.asarray(best_predictions - row_intercepts)


class _Solver(NamedTuple):
    """Minimizes the penalized loss of many models that differ only in the weights of the rows."""

    design: NDArray[np.float32]
    squared_design: NDArray[np.float32]
    y: NDArray[np.float32]
    loss: Loss

    def minimize(
        self, start: FloatArray, row_weights: FloatArray, penalty: float
    ) -> tuple[FloatArray, FloatArray]:
        """Return the coefficients, and the linear predictor of each row, for each model.

        The method is Polak-Ribière conjugate gradients, with the Hessian's diagonal as the
        preconditioner and one Newton step as the line search (Nocedal and Wright 2006, ch. 5).

        Args:
            start: The initial coefficients. All axes but the last index the models.
            row_weights: Each model's weight of each row.
            penalty: The weight of the squared norm of the coefficients, without the intercept.
        """
        coefficients = start.reshape(-1, start.shape[-1]).copy()
        weights = row_weights.reshape(len(coefficients), -1)
        penalties = np.full(coefficients.shape[1], penalty, np.float32)
        penalties[0] = 0
        scale = 1 if self.loss == "logistic" else self.y.var()
        tolerances = _SOLVER_TOLERANCE * scale * weights.sum(axis=1)
        fitted = coefficients @ self.design.T
        residuals, curvatures = self._compute_derivatives(fitted, weights)
        diagonal = curvatures @ self.squared_design + penalties
        direction = previous_gradient = np.zeros_like(coefficients)
        previous_norms = np.full(len(coefficients), np.inf, np.float32)
        for _ in range(_MAX_ITERATIONS):
            gradient = residuals @ self.design + penalties * coefficients
            scaled_gradient = gradient / diagonal
            norms = np.vecdot(gradient, scaled_gradient)
            if (norms <= tolerances).all():
                break
            momentum = _divide(
                np.vecdot(scaled_gradient, gradient - previous_gradient), previous_norms
            )
            direction = momentum.clip(min=0) * direction - scaled_gradient
            fitted_direction = direction @ self.design.T
            step = _divide(
                -np.vecdot(gradient, direction),
                np.vecdot(curvatures, fitted_direction**2) + direction**2 @ penalties,
            )
            coefficients += step * direction
            fitted += step * fitted_direction
            residuals, curvatures = self._compute_derivatives(fitted, weights)
            previous_gradient = gradient
            previous_norms = norms
        return coefficients.reshape(start.shape), fitted.reshape(row_weights.shape)

    def _compute_derivatives(
        self, fitted: FloatArray, weights: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Return the first and second derivative of each row's loss by its linear predictor."""
        if self.loss == "squared":
            return weights * (fitted - self.y), weights
        probabilities = special.expit(fitted)
        return weights * (probabilities - self.y), weights * probabilities * (1 - probabilities)


def _divide(numerators: FloatArray, denominators: FloatArray) -> FloatArray:
    """Return the quotients as a column, with 0 where a model has converged exactly."""
    quotients = np.zeros_like(numerators)
    np.divide(numerators, denominators, out=quotients, where=denominators > 0)
    return quotients[:, None]
