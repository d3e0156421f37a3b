"""The curves of word scores: their means, their regression effects and their correlations."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from idiomscope.analyses.comparisons import correlate_surprisal
from idiomscope.analyses.data import StudyData
from idiomscope.analyses.effects import CLUSTERED_REGRESSION, convert_to_floats, get_cluster_ids
from idiomscope.analyses.labels import ALL_OTHER_LABELS
from idiomscope.analyses.schemas import TOP1_ACCURACY_MEASURE
from idiomscope.analyses.series.curves import (
    Curve,
    Measure,
    Point,
    compute_fitted_changes,
    estimate_correlation_curve,
    estimate_mean_curve,
)
from idiomscope.analyses.series.definitions import PROPORTION_UNIT
from idiomscope.analyses.use_scores import average_word_scores
from idiomscope.labels import FREE_WORDS
from idiomscope.report.formatting import quote_label
from idiomscope.report.hypothesis_tests import (
    EFFECT_FAMILIES,
    TOTAL_SURPRISAL_MEASURE,
    Comparison,
    Family,
    HypothesisTest,
)
from idiomscope.statistics.correlation import Correlation

TOP1_ACCURACY = "top-1 accuracy"
# The displayed name and the unit of each stored measure that has either.
_NAMES_AND_UNITS = {
    "surprisal": ("surprisal", "bits"),
    TOTAL_SURPRISAL_MEASURE: (TOTAL_SURPRISAL_MEASURE, "bits"),
    TOP1_ACCURACY_MEASURE: (TOP1_ACCURACY, PROPORTION_UNIT),
    "rank1": (TOP1_ACCURACY, PROPORTION_UNIT),
    "uid": ("UID", "bits²"),
}
# The values of a test's `subset` that name its observations, and those that exclude none.
_SEQUENCE_SUBSETS = ("sentence", "construction")
_COMPLETE_SUBSETS = ("all", "use", "expressions")
_OMITTED_COMPARISONS = (Comparison.BETWEEN_LEVELS, Comparison.ALL_LEVELS)


def has_comparable_word_scores(data: StudyData) -> bool:
    """Return whether every model scores words, on one scale. If not, no curve joins the scores."""
    scales = {data.models[model].surprisal_scale for model in data.study.models}
    return len(scales) == 1 and data.word_models == data.study.models


def list_word_score_columns(data: StudyData) -> list[str]:
    """Return the columns of `data.words` that have a curve, if every model fills them."""
    declared_names = data.models[data.study.models[0]].list_word_score_names()
    return ["surprisal", "rank1", *declared_names]


def is_completion_task(data: StudyData) -> bool:
    """Return whether each use has one target, which in most is the last of several words."""
    words = data.get_target_words(data.study.models[0])
    use_ends = words["occurrence"].map(data.occurrences.set_index("occurrence")["end"])
    is_last_word = (words["end"] == use_ends) & (words["length"] > 1)
    return words["occurrence"].is_unique and bool(is_last_word.mean() > 0.5)


def split_by_model(data: StudyData, words: pd.DataFrame) -> list[pd.DataFrame]:
    """Return each model's rows of `words`, which have the same words in the same order."""
    return [words[words["model"] == model].reset_index(drop=True) for model in data.study.models]


def make_measure(column: str) -> Measure:
    """Return the measure of the mean of a score's `column`."""
    name, unit = _NAMES_AND_UNITS.get(column, (column, ""))
    return Measure(name, unit=unit)


def estimate_word_means(data: StudyData, labels: Collection[str]) -> Iterator[Curve]:
    """Yield the mean of each word score over the target words of `labels`, and then by label."""
    words = data.described_words
    frames = split_by_model(data, words[words["label"].isin(labels)])
    for column in list_word_score_columns(data):
        yield from estimate_label_means(
            data, make_measure(column), frames, column, frames[0]["is_target"]
        )


def estimate_label_means(
    data: StudyData,
    measure: Measure,
    frames: Sequence[pd.DataFrame],
    column: str,
    pooled_mask: pd.Series,
) -> Iterator[Curve]:
    """Yield the mean of `column` in the rows of `pooled_mask`, and in those of each label.

    `frames` have the same rows, one frame for each model.
    """
    values = pd.concat([frame[column] for frame in frames], axis=1)
    cluster_ids = get_cluster_ids(frames[0])
    labels = frames[0]["label"]
    yield estimate_mean_curve(data, measure, values[pooled_mask], cluster_ids[pooled_mask])
    for label in labels.drop_duplicates().sort_values():
        mask = labels == label
        if (mask != pooled_mask).any():
            label_measure = replace(measure, variant=_format_label(label))
            yield estimate_mean_curve(data, label_measure, values[mask], cluster_ids[mask])


def estimate_word_effects(
    data: StudyData, run_tests: Callable[[StudyData, str], Iterable[HypothesisTest]]
) -> Iterator[Curve]:
    """Yield a curve for each effect that `run_tests(data, model)` estimates from word scores."""
    model = data.study.models[0]
    study = data.study.model_copy(update={"models": [model]})

    def run_on_words(words: pd.DataFrame) -> Iterable[HypothesisTest]:
        return run_tests(replace(data, study=study, words=words), model)

    frames = split_by_model(data, data.compared)
    return estimate_effect_curves(data, frames, list_word_score_columns(data), run_on_words)


def estimate_effect_curves(
    data: StudyData,
    frames: Sequence[pd.DataFrame],
    score_columns: Sequence[str],
    run_tests: Callable[[pd.DataFrame], Iterable[HypothesisTest]],
) -> Iterator[Curve]:
    """Yield a curve for each regression effect that `run_tests` estimates.

    All models share one design matrix, so the effect on each row's fitted change is exactly the
    fitted change of the models' effects. The control for token count is the models' mean.

    Args:
        data: The study's data.
        frames: Each model's observations, with the same rows in the same order.
        score_columns: The columns that the tests' outcomes are linear in.
        run_tests: Runs the tests on one such frame. Any but clustered regressions are ignored.
    """
    design = frames[0].assign(pieces=_stack_column(frames, "pieces").mean(axis=1))
    scores = {column: _stack_column(frames, column) for column in score_columns}
    for matrix in scores.values():
        matrix[np.isnan(matrix).any(axis=1)] = np.nan

    def run_on_scores(columns: dict[str, np.ndarray]) -> dict[Measure, HypothesisTest]:
        return {
            _make_effect_measure(test): test
            for test in run_tests(design.assign(**columns))
            if test.test == CLUSTERED_REGRESSION and test.comparison not in _OMITTED_COMPARISONS
        }

    tests_by_model = [
        run_on_scores({column: matrix[:, index] for column, matrix in scores.items()})
        for index in range(len(frames))
    ]
    changes = {column: compute_fitted_changes(data, matrix) for column, matrix in scores.items()}
    for measure, test in run_on_scores(changes).items():
        points = [Point.from_test(tests[measure]) for tests in tests_by_model]
        trend = replace(
            measure.make_trend_test(),
            group=test.group,
            against=test.against,
            result=test.result,
            reason=test.reason,
        )
        yield Curve(measure, points, trend)


def _format_label(label: str | None) -> str:
    return str(label) if label in (FREE_WORDS, ALL_OTHER_LABELS) else quote_label(label)


def _stack_column(frames: Sequence[pd.DataFrame], column: str) -> np.ndarray:
    return np.column_stack([convert_to_floats(frame[column]) for frame in frames])


def _make_effect_measure(test: HypothesisTest) -> Measure:
    measure = make_measure(test.measure)
    quantity = measure.quantity
    if test.subset in _SEQUENCE_SUBSETS:
        quantity = f"{test.subset} {quantity}"
    if test.against is None:
        quantity = f"effect of {test.group} on {quantity}"
    elif test.comparison in (Comparison.LABELS, Comparison.IN_LEVEL):
        quantity = f"{quantity} of {_format_label(test.group)} minus {_format_label(test.against)}"
    else:
        quantity = f"{quantity} of {test.group} minus {test.against}"
    family = str(test.family)
    variant = family
    if family not in EFFECT_FAMILIES:
        variant = Family.CONTROLLED if family.endswith(Family.CONTROLLED) else Family.UNCONTROLLED
    if test.subset not in (*_SEQUENCE_SUBSETS, *_COMPLETE_SUBSETS):
        variant = f"{variant}, {test.subset}"
    return Measure(quantity, str(variant), measure.unit, 0, family, test.level)


def mark_main_effect(curves: Sequence[Curve]) -> list[Curve]:
    """Return `curves` with two estimates of the first effect marked as main.

    These are the first that could be tested, which is uncontrolled, and the last, which is the most
    controlled.
    """
    estimates = [
        curve
        for curve in curves
        if curve.measure.quantity == curves[0].measure.quantity
        and curve.measure.level is None
        and curve.trend.result
    ]
    main_measures = {curve.measure for curve in (*estimates[:1], *estimates[-1:])}
    return [replace(curve, is_main=curve.measure in main_measures) for curve in curves]


def estimate_rating_correlations(data: StudyData) -> Iterator[Curve]:
    """Yield the correlation of each of the corpus's ratings with mean surprisal, over uses."""
    ratings = data.read_corpus_table("ratings", ["occurrence", "rating", "value"])
    if ratings.empty:
        return
    ratings = ratings.merge(data.occurrences[["occurrence", "sentence", "expression"]])
    surprisal = pd.DataFrame(
        {
            model: average_word_scores(data.get_compared_words(model), ["surprisal"])["surprisal"]
            for model in data.study.models
        }
    ).dropna()

    def correlate(uses: pd.DataFrame, model: str) -> Correlation:
        rows = uses.assign(surprisal=uses["occurrence"].map(surprisal[model]))
        return correlate_surprisal(rows, get_cluster_ids(rows), data.statistics)

    scored_ratings = ratings[ratings["occurrence"].isin(surprisal.index)].dropna(subset="value")
    for rating, uses in scored_ratings.groupby("rating", sort=False):
        measure = Measure(f"ρ with {quote_label(rating)}", "surprisal", "", 0, Family.RATINGS)
        yield estimate_correlation_curve(data, measure, partial(correlate, uses))
