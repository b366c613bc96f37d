"""Notes that need a look: unchecked for too long, with a step overdue, or seemingly finished."""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from django.db.models import DurationField, Exists, ExpressionWrapper, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from areas.access import Caller
from areas.models import Area, Role, Section, Status
from brain.common.text import lowered, one_line
from brain.language.dates import dates_in, day_text
from brain.language.lexicon import PROGRESS, either
from brain.ledger.book import Book
from brain.ledger.contracts import ENDED
from brain.ledger.facts import IN
from brain.ledger.selectors import book_of
from brain.ledger.timeline import subjects_of
from brain.notes.models import Line, Note
from brain.notes.next_steps import tasks_among
from proposals.selectors import pending_list

STATE = "current_state"  # a section's key
_DONE = re.compile(rf"\b{either(PROGRESS.done)}\b")
_NOT_YET = re.compile(rf"\b{either(PROGRESS.not_yet)}\b")
_WARRANTY = re.compile(either(PROGRESS.warranty))


@dataclass
class NoteToCheck:
    note: Note
    reasons: list[str] = field(default_factory=list)
    finished: bool = False


@dataclass(frozen=True)
class _Said:
    """As much of a line as is needed here."""

    text: str
    approved_at: datetime.datetime
    source_date: datetime.date | None


def needing_a_look(caller: Caller, area: str = "") -> list[NoteToCheck]:
    """The longest unchecked first. "Still true" settles every reason that held when it was said."""
    areas = caller.areas_named(area)
    active = Note.objects.filter(area__in=areas, withdrawn=False, status=Status.ACTIVE)
    current = Line.objects.filter(note__in=active, current=True)
    open_tasks = tasks_among(current, list(Section.objects.filter(shape__area__in=areas)))
    # The agenda has those with a due date. Without a figure, a text holds no date.
    steps = _by_note(open_tasks.filter(due=None, text__regex=r"\d"))
    waiting = pending_list(caller, area).filter(area=OuterRef("area"), note=OuterRef("name"))
    idle = active.filter(role=Role.PROJECT).exclude(confirmed_at=F("updated_at"))
    idle = idle.exclude(Exists(open_tasks.filter(note=OuterRef("id")))).exclude(Exists(waiting))
    finished = _finished(areas, idle, current.filter(section=STATE))
    fresh_for = ExpressionWrapper(F("shape__fresh_days") * datetime.timedelta(1), DurationField())
    fresh_until = F("checked_at") + fresh_for
    may_be_stale = Q(shape__fresh_days__gt=0, fresh_until__lt=timezone.now())
    notes = active.alias(fresh_until=fresh_until).filter(
        may_be_stale | Q(id__in={*steps, *finished})
    )
    looks = []
    for note in notes.prefetch_related("area", "shape").order_by("checked_at"):
        look = NoteToCheck(note, [f"Not checked for {note.age} days."] if note.stale else [])
        look.reasons += _overdue_steps(note, steps[note.id])
        if why := finished.get(note.id):
            look.reasons.append(f"Looks finished: {why}, and nothing is left to do or pay.")
            look.finished = True
        if look.reasons:
            looks.append(look)
    return looks


def _by_note(lines: QuerySet[Line]) -> dict[UUID, list[_Said]]:
    dated = lines.annotate(said_on=Max("citations__source__date")).order_by("position")
    found = defaultdict(list)
    columns = ("id", "note", "text", "revision__created_at", "said_on")
    for _, note, text, approved_at, said_on in dated.values_list(*columns):
        found[note].append(_Said(text, approved_at, said_on))
    return found


def _latest_day(line: _Said) -> datetime.date | None:
    said_on = line.source_date or timezone.localdate(line.approved_at)
    days = []
    for written in dates_in(line.text, "dmy"):
        spelt = line.text[written.start : written.end]
        # "3-4" and "24/7" are seldom dates.
        if written.year or not spelt[-1].isdigit() or spelt[0].isalpha():
            days += written.dates(said_on)
    return max(days, default=None)


def _overdue_steps(note: Note, lines: list[_Said]) -> list[str]:
    since = timezone.localdate(note.confirmed_at) if note.confirmed_at else datetime.date.min
    reasons = []
    for line in lines:
        day = _latest_day(line)
        if not day or day >= timezone.localdate():
            continue
        written_since = note.confirmed_at and line.approved_at > note.confirmed_at
        if day >= since or written_since:
            step = one_line(line.text.removeprefix("- "), 140)
            reasons.append(f"A next step's date has passed: “{step}”")
    return reasons


def _finished(
    areas: Collection[Area], idle: QuerySet[Note], states: QuerySet[Line]
) -> dict[UUID, str]:
    """Why each of those that look finished does so."""
    notes = list(idle.values_list("id", "area", "name"))
    books = {area.id: book_of(area) for area in areas} if notes else {}
    found, undecided = {}, []
    for id, area_id, name in notes:
        book = books[area_id]
        why = book.kept(("finished", name), partial(_by_its_ledger, book, name))
        if why:
            found[id] = why
        elif why is not None:
            undecided.append(id)
    for id, lines in _by_note(states.filter(note__in=undecided)).items():
        if why := _by_its_text(lines):
            found[id] = why
    return found


def _by_its_ledger(book: Book, name: str) -> str | None:
    """None if something is going on, and blank if nothing tells."""
    today, subjects = book.today, subjects_of(book, name)
    # A warranty that runs on keeps no project open.
    ahead = [s for s in subjects if s.date and s.date >= today and not s.current.period]
    ahead = [s for s in ahead if not _WARRANTY.search(lowered(s.name))]
    totals = [*book.totals(name).values(), *book.totals(name, IN).values()]
    running = any(each.state(today) != ENDED for each in book.contracts_in(name))
    unsettled = any(each.to_pay or each.paid_ahead for each in totals)
    unbilled = any(each.invoiced < each.agreed for each in totals)
    if ahead or unsettled or running or unbilled:
        return None
    for subject in subjects:
        if subject.date and subject.date < today and _DONE.search(lowered(subject.name)):
            return f"“{subject.name}” was on {day_text(subject.date)}"
    return "all that was agreed is invoiced" if any(each.agreed for each in totals) else ""


def _by_its_text(lines: list[_Said]) -> str:
    today = timezone.localdate()
    for line in reversed(lines):
        says_done = _DONE.search(lowered(line.text)) and not _NOT_YET.search(lowered(line.text))
        if says_done and (_latest_day(line) or today) <= today:
            return f"it says “{one_line(line.text.removeprefix('- '), 100)}”"
    return ""
