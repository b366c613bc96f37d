"""The review screen: one source beside the changes proposed from it."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from areas.errors import Conflict, Invalid
from areas.text import as_uuid
from areas.web import PageRequest
from brain.notes.history import revision_diffs
from proposals import review
from proposals.bundle import Bundle
from proposals.drafts import Drafts
from proposals.models import Operation, OperationStatus
from proposals.preview import Preview, previews
from proposals.selectors import operation_get, operation_list, review_queue
from sources.models import Source
from sources.passages import highlighted
from sources.selectors import source_get


@dataclass(frozen=True)
class _Refusal:
    """A verdict that did not go through, with what was typed for it."""

    operation: Operation
    error: Invalid | Conflict
    form: QueryDict


def review_source(request: PageRequest, source_id: UUID) -> HttpResponse:
    return _screen(request, source_get(request.caller, source_id), as_uuid(request.GET.get("at")))


@require_POST
def decide(request: PageRequest, operation_id: UUID) -> HttpResponse:
    caller, form = request.caller, request.POST
    operation, action = operation_get(caller, operation_id), form.get("action")
    try:
        if action == "accept":
            review.operation_accept(
                caller, operation, _amendment(operation, form), form.get("seen", "")
            )
        elif action in ("reject", "reject-all", "reject-move"):
            move_to = form.get("move_to", "") if action == "reject-move" else ""
            everything = action == "reject-all"
            reason = form.get("reason", "")
            review.operation_reject(
                caller, operation, reason, reject_dependents=everything, move_to=move_to
            )
        elif action == "move":
            note, _, section = form.get("destination", "").partition("/")
            return redirect(review.operation_move(caller, operation, note, section))
        elif action == "undo":
            return redirect(review.operation_undo(caller, operation))
        else:
            raise Invalid("Choose accept, reject, move or undo.")
    except (Invalid, Conflict) as error:
        return _screen(request, operation.source, operation.id, _Refusal(operation, error, form))
    pending = operation.source.operations.filter(status=OperationStatus.PENDING)
    following = pending.filter(written__gt=operation.written).first() or pending.first()
    return redirect(following) if following else redirect("review_source", operation.source_id)


def _amendment(operation: Operation, form: QueryDict) -> review.Amendment:
    edits = operation.content.edits
    return review.Amendment(
        texts={e.id: form.get(f"text-{e.id}", e.text) for e in edits},
        skip=[e.id for e in edits if str(e.id) not in form.getlist("keep")],
        over=[key for value in form.getlist("over") if (key := as_uuid(value))],
        title=form.get("title", ""),
        values={k.removeprefix("value-"): form.get(k, "") for k in form if k.startswith("value-")},
    )


def _screen(
    request: PageRequest, source: Source, at: UUID | None, refusal: _Refusal | None = None
) -> HttpResponse:
    operations = operation_list(request.caller).filter(source=source)
    shown = previews(
        operations.exclude(status=OperationStatus.SUPERSEDED).prefetch_related("decisions")
    )
    pending = [each.operation.id for each in shown if each.operation.pending]
    drafts = Drafts.for_review(source.area)
    context = {
        "source": source,
        "proposals": source.proposals.all(),
        "cards": [_card(each, refusal) for each in shown],
        "documents": _documents(source, shown),
        "at": at or next(iter(pending), None),
        "pending": len(pending),
        "following": _following(request, source, shown),
        "destinations": drafts.outlines() if pending else [],
        "editable": source.area_id in request.caller.editable,
        "refusal": refusal
        if refusal and refusal.operation not in (p.operation for p in shown)
        else None,
    }
    status = refusal.error.status if refusal else 200
    return render(request, "proposals/review.html", context, status=status)


def _following(request: PageRequest, source: Source, shown: list[Preview]) -> Source | None:
    """The next in the queue, going round, so that "later" does not come straight back."""
    others: Any = review_queue(request.caller).exclude(id=source.id)
    here = shown[0].operation.written if shown else 0
    following: Source | None = others.filter(first__gt=here).first() or others.first()
    return following


def _card(preview: Preview, refusal: _Refusal | None) -> dict[str, Any]:
    operation = preview.operation
    mine = refusal if refusal and refusal.operation == operation else None
    form = mine.form if mine and mine.form.get("action") != "undo" else None
    rows = [
        {
            "line": line,
            "text": form.get(f"text-{line.edit.id}", line.edit.text) if form else line.edit.text,
            "kept": not form or str(line.edit.id) in form.getlist("keep"),
        }
        for line in preview.lines
    ]
    return {
        "preview": preview,
        "operation": operation,
        "rows": rows,
        "fields": [
            (each, form.get(f"value-{each.name}", each.typed) if form else each.typed)
            for each in (preview.entry.fields if preview.entry else [])
        ],
        "form": form,
        "error": mine.error if mine else None,
        "landed": revision_diffs(operation.revision) if operation.revision else [],
        "decision": max(operation.decisions.all(), key=lambda each: each.id, default=None),
    }


def _documents(source: Source, shown: list[Preview]) -> list[dict[str, Any]]:
    """Each text of the source, cut at the passages and labelled with the operations citing them."""
    cited = [(p, str(each.operation.id)) for each in shown for p in each.content.all_passages()]
    bundle = Bundle(source)
    return [
        {
            "source": reading.source,
            "warnings": reading.warnings,
            "pieces": highlighted(
                reading.text,
                [(p.start, p.end, name) for p, name in cited if p.reading == reading.id],
            ),
        }
        for reading in bundle.readings
    ] + [{"source": member, "warnings": [member.detail]} for member in bundle.unread]
