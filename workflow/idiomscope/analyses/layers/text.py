"""The report's sentences on `layers: all`. They are empty for a study without that setting."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import pandas as pd

from idiomscope.analyses.layers import CONTROL_SUFFIX, LAYERS_FAMILY, STATES_SCOPE
from idiomscope.report.answers import Answer, Axis, Finding
from idiomscope.report.formatting import capitalize_first, format_number, quote_label
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.report.prose import format_count, format_list
from idiomscope.report.results import Results

_MAX_RATINGS_IN_ANSWER = 2


def add_layer_summary(results: Results, answer: Answer) -> Answer:
    """Return `answer` with a sentence on its model's best layers for each outcome."""
    axis = answer.axis
    sentences = [answer.line]
    for test in results.find_tests(model=answer.model, family=LAYERS_FAMILY)[
        :_MAX_RATINGS_IN_ANSWER
    ]:
        claim = _format_claim(results, test, axis)
        if test.result:
            value = f"{axis.unit} {format_number(test.result.effect)}"
            claim += f" ({value} with the layer selected inside the folds)"
        if test.group:
            claim = f"for {quote_label(test.group)}, {claim}"
        sentences.append(f"{capitalize_first(claim)}.")
    return replace(answer, line=" ".join(sentences))


def iter_layer_findings(
    results: Results, model: str, axis: Axis, outcome_name: str
) -> Iterator[Finding]:
    """Yield a finding for each of the model's curves. `outcome_name` is a plural noun."""
    for test in results.find_tests(model=model, family=LAYERS_FAMILY):
        lead = f"By layer, against {quote_label(test.group)}" if test.group else "By layer"
        points = [f"{capitalize_first(_format_claim(results, test, axis))}."]
        if test.result:
            layers = _select_rows(results, "layers", test, test.measure)
            selections = format_list(
                f"layer {row.layer} in {format_count(row.selected_folds, 'fold')}"
                for row in layers[layers["selected_folds"] > 0].itertuples()
            )
            control_measure = test.measure + CONTROL_SUFFIX
            (control,) = _select_rows(results, "best_layer", test, control_measure).itertuples()
            control_ci = results.format_ci(control.ci_low, control.ci_high)
            details = test.result.note if test.p_adjusted is None else results.format_ci_and_p(test)
            points += [
                f"With the layer selected on each fold's training expressions, the held-out"
                f" {axis.unit} is {format_number(test.result.effect)} over"
                f" {format_count(test.result.clusters or 0, 'expression')} ({details}).",
                f"The selection was {selections}.",
                f"With shuffled {outcome_name}, the same procedure gives"
                f" {format_number(control.value)}{f' ({control_ci})' if control_ci else ''}.",
            ]
        yield Finding(lead, points)


def describe_layer_caveats(results: Results) -> Iterator[str]:
    if not results.study.layers:
        return
    for name in results.study.models:
        if STATES_SCOPE not in results.models[name].scopes:
            yield f"{name} has no curve by layer, which needs a masked or causal model."


def describe_layer_methods(results: Results, regression: str, control: str) -> Iterator[str]:
    """Yield sentences for the methods. `regression` is a noun phrase, and `control` a clause."""
    if "layers" not in results.tables:
        return
    yield (
        f"At each layer, including the embeddings, {regression} was fitted to the hidden state"
        " alone, averaged over the use's tokens in the unmasked text and standardised over all"
        f" uses. As a control, it was fitted and evaluated again after {control}."
    )
    yield (
        "A layer was selected in each fold by cross-validation on its training expressions."
        " Intervals by layer were clustered by expression, with the variance doubled because the"
        " folds train one another's predictions."
    )
    yield (
        "A layer was excluded from the best ones if it was below the highest in a one-sided paired"
        " test, with Bonferroni's correction for the number of other layers."
    )


def _format_claim(results: Results, test: HypothesisTest, axis: Axis) -> str:
    """Return a clause that names only those layers as best that the data distinguish."""
    if not test.result:
        return f"the layers could not be compared: {test.reason}"
    # A perfect correlation has no standard error, and therefore no p value.
    is_significant = results.is_significant(test.p_adjusted) or test.p_adjusted is None
    if not (is_significant and test.result.effect > (axis.null or 0)):
        return "the selected layer is not significantly above chance, so none is named as best"
    layers = _select_rows(results, "layers", test, test.measure)
    candidates = layers.loc[layers["may_be_best"], "layer"].tolist()
    if len(candidates) == 1:
        return f"layer {candidates[0]} is significantly better than every other"
    if len(candidates) == len(layers):
        return "the data do not distinguish a best layer"
    return f"the best layer could be any of layers {_format_ranges(candidates)}"


def _select_rows(results: Results, table: str, test: HypothesisTest, measure: str) -> pd.DataFrame:
    rows = results.rows(table, model=test.model, measure=measure)
    return rows[rows["rating"] == test.group] if test.group else rows


def _format_ranges(numbers: list[int]) -> str:
    """Return `3, 5 to 9 and 12` for ascending `numbers`."""
    phrases = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        phrases += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return format_list(phrases)
