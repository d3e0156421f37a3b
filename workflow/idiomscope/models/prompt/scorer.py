"""Predicting each use's label from the probabilities of the answers to its prompts."""

import json
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.corpora.uses import Use
from idiomscope.labels import DECISION_THRESHOLD, IDIOMATIC, LITERAL
from idiomscope.models.classifier.uses import iter_block_uses
from idiomscope.models.inference.requests import OutputType, TokenRequest
from idiomscope.models.inference.session import InferenceSession
from idiomscope.models.prompt import ANSWER_LABELS, SURPRISAL_COLUMNS, Prompt, PromptScorerMetadata
from idiomscope.models.prompt.encoding import EncodedPrompt, PromptEncoder
from idiomscope.models.prompt.probabilities import compute_p_idiomatic
from idiomscope.models.prompt.shots import PLACEHOLDER_QUESTION, Question, ShotSelector
from idiomscope.models.prompt.training import read_candidates
from idiomscope.models.scorer import BaseScorer, ScoringContext
from idiomscope.storage.tables import read_table

# The prompts of a chunk are sorted into batches together. This limits their memory.
_MAX_CHUNK_TOKENS = 2**24
# The shots are computed again for each block, so a block should have many uses.
_MIN_BLOCK_WORDS = 8192


class Scorer(BaseScorer):
    """Asks a causal model about each use, with every template and order of the answers."""

    def __init__(self, model: Prompt, context: ScoringContext) -> None:
        self.context = context
        self.session = InferenceSession(model, context)
        self.encoder = PromptEncoder(model, self.session.checkpoint_config, self.session.tokenizer)
        candidates = read_candidates(context.trained) if context.trained else []
        self.shot_selector = ShotSelector(model, candidates)

    def get_preferred_block_size(self) -> int:
        return _MIN_BLOCK_WORDS

    def classify_occurrences(self, block: SentenceBlock, targets: pa.Table) -> pa.Table:
        assert self.context.corpus
        uses = dict(iter_block_uses(block, self._occurrences, targets))
        language = self.context.corpus.metadata["language"]
        predictions = self.predict_labels(list(uses.values()), language)
        return predictions.append_column("occurrence", pa.array(list(uses), pa.int32()))

    @cached_property
    def _occurrences(self) -> pa.Table:
        assert self.context.corpus
        return read_table(self.context.corpus.occurrences)

    def predict_labels(self, uses: Sequence[Use], language: str) -> pa.Table:
        """Return a row for each of `uses`, which is null if a prompt exceeds the model's length.

        `p_idiomatic` is the mean over the variants of the idiomatic answer's share of the
        probability of both answers.
        """
        surprisals = self.compute_surprisals(uses, language)
        p_idiomatic = compute_p_idiomatic(surprisals).mean(axis=1)
        null_mask = np.isnan(p_idiomatic)
        labels = np.where(p_idiomatic >= DECISION_THRESHOLD, IDIOMATIC, LITERAL)
        columns = {
            "p_idiomatic": pa.array(p_idiomatic, mask=null_mask),
            "p_literal": pa.array(1 - p_idiomatic, mask=null_mask),
            "predicted": pa.array(labels, pa.string(), mask=null_mask),
        }
        for index, name in enumerate(SURPRISAL_COLUMNS):
            rows = surprisals[:, :, index].tolist()
            columns[name] = pa.array(rows, pa.list_(pa.float64()), mask=null_mask)
        return pa.table(columns)

    def compute_surprisals(self, uses: Sequence[Use], language: str) -> NDArray[np.float64]:
        """Return each answer's surprisal in bits, with shape (use, variant, label).

        A use has only NaN if any of its prompts exceeds the model's length, because a mean over the
        shorter templates would not be comparable with the other uses' means.
        """
        shape = (len(self.encoder.variants), len(ANSWER_LABELS))
        surprisals = np.full((len(uses), *shape), np.nan)
        max_length = self.session.checkpoint_config.max_length
        chunk: dict[int, list[EncodedPrompt]] = {}
        token_count = 0
        for index, use in enumerate(uses):
            question = Question.from_use(use)
            shots = self.shot_selector.select_shots(question, language)
            prompts = self.encoder.encode_prompts(question, shots)
            if all(prompt.input_length <= max_length for prompt in prompts):
                chunk[index] = prompts
                token_count += sum(len(ids) for prompt in prompts for ids in prompt.sequences)
            if chunk and (token_count >= _MAX_CHUNK_TOKENS or index == len(uses) - 1):
                chunk_prompts = [prompt for prompts in chunk.values() for prompt in prompts]
                word_count = sum(len(uses[row].targets) for row in chunk)
                totals = self._score_answers(chunk_prompts, word_count)
                surprisals[list(chunk)] = totals.reshape(-1, *shape)
                chunk = {}
                token_count = 0
        return surprisals

    def _score_answers(
        self, prompts: Sequence[EncodedPrompt], word_count: int
    ) -> NDArray[np.float64]:
        """Return the total surprisal of each prompt's answers, reporting `word_count` words."""
        requests: list[TokenRequest] = []
        answer_offsets = []
        for sequences, answer_start in prompts:
            for token_ids in sequences:
                input_ids = token_ids.tobytes()
                answer_offsets.append(len(requests))
                requests += [
                    TokenRequest(input_ids, position - 1, int(token_ids[position]))
                    for position in range(answer_start, len(token_ids))
                ]
        words_per_request = word_count / len(requests)
        outputs = self.session.engine.score_tokens(
            requests,
            OutputType.SCORE,
            lambda count: self.context.on_progress(count * words_per_request),
        )
        return np.add.reduceat(outputs["surprisal"].astype(np.float64), answer_offsets)

    def get_metadata(self) -> PromptScorerMetadata:
        shots = self.shot_selector.default_shots
        prompts = self.encoder.format_prompts(PLACEHOLDER_QUESTION, shots)
        prefix = ""
        if not self.encoder.is_chat:
            tokenizer = self.session.tokenizer
            prefix = "".join(map(tokenizer.convert_id_to_token, tokenizer.prefix_ids))
        return {
            **self.session.get_metadata(),
            "prompts": json.dumps([prefix + prompt for prompt in prompts], ensure_ascii=False),
            "prompt_format": "chat" if self.encoder.is_chat else "plain",
        }
