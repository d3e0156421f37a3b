"""Topic surprisal: the surprisal of a word, given the topic distribution of its sentence."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.errors import UserError
from idiomscope.models.schemas import UNKNOWN_WORD_REASON
from idiomscope.models.scorer import BaseScorer, ScoringContext
from idiomscope.models.topics import Topic, documents, lda
from idiomscope.models.topics.lda import Matrix
from idiomscope.models.topics.serialization import TopicModel

_WORDS_PER_CHUNK = 4096  # limits how many rows of theta and beta are copied at once
_REPEATED_NUMBER_REASON = "it continues a run of numbers"


def compute_paper_surprisal(
    term_fractions: Matrix,
    theta: Matrix,
    beta: Matrix,
    document_indices: NDArray[np.intp],
    term_ids: NDArray[np.intp],
) -> Matrix:
    """Return each word's surprisal by Formulas 2 and 3 of Philipp et al. (2023).

    Their mean over topics separates into one mean for the term and one for the document.

    Args:
        term_fractions: For each word, its term's relative frequency in its document.
        theta: P(topic | document), with a row for each document.
        beta: P(term | topic), with a row for each term.
        document_indices: For each word, its row of `theta`.
        term_ids: For each word, its row of `beta`.
    """
    mean_log_beta = np.log2(beta).mean(axis=1)
    mean_log_theta = np.log2(theta).mean(axis=1)
    surprisal: Matrix = (
        -np.log2(term_fractions) - mean_log_beta[term_ids] - mean_log_theta[document_indices]
    )
    return surprisal


def compute_mixture_surprisal(
    theta: Matrix, beta: Matrix, document_indices: NDArray[np.intp], term_ids: NDArray[np.intp]
) -> Matrix:
    """Return -log2 of the sum over topics of P(topic | document) P(term | topic), for each word.

    The arguments are those of `compute_paper_surprisal`.
    """
    probabilities = []
    for start in range(0, len(term_ids), _WORDS_PER_CHUNK):
        chunk = slice(start, start + _WORDS_PER_CHUNK)
        probabilities.append(np.vecdot(theta[document_indices[chunk]], beta[term_ids[chunk]]))
    surprisal: Matrix = -np.log2(np.concatenate(probabilities))
    return surprisal


class Scorer(BaseScorer):
    """Scores words with a trained topic model. Each sentence is one document."""

    def __init__(self, model: Topic, context: ScoringContext) -> None:
        assert context.trained
        assert context.corpus
        self.settings = model
        self.scoring_context = context
        self.corpus = context.corpus
        self.language = context.corpus.metadata["language"]
        self.model = TopicModel.load(context.trained)
        self.topic_totals = self.model.counts.sum(axis=0, dtype=np.float64)
        self.term_to_id = {term: index for index, term in enumerate(self.model.terms)}

    def get_seen_in_training_mask(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        return np.isin(fingerprints, self.model.training_fingerprints)

    def get_reference_exclusion_mask(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Return a mask of the training sentences, or of none if `holdout` is 0."""
        if not self.settings.holdout:
            return super().get_reference_exclusion_mask(fingerprints)
        seen_mask = self.get_seen_in_training_mask(fingerprints)
        if seen_mask.all():
            raise UserError(
                "The topic model was trained on every sentence of the reference"
                f" `{self.corpus.name}`, so none is left to score. Raise its `holdout` (now"
                f" {self.settings.holdout:g}) or use a larger corpus."
            )
        return seen_mask

    def words(self, block: SentenceBlock, word_mask: NDArray[np.bool_]) -> pa.Table:
        term_ids = self._get_term_ids(block)
        is_scored = term_ids >= 0
        surprisal = np.zeros(len(term_ids))
        if is_scored.any():
            surprisal[is_scored] = self._compute_surprisal(block, term_ids)
        self.scoring_context.on_progress(int(word_mask.sum()))
        # The paper's formula is a mean of logarithms, which defines no probability of the word.
        has_probability = is_scored & (self.settings.formula != "paper")
        reasons = pa.array([UNKNOWN_WORD_REASON, _REPEATED_NUMBER_REASON])
        reason_indices = np.where(term_ids == documents.UNKNOWN_TERM_ID, 0, 1)
        scores = {
            "surprisal": pa.array(surprisal, mask=~is_scored),
            "probability": pa.array(2**-surprisal, mask=~has_probability),
            "unscored": reasons.take(pa.array(reason_indices, mask=is_scored)),
        }
        return pa.table(scores).filter(word_mask)

    def _get_term_ids(self, block: SentenceBlock) -> NDArray[np.int32]:
        return documents.get_term_ids(
            block, lambda term: self.term_to_id.get(term, documents.UNKNOWN_TERM_ID), self.language
        )

    def _compute_surprisal(self, block: SentenceBlock, term_ids: NDArray[np.int32]) -> Matrix:
        """Return the surprisal of each word of `block` whose term ID is not negative.

        With `context`, a document also contains the words of the neighboring sentences.
        """
        sides = ("before", "after") if self.settings.context else ()
        neighbors = [documents.build_neighbor_block(block, side, self.language) for side in sides]
        all_term_ids = np.concatenate([term_ids, *map(self._get_term_ids, neighbors)])
        in_vocabulary = all_term_ids >= 0
        document_indices = np.concatenate(
            [source.get_sentence_indices() for source in (block, *neighbors)]
        )[in_vocabulary]

        # Only the terms that occur here are passed on, renumbered from 0.
        used_term_ids, local_ids = np.unique(all_term_ids[in_vocabulary], return_inverse=True)
        counts = self.model.counts[used_term_ids]
        document_term_matrix = documents.build_document_term_matrix(
            document_indices, local_ids, (len(block.sentences), len(used_term_ids))
        )
        theta = lda.infer_topic_distributions(
            document_term_matrix, counts, self.topic_totals, self.scoring_context.threads or 1
        )
        beta = counts / self.topic_totals
        document_lengths = np.bincount(document_indices)

        # The block's words precede those of its neighbors, which are not scored.
        scored_count = (term_ids >= 0).sum()
        document_indices = document_indices[:scored_count]
        local_ids = local_ids[:scored_count]
        if self.settings.formula == "mixture":
            return compute_mixture_surprisal(theta, beta, document_indices, local_ids)
        term_counts = document_term_matrix[document_indices, local_ids]
        term_fractions = term_counts / document_lengths[document_indices]
        return compute_paper_surprisal(term_fractions, theta, beta, document_indices, local_ids)
