"""PDF: the text layer with rows kept whole, and the values of a filled form."""

import io
import logging
import math
import re
from typing import TYPE_CHECKING, Any

from areas.text import clean, one_line
from sources.readers.contract import MAX_PAGES, Document, File, Unreadable

if TYPE_CHECKING:
    import pypdf

# Both libraries log every oddity of a file that they go on to read well.
for _library in ("pypdf", "pdfminer"):
    logging.getLogger(_library).setLevel(logging.ERROR)


def matches(file: File) -> bool:
    """The mark may follow some junk, but a text that merely mentions it is no PDF."""
    head = file.data[:1024]
    return head.lstrip().startswith(b"%PDF-") or (
        b"%PDF-" in head and b"%%EOF" in file.data[-2048:]
    )


def read(file: File) -> Document:
    import pypdf  # slow to import, and the web server never needs it

    reader = pypdf.PdfReader(io.BytesIO(file.data))
    # Most encrypted files only have an owner's password, and open with an empty one.
    password = next(
        (p for p in ("", file.password) if not reader.is_encrypted or reader.decrypt(p)), None
    )
    if password is None:
        raise Unreadable(
            "That password does not open the PDF."
            if file.password
            else "The PDF needs a password. Save a copy without one, and add that."
        )
    if len(reader.pages) > MAX_PAGES:
        raise Unreadable(f"The PDF has {len(reader.pages)} pages; the limit is {MAX_PAGES}.")
    document = Document(kind="pdf", text="")
    pages = _page_texts(file.data, password)
    for text in pages:
        document.pages.append(len(document.text))
        document.text += text + "\n\n"
    document.text = (document.text + _form_values(reader, document)).rstrip()
    if not document.text:
        raise Unreadable("The PDF holds no text. It is probably a scan, and scans cannot be read.")
    if blank := [str(number) for number, text in enumerate(pages, 1) if not text]:
        document.warnings.append(f"No text on page {', '.join(blank)}. Scans cannot be read.")
    return document


def _page_texts(data: bytes, password: str) -> list[str]:
    import pdfplumber
    from pdfplumber.utils.text import extract_text

    texts = []
    with pdfplumber.open(io.BytesIO(data), password=password) as pdf:
        for page in pdf.pages:
            # The default gap is fixed, which glues the words of small print together.
            text = extract_text(_without_hidden_spaces(page.chars), x_tolerance_ratio=0.15)
            texts.append(clean(re.sub(r"\(cid:\d+\)", "", text)).strip())
            page.close()
    return texts


def _without_hidden_spaces(characters: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A space that is drawn on top of a letter would split that letter's word."""
    inked = {
        (round(each["bottom"] / 2), x)
        for each in characters
        if not each["text"].isspace() and each["upright"] and each["width"] < 100
        for x in range(math.ceil(each["x0"] * 2), math.floor(each["x1"] * 2))
    }
    return [
        each
        for each in characters
        if not each["text"].isspace()
        or (round(each["bottom"] / 2), math.floor(each["x0"] + each["x1"])) not in inked
    ]


def _form_values(reader: "pypdf.PdfReader", document: Document) -> str:
    try:
        fields = reader.get_fields() or {}
    except Exception:  # a broken form must not cost the pages
        document.warnings.append("The PDF's form fields could not be read.")
        return ""
    lines = []
    for name, field in fields.items():
        value = field.get("/V")
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        if isinstance(value, str) and value.strip() and value != "/Off":
            lines.append(f"{one_line(name)}: {clean(value.removeprefix('/'))}")
    return "\n".join(lines)
