"""Gathering the chunks that may answer a query, by meaning and by keyword."""

from collections import Counter
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from brain.common.sql import rows
from brain.search.models import Space
from brain.search.profiles import Profile
from brain.search.query import keywords, neighbours
from brain.search.query.ordering import Candidate
from brain.search.query.parsing import Term
from brain.search.query.selection import ChunkSelection

CHUNKS = 32  # by meaning, and as many by keyword
ROUNDS = 4


@dataclass(frozen=True)
class Question:
    terms: list[Term]
    profile: Profile
    space: Space | None = None
    vector: NDArray[np.float32] | None = None


def candidates_for(question: Question, selection: ChunkSelection, limit: int) -> list[Candidate]:
    """A long document or thread can take every place. Then look again without it."""
    count = max(CHUNKS, 3 * limit)
    found: dict[int, Candidate] = {}
    terms = question.terms
    for attempt in range(ROUNDS):
        if attempt > 0:
            terms = keywords.looked_up(question.terms, selection)
        by_keyword = keywords.best_chunks(
            terms, selection, count, beside_meaning=bool(question.space)
        )
        if attempt == 0:
            by_keyword |= keywords.best_by_kin(terms, count)
        batch = _gathered(question, selection, by_keyword, count)
        for candidate in batch:
            found[candidate.chunk] = candidate
        if len(batch) < count:  # there are no more
            break

        places = Counter(candidate.group for candidate in batch)
        groups_found = {candidate.group for candidate in found.values()}
        if len(groups_found) < limit:
            crowding = list(places)
        else:
            crowding = [group for group, taken in places.items() if taken > count / 3]
        if not crowding:
            break
        selection = _without(selection, crowding)
    return list(found.values())


def _without(selection: ChunkSelection, groups: list[UUID]) -> ChunkSelection:
    theirs = Q(note__in=groups) | Q(source__in=groups) | Q(entry__in=groups)
    theirs |= Q(source__mail__thread__in=groups)
    return selection.narrowed(selection.chunks.exclude(theirs))


def _gathered(
    question: Question, selection: ChunkSelection, ids: set[int], count: int
) -> list[Candidate]:
    """The chunks with these ids and the nearest by meaning, with how each matches."""
    cosines = {}
    if question.space and question.vector is not None:
        cosines = neighbours.nearest(selection, question.space, question.vector, count)
        if others := ids - cosines.keys():
            cosines |= neighbours.cosines_of(others, question.space, question.vector)
    matches, values = keywords.matches_sql(question.terms)
    kin = list({word for term in question.terms for word in term.kin})
    found = rows(
        f"""
        SELECT chunk.id, chunk.kind, coalesce(chunk.note_id, chunk.source_id, chunk.entry_id),
            coalesce(note.status, source.status, '') = 'archived', mail.thread,
            chunk.section, chunk.context, chunk.text, {matches},
            tsvector_to_array(ts_filter(setweight(terms, 'A', %s::text[]), '{{a}}'))
        FROM search_chunk chunk
        LEFT JOIN notes_note note ON note.id = chunk.note_id
        LEFT JOIN sources_source source ON source.id = chunk.source_id
        LEFT JOIN sources_mail mail ON mail.source_id = chunk.source_id
        WHERE chunk.id = ANY(%s) AND chunk.area_id = ANY(%s)
        """,
        [*values, kin, list(ids | cosines.keys()), selection.areas],
    )
    candidates = [Candidate(*row) for row in found]
    for each in candidates:
        if each.chunk in cosines:
            each.similarity = question.profile.similarity(cosines[each.chunk])
    return candidates
