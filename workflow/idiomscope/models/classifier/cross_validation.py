"""Fitting logistic regressions to a frozen checkpoint's features, one pair for each fold."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from idiomscope.labels import CHANCE, IDIOMATIC
from idiomscope.models.classifier.calibration import (
    calibrate_classifier,
    can_fit_chance_model,
    compute_base_rate_logit,
)
from idiomscope.models.classifier.examples import FOLD_COUNT
from idiomscope.models.classifier.serialization import FittedClassifier, FloatArray
from idiomscope.statistics.linear_model import LinearModel, fit_fold_models, fit_linear_model


def fit_classifier(
    features: FloatArray, examples: pd.DataFrame, all_examples: pd.DataFrame, seed: int
) -> tuple[FittedClassifier, NDArray[np.float64]]:
    """Fit the two linear models of each fold, and calibrate their held-out logits.

    Negative samples train only the chance model. In the idiomatic model they would lower the
    recall of idioms that resemble an ordinary word sequence, such as `in light of`.

    Args:
        features: A row for each of `examples`.
        examples: The rows of `add_negatives`.
        all_examples: The uses before subsampling. The classifier stores their keys.
        seed: The random seed of the folds.

    Returns:
        The classifier, and each attested example's P(idiomatic) from the fold that held it out.
    """
    fold_indices, weights, intercepts = _fit_folds(features, examples, seed)
    logits_by_fold = weights @ features.T + intercepts[..., None]
    logits = logits_by_fold[:, fold_indices, np.arange(len(examples))]
    fold_by_group = dict(zip(examples["group_id"].to_numpy(), fold_indices, strict=True))
    return calibrate_classifier(weights, intercepts, logits, examples, all_examples, fold_by_group)


def _fit_folds(
    features: FloatArray, examples: pd.DataFrame, seed: int
) -> tuple[NDArray[np.intp], FloatArray, FloatArray]:
    """Return each example's fold, and the `weights` and `intercepts` of `FittedClassifier`."""
    # `fit_fold_models` does not train on a row whose outcome is NaN.
    outcome = np.where(examples["is_attested"], examples["label"] == IDIOMATIC, np.nan)
    group_ids = examples["group_id"].to_numpy()
    fold_indices = np.zeros(len(examples), np.intp)
    model_pairs = []
    folds = fit_fold_models(features, outcome, group_ids, "logistic", FOLD_COUNT, seed)
    for fold_index, (test_mask, idiomatic_model) in enumerate(folds):
        fold_indices[test_mask] = fold_index
        chance_model = _fit_chance_model(features, examples, ~test_mask, seed)
        model_pairs.append((idiomatic_model, chance_model))
    weights = np.array([[model.coefficients for model in pair] for pair in model_pairs])
    # Each intercept absorbs its model's centering, so that the weights apply to raw features.
    intercepts = np.array(
        [
            [model.intercept - model.center @ model.coefficients for model in pair]
            for pair in model_pairs
        ]
    )
    return fold_indices, weights.swapaxes(0, 1), intercepts.T


def _fit_chance_model(
    features: FloatArray, examples: pd.DataFrame, train_mask: NDArray[np.bool_], seed: int
) -> LinearModel:
    """Return a model of P(chance | not idiomatic).

    If `literal` or `chance` has too few expressions, it predicts the base rate of `chance`.
    """
    row_mask = train_mask & (examples["label"] != IDIOMATIC).to_numpy()
    is_chance = (examples["label"] == CHANCE).to_numpy()[row_mask]
    if can_fit_chance_model(examples):
        group_ids = examples["group_id"].to_numpy()[row_mask]
        return fit_linear_model(features[row_mask], is_chance, group_ids, "logistic", seed)
    zeros = np.zeros(features.shape[1], np.float32)
    return LinearModel(zeros, zeros, compute_base_rate_logit(is_chance), "logistic", 0)
