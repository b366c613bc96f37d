"""A person's verdicts. Each commits with its revision, and sending one twice counts once."""

from collections.abc import Sequence
from uuid import UUID, uuid4

from django.db import transaction

from areas.access import Caller, area_lock
from areas.models import Scope
from brain import wiring
from brain.common.errors import Conflict, Invalid
from brain.common.sql import rows
from brain.common.text import one_line
from brain.notes.changes import hooks_deferred, note_is_used, revision_undo
from brain.notes.selectors import note_name
from proposals import checks
from proposals.content import Content, edits_of
from proposals.drafts import Draft, Drafts
from proposals.models import Decision, Operation, OperationStatus
from proposals.operations.family import Amendment, Approval
from proposals.review import guidance
from proposals.review.decisions import standing_decisions
from proposals.review.previews import seen_digest
from proposals.selectors import creations_of, dependents_of, needing_note
from proposals.services import matching_ask, source_settle, sources_settle
from sources.purging import MARKER

PENDING, ACCEPTED, REJECTED = (
    OperationStatus.PENDING,
    OperationStatus.ACCEPTED,
    OperationStatus.REJECTED,
)
Verdict = Decision.Verdict


@transaction.atomic
def operation_accept(
    caller: Caller,
    operation: Operation,
    amendment: Amendment | None = None,
    seen: str = "",
    *,
    batch: UUID | None = None,
) -> Operation:
    """With `seen` from the preview, it is refused if the effect is no longer the one shown."""
    operation = _locked(caller, operation)
    drafts = Drafts.for_review(operation.area)
    approval = _approval(caller, drafts, operation, amendment or Amendment())
    if operation.status == ACCEPTED and _has_landed(approval):
        if operation.implied and not caller.automatic:
            _record(caller, operation, ACCEPTED, Verdict.ACCEPTED, batch=batch)
        return operation
    _require_pending(operation)
    if blocked := checks.obstacle(drafts, operation):
        raise Conflict(blocked)
    if seen and seen != seen_digest(drafts, operation):
        raise Conflict("The note changed while you were looking. Check the change again.")
    if not operation.creates_note:
        _create_needed_notes(caller, drafts, operation)
    operation.revision = operation.family.apply(approval)
    operation.declined = _declined(approval)
    if approval.approved == approval.proposed:
        _record(caller, operation, ACCEPTED, Verdict.ACCEPTED, batch=batch)
    else:
        _record(caller, operation, ACCEPTED, Verdict.EDITED, batch=batch)
        guidance.learn_from_edit(operation, operation.family.differences(approval))
    return operation


def checked_accept(caller: Caller, operations: Sequence[Operation], batch: UUID) -> None:
    """Pending ones, as proposed, that were checked together since their areas were locked.

    They are hundreds, so what `operation_accept` does for each is done once where it can be.
    """
    areas = {area: Drafts.for_review(area) for area in {each.area for each in operations}}
    for area, drafts in areas.items():
        caller.require(Scope.REVIEW, area)
        drafts.preload(each.note for each in operations if each.area == area)
    decisions = []
    with hooks_deferred():
        for operation in operations:
            drafts = areas[operation.area]
            draft = drafts.get(operation.note)
            is_plain = not operation.creates_note and not operation.link_to
            # It may create a note, or have lost its own.
            if not (is_plain and draft and draft.note):
                operation_accept(caller, operation, batch=batch)
                for name in operation.notes_named:
                    drafts.forget(name)
                continue
            approval = _approval(caller, drafts, operation, Amendment())
            operation.revision = operation.family.apply(approval)
            drafts.add(operation)
            operation.status = ACCEPTED
            decisions.append(_decision(caller, operation, Verdict.ACCEPTED, batch=batch))
    _accepted_store([each.operation for each in decisions])
    Decision.objects.bulk_create(decisions)
    sources_settle({each.source for each in operations})


def _accepted_store(operations: list[Operation]) -> None:
    rows(
        "UPDATE proposals_operation SET status = 'accepted', revision_id = revision "
        "FROM unnest(%s::uuid[], %s::uuid[]) AS given (key, revision) WHERE id = key",
        [[each.id for each in operations], [each.revision_id for each in operations]],
    )


@transaction.atomic
def operation_reject(
    caller: Caller,
    operation: Operation,
    reason: str = "",
    *,
    reject_dependents: bool = False,
    move_to: str = "",
    teach: bool = True,
    batch: UUID | None = None,
) -> Operation:
    """Rejecting a new note needs a choice about the pending changes to it.

    A batch has one reason, so only one of its operations needs to `teach` it.
    """
    operation = _locked(caller, operation)
    if operation.status == REJECTED:
        return operation
    _require_pending(operation)
    dependents = dependents_of(operation)
    if dependents and reject_dependents == bool(move_to):
        raise Conflict(
            f"Other changes need this note ({len(dependents)}). "
            "Choose whether to reject them too or to move them to another note.",
            dependents=[str(each.id) for each in dependents],
        )
    if dependents and note_name(move_to) == operation.note:
        raise Invalid("Choose another note to move them to than the one that is rejected.")
    if dependents:  # so that one undo takes back what became of them too
        batch = batch or uuid4()
    _reject(caller, operation, reason, batch)
    guidance.learn_from_rejection(operation, reason if teach else "")
    for each in dependents:
        # A link between the two notes means nothing once they are one.
        if reject_dependents or note_name(move_to) in each.notes_named:
            _reject(caller, each, reason, batch, implied=True)
        elif each.note == operation.note:
            operation_move(caller, each, move_to, batch=batch)
        else:
            before, why = _place(each), f"Linked to {operation.note} before."
            each.link_to = _destination(Drafts.for_review(each.area), move_to).name
            _record(caller, each, PENDING, Verdict.MOVED, why, batch=batch, before=before)
    return operation


@transaction.atomic
def operation_move(
    caller: Caller, operation: Operation, note: str, section: str = "", *, batch: UUID | None = None
) -> Operation:
    """Without a section it keeps the one it has, or else takes the note's first."""
    operation = _locked(caller, operation)
    _require_pending(operation)
    if operation.creates_note:
        raise Invalid("A new note cannot be moved. Reject it, and move the changes that need it.")
    if operation.is_bank_row:
        raise Invalid("A bank's row lives with what it settles. Move that instead.")
    draft = _destination(Drafts.for_review(operation.area), note)
    before = _place(operation)
    origin = f"From {operation.note} {operation.section}".strip()
    if operation.family.in_section:
        found = draft.shape.find_section(section or operation.section)
        if section and not found:
            raise Invalid(f"“{draft.name}” has no section “{section}”: {draft.shape.headings()}.")
        operation.section = (found or draft.shape.sections.all()[0]).key
    operation.note = draft.name
    if _place(operation) != before:
        _record(caller, operation, PENDING, Verdict.MOVED, origin, batch=batch, before=before)
    return operation


@transaction.atomic
def decision_undo(caller: Caller, decision: Decision) -> None:
    """Take back this verdict or move, and never a later one that has come in its place."""
    operation = _locked(caller, decision.operation)
    standing = standing_decisions([operation.id]).get(operation.id)
    if standing != decision:
        if standing and standing.id > decision.id:
            raise Conflict("This change has been decided again since, so nothing was undone.")
        return  # it is undone already
    if decision.verdict != Verdict.MOVED:
        operation_undo(caller, operation)
        return
    _require_pending(operation)
    if not decision.before:
        raise Conflict("Where this change came from is not on record. Move it back yourself.")
    drafts = Drafts.for_review(operation.area)
    operation.note = drafts.name_now(decision.before["note"])
    operation.section = decision.before["section"]
    if link_to := decision.before["link_to"]:
        operation.link_to = drafts.name_now(link_to)
    _record(caller, operation, PENDING, Verdict.UNDONE, "Moved back.")


@transaction.atomic
def operation_undo(caller: Caller, operation: Operation, reason: str = "") -> Operation:
    """Take a verdict back, along with those that it implied. The operation is pending again."""
    operation = _locked(caller, operation)
    if operation.source.area_id != operation.area_id and not operation.is_bank_row:
        raise Conflict("Its source has been refiled in another area.")
    was, area = operation.status, operation.area
    if was == PENDING:
        return operation
    if was == OperationStatus.SUPERSEDED:
        _require_pending(operation)
    _reopen(caller, operation, reason)
    if operation.creates_note:
        for each in needing_note(area, operation.note).filter(status=REJECTED, implied=True):
            _reopen(caller, each)
        return operation
    for name in operation.notes_named:
        creations = creations_of(area, name)
        if was == ACCEPTED:
            implied = creations.filter(status=ACCEPTED, implied=True).first()
            if implied and implied.revision and not note_is_used(implied.revision.note):
                _reopen(caller, implied)
        elif not Drafts.for_review(area).get(name) and (
            last := creations.filter(status=REJECTED).last()
        ):
            _reopen(caller, last)  # it cannot land without its note
    return operation


def _locked(caller: Caller, operation: Operation) -> Operation:
    caller.require(Scope.REVIEW, operation.area)
    # The state of a statement follows from its rows in all areas.
    for area in sorted({operation.area, operation.source.area}, key=lambda each: each.id):
        area_lock(area)
    return Operation.objects.select_related("area", "source", "proposal").get(id=operation.id)


def _require_pending(operation: Operation) -> None:
    if operation.status == OperationStatus.SUPERSEDED:
        raise Conflict("This change has lapsed: its source was extracted again, or purged.")
    if not operation.pending:
        raise Conflict(f"This change was already {operation.status}. Undo that first.")


def _place(operation: Operation) -> dict[str, str]:
    return {"note": operation.note, "section": operation.section, "link_to": operation.link_to}


def _destination(drafts: Drafts, name: str) -> Draft:
    if draft := drafts.get(note_name(name)):
        return draft
    raise Invalid(f"There is no note “{name}” in {drafts.area}.")


def _approval(
    caller: Caller, drafts: Drafts, operation: Operation, amendment: Amendment
) -> Approval[Content]:
    """Refuses an amendment of something that the operation does not have."""
    family, content = operation.family, operation.content
    if unknown := {*amendment.texts, *amendment.skip} - {edit.id for edit in operation.edits}:
        raise Invalid(f"This operation has no line {unknown.pop()}.")
    if amendment.title and not operation.creates_note:
        raise Invalid("Only a new note has a title to edit.")
    if operation.status == OperationStatus.SUPERSEDED:  # a purge may have emptied it
        _require_pending(operation)
    editable = family.editable_values(content)
    if unfit := sorted(set(amendment.values) - set(editable)):
        raise Invalid(
            f"This operation has no {unfit[0]} to edit. It has: {', '.join(editable) or 'none'}."
        )
    approved = family.amended(content, amendment)
    return Approval(caller, drafts, operation, content, approved, amendment)


def _declined(approval: Approval[Content]) -> dict[str, str]:
    """The proposed wording that was turned down, by line id."""
    kept = {edit.id for edit in edits_of(approval.approved) if not edit.reworded}
    return {str(edit.id): edit.text for edit in edits_of(approval.proposed) if edit.id not in kept}


def _has_landed(approval: Approval[Content]) -> bool:
    operation = approval.operation
    if operation.revision is None:
        return True
    same_declined = _declined(approval) == operation.declined
    return same_declined and operation.family.has_landed(approval, operation.revision)


def _create_needed_notes(caller: Caller, drafts: Drafts, operation: Operation) -> None:
    for name in operation.notes_named:
        if (draft := drafts.get(name)) and draft.note is None:
            pending = creations_of(operation.area, name).filter(status=PENDING)
            creation = pending.filter(change__type=draft.shape.name)[0]
            approval = _approval(caller, drafts, creation, Amendment())
            creation.revision = creation.family.apply(approval)
            _record(caller, creation, ACCEPTED, Verdict.ACCEPTED, implied=True)


def _reject(
    caller: Caller, operation: Operation, reason: str, batch: UUID | None, *, implied: bool = False
) -> None:
    operation.declined = {str(edit.id): edit.text for edit in operation.edits}
    _record(caller, operation, REJECTED, Verdict.REJECTED, reason, implied=implied, batch=batch)


def _reopen(caller: Caller, operation: Operation, reason: str = "") -> None:
    if operation.revision:
        revision_undo(caller, operation.revision)
    operation.revision, operation.declined = None, {}
    guidance.unlearn(operation)
    # Without its evidence it cannot be proposed again.
    status = OperationStatus.SUPERSEDED if operation.rationale == MARKER else PENDING
    _record(caller, operation, status, Verdict.UNDONE, reason)


def _record(
    caller: Caller,
    operation: Operation,
    status: OperationStatus,
    verdict: Verdict,
    reason: str = "",
    *,
    implied: bool = False,
    batch: UUID | None = None,
    before: dict[str, str] | None = None,
) -> None:
    operation.status, operation.implied = status, implied
    operation.save(
        update_fields=("note", "section", "link_to", "status", "implied", "revision", "declined")
    )
    _decision(caller, operation, verdict, reason, batch=batch, before=before).save()
    if operation.fact and status != ACCEPTED:  # matching has counted on it since it was proposed
        matching_ask(operation.area)
    if verdict in (Verdict.EDITED, Verdict.MOVED, Verdict.UNDONE):
        for hook in wiring.AFTER_AMENDMENT:
            hook(operation)
    source_settle(operation.source)


def _decision(
    caller: Caller,
    operation: Operation,
    verdict: Verdict,
    reason: str = "",
    *,
    batch: UUID | None,
    before: dict[str, str] | None = None,
) -> Decision:
    return Decision(
        operation=operation,
        verdict=Verdict.AUTOMATIC if caller.automatic else verdict,
        reason=one_line(reason, 1000),
        user=caller.user,
        via=caller.via,
        batch=batch,
        before=before or {},
    )
