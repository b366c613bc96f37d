"""Plain text and Markdown, a pasted email included."""

import re

from brain.common import front_matter
from brain.common.text import clean, one_line
from sources.readers.contract import Document, File
from sources.readers.decoding import decode
from sources.readers.embedded import without_base64
from sources.readers.letters import parse_letter

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")


def matches(file: File) -> bool:
    sample = decode(file.data[:8000])
    return len(_CONTROL.findall(sample)) <= 1 + len(sample) / 50


def read(file: File) -> Document:
    text, files = without_base64(clean(decode(file.data)))
    first = (front_matter.body(text).strip() or text.strip()).partition("\n")[0]
    # A file's name says more than its first line, unless that line is a heading.
    title = one_line(first.lstrip("# "), 80) if first.startswith("# ") or not file.name else ""
    if file.name.lower().endswith((".md", ".markdown")):
        return Document("markdown", text, title, attachments=files)
    letter = parse_letter(text, is_mail=False)
    title = letter.title or title
    return Document(
        "text", text, title, letter.sender, letter.date, marks=letter.marks, attachments=files
    )
