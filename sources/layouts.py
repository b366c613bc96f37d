"""What people said about banks' tables that leave the sign or the date order open."""

import datetime
from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction
from django.db.models import OuterRef, Subquery

from areas.access import Caller, area_lock
from areas.models import Area, Scope
from brain.common.errors import Invalid
from sources import jobs
from sources.models import Reading, Source, State, StatementLayout
from sources.readers.contract import Answer
from sources.readers.statements.rows import IN, LAYOUT, OUT, STATEMENT, TABLE
from sources.selectors import extracted_with
from sources.services import source_set_state


@dataclass(frozen=True)
class Question:
    """What a source's page asks, or offers to change."""

    waits: bool
    positive: str  # as it was read; blank if that is open
    sign_is_shown: bool  # by the file itself
    row: str
    row_is_positive: bool
    order: str
    day: str  # one date as the file writes it
    days: list[tuple[str, datetime.date]]  # what it is in each possible order

    @property
    def is_statement(self) -> bool:
        return self.positive != TABLE

    @property
    def choices(self) -> list[tuple[str, str]]:
        """Each value of `positive` that may be chosen, with its label."""
        no_statement = (TABLE, "This is no bank statement")
        if self.sign_is_shown:
            return [(self.positive if self.is_statement else IN, "A bank statement"), no_statement]
        paid, received = (OUT, IN) if self.row_is_positive else (IN, OUT)
        return [(paid, "Money that I paid"), (received, "Money that I received"), no_statement]


def question_of(reading: Reading | None) -> Question | None:
    if reading is None or not (layout := reading.meta.get(LAYOUT)):
        return None
    return Question(
        layout["waits"],
        layout["positive"],
        layout["sign_is_shown"],
        layout["row"],
        layout["row_is_positive"],
        layout["order"],
        layout["day"],
        [(order, datetime.date.fromisoformat(day)) for order, day in layout["days"]],
    )


def answers_in(area: Area) -> dict[str, Answer]:
    layouts = StatementLayout.objects.filter(area=area)
    return {each.key: Answer(each.positive, each.order) for each in layouts}


def is_outdated(layout: dict[str, Any], answer: Answer) -> bool:
    """Whether a table that was read like this would be read otherwise with this answer."""
    if layout["answer"] == asdict(answer):
        return False
    if answer.positive and (answer.positive == TABLE) != (layout["positive"] == TABLE):
        return True
    is_open = answer.positive in (IN, OUT) and not layout["sign_is_shown"]
    if is_open and answer.positive != layout["positive"]:
        return True
    orders = [order for order, _ in layout["days"]]
    return (
        layout["positive"] != TABLE and answer.order in orders and answer.order != layout["order"]
    )


@transaction.atomic
def layout_answer(caller: Caller, source: Source, positive: str, order: str) -> int:
    """Remember it for this layout in this area. Returns how many sources are read again."""
    caller.require(Scope.REVIEW, source.area)
    area_lock(source.area)
    reading = source.latest_reading()
    if reading is None or not (question := question_of(reading)):
        raise Invalid("This source is no table that could be a bank statement.")
    _check(question, positive, order)
    layout, _ = StatementLayout.objects.get_or_create(
        area=source.area, key=reading.meta[LAYOUT]["key"]
    )
    before = str(layout)
    # What this file shows by itself is no answer for the files that do not show it.
    if positive == TABLE or not question.sign_is_shown:
        layout.positive = positive
    elif TABLE in (layout.positive, question.positive):
        layout.positive = STATEMENT
    if len(question.days) > 1 and order:
        layout.order = order
    layout.save()
    outdated = _outdated(layout)
    # An extraction of the old rows must not finish after the new reading.
    jobs.jobs_cancel([each.id for each in (*outdated, *map(extracted_with, outdated))])
    for each in outdated:
        source_set_state(each, State.READING)
        jobs.job_add(jobs.READ, each.area, each)
    if str(layout) != before:
        source.events.create(user=caller.user, field="layout", old=before, new=str(layout))
    return len(outdated)


def _check(question: Question, positive: str, order: str) -> None:
    if positive not in (IN, OUT, TABLE):
        raise Invalid("Say whether that money was paid or received.")
    orders = [each for each, _ in question.days]
    if len(orders) > 1 and order not in orders and (order or positive != TABLE):
        raise Invalid(f"Say which day “{question.day}” is.")


def _outdated(layout: StatementLayout) -> list[Source]:
    latest = Reading.objects.filter(source=OuterRef("source")).order_by("-created_at")
    readings = Reading.objects.filter(
        source__area=layout.area,
        source__kind__in=("csv", "xlsx", "xls", "ods"),
        id=Subquery(latest.values("id")[:1]),
        **{f"meta__{LAYOUT}__key": layout.key},
    )
    answer = Answer(layout.positive, layout.order)
    ids = []
    for source_id, read_as in readings.values_list("source", f"meta__{LAYOUT}"):
        if is_outdated(read_as, answer):
            ids.append(source_id)
    return list(Source.objects.filter(id__in=ids).select_related("area").order_by("added_at"))
