"""The variance correction for cross-validated predictions."""

import numpy as np
import pandas as pd
import pytest

from idiomscope.statistics.metrics import compare_paired_outcomes, run_one_sample_t_test
from idiomscope.statistics.nested_cv import NestedFolds, build_design_matrix, predict_nested_folds


def test_corrected_t_statistic_has_unit_variance_for_uninformative_features():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(40), 4)
    y = np.tile([0.0, 1.0], 80)
    folds = NestedFolds.assign(groups, "logistic", 5, range(1), "group")
    t_values = []
    for _ in range(150):
        design = build_design_matrix(rng.normal(size=(len(y), 20)))
        predictions = predict_nested_folds(design, y, np.ones(len(y)), folds, "logistic")
        pairs = folds.average_test_predictions(predictions).reshape(40, 2, 2)
        aucs = pd.Series((pairs[:, :, None, 1] > pairs[:, None, :, 0]).mean(axis=(1, 2)))
        result = run_one_sample_t_test(aucs, 0.5, "AUC", 0.95, is_cross_validated=True)
        t_values.append(result.statistic)
    # Without the correction, the variance is twice this, and so outside these bounds.
    assert 0.65 < np.var(t_values) < 1.25


def test_paired_outcomes_keep_their_difference_and_widen_their_interval():
    rng = np.random.default_rng(0)
    first, second = (pd.Series(rng.random(90) < rate) for rate in (0.7, 0.6))
    arguments = (first, second, pd.Series(rng.integers(15, size=90)), 0.95)
    plain = compare_paired_outcomes(*arguments, unit_name="group")
    actual = compare_paired_outcomes(*arguments, unit_name="group", is_cross_validated=True)
    assert actual.effect == pytest.approx(plain.effect)
    assert actual.ci_high - actual.effect == pytest.approx(2**0.5 * (plain.ci_high - plain.effect))
