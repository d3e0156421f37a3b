"""The task of `layers: all` in a detection study: the probe's AUC within expressions."""

from typing import override

import numpy as np
import pandas as pd

from idiomscope.analyses.data import StudyData
from idiomscope.analyses.detection import CHANCE_AUC
from idiomscope.analyses.layers.tables import analyze_layers
from idiomscope.analyses.layers.task import ProbeTask, shuffle_within_groups
from idiomscope.report.hypothesis_tests import HypothesisTest
from idiomscope.statistics.metrics import compute_auc_by_group, run_one_sample_t_test
from idiomscope.statistics.results import HypothesisTestResult
from idiomscope.storage.frames import Tables


def analyze_probe_by_layer(
    data: StudyData, uses: pd.DataFrame
) -> tuple[Tables, list[HypothesisTest]]:
    """Return the results of `layers: all`, given the result of `scores.load_uses`."""
    labeled_uses = uses[["expression"]].assign(y=uses["y_true"]).dropna()
    return analyze_layers(data, [LabelTask(labeled_uses, data.statistics)])


class LabelTask(ProbeTask):
    """The prediction of `y`, which is 1 for an idiomatic use and 0 for a literal one."""

    measure = "auc_within"
    test_method = "t over expressions"
    loss = "logistic"

    @override
    def shuffle_outcome(self, rng: np.random.Generator) -> pd.Series:
        return shuffle_within_groups(self.uses["y"], self.uses["expression"], rng)

    @override
    def compute_measures(self, predictions: pd.DataFrame) -> pd.Series:
        return predictions.apply(lambda column: self._compute_aucs(column).mean())

    @override
    def run_test(self, predictions: pd.Series) -> HypothesisTestResult:
        return self._run_t_test(self._compute_aucs(predictions), CHANCE_AUC, (0, 1))

    @override
    def run_paired_test(self, first: pd.Series, second: pd.Series) -> HypothesisTestResult:
        return self._run_t_test(self._compute_aucs(first) - self._compute_aucs(second), 0, (-1, 1))

    def _compute_aucs(self, predictions: pd.Series) -> pd.Series:
        return compute_auc_by_group(predictions, self.uses["y"], self.uses["expression"])

    def _run_t_test(
        self, values: pd.Series, null_value: float, limits: tuple[float, float]
    ) -> HypothesisTestResult:
        return run_one_sample_t_test(
            values,
            null_value,
            "AUC within",
            self.statistics.confidence,
            limits,
            unit_name="expression",
            inclusion_criterion="have both labels and hidden states",
            is_cross_validated=True,
        )
