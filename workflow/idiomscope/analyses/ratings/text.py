"""The report's text for a ratings study. `report.hooks.StudyTextPart` documents the hooks."""

from collections.abc import Iterator

import pandas as pd

from idiomscope.analyses.layers.text import (
    add_layer_summary,
    describe_layer_caveats,
    describe_layer_methods,
    iter_layer_findings,
)
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.ratings.definitions import (
    FITTED_SCORE,
    RatingComparison,
    RatingFamily,
    select_overall_correlations,
    select_strongest_and_fitted,
)
from idiomscope.analyses.ratings.scatter import build_outlier_table, select_main_correlations
from idiomscope.analyses.ratings.sentences import (
    describe_correlation,
    describe_level_differences,
    find_correlation_test,
    format_score_name,
    summarize_rating,
)
from idiomscope.report.answers import Answer, Axis, Estimate, Finding
from idiomscope.report.explorer import ExplorerTables, ScatterPlots
from idiomscope.report.formatting import format_number, quote_label
from idiomscope.report.prose import format_code, format_count, format_list
from idiomscope.report.results import Results
from idiomscope.storage.frames import Tables

_CORRELATION_AXIS = Axis("ρ", lower="negative", higher="positive")
_MAX_RATINGS_IN_QUESTION = 3
_MAX_RATINGS_IN_ANSWER = 2
_MAX_PLOTTED_ESTIMATES = 4


def describe_question(results: Results) -> str:
    ratings = map(quote_label, results.tables["rated"]["rating"])
    listed_ratings = format_list(ratings, _MAX_RATINGS_IN_QUESTION)
    return f"How closely do a model's scores follow the ratings of {listed_ratings}?"


def answer(results: Results, model: str) -> Answer:
    rows_by_rating = list(map(select_strongest_and_fitted, _group_rows_by_rating(results, model)))
    if not rows_by_rating:
        return Answer(model, "No correlation could be estimated; the findings say why.")
    plotted_rows = rows_by_rating
    if len(rows_by_rating) > _MAX_RATINGS_IN_ANSWER:
        # One row per rating: `fitted` if it has one, and otherwise its strongest score.
        plotted_rows = [rows.tail(1) for rows in rows_by_rating[:_MAX_PLOTTED_ESTIMATES]]
    estimates = []
    for row in pd.concat(plotted_rows).itertuples():
        name = format_score_name(row.score)
        if len(rows_by_rating) > 1:
            name = f"{row.rating}: {name}"
        test = find_correlation_test(results, row, RatingFamily.UNCONTROLLED)
        assert test.result
        estimates.append(
            Estimate(
                name,
                test.result.effect,
                test.result.ci_low,
                test.result.ci_high,
                is_significant=results.is_significant(test.p_adjusted),
            )
        )
    summaries = [
        summarize_rating(results, rows) for rows in rows_by_rating[:_MAX_RATINGS_IN_ANSWER]
    ]
    if omitted_count := len(rows_by_rating) - len(summaries):
        summaries.append(f"The findings cover {format_count(omitted_count, 'more rating')}.")
    overall_answer = Answer(model, " ".join(summaries), tuple(estimates), _CORRELATION_AXIS)
    return add_layer_summary(results, overall_answer)


def describe_findings(results: Results, model: str) -> Iterator[Finding | str]:
    for rows in _group_rows_by_rating(results, model):
        rating, subset = rows[["rating", "subset"]].iloc[0]
        is_corpus_score = rows["score"].isin(list(CORPUS_SCORE_NAMES))
        model_rows = rows[~is_corpus_score]
        single_score_count = (model_rows["score"] != FITTED_SCORE).sum()
        points = [
            describe_correlation(results, row, single_score_count)
            for row in select_strongest_and_fitted(model_rows).itertuples()
        ]
        points += [
            describe_correlation(results, row, 1) for row in rows[is_corpus_score].itertuples()
        ]
        points += describe_level_differences(results, model, rating, subset)
        yield Finding(f"Against {quote_label(rating)}", points)
    yield from iter_layer_findings(results, model, _CORRELATION_AXIS, "ratings")
    for rating in results.tables["rated"]["rating"]:
        rows = results.rows("ratings", model=model, rating=rating, level=None, as_rated=True)
        for note, untested_rows in rows[rows["rho"].isna()].groupby("note"):
            scores = format_list(map(format_score_name, untested_rows["score"]))
            yield f"The correlation of {quote_label(rating)} with {scores} was {note}."


def describe_model_pair(results: Results, first_model: str, second_model: str) -> Iterator[str]:
    first = quote_label(first_model)
    second = quote_label(second_model)
    for rating, subset in results.tables["rated"][["rating", "given_for"]].to_numpy():
        tests = results.find_tests(
            comparison=RatingComparison.MODELS,
            model=first_model,
            minus=second_model,
            group=rating,
            subset=subset,
        )
        differences = [
            f"{format_number(test.result.effect)} for {format_score_name(test.measure)}"
            f" ({results.format_ci_and_p(test)})"
            for test in tests
            if test.result and results.is_significant(test.p_adjusted)
        ]
        prefix = f"Against {quote_label(rating)},"
        if differences:
            yield f"{prefix} the ρ of {first} minus that of {second} is {format_list(differences)}."
        elif any(test.result for test in tests):
            yield f"{prefix} there is no significant difference between {first} and {second}."


def describe_caveats(results: Results) -> Iterator[str]:
    for rating, unrated_count in results.tables["rated"][["rating", "unrated"]].to_numpy():
        if unrated_count:
            unrated_uses = format_count(unrated_count, "unrated use")
            caveat = f"Correlations with {quote_label(rating)} exclude {unrated_uses}."
            if len(results.rows("fitted", rating=rating, value=None)):
                caveat += " fitted.csv has a prediction for each that was scored."
            yield caveat
    unavailable_controls = dict.fromkeys(
        name
        for test in results.find_tests(family=RatingFamily.PARTIAL)
        if test.result
        for name in test.result.unknown
    )
    if unavailable_controls:
        yield (
            f"There is no control for {format_list(unavailable_controls)}, for which this corpus"
            " has no values."
        )
    if any(test.result for test in results.tests):
        yield (
            "The reliability of the ratings limits how strongly any score can correlate with them,"
            " so compare ρ between scores on the same ratings, and not with 1."
        )
    yield from describe_layer_caveats(results)


def methods(results: Results) -> Iterator[str]:
    covariates = map(quote_label, results.study.covariates)
    controls = format_list(
        ["the target words' mean Zipf frequency", "the expression's length", *covariates]
    )
    yield (
        "Each score was compared with each rating by Spearman's ρ, over uses and over each"
        f" expression's means. Partial correlations controlled for the ranks of {controls}."
    )
    if results.study.frequency_corpus:
        yield "If most uses had them, phrase frequency and PMI were controls for other scores."
    yield (
        "Standard errors came from each observation's influence on ρ, clustered by expression, and"
        " confidence intervals were computed on Fisher's z scale."
    )
    if len(results.study.models) > 1:
        yield "Two models' correlations were compared on the uses that both scored."
    if results.study.by:
        yield f"Correlations were compared between the levels of {quote_label(results.study.by)}."
    if "fitted" in results.tables:
        yield (
            f"The score {format_code(FITTED_SCORE)} is a ridge regression of the rating's rank on"
            " the model's scores and, for a neural language model, its hidden states. It was"
            f" cross-validated over expressions in {results.statistics.folds} folds, with the"
            " penalty chosen inside the training folds, and averaged over three splits. The"
            " variance of its correlation was doubled, since each fold's ratings train the other"
            " folds' predictions."
        )
    yield from describe_layer_methods(
        results,
        "the same ridge regression",
        "the expressions' mean ratings were shuffled between expressions, and any deviations from"
        " them within each expression",
    )


def build_tables(results: Results) -> Tables:
    correlations = select_overall_correlations(results.tables["ratings"])
    adjusted_p_values = [
        find_correlation_test(results, row, RatingFamily.UNCONTROLLED).p_adjusted
        for row in correlations.itertuples()
    ]
    p_adjusted = pd.Series(adjusted_p_values, correlations.index, float)
    tables = {"correlations": correlations.assign(p_adjusted=p_adjusted)}
    if len(correlations):
        tables["outliers"] = build_outlier_table(results.tables["scatter"], correlations)
    return tables


def get_explorer_tables(results: Results) -> ExplorerTables:
    if "scatter" not in results.tables:
        return ExplorerTables()
    correlations = results.tables["ratings"].query("level.isna() and as_rated")
    main_indices = select_main_correlations(correlations).index
    correlations = correlations.assign(is_main=correlations.index.isin(main_indices))
    return ExplorerTables(scatter_plots=ScatterPlots(results.tables["scatter"], correlations))


def _group_rows_by_rating(results: Results, model: str) -> list[pd.DataFrame]:
    """Return the model's overall correlations, as one frame for each rating that has any."""
    correlations = select_overall_correlations(results.rows("ratings", model=model))
    return [rows for _, rows in correlations.groupby("rating", sort=False)]
