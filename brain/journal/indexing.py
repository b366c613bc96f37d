"""Making entries searchable. Writing leaves that for later, so that it stays quick."""

import time
from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet

from areas.access import Caller
from areas.models import Area
from brain.common.text import clean
from brain.journal.masking import Masker
from brain.journal.models import JournalEntry
from brain.language.detection import language_of
from brain.search.index import vectors
from brain.search.index.chunking import chunk_texts
from brain.search.index.chunks import Piece, chunks_set
from brain.search.index.spaces import chunk_tokens, spaces_live
from brain.search.models import Chunk, Kind
from sources import jobs
from sources.jobs import broker
from sources.models import Job

JOURNAL = "journal"
GROUP = 20
MAX_INDEXED = 100_000  # characters of one entry


def jobs_start() -> None:
    waiting = JournalEntry.objects.filter(indexed=False).values("thread__area")
    taken = Job.objects.filter(kind=JOURNAL, state__in=(*jobs.UNFINISHED, Job.State.FAILED))
    for area in Area.objects.filter(id__in=waiting).exclude(id__in=taken.values("area")):
        jobs.job_add(JOURNAL, area, priority=Job.Priority.BULK)


def index_job(job: Job) -> None:
    while _group_index(JournalEntry.objects.filter(thread__area=job.area)):
        pass


def catch_up(caller: Caller) -> str:
    """Index the caller's newest entries before a search. Returns a notice if some are left."""
    own = JournalEntry.objects.filter(thread__author=caller.user, thread__area__in=caller.areas)
    # Without a worker, nobody else will.
    seconds = 0.3 if broker.worker_running() else 5
    until = time.monotonic() + seconds
    while _group_index(own) and time.monotonic() < until:
        pass
    vectors.embed_now(Chunk.objects.filter(entry__in=own), seconds)
    left = own.filter(indexed=False).count()
    return f"Still indexing: {left} of your journal's entries cannot be found yet." if left else ""


@transaction.atomic
def _group_index(entries: QuerySet[JournalEntry]) -> bool:
    waiting = entries.filter(indexed=False).select_related("thread__area").order_by("-created_at")
    if not (group := list(waiting.select_for_update(of=["self"], skip_locked=True)[:GROUP])):
        return False
    size = chunk_tokens(spaces_live())
    for entry in group:
        # The rest of a session note is found in its source.
        text = entry.data["summary"] if entry.kind == JournalEntry.Kind.SESSION else entry.text
        text = clean(Masker()(text[:MAX_INDEXED]))
        names = " ".join([*entry.tags, str(entry.data.get("path", ""))])[:1000]
        language = language_of(text)
        pieces = [Piece("", "", each, language, names) for each in chunk_texts(text, size)]
        chunks_set(entry.thread.area, Kind.JOURNAL, {entry.id: pieces}, afresh=True, bulk=True)
    JournalEntry.objects.filter(id__in=[each.id for each in group]).update(indexed=True)
    return True


def index_again() -> None:
    JournalEntry.objects.filter(indexed=True).update(indexed=False)


def entries_load(ids: list[UUID]) -> Iterable[JournalEntry]:
    found = (
        JournalEntry.objects.filter(id__in=ids).select_related("thread").defer("folded", "exact")
    )
    return found.annotate(area_id=F("thread__area"))
