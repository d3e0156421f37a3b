"""Tokenizing a block of sentences into words that agree with the corpus's annotated spans.

For speed, a span is handled as a key: one integer that packs the sentence's row in the block, the
start and the end. Keys sort in reading order.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from idiomscope.corpora.uses import SentenceKey, Use
from idiomscope.language.offsets import Span
from idiomscope.language.words import tokenize_batch, tokenize_with_fixed_spans

type SentenceUses = list[Use]  # the uses that share one sentence
type AnnotatedSpans = Mapping[SentenceKey, set[Span]]
type _SpanKeys = NDArray[np.int64]

_OFFSET_BITS = 20  # enough for `limits.MAX_ROW_CHARACTERS`
_OFFSET_MASK = 2**_OFFSET_BITS - 1
_ROW_SHIFT = 2 * _OFFSET_BITS


def build_word_table(
    block: Sequence[SentenceUses], annotated_spans: AnnotatedSpans, language: str
) -> pa.Table:
    """Return the words of `block`, in the columns of WORDS but with `row` in place of `sentence`.

    `pos` and `lemma` are absent if no use has any.
    """
    target_keys = _pack_spans(
        (row, span) for row, uses in enumerate(block) for use in uses for span in use.targets
    )
    annotated_keys = target_keys
    if annotated_spans:
        non_target_keys = _pack_spans(
            (row, span)
            for row, uses in enumerate(block)
            for span in annotated_spans.get(uses[0].sentence_key, ())
        )
        annotated_keys = np.append(target_keys, non_target_keys)
    unsplit_keys = _pack_spans(
        (row, span) for row, uses in enumerate(block) for span in uses[0].unsplit_spans
    )
    texts = [uses[0].text for uses in block]
    words = _tokenize_sentences(texts, np.append(annotated_keys, unsplit_keys), language)

    word_keys = _pack_word_spans(words)
    is_target = _compute_membership_mask(word_keys, target_keys)
    is_annotated = _compute_membership_mask(word_keys, annotated_keys)
    words = words.append_column("is_target", pa.array(is_target))
    words = words.append_column("is_annotated", pa.array(is_annotated))
    words = _append_annotations(words, "pos", block, "tags")
    return _append_annotations(words, "lemma", block, "lemmas")


def _tokenize_sentences(texts: list[str], fixed_keys: _SpanKeys, language: str) -> pa.Table:
    """Return the words of `texts`, with each span of `fixed_keys` as one word."""
    words = tokenize_batch(texts, language)
    is_word = _compute_membership_mask(fixed_keys, _pack_word_spans(words))
    if is_word.all():
        return words
    # Only the few sentences in which a fixed span is not already a word are tokenized again.
    fixed_rows = fixed_keys >> _ROW_SHIFT
    mismatched_rows = fixed_rows[~is_word]
    spans_by_row = defaultdict(list)
    for key in fixed_keys[np.isin(fixed_rows, mismatched_rows)].tolist():
        row, span = _unpack_span(key)
        spans_by_row[row].append(span)
    retokenized_words = [
        {"row": row, "start": start, "end": end, "word": texts[row][start:end]}
        for row, spans in spans_by_row.items()
        for start, end in tokenize_with_fixed_spans(texts[row], language, spans)
    ]
    kept_words = words.filter(~np.isin(words["row"].to_numpy(), mismatched_rows))
    words = pa.concat_tables([kept_words, pa.Table.from_pylist(retokenized_words, words.schema)])
    return words.take(np.argsort(_pack_word_spans(words)))


def _append_annotations(
    words: pa.Table, column: str, block: Sequence[SentenceUses], field: Literal["tags", "lemmas"]
) -> pa.Table:
    """Append the values in `field` of the uses as `column`, matched to words by start offset."""
    values_by_key = {
        _pack_span(row, start, 0): value
        for row, uses in enumerate(block)
        for use in uses
        for (start, _), value in getattr(use, field)
    }
    if not values_by_key:
        return words
    start_keys = _pack_word_spans(words) & ~_OFFSET_MASK
    values = map(values_by_key.get, start_keys.tolist())
    return words.append_column(column, pa.array(values, pa.string()))


def _pack_span[T: (int, _SpanKeys)](row: T, start: T, end: T) -> T:
    return (row << _ROW_SHIFT) | (start << _OFFSET_BITS) | end


def _unpack_span(key: int) -> tuple[int, Span]:
    start = (key >> _OFFSET_BITS) & _OFFSET_MASK
    return key >> _ROW_SHIFT, (start, key & _OFFSET_MASK)


def _pack_spans(spans: Iterable[tuple[int, Span]]) -> _SpanKeys:
    return np.array([_pack_span(row, start, end) for row, (start, end) in spans], np.int64)


def _pack_word_spans(words: pa.Table) -> _SpanKeys:
    rows: _SpanKeys = words["row"].to_numpy()
    starts: _SpanKeys = words["start"].to_numpy()
    ends: _SpanKeys = words["end"].to_numpy()
    return _pack_span(rows, starts, ends)


def _compute_membership_mask(keys: _SpanKeys, members: _SpanKeys) -> NDArray[np.bool_]:
    """Return `np.isin(keys, members)`, which would hash them although they are almost sorted."""
    sentinel = np.iinfo(np.int64).max  # keeps each search result within the array
    sorted_members = np.sort(np.append(members, sentinel), kind="stable")
    mask: NDArray[np.bool_] = sorted_members[np.searchsorted(sorted_members, keys)] == keys
    return mask
