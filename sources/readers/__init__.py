"""Text out of files. Each format is a module with `matches(file)` and `read(file)`."""

from importlib import import_module

from brain import wiring
from sources.readers.contract import MAX_CHARACTERS, Document, File, Unreadable, check_size


def read(file: File) -> Document:
    """Attachments come back unread, so that a bad one cannot take its siblings with it."""
    check_size(len(file.data))
    for name in wiring.FORMATS:
        # On first use, as only the sandbox needs their libraries.
        reader = import_module(f"{__name__}.{name}")
        try:
            if reader.matches(file):
                return _checked(reader.read(file))
        except (Unreadable, MemoryError):
            raise
        except Exception as error:  # parsers raise anything at all on a damaged file
            raise Unreadable(f"The file is damaged ({type(error).__name__}).") from error
    raise Unreadable("This kind of file cannot be read. Save it as a PDF, and add that.")


def _checked(document: Document) -> Document:
    if len(document.text) > MAX_CHARACTERS:
        raise Unreadable(f"It holds more text than the limit of {MAX_CHARACTERS:,} characters.")
    has_a_picture = any(page.picture for page in document.pages)
    if not (document.text.strip() or document.attachments or has_a_picture):
        raise Unreadable("The file holds no text.")
    return document
