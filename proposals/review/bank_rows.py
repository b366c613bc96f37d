"""The matched rows of a statement, as one list with one verdict for all that are ticked."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet

from areas.access import Caller
from brain.common.errors import Conflict
from brain.common.text import as_uuid
from brain.ledger.facts import IN, EntryFact, FactKind
from brain.notes.changes import hooks_deferred
from proposals.models import Operation, OperationStatus
from proposals.review import batches, verdicts
from proposals.review.previews import Preview, previews
from proposals.selectors import BANK_ROW, operation_list
from sources.models import Source

PAGE = 500  # a form may have a thousand fields


@dataclass(frozen=True)
class ListedRow:
    preview: Preview
    ticked: bool  # it is unflagged, and all that it needs is approved or is ticked too

    @property
    def operation(self) -> Operation:
        return self.preview.operation

    @property
    def awaits(self) -> bool:
        """Nothing is wrong with it, but what it settles is not approved yet."""
        return self.preview.clean and not self.ticked

    @property
    def amount(self) -> Decimal | None:
        """As the bank shows it: below zero for money that left."""
        fact = self.preview.entry.fact if self.preview.entry else None
        if not isinstance(fact, EntryFact) or fact.gross is None:
            return None
        comes_in = (fact.direction == IN) == (fact.kind == FactKind.PAYMENT)
        return fact.gross if comes_in else -fact.gross

    @property
    def tick(self) -> str:
        """Its id, and a digest of the note and the flags that were shown with it."""
        shown = repr((self.preview.seen, self.preview.flags, self.preview.obstacle))
        return f"{self.operation.id.hex}.{hashlib.sha256(shown.encode()).hexdigest()[:12]}"


def rows_from(caller: Caller, source_id: UUID) -> QuerySet[Operation]:
    """Those in the caller's areas, who need not have that of the statement."""
    rows = operation_list(caller).filter(BANK_ROW, source=source_id)
    rows = rows.exclude(status=OperationStatus.SUPERSEDED)
    return rows.order_by("change__said_on", "written")


def rows_listed(operations: Iterable[Operation]) -> list[ListedRow]:
    shown = previews(operations)
    ready = set(batches.batch_from(shown).ids)
    return [ListedRow(each, each.operation.id in ready) for each in shown]


def _ids(ticks: Collection[str]) -> set[UUID]:
    return {key for tick in ticks if (key := as_uuid(tick.partition(".")[0]))}


def _locked(caller: Caller, source_id: UUID, ticks: Collection[str]) -> list[Operation]:
    ids = _ids(ticks)
    rows = rows_from(caller, source_id).filter(id__in=ids)
    operations = list(batches.operations_locked(caller, rows))
    if len(operations) != len(ids):
        raise Conflict(batches.CHANGED)
    return operations


@transaction.atomic
def rows_accept(caller: Caller, source_id: UUID, ticks: Collection[str], key: UUID) -> int:
    """All or none. A flagged row may be ticked, if its flags are still those that were shown."""
    operations = _locked(caller, source_id, ticks)
    if any(each.status == OperationStatus.REJECTED for each in operations):
        raise Conflict(batches.CHANGED)
    rows = rows_listed(each for each in operations if each.pending)
    if not {row.tick for row in rows} <= set(ticks):
        raise Conflict(batches.CHANGED)
    verdicts.checked_accept(caller, [row.operation for row in rows], key)
    return len(rows)


@transaction.atomic
def rows_reject(caller: Caller, source_id: UUID, ticks: Collection[str], key: UUID) -> int:
    operations = _locked(caller, source_id, ticks)
    if any(each.status == OperationStatus.ACCEPTED for each in operations):
        raise Conflict(batches.CHANGED)
    pending = [each for each in operations if each.pending]
    for operation in pending:
        verdicts.operation_reject(caller, operation, batch=key)
    return len(pending)


@transaction.atomic
def rows_undo(caller: Caller, source_id: UUID, ticks: Collection[str]) -> int:
    decided = [each for each in _locked(caller, source_id, ticks) if not each.pending]
    with hooks_deferred():
        for operation in decided:
            verdicts.operation_undo(caller, operation)
    return len(decided)


@transaction.atomic
def source_accept(caller: Caller, source: Source) -> int:
    """All that is unflagged. Of a statement, in each area that the caller can edit."""
    waiting = operation_list(caller).filter(source=source, area__in=caller.editable)
    waiting = batches.operations_locked(caller, waiting.filter(status=OperationStatus.PENDING))
    batch = batches.batch_of(waiting.exclude(BANK_ROW))
    count = batches.batch_accept(caller, batch.ids, batch.seen)
    ready = [row.operation for row in rows_listed(waiting.filter(BANK_ROW)) if row.ticked]
    verdicts.checked_accept(caller, ready, uuid4())
    return count + len(ready)
