"""The sentences that describe the tests of analyses/comparisons.py."""

from collections.abc import Iterator

from idiomscope.analyses.narrative.measures import SURPRISAL
from idiomscope.report.formatting import format_number, quote_label
from idiomscope.report.hooks import load_model_text
from idiomscope.report.hypothesis_tests import Comparison, HypothesisTest
from idiomscope.report.results import Results


def iter_model_pair_findings(
    results: Results, first_model: str, second_model: str
) -> Iterator[str]:
    """Yield the sentences that compare two models' surprisal, or say why that is invalid."""
    models = (first_model, second_model)
    if any(results.rows("coverage", model=name).empty for name in models):
        return
    if len({results.models[name].surprisal_scale for name in models}) > 1:
        first_clause, second_clause = (
            load_model_text(results, name).describe_scale(results, name) for name in models
        )
        yield (
            f"{first_model} {first_clause}, and {second_model} {second_clause}. Their surprisal is"
            " not on one scale, so its difference is not tested. Compare the directions of their"
            " effects, and not the sizes."
        )
    for test in results.find_tests(model=first_model, minus=second_model):
        if test.comparison == Comparison.SAME_WORDS:
            yield _describe_paired_difference(results, test)
        elif test.comparison == Comparison.MODELS_EFFECTS:
            yield _describe_effect_difference(results, test)


def _describe_paired_difference(results: Results, test: HypothesisTest) -> str:
    if not test.result:
        return f"The two models could not be compared on the same words: {test.reason}."
    effect = test.result.effect
    if not results.is_significant(test.p_adjusted):
        return (
            f"There is no significant difference on the same words: {test.model} minus"
            f" {test.minus} is {SURPRISAL.format_value(effect)} ({results.format_ci_and_p(test)})."
        )
    sign = -1 if effect < 0 else 1
    return (
        f"The same words are {SURPRISAL.format_value(abs(effect))}"
        f" {SURPRISAL.get_direction_label(sign)} to {test.model} than to {test.minus}"
        f" ({results.format_ci_and_p(test, sign)})."
    )


def _describe_effect_difference(results: Results, test: HypothesisTest) -> str:
    if not test.result:
        return f"The two models' effects of label could not be compared: {test.reason}."
    is_significant = results.is_significant(test.p_adjusted)
    predicate = "differs" if is_significant else "does not differ significantly"
    return (
        f"The effect of label {predicate} between the two models: that of {test.model} minus that"
        f" of {test.minus} is {SURPRISAL.format_value(test.result.effect)}"
        f" ({results.format_ci_and_p(test)})."
    )


def iter_rating_findings(results: Results, model: str) -> Iterator[str]:
    """Yield a sentence on each rating's correlation with one model's surprisal, over uses."""
    for test in results.find_tests(model=model, comparison=Comparison.RATING, subset="uses"):
        rating = f"the rating {quote_label(test.group)}"
        if not test.result:
            yield f"Surprisal could not be tested against {rating}: {test.reason}."
            continue
        rho = test.result.effect
        if results.is_significant(test.p_adjusted):
            claim = f"As {rating} rises, surprisal {'rises' if rho > 0 else 'falls'}"
        else:
            claim = f"Surprisal does not correlate significantly with {rating}"
        yield f"{claim}: ρ = {format_number(rho)} ({results.format_ci_and_p(test)})."
