"""The batched nested cross-validation, against one fit at a time."""

import numpy as np
import pytest
from scipy import special

from idiomscope.statistics.linear_model import cross_val_predict
from idiomscope.statistics.nested_cv import NestedFolds, build_design_matrix, predict_nested_folds
from idiomscope.statistics.results import SingleClassError
from tests.support.reference_nested_cv import iter_reference_folds

both_losses = pytest.mark.parametrize("loss", ["logistic", "squared"])


def generate_problem(loss, row_count, feature_count):
    """Return correlated features of unequal scales, an outcome, weights and groups."""
    rng = np.random.default_rng(1)
    factors = rng.normal(size=(row_count, 4))
    features = factors @ rng.normal(size=(4, feature_count))
    features += rng.normal(size=features.shape)
    features = 50 + features * rng.lognormal(size=feature_count)
    features[:, 0] = 3
    outcome = 1 + factors[:, 0] + rng.normal(size=row_count) / 2
    if loss == "logistic":
        outcome = (outcome > 0.6).astype(float)
    return features, outcome, rng.uniform(0.2, 1, row_count), rng.integers(20, size=row_count)


def predict(features, outcome, weights, groups, loss):
    folds = NestedFolds.assign(groups, loss, 5, range(3, 4), "group")
    return folds, predict_nested_folds(build_design_matrix(features), outcome, weights, folds, loss)


@both_losses
@pytest.mark.parametrize(("row_count", "feature_count"), [(150, 12), (45, 60)])
def test_predict_nested_folds_matches_separate_fits(loss, row_count, feature_count):
    problem = generate_problem(loss, row_count, feature_count)
    folds, actual = predict(*problem, loss)
    test_masks, expected = zip(*iter_reference_folds(*problem, loss, seed=3), strict=True)
    np.testing.assert_array_equal(folds.test_masks, test_masks)
    np.testing.assert_allclose(actual, expected, atol=0.01)


@both_losses
def test_predict_nested_folds_agrees_with_cross_val_predict(loss):
    """They differ only in the rows that the features are standardized on."""
    features, outcome, weights, groups = generate_problem(loss, 400, 12)
    folds, predictions = predict(features, outcome, weights, groups, loss)
    expected = cross_val_predict(features, outcome, groups, loss, 5, 3, weights=weights)
    link = special.logit if loss == "logistic" else np.asarray
    expected = link(expected) - link(np.average(outcome, weights=weights))
    assert folds.average_test_predictions(predictions) == pytest.approx(expected, abs=0.1)


@both_losses
def test_predictions_of_a_fold_ignore_its_test_outcomes(loss):
    features, outcome, weights, groups = generate_problem(loss, 150, 12)
    folds, before = predict(features, outcome, weights, groups, loss)
    altered_outcome = np.where(folds.test_masks[0], 1 - outcome, outcome)
    _, after = predict(features, altered_outcome, weights, groups, loss)
    assert after[0] == pytest.approx(before[0], abs=0.01)
    assert after[1] != pytest.approx(before[1], abs=0.1)


@both_losses
def test_constant_features_predict_the_training_mean(loss):
    features, *others = generate_problem(loss, 60, 5)
    _, predictions = predict(np.ones_like(features), *others, loss)
    assert predictions == pytest.approx(np.zeros_like(predictions), abs=1e-5)


@pytest.mark.parametrize("rare_class", [0, 1])
def test_predict_nested_folds_rejects_single_class_training_set(rare_class):
    features, _, weights, groups = generate_problem("logistic", 100, 5)
    outcome = np.where(groups == 0, rare_class, 1 - rare_class)
    with pytest.raises(SingleClassError):
        predict(features, outcome, weights, groups, "logistic")
