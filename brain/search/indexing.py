"""Keeping chunks in step with notes and sources.

Chunks are written with the change itself, so search never shows text that was undone.
Their vectors follow in a job.
"""

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from areas.models import Area
from brain.notes.markdown import join_lines
from brain.notes.models import Note
from brain.search.chunking import chunk_texts
from brain.search.embedding import embed
from brain.search.keywords import terms_of
from brain.search.model_files import ModelUnavailable, model_fetch
from brain.search.models import Chunk, Embedding
from sources import jobs
from sources.models import Job, Reading

EMBED = "embed"
BATCH = 64


def index_note(note: Note) -> None:
    current = list(note.lines.filter(current=True).order_by("position", "key"))
    wanted = [] if note.withdrawn else [("", "", note.title)]
    for section in note.shape.sections.all():
        text = join_lines(line.text for line in current if line.section == section.key)
        context = f"{note.title}, {section.heading}"
        wanted += [
            (section.key, context, piece) for piece in chunk_texts(text.replace("\n", "\n\n"))
        ]
    have = {(c.section, c.context, c.text): c.id for c in note.chunks.all()}
    # Locked first, so that the embedding job cannot attach a vector between the two deletes.
    stale = note.chunks.exclude(id__in=[have[key] for key in wanted if key in have])
    Chunk.objects.filter(
        id__in=list(stale.select_for_update().values_list("id", flat=True))
    ).delete()
    new = [
        Chunk(
            note=note, section=key, context=context, text=text, terms=terms_of(f"{context} {text}")
        )
        for key, context, text in dict.fromkeys(wanted)
        if (key, context, text) not in have
    ]
    _add(note.area, new)


def index_reading(reading: Reading) -> None:
    source = reading.source
    source.chunks.all().delete()
    chunks = [Chunk(source=source, text=t, terms=terms_of(t)) for t in chunk_texts(reading.text)]
    if chunks:  # a source is also found by what it is called
        chunks[0].terms = terms_of(
            f"{source.title} {source.filename} {source.sender} {chunks[0].text}"
        )
    _add(source.area, chunks)


def _add(area: Area, chunks: list[Chunk]) -> None:
    for chunk in chunks:
        chunk.area = area
    if Chunk.objects.bulk_create(chunks, batch_size=500):
        jobs.job_add(EMBED, area)


def unembedded() -> QuerySet[Chunk]:
    done = Embedding.objects.filter(chunk=OuterRef("id"), model=settings.EMBEDDING_MODEL)
    return Chunk.objects.filter(~Exists(done))


def embed_job(job: Job) -> None:
    """Embeds all that the area lacks, newest first, so a later job often has nothing to do."""
    try:
        model_fetch()
        while batch := list(unembedded().filter(area=job.area).order_by("-id")[:BATCH]):
            _store(batch)
    except ModelUnavailable:
        return  # search reports it with every result, and `catch_up` tries again
    Job.objects.filter(kind=EMBED, area=job.area, state=Job.State.FAILED).update(
        state=Job.State.DONE
    )


def _store(batch: list[Chunk]) -> None:
    vectors = embed([f"{c.context}: {c.text}" if c.context else c.text for c in batch])
    with transaction.atomic():
        # A note may have changed meanwhile. What is locked now is about to be deleted.
        present = Chunk.objects.filter(id__in=[chunk.id for chunk in batch])
        kept = set(present.select_for_update(skip_locked=True).values_list("id", flat=True))
        Embedding.objects.bulk_create(
            (
                Embedding(chunk=chunk, model=settings.EMBEDDING_MODEL, vector=vector)
                for chunk, vector in zip(batch, vectors, strict=True)
                if chunk.id in kept
            ),
            ignore_conflicts=True,
        )


def catch_up() -> None:
    """Embed what was indexed while the model was missing, or under another model."""
    if settings.EMBEDDING_MODEL.lower() == "none":
        return
    queued = Job.objects.filter(kind=EMBED, state__in=jobs.UNFINISHED).values("area")
    for area in Area.objects.filter(id__in=unembedded().values("area")).exclude(id__in=queued):
        jobs.job_add(EMBED, area)
