"""The sentences on the predicted labels: macro-F1, accuracies, and two models' differences."""

from collections.abc import Iterator
from typing import Any

from idiomscope.analyses.detection import ACCURACY_MEASURES, MODELS_ACCURACY
from idiomscope.report.answers import Finding
from idiomscope.report.formatting import capitalize_first, format_number, format_percent, is_number
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.report.prose import format_citation, format_count, format_list
from idiomscope.report.results import Results

type _ClassificationRow = Any  # a named tuple from the table `classification`

_SUBSET_PHRASES = {
    "all": "on all the uses",
    "unseen": "on unseen expressions",
    "seen": "on seen expressions",
    "cross-validated": "in cross-validation",
}
_PERCENTAGE_POINTS = 100


def summarize_classification(results: Results, model: str) -> Iterator[str]:
    """Yield the sentences of a model's answer on its predicted labels, if they were evaluated."""
    macro_f1_phrases = [
        f"{format_number(row.macro_f1)} {_SUBSET_PHRASES[row.subset]}"
        if row.subset != "all"
        else format_number(row.macro_f1)
        for row in _list_macro_f1_rows(results, model)
    ]
    if macro_f1_phrases:
        yield f"Macro-F1 is {format_list(macro_f1_phrases)}."
    for row in _list_overall_rows(results, model):
        accuracies = {"idiomatic": row.accuracy_idiomatic, "literal": row.accuracy_literal}
        phrases = [
            f"{format_percent(accuracy)} of {label}"
            for label, accuracy in accuracies.items()
            if is_number(accuracy)
        ]
        if phrases:
            yield f"It is right on {format_list(phrases)} uses."
        if row.undecided:
            yield _describe_undecided(row)


def iter_classification_findings(results: Results, model: str, lead: str) -> Iterator[Finding]:
    """Yield a paragraph under the heading `lead`, if the model's labels were evaluated."""
    points = [_describe_macro_f1(results, row) for row in _list_macro_f1_rows(results, model)]
    for row in _list_overall_rows(results, model):
        points += _describe_accuracies(results, row)
    if points:
        yield Finding(lead, points)


def iter_accuracy_comparisons(
    results: Results, first_model: str, second_model: str
) -> Iterator[Finding]:
    """Yield a paragraph on the paired tests of two models' accuracies, if there are any."""
    tests = results.find_tests(model=first_model, minus=second_model, comparison=MODELS_ACCURACY)
    if tests:
        points = [_describe_difference(results, test) for test in tests]
        yield Finding("Classifying the same uses", points)


def describe_classification_methods(results: Results) -> Iterator[str]:
    """Yield the sentences of the methods section on the table `classification` and its tests."""
    classification = results.rows("classification")
    if classification.empty:
        return
    threshold = ""
    if results.tables["predictions"]["p_idiomatic"].notna().any():
        threshold = ", with a threshold of 0.5 for probabilities"
    yield (
        f"Classification was evaluated for idiomatic uses against all others{threshold}. Macro-F1"
        " has a bootstrap interval over expressions, and each accuracy a Korn-Graubard interval"
        " that allows for clustering by expression. Consistency is the proportion of expressions"
        " whose uses were all classified correctly, with a Wilson interval."
    )
    if classification["undecided"].any():
        yield "A use without a predicted label counted as an error, and as 0.5 in the AUC."
    if any(test.result for test in results.find_tests(comparison=MODELS_ACCURACY)):
        yield (
            "Two models' accuracies were compared on the same uses by a paired t test, with"
            " standard errors clustered by expression and corrected by"
            f" CR2{format_citation('bell2002', 'imbens2016')}."
        )


def _list_overall_rows(results: Results, model: str) -> list[_ClassificationRow]:
    """Return the row of all the model's evaluated uses, if there are any."""
    return list(results.rows("classification", model=model, subset="all").itertuples())


def _list_macro_f1_rows(results: Results, model: str) -> list[_ClassificationRow]:
    """Return the subsets' rows that have a macro-F1, or else the row that mixes all subsets."""
    all_rows = results.rows("classification", model=model).itertuples()
    rows = [row for row in all_rows if is_number(row.macro_f1)]
    return [row for row in rows if row.subset != "all"] or rows


def _describe_macro_f1(results: Results, row: _ClassificationRow) -> str:
    sample_size = (
        f"{format_count(row.uses, 'use')} of {format_count(row.expressions, 'expression')}"
    )
    details = "; ".join(filter(None, [results.format_ci(row.ci_low, row.ci_high), sample_size]))
    subset = capitalize_first(_SUBSET_PHRASES[row.subset])
    return f"{subset}, macro-F1 is {format_number(row.macro_f1)} ({details})."


def _describe_accuracies(results: Results, row: _ClassificationRow) -> Iterator[str]:
    def format_estimate(measure: str) -> str:
        interval = results.format_ci(
            getattr(row, f"{measure}_low"), getattr(row, f"{measure}_high")
        )
        value = format_number(getattr(row, measure))
        return f"{value} ({interval})" if interval else value

    phrases = [
        f"{format_estimate(f'accuracy_{label}')} on {label} uses"
        for label in ("idiomatic", "literal")
        if is_number(getattr(row, f"accuracy_{label}"))
    ]
    if phrases:
        yield f"Accuracy is {format_list(phrases)}."
    yield (
        f"Consistency is {format_estimate('consistency')}: every use is right in"
        f" {round(row.consistency * row.expressions):,} of"
        f" {format_count(row.expressions, 'expression')}."
    )
    if row.undecided:
        yield _describe_undecided(row)


def _describe_undecided(row: _ClassificationRow) -> str:
    verb = "counts" if row.undecided == 1 else "count"
    return (
        f"It gave no label for {row.undecided:,} of {format_count(row.uses, 'use')}, which {verb}"
        " as wrong."
    )


def _describe_difference(results: Results, test: HypothesisTest) -> str:
    measure = ACCURACY_MEASURES[test.measure]
    if not test.result:
        return f"In {measure}, the two could not be compared: {test.reason}."
    difference = _PERCENTAGE_POINTS * test.result.effect
    if not results.is_significant(test.p_adjusted):
        return (
            f"In {measure}, there is no significant difference: {test.model} minus {test.minus} is"
            f" {format_number(difference, 1)} percentage points"
            f" ({results.format_ci_and_p(test, _PERCENTAGE_POINTS, 1)})."
        )
    sign = -1 if difference < 0 else 1
    higher, lower = (test.minus, test.model) if difference < 0 else (test.model, test.minus)
    return (
        f"In {measure}, {higher} is {format_number(abs(difference), 1)} percentage points above"
        f" {lower} ({results.format_ci_and_p(test, sign * _PERCENTAGE_POINTS, 1)})."
    )
