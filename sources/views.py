import io
import re
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_POST

from areas.errors import BrainError
from areas.web import PageRequest, page_of
from sources import broker
from sources.models import Source, State
from sources.passages import highlighted
from sources.readers.contract import MAX_BYTES
from sources.selectors import source_get, source_list
from sources.services import source_add, source_retry, source_set_status

MOVING = (State.READING, State.EXTRACTING)


def source_index(request: PageRequest) -> HttpResponse:
    area, state = request.GET.get("area", ""), request.GET.get("state", "")
    sources = source_list(request.caller, area).filter(standalone=True)
    shown = sources.filter(state=state) if state in State.values else sources
    page = page_of(request, shown.prefetch_related("attachments__child"))
    moving = any(source.state in MOVING for source in page)
    context = {
        "page": page,
        "area": area,
        "state": state,
        "states": State.choices,
        "failed": sources.filter(state=State.FAILED).count(),
        "moving": moving,
        "no_worker": moving and not broker.worker_running(),
    }
    return render(request, "sources/index.html", context)


def source_new(request: PageRequest) -> HttpResponse:
    area = request.POST.get("area") or request.GET.get("area") or request.session.get("area")
    context = {"area": area, "form": request.POST}
    if request.method != "POST":
        return render(request, "sources/new.html", context)
    # A browser sends line ends as CRLF, which would hide that the same text came by another route.
    text = request.POST.get("text", "").replace("\r\n", "\n")
    items: list[tuple[str, bytes | str]] = [("", text)] if text.strip() else []
    items += [
        (file.name or "", file.read(MAX_BYTES + 1)) for file in request.FILES.getlist("files")
    ]
    if not items:
        messages.error(request, "Choose a file or paste some text first.")
    sources = _add_all(request, area or "", items)
    if not sources:
        return render(request, "sources/new.html", context, status=400)
    request.session["area"] = area
    return redirect(sources[0]) if len(items) == 1 else redirect("sources")


def _add_all(request: PageRequest, area: str, items: list[tuple[str, bytes | str]]) -> list[Source]:
    sources, new = [], 0
    for name, content in items:
        title = "" if name else request.POST.get("title", "")
        try:
            source, created = source_add(request.caller, area, content, filename=name, title=title)
        except BrainError as error:
            messages.error(request, f"{name or 'The text'} was not added. {error}")
            continue
        sources.append(source)
        new += created
        if not created:
            messages.info(request, f"{name or 'This text'} is already in {source.area.title}.")
    if new:
        messages.success(request, f"Added {new} source{pluralize(new)}.")
    return sources


def source_page(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = source_get(request.caller, source_id)
    reading = source.latest_reading()
    spans = []
    # A citation's link names its own reading, which need not be the latest.
    cited = re.fullmatch(r"([0-9a-f]{32})-([0-9]{1,9})-([0-9]{1,9})", request.GET.get("cite", ""))
    if cited and (named := source.readings.filter(id=cited[1]).first()):
        reading, spans = named, [(int(cited[2]), int(cited[3]), "passage")]
    moving = source.state in MOVING
    context = {
        "source": source,
        "reading": reading,
        "pieces": highlighted(reading.text, spans) if reading else [],
        "attachments": source.attachments.select_related("child"),
        "parents": source.attached_to.select_related("parent"),
        "moving": moving,
        "no_worker": moving and not broker.worker_running(),
    }
    return render(request, "sources/source.html", context)


def source_original(request: PageRequest, source_id: UUID) -> FileResponse:
    return original_response(source_get(request.caller, source_id))


def original_response(source: Source) -> FileResponse:
    """Always a download: a source is never run as a page of this site."""
    kinds = {"pdf": ("application/pdf", "pdf"), "email": ("message/rfc822", "eml")}
    media_type, extension = kinds.get(source.kind, ("application/octet-stream", "txt"))
    return FileResponse(
        io.BytesIO(source.original.data),
        as_attachment=True,
        filename=source.filename or f"source-{source.id}.{extension}",
        content_type=media_type,
    )


@require_POST
def source_retry_one(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = source_get(request.caller, source_id)
    source_retry(request.caller, source)
    return redirect(source)


@require_POST
def source_retry_failed(request: PageRequest) -> HttpResponse:
    sources = source_list(request.caller, request.POST.get("area", "")).order_by("added_at")
    for source in sources.filter(
        state=State.FAILED, standalone=True, area__in=request.caller.editable
    ):
        source_retry(request.caller, source)
    return redirect("sources")


@require_POST
def source_status(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = source_get(request.caller, source_id)
    source_set_status(request.caller, source, request.POST.get("status", ""))
    return redirect(source)
