"""What the rules can say of a source for its card. They write no summary."""

import datetime
import re
from dataclasses import replace

from brain.common.text import fold, one_line
from brain.language.lexicon import VOCABULARIES
from brain.ledger.book import Book
from brain.ledger.facts import TRANSFERS
from brain.ledger.household import household
from proposals.bundle import Notation
from proposals.extraction.rules import fields, parties, words
from proposals.extraction.rules.contracts import RECORD
from proposals.extraction.rules.paper import Paper
from proposals.extraction.rules.reading import sheet_read
from proposals.extraction.rules.rows import Sheet
from proposals.extraction.rules.statements import is_statement as is_a_printed_statement
from sources.models import Card, Reading, Source
from sources.models import DocumentType as Type
from sources.readers.contract import COLLECTIONS
from sources.statements import is_statement

MOST_PAGES = 5
HEADING = 12  # rows
_BY_KIND = {
    "email": Type.MESSAGE,
    "whatsapp": Type.MESSAGE,
    "calendar": Type.APPOINTMENT,
    "html": Type.ARTICLE,
    "markdown": Type.NOTE,
    "text": Type.NOTE,
    "evernote": Type.NOTE,
    "remembered": Type.NOTE,
    "image": Type.PHOTO,
}
_PAPERS = ("pdf", "image", "docx", "rtf", "odt")  # they have a letterhead, and no title
_ON_A_PAPER = (Type.INVOICE, Type.QUOTE, Type.CREDIT, Type.REMINDER)


def card_of(reading: Reading) -> Card:
    source = reading.source
    # A better reader may know a sender or date that the first reading missed.
    better = reading.meta.get("read_as", {})
    plain = Card(
        type=_BY_KIND.get(better.get("kind", source.kind), Type.OTHER),
        party=Source(sender=better.get("sender", source.sender)).sender_name,
        date=_day(better.get("date")) or source.date or _day(reading.meta.get("taken")),
    )
    if source.url:
        plain = replace(plain, type=Type.ARTICLE)
    if is_statement(reading):
        card = replace(plain, type=Type.STATEMENT, title=_name(source, Type.STATEMENT))
    elif source.kind in (*COLLECTIONS, "calendar") or not reading.text.strip():
        card = plain
    else:
        card = _from_text(_sheet(reading), plain)
    if card.type in (Type.PHOTO, Type.LETTER) and not card.title:
        card = replace(card, title=_name(source, card.type))
    return replace(card, title="") if _has_a_name(reading) else card


def _day(text: str | None) -> datetime.date | None:
    return datetime.date.fromisoformat(text) if text else None


def _has_a_name(reading: Reading) -> bool:
    """A subject, a caption or a typed title stands. The first line of a pasted bill does not."""
    source = reading.source
    if source.kind == "e-invoice" or not source.title:
        return False
    first_line = one_line(reading.text.strip().partition("\n")[0], 80)
    return source.kind != "text" or source.title != first_line


def _sheet(reading: Reading) -> Sheet:
    pages = reading.layout.defer("picture")[:MOST_PAGES]
    return Sheet(Notation.of(reading), household(), [page.words for page in pages])


def _from_text(sheet: Sheet, plain: Card) -> Card:
    source = sheet.source
    found = sheet_read(Book([]), sheet)  # a card is the same whatever the ledger holds
    if sheet.rows and not sheet.is_message and is_a_printed_statement(sheet):
        card = _of_a_letter(sheet, plain)
        return replace(card, type=Type.STATEMENT, title=_name(source, Type.STATEMENT))
    if found.papers:
        return _of_papers(found.papers, plain)
    if found.agreements and found.agreements[0].kind == RECORD:
        card = plain if sheet.is_message else _of_a_letter(sheet, plain)
        party = found.agreements[0].party or card.party
        title = card.title or _name(source, Type.CONTRACT)
        return replace(card, type=Type.CONTRACT, party=party, title=title)
    if sheet.is_message:
        return replace(plain, type=Type.MESSAGE)
    if source.kind not in _PAPERS or not sheet.rows:
        return plain
    card = _of_a_letter(sheet, plain)
    if (kind := fields.kind_of(sheet)) in _ON_A_PAPER:
        number = fields.number_of(sheet, words.KINDS[kind])[0]
        return replace(card, type=kind, title=f"{_name(source, kind)} {number}".strip())
    # Any picture may have a few words on it. A letter has a date.
    return card if fields.date_of(sheet)[0] or source.kind != "image" else plain


def _of_papers(papers: list[Paper], plain: Card) -> Card:
    paper = papers[0]
    kind = paper.kind
    is_paid = kind == Type.INVOICE and paper.paid == paper.total.value
    if kind in TRANSFERS or (is_paid and fields.kind_of(paper.sheet) != Type.INVOICE):
        kind = Type.RECEIPT
    numbers = [each.reference for each in papers[:3] if each.reference]
    title = f"{_name(paper.sheet.source, kind)} {', '.join(dict.fromkeys(numbers))}".strip()
    return Card(title, kind, paper.party or plain.party, paper.date or plain.date)


def _of_a_letter(sheet: Sheet, plain: Card) -> Card:
    date = fields.date_of(sheet)[0]
    # Without a date it need not be a letter, and then its top line is no sender.
    party = parties.side_of(sheet).party if date else parties.firm_in(sheet.rows[:HEADING])
    title = fields.subject_of(sheet) or _heading(sheet, party)
    kind = Type.LETTER if date and party else Type.OTHER
    return Card(title, kind, party or plain.party, date or plain.date)


def _heading(sheet: Sheet, party: str) -> str:
    """The line near the top that is set in the largest letters, apart from the sender's name."""
    heights = {word[0]: word[5] - word[3] for page in sheet.pages[:1] for word in page}
    usual = sorted(heights.values())[len(heights) // 2] if heights else 0
    larger = 1.4 if sheet.source.kind == "image" else 1.1  # recognised heights vary by themselves
    lines = []
    for row in sheet.rows[:HEADING]:
        text = row.text[slice(*row.cells()[0])]
        is_the_sender = bool(party) and (fold(party) in fold(text) or fold(text) in fold(party))
        if is_the_sender or len(text) > 80 or not re.search(r"[^\W\d]{4}", text):
            continue
        if heights.get(row.start, 0) > larger * usual or (not heights and row.number == 0):
            lines.append((-heights.get(row.start, 0), row.number, text))
    return min(lines)[2] if lines else ""


def _name(source: Source, kind: str) -> str:
    """In the area's language, if that has a vocabulary."""
    for language, vocabulary in VOCABULARIES.items():
        if language in source.area.language.lower() and kind in vocabulary.card_titles:
            return vocabulary.card_titles[kind]
    return VOCABULARIES["english"].card_titles[kind]
