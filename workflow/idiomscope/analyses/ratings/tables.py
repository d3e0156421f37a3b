"""The tables and hypothesis tests of a ratings study."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations

import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.layers.tables import analyze_layers
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.ratings.correlations import (
    RatingSample,
    compare_correlations,
    estimate_crude_and_partial,
)
from idiomscope.analyses.ratings.definitions import (
    EXPRESSIONS_SUBSET,
    FITTED_SCORE,
    PARTIAL_COLUMNS,
    PARTIAL_FAMILIES,
    TEST_METHOD,
    UNCONTROLLED_COLUMNS,
    USES_SUBSET,
    RatingComparison,
    RatingFamily,
    varies_within_expressions,
)
from idiomscope.analyses.ratings.fitted import predict_ratings
from idiomscope.analyses.ratings.inputs import (
    USE_COLUMNS,
    Design,
    ModelScores,
    build_design,
    load_model_scores,
    load_uses,
)
from idiomscope.analyses.ratings.layers import RatingTask
from idiomscope.analyses.ratings.scatter import build_scatter_points
from idiomscope.corpora.user_columns import merge_user_columns
from idiomscope.report.hypothesis_tests import Family, HypothesisTest
from idiomscope.statistics.results import InsufficientDataError
from idiomscope.storage.frames import Tables

# The columns of the table `ratings`, apart from `as_rated`.
_KEY_COLUMNS = ("model", "rating", "score", "subset", "level")
_VALUE_COLUMNS = (*UNCONTROLLED_COLUMNS, *PARTIAL_COLUMNS, "n", "expressions", "note")


@dataclass(frozen=True)
class _RatingSummary:
    """A row of the table `rated`."""

    rating: str
    given_for: str  # `uses` if the rating varies within an expression, and otherwise `expressions`
    uses: int  # the number of rated uses
    expressions: int
    unrated: int
    lowest: float
    median: float
    highest: float

    @property
    def tested_subsets(self) -> list[str]:
        """The subsets to test. With one rated use per expression, both would be the same test."""
        if self.uses > self.expressions:
            return [EXPRESSIONS_SUBSET, USES_SUBSET]
        return [EXPRESSIONS_SUBSET]


@dataclass(frozen=True)
class _RatingResults:
    """One rating's summary and tests, and its rows of the tables `fitted` and `scatter`."""

    summary: _RatingSummary
    tests: list[HypothesisTest] = field(default_factory=list)
    fitted_frames: list[pd.DataFrame] = field(default_factory=list)
    scatter_frames: list[pd.DataFrame] = field(default_factory=list)


def analyse(data: StudyData) -> tuple[Tables, list[HypothesisTest]]:
    """Return the correlation of each rating with each score of each model, and its tests."""
    uses = load_uses(data)
    design = build_design(data, uses)
    scores_by_model = {model: load_model_scores(data, model, uses) for model in data.study.models}
    rating_rows = data.read_corpus_table("ratings").dropna(subset="value")
    results = []
    layer_tasks = []
    for rating, rows in rating_rows.groupby("rating", sort=False):
        values = rows.set_index("occurrence")["value"].reindex(uses.index)
        results.append(_analyze_rating(data, str(rating), values, uses, design, scores_by_model))
        rated_uses = uses[["expression"]].assign(y=values).dropna()
        layer_tasks.append(RatingTask(rated_uses, data.statistics, str(rating)))
    layer_tables, layer_tests = analyze_layers(data, layer_tasks)

    correlations = pd.DataFrame([row for result in results for row in _iter_table_rows(result)])
    use_frames = [
        uses.join(model_scores.scores).assign(model=model)
        for model, model_scores in scores_by_model.items()
    ]
    fitted_frames = [frame for result in results for frame in result.fitted_frames]
    scatter_frames = [frame for result in results for frame in result.scatter_frames]
    tables = {
        "ratings": correlations.astype({"n": "Int64", "expressions": "Int64"}),
        "rated": pd.DataFrame([result.summary for result in results]),
        "uses": merge_user_columns(_concatenate_model_frames(use_frames), data.user_columns),
        "fitted": _concatenate_model_frames(fitted_frames),
        "scatter": pd.concat(scatter_frames, ignore_index=True)
        if scatter_frames
        else pd.DataFrame(),
    }
    tests = [test for result in results for test in result.tests]
    return tables | layer_tables, tests + layer_tests


def _analyze_rating(
    data: StudyData,
    rating: str,
    values: pd.Series,
    uses: pd.DataFrame,
    design: Design,
    scores_by_model: dict[str, ModelScores],
) -> _RatingResults:
    """Correlate the rating's `values` with each model's scores and with its `fitted` prediction."""
    summary = _summarize_rating(rating, values, uses["expression"])
    results = _RatingResults(summary)
    samples = {}
    for model, model_scores in scores_by_model.items():
        scores = model_scores.scores
        try:
            fitted = predict_ratings(
                model_scores.score_features,
                model_scores.hidden_states,
                values,
                uses["expression"],
                data.statistics,
            )
        except InsufficientDataError as error:
            for subset in summary.tested_subsets:
                test = _make_test(rating, model, FITTED_SCORE, subset)
                results.tests.append(replace(test, reason=str(error)))
        else:
            scores = scores.assign(fitted=fitted)
            results.fitted_frames.append(
                uses[USE_COLUMNS].assign(
                    model=model,
                    rating=rating,
                    value=values,
                    fitted=fitted,
                    filled=values.fillna(fitted),
                )
            )
        for score in scores.columns:
            rows = design.columns.assign(x=scores[score], y=values).dropna(subset=["x", "y"])
            sample = RatingSample(rows, design.select_controls(rating, score), data.statistics)
            samples[model, score] = sample
            for subset in summary.tested_subsets:
                test = _make_test(rating, model, score, subset)
                results.tests.extend(estimate_crude_and_partial(sample, test, data.level_names))
            plotted_test = _make_test(rating, model, score, summary.given_for)
            results.scatter_frames.append(build_scatter_points(sample, plotted_test))
    results.tests.extend(_compare_model_correlations(samples, summary))
    return results


def _make_test(rating: str, model: str, score: str, subset: str) -> HypothesisTest:
    return HypothesisTest(
        family=RatingFamily.UNCONTROLLED,
        comparison=RatingComparison.OVERALL,
        model=model,
        measure=score,
        group=rating,
        subset=subset,
        test=TEST_METHOD,
    )


def _summarize_rating(rating: str, values: pd.Series, expressions: pd.Series) -> _RatingSummary:
    by_expression = values.dropna().groupby(expressions)
    is_rated_by_use = varies_within_expressions(values, expressions)
    return _RatingSummary(
        rating=rating,
        given_for=USES_SUBSET if is_rated_by_use else EXPRESSIONS_SUBSET,
        uses=values.count(),
        expressions=len(by_expression),
        unrated=values.isna().sum(),
        lowest=values.min(),
        median=values.median(),
        highest=values.max(),
    )


def _compare_model_correlations(
    samples: dict[tuple[str, str], RatingSample], summary: _RatingSummary
) -> Iterator[HypothesisTest]:
    """Yield a test for each two models and each score of both. `samples` is keyed by these two."""
    for (first_model, score), (second_model, second_score) in combinations(samples, 2):
        if score != second_score or score in CORPUS_SCORE_NAMES:
            continue
        for subset in summary.tested_subsets:
            test = replace(
                _make_test(summary.rating, first_model, score, subset),
                family=Family.MODELS,
                comparison=RatingComparison.MODELS,
                minus=second_model,
            )
            yield test.run(
                compare_correlations,
                samples[first_model, score],
                samples[second_model, score],
                test,
            )


def _iter_table_rows(results: _RatingResults) -> Iterator[dict[str, object]]:
    """Yield one rating's rows of the table `ratings`: each correlation beside its partial one."""
    rows_by_key: dict[tuple[str | None, ...], dict[str, object]] = {}
    for test in results.tests:
        if test.comparison not in (RatingComparison.OVERALL, RatingComparison.IN_LEVEL):
            continue
        key = (test.model, test.group, test.measure, test.subset, test.level)
        if key not in rows_by_key:
            rows_by_key[key] = dict(zip(_KEY_COLUMNS, key, strict=True))
            rows_by_key[key].update(dict.fromkeys(_VALUE_COLUMNS))
        _fill_table_row(rows_by_key[key], test)
    summary = results.summary
    for row in rows_by_key.values():
        subsets = [row["subset"]]
        if USES_SUBSET not in summary.tested_subsets:
            subsets.append(USES_SUBSET)  # the one test is listed under both subsets
        for subset in subsets:
            yield row | {"subset": subset, "as_rated": subset == summary.given_for}


def _fill_table_row(row: dict[str, object], test: HypothesisTest) -> None:
    """Write the result of `test` into its columns of `row`. An earlier test's note is kept."""
    is_partial = test.family in PARTIAL_FAMILIES
    result = test.result
    if result is None:
        status = "not controlled" if is_partial else "not tested"
        row["note"] = row["note"] or f"{status}: {test.reason}"
        return
    columns = PARTIAL_COLUMNS if is_partial else UNCONTROLLED_COLUMNS
    row.update(zip(columns, (result.effect, result.ci_low, result.ci_high, result.p), strict=True))
    if not is_partial:
        row.update(n=result.n, expressions=result.clusters)
    row["note"] = row["note"] or result.note


def _concatenate_model_frames(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate frames that are indexed by `occurrence`, with `model` as the first column."""
    if not frames:
        return pd.DataFrame()
    table = pd.concat(frames).reset_index()
    return table[["model", *table.columns.drop("model")]]
