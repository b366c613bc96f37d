"""The day in a date that a program wrote, in whichever language that program was set to."""

import datetime
import re
from collections.abc import Iterable
from functools import cache

from brain.common.text import fold
from brain.language.dates import calendar_day, written_date
from brain.language.lexicon import MAIL_BY_LOCALE

# Mail programs in these are read by the shape of their lines alone.
_FURTHER_LOCALES = ("bg", "ca", "el", "et", "he", "id", "is", "lt", "lv", "sl", "sr")
_MONTH = r"(?P<month>[^\W\d]{3,})"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_NAMED = (
    re.compile(rf"(?<!\d)(?P<day>\d\d?)[.º]?[ -](?:de |d.)?{_MONTH}\.?,?[ -](?:del? )?{_YEAR}"),
    re.compile(rf"{_YEAR}\.? (?:m\. |gada )?{_MONTH}\.? (?P<day>\d\d?)(?![\d:])"),
)
_YEAR_FIRST = re.compile(rf"{_YEAR} ?[.年년] ?(?P<month>\d\d?) ?[.月월] ?(?P<day>\d\d?)(?!\d)")


def stamped_day(
    text: str, locales: Iterable[str] = (), *, either_order: bool = False
) -> datetime.date | None:
    """`locales` are those that it is likely to be in: "lip" is July in Polish, June in Croatian."""
    if day := written_date(text, either_order=either_order):
        return day
    if found := _YEAR_FIRST.search(text):
        return calendar_day(int(found["year"]), int(found["month"]), int(found["day"]))
    plain = " ".join(fold(text).split())
    for pattern in _NAMED:
        if found := pattern.search(plain):
            name = found["month"]
            months = _months(name, locales) or _months(name, (*MAIL_BY_LOCALE, *_FURTHER_LOCALES))
            if len(months) == 1:
                return calendar_day(int(found["year"]), months.pop(), int(found["day"]))
    return None


def _months(word: str, locales: Iterable[str]) -> set[int]:
    """Programs cut a month's name anywhere."""
    numbers = set()
    for locale in locales:
        for name, number in _month_names(locale):
            if name.startswith(word):
                numbers.add(number)
    return numbers


@cache
def _month_names(locale: str) -> list[tuple[str, int]]:
    from babel.dates import get_month_names

    names = []
    for width in ("wide", "abbreviated"):
        for context in ("format", "stand-alone"):
            for number, name in get_month_names(width, context, locale).items():
                names.append((re.sub("^(?:de |d’)", "", fold(name)), number))
    return names
