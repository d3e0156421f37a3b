"""The report's sentences about a series. They apply to a study that has the table of trends."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from idiomscope.analyses.series.axis import SeriesAxis
from idiomscope.analyses.series.definitions import POINTS_TABLE, PROPORTION_UNIT, TRENDS_TABLE
from idiomscope.report.answers import Answer, Axis, Estimate, Finding
from idiomscope.report.formatting import (
    capitalize_first,
    format_number,
    format_percent,
    is_number,
    quote_label,
)
from idiomscope.report.prose import format_count, format_list
from idiomscope.report.results import Results
from idiomscope.storage.frames import Tables

_MAX_DESCRIBED_QUANTITIES = 12
_MAX_DESCRIBED_VARIANTS = 8
_SCALE_DESCRIPTIONS = {
    "linear": "their values",
    "log": "the logarithm of their values",
    "ordinal": "their ranks in that order",
}


@dataclass(frozen=True)
class _CurveText:
    """The sentences on one row, `trend`, of the table of trends."""

    results: Results
    trend: Any

    @cached_property
    def points(self) -> pd.DataFrame:
        """The points that have a value. `label` is the displayed value on the axis."""
        rows = self.results.rows(POINTS_TABLE, measure=self.trend.measure)
        rows = rows[["value", "ci_low", "ci_high"]]
        return rows.assign(label=self.results.study.series_axis.labels).dropna(subset="value")

    @property
    def is_proportion(self) -> bool:
        return bool(self.trend.unit == PROPORTION_UNIT)

    @property
    def is_percentage(self) -> bool:
        """Whether the values are proportions, and not differences between proportions."""
        return self.is_proportion and not is_number(self.trend.null_value)

    @property
    def factor(self) -> int:
        return 100 if self.is_proportion else 1

    @property
    def decimals(self) -> int:
        return 1 if self.is_proportion else 2

    @property
    def unit(self) -> str:
        """The displayed unit of a difference."""
        return "percentage points" if self.is_proportion else str(self.trend.unit)

    def format_difference(self, value: float) -> str:
        return f"{format_number(self.factor * value, self.decimals)} {self.unit}".strip()

    def format_point(self, point: pd.Series) -> str:
        format_value = format_percent if self.is_percentage else self.format_difference
        label = point["label"]
        if self.results.study.series_axis.scale == "ordinal":
            label = quote_label(label)
        return f"{format_value(point['value'])} at {label}"

    def describe(self, subject: str) -> str:
        """Return the sentences on the curve's trend, its ends, and any extreme between them."""
        trend = self.trend
        subject = capitalize_first(subject)
        ends = ""
        if len(self.points) > 1:
            first, last = (self.format_point(self.points.iloc[index]) for index in (0, -1))
            ends = f", from {first} to {last}"
        if not is_number(trend.p):
            reason = str(trend.note).removeprefix("not tested: ")
            return f"{subject} could not be tested for a trend{ends}: {reason}."
        axis_name = quote_label(self.results.study.series_axis.name)
        if self.results.is_significant(trend.p_adjusted):
            claim = f"{self._describe_direction()} with {axis_name}"
        else:
            claim = f"has no significant trend with {axis_name}"
        statistics = self.results.format_ci_and_p(trend, self.factor, self.decimals)
        change = f"fitted change {self.format_difference(trend.change)}, {statistics}"
        return " ".join([f"{subject} {claim}{ends} ({change}).", *self._describe_extremes()])

    def _describe_direction(self) -> str:
        # A negative correlation or difference that `falls` is becoming stronger.
        is_rising = self.trend.change > 0
        if self.trend.null_value == 0 and (self.points["value"] < 0).all():
            return "becomes less negative" if is_rising else "becomes more negative"
        return "rises" if is_rising else "falls"

    def _describe_extremes(self) -> Iterator[str]:
        """Yield a sentence if an inner point's interval lies beyond the intervals of both ends."""
        if len(self.points) < 3:
            return
        ends = self.points.iloc[[0, -1]]
        inner_points = self.points.iloc[1:-1].sort_values("value")
        if (inner_points["ci_low"].iloc[-1] > ends["ci_high"]).all():
            yield f"It is highest in between: {self.format_point(inner_points.iloc[-1])}."
        if (inner_points["ci_high"].iloc[0] < ends["ci_low"]).all():
            yield f"It is lowest in between: {self.format_point(inner_points.iloc[0])}."

    def build_answer(self) -> Answer:
        """Return the curve's sentences, with a plot that has a row for each model."""
        trend = self.trend
        estimates = []
        for label, *values in self.points[["label", "value", "ci_low", "ci_high"]].to_numpy():
            numbers = [self.factor * value for value in values if is_number(value)]
            estimates.append(Estimate(label, *numbers))
        axis = Axis(
            unit="%" if self.is_percentage else self.unit,
            null=trend.null_value if is_number(trend.null_value) else None,
            decimals=self.decimals,
            scale=trend.quantity,
        )
        subject = f"{trend.quantity} ({trend.variant})" if trend.variant else trend.quantity
        return Answer("", self.describe(subject), tuple(estimates), axis)


def describe_series_question(axis: SeriesAxis) -> str:
    """Return the question that follows the analysis's own."""
    return f"How does this change with {quote_label(axis.name)}?"


def list_series_answers(results: Results) -> list[Answer]:
    """Return an answer for each main curve."""
    trends = results.rows(TRENDS_TABLE, is_main=True)
    return [_CurveText(results, trend).build_answer() for trend in trends.itertuples()]


def iter_series_findings(results: Results) -> Iterator[Finding | str]:
    """Yield the sentences on the curves that are not among the answers, by quantity."""
    if TRENDS_TABLE not in results.tables:
        return
    trends = results.rows(TRENDS_TABLE, is_main=False)
    groups = list(trends[trends["level"].isna()].groupby("quantity", sort=False))
    omitted_count = len(trends)
    for quantity, rows in groups[:_MAX_DESCRIBED_QUANTITIES]:
        sentences = [
            _CurveText(results, trend).describe(f"{trend.variant}: it" if trend.variant else "it")
            for trend in rows.head(_MAX_DESCRIBED_VARIANTS).itertuples()
        ]
        omitted_count -= len(sentences)
        yield Finding(capitalize_first(str(quantity)), sentences)
    if omitted_count:
        yield f"The table “Trends” has {format_count(omitted_count, 'more curve')}."


def iter_series_caveats(results: Results) -> Iterator[str]:
    """Yield what a trend generalizes over, and which scores no curve joins."""
    axis = results.study.series_axis
    if axis is None:
        return
    if TRENDS_TABLE not in results.tables:
        yield "The series has no curve, because its models have no measure in common."
        return
    yield (
        f"A trend generalises over expressions, for these {len(axis.models)} models. It does not"
        " generalise over training runs: another run could give another curve, and any other"
        f" difference between the models counts as one of {quote_label(axis.name)}."
    )
    if len({results.models[model].surprisal_scale for model in axis.models}) > 1:
        yield (
            "The models' scores are not on one scale, so the curves show only how well the scores"
            " agree with the corpus, and not the scores themselves."
        )


def iter_series_methods(results: Results) -> Iterator[str]:
    """Yield the sentences on the axis and on the test of trend."""
    if TRENDS_TABLE not in results.tables:
        return
    axis = results.study.series_axis
    models = (f"{model} ({label})" for model, label in zip(axis.models, axis.labels, strict=True))
    yield f"The models were ordered by {quote_label(axis.name)}: {format_list(models)}."
    yield (
        "Each measure was estimated again on the items that all models scored, and a straight line"
        " was fitted to the models' estimates by least squares, on"
        f" {_SCALE_DESCRIPTIONS[axis.scale]}."
    )
    if axis.scale == "log" and axis.values[0] == 0:
        yield "The value 0 was placed before the others, at the mean of their logarithms' gaps."
    yield (
        "The line's change from the first model to the last was tested against 0 by a t test that"
        " was paired by item and clustered by expression."
    )


def build_series_display_tables(results: Results) -> Tables:
    """Return the table of points, with the axis as it is displayed."""
    if POINTS_TABLE not in results.tables:
        return {}
    axis = results.study.series_axis
    points = results.tables[POINTS_TABLE].drop(columns="axis_position")
    points[axis.name] = points["model"].map(dict(zip(axis.models, axis.labels, strict=True)))
    return {POINTS_TABLE: points[["measure", *points.columns.drop("measure")]]}
