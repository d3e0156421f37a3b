"""Text normalization that keeps character spans aligned with their words.

Each public function takes a text and spans in it, and returns the new text and the adjusted spans.
"""

import html
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence

import regex

type Span = tuple[int, int]  # Character offsets: the start, and the end, which is exclusive.
type TextWithSpans = tuple[str, list[Span]]

_INVISIBLE_PATTERN = regex.compile(r"[\u00ad\u200b\u2060\ufeff\x00-\x08\x0e-\x1b]+")
_WHITESPACE_REGEX = r"[\s\x1c-\x1f]"
# Whitespace that is leading, repeated, other than U+0020, or trailing.
_IRREGULAR_WHITESPACE_PATTERN = regex.compile(
    rf"^{_WHITESPACE_REGEX}+|{_WHITESPACE_REGEX}{{2,}}"
    rf"|(?! ){_WHITESPACE_REGEX}|{_WHITESPACE_REGEX}$"
)
_GRAPHEME_PATTERN = regex.compile(r"\X")
_HTML_MARKUP_PATTERN = regex.compile(r"</?[a-zA-Z][^<>]*>|&#?\w+;")
_HTML_BREAK_PATTERN = regex.compile(r"</?(?:p|br|div|li)\b", regex.IGNORECASE)
_TOKENIZER_SPACE_PATTERN = regex.compile(
    r" (?=[,.;:!?%)\]}’”…](?!\w))"  # Before closing punctuation.
    r"| (?=n['’]t\b|['’](?:s|d|m|re|ve|ll)\b)"  # Before a contraction.
    r"|(?<=[(\[{‘“£$]) ",  # After opening punctuation or a currency sign.
    regex.IGNORECASE,
)
_COMPOUND_SPACE_PATTERN = regex.compile(r"(?<=[\w'’]) (?=[-/] \w)|(?<=[\w'’] [-/]) (?=\w)")
_COMPOUND_PATTERN = regex.compile(r"\p{L}-\p{L}")


def substitute_with_spans(
    text: str,
    spans: Sequence[Span],
    pattern: regex.Pattern[str],
    get_replacement: Callable[[regex.Match[str]], str],
) -> TextWithSpans:
    """Apply `pattern.sub`. A span that starts or ends inside a match grows to include it."""
    if not spans:
        return pattern.sub(get_replacement, text), []
    match_starts = []
    match_ends = []
    shifts = [0]  # shifts[i] is the change in length from the first i replacements.
    segments = []
    position = 0
    for match in pattern.finditer(text):
        replacement = get_replacement(match)
        segments += [text[position : match.start()], replacement]
        position = match.end()
        match_starts.append(match.start())
        match_ends.append(match.end())
        shifts.append(shifts[-1] + len(replacement) - len(match[0]))
    segments.append(text[position:])

    def shift_span(start: int, end: int) -> Span:
        matches_before_start = bisect_right(match_ends, start)
        matches_before_end = bisect_left(match_starts, end)
        if matches_before_start < len(match_starts):
            start = min(start, match_starts[matches_before_start])
        if matches_before_end:
            end = max(end, match_ends[matches_before_end - 1])
        return start + shifts[matches_before_start], end + shifts[matches_before_end]

    return "".join(segments), [shift_span(start, end) for start, end in spans]


def normalize_text(text: str, spans: Sequence[Span] = ()) -> TextWithSpans:
    """Convert to one line in NFC, with single spaces and no invisible characters."""
    spans = list(spans)
    if not text.isprintable() or "  " in text or text != text.strip():
        text, spans = substitute_with_spans(text, spans, _INVISIBLE_PATTERN, lambda _: "")
        text, spans = substitute_with_spans(
            text, spans, _IRREGULAR_WHITESPACE_PATTERN, _replace_whitespace
        )
    if not unicodedata.is_normalized("NFC", text):
        text, spans = substitute_with_spans(
            text, spans, _GRAPHEME_PATTERN, lambda match: unicodedata.normalize("NFC", match[0])
        )
    return text, spans


def _replace_whitespace(match: regex.Match[str]) -> str:
    is_internal = match.start() > 0 and match.end() < len(match.string)
    return " " if is_internal else ""


def strip_html(text: str, spans: Sequence[Span] = ()) -> TextWithSpans:
    """Remove HTML tags and decode entities. A tag that breaks the line becomes a space."""
    return substitute_with_spans(text, spans, _HTML_MARKUP_PATTERN, _replace_html_markup)


def _replace_html_markup(match: regex.Match[str]) -> str:
    if match[0].startswith("&"):
        return html.unescape(match[0])
    return " " if _HTML_BREAK_PATTERN.match(match[0]) else ""


def detokenize_text(text: str, spans: Sequence[Span] = ()) -> TextWithSpans:
    """Remove the spaces that a tokenizer inserted (`did n't`), which models were not trained on."""
    return substitute_with_spans(text, spans, _TOKENIZER_SPACE_PATTERN, lambda _: "")


def join_split_compounds(text: str, spans: Sequence[Span] = ()) -> TextWithSpans:
    """Rejoin the compounds that a tokenizer split: `long - term` becomes `long-term`.

    A text that also has an unsplit compound is unchanged, because its spaced hyphens are dashes.
    """
    if _COMPOUND_PATTERN.search(text):
        return text, list(spans)
    return substitute_with_spans(text, spans, _COMPOUND_SPACE_PATTERN, lambda _: "")
