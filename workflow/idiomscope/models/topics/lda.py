"""Training and inference for LDA, by batch variational Bayes with both priors at 1/K.

The notation is that of kernels.py.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from idiomscope.models.topics import TopicTrainingSettings, kernels

type Matrix = NDArray[np.floating]

_DOCUMENTS_PER_TASK = 1024  # in one call of the E step, on one thread
_DOCUMENTS_PER_ACCUMULATION = 32 * 1024  # whose thetas are in memory at once


def fit_lda(
    documents: csr_array,
    settings: TopicTrainingSettings,
    threads: int,
    on_pass_end: Callable[[], object],
) -> Matrix:
    """Return lambda: the pseudo-count of each term (rows) in each topic (columns).

    Args:
        documents: The document-term matrix.
        settings: The engine, the number of topics and of passes, and the seed.
        threads: The number of threads. It does not affect the result.
        on_pass_end: Called after each pass of the `numba` engine.
    """
    if settings.engine == "numba":
        return _fit_with_numba(documents, settings, threads, on_pass_end)
    return _fit_with_scikit_learn(documents, settings)


def _fit_with_scikit_learn(documents: csr_array, settings: TopicTrainingSettings) -> Matrix:
    from sklearn.decomposition import LatentDirichletAllocation

    # With several jobs, the result at a fixed seed would depend on their number.
    estimator = LatentDirichletAllocation(
        settings.topics, max_iter=settings.passes, random_state=settings.seed, n_jobs=1, verbose=1
    )
    estimator.fit(documents.astype(np.float64))
    pseudo_counts: Matrix = estimator.components_.T.astype(np.float32)
    return pseudo_counts


def _fit_with_numba(
    documents: csr_array,
    settings: TopicTrainingSettings,
    threads: int,
    on_pass_end: Callable[[], object],
) -> Matrix:
    topic_count = settings.topics
    document_count, term_count = documents.shape
    rng = np.random.default_rng(settings.seed)
    # As in scikit-learn, lambda and gamma are initialized from Gamma(100, 1/100).
    pseudo_counts = np.zeros((term_count, kernels.pad_topic_count(topic_count)), np.float32)
    pseudo_counts[:, :topic_count] = (
        rng.standard_gamma(100, (term_count, topic_count), np.float32) / 100
    )
    weights = np.zeros_like(pseudo_counts)
    with ThreadPoolExecutor(threads) as executor:
        for _ in range(settings.passes):
            topic_totals = pseudo_counts[:, :topic_count].sum(0, dtype=np.float64)
            kernels.compute_expected_weights(pseudo_counts, topic_totals, weights)
            pseudo_counts.fill(0)
            for start in range(0, document_count, _DOCUMENTS_PER_ACCUMULATION):
                indptr = documents.indptr[start : start + _DOCUMENTS_PER_ACCUMULATION + 1]
                csr_arrays = (indptr, documents.indices, documents.data)
                initial_gammas = rng.gamma(100, 0.01, (_DOCUMENTS_PER_TASK, topic_count))
                _, thetas = _run_e_step(*csr_arrays, weights, initial_gammas, executor)
                accumulate = partial(
                    kernels.accumulate_expected_counts, *csr_arrays, weights, thetas, pseudo_counts
                )
                list(executor.map(accumulate, range(threads), [threads] * threads))
            pseudo_counts += np.float32(1 / topic_count)
            on_pass_end()
    return pseudo_counts[:, :topic_count]


def _run_e_step(
    indptr: NDArray[np.integer],
    term_ids: NDArray[np.integer],
    counts: Matrix,
    weights: Matrix,
    initial_gammas: Matrix,
    executor: ThreadPoolExecutor,
) -> tuple[Matrix, Matrix]:
    """Return gamma and the padded theta of each document, in the precision of `weights`."""
    topic_count = initial_gammas.shape[1]
    width = weights.shape[1]
    # A padding topic starts at the prior and has zero weights, so it never changes.
    padded_gammas = np.pad(
        initial_gammas, ((0, 0), (0, width - topic_count)), constant_values=1 / topic_count
    ).astype(weights.dtype)
    gammas, thetas = np.empty((2, len(indptr) - 1, width), weights.dtype)
    kernel = kernels.compile_e_step(topic_count)

    def run_task(start: int) -> None:
        rows = slice(start, start + _DOCUMENTS_PER_TASK)
        task_indptr = indptr[start : start + _DOCUMENTS_PER_TASK + 1]
        kernel(task_indptr, term_ids, counts, weights, padded_gammas, gammas[rows], thetas[rows])

    list(executor.map(run_task, range(0, len(gammas), _DOCUMENTS_PER_TASK)))
    return gammas[:, :topic_count], thetas


def infer_topic_distributions(
    documents: csr_array, pseudo_counts: Matrix, topic_totals: Matrix, threads: int
) -> Matrix:
    """Return P(topic | document) in float64, as scikit-learn's `transform` computes it.

    Args:
        documents: The document-term matrix.
        pseudo_counts: The row of lambda for each column of `documents`.
        topic_totals: Each topic's sum of lambda over the whole vocabulary.
        threads: The number of threads.
    """
    topic_count = len(topic_totals)
    weights = np.zeros((len(pseudo_counts), kernels.pad_topic_count(topic_count)))
    kernels.compute_expected_weights(pseudo_counts, topic_totals, weights)
    csr_arrays = (documents.indptr, documents.indices, documents.data)
    with ThreadPoolExecutor(threads) as executor:
        gammas, _ = _run_e_step(*csr_arrays, weights, np.ones((1, topic_count)), executor)
    distributions: Matrix = gammas / gammas.sum(axis=1, keepdims=True)
    return distributions
