"""Money: recording a document, choosing a quote, and correcting or voiding an entry."""

import datetime
from collections.abc import Callable
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from brain.common.text import one_line
from brain.language.amounts import packed
from brain.language.names import name_key
from brain.ledger.book import Book
from brain.ledger.facts import (
    ENTRY_KINDS,
    LABELS,
    EntryFact,
    FactKind,
    Figures,
    MoneyFact,
    fact_from,
)
from brain.ledger.items import UNLABELLED
from brain.notes.models import Revision
from proposals.checks.rows import rows_checked
from proposals.checks.values import values_in_figures
from proposals.content import FactContent, Value
from proposals.drafts import Draft, Drafts
from proposals.kinds import Kind, Topic
from proposals.models import Operation
from proposals.operations.entry import wording
from proposals.operations.entry.direction import direction_checked
from proposals.operations.entry.faults import amendment_faults, document_faults
from proposals.operations.entry.preview import bank_row_preview, entry_preview
from proposals.operations.entry.rechecking import edit_check
from proposals.operations.family import (
    Approval,
    Building,
    Built,
    Sent,
    Text,
)
from proposals.operations.forecast import FactPreview, LedgerForecast
from proposals.operations.ledger import FactFamily, common_fields, values_sent
from proposals.operations.resolving import fact_resolved

FACT_KINDS = {
    "record_quote": FactKind.QUOTE,
    "record_invoice": FactKind.INVOICE,
    "record_payment": FactKind.PAYMENT,
    "record_credit": FactKind.CREDIT,
    "record_refund": FactKind.REFUND,
    "accept_quote": FactKind.ACCEPT,
    "decline_quote": FactKind.DECLINE,
    "correct_entry": FactKind.CORRECT,
    "void_entry": FactKind.VOID,
}
_OF_A_TRANSFER = (*LABELS, "target")
_OF_A_DOCUMENT = (*_OF_A_TRANSFER, "items")


def _label(given: object) -> object:
    """A model may take `option` for a yes or no."""
    return {True: UNLABELLED, False: ""}[given] if isinstance(given, bool) else given


class ItemInput(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    description: Text
    quantity: Text = ""
    unit_price: Text = ""
    amount: Text = Field(description="As printed. Negative if deducted.")
    option: Annotated[Text, BeforeValidator(_label)] = Field(
        "", description='If outside the total: its label, or "yes".'
    )
    vat: Text = Field("", description="Its rate, if rates differ.")


class EntryInput(Sent):
    target: Text = Field(
        "",
        description="Ledger: the id or reference of the entry or contract that this is about, "
        "or #1 for the first operation of this list.",
    )
    party: Text = Field("", description="record_*: the other side, never the household.")
    direction: Text = Field("", description='"in" if the party pays the household. Default: "out".')
    work: Text = Field("", description="What the price is for. Rival quotes share one work.")
    reference: Text = Field("", description="The document's number. Payment: its invoice's.")
    date: Text = Field("", description="YYYY-MM-DD, of the document or payment.")
    due: Text = Field("", description="YYYY-MM-DD: when an invoice must be paid.")
    period_end: Text = Field("", description="YYYY-MM-DD: last day that a settlement covers.")
    iban: Text = Field("", description="The party's account.")
    payment_reference: Text = Field("", description="The structured reference to pay with.")
    currency: Text = Field("", description="Such as EUR. Default: the source's.")
    net: Text = Field("", description="Without VAT, if printed. Amounts look like 4200.00.")
    vat: Text = Field("", description='The VAT as printed: an amount, or a rate such as "21%".')
    gross: Text = Field("", description="With VAT. If it is not printed, give net and vat instead.")
    items: list[ItemInput] = Field([], description="All rows of a quote, invoice or credit.")
    options: list[Text] = Field([], description="accept_quote: labels of the chosen options.")


class EntryFamily(FactFamily[EntryInput]):
    # None may be automatic: an amount always waits for a person.
    kinds = (
        Kind("record_quote", takes=_OF_A_DOCUMENT, turn=1),
        Kind("record_invoice", takes=_OF_A_DOCUMENT, turn=2),
        Kind("record_payment", takes=_OF_A_TRANSFER),
        Kind("record_credit", takes=_OF_A_DOCUMENT, turn=3),
        Kind("record_refund", takes=_OF_A_TRANSFER),
        Kind("accept_quote", needs=("target",), takes=("options",)),
        Kind("decline_quote", needs=("target",)),
        Kind("correct_entry", needs=("target",), takes=(*LABELS, "items")),
        Kind("void_entry", needs=("target",)),
    )
    input = EntryInput
    topic = Topic.MONEY
    instructions = wording.INSTRUCTIONS
    ledger_advice = wording.ADVICE
    example = wording.EXAMPLE

    def validate(self, sent: EntryInput) -> None:
        kind, values = FACT_KINDS[sent.kind], _values(sent)
        if kind in ENTRY_KINDS:
            if "gross" not in values and not {"net", "vat"} <= values.keys():
                raise ValueError(f"{sent.kind} needs gross, or else both net and vat")
            if "party" not in values and not sent.target.strip():
                raise ValueError(f"{sent.kind} needs party")
        if kind == FactKind.CORRECT and not values:
            raise ValueError(f"{sent.kind} needs the fields to change")

    def document_date(self, sent: EntryInput) -> datetime.date | None:
        if FACT_KINDS[sent.kind] not in ENTRY_KINDS:
            return None
        return _values(sent).get("date")

    def build(self, sent: EntryInput, building: Building) -> Built[FactContent]:
        kind, values = FACT_KINDS[sent.kind], _values(sent)
        fact = fact_from(common_fields(building, kind) | values | {"sets": tuple(values)})
        assert isinstance(fact, MoneyFact)
        fact, flags = fact_resolved(fact, one_line(sent.target, 200), sent.passages, building)
        if isinstance(fact, EntryFact):
            fact, remarks = direction_checked(fact, building)
            flags += remarks
        checked = []
        if isinstance(fact, Figures):
            checked = values_in_figures(
                building.bundle,
                fact,
                building.evidence.passages,
                building.said_on,
                currency_given=bool(sent.currency),
            )
            rows, doubted = rows_checked(building.bundle, fact.items, building.evidence.passages)
            building.evidence.add(rows)
            checked += doubted
        return Built(FactContent(fact=fact, values=tuple(checked)), fact.note, flags=flags)

    def identity(self, operation: Operation, content: FactContent) -> tuple[object, ...]:
        fact = content.fact
        if not isinstance(fact, EntryFact):
            return super().identity(operation, content)
        # A document is the same from any source.
        party, reference = name_key(fact.party), packed(fact.reference)
        return fact.kind, party, reference, fact.gross, fact.currency, fact.date

    def faults(
        self, drafts: Drafts, draft: Draft, operation: Operation, content: FactContent
    ) -> list[str]:
        fact = _fact(operation)
        if isinstance(fact, EntryFact):
            return []
        return amendment_faults(drafts.book_around([fact]), fact)

    def faults_in(self, book: Callable[[], Book], operation: Operation) -> list[str]:
        fact = _fact(operation)
        # No extractor could mend those of a bank's row, and its preview has the warnings.
        if not isinstance(fact, EntryFact) or fact.bank_row:
            return []
        return document_faults(book(), fact)

    def preview(
        self, forecast: LedgerForecast, operation: Operation, values: list[Value]
    ) -> FactPreview:
        fact = _fact(operation)
        if isinstance(fact, EntryFact) and fact.bank_row:
            return bank_row_preview(forecast, fact)
        return entry_preview(forecast, fact, operation.source_id, values)

    def apply(self, approval: Approval[FactContent]) -> Revision:
        edit_check(approval)
        return super().apply(approval)


FAMILY = EntryFamily()


def _values(sent: EntryInput) -> dict[str, Any]:
    return values_sent(sent, FACT_KINDS[sent.kind], (*LABELS, "items", "options"))


def _fact(operation: Operation) -> MoneyFact:
    assert isinstance(operation.fact, MoneyFact)
    return operation.fact
