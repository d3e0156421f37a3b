"""Tests of a score's correlation with a rating: overall, by level and between models."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import pandas as pd

from idiomscope.analyses.ratings.definitions import (
    EXPRESSIONS_SUBSET,
    FITTED_SCORE,
    PARTIAL_FAMILIES,
    RatingComparison,
    RatingFamily,
)
from idiomscope.analyses.strata import compare_strata
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.settings import Statistics
from idiomscope.statistics.cluster_robust import ClusterRobustFit, run_t_test
from idiomscope.statistics.correlation import Correlation, compute_spearman_correlation
from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError


class _CorrelationEstimate(NamedTuple):
    correlation: Correlation
    unavailable_controls: tuple[str, ...]  # those for which no use has a value
    note: str | None  # on the uses that were dropped because they lack another control


@dataclass(frozen=True)
class RatingSample:
    """The uses that have both one rating and one score.

    Attributes:
        uses: `expression`, `level`, `x` (the score), `y` (the rating) and the controls' columns,
            indexed by `occurrence`.
        control_columns: The columns of `uses` that encode each control, by the control's name.
        statistics: The `statistics` section of the configuration.
    """

    uses: pd.DataFrame
    control_columns: Mapping[str, list[str]]
    statistics: Statistics

    def filter_rows(self, mask: pd.Series) -> Self:
        """Return the sample of the uses that `mask` selects."""
        return replace(self, uses=self.uses[mask])

    def get_observations(self, subset: str | None) -> pd.DataFrame:
        """Return the uses, or each expression's means if `subset` is `expressions`."""
        if subset != EXPRESSIONS_SUBSET:
            return self.uses
        means = self.uses.drop(columns="level").groupby("expression", sort=False).mean()
        # Without rounding, the order of summation could break a tie between equal means.
        return means.round(10).reset_index()

    def estimate_correlation(self, test: HypothesisTest) -> _CorrelationEstimate:
        """Return Spearman's rho in `test.subset`, which is partial if `test.family` is.

        Raises:
            InsufficientDataError: There are fewer observations than `statistics.min_group`.
        """
        controls = self.control_columns if test.family in PARTIAL_FAMILIES else {}
        available_controls = {
            name: columns for name, columns in controls.items() if self.uses[columns].count().all()
        }
        required_columns = [column for columns in available_controls.values() for column in columns]
        is_complete = self.uses[required_columns].notna().all(axis=1)
        observations = self.filter_rows(is_complete).get_observations(test.subset)
        min_count = self.statistics.min_group
        if len(observations) < min_count:
            raise InsufficientDataError(
                f"fewer than {min_count} {test.subset} have the rating and the score"
            )
        correlation = compute_spearman_correlation(
            observations["x"].to_numpy(float),
            observations["y"].to_numpy(float),
            observations["expression"].to_numpy(),
            {
                name: observations[columns].to_numpy(float)
                for name, columns in available_controls.items()
            },
            is_cross_validated=test.measure == FITTED_SCORE,
            cluster_name="expression",
            variables_name="the rating or the score",
        )
        unavailable_controls = tuple(name for name in controls if name not in available_controls)
        dropped_count = (~is_complete).sum()
        note = f"uses dropped for lack of a control: {dropped_count}" if dropped_count else None
        return _CorrelationEstimate(correlation, unavailable_controls, note)

    def run_test(self, test: HypothesisTest) -> HypothesisTestResult:
        """Return the result of testing the correlation that `test` specifies against zero."""
        estimate = self.estimate_correlation(test)
        result = estimate.correlation.run_test(self.statistics.confidence)
        return replace(
            result, unknown=estimate.unavailable_controls, note=result.note or estimate.note
        )

    def fit(self, test: HypothesisTest) -> ClusterRobustFit:
        """Return the correlation that `test` specifies, as a fit for a comparison of levels."""
        estimate = self.estimate_correlation(test)
        fit = estimate.correlation.fit()
        return replace(fit, unknown=estimate.unavailable_controls, note=estimate.note)


def estimate_crude_and_partial(
    sample: RatingSample, test: HypothesisTest, levels: list[str]
) -> Iterator[HypothesisTest]:
    """Yield `test` without and with controls: overall, and then by each of `levels`, if any."""
    for family in (RatingFamily.UNCONTROLLED, RatingFamily.PARTIAL):
        family_test = replace(test, family=family)
        yield family_test.run(sample.run_test, family_test)
    if levels:
        for family in (RatingFamily.UNCONTROLLED_BY_LEVEL, RatingFamily.PARTIAL_BY_LEVEL):
            yield from _correlate_by_stratum(sample, replace(test, family=family), levels)


def _correlate_by_stratum(
    sample: RatingSample, test: HypothesisTest, levels: list[str]
) -> Iterator[HypothesisTest]:
    """Yield the correlation within each level, and then the tests that compare the levels."""
    fits = {}
    for level in levels:
        level_sample = sample.filter_rows(sample.uses["level"] == level)
        level_test = replace(test, comparison=RatingComparison.IN_LEVEL, level=level)
        completed_test = level_test.run(level_sample.run_test, level_test)
        yield completed_test
        if completed_test.result and completed_test.result.ci_low is not None:
            fits[level] = level_sample.fit(level_test)
    yield from compare_strata(
        fits,
        test,
        sample.statistics.confidence,
        pairwise_comparison=RatingComparison.BETWEEN_LEVELS,
        omnibus_comparison=RatingComparison.ALL_LEVELS,
        estimand="correlation",
    )


def compare_correlations(
    first: RatingSample, second: RatingSample, test: HypothesisTest
) -> HypothesisTestResult:
    """Return the t test of rho in `first` minus rho in `second`, on the uses that both have."""
    shared_uses = first.uses.index.intersection(second.uses.index)
    first_correlation, second_correlation = (
        replace(sample, uses=sample.uses.loc[shared_uses]).estimate_correlation(test).correlation
        for sample in (first, second)
    )
    difference = first_correlation.subtract(second_correlation)
    return run_t_test(difference.fit(), first.statistics.confidence)
