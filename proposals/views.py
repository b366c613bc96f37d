"""The home page and the review queue."""

from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from areas.web import PageRequest, page_of
from brain.notes.selectors import note_list
from proposals.models import Decision, OperationStatus, Proposal
from proposals.preview import previews
from proposals.selectors import operation_list, review_queue
from sources.intake import batch_decide
from sources.models import Mailbox, State, WatchedFolder
from sources.selectors import batch_get, source_list


def home(request: PageRequest) -> HttpResponse:
    caller = request.caller
    sources = source_list(caller).filter(standalone=True)
    context = {
        "waiting": review_queue(caller).count(),
        "first": review_queue(caller).first(),
        "failed": sources.filter(state=State.FAILED).count(),
        "moving": sources.filter(state__in=(State.READING, State.EXTRACTING)).count(),
        "import_trouble": caller.user.is_superuser
        and any(
            model.objects.exclude(last_error="").exists() for model in (Mailbox, WatchedFolder)
        ),
        "sources": sources[:6],
        "notes": note_list(caller).order_by("-updated_at")[:6],
    }
    return render(request, "proposals/home.html", context)


def queue(request: PageRequest) -> HttpResponse:
    area = request.GET.get("area", "")
    page = page_of(request, review_queue(request.caller, area), 25)
    operations = operation_list(request.caller, area)
    pending = previews(operations.filter(status=OperationStatus.PENDING, source__in=list(page)))
    decisions = Decision.objects.filter(operation__in=operations).order_by("-id")
    context = {
        "page": page,
        "area": area,
        "groups": [(s, [p for p in pending if p.operation.source_id == s.id]) for s in page],
        "quiet": Proposal.objects.filter(
            source__area__in=request.caller.areas_named(area), operations=None
        )
        .select_related("source")
        .order_by("-created_at")[:5],
        "recent": decisions.select_related("operation__source")[:5],
    }
    return render(request, "proposals/queue.html", context)


@require_POST
def batch_choice(request: PageRequest, batch_id: UUID) -> HttpResponse:
    batch_decide(
        request.caller, batch_get(request.caller, batch_id), request.POST.get("choice", "")
    )
    return redirect("sources")
