"""Training a topic model on a stored corpus, with each sentence as one document."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from tqdm import tqdm

from idiomscope.corpora.sampling import hash_to_uniform
from idiomscope.corpora.schemas import iter_sentence_blocks
from idiomscope.errors import UserError
from idiomscope.models.scorer import ScoringContext
from idiomscope.models.topics import TopicTrainingMetadata, TopicTrainingSettings, lda
from idiomscope.models.topics.documents import build_document_term_matrix, get_term_ids
from idiomscope.models.topics.serialization import TopicModel
from idiomscope.storage.paths import CorpusFiles, ModelFiles


def train(
    outputs: ModelFiles,
    settings: TopicTrainingSettings,
    corpora: list[CorpusFiles],
    context: ScoringContext,
) -> TopicTrainingMetadata:
    """Fit and save a topic model, and return the size of its training data."""
    documents, terms, fingerprints = load_training_documents(corpora[0], settings)
    with tqdm(total=settings.passes, desc="training topics", unit=" passes", delay=1) as progress:
        pseudo_counts = lda.fit_lda(documents, settings, context.threads or 1, progress.update)
    TopicModel(terms, pseudo_counts, np.unique(fingerprints)).save(outputs)
    return {
        "sentences": documents.shape[0],
        "words": int(documents.data.sum(dtype=np.float64)),
        "terms": len(terms),
    }


def load_training_documents(
    corpus: CorpusFiles, settings: TopicTrainingSettings
) -> tuple[csr_array, list[str], NDArray[np.uint64]]:
    """Load the sentences that have words and are not held out.

    Returns:
        Their document-term matrix, the term of each column, and the fingerprint of each row.
    """
    language = corpus.metadata["language"]
    term_to_id: dict[str, int] = {}
    matrices = []
    fingerprints = []

    def get_or_add_term_id(term: str) -> int:
        return term_to_id.setdefault(term, len(term_to_id))

    for full_block in iter_sentence_blocks(corpus):
        sentences = full_block.sentences
        uniforms = hash_to_uniform(sentences["fingerprint"].to_numpy(), "holdout", settings.seed)
        train_mask = (uniforms >= settings.holdout) & (sentences["words"].to_numpy() > 0)
        block = full_block.filter_sentences(train_mask)
        if not len(block.words):
            continue
        term_ids = get_term_ids(block, get_or_add_term_id, language)
        is_term = term_ids >= 0
        document_indices = block.get_sentence_indices()[is_term]
        shape = (len(block.sentences), len(term_to_id))
        matrices.append(build_document_term_matrix(document_indices, term_ids[is_term], shape))
        fingerprints.append(block.sentences["fingerprint"].to_numpy())
    if not matrices:
        raise UserError(
            f"Corpus `{corpus.name}` has no sentence left to train a topic model on, with `holdout:"
            f" {settings.holdout:g}`. Lower `holdout` or use a larger corpus."
        )
    # The vocabulary has grown since the earlier blocks were counted.
    for matrix in matrices:
        matrix.resize((matrix.shape[0], len(term_to_id)))
    return vstack(matrices, format="csr"), list(term_to_id), np.concatenate(fingerprints)
