"""Notes about much the same as a given note or text."""

import numpy as np

from areas.access import Caller
from areas.models import Area
from brain.notes.models import Note
from brain.notes.selectors import note_list
from brain.search.backends.embedding import embed
from brain.search.index.spaces import spaces_live
from brain.search.models import Chunk
from brain.search.profiles import ModelUnavailable, require_embedding
from brain.search.query.filters import Filters
from brain.search.query.neighbours import nearest
from brain.search.query.selection import planner_hints, selection_of

MIN_SIMILARITY = 0.55


def related_notes(caller: Caller, note: Note, limit: int = 5) -> list[Note]:
    live = spaces_live()
    if not live:
        return []
    space = live[0]
    own = space.embeddings.filter(chunk__note=note, vector__isnull=False)
    vectors = list(own.values_list("vector", flat=True)[:100])
    if not vectors:
        return []
    centre = np.array(vectors, dtype=np.float32).mean(axis=0)
    with planner_hints():
        all_notes = selection_of(caller, Filters(kind="note"))
        others = all_notes.narrowed(all_notes.chunks.exclude(note=note))
        cosines = nearest(others, space, centre / np.linalg.norm(centre), 60)

    close = set()
    for chunk, cosine in cosines.items():
        if space.profile.similarity(cosine) > MIN_SIMILARITY:
            close.add(chunk)
    note_of = dict(Chunk.objects.filter(id__in=close).values_list("id", "note"))
    ids = []
    for chunk in sorted(note_of, key=lambda chunk: -cosines[chunk]):
        if note_of[chunk] not in ids:
            ids.append(note_of[chunk])
    notes = note_list(caller).filter(id__in=ids[:limit])
    return sorted(notes, key=lambda each: ids.index(each.id))


def notes_like(caller: Caller, area: Area, text: str, limit: int) -> list[str]:
    """Their names. A title counts as any other line here, since the text is far longer."""
    try:
        require_embedding()
        if not (live := spaces_live()):
            return []
        [vector] = embed(live[0].profile, [text], query=True)
    except ModelUnavailable:  # search reports it
        return []
    with planner_hints():
        notes = selection_of(caller, Filters(area=area.name, kind="note"))
        cosines = nearest(notes, live[0], vector, 5 * limit)
    names = dict(Chunk.objects.filter(id__in=cosines).values_list("id", "note__name"))
    in_order = sorted(names, key=lambda chunk: -cosines[chunk])
    return list(dict.fromkeys(str(names[chunk]) for chunk in in_order))[:limit]
