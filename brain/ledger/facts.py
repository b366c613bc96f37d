"""What the ledger is made of. Approved or pending, a fact is the same value."""

import datetime
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from decimal import Decimal
from typing import Any, Self
from uuid import UUID

from django.db import models

from brain.language.amounts import money
from brain.language.dates import day_text
from brain.language.periods import period_typed


class FactKind(models.TextChoices):
    QUOTE = "quote"
    INVOICE = "invoice"
    PAYMENT = "payment"
    CREDIT = "credit"
    REFUND = "refund"
    CONTRACT = "contract"
    CHANGE = "change"  # of a contract's terms
    END = "end"  # of a contract
    ACCEPT = "accept"
    DECLINE = "decline"
    CORRECT = "correct"
    VOID = "void"
    DATE = "date"


OUT, IN = "out", "in"  # costs and income
ENTRY_KINDS: tuple[str, ...] = (
    FactKind.QUOTE,
    FactKind.INVOICE,
    FactKind.PAYMENT,
    FactKind.CREDIT,
    FactKind.REFUND,
)
# The reference of these is that of what they settle.
TRANSFERS: tuple[str, ...] = (FactKind.PAYMENT, FactKind.REFUND)
# These are set against invoices, and live where their target lives.
SETTLING: tuple[str, ...] = (*TRANSFERS, FactKind.CREDIT)
# What each kind may refer to, the likeliest first.
TARGETS: dict[str, tuple[str, ...]] = {
    FactKind.QUOTE: (FactKind.QUOTE,),
    FactKind.INVOICE: (FactKind.QUOTE, FactKind.CONTRACT),
    FactKind.PAYMENT: (FactKind.INVOICE, FactKind.QUOTE, FactKind.CONTRACT),
    FactKind.CREDIT: (FactKind.INVOICE, FactKind.CONTRACT),
    FactKind.REFUND: (FactKind.CREDIT, FactKind.INVOICE, FactKind.QUOTE, FactKind.CONTRACT),
    FactKind.CONTRACT: (),
    FactKind.CHANGE: (FactKind.CONTRACT,),
    FactKind.END: (FactKind.CONTRACT,),
    FactKind.ACCEPT: (FactKind.QUOTE,),
    FactKind.DECLINE: (FactKind.QUOTE,),
    FactKind.CORRECT: (*ENTRY_KINDS, FactKind.CONTRACT),
    FactKind.VOID: (*ENTRY_KINDS, FactKind.CONTRACT),
}
VERBS: dict[str, str] = {
    FactKind.QUOTE: "supersedes",
    FactKind.INVOICE: "bills",
    FactKind.PAYMENT: "pays",
    FactKind.CREDIT: "credits",
    FactKind.REFUND: "refunds",
    FactKind.CONTRACT: "renews",
    FactKind.CHANGE: "changes",
    FactKind.END: "ends",
    FactKind.ACCEPT: "accepts",
    FactKind.DECLINE: "declines",
    FactKind.CORRECT: "corrects",
    FactKind.VOID: "voids",
}
# The fields of an entry that are one value each.
LABELS = {
    "party": "Party",
    "direction": "Direction",
    "work": "Work",
    "reference": "Reference",
    "date": "Date",
    "due": "Due",
    "period_end": "Settles until",
    "iban": "IBAN",
    "payment_reference": "Payment reference",
    "currency": "Currency",
    "net": "Without VAT",
    "vat": "VAT",
    "gross": "With VAT",
}
CONTRACT_LABELS = {
    "party": "Party",
    "direction": "Direction",
    "work": "For",
    "reference": "Reference",
    "date": "From",
    "iban": "IBAN",
    "currency": "Currency",
    "gross": "Amount",
    "every": "Every",
    "term": "Term",
    "renewal": "Renews by",
    "notice": "Notice",
}
ALL_LABELS = CONTRACT_LABELS | LABELS | {"items": "Rows", "options": "Options"}
TERMS = ("gross", "every", "term", "renewal", "notice")  # what a contract's change can set
DATE_LABELS = {
    "subject": "Subject",
    "date": "Date",
    "time": "Time",
    "every": "Repeats every",
    "period_end": "Repeats until",
}
HAPPENED, MISSED = "it happened", "it did not happen"
INDEFINITE, NONE = "indefinite", "none"  # how a contract may renew, other than by a period


def labels_of(kind: str) -> dict[str, str]:
    if kind == FactKind.DATE:
        return DATE_LABELS
    if kind == FactKind.END:
        return ALL_LABELS | {"date": "Last day"}
    if kind in (FactKind.CONTRACT, FactKind.CHANGE):
        return ALL_LABELS | CONTRACT_LABELS
    return ALL_LABELS


@dataclass(frozen=True)
class Item:
    """A row of a document, as printed. What is deducted is negative."""

    description: str
    amount: Decimal
    quantity: Decimal | None = None
    unit: str = ""
    unit_price: Decimal | None = None
    option: str = ""  # its label, if it is on offer and not in the total
    vat: Decimal | None = None  # its rate, where rows differ


@dataclass(frozen=True, kw_only=True)
class Fact:
    id: UUID
    kind: str
    note: str = ""  # the name of its home
    said_on: datetime.date | None = None  # the source's own date, or when it was typed
    said_at: datetime.datetime | None = None  # to order the mails of one day
    written: int = 0
    pending: bool = False
    typed: bool = False  # by hand

    @property
    def order(self) -> tuple[datetime.date, float, int]:
        """Of two facts about one thing, the last in this order stands."""
        moment = self.said_at.timestamp() if self.said_at else 0
        return self.said_on or datetime.date.min, moment, self.written

    def but(self, **changes: object) -> Self:
        """As `dataclasses.replace`, which takes ten times as long for so many fields."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), **changes)
        return twin

    def shown(self, field: str) -> str:
        value = getattr(self, field)
        if isinstance(value, datetime.date):
            return day_text(value)
        return str(value or "")


@dataclass(frozen=True, kw_only=True)
class MoneyFact(Fact):
    """An entry, or something that was said about one."""

    party: str = ""  # always the other side
    direction: str = ""  # blank if unsaid. The book then takes its target's, or else `OUT`
    work: str = ""
    currency: str = ""

    # The entry that it refers to. The reference serves until there is an id. With the gross, it
    # finds another copy of the same document if the one with this id is rejected.
    target: UUID | None = None
    target_reference: str = ""
    target_gross: Decimal | None = None

    @property
    def day(self) -> datetime.date:
        return self.order[0]

    def shown(self, field: str) -> str:
        value = getattr(self, field)
        if isinstance(value, Decimal):
            return money(value, self.currency)
        if field == "items" and value:
            return "1 row" if len(value) == 1 else f"{len(value)} rows"
        if field == "options":
            return ", ".join(value)
        return super().shown(field)

    def __str__(self) -> str:
        return f"{VERBS[self.kind]} {self.target_reference or 'an entry'}"


@dataclass(frozen=True, kw_only=True)
class EntryVerdict(MoneyFact):
    """Accepts or declines a quote, or voids any entry."""

    options: tuple[str, ...] = ()  # those that are chosen, by label or description

    def __str__(self) -> str:
        chosen = f", with options: {self.shown('options')}" if self.options else ""
        return super().__str__() + chosen


@dataclass(frozen=True, kw_only=True)
class Figures(MoneyFact):
    """What a document states. An entry has them, and a correction has those that change."""

    reference: str = ""
    date: datetime.date | None = None
    due: datetime.date | None = None
    iban: str = ""
    net: Decimal | None = None
    vat: Decimal | None = None
    gross: Decimal | None = None
    payment_reference: str = ""
    period_end: datetime.date | None = None  # of an invoice that settles a contract's advances
    items: tuple[Item, ...] = ()

    @property
    def day(self) -> datetime.date:
        return self.date or self.order[0]


@dataclass(frozen=True, kw_only=True)
class Terms(Figures):
    """What a contract states. Its gross is per interval, and its date is when it starts."""

    every: str = ""  # a period
    term: str = ""  # a period from the start, or the last day as YYYY-MM-DD
    renewal: str = ""  # a period, `INDEFINITE` or `NONE`. Blank if it is not known
    notice: str = ""  # a period

    @property
    def price(self) -> str:
        return price_text(self.shown("gross"), self.every)


def price_text(amount: str, every: str) -> str:
    """Such as "EUR 170.00 a month" or "EUR 90.00 every 3 months"."""
    if not every:
        return amount
    if every.startswith("1 ") and " and " not in every:
        return f"{amount} a {every.removeprefix('1 ')}"
    return f"{amount} every {every}"


@dataclass(frozen=True, kw_only=True)
class EntryFact(Figures):
    """A quote, an invoice, a payment, a credit or a refund."""

    bank_row: str = ""  # of a payment or refund that a statement shows: see `bank_row_key`
    # What was confirmed with a bank's row: the payment that it is, and those that it is not.
    replaces: UUID | None = None
    apart_from: tuple[UUID, ...] = ()

    @property
    def name(self) -> str:
        """Such as "invoice F-12 from Voeg"."""
        is_refund = self.kind == FactKind.REFUND or bool(self.gross and self.gross < 0)
        is_payment = self.kind == FactKind.PAYMENT and not is_refund
        words = ["refund" if is_refund else self.kind]
        if self.reference and self.kind not in TRANSFERS:
            words.append(self.reference)
        elif self.reference and (is_payment or self.kind == FactKind.REFUND):
            words.append(f"for {self.reference}")
        if self.party:
            goes_to_them = is_payment != (self.direction == IN)
            words.append(f"to {self.party}" if goes_to_them else f"from {self.party}")
        return " ".join(words)

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.name, self.shown("gross"), self.shown("date")]))


@dataclass(frozen=True, kw_only=True)
class ContractFact(Terms, EntryFact):
    """A contract as one paper states it. It is named, corrected and voided as an entry is."""

    @property
    def name(self) -> str:
        return " ".join(filter(None, ["contract", self.reference, f"with {self.party}"]))

    def __str__(self) -> str:
        return f"{self.name}, {self.price}"


@dataclass(frozen=True, kw_only=True)
class ContractChange(Terms):
    """New terms from its date on, or an end with its date as the last day."""

    sets: tuple[str, ...] = ()

    def __str__(self) -> str:
        named = f"with {self.party}" if self.party else self.target_reference
        if self.kind == FactKind.END:
            return f"ends the contract {named} on {self.shown('date')}"
        parts = []
        for name in self.sets:
            if name == "gross":
                parts.append(self.price)
            elif name != "every" or "gross" not in self.sets:
                parts.append(f"{CONTRACT_LABELS[name].lower()} {self.shown(name)}")
        return f"changes the contract {named} from {day_text(self.day)}: {', '.join(parts)}"


@dataclass(frozen=True, kw_only=True)
class Correction(Terms):
    sets: tuple[str, ...] = ()  # the fields that it changes
    refers_to: UUID | None = None  # the entry's new target

    @property
    def changes(self) -> str:
        return self.changes_named(ALL_LABELS)

    def changes_named(self, labels: Mapping[str, str]) -> str:
        parts = []
        for name in self.sets:
            if name in labels:
                parts.append(f"{labels[name]}: {self.shown(name) or 'none'}")
        if "note" in self.sets:
            parts.append(f"moved to {self.note}")
        if "refers_to" in self.sets:
            parts.append("changed what it refers to")
        return "; ".join(parts)

    def __str__(self) -> str:
        return "; ".join(filter(None, [super().__str__(), self.changes]))


@dataclass(frozen=True, kw_only=True)
class DateFact(Fact):
    """When something happens: on a day, or a period after another subject's day."""

    subject: str = ""
    date: datetime.date | None = None
    period: str = ""  # such as "5 years"
    after: str = ""  # the subject that the period counts from
    time: str = ""  # HH:MM
    zone: str = ""  # of the time. Blank for the brain's own
    every: str = ""  # a period, if it repeats
    period_end: datetime.date | None = None  # the last day on which it may
    outcome: str = ""  # `HAPPENED` or `MISSED`, once a person has said so

    @property
    def day_said(self) -> str:
        if self.period:
            period = period_typed(self.period)
            return period.relative_to(self.after) if period else self.period
        return day_text(self.date) if self.date else "no longer set"

    @property
    def repeats(self) -> str:
        """Such as "every year" or "every 2 weeks until 1 Jul 2027"."""
        if not self.every:
            return ""
        interval = self.every if " and " in self.every else self.every.removeprefix("1 ")
        until = f" until {day_text(self.period_end)}" if self.period_end else ""
        return f"every {interval}{until}"

    @property
    def when(self) -> str:
        at = f" at {self.shown('time')}" if self.time else ""
        return ", ".join(filter(None, [self.day_said + at, self.repeats]))

    def shown(self, field: str) -> str:
        if field == "time":
            return f"{self.time} {self.zone}".strip()
        return super().shown(field)

    def __str__(self) -> str:
        outcome = f" ({self.outcome})" if self.outcome else ""
        return f"{self.subject}: {self.when}{outcome}"


_TYPES: dict[str, type[Fact]] = {
    **dict.fromkeys(ENTRY_KINDS, EntryFact),
    FactKind.ACCEPT: EntryVerdict,
    FactKind.DECLINE: EntryVerdict,
    FactKind.VOID: EntryVerdict,
    FactKind.CORRECT: Correction,
    FactKind.CONTRACT: ContractFact,
    FactKind.CHANGE: ContractChange,
    FactKind.END: ContractChange,
    FactKind.DATE: DateFact,
}


def fact_type(kind: str) -> type[Fact]:
    if kind not in _TYPES:
        raise ValueError(f"The ledger knows no fact of the kind “{kind}”.")
    return _TYPES[kind]


# Stored or sent, every fact is one flat record with the fields of all types.
BLANKS = {
    field.name: field.default
    for each in _TYPES.values()
    for field in fields(each)
    if field.default is not MISSING
}


def fact_flat(fact: Fact) -> dict[str, Any]:
    return BLANKS | vars(fact)


def fact_from(flat: Mapping[str, Any]) -> Fact:
    """Of the type that its kind calls for. The fields of other types are left out."""
    of_type = fact_type(flat["kind"])
    return of_type(**{name: flat[name] for name in of_type.__dataclass_fields__ if name in flat})
