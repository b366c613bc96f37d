"""Plain text and Markdown, a pasted email included."""

import datetime
import re
from contextlib import suppress
from email.utils import parsedate_to_datetime

from areas.text import clean, one_line
from sources.readers.contract import Document, File, Unreadable
from sources.readers.decoding import decode

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f\ufffd]")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_HEADER = re.compile(r"([A-Za-zÀ-ÿ-]{1,12}) ?: *(.*)")
_HEADERS = {
    "sender": ("from", "van", "von", "de"),
    "title": ("subject", "onderwerp", "betreff", "objet"),
    "date": ("date", "sent", "datum"),
}


def matches(file: File) -> bool:
    sample = decode(file.data[:8000])
    return len(_CONTROL.findall(sample)) <= 1 + len(sample) / 50


def read(file: File) -> Document:
    text = clean(decode(file.data))
    if not text.strip():
        raise Unreadable("The file holds no text.")
    headers = _pasted_headers(text)
    body = _FRONT_MATTER.sub("", text).strip() or text.strip()
    first = body.partition("\n")[0]
    # A file's name says more than its first line, unless that line is a heading.
    title = first.lstrip("# ") if first.startswith("# ") or not file.name else ""
    return Document(
        kind="markdown" if file.name.lower().endswith((".md", ".markdown")) else "text",
        text=text,
        title=one_line(headers.get("title", "")) or one_line(title, 80),
        sender=one_line(headers.get("sender", "")),
        date=_date(headers.get("date", "")),
    )


def _pasted_headers(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for line in text.lstrip().split("\n", 10)[:10]:
        if not (match := _HEADER.fullmatch(line)):
            break
        for field, names in _HEADERS.items():
            if match[1].lower() in names:
                found.setdefault(field, match[2])
    return found if "sender" in found and len(found) > 1 else {}


def _date(text: str) -> datetime.date | None:
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(text).date()
    with suppress(ValueError):
        return datetime.date.fromisoformat(text.strip()[:10])
    return None
