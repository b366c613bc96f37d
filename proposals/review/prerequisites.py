"""The pending facts that another one needs, if the totals are to be right once it has landed."""

from uuid import UUID

from brain.ledger.book import Book
from brain.ledger.facts import SETTLING, ContractChange, EntryFact, Fact, FactKind, MoneyFact
from proposals.operations.forecast import LedgerForecast


def facts_awaited(forecast: LedgerForecast, fact: Fact) -> set[UUID]:
    """A credit without its invoice, for instance, would show as money that was paid ahead."""
    if not isinstance(fact, MoneyFact):
        return set()
    if isinstance(fact, EntryFact) and fact.bank_row:
        return _awaited_by_row(forecast.whole, fact)
    if not (
        fact.target
        or fact.target_reference
        or fact.kind in SETTLING
        or isinstance(fact, ContractChange)
    ):
        return set()
    book = forecast.with_all_pending
    entry = book.by_id[fact.id] if isinstance(fact, EntryFact) else None
    target = entry.target if entry else book.pointed_at(fact)
    needed = [target] if target else []
    names_its_invoice = target and target.fact.kind == FactKind.INVOICE
    if entry and fact.kind in SETTLING and not names_its_invoice and not entry.charged:
        for other in forecast.pending_entries:  # it may go to any of them
            if other.fact.kind == FactKind.INVOICE and other.party_key == entry.party_key:
                needed.append(other)
    if entry and entry.amount < 0 and entry.invoice:  # a refund, without what it gives back
        needed += [each for each in entry.invoice.referring if each.amount > 0]
    return {each.fact.id for each in needed if each.fact.pending}


def _awaited_by_row(book: Book, fact: EntryFact) -> set[UUID]:
    if not (entry := book.by_id.get(fact.id)):
        return set()
    needed = [part.holder for part in entry.parts if part.holder is not entry]
    if fact.target in book.by_id:
        needed.append(book.by_id[fact.target])
    if entry.amount < 0 and entry.invoice:
        needed += [each for each in entry.invoice.referring if each.amount > 0]
    return {each.fact.id for each in needed if each.fact.pending}
