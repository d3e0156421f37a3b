"""Prediction of each use's label with a trained classifier."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import batched
from typing import cast

import pyarrow as pa

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.corpora.uses import Use
from idiomscope.models.classifier import Classifier, ClassifierScorerMetadata
from idiomscope.models.classifier.features import USES_PER_CHUNK, FeatureExtractor
from idiomscope.models.classifier.serialization import FittedClassifier
from idiomscope.models.classifier.uses import compute_example_key, iter_block_uses
from idiomscope.models.schemas import PREDICTIONS_SCHEMA
from idiomscope.models.scorer import BaseScorer, ScoringContext
from idiomscope.storage.paths import ModelFiles
from idiomscope.storage.tables import cast_to_schema, read_table


class Scorer(BaseScorer):
    """Labels uses with the model's trained classifier, or with a bundled one if it has none."""

    def __init__(self, model: Classifier, context: ScoringContext) -> None:
        self.corpus = context.corpus
        self.classifier = FittedClassifier.load(
            context.trained or ModelFiles.from_directory(model.bundled_classifier.directory)
        )
        self.feature_extractor = FeatureExtractor(model, context, self.classifier.adapters)
        self.prediction_counts = Counter[str]()

    def predict_labels(self, uses: Sequence[Use], language: str) -> pa.Table:
        """Return a row of `PREDICTIONS_SCHEMA`, without `occurrence`, for each of `uses`.

        A use that cannot be classified has a null label and null probabilities.
        """
        keys = [compute_example_key(use, language) for use in uses]
        predictions = self.classifier.predict(self.feature_extractor.extract_features(uses), keys)
        self.prediction_counts.update(
            uses_seen=sum(predictions["use_seen"].to_pylist()),
            undecided=predictions["predicted"].null_count,
        )
        return predictions

    def classify_occurrences(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        assert self.corpus
        language = self.corpus.metadata["language"]
        numbered_uses = iter_block_uses(block, self._occurrences, targets)
        tables = [PREDICTIONS_SCHEMA.empty_table()]
        for chunk in batched(numbered_uses, USES_PER_CHUNK, strict=False):
            occurrence_ids, uses = zip(*chunk, strict=True)
            predictions = self.predict_labels(uses, language)
            predictions = predictions.append_column("occurrence", pa.array(occurrence_ids))
            tables.append(cast_to_schema(predictions, PREDICTIONS_SCHEMA))
        return pa.concat_tables(tables)

    @cached_property
    def _occurrences(self) -> pa.Table:
        assert self.corpus
        return read_table(self.corpus.occurrences)

    def get_metadata(self) -> ClassifierScorerMetadata:
        session_metadata = self.feature_extractor.session.get_metadata()
        return cast("ClassifierScorerMetadata", {**session_metadata, **self.prediction_counts})
