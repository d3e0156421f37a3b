"""How often the clustered tests reject at 5% when there is no effect, in seeded simulations."""

from contextlib import suppress

import numpy as np

from harness import print_header, print_row
from idiomscope.statistics.cluster_robust import (
    fit_cluster_robust_ols,
    run_hotelling_test,
    run_t_test,
)
from idiomscope.statistics.results import InsufficientDataError

SIMULATION_COUNT = 2000
DESIGNS = {
    "One label each": ("between", 1),
    "Both labels": ("mixed", 1),
    "Compared within": ("within", 1),
    "Two levels": ("mixed", 2),
    "Two levels, within": ("within", 2),
    "Three levels": ("mixed", 3),
    "Three levels, within": ("within", 3),
}


def simulate_p_value(
    rng: np.random.Generator, expression_count: int, design: str, level_count: int
) -> float:
    """Simulate one study with no effect to find, and return its test's p value.

    Expressions have log-normal sizes, and a third of the variance lies between them.

    `between`: each expression has one label. `mixed` and `within`: each has both, and an effect of
    its own, whose mean is zero. With levels, every level has the same true effect of 1, but its own
    mean and spread, and the test is of the difference between them.
    """
    sizes = level_count * (2 + rng.lognormal(2, 0.9, expression_count).astype(int))
    cluster_ids = np.repeat(np.arange(expression_count), sizes)
    noise = rng.normal(0, 0.5**0.5, expression_count)[cluster_ids] + rng.normal(
        size=len(cluster_ids)
    )
    if design == "between":
        label = (cluster_ids % 2).astype(float)
    else:
        label_probability = rng.uniform(0.2, 0.8, expression_count)[cluster_ids]
        label = (rng.random(len(cluster_ids)) < label_probability).astype(float)
        noise += label * rng.normal(0, 0.3, expression_count)[cluster_ids]
    frequency = rng.normal(size=expression_count)[cluster_ids] + rng.normal(size=len(cluster_ids))
    level = np.arange(len(cluster_ids)) % level_count
    outcome = noise * (1 + level / 2) - frequency + level
    if level_count > 1:
        outcome += label
    fits = [
        fit_cluster_robust_ols(
            outcome[rows],
            label[rows],
            cluster_ids[rows],
            {"frequency": frequency[rows]},
            within=design == "within",
        )
        for rows in (level == index for index in range(level_count))
    ]
    if level_count > 2:
        return run_hotelling_test(fits).p
    return run_t_test(fits[0], 0.95, *fits[1:]).p


def estimate_rejection_rate(
    expression_count: int, design: str, level_count: int, simulation_count: int = SIMULATION_COUNT
) -> float:
    """Return the fraction of rejections among the simulations that had enough data."""
    rng = np.random.default_rng(expression_count)
    rejected = []
    for _ in range(simulation_count):
        with suppress(InsufficientDataError):
            rejected.append(simulate_p_value(rng, expression_count, design, level_count) < 0.05)
    return np.mean(rejected)


def main() -> None:
    print_header("Expressions", *DESIGNS)
    for expression_count in (12, 53, 500):
        print_row(
            expression_count,
            *(
                f"{estimate_rejection_rate(expression_count, *design):.1%}"
                for design in DESIGNS.values()
            ),
        )


if __name__ == "__main__":
    main()
