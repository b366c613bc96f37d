"""Rich text, which is also how Outlook keeps many bodies."""

from striprtf.striprtf import rtf_to_text

from areas.text import clean
from sources.readers.contract import Document, File


def matches(file: File) -> bool:
    return file.data.startswith(b"{\\rtf")


def read(file: File) -> Document:
    return Document("rtf", rtf_text(file.data))


def rtf_text(data: bytes) -> str:
    text = rtf_to_text(data.decode("cp1252", "replace"), errors="replace")  # type: ignore[no-untyped-call]
    # RTF writes characters beyond the first plane as surrogate pairs.
    return clean(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")).strip()
