"""scikit-learn's LDA as an independent reference for the topic model's tests."""

import numpy as np
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation


def make_reference_lda(pseudo_counts):
    """Return a fitted scikit-learn estimator whose lambda is `pseudo_counts` (terms by topics)."""
    topic_count = pseudo_counts.shape[1]
    estimator = LatentDirichletAllocation(topic_count)
    estimator.components_ = pseudo_counts.T.astype(float)
    estimator.doc_topic_prior_ = 1 / topic_count
    estimator.topic_word_prior_ = 1 / topic_count
    topic_totals = estimator.components_.sum(1, keepdims=True)
    estimator.exp_dirichlet_component_ = np.exp(
        digamma(estimator.components_) - digamma(topic_totals)
    )
    return estimator
