"""A source with its attachments: what is extracted, paged and cited as one."""

import datetime
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from brain.common.text import tokens_in
from brain.language.amounts import decimal_mark
from brain.language.dates import day_order
from brain.language.detection import language_of
from sources.models import Reading, Source
from sources.passages import Haystack, Passage
from sources.quoting import repeats_in
from sources.selectors import extracted_with, source_family
from sources.statements import is_statement

PAGE_CHARACTERS, PAGE_TOKENS = 20_000, 7000
FOR_A_HEADING = 0.02  # of a page, for what is said around each text on it


@dataclass(frozen=True)
class Slice:
    reading: Reading
    start: int
    end: int
    skipped: int = 0  # characters of history after it, which earlier mails hold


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
        room = 1.0  # of the last page
        for reading in self.readings:
            size = _page_size(reading.text)
            start = 0
            for stop, resume in (*repeats_in(reading), (len(reading.text), len(reading.text))):
                while start < stop:
                    if room * size < min(stop - start, size // 10):
                        pages.append([])
                        room = 1.0
                    end = _cut(reading.text, start, start + max(int(room * size), 1), stop)
                    pages[-1].append(
                        Slice(reading, start, end, resume - stop if end == stop else 0)
                    )
                    room = 0 if end < stop else room - (end - start) / size - FOR_A_HEADING
                    start = end
                start = resume
        return pages


def _page_size(text: str) -> int:
    """In characters. Fewer for a table of figures than for prose."""
    sample = text[:100_000]
    return min(PAGE_CHARACTERS, PAGE_TOKENS * len(sample) // (tokens_in(sample) or 1)) or 1


def _cut(text: str, start: int, limit: int, stop: int) -> int:
    """At a line end or a space, if there is one near the limit."""
    if limit >= stop:
        return stop
    floor = (start + limit) // 2
    return text.rfind("\n", floor, limit) + 1 or text.rfind(" ", floor, limit) + 1 or limit
