"""Reading the cells of Excel and LibreOffice worksheets as text."""

import re
import sys
import zipfile
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from idiomscope.corpora.files import (
    check_compression_ratio,
    make_row_length_error,
    translate_read_errors,
)
from idiomscope.corpora.tabular.cells import normalize_header
from idiomscope.corpora.tabular.delimited import MISSING_VALUE_STRINGS, NumberedRows
from idiomscope.errors import UserError, summarize_error
from idiomscope.storage import limits

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

# The column letters and row number of a cell element that is not self-closing.
_NONEMPTY_CELL_PATTERN = re.compile(rb'<c [^>]*?r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def read_worksheets(path: Path, worksheet: str | None) -> dict[str, NumberedRows]:
    """Return the rows by worksheet name: of `worksheet` (in any case) if given, or else of all."""
    if zipfile.is_zipfile(path):
        _check_workbook_size(path)
    try:
        workbook = CalamineWorkbook.from_path(path)
        all_names = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet
        ]
        names = [
            name
            for name in all_names
            if not worksheet or normalize_header(name) == normalize_header(worksheet)
        ]
        if not names:
            raise make_sheet_selection_error(path, all_names)
        return {name: _read_worksheet_cells(workbook, name, path) for name in names}
    except CalamineError as error:
        raise UserError(
            f"{path} is not a readable workbook ({summarize_error(error)}); save it again."
        ) from None


def make_sheet_selection_error(path: Path, names: list[str]) -> UserError:
    """Return the error that asks the user to choose one of the worksheets `names`."""
    return UserError(
        f"{path} has the worksheets {', '.join(names)}; name one of them with `sheet`."
    )


def _check_workbook_size(path: Path) -> None:
    """Reject a worksheet whose bounding rectangle is too large.

    The whole rectangle is loaded, so one stray cell far from the table can exhaust the memory.
    """
    with translate_read_errors(path), zipfile.ZipFile(path) as archive:
        check_compression_ratio(path, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            last_column, last_row = _find_bottom_right_cell(archive.read(name))
            if last_row * _parse_column_letters(last_column) > limits.MAX_WORKSHEET_CELLS:
                raise UserError(
                    f"{path} has values as far as column {last_column} and row {last_row}, which"
                    f" is over {limits.MAX_WORKSHEET_CELLS:,} cells, the limit; delete the stray"
                    " ones."
                )


def _find_bottom_right_cell(worksheet_xml: bytes) -> tuple[str, int]:
    """Return the letters of the last column and the number of the last row that have a value."""
    last_column = b"A"
    last_row = 1
    for match in _NONEMPTY_CELL_PATTERN.finditer(worksheet_xml):
        column, row = match.groups()
        last_row = max(last_row, int(row))
        if (len(column), column) > (len(last_column), last_column):
            last_column = column
    return last_column.decode(), last_row


def _parse_column_letters(letters: str) -> int:
    """Return a column's number: 1 for A, and 27 for AA."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def _read_worksheet_cells(workbook: CalamineWorkbook, name: str, path: Path) -> NumberedRows:
    supports_merged_cells = path.suffix.lower() != ".ods"  # calamine does not report them there
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=supports_merged_cells)
    rows = sheet.to_python(skip_empty_area=False)
    if supports_merged_cells:
        # An expression or label that is merged over several rows belongs to each of them.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for row in rows[top + 1 : bottom + 1]:
                row[left : left + 1] = rows[top][left : left + 1]
    numbered_rows = []
    for row_number, row in enumerate(rows, start=1):
        cells = tuple(map(_format_cell, row))
        if sum(map(len, cells)) > limits.MAX_ROW_CHARACTERS:
            raise make_row_length_error(path, row_number)
        numbered_rows.append((row_number, cells))
    return numbered_rows


def _format_cell(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():  # workbooks store integers as floats
        cell = int(cell)
    text = str(cell)
    return "" if text in MISSING_VALUE_STRINGS else sys.intern(text)
