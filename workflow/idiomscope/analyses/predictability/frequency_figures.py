"""The figure of surprisal against the expression's count in the `frequency_corpus`."""

import numpy as np
import pandas as pd
from matplotlib.ticker import NullLocator

from idiomscope.analyses.phrases import PSEUDOCOUNT
from idiomscope.figures.curves import plot_curve
from idiomscope.figures.style import GRAY, Drawing, Style, add_legend, format_legend_label

_JITTER = 0.1  # relative to the count; it separates the many expressions with equal counts
_MAX_OPAQUE_POINTS = 200


def plot_surprisal_by_count(expressions: pd.DataFrame, bins: pd.DataFrame, style: Style) -> Drawing:
    """Return the plot of one model's rows of the tables `phrase_surprisal` and `by_count`."""
    figure, (axes,) = style.panels(2.7)
    counts = expressions["count"].to_numpy(float)
    jitter = np.random.default_rng(0).uniform(-_JITTER, _JITTER, len(counts))
    points = axes.scatter(
        (counts + PSEUDOCOUNT) * np.exp(jitter),
        expressions["surprisal"],
        s=6,
        color=GRAY,
        alpha=1 if len(counts) <= _MAX_OPAQUE_POINTS else 0.5,
        linewidths=0,
    )
    limits = bins[["min_count", "max_count"]].to_numpy(float) + PSEUDOCOUNT
    curve = bins.assign(value=bins["surprisal"], center=np.sqrt(limits.prod(axis=1)))
    (color,) = style.get_colors(["mean"]).values()
    y_limits = axes.get_ylim()  # the interval of a bin with few expressions may be far wider
    line = plot_curve(axes, curve.dropna(subset="ci_low"), "center", color)
    axes.set(
        xscale="log",
        xlabel="Count of the expression in the frequency corpus",
        ylabel="Mean surprisal of its words (bits)",
        ylim=y_limits,
    )
    ticks = [0, *(digit * 10**power for power in range(9) for digit in (1, 3))]
    ticks = [tick for tick in ticks if counts.min() / 2 <= tick <= counts.max() * 1.5]
    if len(ticks) > 8:
        ticks = [tick for tick in ticks if not str(tick).startswith("3")]
    axes.set_xticks(np.array(ticks) + PSEUDOCOUNT, [f"{tick:,}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    legend_labels = [format_legend_label("expression", len(counts)), "mean over words"]
    add_legend(figure, [points, line], legend_labels)
    caption = (
        "Surprisal against the expression's count, on a logarithmic scale; lower is more"
        " predictable. Each point is an expression, moved sideways a little. The line joins the"
        " means for the counts 0, 1, 2 to 3, 4 to 7 and so on, where there are at least three"
        " expressions. Its intervals are clustered by expression."
    )
    return Drawing("surprisal-by-count", caption, figure, "Band: confidence intervals.")
