"""What a list of changes is made of."""

from dataclasses import dataclass, field
from enum import StrEnum
from uuid import UUID

from brain.common.text import one_line
from brain.notes.diff import word_diff
from brain.notes.models import Citation, Line, Note, Revision
from sources.models import Source

LONGEST = 400  # characters of one text, in a list for a person or a model


class About(StrEnum):
    NOTE = "note"
    TITLE = "title"
    ROLE = "role"
    STATUS = "status"
    LINE = "line"
    DATE = "date"
    ENTRY = "entry"
    CONTRACT = "contract"
    LINK = "link"


class Action(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    MOVED = "moved"
    REMOVED = "removed"
    DONE = "done"


@dataclass
class News:
    """One difference between two versions of a note."""

    about: About
    action: Action
    text: str  # as it is now, or as it was if it is gone
    revision: Revision  # that made the difference, which may be an undo
    before: str = ""
    section: str = ""  # a line's heading
    line: Line | None = None  # that has the text
    target: Note | Source | None = None  # of a link
    evidence: Line | Revision | None = None  # whose citations it has, if not the revision's
    reworded: bool = False  # of a fact that the reviewer edited
    citations: list[Citation] = field(default_factory=list)

    @property
    def undone(self) -> bool:
        return self.revision.undoes_id is not None

    @property
    def is_gone(self) -> bool:
        return self.action in (Action.REMOVED, Action.DONE)

    @property
    def cited_by(self) -> Line | Revision:
        return self.evidence or self.revision

    @property
    def sources(self) -> list[Citation]:
        """The first citation of each source."""
        first: dict[UUID, Citation] = {}
        for citation in self.citations:
            first.setdefault(citation.source_id, citation)
        return list(first.values())

    @property
    def short_text(self) -> str:
        return _shortened(self.text)

    @property
    def short_before(self) -> str:
        return _shortened(self.before)

    @property
    def diff(self) -> list[tuple[str, str]]:
        return word_diff(self.short_before, self.short_text)


def _shortened(text: str) -> str:
    return one_line(text.removeprefix("- "), LONGEST)


@dataclass
class NoteNews:
    note: Note
    news: list[News]
    left_out: int = 0


@dataclass
class Versions:
    """A note at two versions, and the revisions up to the later one that tell them apart."""

    note: Note
    old: int
    new: int
    revisions: dict[UUID, Revision] = field(default_factory=dict)  # in their order
    undos: dict[UUID, Revision] = field(default_factory=dict)  # by what they undo

    def add(self, revision: Revision) -> None:
        self.revisions[revision.id] = revision
        if revision.undoes_id:
            self.undos[revision.undoes_id] = revision

    def stands(self, revision: Revision, version: int) -> bool:
        if revision.undoes_id or revision.number > version:
            return False
        undo = self.undos.get(revision.id)
        return undo is None or undo.number > version

    def standing(self, version: int) -> list[Revision]:
        return [each for each in self.revisions.values() if self.stands(each, version)]

    @property
    def between(self) -> list[Revision]:
        return [each for each in self.revisions.values() if each.number > self.old]

    def cause(self, was: Revision | None, now: Revision | None) -> Revision:
        """Why one revision has given way to another: that one is new, or the first was undone."""
        if now and now.number > self.old:
            return now
        if was and was.id in self.undos:
            return self.undos[was.id]
        return self.between[-1]
