"""The answer and findings that summarize all of one model's contrasts, overall and by level."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from idiomscope.analyses.labels import ALL_OTHER_LABELS
from idiomscope.analyses.narrative.label_contrasts import (
    Contrast,
    group_tests_by_contrast,
    list_contrasts,
)
from idiomscope.analyses.narrative.measures import TOTAL_SURPRISAL, Measure
from idiomscope.analyses.narrative.robustness import format_estimate_names, list_families
from idiomscope.report.answers import Answer, Axis, Estimate, Finding
from idiomscope.report.formatting import capitalize_first, quote_label
from idiomscope.report.hypothesis_tests import Comparison, Family
from idiomscope.report.results import Results

_ESTIMATE_NAMES = {
    Family.UNCONTROLLED: "no controls",
    Family.CONTROLLED: "with controls",
    Family.WITHIN: "within expressions",
    Family.WITHIN_CONTROLLED: "within + controls",
}
# Further contrasts or levels get no sentence, and are only in the tables of effects.
_MAX_DESCRIBED_CONTRASTS = 8


def build_contrast_answer(contrasts: Sequence[Contrast], *extra_sentences: str) -> Answer:
    """Return the answer that states and plots the first of `contrasts`."""
    main_contrast, *other_contrasts = contrasts
    results = main_contrast.results
    sentences = [
        main_contrast.format_summary(),
        _describe_other_labels(main_contrast, other_contrasts),
        _describe_interaction(main_contrast),
        *extra_sentences,
    ]
    if results.metadata["predicted"]:
        sentences.append("The labels are a model's predictions.")
    model = str(main_contrast.uncontrolled_test.model)
    measure = main_contrast.measure
    scale = results.models[model].surprisal_scale
    axis = Axis(measure.unit, 0, measure.lower_label, measure.higher_label, scale=scale)
    estimates = tuple(_iter_estimates(main_contrast))
    return Answer(model, " ".join(filter(None, sentences)), estimates, axis)


def _iter_estimates(contrast: Contrast) -> Iterator[Estimate]:
    for family, name in _ESTIMATE_NAMES.items():
        test = contrast.tests.get(family)
        if test and test.result and contrast.has_estimate(family):
            result = test.result
            is_significant = contrast.get_significant_sign(family) != 0
            yield Estimate(name, result.effect, result.ci_low, result.ci_high, is_significant)


def _describe_other_labels(main_contrast: Contrast, other_contrasts: Sequence[Contrast]) -> str:
    """Return a warning if the main contrast may hide others, or else an empty string."""
    main_test = main_contrast.uncontrolled_test
    if main_test.group != ALL_OTHER_LABELS:
        has_other_labels = len(main_contrast.results.metadata["tested"]) > 2
        return "The findings compare the other labels." if has_other_labels else ""
    signs = {
        contrast.get_significant_sign()
        for contrast in other_contrasts
        if contrast.uncontrolled_test.against == main_test.against
    }
    return "The pooled labels differ in direction." if signs >= {-1, 1} else ""


def iter_contrast_findings(contrasts: Sequence[Contrast]) -> Iterator[Finding | str]:
    """Yield the first of `contrasts` in full and by level, and then the others in brief."""
    if not contrasts:
        return
    main_contrast, *other_contrasts = contrasts
    yield main_contrast.describe_estimates()
    yield from _iter_stratum_findings(main_contrast)
    heading = f"{capitalize_first(main_contrast.measure.name)} of other pairs of groups"
    yield from summarize_contrasts(heading, other_contrasts)


def iter_word_score_findings(results: Results, model: str) -> Iterator[Finding | str]:
    """Yield the findings on total surprisal and on each of the model's declared `word_scores`."""
    yield from iter_contrast_findings(list_contrasts(results, model, TOTAL_SURPRISAL, "use"))
    for name in results.models[model].list_word_score_names():
        contrasts = list_contrasts(results, model, Measure.from_score_name(name))
        yield from iter_contrast_findings(contrasts)


def summarize_contrasts(heading: str, contrasts: Sequence[Contrast]) -> Iterator[Finding]:
    """Yield one finding with a summary of each contrast, or nothing if there are no contrasts."""
    points = [
        contrast.format_summary(include_statistics=True)
        for contrast in contrasts[:_MAX_DESCRIBED_CONTRASTS]
    ]
    omitted_count = len(contrasts) - len(points)
    if omitted_count:
        points.append(f"The table of effects has {omitted_count:,} more.")
    if points:
        yield Finding(heading, points)


def _find_stratified_contrasts(contrast: Contrast, comparison: Comparison) -> list[Contrast]:
    """Return the same contrast within or between levels, as `comparison` says."""
    test = contrast.uncontrolled_test
    tests = contrast.results.find_tests(
        comparison=comparison,
        model=test.model,
        measure=test.measure,
        subset=test.subset,
        group=test.group,
        against=test.against,
    )
    return [replace(contrast, tests=by_family) for by_family in group_tests_by_contrast(tests)]


def _describe_interaction(contrast: Contrast) -> str:
    """Return whether the effect depends on the study's `by`, if a single test decides that."""
    interactions = _find_stratified_contrasts(contrast, Comparison.ALL_LEVELS)
    if not interactions:
        interactions = _find_stratified_contrasts(contrast, Comparison.BETWEEN_LEVELS)
    if len(interactions) != 1 or not interactions[0].uncontrolled_test.result:
        return ""
    by_column = quote_label(contrast.results.study.by)
    condition = _format_significance_condition(interactions[0])
    if condition is None:
        return f"The effect does not depend significantly on {by_column}."
    return f"The effect depends on {by_column}{condition}."


def _format_significance_condition(contrast: Contrast) -> str | None:
    """Return a clause that names the significant estimates: empty if all are, None if none is."""
    signs = contrast.get_signs()
    families = list_families(signs, -1, 1)
    if not families:
        return None
    if not list_families(signs, 0):
        return ""
    return f", but significantly only {format_estimate_names(families, signs)}"


def _iter_stratum_findings(contrast: Contrast) -> Iterator[Finding]:
    level_contrasts = _find_stratified_contrasts(contrast, Comparison.IN_LEVEL)
    if not level_contrasts:
        return
    points = []
    for level_contrast in level_contrasts[:_MAX_DESCRIBED_CONTRASTS]:
        level = quote_label(level_contrast.uncontrolled_test.level)
        summary = level_contrast.format_summary(include_statistics=True)
        points.append(f"In {level}, {summary[0].lower()}{summary[1:]}")
    omnibus_contrasts = _find_stratified_contrasts(contrast, Comparison.ALL_LEVELS)
    pairwise_contrasts = _find_stratified_contrasts(contrast, Comparison.BETWEEN_LEVELS)
    for interaction in (*omnibus_contrasts, *pairwise_contrasts[:_MAX_DESCRIBED_CONTRASTS]):
        points.append(_describe_stratum_difference(interaction))
    if max(len(level_contrasts), len(pairwise_contrasts)) > _MAX_DESCRIBED_CONTRASTS:
        points.append("The table of effects by level has the rest.")
    by_column = quote_label(contrast.results.study.by)
    yield Finding(f"{capitalize_first(contrast.measure.name)} by {by_column}", points)


def _describe_stratum_difference(interaction: Contrast) -> str:
    test = interaction.uncontrolled_test
    if not test.result:
        return f"The levels could not be compared: {test.reason}."

    statistics = interaction.results.format_ci_and_p(test)
    if test.level is None:
        levels = "the levels"
    else:
        levels = f"{quote_label(test.level)} and {quote_label(test.against_level)}"
        difference = interaction.measure.format_value(test.result.effect)
        statistics = f"the first minus the second is {difference} ({statistics})"
    condition = _format_significance_condition(interaction)
    if condition is None:
        claim = f"The effect does not differ significantly between {levels}"
    else:
        claim = f"The effect differs between {levels}{condition}"
    return f"{claim}. Without controls, {statistics}."
