"""The task of `layers: all` in a ratings study: the correlation of `fitted` with one rating."""

from functools import cached_property
from typing import override

import numpy as np
import pandas as pd

from idiomscope.analyses.layers.task import ProbeTask, shuffle_within_groups
from idiomscope.analyses.ratings.definitions import TEST_METHOD, varies_within_expressions
from idiomscope.analyses.ratings.fitted import CROSS_VALIDATION_REPEATS, compute_ranks_and_weights
from idiomscope.statistics.arrays import FloatArray, IntArray
from idiomscope.statistics.cluster_robust import run_t_test
from idiomscope.statistics.correlation import Correlation, compute_spearman_correlation
from idiomscope.statistics.results import HypothesisTestResult

# Without rounding, the error of a mean could break a tie between equal ratings.
_RATING_DECIMALS = 10


class RatingTask(ProbeTask):
    """The prediction of the rating `y`, evaluated over the units that were rated."""

    measure = "rho"
    test_method = TEST_METHOD
    loss = "squared"
    split_count = CROSS_VALIDATION_REPEATS

    @override
    def get_training_data(self) -> tuple[FloatArray, FloatArray]:
        return compute_ranks_and_weights(self.uses["y"], self.uses["expression"])

    @override
    def shuffle_outcome(self, rng: np.random.Generator) -> pd.Series:
        """Permute the expressions' mean ratings, and the uses' deviations within expressions."""
        expressions = self.uses["expression"]
        means = self.uses["y"].groupby(expressions).mean()
        shuffled_means = pd.Series(rng.permutation(means.to_numpy()), means.index)
        deviations = self.uses["y"] - expressions.map(means)
        shuffled_deviations = shuffle_within_groups(deviations, expressions, rng)
        return (expressions.map(shuffled_means) + shuffled_deviations).round(_RATING_DECIMALS)

    @override
    def compute_measures(self, predictions: pd.DataFrame) -> pd.Series:
        # Unlike `corrwith`, this returns NaN for a constant column without a warning.
        table = pd.concat([self._units["y"], self._average_by_unit(predictions)], axis=1)
        return table.corr("spearman").iloc[0, 1:]

    @override
    def run_test(self, predictions: pd.Series) -> HypothesisTestResult:
        return self._correlate(predictions).run_test(self.statistics.confidence)

    @override
    def run_paired_test(self, first: pd.Series, second: pd.Series) -> HypothesisTestResult:
        difference = self._correlate(first).subtract(self._correlate(second))
        return run_t_test(difference.fit(), self.statistics.confidence)

    @cached_property
    def _unit_ids(self) -> IntArray:
        """The unit that each use's rating was given for: the use itself, or its expression."""
        if varies_within_expressions(self.uses["y"], self.uses["expression"]):
            return np.arange(len(self.uses))
        return np.asarray(pd.factorize(self.uses["expression"])[0])

    @cached_property
    def _units(self) -> pd.DataFrame:
        return self.uses.groupby(self._unit_ids).first()

    def _average_by_unit(self, predictions: pd.DataFrame) -> pd.DataFrame:
        return predictions.groupby(self._unit_ids).mean()

    def _correlate(self, predictions: pd.Series) -> Correlation:
        return compute_spearman_correlation(
            self._average_by_unit(predictions.to_frame()).to_numpy(float).ravel(),
            self._units["y"].to_numpy(float),
            self._units["expression"].to_numpy(),
            {},
            is_cross_validated=True,
            cluster_name="expression",
            variables_name="the rating or its prediction",
        )
