"""Search: meaning and keywords in one score.

Scores are added rather than ranks fused. Under rank fusion a weak keyword hit in the query's
language beats the right document in another.
"""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet
from pgvector import HalfVector
from pgvector.django import CosineDistance

from areas.access import Caller
from areas.errors import Invalid
from areas.models import Status
from areas.text import one_line
from brain.notes.models import Note
from brain.search import keywords
from brain.search.embedding import embed
from brain.search.indexing import unembedded
from brain.search.model_files import ModelUnavailable
from brain.search.models import Chunk, Embedding
from sources.models import Source
from sources.selectors import parents_of

KINDS = ("note", "source")
KEYWORD_WEIGHT = 0.8
NOTE_BONUS = 0.1  # approved text goes before the raw source that says the same
ARCHIVE_PENALTY = 0.15
CANDIDATES = 100


@dataclass(frozen=True)
class Hit:
    item: Note | Source
    score: float
    snippet: str
    section: str  # a heading, in a note
    parent: Source | None

    @property
    def kind(self) -> str:
        return "note" if isinstance(self.item, Note) else "source"

    @property
    def title(self) -> str:
        return self.item.title or str(self.item)


@dataclass(frozen=True)
class Results:
    hits: list[Hit]
    keyword_only: bool
    notice: str  # what was lacking in this search, if anything


def search(
    caller: Caller, query: str, *, area: str = "", kind: str = "", limit: int = 10
) -> Results:
    if not (query := one_line(query, 2000)):
        raise Invalid("The query is empty. Give a question or a few words.")
    chunks = Chunk.objects.filter(area__in=caller.areas_named(area))
    if kind:
        chunks = chunks.filter(note__isnull=kind != "note")
    wanted = max(CANDIDATES, 5 * limit)
    covered, terms = keywords.coverage(chunks, query)
    ids: set[int] = set()
    if terms:
        matching = chunks.filter(terms=reduce(operator.or_, terms)).annotate(covered=covered)
        ids |= set(
            matching.order_by("-covered", "note", "id").values_list("id", flat=True)[:wanted]
        )
    try:
        cosines, keyword_only = _cosines(chunks, query, ids, wanted), False
        notice = backlog_notice(chunks)
    except ModelUnavailable as error:
        cosines, keyword_only, notice = {}, True, f"Keyword search only: {error}."
    candidates = (
        Chunk.objects.filter(id__in=ids | set(cosines))
        .annotate(covered=covered)
        .select_related("note__area", "note__shape", "source__area")
        .prefetch_related("note__shape__sections")
        .defer("terms")
    )
    scored = [
        (_score(chunk, chunk.covered, cosines.get(chunk.id, 0)), chunk) for chunk in candidates
    ]
    return Results(_best_per_item(scored, limit), keyword_only, notice)


def backlog_notice(chunks: QuerySet[Chunk]) -> str:
    if count := (unembedded() & chunks).count():
        return f"Still indexing: {count} of the passages can only be found by keyword for now."
    return ""


def _cosines(chunks: QuerySet[Chunk], query: str, also: set[int], wanted: int) -> dict[int, float]:
    """For the nearest chunks, and for those that the keywords found."""
    distance = CosineDistance("vector", HalfVector(embed([query])[0]))
    rows = Embedding.objects.filter(model=settings.EMBEDDING_MODEL, chunk__in=chunks)
    pairs = rows.annotate(distance=distance).values_list("chunk", "distance")
    found = [*pairs.order_by("distance")[:wanted], *pairs.filter(chunk__in=also)]
    return {chunk: 1 - far for chunk, far in found}


def _item(chunk: Chunk) -> Note | Source:
    item = chunk.note or chunk.source
    assert item
    return item


def _score(chunk: Chunk, covered: float, cosine: float) -> float:
    score = cosine + KEYWORD_WEIGHT * covered**2
    if chunk.note:
        score += NOTE_BONUS
    return score - (ARCHIVE_PENALTY if _item(chunk).status == Status.ARCHIVED else 0)


def _best_per_item(scored: Iterable[tuple[float, Chunk]], limit: int) -> list[Hit]:
    best: dict[UUID, tuple[float, Chunk]] = {}
    for score, chunk in sorted(scored, key=lambda pair: (-pair[0], pair[1].id)):
        best.setdefault(_item(chunk).id, (score, chunk))
    top = list(best.values())[:limit]
    parents = parents_of(chunk.source_id for _, chunk in top if chunk.source_id)
    return [
        Hit(
            item=_item(chunk),
            score=score,
            snippet=one_line(chunk.text, 500),
            section=str(chunk.note.shape.section(chunk.section) or "") if chunk.note else "",
            parent=parents.get(_item(chunk).id),
        )
        for score, chunk in top
    ]
