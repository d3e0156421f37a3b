"""Combining the outputs for tokens into the columns of `WORD_SCORES_SCHEMA`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.models.inference.alignment import Alignment, TokenizedWord
from idiomscope.models.inference.requests import TOP_K, ModelOutputs
from idiomscope.models.inference.token_formatter import TokenFormatter

type Probabilities = NDArray[np.float64]
type Columns = dict[str, pa.Array | NDArray[np.generic]]


@dataclass(frozen=True)
class WordOutputs:
    """The model's outputs for a chunk of words.

    Attributes:
        words: The words that can be scored.
        outputs: One row for each request of each word.
        offsets: The rows of `words[i]` are `outputs[offsets[i] : offsets[i + 1]]`. They begin with
            one row for each of its tokens. Any further rows are for the word's boundary.
    """

    words: Sequence[TokenizedWord]
    outputs: ModelOutputs
    offsets: NDArray[np.intp]

    @cached_property
    def token_counts(self) -> NDArray[np.intp]:
        return np.array([len(word.token_range) for word in self.words], np.intp)

    @cached_property
    def token_offsets(self) -> NDArray[np.intp]:
        """Like `offsets`, for an array that has only the rows of the words' tokens."""
        return np.cumsum([0, *self.token_counts.tolist()])

    def get_token_outputs(self, word_index: int) -> ModelOutputs:
        """Return one row for each token of one word."""
        start = self.offsets[word_index]
        return self.outputs[start : start + self.token_counts[word_index]]


def compute_score_columns(
    chunk: WordOutputs, start_probabilities: Probabilities, end_probabilities: Probabilities
) -> Columns:
    """Return the numeric columns, with one row per word.

    A word's probability is the product over its tokens, times its end probability, divided by its
    start probability (Pimentel and Meister 2024). A NaN in either means no correction. Words that
    share tokens divide their surprisal evenly.
    """
    token_starts = chunk.token_offsets[:-1]
    row_shifts = np.repeat(chunk.offsets[:-1] - token_starts, chunk.token_counts)
    token_rows = np.arange(chunk.token_offsets[-1]) + row_shifts
    token_surprisals = chunk.outputs["surprisal"][token_rows].astype(np.float64)
    token_probabilities = (2**-token_surprisals).astype(np.float32)

    start_corrections = np.nan_to_num(np.log2(start_probabilities))
    end_corrections = np.nan_to_num(np.log2(end_probabilities))
    corrections = start_corrections - end_corrections
    total_surprisals = np.add.reduceat(token_surprisals, token_starts) + corrections
    shared_by = np.array([word.shared_by for word in chunk.words], np.intp)
    surprisals = total_surprisals.clip(min=0) / shared_by
    ranks = np.maximum.reduceat(chunk.outputs["rank"][token_rows], token_starts)
    return {
        "surprisal": surprisals,
        "probability": 2**-surprisals,
        "rank": ranks,
        "rank1": ranks == 1,
        "pieces": chunk.token_counts,
        "piece_probabilities": _build_list_array(chunk.token_offsets, token_probabilities),
        "start_probability": pa.array(start_probabilities, from_pandas=True),  # NaN becomes null
        "end_probability": pa.array(end_probabilities, from_pandas=True),
        "shared_by": shared_by,
    }


class TokenColumnBuilder:
    """Builds the columns that show tokens as text, formatting each token only once."""

    def __init__(self, formatter: TokenFormatter) -> None:
        self._has_leading_space = formatter.has_leading_space
        self._format_token = cache(formatter.format_token)
        self._format_prediction = cache(formatter.format_prediction)

    def build_columns(self, chunk: WordOutputs) -> Columns:
        """Return each word's tokens, and the top-k predictions for its first token."""
        ids_by_word = [word.token_ids for word in chunk.words]
        token_texts = [
            self._format_token(token_id) for token_ids in ids_by_word for token_id in token_ids
        ]
        first_outputs = chunk.outputs[chunk.offsets[:-1]]
        top_ids_by_word = first_outputs["top_token_ids"].tolist()
        leading_spaces = [self._has_leading_space(token_ids[0]) for token_ids in ids_by_word]
        predictions = [
            self._format_prediction(token_id, after_space=has_leading_space)
            for top_ids, has_leading_space in zip(top_ids_by_word, leading_spaces, strict=True)
            for token_id in top_ids
        ]
        top_probabilities = first_outputs["top_probabilities"].ravel()
        top_k_offsets = np.arange(len(chunk.words) + 1) * TOP_K
        return {
            "piece_texts": _build_list_array(chunk.token_offsets, token_texts),
            "guesses": _build_list_array(top_k_offsets, predictions),
            "guess_probabilities": _build_list_array(top_k_offsets, top_probabilities),
        }


def insert_unscored_rows(scores: pa.Table, alignments: Sequence[Alignment]) -> pa.Table:
    """Return one row per alignment, with nulls and the reason in `unscored` where it has no tokens.

    Args:
        scores: One row for each `TokenizedWord` in `alignments`.
        alignments: The result of `WordAligner.align_words`.
    """
    reasons = [None if isinstance(word, TokenizedWord) else word.value for word in alignments]
    is_scored = np.array([reason is None for reason in reasons], bool)
    score_rows = pa.array(np.cumsum(is_scored) - 1, mask=~is_scored)
    return scores.take(score_rows).append_column("unscored", pa.array(reasons, pa.string()))


def _build_list_array(
    offsets: NDArray[np.intp], values: list[str] | NDArray[np.float32]
) -> pa.Array:
    value_type = pa.string() if isinstance(values, list) else pa.float32()
    return pa.ListArray.from_arrays(offsets.astype(np.int32), pa.array(values, value_type))
