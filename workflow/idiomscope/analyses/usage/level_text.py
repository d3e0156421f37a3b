"""The report's sentences on rates by level, their ratios and trend, and keyness."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from idiomscope.analyses.labels import MAX_GROUPS_FOR_ALL_PAIRS
from idiomscope.analyses.usage import OTHER_LEVELS
from idiomscope.report.answers import Finding
from idiomscope.report.formatting import format_number, format_p_value, quote_label
from idiomscope.report.prose import format_citation, format_count, format_list
from idiomscope.report.results import Results

# The headline lists the levels exactly when the table of ratios has their pairs.
MAX_LISTED_LEVELS = MAX_GROUPS_FOR_ALL_PAIRS
_MAX_KEY_EXPRESSIONS = 5


def summarize_levels(results: Results, counted: str) -> str:
    """Return the headline's sentences on the levels, which follow the overall rate."""
    rates = results.rows("rates_by_level", label=counted)
    ratios = results.rows("rate_ratios", label=counted)
    significant_count = len(_select_significant(results, ratios))
    verb = "differ" if significant_count > 1 else "differs"
    if len(rates) > MAX_LISTED_LEVELS:
        lowest, *_, highest = rates.sort_values("per_million").itertuples()
        sentences = [
            f"The rate ranges from {_format_level_rate(lowest)} to {_format_level_rate(highest)}.",
            f"{significant_count or 'None'} of the {len(rates)} levels {verb} significantly from"
            " the rest.",
        ]
    else:
        if "position" not in rates:
            rates = rates.sort_values("per_million", ascending=False)
        sentences = [f"The rate is {format_list(map(_format_level_rate, rates.itertuples()))}."]
        if len(ratios) == 1:
            sentences.append(f"The difference is {'' if significant_count else 'not '}significant.")
        else:
            sentences.append(
                f"Of the {len(ratios)} pairs, {significant_count or 'none'} {verb} significantly."
            )
    for trend in results.rows("trend", label=counted).itertuples():
        if results.is_significant(trend.p):
            sentences.append(f"It has a {'rising' if trend.ratio > 1 else 'falling'} trend.")
        else:
            sentences.append("There is no significant trend.")
    return " ".join(sentences)


def describe_levels(results: Results, counted: str) -> Iterator[Finding | str]:
    """Yield the paragraphs on the rate ratios, the trend and the key expressions."""
    ratios = results.rows("rate_ratios", label=counted).dropna(subset="ratio")
    if len(ratios) > MAX_LISTED_LEVELS:
        ratios = _select_significant(results, ratios).nsmallest(MAX_LISTED_LEVELS, "p")
        lead = "The most significant rate ratios:"
    else:
        lead = "Rate ratios:"
    if len(ratios):
        yield Finding(lead, [_describe_ratio(results, row) for row in ratios.itertuples()])
    for trend in results.rows("trend", label=counted).itertuples():
        change, ci_low, ci_high = (
            100 * (ratio - 1) for ratio in (trend.ratio, trend.ci_low, trend.ci_high)
        )
        yield (
            f"As {quote_label(results.study.by)} increases by {trend.unit}, the rate changes by"
            f" {format_number(change, 1)}% ({results.format_ci(ci_low, ci_high, 1)}%,"
            f" {format_p_value(trend.p)})."
        )
    if "keyness" in results.tables:
        yield _describe_keyness(results)


def describe_level_methods(results: Results) -> Iterator[str]:
    """Yield the sentences of the methods section on the comparison of levels."""
    yield (
        f"Rates were compared between the levels of {quote_label(results.study.by)} by the"
        " conditional binomial test, on counts scaled to the same variances. An expression's"
        f" keyness is its log ratio{format_citation('hardie2014')}: log₂ of its rate in one level"
        " over its rate in the others, with at most 0.5 for a count of 0. The p values were"
        " corrected over all expressions and levels."
    )
    if "trend" in results.tables:
        yield (
            "The trend is the slope of a Poisson regression of the levels' counts. If the levels"
            " scattered significantly around it, they were the independent units."
        )


def _select_significant(results: Results, table: pd.DataFrame) -> pd.DataFrame:
    return table[table["p_corrected"] < 1 - results.statistics.confidence]


def _format_level_rate(row: Any) -> str:
    return f"{format_number(row.per_million, 0)} in {quote_label(row.level)}"


def _describe_ratio(results: Results, row: Any) -> str:
    against = OTHER_LEVELS if row.against == OTHER_LEVELS else quote_label(row.against)
    level = quote_label(row.level)
    ratio, ci_low, ci_high = row.ratio, row.ci_low, row.ci_high
    if ratio < 1 and against != OTHER_LEVELS:
        level, against = against, level
        ratio, ci_low, ci_high = 1 / ratio, 1 / ci_high, 1 / ci_low if ci_low else math.inf
    p_text = format_p_value(row.p_corrected)
    if row.p_corrected != row.p:
        p_text = f"corrected {p_text}"
    return (
        f"The rate in {level} is {format_number(ratio)} times that in {against}"
        f" ({results.format_ci(ci_low, ci_high)}, {p_text})."
    )


def _describe_keyness(results: Results) -> Finding | str:
    keyness = results.tables["keyness"]
    key_rows = keyness[keyness["significant"] & (keyness["log_ratio"] > 0)]
    if key_rows.empty:
        return "No expression is significantly more frequent in one level than in the others."
    points = []
    for level, rows in key_rows.groupby("level", sort=False):
        names = format_list(map(quote_label, rows["expression"]), _MAX_KEY_EXPRESSIONS)
        points.append(f"In {quote_label(level)}: {names}.")
    if len(points) > MAX_LISTED_LEVELS:
        remaining = format_count(len(points) - MAX_LISTED_LEVELS, "more level")
        points[MAX_LISTED_LEVELS:] = [f"The keyness table has those of {remaining}."]
    return Finding("Significantly more frequent than in the other levels:", points)
