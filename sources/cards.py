"""Writing a source's card. A person goes before a model, and a model before the rules."""

import datetime
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from areas.access import Caller, area_lock
from areas.models import Scope
from brain import wiring
from brain.common.errors import Invalid
from brain.common.text import one_line
from brain.language.dates import dates_in, day_order, day_text
from brain.language.detection import language_of
from sources import jobs
from sources.models import Card, Describer, DocumentType, Job, Reading, Source
from sources.selectors import source_family

CARD = "card"  # the kind of job
LENGTHS = {"title": 120, "party": 120, "summary": 300}
SEARCHED = 200_000  # characters
BLANK: dict[str, Any] = {f"card_{name}": value for name, value in asdict(Card()).items()}


class DateNotFound(Invalid):
    def __init__(self, day: datetime.date) -> None:
        super().__init__(f"The source does not have the date {day_text(day)}.")


def card_ask(reading: Reading) -> None:
    """In a job of its own, so that reading is no slower for it."""
    source = reading.source
    Source.objects.filter(id=source.id, card_is_due=False).update(card_is_due=True)
    is_bulk = source.batch_id is not None
    jobs.job_ensure(CARD, source.area, Job.Priority.BULK if is_bulk else Job.Priority.UPLOAD)


def awaiting_cards(sources: QuerySet[Source]) -> QuerySet[Source]:
    """Not if the job has given up: then they go on without."""
    working = Job.objects.filter(kind=CARD, state__in=jobs.UNFINISHED).values("area")
    return sources.filter(card_is_due=True, read_at__isnull=False, area__in=working)


def card_store(source: Source, card: Card, by: Describer) -> None:
    """Needs the area's lock. A model's blank leaves what the rules found."""
    source.refresh_from_db()
    rules_follow_a_model = by == Describer.RULES and source.card_by == Describer.MODEL
    values = {}
    for name, value in _tidied(asdict(card)).items():
        if name in source.card_corrected:
            continue
        if rules_follow_a_model and getattr(source, f"card_{name}"):
            continue
        if value or by == Describer.RULES:
            values[f"card_{name}"] = value
    if not rules_follow_a_model:
        values["card_by"] = by
    _save(source, values)


@transaction.atomic
def card_correct(
    caller: Caller, source: Source, given: Mapping[str, Any], *, any_date: bool = False
) -> None:
    """With `any_date`, the person knows that the text lacks the date, as after a misread scan."""
    caller.require(Scope.REVIEW, source.area)
    area_lock(source.area)
    source.refresh_from_db()
    caller.require(Scope.REVIEW, source.area)  # it may just have been refiled
    if source.purged:
        raise Invalid("This source was purged, so it has no card.")
    for name, most in LENGTHS.items():
        if len(one_line(given.get(name, ""), most + 2)) > most:
            raise Invalid(f"Keep the card's {name} within {most} characters.")
    changed = {}
    for name, value in _tidied(given).items():
        if value != getattr(source.card, name):
            changed[name] = value
    if changed.get("type") and changed["type"] not in DocumentType.values:
        raise Invalid(f"The type must be one of: {', '.join(DocumentType.values)}.")
    if (day := changed.get("date")) and not any_date and not has_date(source, day):
        raise DateNotFound(day)
    values = {f"card_{name}": value for name, value in changed.items()}
    _save(source, values | {"card_corrected": sorted({*source.card_corrected, *changed})})


def card_forget(source: Source) -> None:
    """After a move: it was written in the old area's language, by a model that saw its notes."""
    corrected = [f"card_{name}" for name in source.card_corrected]
    values = {}
    if source.card_by == Describer.MODEL:
        values = {name: blank for name, blank in BLANK.items() if name not in corrected}
        values["card_by"] = ""
    _save(source, values | {"card_is_due": True})
    jobs.job_ensure(CARD, source.area)


def has_date(source: Source, day: datetime.date) -> bool:
    """In its text or an attachment's, or as the day on which it was sent or photographed."""
    for member in source_family(source):
        if member.date == day:
            return True
        if not (reading := member.latest_reading()):
            continue
        if reading.meta.get("taken") == day.isoformat():
            return True
        text = reading.text[:SEARCHED]
        for written in dates_in(text, day_order(text, language_of(text))):
            if day in written.dates(member.date):
                return True
    return False


def _tidied(values: Mapping[str, Any]) -> dict[str, Any]:
    tidied = dict(values)
    for name in LENGTHS.keys() & values.keys():
        tidied[name] = one_line(values[name], LENGTHS[name])
    return tidied


def _save(source: Source, values: Mapping[str, Any]) -> None:
    before = source.card
    Source.objects.filter(id=source.id).update(**values)
    for name, value in values.items():
        setattr(source, name, value)
    if source.card != before:
        for hook in wiring.AFTER_CARD_CHANGE:
            hook(source)
