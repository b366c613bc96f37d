import difflib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Prefetch, Q, QuerySet
from django.utils.text import slugify

from areas.access import Caller
from areas.errors import NotFound
from areas.models import Section
from areas.text import clean, fold
from brain.notes.markdown import join_lines
from brain.notes.models import Citation, Line, Link, Note, Revision
from sources.models import Source


@dataclass(frozen=True)
class CitedLine:
    line: Line
    origin: Line  # itself, or for a line that was moved the one that first said this
    citations: list[Citation]
    earlier: list[Citation]  # of the lines it replaced, on which part of it may still rest


@dataclass(frozen=True)
class SectionText:
    section: Section
    lines: list[CitedLine]

    @property
    def text(self) -> str:
        return join_lines(each.line.text for each in self.lines)


def note_name(text: str) -> str:
    """One spelling per name, so that "Guest Room" and "guest-room" are the same note."""
    words = fold(clean(text)).replace("/", " ").replace(".", " ")
    return slugify(words, allow_unicode=True)[:80].strip("-_")


def citations_for(caller: Caller, path: str = "citations") -> "Prefetch[str]":
    """A note that has moved may cite sources of an area that the caller cannot see."""
    visible = Citation.objects.filter(source__area__in=caller.areas)
    return Prefetch(path, visible.select_related("source"))


def note_list(caller: Caller, area: str = "") -> QuerySet[Note]:
    notes = Note.objects.filter(area__in=caller.areas_named(area), withdrawn=False)
    return notes.select_related("area", "shape").order_by("area__position", "status", "title", "id")


def note_get(caller: Caller, area: str, name: str) -> Note:
    home = caller.area(area)
    notes = note_list(caller, area)
    wanted = note_name(name.strip().removeprefix(f"{home.name}/"))
    if note := notes.filter(name=wanted).prefetch_related("shape__sections").first():
        return note
    if note := note_list(caller).filter(old_names__area=home, old_names__name=wanted).first():
        return note
    close = difflib.get_close_matches(wanted, notes.values_list("name", flat=True))
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    raise NotFound(f"There is no note “{name}” in {home}.{hint}")


def standing_revisions(note: Note, version: int | None = None) -> QuerySet[Revision]:
    """Those that count: neither an undo nor undone. With `version`, as it was then."""
    version = note.version if version is None else version
    revisions = note.revisions.filter(undoes=None, number__lte=version)
    return revisions.filter(Q(undone_by=None) | Q(undone_by__number__gt=version))


def landed_lines(note: Note, version: int | None = None) -> QuerySet[Line]:
    return note.lines.filter(revision__in=standing_revisions(note, version))


def note_sections(caller: Caller, note: Note) -> list[SectionText]:
    """The shape's sections in order, then any retired ones that still hold text."""
    rows = (
        landed_lines(note)
        .select_related("revision__approved_by")
        .prefetch_related(citations_for(caller))
    )
    landed = {line.key: line for line in rows}
    lines = defaultdict(list)
    for line in sorted(landed.values(), key=lambda each: (each.position, each.key)):
        if line.current:
            lines[line.section].append(_cited(line, landed))
    return [
        SectionText(section, lines[section.key])
        for section in note.shape.sections.all()
        if lines[section.key] or not section.retired
    ]


def _cited(line: Line, landed: dict[UUID, Line]) -> CitedLine:
    origin = landed[line.moves] if line.moves else line
    ancestors = sorted(
        (landed[key] for key in origin.ancestors if key in landed),
        key=lambda each: -each.revision.written,
    )
    earlier = [citation for ancestor in ancestors for citation in ancestor.citations.all()]
    return CitedLine(line, origin, list(origin.citations.all()), earlier)


def note_links(caller: Caller, note: Note) -> list[Note | Source]:
    links = note.links.filter(
        Q(to_note__area__in=caller.areas) | Q(to_source__area__in=caller.areas)
    )
    rows = links.select_related("to_note__area", "to_source")
    return [target for link in rows if (target := link.to_note or link.to_source)]


def linked_automatically(note: Note) -> set[UUID]:
    """The notes and sources that a rule, not a person, linked it with, in either direction."""
    links = Link.objects.filter(Q(note=note) | Q(to_note=note), automatic=True)
    return {
        key for row in links.values_list("note", "to_note", "to_source") for key in row if key
    } - {note.id}


def note_backlinks(caller: Caller, note: Note) -> QuerySet[Note]:
    return note_list(caller).filter(links__to_note=note)


def notes_using(caller: Caller, sources: Collection[Source]) -> QuerySet[Note]:
    """The notes that cite or link to any of these sources."""
    cited = Citation.objects.filter(source__in=sources, revision__undone_by=None)
    linked = Link.objects.filter(to_source__in=sources)
    return note_list(caller).filter(
        Q(id__in=cited.values("revision__note")) | Q(id__in=linked.values("note"))
    )
