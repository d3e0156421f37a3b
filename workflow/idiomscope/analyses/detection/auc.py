"""AUCs and ROC curves of a score, within expressions and pooled, and the tests of the AUCs."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from idiomscope.analyses.detection import CHANCE_AUC, PROBABILITY_SCORE, PROBE_SCORE
from idiomscope.analyses.detection.scores import ScoredUses
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.statistics.metrics import compute_auc_by_group, run_one_sample_t_test

_TEST_METHOD = "t over expressions"
_AUC_LIMITS = (0, 1)
_FALSE_POSITIVE_RATE_GRID = np.linspace(0, 1, 201)

_run_t_test = partial(
    run_one_sample_t_test,
    unit_name="expression",
    inclusion_criterion="have both labels and this score",
)


def compute_expression_aucs(uses: pd.DataFrame, score: str) -> pd.Series:
    """Return the AUC of `score` within each expression that has scored uses of both labels."""
    return compute_auc_by_group(uses[score], uses["y_true"], uses["expression"])


def run_chance_test(scored: ScoredUses, score: str, confidence: float) -> HypothesisTest:
    """Return the t test of the mean AUC within expressions against chance."""
    test = HypothesisTest(
        model=scored.model,
        family=Family.DETECTION,
        comparison=Comparison.CHANCE,
        measure=score,
        test=_TEST_METHOD,
        reason=scored.failure_reasons.get(score),
    )
    if test.reason:
        return test
    aucs = compute_expression_aucs(scored.labeled_uses, score)
    return test.run(
        _run_t_test,
        aucs,
        CHANCE_AUC,
        "AUC within",
        confidence,
        _AUC_LIMITS,
        is_cross_validated=scored.is_cross_validated(score),
    )


def compare_model_aucs(
    scored_by_model: list[ScoredUses], confidence: float
) -> Iterator[HypothesisTest]:
    """Yield a paired t test for each two models and each score, on the uses that both scored."""
    for first, second in combinations(scored_by_model, 2):
        for score in _list_shared_scores(first, second):
            both_scored = first.labeled_uses[score].notna() & second.labeled_uses[score].notna()
            first_aucs = compute_expression_aucs(first.labeled_uses[both_scored], score)
            second_aucs = compute_expression_aucs(second.labeled_uses[both_scored], score)
            test = HypothesisTest(
                model=first.model,
                minus=second.model,
                family=Family.MODELS,
                comparison=Comparison.MODELS_AUC,
                group=first.model,
                against=second.model,
                measure=score,
                test=_TEST_METHOD,
            )
            differences = first_aucs - second_aucs
            is_cross_validated = first.is_cross_validated(score) or second.is_cross_validated(score)
            yield test.run(
                _run_t_test,
                differences,
                0,
                "difference",
                confidence,
                is_cross_validated=is_cross_validated,
            )


def _list_shared_scores(first: ScoredUses, second: ScoredUses) -> list[str]:
    scores = [score for score in first.score_names if score in second.score_names]
    # A probe fills `p_idiomatic` too. Labels alone have a lower AUC than the probabilities behind
    # them, so those two are compared only by their accuracy.
    if {first.prediction_score, second.prediction_score} == {PROBE_SCORE, PROBABILITY_SCORE}:
        scores.append(PROBABILITY_SCORE)
    return scores


def compute_roc_curves(uses: pd.DataFrame, score: str) -> Iterator[pd.DataFrame]:
    """Yield the mean of the ROC curves within expressions, and then the pooled curve.

    The column `view` is `within` or `pooled`. A curve without uses of both labels is omitted.
    """
    uses = uses.dropna(subset=score)
    expression_groups = [
        group for _, group in uses.groupby("expression") if _has_both_labels(group)
    ]
    if expression_groups:
        yield _average_roc_curves("within", expression_groups, score)
    if _has_both_labels(uses):
        yield _average_roc_curves("pooled", [uses], score)


def _has_both_labels(uses: pd.DataFrame) -> bool:
    return bool(uses["y_true"].nunique() == 2)


def _average_roc_curves(view: str, groups: list[pd.DataFrame], score: str) -> pd.DataFrame:
    """Return the groups' mean true positive rate at each false positive rate, from the origin."""
    interpolated_rates = []
    for group in groups:
        fpr, tpr, _ = roc_curve(group["y_true"].to_numpy(), group[score].to_numpy())
        interpolated_rates.append(np.interp(_FALSE_POSITIVE_RATE_GRID, fpr, tpr))
    return pd.DataFrame(
        {
            "view": view,
            "false_positive_rate": np.r_[0, _FALSE_POSITIVE_RATE_GRID],
            "true_positive_rate": np.r_[0, np.mean(interpolated_rates, axis=0)],
        }
    )
