"""Figures 1 to 6 of Liu and Lareau (2024), and a box plot of surprisal by label.

A figure that compares groups is drawn only if there are at least two.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.typing import ColorType

from idiomscope.analyses.predictability.frequency_figures import plot_surprisal_by_count
from idiomscope.figures.style import (
    GRAY,
    MAX_OVERLAID_GROUPS,
    Drawing,
    Style,
    add_legend,
    format_legend_label,
    label_rows,
    wrap_label,
)
from idiomscope.storage.frames import Tables

_SCORE_AXIS_LABEL = "Probability of the word"
_LENGTH_AXIS_LABEL = "Expression length (words)"
_PROBABILITY_AXIS_LIMITS = (-0.03, 1.03)
_BOX_PLOT_CAPTION = (
    " The thick line is the median, the triangle the mean, and the box the interquartile range."
    " Whiskers extend to at most 1.5 times that range, and outliers are not drawn."
)
_SPARSE_LENGTH_CAPTION = " Grey, starred lengths are sparse: above 7, or with very few words."
_BOX_PLOT_KEY = "Triangle: mean."
_HATCHES = ("", "////", "....", "xxxx")
_WORD_CLASS_COLORS = {"content": "#f0f0f0", "function": "#8c8c8c", "other": "white"}


def draw(model: str, tables: Tables, style: Style) -> Iterator[Drawing]:
    """Yield each figure for which the model has enough groups."""
    if "score_ranges" in tables and len(style.labels) <= MAX_OVERLAID_GROUPS:
        yield _plot_score_distribution(tables["score_ranges"], style)
    if "phrase_surprisal" in tables and tables["phrase_surprisal"]["count"].nunique() > 1:
        yield plot_surprisal_by_count(tables["phrase_surprisal"], tables["by_count"], style)
    if "boxes" not in tables:
        return
    boxes = _split_box_plot_table(tables["boxes"])
    if ("probability", "label") in boxes:
        top1_boxes = boxes.get(("at_rank1", "label"))
        yield _plot_score_by_label(boxes["probability", "label"], top1_boxes, style)
    if ("probability", "pos") in boxes:
        yield _plot_score_by_pos(boxes["probability", "pos"], tables["by_pos"], style)
    if ("probability", "word_class") in boxes:
        yield _plot_score_by_word_class(boxes["probability", "word_class"], style)
    if ("probability", "length") in boxes:
        yield _plot_score_by_length(boxes["probability", "length"], tables["by_length"], style)
    if tables["by_length"]["rank1_percent"].count() > 1:
        yield _plot_top1_accuracy_by_length(tables["by_length"], style)
    if ("surprisal", "label") in boxes:
        yield _plot_surprisal_by_label(boxes["surprisal", "label"], style)


def _split_box_plot_table(table: pd.DataFrame) -> dict[tuple[str, str], pd.DataFrame]:
    """Return the rows of each box plot that has two or more boxes, by `measure` and `by`."""
    boxes = {}
    for (measure, by), rows in table.groupby(["measure", "by"]):
        # Each word class is a panel, with a box for each label.
        box_column = "label" if by == "word_class" else str(by)
        if rows[box_column].nunique() > 1:
            boxes[str(measure), str(by)] = rows
    return boxes


def _get_panel_height(row_count: int) -> float:
    return 0.55 + 0.24 * row_count


def _draw_box_plots(axes: Axes, boxes: pd.DataFrame, colors: Mapping[str, ColorType]) -> None:
    """Draw a box and a sample size for each key of `colors`, by which `boxes` is indexed."""
    boxes = boxes.reindex(list(colors)).rename(
        columns={"low": "whislo", "median": "med", "high": "whishi"}
    )
    line_style = {"linewidth": 0.6, "color": "black"}
    artists = axes.bxp(
        boxes.to_dict("records"),
        range(len(boxes)),
        widths=0.62,
        orientation="horizontal",
        patch_artist=True,
        manage_ticks=False,
        showfliers=False,
        showmeans=True,
        whiskerprops=line_style,
        capprops=line_style,
        medianprops=line_style | {"linewidth": 2, "solid_capstyle": "butt"},
        meanprops={"marker": "^", "mfc": "white", "mec": "black", "ms": 4.5, "mew": 0.6},
    )
    for box, color in zip(artists["boxes"], colors.values(), strict=True):
        box.set(facecolor=color, edgecolor="black", linewidth=0.6)
    label_rows(axes, [wrap_label(name) for name in colors], list(boxes["words"].fillna(0)))


def _plot_score_distribution(histogram: pd.DataFrame, style: Style) -> Drawing:
    figure, (axes,) = style.panels(2.2 + 0.07 * len(style.labels))
    bar_width = 0.17 / len(style.labels)
    handles = []
    legend_labels = []
    for index, (label, color) in enumerate(style.get_colors(style.labels).items()):
        bins = histogram[histogram["label"] == label]
        if bins.empty:
            continue
        bars = axes.bar(
            bins["from_score"] + 0.015 + index * bar_width,
            bins["percent"],
            bar_width,
            align="edge",
            fc=color,
            hatch=_HATCHES[index % len(_HATCHES)],
            edgecolor="white",
            linewidth=0.3,
        )
        handles.append(bars)
        legend_labels.append(format_legend_label(label, bins["words"].sum()))
    axes.set(
        xlabel=_SCORE_AXIS_LABEL,
        ylabel="Share of the group's words (%)",
        xticks=np.linspace(0, 1, 6),
        xlim=(0, 1),
    )
    add_legend(figure, handles, legend_labels)
    caption = (
        "The share of each group's words in five ranges of probability. Bars on"
        " the right are the words that the model predicts well."
    )
    return Drawing("1-score-distribution", caption, figure)


def _plot_score_by_label(
    boxes: pd.DataFrame, top1_boxes: pd.DataFrame | None, style: Style
) -> Drawing:
    boxes_by_axis_label = {_SCORE_AXIS_LABEL: boxes}
    caption = "Probability by label."
    if top1_boxes is not None:
        boxes_by_axis_label["Probability, if it is the top prediction"] = top1_boxes
        caption += " The lower panel has only the words that were the model's top prediction."
    figure, panels = style.panels(_get_panel_height(len(style.labels)), len(boxes_by_axis_label))
    for axes, (axis_label, panel_boxes) in zip(panels, boxes_by_axis_label.items(), strict=True):
        _draw_box_plots(axes, panel_boxes.set_index("label"), style.get_colors(style.labels))
        axes.set(xlabel=axis_label, xlim=_PROBABILITY_AXIS_LIMITS)
    return Drawing("2-score-by-label", caption + _BOX_PLOT_CAPTION, figure, _BOX_PLOT_KEY)


def _plot_score_by_pos(boxes: pd.DataFrame, by_pos: pd.DataFrame, style: Style) -> Drawing:
    by_pos = by_pos.sort_values(["word_class", "words"], ascending=[True, False])
    figure, (axes,) = style.panels(_get_panel_height(len(by_pos)) * 0.85 + 0.45)
    colors = dict(zip(by_pos["pos"], by_pos["word_class"].map(_WORD_CLASS_COLORS), strict=True))
    _draw_box_plots(axes, boxes.set_index("pos"), colors)
    axes.set(xlabel=_SCORE_AXIS_LABEL, xlim=_PROBABILITY_AXIS_LIMITS, ylabel="Part of speech")
    word_classes = list(by_pos["word_class"].unique())
    patches = [
        Patch(facecolor=_WORD_CLASS_COLORS[word_class], edgecolor="black", linewidth=0.6)
        for word_class in word_classes
    ]
    legend_labels = [f"{word_class} words" for word_class in word_classes]
    add_legend(figure, patches, legend_labels, column_count=3)
    caption = "Probability by part of speech; words without a tag are excluded." + _BOX_PLOT_CAPTION
    return Drawing("3-score-by-part-of-speech", caption, figure, _BOX_PLOT_KEY)


def _plot_score_by_word_class(boxes: pd.DataFrame, style: Style) -> Drawing:
    by_word_class = boxes.groupby("word_class")
    figure, panels = style.panels(_get_panel_height(len(style.labels)) + 0.2, len(by_word_class))
    for axes, (word_class, panel_boxes) in zip(panels, by_word_class, strict=True):
        _draw_box_plots(axes, panel_boxes.set_index("label"), style.get_colors(style.labels))
        axes.set(
            xlabel=_SCORE_AXIS_LABEL,
            xlim=_PROBABILITY_AXIS_LIMITS,
            title=f"{str(word_class).title()} words",
        )
    caption = "Probability by label, separately for content and function words." + _BOX_PLOT_CAPTION
    return Drawing("4-content-and-function-words", caption, figure, _BOX_PLOT_KEY)


def _get_length_colors(by_length: pd.DataFrame, style: Style) -> dict[str, ColorType]:
    """Return the color of each length, by its tick label. A sparse one is gray and starred."""
    (color,) = style.get_colors(["length"]).values()
    colors: dict[str, ColorType] = {}
    for length, is_sparse in zip(by_length["length"], by_length["sparse"], strict=True):
        if is_sparse:
            colors[f"{length}*"] = GRAY
        else:
            colors[str(length)] = color
    return colors


def _get_sparse_key(by_length: pd.DataFrame) -> str:
    return " *Sparse data." if by_length["sparse"].any() else ""


def _plot_score_by_length(boxes: pd.DataFrame, by_length: pd.DataFrame, style: Style) -> Drawing:
    colors = _get_length_colors(by_length, style)
    figure, (axes,) = style.panels(max(_get_panel_height(len(colors)) * 0.9, 1.8))
    tick_labels = dict(zip(by_length["length"], colors, strict=True))
    _draw_box_plots(axes, boxes.set_index("length").rename(index=tick_labels), colors)
    axes.set(xlabel=_SCORE_AXIS_LABEL, xlim=_PROBABILITY_AXIS_LIMITS, ylabel=_LENGTH_AXIS_LABEL)
    caption = (
        "Probability by the length of the expression." + _SPARSE_LENGTH_CAPTION + _BOX_PLOT_CAPTION
    )
    return Drawing("5-score-by-length", caption, figure, _BOX_PLOT_KEY + _get_sparse_key(by_length))


def _plot_top1_accuracy_by_length(by_length: pd.DataFrame, style: Style) -> Drawing:
    colors = _get_length_colors(by_length, style)
    figure, (axes,) = style.panels(max(_get_panel_height(len(colors)) * 0.9, 1.8))
    accuracies = by_length["rank1_percent"]
    errors = [accuracies - by_length["rank1_low"], by_length["rank1_high"] - accuracies]
    axes.barh(
        range(len(by_length)),
        accuracies,
        0.62,
        xerr=np.maximum(errors, 0),
        color=list(colors.values()),
        error_kw={"linewidth": 0.7},
    )
    label_rows(axes, list(colors), list(by_length["words"]))
    axes.set(xlabel="Top-1 accuracy, R1 (%)", ylabel=_LENGTH_AXIS_LABEL, xlim=(0, 100))
    caption = (
        "Top-1 accuracy by the length of the expression, with Wilson intervals that treat words as"
        " independent."
    )
    key = "Lines: confidence intervals." + _get_sparse_key(by_length)
    return Drawing("6-r1-by-length", caption + _SPARSE_LENGTH_CAPTION, figure, key)


def _plot_surprisal_by_label(boxes: pd.DataFrame, style: Style) -> Drawing:
    figure, (axes,) = style.panels(_get_panel_height(len(style.labels)))
    _draw_box_plots(axes, boxes.set_index("label"), style.get_colors(style.labels))
    axes.set_xlabel("Surprisal (bits)")
    caption = "Surprisal by label; lower is more predictable." + _BOX_PLOT_CAPTION
    return Drawing("surprisal", caption, figure, _BOX_PLOT_KEY)
