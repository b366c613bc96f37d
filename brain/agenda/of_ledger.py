"""What an area's ledger puts on the agenda."""

import datetime
import re
from itertools import islice, takewhile

from areas.models import Area
from brain.agenda.items import Item, Kind, Period
from brain.common.text import fold
from brain.language.amounts import money
from brain.language.dates import day_text
from brain.language.lexicon import AGENDA, either
from brain.language.names import name_key
from brain.ledger.book import Book
from brain.ledger.contracts import Contract, Notice, shift_of
from brain.ledger.entries import Entry
from brain.ledger.facts import IN, OUT, DateFact
from brain.ledger.occurrences import Occurrence, occurrence_on, occurrences
from brain.ledger.refunds import RefundOwed
from brain.ledger.timeline import Subject

NOTICE_LEAD = datetime.timedelta(45)  # to compare offers, and for a letter to arrive
SEASON = datetime.timedelta(85)
ASKED_FOR = datetime.timedelta(60)  # after that, nobody wants to be asked whether it happened
MOST_REPEATS = 400
_WARRANTY = re.compile(either(AGENDA.warranty))


def money_items(area: Area, book: Book, period: Period) -> list[Item]:
    items = []
    for entry in book.unsettled:
        if entry.left and period.takes(entry.fact.due):
            items.append(_invoice(area, entry, period))
    for direction in (OUT, IN) if period.takes(None) else ():
        items += [_refund(area, each) for each in book.refunds_owed("", direction)]
    return items


def _invoice(area: Area, entry: Entry, period: Period) -> Item:
    fact, amount = entry.fact, money(entry.left, entry.fact.currency)
    is_income = fact.direction == IN
    details = [f"invoice {fact.reference}" if fact.reference else ""]
    if fact.payment_reference and not is_income:
        details.append(f"payment reference {fact.payment_reference}")
    if entry.gap:
        details.append(f"the amount may be wrong: {entry.gap}")
    return Item(
        Kind.OWED if is_income else Kind.BILL,
        f"{fact.party} owes you {amount}" if is_income else f"Pay {amount} to {fact.party}",
        area,
        fact.note,
        identity=("invoice", fact.id),
        date=fact.due,
        is_overdue=bool(fact.due and fact.due < period.today),
        detail=", ".join(filter(None, details)),
        amount=entry.left,
        currency=fact.currency,
        entry=fact.id,
        fact=entry.setter("due"),
    )


def _refund(area: Area, refund: RefundOwed) -> Item:
    fact, amount = refund.about.fact, money(refund.amount, refund.currency)
    if fact.direction == IN:
        kind, title = Kind.BILL, f"Refund {amount} to {fact.party}"
    else:
        kind, title = Kind.OWED, f"{fact.party} owes you a refund of {amount}"
    return Item(
        kind,
        title,
        area,
        fact.note,
        identity=("refund", fact.id),
        detail=f"the amount may be wrong: {gap}" if (gap := refund.about.gap) else "",
        amount=refund.amount,
        currency=refund.currency,
        entry=fact.id,
        fact=refund.entries[-1].recorded,
    )


def notice_in(contract: Contract, period: Period) -> Notice | None:
    """Missing it must bind you for a season. One that renews monthly always has a deadline near."""
    notice = contract.notice(period.since)
    if notice is None:
        return None
    step = shift_of(contract.value("renewal"))
    if step and notice.by + step < notice.by + SEASON:
        ends_a_fixed_term = contract.value("term") and notice.last_day == contract.term_end
        if not ends_a_fixed_term:
            return None
    is_near = period.with_outlook and notice.by <= period.today + NOTICE_LEAD
    return notice if is_near or period.holds(notice.by) else None


def notice_items(area: Area, book: Book, period: Period) -> list[Item]:
    items = []
    for contract in book.contracts:
        if not (notice := notice_in(contract, period)):
            continue
        fact, price = contract.fact, contract.price_on(notice.last_day + datetime.timedelta(1))
        what = f"{fact.work}, {fact.party}" if fact.work else fact.party
        item = Item(
            Kind.NOTICE,
            f"Last day to give notice: {what}",
            area,
            fact.note,
            identity=("notice", fact.id),
            date=notice.by,
            detail=f"to end it on {day_text(notice.last_day)}; else it goes on at {price}",
            entry=fact.id,
            fact=contract.setter("notice"),
        )
        items.append(item)
    return items


def date_items(area: Area, subjects: list[Subject], period: Period) -> list[Item]:
    items = []
    for subject in subjects:
        if subject.date is None:
            continue
        ahead = occurrences(subject.current, subject.date, period.since)
        within = takewhile(lambda each: each.day <= period.until, ahead)
        items += [_dated(area, subject, each) for each in islice(within, MOST_REPEATS)]
    return items


def questions(area: Area, subjects: list[Subject], today: datetime.date) -> list[Item]:
    """What was planned for a day that has passed, and has not been heard of since."""
    items = []
    for subject in subjects:
        fact = subject.current
        if subject.date is None or not today - ASKED_FOR <= subject.date <= today:
            continue
        occurrence = occurrence_on(fact, subject.date)
        if occurrence.day < today and _was_a_plan(fact, subject.date):
            items.append(_dated(area, subject, occurrence))
    return items


def _was_a_plan(fact: DateFact, day: datetime.date) -> bool:
    if fact.outcome or fact.every or _is_a_warranty(fact):
        return False
    said_on = fact.order[0]
    return said_on < day or (said_on == day and bool(fact.time))


def _is_a_warranty(fact: DateFact) -> bool:
    return not fact.time and bool(_WARRANTY.search(fold(fact.subject)))


def _dated(area: Area, subject: Subject, occurrence: Occurrence) -> Item:
    fact = subject.current
    first_named = min(subject.history, key=lambda each: each.written).subject
    which = (occurrence.day,) if fact.every else ()
    return Item(
        Kind.WARRANTY if _is_a_warranty(fact) else Kind.APPOINTMENT,
        fact.subject[:1].upper() + fact.subject[1:],
        area,
        fact.note,
        identity=("date", name_key(first_named), *which),
        date=occurrence.day,
        occurrence=occurrence,
        detail=fact.outcome or fact.repeats or (fact.day_said if fact.period else ""),
        fact=fact,
    )
