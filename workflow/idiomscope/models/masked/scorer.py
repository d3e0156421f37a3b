"""Demasking (Liu and Lareau 2024): a word's probability when it is masked in its sentence."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from idiomscope.models.inference.alignment import TokenizedWord
from idiomscope.models.inference.requests import ModelOutputs, OutputType, TokenIds, TokenRequest
from idiomscope.models.inference.scorer import ExpressionScores, NeuralScorer, RequestGroups
from idiomscope.models.inference.session import InferenceSession
from idiomscope.models.inference.tokenizer import Encoding
from idiomscope.models.masked import Masked
from idiomscope.models.scorer import ScoringContext


def get_masked_token_range(token_range: range, token_index: int, masking: str) -> range:
    """Return the tokens of a word that are masked while the one at `token_index` is scored."""
    if masking == "word":
        return token_range
    if masking == "piece":
        return range(token_index, token_index + 1)
    return range(token_index, token_range.stop)  # left to right (Kauf and Ivanova 2023)


class Scorer(NeuralScorer):
    """Scores each token of a word with one forward pass, in which that token is masked."""

    def __init__(self, model: Masked, context: ScoringContext) -> None:
        super().__init__(InferenceSession(model, context))
        assert self.tokenizer.mask_token_id is not None  # the session has validated it
        self.masking = model.masking
        self.mask_token_id = self.tokenizer.mask_token_id
        self.prefix_ids = self.tokenizer.prefix_ids
        self.suffix_ids = self.tokenizer.suffix_ids
        self.max_content_length = self.max_length - len(self.prefix_ids) - len(self.suffix_ids)
        self._get_window_ids = lru_cache(maxsize=4)(self._build_window_ids)

    def is_windowed(self, word: TokenizedWord) -> bool:
        return len(word.encoding.ids) > self.max_content_length

    def build_requests(
        self, word: TokenizedWord, also_masked: Sequence[int] = ()
    ) -> list[TokenRequest]:
        """Return a request for each token. The tokens at `also_masked` are masked in all."""
        masks = (
            [*get_masked_token_range(word.token_range, token_index, self.masking), *also_masked]
            for token_index in word.token_range
        )
        return self._build_masked_requests(word, masks)

    def build_unmasked_requests(self, word: TokenizedWord) -> list[TokenRequest]:
        return self._build_masked_requests(word, [() for _ in word.token_range])

    def build_layer_mean_requests(self, word: TokenizedWord) -> RequestGroups:
        """Return the requests for the visible word's tokens, and for its masked first token."""
        return [self.build_unmasked_requests(word), self.build_requests(word)[:1]]

    def _build_masked_requests(
        self, word: TokenizedWord, masks: Iterable[Sequence[int]]
    ) -> list[TokenRequest]:
        """Return a request for each token, given the token indices to mask for each.

        Token IDs are replaced, not text, so masking does not change the tokenization. A text that
        is too long is truncated to a window that is centered on the word.
        """
        token_ids = word.encoding.id_list
        center = (word.token_range.start + word.token_range.stop) // 2
        last_start = len(token_ids) - self.max_content_length
        window_start = max(0, min(center - self.max_content_length // 2, last_start))
        window_end = window_start + self.max_content_length
        window_ids = self._get_window_ids(word.encoding, window_start)
        position_shift = len(self.prefix_ids) - window_start
        requests = []
        for token_index, masked_indices in zip(word.token_range, masks, strict=True):
            input_ids = window_ids.copy()
            for masked_index in masked_indices:
                if window_start <= masked_index < window_end:
                    input_ids[masked_index + position_shift] = self.mask_token_id
            position = token_index + position_shift
            requests.append(TokenRequest(input_ids.tobytes(), position, token_ids[token_index]))
        return requests

    def _build_window_ids(self, encoding: Encoding, window_start: int) -> TokenIds:
        content_ids = encoding.ids[window_start : window_start + self.max_content_length]
        return np.concatenate([self.prefix_ids, content_ids, self.suffix_ids])

    def score_occurrences(
        self, occurrences: Sequence[Sequence[TokenizedWord]]
    ) -> list[ExpressionScores]:
        """Score each word twice: with the expression's other words visible, and masked too."""
        request_groups = []
        for words in occurrences:
            for word in words:
                # Words that share a token are the same object, so they do not mask each other.
                other_indices = [
                    index for other in words if other is not word for index in other.token_range
                ]
                request_groups.append(self.build_requests(word))
                request_groups.append(self.build_requests(word, other_indices))
        word_count = sum(map(len, occurrences))
        outputs = self.run_requests(request_groups, OutputType.SCORE_AND_STATE, word_count)
        rows = []
        start = 0
        for words in occurrences:
            end = start + 2 * len(words)
            visible_outputs = outputs[start:end:2]
            masked_outputs = outputs[start + 1 : end : 2]
            rows.append(_compute_expression_scores(words, visible_outputs, masked_outputs))
            start = end
        return rows


def _compute_expression_scores(
    words: Sequence[TokenizedWord],
    visible_outputs: Sequence[ModelOutputs],
    masked_outputs: Sequence[ModelOutputs],
) -> ExpressionScores:
    """Return one occurrence's scores, each of which is a mean over its words.

    Args:
        words: The words of the occurrence.
        visible_outputs: Each word's outputs while the other words are visible.
        masked_outputs: Each word's outputs while the other words are masked too.
    """
    masked_surprisal = _compute_mean_surprisal(words, masked_outputs)
    masked_first_tokens = _select_first_tokens(masked_outputs)
    scores: ExpressionScores = {
        "hidden_surprisal": masked_surprisal,
        "state": masked_first_tokens["hidden_state"].mean(axis=0),
    }
    has_other_words = len(words) > words[0].shared_by
    if has_other_words:
        visible_first_tokens = _select_first_tokens(visible_outputs)
        entropy_differences = masked_first_tokens["entropy"] - visible_first_tokens["entropy"]
        scores["cohesion"] = masked_surprisal - _compute_mean_surprisal(words, visible_outputs)
        scores["entropy_fall"] = float(np.mean(entropy_differences))
        scores["shift"] = _compute_mean_cosine_distance(
            visible_first_tokens["hidden_state"], masked_first_tokens["hidden_state"]
        )
    return scores


def _compute_mean_surprisal(
    words: Sequence[TokenizedWord], outputs_by_word: Sequence[ModelOutputs]
) -> float:
    weights = [1 / word.shared_by / len(words) for word in words]
    return float(np.dot([outputs["surprisal"].sum() for outputs in outputs_by_word], weights))


def _select_first_tokens(outputs_by_word: Sequence[ModelOutputs]) -> ModelOutputs:
    return np.concatenate([outputs[:1] for outputs in outputs_by_word])


def _compute_mean_cosine_distance(
    first_states: NDArray[np.float32], second_states: NDArray[np.float32]
) -> float:
    norms = np.linalg.norm(first_states, axis=1) * np.linalg.norm(second_states, axis=1)
    return float(np.mean(1 - np.vecdot(first_states, second_states) / norms))
