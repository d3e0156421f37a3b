"""The tables and hypothesis tests of a detection study."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from idiomscope.analyses.comparisons import compare_model_pairs, correlate_with_ratings
from idiomscope.analyses.contrasts import label_contrasts
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.detection import DETECTION_LABELS, LABEL_SCORE
from idiomscope.analyses.detection.auc import (
    compare_model_aucs,
    compute_expression_aucs,
    compute_roc_curves,
    run_chance_test,
)
from idiomscope.analyses.detection.layers import analyze_probe_by_layer
from idiomscope.analyses.detection.predictions import (
    build_prediction_tables,
    compare_model_accuracies,
)
from idiomscope.analyses.detection.scores import ScoredUses, load_uses, score_uses
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.statistics.metrics import compute_auc
from idiomscope.storage.frames import Tables

_MIN_DISAGREEMENT = 0.5
_MAX_DISAGREEMENTS_PER_LABEL = 25
_USE_COLUMNS = ["model", "occurrence", "sentence_id", "expression", "label"]


def analyse(data: StudyData) -> tuple[Tables, list[HypothesisTest]]:
    """Return the predictions and, if the corpus has both labels, each score's AUCs and tests."""
    confidence = data.statistics.confidence
    uses = load_uses(data)
    scored_by_model = [score_uses(data, model, uses) for model in data.study.models]
    tables = build_prediction_tables(scored_by_model, data.statistics)
    tests = [*compare_model_pairs(data, DETECTION_LABELS), *correlate_with_ratings(data)]
    tests += compare_model_accuracies(scored_by_model, confidence)
    if uses["y_true"].nunique() < 2:
        return tables, tests

    detection_rows = []
    for scored in scored_by_model:
        for score in scored.score_names:
            test = run_chance_test(scored, score, confidence)
            tests.append(test)
            row = _build_auc_row(scored.model, score, scored.labeled_uses)
            detection_rows.append(row | _get_test_columns(test))
        if scored.model in data.word_models:
            tests += label_contrasts(data, scored.model, DETECTION_LABELS)
    tests += compare_model_aucs(scored_by_model, confidence)
    layer_tables, layer_tests = analyze_probe_by_layer(data, uses)
    tests += layer_tests
    tables |= layer_tables
    detection_rows += _iter_baseline_rows(scored_by_model[0].labeled_uses)
    detection = pd.DataFrame(detection_rows)
    tables |= {
        "detection": detection.astype({"expressions": "int32", "uses": "int32", "note": "str"}),
        "uses": _build_uses_table(scored_by_model),
        "expression_aucs": _build_expression_aucs_table(scored_by_model),
        "roc": _build_roc_table(scored_by_model),
        "disagreements": pd.concat(map(_build_disagreements_table, scored_by_model)),
    }
    return tables, tests


def _build_auc_row(model: str, score: str, uses: pd.DataFrame) -> dict[str, object]:
    """Return a row of the table `detection`, with null in the columns that a test fills."""
    aucs = compute_expression_aucs(uses, score)
    return {
        "model": model,
        "score": score,
        "auc_within": aucs.mean(),
        "ci_low": np.nan,
        "ci_high": np.nan,
        "expressions": len(aucs),
        "auc_pooled": compute_auc(uses[score], uses["y_true"]),
        "uses": uses[score].count(),
        "note": None,
    }


def _get_test_columns(test: HypothesisTest) -> dict[str, object]:
    if test.result:
        return {"ci_low": test.result.ci_low, "ci_high": test.result.ci_high}
    return {"note": f"not tested: {test.reason}"}


def _iter_baseline_rows(uses: pd.DataFrame) -> Iterator[dict[str, object]]:
    """Yield the rows of two scores that ignore the sentence, and yet can have a high pooled AUC."""
    by_expression = uses.groupby("expression")
    baselines = {
        "expression's label rate": by_expression["y_true"].transform("mean"),
        "expression's word count": by_expression["length"].transform("median"),
    }
    uses = uses.assign(**baselines)
    for score in baselines:
        yield _build_auc_row("baseline", score, uses)


def _build_uses_table(scored_by_model: list[ScoredUses]) -> pd.DataFrame:
    uses = pd.concat([scored.labeled_uses for scored in scored_by_model]).reset_index()
    score_names = dict.fromkeys(name for scored in scored_by_model for name in scored.score_names)
    return uses[[*_USE_COLUMNS, *score_names]]


def _build_expression_aucs_table(scored_by_model: list[ScoredUses]) -> pd.DataFrame:
    frames = []
    for scored in scored_by_model:
        for score in scored.score_names:
            aucs = compute_expression_aucs(scored.labeled_uses, score)
            frame = aucs.rename("auc").rename_axis("expression").reset_index()
            frames.append(frame.assign(model=scored.model, score=score))
    return pd.concat(frames)[["model", "score", "expression", "auc"]]


def _build_roc_table(scored_by_model: list[ScoredUses]) -> pd.DataFrame:
    curves = [
        curve.assign(model=scored.model, score=score)
        for scored in scored_by_model
        for score in scored.score_names
        if score != LABEL_SCORE  # it has no threshold to vary
        for curve in compute_roc_curves(scored.labeled_uses, score)
    ]
    return pd.concat(curves) if curves else pd.DataFrame()


def _build_disagreements_table(scored: ScoredUses) -> pd.DataFrame:
    """Return the uses whose label the model's last usable score contradicts most.

    The disagreement is the distance of `y_true` from the `prediction_score` or, for any other
    score, from its percentile rank. The rows alternate between the labels.
    """
    uses = scored.labeled_uses
    usable_scores = [name for name in scored.score_names if name not in scored.failure_reasons]
    score = usable_scores[-1] if usable_scores else scored.score_names[0]
    values = uses[score] if score == scored.prediction_score else uses[score].rank(pct=True)
    disagreement = (values - uses["y_true"]).abs()
    rows = uses.assign(score=score, disagreement=disagreement)[disagreement > _MIN_DISAGREEMENT]
    rows = rows.reset_index().sort_values("disagreement", ascending=False, kind="stable")
    rows["rank_in_label"] = rows.groupby("label").cumcount()
    rows = rows.sort_values("rank_in_label", kind="stable")
    is_listed = rows["rank_in_label"] < _MAX_DISAGREEMENTS_PER_LABEL
    return rows.loc[is_listed, [*_USE_COLUMNS, "sentence", "score", "disagreement"]]
