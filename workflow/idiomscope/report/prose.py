"""Sentences that contain the user's text, and their conversion to HTML, Markdown and plain text.

A sentence is an ordinary string in which no printable character is markup, so a label or an
expression may contain anything. Only the `format_code` and `format_*citation` functions make
markup. They delimit it with Unicode noncharacters, which are reserved for a program's internal use.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from markupsafe import Markup, escape

from idiomscope.report.bibliography import format_in_text_citation

_CODE_START = "\ufdd0"
_CITATION_START = "\ufdd1"
_NARRATIVE_CITATION_START = "\ufdd2"
_MARKUP_END = "\ufdd3"
_MARKUP_PATTERN = re.compile(
    f"(?P<start>[{_CODE_START}{_CITATION_START}{_NARRATIVE_CITATION_START}])"
    f"(?P<content>[^{_CODE_START}-{_MARKUP_END}]*){_MARKUP_END}"
)
# What Pandoc's Markdown would parse as markup, a citation or mathematics, or would convert to
# typographic quotes, dashes and ellipses.
_MARKDOWN_SPECIAL_PATTERN = re.compile(r"[\\`*_{}\[\]<>#$@~^|&\"]|-(?=-)|\.(?=\.\.)")
# The range covers the Hebrew and Arabic scripts and their neighbors.
_QUOTED_RIGHT_TO_LEFT_PATTERN = re.compile("“([^“”]*[\u0590-\u08ff][^“”]*)”")


class _CitationFormatter(Protocol):
    def __call__(self, keys: Sequence[str], *, is_narrative: bool) -> str: ...


def format_code(code: str) -> str:
    """Return markup that displays `code`, such as a setting, in a monospaced font."""
    return f"{_CODE_START}{code}{_MARKUP_END}"


def format_citation(*keys: str) -> str:
    """Return a space and markup for `(Kauf and Ivanova 2023)`, or "" without `keys`.

    The keys are those of resources/references.bib.
    """
    if not keys:
        return ""
    return f" {_CITATION_START}{' '.join(dict.fromkeys(keys))}{_MARKUP_END}"


def format_narrative_citation(key: str) -> str:
    """Return markup for `Kauf and Ivanova (2023)`, which is a part of the sentence."""
    return f"{_NARRATIVE_CITATION_START}{key}{_MARKUP_END}"


def parse_inline_markup(trusted_text: str) -> str:
    """Convert `code` and [@key] in a caption or definition to markup.

    Never pass it text that comes from the user.
    """
    text = re.sub(r"`([^`]+)`", lambda match: format_code(match[1]), trusted_text)
    return re.sub(r" ?\[@([\w-]+)\]", lambda match: format_citation(match[1]), text)


def format_list(items: Iterable[str], max_items: int | None = None) -> str:
    """Return `a, b and c`, or `a, b and 3 more` if at least two items exceed `max_items`."""
    displayed_items = list(items)
    if max_items is not None and len(displayed_items) > max_items + 1:
        displayed_items[max_items:] = [f"{len(displayed_items) - max_items:,} more"]
    leading_items = ", ".join(displayed_items[:-1])
    return " and ".join(filter(None, [leading_items, *displayed_items[-1:]]))


def format_count(count: int, noun: str, plural: str | None = None) -> str:
    """Return `1 word` or `41,284 words`. The default `plural` is `noun` with an s."""
    if count != 1:
        noun = plural or f"{noun}s"
    return f"{int(count):,} {noun}"


def extract_citation_keys(text: str) -> list[str]:
    """Return the distinct keys that `text` cites, in order of appearance."""
    keys = (
        key
        for match in _MARKUP_PATTERN.finditer(text)
        if match["start"] != _CODE_START
        for key in match["content"].split()
    )
    return list(dict.fromkeys(keys))


def convert_markup(
    text: str,
    convert_text: Callable[[str], str],
    convert_code: Callable[[str], str],
    convert_citation: _CitationFormatter | None = None,
) -> str:
    """Return `text` in an output format, which a function for each type of span defines.

    Args:
        text: Sentences with markup.
        convert_text: Escapes ordinary text.
        convert_code: Formats the content of `format_code`.
        convert_citation: Formats a citation's keys. By default, they become authors and years,
            which pass through `convert_text`.
    """
    parts = []
    position = 0
    for match in _MARKUP_PATTERN.finditer(text):
        parts.append(convert_text(text[position : match.start()]))
        position = match.end()
        if match["start"] == _CODE_START:
            parts.append(convert_code(match["content"]))
            continue
        keys = match["content"].split()
        is_narrative = match["start"] == _NARRATIVE_CITATION_START
        if convert_citation:
            parts.append(convert_citation(keys, is_narrative=is_narrative))
        else:
            parts.append(convert_text(format_in_text_citation(keys, is_narrative=is_narrative)))
    parts.append(convert_text(text[position:]))
    return "".join(parts)


def to_plain_text(text: str) -> str:
    """Return `text` for a terminal or a JSON file, with code in backticks."""
    return convert_markup(text, str, "`{}`".format)


def to_html(text: str) -> Markup:
    """Return `text` as escaped HTML."""
    return Markup(convert_markup(text, _escape_html, _format_html_code))


def to_markdown(text: str) -> str:
    """Return `text` as Pandoc's Markdown, in which citations remain keys."""
    return convert_markup(text, _escape_markdown, _format_markdown_code, _format_pandoc_citation)


def _escape_html(text: str) -> str:
    # Without <bdi>, a quoted label in Arabic or Hebrew would reorder the numbers beside it.
    return _QUOTED_RIGHT_TO_LEFT_PATTERN.sub(r"“<bdi>\1</bdi>”", escape(text))


def _format_html_code(code: str) -> str:
    return f"<code>{escape(code)}</code>"


def _escape_markdown(text: str) -> str:
    single_line = re.sub(r"\s+", " ", text)
    return _MARKDOWN_SPECIAL_PATTERN.sub(r"\\\g<0>", single_line)


def _format_markdown_code(code: str) -> str:
    fence = "`" * (code.count("`") + 1)
    padding = " " if "`" in code else ""
    return f"{fence}{padding}{' '.join(code.split())}{padding}{fence}"


def _format_pandoc_citation(keys: Sequence[str], *, is_narrative: bool) -> str:
    if is_narrative:
        return f"@{keys[0]}"
    return f"[{'; '.join(f'@{key}' for key in keys)}]"
