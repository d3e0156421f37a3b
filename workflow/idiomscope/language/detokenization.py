"""Rebuilding the text of a sentence from a corpus's tokens."""

from collections.abc import Sequence
from itertools import pairwise

from idiomscope.language.offsets import TextWithSpans, detokenize_text, normalize_text
from idiomscope.language.words import UNSPACED_SCRIPT_PATTERN, tokenize_words

_QUOTATION_MARK = '"'


def join_tokens(tokens: Sequence[str], language: str) -> TextWithSpans:
    """Return the normalized text of `tokens`, and the span of each.

    If any token ends in a space, the tokens give the spacing. Otherwise it is inferred.
    """
    has_spacing = any(token.endswith(" ") for token in tokens)
    separators = [""] * len(tokens) if has_spacing else _infer_separators(tokens, language)
    text = ""
    spans = []
    for separator, token in zip(separators, tokens, strict=True):
        text += separator
        spans.append((len(text), len(text) + len(token.rstrip())))
        text += token
    if not has_spacing:
        text, spans = detokenize_text(text, spans)
    return normalize_text(text, spans)


def _infer_separators(tokens: Sequence[str], language: str) -> list[str]:
    """Return the separator before each token: a space, or nothing."""
    has_paired_quotes = tokens.count(_QUOTATION_MARK) % 2 == 0
    is_in_quotes = False
    separators = [""]
    for previous_token, token in pairwise(tokens):
        if has_paired_quotes and previous_token == _QUOTATION_MARK:
            is_in_quotes = not is_in_quotes
        is_attached = (
            (is_in_quotes and _QUOTATION_MARK in (previous_token, token))
            or UNSPACED_SCRIPT_PATTERN.search(previous_token[-1:] + token[:1])
            or _is_elided(previous_token, language)
        )
        separators.append("" if is_attached else " ")
    return separators


def _is_elided(token: str, language: str) -> bool:
    """Return whether `token` ends in an apostrophe that separates it from the next word: "l'"."""
    return token.endswith(("'", "’")) and len(tokenize_words(f"{token}a", language)) == 2
