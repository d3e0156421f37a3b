"""Calibrating a classifier on held-out expressions, and its metrics on them."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from scipy.special import expit, logit

from idiomscope.labels import CHANCE, DECISION_THRESHOLD, IDIOMATIC, LITERAL
from idiomscope.models.classifier.examples import MIN_EXPRESSIONS_PER_CLASS
from idiomscope.models.classifier.serialization import (
    CALIBRATION_SCHEMA,
    TRAINING_SCHEMA,
    FittedClassifier,
    FloatArray,
)
from idiomscope.statistics.metrics import (
    compute_auc_by_group,
    compute_classification_metrics,
    fit_platt_scaling,
)

_CALIBRATION_BIN_EDGES = np.array([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1])
_IDENTITY_SCALING = (1.0, 0.0)  # a slope and an intercept
_MAX_LOGIT = 30


def can_fit_chance_model(examples: pd.DataFrame) -> bool:
    """Return whether both `literal` and `chance` have enough expressions in `examples`."""
    group_counts = examples.groupby("label")["group_id"].nunique()
    min_count = group_counts.reindex([LITERAL, CHANCE], fill_value=0).min()
    return bool(min_count >= MIN_EXPRESSIONS_PER_CLASS)


def compute_base_rate_logit(outcomes: NDArray[np.bool_]) -> float:
    """Return the intercept of a constant model. It is finite even if the outcomes are all equal."""
    return float(np.clip(logit(outcomes.mean()), -_MAX_LOGIT, _MAX_LOGIT))


def calibrate_classifier(
    weights: FloatArray,
    intercepts: FloatArray,
    logits: FloatArray,
    examples: pd.DataFrame,
    all_examples: pd.DataFrame,
    fold_by_group: Mapping[int, int],
) -> tuple[FittedClassifier, NDArray[np.float64]]:
    """Fit the Platt scalings and the expressions' offsets to held-out logits.

    Args:
        weights: The `weights` of `FittedClassifier`.
        intercepts: Its `intercepts`.
        logits: For each task and each of `examples`, the logit of the fold that held it out.
        examples: The rows of `add_negatives`.
        all_examples: The uses whose keys the classifier stores.
        fold_by_group: The fold of each `group_id`. A use of any other group is not stored.

    Returns:
        The classifier, and the held-out P(idiomatic) of each attested example.
    """
    is_attested = examples["is_attested"].to_numpy()
    labels = examples["label"].to_numpy()
    is_idiomatic = labels == IDIOMATIC
    idiomatic_logits, chance_logits = logits
    attested_logits = idiomatic_logits[is_attested]
    y_true = is_idiomatic[is_attested]
    sample_weights = examples["weight"].to_numpy()[is_attested]
    expression_codes, expressions = pd.factorize(examples["expression"][is_attested])
    idiomatic_scaling, _ = fit_platt_scaling(attested_logits, y_true, sample_weights)
    offset_scaling, offsets = fit_platt_scaling(
        attested_logits, y_true, sample_weights, expression_codes
    )
    chance_scaling = _IDENTITY_SCALING
    if weights[1].any():  # otherwise the chance model is a constant
        chance_scaling, _ = fit_platt_scaling(
            chance_logits[~is_idiomatic], labels[~is_idiomatic] == CHANCE
        )

    training_examples = _build_training_table(
        all_examples, fold_by_group, pd.Series(offsets, expressions)
    )
    scales = np.array([idiomatic_scaling, chance_scaling, offset_scaling])
    classifier = FittedClassifier(weights, intercepts, scales, training_examples)
    slope, intercept = idiomatic_scaling
    return classifier, expit(slope * attested_logits + intercept)


def _build_training_table(
    all_examples: pd.DataFrame, fold_by_group: Mapping[int, int], offset_by_expression: pd.Series
) -> pa.Table:
    """Return a row of `TRAINING_SCHEMA` for each example whose group was assigned to a fold."""
    rows = all_examples.assign(
        family=all_examples["group_id"],
        fold=all_examples["group_id"].map(fold_by_group),
        offset=all_examples["expression"].map(offset_by_expression),
    ).dropna(subset="fold")
    return pa.Table.from_pandas(rows[TRAINING_SCHEMA.names].sort_values(["expression", "sentence"]))


def build_calibration_table(held_out: pd.DataFrame) -> pa.Table:
    """Return the mean P(idiomatic) and the observed fraction of idiomatic uses in each bin."""
    weights = held_out["weight"]
    bin_indices = np.digitize(held_out["p_idiomatic"], _CALIBRATION_BIN_EDGES[1:-1])
    weighted = held_out[["p_idiomatic", "is_idiomatic"]].mul(weights, axis=0)
    sums = weighted.assign(uses=weights).groupby(bin_indices).sum()
    columns = [
        _CALIBRATION_BIN_EDGES[sums.index],
        _CALIBRATION_BIN_EDGES[sums.index + 1],
        sums["uses"].round(),
        sums["p_idiomatic"] / sums["uses"],
        sums["is_idiomatic"] / sums["uses"],
    ]
    return pa.table(columns, names=CALIBRATION_SCHEMA.names)


def compute_held_out_metrics(held_out: pd.DataFrame) -> dict[str, float | None]:
    """Return the classification metrics and the mean AUC within expressions, with None for NaN."""
    p_idiomatic = held_out["p_idiomatic"]
    y_true = held_out["is_idiomatic"]
    y_pred = p_idiomatic >= DECISION_THRESHOLD
    metrics = compute_classification_metrics(y_pred, y_true, held_out["weight"])
    aucs = compute_auc_by_group(p_idiomatic, y_true, held_out["group_id"])
    metrics["auc_within"] = float(aucs.mean())
    return {name: None if np.isnan(value) else value for name, value in metrics.items()}
