"""The report's sentences on the review of the labels, and on what the rates' intervals include."""

import math
from collections.abc import Iterator
from typing import Any

from idiomscope.report.formatting import format_number, format_percent, is_number
from idiomscope.report.prose import format_citation, format_code, format_count
from idiomscope.report.results import Results
from idiomscope.statistics.dispersion import MIN_DOCUMENT_COUNT
from idiomscope.statistics.prediction_powered import MIN_SAMPLE_SIZE

_SUGGESTED_SAMPLE_SIZE = 100


def summarize_review(results: Results) -> str:
    """Return the headline's sentence on where the labels come from; empty if from the corpus."""
    review = _get_review(results)
    if review is None:
        return ""
    if not review.unreviewed:
        return "Every match was reviewed."
    if review.sample_size:
        return f"Estimated from a reviewed random sample of {review.sample_size:,} matches."
    if not any(results.metadata["predicted"].values()):
        basis = f"{format_count(review.unreviewed, 'match has', 'matches have')} no label"
    elif review.hand_picked:
        basis = f"This counts predicted labels and {review.hand_picked:,} reviewed ones"
    else:
        basis = "This counts predicted labels"
    return (
        f"{basis}. To correct the estimate, review {min(review.matches, _SUGGESTED_SAMPLE_SIZE)}"
        " matches in random order, under Review in the report."
    )


def describe_review(results: Results) -> Iterator[str]:
    """Yield the sentences on the classifier's accuracy in the sample, and on further review."""
    review = _get_review(results)
    if review is None or not review.sample_size:
        return
    measures = []
    for name in ("precision", "recall"):
        if is_number(value := getattr(review, name, math.nan)):
            ci_low, ci_high = (100 * getattr(review, f"{name}_{end}") for end in ("low", "high"))
            interval = results.format_ci(ci_low, ci_high, 0)
            measures.append(f"{name} is {format_percent(value)} ({interval}%)")
    if measures:
        yield (
            f"For idiomatic uses among the {review.sample_size:,} sampled matches, the model's"
            f" {', and its '.join(measures)}."
        )
    if review.review_standard_error:
        yield (
            "The estimated count has a standard error of"
            f" {format_number(review.standard_error, 1)}; the part due to unreviewed labels is"
            f" {format_number(review.review_standard_error, 1)}. Reviewing the next"
            f" {format_count(review.rows_to_halve, 'match', 'matches')} in random order would halve"
            " that part."
        )


def describe_interval_caveats(results: Results) -> Iterator[str]:
    """Yield the sentences on the errors that the intervals do not include."""
    review = _get_review(results)
    if review is not None and review.unreviewed and not review.sample_size:
        steps = "save the file"
        if not results.corpora[results.study.corpus].corrections:
            steps += f", name it as the corpus's {format_code('corrections')}"
        yield (
            "The estimates and their intervals do not allow for wrong labels. They do once at least"
            f" {min(MIN_SAMPLE_SIZE, review.matches)} matches are reviewed in random order, with"
            f" none skipped: review them under Review, {steps}, and run the study again."
        )
    elif review is not None and review.unreviewed:
        yield (
            "The sample corrects the rates and proportions. The counts of uses, the"
            " variants and fixedness take each unreviewed label as it stands."
        )
    rates = results.tables.get("rates_by_level", results.tables["totals"])
    if math.isinf(rates["df"].iloc[0]) and rates["per_million"].notna().any():
        yield (
            "There are too few documents to estimate how they vary, so uses count as independent."
            " The intervals are too narrow if one text repeats an expression. The estimate needs at"
            f" least {MIN_DOCUMENT_COUNT} documents (files, or rows of a table) of comparable size."
        )


def describe_estimation(results: Results) -> Iterator[str]:
    """Yield the sentences of the methods section on the rates' variances."""
    totals = results.tables["totals"]
    review = _get_review(results)
    has_sample = review is not None and review.sample_size and review.unreviewed
    has_documents = math.isfinite(totals["df"].iloc[0])
    if totals["per_million"].notna().any():
        if has_documents or "estimated_uses" in totals:
            intervals = f"gamma intervals{format_citation('fay1997')}"
        else:
            intervals = "exact Poisson intervals"
        yield f"Frequencies are uses per million words, with {intervals}."
    yield f"Proportions have Wilson intervals{format_citation('wilson1927')}."
    if has_documents:
        yield (
            f"The {totals['corpus_documents'].iloc[0]:,} documents were the independent"
            f" units{format_citation('lijffijt2016')}: each variance was multiplied by the"
            " overdispersion between documents."
        )
    if "dispersion" in results.tables["frequency"]:
        yield f"Dispersion is the deviation of proportions, DP{format_citation('gries2008')}."
    if has_sample:
        estimator = "from the sample's proportions,"
        if review.strata > 1:
            estimator = (
                f"by prediction-powered inference{format_citation('angelopoulos2023')},"
                " post-stratified by predicted label and"
            )
        yield (
            f"A random sample of {review.sample_size:,} of the {review.matches:,} matches was"
            f" reviewed. The labels of the rest were estimated {estimator} with a finite-population"
            " correction, and the variance of that estimate was added."
        )
    if review is not None and review.hand_picked:
        yield (
            f"Outside any random sample, {format_count(review.hand_picked, 'match', 'matches')} had"
            " a reviewed label, from which no other label was inferred."
        )


def _get_review(results: Results) -> Any:
    """Return the row of the table `review`, or None if the corpus labels every match."""
    return next(results.rows("review").itertuples(), None)
