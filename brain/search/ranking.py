"""Search: meaning and keywords in one score.

Scores are added rather than ranks fused. Under rank fusion a weak keyword hit in the query's
language beats the right document in another.
"""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db.models import QuerySet, prefetch_related_objects
from pgvector import HalfVector
from pgvector.django import CosineDistance

from areas.access import Caller
from areas.errors import Invalid
from areas.models import Status
from areas.text import one_line
from brain.notes.models import Note
from brain.search import keywords
from brain.search.embedding import embed
from brain.search.filters import Filters
from brain.search.indexing import unembedded
from brain.search.model_files import ModelUnavailable
from brain.search.models import Chunk, Embedding
from brain.search.ordering import Candidate, by_score, notes_before_their_sources, threads_thinned
from brain.search.reranking import rerank
from sources.models import Source
from sources.selectors import parents_of

KEYWORD_WEIGHT = 0.8
NOTE_BONUS = 0.1  # approved text goes before the raw source that says the same
ARCHIVE_PENALTY = 0.15
CANDIDATES = 100
RERANKED, RERANK_WEIGHT, CLEAR_LEAD = 10, 0.05, 0.15
STRONG_LOGIT, STRONG_COVERAGE, STRONG_COSINE = -2.5, 0.5, 0.45
NO_PHRASE = "No passage has that exact phrase, so these are the nearest."
WEAK = "These matches are weak: the brain may hold nothing about this."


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
    weak: bool
    reranked: bool


def search(caller: Caller, query: str, *, limit: int = 10, **filters: Any) -> Results:
    """`filters` are the fields of `Filters`."""
    if not (query := one_line(query, 2000)):
        raise Invalid("The query is empty. Give a question or a few words.")
    scope = Filters(**filters).chunks(caller)
    chunks, has_phrase = keywords.with_phrases(scope, query)
    notices = []
    if (
        has_phrase and not chunks.exists()
    ):  # a question may quote what a text says in its own language
        chunks, has_phrase, notices = scope, False, [NO_PHRASE]
    wanted = max(CANDIDATES, 5 * limit)
    covered, matching = keywords.coverage(scope, query)
    ids: set[int] = set()
    if matching:
        ranked = (
            chunks.filter(terms=matching)
            .annotate(covered=covered)
            .order_by("-covered", "note", "id")
        )
        ids |= set(ranked.values_list("id", flat=True)[:wanted])
    try:
        cosines, keyword_only = _cosines(chunks, query, ids, wanted), False
        notices.append(backlog_notice(scope))
    except ModelUnavailable as error:
        cosines, keyword_only = {}, True
        notices.append(f"Keyword search only: {error}.")
    found = Chunk.objects.filter(id__in=ids | set(cosines)).annotate(covered=covered)
    candidates = threads_thinned(_best_per_item(found, cosines))
    if not keyword_only:
        notices.append(_rerank(query, candidates))
    candidates = notes_before_their_sources(by_score(candidates))
    weak = bool(candidates) and not has_phrase and not any(map(_is_strong, candidates[:RERANKED]))
    reranked = any(each.logit is not None for each in candidates)
    notice = " ".join(filter(None, notices))
    return Results(_hits(candidates[:limit]), keyword_only, notice, weak, reranked)


def _rerank(query: str, candidates: list[Candidate]) -> str:
    """Only where it can change the answer. Returns a notice if the model is lacking."""
    top = candidates[:RERANKED]
    if (
        len(top) < 2
        or top[0].score - top[1].score >= CLEAR_LEAD
        or settings.RERANKER_MODEL.lower() == "none"
    ):
        return ""
    try:
        logits = rerank(query, [each.chunk.for_models for each in top])
    except ModelUnavailable as error:
        return f"Ranked without the reranker: {error}."
    for each, logit in zip(top, logits, strict=True):
        # Counted from the lowest, so that none falls below those that were not looked at.
        each.score, each.logit = each.score + RERANK_WEIGHT * (logit - min(logits)), logit
    return ""


def _is_strong(candidate: Candidate) -> bool:
    answers = candidate.logit is not None and candidate.logit > STRONG_LOGIT
    return answers or candidate.covered > STRONG_COVERAGE or candidate.cosine > STRONG_COSINE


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


def _best_per_item(chunks: QuerySet[Any], cosines: dict[int, float]) -> list[Candidate]:
    candidates = []
    for chunk in chunks.select_related("note__area", "note__shape", "source__area").defer("terms"):
        cosine = cosines.get(chunk.id, 0)
        each = Candidate(chunk, cosine + KEYWORD_WEIGHT * chunk.covered**2, cosine, chunk.covered)
        each.score += NOTE_BONUS * bool(chunk.note) - ARCHIVE_PENALTY * (
            each.item.status == Status.ARCHIVED
        )
        candidates.append(each)
    best: dict[UUID, Candidate] = {}
    for each in by_score(candidates):
        best.setdefault(each.item.id, each)
    return list(best.values())


def _hits(candidates: list[Candidate]) -> list[Hit]:
    chunks = [each.chunk for each in candidates]
    parents = parents_of(chunk.source_id for chunk in chunks if chunk.source_id)
    prefetch_related_objects([chunk.note.shape for chunk in chunks if chunk.note], "sections")
    return [
        Hit(
            item=each.item,
            score=each.score,
            snippet=one_line(chunk.text, 500),
            section=str(chunk.note.shape.section(chunk.section) or "") if chunk.note else "",
            parent=parents.get(each.item.id),
        )
        for each, chunk in zip(candidates, chunks, strict=True)
    ]
