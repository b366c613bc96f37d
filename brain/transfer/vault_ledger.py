"""A note's contracts, entries and totals as the lines of a Markdown list."""

from collections.abc import Callable

from django.utils import timezone

from brain.language.amounts import money
from brain.language.dates import day_text
from brain.ledger.book import Book
from brain.ledger.comparison import Line
from brain.ledger.contract_text import outlook_of
from brain.ledger.contracts import Contract
from brain.ledger.entries import ACCEPTED, Entry
from brain.ledger.facts import CONTRACT_LABELS, IN, Fact
from brain.ledger.items import UNLABELLED

Cited = Callable[[str, Fact], str]  # makes a text an item of the list, with the fact's footnotes
Plain = Callable[[str], str]  # keeps a text from being read as Markdown


def amounts_lines(book: Book, note: str, cited: Cited, plain: Plain) -> list[str]:
    lines = []
    for contract in book.contracts_in(note):
        lines += _contract(contract, cited, plain)
    for entry in book.entries_in(note):
        lines += _entry(entry, cited, plain)
    for currency, each in book.totals(note).items():
        lines.append(
            f"- **Total in {currency}:** agreed {each.agreed:,.2f}, invoiced {each.invoiced:,.2f}, "
            f"paid {each.paid:,.2f}, outstanding {each.outstanding:,.2f}, "
            f"to pay {each.to_pay:,.2f}, paid ahead {each.paid_ahead:,.2f}"
        )
    for currency, each in book.totals(note, IN).items():
        lines.append(
            f"- **Income in {currency}:** agreed {each.agreed:,.2f}, "
            f"invoiced {each.invoiced:,.2f}, received {each.paid:,.2f}, "
            f"owed to you {each.to_pay:,.2f}, received ahead {each.paid_ahead:,.2f}"
        )
    return lines


def _contract(contract: Contract, cited: Cited, plain: Plain) -> list[str]:
    fact = contract.fact
    parts = [fact.name, contract.value("work"), "income" if fact.direction == IN else ""]
    for name in ("term", "renewal", "notice"):
        if value := contract.value(name):
            parts.append(f"{CONTRACT_LABELS[name].lower()} {value}")
    lines = [cited(", ".join(filter(None, parts)), fact)]
    for price in contract.prices:
        lines.append("  " + cited(f"From {day_text(price.since)}: {price}", price.fact))
    if outlook := outlook_of(contract, timezone.localdate()):
        lines.append(f"  - {plain(' '.join(outlook))}")
    return lines


def _entry(entry: Entry, cited: Cited, plain: Plain) -> list[str]:
    fact = entry.fact
    chosen = entry.options if entry.status == ACCEPTED else []
    parts = [str(fact), "income" if fact.direction == IN else "", entry.status]
    if chosen:
        parts.append(f"{money(entry.with_options, fact.currency)} with its options")
    if fact.payment_reference:
        parts.append(f"payment reference {fact.payment_reference}")
    lines = [cited(", ".join(filter(None, parts)), fact)]
    for item in fact.items:
        text = f"{item.description}: {Line(entry, item)}"
        if item.option:
            label = "option" if item.option == UNLABELLED else f"option {item.option}"
            text += f" ({label}, chosen)" if item in chosen else f" ({label})"
        lines.append(f"  - {plain(text)}")
    return lines
