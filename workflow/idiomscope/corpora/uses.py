"""The rows that a reader yields: a `Use`, or a `SetAside` for a row that is skipped."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType

from idiomscope.corpora.format import BUILTIN_COLUMNS
from idiomscope.corpora.tabular.cells import CellValue, normalize_header
from idiomscope.language.offsets import Span

# Values of `SetAside.reason`. Results store them, and users filter on them.
MISALIGNED_OFFSETS_REASON = "the offsets miss their words"
EMPTY_MARKUP_REASON = "the marks hold no word"
EMPTY_ROW_REASON = "the row has no sentence"
DUPLICATE_ROW_REASON = "it repeats an earlier row"
REPEATED_HEADER_REASON = "it repeats the header"
FILTERED_OUT_REASON = "`where` leaves it out"
UNJOINED_REASON = "the joined table has no row for it"

# Values of `Use.match`, besides the matcher's.
MARKED_MATCH = "marked"  # the corpus gives the spans
LISTED_MATCH = "listed"  # the text is the citation form itself; stored as "exact"
NOT_LOCATED_MATCH = "not located"  # the sentence has a label, but its expression was not found
PARTIAL_MATCH = "partial"  # a control sentence, which has only the target word

USE_FIELD_BY_COLUMN = {name: name for name in BUILTIN_COLUMNS} | {"sentence": "text"}
# Shared between uses, to save a dictionary for each row of a large corpus.
EMPTY_COLUMNS: Mapping[str, CellValue] = MappingProxyType({})

type CorpusRow = Use | SetAside
type SentenceKey = str | tuple[object, ...]


@dataclass(slots=True, eq=False)
class Document:
    """A unit of running text, such as a file or a post. Its sentences share one instance.

    Attributes:
        columns: Its metadata, by header.
    """

    columns: Mapping[str, CellValue] = field(default_factory=lambda: EMPTY_COLUMNS)


@dataclass(slots=True)
class Use:
    """A sentence, with one occurrence of an expression if the corpus marks one.

    A sentence with two occurrences is two uses. All spans are character offsets into `text`.

    Attributes:
        source: The name of the file. The loader replaces it with `Corpus.get_source`.
        row: The row or line in that file, from 1.
        text: The sentence.
        id: The corpus's own identifier of the sentence.
        expression: The citation form.
        variant: The citation form that was matched, if `expression` is its main form.
        label: The corpus's label, such as "idiomatic".
        targets: One span for each word to be scored, in sentence order.
        tags: Part-of-speech tags, of the targets or of any words.
        lemmas: Lemmas, of any words.
        unsplit_spans: Tokens that are one word although they contain a space, such as "10 000".
        before: The preceding sentence.
        after: The following sentence.
        unit: The sense, if a dictionary distinguishes senses of `expression`.
        expression_type: The syntactic type, such as "verbal".
        length: The word count of the citation form, without slots. By default, of the targets.
        published_score: The probability and top-1 correctness (R1) that came with the corpus.
        match: How the targets were located, or their variations from the citation form.
        citation_indices: For each target, the index of its word in the citation form.
        expression_span: The whole expression, set once the `target` setting has been applied.
        disputed_label: Replaces `label` if another row labels the same words differently.
        user_columns: The cells of the user's own columns, by header.
        alias_columns: Cells of built-in columns again, by the user's headers for them.
        pos: A table's `pos` cell, which becomes `tags` once the targets are located.
        condition_index: Which of a row's sentence columns the use comes from.
        origin: For a row of a concordance, the source and line in the searched text.
        review_status: For a row of a concordance, a `ReviewStatus`.
        document: The running text that the sentence is part of. In a format that is not
            `is_annotated`, it defaults to the file. None for a selected example.
        document_id: The row index in DOCUMENTS, set when the sentence is stored.
        weight: The inverse of the probability with which `sample` selects a match.
    """

    source: str
    row: int
    text: str
    id: str | None = None
    expression: str | None = None
    label: str | None = None
    targets: tuple[Span, ...] = ()
    tags: tuple[tuple[Span, str], ...] = ()
    lemmas: tuple[tuple[Span, str], ...] = ()
    unsplit_spans: tuple[Span, ...] = ()
    before: str = ""
    after: str = ""
    unit: str | None = None
    expression_type: str | None = None
    length: int | None = None
    published_score: tuple[float, bool] | None = None
    match: str = MARKED_MATCH
    citation_indices: tuple[int | None, ...] = ()
    expression_span: Span | None = None
    disputed_label: str | None = None
    user_columns: Mapping[str, CellValue] = field(default_factory=lambda: EMPTY_COLUMNS)
    alias_columns: Mapping[str, CellValue] = field(default_factory=lambda: EMPTY_COLUMNS)
    pos: str = ""
    condition_index: int = 0
    origin: tuple[str, int] | None = None
    review_status: str | None = None
    document: Document | None = None
    document_id: int = 0
    weight: float = 1.0
    variant: str | None = None

    @property
    def is_occurrence(self) -> bool:
        """Whether the corpus annotates the sentence, so that it gets a row in OCCURRENCES."""
        return bool(self.targets or self.label or self.disputed_label or self.user_columns)

    @property
    def source_location(self) -> tuple[str, int]:
        """The source and line that the results give."""
        return self.origin or (self.source, self.row)

    @property
    def sentence_id(self) -> str:
        """The corpus's identifier of the sentence, or else its file and row."""
        return self.id or f"{self.source}:{self.row}"

    @property
    def sentence_key(self) -> SentenceKey:
        """A key that is equal for the uses that share one stored sentence."""
        if self.is_tied_to_location:
            return self.text, self.before, self.after, self.source_location
        if self.before or self.after:
            return self.text, self.before, self.after
        return self.text

    @property
    def is_tied_to_location(self) -> bool:
        """Whether an equal row elsewhere is another observation, and not a duplicate.

        A running text can repeat itself, as can its concordance. A published score belongs to its
        row.
        """
        return bool(self.document or self.origin or self.published_score)

    @property
    def target_extent(self) -> Span:
        """The span from the first target to the last. There must be a target."""
        return self.targets[0][0], self.targets[-1][1]

    @property
    def target_forms(self) -> tuple[str, ...]:
        """The text of each target."""
        return tuple(self.text[start:end] for start, end in self.targets)

    def get_column_value(self, column: str) -> CellValue:
        """Return the cell of a user column or else a built-in one. Case is ignored.

        Raises:
            KeyError: There is no such column.
        """
        name = normalize_header(column)
        for header, value in (*self.user_columns.items(), *self.alias_columns.items()):
            if normalize_header(header) == name:
                return value
        if name == "source":
            return self.source_location[0]
        if name not in USE_FIELD_BY_COLUMN:
            raise KeyError(column)
        builtin_value: str | None = getattr(self, USE_FIELD_BY_COLUMN[name])
        return builtin_value

    def copy_sentence(self) -> Use:
        """Return the sentence of this use, without the occurrence."""
        return replace(self, expression=None, label=None, targets=(), user_columns=EMPTY_COLUMNS)

    def make_skipped_row(self, reason: str) -> SetAside:
        """Return this use as a row that is skipped for `reason`."""
        return SetAside(self.source, self.row, reason, self.text, self.expression, self.label)


@dataclass(frozen=True, slots=True)
class SetAside:
    """A skipped row, which set_aside.csv lists.

    Attributes:
        source: The name of the file.
        row: The row or line in that file, from 1.
        reason: A clause that can follow "because". Reports count rows by it.
        text: The sentence, if the row has one.
        expression: The citation form, if it is known.
        label: The label, if it is known.
    """

    source: str
    row: int
    reason: str
    text: str = ""
    expression: str | None = None
    label: str | None = None

    @property
    def lost(self) -> bool:
        """Whether the row was meant to be a use. Blank, repeated and filtered rows were not."""
        if self.reason == EMPTY_ROW_REASON:
            return bool(self.expression or self.label)
        return self.reason not in (
            DUPLICATE_ROW_REASON,
            REPEATED_HEADER_REASON,
            FILTERED_OUT_REASON,
            UNJOINED_REASON,
        )
