"""Text out of files. Each format is a module with `matches(file)` and `read(file)`."""

from sources.readers import mail, pdf, text
from sources.readers.contract import MAX_DEPTH, Document, File, Unreadable, check_size

READERS = (mail, pdf, text)


def read(file: File, depth: int = 0) -> Document:
    """Attachments come back unread, so that a bad one cannot take its siblings with it."""
    check_size(len(file.data))
    if depth > MAX_DEPTH:
        raise Unreadable(f"It is attached more than {MAX_DEPTH} levels deep.")
    for reader in READERS:
        if reader.matches(file):
            try:
                document: Document = reader.read(file)
            except Unreadable:
                raise
            except Exception as error:  # parsers raise anything at all on a damaged file
                raise Unreadable(f"The file is damaged ({type(error).__name__}).") from error
            return document
    raise Unreadable("This kind of file cannot be read. Text, Markdown, .eml and PDF can.")
