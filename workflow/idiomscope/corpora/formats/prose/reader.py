"""Reading a file of unannotated text, in the format that its suffix names."""

import tarfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO, cast

from idiomscope.corpora.files import (
    MAX_DOCUMENT_CHARACTERS,
    check_compression_ratio,
    file_lines,
    iter_stream_lines,
    translate_read_errors,
)
from idiomscope.corpora.formats import bio, cupt
from idiomscope.corpora.formats.prose import RawText
from idiomscope.corpora.formats.prose.html import read_html_paragraphs
from idiomscope.corpora.formats.prose.records import Record, iter_json_records, iter_table_records
from idiomscope.corpora.formats.prose.subtitles import iter_subtitle_paragraphs
from idiomscope.corpora.paragraphs import (
    NumberedLine,
    Paragraph,
    attach_context,
    iter_paragraphs,
    remove_sentence_number,
    split_cell,
    split_paragraph,
)
from idiomscope.corpora.suffixes import (
    LEIPZIG_ARCHIVE,
    get_content_suffix,
    get_file_format,
    reject_markup_file,
)
from idiomscope.corpora.uses import CorpusRow, SetAside, Use
from idiomscope.errors import UserError
from idiomscope.storage import limits

_FILE_SETTINGS = {"path", "dataset", "language", "encoding"}


def read(path: Path, corpus: RawText) -> Iterator[CorpusRow]:
    """Yield a use for each sentence."""
    match _resolve_format(path, corpus):
        case "conllu" | "cupt":
            return cupt.read(path, cupt.Conllu(**corpus.model_dump(include=_FILE_SETTINGS)))
        case "bio":
            return bio.read_text(path, bio.Bio(**corpus.model_dump(include=_FILE_SETTINGS)))
        case "html":
            return _iter_paragraph_uses(path, read_html_paragraphs(path, corpus), corpus)
        case "srt":
            return _iter_paragraph_uses(path, iter_subtitle_paragraphs(path, corpus), corpus)
        case "jsonl":
            return _iter_record_uses(path, iter_json_records(path, corpus), corpus)
        case "table":
            return _iter_record_uses(path, iter_table_records(path, corpus), corpus)
        case file_format if file_format == LEIPZIG_ARCHIVE:
            return _iter_line_uses(path, _iter_leipzig_archive_lines(path, corpus))
        case _:
            lines = file_lines(path, corpus, MAX_DOCUMENT_CHARACTERS)
            return _iter_plain_text_uses(path, lines, corpus)


def _resolve_format(path: Path, corpus: RawText) -> str:
    """Return the format that the file's suffix names, or else that of the corpus."""
    if file_format := get_file_format(path):
        return file_format
    suffix = get_content_suffix(path)
    if suffix not in corpus.accepted_suffixes:
        hint = "convert it to plain text (.txt), or move it out of the corpus"
        if suffix == ".json":
            hint = "convert it to JSON Lines (.jsonl), or rename it so if each line is a record"
        reject_markup_file(path, hint)
    return corpus.format


def _iter_plain_text_uses(
    path: Path, lines: Iterable[NumberedLine], corpus: RawText
) -> Iterator[Use]:
    if corpus.is_line_per_sentence:
        return _iter_line_uses(path, lines)
    return _iter_paragraph_uses(path, iter_paragraphs(lines, corpus.language_code), corpus)


def _iter_line_uses(path: Path, lines: Iterable[NumberedLine]) -> Iterator[Use]:
    for line_number, line in lines:
        text = remove_sentence_number(line).strip()
        if len(text) > limits.MAX_ROW_CHARACTERS:
            raise UserError(
                f"{path}, row {line_number} has more than {limits.MAX_ROW_CHARACTERS:,}"
                " characters, the limit for a sentence; use the format prose, which splits it."
            )
        yield Use(path.name, line_number, text)


def _iter_paragraph_uses(
    path: Path, paragraphs: Iterable[Paragraph], corpus: RawText
) -> Iterator[Use]:
    groups: Iterable[Iterable[NumberedLine]] = (
        split_paragraph(paragraph, corpus.language_code) for paragraph in paragraphs
    )
    if corpus.has_context_across_paragraphs:
        groups = [chain.from_iterable(groups)]
    for sentences in groups:
        for line_number, text, before, after in attach_context(sentences):
            yield Use(path.name, line_number, text, before=before, after=after)


def _iter_record_uses(
    path: Path, records: Iterable[Record], corpus: RawText
) -> Iterator[CorpusRow]:
    """Yield the sentences of each record. One with an empty text gives an empty use."""
    for row_number, text, document in records:
        if text is None:
            yield SetAside(path.name, row_number, "the record lacks the field of the text")
            continue
        uses = _iter_plain_text_uses(path, split_cell(text, row_number), corpus)
        for use in list(uses) or [Use(path.name, row_number, "")]:
            use.document = document
            yield use


def _iter_leipzig_archive_lines(path: Path, corpus: RawText) -> Iterator[NumberedLine]:
    with translate_read_errors(path), tarfile.open(path) as archive:
        for member in archive:
            check_compression_ratio(path, member.offset_data + member.size)
            name = Path(member.name).name
            # macOS stores a file's attributes under the same name with the prefix "._".
            if member.isfile() and name.endswith("-sentences.txt") and not name.startswith("._"):
                stream = cast(IO[bytes], archive.extractfile(member))
                yield from iter_stream_lines(stream, path, corpus)
                return
    raise UserError(
        f"{path} is a tar archive without the *-sentences.txt of a Leipzig corpus; unpack it."
    )
