"""WhatsApp's chats: exports from iOS and Android, and messages copied from a phone or browser."""

import datetime
import re
from dataclasses import dataclass

from brain.common.text import clean, one_line
from brain.language.dates import calendar_day
from brain.language.stamps import stamped_day
from sources.readers.contract import Document, File
from sources.readers.decoding import decode

_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202c\u2066-\u2069]")
_GAP = r"[^\S\n]"  # narrow and no-break spaces too
# Such as "PM", "p. m.", "da tarde", "klo" or "下午". Its place is known, so any word will do.
_WORD = r"[^\s\d\[\],:–-]{1,12}"
_WORDS = rf"{_WORD}(?:{_GAP}{_WORD}){{0,2}}"
_PLAIN_DATE = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}"
_DATE = (
    rf"(?P<date>\d{{1,4}}[-/.年년]{_GAP}?\d\d?(?:[-/.月월]{_GAP}?\d{{1,4}})?[.日일]?"
    rf"|\d\d?\.?[ -](?:de )?{_WORD}[ -](?:de )?\d{{4}}|{_WORD} \d\d?, \d{{4}})"
)
_TIME = (
    rf"(?P<time>(?:{_WORDS}{_GAP}?)?\d\d?(?:[:.]|{_GAP}h{_GAP})\d\d(?:[:.]\d\d)?"
    rf"(?:{_GAP}?{_WORDS})?)"
)
_BETWEEN = rf"(?:{_GAP}[гр]\.)?[,،]?{_GAP}"
_WRITER = rf"{_GAP}(?:(?P<writer>[^:\n]{{1,60}}?){_GAP}?:(?:{_GAP}|$))?"
_FORMS = tuple(
    re.compile(rf"^{stamp}{_WRITER}", re.MULTILINE)
    for stamp in (
        rf"\[{_DATE}{_BETWEEN}{_TIME}\]",  # iOS
        rf"{_DATE}{_BETWEEN}{_TIME}{_GAP}[-–]",  # Android
        rf"\[{_TIME}{_BETWEEN}{_DATE}\]",  # copied from WhatsApp Web
        rf"{_DATE}{_BETWEEN}{_TIME}:",  # iOS, before 2018
        rf"{_TIME}{_BETWEEN}{_DATE}{_GAP}[-–]",  # Android, where the time goes first
    )
)
# A program's log has the same shape.
_LOG_LEVEL = re.compile(r"\b(?:debug|info|notice|warn|warning|error|fatal|critical)\b", re.I)
_BUDDHIST_ERA = 543  # years ahead, on a Thai phone


@dataclass
class _Stamp:
    numbers: tuple[int, ...]  # of its date, as written. A named month gives year, month, day.
    is_dotted: bool
    is_american: bool


def _text(data: bytes) -> str:
    return _INVISIBLE.sub("", clean(decode(data)))


def _form(text: str) -> re.Pattern[str] | None:
    """A title or WhatsApp's notice about encryption may stand above the first message."""
    head = text[:4000].lstrip()
    below_first = head.partition("\n")[2].lstrip()
    for form in _FORMS:
        on_top = form.match(head)
        if not on_top and not form.match(below_first):
            continue
        writers = [each["writer"] for each in form.finditer(head) if each["writer"]]
        logged = [writer for writer in writers if _LOG_LEVEL.search(writer)]
        if len(writers) >= (1 if on_top else 2) and len(logged) * 2 <= len(writers):
            return form
    return None


def matches(file: File) -> bool:
    return _form(_text(file.data[:16_000])) is not None


def read(file: File) -> Document:
    text = _text(file.data)
    form = _form(text)
    assert form
    found = list(form.finditer(text))
    people = list(dict.fromkeys(one_line(each["writer"]) for each in found if each["writer"]))
    title = one_line(f"WhatsApp chat: {', '.join(people[:4])}")
    stamps = [stamp for each in found if (stamp := _stamp(each))]
    text = form.sub(_with_date_first, text)
    return Document("whatsapp", text, title, date=_last_day(stamps), meta={"people": people[:50]})


def _stamp(message: re.Match[str]) -> _Stamp | None:
    """None if it lacks a year."""
    written = message["date"]
    numbers = [int(each) for each in re.findall(r"\d+", written)]
    if len(numbers) < 3:
        if not (day := stamped_day(written)):
            return None
        numbers = [day.year, day.month, day.day]
    numbers = [each - _BUDDHIST_ERA if each > 2500 else each for each in numbers]
    # "PM" is American, "pm" British.
    return _Stamp(tuple(numbers), "." in written, bool(re.search("[AP]M", message["time"])))


def _with_date_first(message: re.Match[str]) -> str:
    """The day that a message's "tomorrow" counts from is looked for at the start of its line."""
    written = message["date"]
    is_plain = written.isascii() and re.match(_PLAIN_DATE, written)
    if (is_plain and message.start("date") < message.start("time")) or not (
        stamp := _stamp(message)
    ):
        return message[0]
    if not is_plain:
        mark = "." if stamp.is_dotted else "/"
        written = mark.join(f"{number:02}" for number in stamp.numbers)
    stamp_end = max(message.end("date"), message.end("time")) - message.start()
    bracket = "[" if message[0].startswith("[") else ""
    return f"{bracket}{written}, {message['time']}{message[0][stamp_end:]}"


def _last_day(stamps: list[_Stamp]) -> datetime.date | None:
    """The phone's own date format is used, so all the dates together have to settle the order."""
    if not stamps:
        return None
    day_first, month_first, year_first = (2, 1, 0), (2, 0, 1), (0, 1, 2)
    if stamps[0].numbers[0] > 31:
        orders = [year_first]
    elif stamps[-1].is_american and not stamps[-1].is_dotted:
        orders = [month_first, day_first]
    else:
        orders = [day_first, month_first]
    readings = []
    for order in orders:
        days = [calendar_day(*(stamp.numbers[i] for i in order)) for stamp in stamps]
        if all(days):
            readings.append(list(filter(None, days)))
    # Read the right way round, the days do not go backwards.
    return min(readings, key=lambda days: days != sorted(days))[-1] if readings else None
