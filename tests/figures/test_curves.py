import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from idiomscope.figures.curves import plot_curve


def test_plot_curve_sorts_points_and_omits_missing_intervals():
    rows = pd.DataFrame(
        {
            "step": pd.array([30, 10, 20], "Int64"),
            "value": [0.9, 0.5, 0.7],
            "ci_low": [None, 0.4, 0.6],
            "ci_high": [None, 0.65, 0.8],
        }
    )
    axes = Figure().subplots()
    line = plot_curve(axes, rows, "step", "black", curve_index=9)
    np.testing.assert_array_equal(line.get_xydata(), [[10, 0.5], [20, 0.7], [30, 0.9]])
    (band,) = axes.collections[0].get_paths()
    assert set(map(tuple, band.vertices)) == {(10, 0.4), (10, 0.65), (20, 0.6), (20, 0.8)}
