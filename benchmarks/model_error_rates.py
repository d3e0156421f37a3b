"""How often the tests of models reject at 5% when there is no effect, in seeded simulations.

These are the paired test of accuracy, the tests of trend in a `series`, and the probe's test.
"""

from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
import pandas as pd
from scipy import stats

from harness import print_header, print_row
from idiomscope.analyses.effects import Regression
from idiomscope.analyses.series.curves import (
    Measure,
    compute_fitted_changes,
    estimate_correlation_curve,
    estimate_mean_curve,
)
from idiomscope.analyses.study import Study
from idiomscope.report.hypothesis_tests import Family
from idiomscope.settings import Statistics
from idiomscope.statistics.correlation import compute_spearman_correlation
from idiomscope.statistics.linear_model import cross_val_predict
from idiomscope.statistics.metrics import (
    compare_paired_outcomes,
    compute_auc_by_group,
    run_one_sample_t_test,
)
from idiomscope.statistics.results import InsufficientDataError

SIMULATION_COUNT = 500
EXPRESSION_COUNTS = (15, 60)
MAX_USE_COUNT = 19
FEATURE_COUNT = 40
MODELS = ["a", "b", "c", "d", "e"]
STUDY = Study.model_validate(
    {"name": "s", "analysis": "ratings", "corpus": "c", "models": MODELS}
    | {"series": {"parameters": [14, 31, 70, 160, 410]}}
)
DATA = SimpleNamespace(study=STUDY, statistics=Statistics())


def simulate_scores(rng: np.random.Generator, cluster_ids: np.ndarray) -> np.ndarray:
    """Return a score for each use and model. Each expression has a trend, whose mean is zero."""
    positions = np.array(STUDY.series_axis.positions)
    intercepts, slopes = rng.normal(size=(2, cluster_ids.max() + 1))[:, cluster_ids]
    intercepts += rng.normal(size=len(cluster_ids))
    noise = rng.normal(size=(len(cluster_ids), len(MODELS)))
    return intercepts[:, None] + np.outer(slopes, positions - positions.mean()) + noise


def simulate_p_values(
    rng: np.random.Generator, expression_count: int
) -> Iterator[tuple[str, float]]:
    """Yield the name and the p value of each test, for one simulated study."""
    use_counts = rng.integers(1, MAX_USE_COUNT, expression_count, endpoint=True)
    cluster_ids = np.repeat(np.arange(expression_count), use_counts)
    use_count = len(cluster_ids)
    scores = simulate_scores(rng, cluster_ids)
    labels = rng.random(use_count) < rng.beta(3, 3, expression_count)[cluster_ids]
    measure = Measure("score")

    first, last = (pd.Series(scores[:, index] > -1) for index in (0, -1))
    result = compare_paired_outcomes(first, last, pd.Series(cluster_ids), 0.95, unit_name="idiom")
    yield "Difference in accuracy", result.p

    for name, values in ("Trend of a mean", scores), ("Trend of a proportion", scores > 1):
        yield (
            name,
            estimate_mean_curve(DATA, measure, pd.DataFrame(values), cluster_ids).trend.result.p,
        )
    changes = compute_fitted_changes(DATA, scores)
    yield "Trend of a mean, if uses were independent", stats.ttest_1samp(changes, 0).pvalue

    label_effects = labels[:, None] * (simulate_scores(rng, cluster_ids) - 1)
    changes = compute_fitted_changes(DATA, scores + label_effects)
    regression = Regression(changes, labels, cluster_ids, {}, np.arange(use_count), 5)
    yield "Trend of a contrast", regression.estimate_effect(Family.UNCONTROLLED, 0.95).p
    yield (
        "Trend of a contrast within expressions",
        regression.estimate_effect(Family.WITHIN, 0.95).p,
    )

    ratings = rng.normal(size=expression_count)[cluster_ids] + rng.normal(0, 0.5, use_count)
    curve = estimate_correlation_curve(
        DATA,
        measure,
        lambda model: compute_spearman_correlation(
            scores[:, MODELS.index(model)] + ratings, ratings, cluster_ids, {}
        ),
    )
    yield "Trend of ρ", curve.trend.result.p

    features = rng.normal(size=(use_count, FEATURE_COUNT))
    predictions = cross_val_predict(features, labels.astype(float), cluster_ids, "logistic", 5, 0)
    aucs = compute_auc_by_group(*map(pd.Series, (predictions, labels.astype(float), cluster_ids)))
    for name, is_doubled in ("The probe", True), ("The probe, without the doubled variance", False):
        yield name, run_one_sample_t_test(aucs, 0.5, "AUC", 0.95, is_cross_validated=is_doubled).p


def estimate_rejection_rates(expression_count: int) -> pd.Series:
    """Return each test's fraction of rejections, among the simulations that had enough data."""
    rng = np.random.default_rng(expression_count)
    studies = []
    for _ in range(SIMULATION_COUNT):
        with suppress(InsufficientDataError):
            studies.append(dict(simulate_p_values(rng, expression_count)))
    return (pd.DataFrame(studies) < 0.05).mean()


def main() -> None:
    rates = pd.concat(map(estimate_rejection_rates, EXPRESSION_COUNTS), axis=1)
    print_header("Test", *(f"{count} expressions" for count in EXPRESSION_COUNTS))
    for name, row in rates.iterrows():
        print_row(name, *(f"{rate:.1%}" for rate in row))


if __name__ == "__main__":
    main()
