"""Applying a corpus's `join`, `labels` and `where` settings, in that order."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from idiomscope.corpora.format import BUILTIN_COLUMNS, Corpus
from idiomscope.corpora.tabular.cells import normalize_header, normalize_value
from idiomscope.corpora.tabular.joins import TableJoin
from idiomscope.corpora.uses import (
    FILTERED_OUT_REASON,
    UNJOINED_REASON,
    USE_FIELD_BY_COLUMN,
    Document,
    SetAside,
    Use,
)
from idiomscope.errors import UserError
from idiomscope.home import DATASETS_FILE, load_resource

MAX_LABELS = 100
_MAX_LISTED_VALUES = 12


class RowFilter:
    """Joins, relabels and filters rows, and tracks the values seen, to detect mistyped settings."""

    def __init__(self, corpus: Corpus) -> None:
        self.joins = [TableJoin(join, corpus) for join in corpus.join]
        self._corpus = corpus
        self._document_joins = []
        self._use_joins = []
        for options, join in zip(corpus.join, self.joins, strict=True):
            has_source_key = list(map(normalize_header, options.key)) == ["source"]
            if has_source_key or not corpus.is_annotated:
                self._document_joins.append(join)
            else:
                self._use_joins.append(join)
        self._label_mapping = {
            normalize_value(old_label): new_label if corpus.has_cased_labels else new_label.lower()
            for old_label, new_label in corpus.labels.items()
        }
        self._allowed_values = {
            column: set(map(normalize_value, values)) for column, values in corpus.where.items()
        }
        self._mapped_labels: dict[str, str] = {}  # by each raw label seen
        self._kept_labels: set[str] = set()
        self._seen_values: dict[str, set[str]] = defaultdict(set)

    def map_label(self, label: str) -> str:
        """Return `label` as the `labels` setting renames it."""
        return label and self._label_mapping.get(normalize_value(label), label)

    def apply_to_document(self, document: Document, source: str, row: int) -> str | None:
        """Give `document` its joined columns. Return the reason to skip it, if there is one."""
        if not (self._document_joins or self._allowed_values):
            return None
        record = Use(source, row, "", user_columns=document.columns)
        join_results = [join.add_joined_columns(record) for join in self._document_joins]
        # A document has no label or ID of its own, so such a joined column is metadata too.
        cells = {name: getattr(record, USE_FIELD_BY_COLUMN[name]) for name in BUILTIN_COLUMNS}
        joined_cells = {name: cell for name, cell in cells.items() if cell}
        document.columns = {**joined_cells, **record.user_columns}
        document_headers = {"source", *map(normalize_header, record.user_columns)}
        checks = [
            self._has_allowed_value(record, column, None)
            for column in self._allowed_values
            if normalize_header(column) in document_headers or not self._corpus.is_annotated
        ]
        return _get_skip_reason(join_results, checks)

    def apply_to_use(self, use: Use) -> str | None:
        """Give `use` its joined columns and new label. Return any reason to skip it."""
        if use.document and use.document.columns:
            use.user_columns = {**use.document.columns, **use.user_columns}
        joins = self._use_joins if use.document else self.joins
        join_results = [join.add_joined_columns(use) for join in joins]
        raw_label = use.label
        if raw_label is not None:
            if raw_label not in self._mapped_labels:
                self._mapped_labels[raw_label] = self.map_label(raw_label)
            use.label = self._mapped_labels[raw_label]
        # A list, not a generator: every column must be tested, to track the values that it has.
        checks = [
            self._has_allowed_value(use, column, raw_label) for column in self._allowed_values
        ]
        if reason := _get_skip_reason(join_results, checks):
            return reason
        if use.label is not None:
            self._kept_labels.add(use.label)
        if len(self._kept_labels) > MAX_LABELS:
            raise UserError(
                f"{use.source} has more than {MAX_LABELS} labels, the limit, such as"
                f" {use.label!r} in row {use.row}; if that is the wrong column, name the right one"
                " under `columns`, and list a column of numbers under `ratings`."
            )
        return None

    def _has_allowed_value(self, use: Use, column: str, raw_label: str | None) -> bool:
        try:
            values = {normalize_value(use.get_column_value(column))}
        except KeyError:
            columns = ["label", "expression", "id", "source", *use.user_columns, *use.alias_columns]
            raise UserError(
                f"`where` names the column `{column}`, which {use.source} lacks; use one of"
                f" {', '.join(columns)}."
            ) from None
        if normalize_header(column) == "label":  # either of its names matches
            values.add(normalize_value(raw_label))
        self._seen_values[column] |= values
        return not values.isdisjoint(self._allowed_values[column])

    def apply_to_skipped_row(self, row: SetAside) -> SetAside:
        """Return a row that the reader skipped, with its new label.

        If `where` would have rejected the row, that becomes the reason, so it is not `lost`.
        """
        label = row.label and self.map_label(row.label)
        values_by_column = {"label": [row.label, label], "expression": [row.expression]}
        for column, allowed_values in self._allowed_values.items():
            values = values_by_column.get(normalize_header(column), [])
            if any(values) and allowed_values.isdisjoint(map(normalize_value, values)):
                return replace(row, label=label, reason=FILTERED_OUT_REASON)
        return replace(row, label=label)

    def check_settings_matched(self, path: Path) -> None:
        """Reject a key of `labels` or a value of `where` that no row had. Call after all rows."""
        raw_labels = {normalize_value(label) for label in self._mapped_labels if label}
        for label in self._corpus.labels:
            if normalize_value(label) not in raw_labels and not self._is_dataset_label(label):
                raise UserError(
                    f"`labels` names `{label}`, which no row of {path} has (its labels are"
                    f" {_format_values(raw_labels)}); correct or remove it."
                )
        for column, values in self._corpus.where.items():
            seen_values = self._seen_values[column]
            for value in values:
                if normalize_value(value) not in seen_values:
                    raise UserError(
                        f"`where` asks for `{value}` under `{column}`, which no row of {path} has"
                        f" (that column has {_format_values(seen_values)}); correct or remove it."
                    )

    def _is_dataset_label(self, label: str) -> bool:
        """Return whether the registry renames `label`. A user's subset of the data may lack it."""
        entries = (load_resource(DATASETS_FILE).get(name, {}) for name in self._corpus.dataset)
        return any(label in entry.get("settings", {}).get("labels", {}) for entry in entries)


def _get_skip_reason(join_results: list[bool], where_results: list[bool]) -> str | None:
    if not all(where_results):
        return FILTERED_OUT_REASON
    return None if all(join_results) else UNJOINED_REASON


def _format_values(values: Iterable[str]) -> str:
    sorted_values = sorted(filter(None, values))
    if len(sorted_values) > _MAX_LISTED_VALUES:
        sorted_values[_MAX_LISTED_VALUES:] = ["…"]
    return ", ".join(sorted_values) or "none"
