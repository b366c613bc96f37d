"""The one way a note changes, whoever asks: a new revision, and the state that follows."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from uuid import UUID

from django.db import transaction

from areas.access import Caller, area_lock
from areas.models import Area, Scope, Shape, Status
from brain import wiring
from brain.common import sql
from brain.common.errors import Conflict
from brain.notes import lines
from brain.notes.lines import Edit
from brain.notes.models import Citation, Line, Link, Note, OldName, Revision, not_undone
from brain.notes.selectors import landed_lines, standing_revisions
from sources.models import Source
from sources.passages import Passage

_deferred: ContextVar[dict[UUID, Note] | None] = ContextVar("deferred", default=None)


@dataclass(frozen=True)
class Change:
    """What is left blank stays as it is."""

    create: Shape | None = None
    title: str = ""
    role: str = ""
    status: str = ""
    link: Note | Source | None = None
    linked: bool | None = None
    edits: Sequence[Edit] = ()
    passages: Sequence[Passage] = ()
    proposed_by: str = ""
    reason: str = ""
    confirms: bool = False
    summary: str = ""
    is_content: bool = False  # though it has no lines, as with an entry in the ledger
    # Of two changes to one field the one written last wins, whichever is approved first.
    written: int = field(default_factory=lines.stamp)


@transaction.atomic
def change_apply(caller: Caller, area: Area, name: str, change: Change) -> Revision:
    caller.require(Scope.REVIEW, area)
    area_lock(area)
    note = _note_to_change(area, name, change.create)
    before = list(landed_lines(note)) if change.edits else []
    landed = [line.as_edit() for line in before]
    edits = [lines.completed(edit, landed) for edit in change.edits]
    if any(lines.rivals(edit, landed) for edit in edits):
        raise Conflict("A line that this replaces has been changed in the meantime.")
    revision = _revision(
        caller,
        note,
        proposed_by=change.proposed_by,
        written=change.written,
        reason=change.reason,
        summary=change.summary,
        confirms=change.confirms,
        creates=change.create is not None,
        title=change.title,
        role=change.role or (change.create.role if change.create else ""),
        status=change.status,
        linked=change.linked,
        link_note=change.link if isinstance(change.link, Note) else None,
        link_source=change.link if isinstance(change.link, Source) else None,
    )
    new = [_line(revision, edit) for edit in edits]
    _save(revision, before, before + new)
    Line.objects.bulk_create(new)
    cited = [(line, edit.passages) for line, edit in zip(new, edits, strict=True)]
    _cite(revision, [(None, change.passages), *cited])
    if not caller.automatic and (change.create or edits or change.is_content or change.confirms):
        note.checked_at, note.unseen = revision.created_at, False
    elif change.create:
        note.unseen = True
    if change.confirms:
        note.confirmed_at = revision.created_at
    _settle(note, revision)
    return revision


@transaction.atomic
def revision_undo(caller: Caller, undone: Revision) -> Revision:
    """Leave the note as if that revision had never been made."""
    caller.require(Scope.REVIEW, undone.note.area)
    area_lock(undone.note.area)
    note = Note.objects.get(id=undone.note_id)
    if not standing_revisions(note).filter(id=undone.id).exists():
        raise Conflict("That change is already undone.")
    if undone.creates and note_is_used(note):
        raise Conflict(
            f"“{note.title}” has been changed or linked to since. Undo that first. "
            "If it was done by hand, archive the note instead."
        )
    before = list(landed_lines(note))
    revision = _revision(caller, note, undoes=undone, written=lines.stamp())
    _save(revision, before, [line for line in before if line.revision_id != undone.id])
    _settle(note, revision)
    return revision


def note_is_used(note: Note) -> bool:
    """Whether anything rests on the note's creation."""
    linking = Revision.objects.filter(not_undone(), link_note=note)
    return standing_revisions(note).filter(creates=False).exists() or linking.exists()


def _note_to_change(area: Area, name: str, create: Shape | None) -> Note:
    query = "SELECT * FROM notes_note WHERE area_id = %s AND name = %s"
    note = next(iter(Note.objects.raw(query, [area.id, name])), None)
    if note:
        note.area = area
    if create is None:
        if note is None or note.withdrawn:
            raise Conflict(f"There is no note “{name}” in {area}.")
        return note
    if note and not note.withdrawn:
        raise Conflict(f"There is already a note named “{name}” in {area}.")
    OldName.objects.filter(area=area, name=name).delete()
    note = note or Note(area=area, name=name)
    note.shape = create
    note.save()
    return note


def _revision(caller: Caller, note: Note, **fields: object) -> Revision:
    return Revision(
        note=note,
        number=note.version + 1,
        approved_by=caller.user,
        approved_via=caller.via,
        automatic=caller.automatic,
        **fields,
    )


def _line(revision: Revision, edit: Edit) -> Line:
    return Line(
        key=edit.id,
        note=revision.note,
        revision=revision,
        section=edit.section,
        text=edit.text,
        position=list(edit.position),
        ancestors=sorted(edit.ancestors),
        reworded=edit.reworded,
        moves=edit.moves,
        due=edit.due,
        who=edit.who,
    )


def _save(revision: Revision, before: list[Line], after: list[Line]) -> None:
    showing = {edit.id for edit in lines.visible([line.as_edit() for line in after])}
    was = {line.id for line in before if line.current}
    now = {line.id for line in after if line.key in showing}
    revision.shown, revision.hidden = sorted(now - was), sorted(was - now)
    revision.save(force_insert=True)


def _cite(revision: Revision, cited: list[tuple[Line | None, Sequence[Passage]]]) -> None:
    if not (readings := [each.reading for _, passages in cited for each in passages]):
        return
    query = "SELECT id, source_id FROM sources_reading WHERE id = ANY(%s)"
    sources = dict(sql.rows(query, [readings]))
    Citation.objects.bulk_create(
        Citation(
            revision=revision,
            line=line,
            source_id=sources[passage.reading],
            reading_id=passage.reading,
            start=passage.start,
            end=passage.end,
            page=passage.page,
            text=passage.text,
            secondary=passage.other is not None,
        )
        for line, passages in cited
        for passage in passages
    )


def _settle(note: Note, latest: Revision) -> None:
    """Bring the note's present state in line with its latest revision."""
    if latest.shown or latest.hidden:
        sql.rows(
            "UPDATE notes_line SET current = id = ANY(%s::uuid[]) WHERE id = ANY(%s)",
            [latest.shown, latest.shown + latest.hidden],
        )
    note.version, note.updated_at = latest.number, latest.created_at
    sets_a_field = latest.title or latest.role or latest.status or latest.linked is not None
    if sets_a_field or latest.creates or latest.undoes_id:
        _fields_settle(note)
    else:
        note.automatic += latest.automatic
    note.save()
    note_changed(note)


def _fields_settle(note: Note) -> None:
    """Work them out from the revisions that stand, whichever order those were approved in."""
    note.status, note.withdrawn, note.automatic = Status.ACTIVE, True, 0
    links = {}
    for revision in standing_revisions(note).order_by("-creates", "written"):
        note.withdrawn = False
        note.automatic += revision.automatic
        note.title = revision.title or note.title
        note.role = revision.role or note.role
        note.status = revision.status or note.status
        if revision.linked is not None:
            links[revision.link_note_id, revision.link_source_id] = revision
    note.links.all().delete()
    Link.objects.bulk_create(
        Link(note=note, to_note_id=to_note, to_source_id=to_source, automatic=revision.automatic)
        for (to_note, to_source), revision in links.items()
        if revision.linked
    )


def note_changed(note: Note) -> None:
    _changed([note])


def _changed(notes: list[Note]) -> None:
    if (deferred := _deferred.get()) is not None:
        deferred.update({note.id: note for note in notes})
    elif notes:
        for hook in wiring.AFTER_NOTE_CHANGE:
            hook(notes)


@contextmanager
def hooks_deferred() -> Iterator[None]:
    """Inside a transaction: the hooks run once for all changed notes, at the outermost end."""
    deferred: dict[UUID, Note] = {}
    token = _deferred.set(deferred)
    try:
        yield
    finally:
        _deferred.reset(token)
    _changed(list(deferred.values()))
