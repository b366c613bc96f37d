"""Finding earlier messages and conversations, with the brain's own search."""

import math
import time
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet
from django.utils import timezone

from areas.access import Caller
from brain.common.errors import Invalid
from brain.common.sql import rows
from brain.common.text import one_line
from brain.journal import conversations, indexing
from brain.journal.conversations import Reply, as_message, tokens_of
from brain.journal.entries import entries_of, from_millis, journal_area, threads_of
from brain.journal.models import JournalEntry, Thread
from brain.search.index.spaces import spaces_live
from brain.search.models import Embedding, Kind
from brain.search.query.filters import Filters
from brain.search.query.gathering import gather
from brain.search.query.selection import selection_of

WEIGHTS = {"semantic": 1.0, "temporal": 0.5, "graph": 0.3}
TWINS = 0.85  # the similarity from which two messages say the same
UNRELATED = 0.5  # the score of a similarity of 0


@dataclass(frozen=True)
class Among:
    """Which messages to look at."""

    conversation: str = ""
    outside: str = ""  # a conversation to leave out
    session: str = ""
    roles: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    phase: str = ""
    confidence: float | None = None
    start: float | None = None
    end: float | None = None

    def messages(self, caller: Caller) -> QuerySet[JournalEntry]:
        asked = {
            "thread__name": self.conversation or None,
            "data__sessionId": self.session or None,
            "label__in": self.roles or None,
            "tags__overlap": self.tags or None,
            "data__problemSolvingPhase": self.phase or None,
            "data__confidence__gte": self.confidence or None,
            "created_at__gte": None if self.start is None else from_millis(self.start),
            "created_at__lte": None if self.end is None else from_millis(self.end),
        }
        found = entries_of(caller, JournalEntry.Kind.MESSAGE)
        found = found.exclude(thread__name=self.outside) if self.outside else found
        return found.filter(**{name: value for name, value in asked.items() if value is not None})


@dataclass(frozen=True)
class Match:
    entry: JournalEntry
    chunk: int
    score: float


def _score(similarity: float) -> float:
    """From 0.5 to 1, like Brainy's. A question and a message about the same thing are only some
    0.3 alike, and the curve puts that at the default threshold of 0.7."""
    return float(UNRELATED + min(max(similarity, 0), 1) ** 0.75 / 2)


def _matches(caller: Caller, query: str, among: Among, count: int) -> tuple[list[Match], Reply]:
    """The best first, and a notice if the search was lacking."""
    conversations.required(query=query)
    waiting, messages = indexing.catch_up(caller), among.messages(caller)
    selection = selection_of(caller, Filters(area=journal_area(caller).name, kind=Kind.JOURNAL))
    found = gather(
        selection.narrowed(selection.chunks.filter(entry__in=messages)),
        one_line(query, 2000),
        count,
    )
    best: dict[Any, tuple[float, int]] = {}
    for each in found.chunks:
        best[each.item] = max(best.get(each.item, (-1, 0)), (each.score, each.chunk))
    ids = sorted(best, key=best.__getitem__, reverse=True)[:count]
    loaded = JournalEntry.objects.select_related("thread").in_bulk(ids)
    matches = [Match(loaded[id], best[id][1], _score(best[id][0])) for id in ids if id in loaded]
    notice = " ".join(filter(None, [waiting, *found.notices]))
    return matches, {"notice": notice} if notice else {}


def messages_search(caller: Caller, query: str, among: Among, limit: int) -> Reply:
    matches, notice = _matches(caller, query, among, limit)
    results = [
        {
            "message": as_message(each.entry, each.entry.thread.name),
            "score": each.score,
            "conversationId": each.entry.thread.name,
            "snippet": text if len(text := each.entry.content) <= 150 else f"{text[:147]}...",
        }
        for each in matches
    ]
    return {"results": results, "count": len(results), **notice}


def context_for(
    caller: Caller,
    query: str,
    among: Among,
    *,
    limit: int = 10,
    budget: int = 50_000,
    threshold: float = 0.7,
    weights: dict[str, float] = WEIGHTS,
    thinned: bool = True,
) -> Reply:
    began, now = time.monotonic(), timezone.now()
    matches, notice = _matches(caller, query, among, max(2 * limit, 50))
    matches = _with_answers(matches, among.messages(caller))
    linked, scored = _link_scores(caller, matches), []
    for each in (match for match in matches if match.score >= threshold):
        days = max((now - each.entry.created_at).total_seconds(), 0) / 86_400
        parts = {
            "semantic": each.score,
            "temporal": math.exp(-0.1 * days),
            "graph": linked[each.entry.key],
        }
        scores = {f"{name}Score": value for name, value in parts.items()}
        scores["relevanceScore"] = sum(weights[name] * parts[name] for name in parts)
        scored.append((each, scores))
    scored.sort(key=lambda pair: -pair[1]["relevanceScore"])
    twins = _twins([each for each, _ in scored]) if thinned and len(scored) > 5 else set()
    messages, total = list[Reply](), 0
    for each, scores in (pair for pair in scored if pair[0].chunk not in twins):
        tokens = tokens_of(each.entry.data, len(each.entry.text))
        if total + tokens > budget or len(messages) == limit:
            break
        messages.append(as_message(each.entry, each.entry.thread.name) | scores)
        total += tokens
    metadata = {
        "queryTime": round(1000 * (time.monotonic() - began)),
        "messagesConsidered": len(matches),
        "conversationsSearched": len({each.entry.thread_id for each in matches}),
    }
    extras: Reply = {"artifacts": [], "similarConversations": []}
    return {"messages": messages, **extras, "totalTokens": total, "metadata": metadata, **notice}


def _with_answers(matches: list[Match], messages: QuerySet[JournalEntry]) -> list[Match]:
    """An answer is about whatever it answers, so it scores nearly as its question does."""
    found = {each.entry.key: each for each in matches}
    asked = {key: each.score for key, each in found.items() if each.entry.label == "user"}
    answers = messages.filter(link__in=asked, label="assistant").exclude(link="")
    for entry in answers.select_related("thread"):
        own = found.get(entry.key, Match(entry, 0, UNRELATED))
        found[entry.key] = replace(own, score=max(own.score, asked[entry.link] - 0.01))
    return list(found.values())


def _link_scores(caller: Caller, matches: list[Match]) -> dict[str, float]:
    """By key: the score of the best entry that it is linked with, or 0 without links."""
    scores, best = {each.entry.key: each.score for each in matches}, defaultdict[str, float](float)
    own = JournalEntry.objects.filter(thread__in=threads_of(caller, conversations.KIND)).exclude(
        link=""
    )
    for pair in own.filter(Q(key__in=scores) | Q(link__in=scores)).values_list("key", "link"):
        for one, other in (pair, pair[::-1]):
            best[one] = max(best[one], scores.get(other, UNRELATED))
    return best


def _twins(matches: list[Match]) -> set[int]:
    """The chunks that repeat a better match."""
    if not (live := spaces_live()):
        return set()
    stored = Embedding.objects.filter(space=live[0], chunk__in=[each.chunk for each in matches])
    vectors = dict(stored.exclude(vector=None).values_list("chunk", "vector"))
    kept, twins = list[Any](), set()
    for chunk in (each.chunk for each in matches if each.chunk in vectors):
        vector = np.array(vectors[chunk], dtype=np.float32)
        if any(live[0].profile.similarity(float(vector @ other)) >= TWINS for other in kept):
            twins.add(chunk)
        else:
            kept.append(vector)
    return twins


def artifacts_of(caller: Caller, messages: list[Reply]) -> list[Reply]:
    named = [id for each in messages for id in each["metadata"]["artifacts"]]
    theirs = Q(link__in=[each["id"] for each in messages]) | Q(key__in=named)
    found = entries_of(caller, JournalEntry.Kind.ARTIFACT).filter(theirs).order_by("created_at")
    return [
        {"id": key, "path": data["path"]}
        | ({"summary": data["description"]} if "description" in data else {})
        for key, data in found.values_list("key", "data")
    ]


def conversations_like(caller: Caller, name: str, limit: int, threshold: float) -> list[Reply]:
    """By the mean of each conversation's vectors."""
    conversations.required(conversationId=name)
    threads = threads_of(caller, conversations.KIND)
    if not (base := threads.filter(name=name).first()):
        return []  # as an unknown conversation reads as an empty one
    indexing.catch_up(caller)
    live = spaces_live()
    found = rows(
        """
        WITH centre AS (
            SELECT entry.thread_id AS id, avg(vector) AS vector FROM journal_thread thread
            JOIN journal_entry entry ON entry.thread_id = thread.id
            JOIN search_chunk chunk ON chunk.entry_id = entry.id
            JOIN search_embedding ON chunk_id = chunk.id AND space_id = %s AND vector IS NOT NULL
            WHERE thread.author_id = %s AND thread.area_id = %s AND entry.kind = 'message'
            GROUP BY 1
        )
        SELECT other.id, 1 - (other.vector <=> base.vector) FROM centre base, centre other
        WHERE base.id = %s ORDER BY other.id <> base.id, 2 DESC LIMIT %s
        """,
        [live[0].id if live else None, caller.user.id, base.area_id, base.id, limit + 1],
    )
    if not found and base.entries.filter(kind=JournalEntry.Kind.MESSAGE).exists():
        raise Invalid(
            f"{name} has not been embedded, so it cannot be compared. Start `brain up` with an "
            "embedding model, or use conversation_search, which also goes by keyword."
        )
    # Means are more alike than single messages, so here Brainy's 1 / (1 + distance) fits.
    scores = {id: 1 / (2 - min(live[0].profile.similarity(c), 1)) for id, c in found[1:]}
    similar = threads.in_bulk([id for id, score in scores.items() if score >= threshold])
    return [_similar(similar[id], score) for id, score in scores.items() if id in similar]


def _similar(thread: Thread, score: float) -> Reply:
    metadata = conversations.conversation_metadata(thread.name, thread)
    first = thread.entries.filter(kind=JournalEntry.Kind.MESSAGE).earliest("number").text[:1000]
    metadata |= {"title": one_line(first, 60), "summary": one_line(first, 200)}
    return {"id": thread.name, "relevance": score, "metadata": metadata}
