"""Contrasts between labels. Every analysis tests them here, so that each has one value."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import (
    CLUSTERED_REGRESSION,
    CONTROL_NAMES,
    WORD_CONTROLS,
    Regression,
    build_controls,
    convert_to_floats,
    estimate_by_stratum,
    get_cluster_ids,
)
from idiomscope.analyses.labels import LabelContrast, list_label_contrasts
from idiomscope.analyses.phrases.scores import build_phrase_controls
from idiomscope.analyses.schemas import TOP1_ACCURACY_MEASURE
from idiomscope.analyses.totals import TOTAL_CONTROLS, has_unequal_lengths, sum_surprisal_by_use
from idiomscope.report.hypothesis_tests import (
    EFFECT_FAMILIES,
    TOTAL_SURPRISAL_MEASURE,
    Comparison,
    Family,
    HypothesisTest,
)


def label_contrasts(
    data: StudyData, model: str, labels: Collection[str] | None = None
) -> Iterator[HypothesisTest]:
    """Yield the tests of one model's word scores between labels.

    Surprisal and each of the model's declared `word_scores` are tested in every contrast. Top-1
    accuracy is tested in the main contrast, and each use's total surprisal in the contrasts whose
    groups differ in length.

    Args:
        data: The study's data.
        model: The name of a model that scores words.
        labels: The labels to compare; by default, all tested labels.
    """
    words = data.get_compared_words(model)
    contrasts = get_study_contrasts(data, labels)
    control_columns = (*WORD_CONTROLS, "length")
    for score_name in ("surprisal", *data.models[model].list_word_score_names()):
        test = make_test(model, score_name)
        yield from run_contrast_tests(data, words, contrasts, control_columns, test)
    uses = sum_surprisal_by_use(words)
    unequal_contrasts = [contrast for contrast in contrasts if has_unequal_lengths(uses, contrast)]
    test = make_test(model, TOTAL_SURPRISAL_MEASURE, "use")
    yield from run_contrast_tests(
        data, uses, unequal_contrasts, TOTAL_CONTROLS, test, stratify=False
    )
    if words["rank1"].notna().any():
        words = words.rename(columns={"rank1": TOP1_ACCURACY_MEASURE})
        test = make_test(model, TOP1_ACCURACY_MEASURE)
        yield from run_contrast_tests(
            data, words, contrasts[:1], control_columns, test, stratify=False
        )


def get_study_contrasts(
    data: StudyData, labels: Collection[str] | None = None
) -> list[LabelContrast]:
    """Return the contrasts between `labels`, or between all tested labels, the main one first.

    If `labels` does not include the study's baseline, the last of them is the baseline.
    """
    if labels is None:
        return list_label_contrasts(
            data.tested_labels, data.baseline, has_label_order=data.has_label_order
        )
    baseline = data.baseline if data.baseline in labels else list(labels)[-1]
    return list_label_contrasts(list(labels), baseline, has_label_order=False)


def make_test(model: str, measure: str, subset: str = "all") -> HypothesisTest:
    """Return the specification of an uncontrolled regression of `measure` on the label."""
    return HypothesisTest(
        model=model,
        family=Family.UNCONTROLLED,
        comparison=Comparison.LABELS,
        measure=measure,
        subset=subset,
        test=CLUSTERED_REGRESSION,
    )


def run_contrast_tests(
    data: StudyData,
    observations: pd.DataFrame,
    contrasts: Sequence[LabelContrast],
    control_columns: Sequence[str],
    test: HypothesisTest,
    *,
    stratify: bool = True,
) -> Iterator[HypothesisTest]:
    """Yield each contrast's effect without and with controls, between and within expressions.

    The estimates within expressions apply only if some expression occurs in both groups.

    Args:
        data: The study's data.
        observations: A row for each word, sentence or use, with the columns `test.measure`,
            `label`, `expression`, `occurrence`, `sentence`, `length` and `control_columns`.
        contrasts: The labels to compare.
        control_columns: The built-in controls. The study's covariates are added to them, and so
            are phrase frequency and PMI where they apply.
        test: The specification that the yielded tests share.
        stratify: Whether to estimate each effect in every level of the study's `by` too.
    """
    outcome = convert_to_floats(observations[test.measure])
    cluster_ids = get_cluster_ids(observations)
    all_controls = build_controls(data, observations, control_columns)
    is_single_word = convert_to_floats(observations["length"]) == 1
    label_codes, labels = pd.factorize(observations["label"])
    levels = data.get_row_levels(observations) if stratify else None
    level_masks = None
    if levels is not None:
        level_masks = {level: (levels == level).to_numpy() for level in data.level_names}
    confidence = data.statistics.confidence
    for contrast in contrasts:
        group_mask = labels.isin(contrast.labels)[label_codes]
        reference_mask = labels.isin([contrast.against])[label_codes]
        masks = (group_mask, reference_mask)
        controls = dict(all_controls)
        # If one group has only single words, length is confounded with being an expression.
        if any(mask.any() and is_single_word[mask].all() for mask in masks):
            controls.pop(CONTROL_NAMES["length"], None)
        phrase_controls = build_phrase_controls(data, observations, masks)
        base_regression = Regression(
            outcome=outcome,
            predictor=group_mask,
            cluster_ids=cluster_ids,
            controls=controls,
            row_indices=np.flatnonzero(group_mask | reference_mask),
            min_group_size=data.statistics.min_group,
        )
        # The expressions' fixed effects absorb the phrase controls, which would only drop rows.
        phrase_regression = replace(base_regression, controls=controls | phrase_controls)
        shared_ids = np.intersect1d(*(pd.unique(cluster_ids[mask]) for mask in masks))
        families: Sequence[Family] = (Family.UNCONTROLLED, Family.CONTROLLED)
        if (shared_ids >= 0).any():
            families = EFFECT_FAMILIES
        for family in families:
            regression = phrase_regression if family == Family.CONTROLLED else base_regression
            family_test = replace(
                test, family=family, group=contrast.group_name, against=contrast.against
            )
            yield family_test.run(regression.estimate_effect, family, confidence)
            if level_masks is not None:
                yield from estimate_by_stratum(regression, level_masks, family_test, confidence)
