"""Changing the ledger. Every fact is a revision of its home note, so it is cited and undoable."""

import datetime
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from areas.access import Caller, area_lock
from areas.models import Area, Scope
from brain import wiring
from brain.common.errors import Conflict, Invalid, NotFound
from brain.common.text import as_uuid, one_line
from brain.ledger.book import Book
from brain.ledger.effects import correction_check, work_check
from brain.ledger.entries import VOID, Entry
from brain.ledger.facts import (
    ENTRY_KINDS,
    NONE,
    SETTLING,
    TARGETS,
    VERBS,
    ContractChange,
    ContractFact,
    Correction,
    DateFact,
    EntryFact,
    EntryVerdict,
    Fact,
    FactKind,
    fact_flat,
)
from brain.ledger.item_parsing import items_stored
from brain.ledger.items import option_name, options_chosen
from brain.ledger.models import ARRAYS, STORED, Alias, Budget, Record
from brain.ledger.parsing import (
    BUDGET,
    BadField,
    editable_fields,
    fact_completed,
    fact_pointing,
    fields_parse,
)
from brain.ledger.selectors import aliases_of, book_of, entry_get, undone_records
from brain.ledger.standing import facts_of, standing_records
from brain.notes.changes import Change, change_apply, hooks_deferred, note_changed, revision_undo
from brain.notes.models import Note, Revision
from brain.notes.selectors import note_get

_Fact = TypeVar("_Fact", bound=Fact)


@transaction.atomic
def fact_apply(
    caller: Caller, area: Area, fact: Fact, change: Change, *, reworded: bool = False
) -> Revision:
    flat, text = fact_flat(fact), str(fact)
    values = {name: flat[name] for name in STORED}
    values |= {name: list(flat[name]) for name in ARRAYS}
    values["items"] = items_stored(flat["items"])
    change = replace(change, summary=text[:1].upper() + text[1:], is_content=True)
    with hooks_deferred():  # until the record is there for search to index
        revision = change_apply(caller, area, fact.note, change)
        Record.objects.create(key=fact.id, revision=revision, reworded=reworded, **values)
    if reworded or not change.proposed_by:
        _ledger_changed(area)
    return revision


def _ledger_changed(area: Area) -> None:
    for hook in wiring.AFTER_LEDGER_CHANGE:
        hook(area)


def as_of_now(area: Area, fact: _Fact) -> _Fact:
    """A change comes after those typed before it, also if the clock has been set back."""
    now = timezone.now()
    if not isinstance(fact, EntryFact):
        records = standing_records(area).filter(revision__proposed_by="", said_at__gte=now)
        if latest := records.aggregate(latest=Max("said_at"))["latest"]:
            now = latest + datetime.timedelta(milliseconds=1)
    return fact_completed(replace(fact, said_on=timezone.localdate(now), said_at=now))


def _typed(caller: Caller, area: Area, fact: _Fact) -> _Fact:
    fact = as_of_now(area, fact)
    fact_apply(caller, area, fact, Change())
    return fact


def _pointing(book: Book, fact: EntryFact, kind: str, target: str) -> EntryFact:
    entry = book.by_id.get(key) if (key := as_uuid(target)) else None
    if not entry or entry.fact.kind not in TARGETS[kind]:
        allowed = " or ".join(TARGETS[kind])
        raise BadField(
            "target",
            f"choose a {allowed} from the list",
            for_programs=f"target: give the id of a {allowed} in this area.",
        )
    return fact_pointing(fact, entry.recorded)


@transaction.atomic
def entry_add(
    caller: Caller, home: Note | Area, kind: str, values: Mapping[str, Any], locale: str = ""
) -> EntryFact:
    """`values` are texts by field name. `target` is the id of what it refers to.

    Given only an area, it goes to the note of what it refers to. So does any payment or credit.
    """
    area, note = (home.area, home.name) if isinstance(home, Note) else (home, "")
    caller.require(Scope.REVIEW, area)
    if kind not in ENTRY_KINDS:
        raise Invalid(f"The kind must be one of: {', '.join(ENTRY_KINDS)}.")
    fields = fields_parse(kind, values, by_hand=True, locale=locale)
    target, book = fields.pop("target", ""), book_of(area)
    fact = EntryFact(id=uuid.uuid4(), kind=kind, note=note, **fields)
    if target:
        fact = _pointing(book, fact, kind, target)
    fact = as_of_now(area, fact)
    if target or not note:
        entry = book.with_fact(fact).by_id[fact.id]
        if entry.target and entry.target.fact.direction != entry.fact.direction:
            reason = f"{entry.target.fact.name} has the direction “{entry.target.fact.direction}”"
            raise BadField("direction", f"{reason}. Money that comes back is a refund")
        if locale and target:
            work_check(book, entry, fields.get("work", ""))
        if entry.target and not note:
            note = entry.target.fact.note
        elif kind in SETTLING:
            note = entry.fact.note
    if not note:
        raise BadField("note", f"choose one, or else what this {kind} {VERBS[kind]}")
    fact = replace(fact, note=note)
    fact_apply(caller, area, fact, Change())
    return fact


def _locked(caller: Caller, entry_id: UUID) -> tuple[Area, Book, Entry]:
    area = entry_get(caller, entry_id)[0]
    caller.require(Scope.REVIEW, area)
    area_lock(area)
    area, book, entry = entry_get(caller, entry_id)
    if entry.status == VOID:
        raise Conflict("This entry is void. Undo that first.")
    return area, book, entry


@transaction.atomic
def entry_correct(
    caller: Caller, entry_id: UUID, values: Mapping[str, Any], locale: str = ""
) -> Correction | None:
    """Only what differs is changed. `note` moves the entry, and `target` points it elsewhere."""
    area, book, entry = _locked(caller, entry_id)
    now = entry.fact
    fields = fields_parse(now.kind, values, by_hand=True, locale=locale, standing=now)
    if "note" in fields:
        fields["note"] = note_get(caller, area.name, fields["note"]).name
    target = fields.pop("target", None)
    if now.kind == FactKind.CONTRACT and (other := fields.keys() - {"note", *editable_fields(now)}):
        raise BadField(min(other), "a contract has none")
    if fields.get("direction") == "":
        del fields["direction"]  # it has one by now, its own or its target's
    wanted = fact_completed(replace(now, **fields))
    changed = {n: getattr(wanted, n) for n in fields if getattr(wanted, n) != getattr(now, n)}
    if target not in (None, str(entry.target.fact.id if entry.target else "")):
        if as_uuid(target) == entry_id:
            raise Invalid("An entry cannot refer to itself.")
        changed["refers_to"] = _pointing(book, now, now.kind, target).target if target else None
    if not changed:
        return None
    about: dict[str, Any] = {"note": now.note, "currency": now.currency} | changed
    correction = Correction(id=uuid.uuid4(), kind=FactKind.CORRECT, sets=tuple(changed), **about)
    correction = as_of_now(area, fact_pointing(correction, entry.recorded))
    correction_check(entry, correction, book.with_fact(correction))
    fact_apply(caller, area, correction, Change())
    _refresh(area, now.note)
    return correction


@transaction.atomic
def entry_decide(
    caller: Caller, entry_id: UUID, kind: str, options: Sequence[str] | None = None
) -> None:
    """Accept or decline a quote, or void any entry. Without `options` those stay as they are."""
    area, _, entry = _locked(caller, entry_id)
    if kind not in (FactKind.ACCEPT, FactKind.DECLINE, FactKind.VOID):
        raise Invalid("Choose accept, decline or void.")
    if entry.fact.kind not in TARGETS[kind]:
        raise Invalid(f"Only a quote can be accepted or declined. This is a {entry.fact.kind}.")
    names = _options_changed(entry, options) if kind == FactKind.ACCEPT else ()
    if names or entry.status not in (f"{kind}ed", f"{kind}d"):
        verdict = EntryVerdict(id=uuid.uuid4(), kind=kind, note=entry.fact.note, options=names)
        _typed(caller, area, fact_pointing(verdict, entry.recorded))


def _options_changed(quote: Entry, options: Sequence[str] | None) -> tuple[str, ...]:
    if options is None:
        return ()
    chosen, unknown = options_chosen(quote.fact, options)
    if unknown:
        raise BadField("options", f"this quote has no single option “{unknown[0]}”")
    if chosen == quote.options and not options_chosen(quote.fact, quote.options_named)[1]:
        return ()
    return tuple(dict.fromkeys(map(option_name, chosen))) or (NONE,)


@transaction.atomic
def contract_add(
    caller: Caller, note: Note, values: Mapping[str, str], locale: str = ""
) -> ContractFact:
    caller.require(Scope.REVIEW, note.area)
    fields = fields_parse(FactKind.CONTRACT, values, by_hand=True, locale=locale)
    fact = ContractFact(id=uuid.uuid4(), kind=FactKind.CONTRACT, note=note.name, **fields)
    return _typed(caller, note.area, fact)


@transaction.atomic
def contract_change(
    caller: Caller, contract_id: UUID, kind: str, values: Mapping[str, str], locale: str = ""
) -> ContractChange:
    """New terms from a `date` on, or with the kind `END` its last day."""
    area, _, entry = _locked(caller, contract_id)
    contract = entry.fact
    if not isinstance(contract, ContractFact):
        raise NotFound(f"There is no contract {contract_id}.")
    fields = fields_parse(kind, {**values, "currency": contract.currency}, locale=locale)
    change = ContractChange(id=uuid.uuid4(), kind=kind, note=contract.note, **fields)
    if change.date and contract.date and change.date < contract.date:
        raise BadField("date", f"the contract starts later, on {contract.shown('date')}")
    return _typed(caller, area, fact_pointing(change, entry.recorded))


@transaction.atomic
def invoice_pay(caller: Caller, entry_id: UUID, shown: str) -> Fact:
    """Record that what was left was paid today. `shown` is the amount that the person saw."""
    area, _, entry = _locked(caller, entry_id)
    if not entry.left:
        raise Conflict("Nothing is left to pay on this entry.")
    if fields_parse(FactKind.PAYMENT, {"gross": shown})["gross"] != entry.left:
        raise Conflict("What is left to pay has changed. Look at it again.")
    invoice = entry.fact
    same = {name: getattr(invoice, name) for name in ("note", "party", "reference", "currency")}
    payment = EntryFact(
        id=uuid.uuid4(), kind=FactKind.PAYMENT, date=timezone.localdate(), gross=entry.left, **same
    )
    return _typed(caller, area, fact_pointing(payment, entry.recorded))


@transaction.atomic
def advances_record(caller: Caller, entry_id: UUID, text: str, locale: str = "") -> EntryFact:
    """The sum that a settlement says was paid in advance. Single debits then count within it."""
    area, book, entry = _locked(caller, entry_id)
    invoice = entry.fact
    if invoice.kind != FactKind.INVOICE:
        raise BadField("advances", "only an invoice has advances")
    if any(each.is_sum_of_advances for each in entry.referring):
        raise Conflict("The sum of its advances is recorded already. Correct that payment.")
    try:
        given = {"gross": text, "currency": invoice.currency}
        gross = fields_parse(FactKind.PAYMENT, given, by_hand=True, locale=locale)["gross"]
    except BadField as error:
        raise BadField("advances", error.reason) from None
    if not gross or gross < 0:
        raise BadField("advances", "give an amount above zero")
    same = {name: getattr(invoice, name) for name in ("note", "party", "reference", "currency")}
    payment = EntryFact(
        id=uuid.uuid4(), kind=FactKind.PAYMENT, date=invoice.day, gross=gross, **same
    )
    payment = as_of_now(area, fact_pointing(payment, entry.recorded))
    has_debits = any(part.money.is_debit for part in entry.holds)
    if has_debits and not book.with_fact(payment).by_id[payment.id].is_sum_of_advances:
        raise BadField("advances", "give the sum of all of them, also of those that are recorded")
    fact_apply(caller, area, payment, Change())
    return payment


@transaction.atomic
def date_set(caller: Caller, note: Note, values: Mapping[str, str], locale: str = "") -> DateFact:
    """`subject` and `date`. The date may be a period, with the subject that it is `after`."""
    if not values.get("date", "").strip():
        reason = "a date, or “none” if it is no longer set."
        raise BadField("date", f"give {reason}", for_programs=f"Give {reason}")
    fields = fields_parse(FactKind.DATE, values, locale=locale)
    if locale and fields.get("after") and not fields["period"]:
        raise BadField("after", "only a period, such as “5 years”, counts from another date")
    fact = DateFact(id=uuid.uuid4(), kind=FactKind.DATE, note=note.name, **fields)
    return _typed(caller, note.area, fact)


def _typed_record(caller: Caller, fact_id: UUID) -> Record:
    """The latest, as a fact that was put back has several."""
    records = Record.objects.filter(key=fact_id, revision__note__area__in=caller.areas)
    records = records.select_related("revision__note__area").order_by("-revision__number")
    if not (record := records.first()):
        raise NotFound(f"There is nothing with the id {fact_id} in the ledger.")
    caller.require(Scope.REVIEW, record.revision.note.area)
    if record.revision.proposed_by:
        raise Conflict("This was proposed from a source. Undo its operation instead.")
    return record


@transaction.atomic
def fact_undo(caller: Caller, fact_id: UUID) -> Note:
    """For what was typed by hand. What was proposed is undone in review, which reopens it."""
    record = _typed_record(caller, fact_id)
    revision_undo(caller, record.revision)
    _ledger_changed(record.revision.note.area)
    if home := _home_of_moved(record):
        _refresh(record.revision.note.area, home)
    return record.revision.note


@transaction.atomic
def fact_put_back(caller: Caller, fact_id: UUID) -> tuple[Area, Fact]:
    """Take an undo back. With its old id and place in time, all is as it was before."""
    record = _typed_record(caller, fact_id)
    area = record.revision.note.area
    area_lock(area)
    if not (undone := facts_of(undone_records(area).filter(key=fact_id)[:1])):
        raise Conflict("That is back already, or its note is gone.")
    fact, home = undone[0], _home_of_moved(record)
    fact_apply(caller, area, fact, Change(written=fact.written))
    if home:
        _refresh(area, home)
    return area, fact


def _home_of_moved(record: Record) -> str:
    """Where the entry is now, if this record is a move of one."""
    if not (record.target and "note" in record.sets):
        return ""
    entry = book_of(record.revision.note.area).by_id.get(record.target)
    return entry.fact.note if entry else ""


def _refresh(area: Area, name: str) -> None:
    """An entry that moves changes two notes, and only one of them gets a revision."""
    note_changed(area.notes.get(name=name))


def note_moved(note: Note, old_area: Area, old_name: str) -> None:
    """Each area has its own book, so entries that are tied together must not be parted."""
    if note.area == old_area:
        return
    own = facts_of(standing_records(note.area).filter(revision__note=note))
    facts = [replace(fact, note=old_name) for fact in own] + facts_of(standing_records(old_area))
    book = Book(facts, aliases_of(old_area))
    for entry in (each for each in book.by_id.values() if each.status != VOID):
        homes = {fact.note for fact in (*entry.history, (entry.target or entry).fact)}
        homes |= {part.holder.fact.note for part in entry.parts}
        if isinstance(entry.fact, ContractFact) and (contract := book.contract_of(entry.fact)):
            homes |= {fact.note for fact in contract.history}
        if old_name in homes and (others := sorted(homes - {old_name})):
            raise Conflict(
                f"The {entry.fact.name} ties this note's ledger to that of “{others[0]}”. "
                "Correct or void that entry first."
            )


def budget_set(
    caller: Caller, area: Area, note: Note | None, amount: str, currency: str, locale: str = ""
) -> tuple[Decimal | None, str]:
    """A blank amount removes it. Returns the amount and currency as they were read."""
    caller.require(Scope.REVIEW, area)
    given = {"gross": amount, "currency": currency}
    try:
        values = fields_parse(BUDGET, given, by_hand=True, locale=locale)
    except BadField as error:
        raise BadField(error.field.replace("gross", BUDGET), error.reason) from None
    if not values["currency"]:
        reason = "a currency, such as EUR."
        raise BadField("currency", f"give {reason}", for_programs=f"A budget needs {reason}")
    Budget.objects.create(
        area=area, note=note, amount=values["gross"], currency=values["currency"], user=caller.user
    )
    return values["gross"], values["currency"]


def alias_set(caller: Caller, area: Area, variant: str, name: str) -> None:
    """A blank name removes it."""
    caller.require(Scope.REVIEW, area)
    variant, name = one_line(variant, 200), one_line(name, 200)
    if not name:
        Alias.objects.filter(area=area, variant=variant).delete()
    elif not variant or variant == name:
        raise Invalid("Give two different names.")
    else:
        Alias.objects.update_or_create(area=area, variant=variant, defaults={"name": name})
    _ledger_changed(area)
