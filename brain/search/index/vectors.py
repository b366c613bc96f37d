"""The job that gives chunks their vectors. Each batch is committed, so a crash loses one."""

import hashlib
import logging
import time
from contextlib import suppress
from functools import partial
from uuid import UUID

from django.db import InternalError, transaction
from django.db.models import Min, QuerySet

from areas.models import Area
from brain.search.backends.embedding import backend_of, embed
from brain.search.backends.reranking import reranker_fetch, reranker_wanted
from brain.search.index import graphs, model_change, spaces, words
from brain.search.index.chunks import EMBED
from brain.search.index.reindexing import reindexing
from brain.search.models import Chunk, Embedding, Space
from brain.search.profiles import (
    ModelUnavailable,
    embedding_is_off,
    profile_asked,
    require_embedding,
)
from sources import jobs
from sources.models import Job

logger = logging.getLogger(__name__)
BATCH = 32
TURN_SECONDS = 60  # then the job queues again, and so notices a change of model


def embed_job(job: Job) -> None:
    """Embeds all that the area lacks, newest first, so a later job often has nothing to do."""
    try:
        asked = model_change.space_asked()
    except ModelUnavailable:
        if embedding_is_off():  # the space that is left may be an endpoint's
            return
        asked = None  # search reports it, and `catch_up` tries again
    until = time.monotonic() + TURN_SECONDS
    broken: set[int] = set()
    while live := [each for each in spaces.spaces_live() if each.id not in broken]:
        space, batch = _next_batch(live, job.area)
        behind = [each for each in live if each.words_lacking]
        if not batch and not behind:
            break
        space = space if batch else behind[0]
        try:
            _store_or_mend(space, batch)
        except ModelUnavailable as error:
            logger.warning("Not embedded: %s. %s", error, error.__cause__ or "")
            Space.objects.filter(id=space.id).update(problem=str(error))
            broken.add(space.id)
        if jobs.importing():
            raise jobs.Wait("Reading an import goes first.", 15)
        if time.monotonic() > until:
            raise jobs.Wait("More is to be embedded.", 0.01)
    if asked and not reindexing():
        model_change.space_promote(asked)
    failed = Job.objects.filter(kind=EMBED, area=job.area, state=Job.State.FAILED)
    failed.update(state=Job.State.DONE)


def embed_now(chunks: QuerySet[Chunk], seconds: float) -> None:
    """For a search that should not wait for a worker. The newest go first."""
    with suppress(ModelUnavailable, jobs.Wait):  # the search says what is lacking
        require_embedding()
        if _embedding_crashes():
            return
        if not (live := spaces.spaces_live()):  # no worker has run yet
            backend_of(profile_asked()).check(profile_asked())
            live = [model_change.space_asked()]
        waiting = live[0].waiting().filter(chunk__in=chunks)
        waiting = waiting.select_related("chunk").defer("chunk__terms").order_by("-id")
        until = time.monotonic() + seconds
        while time.monotonic() < until and (batch := list(waiting[: BATCH // 2])):
            _store(live[0], batch)


def _embedding_crashes() -> bool:
    """Then only its job goes on trying, since a job runs apart from others and gives up."""
    suspects = Job.objects.filter(kind=EMBED, state__in=(*jobs.UNFINISHED, Job.State.FAILED))
    return suspects.filter(crashes__gt=1).exists()


def _next_batch(live: list[Space], area: Area) -> tuple[Space, list[Embedding]]:
    """What is searched goes first. The next space waits for chunks of its own size."""
    for space in live:
        rows = space.waiting().filter(area=area).select_related("chunk").defer("chunk__terms")
        if space.state == Space.State.NEXT and reindexing():
            break
        if batch := list(rows.order_by("-id")[:BATCH]):
            return space, batch
    return space, []


def _store_or_mend(space: Space, batch: list[Embedding]) -> None:
    """Without a batch, it is the turn of words that were left behind."""
    step = partial(_store, space, batch) if batch else partial(words.words_catch_up, space)
    try:
        step()
    except InternalError as error:  # how pgvector refuses to add to a damaged graph
        logger.warning("Rebuilding the vector index after: %s", error)
        graphs.rebuild(space)
        step()


def _store(space: Space, batch: list[Embedding]) -> None:
    _vectors_fill(space, batch)
    new_words = words.words_embed(space, [row.chunk for row in batch])
    with transaction.atomic():
        # A note may be changing meanwhile. Waiting for its rows could deadlock.
        free = Embedding.objects.filter(id__in=[row.id for row in batch])
        kept = set(free.select_for_update(skip_locked=True).values_list("id", flat=True))
        unchanged = [row for row in batch if row.id in kept]
        Embedding.objects.bulk_update(unchanged, ["vector", "digest"])
        words.words_store(space, new_words, [row.chunk for row in unchanged])
    if not kept:
        raise jobs.Wait("These passages are being changed.", 1)
    if space.problem:
        Space.objects.filter(id=space.id).update(problem="")


def _vectors_fill(space: Space, batch: list[Embedding]) -> None:
    """Give each row its digest and vector. A text that the space has seen is not embedded again."""
    texts = {}
    for row in batch:
        text = row.chunk.for_models
        row.digest = UUID(bytes=hashlib.sha256(text.encode()).digest()[:16])
        texts[row.digest] = text
    twins = space.embeddings.filter(digest__in=texts).values("digest").annotate(one=Min("id"))
    known = Embedding.objects.filter(id__in=[twin["one"] for twin in twins])
    vectors = dict(known.values_list("digest", "vector"))
    if unseen := [digest for digest in texts if digest not in vectors]:
        embedded = embed(space.profile, [texts[digest] for digest in unseen])
        vectors.update(zip(unseen, embedded, strict=True))
    for row in batch:
        row.vector = vectors[row.digest]


def catch_up() -> None:
    """Begin a change of model, and embed what was indexed while the model was missing."""
    if _embedding_crashes():
        return
    model_change.retired_drop()
    with suppress(ModelUnavailable):  # search says so
        asked = model_change.space_asked()
        for space in spaces.spaces_live():
            model_change.space_fill(space)
        queued = Job.objects.filter(kind=EMBED, state__in=jobs.UNFINISHED).values("area")
        for area in Area.objects.exclude(id__in=queued):
            if any(each.waiting().filter(area=area).exists() for each in spaces.spaces_live()):
                jobs.job_add(EMBED, area, priority=Job.Priority.BULK)
        if not queued.exists() and any(each.words_lacking for each in spaces.spaces_live()):
            jobs.job_add(EMBED, Area.objects.earliest("position"), priority=Job.Priority.BULK)
        if not reindexing():
            model_change.space_promote(asked)
        if reranker_wanted():
            reranker_fetch()


def graphs_mend() -> None:
    """Rebuild the vector index if it has lost vectors."""
    if _embedding_crashes():
        return
    for space in spaces.spaces_live():
        if graphs.is_damaged(space):
            logger.warning("Rebuilding the vector index, which has lost vectors.")
            graphs.rebuild(space)
