"""Turning the best candidates into hits: loading their items, and cutting their snippets."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from areas.access import Caller
from brain import wiring
from brain.common.sql import rows
from brain.notes.models import Note
from brain.search.models import CARD, Kind
from brain.search.query.ordering import Candidate
from brain.search.query.snippets import snippet_of
from sources.models import Source
from sources.selectors import parents_of


@dataclass(frozen=True)
class Hit:
    kind: str
    item: Any
    score: float
    snippet: str
    section: str  # a heading in a note, or CARD in a source
    parent: Source | None

    @property
    def title(self) -> str:
        return str(self.item if self.kind == Kind.SOURCE else self.item.title or self.item)

    @property
    def own_title(self) -> str:
        return str(self.item.own_title) if self.kind == Kind.SOURCE else self.title


@dataclass(frozen=True)
class _Passage:
    section: str
    text: str
    attached: bool  # its source came inside another


def _notes(ids: list[UUID]) -> Iterable[Note]:
    notes = Note.objects.filter(id__in=ids).select_related("shape")
    return notes.prefetch_related("shape__sections")


def _sources(ids: list[UUID]) -> Iterable[Source]:
    return Source.objects.raw("SELECT * FROM sources_source WHERE id = ANY(%s)", [ids])


LOADERS: dict[str, Callable[[list[UUID]], Iterable[Any]]] = {
    Kind.NOTE: _notes,
    Kind.SOURCE: _sources,
    **wiring.SEARCH_LOADERS,
}


def hits_of(caller: Caller, candidates: list[Candidate], query: str) -> list[Hit]:
    """What has just been changed, or moved out of the caller's sight, is left out."""
    passages = _passages([each.chunk for each in candidates])
    candidates = [each for each in candidates if each.chunk in passages]
    items = _items(caller, candidates)
    attached = [each.item for each in candidates if passages[each.chunk].attached]
    parents = parents_of(attached) if attached else {}

    hits = []
    for candidate in candidates:
        if candidate.item not in items:
            continue
        item = items[candidate.item]
        passage = passages[candidate.chunk]
        heading = ""
        if isinstance(item, Note):
            heading = str(item.shape.section(passage.section) or "")
        elif passage.section == CARD:
            heading = CARD
        snippet = snippet_of(passage.text, query)
        parent = parents.get(candidate.item)
        hits.append(Hit(candidate.kind, item, candidate.score, snippet, heading, parent))
    return hits


def _passages(chunks: list[int]) -> dict[int, _Passage]:
    found = rows(
        "SELECT id, section, text, EXISTS (SELECT FROM sources_attachment "
        "WHERE child_id = source_id AND NOT separate) FROM search_chunk WHERE id = ANY(%s)",
        [chunks],
    )
    return {chunk: _Passage(*fields) for chunk, *fields in found}


def _items(caller: Caller, candidates: list[Candidate]) -> dict[UUID, Any]:
    ids_by_kind = defaultdict(list)
    for candidate in candidates:
        ids_by_kind[candidate.kind].append(candidate.item)
    areas = {area.id: area for area in caller.areas}
    items = {}
    for kind, ids in ids_by_kind.items():
        for item in LOADERS[kind](ids):
            if item.area_id in areas:
                item.area = areas[item.area_id]  # which spares a query for each
                items[item.id] = item
    return items
