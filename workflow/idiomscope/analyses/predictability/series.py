"""The curves of a predictability study with `series`."""

from collections.abc import Iterator
from dataclasses import replace

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.predictability.frequency_tables import analyze_frequency
from idiomscope.analyses.predictability.tables import run_regression_tests
from idiomscope.analyses.series.curves import Curve
from idiomscope.analyses.series.word_curves import (
    TOP1_ACCURACY,
    estimate_rating_correlations,
    estimate_word_effects,
    estimate_word_means,
    is_completion_task,
    mark_main_effect,
)
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.storage.frames import Tables


def estimate_curves(data: StudyData, tables: Tables) -> list[Curve]:
    """Return the effects and the means. Top-1 accuracy is first if the task is completion."""
    has_contrast = len(data.tested_labels) > 1
    main_means = {TOP1_ACCURACY} if has_contrast else {TOP1_ACCURACY, "surprisal"}
    effects = list(estimate_word_effects(data, run_regression_tests))
    curves = mark_main_effect(effects) if has_contrast else effects
    curves += (
        replace(curve, is_main=curve.measure.name in main_means)
        for curve in estimate_word_means(data, data.tested_labels)
    )
    curves += estimate_word_effects(data, _run_frequency_tests)
    curves += estimate_rating_correlations(data)
    if is_completion_task(data):
        curves.sort(key=lambda curve: curve.measure.quantity != TOP1_ACCURACY)
    return curves


def _run_frequency_tests(data: StudyData, model: str) -> Iterator[HypothesisTest]:
    """Yield the slopes on phrase frequency and PMI. `model` is the only one in `data`."""
    _, tests = analyze_frequency(data)
    for test in tests:
        yield replace(test, group=CORPUS_SCORE_NAMES[str(test.group)])
