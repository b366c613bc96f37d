"""Thinking sessions. The dictionaries are the replies of session-think-mcp, key for key."""

import secrets
import string
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.utils import timezone

from areas.access import Caller
from areas.errors import Conflict, Invalid, NotFound
from areas.models import Scope
from areas.sql import rows
from areas.text import one_line
from brain.journal import entries
from brain.journal.entries import APART, as_iso, as_millis, journal_area, threads_of
from brain.journal.models import Entry, Thread

Reply = dict[str, Any]
KIND = Thread.Kind.THINKING
CHAIN_FOLLOWED, CHAIN_SHOWN = 20, 7
# Sessions are listed as their files were.
_FILE_ORDER = "(replace(name, ':', '___') || '.json') COLLATE \"C\""


def thought_add(
    caller: Caller, text: str, name: str, mode: str, tags: list[str], link: str, relation: str
) -> Reply:
    if bool(link) != bool(relation):
        raise Invalid("A link needs both relates_to and relationship_type. Give both or neither.")
    now = as_millis(timezone.now())
    name = _checked(caller, name) if name else f"TEMP:{now}:{_random(6)}"
    related = _related(caller, name, link, relation) if link else {}
    key = f"thought_{now}_{_random(5)}"
    entry = entries.entry_new(
        Entry.Kind.THOUGHT, key, text, label=mode, tags=tags, link=link, relation=relation
    )
    entries.entry_append(caller, KIND, name, entry)
    return {
        "thinking": text,
        "thoughtId": key,
        "sessionName": name,
        "mode": mode,
        "tags": entry.tags,
        "thoughtCount": entry.number,
        "preserved": True,
        "isNewSession": entry.number == 1,
        "related_context": None,
        "reasoning_chain": None,
        **related,
        "timestamp": as_iso(entry.created_at),
    }


def _related(caller: Caller, name: str, link: str, relation: str) -> Reply:
    chain = _chain(caller, name, link, CHAIN_FOLLOWED if relation == "builds_on" else 1)
    if not chain:
        raise NotFound(
            f"relates_to must be the id of a thought in {name}. view_session lists them.",
            error="Referenced thought not found",
            thought_id=link,
        )
    target = chain[-1]
    if target.created_at > timezone.now() + timedelta(minutes=1):  # clocks differ a little
        raise Invalid(
            "That thought is dated later than now. Leave the link out.",
            error="Cannot reference future thoughts",
        )
    if relation != "builds_on":
        context = {
            "relationship": relation,
            "related_thought_id": link,
            "related_content": preview(target.content, 200),
            "related_mode": target.label,
        }
        return {"related_context": context}
    shown: list[Reply] = [
        {
            "id": each.key,
            "content_preview": preview(each.content, 120),
            "mode": each.label,
            "timestamp": as_iso(each.created_at),
            "relationship_type": each.relation or None,
        }
        for each in chain[-CHAIN_SHOWN:]
    ]
    if cut := len(chain) - len(shown):
        shown[0] |= {"truncated": True, "note": f"... ({cut} earlier thoughts in the chain)"}
    return {
        "reasoning_chain": {"chain": shown, "total_length": len(chain), "truncated": bool(cut)},
        "related_context": {
            "type": "builds_on_enhanced",
            "chain_preview": [each["content_preview"] for each in shown[:5]],
            **_reactions(target),
        },
    }


def _chain(caller: Caller, name: str, key: str, most: int) -> list[Entry]:
    """The thought with that key last, after those that it builds on."""
    found = Entry.objects.raw(
        """
        WITH RECURSIVE chain AS (
            SELECT *, 1 AS depth FROM journal_entry WHERE key = %s AND thread_id = (
                SELECT id FROM journal_thread
                WHERE author_id = %s AND area_id = %s AND kind = 'thinking' AND name = %s
            )
            UNION ALL
            SELECT earlier.*, depth + 1 FROM chain, LATERAL (
                SELECT * FROM journal_entry
                WHERE key = chain.link AND thread_id = chain.thread_id LIMIT 1
            ) earlier WHERE chain.relation = 'builds_on' AND depth < %s
        )
        SELECT * FROM chain ORDER BY depth
        """,
        [key, caller.user.id, journal_area(caller).id, name, most],
    )
    return list(dict.fromkeys(found))[::-1]  # an imported file may hold a circle


def _reactions(target: Entry) -> dict[str, list[str]]:
    found = rows(
        "SELECT relation, left(text, 81) FROM journal_entry WHERE link = %s AND link <> '' "
        "AND thread_id = %s AND relation IN ('contradicts', 'supports') ORDER BY number",
        [target.key, target.thread_id],
    )
    return {
        name: [preview(text, 80) for its, text in found if its == relation][:3]
        for name, relation in (("conflicts", "contradicts"), ("supports", "supports"))
    }


def sessions_list(caller: Caller, limit: int, offset: int) -> Reply:
    threads = threads_of(caller, KIND)
    ordered = _with_times(threads).order_by(RawSQL(_FILE_ORDER, []))
    sessions = [_described(each) for each in ordered[offset : offset + limit]]
    paging = {"count": len(sessions), "total": threads.count(), "limit": limit, "offset": offset}
    return {"sessions": sessions, **paging}


def _with_times(threads: QuerySet[Thread]) -> QuerySet[Thread]:
    times = Entry.objects.filter(thread=OuterRef("id")).values("created_at")
    return threads.annotate(
        first=Subquery(times.order_by("number")[:1]), last=Subquery(times.order_by("-number")[:1])
    )


def _described(thread: Any) -> Reply:
    return {
        "sessionName": thread.name,
        "thoughtCount": thread.size,
        "firstThought": thread.first and as_iso(thread.first),
        "lastThought": thread.last and as_iso(thread.last),
        "lastModified": as_iso(thread.updated_at),
    }


def session_view(caller: Caller, name: str, limit: int, offset: int) -> Reply:
    thread = _named(caller, name).first()
    thoughts, total = [], thread.size if thread else 0
    if thread:
        page = thread.entries.filter(number__gt=offset).defer("folded").order_by("number")[:limit]
        thoughts = thoughts_as_stored(thread, list(page))
    return {
        "sessionName": name,
        "thoughts": thoughts,
        "count": len(thoughts),
        "totalThoughts": total,
        "limit": limit,
        "offset": offset,
        "hasMore": offset + limit < total,
    }


def thoughts_as_stored(thread: Thread, thoughts: list[Entry]) -> list[Reply]:
    incoming = defaultdict(list)
    later = thread.entries.filter(link__in=[each.key for each in thoughts]).exclude(link="")
    for each in (
        later.exclude(relation="").only("key", "link", "relation", "thread").order_by("number")
    ):
        incoming[each.link].append({"thought_id": each.key, "relationship_type": each.relation})
    return [
        {
            **each.data,  # what else an imported thought had
            **_thought(each),
            "content": each.content,
            "relationships_in": incoming[each.key],
            "relationships_out": [{"thought_id": each.link, "relationship_type": each.relation}]
            * bool(each.link and each.relation),
        }
        for each in thoughts
    ]


def _thought(entry: Entry) -> Reply:
    return {
        "id": entry.key,
        "mode": entry.label,
        "tags": entry.tags,
        "timestamp": as_iso(entry.created_at),
        "relates_to": entry.link or None,
        "relationship_type": entry.relation or None,
    }


def session_search(
    caller: Caller, name: str, query: str, page: slice, relations: list[str], without: str = ""
) -> Reply:
    if not (thread := _named(caller, name).filter(size__gt=0).first()):
        raise NotFound(
            "list_sessions gives the names.", error="Session not found or empty", sessionName=name
        )
    query, asked = entries.folded(query), query
    matching = thread.entries.filter(folded__contains=query).exclude(key=without)
    matching = matching.filter(relation__in=relations) if relations else matching
    scores = {
        id: _score(text, query) + bool(link)
        for id, text, link in matching.order_by("number").values_list("id", "folded", "link")
    }
    best = sorted(scores, key=lambda id: -scores[id])[page]
    found = thread.entries.in_bulk(best)
    results = [
        _thought(found[id])
        | {"content_preview": preview(found[id].content, 150), "relevance_score": scores[id]}
        for id in best
        if id in found
    ]
    return {"sessionName": name, "query": asked, "results": results, "count": len(results)}


def _score(folded: str, query: str) -> int:
    content, mode, *tags = folded.split(APART)
    return (
        10 * (query in content)
        + 2 * sum(word in content for word in query.split())
        + 5 * sum(query in tag for tag in tags)
        + 3 * (query in mode)
    )


def sessions_search(caller: Caller, query: str, limit: int, offset: int) -> Reply:
    found = rows(
        f"""
        SELECT name, count(*), size, updated_at FROM journal_thread thread
        JOIN journal_entry ON thread_id = thread.id
        WHERE author_id = %s AND area_id = %s AND thread.kind = 'thinking'
        AND strpos(folded, %s) > 0 GROUP BY thread.id ORDER BY 2 DESC, {_FILE_ORDER}
        """,
        [caller.user.id, journal_area(caller).id, entries.folded(query)],
    )
    sessions = [
        {
            "sessionName": name,
            "matchingThoughts": matches,
            "totalThoughts": size,
            "lastModified": as_iso(modified),
            "relevanceScore": matches,
        }
        for name, matches, size, modified in found[offset : offset + limit]
    ]
    paging = {"count": len(sessions), "totalMatching": len(found), "offset": offset, "limit": limit}
    return {"query": query, "sessions": sessions, **paging}


def session_info(caller: Caller, name: str) -> Reply:
    if not (thread := _with_times(_named(caller, name)).first()):
        times = dict.fromkeys(("firstThought", "lastThought", "created", "lastModified"))
        nothing = {"exists": False, "thoughtCount": 0, "modes": [], "tags": []}
        return {"sessionName": name, **nothing, **times}
    used = list(thread.entries.order_by("number").values_list("label", "tags"))
    return _described(thread) | {
        "exists": True,
        "created": as_iso(thread.created_at),
        "modes": entries.distinct(mode for mode, _ in used),
        "tags": entries.distinct(tag for _, tags in used for tag in tags),
    }


def session_rename(caller: Caller, old: str, new: str) -> Reply:
    caller.require(Scope.PROPOSE, journal_area(caller))
    session, new = _named(caller, old), _checked(caller, new)
    if not (thread := session.first()):
        raise NotFound(
            f"There is no {old}. list_sessions gives the names.", error="Session not found"
        )
    try:
        with transaction.atomic():
            session.update(name=new, first_name=thread.first_name or old, updated_at=timezone.now())
    except IntegrityError:
        raise Conflict(
            f"{new} exists. Choose another name, or delete that session first.",
            error="Session already exists",
        ) from None
    return {
        "status": "success",
        "message": f"Session renamed from {old} to {new}",
        "oldName": old,
        "newName": new,
        "thoughtCount": thread.size,
    }


def session_delete(caller: Caller, name: str) -> Reply:
    caller.require(Scope.PROPOSE, journal_area(caller))
    if not entries.threads_delete(caller, _named(caller, name)):
        raise NotFound(
            f"There is no {name}. list_sessions gives the names.", error="Failed to delete session"
        )
    return {"status": "success", "message": f"Session {name} deleted"}


def sessions_clean(caller: Caller, days: float) -> Reply:
    caller.require(Scope.PROPOSE, journal_area(caller))
    before = timezone.now() - timedelta(days=min(days, 100_000))
    count = entries.threads_delete(caller, threads_of(caller, KIND).filter(updated_at__lt=before))
    message = f"Deleted {count} sessions older than {days:g} days"
    return {"status": "success", "deletedCount": count, "maxAgeDays": days, "message": message}


def _named(caller: Caller, name: str) -> QuerySet[Thread]:
    return threads_of(caller, KIND).filter(name=_checked(caller, name))


def _checked(caller: Caller, name: str) -> str:
    """An imported session may be older than the pattern, and keeps its name."""
    pattern = settings.SESSION_NAME_PATTERN
    if name == one_line(name, entries.MAX_NAME) and name and pattern.search(name):
        return name
    if threads_of(caller, KIND).filter(name=name).exists():
        return name
    raise Invalid(
        f"Invalid session name format: “{one_line(name, 80)}”. It must match {pattern.pattern}"
        + ", as project:topic:detail does." * bool(pattern.search("project:topic:detail"))
    )


def preview(text: str, length: int) -> str:
    return text[:length] + "..." * (len(text) > length)


def _random(length: int) -> str:
    return "".join(secrets.choice(string.ascii_lowercase + string.digits) for _ in range(length))
