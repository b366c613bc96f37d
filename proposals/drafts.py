"""Notes as they would be with some operations applied. Nothing here is stored."""

import datetime
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from django.db.models import Q

from areas.models import Area, Shape, Status
from brain.ledger.book import Book
from brain.ledger.selectors import book_of
from brain.notes import lines
from brain.notes.lines import Edit
from brain.notes.models import Note
from brain.notes.selectors import landed_lines
from proposals.models import FACT_KINDS, Extractor, Kind, Operation, OperationStatus


@dataclass
class Draft:
    name: str
    title: str
    shape: Shape
    note: Note | None = None  # None while its creation is pending
    status: str = Status.ACTIVE
    edits: list[Edit] = field(default_factory=list)
    links: set[str] = field(default_factory=set)
    pending: set[UUID] = field(default_factory=set)  # the lines that are not approved

    def visible(self, section: str | None = None) -> list[Edit]:
        return lines.visible(self.edits, section)


class Drafts:
    """The notes of one area, each loaded when it is first asked for."""

    def __init__(self, area: Area, operations: list[Operation]) -> None:
        self.area = area
        self.shapes = {shape.name: shape for shape in area.shapes.prefetch_related("sections")}
        self._operations = operations
        self._loaded: dict[str, Draft | None] = {}
        self._books: dict[tuple[UUID, ...], Book] = {}
        self._accepted: dict[str, list[Operation]] = {}

    @classmethod
    def for_review(cls, area: Area) -> "Drafts":
        """Approved text only. A pending note is there, empty, as accepting a change creates it."""
        creations = Operation.objects.filter(
            area=area, status=OperationStatus.PENDING, kind=Kind.CREATE_NOTE
        )
        return cls(area, list(creations))

    @classmethod
    def for_extractor(cls, area: Area, extractor: str) -> "Drafts":
        """As if all that is pending were accepted.

        Models do not see the rules' pending operations, which their own are about to replace.
        """
        pending = Operation.objects.filter(area=area, status=OperationStatus.PENDING)
        if extractor != Extractor.RULES:
            pending = pending.exclude(proposal__extractor=Extractor.RULES)
        return cls(area, list(pending))

    def get(self, name: str) -> Draft | None:
        if name not in self._loaded:
            self._loaded[name] = self._approved(name)
            own = (each for each in self._operations if each.note == name)
            # Its creation goes first: a change may have been moved here from an older note.
            for operation in sorted(own, key=lambda each: each.kind != Kind.CREATE_NOTE):
                self._apply(operation)
        return self._loaded[name]

    def add(self, operation: Operation) -> None:
        self.get(operation.note)
        self._operations.append(operation)
        self._apply(operation)

    @cached_property
    def approved(self) -> Book:
        return book_of(self.area)

    def book(self, *extra: Operation) -> Book:
        """The ledger with these drafts' operations applied, and the extra ones."""
        operations = dict.fromkeys((*self._operations, *extra))
        facts = [o.content.fact for o in operations if o.kind in FACT_KINDS]
        if not facts:
            return self.approved
        if (key := tuple(f.id for f in facts if f)) not in self._books:
            pending = [fact for fact in facts if fact]
            self._books[key] = Book([*self.approved.facts, *pending], self.approved.aliases)
        return self._books[key]

    def outlines(self) -> list[Draft]:
        """Every note, approved or pending. Of the approved ones only the heads are loaded."""
        notes = self.area.notes.filter(withdrawn=False).select_related("shape").order_by("title")
        return [
            Draft(note.name, note.title, self.shapes[note.shape.name], note, note.status)
            for note in notes
        ] + self.proposed()

    def dated(self, name: str) -> list[Operation]:
        """A note's accepted operations and these drafts', from sources with a known date."""
        if name not in self._accepted:
            accepted = Operation.objects.filter(area=self.area, note=name, status="accepted")
            self._accepted[name] = list(accepted.exclude(kind__in=FACT_KINDS))
        own = (each for each in self._operations if each.note == name)
        return [each for each in (*self._accepted[name], *own) if each.change.get("said_on")]

    def line_dates(self, name: str) -> dict[UUID, datetime.date]:
        return {
            UUID(edit["id"]): datetime.date.fromisoformat(each.change["said_on"])
            for each in self.dated(name)
            for edit in each.change["edits"]
        }

    def proposed(self) -> list[Draft]:
        created = (each.note for each in self._operations if each.kind == Kind.CREATE_NOTE)
        return [d for name in dict.fromkeys(created) if (d := self.get(name)) and not d.note]

    def _approved(self, name: str) -> Draft | None:
        note = self.area.notes.filter(name=name, withdrawn=False).select_related("shape").first()
        if note is None:
            return None
        links = note.links.filter(Q(to_note__area=self.area) | Q(to_source__area=self.area))
        return Draft(
            name=name,
            title=note.title,
            shape=self.shapes[note.shape.name],
            note=note,
            status=note.status,
            edits=[line.as_edit() for line in landed_lines(note)],
            links={str(n or s) for n, s in links.values_list("to_note__name", "to_source")},
        )

    def _apply(self, operation: Operation) -> None:
        draft, content = self._loaded[operation.note], operation.content
        if draft is None:
            if operation.kind == Kind.CREATE_NOTE and content.type in self.shapes:
                shape = self.shapes[content.type]
                self._loaded[operation.note] = Draft(operation.note, content.title, shape)
            return
        draft.edits += [lines.completed(edit, draft.edits) for edit in content.edits]
        draft.pending |= {edit.id for edit in content.edits}
        draft.status = content.status or draft.status
        if operation.kind == Kind.ADD_LINK:
            draft.links.add(operation.target)
        elif operation.kind == Kind.REMOVE_LINK:
            draft.links.discard(operation.target)
