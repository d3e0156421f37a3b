"""The scorer of `kind: given`, which copies published scores or parses a column of answers."""

import json
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.models.given import Given, GivenPredictions, PredictionMetadata
from idiomscope.models.given.answers import ParsedAnswers, load_answers
from idiomscope.models.scorer import BaseScorer, ScoringContext
from idiomscope.storage.metadata.models import ScorerMetadata
from idiomscope.storage.tables import FLOAT64, STRING, read_table

_MAX_REPORTED_ANSWERS = 5


class Scorer(BaseScorer):
    def __init__(self, model: Given, context: ScoringContext) -> None:
        assert context.corpus
        self.model = model
        self.corpus = context.corpus
        self.targets = read_table(context.corpus.targets)

    def words(self, block: SentenceBlock, word_mask: NDArray[np.bool_]) -> pa.Table:
        # The reader stores one sentence per target, so a sentence's number is its target's row.
        targets = self.targets.take(block.words["sentence"].filter(word_mask))
        probability = targets["probability"].to_numpy()
        is_zero = probability == 0  # its surprisal would be infinite, and is stored as null
        surprisal = pa.array(-np.log2(np.where(is_zero, 1, probability)), mask=is_zero)
        return pa.table(
            {"surprisal": surprisal, "probability": probability, "rank1": targets["rank1"]}
        )

    def classify_occurrences(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        occurrence_ids = np.unique(targets["occurrence"].to_numpy())
        answers = [self._parsed.answers[index] for index in occurrence_ids]
        predictions = [self._parsed.prediction_by_answer[answer] for answer in answers]
        p_idiomatic = pa.array([prediction.p_idiomatic for prediction in predictions], FLOAT64)
        return pa.table(
            {
                "occurrence": occurrence_ids,
                "p_idiomatic": p_idiomatic,
                "p_literal": pc.subtract(1, p_idiomatic),
                "predicted": pa.array([prediction.label for prediction in predictions], STRING),
                "answer": pa.array([answer or None for answer in answers], STRING),
            }
        )

    def get_metadata(self) -> ScorerMetadata:
        if not isinstance(self.model, GivenPredictions):
            return {}
        undecided_counts = self._parsed.count_undecided_answers()
        return PredictionMetadata(
            value_type=self._parsed.value_type,
            label_codes=json.dumps(self._parsed.label_codes),
            undecided=undecided_counts.total(),
            undecided_answers=json.dumps(dict(undecided_counts.most_common(_MAX_REPORTED_ANSWERS))),
        )

    @cached_property
    def _parsed(self) -> ParsedAnswers:
        assert isinstance(self.model, GivenPredictions)
        return load_answers(self.model, self.corpus)
