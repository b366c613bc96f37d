"""Cutting everything into chunks again. A chunk that comes out the same keeps its vector."""

from uuid import UUID

from django.db import transaction

from areas.access import area_lock
from areas.models import Area
from brain import wiring
from brain.notes.models import Note
from brain.search.index import indexing
from brain.search.index.chunks import EMBED
from brain.search.models import Reindex
from sources import jobs
from sources.models import Job, Source

REINDEX = "reindex"
GROUP = 20


@transaction.atomic
def reindex_all() -> None:
    for area in Area.objects.all():
        Reindex.objects.update_or_create(area=area, defaults={"after": None})
        jobs.job_ensure(REINDEX, area, Job.Priority.BULK)
    for hook in wiring.WITH_REINDEX:
        hook()


def reindexing() -> bool:
    return Reindex.objects.exists()


def reindex_job(job: Job) -> None:
    while _group_reindex(job.area):
        pass


@transaction.atomic
def _group_reindex(area: Area) -> bool:
    """The next few items by id. Returns whether there were any."""
    area_lock(area)
    if not (progress := Reindex.objects.select_for_update().filter(area=area).first()):
        return False
    items = _next_items(area, progress.after)
    if not items:
        progress.delete()
        jobs.job_add(EMBED, area, priority=Job.Priority.BULK)  # the next space waited
        return False
    for item in items:
        if isinstance(item, Note):
            indexing.index_notes([item], afresh=True)
        else:
            indexing.reindex_source(item)
    progress.after = items[-1].id
    progress.save()
    return True


def _next_items(area: Area, after: UUID | None) -> list[Note | Source]:
    notes = Note.objects.filter(area=area).order_by("id")
    sources = Source.objects.filter(area=area).exclude(read_at=None).order_by("id")
    if after:
        notes = notes.filter(id__gt=after)
        sources = sources.filter(id__gt=after)
    items: list[Note | Source] = [*notes[:GROUP], *sources[:GROUP]]
    items.sort(key=lambda item: item.id)
    return items[:GROUP]
