"""The `bio` format: one token per line, with a tag such as B-IDIOM, I-IDIOM or O.

The schemes IOB1, IO, BIOES and BILOU are read too.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import PositiveInt

from idiomscope.corpora.files import file_lines
from idiomscope.corpora.format import Corpus
from idiomscope.corpora.uses import EMPTY_MARKUP_REASON, CorpusRow, Use
from idiomscope.errors import UserError
from idiomscope.labels import IDIOMATIC
from idiomscope.language.alignment import assign_canonical_names
from idiomscope.language.codes import lowercase_text
from idiomscope.language.detokenization import join_tokens
from idiomscope.language.offsets import TextWithSpans
from idiomscope.language.words import merge_tokens_into_words

MAX_SENTENCE_TOKENS = 2000

_TAG_PATTERN = re.compile(r"O|(?P<prefix>[BIESLU])(?:[-_](?P<category>\S+))?", re.IGNORECASE)
_DEFAULT_CATEGORY = "idiom"
_DOCUMENT_MARKER = "-DOCSTART-"
_BLANK_CHARACTERS = " \t,;\n"  # a spreadsheet saves an empty row as its separators


class Bio(Corpus):
    """One token per line with a B, I or O tag, and an empty line after each sentence."""

    format: Literal["bio"] = "bio"
    token_column: PositiveInt | None = None
    """The position of the tokens, from 1. The default is the first column that is not numbers."""
    tag_column: PositiveInt | None = None
    """The position of the tags, from 1. The default is the last column."""


class _TokenLine(NamedTuple):
    number: int
    cells: list[str]
    prefix: str  # as written; "O" outside an expression
    category: str  # in lowercase


@dataclass
class _TaggedExpression:
    category: str
    token_indices: list[int]


def read(path: Path, corpus: Bio) -> Iterator[CorpusRow]:
    """Yield a use for each tagged expression, and one for each sentence without any."""
    language = corpus.language_code
    renamed_labels = {label.lower() for label in corpus.labels}
    for lines, (text, spans) in _iter_sentence_texts(path, corpus):
        expressions = _group_tagged_tokens(lines)
        if not expressions:
            yield Use(path.name, lines[0].number, text)
        for expression in expressions:
            label = expression.category
            if label == _DEFAULT_CATEGORY and label not in renamed_labels:
                label = IDIOMATIC
            tagged_spans = [spans[index] for index in expression.token_indices]
            targets = merge_tokens_into_words(text, tagged_spans, language)
            use = Use(path.name, lines[0].number, text, label=label, targets=targets)
            if not targets:
                yield use.make_skipped_row(EMPTY_MARKUP_REASON)
                yield use.copy_sentence()
                continue
            use.expression = lowercase_text(_format_phrase(use), language)
            yield use


def read_text(path: Path, corpus: Bio) -> Iterator[Use]:
    """Yield each sentence once, without its tags."""
    for lines, (text, _) in _iter_sentence_texts(path, corpus):
        yield Use(path.name, lines[0].number, text)


def finish(rows: Iterable[CorpusRow], corpus: Bio) -> list[CorpusRow]:
    """Give one name to the phrases that differ only in inflection, order or determiners."""
    rows = list(rows)
    uses = [row for row in rows if isinstance(row, Use) and row.expression]
    phrase_counts = Counter(use.expression or "" for use in uses)
    names = assign_canonical_names(phrase_counts, (), corpus.language_code)
    for use in uses:
        use.expression = names[use.expression or ""]
    return rows


def _format_phrase(use: Use) -> str:
    """Return the targets, with a space between them unless they are adjacent or elided."""
    phrase = ""
    previous_end = use.targets[0][0]
    for start, end in use.targets:
        gap = use.text[previous_end:start]
        phrase += (gap if gap in ("", "'", "’") else " ") + use.text[start:end]
        previous_end = end
    return phrase


def _iter_sentence_texts(
    path: Path, corpus: Bio
) -> Iterator[tuple[list[_TokenLine], TextWithSpans]]:
    sentences = list(_iter_sentences(path, corpus))
    token_index = _select_token_column(sentences, corpus)
    for lines in sentences:
        yield lines, join_tokens([line.cells[token_index] for line in lines], corpus.language_code)


def _iter_sentences(path: Path, corpus: Bio) -> Iterator[list[_TokenLine]]:
    sentence: list[_TokenLine] = []
    can_be_header = True
    for line_number, line in file_lines(path, corpus):
        if not line.strip(_BLANK_CHARACTERS) or line.startswith(_DOCUMENT_MARKER):
            if sentence:
                yield sentence
            sentence = []
            continue
        if token_line := _parse_line(line_number, line.rstrip("\n\t"), corpus):
            sentence.append(token_line)
        elif line.startswith("#"):
            continue
        elif not can_be_header:
            raise UserError(
                f"{path}, row {line_number} is not a token and a tag such as B-IDIOM, I-IDIOM or O:"
                f" {line.strip()[:60]!r}; correct it, or set `tag_column` if the tags are not last."
            )
        can_be_header = False
        if len(sentence) > MAX_SENTENCE_TOKENS:
            raise UserError(
                f"{path}, row {sentence[0].number} starts a sentence of more than"
                f" {MAX_SENTENCE_TOKENS:,} tokens, the limit; put an empty line after each one."
            )
    if sentence:
        yield sentence


def _parse_line(line_number: int, line: str, corpus: Bio) -> _TokenLine | None:
    """Return the cells and the tag of a line, or None if no separator gives a valid tag."""
    if line.startswith("# ") and "=" in line:  # a comment, which may end in "I" or "O"
        return None
    min_cell_count = max(2, corpus.token_column or 0, corpus.tag_column or 0)
    for cells in _iter_splits(line):
        if len(cells) < min_cell_count:
            continue
        tag = cells[(corpus.tag_column or 0) - 1].strip()
        if match := _TAG_PATTERN.fullmatch(tag):
            category = (match["category"] or _DEFAULT_CATEGORY).lower()
            return _TokenLine(line_number, cells, match["prefix"] or "O", category)
    return None


def _iter_splits(line: str) -> Iterator[list[str]]:
    if "\t" in line:
        # Published files quote nothing, but a spreadsheet quotes a quotation mark.
        yield line.replace('""""', '"').split("\t")
        return
    yield line.split()
    for separator in ",;":
        yield next(csv.reader([line], delimiter=separator))


def _select_token_column(sentences: list[list[_TokenLine]], corpus: Bio) -> int:
    """Return the index of the tokens, which may follow the numbers of sentences and tokens."""
    if corpus.token_column:
        return corpus.token_column - 1
    rows = [line.cells for lines in sentences for line in lines]
    return next(
        index
        for index in count()
        if not (rows and all(len(row) > index + 2 and row[index].isdecimal() for row in rows))
    )


def _group_tagged_tokens(lines: list[_TokenLine]) -> list[_TaggedExpression]:
    """Return the expressions of one sentence.

    An I after an O continues the latest expression of its category, which is how corpora write a
    gap. In IOB1 and IO, where the sentence's first tag is an I, it starts another. Lowercase tags
    form expressions of their own, as they do inside a gap in DiMSUM.
    """
    tagged_lines = [(index, line) for index, line in enumerate(lines) if line.prefix != "O"]
    has_gaps = bool(tagged_lines) and tagged_lines[0][1].prefix.upper() != "I"
    expressions = []
    open_expressions: dict[tuple[str, bool], _TaggedExpression] = {}
    for index, line in tagged_lines:
        prefix = line.prefix.upper()
        key = (line.category, line.prefix.islower())
        expression = open_expressions.pop(key, None)
        is_adjacent = expression and expression.token_indices[-1] == index - 1
        if not expression or prefix in "BSU" or not (has_gaps or is_adjacent):
            expression = _TaggedExpression(line.category, [])
            expressions.append(expression)
        expression.token_indices.append(index)
        if prefix in "BI":
            open_expressions[key] = expression
    return expressions
