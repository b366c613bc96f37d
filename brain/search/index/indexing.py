"""Keeping chunks in step with notes and sources.

Chunks are written with the change itself, so search never shows text that was undone.
Their vectors follow in a job.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.db.models import QuerySet, prefetch_related_objects

from areas.models import Area
from brain.language.detection import LANGUAGES, language_of
from brain.ledger.selectors import book_of_note
from brain.ledger.timeline import subjects_of
from brain.notes.markdown import join_lines
from brain.notes.models import Note
from brain.search.index.chunking import chunk_texts
from brain.search.index.spaces import chunk_tokens, spaces_live
from brain.search.index.terms import terms_of
from brain.search.models import CARD, Chunk, Embedding, Kind
from sources import jobs
from sources.models import Job, Mail, Reading, Source
from sources.passages import highlighted
from sources.purging import Purge
from sources.readers.contract import COLLECTIONS, QUOTED, SIGNATURE
from sources.readers.letters import is_scaffolding
from sources.selectors import thread_of

EMBED = "embed"
THREAD_REACH = 30  # messages before and after that are compared with a mail


@dataclass(frozen=True)
class Piece:
    """A chunk to be."""

    section: str
    context: str
    text: str
    language: str
    names: str = ""  # more words to be found by

    @property
    def key(self) -> tuple[str, str, str]:
        """A stored chunk that has the same stays."""
        return self.section, self.context, self.text


def index_note(note: Note, *, afresh: bool = False) -> None:
    prefetch_related_objects([note.shape], "sections")
    pieces = []
    if not note.withdrawn:
        pieces.append(_note_piece(note, "", "", note.title))
    pieces += _section_pieces(note)
    pieces += _ledger_pieces(note)
    _move(note.chunks.exclude(area=note.area), note.area)
    chunks_set(note.area, Kind.NOTE, {"note": note}, pieces, afresh=afresh)


def _section_pieces(note: Note) -> Iterator[Piece]:
    lines = list(note.lines.filter(current=True).order_by("position", "key"))
    size = _size()
    for section in note.shape.sections.all():
        text = join_lines(line.wording for line in lines if line.section == section.key)
        context = f"{note.title}, {section.heading}"
        # Each line is made a paragraph, which is cut only if it does not fit.
        for part in chunk_texts(text.replace("\n", "\n\n"), size):
            yield _note_piece(note, section.key, context, part)


def _ledger_pieces(note: Note) -> Iterator[Piece]:
    """Without totals or states, which a change to another note could make untrue."""
    book = book_of_note(note)
    amounts = []
    for entry in book.live:
        # Also where it was filed: the note that a payment follows to may not be indexed again.
        if note.name in (entry.fact.note, entry.filed_in):
            rows = [item.description for item in entry.fact.items]
            amounts.append(", ".join(filter(None, [str(entry.fact), entry.fact.work, *rows])))
    for contract in book.contracts_in(note.name):
        amounts.append(", ".join(filter(None, [contract.fact.name, contract.fact.work])))
    dates = [str(subject.current) for subject in subjects_of(book, note.name)]

    for part, texts in (("amounts", amounts), ("dates", dates)):
        key, heading = "", part
        if section := note.shape.ledger_section(part):
            key, heading = section.key, section.heading
        for text in texts:
            yield _note_piece(note, key, f"{note.title}, {heading}", text)


def _note_piece(note: Note, section: str, context: str, text: str) -> Piece:
    return Piece(section, context, text, _language_in(note.area, text))


def _language_in(area: Area, text: str) -> str:
    """The area's, or else the one that the words tell."""
    for language in LANGUAGES:
        if language in area.language.lower():
            return language
    return language_of(text)


def index_reading(reading: Reading) -> None:
    if reading.source.area.is_tray:  # chunks are embedded, which may be by another server
        return
    thread, place = _thread(reading.source)
    _index_source(reading, thread[:place])
    # Replies that came in first may have been the only place where this one's text stood.
    replies = thread[place + 1 : place + 1 + THREAD_REACH]
    for reply_place, reply in enumerate(replies, place + 1):
        if not reply.chunks.filter(section=QUOTED).exists():
            continue
        if reply_reading := reply.latest_reading():
            _index_source(reply_reading, thread[:reply_place])


def reindex_source(source: Source) -> None:
    _move(source.chunks.exclude(area=source.area), source.area)
    if reading := _searched_reading(source):
        thread, place = _thread(source)
        _index_source(reading, thread[:place], afresh=True)
        index_card(source, afresh=True)


def _searched_reading(source: Source) -> Reading | None:
    as_copy = Mail.objects.filter(source=source).exclude(copy_of=None)
    is_left_out = source.purged or source.area.is_tray or as_copy.exists()
    return None if is_left_out else source.latest_reading()


def index_card(source: Source, *, afresh: bool = False) -> None:
    """One chunk, if the card has words that the source's own title and sender lack."""
    if source.area.is_tray or Mail.objects.filter(source=source).exclude(copy_of=None).exists():
        return
    pieces = []
    if source.card_title or source.card_summary or "party" in source.card_corrected:
        name = str(source) if source.card_title else f"{source}, {source.card.party}".strip(", ")
        text = f"{name}\n{source.card_summary}".strip()
        # A photo without text has no other chunk to be found by its file's name.
        pieces.append(Piece(CARD, "", text, _language_in(source.area, text), source.filename))
    item = {"source": source}
    bulk = afresh or bool(source.batch_id)
    chunks_set(source.area, Kind.SOURCE, item, pieces, afresh=afresh, bulk=bulk, card=True)


def _thread(source: Source) -> tuple[list[Source], int]:
    """The messages of a mail's thread, and its own place among them."""
    if source.kind != "email":
        return [], 0
    thread = thread_of(source)
    if source not in thread:
        return thread, 0
    return thread, thread.index(source)


def chunks_purge(purge: Purge) -> None:
    Chunk.objects.filter(source__in=purge.ids).delete()


def source_refiled(source: Source, old: Area) -> None:
    _move(source.chunks.all(), source.area)
    if old.is_tray and (reading := _searched_reading(source)):
        index_reading(reading)
        index_card(source)


def _index_source(reading: Reading, earlier: list[Source], *, afresh: bool = False) -> None:
    source = reading.source
    overall_language = language_of(reading.text)
    names = f"{source.title} {source.filename} {source.sender}"
    pieces = []
    for mark, text in _source_texts(reading, earlier):
        pieces.append(Piece(mark, "", text, language_of(text) or overall_language, names))
        names = ""  # only its first chunk is found by these
    bulk = afresh or bool(source.batch_id) or source.kind in COLLECTIONS
    chunks_set(source.area, Kind.SOURCE, {"source": source}, pieces, afresh=afresh, bulk=bulk)


def _source_texts(reading: Reading, earlier: list[Source]) -> Iterator[tuple[str, str]]:
    """Each with its mark. Quoted history and signatures count only where no other mail has them."""
    size = _size()
    for text, mark in highlighted(reading.text, reading.marks):
        if mark == QUOTED:
            text = _not_said_before(text, earlier)
        for part in chunk_texts(text, size):
            if mark == SIGNATURE and _signed_before(reading.source, part):
                continue
            yield mark, part


def _not_said_before(quoted: str, earlier: list[Source]) -> str:
    readings = Reading.objects.filter(source__in=earlier[-THREAD_REACH:])
    known = _letters("".join(readings.values_list("text", flat=True)))
    new_lines = []
    for line in quoted.split("\n"):
        line = line.lstrip("> ")
        if _letters(line) not in known and not is_scaffolding(line):
            new_lines.append(line)
    return "\n".join(new_lines)


def _signed_before(source: Source, text: str) -> bool:
    same = Chunk.objects.filter(area=source.area_id, section=SIGNATURE, text=text)
    return same.exclude(source=source).exists()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).casefold()


def _size() -> int:
    return chunk_tokens(spaces_live())


def chunks_set(
    area: Area,
    kind: Kind,
    item: Mapping[str, object],
    pieces: list[Piece],
    *,
    afresh: bool = False,
    bulk: bool = False,
    card: bool = False,
) -> None:
    """Make these the item's chunks. Those it has keep their vectors, and their terms unless
    `afresh`. A source's card and its text are set apart from each other."""
    wanted = {piece.key: piece for piece in reversed(pieces)}  # of twins, the first counts
    own = Chunk.objects.filter(**item)
    if kind == Kind.SOURCE:
        own = own.filter(section=CARD) if card else own.exclude(section=CARD)
    rows = own.values_list("id", "section", "context", "text")
    stored = {(section, context, text): id for id, section, context, text in rows}
    if gone := [id for key, id in stored.items() if key not in wanted]:
        # Locked first, so that no space can add a row between the two deletes.
        Chunk.objects.filter(id__in=list(_locked(gone))).delete()

    renewed = []
    new = []
    for key, piece in reversed(wanted.items()):
        if key in stored and not afresh:
            continue
        chunk = Chunk(
            id=stored.get(key),
            area=area,
            kind=kind,
            section=piece.section,
            context=piece.context,
            text=piece.text,
            terms=terms_of(f"{piece.names} {piece.context} {piece.text}", piece.language),
            **item,
        )
        if key in stored:
            renewed.append(chunk)
        else:
            new.append(chunk)
    Chunk.objects.bulk_update(renewed, ["terms"], batch_size=100)
    if new:
        Chunk.objects.bulk_create(new, batch_size=500)
        _queue_for_vectors(new, area, kind)
        jobs.job_ensure(EMBED, area, Job.Priority.BULK if bulk else Job.Priority.UPLOAD)


def _queue_for_vectors(chunks: list[Chunk], area: Area, kind: Kind) -> None:
    waiting = []
    for space in spaces_live():
        for chunk in chunks:
            waiting.append(Embedding(space=space, chunk=chunk, area=area, kind=kind))
    Embedding.objects.bulk_create(waiting, batch_size=2000)


def _locked(ids: list[int]) -> QuerySet[Chunk, int]:
    return Chunk.objects.filter(id__in=ids).select_for_update().values_list("id", flat=True)


def _move(chunks: QuerySet[Chunk], area: Area) -> None:
    if ids := list(chunks.values_list("id", flat=True)):
        Chunk.objects.filter(id__in=ids).update(area=area)
        Embedding.objects.filter(chunk__in=ids).update(area=area)
        jobs.job_ensure(EMBED, area)
