"""Tests that assume independent observations, and corrections for multiple comparisons.

pingouin and scipy.stats take seconds to import, so they are imported on first use.

In each test, `min_group_size` is the fewest observations that a group needs, and
`observation_name` is the singular noun for an observation in error messages.
"""

import math
import warnings
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from idiomscope.statistics.results import HypothesisTestResult, InsufficientDataError

_MIN_EXPECTED_COUNT = 5  # Below this, the chi-squared approximation is unreliable.
_RELATIVE_VARIANCE_TOLERANCE = 1e-12


def run_kruskal_wallis_test(
    groups: pd.Series,
    values: pd.Series,
    min_group_size: int,
    *,
    observation_name: str = "observation",
) -> HypothesisTestResult:
    """Return the Kruskal-Wallis test, with eta squared = (H - k + 1) / (n - k) for k groups."""
    data, note = _select_complete_cases(
        groups, values.astype(float), min_group_size, observation_name, grouped=True
    )
    import pingouin

    test = pingouin.kruskal(data, dv="y", between="x").iloc[0]
    group_count = data["x"].nunique()
    return HypothesisTestResult(
        n=len(data),
        statistic=test["H"],
        p=test["p_unc"],
        effect_name="eta squared",
        effect=(test["H"] - group_count + 1) / (len(data) - group_count),
        df=group_count - 1,
        note=note,
    )


def run_spearman_test(
    x: pd.Series,
    y: pd.Series,
    min_group_size: int,
    *,
    grouped: bool = False,
    observation_name: str = "observation",
) -> HypothesisTestResult:
    """Return the test of Spearman's rank correlation.

    With `grouped`, the values of `x` are ordered groups, and those that are too small are dropped.
    """
    data, note = _select_complete_cases(
        x.astype(float), y.astype(float), min_group_size, observation_name, grouped=grouped
    )
    import pingouin

    with warnings.catch_warnings(action="ignore"):  # From pingouin's power analysis, unused here.
        test = pingouin.corr(data["x"], data["y"], method="spearman").iloc[0]
    return HypothesisTestResult(
        n=len(data),
        statistic=test["r"],
        p=test["p_val"],
        effect_name="rho",
        effect=test["r"],
        df=len(data) - 2,
        note=note,
    )


def run_chi_squared_test(
    groups: pd.Series,
    outcomes: pd.Series,
    min_group_size: int,
    *,
    observation_name: str = "observation",
) -> HypothesisTestResult:
    """Return Pearson's test of independence with Cramér's V, never with Yates's correction."""
    data, note = _select_complete_cases(
        groups, outcomes, min_group_size, observation_name, grouped=True
    )
    import pingouin

    with warnings.catch_warnings(action="ignore"):  # Low counts are reported in the note instead.
        expected_counts, _, tests = pingouin.chi2_independence(data, "x", "y", correction=False)
    test = tests.set_index("test").loc["pearson"]
    if expected_counts.to_numpy().min() < _MIN_EXPECTED_COUNT:
        caveat = f"some expected counts are below {_MIN_EXPECTED_COUNT}"
        note = f"{note}; {caveat}" if note else caveat
    return HypothesisTestResult(
        n=len(data),
        statistic=test["chi2"],
        p=test["pval"],
        effect_name="Cramér's V",
        effect=test["cramer"],
        df=test["dof"],
        note=note,
    )


def _select_complete_cases(
    x: pd.Series, y: pd.Series, min_group_size: int, observation_name: str, *, grouped: bool
) -> tuple[pd.DataFrame, str | None]:
    """Return the pairs with no missing value, as columns x and y, and a note on dropped groups.

    With `grouped`, the values of `x` that occur fewer than `min_group_size` times are dropped.
    """
    data = pd.DataFrame({"x": x, "y": y}).dropna()
    if data.empty:
        raise InsufficientDataError(f"no {observation_name} has this measure")
    note = None
    if grouped:
        sizes = data["x"].value_counts()
        small_groups = sorted(str(group) for group, size in sizes.items() if size < min_group_size)
        if small_groups:
            note = f"left out, with fewer than {min_group_size}: {', '.join(small_groups)}"
        data = data[data["x"].map(sizes) >= min_group_size]
    if data["x"].nunique() < 2 or len(data) < min_group_size:
        raise InsufficientDataError(f"fewer than two groups have {min_group_size} values")
    if data["y"].nunique() < 2:
        raise InsufficientDataError("the measure is constant")
    return data, note


@dataclass(frozen=True)
class SampleMoments:
    """Sufficient statistics for Welch's test, so that tens of millions of values need no memory."""

    n: int
    total: float
    sum_of_squares: float

    @property
    def mean(self) -> float:
        return self.total / self.n if self.n else math.nan

    @property
    def std(self) -> float:
        """The sample standard deviation, with n - 1 in the denominator."""
        if self.n < 2:
            return math.nan
        squared_deviations = self.sum_of_squares - self.total * self.mean
        if squared_deviations > _RELATIVE_VARIANCE_TOLERANCE * self.sum_of_squares:
            return math.sqrt(squared_deviations / (self.n - 1))
        return 0.0  # The sample is constant, and the difference is rounding error.


def run_welch_test(
    first: SampleMoments, second: SampleMoments, min_group_size: int
) -> HypothesisTestResult:
    """Return Welch's t test of `first` minus `second`, with a signed Cohen's d.

    The variances are not pooled for the test even if the sample sizes are equal.
    """
    if min(first.n, second.n) < min_group_size:
        raise InsufficientDataError(f"a group has fewer than {min_group_size} values")
    if first.std == second.std == 0:
        raise InsufficientDataError("the measure is constant")
    from scipy import stats

    test = stats.ttest_ind_from_stats(
        first.mean, first.std, first.n, second.mean, second.std, second.n, equal_var=False
    )
    # From summary statistics, SciPy returns neither the degrees of freedom (Welch 1947) nor the
    # pooled standard deviation (Cohen 1988).
    sizes = np.array([first.n, second.n])
    variances = np.array([first.std**2, second.std**2])
    squared_errors = variances / sizes
    df = squared_errors.sum() ** 2 / (squared_errors**2 / (sizes - 1)).sum()
    pooled_std = math.sqrt((sizes - 1) @ variances / (sizes - 1).sum())
    return HypothesisTestResult(
        n=first.n + second.n,
        statistic=float(test.statistic),
        p=float(test.pvalue),
        effect_name="Cohen's d",
        effect=(first.mean - second.mean) / pooled_std,
        df=float(df),
    )


def adjust_p_values(p_values: pd.Series, method: Literal["holm", "fdr_bh", "none"]) -> pd.Series:
    """Return the p-values adjusted by Holm's or by Benjamini and Hochberg's method.

    A missing p-value stays missing, and does not count as a comparison.
    """
    if method == "none" or p_values.isna().all():
        return p_values.astype(float)
    # statsmodels' Holm correction runs a full garbage collection on every call.
    import pingouin

    _, adjusted = pingouin.multicomp(p_values.to_numpy(float), method=method)
    return pd.Series(adjusted, p_values.index, name=p_values.name)
