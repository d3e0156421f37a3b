"""Reading the entries of a list of expressions: the lines of a text file, or a table's column."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path

import regex

from idiomscope.corpora.files import file_lines
from idiomscope.corpora.format import Corpus, EncodingOptions
from idiomscope.corpora.suffixes import get_content_suffix
from idiomscope.corpora.tabular import delimited, workbooks
from idiomscope.corpora.tabular.cells import normalize_cell, normalize_header
from idiomscope.corpora.tabular.delimited import NumberedRows, RowCells
from idiomscope.corpora.tabular.raw_table import validate_shape
from idiomscope.errors import UserError
from idiomscope.language.frequency import get_zipf_frequencies

WESTERN_CODE_PAGE = "cp1252"

# The headers of a column of expressions. If a table has several, the earliest here is read.
_HEADER_NAMES = (
    *("expression", "expressions", "idiom", "idioms", "citation form", "mwe", "mwes"),
    *("phrase", "phrases", "headword", "proverb", "proverbs", "redewendung", "redewendungen"),
    *("ausdruck", "locution", "locutions", "expresión", "locución", "modismo", "expressão"),
    *("espressione", "uitdrukking", "идиома", "фразеологизм"),
)
_MAX_TITLE_ROWS = 4
_MAX_PREAMBLE_ROWS = 50
# Empty, a number or a bullet; a letter that numbers an item; or a code such as A1 or idiom_07.
_IDENTIFIER_PATTERN = regex.compile(r"\P{L}*|\(?\p{L}[.)]|[A-Za-z]*[-_.]?\d[\w.-]*")
_MIN_IDENTIFIER_FRACTION = 2 / 3
_PHRASE_PATTERN = regex.compile(r" |[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{3}")
_COMMENT_LINE_PATTERN = regex.compile(r"\s*(?:#(?![\t,;|])|//)")
_NON_ASCII_WORD_PATTERN = regex.compile(r"\p{L}*(?:[^\x00-\x7f\p{P}\s]\p{L}*)+")


@dataclass(frozen=True)
class ListEntry:
    """One row of a list. The fields are named as the columns of a table, and may be empty.

    Attributes:
        expression: The entry as typed.
        main_form: The expression that its matches count as, if it is a variant of another.
        skip_reason: Why it is not searched for.
        dataset: The list in the registry that it comes from.
    """

    expression: str
    main_form: str = ""
    skip_reason: str = ""
    dataset: str = ""


_COLUMNS = tuple(field.name for field in fields(ListEntry))


def write_list_entries(path: Path, entries: Iterable[ListEntry]) -> None:
    """Write a CSV file that `read_list_entries` reads."""
    # Without a byte order mark, Excel assumes a code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([_COLUMNS, *map(astuple, entries)])


def select_list_encoding(path: Path, corpus: Corpus) -> str | None:
    """Return the code page of a list that is not Unicode, or else None.

    The list and the text often differ in encoding, so the corpus's `encoding` is only a candidate.
    A candidate must decode most non-ASCII words to words of the corpus's language.
    """
    if path.suffix.lower() in workbooks.WORKBOOK_SUFFIXES or _read_text(path, None) is not None:
        return None
    for encoding in filter(None, (corpus.encoding, WESTERN_CODE_PAGE)):
        text = _read_text(path, encoding)
        if text is None:
            continue
        words = _NON_ASCII_WORD_PATTERN.findall(text)
        frequencies = get_zipf_frequencies(words, corpus.language_code)
        # A frequency is NaN, and so neither zero nor positive, if the language has no word list.
        is_implausible = frequencies == 0 if encoding == corpus.encoding else ~(frequencies > 0)
        if is_implausible.sum() <= len(words) / 2:
            return encoding
    return None


def _read_text(path: Path, encoding: str | None) -> str | None:
    """Return the file's text, or None if it cannot be read in `encoding`."""
    try:
        return "".join(line for _, line in file_lines(path, EncodingOptions(encoding=encoding)))
    except UserError:  # raised again if the file is read without a code page
        return None


def read_list_entries(path: Path, encoding: str | None) -> tuple[list[ListEntry], str | None]:
    """Return the list's entries, and an unrecognized header if it seems to have one.

    Raises:
        UserError: The file is malformed, or the column of expressions cannot be identified.
    """
    separator = None
    if path.suffix.lower() in workbooks.WORKBOOK_SUFFIXES:
        rows, column = _read_worksheet(path)
    else:
        lines = [line for _, line in file_lines(path, EncodingOptions(encoding=encoding))]
        rows, column, separator = _parse_lines(path, lines)
    if column is None:
        cells, header = _read_unlabeled_column(path, rows, separator)
        return list(map(ListEntry, cells)), header
    _, headers = rows.pop(0)
    if separator == ",":
        rows = _join_split_cells(rows, column, always=len(headers) == 1)
    if len(headers) > 1:
        validate_shape(path, rows, len(headers))
    index_by_header = {normalize_header(header): index for index, header in enumerate(headers)}
    indices = [column, *(index_by_header.get(normalize_header(name)) for name in _COLUMNS[1:])]
    columns = [[""] * len(rows) if index is None else _get_column(rows, index) for index in indices]
    # Concatenated lists repeat the header.
    header = normalize_cell(headers[column])
    return [ListEntry(*cells) for cells in zip(*columns, strict=True) if cells[0] != header], None


def _find_header(rows: Sequence[RowCells]) -> tuple[int, int] | None:
    """Return the indices of the header's row and of the column of expressions."""
    filled_row_count = 0
    for row_index, cells in enumerate(rows[:_MAX_PREAMBLE_ROWS]):
        if not any(map(str.strip, cells)) or _COMMENT_LINE_PATTERN.match(cells[0]):
            continue
        headers = [normalize_header(cell).strip('":') for cell in cells]
        names: Sequence[str] = _HEADER_NAMES
        if filled_row_count > _MAX_TITLE_ROWS:  # further down, "phrase" may be an entry or a gloss
            names = ["expression"] if len(cells) > 1 else []
        for name in names:
            if name in headers and _has_column(rows[row_index:], headers.index(name)):
                return row_index, headers.index(name)
        filled_row_count += 1
    return None


def _has_column(rows: Sequence[RowCells], column: int) -> bool:
    """Return whether most of the first rows reach `column`, unlike below "Part 1, idioms"."""
    filled_rows = [cells for cells in rows[:_MAX_PREAMBLE_ROWS] if any(map(str.strip, cells))]
    return sum(1 for cells in filled_rows if column < len(cells)) > len(filled_rows) / 2


def _read_worksheet(path: Path) -> tuple[NumberedRows, int | None]:
    """Return the rows, from the header on if there is one, and the index of its column."""
    with_header: dict[str, tuple[NumberedRows, int | None]] = {}
    without_header: dict[str, tuple[NumberedRows, int | None]] = {}
    for name, rows in workbooks.read_worksheets(path, None).items():
        if position := _find_header([cells for _, cells in rows]):
            row_index, column = position
            with_header[name] = (rows[row_index:], column)
        elif rows:
            without_header[name] = (rows, None)
    candidates = with_header or without_header
    if len(candidates) > 1:
        raise UserError(
            f"{path} has the worksheets {', '.join(candidates)}; give only the one with the list a"
            " column headed `expression`, or save it as a file of its own."
        )
    return next(iter(candidates.values()), ([], None))


def _parse_lines(path: Path, lines: list[str]) -> tuple[NumberedRows, int | None, str]:
    """Return what `_read_worksheet` does, and the separator."""
    for separator in delimited.SEPARATORS:
        rows = [delimited.split_line(line, separator) for line in lines[:_MAX_PREAMBLE_ROWS]]
        position = _find_header(rows)
        if position and len(rows[position[0]]) > 1:
            row_index, column = position
            table = delimited.parse_rows(lines[row_index:], row_index + 1, path, separator)
            # R gives the column of row names no header, and `parse_rows` inserts one.
            return table, column + len(table[0][1]) - len(rows[row_index]), separator

    position = _find_header([(line,) for line in lines])
    first_index = position[0] if position else 0
    only_column = 0 if position else None
    lines = ["\n" if _COMMENT_LINE_PATTERN.match(line) else line for line in lines[first_index:]]
    if get_content_suffix(path) == ".csv" and lines and not any("\t" in line for line in lines):
        # In an expression, a space follows a semicolon.
        separator = ";" if any(regex.search(r";(?! )", line) for line in lines) else ","
        return delimited.parse_rows(lines, first_index + 1, path, separator), only_column, separator
    numbered_lines = enumerate(lines, start=first_index + 1)
    is_indented = get_content_suffix(path) not in (".csv", ".tsv")
    table = [
        (number, tuple((line.strip() if is_indented else line).split("\t")))
        for number, line in numbered_lines
    ]
    return table, only_column, "\t"


def _read_unlabeled_column(
    path: Path, rows: NumberedRows, separator: str | None
) -> tuple[list[str], str | None]:
    """Return the cells of the first column that is not of identifiers, and any header."""
    rows = [row for row in rows if any(map(str.strip, row[1]))]
    if not rows:
        return [], None
    column_count = max(len(cells) for _, cells in rows)
    column = next(
        (index for index in range(column_count) if not _has_identifiers(rows, index)),
        column_count - 1,
    )
    if separator == ",":
        rows = _join_split_cells(rows, column, always=False)
    cells = _get_column(rows, column)
    first_row = [normalize_cell(cell) for cell in rows[0][1]]
    has_phrases = _has_phrases(cells)
    is_plain_text = separator == "\t" and get_content_suffix(path) not in (".csv", ".tsv")
    # Single words beside phrases are categories if they repeat, and in a table they may be.
    is_category = (
        not has_phrases
        and (not is_plain_text or len(set(cells)) <= len(cells) / 2)
        and any(_has_phrases(_get_column(rows, index)) for index in range(column + 1, column_count))
    )
    if is_category or (separator == "," and _count_split_cells(rows, column)):
        raise UserError(
            f"{path} has several columns, and none is headed `expression` or `idiom` (its first row"
            f" is {' | '.join(first_row)}); give the column of expressions one of these headers."
        )
    if has_phrases and len(first_row) > 1 and not any(map(_PHRASE_PATTERN.search, first_row)):
        return cells[1:], cells[0]
    if is_plain_text and column == 0:  # only some lines may be numbered
        cells = [
            cell if any(map(str.isalpha, cell)) else next_cell or cell
            for cell, next_cell in zip(cells, _get_column(rows, 1), strict=True)
        ]
    return cells, None


def _get_column(rows: NumberedRows, column: int) -> list[str]:
    return [normalize_cell(cells[column]) if column < len(cells) else "" for _, cells in rows]


def _has_identifiers(rows: NumberedRows, column: int) -> bool:
    cells = _get_column([row for row in rows[1:] if len(row[1]) > 1] or rows, column)
    identifier_count = sum(1 for cell in cells if _IDENTIFIER_PATTERN.fullmatch(cell))
    return identifier_count >= _MIN_IDENTIFIER_FRACTION * max(len(rows) - 1, 1)


def _has_phrases(cells: list[str]) -> bool:
    return sum(1 for cell in cells if _PHRASE_PATTERN.search(cell)) >= len(cells) / 2


def _is_split_cell(cells: RowCells, column: int) -> bool:
    return column + 1 < len(cells) and cells[column + 1].startswith(" ")


def _count_split_cells(rows: NumberedRows, column: int) -> int:
    return sum(_is_split_cell(cells, column) for _, cells in rows)


def _join_split_cells(rows: NumberedRows, column: int, *, always: bool) -> NumberedRows:
    """Rejoin each expression that an unquoted comma split: "hook, line and sinker".

    Unless `always` is set, nothing changes if most rows have a space after that comma.
    """
    if not always and _count_split_cells(rows, column) > len(rows) / 2:
        return rows
    joined_rows = []
    for row_number, cells in rows:
        while _is_split_cell(cells, column):
            cells = (*cells[:column], ",".join(cells[column : column + 2]), *cells[column + 2 :])
        joined_rows.append((row_number, cells))
    return joined_rows
