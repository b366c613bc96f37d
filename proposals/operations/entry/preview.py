"""What accepting an entry, or a change to one, would do to the ledger."""

from uuid import UUID

from brain.language.amounts import money
from brain.language.dates import day_text
from brain.ledger import warnings
from brain.ledger.book import Book
from brain.ledger.comparison import comparisons_of
from brain.ledger.entries import NOT_CHOSEN, SUPERSEDED, ZERO, Entry
from brain.ledger.facts import VERBS, Correction, EntryFact, FactKind, MoneyFact
from brain.ledger.parsing import editable_fields
from brain.ledger.selectors import warnings_about
from proposals.content import Value
from proposals.operations.forecast import FactField, FactPreview, LedgerForecast

# A pending change from another source may well settle these.
_PASSING = (warnings.OVERDUE, warnings.NO_TARGET, warnings.REFUND)


_COMPARED = (FactKind.INVOICE, FactKind.CREDIT)


def entry_preview(
    forecast: LedgerForecast, fact: MoneyFact, source_id: UUID, values: list[Value]
) -> FactPreview:
    book = forecast.with_all_pending
    entry = book.by_id.get(fact.id)  # none for a verdict or a correction
    target = entry.target if entry else book.pointed_at(fact)
    alone = forecast.once_accepted(source_id)
    found = _warnings(book, alone, fact, target)
    if entry and (left_behind := _left_behind(entry, forecast, source_id)):
        found[warnings.OLD_AMOUNT] = left_behind
    return FactPreview(
        fact,
        fields=_fields(fact, entry, target, values),
        remarks=_remarks(book, fact, entry, target),
        warnings=list(found.values()),
        comparisons=comparisons_of(entry.work) if entry and fact.kind in _COMPARED else [],
    )


def bank_row_preview(forecast: LedgerForecast, fact: EntryFact) -> FactPreview:
    entry = forecast.whole.by_id.get(fact.id)  # none if it was decided a moment ago
    target = entry.target if entry else None
    remarks = _remarks(forecast.whole, fact, entry, target)
    if fact.replaces and (old := forecast.whole.by_id.get(fact.replaces)):
        how = "typed" if old.fact.typed else "recorded"
        day = day_text(old.fact.day)
        remarks.append(f"It replaces the {old.fact.kind} {how} for {day}, and counts once.")
    return FactPreview(
        fact,
        fields=_fields(fact, entry, target, []),
        remarks=remarks,
        warnings=[each.text for each in warnings_about(forecast.whole, fact)],
    )


def _fields(
    fact: MoneyFact, entry: Entry | None, target: Entry | None, values: list[Value]
) -> list[FactField]:
    fields = []
    for name in editable_fields(fact):
        shown = before = ""
        if isinstance(fact, Correction) and target:
            before = _value_before(target, fact, name)
        elif name == "direction" and entry:
            shown = entry.fact.direction
        elif name == "work" and entry and entry.target:
            shown = entry.work.name
        fields.append(FactField.of(fact, name, values, shown=shown, before=before))
    return fields


def _value_before(entry: Entry, correction: Correction, name: str) -> str:
    for earlier in reversed(entry.corrections):
        if earlier.order < correction.order and name in earlier.sets:
            return earlier.shown(name)
    return entry.recorded.shown(name)


def _remarks(book: Book, fact: MoneyFact, entry: Entry | None, target: Entry | None) -> list[str]:
    remarks, verb = [], VERBS[fact.kind].capitalize()
    if entry and entry.status == SUPERSEDED:
        remarks.append("A later quote supersedes this one.")
    if target:
        waiting = ", which waits for review" if target.fact.pending else ""
        # In the forecast the entry has this correction's values, so those would mislead here.
        named = target.recorded.name if isinstance(fact, Correction) else str(target.fact)
        is_a_contract = entry and target.fact.kind == FactKind.CONTRACT
        if is_a_contract and (contract := book.contract_of(target.fact)):
            named = contract.as_of(fact.day)
        remarks.append(f"{verb} {named}{waiting}.")
    elif entry and fact.target_reference and not fact.target:
        remarks.append(f"{verb} {fact.target_reference}, which is not recorded.")
    if entry and entry.fact.note != entry.filed_in:
        remarks.append(
            f"It counts in the note “{entry.fact.note}”, with what it {VERBS[fact.kind]}."
        )
    if entry:
        remarks += _counting(entry)
    if target and fact.kind == FactKind.ACCEPT:
        if target.options:
            chosen = "; ".join(item.description for item in target.options)
            remarks.append(
                f"With {chosen}, {money(target.with_options, target.fact.currency)} is agreed."
            )
        lost = [each.fact.name for each in target.work.entries if each.status == NOT_CHOSEN]
        if lost:
            remarks.append(f"Not chosen then: {'; '.join(lost)}.")
    return remarks


def _counting(entry: Entry) -> list[str]:
    """Where it counts for another amount than its own, or sets others against it."""
    currency = entry.fact.currency
    if entry.same_as:
        return [f"It counts once, together with {entry.same_as.fact}."]
    if entry.recorded_apart:
        apart = money(entry.recorded_apart, currency)
        return [f"Of this, {apart} is recorded already as single debits, and counts once."]
    netted = [part for part in entry.holds if part.money.is_debit]
    if netted:
        total = money(sum((part.money.amount for part in netted), ZERO), currency)
        return [f"It is set against the contract's debits of {total}."]
    return []


def _warnings(forecast: Book, alone: Book, fact: MoneyFact, target: Entry | None) -> dict[str, str]:
    """By kind: those of the forecast, and those that hold if only this source is accepted."""
    by_kind, caused = {}, _can_cause(fact)
    for book in (forecast, alone):
        on_its_target = warnings_about(book, target.fact) if target else []
        found = [each for each in on_its_target if each.kind in caused] + warnings_about(book, fact)
        for each in found:
            if book is forecast or each.kind not in _PASSING:
                by_kind[each.kind] = each.text
    return by_kind


def _left_behind(entry: Entry, forecast: LedgerForecast, source_id: UUID) -> str:
    """A receipt is an invoice and a payment. What was misread in one was misread in both."""
    fact = entry.fact
    for proposed, approved in forecast.edited(source_id):
        if not isinstance(proposed, EntryFact):
            continue
        if {proposed.kind, fact.kind} != {FactKind.INVOICE, FactKind.PAYMENT}:
            continue
        if proposed.gross != fact.gross:
            continue
        for name in ("gross", "date"):
            if getattr(fact, name) == getattr(proposed, name) != getattr(approved, name):
                new, old = approved.shown(name) or "no date", fact.shown(name) or "none"
                return (
                    f"You corrected this source's {proposed.kind} to {new}, and this {fact.kind} "
                    f"still has {old}. Edit it too, if both were misread."
                )
    return ""


def _can_cause(fact: MoneyFact) -> list[str]:
    """The kinds of warning on its target that it may be to blame for."""
    caused = [warnings.CHOICE, warnings.OPTION] if fact.kind == FactKind.ACCEPT else []
    if isinstance(fact, Correction):
        if "iban" in fact.sets:
            caused.append(warnings.NEW_IBAN)
        if {"party", "direction", "iban"} & set(fact.sets):
            caused.append(warnings.DIRECTION)
        if {"net", "vat", "gross", "items"} & set(fact.sets):
            caused += [warnings.ROWS, warnings.SUM, warnings.OVER_QUOTE]
    return caused
