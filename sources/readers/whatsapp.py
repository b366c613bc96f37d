"""WhatsApp's chat exports, from iOS and from Android."""

import datetime
import re

from areas.text import clean, one_line
from sources.readers.contract import Document, File
from sources.readers.dates import calendar_day
from sources.readers.decoding import decode

_MESSAGE = re.compile(
    r"^\[?(\d{1,4})[-/.](\d\d?)[-/.](\d{2,4}),? (?:à |um )?\d\d?[:.]\d\d(?:[:.]\d\d)?"
    r"(\s?[ap]\.?\s?m\.?)?(?:\]| -) (?:([^:\n]{1,60}?) ?: )?",
    re.MULTILINE | re.IGNORECASE,
)


def _text(data: bytes) -> str:
    return re.sub("[\u200e\u200f\u202a\u202c]", "", clean(decode(data)))


def matches(file: File) -> bool:
    head = _text(file.data[:4000]).lstrip()
    return bool(_MESSAGE.match(head)) and any(found[4] for found in _MESSAGE.findall(head))


def read(file: File) -> Document:
    text = _text(file.data)
    found = _MESSAGE.findall(text)
    people = list(dict.fromkeys(each[4] for each in found if each[4]))
    title = one_line(f"WhatsApp chat: {', '.join(people[:4])}")
    return Document("whatsapp", text, title, date=_last_day(found), meta={"people": people[:50]})


def _last_day(found: list[tuple[str, ...]]) -> datetime.date | None:
    """The phone's own date format is used, so all the dates together have to settle the order."""
    numbers = [tuple(map(int, each[:3])) for each in found]
    a, b, c = numbers[-1]
    if a > 31:
        return calendar_day(a, b, c)
    if any(first > 12 for first, _, _ in numbers):
        return calendar_day(c, b, a)
    american = any(second > 12 for _, second, _ in numbers) or bool(found[-1][3])
    return calendar_day(c, a, b) if american else calendar_day(c, b, a)
