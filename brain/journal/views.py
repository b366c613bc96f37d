from collections import Counter, defaultdict
from contextlib import suppress
from datetime import date, timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Left
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from areas.models import Scope
from areas.web import PageRequest
from brain.common.errors import BrainError, Invalid
from brain.common.web import page_of
from brain.journal.distilling import thread_distil
from brain.journal.entries import thread_get, thread_list, threads_delete
from brain.journal.importers.chats import NO_EXPORT, chats_import
from brain.journal.models import PAGE, JournalEntry, Thread
from brain.journal.sessions.selectors import week_of

RECEIVED = {
    "builds_on": "built on by",
    "supports": "supported by",
    "contradicts": "contradicted by",
    "refines": "refined by",
    "synthesizes": "synthesised by",
}


def index(request: PageRequest) -> HttpResponse:
    if request.method == "POST":
        return _import(request)
    area, kind = request.GET.get("area", ""), request.GET.get("kind", "")
    threads = thread_list(request.caller, area)
    threads = threads.filter(kind=kind) if kind in Thread.Kind.values else threads
    said = JournalEntry.objects.filter(thread=OuterRef("id"), source=None).order_by("number")
    threads = threads.annotate(
        first=Subquery(said.values(t=Left("text", 200))[:1]),
        was_distilled=Exists(Thread.distilled.through.objects.filter(thread=OuterRef("id"))),
    )
    page = page_of(request, threads)
    context = {"page": page, "area": area, "kind": kind, "kinds": Thread.Kind.choices}
    return render(request, "journal/index.html", context)


def _import(request: PageRequest) -> HttpResponse:
    if not (uploads := request.FILES.getlist("files")):
        messages.error(request, "Choose the export to import.")
    for upload in uploads:
        try:
            if not (outcome := chats_import(request.caller, upload, upload.name or "")):
                raise Invalid(NO_EXPORT)
            messages.success(request, outcome)
        except BrainError as error:
            messages.error(request, f"{upload.name}: {error}")
    return redirect("journal")


def thread(request: PageRequest, thread_id: UUID) -> HttpResponse:
    found = thread_get(request.caller, thread_id)
    entries = found.entries.select_related("source").defer("folded", "exact").order_by("number")
    if (chain := request.GET.get("chain", "")).isdecimal() and len(chain) < 10:
        entries = entries.filter(key__in=_chain(found, int(chain)))
    page = page_of(request, entries, PAGE)
    context = {
        "thread": found,
        "page": page,
        "entries": _with_links(found.entries.defer("text", "folded", "exact"), list(page)),
        "chain": chain,
        "editable": found.area_id in request.caller.editable,
        "distilled": found.distilled.filter(area__in=request.caller.areas).order_by("added_at"),
    }
    return render(request, "journal/thread.html", context)


def _chain(thread: Thread, number: int) -> set[str]:
    """That thought, what led to it, and what answers any of those."""
    rows = list(thread.entries.values_list("number", "key", "link"))
    links, keys = {key: link for _, key, link in rows}, set[str]()
    key = next((key for its, key, _ in rows if its == number), "")
    while key and key not in keys:
        keys.add(key)
        key = links.get(key, "")
    return keys | {key for key, link in links.items() if link in keys}


def _with_links(
    all: QuerySet[JournalEntry], shown: list[JournalEntry]
) -> list[tuple[JournalEntry, list[Any]]]:
    earlier = {each.key: each for each in all.filter(key__in=[each.link for each in shown])}
    links = defaultdict(list)
    for each in shown:
        if each.relation and each.link in earlier:
            links[each.key].append((each.relation.replace("_", " "), earlier[each.link]))
    later = all.filter(link__in=[each.key for each in shown], relation__in=RECEIVED)
    for each in later.exclude(link="").order_by("number"):
        links[each.link].append((RECEIVED[each.relation], each))
    return [(each, links[each.key]) for each in shown]


@require_POST
def distil(request: PageRequest, thread_id: UUID) -> HttpResponse:
    source, created = thread_distil(request.caller, thread_get(request.caller, thread_id))
    if created:
        messages.success(request, "It is a source now. What is proposed from it comes to Review.")
    else:
        messages.info(request, "Nothing has been added since it was distilled into this source.")
    return redirect(source)


@require_POST
def delete(request: PageRequest, thread_id: UUID) -> HttpResponse:
    found = thread_get(request.caller, thread_id)
    request.caller.require(Scope.PROPOSE, found.area)
    threads_delete(request.caller, Thread.objects.filter(id=found.id))
    messages.success(request, f"Deleted “{found}”. Its sources and their citations stay.")
    return redirect("journal")


def week(request: PageRequest) -> HttpResponse:
    last = today = timezone.localdate()
    with suppress(ValueError):
        last = min(max(date.fromisoformat(request.GET.get("until", "")), date(1970, 1, 1)), today)
    notes = JournalEntry.objects.filter(
        thread__in=thread_list(request.caller), kind=JournalEntry.Kind.SESSION
    )
    found = week_of(notes.select_related("thread").defer("text"), last)
    counts = Counter(timezone.localdate(note.created_at) for note in found.notes)
    days = [found.first + timedelta(days=n) for n in range(7)]
    charts = {"day": [(f"{day:%a} {day.day}", counts[day]) for day in days]} | found.breakdowns
    context = {
        "week": found,
        "files": found.total("files"),
        "commands": found.total("commands"),
        "charts": [
            (name, bars, max((n for _, n in bars), default=1)) for name, bars in charts.items()
        ],
        "earlier": last - timedelta(days=7),
        "later": last < today and last + timedelta(days=7),
    }
    return render(request, "journal/week.html", context)
