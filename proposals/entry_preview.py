"""What accepting an operation would do to the ledger."""

from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from brain.ledger import warnings
from brain.ledger.book import NOT_CHOSEN, Book, Entry
from brain.ledger.facts import ENTRY_KINDS, LABELS, VERBS, Fact, FactKind
from brain.ledger.parsing import editable_fields, field_text
from brain.ledger.selectors import warnings_in
from brain.ledger.spelling.amounts import iban_spaced
from brain.ledger.timeline import subjects_of
from proposals.drafts import Drafts
from proposals.models import FACT_KINDS, Operation, Value
from proposals.selectors import pending_in


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    shown: str
    typed: str
    before: str
    value: Value | None


@dataclass
class EntryPreview:
    fact: Fact
    fields: list[Field] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Outlook:
    """An area's ledger as it would be with all that is pending accepted.

    An invoice is over its quote whether or not that quote has been reviewed yet.
    """

    def __init__(self, drafts: Drafts) -> None:
        self.drafts = drafts
        self._warnings: dict[UUID | None, list[warnings.Warning]] = {}

    @cached_property
    def pending(self) -> list[Operation]:
        return list(pending_in(self.drafts.area).filter(kind__in=FACT_KINDS))

    @cached_property
    def book(self) -> Book:
        return self.drafts.book(*self.pending)

    def preview(self, operation: Operation, values: list[Value]) -> EntryPreview:
        fact = operation.content.fact
        assert fact
        if not operation.pending:
            landed = (each for each in self.drafts.approved.facts if each.id == fact.id)
            return EntryPreview(next(landed, fact))
        entry = self.book.by_id.get(fact.id)
        target = (
            entry.target if entry else self.book.pointed_at(fact) if fact.kind in VERBS else None
        )
        preview = EntryPreview(fact, self._fields(fact, entry, target, values))
        if target:
            waiting = ", which waits for review" * target.fact.pending
            preview.remarks.append(f"{VERBS[fact.kind].capitalize()} {target.fact}{waiting}.")
        elif entry and fact.target_reference and not fact.target:
            preview.remarks.append(
                f"{VERBS[fact.kind].capitalize()} {fact.target_reference}, which is not recorded."
            )
        if target and fact.kind == FactKind.ACCEPT:
            lost = [each.fact.name for each in target.work.entries if each.status == NOT_CHOSEN]
            preview.remarks += [f"Not chosen then: {'; '.join(lost)}."] * bool(lost)
        preview.warnings = self._warnings_for(operation, fact, target)
        return preview

    def _fields(
        self, fact: Fact, entry: Entry | None, target: Entry | None, values: list[Value]
    ) -> list[Field]:
        fields = []
        for name in editable_fields(fact):
            shown, before = fact.shown(name), ""
            if fact.kind == FactKind.DATE and name == "date":
                subject = next(s for s in subjects_of(self.book, fact.note) if fact in s.history)
                earlier = subject.history[: subject.history.index(fact)]
                shown, before = fact.when, earlier[-1].when if earlier else ""
            elif fact.kind == FactKind.CORRECT and target:
                earlier = [f for f in target.history if f.order < fact.order and name in f.sets]
                before = (earlier or target.history[:1])[-1].shown(name)
            elif name == "work" and entry and entry.target:
                shown = entry.work.name
            shown = iban_spaced(shown) if name == "iban" else shown
            value = next((each for each in values if each.where == name), None)
            label = LABELS.get(name, name.capitalize())
            fields.append(
                Field(name, label, shown, field_text(fact, name), before * (before != shown), value)
            )
        return fields

    def _warnings_for(self, operation: Operation, fact: Fact, target: Entry | None) -> list[str]:
        """Those of the outlook, and those that would hold if only this source were accepted."""
        if fact.kind == FactKind.DATE:
            return []
        if not self._warnings:
            self._warnings[None] = warnings_in(self.book)
        if operation.source_id not in self._warnings:
            own = (each for each in self.pending if each.source_id == operation.source_id)
            self._warnings[operation.source_id] = [
                each
                for each in warnings_in(self.drafts.book(*own))
                # A pending change from another source may well settle these.
                if each.kind not in (warnings.OVERDUE, warnings.NO_TARGET)
            ]
        kinds = {FactKind.ACCEPT: [warnings.CHOICE]}.get(FactKind(fact.kind), [])
        kinds += [warnings.NEW_IBAN] * ("iban" in fact.sets)
        kinds += [warnings.SUM, warnings.OVER_QUOTE] * bool({"net", "vat", "gross"} & {*fact.sets})
        found = {
            each.kind: each.text
            for each in (*self._warnings[None], *self._warnings[operation.source_id])
            if each.fact.id == fact.id
            or (
                fact.kind not in ENTRY_KINDS
                and target
                and each.fact.id == target.fact.id
                and each.kind in kinds
            )
        }
        return list(found.values())
