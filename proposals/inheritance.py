"""What other sources' changes took from a refiled one: a note, a work or a date's subject.

They keep it, but not under words that only the refiled source had.
"""

import re
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from areas.models import Area
from brain.common.text import fold, one_line
from brain.notes.selectors import note_name
from proposals.bundle import Bundle
from proposals.content import Content, FactContent
from proposals.models import Operation, OperationStatus
from proposals.operations.family import Amendment
from proposals.selectors import dependents_of, pending_in
from sources.models import Source
from sources.readers.letters import PREFIXES

RATIONALE = "Other changes need this note. The source that it rested on has left the area."
NAMING = ("work", "subject", "after")  # by these, facts of several sources belong together
MAX_TITLE = 70  # leaves room in a note's name for a number


def inheritance_settle(
    area: Area, dropped: Sequence[Operation], origin: Source | None = None
) -> None:
    """`dropped` were pending in the area until their sources, or the `origin` they cite, left."""
    for operation in dropped:
        left = origin or operation.source
        if heirs := dependents_of(operation):
            _note_pass_on(operation, left, heirs)
        for field in NAMING:
            if name := getattr(operation.fact, field, ""):
                _name_pass_on(area, left, field, name)


def _note_pass_on(creation: Operation, origin: Source, heirs: list[Operation]) -> None:
    """The first source that needs the note now proposes it."""
    area, heir = creation.area, heirs[0]
    name, title = creation.note, creation.content.text
    if _gives_away(f"{name} {title}", origin, heirs):
        title = _title_of(heir.source)
        name = _free_name(area, title)
        staying = Operation.objects.filter(area=area, source__area=area)
        staying.filter(note=creation.note).update(note=name)
        staying.filter(link_to=creation.note).update(link_to=name)
        # The rules name works and dates after the note.
        _reword(pending_in(area).filter(note=name), creation.content.text, title)
    content = creation.family.amended(creation.content, Amendment(title=title))
    evidence = Content(
        passages=tuple(heir.content.all_passages())[:1],
        others=heir.content.others,
        said_on=heir.content.said_on,
    )
    Operation.objects.create(
        proposal=heir.proposal,
        source=heir.source,
        area=area,
        written=creation.written,
        kind=creation.kind,
        note=name,
        change=replace(content, **vars(evidence)).stored(),
        rationale=RATIONALE,
    )


def _name_pass_on(area: Area, origin: Source, field: str, name: str) -> None:
    """A rival quote is filed under the first one's work, and a new date under the old subject."""
    heirs = list(pending_in(area).filter(**{f"change__fact__{field}": name}))
    approved = area.notes.filter(**{f"revisions__record__{field}": name})
    if heirs and not approved.exists() and _gives_away(name, origin, heirs):
        _reword(heirs, name, _title_of(heirs[0].source))


def _reword(heirs: Iterable[Operation], old: str, new: str) -> None:
    borrowed = re.compile(rf"(?<!\w){re.escape(old)}(?!\w)", re.IGNORECASE)
    for heir in heirs:
        content = heir.content
        if not isinstance(content, FactContent):
            continue
        names: dict[str, Any] = {}
        for field in NAMING:
            name = getattr(content.fact, field, "")
            if borrowed.search(name):
                names[field] = new.join(borrowed.split(name))
        if not names:
            continue
        # What was proposed is never edited, so a new operation takes its place. The old one is
        # left without a note, and such a one is listed nowhere.
        Operation.objects.filter(id=heir.id).update(status=OperationStatus.SUPERSEDED, note="")
        heir.id = uuid.uuid4()
        heir.change = replace(content, fact=replace(content.fact, **names)).stored()
        heir.rationale = new.join(borrowed.split(heir.rationale))
        heir.save(force_insert=True)


def _gives_away(name: str, origin: Source, heirs: list[Operation]) -> bool:
    """Whether it has a word of its origin that none of the heirs' sources has."""
    borrowed = _words(name) & _words_of([origin])
    return bool(borrowed - _words_of({heir.source for heir in heirs}))


def _words_of(sources: Iterable[Source]) -> set[str]:
    words: set[str] = set()
    for source in sources:
        bundle = Bundle(source)
        for member in bundle.members:
            words |= _words(f"{member.title} {member.filename} {member.sender}")
        for text in bundle.texts:
            words |= _words(text)
    return words


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))


def _title_of(source: Source) -> str:
    title = one_line(PREFIXES.sub("", source.own_title), MAX_TITLE)
    return title if note_name(title) else "Untitled"


def _free_name(area: Area, title: str) -> str:
    name, number = note_name(title), 1
    proposed = pending_in(area)
    while area.notes.filter(name=name).exists() or proposed.filter(note=name).exists():
        number += 1
        name = note_name(f"{title} {number}")
    return name
