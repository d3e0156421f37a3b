import numpy as np
import pytest
from scipy import stats

from idiomscope.statistics.intervals import compute_poisson_interval, compute_wilson_interval


def test_poisson_interval_has_exact_tail_probabilities():
    counts = np.array([0, 1, 7, 40])
    low, high = compute_poisson_interval(counts, 0.9)
    assert stats.poisson.cdf(counts, high) == pytest.approx(0.05)
    assert stats.poisson.sf(counts[1:] - 1, low[1:]) == pytest.approx(0.05)
    assert low[0] == 0


@pytest.mark.parametrize(
    ("count", "total", "expected"),
    [(81, 263, (0.2553, 0.3662)), (15, 148, (0.0624, 0.1605)), (0, 20, (0, 0.1611)),
     (1, 29, (0.0061, 0.1718))],
)  # fmt: skip
def test_wilson_interval_matches_published_values(count, total, expected):
    """The values are from Newcombe (1998), Statistics in Medicine 17, 857-872."""
    assert np.array(compute_wilson_interval(count, total, 0.95)) == pytest.approx(
        expected, abs=5e-5
    )


def test_wilson_bounds_solve_score_equation_for_fractional_counts():
    counts = np.array([0.5, 1, 7.25, 39])
    total = 40.5
    z_low, z_high = (
        (counts / total - bound) / np.sqrt(bound * (1 - bound) / total)
        for bound in compute_wilson_interval(counts, total, 0.9)
    )
    assert z_low == pytest.approx(stats.norm.isf(0.05))
    assert z_high == pytest.approx(stats.norm.ppf(0.05))


def test_wilson_interval_includes_proportions_of_zero_and_one():
    totals = np.arange(1, 200)
    assert (compute_wilson_interval(0 * totals, totals, 0.9)[0] == 0).all()
    assert (compute_wilson_interval(totals, totals, 0.9)[1] == 1).all()


def test_wilson_interval_is_nan_without_trials():
    assert np.isnan(compute_wilson_interval(0, 0, 0.9)).all()
