"""Reading a table's rows as uses. The hook `finish` then locates their targets."""

from collections.abc import Iterator
from pathlib import Path

from idiomscope.corpora.formats.table import Table
from idiomscope.corpora.formats.table.locator import RUNNING_TEXT_MATCH
from idiomscope.corpora.formats.table.locator import finish as finish
from idiomscope.corpora.tabular.cells import normalize_header, normalize_label, unescape_formula
from idiomscope.corpora.tabular.columns import (
    ColumnMapping,
    get_row_values,
    read_columns,
)
from idiomscope.corpora.tabular.concordance import is_concordance, read_origins
from idiomscope.corpora.tabular.delimited import RowCells
from idiomscope.corpora.uses import (
    EMPTY_COLUMNS,
    LISTED_MATCH,
    MARKED_MATCH,
    REPEATED_HEADER_REASON,
    CorpusRow,
    SetAside,
    Use,
)
from idiomscope.errors import UserError
from idiomscope.language.sentences import is_sentence_end
from idiomscope.language.span_markup import convert_idiom_tags, parse_span_markup, remove_idiom_tags

_SENTENCE_DETECTION_ROWS = 20
_STEM_LENGTH = 4
_EXCERPT_LENGTH = 40
_UNBALANCED_TAGS_REASON = "its <idiom> tags do not pair up"


def read(path: Path, corpus: Table) -> Iterator[CorpusRow]:
    """Yield a use for each row and condition. Its text still has any span markup."""
    mapping = _read_validated_columns(path, corpus)
    if corpus.condition_count > 1:
        _assign_condition_labels(mapping, corpus)
    table = mapping.raw_table
    has_origins = is_concordance(table)
    origins = read_origins(table) if has_origins else []
    match_types = table.read_optional_column("match") if has_origins else []
    raw_texts = _read_running_text(mapping, corpus)
    source = corpus.get_source(path)
    has_sentences = "sentence" in mapping.builtin_columns
    for row_number in mapping.repeated_header_rows:
        yield SetAside(source, row_number, REPEATED_HEADER_REASON)
    row_numbers = [row_number for row_number, _ in mapping.raw_table.rows]
    mapping.raw_table.rows.clear()  # frees the raw cells
    for row_index, row_number in enumerate(row_numbers):
        for condition_index in range(corpus.condition_count):
            cells = get_row_values(mapping.builtin_columns, row_index, condition_index)
            user_cells = get_row_values(mapping.user_columns, row_index, condition_index)
            alias_cells = get_row_values(mapping.alias_columns, row_index, condition_index)
            use = Use(
                source,
                row_number,
                cells.get("sentence" if has_sentences else "expression", ""),
                id=cells.get("id") or None,
                expression=cells.get("expression") or None,
                label=cells.get("label") or None,
                before=cells.get("before", ""),
                after=cells.get("after", ""),
                match=MARKED_MATCH if has_sentences else LISTED_MATCH,
                user_columns=user_cells or EMPTY_COLUMNS,
                alias_columns=alias_cells or EMPTY_COLUMNS,
                pos=cells.get("pos", ""),
                condition_index=condition_index,
            )
            if has_origins:
                use.origin = origins[row_index] or (source, row_number)
                use.match = match_types[row_index] or use.match
                if mapping.review_statuses:
                    use.review_status = mapping.review_statuses[row_index]
            elif raw_texts and use.text:
                use.text = raw_texts[row_index]
                use.match = RUNNING_TEXT_MATCH
            yield use if has_origins or raw_texts else _apply_idiom_tags(use)


def _apply_idiom_tags(use: Use) -> CorpusRow:
    """Return `use` with span markup instead of its `<idiom>` tags, and none in its context."""
    text = convert_idiom_tags(use.text)
    if text is None:
        return use.make_skipped_row(_UNBALANCED_TAGS_REASON)
    use.text = text
    use.before = remove_idiom_tags(use.before)
    use.after = remove_idiom_tags(use.after)
    return use


def _read_running_text(mapping: ColumnMapping, corpus: Table) -> list[str]:
    """Return the text cells with their line breaks, or none if the rows are not whole texts.

    They are if the table is searched and annotates nothing. A table that marks targets does so in
    most rows, so in this one any double brackets belong to the text.
    """
    columns = mapping.builtin_columns
    if not corpus.expressions or len(columns.get("sentence", ())) != 1:
        return []
    if any(any(column) for name in ("expression", "label") for column in columns.get(name, ())):
        return []
    texts = [convert_idiom_tags(text) or text for text in columns["sentence"][0] if text]
    parsed_texts = (parse_span_markup(text) for text in texts if "[[" in text)
    if sum(1 for parsed in parsed_texts if parsed and parsed[1]) > len(texts) / 2:
        return []
    [index] = mapping.column_indices["sentence"]
    rows = mapping.raw_table.rows
    return [unescape_formula(cells[index]) if index < len(cells) else "" for _, cells in rows]


def _read_validated_columns(path: Path, corpus: Table) -> ColumnMapping:
    is_text_column_named = corpus.columns.get("sentence") or "expression" in corpus.columns
    any_of_headers = () if is_text_column_named else ("sentence", "text", "expression")
    mapping = read_columns(path, corpus, corpus, any_of_headers)
    if "sentence" in mapping.builtin_columns:
        _check_unquoted_commas(mapping)
    elif "expression" not in mapping.builtin_columns:
        raise UserError(
            f"{path} has neither a `sentence` nor an `expression` column; give the position of"
            " one, as in `columns: {expression: 1}`."
        )
    elif "sentence" not in corpus.columns:
        _check_unmapped_sentence_column(mapping)
    return mapping


def _assign_condition_labels(mapping: ColumnMapping, corpus: Table) -> None:
    """Label each sentence with the header of its column.

    If `columns` names a label column, the headers become the user column `sentence_column` instead.
    """
    table = mapping.raw_table
    row_count = len(table.rows)
    headers = [
        table.raw_headers[index] or f"column {index + 1}"
        for index in mapping.column_indices["sentence"]
    ]
    if "label" in corpus.columns:
        mapping.user_columns["sentence_column"] = [[header] * row_count for header in headers]
        return
    if label_columns := mapping.builtin_columns.get("label"):
        mapping.user_columns["label"] = [[cell or None for cell in label_columns[0]]]
    mapping.builtin_columns["label"] = [[normalize_label(header)] * row_count for header in headers]


def _check_unquoted_commas(mapping: ColumnMapping) -> None:
    """Reject a sentence that was split at an unquoted comma.

    If rows omit their last cells, such a row is no wider than the header, and would pass unnoticed.
    """
    table = mapping.raw_table
    if table.separator != ",":
        return
    min_cell_count = min((len(cells) for _, cells in table.rows if len(cells) > 1), default=0)
    prose_indices = {
        index
        for name in ("sentence", "before", "after")
        for index in mapping.column_indices.get(name, ())
    }
    for index in mapping.column_indices["sentence"]:
        if index + 1 in prose_indices:
            continue
        for row_number, cells in table.rows:
            if _is_split_sentence(cells, index, min_cell_count):
                excerpt = cells[index + 1].strip()[:_EXCERPT_LENGTH]
                raise UserError(
                    f"{table.path}, row {row_number} has a sentence that seems to be split at a"
                    f" comma before {excerpt!r}; put the sentence in quotes."
                )


def _is_split_sentence(cells: RowCells, index: int, min_cell_count: int) -> bool:
    """Return whether the cell after `index` seems to continue the sentence at `index`."""
    if index + 1 >= len(cells) or not cells[index + 1].startswith(" "):
        return False
    if is_sentence_end(cells[index]):
        return False
    continuation = cells[index + 1].strip()
    if continuation[:1].islower() and is_sentence_end(continuation):
        return True
    # Some people type a space after every separator.
    is_spaced_row = len(cells) > 2 and all(cell[:1] in ("", " ") for cell in cells[1:])
    return bool(continuation) and len(cells) > min_cell_count and not is_spaced_row


def _check_unmapped_sentence_column(mapping: ColumnMapping) -> None:
    """Reject sentences under another header, or the table would be read as a list of idioms."""
    expressions = mapping.builtin_columns["expression"][0][:_SENTENCE_DETECTION_ROWS]
    for header, (cells, *_) in mapping.user_columns.items():
        sentence_count = sum(
            1
            for cell, expression in zip(cells, expressions, strict=False)
            if isinstance(cell, str) and _is_example_sentence(cell, expression)
        )
        if sentence_count > len(expressions) / 2:
            raise UserError(
                f"{mapping.raw_table.path} has no `sentence` column, but `{header}` seems to hold"
                f" sentences; write `columns: {{sentence: {header}}}`, or `sentence: []` there to"
                " score the citation forms alone."
            )


def _is_example_sentence(cell: str, expression: str) -> bool:
    """Return whether `cell` has span markup, or is longer than `expression` and has most of it."""
    if "[[" in (convert_idiom_tags(cell) or cell):
        return True
    words = normalize_header(cell).split()
    citation_words = set(normalize_header(expression).split())
    stems = [word[:_STEM_LENGTH] for word in citation_words]
    matched_count = sum(1 for stem in stems if any(word.startswith(stem) for word in words))
    return len(words) > len(stems) and matched_count > len(stems) / 2
