import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

from idiomscope.statistics.linear_model import cross_val_predict, fit_linear_model
from idiomscope.statistics.results import InsufficientDataError, SingleClassError


@pytest.mark.parametrize("feature_count", [8, 200])
def test_squared_loss_matches_ridge_regression(feature_count):
    rng = np.random.default_rng(0)
    x = rng.normal(3, rng.uniform(0.5, 4, feature_count), (90, feature_count))
    y = x[:, 0] + rng.normal(size=90)
    weights = rng.uniform(0.2, 2, 90)
    model = fit_linear_model(x, y, np.arange(90) // 3, "squared", 0, weights=weights)
    standardized = StandardScaler().fit_transform(x)
    expected = Ridge(model.penalty).fit(standardized, y, weights).predict(standardized)
    assert model.predict(x) == pytest.approx(expected, abs=1e-3)


@pytest.mark.filterwarnings("error::FutureWarning")
def test_logistic_loss_matches_logistic_regression():
    rng = np.random.default_rng(0)
    x = rng.normal(3, 2, (300, 6))
    y = x[:, 0] + rng.normal(size=300) > 4
    model = fit_linear_model(x, y, np.arange(300) // 3, "logistic", 0)
    standardized = StandardScaler().fit_transform(x)
    reference_model = LogisticRegression(alpha=model.penalty).fit(standardized, y)
    expected = reference_model.predict_proba(standardized)[:, 1]
    assert model.predict(x) == pytest.approx(expected, abs=2e-3)


def test_logistic_loss_rejects_single_class():
    with pytest.raises(SingleClassError):
        fit_linear_model(np.eye(9), np.ones(9), np.arange(9), "logistic", 0)


def test_cross_val_predict_handles_missing_outcomes_and_features():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(240, 10))
    expected = 2 + x[:, 0] - x[:, 1]
    x[:, 7] = np.nan
    x[:, 8] = 0.1
    x[::5, 9] = np.nan
    groups = np.arange(240) // 2
    outcome = np.where((groups % 4 == 0) | (np.arange(240) % 7 == 0), np.nan, expected)
    actual = cross_val_predict(x, outcome, groups, "squared", 5, 0)
    assert actual == pytest.approx(expected, abs=0.1)


def test_group_outcome_affects_its_prediction_only_through_overall_mean():
    rng = np.random.default_rng(2)
    groups = np.arange(120) // 4
    x = rng.normal(size=(30, 50))[groups]
    y = rng.normal(size=30)[groups]
    shifted_y = np.where(groups == 0, y + 30, y)
    predictions = cross_val_predict(x, y, groups, "squared", 5, 0)
    shifted_predictions = cross_val_predict(x, shifted_y, groups, "squared", 5, 0)
    actual = (shifted_predictions - predictions)[groups == 0]
    assert actual == pytest.approx(shifted_y.mean() - y.mean(), abs=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("group_size", [1, 4])
def test_predictions_are_uncorrelated_with_shuffled_outcomes(group_size):
    rng = np.random.default_rng(3)
    groups = np.arange(30 * group_size) // group_size
    x = rng.normal(size=(30, 12))[groups] + rng.normal(0, 0.2, (len(groups), 12))
    group_outcomes = rng.normal(size=30)
    correlations = []
    for _ in range(150):
        y = rng.permutation(group_outcomes)[groups]
        predictions = cross_val_predict(x, y, groups, "squared", 5, 0)
        correlations.append(stats.spearmanr(y, predictions).statistic)
    assert abs(np.mean(correlations)) < 0.05


def test_cross_val_predict_rejects_too_few_groups():
    groups = np.arange(18) // 2
    with pytest.raises(InsufficientDataError, match="10 clinics"):
        cross_val_predict(np.eye(18), np.arange(18), groups, "squared", 5, 0, group_name="clinic")
