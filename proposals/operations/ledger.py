"""What the families share whose operations add a fact to the ledger."""

import uuid
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from django.utils import timezone

from brain.common.errors import Invalid
from brain.ledger.facts import ALL_LABELS, Correction, FactKind, MoneyFact, labels_of
from brain.ledger.models import Record
from brain.ledger.parsing import BadField, editable_fields, fact_completed, fields_parse
from brain.ledger.services import fact_apply
from brain.ledger.standing import facts_of
from brain.notes.models import Revision
from proposals.content import FactContent
from proposals.models import Operation
from proposals.operations.family import Amendment, AnyInput, Approval, Building, Family, Sent

_AFTER = {"after": "Date"}  # the card has no field for what a period counts from


class FactFamily(Family[AnyInput, FactContent]):
    content = FactContent

    def identity(self, operation: Operation, content: FactContent) -> tuple[object, ...]:
        fact = content.fact
        target = fact.target or fact.target_reference if isinstance(fact, MoneyFact) else ""
        return (*self._identity(operation), target, str(fact))

    def editable_values(self, content: FactContent) -> tuple[str, ...]:
        return editable_fields(content.fact)

    def amended(self, content: FactContent, amendment: Amendment) -> FactContent:
        fact, locale = content.fact, amendment.locale
        try:
            values = fields_parse(fact.kind, amendment.values, locale=locale, standing=fact)
            amended = fact_completed(replace(fact, **values))
        except BadField as error:
            if locale:
                raise Invalid(error.labelled(labels_of(fact.kind) | _AFTER)) from None
            raise
        if isinstance(amended, Correction) and "currency" in values:  # by the sign of an amount
            amended = replace(amended, sets=tuple(dict.fromkeys((*amended.sets, "currency"))))
        return replace(content, fact=amended)

    def differences(self, approval: Approval[FactContent]) -> list[tuple[str, str]]:
        old, new = approval.proposed.fact, approval.approved.fact
        pairs = []
        for name in (*ALL_LABELS, "subject", "time"):
            if getattr(old, name, None) != getattr(new, name, None):
                pairs.append((f"{name} {old.shown(name)}", f"{name} {new.shown(name)}"))
        return pairs

    def has_landed(self, approval: Approval[FactContent], revision: Revision) -> bool:
        fact = approval.approved.fact
        [landed] = facts_of(Record.objects.filter(revision=revision))
        return all(getattr(landed, name) == getattr(fact, name) for name in editable_fields(fact))

    def apply(self, approval: Approval[FactContent]) -> Revision:
        fact, area = approval.approved.fact, approval.operation.area
        reworded = fact != approval.proposed.fact
        return fact_apply(approval.caller, area, fact, approval.change, reworded=reworded)


def values_sent(sent: Sent, kind: FactKind, names: Collection[str]) -> dict[str, Any]:
    """Those that were given, parsed. Raises `ValueError`, which pydantic reports by place."""
    given = {}
    for name, value in sent.model_dump(include=set(names)).items():
        if value.strip() if isinstance(value, str) else value:
            given[name] = value
    try:
        return fields_parse(kind, given, counts_from=getattr(sent, "target", ""))
    except Invalid as error:
        raise ValueError(str(error)) from None


def common_fields(building: Building, kind: FactKind) -> dict[str, Any]:
    """What every new fact has: an id, a home, and when it was said."""
    source = building.bundle.source
    return {
        "id": uuid.uuid4(),
        "kind": kind,
        "note": building.note,
        "said_on": building.said_on or timezone.localdate(source.added_at),
        "said_at": source.mail.sent_at if hasattr(source, "mail") else source.added_at,
    }
