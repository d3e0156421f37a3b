r"""Span markup, which puts target words in double brackets: She [[spilled]] the [[beans]].

`\[`, `\]` and `\\` stand for a literal bracket or backslash. Any other backslash, and a single
bracket, needs no escape. rendering/html/scripts/csv_export.js writes the same markup.
"""

import re
from collections.abc import Iterable
from itertools import accumulate

from idiomscope.language.offsets import Span, TextWithSpans, normalize_text

# An escape sequence, an opening delimiter or a closing one. In "[[[", the first bracket is text.
_MARKUP_TOKEN_PATTERN = re.compile(r"(\\[\\\[\]]|\[\[(?!\[)|\]\])")
_NEEDS_ESCAPE_PATTERN = re.compile(r"\\|\[\[|\]\]")
_SPECIAL_CHARACTER_PATTERN = re.compile(r"[\\\[\]]")
# <idiom> marks the row's expression. <idiom2> and so on mark others in the same sentence.
_IDIOM_TAG_PATTERN = re.compile(r"</?idiom\d*>", re.IGNORECASE)
_TARGET_TAG_PATTERN = re.compile(r"(</?idiom>)", re.IGNORECASE)


def parse_span_markup(sentence: str) -> TextWithSpans | None:
    """Return the normalized text and its marked spans, or None if the brackets are unbalanced."""
    normalized, _ = normalize_text(sentence)
    segments = [""]  # Alternately unmarked and marked.
    for index, token in enumerate(_MARKUP_TOKEN_PATTERN.split(normalized)):
        if index % 2 == 0:
            segments[-1] += token
        elif token.startswith("\\"):
            segments[-1] += token[1]
        elif token == ("[[" if len(segments) % 2 else "]]"):
            segments.append("")
        else:
            return None
    if len(segments) % 2 == 0:
        return None
    return _join_segments(segments)


def format_span_markup(text: str, spans: Iterable[Span]) -> str:
    """Return `text` with each span in double brackets, so that `parse_span_markup` restores both.

    A span that overlaps an earlier one is skipped.
    """
    parts = []
    position = 0
    for start, end in sorted(spans):
        if start >= position:
            parts.append(_escape_unmarked_text(text[position:start]))
            parts.append(f"[[{_escape_text(text[start:end])}]]")
            position = end
    parts.append(_escape_unmarked_text(text[position:]))
    return "".join(parts)


def convert_idiom_tags(sentence: str) -> str | None:
    """Return `sentence` with span markup for its `<idiom>` tags, or None if they are unbalanced.

    In a sentence with these tags, brackets are text.
    """
    parts = _TARGET_TAG_PATTERN.split(sentence)
    tags = [tag.lower() for tag in parts[1::2]]
    if not tags:
        return remove_idiom_tags(sentence)
    if tags != ["<idiom>", "</idiom>"] * (len(tags) // 2):
        return None
    return format_span_markup(*_join_segments(list(map(remove_idiom_tags, parts[::2]))))


def remove_idiom_tags(text: str) -> str:
    """Return `text` without its tags `<idiom>`, `<idiom2>` and so on."""
    return _IDIOM_TAG_PATTERN.sub("", text)


def _join_segments(segments: list[str]) -> TextWithSpans:
    """Return the normalized text of alternately unmarked and marked segments, and the spans."""
    segment_ends = list(accumulate(map(len, segments)))
    spans = list(zip(segment_ends[::2], segment_ends[1::2], strict=False))
    return normalize_text("".join(segments), spans)


def _escape_unmarked_text(text: str) -> str:
    """Escape `text` only if it could be misread, so that "[sic]" stays legible."""
    return _escape_text(text) if _NEEDS_ESCAPE_PATTERN.search(text) else text


def _escape_text(text: str) -> str:
    return _SPECIAL_CHARACTER_PATTERN.sub(r"\\\g<0>", text)
