"""Effects by stratum: one effect in each level of a study's `by`, and the levels compared."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from idiomscope.analyses.labels import list_comparison_pairs
from idiomscope.report.hypothesis_tests import Comparison, HypothesisTest
from idiomscope.statistics.cluster_robust import ClusterRobustFit, run_hotelling_test, run_t_test


def compare_strata(
    fits: Mapping[str, ClusterRobustFit],
    test: HypothesisTest,
    confidence: float,
    *,
    pairwise_comparison: str = Comparison.BETWEEN_LEVELS,
    omnibus_comparison: str = Comparison.ALL_LEVELS,
    estimand: str = "effect",
) -> Iterator[HypothesisTest]:
    """Yield t tests between pairs of levels and, for three or more levels, an omnibus F test.

    With fewer than two fits, yield one test that states why there is no comparison.

    Args:
        fits: The fit in each level that has enough data, in the order of the levels.
        test: The specification that the yielded tests share.
        confidence: The confidence level of the intervals.
        pairwise_comparison: The `comparison` of the tests between two levels.
        omnibus_comparison: The `comparison` of the test across all levels.
        estimand: The noun for the fitted quantity, as the stated reason uses it.
    """
    pairwise_test = replace(test, comparison=pairwise_comparison)
    if len(fits) < 2:
        reason = f"the {estimand} can be estimated in fewer than two levels"
        yield replace(pairwise_test, reason=reason)
    for level, against_level in list_comparison_pairs(list(fits)):
        pair_test = replace(pairwise_test, level=level, against_level=against_level)
        yield pair_test.run(run_t_test, fits[level], confidence, fits[against_level])
    if len(fits) > 2:
        omnibus_test = replace(test, comparison=omnibus_comparison, test="clustered F")
        yield omnibus_test.run(run_hotelling_test, list(fits.values()), cluster_name="expression")
