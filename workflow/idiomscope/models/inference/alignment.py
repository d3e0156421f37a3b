"""Aligning the words of a corpus to the tokens of their sentences."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from idiomscope.corpora.schemas import SentenceBlock
from idiomscope.language.offsets import Span
from idiomscope.models.inference import NeuralModel
from idiomscope.models.inference.tokenizer import (
    Encoding,
    Tokenizer,
    UnscoredReason,
    has_alphanumeric,
)

# A causal model needs no text after the last word, but the next characters affect how that word is
# tokenized. So the text is cut at the first space that is at least this far beyond it.
_LOOKAHEAD_CHARACTERS = 12


@dataclass(slots=True)
class TokenizedWord:
    """A word and its tokens. Words that share a token are one instance, which spans them all.

    Attributes:
        encoding: The word's sentence, with the neighboring sentences if they are used.
        span: The word's character offsets in `encoding.text`.
        token_range: The indices of its tokens in `encoding`.
        shared_by: The number of words that this instance stands for.
    """

    encoding: Encoding
    span: Span
    token_range: range
    shared_by: int = 1

    @property
    def token_ids(self) -> list[int]:
        return self.encoding.id_list[self.token_range.start : self.token_range.stop]


type Alignment = TokenizedWord | UnscoredReason
type _WordLocation = tuple[Encoding, Span]


class WordAligner:
    """Finds the tokens of words, for a model whose input has at most `max_length` tokens."""

    def __init__(self, tokenizer: Tokenizer, model: NeuralModel, max_length: int) -> None:
        self.tokenizer = tokenizer
        self.model = model
        # A causal window advances by half its length, and must still contain the whole word.
        self.max_word_tokens = max_length // 2 - 2

    def align_words(self, block: SentenceBlock, words: pa.Table) -> list[Alignment]:
        """Return each word's tokens, or the reason why it cannot be scored.

        Args:
            block: The sentences that contain `words`.
            words: Rows of the corpus's words table or of its targets table.
        """
        locations = self._locate_words(block, words)
        alignments = [self._align_word(encoding, span) for encoding, span in locations]
        shared_token = UnscoredReason.SHARED_TOKEN
        sharing_rows = [row for row, word in enumerate(alignments) if word is shared_token]
        if not sharing_rows:
            return alignments
        # A group never crosses the edge of a marked span, or one side would get the other's score.
        span_column = "occurrence" if "occurrence" in words.column_names else "is_target"
        span_ids = words[span_column].to_pylist()
        for rows in _group_words_sharing_tokens(sharing_rows, locations, span_ids):
            encoding, (start, _) = locations[rows[0]]
            _, (_, end) = locations[rows[-1]]
            group_alignment = self._align_word(encoding, (start, end), shared_by=len(rows))
            for row in rows:
                alignments[row] = group_alignment
        return alignments

    def _locate_words(self, block: SentenceBlock, words: pa.Table) -> list[_WordLocation]:
        """Encode each sentence once, and return each word's encoding and its span in that text."""
        sentence_rows, text_indices = np.unique(
            SentenceBlock(block.sentences, words).get_sentence_indices(), return_inverse=True
        )
        last_word_ends = np.zeros(len(sentence_rows), np.int32)
        np.maximum.at(last_word_ends, text_indices, words["end"].to_numpy())
        sentences = block.sentences.select(["before", "text", "after"]).take(sentence_rows)
        texts = []
        sentence_offsets = []
        for before, sentence, after, last_word_end in zip(
            *sentences.to_pydict().values(), last_word_ends.tolist(), strict=True
        ):
            if not self.model.context:
                before = after = ""
            if self.model.is_causal:
                sentence = _truncate_after(sentence, last_word_end)
                after = ""
            texts.append(" ".join(filter(None, [before, sentence, after])))
            sentence_offsets.append(len(before) + 1 if before else 0)

        encodings = self.tokenizer.encode(texts)
        offsets = np.array(sentence_offsets, np.int32)[text_indices]
        starts = (words["start"].to_numpy() + offsets).tolist()
        ends = (words["end"].to_numpy() + offsets).tolist()
        return [
            (encodings[index], (start, end))
            for index, start, end in zip(text_indices.tolist(), starts, ends, strict=True)
        ]

    def _align_word(self, encoding: Encoding, span: Span, shared_by: int = 1) -> Alignment:
        token_range = self.tokenizer.get_token_range(encoding, span)
        if not isinstance(token_range, range):
            return token_range
        if len(token_range) > self.max_word_tokens:
            return UnscoredReason.TOO_LONG
        return TokenizedWord(encoding, span, token_range, shared_by)


def _truncate_after(sentence: str, last_word_end: int) -> str:
    space_offset = sentence.find(" ", last_word_end + _LOOKAHEAD_CHARACTERS)
    return sentence[:space_offset] if space_offset > 0 else sentence


def _group_words_sharing_tokens(
    rows: list[int], locations: list[_WordLocation], span_ids: list[int]
) -> list[list[int]]:
    """Split `rows` into runs of consecutive words with one span ID that shared tokens connect."""
    groups: list[list[int]] = []
    for row in rows:
        if (
            groups
            and groups[-1][-1] == row - 1
            and span_ids[row - 1] == span_ids[row]
            and _have_shared_token(locations[row - 1], locations[row])
        ):
            groups[-1].append(row)
        else:
            groups.append([row])
    return groups


def _have_shared_token(first_word: _WordLocation, second_word: _WordLocation) -> bool:
    """Return whether the second word directly follows the first, and a token overlaps both."""
    encoding, first_span = first_word
    second_encoding, second_span = second_word
    if second_encoding is not encoding or first_span[1] > second_span[0]:
        return False
    if has_alphanumeric(encoding.text[first_span[1] : second_span[0]]):
        return False
    first_tokens = encoding.find_overlapping_tokens(first_span)
    second_tokens = encoding.find_overlapping_tokens(second_span)
    return first_tokens.stop > second_tokens.start
