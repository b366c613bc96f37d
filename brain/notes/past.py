"""Notes as the papers up to a day gave them.

What is approved counts from the date of its source, and what was typed from when it was typed.
When it was reviewed plays no part, and what has been undone never counts.
"""

import datetime
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from areas.access import Caller
from areas.models import Area
from brain import wiring
from brain.common.errors import Invalid
from brain.common.text import one_line
from brain.notes import lines
from brain.notes.lines import Edit
from brain.notes.models import Citation, Line, Note, Revision, not_undone
from brain.notes.selectors import MOST_EARLIER, CitedLine, SectionText, citations_by, cited_line
from brain.notes.states import state_of, wording_of
from sources.models import Source

# Renewals and notice periods are counted on from the day, so it needs room on both sides.
YEARS = range(1900, 2200)


@dataclass(frozen=True)
class PastNote:
    note: Note  # a copy with the role and status of that day, which is never saved
    sections: list[SectionText]
    links: list[Note | Source]
    backlinks: list[Note]
    automatic_links: set[UUID]


def as_of_parse(text: str) -> datetime.date | None:
    """None if it is blank, which stands for the present."""
    if not text.strip():
        return None
    try:
        day = datetime.date.fromisoformat(text.strip())
    except ValueError:
        raise Invalid(
            f"as_of: “{one_line(text, 40)}” is no date. Write it as YYYY-MM-DD."
        ) from None
    if day.year not in YEARS:
        raise Invalid(f"as_of: give a day in the years {YEARS[0]} to {YEARS[-1]}.")
    return day


def note_as_of(
    caller: Caller, note: Note, day: datetime.date, most_earlier: int | None = MOST_EARLIER
) -> PastNote:
    standing = Revision.objects.filter(not_undone(), undoes=None)
    standing = standing.filter(Q(note=note) | Q(link_note=note, note__area__in=caller.areas))
    revisions = list(standing.select_related("note__area", "link_note__area", "link_source"))
    days = _revision_days(revisions)
    by_note: dict[Note, list[Revision]] = defaultdict(list)
    for revision in revisions:
        if revision.creates or days[revision.id] <= day:
            by_note[revision.note].append(revision)
    own = by_note.pop(note, [])
    state, then = state_of(own), copy(note)
    then.role, then.status = state.value("role") or note.role, state.value("status")
    then.automatic = sum(revision.automatic for revision in own)

    links = [target for target in state.linked if _is_known(caller, target, day)]
    automatic = {target.id for target in links if state.links[target].automatic}
    backlinks = []
    for other, theirs in by_note.items():
        last_word = state_of(theirs).links[note]
        if last_word.linked:
            backlinks.append(other)
            if last_word.automatic:
                automatic.add(other.id)
    backlinks.sort(key=str)
    sections = _sections_as_of(caller, note, day, most_earlier)
    return PastNote(then, sections, links, backlinks, automatic)


def _is_known(caller: Caller, target: Note | Source, day: datetime.date) -> bool:
    if isinstance(target, Source) and target.date and target.date > day:
        return False
    return any(area.id == target.area_id for area in caller.areas)


def _sections_as_of(
    caller: Caller, note: Note, day: datetime.date, most_earlier: int | None
) -> list[SectionText]:
    landed = list(_landed().filter(note=note))
    counting, showing = _lines_on(day, landed, _line_days(landed))
    cited = citations_by(caller, "line_id", [line.id for line in counting.values()])
    by_section = defaultdict(list)
    for line in showing:
        line.note = note
        by_section[line.section].append(cited_line(line, counting, cited, most_earlier))
    sections = []
    for section in note.shape.sections.all():
        if by_section[section.key] or not section.retired:
            sections.append(SectionText(section, by_section[section.key]))
    return sections


def lines_outdated(
    caller: Caller, areas: Collection[Area], day: datetime.date, limit: int
) -> tuple[list[CitedLine], int]:
    """The lines that stood on that day and no longer do, and how many there are.

    If they are over the limit, those that were newest on that day are given.
    """
    gone = _landed().filter(note__area__in=areas, current=False).exclude(text="")
    # Most lines still stand and replaced nothing, so they have no say here.
    has_a_say = Q(current=False) | ~Q(ancestors=[]) | Q(text__in=gone.values("text"))
    landed = list(_landed().filter(has_a_say, note__in=gone.values("note")))
    days, by_note = _line_days(landed), defaultdict(list)
    for line in landed:
        by_note[line.note_id].append(line)
    found: list[Line] = []
    counting = {}
    for note_id, own in by_note.items():
        counting[note_id], showing = _lines_on(day, own, days)
        still_said = {wording_of(line) for line in own if line.current}
        found += [line for line in showing if wording_of(line) not in still_said]
    found.sort(key=lambda line: (days[line.id], line.revision.written), reverse=True)
    notes = Note.objects.select_related("area", "shape").prefetch_related("shape__sections")
    homes = notes.in_bulk({line.note_id for line in found[:limit]})
    origins = []
    for line in found[:limit]:
        line.note = homes[line.note_id]
        origins.append(counting[line.note_id][line.moves] if line.moves else line)
    cited = citations_by(caller, "line_id", [origin.id for origin in origins])
    given = []
    for line, origin in zip(found, origins, strict=False):
        given.append(CitedLine(line, origin, cited[origin.id], []))
    given.sort(key=lambda each: (each.line.note.area.position, each.line.note.name))
    return given, len(found)


def _landed() -> QuerySet[Line]:
    return Line.objects.filter(not_undone("revision")).select_related("revision__approved_by")


def _revision_days(revisions: Collection[Revision]) -> dict[UUID, datetime.date]:
    days = {revision.id: timezone.localdate(revision.created_at) for revision in revisions}
    days.update(wiring.SOURCE_DAYS([each.id for each in revisions if each.proposed_by]))
    return days


def _line_days(landed: Sequence[Line]) -> dict[UUID, datetime.date]:
    """A line that also cites a later paper may hold what that says, so it counts from then."""
    of_revisions = _revision_days({line.revision for line in landed})
    days = {line.id: of_revisions[line.revision_id] for line in landed}
    borrowed = Citation.objects.filter(secondary=True, line__note__in={n.note_id for n in landed})
    for line_id, latest in borrowed.order_by().values_list("line").annotate(Max("source__date")):
        if latest and line_id in days:
            days[line_id] = max(days[line_id], latest)
    return days


def _lines_on(
    day: datetime.date, landed: Sequence[Line], days: Mapping[UUID, datetime.date]
) -> tuple[dict[UUID, Line], list[Line]]:
    """Of one note's lines: those that count by then, by key, and those of them that show."""
    counting = {line.key: line for line in landed if days[line.id] <= day}
    to_come = [line for line in landed if line.key not in counting]
    dated = {key: days[line.id] for key, line in counting.items()}
    edits = [_edit_then(line.as_edit(), dated, to_come) for line in counting.values()]
    return counting, [counting[edit.id] for edit in lines.visible(edits)]


def _edit_then(edit: Edit, dated: Mapping[UUID, datetime.date], to_come: list[Line]) -> Edit:
    """An old paper does not hide a newer line by way of one that had yet to be written.

    Example: June's line replaced March's, and then February's paper was reviewed and replaced
    June's. In May, March's line still stood.
    """
    spared = set()
    for later in to_come:
        if later.key in edit.ancestors:
            spared |= {
                key for key in later.ancestors if key in dated and dated[key] > dated[edit.id]
            }
    return replace(edit, ancestors=edit.ancestors - spared)
