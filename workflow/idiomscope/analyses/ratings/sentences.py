"""The sentences in which a ratings study's report states one correlation or comparison."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES
from idiomscope.analyses.ratings.definitions import FITTED_SCORE, RatingComparison, RatingFamily
from idiomscope.report.formatting import format_number, quote_label
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.report.prose import format_count, format_list
from idiomscope.report.results import Results

type CorrelationRow = Any  # a named tuple from the table `ratings`

_MAX_LISTED_LEVEL_DIFFERENCES = 2


def find_correlation_test(
    results: Results, row: CorrelationRow, family: RatingFamily
) -> HypothesisTest:
    """Return the test in `family` of the overall correlation that `row` holds."""
    return results.find_tests(
        family=family,
        comparison=RatingComparison.OVERALL,
        model=row.model,
        group=row.rating,
        measure=row.score,
        subset=row.subset,
    )[0]


def format_score_name(score: str) -> str:
    return CORPUS_SCORE_NAMES.get(score, score.replace("_", " "))


def summarize_rating(results: Results, rows: pd.DataFrame) -> str:
    """Return which of one rating's `rows` are significant, and whether they are with controls."""
    claims = []
    robust_subjects = []
    has_partial_estimate = False
    for row in rows.itertuples():
        uncontrolled = find_correlation_test(results, row, RatingFamily.UNCONTROLLED)
        partial = find_correlation_test(results, row, RatingFamily.PARTIAL)
        if not _is_correlation_significant(results, uncontrolled):
            continue
        if row.score == FITTED_SCORE:
            claim = "can be predicted for unseen expressions"
            subject = "the prediction"
        else:
            claim = f"correlates with {format_score_name(row.score)}"
            subject = "the correlation"
        claims.append(f"{claim} at ρ = {format_number(row.rho)}")
        has_partial_estimate |= partial.result is not None
        has_same_sign = _has_positive_effect(partial) == _has_positive_effect(uncontrolled)
        if has_same_sign and _is_correlation_significant(results, partial):
            robust_subjects.append(subject)

    rating = quote_label(rows["rating"].iloc[0])
    if not claims:
        return _describe_other_correlations(results, next(rows.itertuples()))
    if not robust_subjects:
        conclusion = "Neither holds" if len(claims) > 1 else "This does not hold"
        if not has_partial_estimate:
            conclusion = "No estimate was possible"
    elif len(robust_subjects) < len(claims):
        conclusion = f"Only {robust_subjects[0]} holds"
    else:
        conclusion = "Both hold" if len(claims) > 1 else "This holds"
    return f"{rating} {', and '.join(claims)}. {conclusion} with the controls."


def _describe_other_correlations(results: Results, row: CorrelationRow) -> str:
    """Return which scores correlate significantly with a rating whose strongest score does not."""
    rating = quote_label(row.rating)
    for family in (RatingFamily.UNCONTROLLED, RatingFamily.PARTIAL):
        tests = results.find_tests(
            family=family,
            comparison=RatingComparison.OVERALL,
            model=row.model,
            group=row.rating,
            subset=row.subset,
        )
        scores = [
            f"{format_score_name(test.measure)} (ρ = {format_number(test.result.effect)})"
            for test in tests
            if test.result and _is_correlation_significant(results, test)
        ]
        if scores:
            condition = ", but only with the controls" if family == RatingFamily.PARTIAL else ""
            return f"{rating} correlates with {format_list(scores)}{condition}."
    return f"No score correlates significantly with {rating}."


def describe_correlation(results: Results, row: CorrelationRow, single_score_count: int) -> str:
    """Return the sentences on one correlation, without and with controls.

    `single_score_count` is the number of scores of which `row` is the strongest.
    """
    uncontrolled = find_correlation_test(results, row, RatingFamily.UNCONTROLLED)
    partial = find_correlation_test(results, row, RatingFamily.PARTIAL)
    score = format_score_name(row.score)
    if row.score == FITTED_SCORE:
        subject = "The rating that is predicted from other expressions has"
    elif single_score_count > 1:
        subject = f"Of {single_score_count} scores, {score} correlates most strongly, with"
    else:
        subject = f"The score {score} has"
    sample_size = format_count(row.n, row.subset.removesuffix("s"))
    sentence = f"{subject} {_format_rho(results, uncontrolled)} over {sample_size}"
    if not _is_correlation_significant(results, uncontrolled):
        expected_sign = " positive" if row.score == FITTED_SCORE else ""
        sentence += f", which is not a significant{expected_sign} correlation"
    elif row.score != FITTED_SCORE:
        direction = "lower" if row.rho < 0 else "higher"
        sentence += f": higher ratings go with {direction} {score}"
    if not partial.result:
        return f"{sentence}. The partial correlation could not be estimated: {partial.reason}."
    controls = format_list(partial.result.controls)
    return f"{sentence}. With {controls} controlled, {_format_rho(results, partial)}."


def describe_level_differences(
    results: Results, model: str, rating: str, subset: str
) -> Iterator[str]:
    """Yield a sentence on how the correlations with `rating` differ between levels, if any."""
    tests = results.find_tests(
        comparison=RatingComparison.BETWEEN_LEVELS,
        family=RatingFamily.UNCONTROLLED_BY_LEVEL,
        model=model,
        group=rating,
        subset=subset,
    )
    differences = [
        f"for {format_score_name(test.measure)}, ρ in {quote_label(test.level)} minus ρ in"
        f" {quote_label(test.against_level)} is {format_number(test.result.effect)}"
        f" ({results.format_ci_and_p(test)})"
        for test in tests
        if test.result and results.is_significant(test.p_adjusted)
    ]
    subject = (
        f"the correlations with {quote_label(rating)} between the levels of"
        f" {quote_label(results.study.by)}"
    )
    if differences:
        listed_differences = format_list(differences, _MAX_LISTED_LEVEL_DIFFERENCES)
        yield f"There is a significant difference in {subject}: {listed_differences}."
    elif any(test.result for test in tests):
        yield f"There is no significant difference in {subject}."
    elif tests:
        yield f"The difference in {subject} could not be tested: {tests[0].reason}."


def _format_rho(results: Results, test: HypothesisTest) -> str:
    assert test.result
    details = test.result.note if test.p_adjusted is None else results.format_ci_and_p(test)
    return f"ρ = {format_number(test.result.effect)} ({details})"


def _has_positive_effect(test: HypothesisTest) -> bool:
    return test.result is not None and test.result.effect > 0


def _is_correlation_significant(results: Results, test: HypothesisTest) -> bool:
    if not test.result:
        return False
    # A fitted rating that correlates negatively with the rating predicts nothing.
    if test.measure == FITTED_SCORE and not _has_positive_effect(test):
        return False
    # A perfect correlation has no standard error, and therefore no p value.
    return abs(test.result.effect) == 1 or results.is_significant(test.p_adjusted)
