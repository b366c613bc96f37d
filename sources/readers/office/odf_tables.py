"""The tables of an OpenDocument file, in which one cell or row may stand for a million like it."""

import datetime
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from sources.readers.contract import Unreadable
from sources.readers.office.excel_cells import shown
from sources.readers.office.grid import Grid, Span, check_length
from sources.readers.office.package import Element, attribute, tag_of
from sources.readers.office.workbook import Sheet

MAX_CELLS = 10_000_000
MOST_COLUMNS = 16_384  # that a sheet can have
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


@dataclass
class Budget:
    """What one file's repeats have come to, counted before they are written out."""

    cells: int = 0
    characters: int = 0

    def spend(self, cells: int, characters: int) -> None:
        self.cells += cells
        self.characters += characters
        check_length(self.characters)
        if self.cells > MAX_CELLS:
            raise Unreadable(f"It holds more than the limit of {MAX_CELLS:,} cells.")


@dataclass
class _Row:
    texts: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)


def sheet_of(
    table: Element, text_of: Callable[[Element], str], budget: Budget, is_typed: bool = False
) -> Sheet:
    """With `is_typed`, as in a spreadsheet, the cells have values behind their text."""
    sheet, values, number = Sheet(attribute(table, "name"), Grid()), list[list[str]](), 0
    grid = sheet.grid
    for column, is_hidden in _parts(table, "table-column"):
        stop = min(number + _count(column, "columns-repeated"), MOST_COLUMNS)
        if is_hidden:
            grid.hidden_columns.update(range(number, stop))
        number = stop
    number = 0
    for element, is_hidden in _parts(table, "table-row"):
        row = _row(element, number, sheet, text_of, budget, is_typed)
        count = _count(element, "rows-repeated")
        if row.texts:  # empty rows are only written out when something follows them
            blanks = number - len(grid.rows)
            more = count - 1
            budget.spend(blanks + more * len(row.texts), more * sum(map(len, row.texts)))
            grid.rows += [[]] * blanks + [row.texts] * count
            values += [[]] * blanks + [row.values] * count
            if is_hidden:
                grid.hidden_rows.update(range(number, number + count))
        number += count
    sheet.values = values
    return sheet


def _parts(parent: Element, tag: str, is_hidden: bool = False) -> Iterator[tuple[Element, bool]]:
    """The rows or the columns, also those in groups, and whether each is hidden."""
    for element in parent:
        if tag_of(element) == tag:
            yield element, is_hidden or element.get(f"{_TABLE}visibility", "visible") != "visible"
        elif tag_of(element).endswith(("rows", "columns", "-group")):
            is_folded = element.get(f"{_TABLE}display") == "false"
            yield from _parts(element, tag, is_hidden or is_folded)


def _row(
    element: Element,
    number: int,
    sheet: Sheet,
    text_of: Callable[[Element], str],
    budget: Budget,
    is_typed: bool,
) -> _Row:
    row, column = _Row(), 0
    for cell in element.iterchildren("{*}table-cell", "{*}covered-table-cell"):
        text = value = text_of(cell)
        if is_typed:
            text, value = _typed(cell, text)
        count = _count(cell, "columns-repeated")
        if text:
            blanks = column - len(row.texts)
            budget.spend(blanks + count, count * len(text))
            row.texts += [""] * blanks + [text] * count
            row.values += [""] * blanks + [value] * count
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if text and (height, width) != (1, 1):
            span = Span(range(number, number + height), range(column, column + width))
            sheet.grid.merges.append(span)
        for comment in cell.iterchildren("{*}annotation"):
            sheet.comments[number, column] = text_of(comment)
        if link := re.search(r'=HYPERLINK\("([^"]+)"\s*[;)]', cell.get(f"{_TABLE}formula", "")):
            sheet.grid.links[number, column] = link[1]
        column += count
    return row


def _count(element: Element, what: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{what}", 1)), 1)


def _typed(cell: Element, text: str) -> tuple[str, str]:
    """What to show, and the value. 03/04/26 and 1.250 mean different things in different places."""
    kind = cell.get(f"{_OFFICE}value-type")
    if kind == "date" and (day := cell.get(f"{_OFFICE}date-value")):
        written = shown(datetime.datetime.fromisoformat(day).replace(tzinfo=None), None)
        return written, written
    if kind in ("float", "currency") and (number := cell.get(f"{_OFFICE}value")):
        value = f"{shown(float(number), None)} {cell.get(f'{_OFFICE}currency', '')}".strip()
        is_padded = text.startswith("0") and text.isdigit()  # an account's number
        return text or value, text if is_padded else value
    text = text or cell.get(f"{_OFFICE}string-value", "")
    return text, text
