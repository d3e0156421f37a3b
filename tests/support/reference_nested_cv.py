"""Nested cross-validation as plain loops, with one textbook fit for each fold and penalty."""

import numpy as np
import pandas as pd
from scipy import special
from sklearn.preprocessing import scale

PENALTIES = {"logistic": np.geomspace(1e4, 10, 7), "squared": np.geomspace(1e6, 1, 19)}
INNER_FOLD_COUNTS = {"logistic": 3, "squared": 5}


def assign_folds(groups, fold_count, seed):
    group_indices, group_ids = pd.factorize(groups)
    return (np.random.default_rng(seed).permutation(len(group_ids)) % fold_count)[group_indices]


def fit_and_predict(x, y, weights, train_mask, penalty, loss):
    """Return every row's linear predictor by Newton's method, and that of the null model."""
    x = np.column_stack([np.ones(len(x)), x])
    penalties = np.diag([0] + [penalty] * (x.shape[1] - 1))
    weights = weights * train_mask
    coefficients = np.zeros(x.shape[1])
    for _ in range(7 if loss == "logistic" else 1):
        mean = special.expit(x @ coefficients) if loss == "logistic" else x @ coefficients
        variance = mean * (1 - mean) if loss == "logistic" else 1
        hessian = x.T * (weights * variance) @ x + penalties
        gradient = x.T @ (weights * (mean - y)) + penalties @ coefficients
        coefficients -= np.linalg.solve(hessian, gradient)
    train_mean = np.average(y, weights=weights)
    return x @ coefficients, special.logit(train_mean) if loss == "logistic" else train_mean


def iter_reference_folds(features, y, weights, groups, loss, seed, fold_count=5):
    """Yield each fold's test mask, and held-out predictions of its test and training rows."""
    x = scale(features.astype(float))
    outer_folds = assign_folds(groups, fold_count, seed)
    for outer_fold in range(fold_count):
        train_mask = outer_folds != outer_fold
        inner_folds = np.full(len(y), -1)
        inner_folds[train_mask] = assign_folds(groups[train_mask], INNER_FOLD_COUNTS[loss], seed)
        candidates = []
        for penalty in PENALTIES[loss]:
            fitted = np.zeros(len(y))
            null_fitted = np.zeros(len(y))
            for inner_fold in np.unique(inner_folds):
                mask = inner_folds == inner_fold
                values, null_value = fit_and_predict(
                    x, y, weights, train_mask & ~mask, penalty, loss
                )
                fitted[mask] = values[mask]
                null_fitted[mask] = null_value
            losses = (
                np.logaddexp(0, fitted) - y * fitted if loss == "logistic" else (fitted - y) ** 2
            )
            candidates.append((losses @ (weights * train_mask), fitted - null_fitted))
        _, predictions = min(candidates, key=lambda candidate: candidate[0])
        yield ~train_mask, predictions
