"""From a set of facts to entries, works, contracts and totals.

Everything is resolved here, on reading, so the result does not depend on the order of review.
"""

import datetime
from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from django.utils import timezone

from brain.language.amounts import packed
from brain.language.names import name_key, name_keys
from brain.ledger.contracts import Contract
from brain.ledger.debits import debits_assign, gaps_close, reversals_charge
from brain.ledger.entries import REPEAT, VOID, Entry, Totals, Work, sums
from brain.ledger.facts import (
    OUT,
    SETTLING,
    ContractChange,
    Correction,
    DateFact,
    EntryFact,
    EntryVerdict,
    Fact,
    FactKind,
    MoneyFact,
)
from brain.ledger.quotes import quotes_settle
from brain.ledger.refunds import RefundOwed, refunds_summed
from brain.ledger.repeats import repeats_mark
from brain.ledger.settling import account_settle
from brain.ledger.targets import Targets

if TYPE_CHECKING:
    from brain.ledger.household import Household

# An entry takes its direction and its note from its target, so that has to have them first.
_TURNS = (FactKind.QUOTE, FactKind.INVOICE, FactKind.CREDIT, FactKind.PAYMENT, FactKind.REFUND)
_Kept = TypeVar("_Kept")


class Book:
    def __init__(
        self,
        facts: Iterable[Fact],
        aliases: Mapping[str, str] | None = None,
        me: "Household | None" = None,
        as_of: datetime.date | None = None,
    ) -> None:
        self.as_of = as_of  # the day up to which the facts were said, unless they are all there
        self.facts = sorted(facts, key=lambda fact: fact.order)
        self.aliases, self.me = aliases or {}, me
        self._kept: dict[object, tuple[object, Any]] = {}
        self.by_id: dict[UUID, Entry] = {}  # also each version of a contract
        self.dates: list[DateFact] = []
        self.strays: list[MoneyFact] = []  # verdicts and changes that find nothing to change
        amendments: list[Correction | EntryVerdict] = []
        choices: list[EntryVerdict] = []
        changes: list[ContractChange] = []
        for fact in self.facts:
            match fact:
                case EntryFact() if fact.kind in (*_TURNS, FactKind.CONTRACT):
                    self.by_id[fact.id] = Entry(fact, fact)
                case DateFact():
                    self.dates.append(fact)
                case ContractChange():
                    changes.append(fact)
                case Correction() | EntryVerdict(kind=FactKind.VOID):
                    amendments.append(fact)
                case EntryVerdict(kind=FactKind.ACCEPT | FactKind.DECLINE):
                    choices.append(fact)
                case _:
                    raise ValueError(f"The book cannot count a fact of the kind “{fact.kind}”.")
        self._index()
        if amendments:
            self._amend(amendments)
            self._index()  # a choice names a quote by its corrected reference
        self._amend(choices)
        by_date = sorted(self.by_id.values(), key=lambda entry: entry.order)
        self.entries = [entry for entry in by_date if entry.fact.kind != FactKind.CONTRACT]
        self.contracts = self._contracts(changes)
        self._refer()
        repeats_mark([entry for entry in self.entries if entry.counts])
        for contract in self.contracts:
            debits_assign(contract)
        self.live = [entry for entry in self.entries if entry.counts]
        self._follow()
        self.works = self._works(by_date)
        for work in self.works:
            quotes_settle(work.of_kind(FactKind.QUOTE))
        self._settle_accounts()

    @property
    def today(self) -> datetime.date:
        """What is overdue, a contract's price and its next deadline are judged on this day."""
        return self.as_of or timezone.localdate()

    def kept(self, name: object, make: Callable[[], _Kept], given: object = None) -> _Kept:
        """What follows from this book is worked out once a day, and again if `given` differs."""
        made_of = (self.today, given)
        kept = self._kept.get(name)
        if not kept or kept[0] != made_of:
            kept = self._kept[name] = made_of, make()
        return kept[1]

    def with_fact(self, fact: Fact) -> "Book":
        """As it would be with this fact, in place of any that has its id."""
        others = [each for each in self.facts if each.id != fact.id]
        last = max((each.written for each in others), default=0)
        added = replace(fact, written=fact.written or last + 1)
        return Book([*others, added], self.aliases, self.me, self.as_of)

    def totals(self, note: str = "", direction: str = OUT) -> dict[str, Totals]:
        """By currency. What a work is over its quote counts with the note of that quote."""
        totals = sums(self.live_in(note, direction))
        for work in self._works_by_note.get(note, []) if note else self.works:
            if work.direction == direction and work.accepted:
                for currency, each in work.totals.items():
                    if each.over_quote:
                        totals.setdefault(currency, Totals()).over_quote += each.over_quote
        return totals

    def live_in(self, note: str, direction: str) -> list[Entry]:
        return [entry for entry in self.entries_in(note) if entry.fact.direction == direction]

    def entries_in(self, note: str = "") -> list[Entry]:
        """Those that count."""
        return self._live_by_note.get(note, []) if note else self.live

    def dates_in(self, note: str = "") -> list[DateFact]:
        return self._dates_by_note.get(note, []) if note else self.dates

    def contracts_in(self, note: str = "") -> list[Contract]:
        return self._contracts_by_note.get(note, []) if note else self.contracts

    def works_of(self, entries: Iterable[Entry]) -> list[Work]:
        """In the book's order."""
        return sorted({entry.work for entry in entries}, key=self._work_places.__getitem__)

    @cached_property
    def _live_by_note(self) -> dict[str, list[Entry]]:
        return _grouped(self.live, lambda entry: entry.fact.note)

    @cached_property
    def _dates_by_note(self) -> dict[str, list[DateFact]]:
        return _grouped(self.dates, lambda fact: fact.note)

    @cached_property
    def _contracts_by_note(self) -> dict[str, list[Contract]]:
        return _grouped(self.contracts, lambda contract: contract.fact.note)

    @cached_property
    def _works_by_note(self) -> dict[str, list[Work]]:
        return _grouped(self.works, lambda work: work.note)

    @cached_property
    def _work_places(self) -> dict[Work, int]:
        return {work: place for place, work in enumerate(self.works)}

    @cached_property
    def by_party(self) -> dict[str, list[Entry]]:
        """All entries and versions of contracts, by their party's name as it is spelt."""
        return _grouped(self.by_id.values(), lambda entry: entry.fact.party)

    @cached_property
    def facts_by_id(self) -> dict[UUID, Fact]:
        return {fact.id: fact for fact in self.facts}

    @cached_property
    def holders(self) -> dict[UUID, Entry]:
        """By a fact's id, the entry or contract in whose history it is."""
        found = {}
        for contract in self.contracts:
            for change in contract.changes:
                found[change.id] = contract.entry
        for entry in self.by_id.values():
            for fact in entry.history:
                found[fact.id] = entry
        return found

    def to_pay(self, note: str = "", direction: str = OUT) -> list[Entry]:
        """Open invoices, the first due first. Those that go `IN` are owed to the household."""
        unpaid = [entry for entry in self._open_in(note, direction) if entry.left]
        return sorted(unpaid, key=lambda entry: entry.fact.due or datetime.date.max)

    def refunds_due(self, note: str = "", direction: str = OUT) -> list[Entry]:
        """Credits and overpayments whose `spare` has yet to come back. A deposit is neither."""
        found = []
        for entry in self._open_in(note, direction):
            if entry.spare > 0 and (entry.fact.kind == FactKind.CREDIT or entry.invoice):
                found.append(entry)
        return found

    def _open_in(self, note: str, direction: str) -> list[Entry]:
        entries = self.entries_in(note) if note else self.unsettled
        return [entry for entry in entries if entry.fact.direction == direction]

    @cached_property
    def unsettled(self) -> list[Entry]:
        return [entry for entry in self.live if entry.left or entry.spare]

    def refunds_owed(self, note: str = "", direction: str = OUT) -> list[RefundOwed]:
        """`refunds_due`, summed for each invoice."""
        return refunds_summed(self.refunds_due(note, direction))

    @property
    def repeats(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.status == REPEAT]

    def referenced(self, fact: MoneyFact, reference: str) -> list[Entry]:
        return self._targets.referenced(fact, reference)

    def pointed_at(self, fact: MoneyFact) -> Entry | None:
        if isinstance(fact, ContractChange) and (contract := self._targets.contract_meant(fact)):
            return contract.entry
        return self._targets.pointed_at(fact)

    def contract_of(self, fact: Fact) -> Contract | None:
        """The one that this fact is a version or a change of."""
        for contract in self.contracts:
            if any(each.id == fact.id for each in contract.history):
                return contract
        return None

    def party_keys(self, party: str) -> dict[str, str]:
        return self._targets.party_keys(party)

    def _index(self) -> None:
        names = {fact.party for fact in self.facts if isinstance(fact, MoneyFact) and fact.party}
        self._targets = Targets(self.by_id, names, self.aliases)

    def _amend(self, facts: Iterable[Correction | EntryVerdict]) -> None:
        for fact in facts:
            if not (entry := self.pointed_at(fact)):
                self.strays.append(fact)
                continue
            entry.changes.append(fact)
            if isinstance(fact, Correction):
                entry.fact = _corrected(entry.fact, fact)
            elif fact.kind == FactKind.VOID:
                entry.status = VOID
            else:
                entry.verdict = fact

    def _contracts(self, changes: list[ContractChange]) -> list[Contract]:
        versions = [e for e in self.by_id.values() if e.fact.kind == FactKind.CONTRACT]
        works = name_keys({each.fact.work for each in versions}, self.aliases, shortened=True)
        contracts = []
        for entry in versions:
            entry.filed_in = entry.fact.note
            entry.fact = entry.fact.but(direction=entry.fact.direction or OUT)
            if entry.status == VOID:
                continue
            known = self._targets.contracts[entry.party_key]
            same = [each for each in known if _is_version(entry, each.entry, works)]
            if len(same) == 1:
                same[0].versions.append(entry)
                entry.target = same[0].entry
            else:
                contracts.append(Contract([entry]))
                known.append(contracts[-1])
        meant = [(change, self._targets.contract_meant(change)) for change in changes]
        for change, contract in meant:
            (contract.changes if contract else self.strays).append(change)
        return contracts

    def _refer(self) -> None:
        for kind in _TURNS:
            of_kind = [entry for entry in self.entries if entry.fact.kind == kind]
            for entry in of_kind:
                entry.filed_in = entry.fact.note
                entry.target = self._targets.target_of(entry)
                if entry.target and entry.counts:
                    entry.target.referring.append(entry)
            for entry in of_kind:
                if not entry.fact.direction:
                    inherited = entry.target.fact.direction if entry.target else ""
                    entry.fact = entry.fact.but(direction=inherited or OUT)

    def _follow(self) -> None:
        for kind in _TURNS:
            for entry in self.entries:
                if entry.fact.kind == kind and kind in SETTLING and entry.target:
                    _rehome(entry, entry.target)

    def _settle_accounts(self) -> None:
        accounts = defaultdict(list)
        for entry in self.live:
            accounts[entry.account, entry.fact.currency, entry.fact.direction].append(entry)
        for entries in accounts.values():
            account_settle(entries)
        for contract in self.contracts:
            reversals_charge(contract)
            gaps_close(contract)
        for entry in self.live:
            places = {(part.holder.work, part.holder.fact.note) for part in entry.parts}
            if len(places) == 1 and not (entry.target or entry.spare):
                _join(entry, entry.parts[0].holder)
        self.works = [work for work in self.works if work.entries]

    def _works(self, by_date: list[Entry]) -> list[Work]:
        keys = name_keys({e.fact.work for e in by_date if e.fact.work}, self.aliases)
        groups: dict[object, list[Entry]] = defaultdict(list)
        roots = {entry: _root(entry) for entry in by_date}
        for entry, root in roots.items():
            # Without a work it is its own. Versions and copies of one document stay together.
            own = (root.party_key, packed(root.fact.reference) or root.fact.id)
            work_key = keys.get(root.fact.work) or own
            is_contract = root.fact.kind == FactKind.CONTRACT  # its debits are no part of a quote
            groups[root.fact.note, entry.fact.direction, is_contract, work_key].append(entry)
        works = []
        for entries in groups.values():
            first = roots[entries[0]].fact
            name = self._work_name([roots[entry] for entry in entries])
            unnamed = f"{first.party} {first.reference}".strip()
            work = Work(name or unnamed, first.note, bool(name), entries[0].fact.direction)
            for entry in entries:
                entry.work = work
                if entry.counts and entry.fact.kind != FactKind.CONTRACT:
                    work.entries.append(entry)
            if work.entries:
                works.append(work)
        return works

    def _work_name(self, roots: list[Entry]) -> str:
        """The spelling that an alias keeps, else the last corrected one, else the commonest."""
        if len(names := {root.fact.work for root in roots}) == 1:
            return names.pop()
        aliased = {name_key(variant) for variant in self.aliases}
        counts = Counter(root.fact.work for root in roots)
        corrections = [root.setter("work") for root in roots]
        corrections = [each for each in corrections if isinstance(each, Correction)]
        corrected = max(corrections, key=lambda each: each.order).work if corrections else None
        return max(
            counts,
            key=lambda name: (name_key(name) not in aliased, name == corrected, counts[name]),
        )


def _grouped(things: Iterable[_Kept], key: Callable[[_Kept], str]) -> dict[str, list[_Kept]]:
    found = defaultdict(list)
    for thing in things:
        found[key(thing)].append(thing)
    return dict(found)


def _rehome(entry: Entry, other: Entry) -> None:
    if entry.fact.note != other.fact.note:
        entry.fact = entry.fact.but(note=other.fact.note)


def _join(entry: Entry, holder: Entry) -> None:
    """Money without a target belongs with the one work that all of it went to."""
    _rehome(entry, holder)
    if entry.work is not holder.work:
        entry.work.entries.remove(entry)
        entry.work = holder.work
        insort(holder.work.entries, entry, key=lambda each: each.order)


def _corrected(fact: EntryFact, correction: Correction) -> EntryFact:
    values = {name: getattr(correction, name) for name in correction.sets}
    # A correction may have found another kind of entry than it was written for.
    for name in values.keys() - {"refers_to", *vars(fact)}:
        del values[name]
    if "refers_to" in values:
        values |= {"target": values.pop("refers_to"), "target_reference": ""}
    return replace(fact, **values)


def _root(entry: Entry) -> Entry:
    """A document has the work of what it refers to."""
    chain = [entry]
    while (target := chain[-1].target) and target not in chain:
        chain.append(target)
    if target:  # a circle, which corrections by hand can make
        return min(chain[chain.index(target) :], key=lambda each: each.order)
    return chain[-1]


def _is_version(later: Entry, first: Entry, works: Mapping[str, str]) -> bool:
    """Of two papers of one party. One customer number may cover a phone and the internet."""
    a, b = later.fact, first.fact
    if (a.currency, a.direction) != (b.currency, b.direction):
        return False
    if a.reference and b.reference and packed(a.reference) != packed(b.reference):
        return False
    if a.work and b.work:
        return works[a.work] == works[b.work]
    return bool(a.reference and b.reference) or a.note == b.note
