"""The amounts and dates that some passages hold, or imply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from brain.common.text import lowered
from brain.language.amounts import (
    Amount,
    rates_in,
)
from brain.language.currencies import Sign, signs_in
from brain.language.dates import Date, dates_in, day_text
from brain.language.identifiers import is_identifier
from brain.language.prose import amounts_apart
from brain.language.relative_days import relative_in
from proposals.bundle import Bundle, Notation
from proposals.checks.money import WITH_OR_WITHOUT
from sources.passages import Passage

OWN_DATE = "the source's own date"
OTHER_DATE = "the date of the other source"
SURELY_MONEY = 100  # a bare number from here on is seldom a count
_YEAR = re.compile(r"(19|20)\d\d")
_CHAT_STAMP = re.compile(r"(?m)^\[?(\d+[-/.]\d+[-/.]\d+)")


@dataclass
class Cited:
    """Each table maps a value to how it is written in the passages, or how it follows."""

    text: str = ""
    amounts: dict[Decimal, str] = field(default_factory=dict)
    money: list[Decimal] = field(default_factory=list)
    vat: dict[Decimal, set[bool | None]] = field(default_factory=dict)  # included? None if unsaid
    rates: list[Decimal] = field(default_factory=list)
    days: dict[Date, str] = field(default_factory=dict)
    yearless: dict[tuple[int, int], str] = field(default_factory=dict)
    derived: dict[Date, str] = field(default_factory=dict)
    unclear: dict[object, str] = field(default_factory=dict)  # what can be read two ways
    # Where several sources are cited, each has its own currencies and its own day.
    own_text: str = ""  # of the source that is being extracted
    elsewhere: list[tuple[str, Date | None]] = field(default_factory=list)  # each with its day
    signs: dict[Bundle, list[Sign]] = field(default_factory=dict)
    stated_in: dict[Decimal, list[Bundle]] = field(default_factory=dict)

    def signs_for(self, amount: Decimal) -> list[Sign]:
        """The currency signs in the passages of the sources that state it, or else of all."""
        found = []
        for holder in self.stated_in.get(amount, self.signs):
            found += self.signs[holder]
        return found

    def source_of(self, amount: Decimal | None, own: Bundle) -> Bundle:
        """`own`, unless only other sources state it."""
        holders = self.stated_in.get(amount, [own]) if amount is not None else [own]
        return own if own in holders else holders[0]


def cited_in(
    bundle: Bundle, passages: Sequence[Passage], said_on: Date | None, *, past: bool = False
) -> Cited:
    """With `past`, a date without a year is taken to lie behind."""
    cited = Cited(text="\n".join(passage.text for passage in passages))
    cited.rates = rates_in(cited.text)
    cited.own_text = "\n".join(passage.text for passage in passages if not passage.other)
    for passage in passages:
        holder = bundle.holder_of(passage)
        notation = holder.notation_of(passage)
        day = _day_of(notation, passage) or (holder.date if passage.other else said_on)
        if passage.other:
            cited.elsewhere.append((passage.text, day))
        cited.signs.setdefault(holder, []).extend(signs_in(passage.text))
        _add_amounts(cited, passage.text, notation, holder)
        _add_written_dates(cited, passage.text, notation, day, past)
        if day:
            _add_relative_dates(cited, passage.text, notation, day)
            cited.derived.setdefault(day, OTHER_DATE if passage.other else OWN_DATE)
    return cited


def _add_amounts(cited: Cited, text: str, notation: Notation, holder: Bundle) -> None:
    amounts = amounts_apart(text, notation.decimal_mark, notation.day_order)
    has_money = any(amount.money for amount in amounts)
    for amount in amounts:
        if has_money and (_YEAR.fullmatch(amount.text) or is_identifier(amount, text)):
            continue
        cited.vat.setdefault(amount.value, set()).add(_includes_vat(amount, text))
        if amount.other is not None:
            cited.unclear[amount.value] = cited.unclear[amount.other] = amount.text
            continue
        cited.amounts[amount.value] = amount.text
        cited.stated_in.setdefault(amount.value, []).append(holder)
        if amount.money or amount.value >= SURELY_MONEY:
            cited.money.append(amount.value)


def _includes_vat(amount: Amount, text: str) -> bool | None:
    """As the words right after it say, or else those right before it."""
    low = lowered(text)
    said = WITH_OR_WITHOUT.match(low[amount.end :].lstrip(" (,"))
    if not said:
        said = re.search(rf"(?:{WITH_OR_WITHOUT.pattern}):? ?$", low[: amount.start])
    return bool(said["with"]) if said else None


def _day_of(notation: Notation, passage: Passage) -> Date | None:
    """In a chat, each message has a day of its own."""
    reading = notation.reading
    if reading.source.kind == "whatsapp":
        before = reading.text[max(passage.start - 20_000, 0) : passage.start + 12]
        if stamps := _CHAT_STAMP.findall(before):
            days = _full_dates(stamps[-1], notation)
            if len(days) == 1:
                return days[0]
    return reading.source.date


def _full_dates(text: str, notation: Notation) -> list[Date]:
    days = []
    for written in dates_in(text, notation.day_order):
        days += written.dates(None)
    return days


def _first_date(notation: Notation) -> Date | None:
    """In a source without a date of its own, its other dates tell the year."""
    days = _full_dates(notation.reading.text[:5000], notation)
    return days[0] if days else None


def _add_written_dates(
    cited: Cited, text: str, notation: Notation, said_on: Date | None, past: bool
) -> None:
    for written in dates_in(text, notation.day_order):
        spelt = text[written.start : written.end]
        days = written.dates(said_on or _first_date(notation), past=past)
        if len(written.readings) > 1:
            cited.unclear |= dict.fromkeys((*days, *written.readings), spelt)
        elif days:
            cited.days[days[0]] = spelt
        else:
            cited.yearless[written.readings[0]] = spelt


def _add_relative_dates(cited: Cited, text: str, notation: Notation, said_on: Date) -> None:
    counted = f"counted from {said_on:%A} {day_text(said_on)}"
    for words, days in relative_in(text, said_on, notation.language):
        if len(days) > 1 and min(days) > said_on:
            cited.unclear |= dict.fromkeys(days, words)
        else:
            cited.derived |= dict.fromkeys(days, f"“{words}”, {counted}")
