"""The figures of a series: one for each quantity, with a curve for each of its variants."""

import re
import textwrap
from collections.abc import Iterator
from itertools import pairwise

import pandas as pd
from matplotlib.axes import Axes

from idiomscope.analyses.series.axis import SeriesAxis
from idiomscope.analyses.series.definitions import POINTS_TABLE, PROPORTION_UNIT, TRENDS_TABLE
from idiomscope.figures.curves import plot_curve
from idiomscope.figures.style import (
    GRAY,
    MAX_OVERLAID_GROUPS,
    Drawing,
    Style,
    add_legend,
    wrap_label,
)
from idiomscope.report.formatting import capitalize_first
from idiomscope.storage.frames import Tables

_MAX_FIGURE_COUNT = 24
_MAX_NAME_LENGTH = 60  # of a file's stem
_AXIS_LABEL_WIDTH = 32  # characters in a line
_CHARACTERS_PER_AXIS = 42  # of tick labels that are written side by side
_MIN_TICK_GAP = 0.04  # between vertical tick labels, as a fraction of the axis


def draw_series_figures(axis: SeriesAxis | None, tables: Tables, style: Style) -> Iterator[Drawing]:
    """Yield the figures of the curves over all levels, in the order of the table of trends."""
    if axis is None or TRENDS_TABLE not in tables:
        return
    points = tables[POINTS_TABLE].dropna(subset="value")
    trends = tables[TRENDS_TABLE]
    trends = trends[trends["level"].isna() & trends["measure"].isin(points["measure"])]
    groups = list(trends.groupby("quantity", sort=False))
    names = set()
    for index, (quantity, curves) in enumerate(groups[:_MAX_FIGURE_COUNT]):
        name = "series_" + "_".join(
            re.findall(r"[a-z0-9]+", str(quantity).lower().replace("ρ", "rho"))
        )
        name = name[:_MAX_NAME_LENGTH]
        if name in names:
            name = f"{name}_{index}"
        names.add(name)
        yield _draw_quantity(name, axis, curves, tables[POINTS_TABLE], style)


def _draw_quantity(
    name: str, axis: SeriesAxis, curves: pd.DataFrame, points: pd.DataFrame, style: Style
) -> Drawing:
    quantity, unit, null_value = curves[["quantity", "unit", "null_value"]].iloc[0]
    caption = f"{capitalize_first(quantity)} by {axis.name}, on the items that all models scored."
    if len(curves) > MAX_OVERLAID_GROUPS:
        caption += f" Of {len(curves)} curves, {MAX_OVERLAID_GROUPS} are shown; series.csv has all."
        curves = curves.head(MAX_OVERLAID_GROUPS)
    factor = 1
    if unit == PROPORTION_UNIT:
        factor = 100
        unit = "%" if pd.isna(null_value) else "percentage points"
    figure, (axes,) = style.panels(2.3)
    if pd.notna(null_value):
        axes.axhline(null_value, color=GRAY, linewidth=0.6)
    colors = style.get_colors(list(curves["measure"]))
    lines = []
    for index, measure in enumerate(curves["measure"]):
        rows = points[points["measure"] == measure]
        scaled_rows = rows[["axis_position"]].join(factor * rows[["value", "ci_low", "ci_high"]])
        lines.append(plot_curve(axes, scaled_rows, "axis_position", colors[measure], index))
    if curves["variant"].any():
        labels = [wrap_label(variant or "overall", 30) for variant in curves["variant"]]
        add_legend(figure, lines, labels)
    label = f"{quantity} ({unit})" if unit else quantity
    axes.set_ylabel(textwrap.fill(label, _AXIS_LABEL_WIDTH, max_lines=3, placeholder="…"))
    _label_series_axis(axes, axis)
    return Drawing(name, caption, figure, "Bands are confidence intervals.")


def _label_series_axis(axes: Axes, axis: SeriesAxis) -> None:
    """Put a tick at each model, with as many of the labels as fit."""
    positions = axis.positions
    axis_length = positions[-1] - positions[0]
    labels = [wrap_label(label, 14) for label in axis.labels]
    min_gap = min(later - earlier for earlier, later in pairwise(positions)) / axis_length
    is_vertical = max(map(len, labels)) + 1 > min_gap * _CHARACTERS_PER_AXIS
    labeled_position = positions[-1]
    for index in reversed(range(len(positions) - 1)):
        if labeled_position - positions[index] < _MIN_TICK_GAP * axis_length:
            labels[index] = ""
        else:
            labeled_position = positions[index]
    axes.set_xticks(positions, labels, rotation=90 if is_vertical else 0)
    suffix = " (log scale)" if axis.scale == "log" else ""
    axes.set_xlabel(wrap_label(axis.name, 30) + suffix)
