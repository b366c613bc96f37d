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
    type: str = ""  # of a note, such as room, or of a source, such as email
    status: str = ""
    since: datetime.date | None = None
    until: datetime.date | None = None

    @property
    def kinds(self) -> tuple[str, ...]:
        return (self.kind,) if self.kind else KINDS

    @property
    def plain(self) -> bool:
        return self == Filters(area=self.area, kind=self.kind)

    def chunks(self, caller: Caller) -> QuerySet[Chunk]:
        chunks = Chunk.objects.filter(area__in=caller.areas_named(self.area), kind__in=self.kinds)
        if self.role:
            chunks = chunks.filter(
                Q(note=None) if self.role == "source" else Q(note__role=self.role)
            )
        if name := self.type.strip().lower():
            chunks = chunks.filter(Q(note__shape__name=name) | Q(source__kind=name))
        if self.status:
            chunks = chunks.filter(Q(note__status=self.status) | Q(source__status=self.status))
        for lookup, day in (("gte", self.since), ("lte", self.until)):
            if day:  # a note's last change; a source's own date, else the day it was added
                added = Q(source__date=None, **{f"source__added_at__date__{lookup}": day})
                own = Q(**{f"source__date__{lookup}": day})
                chunks = chunks.filter(
                    added | own | Q(**{f"note__updated_at__date__{lookup}": day})
                )
        return chunks
