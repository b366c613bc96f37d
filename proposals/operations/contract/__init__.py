"""Standing agreements: recording one, changing its terms, and ending it."""

import datetime
from typing import Any

from pydantic import Field

from brain.common.text import one_line
from brain.ledger import warnings
from brain.ledger.facts import CONTRACT_LABELS, TERMS, ContractChange, FactKind, Terms, fact_from
from brain.ledger.parsing import BadField, fact_completed
from brain.ledger.selectors import warnings_about
from proposals.checks.terms import values_in_terms
from proposals.content import FactContent, Value
from proposals.drafts import Draft, Drafts
from proposals.kinds import Kind, Topic
from proposals.models import Operation
from proposals.operations.contract import wording
from proposals.operations.contract.preview import contract_preview
from proposals.operations.family import Building, Built, Sent, Text
from proposals.operations.forecast import FactPreview, LedgerForecast
from proposals.operations.ledger import FactFamily, common_fields, values_sent
from proposals.operations.resolving import fact_resolved

FACT_KINDS = {
    "record_contract": FactKind.CONTRACT,
    "change_contract": FactKind.CHANGE,
    "end_contract": FactKind.END,
}
_NAMING = ("target", "party", "work")


class ContractInput(Sent):
    # The fields without a description mean what they mean for an entry.
    target: Text = ""
    party: Text = ""
    direction: Text = ""
    work: Text = ""
    reference: Text = ""
    date: Text = ""
    iban: Text = ""
    currency: Text = ""
    gross: Text = ""
    every: Text = Field("", description='Contract: how often gross is paid, such as "1 month".')
    term: Text = Field("", description='Contract: such as "2 years", or its last day.')
    renewal: Text = Field("", description='After the term: such as "1 year", "indefinite", "none".')
    notice: Text = Field("", description='Contract: such as "1 month".')


class ContractFamily(FactFamily[ContractInput]):
    kinds = (
        Kind("record_contract", ("party", "gross", "every"), tuple(CONTRACT_LABELS), turn=1),
        Kind("change_contract", needs=("date",), takes=(*_NAMING, "currency", *TERMS)),
        Kind("end_contract", needs=("date",), takes=_NAMING),
    )
    input = ContractInput
    topic = Topic.MONEY
    instructions = wording.INSTRUCTIONS
    ledger_advice = wording.ADVICE
    example = wording.EXAMPLE

    def validate(self, sent: ContractInput) -> None:
        kind = FACT_KINDS[sent.kind]
        if not (sent.target.strip() or sent.party.strip()):
            raise ValueError(f"{sent.kind} needs target, or else party")
        stand_ins = {"id": None, "kind": kind, "party": "-", "currency": "-"}
        try:
            fact_completed(fact_from(_values(sent) | stand_ins))
        except BadField as error:
            raise ValueError(str(error)) from None

    def build(self, sent: ContractInput, building: Building) -> Built[FactContent]:
        fact = fact_from(common_fields(building, FACT_KINDS[sent.kind]) | _values(sent))
        assert isinstance(fact, Terms)
        target = one_line(sent.target, 200)
        if isinstance(fact, ContractChange) and not target:
            meant = building.drafts.book().pointed_at(fact)
            target = meant.fact.id.hex if meant else ""
        resolved, flags = fact_resolved(fact, target, sent.passages, building)
        assert isinstance(resolved, Terms)
        values = values_in_terms(
            building.bundle,
            resolved,
            building.evidence.passages,
            building.said_on,
            currency_given=bool(sent.currency),
        )
        return Built(FactContent(fact=resolved, values=tuple(values)), resolved.note, flags=flags)

    def faults(
        self, drafts: Drafts, draft: Draft, operation: Operation, content: FactContent
    ) -> list[str]:
        fact = _fact(operation)
        book = drafts.book_around([fact], fact)
        found = []
        for each in warnings_about(book, fact):
            # One that names its contract by id may be reviewed before it.
            is_lost = each.kind == warnings.NO_TARGET and not fact.target
            is_mendable = is_lost or each.kind in (warnings.DUPLICATE, warnings.DIRECTION)
            if is_mendable:
                found.append(each.text)
        contract = book.contract_of(fact)
        if contract and fact.currency not in ("", contract.fact.currency):
            found.append(
                f"This is in {fact.currency}, and the contract in {contract.fact.currency}."
            )
        if (
            contract
            and fact.kind == FactKind.END
            and fact.day < (contract.start or datetime.date.min)
        ):
            found.append("This last day lies before the contract's start.")
        return found

    def preview(
        self, forecast: LedgerForecast, operation: Operation, values: list[Value]
    ) -> FactPreview:
        fact = _fact(operation)
        return contract_preview(forecast.with_all_pending, fact, values)


FAMILY = ContractFamily()


def _values(sent: ContractInput) -> dict[str, Any]:
    return values_sent(sent, FACT_KINDS[sent.kind], CONTRACT_LABELS)


def _fact(operation: Operation) -> Terms:
    assert isinstance(operation.fact, Terms)
    return operation.fact
