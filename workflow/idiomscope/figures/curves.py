"""A curve of estimates along an ordered axis, with a confidence band."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.typing import ColorType

from idiomscope.figures.style import LINE_STYLES, MARKERS

_BAND_ALPHA = 0.18


def plot_curve(
    axes: Axes, rows: pd.DataFrame, x_column: str, color: ColorType, curve_index: int = 0
) -> Line2D:
    """Draw estimates with their confidence intervals, and return the line for a legend.

    Args:
        axes: The panel to draw in. The caller sets its scale, ticks and labels.
        rows: One row for each point, in any order, with `value`, `ci_low`, `ci_high` and
            `x_column`. A null leaves a gap in the line or in the band.
        x_column: The numeric column of the horizontal axis.
        color: The color of the line and of the band.
        curve_index: Selects the line style and the marker, which identify a curve in grayscale.
    """
    points = rows.sort_values(x_column)[[x_column, "value", "ci_low", "ci_high"]]
    x, values, ci_low, ci_high = points.to_numpy(float, na_value=np.nan).T
    axes.fill_between(x, ci_low, ci_high, color=color, alpha=_BAND_ALPHA, linewidth=0)
    # The band has no width at a point whose neighbors lack an interval.
    axes.vlines(x, ci_low, ci_high, color, alpha=2 * _BAND_ALPHA, linewidth=0.6)
    (line,) = axes.plot(
        x,
        values,
        color=color,
        linestyle=LINE_STYLES[curve_index % len(LINE_STYLES)],
        marker=MARKERS[curve_index % len(MARKERS)],
    )
    return line
