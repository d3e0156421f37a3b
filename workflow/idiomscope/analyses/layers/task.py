"""What an analysis supplies for its curve by layer: the outcome, its control and its measure."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from idiomscope.settings import Statistics
from idiomscope.statistics.arrays import FloatArray
from idiomscope.statistics.linear_model import Loss
from idiomscope.statistics.results import HypothesisTestResult


@dataclass(frozen=True)
class ProbeTask(ABC):
    """An outcome that is predicted from hidden states, with each expression held out.

    Every array of predictions has a value for each row of `uses`.

    Attributes:
        measure: The stored name of the measure, of which higher values are better.
        test_method: The statistical method of `run_test`.
        loss: The loss of the probe.
        split_count: The number of random splits into folds, whose predictions are averaged.
        uses: `expression` and the outcome `y`, without nulls, indexed by `occurrence`.
        statistics: The `statistics` section of the configuration.
        rating: The name of the outcome, if the study can have several.
    """

    measure: ClassVar[str]
    test_method: ClassVar[str]
    loss: ClassVar[Loss]
    split_count: ClassVar[int] = 1

    uses: pd.DataFrame
    statistics: Statistics
    rating: str | None = None

    def get_training_data(self) -> tuple[FloatArray, FloatArray]:
        """Return the value that the probe is trained to predict, and the weight, of each use."""
        return self.uses["y"].to_numpy(float), np.ones(len(self.uses))

    @abstractmethod
    def shuffle_outcome(self, rng: np.random.Generator) -> pd.Series:
        """Return the control's outcome, for which the measure is expected to be at chance."""

    @abstractmethod
    def compute_measures(self, predictions: pd.DataFrame) -> pd.Series:
        """Return the measure of each column, or NaN. Uses without a prediction are omitted."""

    @abstractmethod
    def run_test(self, predictions: pd.Series) -> HypothesisTestResult:
        """Return the measure with its confidence interval, tested against chance."""

    @abstractmethod
    def run_paired_test(self, first: pd.Series, second: pd.Series) -> HypothesisTestResult:
        """Return the test of the difference in the measure between two sets of predictions."""


def shuffle_within_groups(
    values: pd.Series, groups: pd.Series, rng: np.random.Generator
) -> pd.Series:
    """Return `values`, permuted among the rows of each group."""
    return values.groupby(groups).transform(lambda group: rng.permutation(group.to_numpy()))
