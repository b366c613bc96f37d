"""Turning the best candidates into hits: loading their items, and cutting their snippets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from areas.access import Caller
from brain import wiring
from brain.notes.models import Note
from brain.search.models import CARD, Kind, without_headers
from brain.search.query.answering import Answering, lines_answering
from brain.search.query.ordering import Candidate
from brain.search.query.replaced import Replaced, replacements
from brain.search.query.snippets import Matcher
from sources.models import Source
from sources.selectors import parents_of

AS_WELL_AS_ITS_CARD = 0.75  # a passage that matches this well is shown in place of the card


@dataclass(frozen=True)
class Hit:
    kind: str
    item: Any
    score: float
    snippet: str
    section: str  # a heading in a note, or CARD in a source
    parent: Source | None
    matcher: Matcher
    passage: str = ""  # of a source's own text
    lines: Sequence[Answering] = ()  # of a note
    replaced: Sequence[Replaced] = ()  # of a source

    @cached_property
    def row(self) -> str:
        """The words at which a source opens."""
        return self.passage and self.matcher.best_row(self.passage)

    @property
    def url(self) -> str:
        """It opens at the match."""
        if self.lines:
            return self.lines[0].url
        found = f"?{urlencode({'find': self.row})}#passage" if self.row else ""
        return f"{self.item.get_absolute_url()}{found}"

    @property
    def title(self) -> str:
        return str(self.item if self.kind == Kind.SOURCE else self.item.title or self.item)

    @property
    def own_title(self) -> str:
        return str(self.item.own_title) if self.kind == Kind.SOURCE else self.title


def _notes(ids: list[UUID]) -> Iterable[Note]:
    notes = Note.objects.filter(id__in=ids).select_related("shape")
    return notes.prefetch_related("shape__sections")


def _sources(ids: list[UUID]) -> Iterable[Source]:
    return Source.objects.raw(
        "SELECT *, EXISTS (SELECT FROM sources_attachment WHERE child_id = source.id "
        "AND NOT separate) AS is_attached, "
        "EXISTS (SELECT FROM notes_citation WHERE source_id = source.id) AS is_cited "
        "FROM sources_source source WHERE id = ANY(%s)",
        [ids],
    )


LOADERS: dict[str, Callable[[list[UUID]], Iterable[Any]]] = {
    Kind.NOTE: _notes,
    Kind.SOURCE: _sources,
    **wiring.SEARCH_LOADERS,
}


def hits_of(caller: Caller, candidates: list[Candidate], matcher: Matcher) -> list[Hit]:
    """What has just been moved out of the caller's sight is left out."""
    items = _items(caller, candidates)
    candidates = [each for each in candidates if each.item in items]
    passages = {each.item: _shown(each) for each in candidates if each.kind == Kind.SOURCE}
    attached = [key for key in passages if items[key].is_attached]
    parents = parents_of(attached) if attached else {}
    cited = {key: chunk.text for key, chunk in passages.items() if items[key].is_cited}
    replaced = replacements(caller, cited)
    notes = {items[each.item]: each for each in candidates if each.kind == Kind.NOTE}
    answering = lines_answering(caller, notes, matcher)

    hits = []
    for candidate in candidates:
        key, item = candidate.item, items[candidate.item]
        chunk = passages.get(key, candidate)
        hit = Hit(chunk.kind, item, candidate.score, _snippet(chunk, matcher), "", None, matcher)
        if isinstance(item, Note):
            heading = str(item.shape.section(chunk.section) or "")
            lines = [replace(each, text=matcher.snippet(each.text)) for each in answering[key]]
            hit = replace(hit, section=heading, lines=lines)
        elif isinstance(item, Source):
            hit = replace(hit, parent=parents.get(key), replaced=replaced[key])
            if chunk.section == CARD:
                hit = replace(hit, section=CARD)
            else:
                hit = replace(hit, passage=chunk.text)
        hits.append(hit)
    return hits


def _snippet(chunk: Candidate, matcher: Matcher) -> str:
    """A mail's addresses and date stand above its hit already, so they show only if they match."""
    rows = chunk.text.split("\n")
    if chunk.kind == Kind.SOURCE:
        rows = [row for row in rows if without_headers(row) or matcher.score(row)] or rows
    return matcher.snippet("\n".join(rows))


def _shown(best: Candidate) -> Candidate:
    """A card only describes, so the source's own words go first where they match too."""
    if best.section != CARD or not best.others:
        return best
    passage = max(best.others, key=lambda each: each.akin)
    return passage if passage.akin and passage.akin >= AS_WELL_AS_ITS_CARD * best.akin else best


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
