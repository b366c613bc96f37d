"""The list of sources."""

import re

from django.db.models import Count, Prefetch, Q, QuerySet
from django.db.models.functions import ExtractYear
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from areas.web import PageRequest
from brain.common.text import one_line
from brain.common.web import page_of
from sources.cards import awaiting_cards
from sources.jobs import broker
from sources.models import Attachment, DocumentType, Source, State
from sources.selectors import (
    source_list,
    sources_asking,
    sources_failed,
    sources_narrowed,
    unfiled_list,
    with_days,
    with_thumbnails,
)
from sources.services import source_retry

MOST_PARTIES = 300


def source_index(request: PageRequest) -> HttpResponse:
    area, state = request.GET.get("area", ""), request.GET.get("state", "")
    everything = source_list(request.caller, area, unfiled=True)
    sources = everything.filter(standalone=True)
    shown = _filtered(request, everything)
    attached = Attachment.objects.filter(separate=False).select_related("child")
    shown = with_thumbnails(shown).prefetch_related(Prefetch("attachments", attached))
    page = page_of(request, shown)
    moving = any(source.busy for source in page) or awaiting_cards(everything).exists()
    failed = sources_failed(sources)
    context = {
        "page": page,
        "area": area,
        "state": state,
        "states": State.choices,
        "types": DocumentType.choices,
        "parties": _parties(everything),
        "years": _years(everything),
        "is_filtered": any(request.GET.get(name) for name in ("state", "party", "type", "year")),
        "unfiled": unfiled_list(request.caller).count(),
        "failed": failed.count(),
        "asking": sources_asking(sources),
        "can_retry": _changeable(request, failed).exists(),
        "moving": moving,
        "no_worker": moving and not broker.worker_running(),
    }
    return render(request, "sources/index.html", context)


def _filtered(request: PageRequest, sources: QuerySet[Source]) -> QuerySet[Source]:
    party, type, year = (one_line(request.GET.get(name, "")) for name in ("party", "type", "year"))
    if (state := request.GET.get("state", "")) in State.values:
        sources = sources.filter(state=state)
    in_year = int(year) if re.fullmatch(r"[12][0-9]{3}", year) else None
    if not (party or type or in_year):
        return sources.filter(standalone=True)
    # With attachments, as the invoice that is looked for often came in a mail.
    narrowed = sources_narrowed(sources, party=party, type=type, year=in_year)
    return with_days(narrowed).order_by("-day", "-added_at")


def _parties(sources: QuerySet[Source]) -> list[str]:
    counted = sources.exclude(card_party="").values("card_party").annotate(count=Count("id"))
    commonest = counted.order_by("-count", "card_party")[:MOST_PARTIES]
    return sorted((row["card_party"] for row in commonest), key=str.casefold)


def _years(sources: QuerySet[Source]) -> list[int]:
    years = with_days(sources).annotate(year=ExtractYear("day")).order_by("-year")
    return list(years.values_list("year", flat=True).distinct())


def _changeable(request: PageRequest, sources: QuerySet[Source]) -> QuerySet[Source]:
    return sources.filter(Q(area__in=request.caller.editable) | Q(area__holder=request.caller.user))


@require_POST
def source_retry_failed(request: PageRequest) -> HttpResponse:
    sources = source_list(request.caller, request.POST.get("area", ""), unfiled=True)
    failed = sources.filter(state=State.FAILED, standalone=True).order_by("added_at")
    for source in _changeable(request, failed):
        source_retry(request.caller, source)
    return redirect("sources")
