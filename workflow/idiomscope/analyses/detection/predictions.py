"""The tables of predicted labels, and the paired tests of two models' accuracy."""

from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from idiomscope.analyses.detection import (
    ACCURACY_MEASURES,
    CLASSIFICATION_FAMILY,
    MODELS_ACCURACY,
    UNDECIDED,
)
from idiomscope.analyses.detection.scores import ScoredUses
from idiomscope.labels import CHANCE, IDIOMATIC, LITERAL, UNLABELED
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.settings import Statistics
from idiomscope.statistics.intervals import compute_clustered_intervals, compute_wilson_interval
from idiomscope.statistics.metrics import (
    NO_PREDICTION,
    bootstrap_macro_f1_interval,
    compare_paired_outcomes,
    compute_auc_by_group,
    compute_classification_metrics,
)
from idiomscope.storage.frames import Tables

_CLASS_LABELS = [IDIOMATIC, LITERAL, CHANCE]
_PREDICTION_COLUMNS = [
    "model",
    "occurrence",
    "sentence_id",
    "expression",
    "label",
    "predicted",
    "p_idiomatic",
    "p_literal",
    "p_chance",
    "expression_seen",
    "use_seen",
    "sentence",
    "answer",
]
_DTYPES = {
    "expression_seen": "boolean",
    "use_seen": "boolean",
    "predicted": "str",
    "label": "str",
    "answer": "str",
}
_CONSISTENCY = "consistency"
_TEST_METHOD = "paired t, clustered by expression"


def build_prediction_tables(scored_by_model: list[ScoredUses], statistics: Statistics) -> Tables:
    """Return `predictions`, `classification` and `confusion`, if any model predicts labels."""
    frames = [
        scored.predictions.reset_index().reindex(columns=_PREDICTION_COLUMNS).astype(_DTYPES)
        for scored in scored_by_model
        if scored.predictions is not None
    ]
    if not frames:
        return {}
    predictions = pd.concat(frames, ignore_index=True)
    metric_rows = [
        {"model": model, "subset": subset, **compute_subset_metrics(uses, statistics)}
        for model, outcomes in collect_outcomes(scored_by_model).items()
        for subset, uses in _iter_evaluation_subsets(outcomes)
        if len(uses)
    ]
    return {
        "predictions": predictions,
        "classification": pd.DataFrame(metric_rows),
        "confusion": _build_confusion_matrix(predictions),
    }


def compare_model_accuracies(
    scored_by_model: list[ScoredUses], confidence: float
) -> Iterator[HypothesisTest]:
    """Yield a paired test of each accuracy for each two models, on the uses evaluated for both."""
    outcomes = collect_outcomes(scored_by_model)
    probed_models = {scored.model for scored in scored_by_model if scored.has_probe}
    for first, second in combinations(outcomes, 2):
        shared_ids = outcomes[first].index.intersection(outcomes[second].index)
        first_outcomes = split_by_measure(outcomes[first].loc[shared_ids])
        second_outcomes = split_by_measure(outcomes[second].loc[shared_ids])
        for measure, rows in first_outcomes.items():
            test = HypothesisTest(
                model=first,
                minus=second,
                family=CLASSIFICATION_FAMILY,
                comparison=MODELS_ACCURACY,
                group=first,
                against=second,
                measure=measure,
                test=_TEST_METHOD,
            )
            yield test.run(
                compare_paired_outcomes,
                rows["is_correct"],
                second_outcomes[measure]["is_correct"],
                rows["expression"],
                confidence,
                unit_name="expression",
                is_cross_validated=first in probed_models or second in probed_models,
            )


def collect_outcomes(scored_by_model: list[ScoredUses]) -> dict[str, pd.DataFrame]:
    """Return the evaluated uses of each model that has any, with `y_pred` and `is_correct`.

    The task is `idiomatic` against the rest, so `literal` and `chance` may stand for each other.
    """
    outcomes = {}
    for scored in scored_by_model:
        if not scored.prediction_score:
            continue
        uses = scored.uses[scored.uses["is_evaluated"] & scored.uses["label"].isin(_CLASS_LABELS)]
        y_pred = (uses["predicted"] == IDIOMATIC).astype(int)
        y_pred = y_pred.mask(uses["predicted"].isna(), NO_PREDICTION)
        if len(uses):
            outcomes[scored.model] = uses.assign(
                y_pred=y_pred,
                is_correct=y_pred == (uses["label"] == IDIOMATIC).astype(int),
                score=uses[scored.prediction_score],
            )
    return outcomes


def split_by_measure(uses: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Return the rows of which each accuracy is the mean `is_correct`, with their `expression`."""
    measures = {
        "accuracy": uses,
        "accuracy_idiomatic": uses[uses["label"] == IDIOMATIC],
        "accuracy_literal": uses[uses["label"] == LITERAL],
        _CONSISTENCY: uses.groupby("expression", as_index=False)[["is_correct"]].all(),
    }
    return {measure: rows for measure, rows in measures.items() if len(rows)}


def _iter_evaluation_subsets(uses: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield the name and rows of each subset, by what the model's training data contained.

    If those data are unknown, the flags are null, and every subset but `all` is empty.
    """
    is_use_seen = uses["use_seen"].astype("boolean")
    is_expression_seen = uses["expression_seen"].astype("boolean")
    yield "all", uses
    yield "unseen", uses[~is_use_seen & ~is_expression_seen]
    yield "seen", uses[~is_use_seen & is_expression_seen]
    yield "cross-validated", uses[is_use_seen]


def compute_subset_metrics(uses: pd.DataFrame, statistics: Statistics) -> dict[str, float]:
    """Return the metrics of `idiomatic` against the rest.

    A chance match that is classified as idiomatic is a false positive, as a literal use is. Only
    the AUC is restricted to idiomatic and literal uses.
    """
    y_pred = uses["y_pred"]
    y_true = uses["label"] == IDIOMATIC
    expressions = uses["expression"]
    metrics = compute_classification_metrics(y_pred, y_true)
    ci_low, ci_high = bootstrap_macro_f1_interval(
        y_pred, y_true, expressions, statistics.confidence, statistics.seed
    )
    aucs = compute_auc_by_group(uses["score"], uses["y_true"], expressions)
    return {
        "uses": len(uses),
        "expressions": expressions.nunique(),
        "macro_f1": metrics["macro_f1"],
        "ci_low": ci_low,
        "ci_high": ci_high,
        "precision": metrics["precision"],
        "recall": metrics["recall"],
        "f1": metrics["f1"],
        "auc_within": aucs.mean(),
        UNDECIDED: int((y_pred == NO_PREDICTION).sum()),
        **_compute_accuracies(uses, statistics.confidence),
    }


def _compute_accuracies(uses: pd.DataFrame, confidence: float) -> dict[str, float]:
    """Return each of `ACCURACY_MEASURES` and its bounds, which are NaN for a label without uses."""
    columns = {
        f"{measure}{suffix}": float("nan")
        for measure in ACCURACY_MEASURES
        for suffix in ("", "_low", "_high")
    }
    for measure, rows in split_by_measure(uses).items():
        if measure == _CONSISTENCY:  # its rows are expressions, which are independent
            low, high = compute_wilson_interval(rows["is_correct"].sum(), len(rows), confidence)
        else:
            clusters = rows.groupby("expression")[["is_correct"]]
            low, high = compute_clustered_intervals(clusters.sum(), clusters.size(), confidence)
        columns[measure] = rows["is_correct"].mean()
        columns[f"{measure}_low"] = low.item()
        columns[f"{measure}_high"] = high.item()
    return columns


def _build_confusion_matrix(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each model and corpus label, with a column for each predicted label."""
    filled = predictions.fillna({"label": UNLABELED, "predicted": UNDECIDED})
    counts = filled.groupby(["model", "label", "predicted"]).size().unstack(fill_value=0)
    counts = counts.reindex(columns=[*_CLASS_LABELS, UNDECIDED], fill_value=0)
    return counts.loc[predictions["model"].unique()].rename_axis(columns=None).reset_index()
