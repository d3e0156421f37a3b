"""`BaseScorer`, the base class of each kind of model's `Scorer`, and the context that it gets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.models.kind import Model
from idiomscope.models.protocols import ScorerPart
from idiomscope.plugins import load_part
from idiomscope.settings import Compute
from idiomscope.storage.metadata.models import ScorerMetadata
from idiomscope.storage.paths import CheckpointFiles, CorpusFiles, ModelFiles


@dataclass(frozen=True)
class ScoringContext:
    """The files and resources of a scorer or a training run. Only a workflow job has files.

    Attributes:
        compute: The device and batch size.
        threads: The number of threads to use, or None for the default.
        checkpoint_manifest: The output of the model's `fetch` step, if it has one.
        trained: The output of the model's `train` step, if it has one.
        corpus: The corpus that is being scored.
        cache_dir: The directory of the score cache, or None to cache nothing.
        on_progress: Called with the number of words that were scored since its last call.
    """

    compute: Compute = field(default_factory=Compute)
    threads: int | None = None
    checkpoint_manifest: CheckpointFiles | None = None
    trained: ModelFiles | None = None
    corpus: CorpusFiles | None = None
    cache_dir: Path | None = None
    on_progress: Callable[[float], object] = lambda word_count: None


class BaseScorer:
    """A loaded model, which scores a corpus block by block.

    A subclass is constructed as `Scorer(model, context)`, from the model's settings and a
    `ScoringContext`. It implements the method of each scope that `Model.scopes` lists. The schemas
    of the results are in models/schemas.py; an omitted standard column is stored as null.
    """

    def words(self, block: SentenceBlock, word_mask: NDArray[np.bool_], /) -> pa.Table:
        """Score words, for the scopes `targets`, `all` and `reference`.

        Args:
            block: Consecutive sentences and all their words.
            word_mask: For each row of `block.words`, whether to score it.

        Returns:
            A row for each selected word, in order. It has `surprisal`, a column for each of
            `Model.word_scores`, and any other columns of `WORD_SCORES_SCHEMA` except `sentence`,
            `start` and `end`, which the caller adds. A word that cannot be scored has nulls, and
            the reason in `unscored`.
        """
        raise NotImplementedError

    def score_expressions(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        """Score each use as a whole, for the scope `expression`.

        Args:
            block: Consecutive sentences and all their words.
            targets: The rows of the corpus's targets table that are in these sentences.

        Returns:
            A row of `EXPRESSION_SCORES_SCHEMA` for each use that can be scored.
        """
        raise NotImplementedError

    def compute_layer_means(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        """Average each use's hidden states over its words and all layers, for the scope `layers`.

        Args:
            block: Consecutive sentences and all their words.
            targets: The rows of the corpus's targets table that are in these sentences.

        Returns:
            A row of `LAYER_MEANS_SCHEMA` for each use that can be scored.
        """
        raise NotImplementedError

    def iter_layer_states(self, block: SentenceBlock, targets: pa.Table) -> Iterator[pa.Table]:
        """Compute each use's hidden state at every layer, for the scope `states`.

        Args:
            block: Consecutive sentences and all their words.
            targets: The rows of the corpus's targets table that are in these sentences.

        Yields:
            Tables of `LAYER_STATES_SCHEMA`, each with one layer of some of the uses. A table
            becomes a row group, so that one layer can be read without the others.
        """
        raise NotImplementedError

    def classify_occurrences(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        """Predict each use's label, for the scope `labels`.

        Args:
            block: Consecutive sentences and all their words.
            targets: The rows of the corpus's targets table that are in these sentences.

        Returns:
            A row of `PREDICTIONS_SCHEMA` and `Model.prediction_array_columns` for each use.
        """
        raise NotImplementedError

    def get_preferred_block_size(self) -> int:
        """Return the minimum word count per scoring call. The caller merges smaller blocks."""
        return 0

    def get_seen_in_training_mask(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Identify the sentences that the model is known to have been trained on.

        Args:
            fingerprints: The `fingerprint` column of the corpus's sentences table.

        Returns:
            A boolean for each sentence. Their count is stored as `seen_in_training`.
        """
        return np.zeros(len(fingerprints), bool)

    def get_reference_exclusion_mask(self, fingerprints: NDArray[np.uint64]) -> NDArray[np.bool_]:
        """Identify the sentences to skip in the scope `reference`, such as training sentences.

        Args:
            fingerprints: The `fingerprint` column of the reference corpus's sentences table.

        Returns:
            A boolean for each sentence, true if it must not be scored.

        Raises:
            UserError: Every sentence would be skipped.
        """
        return np.zeros(len(fingerprints), bool)

    def get_metadata(self) -> ScorerMetadata:
        """Return the values to store with the scores. Counts are totals since construction."""
        return {}


def create_scorer(model: Model, context: ScoringContext) -> BaseScorer:
    """Load `model`, and return an instance of its kind's `Scorer`."""
    return load_part(model, "scorer", ScorerPart).Scorer(model, context)
