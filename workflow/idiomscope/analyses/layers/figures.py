"""The figure of `layers: all`: a measure and its control at each layer."""

from collections.abc import Iterator

from matplotlib.ticker import MaxNLocator

from idiomscope.analyses.layers import CONTROL_SUFFIX
from idiomscope.figures.curves import plot_curve
from idiomscope.figures.style import GRAY, Drawing, Style, add_legend, wrap_label
from idiomscope.storage.frames import Tables

_MAX_PANELS = 6


def draw_layer_curves(
    tables: Tables, style: Style, axis_label: str, chance: float, outcome_name: str
) -> Iterator[Drawing]:
    """Yield the figure `layers`, with a panel for each rating, if the model has that table.

    Args:
        tables: The study's tables, with one model's rows.
        style: The style of the study's figures.
        axis_label: The name of the measure.
        chance: The measure's value for uninformative predictions.
        outcome_name: The plural noun for what is predicted, such as `labels`.
    """
    if "layers" not in tables:
        return
    table = tables["layers"]
    groups = list(table.groupby("rating", sort=False)) if "rating" in table else [("", table)]
    plotted_groups = groups[:_MAX_PANELS]
    height = 2.4 if len(groups) == 1 else 1.9
    figure, panels = style.panels(height, len(plotted_groups), sharex=True, sharey=True)
    legend_labels = [f"true {outcome_name}", f"shuffled {outcome_name}"]
    color, control_color = style.get_colors(legend_labels).values()
    for axes, (rating, rows) in zip(panels, plotted_groups, strict=True):
        axes.axhline(chance, color=GRAY, linewidth=0.6)
        is_control = rows["measure"].str.endswith(CONTROL_SUFFIX)
        handles = [
            plot_curve(axes, rows[~is_control], "layer", color),
            plot_curve(axes, rows[is_control], "layer", control_color, curve_index=1),
        ]
        candidates = rows[rows["may_be_best"].fillna(value=False)]
        axes.scatter(
            candidates["layer"], candidates["value"], 45, "none", edgecolors="black", linewidths=0.5
        )
        axes.set(title=wrap_label(str(rating), 40), ylabel=axis_label)
    panels[-1].xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    panels[-1].set_xlabel("Layer (0 is the embeddings)")
    add_legend(figure, handles, legend_labels)
    caption = (
        f"The {outcome_name} as predicted from each layer's hidden states, for held-out"
        f" expressions, and the same with shuffled {outcome_name}. Bands are confidence intervals,"
        " and the grey line is chance. A circled layer is not significantly below the highest one."
    )
    if len(groups) > _MAX_PANELS:
        caption += f" These are the first {_MAX_PANELS} ratings; layers.csv has all {len(groups)}."
    key = "Bands: confidence intervals. Circled: not significantly below the highest layer."
    yield Drawing("layers", caption, figure, key)
