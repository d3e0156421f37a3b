"""The processing that the rows of every format get: filtering, normalizing and deduplicating."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from idiomscope.corpora.format import Corpus
from idiomscope.corpora.protocols import ReaderPart
from idiomscope.corpora.row_filter import RowFilter
from idiomscope.corpora.targets import NO_TARGET_REASON, select_targets
from idiomscope.corpora.uses import (
    DUPLICATE_ROW_REASON,
    EMPTY_COLUMNS,
    EMPTY_ROW_REASON,
    MISALIGNED_OFFSETS_REASON,
    CorpusRow,
    Document,
    SentenceKey,
    SetAside,
    Use,
)
from idiomscope.errors import UserError
from idiomscope.language.offsets import Span, normalize_text
from idiomscope.plugins import load_part
from idiomscope.storage.metadata.corpus import JoinSummary

# With more misaligned rows than this, the offsets of the others are probably wrong too.
_MAX_MISALIGNED_FRACTION = 0.05


class CorpusLoader:
    """An iterable, for one pass, over the usable rows of a corpus's files.

    The attributes are complete once that pass has ended.

    Attributes:
        skipped_rows: The rows that were not yielded.
        skipped_files: By source, why each file that gave no sentence was skipped.
        use_count: The number of uses that were yielded.
        is_running_text: Whether the sentences are whole documents, and not selected examples.
        join_summaries: The unmatched keys of each `join`.
        annotated_spans: By sentence, the words of expressions that `where` or `target` dropped.
            They are not targets, but not free words either.
    """

    def __init__(self, corpus: Corpus, paths: Sequence[Path]) -> None:
        self.corpus = corpus
        self.row_filter = RowFilter(corpus)
        self.skipped_rows: list[SetAside] = []
        self.skipped_files = corpus.list_skipped_files()
        self.use_count = 0
        self.is_running_text = True
        self.join_summaries: list[JoinSummary] = []
        self.annotated_spans: dict[SentenceKey, set[Span]] = defaultdict(set)
        self._document: Document | None = None  # of the latest row
        self._document_skip_reason: str | None = None
        self._paths = paths
        self._reader = load_part(corpus, "reader", ReaderPart)

    def __iter__(self) -> Iterator[Use]:
        # These are local so that their memory is freed before the corpus is written.
        first_spellings: dict[str, str] = {}
        seen_rows: set[tuple[object, ...]] = set()
        rows = self._reader.finish(self._iter_filtered_rows(), self.corpus)
        if self.corpus.has_columns and self.corpus.expressions:
            rows = list(rows)
            uses = [row for row in rows if isinstance(row, Use)]
            self.is_running_text = not any(_has_expression(use) or use.label for use in uses)
            _convert_rows_to_documents(uses, is_running_text=self.is_running_text)
        for row in rows:
            if isinstance(row, SetAside):
                self.skipped_rows.append(row)
                continue
            if reason := self._prepare_use(row, first_spellings, seen_rows):
                self.skipped_rows.append(row.make_skipped_row(reason))
                if not (row.document and row.text):
                    continue
                row = row.copy_sentence()  # its words still count
            self.use_count += 1
            if not row.document:
                self.is_running_text = False
            yield row
        if not self.use_count:
            raise _make_no_usable_rows_error(self._paths[0], self.skipped_rows)

    def _iter_filtered_rows(self) -> Iterator[CorpusRow]:
        """Yield the rows of all files after `join`, `labels` and `where`."""
        paths = self._paths
        if self.corpus.reads_directory:
            paths = [path.parent for path in paths]
        for path in dict.fromkeys(paths):
            yield from self._iter_file_rows(path)
        self.join_summaries = [join.summarize_keys() for join in self.row_filter.joins]
        self.row_filter.check_settings_matched(self._paths[0])

    def _iter_file_rows(self, path: Path) -> Iterator[CorpusRow]:
        name = path.name
        source = self.corpus.get_source(path)
        file_document = None if self.corpus.is_annotated else Document()
        usable_count = 0
        skipped_rows = []
        for row in self._reader.read(path, self.corpus):
            # A reader may name a member of an archive instead of the file.
            row_source = source if row.source == name else row.source
            if isinstance(row, SetAside):
                skipped_rows.append(replace(row, source=row_source))
                yield self.row_filter.apply_to_skipped_row(skipped_rows[-1])
                continue
            if row.text:
                usable_count += 1
            row.source = row_source
            row.document = row.document or file_document
            yield from self._filter_use(row)
        if usable_count or self.corpus.is_annotated:
            _validate_file_rows(path, usable_count, skipped_rows)
        else:
            self.skipped_files[source] = "empty"

    def _filter_use(self, use: Use) -> Iterator[CorpusRow]:
        """Yield `use`, or what remains of it if `where` or `join` drops it or its document."""
        if use.document and use.text:
            if use.document is not self._document:
                self._document = use.document
                self._document_skip_reason = self.row_filter.apply_to_document(
                    use.document, use.source, use.row
                )
                if self._document_skip_reason:  # one row stands for the whole document
                    yield use.make_skipped_row(self._document_skip_reason)
            if self._document_skip_reason:
                return
        # A sentence without an expression has no values to filter by, and is kept.
        is_filterable = use.is_occurrence or self.corpus.has_columns
        reason = self.row_filter.apply_to_use(use) if is_filterable else None
        if not reason:
            yield use
            return
        yield self._skip_filtered_use(use, reason)
        if use.document and use.text:
            yield use.copy_sentence()  # its words still count

    def _skip_filtered_use(self, use: Use, reason: str) -> SetAside:
        _normalize_use_text(use)
        if use.targets:
            self.annotated_spans[use.sentence_key].update(use.targets)
        is_blank = not (use.text or use.label)
        return use.make_skipped_row(EMPTY_ROW_REASON if is_blank else reason)

    def _prepare_use(
        self, use: Use, first_spellings: dict[str, str], seen_rows: set[tuple[object, ...]]
    ) -> str | None:
        """Normalize `use` and apply `target`. Return the reason to skip it, if there is one."""
        _normalize_use_text(use)
        if use.expression:
            spelling_key = use.expression.casefold().replace("’", "'")
            use.expression = first_spellings.setdefault(spelling_key, use.expression)
        if not use.text:
            return EMPTY_ROW_REASON
        if not use.is_occurrence:
            return None
        all_targets = use.targets
        select_targets(use, self.corpus)
        if use.targets != all_targets:
            self.annotated_spans[use.sentence_key].update(all_targets)
            if not use.targets:
                return NO_TARGET_REASON
        # A duplicate would count as independent evidence.
        if not use.is_tied_to_location:
            row_key = _make_row_key(use, all_targets)
            if row_key in seen_rows:
                return DUPLICATE_ROW_REASON
            seen_rows.add(row_key)
        return None


def _has_expression(use: Use) -> bool:
    return bool(use.targets or use.expression or use.origin)


def _convert_rows_to_documents(uses: Sequence[Use], *, is_running_text: bool) -> None:
    """Make a document of each row of a searched table that has no expression, even of a repeat.

    In running text, the row's columns become the document's metadata. In a table of uses, they
    stay with the row, like those of the other rows.
    """
    text_uses = (use for use in uses if not _has_expression(use))
    for _, row_uses in groupby(text_uses, lambda use: (use.source, use.row, use.condition_index)):
        document = Document()
        for use in row_uses:
            use.document = document
            if is_running_text:
                document.columns = {**use.alias_columns, **use.user_columns}
                use.user_columns = EMPTY_COLUMNS


def _make_row_key(use: Use, all_targets: tuple[Span, ...]) -> tuple[object, ...]:
    """Return the values in which a duplicate equals an earlier row. Its ID may differ."""
    return (
        use.text,
        use.before,
        use.after,
        use.expression,
        use.label,
        use.unit,
        all_targets,
        use.tags,
        use.expression_type,
        *use.user_columns.values(),
    )


def _normalize_use_text(use: Use) -> None:
    """Normalize the text and context of `use`, and keep its spans on the same words."""
    if normalize_text(use.text)[0] != use.text:
        annotation_spans = [span for span, _ in (*use.tags, *use.lemmas)]
        use.text, spans = normalize_text(use.text, [*use.targets, *annotation_spans])
        shifted_spans = iter(spans)
        use.targets = tuple(next(shifted_spans) for _ in use.targets)
        use.tags = tuple((next(shifted_spans), tag) for _, tag in use.tags)
        use.lemmas = tuple((next(shifted_spans), lemma) for _, lemma in use.lemmas)
    if use.before or use.after:
        use.before = normalize_text(use.before)[0]
        use.after = normalize_text(use.after)[0]


def _validate_file_rows(path: Path, usable_count: int, skipped_rows: list[SetAside]) -> None:
    """Reject a file with too many misaligned rows, or with no usable row."""
    misaligned_rows = [row for row in skipped_rows if row.reason == MISALIGNED_OFFSETS_REASON]
    row_count = usable_count + len(misaligned_rows)
    if len(misaligned_rows) > _MAX_MISALIGNED_FRACTION * row_count:
        first_row = misaligned_rows[0]
        raise UserError(
            f"In {path}, the offsets are not on word boundaries in {len(misaligned_rows)} of"
            f" {row_count} rows (the limit is {_MAX_MISALIGNED_FRACTION:.0%}), first in"
            f" {first_row.source}, row {first_row.row}; use the published text and offsets,"
            " unedited."
        )
    if not usable_count:
        raise _make_no_usable_rows_error(path, skipped_rows)


def _make_no_usable_rows_error(path: Path, skipped_rows: list[SetAside]) -> UserError:
    dropped_rows = [row for row in skipped_rows if row.lost]
    reason_counts = Counter(row.reason for row in dropped_rows or skipped_rows)
    cause = "it has no sentence"
    if reason_counts:
        [(reason, _)] = reason_counts.most_common(1)
        cause = f"mostly because {reason}"
    return UserError(
        f"{path} has no usable row ({cause}); check the file and the corpus's settings."
    )
