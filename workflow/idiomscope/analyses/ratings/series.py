"""The curves of a ratings study with `series`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.ratings.correlations import RatingSample
from idiomscope.analyses.ratings.definitions import FITTED_SCORE, RatingFamily
from idiomscope.analyses.ratings.inputs import build_design, load_uses
from idiomscope.analyses.series.curves import Curve, Measure, estimate_correlation_curve
from idiomscope.analyses.series.word_curves import (
    TOP1_ACCURACY,
    estimate_word_means,
    has_comparable_word_scores,
    is_completion_task,
)
from idiomscope.labels import CHANCE
from idiomscope.report.formatting import quote_label
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.statistics.correlation import Correlation
from idiomscope.storage.frames import Tables

_MAX_MAIN_RATINGS = 2
_MAIN_SCORES = ("surprisal", "p_idiomatic", FITTED_SCORE)


def estimate_curves(data: StudyData, tables: Tables) -> Iterator[Curve]:
    """Yield each correlation, and the word scores' means, which lead if the task is completion."""
    means = []
    if has_comparable_word_scores(data):
        is_completion = is_completion_task(data)
        for curve in estimate_word_means(data, set(data.labels) - {CHANCE}):
            if is_completion and curve.measure.name == TOP1_ACCURACY:
                yield replace(curve, is_main=True)
            else:
                means.append(curve)
    uses = load_uses(data)
    design = build_design(data, uses)
    rating_rows = data.read_corpus_table("ratings").dropna(subset="value")
    for index, (rating, subset) in enumerate(tables["rated"][["rating", "given_for"]].to_numpy()):
        values = rating_rows[rating_rows["rating"] == rating].set_index("occurrence")["value"]
        rated_uses = design.columns.assign(y=values).dropna(subset="y")
        for score, scores in _iter_shared_scores(data, tables, rating):
            rows = rated_uses[rated_uses.index.isin(scores.index)]
            sample = RatingSample(rows, design.select_controls(rating, score), data.statistics)
            test = HypothesisTest(
                family="", comparison="", test="", measure=score, group=rating, subset=subset
            )
            main_curve, *other_curves = _estimate_score_curves(data, sample, scores, test)
            yield replace(main_curve, is_main=index < _MAX_MAIN_RATINGS and score in _MAIN_SCORES)
            yield from other_curves
    yield from means


def _iter_shared_scores(
    data: StudyData, tables: Tables, rating: str
) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each score that all models have, as a table of the uses that all scored, by model."""
    correlations = tables["ratings"][tables["ratings"]["rating"] == rating]
    model_counts = correlations.groupby("score", sort=False)["model"].nunique()
    for score in model_counts.index[model_counts == len(data.study.models)]:
        rows = tables["uses"]
        if score == FITTED_SCORE:
            rows = tables["fitted"]
            rows = rows[rows["rating"] == rating] if len(rows) else rows
        if rows.empty:
            continue
        scores = rows.pivot(index="occurrence", columns="model", values=score)
        scores = scores.reindex(columns=data.study.models).dropna()
        # A score of the corpus, such as a frequency, is the same for every model.
        if scores.empty or scores.ne(scores.iloc[:, 0], axis=0).any(axis=None):
            yield score, scores


def _estimate_score_curves(
    data: StudyData, sample: RatingSample, scores: pd.DataFrame, test: HypothesisTest
) -> Iterator[Curve]:
    """Yield the curves of one score without and with controls, overall and in each level."""

    def correlate(family: RatingFamily, level: str | None, model: str) -> Correlation:
        uses = sample.uses if level is None else sample.uses[sample.uses["level"] == level]
        model_sample = replace(sample, uses=uses.assign(x=scores[model].reindex(uses.index)))
        return model_sample.estimate_correlation(replace(test, family=family)).correlation

    for level in (None, *data.level_names):
        for family, name in (RatingFamily.UNCONTROLLED, "ρ"), (RatingFamily.PARTIAL, "partial ρ"):
            quantity = f"{name} with {quote_label(test.group)}"
            measure = Measure(quantity, test.measure, "", 0, family, level)
            yield estimate_correlation_curve(data, measure, partial(correlate, family, level))
