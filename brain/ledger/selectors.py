import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet

from areas.access import Caller
from areas.models import Area
from brain.common import sql
from brain.common.errors import Conflict, Invalid, NotFound
from brain.ledger.book import Book
from brain.ledger.contracts import Contract
from brain.ledger.entries import Entry
from brain.ledger.facts import (
    Correction,
    Fact,
)
from brain.ledger.household import household
from brain.ledger.models import Alias, Budget, Record
from brain.ledger.standing import standing_of, standing_records
from brain.ledger.warnings import LedgerWarning, warnings_of
from brain.notes.models import Citation, Note, Revision, not_undone_sql
from brain.notes.selectors import citations_by, note_get, note_list, note_name, revisions_by_id

_NEVER = datetime.date.max


@dataclass(frozen=True)
class Trace:
    """Where a fact comes from."""

    revision: Revision
    citations: list[Citation]
    reworded: bool


def undone_records(area: Area) -> QuerySet[Record]:
    """What was typed, undone and not put back. The last undone comes first."""
    typed = Record.objects.filter(revision__note__area=area, revision__proposed_by="")
    put_back = standing_records(area).filter(key=OuterRef("key"))
    undone = typed.filter(revision__undone_by__isnull=False).exclude(Exists(put_back))
    return undone.filter(revision__note__withdrawn=False).order_by("-revision__undone_by__written")


def aliases_of(area: Area) -> dict[str, str]:
    return dict(Alias.objects.filter(area=area).values_list("variant", "name"))


def book_of(area: Area, as_of: datetime.date | None = None) -> Book:
    """With `as_of`, of what the papers up to that day said, and what had been typed by then."""
    standing = standing_of(area)
    if not standing.by_record:
        return Book([], as_of=as_of)
    book = standing.book(aliases_of(area), household())
    if as_of is None:
        return book
    return book.kept("as of", lambda: _past_book(area, book, as_of), given=as_of)


def _past_book(area: Area, book: Book, day: datetime.date) -> Book:
    undated = standing_records(area).filter(said_on=None, revision__created_at__date__lte=day)
    there = set(undated.values_list("key", flat=True))
    facts = [each for each in book.facts if each.id in there or (each.said_on or _NEVER) <= day]
    return Book(facts, book.aliases, book.me, day)


def books_of_notes(area: Area, names: Iterable[str]) -> dict[str, Book]:
    """Each is enough to list its note's entries and dates, though not for states or totals."""
    index, aliases, books = standing_of(area).index, aliases_of(area), {}
    for name in names:
        facts: dict[UUID, Fact] = {}
        for fact in index.by_note.get(name, ()):
            key = (fact.target if isinstance(fact, Correction) else None) or fact.id
            about = [fact, index.by_id.get(key, fact), *index.by_target.get(key, ())]
            facts |= {each.id: each for each in about}
        books[name] = Book(facts.values(), aliases)
    return books


def books_named(
    caller: Caller, area: str, note: str, as_of: datetime.date | None = None
) -> list[tuple[Area, Note | None, Book]]:
    """For optional filters. A note's name is enough if only one area has it."""
    if not note.strip():
        return [(each, None, book_of(each, as_of)) for each in caller.areas_named(area)]
    if not area.strip():
        area, _, name = note.strip().rpartition("/")
        homes = [each.area.name for each in note_list(caller, area).filter(name=note_name(name))]
        if len(homes) > 1:
            raise Invalid(f"Give the area too: {', '.join(homes)} all have a note “{name}”.")
        if not homes:
            raise NotFound(f"There is no note “{note}”.")
        area = homes[0]
    found = note_get(caller, area, note)
    return [(found.area, found, book_of(found.area, as_of))]


def warnings_in(book: Book, note: str = "") -> list[LedgerWarning]:
    every = book.kept("warnings", lambda: warnings_of(book, book.today))
    return [each for each in every if each.fact.note == note] if note else every


def warnings_about(book: Book, fact: Fact) -> list[LedgerWarning]:
    def by_fact() -> dict[UUID, list[LedgerWarning]]:
        found = defaultdict(list)
        for warning in warnings_in(book):
            found[warning.fact.id].append(warning)
        return found

    return book.kept("warnings by fact", by_fact).get(fact.id, [])


def entry_get(caller: Caller, entry_id: UUID) -> tuple[Area, Book, Entry]:
    homes = Record.objects.filter(key=entry_id).values_list("revision__note__area", flat=True)
    for area in (area for area in caller.areas if area.id in homes):
        book = book_of(area)
        if entry := book.by_id.get(entry_id):
            return area, book, entry
    raise NotFound(f"There is no entry {entry_id} in the ledger.")


def contract_get(caller: Caller, contract_id: UUID) -> tuple[Area, Book, Contract]:
    """By the id of any of its versions."""
    area, book, entry = entry_get(caller, contract_id)
    if not (contract := book.contract_of(entry.fact)):
        raise NotFound(f"There is no contract {contract_id} in the ledger.")
    return area, book, contract


def traces_of(
    caller: Caller, area: Area, facts: Iterable[Fact], as_of: datetime.date | None = None
) -> dict[UUID, Trace]:
    return _traces(caller, area, [fact.id for fact in facts], as_of)


def _traces(
    caller: Caller, area: Area, keys: list[UUID], as_of: datetime.date | None
) -> dict[UUID, Trace]:
    if not keys:
        return {}
    found = sql.rows(
        "SELECT key, own.id, reworded FROM ledger_record "
        "JOIN notes_revision own ON own.id = revision_id JOIN notes_note note ON note.id = note_id "
        f"WHERE key = ANY(%s) AND note.area_id = %s AND {not_undone_sql('own')}",
        [keys, area.id],
    )
    ids = [revision for _, revision, _ in found]
    revisions, cited = revisions_by_id(caller, ids), citations_by(caller, "revision_id", ids)
    if as_of:
        for id in ids:
            cited[id] = [each for each in cited[id] if not _is_of_a_later_paper(each, as_of)]
    return {key: Trace(revisions[id], cited[id], reworded) for key, id, reworded in found}


def _is_of_a_later_paper(citation: Citation, day: datetime.date) -> bool:
    """A fact's own source always shows, also a statement that was exported after its row."""
    return citation.secondary and (citation.source.date or day) > day


def budgets_of(
    area: Area, note: Note | None, as_of: datetime.date | None = None
) -> dict[str, Decimal]:
    """By currency."""
    budgets = (
        Budget.objects.filter(note=note) if note else Budget.objects.filter(area=area, note=None)
    )
    if as_of:
        budgets = budgets.filter(created_at__date__lte=as_of)
    latest = dict(budgets.values_list("currency", "amount"))
    return {currency: amount for currency, amount in latest.items() if amount is not None}


class Traces(dict[UUID, Trace]):
    """Loaded as they are needed, since a page shows few of a book's facts."""

    def __init__(self, caller: Caller, area: Area, book: Book) -> None:
        self.caller, self.area, self.book = caller, area, book
        self._expected: set[UUID] = set()

    def expect(self, facts: Iterable[Fact]) -> None:
        """These come along with the next one that is asked for."""
        self._expected.update(fact.id for fact in facts if fact.id not in self)

    def __missing__(self, key: UUID) -> Trace:
        keys, self._expected = [key, *self._expected], set()
        self.update(_traces(self.caller, self.area, keys, self.book.as_of))
        if key not in self:
            raise Conflict("The ledger has just changed. Look again.")
        return self[key]
