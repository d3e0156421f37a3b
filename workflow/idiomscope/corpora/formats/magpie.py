"""The `magpie` format: the JSON Lines file of MAGPIE (Haagsma et al. 2020)."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from idiomscope.corpora.files import file_lines
from idiomscope.corpora.format import Corpus, EncodingOptions
from idiomscope.corpora.uses import (
    EMPTY_ROW_REASON,
    MISALIGNED_OFFSETS_REASON,
    CorpusRow,
    SetAside,
    Use,
)
from idiomscope.errors import UserError
from idiomscope.labels import IDIOMATIC, LITERAL
from idiomscope.language.offsets import Span, TextWithSpans, detokenize_text, join_split_compounds
from idiomscope.language.words import is_on_word_boundaries, merge_tokens_into_words

_LABEL_BY_CODE = {"i": IDIOMATIC, "l": LITERAL}
_PUNCTUATION_TOKENS = {",", "-", "'", "’"}  # the offsets of some idioms include these


class _MagpieRecord(BaseModel):
    id: int | str | None = None
    idiom: str
    label: str
    context: Annotated[list[str], Field(min_length=5, max_length=5)]  # tokenized sentences
    offsets: list[Span]  # into the middle sentence


class Magpie(Corpus):
    """The MAGPIE corpus of Haagsma et al. (2020), in JSON Lines."""

    citation_key = "haagsma2020"

    format: Literal["magpie"] = "magpie"


def read(path: Path, corpus: Corpus) -> Iterator[CorpusRow]:
    """Yield a row for each line."""
    for line_number, line in file_lines(path, corpus):
        if not line.strip():
            yield SetAside(path.name, line_number, EMPTY_ROW_REASON)
            continue
        record = _parse_record(path, line_number, line)
        yield _convert_record(path.name, line_number, record, corpus.language_code)


def read_idioms(path: Path) -> set[str]:
    """Return the citation forms of all records."""
    lines = file_lines(path, EncodingOptions())
    return {_parse_record(path, number, line).idiom for number, line in lines if line.strip()}


def _parse_record(path: Path, line_number: int, line: str) -> _MagpieRecord:
    try:
        return _MagpieRecord.model_validate_json(line)
    except ValidationError as error:
        details = error.errors()[0]
        key_prefix = f"`{details['loc'][0]}`: " if details["loc"] else ""
        raise UserError(
            f"{path}, row {line_number} is not a MAGPIE record ({key_prefix}{details['msg']});"
            " check `format`."
        ) from None


def _convert_record(
    source: str, line_number: int, record: _MagpieRecord, language: str
) -> CorpusRow:
    _, before, text, after, _ = record.context
    label = _LABEL_BY_CODE.get(record.label.lower())
    if label is None:
        reason = f"its label is `{record.label}`, neither idiomatic nor literal"
        return SetAside(source, line_number, reason, text, record.idiom)
    spans = sorted(
        {
            (start, end)
            for start, end in record.offsets
            if text[start:end] not in _PUNCTUATION_TOKENS
        }
    )
    if not spans or not all(is_on_word_boundaries(text, span) for span in spans):
        return SetAside(source, line_number, MISALIGNED_OFFSETS_REASON, text, record.idiom, label)
    text, spans = _detokenize(text, spans)
    return Use(
        source,
        line_number,
        text,
        id=None if record.id is None else str(record.id),
        expression=record.idiom,
        label=label,
        targets=merge_tokens_into_words(text, spans, language),
        before=_detokenize(before)[0],
        after=_detokenize(after)[0],
    )


def _detokenize(text: str, spans: Sequence[Span] = ()) -> TextWithSpans:
    return join_split_compounds(*detokenize_text(text, spans))
