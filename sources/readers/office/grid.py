"""A sheet or table as lines of text: what is hidden left out, and merged cells on each row."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

from sources.readers import addresses, contract
from sources.readers.contract import Unreadable

SHARED = "(shared with the row above)"
_CURRENCY = r"[€£¥$₹]|\b(?:EUR|USD|GBP|CHF|[Ee]uros?|kr|zł)\b"
_AMOUNT = re.compile(rf"(?:{_CURRENCY}) ?-?\d|\d ?(?:{_CURRENCY})|\d,-|\d[.,]\d\d\b(?![./-]\d)")
_NUMBER = re.compile(r"[-+(]?(?:[A-Z]{3} )?-?\d[\d.,' ]*[-)%]?(?: ?\S{1,5})?")
_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{2,4}")


class Span(NamedTuple):
    """Rows and columns, counted from 0."""

    rows: range
    columns: range


@dataclass
class Grid:
    rows: list[list[str]] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merges: list[Span] = field(default_factory=list)
    links: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column

    def cell(self, row: int, column: int) -> str:
        is_there = row < len(self.rows) and column < len(self.rows[row])
        return self.rows[row][column] if is_there else ""

    def lines(self) -> list[str]:
        lines, size = [], 0
        for cells in self._visible().values():
            if self.hidden_columns:
                cells = [cell for at, cell in enumerate(cells) if at not in self.hidden_columns]
            if line := " | ".join(cells).rstrip("| "):
                lines.append(re.sub(r"(\| +){20,}", "| … | ", line))
                size += len(lines[-1])
                check_length(size)
        return lines

    def filled_hidden_rows(self) -> list[int]:
        return [at for at, row in enumerate(self.rows) if at in self.hidden_rows and any(row)]

    def filled_hidden_columns(self) -> list[int]:
        filled = set()
        for row in self.rows if self.hidden_columns else []:
            filled |= {at for at, cell in enumerate(row) if cell}
        return sorted(filled & self.hidden_columns)

    def _visible(self) -> dict[int, list[str]]:
        rows = {}
        for number, row in enumerate(self.rows):
            if number not in self.hidden_rows and any(row):
                rows[number] = list(row)
        for (number, column), address in self.links.items():
            if number in rows and (words := self.cell(number, column)):
                rows[number][column] += addresses.suffix(address, words)
        numbers = list(rows)
        for span in self.merges:
            first, stop = (
                bisect_left(numbers, span.rows.start),
                bisect_left(numbers, span.rows.stop),
            )
            self._spread(span, [rows[number] for number in numbers[first:stop]])
        return rows

    def _spread(self, span: Span, rows: list[list[str]]) -> None:
        corner = span.rows.start, span.columns.start
        text = self.cell(*corner)
        column = next((at for at in span.columns if at not in self.hidden_columns), None)
        if not text or column is None:
            return
        leads_its_row = not any(self.rows[span.rows.start][: span.columns.start])
        again = repeated(text, leads_its_row)
        text += addresses.suffix(self.links.get(corner, ""), text)
        for index, row in enumerate(rows):
            row += [""] * (column + 1 - len(row))
            # Cells that a merge covers may still hold what they held before.
            for covered in range(column, min(span.columns.stop, len(row))):
                row[covered] = ""
            row[column] = again if index else text


def repeated(text: str, leads_its_row: bool) -> str:
    """A merged label holds for each row beside it. An amount is for all of them together."""
    return SHARED if _is_amount(text, leads_its_row) else text


def _is_amount(text: str, leads_its_row: bool) -> bool:
    if _DATE.match(text):
        return False
    if leads_its_row and not re.search(_CURRENCY, text):
        # A year, a room or a clause, unless it is a number with cents.
        return bool(re.fullmatch(r"-?[\d.,' ]+[.,]\d\d", text))
    return bool(_AMOUNT.search(text) or _NUMBER.fullmatch(text))


def check_length(characters: int) -> None:
    """Repeats and merges can make much text of a small file."""
    if characters > contract.MAX_CHARACTERS:
        limit = contract.MAX_CHARACTERS
        raise Unreadable(f"It holds more text than the limit of {limit:,} characters.")
