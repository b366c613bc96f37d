"""Keeping chunks in step with notes and sources.

Chunks are written with the change itself, so search never shows text that was undone.
Their vectors follow in a job.
"""

from collections import defaultdict
from collections.abc import Iterator

from django.db.models import prefetch_related_objects

from areas.models import Area
from brain.language.detection import LANGUAGES, language_of
from brain.ledger.book import Book
from brain.ledger.contracts import Contract
from brain.ledger.entries import Entry
from brain.ledger.selectors import books_of_notes
from brain.ledger.timeline import Subject, subjects_of
from brain.notes.markdown import join_lines
from brain.notes.models import Line, Note
from brain.notes.selectors import current_lines
from brain.search.index.chunking import chunk_texts
from brain.search.index.chunks import Piece, chunks_move, chunks_set
from brain.search.index.spaces import chunk_tokens, spaces_live
from brain.search.index.words import words_prune
from brain.search.models import CARD, Chunk, Kind
from sources.models import Mail, Reading, Source
from sources.passages import highlighted
from sources.purging import Purge
from sources.quoting import Said
from sources.readers.contract import COLLECTIONS, QUOTED, SIGNATURE
from sources.selectors import thread_of

THREAD_REACH = 30  # messages before and after that are compared with a mail


def index_notes(notes: list[Note], *, afresh: bool = False) -> None:
    prefetch_related_objects(notes, "area", "shape__sections")
    lines, size = defaultdict(list), _size()
    for line in current_lines(notes):
        lines[line.note_id].append(line)
    for area in {note.area for note in notes}:
        own = [note for note in notes if note.area == area]
        books, wanted = books_of_notes(area, [note.name for note in own]), {}
        for note in own:
            pieces = [] if note.withdrawn else [_note_piece(note, "", "", note.title)]
            pieces += _section_pieces(note, lines[note.id], size)
            pieces += _ledger_pieces(note, books[note.name])
            wanted[note.id] = pieces
        chunks_move(Chunk.objects.filter(note__in=own).exclude(area=area), area)
        chunks_set(area, Kind.NOTE, wanted, afresh=afresh)


def _section_pieces(note: Note, lines: list[Line], size: int) -> Iterator[Piece]:
    for section in note.shape.sections.all():
        text = join_lines(line.wording for line in lines if line.section == section.key)
        context = f"{note.title}, {section.heading}"
        # Each line is made a paragraph, which is cut only if it does not fit.
        for part in chunk_texts(text.replace("\n", "\n\n"), size) if text else ():
            yield _note_piece(note, section.key, context, part)


def _ledger_pieces(note: Note, book: Book) -> Iterator[Piece]:
    # Also where it was filed: the note that a payment follows to may not be indexed again.
    entries = [each for each in book.entries if note.name in (each.fact.note, each.filed_in)]
    amounts: list[Entry | Contract] = [*entries, *book.contracts_in(note.name)]
    for part, things in (("amounts", amounts), ("dates", subjects_of(book, note.name))):
        key, heading = "", part
        if section := note.shape.ledger_section(part):
            key, heading = section.key, section.heading
        for thing in things:
            yield _note_piece(note, key, f"{note.title}, {heading}", ledger_text(thing))


def ledger_text(thing: Entry | Contract | Subject) -> str:
    """Without totals or states, which a change to another note could make untrue."""
    if isinstance(thing, Subject):
        return str(thing.current)
    if isinstance(thing, Contract):
        parts = [thing.fact.name, thing.fact.work]
    else:
        parts = [str(thing.fact), thing.fact.work, *(row.description for row in thing.fact.items)]
    return ", ".join(filter(None, parts))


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
    chunks_move(source.chunks.exclude(area=source.area), source.area)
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
        pieces.append(Piece(CARD, "", text, _language_in(source.area, text), _file_name(source)))
    bulk = afresh or bool(source.batch_id)
    chunks_set(source.area, Kind.SOURCE, {source.id: pieces}, afresh=afresh, bulk=bulk, card=True)


def _file_name(source: Source) -> str:
    """Also without its ending, which would make IMG_4412.jpg another code than IMG_4412."""
    return f"{source.filename} {source.filename.rpartition('.')[0]}"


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
    words_prune()


def source_refiled(source: Source, old: Area) -> None:
    chunks_move(source.chunks.all(), source.area)
    if old.is_tray and (reading := _searched_reading(source)):
        index_reading(reading)
        index_card(source)


def _index_source(reading: Reading, earlier: list[Source], *, afresh: bool = False) -> None:
    source = reading.source
    overall_language = language_of(reading.text)
    names = f"{source.title} {_file_name(source)} {source.sender}"
    pieces = []
    for mark, text in _source_texts(reading, earlier):
        pieces.append(Piece(mark, "", text, language_of(text) or overall_language, names))
        names = ""  # only its first chunk is found by these
    bulk = afresh or bool(source.batch_id) or source.kind in COLLECTIONS
    chunks_set(source.area, Kind.SOURCE, {source.id: pieces}, afresh=afresh, bulk=bulk)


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
    said, new_lines = Said(earlier[-THREAD_REACH:]), []
    for line in quoted.split("\n"):
        if not said.has(line):
            new_lines.append(line.lstrip("> "))
    return "\n".join(new_lines)


def _signed_before(source: Source, text: str) -> bool:
    same = Chunk.objects.filter(area=source.area_id, section=SIGNATURE, text=text)
    return same.exclude(source=source).exists()


def _size() -> int:
    return chunk_tokens(spaces_live())
