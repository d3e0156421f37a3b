"""The settings of a corpus, which each format subclasses."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Annotated, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveInt,
    field_validator,
    model_validator,
)

from idiomscope import registry
from idiomscope.corpora.sources import (
    assign_source_prefixes,
    format_source,
    get_skip_reason,
    normalize_path,
    scan_directory,
)
from idiomscope.settings import (
    ConfigError,
    LanguageCode,
    Name,
    NameList,
    Seed,
    Settings,
    StringList,
    ensure_list,
)

# The table columns that idiomscope interprets. Any other is a user column.
BUILTIN_COLUMNS = ("sentence", "expression", "label", "id", "pos", "before", "after")
# The user column that holds predictions made elsewhere, unless the model names another.
PREDICTION_COLUMN = "prediction"


def get_language_code(language: str) -> str:
    """Return the normalized language code, without a region: `pt` for `por` and `pt-BR`."""
    from idiomscope.language.codes import normalize_language_code

    return normalize_language_code(language.replace("_", "-").split("-")[0])


def _validate_encoding(name: str) -> str:
    try:
        b"a a ".decode(name, "replace")
    except LookupError:
        raise ValueError("use a name such as utf-8, cp1252 or mac_roman") from None
    return name


def _normalize_column_mapping(columns: object) -> object:
    """Turn a reversed entry such as `{idiom: expression}` into `{expression: idiom}`."""
    if not isinstance(columns, dict):
        return columns
    normalized = {}
    for key, value in columns.items():
        if key not in (*BUILTIN_COLUMNS, PREDICTION_COLUMN) and value in BUILTIN_COLUMNS:
            normalized[value] = key
        else:
            normalized[key] = value
    return normalized


def _validate_target(value: object) -> object:
    is_word_number = type(value) is int and value > 0  # `isinstance` would accept True
    if is_word_number or value in ("all", "first", "last", "content"):
        return value
    raise ValueError("use all, first, last, content, or a word's number from 1")


def _validate_column_position(column: str | int) -> str | int:
    if isinstance(column, int) and column < 1:
        raise ValueError("count columns from 1")
    return column


def _convert_boolean_to_text(cell: object) -> object:
    return str(cell) if isinstance(cell, bool) else cell


ColumnReference = Annotated[str | int, AfterValidator(_validate_column_position)]
# YAML parses an unquoted `true` as a boolean, but cells are compared as text.
CellText = Annotated[str, BeforeValidator(_convert_boolean_to_text)]


class EncodingOptions(Settings):
    """How a text file is decoded."""

    encoding: Annotated[str, AfterValidator(_validate_encoding)] | None = None
    """The encoding of a text file that is not in UTF-8 or UTF-16, such as cp1252."""


class TableOptions(EncodingOptions):
    """The layout of a table."""

    columns: Annotated[
        dict[str, ColumnReference | list[ColumnReference]],
        BeforeValidator(_normalize_column_mapping),
    ] = {}
    """The header or position (from 1) of the columns sentence, expression, label, id, pos, before
    and after. Any other key renames a column of your own."""
    sheet: str | None = None
    """The worksheet to read, if several have the required headers."""
    header: bool | None = None
    """Whether the first row is a header. Needed only if `columns` gives positions and that row
    could be data."""


class Join(TableOptions):
    """Another table, whose columns are added to the uses that have the same key."""

    path: str
    """The table's file, relative to the working directory."""
    key: Annotated[StringList, Field(min_length=1)] = ["expression"]
    """The columns to match rows by: built-in columns, or headers that both tables have. For a
    corpus of unannotated text, the default is source."""
    drop_unmatched: bool = False
    """Keeps only the uses, or the documents, that have a row in this table."""


class Corpus(EncodingOptions):
    """A corpus: files of your own in one format, or a data set from the registry.

    A format is a subclass, named in `registry.FORMATS`, and a `reader` part that implements
    `protocols.ReaderPart`. The subclass may add settings as fields, set the class variables below,
    and override `condition_count`, `get_table_options`, `list_files` and `list_auxiliary_files`.
    Planning imports its module, which must therefore import neither torch nor pandas.

    Attributes:
        is_streamed: No two rows share a sentence, so rows are stored as they are read, and not
            held in memory to be grouped by sentence. For formats without labels.
        is_annotated: The files mark or name the expressions. If false, `labels` and `ratings`
            are rejected, `join` and `where` apply to documents, and a study needs `expressions`.
        reads_directory: `read` is called once with the files' directory, not once per file.
        has_scores: The uses have a `published_score`, which `kind: given` reports.
        has_columns: `read` yields table rows whose targets `finish` locates, so `join` and
            `where` apply to every row, even to one that is not yet an occurrence.
        has_cased_labels: The new names under `labels` keep their case, and are not lowercased.
        label_order: The format's labels from lowest to highest, if they form a scale.
        baseline_label: The label that the others are compared with by default.
        citation_key: The key in resources/references.bib that a report cites for the corpus.
    """

    discriminator = ("format", registry.FORMATS)
    is_streamed: ClassVar[bool] = False
    is_annotated: ClassVar[bool] = True
    reads_directory: ClassVar[bool] = False
    has_scores: ClassVar[bool] = False
    has_columns: ClassVar[bool] = False
    has_cased_labels: ClassVar[bool] = False
    label_order: ClassVar[tuple[str, ...]] = ()
    baseline_label: ClassVar[str | None] = None
    citation_key: ClassVar[str | None] = None

    format: str
    language: LanguageCode
    """An ISO 639 code, such as en or fr."""
    path: StringList = []
    """Files or directories, relative to the working directory. Subdirectories are included."""
    dataset: NameList = []
    """Data sets in the registry. They are downloaded unless `path` is given."""
    sample: PositiveInt | dict[str, PositiveInt] | None = None
    """The size of a random sample of uses, stratified by label; or a maximum for each label."""
    seed: Seed = 0
    """The random seed of `sample`."""
    labels: dict[CellText, str] = {}
    """A new name for each label that is to be renamed."""
    where: dict[str, Annotated[list[CellText], BeforeValidator(ensure_list)]] = {}
    """Keeps only the uses that have these values in label, expression or a column of your own."""
    join: Annotated[list[Join], BeforeValidator(ensure_list)] = []
    """Other tables, with ratings or labels for these uses, or with metadata of the documents."""
    ratings: StringList = []
    """Numeric columns, of the corpus or a joined table, to correlate with the scores."""
    target: Annotated[
        Literal["all", "first", "last", "content"] | PositiveInt, BeforeValidator(_validate_target)
    ] = "all"
    """Which of an expression's words are scored. A number is a position in the citation form."""
    expressions: str | None = None
    """Citation forms to search the corpus for: a file, a corpus that has them, or a list in the
    registry, such as wiktionary-de."""
    corrections: str | None = None
    """A reviewed concordance, whose labels replace the predictions of the same matches."""
    label_with: Name | None = None
    """A model that predicts labels, which become those of the unlabelled uses."""

    @cached_property
    def language_code(self) -> str:
        return get_language_code(self.language)

    @property
    def may_have_labels(self) -> bool:
        """Whether the settings give it a source of labels other than predictions."""
        return self.is_annotated or bool(self.corrections)

    @property
    def condition_count(self) -> int:
        """The number of sentences in each row, one for each experimental condition."""
        return 1

    def get_table_options(self) -> dict[str, TableOptions]:
        """Return the options of each table that is read, by the key of their `columns`."""
        return {f"join.{index}.columns": join for index, join in enumerate(self.join)}

    def list_files(self, path: Path) -> list[Path]:
        """Return the files that one entry of `path` stands for, which may not exist yet."""
        return [file for file, skip_reason in self._scan_entry(path) if not skip_reason]

    def list_source_files(self) -> list[Path]:
        """Return the files of all entries of `path`, each once even if entries overlap."""
        files: dict[str, Path] = {}
        for entry in self.path:
            for file in self.list_files(Path(entry).expanduser()):
                files.setdefault(normalize_path(file), file)
        return list(files.values())

    def list_skipped_files(self) -> dict[str, str]:
        """Return, by source, why each other file in `path` is not read: "a backup file"."""
        if self.reads_directory:
            return {}
        return {
            self.get_source(file): skip_reason
            for entry in self.path
            for file, skip_reason in self._scan_entry(Path(entry).expanduser())
            if skip_reason
        }

    def get_source(self, file: Path) -> str:
        """Return the `source` of one of the corpus's files, which no other file has.

        That is its POSIX path relative to the directory in `path`. If `path` has several entries,
        it starts with the name of the entry.
        """
        return format_source(file, self._source_prefixes)

    @cached_property
    def _source_prefixes(self) -> dict[str, str]:
        return assign_source_prefixes(self.path)

    @cached_property
    def _setting_by_file(self) -> dict[str, str]:
        """The other settings that name a file, by its absolute path."""
        settings = [("expressions", self.expressions), ("corrections", self.corrections)]
        settings += [("join", join.path) for join in self.join]
        return {normalize_path(Path(path).expanduser()): key for key, path in settings if path}

    def _scan_entry(self, path: Path) -> Iterator[tuple[Path, str | None]]:
        """Yield each file of one entry of `path`, with the reason to skip it or None."""
        if path.is_dir():
            files = scan_directory(path)
        elif len(self.path) > 1:  # a shell pattern may have listed it
            files = iter([(path, get_skip_reason(path))])
        else:
            yield path, None
            return
        for file, skip_reason in files:
            key = self._setting_by_file.get(normalize_path(file))
            yield file, f"the file of `{key}`" if key else skip_reason

    def list_auxiliary_files(self) -> list[Path]:
        """Return the other files that reading opens. A change to one reruns the `read` step."""
        return [Path(join.path) for join in self.join]

    @field_validator("join")
    @classmethod
    def _apply_default_join_key(cls, joins: list[Join]) -> list[Join]:
        """Key a table by `source` by default, if the corpus has documents and no expressions."""
        if cls.is_annotated:
            return joins
        return [
            join if "key" in join.model_fields_set else join.model_copy(update={"key": ["source"]})
            for join in joins
        ]

    @model_validator(mode="after")
    def _validate_settings(self) -> Self:
        if not (self.path or self.dataset):
            raise ValueError("give it a `path` or a `dataset`")
        for key in ("labels", "ratings"):
            if getattr(self, key) and not self.is_annotated:
                raise ConfigError(
                    key, "needs a corpus that marks or names its expressions; remove it"
                )
        for key, options in self.get_table_options().items():
            self._validate_column_counts(key, options)
        return self

    def _validate_column_counts(self, key: str, options: TableOptions) -> None:
        for name, references in options.columns.items():
            count = len(ensure_list(references))
            if name == "sentence" and count == 0:  # declares a table without sentences
                continue
            if count not in (1, self.condition_count):
                raise ConfigError(
                    f"{key}.{name}",
                    f"lists {count} columns; give one, or one for each column listed under"
                    " `sentence`",
                )
