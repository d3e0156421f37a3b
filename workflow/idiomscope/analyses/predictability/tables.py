"""The tables and tests of a predictability study."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from idiomscope.analyses.comparisons import compare_model_pairs, correlate_with_ratings
from idiomscope.analyses.contrasts import label_contrasts, make_test
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import WORD_CONTROLS, estimate_crude_and_adjusted
from idiomscope.analyses.phrases.scores import build_phrase_controls
from idiomscope.analyses.predictability.frequency_tables import analyze_frequency
from idiomscope.analyses.predictability.summaries import (
    build_summary_tables,
    compute_unit_lengths,
    get_top1_probabilities,
)
from idiomscope.analyses.schemas import TOP1_ACCURACY_MEASURE
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.statistics.classical import (
    run_chi_squared_test,
    run_kruskal_wallis_test,
    run_spearman_test,
)
from idiomscope.storage.frames import Tables

_LENGTH_COMPARISONS = (Comparison.LENGTH, Comparison.LENGTH_WITHOUT_BASELINE)
_LABEL_COMPARISONS = (Comparison.ALL_LABELS, Comparison.OTHER_LABELS)


def analyse(data: StudyData) -> tuple[Tables, list[HypothesisTest]]:
    """Return the tables, the clustered regressions and, with `published`, the paper's own tests."""
    tests = list(_run_label_length_test(data)) if data.study.published else []
    for model in data.word_models:
        tests += run_regression_tests(data, model)
        if data.study.published:
            tests += _run_paper_tests(data, model)
    tests += compare_model_pairs(data)
    tests += correlate_with_ratings(data)
    frequency_tables, frequency_tests = analyze_frequency(data)
    return build_summary_tables(data) | frequency_tables, tests + frequency_tests


def run_regression_tests(data: StudyData, model: str) -> Iterator[HypothesisTest]:
    """Yield one model's regression effects. With `series`, each of them becomes a curve."""
    yield from label_contrasts(data, model)
    yield from _estimate_length_effect(data, model)
    yield from _estimate_word_class_effect(data, model)


def _run_paper_tests(data: StudyData, model: str) -> Iterator[HypothesisTest]:
    words = data.get_compared_words(model)
    for comparison, subset, predictor in _iter_paper_predictors(data, words):
        if predictor.nunique() < 2:
            continue
        test = HypothesisTest(
            model=model,
            family=Family.PAPER,
            comparison=comparison,
            subset=subset,
            measure="",
            test="",
        )
        yield from _run_nonparametric_tests(data, words, predictor, test)


def _iter_paper_predictors(
    data: StudyData, words: pd.DataFrame
) -> Iterator[tuple[Comparison, str, pd.Series]]:
    """Yield each of the paper's comparisons, its subset of words, and its ordinal predictor.

    The predictor is null for the words that the comparison excludes.
    """
    label_ranks = words["label"].map({label: rank for rank, label in enumerate(data.tested_labels)})
    is_not_baseline = words["label"] != data.baseline
    label_predictors = {}
    if data.baseline:
        label_predictors[Comparison.BASELINE_AGAINST_REST] = is_not_baseline.astype(float)
    if len(data.tested_labels) > 2 or not data.baseline:
        label_predictors[Comparison.ALL_LABELS] = label_ranks
    if data.baseline and len(data.tested_labels) > 2:
        label_predictors[Comparison.OTHER_LABELS] = label_ranks.where(is_not_baseline)
    for comparison, predictor in label_predictors.items():
        yield comparison, "all", predictor
    if words["word_class"].notna().any():
        for word_class in ("content", "function"):
            for comparison, predictor in label_predictors.items():
                yield comparison, word_class, predictor.where(words["word_class"] == word_class)
    word_class_codes = words["word_class"].map({"content": 0, "function": 1})
    yield Comparison.FUNCTION_AGAINST_CONTENT, "all", word_class_codes
    yield Comparison.LENGTH, "all", words["length"]
    if data.baseline:
        yield Comparison.LENGTH_WITHOUT_BASELINE, "all", words["length"].where(is_not_baseline)


def _run_nonparametric_tests(
    data: StudyData, words: pd.DataFrame, predictor: pd.Series, test: HypothesisTest
) -> Iterator[HypothesisTest]:
    """Yield Kruskal-Wallis and Spearman tests of score and score@R1, and a χ² test of R1."""
    min_group_size = data.statistics.min_group
    compares_labels = test.comparison in _LABEL_COMPARISONS
    # A note on a group that is too small then has the label's name, and not its rank.
    groups = words["label"].where(predictor.notna()) if compares_labels else predictor
    has_top1 = words["rank1"].notna().any()
    outcomes = {"score": words["probability"]}
    if has_top1:
        outcomes["score@R1"] = get_top1_probabilities(words)
    for measure, outcome in outcomes.items():
        yield replace(test, measure=measure, test="Kruskal-Wallis").run(
            run_kruskal_wallis_test, groups, outcome, min_group_size, observation_name="word"
        )
        if data.has_label_order or not compares_labels:
            yield replace(test, measure=measure, test="Spearman").run(
                run_spearman_test,
                predictor,
                outcome,
                min_group_size,
                grouped=test.comparison not in _LENGTH_COMPARISONS,
                observation_name="word",
            )
    if has_top1:
        yield replace(test, measure=TOP1_ACCURACY_MEASURE, test="chi-squared").run(
            run_chi_squared_test, groups, words["rank1"], min_group_size, observation_name="word"
        )


def _run_label_length_test(data: StudyData) -> Iterator[HypothesisTest]:
    """Yield a χ² test of whether the labels other than the baseline differ in length."""
    other_labels = [label for label in data.tested_labels if label != data.baseline]
    if len(other_labels) < 2:
        return
    units = compute_unit_lengths(data)
    units = units[units["label"].isin(other_labels)]
    test = HypothesisTest(
        family=Family.PAPER,
        comparison=Comparison.LABEL_AGAINST_LENGTH,
        subset="expressions",
        measure="length",
        test="chi-squared",
    )
    yield test.run(
        run_chi_squared_test,
        units["label"],
        units["length"],
        data.statistics.min_group,
        observation_name="expression",
    )


def _estimate_length_effect(data: StudyData, model: str) -> Iterator[HypothesisTest]:
    words = data.get_compared_words(model)
    is_included = words["is_target"]
    is_baseline = words["label"] == data.baseline
    # With a baseline of single words, the effect of length would repeat that of the label.
    if words.loc[is_baseline, "length"].eq(1).all():
        is_included = is_included & ~is_baseline
    lengths = words["length"].where(is_included).astype(float)
    if lengths.nunique() < 2:
        return
    test = replace(
        make_test(model, "surprisal", "expressions"),
        comparison=Comparison.LENGTH,
        group="one more word",
    )
    phrase_controls = build_phrase_controls(data, words, [lengths.notna().to_numpy()])
    yield from estimate_crude_and_adjusted(
        data, words, lengths, WORD_CONTROLS, test, extra_controls=phrase_controls
    )


def _estimate_word_class_effect(data: StudyData, model: str) -> Iterator[HypothesisTest]:
    words = data.get_compared_words(model).dropna(subset="word_class")
    if words["word_class"].nunique() < 2:
        return
    test = replace(
        make_test(model, "surprisal"),
        comparison=Comparison.WORD_CLASSES,
        group="function words",
        against="content words",
    )
    is_function_word = words["word_class"] == "function"
    # The part of speech determines the word class, so it cannot be a control.
    control_columns = [column for column in WORD_CONTROLS if column != "pos"]
    is_baseline = (words["label"] == data.baseline).to_numpy()
    phrase_controls = build_phrase_controls(data, words, [is_baseline, ~is_baseline])
    yield from estimate_crude_and_adjusted(
        data, words, is_function_word, control_columns, test, extra_controls=phrase_controls
    )
