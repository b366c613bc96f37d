"""The card stage: the rules' card and a thumbnail for each source, and a place for the unfiled."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from areas.access import area_lock
from areas.models import Area
from brain.common.errors import Conflict, Unavailable
from brain.search.query.likely_area import likely_area
from sources import jobs
from sources.cards import CARD, card_store
from sources.cuttings import thumbnail_of
from sources.filing import file_by_rule
from sources.models import Card, Describer, Job, Source, State, Thumbnail

logger = logging.getLogger(__name__)
TURN_SECONDS = 20


def _due() -> QuerySet[Source]:
    return Source.objects.filter(card_is_due=True).exclude(read_at=None).exclude(state=State.PURGED)


def cards_catch_up() -> None:
    """For sources from before there were cards."""
    busy = Job.objects.filter(kind=CARD, state__in=(*jobs.UNFINISHED, Job.State.FAILED))
    for area in Area.objects.filter(id__in=_due().values("area")).exclude(
        id__in=busy.values("area")
    ):
        with transaction.atomic():
            jobs.job_ensure(CARD, area, Job.Priority.BULK)


def card_job(job: Job) -> None:
    """Does all that are due in the area, newest first."""
    until = time.monotonic() + TURN_SECONDS
    waiting = _due().filter(area=job.area).select_related("area").order_by("-added_at")
    while source := waiting.first():
        if (job.priority == Job.Priority.BULK or source.batch_id) and jobs.importing():
            raise jobs.Wait("Reading an import goes first.", 5)
        _describe(source)
        if time.monotonic() > until:
            raise jobs.Wait("More cards are to be written.", 0.01)


def _describe(source: Source) -> None:
    from proposals.extraction.rules.cards import card_of  # it compiles many patterns

    area, reading = source.area, source.latest_reading()
    card, thumbnail, guess = Card(), None, None
    if reading:
        with _at_best(source, "card"):
            card = card_of(reading)
        with _at_best(source, "thumbnail"):
            if not Thumbnail.objects.filter(source=source).exists():
                thumbnail = thumbnail_of(reading)
    if area.is_tray and source.standalone:
        with _at_best(source, "suggestion"):
            guess = likely_area(source)
    with transaction.atomic():
        area_lock(area)
        # It may have been purged, moved or read again meanwhile.
        if source.latest_reading() != reading:
            return
        if not _due().filter(id=source.id, area=area).update(card_is_due=False, likely_area=guess):
            return
        card_store(source, card, Describer.RULES)
        if thumbnail:
            Thumbnail.objects.get_or_create(source=source, defaults={"data": thumbnail})
    if area.is_tray:
        with suppress(Conflict):  # it stays unfiled, with the rule's area as its suggestion
            file_by_rule(source)


@contextmanager
def _at_best(source: Source, what: str) -> Iterator[None]:
    """One odd source must not keep all others from their cards."""
    try:
        yield
    except (Unavailable, DatabaseError):  # no fault of the source, so the job is tried again
        raise
    except Exception:
        logger.exception("Source %s gets no %s", source.id, what)
