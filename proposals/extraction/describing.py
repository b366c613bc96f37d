"""The card stage: the rules' card and a thumbnail for each source, and a place for the unfiled."""

import logging
import time
from contextlib import suppress

from django.db import transaction
from django.db.models import QuerySet

from areas.access import area_lock
from areas.models import Area
from brain.common.errors import Conflict
from brain.search.query.likely_area import likely_area
from sources import jobs
from sources.cards import CARD, card_store
from sources.cuttings import thumbnail_of
from sources.filing import file_by_rule
from sources.models import Card, Describer, Job, Reading, Source, State, Thumbnail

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
    area, reading = source.area, source.latest_reading()
    card = _rules_card(reading) if reading else Card()
    has_thumbnail = Thumbnail.objects.filter(source=source).exists()
    thumbnail = thumbnail_of(reading) if reading and not has_thumbnail else None
    guess = likely_area(source) if area.is_tray and source.standalone else None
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


def _rules_card(reading: Reading) -> Card:
    from proposals.extraction.rules.cards import card_of  # it compiles many patterns

    try:
        return card_of(reading)
    except Exception:  # one odd text must not keep all others from their cards
        logger.exception("The rules broke on the card of source %s", reading.source_id)
        return Card()
