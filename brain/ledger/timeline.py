"""Dates with a subject: which stands now, and how it got there."""

import datetime
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from brain.language.names import name_key, name_keys
from brain.language.periods import period_typed
from brain.ledger.book import Book
from brain.ledger.contracts import Contract
from brain.ledger.facts import DateFact, Fact, FactKind
from brain.ledger.occurrences import Occurrence, occurrence_on, occurrences


@dataclass(eq=False)
class Subject:
    history: list[DateFact]  # by the dates of their sources, so the last one stands
    today: datetime.date
    date: datetime.date | None = None
    why_no_date: str = ""  # if it is a period that comes to no day

    @property
    def current(self) -> DateFact:
        return self.history[-1]

    @property
    def name(self) -> str:
        return self.current.subject

    @property
    def coming(self) -> Occurrence | None:
        """The next time, if it repeats. Else, and once it no longer does, the first."""
        if self.date is None:
            return None
        first = occurrence_on(self.current, self.date)
        if not self.current.every:
            return first
        return next(occurrences(self.current, self.date, self.today), first)

    @property
    def earlier(self) -> list[DateFact]:
        """What it was before each move, latest first. Saying a date again is no move."""
        pairs = zip(self.history, self.history[1:], strict=False)
        return [old for old, new in pairs if old.when != new.when][::-1]


@dataclass(frozen=True)
class Event:
    date: datetime.date | None
    text: str
    fact: Fact
    subject: Subject | None = None
    field: str = "date"  # of the fact

    @property
    def time(self) -> str:
        coming = self.subject.coming if self.subject else None
        return coming.time if coming else ""


def subjects_of(book: Book, note: str = "") -> list[Subject]:
    if not (facts := book.dates_in(note)):
        return []
    return book.kept(("subjects", note), lambda: _subjects(book, facts))


def _subjects(book: Book, facts: list[DateFact]) -> list[Subject]:
    keys = name_keys({name for f in facts for name in (f.subject, f.after) if name}, book.aliases)
    groups = defaultdict(list)
    for fact in facts:
        groups[fact.note, keys[fact.subject]].append(fact)
    today = book.today
    subjects = {key: Subject(history, today, history[-1].date) for key, history in groups.items()}
    bases: dict[Subject, Subject | None] = {}
    for (its_note, _), subject in subjects.items():
        if subject.current.period:
            bases[subject] = subjects.get((its_note, keys[subject.current.after]))
    _resolve(bases)
    return sorted(subjects.values(), key=_in_time)


def _in_time(subject: Subject) -> tuple[datetime.date, str, str]:
    return subject.date or datetime.date.max, subject.current.time, name_key(subject.name)


def _resolve(bases: dict[Subject, Subject | None]) -> None:
    """Dates each period, after the one that it counts from. `bases` holds those, where known."""
    waiting = dict(bases)
    while ready := [subject for subject, base in waiting.items() if base not in waiting]:
        for subject in ready:
            _count_from(subject, waiting.pop(subject))
    for subject in waiting:
        subject.why_no_date = (
            f"it counts from “{subject.current.after}”, and from there the periods go in a circle"
        )


def _count_from(subject: Subject, base: Subject | None) -> None:
    fact = subject.current
    if base is None:
        subject.why_no_date = f"it counts from “{fact.after}”, which is no date in this note"
    elif base.date is None:
        subject.why_no_date = f"it counts from “{base.name}”, which has no date"
    else:
        with suppress(ValueError, OverflowError):
            period = period_typed(fact.period)
            subject.date = period.after(base.date) if period else None
        if subject.date is None:
            subject.why_no_date = f"{fact.period} from {base.date} is too far away"


def _of_contract(contract: Contract, today: datetime.date) -> list[Event]:
    name, events = contract.fact.name, []
    if contract.start:
        events.append(
            Event(contract.start, f"start of {name}, {contract.prices[0]}", contract.fact)
        )
    for price in contract.prices[1:]:
        events.append(Event(price.since, f"{name} becomes {price}", price.fact))
    if notice := contract.notice(today):
        events.append(
            Event(notice.by, f"last day to give notice: {name}", contract.setter("notice"))
        )
    if renewal := contract.next_renewal(today):
        events.append(Event(renewal, f"renewal of {name}", contract.setter("renewal")))
    if contract.last_day:
        said_by = contract.ending or contract.setter("term")
        events.append(Event(contract.last_day, f"last day of {name}", said_by))
    return events


def events_of(book: Book, note: str = "") -> list[Event]:
    """Dates, documents and open deadlines in order. What has no date yet comes last."""
    return _events(book, note) if note else book.kept("events", lambda: _events(book, ""))


def _events(book: Book, note: str) -> list[Event]:
    events = []
    for subject in subjects_of(book, note):
        day = coming.day if (coming := subject.coming) else None
        events.append(Event(day, subject.name, subject.current, subject))
    for contract in book.contracts_in(note):
        events += _of_contract(contract, book.today)
    for entry in book.entries_in(note):
        fact = entry.fact
        events.append(Event(entry.order[0], f"{fact.name}, {fact.shown('gross')}", fact))
        if entry.verdict:
            verb = "accepted" if entry.verdict.kind == FactKind.ACCEPT else "declined"
            events.append(Event(entry.verdict.said_on, f"{verb} {fact.name}", entry.verdict))
        if entry.left and fact.due:
            events.append(Event(fact.due, f"due: {fact.name}", entry.setter("due"), field="due"))
    return sorted(events, key=lambda e: (e.date or datetime.date.max, e.time, e.fact.order))
