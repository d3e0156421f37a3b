"""The report's text for a usage study. `report.hooks.StudyTextPart` documents the hooks."""

from collections.abc import Iterator
from typing import Any

from idiomscope.analyses.usage import is_search_result
from idiomscope.analyses.usage.level_text import (
    MAX_LISTED_LEVELS,
    describe_level_methods,
    describe_levels,
    summarize_levels,
)
from idiomscope.analyses.usage.review_text import (
    describe_estimation,
    describe_interval_caveats,
    describe_review,
    summarize_review,
)
from idiomscope.labels import ANY_USE, ANY_VARIATION, IDIOMATIC, LITERAL
from idiomscope.report.answers import Answer, Axis, Estimate, Finding
from idiomscope.report.formatting import format_number, format_percent, is_number, quote_label
from idiomscope.report.hypothesis_tests import Comparison, Family, HypothesisTest
from idiomscope.report.prose import format_citation, format_code, format_count, format_list
from idiomscope.report.results import Results
from idiomscope.storage.frames import Tables

type _TotalsRow = Any  # a named tuple from the table `totals`

_MAX_LISTED_EXPRESSIONS = 3
_MAX_LISTED_LABELS = 4
# The phrase for any other variation is `be inflected`, `be passive` and so on.
_VARIATION_PHRASES = {
    ANY_VARIATION: "differ from the citation form",
    "article": "have another article",
}


def describe_question(results: Results) -> str:
    return "How often are the expressions used, how often idiomatically, and in what forms?"


def answer(results: Results, model: str) -> Answer:
    totals = _get_totals_rows(results)
    counted = IDIOMATIC if IDIOMATIC in totals else ANY_USE
    row = totals[counted]
    uses = _format_use_count(row, "idiomatic use" if counted == IDIOMATIC else "use")
    if not is_number(row.per_million):
        sentences = [f"{uses} in {format_count(row.corpus_sentences, 'sentence')}."]
        return Answer(model, " ".join([*sentences, summarize_review(results)]).strip())
    sentences = [f"{uses}, or {format_number(row.per_million, 0)} per million words."]
    rows_by_name = totals
    if "rates_by_level" in results.tables:
        sentences.append(summarize_levels(results, counted))
        levels = results.rows("rates_by_level", label=counted)
        if len(levels) <= MAX_LISTED_LEVELS:
            rows_by_name = {str(level.level): level for level in levels.itertuples()}
    elif is_number(row.sentence_share):
        sentences.append(f"{format_percent(row.sentence_share)} of sentences have one.")
    sentences.append(summarize_review(results))
    estimates = tuple(
        Estimate(name, rate.per_million, rate.per_million_low, rate.per_million_high)
        for name, rate in rows_by_name.items()
        if is_number(rate.per_million)
    )
    is_idiomatic_axis = rows_by_name is not totals and counted == IDIOMATIC
    axis = Axis(f"{'idiomatic ' if is_idiomatic_axis else ''}uses per million words", decimals=0)
    return Answer(model, " ".join(sentences).strip(), estimates, axis)


def describe_findings(results: Results, model: str) -> Iterator[Finding | str]:
    totals = _get_totals_rows(results)
    frequency = results.tables["frequency"]
    all_uses = totals[ANY_USE]
    verb = "is" if all_uses.expressions == 1 else "are"
    coverage = (
        f"In {format_count(all_uses.corpus_words, 'word')}, {all_uses.expressions:,} of"
        f" {format_count(len(frequency), 'expression')} {verb} used."
    )
    rates = [_describe_frequency(results, row) for name, row in totals.items() if name != LITERAL]
    yield " ".join([coverage, *rates])
    if review := " ".join(describe_review(results)):
        yield review
    if "rates_by_level" in results.tables:
        yield from describe_levels(results, IDIOMATIC if IDIOMATIC in totals else ANY_USE)

    count_column = IDIOMATIC if IDIOMATIC in frequency else "uses"
    most_frequent = frequency[frequency[count_column] > 1]
    most_frequent = most_frequent.nlargest(_MAX_LISTED_EXPRESSIONS, count_column)
    if len(most_frequent):
        lead = "Most often used idiomatically" if count_column == IDIOMATIC else "Most often used"
        expressions = format_list(
            f"{quote_label(expression)} ({count:,})"
            for expression, count in most_frequent[["expression", count_column]].to_numpy()
        )
        yield f"{lead}: {expressions}."
    if fixedness := " ".join(_describe_fixedness(results)):
        yield fixedness


def describe_caveats(results: Results) -> Iterator[str]:
    totals = _get_totals_rows(results)
    use_count = totals[ANY_USE].uses
    yield from describe_interval_caveats(results)
    if IDIOMATIC not in totals:
        yield (
            "The uses are not labelled idiomatic or literal, so the counts include literal uses"
            " and chance co-occurrences of the words. To distinguish them, review a sample, list a"
            f" classifier in {format_code('models')}, or rename your own labels with the corpus's"
            f" {format_code('labels')}."
        )
    elif other_count := use_count - totals[IDIOMATIC].uses - totals[LITERAL].uses:
        yield (
            f"Neither idiomatic nor literal: {format_count(other_count, 'use')}. The counts of"
            " idiomatic and of literal uses exclude them."
        )
    if LITERAL in totals and is_search_result(results.corpus_metadata[results.study.corpus]):
        omitted = "a rate nor an idiomatic share"
        if results.rows("fixedness", label=LITERAL).empty:
            omitted = "a rate, an idiomatic share nor their fixedness"
        yield (
            "A search misses many literal uses, which vary more than idiomatic ones, so neither"
            f" {omitted} is estimated from them. “All uses” are those that it found."
        )
    if _has_predicted_labels(results):
        yield (
            "The model sees each use's form, and may classify an unusual form as literal,"
            " which would overstate the fixedness of idiomatic uses."
        )
    if not is_number(totals[ANY_USE].per_million):
        yield (
            "No rate per million words is given, because these sentences are a selection and not a"
            f" text. For rates, search the whole text with {format_code('expressions')}, and name a"
            f" reviewed concordance as its {format_code('corrections')}."
        )
    if "rates_by_level" in results.tables:
        level_words = results.rows("rates_by_level", label=ANY_USE)["word_count"].sum()
        if excluded_count := totals[ANY_USE].corpus_words - level_words:
            yield (
                f"The rates by level exclude {format_count(excluded_count, 'word')} in documents"
                f" with no value for {quote_label(results.study.by)}."
            )
    if marked_count := totals[ANY_USE].without_citation_form:
        yield (
            f"Fixedness excludes {format_count(marked_count, 'use')} whose words were marked in the"
            " corpus, and not matched with a citation form."
        )


def methods(results: Results) -> Iterator[str]:
    yield from describe_estimation(results)
    if "rates_by_level" in results.tables:
        yield from describe_level_methods(results)
    if "fixedness" in results.tables:
        yield (
            "Fixedness was measured by the proportion of uses that differ from the citation form,"
            f" with a Korn-Graubard interval{format_citation('korn1998')} at the effective sample"
            " size from a jackknife over expressions."
        )
    if "loose_matches" in results.tables:
        yield (
            f"For fixedness only, the uses include {_format_loose_count(results)}, in which a noun"
            " has a determiner, modifiers or a number that the search otherwise excludes."
        )
    if any(test.result for test in results.tests):
        yield (
            "Idiomatic and literal uses were compared by linear probability models with standard"
            " errors clustered by expression, with and without an intercept for each expression."
        )


def build_tables(results: Results) -> Tables:
    """Return the tables with proportions as percentages, since these can be tiny."""
    tables: Tables = {}
    for name in ("totals", "fixedness"):
        if name in results.tables:
            table = results.tables[name]
            percentages = 100 * table.filter(like="share")
            percentages.columns = percentages.columns.str.replace("share", "percent")
            tables[name] = table.join(percentages)
    return tables


def _format_use_count(row: _TotalsRow, noun: str) -> str:
    """Return `23 uses` or, for an estimate, `About 21 uses`."""
    if hasattr(row, "estimated_uses"):
        return f"About {format_count(round(row.estimated_uses), noun)}"
    return format_count(row.uses, noun)


def _describe_frequency(results: Results, row: _TotalsRow) -> str:
    sentence = "All uses" if row.counted == ANY_USE else "Idiomatic uses"
    if hasattr(row, "estimated_uses"):
        sentence += f" come to an estimated {row.estimated_uses:,.0f}"
    else:
        sentence += f" come to {row.uses:,}"
    if is_number(row.per_million):
        interval = results.format_ci(row.per_million_low, row.per_million_high, 0)
        sentence += f", or {format_number(row.per_million, 0)} per million words ({interval})"
    if is_number(row.sentence_share):
        percent = format_number(100 * row.sentence_share)
        percent_low = format_number(100 * row.sentence_share_low)
        percent_high = format_number(100 * row.sentence_share_high)
        sentence += (
            f", in {percent}% of the {format_count(row.corpus_sentences, 'sentence')}"
            f" ({percent_low} to {percent_high}%)"
        )
    return f"{sentence}."


def _describe_fixedness(results: Results) -> Iterator[str]:
    proportions = [
        f"{format_percent(row.share)} of {format_count(row.uses, f'{quote_label(row.label)} use')}"
        for row in results.rows("fixedness", departure=ANY_VARIATION).itertuples()
    ]
    if proportions:
        listed_proportions = format_list(proportions, _MAX_LISTED_LABELS)
        sentence = f"A variation of the citation form occurs in {listed_proportions}"
        if "loose_matches" in results.tables:
            sentence += f", counting {_format_loose_count(results)}"
        yield f"{sentence}."
    tests = results.find_tests(family=Family.WITHIN, comparison=Comparison.LABELS)
    differences = [
        _format_fixedness_difference(results, test)
        for test in tests
        if test.result and results.is_significant(test.p_adjusted)
    ]
    if differences:
        yield (
            "Compared with literal uses of the same expression, idiomatic uses are"
            f" {format_list(differences)}."
        )
    elif any(test.result for test in tests):
        yield (
            "There is no significant difference in fixedness between idiomatic and literal uses of"
            " the same expression."
        )


def _format_fixedness_difference(results: Results, test: HypothesisTest) -> str:
    """Return a phrase such as `12.0 percentage points less likely to be passive (95% CI …)`."""
    assert test.result
    difference = test.result.effect
    direction = "less" if difference < 0 else "more"
    predicate = _VARIATION_PHRASES.get(test.measure, f"be {test.measure}")
    # The interval is stated for the absolute difference, in percentage points.
    factor = 100 if difference > 0 else -100
    return (
        f"{format_number(abs(100 * difference), 1)} percentage points {direction} likely to"
        f" {predicate} ({results.format_ci_and_p(test, factor, 1)})"
    )


def _format_loose_count(results: Results) -> str:
    return format_count(len(results.tables["loose_matches"]), "loose match", "loose matches")


def _get_totals_rows(results: Results) -> dict[str, _TotalsRow]:
    return {str(row.counted): row for row in results.tables["totals"].itertuples()}


def _has_predicted_labels(results: Results) -> bool:
    return any(results.metadata["predicted"].values())
