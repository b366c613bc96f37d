"""Excel workbooks: a line per row, with numbers rounded and labelled as in the sheet."""

from sources.readers import archive
from sources.readers.contract import Document, File


def matches(file: File) -> bool:
    return archive.holds(file, "xl/workbook")


def read(file: File) -> Document:
    from sources.readers.office import excel_sheets, workbook

    sheets, warnings = excel_sheets.sheets_of(file)
    return workbook.document_of("xlsx", sheets, file, warnings)
