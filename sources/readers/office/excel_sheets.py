"""The sheets of an xlsx. openpyxl streams their cells, and then skips all else about them."""

import io
import re
import warnings
import zipfile

import openpyxl
from lxml import etree
from openpyxl.utils import range_boundaries

from sources.readers import archive
from sources.readers.contract import File, progress
from sources.readers.office.excel_cells import shown
from sources.readers.office.grid import Grid, Span
from sources.readers.office.package import (
    Element,
    Relationship,
    parsed,
    relationships,
    tag_of,
    target_of,
    targets,
)
from sources.readers.office.workbook import UNSAVED_FORMULAS, Sheet

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384  # that a sheet can have
_UNSAVED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_HAS_MORE_THAN_CELLS = re.compile(
    rb"""hidden=["'][1t]|(?:ht|width)=["']0["'.]|mergeCell|hyperlink|HYPERLINK"""
)
_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"([^"]+)"\s*[,)]')


def sheets_of(file: File) -> tuple[list[Sheet], list[str]]:
    """With warnings."""
    package, sheets, has_unsaved = archive.opened(file), [], False
    parts = _parts(package)
    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
        for cells in book.worksheets:
            cells.reset_dimensions()  # some programs declare a size that is too small
            sheet = Sheet(cells.title, Grid(), is_hidden=cells.sheet_state != "visible")
            for row in cells.iter_rows():
                sheet.grid.rows.append([shown(cell.value, cell.number_format) for cell in row])
            if not sheet.is_hidden:
                xml, related = (
                    package.read(parts[cells.title]),
                    relationships(package, parts[cells.title]),
                )
                has_unsaved |= bool(_UNSAVED.search(xml))
                if _HAS_MORE_THAN_CELLS.search(xml):
                    _describe(sheet.grid, xml, related)
                sheet.comments = _comments(package, related)
            sheets.append(sheet)
            progress()
    return sheets, [UNSAVED_FORMULAS] if has_unsaved else []


def _parts(package: zipfile.ZipFile) -> dict[str, str]:
    """The name of each sheet's part, by its title."""
    book = next(name for name in package.namelist() if name.startswith("xl/workbook"))
    related = relationships(package, book)
    parts = {}
    for sheet in parsed(package, book).iter("{*}sheet"):
        parts[sheet.get("name")] = target_of(sheet, related, "worksheet")
    return parts


def _describe(grid: Grid, xml: bytes, related: dict[str, Relationship]) -> None:
    tags = ("{*}row", "{*}col", "{*}mergeCell", "{*}hyperlink", "{*}f")
    row = 0
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tags, resolve_entities=False):
        match tag_of(element):
            case "row":
                row = int(float(element.get("r", row + 1)))
                if _is_hidden(element, "ht"):
                    grid.hidden_rows.add(row - 1)
                element.clear()
            case "col" if _is_hidden(element, "width"):
                last = min(int(element.get("max")), MOST_COLUMNS)
                grid.hidden_columns.update(range(max(int(element.get("min")) - 1, 0), last))
            case "mergeCell":
                grid.merges.append(_span(element.get("ref")))
            case "hyperlink" if address := target_of(element, related, "hyperlink"):
                anchor = element.get("location")
                grid.links[_corner(element.get("ref"))] = (
                    f"{address}#{anchor}" if anchor else address
                )
            case "f" if link := _LINK_FORMULA.match(element.text or ""):
                if reference := element.getparent().get("r"):
                    grid.links[_corner(reference)] = link[1]


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in ("1", "true") or float(element.get(size, 1)) == 0


def _span(reference: str) -> Span:
    """Of a range such as B2:C4, or B:C."""
    left, top, right, bottom = range_boundaries(reference)
    rows = range((top or 1) - 1, bottom or MOST_ROWS)
    return Span(rows, range((left or 1) - 1, right or MOST_COLUMNS))


def _corner(reference: str) -> tuple[int, int]:
    rows, columns = _span(reference)
    return rows.start, columns.start


def _comments(
    package: zipfile.ZipFile, related: dict[str, Relationship]
) -> dict[tuple[int, int], str]:
    comments = {}
    for name in targets(related, "comments"):
        for comment in parsed(package, name).iter("{*}comment"):
            comments[_corner(comment.get("ref"))] = "".join(comment.itertext())
    return comments
