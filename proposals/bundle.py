"""A source with its attachments: what is extracted, paged and cited as one."""

import datetime
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from brain.language.amounts import decimal_mark
from brain.language.dates import day_order
from brain.language.detection import language_of
from sources.models import Reading, Source
from sources.passages import Haystack, Passage
from sources.selectors import extracted_with, source_family
from sources.statements import is_statement

PAGE_CHARACTERS = 20_000


@dataclass(frozen=True)
class Slice:
    reading: Reading
    start: int
    end: int


@dataclass(frozen=True)
class Notation:
    """How one text writes its values. Blank where it cannot be told."""

    reading: Reading
    language: str
    decimal_mark: str
    day_order: str

    @classmethod
    def of(cls, reading: Reading) -> "Notation":
        text = reading.text[:200_000]
        language = language_of(text)
        return cls(reading, language, decimal_mark(text, language), day_order(text, language))


class Bundle:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.members = source_family(source)
        self.readings: list[Reading] = []
        self.statements: list[Source] = []  # attached ones, which stand by themselves
        for member in self.members:
            reading = member.latest_reading()
            if reading and member != source and is_statement(reading):
                self.statements.append(member)
            elif reading:
                self.readings.append(reading)
        self.texts = [reading.text for reading in self.readings]
        self.unread = [member for member in self.members if not member.read_at]
        self.haystacks = [Haystack(reading) for reading in self.readings]
        self.others: Sequence[Bundle] = ()  # see `citing`

    def citing(self, others: Sequence["Bundle"]) -> "Bundle":
        """As one operation sees it, which also cites these. Its own texts stay the same."""
        if not others:
            return self
        widened = copy(self)
        widened.others, widened.notations = others, self.notations
        return widened

    def holder_of(self, passage: Passage) -> "Bundle":
        """This one, or the other that the passage was found in."""
        for other in self.others:
            if passage.other in [member.id for member in other.members]:
                return other
        return self

    @cached_property
    def date(self) -> datetime.date | None:
        """An attachment without a date has that of its email."""
        return self.source.date or extracted_with(self.source).date

    @cached_property
    def notations(self) -> dict[UUID, Notation]:
        """By reading: an English mail may carry a Dutch quote."""
        return {reading.id: Notation.of(reading) for reading in self.readings}

    def notation_of(self, passage: Passage) -> Notation:
        """The passage may be from a reading that a better one has since replaced."""
        if passage.reading in self.notations:
            return self.notations[passage.reading]
        return Notation.of(Reading.objects.get(id=passage.reading))

    @cached_property
    def pages(self) -> list[list[Slice]]:
        pages: list[list[Slice]] = [[]]
        room = PAGE_CHARACTERS
        for reading in self.readings:
            start = 0
            while start < len(reading.text):
                if room < min(len(reading.text) - start, PAGE_CHARACTERS // 10):
                    pages.append([])
                    room = PAGE_CHARACTERS
                end = _cut(reading.text, start, start + room)
                pages[-1].append(Slice(reading, start, end))
                room = 0 if end < len(reading.text) else room - (end - start)
                start = end
        return pages


def _cut(text: str, start: int, limit: int) -> int:
    """At a line end or a space, if there is one near the limit."""
    if limit >= len(text):
        return len(text)
    floor = (start + limit) // 2
    return text.rfind("\n", floor, limit) + 1 or text.rfind(" ", floor, limit) + 1 or limit
