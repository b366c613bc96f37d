"""Keeping chunks in step with notes and sources.

Chunks are written with the change itself, so search never shows text that was undone.
Their vectors follow in a job.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, prefetch_related_objects

from areas.models import Area
from brain.ledger.selectors import book_of_note
from brain.ledger.timeline import subjects_of
from brain.notes.markdown import join_lines
from brain.notes.models import Note
from brain.search.chunking import chunk_texts
from brain.search.embedding import embed
from brain.search.model_files import ModelUnavailable, model_fetch
from brain.search.models import Chunk, Embedding
from brain.search.terms import terms_of
from sources import jobs
from sources.language import LANGUAGES, language_of
from sources.models import Job, Reading, Source
from sources.passages import highlighted
from sources.readers.contract import QUOTED, SIGNATURE
from sources.readers.letters import is_scaffolding
from sources.selectors import thread_of

EMBED = "embed"
BATCH = 32
THREAD_REACH = 30  # messages before and after that are compared with a mail


def index_note(note: Note) -> None:
    prefetch_related_objects([note.shape], "sections")
    current = list(note.lines.filter(current=True).order_by("position", "key"))
    wanted = [] if note.withdrawn else [("", "", note.title)]
    for section in note.shape.sections.all():
        text = join_lines(line.text for line in current if line.section == section.key)
        context = f"{note.title}, {section.heading}"
        wanted += [
            (section.key, context, piece) for piece in chunk_texts(text.replace("\n", "\n\n"))
        ]
    wanted += _ledger_pieces(note)
    note.chunks.exclude(area=note.area).update(area=note.area)
    have = {(c.section, c.context, c.text): c.id for c in note.chunks.all()}
    language = next((each for each in LANGUAGES if each in note.area.language.lower()), "")
    if have.keys() - set(wanted):
        _remove(note.chunks.exclude(id__in=[have[key] for key in wanted if key in have]))
    new = [
        Chunk(
            note=note,
            section=key,
            context=context,
            text=text,
            terms=terms_of(f"{context} {text}", language or language_of(text)),
        )
        for key, context, text in dict.fromkeys(wanted)
        if (key, context, text) not in have
    ]
    _add(note.area, new)


def _ledger_pieces(note: Note) -> Iterator[tuple[str, str, str]]:
    """Without totals or states, which a change to another note could make untrue."""
    book = book_of_note(note)
    entries = [entry.fact for entry in book.live if entry.fact.note == note.name]
    texts = {
        "amounts": [", ".join(filter(None, [str(fact), fact.work])) for fact in entries],
        "dates": [str(subject.current) for subject in subjects_of(book, note.name)],
    }
    for part, rows in texts.items():
        section = note.shape.ledger_section(part)
        context = f"{note.title}, {section.heading if section else part}"
        yield from ((section.key if section else "", context, row) for row in rows)


def index_reading(reading: Reading) -> None:
    thread = thread_of(reading.source) if reading.source.kind == "email" else []
    place = thread.index(reading.source) if reading.source in thread else 0
    _index_source(reading, thread[:place], again=False)
    # Replies that came in first may have been the only place where this one's text stood.
    for number, later in enumerate(thread[place + 1 : place + 1 + THREAD_REACH], place + 1):
        if later.chunks.filter(section=QUOTED).exists() and (theirs := later.latest_reading()):
            _index_source(theirs, thread[:number], again=True)


def source_refiled(source: Source, old: Area) -> None:
    source.chunks.update(area=source.area)
    jobs.job_ensure(EMBED, source.area)


def _index_source(reading: Reading, earlier: list[Source], *, again: bool) -> None:
    source, wanted = reading.source, list(_pieces(reading, earlier))
    have = {(c.section, c.text): c.id for c in source.chunks.defer("terms")} if again else {}
    language = language_of(reading.text)
    if have:
        _remove(source.chunks.exclude(id__in=[have[key] for key in wanted if key in have]))
    new = [
        Chunk(
            source=source,
            section=mark,
            text=text,
            terms=terms_of(text, language_of(text) or language),
        )
        for mark, text in wanted
        if (mark, text) not in have
    ]
    if new and not again:  # a source is also found by what it is called
        new[0].terms = terms_of(
            f"{source.title} {source.filename} {source.sender} {new[0].text}",
            language_of(new[0].text) or language,
        )
    bulk = source.batch_id or source.kind in ("mbox", "zip")
    _add(source.area, new, Job.Priority.BULK if bulk else Job.Priority.UPLOAD)


def _pieces(reading: Reading, earlier: list[Source]) -> Iterator[tuple[str, str]]:
    """Quoted history and signatures count only where no other mail has them."""
    for text, mark in highlighted(reading.text, reading.marks):
        if mark == QUOTED:
            before = Reading.objects.filter(source__in=earlier[-THREAD_REACH:])
            known = _letters("".join(before.values_list("text", flat=True)))
            rows = (row.lstrip("> ") for row in text.split("\n"))
            text = "\n".join(r for r in rows if _letters(r) not in known and not is_scaffolding(r))
        for piece in chunk_texts(text):
            if mark != SIGNATURE or not _signed_before(reading.source, piece):
                yield mark, piece


def _signed_before(source: Source, text: str) -> bool:
    same = Chunk.objects.filter(area=source.area_id, section=SIGNATURE, text=text)
    return same.exclude(source=source).exists()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _remove(chunks: QuerySet[Chunk]) -> None:
    # Locked first, so that the embedding job cannot attach a vector between the two deletes.
    Chunk.objects.filter(
        id__in=list(chunks.select_for_update().values_list("id", flat=True))
    ).delete()


def _add(area: Area, chunks: list[Chunk], priority: int = Job.Priority.UPLOAD) -> None:
    for chunk in chunks:
        chunk.area = area
    if Chunk.objects.bulk_create(chunks, batch_size=500):
        jobs.job_ensure(EMBED, area, priority)


def unembedded() -> QuerySet[Chunk]:
    done = Embedding.objects.filter(chunk=OuterRef("id"), model=settings.EMBEDDING_MODEL)
    return Chunk.objects.filter(~Exists(done))


def embed_job(job: Job) -> None:
    """Embeds all that the area lacks, newest first, so a later job often has nothing to do."""
    try:
        model_fetch()
        while batch := list(unembedded().filter(area=job.area).order_by("-id")[:BATCH]):
            _store(batch)
            if jobs.importing():
                raise jobs.Wait("Reading an import goes first.", 15)
    except ModelUnavailable:
        return  # search reports it with every result, and `catch_up` tries again
    Job.objects.filter(kind=EMBED, area=job.area, state=Job.State.FAILED).update(
        state=Job.State.DONE
    )


def _store(batch: list[Chunk]) -> None:
    vectors = embed([chunk.for_models for chunk in batch])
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
    if settings.RERANKER_MODEL.lower() != "none" and Embedding.objects.exists():
        with suppress(ModelUnavailable):  # search says so
            model_fetch(settings.RERANKER_MODEL)
    queued = Job.objects.filter(kind=EMBED, state__in=jobs.UNFINISHED).values("area")
    for area in Area.objects.filter(id__in=unembedded().values("area")).exclude(id__in=queued):
        jobs.job_add(EMBED, area, priority=Job.Priority.BULK)
