"""What accepting an operation would do to the approved notes, right now."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache

from areas.models import Area
from areas.text import as_uuid
from brain.notes import lines
from brain.notes.diff import word_diff
from brain.notes.lines import Edit
from brain.notes.selectors import standing_revisions
from proposals import checks
from proposals.drafts import Draft, Drafts
from proposals.echoes import echoes
from proposals.entry_preview import EntryPreview, Outlook
from proposals.models import Content, Kind, Operation, Value
from proposals.selectors import pending_in
from sources.passages import highlighted


@dataclass(frozen=True)
class LinePreview:
    edit: Edit
    before: list[Edit]  # the approved lines that it takes out of view
    rivals: list[Edit]
    remark: str = ""
    values: tuple[Value, ...] = ()

    @property
    def diff(self) -> list[tuple[str, str]]:
        gone = [line.text for line in (*self.before, *self.rivals) if line.text]
        return word_diff("\n".join(gone), self.edit.text)

    @property
    def pieces(self) -> list[tuple[str, list[tuple[str, str]]]]:
        """The diff, with each piece cut at the values in it: "value", or "value doubt"."""
        spans = [
            (v.start, v.start + len(v.text), "value doubt" if v.doubt else "value")
            for v in self.values
        ]
        pieces, at = [], 0
        for mark, text in self.diff:
            inside = [(max(a - at, 0), max(b - at, 0), name) for a, b, name in spans]
            pieces.append((mark, highlighted(text, inside if mark != "del" else [])))
            at += len(text) * (mark != "del")
        return pieces


@dataclass
class Preview:
    operation: Operation
    content: Content
    draft: Draft | None
    heading: str
    target: str
    lines: list[LinePreview] = field(default_factory=list)
    unchanged: list[Edit] = field(default_factory=list)
    obstacle: str = ""
    flags: list[str] = field(default_factory=list)
    seen: str = ""
    values: list[Value] = field(default_factory=list)
    entry: EntryPreview | None = None

    @property
    def note_title(self) -> str:
        return self.draft.title if self.draft else self.content.title or self.operation.note

    @property
    def rivals(self) -> list[Edit]:
        return list(dict.fromkeys(rival for line in self.lines for rival in line.rivals))


def previews(operations: Iterable[Operation]) -> list[Preview]:
    drafts, backlog = cache(Drafts.for_review), cache(_backlog)
    outlook = cache(lambda area: Outlook(drafts(area)))
    found = []
    for each in operations:
        texts = backlog(each.area, each.note) if each.pending and each.section else ({}, {})
        found.append(preview := _preview(drafts(each.area), each, *texts))
        if preview.content.fact:
            preview.entry = outlook(each.area).preview(each, preview.values)
            preview.flags = list(dict.fromkeys(preview.flags + preview.entry.warnings))
    return found


def seen_digest(drafts: Drafts, operation: Operation) -> str:
    """Changes when accepting would land elsewhere, or take other lines out of view."""
    draft = drafts.get(operation.note)
    effect: list[object] = [operation.note, operation.section, operation.target]
    landed = draft.edits if draft else []
    for edit in (lines.completed(each, landed) for each in operation.content.edits):
        gone = (*lines.displaced(edit, landed), *lines.rivals(edit, landed))
        effect += [lines.overtaken(edit, landed), [(line.id, line.text) for line in gone]]
    return hashlib.sha256(repr(effect).encode()).hexdigest()[:16]


def _backlog(area: Area, note: str) -> tuple[dict[str, str], dict[str, str]]:
    """The wording of a note's pending lines and of its declined ones, by id."""
    waiting = pending_in(area).filter(note=note)
    pending = {str(edit.id): edit.text for each in waiting for edit in each.content.edits}
    decided = Operation.objects.filter(area=area, note=note).exclude(declined={})
    return pending, {
        k: v for each in decided.values_list("declined", flat=True) for k, v in each.items()
    }


def _declined_ancestors(operation: Operation, content: Content) -> dict[str, str]:
    """For an operation that was moved: what it was built on stayed behind in the other note."""
    keys = [str(key) for edit in content.edits for key in edit.ancestors]
    if not keys:
        return {}
    found = Operation.objects.filter(area=operation.area, declined__has_any_keys=keys)
    rows = found.exclude(note=operation.note).values_list("declined", flat=True)
    return {key: row[key] for row in rows for key in keys if key in row}


def _preview(
    drafts: Drafts, operation: Operation, pending: dict[str, str], declined: dict[str, str]
) -> Preview:
    draft, content = drafts.get(operation.note), operation.content
    section = draft.shape.section(operation.section) if draft else None
    heading = section.heading if section else operation.section
    preview = Preview(operation, content, draft, heading, _target(drafts, operation.target))
    preview.flags = list(operation.flags)
    landed = draft.edits if draft and operation.pending else []
    preview.lines = [_line(lines.completed(e, landed), landed, pending) for e in content.edits]
    doubted = checks.doubts(drafts, operation) if operation.pending else []
    preview.values = [v if v in doubted else replace(v, doubt="") for v in content.values]
    preview.lines = [
        replace(line, values=tuple(v for v in preview.values if v.where == str(line.edit.id)))
        for line in preview.lines
    ]
    if not operation.pending:
        return preview
    preview.seen = seen_digest(drafts, operation)
    preview.obstacle = checks.obstacle(drafts, operation)
    if draft and not preview.obstacle:
        preview.flags += checks.faults(drafts, operation) + _outdated(draft, operation)
        declined = declined | _declined_ancestors(operation, content)
        approved = "\n".join([draft.title, *(line.text for line in draft.visible())])
        if again := [
            part for line in preview.lines for part in echoes(line.edit, declined, approved)
        ]:
            preview.flags.append(
                f"Repeats what you turned down: {', '.join(dict.fromkeys(again))}."
            )
        gone = {old.id for line in preview.lines for old in (*line.before, *line.rivals)}
        preview.unchanged = [e for e in draft.visible(operation.section) if e.id not in gone]
    return preview


def _line(edit: Edit, landed: list[Edit], pending: dict[str, str]) -> LinePreview:
    waiting = [text for key, text in pending.items() if as_uuid(key) in edit.ancestors and text]
    before, rivals = lines.displaced(edit, landed), lines.rivals(edit, landed)
    remark = ""
    if lines.overtaken(edit, landed):
        remark = "A later change that you accepted replaces this line, so it will not show."
    elif waiting:
        verb = "Replaces" if edit.text else "Removes"
        remark = f"{verb} a line that is still waiting for review: {waiting[-1]}"
    elif not edit.text and not before and not rivals:
        remark = "Removes a line that is not in the note."
    return LinePreview(edit, before, rivals, remark)


def _outdated(draft: Draft, operation: Operation) -> list[str]:
    """Of two changes to a status or a link, the one written last stands."""
    if draft.note is None or not (operation.target or operation.kind == Kind.SET_STATUS):
        return []
    later = standing_revisions(draft.note).filter(written__gt=operation.written)
    if operation.kind == Kind.SET_STATUS:
        later = later.exclude(status="")
    elif source_id := as_uuid(operation.target):
        later = later.filter(link_source=source_id)
    else:
        later = later.filter(link_note__name=operation.target, link_note__area=operation.area)
    return ["Changes nothing: a later change has settled this."] if later.exists() else []


def _target(drafts: Drafts, target: str) -> str:
    if source_id := as_uuid(target):
        return str(drafts.area.sources.filter(id=source_id).first() or target)
    draft = drafts.get(target) if target else None
    return draft.title if draft else target
