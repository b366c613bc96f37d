"""Asking a book by note, party, period and direction."""

import datetime
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from brain.common.errors import Invalid
from brain.language.names import name_key
from brain.ledger.book import Book
from brain.ledger.comparison import Comparison, comparisons_of
from brain.ledger.contracts import Contract
from brain.ledger.entries import Entry, Totals, Work, sums
from brain.ledger.facts import IN, OUT, FactKind
from brain.ledger.refunds import RefundOwed, refunds_summed
from brain.ledger.warnings import LedgerWarning

ALL = "all"
DIRECTIONS = (OUT, IN, ALL)


@dataclass(frozen=True)
class Question:
    note: str = ""
    party: str = ""
    direction: str = ALL
    since: datetime.date | None = None
    until: datetime.date | None = None

    def __post_init__(self) -> None:
        if self.direction not in DIRECTIONS:
            raise Invalid(f"direction must be out, in or all, not “{self.direction[:40]}”.")
        if self.since and self.until and self.since > self.until:
            raise Invalid(f"since, {self.since}, lies after until, {self.until}.")

    @property
    def has_period(self) -> bool:
        return bool(self.since or self.until)

    @property
    def is_narrowed(self) -> bool:
        """Whether it may be about only a part of a work."""
        return bool(self.party.strip()) or self.has_period

    @property
    def directions(self) -> tuple[str, ...]:
        return (OUT, IN) if self.direction == ALL else (self.direction,)

    def covers(self, day: datetime.date) -> bool:
        return (self.since or day) <= day <= (self.until or day)


@dataclass
class Party:
    name: str
    totals: dict[str, Totals]
    income: dict[str, Totals]
    refunded: dict[str, Decimal]  # by currency. What was paid, in `totals`, is after this
    last_day: datetime.date


@dataclass
class Answer:
    """The part of a book that a question is about."""

    book: Book
    question: Question
    _sums: dict[str, dict[str, Totals]] = field(default_factory=dict)  # by direction

    @cached_property
    def _accounts(self) -> set[str] | None:
        """The party that has the name, else all that have its words, else parts of them."""
        asked = self.question.party.strip()
        if not asked:
            return None
        keys, words = self.book.party_keys(asked), set(name_key(asked).split())
        same, longer, partly = set(), set(), set()
        for party, (entry, *_) in self.book.by_party.items():
            name = name_key(party)
            if keys[party] == keys[asked]:
                same.add(entry.party_key)
            elif words <= set(name.split()):
                longer.add(entry.party_key)
            elif all(word in name for word in words):
                partly.add(entry.party_key)
        return same or longer or partly

    def is_about(self, entry: Entry) -> bool:
        of_the_party = self._accounts is None or entry.account in self._accounts
        return of_the_party and self.question.note in ("", entry.fact.note)

    @cached_property
    def _both_ways(self) -> list[Entry]:
        entries = self.book.entries_in(self.question.note)
        if not self.question.is_narrowed:
            return entries
        return [e for e in entries if self.is_about(e) and self.question.covers(e.fact.day)]

    @cached_property
    def entries(self) -> list[Entry]:
        """By date."""
        return [e for e in self._both_ways if e.fact.direction in self.question.directions]

    @cached_property
    def works(self) -> list[Work]:
        return self.book.works_of(self.entries)

    @cached_property
    def latest_works(self) -> list[Work]:
        """The last active first."""
        return sorted(self.works, key=lambda work: work.entries[-1].order)[::-1]

    @cached_property
    def by_work(self) -> list[Entry]:
        """Those of the last active work first."""
        asked = set(self.entries)
        return [entry for work in self.latest_works for entry in work.entries if entry in asked]

    @cached_property
    def _among(self) -> set[Entry]:
        return set(self._both_ways)

    def part_of(self, work: Work) -> Work:
        if not self.question.is_narrowed:
            return work
        return replace(work, entries=[entry for entry in work.entries if entry in self._among])

    def work_totals(self, work: Work) -> dict[str, Totals]:
        if not self.question.is_narrowed:
            return work.totals
        return self._totals(self.part_of(work).entries, work.direction)

    def comparisons(self, work: Work) -> list[Comparison]:
        """As the work stood at the end of the period. None if that takes other bills too."""
        if not self.question.is_narrowed:
            return comparisons_of(work)
        until = self.question.until or datetime.date.max
        then = replace(work, entries=[entry for entry in work.entries if entry.fact.day <= until])
        bills = then.of_kind(FactKind.INVOICE) + then.of_kind(FactKind.CREDIT)
        return comparisons_of(then) if self._among.issuperset(bills) else []

    def warnings_among(self, warnings: Iterable[LedgerWarning]) -> list[LedgerWarning]:
        """Those about its entries, and about what was said of its contracts for the period."""
        asked = {entry.fact.id for entry in self.entries}
        for contract in self.contracts:
            asked.add(contract.fact.id)
            asked.update(fact.id for fact in contract.history if self.question.covers(fact.day))
        return [each for each in warnings if each.fact.id in asked]

    @cached_property
    def contracts(self) -> list[Contract]:
        """Those that ran at some time in the period."""
        found, since, until = [], self.question.since, self.question.until
        for each in self.book.contracts_in(self.question.note):
            is_over = since and each.last_day and each.last_day < since
            is_to_come = until and each.start and each.start > until
            is_asked = self.is_about(each.entry) and each.fact.direction in self.question.directions
            if is_asked and not (is_over or is_to_come):
                found.append(each)
        return found

    def totals(self, direction: str = OUT) -> dict[str, Totals]:
        if direction not in self._sums:
            self._sums[direction] = self._totals(self._both_ways, direction)
        return self._sums[direction]

    def _totals(self, entries: list[Entry], direction: str) -> dict[str, Totals]:
        """In a period, a payment counts on its own day, whenever its invoice is dated."""
        own = [entry for entry in entries if entry.fact.direction == direction]
        totals = sums(own, where_dated=self.question.has_period)
        among = set(own)
        for work in {entry.work for entry in own}:
            if not (accepted := work.accepted):
                continue
            # The excess counts once: with the quote, or in a period with the last invoice.
            bills = work.of_kind(FactKind.INVOICE)
            carrier = bills[-1] if self.question.has_period and bills else accepted[0]
            if carrier in among:
                for currency, each in work.totals.items():
                    if each.over_quote:
                        totals.setdefault(currency, Totals()).over_quote += each.over_quote
        return totals

    def to_pay(self, direction: str = OUT) -> list[Entry]:
        unpaid = self.book.to_pay(self.question.note, direction)
        return [entry for entry in unpaid if entry in self._among]

    def refunds_owed(self, direction: str = OUT) -> list[RefundOwed]:
        due = self.book.refunds_due(self.question.note, direction)
        return refunds_summed(entry for entry in due if entry in self._among)

    @cached_property
    def notes(self) -> list[tuple[str, dict[str, Totals], dict[str, Totals]]]:
        """Each with its costs and its income."""
        by_note = defaultdict(list)
        for entry in self.entries:
            by_note[entry.fact.note].append(entry)
        return [
            (note, self._totals(entries, OUT), self._totals(entries, IN))
            for note, entries in sorted(by_note.items())
        ]

    @cached_property
    def parties(self) -> list[Party]:
        """Each under the fullest name that it has."""
        accounts, names = defaultdict(list), {}
        for entry in self.entries:
            accounts[entry.account].append(entry)
        for party in sorted(self.book.by_party, key=len):
            names[self.book.by_party[party][0].party_key] = party
        found = []
        for key, entries in accounts.items():
            refunded: dict[str, Decimal] = defaultdict(Decimal)
            for entry in entries:
                if entry.amount < 0 and entry.fact.direction == OUT:
                    refunded[entry.fact.currency] -= entry.amount
            costs, income = self._totals(entries, OUT), self._totals(entries, IN)
            found.append(Party(names[key], costs, income, dict(refunded), entries[-1].fact.day))
        return sorted(found, key=lambda party: party.name.casefold())

    def months(self, direction: str = OUT) -> dict[datetime.date, dict[str, Totals]]:
        """By the first day of each month that has entries. Each counts on its own day."""
        return self._months.get(direction, {})

    @cached_property
    def _months(self) -> dict[str, dict[datetime.date, dict[str, Totals]]]:
        by_month = defaultdict(list)
        for entry in self._both_ways:
            if entry.fact.kind != FactKind.QUOTE:
                by_month[entry.fact.direction, entry.fact.day.replace(day=1)].append(entry)
        months: dict[str, dict[datetime.date, dict[str, Totals]]] = defaultdict(dict)
        for (direction, month), entries in by_month.items():
            months[direction][month] = sums(entries, where_dated=True)
        return months


def answer_to(book: Book, question: Question) -> Answer:
    """A book keeps that about its whole area, which takes longest, and the last narrower one."""
    is_whole = not (question.note or question.is_narrowed)
    return book.kept(question if is_whole else "answer", lambda: Answer(book, question), question)


def firm_of(book: Book, note: str, title: str) -> Answer | None:
    """All money with the party that a note is named after, if some of it is in other notes."""
    for name in (title, note.replace("-", " ")):
        keys, words = book.party_keys(name), name.split()
        for party, entries in book.by_party.items():
            if keys[party] != keys[name]:
                continue
            # One word, such as "Energy", is a subject, unless it is all or the start of the name.
            is_a_name = len(words) > 1 or name_key(party.split()[0]) == name_key(name)
            if is_a_name and any(entry.counts and entry.fact.note != note for entry in entries):
                return Answer(book, Question(party=party))
    return None
