"""The home page: what needs attention."""

import datetime
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from areas.web import PageRequest
from brain.common.web import page_of
from brain.ledger.selectors import book_of, warnings_in
from brain.ledger.warnings import OVERDUE
from brain.notes.selectors import note_list
from proposals.extraction.job import FOR_AGENTS
from proposals.review.notes_to_check import needing_a_look
from proposals.selectors import operation_list, pending_list
from sources.intake.files import batch_decide
from sources.models import Mailbox, State, WatchedFolder
from sources.selectors import batch_get, source_list, sources_asking, sources_failed, unfiled_list

LATELY = datetime.timedelta(7)


def home(request: PageRequest) -> HttpResponse:
    caller = request.caller
    sources, pending = source_list(caller).filter(standalone=True), pending_list(caller)
    books = [(area, book_of(area)) for area in caller.areas]
    automatic = operation_list(caller).filter(revision__automatic=True)
    busy = sources.filter(state__in=(State.READING, State.EXTRACTING))
    context = {
        "changes": pending.count(),
        "waiting": pending.values("source").order_by().distinct().count(),
        "first": pending.first(),
        "unfiled": unfiled_list(caller).count(),
        "failed": sources_failed(sources).count(),
        "asking": sources_asking(sources),
        "moving": busy.exclude(detail=FOR_AGENTS).count(),
        "for_agents": busy.filter(detail=FOR_AGENTS).count(),
        "import_trouble": caller.user.is_superuser
        and any(
            model.objects.exclude(last_error="").exists() for model in (Mailbox, WatchedFolder)
        ),
        "warnings": [
            (area, count)
            for area, book in books
            if (count := sum(each.kind != OVERDUE for each in warnings_in(book)))
        ],
        "looks": len(needing_a_look(caller)),
        "automatic": automatic.filter(revision__created_at__gte=timezone.now() - LATELY).count(),
        "sources": sources[:6],
        "notes": note_list(caller).order_by("-updated_at")[:6],
    }
    return render(request, "proposals/home.html", context)


def looks(request: PageRequest) -> HttpResponse:
    area = request.GET.get("area", "")
    page = page_of(request, needing_a_look(request.caller, area))
    return render(request, "proposals/looks.html", {"page": page, "area": area})


@require_POST
def batch_choice(request: PageRequest, batch_id: UUID) -> HttpResponse:
    batch_decide(
        request.caller, batch_get(request.caller, batch_id), request.POST.get("choice", "")
    )
    return redirect("sources")
