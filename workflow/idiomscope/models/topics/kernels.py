"""The inner loops of variational Bayes for LDA (Blei et al. 2003), compiled with Numba.

They are the updates of scikit-learn's batch method, with two optimizations. The number of topics is
a compile-time constant, so each loop over topics compiles to a few SIMD instructions. And once at
most `SIMD_LANES` of a document's topics are active (have a nonzero theta), only those are iterated.

Notation: `lambda` and `gamma` are the variational parameters of the topics and of a document.
`weights` is exp E[log beta], with a row for each term, and `theta` is exp E[log theta]. `real` is
the floating-point type of the computation; every constant is cast to it, to avoid promotion to
float64. `indptr`, `term_ids` and `counts` are the arrays of a CSR document-term matrix.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

# Numba specializes each kernel for float32 and float64, and for each integer type.
type Array = NDArray[Any]
type Real = Any
type EStepKernel = Callable[[Array, Array, Array, Array, Array, Array, Array], None]

SIMD_LANES = 16
MAX_ITERATIONS = 100  # scikit-learn's max_doc_update_iter
TOLERANCE = 1e-3  # scikit-learn's mean_change_tol
EPSILON = float(np.finfo(np.float64).eps)

_NUMBA_OPTIONS = {"nogil": True, "fastmath": True, "error_model": "numpy"}
# The rows of the array that holds the state of one document.
_GAMMA, _THETA, _WEIGHTED_SUM = range(3)


def pad_topic_count(topic_count: int) -> int:
    """Return `topic_count` rounded up to a multiple of `SIMD_LANES`."""
    return -(-topic_count // SIMD_LANES) * SIMD_LANES


@njit(inline="always", **_NUMBA_OPTIONS)
def _compute_exp_digamma(x: Real, real: Real) -> Real:
    """Return exp(digamma(x)) with a relative error of 1e-6, or 0 if it is below 1e-12.

    It calls no library function, so that it vectorizes. By the recurrence of the digamma function,
    digamma(x) = digamma(x + 4) - s, where s is the sum of 1 / (x + i) for i from 0 to 3.
    """
    u = x * (x + real(3))
    s = (real(2) * x + real(3)) * (real(2) * u + real(2)) / (u * (u + real(2)))
    # e = exp(-s): the Taylor series of exp(-s / 32), squared five times.
    t = min(s, real(40)) * real(-1 / 32)
    e = real(1 / 120) + t * (real(1 / 720) + t * (real(1 / 5040) + t * real(1 / 40320)))
    e = real(1) + t * (real(1) + t * (real(1 / 2) + t * (real(1 / 6) + t * (real(1 / 24) + t * e))))
    for _ in range(5):
        e *= e
    # z * series is the asymptotic expansion of exp(digamma(z + 1/2)), where z + 1/2 = x + 4.
    z = x + real(3.5)
    r = real(1) / (z * z)
    series = real(1) + r * (real(1 / 24) + r * (real(-37 / 5760) + r * real(10313 / 2903040)))
    return z * series * e if s < real(29) else real(0)


@njit(cache=True, **_NUMBA_OPTIONS)
def compute_expected_weights(pseudo_counts: Array, topic_totals: Array, weights: Array) -> None:
    """Write exp E[log beta] to `weights`, from rows of lambda and each topic's sum of lambda."""
    real = weights.dtype.type
    scale = np.empty(len(topic_totals), real)
    for k in range(len(topic_totals)):
        scale[k] = 1 / _compute_exp_digamma(topic_totals[k], np.float64)
    for term in range(len(pseudo_counts)):
        for k in range(len(topic_totals)):
            weights[term, k] = _compute_exp_digamma(real(pseudo_counts[term, k]), real) * scale[k]


@njit(inline="always", **_NUMBA_OPTIONS)
def _update_gamma(
    width: int,
    term_count: int,
    weights: Array,
    counts: Array,
    state: Array,
    prior: Real,
    scale: Real,
) -> tuple[Real, Real]:
    """Update one document's `state` in place.

    Returns:
        The total absolute change of gamma, and the number of active topics.
    """
    real = weights.dtype.type
    gamma = state[_GAMMA]
    theta = state[_THETA]
    weighted_sum = state[_WEIGHTED_SUM]
    for k in range(width):
        weighted_sum[k] = 0
    for i in range(term_count):
        norm = real(EPSILON)
        for k in range(width):
            norm += theta[k] * weights[i, k]
        ratio = counts[i] / norm
        for k in range(width):
            weighted_sum[k] += ratio * weights[i, k]
    change = real(0)
    active_count = real(0)
    for k in range(width):
        new_gamma = theta[k] * weighted_sum[k] + prior
        change += abs(new_gamma - gamma[k])
        gamma[k] = new_gamma
        theta[k] = _compute_exp_digamma(new_gamma, real) * scale
        active_count += real(1) if theta[k] > 0 else real(0)
    return change, active_count


@cache
def compile_e_step(topic_count: int) -> EStepKernel:
    """Return the E step, compiled for `topic_count` topics.

    The kernel writes a row of `gammas` and of `thetas` for each document. The documents cycle
    through the rows of `initial_gammas`.
    """
    width = pad_topic_count(topic_count)

    def run_e_step(
        indptr: Array,
        term_ids: Array,
        counts: Array,
        weights: Array,
        initial_gammas: Array,
        gammas: Array,
        thetas: Array,
    ) -> None:
        real = weights.dtype.type
        prior = real(1 / topic_count)
        min_change = real(TOLERANCE * topic_count)
        max_term_count = np.max(indptr[1:] - indptr[:-1])
        document_weights = np.empty((max_term_count, width), real)
        active_weights = np.empty((max_term_count, SIMD_LANES), real)
        state = np.zeros((3, width), real)
        active_state = np.zeros((3, SIMD_LANES), real)
        active_topics = np.empty(width, np.int64)
        for document in range(len(indptr) - 1):
            start = indptr[document]
            term_count = indptr[document + 1] - indptr[document]
            document_counts = counts[start : start + term_count]
            for i in range(term_count):
                for k in range(width):
                    document_weights[i, k] = weights[term_ids[start + i], k]
            # Every update leaves the sum of gamma at 1 + the document's length.
            scale = real(1) / _compute_exp_digamma(real(1 + document_counts.sum()), real)
            for k in range(width):
                state[_GAMMA, k] = initial_gammas[document % len(initial_gammas), k]
                state[_THETA, k] = _compute_exp_digamma(state[_GAMMA, k], real) * real(
                    1 / topic_count
                )

            # Iterate over all topics, until the active ones fit in one SIMD register.
            iteration = 0
            change = min_change
            active_count = real(width)
            while iteration < MAX_ITERATIONS and change >= min_change and active_count > SIMD_LANES:
                change, active_count = _update_gamma(
                    width, term_count, document_weights, document_counts, state, prior, scale
                )
                iteration += 1

            # Pack the active topics into the lanes, iterate over those, and unpack them.
            if iteration < MAX_ITERATIONS and change >= min_change:
                lane_count = 0
                for k in range(width):
                    # The index is written unconditionally, to avoid an unpredictable branch.
                    active_topics[lane_count] = k
                    lane_count += 1 if state[_THETA, k] > 0 else 0
                    if state[_THETA, k] == 0:
                        state[_GAMMA, k] = prior
                for j in range(SIMD_LANES):
                    active_state[_GAMMA, j] = (
                        state[_GAMMA, active_topics[j]] if j < lane_count else prior
                    )
                    active_state[_THETA, j] = (
                        state[_THETA, active_topics[j]] if j < lane_count else 0
                    )
                for i in range(term_count):
                    for j in range(SIMD_LANES):
                        active_weights[i, j] = (
                            document_weights[i, active_topics[j]] if j < lane_count else 0
                        )
                while iteration < MAX_ITERATIONS and change >= min_change:
                    change, _ = _update_gamma(
                        SIMD_LANES,
                        term_count,
                        active_weights,
                        document_counts,
                        active_state,
                        prior,
                        scale,
                    )
                    iteration += 1
                for j in range(lane_count):
                    state[_GAMMA, active_topics[j]] = active_state[_GAMMA, j]
                    state[_THETA, active_topics[j]] = active_state[_THETA, j]

            for k in range(width):
                gammas[document, k] = state[_GAMMA, k]
                thetas[document, k] = state[_THETA, k]

    kernel: EStepKernel = njit(cache=True, **_NUMBA_OPTIONS)(run_e_step)
    return kernel


@njit(cache=True, **_NUMBA_OPTIONS)
def accumulate_expected_counts(
    indptr: Array,
    term_ids: Array,
    counts: Array,
    weights: Array,
    thetas: Array,
    pseudo_counts: Array,
    partition_index: int,
    partition_count: int,
) -> None:
    """Add the documents' expected counts to `pseudo_counts`, for one partition of the vocabulary.

    Each term's sum runs in document order, so the result is bitwise the same for any
    `partition_count`.
    """
    real = weights.dtype.type
    for document in range(len(indptr) - 1):
        for i in range(indptr[document], indptr[document + 1]):
            term = term_ids[i]
            if term % partition_count == partition_index:
                norm = real(EPSILON)
                for k in range(weights.shape[1]):
                    norm += thetas[document, k] * weights[term, k]
                ratio = counts[i] / norm
                for k in range(weights.shape[1]):
                    pseudo_counts[term, k] += ratio * thetas[document, k] * weights[term, k]
