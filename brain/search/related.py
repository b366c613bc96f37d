"""Notes about much the same as a given one."""

import numpy as np
from django.conf import settings
from django.db.models import Min
from pgvector import HalfVector
from pgvector.django import CosineDistance

from areas.access import Caller
from brain.notes.models import Note
from brain.notes.selectors import note_list
from brain.search.models import Embedding

MAX_DISTANCE = 0.45


def related_notes(caller: Caller, note: Note, limit: int = 5) -> list[Note]:
    vectors = Embedding.objects.filter(model=settings.EMBEDDING_MODEL)
    own = vectors.filter(chunk__note=note).values_list("vector", flat=True)[:100]
    if not (found := list(own)):
        return []
    distance = Min(CosineDistance("vector", HalfVector(np.mean(found, axis=0, dtype=np.float32))))
    others = vectors.filter(chunk__area__in=caller.areas, chunk__note__isnull=False).exclude(
        chunk__note=note
    )
    nearest = (
        others.values("chunk__note").annotate(distance=distance).filter(distance__lt=MAX_DISTANCE)
    )
    ids = list(nearest.order_by("distance").values_list("chunk__note", flat=True)[:limit])
    return sorted(note_list(caller).filter(id__in=ids), key=lambda each: ids.index(each.id))
