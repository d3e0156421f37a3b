"""The report's sentences on whether an expression's frequency predicts its words' surprisal."""

from collections.abc import Iterator

from idiomscope.analyses.narrative.measures import SURPRISAL
from idiomscope.analyses.phrases import CORPUS_SCORE_NAMES, PHRASE_FREQUENCY, PMI
from idiomscope.analyses.phrases.text import describe_counts
from idiomscope.analyses.predictability import (
    ALL_EXPRESSIONS_SUBSET,
    ATTESTED_SUBSET,
    FREQUENCY_COMPARISON,
    FrequencyFamily,
)
from idiomscope.report.answers import Finding
from idiomscope.report.formatting import capitalize_first
from idiomscope.report.hypothesis_tests import HypothesisTest, format_control_name
from idiomscope.report.prose import format_count, format_list
from idiomscope.report.results import Results

_UNIT_PHRASES = {
    PHRASE_FREQUENCY: "each tenfold increase in phrase frequency",
    PMI: "each bit of PMI",
}
_OPENINGS = {
    (ALL_EXPRESSIONS_SUBSET, FrequencyFamily.UNCONTROLLED): "Without controls",
    (ALL_EXPRESSIONS_SUBSET, FrequencyFamily.CONTROLLED): "With the controls",
    (ATTESTED_SUBSET, FrequencyFamily.UNCONTROLLED): "Among attested expressions, without controls",
    (ATTESTED_SUBSET, FrequencyFamily.CONTROLLED): "Among them, with the controls",
}


def summarize_frequency_effect(results: Results, model: str) -> Iterator[str]:
    """Yield the answer's sentences on phrase frequency, if its slope could be estimated."""
    tests = results.find_tests(
        model=model,
        comparison=FREQUENCY_COMPARISON,
        group=PHRASE_FREQUENCY,
        subset=ALL_EXPRESSIONS_SUBSET,
    )
    if not tests or not tests[0].result:
        return
    uncontrolled, controlled = tests
    uncontrolled_sign = _get_significant_sign(results, uncontrolled)
    controlled_sign = _get_significant_sign(results, controlled)
    if uncontrolled_sign:
        yield f"{capitalize_first(_format_slope(results, uncontrolled))}."
        if controlled_sign == uncontrolled_sign:
            yield "This holds with the controls."
        elif controlled_sign:
            yield "The controls reverse this."
        elif controlled.result:
            yield "With the controls, this is not significant."
    elif controlled_sign:
        yield f"With the controls, but not without them, {_format_slope(results, controlled)}."
    else:
        yield "Phrase frequency does not predict surprisal significantly."


def iter_frequency_findings(results: Results, model: str) -> Iterator[Finding]:
    """Yield every slope of surprisal on phrase frequency, and then on PMI."""
    for score, name in CORPUS_SCORE_NAMES.items():
        tests = results.find_tests(model=model, comparison=FREQUENCY_COMPARISON, group=score)
        if not tests:
            continue
        points = [_describe_slope(results, test) for test in tests]
        if score == PHRASE_FREQUENCY:
            points.insert(0, describe_counts(results))
        yield Finding(f"Surprisal against the expression's {name}", points)


def iter_frequency_methods(results: Results) -> Iterator[str]:
    """Yield the sentences on how the slopes were estimated, if any was."""
    tests = results.find_tests(comparison=FREQUENCY_COMPARISON)
    if not any(test.result for test in tests):
        return
    yield (
        "The target words' surprisal was regressed on phrase frequency and, separately, on PMI,"
        " with standard errors clustered by expression."
    )
    controls = dict.fromkeys(
        format_control_name(name) for test in tests if test.result for name in test.result.controls
    )
    if controls:
        yield f"These slopes were also estimated with controls for {format_list(controls)}."
    if any(test.subset == ATTESTED_SUBSET for test in tests):
        yield "They were estimated again without the expressions whose count was zero."


def _get_significant_sign(results: Results, test: HypothesisTest) -> int:
    if not (test.result and results.is_significant(test.p_adjusted)):
        return 0
    return -1 if test.result.effect < 0 else 1


def _format_slope(results: Results, test: HypothesisTest) -> str:
    """Return `words are 0.20 bits less surprising for each bit of PMI`, for a significant test."""
    assert test.result
    size = SURPRISAL.format_value(abs(test.result.effect))
    direction = SURPRISAL.get_direction_label(_get_significant_sign(results, test))
    return f"words are {size} {direction} for {_UNIT_PHRASES[str(test.group)]}"


def _describe_slope(results: Results, test: HypothesisTest) -> str:
    opening = _OPENINGS[str(test.subset), FrequencyFamily(test.family)]
    if not test.result:
        return f"{opening}, there is no estimate: {test.reason}."
    sign = _get_significant_sign(results, test)
    expressions = format_count(test.result.clusters or 0, "expression")
    statistics = f"{results.format_ci_and_p(test, sign or 1)}; {expressions}"
    if sign:
        return f"{opening}, {_format_slope(results, test)} ({statistics})."
    unit = _UNIT_PHRASES[str(test.group)]
    slope = SURPRISAL.format_value(test.result.effect)
    return f"{opening}, the slope is not significant ({slope} for {unit}, {statistics})."
