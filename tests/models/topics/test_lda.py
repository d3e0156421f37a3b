"""The Numba engine against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import digamma

from idiomscope.models.topics import TopicTrainingSettings, kernels, lda
from tests.models.topics.reference import make_reference_lda

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def documents():
    """Return 3,000 documents that are drawn from 25 topics over 600 terms."""
    rng = np.random.default_rng(0)
    topics = rng.dirichlet(np.full(600, 0.03), 25)
    rows = [
        rng.multinomial(rng.integers(8, 30), rng.dirichlet(np.full(25, 0.05)) @ topics)
        for _ in range(3000)
    ]
    return sparse.csr_array(np.array(rows, np.float32))


def compute_perplexity(pseudo_counts, documents):
    counts = documents.astype(float).toarray()
    theta = make_reference_lda(pseudo_counts).transform(counts)
    beta = pseudo_counts / pseudo_counts.sum(0)
    return 2 ** (-(counts * np.log2(theta @ beta.T)).sum() / counts.sum())


def test_numba_engine_matches_scikit_learn_perplexity(documents):
    actual, expected = (
        lda.fit_lda(documents[:2500], TopicTrainingSettings(engine=engine), 2, lambda: None)
        for engine in ("numba", "scikit-learn")
    )
    assert actual.sum() == pytest.approx(expected.sum(), rel=1e-4)
    held_out = documents[2500:]
    assert compute_perplexity(actual, held_out) == pytest.approx(
        compute_perplexity(expected, held_out), rel=0.02
    )


def test_fit_lda_is_independent_of_thread_count(documents):
    one_thread, three_threads = (
        lda.fit_lda(documents, TopicTrainingSettings(passes=3), threads, lambda: None)
        for threads in (1, 3)
    )
    assert np.array_equal(one_thread, three_threads)


def test_compute_expected_weights_matches_scipy_digamma():
    pseudo_counts = np.geomspace(0.05, 1e7, 2000)[:, None]
    actual = np.zeros_like(pseudo_counts)
    kernels.compute_expected_weights(pseudo_counts, np.array([50.0]), actual)
    assert actual == pytest.approx(np.exp(digamma(pseudo_counts) - digamma(50)), rel=1e-5)
