"""The home page and the review queue."""

from django.http import HttpResponse
from django.shortcuts import render

from areas.web import PageRequest, page_of
from brain.notes.selectors import note_list
from proposals.models import Decision, OperationStatus, Proposal
from proposals.preview import previews
from proposals.selectors import operation_list, review_queue
from sources.models import State
from sources.selectors import source_list


def home(request: PageRequest) -> HttpResponse:
    caller = request.caller
    sources = source_list(caller).filter(standalone=True)
    context = {
        "waiting": review_queue(caller).count(),
        "first": review_queue(caller).first(),
        "failed": sources.filter(state=State.FAILED).count(),
        "moving": sources.filter(state__in=(State.READING, State.EXTRACTING)).count(),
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
