"""A curve over a study's models, and the estimators of means and correlations that give one.

Every estimate is linear in some value of each item, at least approximately. The fitted change of
the estimates is therefore the same estimate of each item's own fitted change, which makes the test
of trend a paired one.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.series.definitions import PROPORTION_UNIT, TREND
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.statistics.cluster_robust import estimate_clustered_effect, run_t_test
from idiomscope.statistics.correlation import Correlation
from idiomscope.statistics.cv_variance import inflate_cv_variance
from idiomscope.statistics.intervals import compute_clustered_intervals
from idiomscope.statistics.metrics import run_one_sample_t_test
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError

_TEST_METHOD = "paired linear trend, clustered"
_CHANGE_DECIMALS = 12  # changes that agree to this many decimals are equal


@dataclass(frozen=True)
class Point:
    """One model's estimate. `note` says why it has no value or no interval."""

    value: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    n: int | None = None
    clusters: int | None = None
    note: str | None = None

    @classmethod
    def from_test(cls, test: HypothesisTest) -> Self:
        """Return the effect and the interval of a test that has been run."""
        result = test.result
        if result is None:
            return cls(note=test.reason)
        return cls(result.effect, result.ci_low, result.ci_high, result.n, result.clusters)


@dataclass(frozen=True)
class Measure:
    """What a curve shows.

    Attributes:
        quantity: A noun phrase such as `top-1 accuracy`. Curves that share it share a figure.
        variant: What distinguishes the curve in that figure, such as a label or a score.
        unit: `bits`, `PROPORTION_UNIT`, or empty.
        null_value: The value that means no effect, if there is one.
        family: The family of the tests that the curve joins, if any. The trends of one family are
            corrected together.
        level: The level of the study's `by` to which the curve is restricted.
    """

    quantity: str
    variant: str = ""
    unit: str = ""
    null_value: float | None = None
    family: str = ""
    level: str | None = None

    @property
    def name(self) -> str:
        """The curve's identifier in the column `measure`, without quotation marks."""
        name = f"{self.quantity} ({self.variant})" if self.variant else self.quantity
        if self.level is not None:
            name += f" in {self.level}"
        return name.replace("“", "").replace("”", "")

    def make_trend_test(self) -> HypothesisTest:
        """Return the specification of the curve's test of trend."""
        prefix = TREND if self.level is None else f"{TREND} by level"
        return HypothesisTest(
            family=f"{prefix}, {self.family}" if self.family else prefix,
            comparison=TREND,
            measure=self.name,
            test=_TEST_METHOD,
            level=self.level,
        )


@dataclass(frozen=True)
class Curve:
    """One measure of each model, on the items that all models scored.

    Attributes:
        measure: What it shows.
        points: The estimates, in the order of the study's models.
        trend: The test of the fitted change, after `run`.
        is_main: Whether the report begins with it.
    """

    measure: Measure
    points: Sequence[Point]
    trend: HypothesisTest
    is_main: bool = False


def get_change_weights(data: StudyData) -> np.ndarray:
    """Return the study's `SeriesAxis.change_weights`."""
    assert data.study.series_axis
    return np.array(data.study.series_axis.change_weights)


def compute_fitted_changes(data: StudyData, values: np.ndarray) -> np.ndarray:
    """Return the fitted change of each row of `values`, which has a column for each model."""
    # The weights sum to 0. Subtracting a column gives a constant row exactly 0 after rounding too.
    return np.asarray((values - values[:, :1]) @ get_change_weights(data))


def estimate_mean_curve(
    data: StudyData,
    measure: Measure,
    values: pd.DataFrame,
    cluster_ids: ArrayLike,
    *,
    is_cross_validated: bool = False,
) -> Curve:
    """Return the curve of the mean of each column of `values`, over the rows without a null.

    Args:
        data: The study's data.
        measure: What the means are. With `PROPORTION_UNIT`, `values` are 0 or 1.
        values: A row for each item, and a column for each model, in the study's order.
        cluster_ids: The cluster of each row.
        is_cross_validated: Whether to correct the trend's variance, as in cv_variance.py.
    """
    matrix = values.to_numpy(float, na_value=np.nan)
    is_complete = ~np.isnan(matrix).any(axis=1)
    matrix = matrix[is_complete]
    clusters = np.asarray(cluster_ids)[is_complete]
    test = measure.make_trend_test()
    points = []
    for column in matrix.T:
        point = Point.from_test(test.run(_estimate_mean, data, column, clusters))
        if len(column):
            cluster_count = len(pd.unique(clusters))
            point = replace(point, value=column.mean(), n=len(column), clusters=cluster_count)
        if len(column) and measure.unit == PROPORTION_UNIT:
            point = _add_proportion_interval(point, column, clusters, data.statistics.confidence)
        points.append(point)
    changes = compute_fitted_changes(data, matrix)
    if is_cross_validated:
        changes = inflate_cv_variance(changes)
    trend = test.run(_test_mean_change, data, changes, clusters)
    return Curve(measure, points, trend)


def _estimate_mean(
    data: StudyData, values: np.ndarray, cluster_ids: np.ndarray
) -> HypothesisTestResult:
    min_count = data.statistics.min_group
    if len(values) < min_count:
        raise InsufficientDataError(f"fewer than {min_count} values were scored by all models")
    return estimate_clustered_effect(values, None, cluster_ids, {}, data.statistics.confidence)


def _test_mean_change(
    data: StudyData, changes: np.ndarray, cluster_ids: np.ndarray
) -> HypothesisTestResult:
    """Return the t test of the mean, or a sign test if every cluster changes by the same amount."""
    cluster_means = pd.Series(changes).groupby(cluster_ids).mean()
    has_no_variance = cluster_means.round(_CHANGE_DECIMALS).nunique() == 1
    if has_no_variance and len(changes) >= data.statistics.min_group:
        return run_one_sample_t_test(
            cluster_means, 0, "difference", data.statistics.confidence, unit_name="expression"
        )
    return _estimate_mean(data, changes, cluster_ids)


def _add_proportion_interval(
    point: Point, outcomes: np.ndarray, cluster_ids: np.ndarray, confidence: float
) -> Point:
    """Return `point` with an interval that stays in [0, 1], and exists for a proportion of 0."""
    clusters = pd.DataFrame(outcomes).groupby(cluster_ids)
    low, high = compute_clustered_intervals(clusters.sum(), clusters.size(), confidence)
    if np.isnan(low.item()):
        return point
    return replace(point, ci_low=low.item(), ci_high=high.item(), note=None)


def estimate_correlation_curve(
    data: StudyData, measure: Measure, correlate: Callable[[str], Correlation]
) -> Curve:
    """Return the curve of a correlation.

    Args:
        data: The study's data.
        measure: What the correlations are.
        correlate: Returns the correlation of the named model, on the same rows for every model. It
            may raise `InsufficientDataError`.
    """
    confidence = data.statistics.confidence
    test = measure.make_trend_test()
    correlations = []
    points = []
    for model in data.study.models:
        try:
            correlation = correlate(model)
        except InsufficientDataError as error:
            points.append(Point(note=str(error)))
            test = replace(test, reason=str(error))
        else:
            correlations.append(correlation)
            points.append(Point.from_test(test.run(correlation.run_test, confidence)))
    if test.reason:
        return Curve(measure, points, test)
    influences = np.column_stack([correlation.influence for correlation in correlations])
    change = replace(
        correlations[0],
        rho=float(get_change_weights(data) @ [correlation.rho for correlation in correlations]),
        influence=compute_fitted_changes(data, influences),
    )
    return Curve(measure, points, test.run(lambda: run_t_test(change.fit(), confidence)))
