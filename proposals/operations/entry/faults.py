"""Checking an entry, or a change to one, against a book."""

from brain.ledger import warnings
from brain.ledger.book import Book
from brain.ledger.entries import VOID, Entry
from brain.ledger.facts import Correction, EntryFact, EntryVerdict, Fact, FactKind, MoneyFact
from brain.ledger.items import options_chosen
from brain.ledger.selectors import warnings_about
from proposals.checks import older_text

# An extractor can mend these. The other warnings are about the papers, and are for the person.
MENDABLE = (warnings.DUPLICATE, warnings.SUM, warnings.ROWS, warnings.DIRECTION)


def document_faults(book: Book, fact: EntryFact) -> list[str]:
    """The book holds the fact."""
    found = [each.text for each in warnings_about(book, fact) if each.kind in MENDABLE]
    entry = book.by_id[fact.id]
    if fact.kind == FactKind.QUOTE and entry.target and entry.target.fact.day > entry.fact.day:
        found.append(older_text(entry.fact.day, entry.target.fact.day))
    return found


def amendment_faults(book: Book, fact: MoneyFact) -> list[str]:
    """Of a verdict or a correction, which the book does not hold."""
    entry = book.pointed_at(fact)
    if entry is None:
        if fact.target_reference and not fact.target:
            return [f"There is no single entry “{fact.target_reference}” in the ledger."]
        return []
    if isinstance(fact, EntryVerdict) and (unknown := options_chosen(entry.fact, fact.options)[1]):
        offered = "; ".join(item.description for item in entry.fact.items if item.option)
        advice = f"It has: {offered}." if offered else "Add its rows with correct_entry."
        return [f"The {entry.fact.name} has no single option “{unknown[0]}”. {advice}"]
    if reason := _why_idle(entry, fact):
        return [f"Changes nothing: {entry.fact.name} {reason}."]
    said_on = fact.order[0]
    latest = max((each.order[0] for each in _overruled(entry, fact)), default=said_on)
    return [older_text(said_on, latest)] if latest > said_on else []


def _why_idle(entry: Entry, fact: MoneyFact) -> str:
    if entry.status == VOID:
        return "is void"
    if isinstance(fact, Correction):
        if all(getattr(entry.fact, name) == getattr(fact, name) for name in fact.sets):
            return "has those values already"
        if fact.sets == ("work",) and entry.target:
            return f"has the work of {entry.target.fact.name}"
    elif entry.verdict and entry.verdict.kind == fact.kind:
        named = fact.options if isinstance(fact, EntryVerdict) else ()
        if named and options_chosen(entry.fact, named)[0] != entry.options:
            return ""
        return f"is {entry.status} already"
    return ""


def _overruled(entry: Entry, fact: MoneyFact) -> list[Fact]:
    if isinstance(fact, Correction):
        return [entry.setter(name) for name in fact.sets]
    if fact.kind == FactKind.VOID:
        return [entry.recorded]
    overruled: list[Fact] = [entry.verdict] if entry.verdict else []
    if fact.kind == FactKind.ACCEPT:
        for rival in entry.work.entries:
            is_chosen = rival.verdict and rival.verdict.kind == FactKind.ACCEPT
            if rival.verdict and is_chosen and rival.party_key != entry.party_key:
                overruled.append(rival.verdict)
    return overruled
