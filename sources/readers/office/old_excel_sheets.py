"""The sheets of an xls, by xlrd."""

import datetime
import io
from typing import Any

import xlrd

from sources.readers.contract import File, Unreadable, progress
from sources.readers.office.excel_cells import shown
from sources.readers.office.grid import Grid, Span
from sources.readers.office.package import LOCKED
from sources.readers.office.workbook import Sheet

_LAST_DAY = 2_950_000  # about the year 9999


def sheets_of(file: File) -> list[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=file.data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Unreadable(LOCKED) from error
        raise
    sheets = []
    for cells in book.sheets():
        comments = {place: note.text for place, note in sorted(cells.cell_note_map.items())}
        sheets.append(Sheet(cells.name, _grid(book, cells), bool(cells.visibility), comments))
        progress()
    return sheets


def _grid(book: Any, cells: Any) -> Grid:
    grid = Grid()
    for row in cells.get_rows():
        grid.rows.append([_text(book, cell) for cell in row])
    grid.hidden_rows = {at for at, row in cells.rowinfo_map.items() if row.hidden}
    grid.hidden_columns = {at for at, column in cells.colinfo_map.items() if column.hidden}
    for top, bottom, left, right in cells.merged_cells:
        grid.merges.append(Span(range(top, bottom), range(left, right)))
    for link in cells.hyperlink_list:
        if link.type == "url":
            anchor = f"#{link.textmark}" if link.textmark else ""
            grid.links[link.frowx, link.fcolx] = link.url_or_path + anchor
    return grid


def _text(book: Any, cell: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code.get(cell.value, "#VALUE!"))
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return shown(bool(cell.value), None)
    if cell.ctype not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
        return shown(cell.value, None)
    known = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    style = (known and known.format_str) or ""
    if cell.ctype == xlrd.XL_CELL_NUMBER or not 0 <= cell.value < _LAST_DAY:
        return shown(cell.value, style)
    if "[h" in style.lower():  # a number of hours
        return shown(datetime.timedelta(days=cell.value), None)
    moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
    return shown(moment.time() if cell.value < 1 else moment, None)
