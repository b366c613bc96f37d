"""Changing model. Search stays in the current space until every chunk is in the next one."""

from contextlib import suppress

from django.db import OperationalError, connection, transaction

from brain.common.sql import rows
from brain.search.backends.embedding import backend_of, profile_completed
from brain.search.index import graphs
from brain.search.index.reindexing import reindex_all
from brain.search.index.spaces import chunk_tokens, space_made_for, spaces_live
from brain.search.index.words import words_ask_again
from brain.search.models import Embedding, Part, Space, Word
from brain.search.profiles import profile_asked


def space_asked() -> Space:
    """Follow the settings. Only workers do, so that a stray command cannot change the model.

    Call it outside a transaction: it may download the model.
    """
    asked = profile_asked()
    if existing := space_made_for(asked):
        backend_of(asked).fetch(asked, None)  # another machine may have made the space
        return existing
    profile = profile_completed(asked)
    with transaction.atomic():
        _lock()
        old_size = chunk_tokens(spaces_live())
        Space.objects.filter(state=Space.State.NEXT).update(state=Space.State.RETIRED)
        space = Space.objects.filter(key=profile.key).first() or Space(key=profile.key)
        if space.state != Space.State.CURRENT:
            space.state = Space.State.NEXT if spaces_live() else Space.State.CURRENT
        space.asked = asked.model_dump()
        space.values = profile.model_dump()
        space.save()
        graphs.create(space)
        space_fill(space)
        if space.embeddings.exclude(vector=None).exists():  # its words may have been turned on
            words_ask_again([space])
        if old_size != profile.chunk_tokens:
            reindex_all()
    return space


def space_fill(space: Space) -> None:
    """Give each chunk a row that waits for its vector."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO search_embedding (space_id, chunk_id, area_id, kind)
            SELECT %(space)s, id, area_id, kind FROM search_chunk chunk
            WHERE NOT EXISTS (
                SELECT FROM search_embedding WHERE chunk_id = chunk.id AND space_id = %(space)s
            )
            ORDER BY id FOR KEY SHARE SKIP LOCKED
            ON CONFLICT DO NOTHING
            """,
            {"space": space.id},
        )


@transaction.atomic
def space_promote(space: Space) -> None:
    """Search in it from now on, if it is whole."""
    _lock()
    as_next = Space.objects.filter(id=space.id, state=Space.State.NEXT)
    if not as_next.exists() or space.waiting().exists():
        return
    space_fill(space)  # for a chunk whose transaction began before the space was there
    if space.waiting().exists():
        return
    Space.objects.filter(state=Space.State.CURRENT).update(state=Space.State.RETIRED)
    as_next.update(state=Space.State.CURRENT)


def retired_drop() -> None:
    """Apart from `space_promote`, so that a search under way keeps its vectors."""
    for space in Space.objects.filter(state=Space.State.RETIRED):
        # Searches queue behind the lock on the table, so give up soon and try again later.
        with suppress(OperationalError), transaction.atomic(), connection.cursor() as cursor:
            _lock()
            if Space.objects.filter(id=space.id, state=Space.State.RETIRED).delete()[0]:
                cursor.execute("SET LOCAL lock_timeout = '1s'")
                graphs.drop(space)
    with transaction.atomic():
        _lock()
        for model in (Embedding, Part, Word):
            model.objects.exclude(space__in=list(Space.objects.all())).delete()


def _lock() -> None:
    rows("SELECT pg_advisory_xact_lock(hashtext('search spaces'))")
