"""The net difference that some revisions made, by note, in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db.models import prefetch_related_objects

from areas.access import Caller
from brain.history.news import News, NoteNews, Versions
from brain.history.of_ledger import Facts, ledger_news
from brain.history.of_lines import line_news
from brain.history.of_notes import link_news, note_news
from brain.notes.models import Line, Note, OldName, Revision, not_undone_sql
from brain.notes.moving import ARRIVED, is_arrival
from brain.notes.selectors import citations_by

Spans = Mapping[UUID, tuple[int, int]]


def news_of(caller: Caller, spans: Spans, limit: int) -> list[NoteNews]:
    """`spans` has each note's first and last new revision. `limit` is for each note's news.

    A note that is as it was is left out.
    """
    if not spans:
        return []
    lines = _lines_in_play(spans)
    compared = _versions(caller, spans, lines)
    rows = _by_note(compared, lines)
    facts = Facts(compared)
    areas = {area.id for area in caller.areas}
    found = []
    for versions in compared:
        own = rows[versions.note.id]
        told = {line.revision_id for line in own} | facts.by_revision.keys()
        news = list(note_news(versions, told))
        news += line_news(versions, own)
        news += ledger_news(versions, facts)
        news += link_news(versions, areas)
        if news:
            found.append(NoteNews(versions.note, news[:limit], len(news[limit:])))
    _cite(caller, [news for each in found for news in each.news])
    return found


def _lines_in_play(spans: Spans) -> list[Line]:
    """Without those that had been replaced before the span and stay so. They may be hundreds."""
    query = f"""
        WITH span AS (SELECT * FROM unnest(%s::uuid[], %s::int[]) AS given (note, first)),
        touched AS (
            SELECT unnest(shown || hidden) AS id FROM notes_revision
            JOIN span ON note = note_id AND number >= first
        ),
        in_play AS (
            SELECT line.id, moves FROM notes_line line JOIN span ON note = line.note_id
            JOIN notes_revision own ON own.id = revision_id
            WHERE current OR text = '' OR number >= first OR NOT {not_undone_sql("own")}
            OR line.id IN (SELECT id FROM touched)
        )
        SELECT line.* FROM notes_line line JOIN span ON note = note_id
        WHERE id IN (SELECT id FROM in_play) OR key IN (SELECT moves FROM in_play)
        ORDER BY position, key
    """
    return list(Line.objects.raw(query, _columns(spans)))


def _revisions_in_play(spans: Spans, lines: list[Line]) -> list[Revision]:
    """Of those before the span, without entries and replaced lines that stay as they are."""
    query = f"""
        SELECT own.* FROM notes_revision own
        JOIN unnest(%s::uuid[], %s::int[]) AS span (note, first) ON note = note_id
        WHERE number >= first OR creates OR title || role || status <> '' OR linked IS NOT NULL
        OR undoes_id IS NOT NULL OR NOT {not_undone_sql("own")} OR id = ANY(%s)
        OR id IN (
            SELECT revision_id FROM ledger_record JOIN notes_revision its ON its.id = revision_id
            WHERE kind = 'date' AND note_id = ANY(%s)
        )
        ORDER BY number
    """
    values = [*_columns(spans), [line.revision_id for line in lines], list(spans)]
    revisions = list(Revision.objects.raw(query, values))
    prefetch_related_objects(revisions, "approved_by", "link_note__area", "link_source")
    return revisions


def _columns(spans: Spans) -> list[object]:
    return [list(spans), [first for first, _ in spans.values()]]


def _versions(caller: Caller, spans: Spans, lines: list[Line]) -> list[Versions]:
    # By area once more, as a note may have moved since its revisions were picked.
    notes = Note.objects.filter(area__in=caller.areas).select_related("area", "shape")
    by_id = notes.prefetch_related("shape__sections").in_bulk(spans)
    compared = {}
    for note_id, (first, last) in spans.items():
        if note_id in by_id:
            compared[note_id] = Versions(by_id[note_id], first - 1, last)
    strangers = _from_hidden_areas(caller, list(compared))
    for revision in _revisions_in_play({key: spans[key] for key in compared}, lines):
        versions = compared[revision.note_id]
        if revision.number <= versions.new:
            versions.add(revision)
        if revision.note_id in strangers and is_arrival(revision):
            # What happened to it there, and the type that it had, is that area's business.
            revision.summary = ARRIVED
            versions.old = max(versions.old, revision.number - 1)
    return [each for each in compared.values() if each.old < each.new]


def _from_hidden_areas(caller: Caller, notes: list[UUID]) -> set[UUID]:
    """All but those that are known to have come from the caller's own areas only."""
    if caller.unlimited:
        return set()
    areas = {area.id for area in caller.areas}
    former = defaultdict(set)
    names = OldName.objects.filter(note__in=notes)
    for note, was_in, is_in in names.values_list("note", "area", "note__area"):
        if was_in != is_in:
            former[note].add(was_in)
    return {note for note in notes if not (former[note] and former[note] <= areas)}


def _by_note(compared: Sequence[Versions], lines: list[Line]) -> dict[UUID, list[Line]]:
    by_note = {versions.note.id: versions for versions in compared}
    rows = defaultdict(list)
    for line in lines:
        versions = by_note.get(line.note_id)
        if versions and (revision := versions.revisions.get(line.revision_id)):
            line.note, line.revision = versions.note, revision
            rows[line.note_id].append(line)
    return rows


def _cite(caller: Caller, news: list[News]) -> None:
    ids = [each.cited_by.id for each in news]
    of_lines = citations_by(caller, "line_id", ids)
    of_revisions = citations_by(caller, "revision_id", ids)
    for each in news:
        if isinstance(each.cited_by, Line):
            each.citations = of_lines[each.cited_by.id]
        else:
            each.citations = of_revisions[each.cited_by.id]
