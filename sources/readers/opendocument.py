"""OpenDocument, as LibreOffice writes it: texts, spreadsheets and presentations."""

from sources.readers import archive
from sources.readers.contract import Document, File


def matches(file: File) -> bool:
    if not archive.holds(file, "META-INF/manifest.xml"):
        return False
    return archive.holds(file, "content.xml") or archive.holds(file, "encrypted-package")


def read(file: File) -> Document:
    from sources.readers.office import odf

    return odf.document_of(file)
