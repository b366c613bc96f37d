"""Excel workbooks from before 2007, which many banks still export."""

import olefile

from sources.readers.contract import Document, File


def matches(file: File) -> bool:
    if not file.data.startswith(olefile.MAGIC):
        return False
    with olefile.OleFileIO(file.data) as ole:
        return bool(ole.exists("Workbook") or ole.exists("Book"))


def read(file: File) -> Document:
    from sources.readers.office import old_excel_sheets, workbook

    return workbook.document_of("xls", old_excel_sheets.sheets_of(file), file, [])
