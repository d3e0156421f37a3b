"""The curves of a study with `series`, and the tables that store them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.protocols import SeriesPart
from idiomscope.analyses.series.axis import POINT_COLUMNS, SeriesAxis
from idiomscope.analyses.series.curves import Curve
from idiomscope.analyses.series.definitions import POINTS_TABLE, TREND, TRENDS_TABLE
from idiomscope.plugins import load_part
from idiomscope.report.hypothesis_tests import HypothesisTest, convert_tests_to_frame
from idiomscope.storage.frames import Tables

_COUNT_DTYPES = {"n": "Int64", "clusters": "Int64", "note": "str"}
_ESTIMATE_DTYPES = dict.fromkeys(["ci_low", "ci_high"], "float64")


def estimate_curves(data: StudyData, tables: Tables) -> list[Curve]:
    """Return the analysis's curves, those of the main quantities first, if there is a `series`."""
    if not data.study.series:
        return []
    all_curves = load_part(data.study, "series", SeriesPart).estimate_curves(data, tables)
    curves = [
        curve for curve in all_curves if any(point.value is not None for point in curve.points)
    ]
    main_quantities = {curve.measure.quantity for curve in curves if curve.is_main}
    curves.sort(key=lambda curve: curve.measure.quantity not in main_quantities)
    return list(map(_rename_trend_effect, curves))


def _rename_trend_effect(curve: Curve) -> Curve:
    if curve.trend.result is None:
        return curve
    result = replace(curve.trend.result, effect_name="fitted change")
    return replace(curve, trend=replace(curve.trend, result=result))


def build_series_tables(
    axis: SeriesAxis | None, curves: Sequence[Curve], tests: Sequence[HypothesisTest]
) -> Tables:
    """Return a table with a row for each point, and one with a row for each curve.

    `tests` include the curves' tests of trend, in the same order, with their adjusted p values.
    """
    if not (axis and curves):
        return {}
    points = pd.DataFrame(
        {"model": model, axis.name: value, "measure": curve.measure.name, "axis_position": position}
        | asdict(point)
        for curve in curves
        for model, value, position, point in zip(
            axis.models, axis.values, axis.positions, curve.points, strict=True
        )
    )
    points = points.astype({"value": "float64"} | _ESTIMATE_DTYPES | _COUNT_DTYPES)
    trends = convert_tests_to_frame(test for test in tests if test.comparison == TREND)
    trends = trends.astype(dict.fromkeys(["effect", "p", "p_adjusted"], "float64"))
    trends = trends.astype(_ESTIMATE_DTYPES | _COUNT_DTYPES).rename(columns={"effect": "change"})
    trends["slope"] = trends["change"] / (axis.positions[-1] - axis.positions[0])
    test_columns = ["measure", "change", "ci_low", "ci_high", "p", "p_adjusted", "slope"]
    measures = pd.DataFrame(asdict(curve.measure) | {"is_main": curve.is_main} for curve in curves)
    measures = measures.drop(columns="family").astype({"null_value": "float64", "level": "str"})
    return {
        POINTS_TABLE: points[["model", axis.name, *POINT_COLUMNS]],
        TRENDS_TABLE: trends[[*test_columns, *_COUNT_DTYPES]].join(measures),
    }
