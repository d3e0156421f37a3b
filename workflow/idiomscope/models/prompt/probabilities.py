"""From the surprisals of the two answers to probabilities. The last axis has `ANSWER_LABELS`."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit


def compute_p_idiomatic(surprisals: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return P(idiomatic answer) / (P(idiomatic answer) + P(literal answer))."""
    p_idiomatic: NDArray[np.float64] = expit(np.log(2) * (surprisals[..., 1] - surprisals[..., 0]))
    return p_idiomatic


def compute_answer_probability(surprisals: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the probability that the reply continues with either answer."""
    total: NDArray[np.float64] = np.exp2(-surprisals).sum(axis=-1)
    return total
