import difflib
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.db.models import Q, QuerySet, prefetch_related_objects
from django.utils.text import slugify

from areas.access import Caller
from areas.models import Area, Section, User
from brain.common import sql
from brain.common.errors import NotFound
from brain.common.text import clean, fold
from brain.notes.markdown import join_lines
from brain.notes.models import (
    Citation,
    Line,
    Link,
    Note,
    Revision,
    not_undone,
    not_undone_sql,
)
from sources.models import Reading, Source
from sources.readers.statements.rows import KEY
from sources.statements import statement_withheld

MOST_EARLIER = 3


@dataclass(frozen=True)
class CitedLine:
    line: Line
    origin: Line  # itself, or for a line that was moved the one that first said this
    citations: list[Citation]
    earlier: list[Citation]  # of the lines it replaced, on which part of it may still rest
    more_earlier: int = 0  # how many of those are left out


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


def citations_by(
    caller: Caller, column: Literal["id", "line_id", "revision_id"], ids: list[UUID]
) -> dict[UUID, list[Citation]]:
    """A note may cite sources of an area that the caller cannot see. Those are left out.

    Only the bank's row behind a payment is shown without its statement.
    """
    query = f"SELECT * FROM notes_citation WHERE {column} = ANY(%s)"
    found, cited = list(Citation.objects.raw(query, [ids])), defaultdict(list)
    values = [[each.source_id for each in found], [area.id for area in caller.areas]]
    query = "SELECT * FROM sources_source WHERE id = ANY(%s) AND area_id = ANY(%s)"
    sources = {each.id: each for each in Source.objects.raw(query, values)} if found else {}
    visible = [each for each in found if each.source_id in sources]
    visible.sort(key=lambda c: (c.secondary, sources[c.source_id].added_at, c.start))
    areas = {area.id: area for area in caller.areas}
    for source in sources.values():
        source.area = areas[source.area_id]
    for each in visible:
        each.source = sources[each.source_id]
        cited[getattr(each, column)].append(each)
    for each in _bank_rows([each for each in found if each.source_id not in sources]):
        each.source = statement_withheld(each.source_id)
        cited[getattr(each, column)].append(each)
    return cited


def _bank_rows(citations: list[Citation]) -> list[Citation]:
    of_entries = [each for each in citations if not (each.line_id or each.secondary)]
    of_entries = [each for each in of_entries if "\n" not in each.text]
    if not of_entries:
        return []
    readings = Reading.objects.filter(id__in={each.reading_id for each in of_entries})
    statements = set(readings.filter(meta__has_key=KEY).values_list("id", flat=True))
    return [each for each in of_entries if each.reading_id in statements]


def revisions_by_id(caller: Caller, ids: list[UUID]) -> dict[UUID, Revision]:
    """With who approved them."""
    found = list(Revision.objects.raw("SELECT * FROM notes_revision WHERE id = ANY(%s)", [ids]))
    others = {each.approved_by_id for each in found} - {caller.user.id}
    users = {caller.user.id: caller.user} | (User.objects.in_bulk(others) if others else {})
    for each in found:
        each.approved_by = users[each.approved_by_id]
    return {each.id: each for each in found}


def note_list(caller: Caller, area: str = "") -> QuerySet[Note]:
    notes = Note.objects.filter(area__in=caller.areas_named(area), withdrawn=False)
    return notes.select_related("area", "shape").order_by("area__position", "status", "title", "id")


def notes_stamp(area: Area) -> object:
    """It differs after any change to a note of the area, which includes its ledger."""
    return sql.rows(
        "SELECT count(*), bit_xor(uuid_hash_extended(id, hashtext(name || version || updated_at))) "
        "FROM notes_note WHERE area_id = %s",
        [area.id],
    )


def note_get(caller: Caller, area: str, name: str) -> Note:
    home = caller.area(area)
    wanted = note_name(name.strip().removeprefix(f"{home.name}/"))
    for named in home.notes.filter(name=wanted, withdrawn=False).select_related("shape"):
        prefetch_related_objects([named.shape], "sections")
        return named
    if note := note_list(caller).filter(old_names__area=home, old_names__name=wanted).first():
        return note
    close = difflib.get_close_matches(
        wanted, note_list(caller, area).values_list("name", flat=True)
    )
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    raise NotFound(f"There is no note “{name}” in {home}.{hint}")


def standing_revisions(note: Note, version: int | None = None) -> QuerySet[Revision]:
    """Those that count: neither an undo nor undone. With `version`, as it was then."""
    version = note.version if version is None else version
    revisions = note.revisions.filter(undoes=None, number__lte=version)
    return revisions.filter(not_undone(by_version=version))


def landed_lines(note: Note, version: int | None = None) -> QuerySet[Line]:
    return note.lines.filter(revision__in=standing_revisions(note, version))


def note_sections(
    caller: Caller, note: Note, most_earlier: int | None = MOST_EARLIER
) -> list[SectionText]:
    """The shape's sections in order, then any retired ones that still hold text."""
    return sections_of(caller, [note], most_earlier)[note.id]


def sections_of(
    caller: Caller, notes: Collection[Note], most_earlier: int | None
) -> dict[UUID, list[SectionText]]:
    """By note. With None for `most_earlier`, each line has all its earlier citations."""
    lines = defaultdict(list)
    for each in lines_cited(caller, notes, current_lines(notes), most_earlier):
        lines[each.line.note_id, each.line.section].append(each)
    found = {}
    for note in notes:
        found[note.id] = [
            SectionText(section, lines[note.id, section.key])
            for section in note.shape.sections.all()
            if lines[note.id, section.key] or not section.retired
        ]
    return found


def current_lines(notes: Collection[Note]) -> list[Line]:
    """In reading order."""
    query = "SELECT * FROM notes_line WHERE note_id = ANY(%s) AND current"
    found = Line.objects.raw(query, [[note.id for note in notes]])
    return sorted(found, key=lambda line: (line.position, line.key))


def lines_cited(
    caller: Caller, notes: Collection[Note], lines: list[Line], most_earlier: int | None
) -> list[CitedLine]:
    """Replaced lines are not loaded: each names all before it, which adds up."""
    if not lines:
        return []
    first_said = {}
    if moved := [line.moves for line in lines if line.moves]:
        origins = Line.objects.filter(not_undone("revision"), note__in=notes, key__in=moved)
        first_said = {line.key: line for line in origins}
    pairs = [(line, first_said.get(line.moves or line.key, line)) for line in lines]
    loaded, homes = [*lines, *first_said.values()], {note.id: note for note in notes}
    revisions = revisions_by_id(caller, [line.revision_id for line in loaded])
    for line in loaded:
        line.note, line.revision = homes[line.note_id], revisions[line.revision_id]
    cited = citations_by(caller, "line_id", [origin.id for _, origin in pairs])

    rewritten = [origin for _, origin in pairs if origin.ancestors and most_earlier != 0]
    behind = _citations_behind(caller, rewritten)
    shown = [id for ids in behind.values() for id in ids[:most_earlier]]
    by_id = citations_by(caller, "id", shown) if shown else {}
    found = []
    for line, origin in pairs:
        ids = behind[origin.id]
        earlier = [citation for id in ids[:most_earlier] for citation in by_id[id]]
        found.append(CitedLine(line, origin, cited[origin.id], earlier, len(ids) - len(earlier)))
    return found


def _citations_behind(caller: Caller, lines: list[Line]) -> dict[UUID, list[UUID]]:
    """By line, the ids of the citations of what it replaced, the latest first."""
    if not lines:
        return defaultdict(list)
    found = sql.rows(
        f"""
        SELECT line.id, array_agg(
            citation.id ORDER BY own.written DESC, secondary, source.added_at, citation.start
        )
        FROM notes_line line
        CROSS JOIN unnest(line.ancestors) ancestor
        JOIN notes_line old ON old.note_id = line.note_id AND old.key = ancestor
        JOIN notes_revision own ON own.id = old.revision_id
        JOIN notes_citation citation ON citation.line_id = old.id
        JOIN sources_source source ON source.id = citation.source_id
        WHERE line.id = ANY(%s) AND source.area_id = ANY(%s) AND {not_undone_sql("own")}
        GROUP BY 1
        """,
        [[line.id for line in lines], [area.id for area in caller.areas]],
    )
    return defaultdict(list, found)


def cited_line(
    line: Line,
    landed: dict[UUID, Line],
    cited: dict[UUID, list[Citation]],
    most_earlier: int | None,
) -> CitedLine:
    origin = landed[line.moves] if line.moves else line
    ancestors = sorted(
        (landed[key] for key in origin.ancestors if key in landed),
        key=lambda each: -each.revision.written,
    )
    earlier = [citation for ancestor in ancestors for citation in cited[ancestor.id]]
    shown = earlier[:most_earlier]
    return CitedLine(line, origin, cited[origin.id], shown, len(earlier) - len(shown))


def note_links(caller: Caller, note: Note) -> list[Note | Source]:
    return links_of(caller, [note])[note.id]


def links_of(caller: Caller, notes: Collection[Note]) -> dict[UUID, list[Note | Source]]:
    visible = Q(to_note__area__in=caller.areas) | Q(to_source__area__in=caller.areas)
    links, found = Link.objects.filter(visible, note__in=notes), defaultdict(list)
    for link in links.select_related("to_note__area", "to_source__area"):
        if target := link.to_note or link.to_source:
            found[link.note_id].append(target)
    return found


def is_linked(note: Note) -> bool:
    return bool(
        sql.rows("SELECT FROM notes_link WHERE %s IN (note_id, to_note_id) LIMIT 1", [note.id])
    )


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
    cited = Citation.objects.filter(not_undone("revision"), source__in=sources)
    linked = Link.objects.filter(to_source__in=sources)
    return note_list(caller).filter(
        Q(id__in=cited.values("revision__note")) | Q(id__in=linked.values("note"))
    )
