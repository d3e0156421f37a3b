"""The curves of a detection study with `series`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from idiomscope.analyses.contrasts import label_contrasts
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.detection import (
    CHANCE_AUC,
    CLASSIFICATION_FAMILY,
    DETECTION_LABELS,
)
from idiomscope.analyses.detection.auc import compute_expression_aucs, run_chance_test
from idiomscope.analyses.detection.predictions import (
    collect_outcomes,
    compute_subset_metrics,
    split_by_measure,
)
from idiomscope.analyses.detection.scores import ScoredUses, load_uses, score_uses
from idiomscope.analyses.series.curves import Curve, Measure, Point, estimate_mean_curve
from idiomscope.analyses.series.definitions import PROPORTION_UNIT
from idiomscope.analyses.series.word_curves import (
    estimate_rating_correlations,
    estimate_word_effects,
    estimate_word_means,
    has_comparable_word_scores,
)
from idiomscope.labels import IDIOMATIC
from idiomscope.report.formatting import quote_label
from idiomscope.report.hypothesis_tests import Family
from idiomscope.storage.frames import Tables


def estimate_curves(data: StudyData, tables: Tables) -> Iterator[Curve]:
    """Yield each score's AUC, the classification metrics, and the curves of the word scores."""
    uses = load_uses(data)
    scored_by_model = [score_uses(data, model, uses) for model in data.study.models]
    has_both_labels = uses["y_true"].nunique() == 2
    if has_both_labels:
        yield from _estimate_auc_curves(data, scored_by_model)
    yield from _estimate_classification_curves(data, scored_by_model)
    if has_both_labels and has_comparable_word_scores(data):
        yield from estimate_word_effects(
            data, lambda model_data, model: label_contrasts(model_data, model, DETECTION_LABELS)
        )
        yield from estimate_word_means(data, DETECTION_LABELS)
        yield from estimate_rating_correlations(data)


def _estimate_auc_curves(data: StudyData, scored_by_model: list[ScoredUses]) -> Iterator[Curve]:
    """Yield a curve for each score that all models have. The last is main, as in the answers."""
    shared_scores = [
        score
        for score in scored_by_model[0].score_names
        if all(
            score in scored.score_names and score not in scored.failure_reasons
            for scored in scored_by_model
        )
    ]
    for score in shared_scores:
        is_shared = pd.concat([scored.uses[score].notna() for scored in scored_by_model], axis=1)
        subsets = [
            replace(scored, uses=scored.uses[is_shared.all(axis=1)]) for scored in scored_by_model
        ]
        aucs = pd.concat(
            [compute_expression_aucs(scored.labeled_uses, score) for scored in subsets], axis=1
        )
        measure = Measure("AUC within expressions", score, "", CHANCE_AUC, Family.DETECTION)
        points = [
            Point.from_test(run_chance_test(scored, score, data.statistics.confidence))
            for scored in subsets
        ]
        is_cross_validated = any(scored.is_cross_validated(score) for scored in subsets)
        curve = estimate_mean_curve(
            data, measure, aucs, aucs.index, is_cross_validated=is_cross_validated
        )
        yield replace(curve, points=points, is_main=score == shared_scores[-1])


def _estimate_classification_curves(
    data: StudyData, scored_by_model: list[ScoredUses]
) -> Iterator[Curve]:
    """Yield macro-F1 and each accuracy, with the intervals of the table `classification`."""
    all_outcomes = list(collect_outcomes(scored_by_model).values())
    if len(all_outcomes) < len(scored_by_model):
        return
    shared_ids = reduce(pd.Index.intersection, (uses.index for uses in all_outcomes))
    if shared_ids.empty:
        return
    outcomes = [uses.loc[shared_ids] for uses in all_outcomes]
    metrics = [compute_subset_metrics(uses, data.statistics) for uses in outcomes]
    has_probe = any(scored.has_probe for scored in scored_by_model)

    def replace_points(curve: Curve, key: str, low_key: str, high_key: str) -> Curve:
        points = [
            Point(row[key], row[low_key], row[high_key], point.n, point.clusters)
            for row, point in zip(metrics, curve.points, strict=True)
        ]
        return replace(curve, points=points)

    has_macro_f1 = not np.isnan(metrics[0]["macro_f1"])
    if has_macro_f1:
        pseudovalues = pd.concat(map(_compute_macro_f1_pseudovalues, outcomes), axis=1)
        measure = Measure("macro-F1", family=CLASSIFICATION_FAMILY)
        curve = estimate_mean_curve(
            data, measure, pseudovalues, pseudovalues.index, is_cross_validated=has_probe
        )
        yield replace(replace_points(curve, "macro_f1", "ci_low", "ci_high"), is_main=True)
    rows_by_model = list(map(split_by_measure, outcomes))
    for key, rows in rows_by_model[0].items():
        values = pd.concat([model_rows[key]["is_correct"] for model_rows in rows_by_model], axis=1)
        quantity, _, label = key.partition("_")  # as in `accuracy_literal`
        variant = quote_label(label) if label else ""
        measure = Measure(quantity, variant, PROPORTION_UNIT, family=CLASSIFICATION_FAMILY)
        curve = estimate_mean_curve(
            data, measure, values, rows["expression"], is_cross_validated=has_probe
        )
        curve = replace_points(curve, key, f"{key}_low", f"{key}_high")
        yield replace(curve, is_main=key == "accuracy" and not has_macro_f1)


def _compute_macro_f1_pseudovalues(uses: pd.DataFrame) -> pd.Series:
    """Return a value for each expression. Their mean is macro-F1, with its jackknife variance.

    All are NaN if one expression has every use of a class.
    """
    y_true = (uses["label"] == IDIOMATIC).astype(int)
    full_f1 = 0.0
    leave_one_out_f1 = pd.Series(0.0, uses["expression"].unique())
    # A class's F1 is 2 tp / (true + pred), and macro-F1 is half the sum of the two.
    for class_index in (0, 1):
        is_true = y_true == class_index
        is_predicted = uses["y_pred"] == class_index
        rows = pd.DataFrame({"tp": is_true & is_predicted, "true": is_true, "pred": is_predicted})
        counts = rows.groupby(uses["expression"]).sum()
        totals = counts.sum()
        remaining = totals - counts
        full_f1 += totals["tp"] / (totals["true"] + totals["pred"])
        remaining_true = remaining["true"].where(remaining["true"] > 0)
        leave_one_out_f1 += remaining["tp"] / (remaining_true + remaining["pred"])
    deviations = leave_one_out_f1.mean(skipna=False) - leave_one_out_f1
    return full_f1 + (len(deviations) - 1) * deviations
