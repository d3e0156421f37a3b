"""The figures of a detection study: each score's AUC, the ROC curves, and the accuracies."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd

from idiomscope.analyses.detection import CHANCE_AUC
from idiomscope.analyses.layers.figures import draw_layer_curves
from idiomscope.figures.style import GRAY, LINE_STYLES, Drawing, Style, add_legend
from idiomscope.labels import LITERAL
from idiomscope.report.formatting import format_number, is_number
from idiomscope.storage.frames import Tables

_VIEW_TITLES = {"within": "Within expressions", "pooled": "Pooled"}
_ACCURACY_TITLES = {
    "accuracy_idiomatic": "idiomatic uses",
    "accuracy_literal": "literal uses",
    "accuracy": "all uses",
    "consistency": "whole expressions",
}
# An expression's curve has one step per literal use, so with one such use it is a flat line.
_MIN_LITERAL_USES_PER_CURVE = 3


def draw(model: str, tables: Tables, style: Style) -> Iterator[Drawing]:
    """Yield the figures `auc`, `roc`, `layers` and `accuracy`, where the model has results."""
    if "detection" in tables:
        yield from _draw_score_figures(tables, style)
    yield from draw_layer_curves(tables, style, "AUC within expressions", CHANCE_AUC, "labels")
    if "classification" in tables:
        yield _plot_accuracies(tables["classification"], style)


def _draw_score_figures(tables: Tables, style: Style) -> Iterator[Drawing]:
    aucs = tables["detection"].set_index("score").dropna(subset="auc_pooled")
    if not aucs.empty:
        yield _plot_aucs(aucs, tables.get("expression_aucs"), style)
    if "roc" not in tables:
        return
    label_counts = tables["uses"].groupby(["expression", "label"]).size().unstack().dropna()
    curves = tables["roc"]
    if label_counts[LITERAL].median() < _MIN_LITERAL_USES_PER_CURVE:
        curves = curves[curves["view"] == "pooled"]
    yield _plot_roc_curves(aucs, curves, style)


def _plot_accuracies(classification: pd.DataFrame, style: Style) -> Drawing:
    row = classification.set_index("subset").loc["all"]
    measures = [measure for measure in _ACCURACY_TITLES if is_number(row[measure])]
    figure, (axes,) = style.panels(0.6 + 0.28 * len(measures))
    (color,) = style.get_colors(["accuracy"]).values()
    for position, measure in enumerate(measures):
        axes.hlines(position, row[f"{measure}_low"], row[f"{measure}_high"], color)
        axes.plot(row[measure], position, "o", color=color)
        label = format_number(row[measure])
        axes.text(1.02, position, label, transform=axes.get_yaxis_transform(), va="center")
    axes.set_yticks(range(len(measures)), [_ACCURACY_TITLES[measure] for measure in measures])
    axes.set(xlim=(-0.02, 1.02), ylim=(len(measures) - 0.5, -0.5), xlabel="Proportion correct")
    key = f"Lines: confidence intervals. {row['uses']:,} uses, {row['expressions']:,} expressions."
    caption = (
        "The accuracy of the predicted labels, with confidence intervals that allow for clustering"
        " by expression. An expression is correct only if all its uses are (consistency)."
    )
    return Drawing("accuracy", caption, figure, key)


def _plot_aucs(aucs: pd.DataFrame, expression_aucs: pd.DataFrame | None, style: Style) -> Drawing:
    figure, (axes,) = style.panels(0.95 + 0.28 * len(aucs))
    y_positions = pd.Series(range(len(aucs)), aucs.index)
    colors = style.get_colors(list(_VIEW_TITLES))
    axes.axvline(CHANCE_AUC, color=GRAY, linewidth=0.6)
    if expression_aucs is not None:
        rounded_aucs = expression_aucs["auc"].round(2)
        bins = expression_aucs.groupby(["score", rounded_aucs]).size().reset_index(name="count")
        sizes = 4 + 90 * bins["count"] / bins["count"].max()
        bin_positions = bins["score"].map(y_positions)
        axes.scatter(bins["auc"], bin_positions, sizes, GRAY, alpha=0.45, linewidths=0)
    axes.hlines(y_positions, aucs["ci_low"], aucs["ci_high"], colors["within"])
    handles = axes.plot(aucs["auc_within"], y_positions, "o", color=colors["within"])
    handles += axes.plot(
        aucs["auc_pooled"], y_positions + 0.25, "D", color=colors["pooled"], markersize=2.8
    )
    axes.set_yticks(y_positions, [score.replace("_", " ") for score in aucs.index])
    axes.set(xlim=(-0.04, 1.04), ylim=(len(aucs) - 0.4, -0.6), xlabel="AUC (0.5 is chance)")
    add_legend(figure, handles, list(_VIEW_TITLES.values()))
    key = "Lines: confidence intervals. Grey: single expressions."
    caption = (
        "Each score's AUC: its mean within the expressions that have both labels, with a confidence"
        " interval, and its value pooled over all uses. Grey discs are the AUCs of single"
        " expressions, and are larger where more expressions share a value."
    )
    return Drawing("auc", caption, figure, key)


def _plot_roc_curves(aucs: pd.DataFrame, curves: pd.DataFrame, style: Style) -> Drawing:
    views = curves.groupby("view", sort=False)
    scores = list(reversed(aucs.index))
    colors = style.get_colors(scores)
    line_styles = dict(zip(scores, cycle(LINE_STYLES)))
    figure, panels = style.panels(3.3, len(views), sharey=True)
    for axes, (view, view_curves) in zip(panels, views, strict=True):
        axes.plot([0, 1], [0, 1], color=GRAY, linewidth=0.6)
        for score in scores:
            curve = view_curves[view_curves["score"] == score]
            if curve.empty:
                continue
            auc = aucs.loc[score, f"auc_{view}"]
            axes.plot(
                curve["false_positive_rate"],
                curve["true_positive_rate"],
                color=colors[score],
                linestyle=line_styles[score],
                label=f"{score.replace('_', ' ')} ({auc:.2f})",
            )
        unit = "expressions" if view == "within" else "uses"
        axes.set(
            title=f"{_VIEW_TITLES[str(view)]} (n = {aucs[unit].max():,} {unit})",
            xlim=(0, 1),
            ylim=(0, 1.01),
            xlabel="False positive rate (literal uses)",
            ylabel="True positive rate (idiomatic uses)",
        )
        axes.legend(
            loc="lower right", frameon=True, framealpha=0.9, edgecolor="none", handlelength=2.6
        )
    sentences = ["ROC curves, with each score's AUC in brackets; the diagonal is chance."]
    if "within" in views.groups:
        sentences.append(
            "Within expressions, the curve is the mean of one curve for each expression that has"
            " both labels."
        )
    sentences.append(
        "The pooled curve overstates a score's performance, because most expressions have mainly"
        " one label."
    )
    return Drawing("roc", " ".join(sentences), figure, "In brackets: AUC.")
