"""Adding the columns of another table to uses. A join never adds a use."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from idiomscope.corpora.format import ColumnReference, Corpus, Join, TableOptions
from idiomscope.corpora.tabular.cells import (
    CellValue,
    normalize_header,
    normalize_value,
    parse_sequence_literal,
)
from idiomscope.corpora.tabular.columns import ColumnMapping, get_row_values, read_columns
from idiomscope.corpora.uses import USE_FIELD_BY_COLUMN, Use
from idiomscope.errors import UserError
from idiomscope.storage.metadata.corpus import JoinSummary

# Whitespace except between digits, apostrophes and the accents typed in their place, and markup.
_IGNORED_KEY_CHARACTERS_PATTERN = re.compile(r"(?<!\d)\s|\s(?!\d)|['’‘ʼ`´\u0301]|\[\[|\]\]")
_DECIMAL_COMMA_PATTERN = re.compile(r"^(-?\d+),(?=\d+$)")
_MAX_EXAMPLE_KEYS = 200

type _JoinKey = tuple[str, ...]


class TableJoin:
    """One entry of a corpus's `join`, which tracks the keys that it could not match.

    Attributes:
        renamed_columns: The new name of each column whose header the corpus already has.
        relabeled_count: The number of uses whose label the table replaced by another.
    """

    def __init__(self, join: Join, corpus: Corpus) -> None:
        self.renamed_columns: dict[str, str] = {}
        self.relabeled_count = 0
        self._options = join
        self._path = Path(join.path)
        mapping = _read_joined_table(join, corpus)
        key_columns = _get_key_columns(mapping, join.key)
        excluded_names = set(map(normalize_header, join.key))

        def is_added(name: str) -> bool:
            return name != "sentence" and normalize_header(name) not in excluded_names

        self._builtin_columns = {
            name: columns for name, columns in mapping.builtin_columns.items() if is_added(name)
        }
        self._user_columns = {
            name: columns for name, columns in mapping.user_columns.items() if is_added(name)
        }
        self._row_index_by_key: dict[_JoinKey, int] = {}
        # Rows such as "were" and "we're" share one of these keys, and must match as written.
        self._conflicting_keys: set[_JoinKey] = set()
        # By the key as written, with None if it is repeated with different values.
        self._row_index_by_exact_key: dict[str, int | None] = {}
        self._has_match = False
        # The values are the keys as written, for messages.
        self._unmatched_keys: dict[_JoinKey, str] = {}  # only in the corpus
        self._unused_keys: dict[_JoinKey, str] = {}  # only in the table, so far
        self._ambiguous_keys: dict[_JoinKey, str] = {}  # repeated with different values
        self._index_rows(key_columns)

    def _index_rows(self, key_columns: list[Sequence[CellValue]]) -> None:
        added_columns: list[Sequence[CellValue]] = []
        added_columns.extend(chain.from_iterable(self._builtin_columns.values()))
        added_columns.extend(chain.from_iterable(self._user_columns.values()))

        def has_different_values(index: int, other_index: int) -> bool:
            return any(column[index] != column[other_index] for column in added_columns)

        for row_index, key_values in enumerate(zip(*key_columns, strict=True)):
            key = _make_join_key(key_values)
            if not any(key):
                continue
            written_key = _format_key(key_values)
            first_index = self._row_index_by_key.setdefault(key, row_index)
            if first_index == row_index:
                self._unused_keys[key] = written_key
            elif has_different_values(first_index, row_index):
                self._conflicting_keys.add(key)
            exact_index = self._row_index_by_exact_key.setdefault(written_key, row_index)
            if exact_index is not None and has_different_values(exact_index, row_index):
                self._row_index_by_exact_key[written_key] = None
                self._ambiguous_keys[key] = written_key

    def add_joined_columns(self, use: Use) -> bool:
        """Copy the values of the matching row to `use`. Without one, its new columns are None.

        Returns:
            False if `drop_unmatched` drops the use. One whose rows conflict is kept.
        """
        key_values = self._get_key_values(use)
        row_index = self._find_row(use, key_values)
        self._add_user_columns(use, row_index)
        if row_index is not None:
            self._update_builtin_columns(use, row_index)
            return True
        return not self._options.drop_unmatched or (
            _make_join_key(key_values) in self._conflicting_keys
        )

    def _get_key_values(self, use: Use) -> list[CellValue]:
        try:
            return [use.get_column_value(name) for name in self._options.key]
        except KeyError as error:
            raise UserError(
                f"`join` for {self._path} has the key `{error.args[0]}`, which {use.source} lacks;"
                " use a header that both have, or one of sentence, expression, label, id."
            ) from None

    def _find_row(self, use: Use, key_values: list[CellValue]) -> int | None:
        key = _make_join_key(key_values)
        self._unused_keys.pop(key, None)
        if key in self._conflicting_keys:
            row_index = self._row_index_by_exact_key.get(_format_key(key_values))
        else:
            row_index = self._row_index_by_key.get(key)
        if row_index is not None:
            self._has_match = True
        elif key in self._conflicting_keys:
            self._ambiguous_keys.setdefault(key, _format_key(key_values))
        elif use.text or any(key):  # a blank row is not reported
            self._unmatched_keys.setdefault(key, _format_key(key_values))
        return row_index

    def _add_user_columns(self, use: Use, row_index: int | None) -> None:
        joined_values: dict[str, CellValue]
        if row_index is None:
            joined_values = dict.fromkeys(self._user_columns)
        else:
            joined_values = get_row_values(self._user_columns, row_index, use.condition_index)
        taken_names = set(map(normalize_header, (*use.user_columns, *use.alias_columns)))
        user_columns = dict(use.user_columns)
        for name, value in joined_values.items():
            if normalize_header(name) in taken_names:
                self.renamed_columns.setdefault(name, f"{name}_{self._path.stem}")
            user_columns[self.renamed_columns.get(name, name)] = value
        use.user_columns = user_columns

    def _update_builtin_columns(self, use: Use, row_index: int) -> None:
        """Fill the use's empty fields. A label, or a column that `columns` names, overwrites."""
        cells = get_row_values(self._builtin_columns, row_index, use.condition_index)
        for name, cell in cells.items():
            if not cell:
                continue
            field = USE_FIELD_BY_COLUMN[name]
            if name == "label" and use.label not in (None, cell):
                self.relabeled_count += 1
            if name == "label" or name in self._options.columns or not getattr(use, field):
                setattr(use, field, cell)

    def summarize_keys(self) -> JoinSummary:
        """Return the keys of either side that were not matched. Call after all uses.

        Raises:
            UserError: No key was matched.
        """
        key_names = ", ".join(self._options.key)
        unmatched_keys = list(self._unmatched_keys.values())
        unused_keys = list(self._unused_keys.values())
        ambiguous_keys = list(self._ambiguous_keys.values())
        if not self._has_match and ambiguous_keys:
            raise UserError(
                f"{self._path} has several rows for each `{key_names}`, such as"
                f" {ambiguous_keys[0]!r}; average them, or list more columns under `key`."
            )
        if not self._has_match:
            table_example = next(iter(unused_keys), "")
            corpus_example = next(iter(unmatched_keys), "")
            raise UserError(
                f"No `{key_names}` in {self._path} matches the corpus's (it has {table_example!r},"
                f" and the corpus {corpus_example!r}); correct `key` or the join's `columns`."
            )
        if self._options.drop_unmatched:  # their rows are reported as skipped
            unmatched_keys = []
        return {
            "file": self._path.name,
            "key": key_names,
            "without_match": len(unmatched_keys),
            "examples": unmatched_keys[:_MAX_EXAMPLE_KEYS],
            "unused": len(unused_keys),
            "unused_examples": unused_keys[:_MAX_EXAMPLE_KEYS],
            "ambiguous": len(ambiguous_keys),
            "ambiguous_examples": ambiguous_keys[:_MAX_EXAMPLE_KEYS],
        }


def _read_joined_table(join: Join, corpus: Corpus) -> ColumnMapping:
    """Read the table. A key that it does not name is looked for where the corpus's table has it."""
    corpus_columns = corpus.columns if isinstance(corpus, TableOptions) else {}
    unmapped_keys = [key for key in join.key if key not in join.columns]
    fallback_columns: dict[str, ColumnReference] = {}
    for key in unmapped_keys:
        column = corpus_columns.get(key)
        if isinstance(column, str | int):
            fallback_columns[key] = column
    fallback_headers = [column for column in fallback_columns.values() if isinstance(column, str)]
    any_of_headers = [*unmapped_keys, *fallback_headers]
    return read_columns(Path(join.path), join, corpus, any_of_headers, fallback_columns)


def _get_key_columns(mapping: ColumnMapping, names: list[str]) -> list[Sequence[CellValue]]:
    all_columns: dict[str, Sequence[Sequence[CellValue]]] = {
        **mapping.alias_columns,
        **mapping.user_columns,
        **mapping.builtin_columns,
    }
    columns_by_name = {normalize_header(name): columns for name, columns in all_columns.items()}
    for name in names:
        if normalize_header(name) not in columns_by_name:
            mapping.raw_table.get_column_index(name)  # raises, and lists the table's headers
    return [columns_by_name[normalize_header(name)][0] for name in names]


def _make_join_key(values: Iterable[CellValue]) -> _JoinKey:
    """Return `values` in a form that ignores case, spacing, apostrophes and sequence syntax."""
    texts = (
        " ".join(parse_sequence_literal(text)) or text for text in map(normalize_value, values)
    )
    return tuple(
        _IGNORED_KEY_CHARACTERS_PATTERN.sub("", _DECIMAL_COMMA_PATTERN.sub(r"\1.", text))
        for text in texts
    )


def _format_key(values: Iterable[CellValue]) -> str:
    return ", ".join("(empty)" if value in (None, "") else str(value) for value in values)
