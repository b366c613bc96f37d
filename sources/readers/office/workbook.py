"""The sheets of an xlsx, xls or ods as one document, or as a bank's statement."""

from dataclasses import dataclass, field

from brain.common.text import clean, one_line
from sources.readers.contract import Document, File, Unreadable
from sources.readers.office.grid import Grid, check_length
from sources.readers.office.numerals import numeral
from sources.readers.office.package import named
from sources.readers.statements import tabular
from sources.readers.statements.columns import MAX_COLUMNS

UNSAVED_FORMULAS = "Some formulas were saved without their result, and are left out."


@dataclass
class Sheet:
    name: str
    grid: Grid
    is_hidden: bool = False
    comments: dict[tuple[int, int], str] = field(default_factory=dict)  # by row and column
    # For a statement, where the cells as shown would leave dates or numbers in doubt.
    values: list[list[str]] | None = None


def document_of(kind: str, sheets: list[Sheet], file: File, warnings: list[str]) -> Document:
    visible = [sheet for sheet in sheets if not sheet.is_hidden]
    filled = [sheet for sheet in visible if _is_filled(sheet)]
    hidden = [f"“{one_line(each.name)}”" for each in sheets if each.is_hidden and _is_filled(each)]
    if hidden:
        warnings = [*warnings, f"Hidden sheets are left out: {named(hidden)}."]
    if not filled:
        raise Unreadable(" ".join(["The file holds no text.", *warnings]))
    table = Document(kind, _text(visible), warnings=list(warnings))
    document = table
    # With more sheets it is someone's own work, and reading it as a statement would lose those.
    if len(filled) == 1:
        document = tabular.statement_or(table, _even(filled[0].values or filled[0].grid.rows), file)
    # A payment that a filter hides was still made, and a hidden column may hold its sign.
    fate = "are left out" if document is table else "are part of the statement"
    for sheet in filled:
        if parts := _hidden_parts(sheet.grid):
            document.warnings.append(f"Hidden cells of “{one_line(sheet.name)}” {fate}: {parts}.")
    return document


def _is_filled(sheet: Sheet) -> bool:
    return bool(sheet.comments) or any(map(any, sheet.grid.rows))


def _text(sheets: list[Sheet]) -> str:
    blocks = []
    for sheet in sheets:
        lines = [f"Sheet: {sheet.name}", *sheet.grid.lines()]
        for (row, column), comment in sheet.comments.items():
            if row not in sheet.grid.hidden_rows and column not in sheet.grid.hidden_columns:
                lines.append(f"Comment on {_letters(column)}{row + 1}: {one_line(comment, 5000)}")
        blocks.append("\n".join(lines))
        check_length(sum(map(len, blocks)))
    return clean("\n\n".join(blocks)).strip()


def _hidden_parts(grid: Grid) -> str:
    parts = []
    if rows := grid.filled_hidden_rows():
        parts.append("row " + named([str(row + 1) for row in rows]))
    if columns := grid.filled_hidden_columns():
        parts.append("column " + named(list(map(_letters, columns))))
    return "; ".join(parts)


def _letters(column: int) -> str:
    return numeral(column + 1, "A", repeats=False)


def _even(rows: list[list[str]]) -> list[list[str]]:
    """A workbook does not store the empty cells at the end of a row."""
    width = 0
    for row in rows:
        for index, cell in enumerate(row[: MAX_COLUMNS + 1], 1):
            if cell and index > width:
                width = index
    return [row[:width] + [""] * (width - len(row)) for row in rows]
