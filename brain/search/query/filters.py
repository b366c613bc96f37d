"""Narrowing a search. Filters apply before ranking, so a narrow one loses no match."""

import datetime
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from areas.access import Caller
from brain.search.models import Chunk, Kind

KINDS = tuple(Kind.values)
ROLES = ("project", "knowledge", "resource", "source")


@dataclass(frozen=True)
class Filters:
    area: str = ""
    kind: str = ""
    role: str = ""
    type: str = ""  # of a note, such as room, or of a source, such as email or invoice
    status: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None
    journal: bool = False  # beside notes and sources

    @property
    def kinds(self) -> tuple[str, ...]:
        if self.kind:
            return (self.kind,)
        if self.journal:
            return KINDS
        return (Kind.NOTE.value, Kind.SOURCE.value)

    @property
    def narrows(self) -> bool:
        return self != Filters(journal=self.journal)

    @property
    def whole_areas(self) -> bool:
        """Whether area and kind say it all. In the journal they do not: its author counts too."""
        return self == Filters(area=self.area, kind=self.kind) and self.kind != Kind.JOURNAL

    def chunks(self, caller: Caller) -> QuerySet[Chunk]:
        chunks = Chunk.objects.filter(area__in=caller.areas_named(self.area), kind__in=self.kinds)
        if Kind.JOURNAL in self.kinds:
            visible = Q(entry=None)
            if caller.journal:
                visible |= Q(entry__thread__author=caller.user)
            chunks = chunks.filter(visible)
        if self.role == "source":
            chunks = chunks.filter(kind=Kind.SOURCE)
        elif self.role:
            chunks = chunks.filter(note__role=self.role)
        if type_name := self.type.strip().lower():
            chunks = chunks.filter(self._of_type(type_name))
        if self.status:
            chunks = chunks.filter(self._of_status())
        if self.since:
            chunks = chunks.filter(self._dated("gte", self.since))
        if self.until:
            chunks = chunks.filter(self._dated("lte", self.until))
        return chunks

    def _of_type(self, name: str) -> Q:
        matching = Q(note__shape__name=name) | Q(source__kind=name) | Q(source__card_type=name)
        if Kind.JOURNAL in self.kinds:  # else it would be a join for nothing
            matching |= Q(entry__kind=name)
        return matching

    def _of_status(self) -> Q:
        matching = Q(note__status=self.status) | Q(source__status=self.status)
        if self.status == "active":  # as every journal entry is
            matching |= Q(kind=Kind.JOURNAL)
        return matching

    def _dated(self, lookup: str, day: datetime.date) -> Q:
        """A source goes by its card, else its own date, else the day it was added."""

        def by(field: str) -> Q:
            return Q(**{f"{field}__{lookup}": day})

        added = by("source__added_at__date") & Q(source__date=None)
        without_card = (added | by("source__date")) & Q(source__card_date=None)
        matching = by("source__card_date") | without_card | by("note__updated_at__date")
        if Kind.JOURNAL in self.kinds:
            matching |= by("entry__created_at__date")
        return matching
