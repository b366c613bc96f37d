"""A change that the person rejected is not proposed again."""

import hashlib
from dataclasses import replace

from brain.ledger.facts import ENTRY_KINDS
from brain.ledger.spelling.amounts import packed
from brain.ledger.spelling.names import name_key
from brain.notes import lines
from brain.notes.lines import Edit
from proposals.checks import plain
from proposals.models import CONTENT, Operation, OperationStatus


def without_rejected(operation: Operation) -> Operation | None:
    """The new operation without its lines that were rejected before, or None if nothing is left.

    It also fills in the fields by which the operation is known later.
    """
    content = operation.content
    gists = [_of_line(operation, edit) for edit in content.edits] or [_of_whole(operation)]
    rejected = _rejected(operation, gists)
    if rejected.issuperset(gists):
        return None
    edits = [edit for edit, gist in zip(content.edits, gists, strict=False) if gist not in rejected]
    if len(edits) < len(content.edits):
        kept = {str(edit.id) for edit in edits}
        values = tuple(value for value in content.values if value.where in kept)
        operation.change = CONTENT.dump_python(
            replace(content, edits=tuple(edits), values=values), mode="json"
        )
    operation.gist = [gist for gist in gists if gist not in rejected]
    operation.line_ids = sorted(lines.lineage(edits))
    return operation


def _rejected(operation: Operation, gists: list[str]) -> set[str]:
    decided = Operation.objects.filter(
        area=operation.area, note=operation.note, gist__overlap=gists
    )
    found: set[str] = set()
    for each in decided.filter(status__in=(OperationStatus.REJECTED, OperationStatus.ACCEPTED)):
        if each.status == OperationStatus.REJECTED:
            found.update(each.gist)
        else:  # unticked, or reworded
            pairs = zip(each.content.edits, each.gist, strict=False)
            found.update(gist for edit, gist in pairs if str(edit.id) in each.declined)
    return found


def _of_line(operation: Operation, edit: Edit) -> str:
    return (
        _digest(plain(edit.text))
        if edit.text
        else _digest(*sorted(edit.ancestors), operation.source_id)
    )


def _of_whole(operation: Operation) -> str:
    """An entry is the same from any source. A status or a date that was wrong may come true."""
    content, fact = operation.content, operation.content.fact
    if fact and fact.kind in ENTRY_KINDS:
        party, reference = name_key(fact.party), packed(fact.reference)
        return _digest(fact.kind, party, reference, fact.gross, fact.currency, fact.date)
    said = (fact.target or fact.target_reference, str(fact)) if fact else ()
    return _digest(
        operation.kind, operation.source_id, operation.target, content.status, content.type, *said
    )


def _digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]
