"""The result of a hypothesis test, and the exceptions for data that allow none."""

from dataclasses import dataclass


class InsufficientDataError(Exception):
    """The data do not allow a test or a fit. The message is the reason, as a lowercase clause."""


class SingleClassError(InsufficientDataError):
    """A classifier cannot be fitted, because its training rows are all of one class."""


@dataclass(frozen=True)
class HypothesisTestResult:
    """A test statistic with its p-value and effect size.

    Attributes:
        n: The number of observations used.
        statistic: The test statistic.
        p: The p-value, not adjusted for multiple comparisons.
        effect_name: The name of the effect size, such as "Cohen's d".
        effect: The effect size.
        df: The degrees of freedom; those of the denominator in an F test.
        ci_low: The lower bound of the effect's confidence interval.
        ci_high: The upper bound.
        clusters: The number of clusters, if the test accounts for clustering.
        controls: The names of the covariates that the effect is adjusted for.
        note: A caveat for the reader.
        unknown: The controls that were omitted because the data lack their values.
        confounded: The controls that were omitted because they determine the predictor.
    """

    n: int
    statistic: float
    p: float
    effect_name: str
    effect: float
    df: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    clusters: int | None = None
    controls: tuple[str, ...] = ()
    note: str | None = None
    unknown: tuple[str, ...] = ()
    confounded: tuple[str, ...] = ()
