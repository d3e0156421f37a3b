"""The figures of a ratings study: all correlations, and scatter plots with labeled outliers."""

import re
import textwrap
from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from idiomscope.analyses.layers.figures import draw_layer_curves
from idiomscope.analyses.ratings.definitions import (
    FITTED_SCORE,
    select_overall_correlations,
    select_strongest_and_fitted,
)
from idiomscope.figures.style import GRAY, MARKERS, Drawing, Style, add_legend, wrap_label
from idiomscope.storage.frames import Tables

_MAX_PLOTTED_RATINGS = 6
_MAX_SLUG_LENGTH = 40
_COLUMNS_BY_SERIES = {
    "no controls": ["rho", "ci_low", "ci_high"],
    "with controls": ["partial_rho", "partial_low", "partial_high"],
}
_ANNOTATION_LINE_HEIGHT = 0.085  # as a fraction of the y range


def draw(model: str, tables: Tables, style: Style) -> Iterator[Drawing]:
    """Yield the figures `correlations` and `layers`, and `scatter-<rating>` for each rating."""
    by_rating = select_overall_correlations(tables["ratings"]).groupby("rating", sort=False)
    ratings = list(by_rating)[:_MAX_PLOTTED_RATINGS]
    if ratings:
        yield _plot_correlations([rows for _, rows in ratings], style)
    yield from draw_layer_curves(tables, style, "Spearman's ρ", 0, "ratings")
    used_slugs = set()
    for number, (rating, rows) in enumerate(ratings, start=1):
        slug = re.sub(r"[^a-z0-9]+", "-", str(rating).lower()).strip("-")[:_MAX_SLUG_LENGTH]
        if not slug or slug in used_slugs:
            slug = f"{slug}_{number}"
        used_slugs.add(slug)
        points = tables["scatter"][tables["scatter"]["rating"] == rating]
        yield _plot_scatter(f"scatter-{slug}", select_strongest_and_fitted(rows), points, style)


def _plot_correlations(rows_by_rating: list[pd.DataFrame], style: Style) -> Drawing:
    height = 0.8 + 0.2 * max(map(len, rows_by_rating))
    figure, panels = style.panels(height, len(rows_by_rating), sharex=True)
    colors = style.get_colors(list(_COLUMNS_BY_SERIES))
    for axes, rows in zip(panels, rows_by_rating, strict=True):
        axes.axvline(0, color=GRAY, linewidth=0.8)
        handles = []
        for index, (series, columns) in enumerate(_COLUMNS_BY_SERIES.items()):
            rho, ci_low, ci_high = rows[columns].to_numpy(float, na_value=np.nan).T
            y_positions = np.arange(len(rows)) + 0.3 * index - 0.15
            axes.hlines(y_positions, ci_low, ci_high, color=colors[series])
            handles += axes.plot(rho, y_positions, MARKERS[index], color=colors[series])
        axes.set_yticks(range(len(rows)), [score.replace("_", " ") for score in rows["score"]])
        rating, subset = rows[["rating", "subset"]].iloc[0]
        title = f"{wrap_label(rating, 30)}\n(n = {rows['n'].max():,} {subset})"
        axes.set(title=title, ylim=(len(rows) - 0.5, -0.5), xlim=(-1, 1))
    panels[-1].set_xlabel("Spearman's ρ")
    add_legend(figure, handles, list(_COLUMNS_BY_SERIES))
    caption = (
        "Each score's correlation with the rating, with its confidence interval. An interval that"
        " crosses the grey line is compatible with no correlation."
    )
    return Drawing("correlations", caption, figure)


def _plot_scatter(name: str, rows: pd.DataFrame, points: pd.DataFrame, style: Style) -> Drawing:
    """Return a panel for each of `rows`, which are correlations with one rating."""
    figure, panels = style.panels(2.9, len(rows))
    color = style.get_colors(["points"])["points"]
    for axes, row in zip(panels, rows.itertuples(), strict=True):
        score_points = points[points["score"] == row.score]
        alpha = min(0.8, 12 / len(score_points) ** 0.5)
        axes.plot(
            score_points["x"], score_points["y"], ".", color=color, alpha=alpha, markeredgewidth=0
        )
        x_label = "fitted from other expressions" if row.score == FITTED_SCORE else str(row.score)
        rho = f"{row.rho:.2f}".replace("-", "\N{MINUS SIGN}")
        axes.set(
            title=f"ρ = {rho} (n = {row.n:,} {row.subset})",
            xlabel=x_label.replace("_", " "),
            ylabel=wrap_label(str(row.rating), 36),
        )
        _annotate_outliers(axes, score_points[score_points["outlier"]])
    subject = "The rating against the single score that correlates with it most strongly"
    if FITTED_SCORE in set(rows["score"]):
        subject += ", and against the fitted rating"
    caption = (
        f"{subject}. The labelled points are those whose rating ranks furthest above or below their"
        " score."
    )
    return Drawing(name, caption, figure)


def _annotate_outliers(axes: Axes, outliers: pd.DataFrame) -> None:
    """Label the outliers in margins that are added above and below the points."""
    x_limits = axes.get_xlim()
    bottom, top = axes.get_ylim()
    y_ticks = [tick for tick in axes.get_yticks() if bottom <= tick <= top]
    x_center = sum(x_limits) / 2
    line_height = _ANNOTATION_LINE_HEIGHT * (top - bottom)
    above = outliers[outliers["residual"] > 0]
    below = outliers[outliers["residual"] < 0]
    new_top = _annotate_margin(axes, above, x_center, top, line_height)
    new_bottom = _annotate_margin(axes, below, x_center, bottom, -line_height)
    axes.set(xlim=x_limits, yticks=y_ticks, ylim=(new_bottom, new_top))


def _annotate_margin(
    axes: Axes, outliers: pd.DataFrame, x_center: float, y_edge: float, y_step: float
) -> float:
    """Write a line for each outlier, from `y_edge` outwards, and return the margin's outer limit.

    The labels extend towards `x_center`, and are ordered so that no leader line crosses one.
    """
    extends_left = outliers["x"].mean() > x_center
    for index, point in enumerate(outliers.sort_values("x", ascending=extends_left).itertuples()):
        label_y = y_edge + y_step * (index + 0.5)
        axes.plot(
            [point.x, point.x],
            [point.y, label_y],
            color="black",
            linewidth=0.4,
            marker=".",
            markevery=[0],
        )
        axes.annotate(
            textwrap.fill(str(point.expression), 34, max_lines=1, placeholder="…"),
            (point.x, label_y),
            (-2 if extends_left else 2, 0),
            textcoords="offset points",
            size="small",
            ha="right" if extends_left else "left",
            va="center",
        )
    return y_edge + y_step * (len(outliers) + 0.2)
