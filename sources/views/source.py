"""One source's page, and what can be done there."""

import datetime
import re
from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from areas.models import Scope
from areas.web import PageRequest
from brain.common.errors import BrainError, Conflict, Invalid, NotFound
from brain.common.web import back_or, page_of
from sources.cards import DateNotFound, awaiting_cards, card_correct
from sources.cuttings import rows_picture
from sources.intake.reading import source_unlock
from sources.jobs import broker
from sources.layouts import layout_answer, question_of
from sources.models import (
    DocumentType,
    Mail,
    Source,
    State,
    Thumbnail,
)
from sources.originals import original_response, original_withheld
from sources.passages import Haystack, highlighted
from sources.pictures import page_picture, pages_marked
from sources.purging import source_purge
from sources.refiling import source_refile, stayed_behind
from sources.selectors import (
    source_get,
    thread_of,
)
from sources.services import source_retry, source_set_status
from sources.views.filing import filing_form


def _source(request: PageRequest, source_id: UUID) -> Source:
    return source_get(request.caller, source_id, unfiled=True)


def source_page(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = _source(request, source_id)
    if "onward" in request.GET and source.state == State.IN_REVIEW:
        review = reverse("review_source", args=[source.id]) + "?amounts"
        is_polling = "HX-Request" in request.headers
        return HttpResponseClientRedirect(review) if is_polling else redirect(review)
    reading = latest = source.latest_reading()
    is_unfiled = source.area.is_tray
    question = None if source.state == State.READING or is_unfiled else question_of(reading)
    spans = []
    # A citation's link names its own reading, which need not be the latest.
    cited = re.fullmatch(r"([0-9a-f]{32})-([0-9]{1,9})-([0-9]{1,9})", request.GET.get("cite", ""))
    if cited and (named := source.readings.filter(id=cited[1]).first()):
        reading, spans = named, [(int(cited[2]), int(cited[3]), "passage")]
    elif reading and (wanted := request.GET.get("find", "")[:1000]):  # as a search's hit links here
        haystack = Haystack(reading)
        if found := haystack.find(wanted) or haystack.find(wanted, quoted=True):
            spans = [(found.start, found.end, "passage")]
    # Its card decides the suggestion, and whether a rule files it.
    awaits_its_card = is_unfiled and awaiting_cards(Source.objects.filter(id=source.id)).exists()
    moving = source.busy or awaits_its_card
    pages = pages_marked(reading, spans) if reading else []
    spans += reading.marks if reading else []
    context = {
        "source": source,
        "reading": reading,
        "question": question,
        "pages": pages,
        "is_on_a_page": any(page.boxes for page in pages),
        "is_outdated": reading != latest,
        "was_read_again": latest is not None and "read_as" in latest.meta,
        "editable": request.caller.may_change(source.area),
        "filing": filing_form(request.caller, source) if is_unfiled and not moving else None,
        "withheld": original_withheld(request.caller, source),
        "pieces": highlighted(reading.text, spans) if reading else [],
        "page": page_of(request, source.attachments.select_related("child"), 100),
        "thread": thread_of(source),
        "copy_of": Source.objects.filter(
            id__in=Mail.objects.filter(source=source).values("copy_of")
        ).first(),
        "parents": source.attached_to.select_related("parent"),
        "moving": moving,
        "no_worker": moving and not broker.worker_running(),
    }
    return render(request, "sources/source.html", context)


def source_card(request: PageRequest, source_id: UUID) -> HttpResponse:
    """The form is a page of its own, as the source's page may be refreshing itself."""
    source = _source(request, source_id)
    request.caller.require(Scope.REVIEW, source.area)
    shown = {name: str(value or "") for name, value in asdict(source.card).items()}
    context = {"source": source, "types": DocumentType.choices, "form": shown, "old": shown}
    if request.method != "POST":
        return render(request, "sources/card.html", context)
    typed = {name: request.POST.get(name, value) for name, value in shown.items()}
    old = {name: request.POST.get(f"old-{name}", value) for name, value in shown.items()}
    # Only what was changed on the form: a model may have filled in the rest meanwhile.
    given: dict[str, Any] = {name: value for name, value in typed.items() if value != old[name]}
    try:
        if "date" in given:
            given["date"] = _day(given["date"])
        card_correct(request.caller, source, given, any_date="any_date" in request.POST)
    except Invalid as error:
        context |= {"form": typed, "old": old, "error": error}
        context["date_not_found"] = isinstance(error, DateNotFound)
        return render(request, "sources/card.html", context, status=400)
    messages.success(request, "The card is saved.")
    return redirect(source)


def _day(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(text.strip()) if text.strip() else None
    except ValueError:
        raise Invalid(f"“{text}” is not a date. Write it as YYYY-MM-DD.") from None


def source_original(request: PageRequest, source_id: UUID) -> FileResponse:
    return original_response(request.caller, _source(request, source_id))


def source_picture(
    request: PageRequest, source_id: UUID, reading_id: UUID, number: int
) -> HttpResponse:
    source = _source(request, source_id)
    if rows := re.findall(r"([0-9]{1,9})-([0-9]{1,9})", request.GET.get("rows", "")):
        spans = [(int(start), int(end)) for start, end in rows]
        return _jpeg(rows_picture(source, reading_id, number, spans))
    return _jpeg(page_picture(source, reading_id, number))


def source_thumbnail(request: PageRequest, source_id: UUID) -> HttpResponse:
    if not (thumbnail := Thumbnail.objects.filter(source=_source(request, source_id)).first()):
        raise NotFound("This source has no picture.")
    return _jpeg(bytes(thumbnail.data))


def _jpeg(picture: bytes) -> HttpResponse:
    headers = {"Cache-Control": "no-store"}  # a purge must leave no copy in a browser
    return HttpResponse(picture, content_type="image/jpeg", headers=headers)


@require_POST
def source_refile_one(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = _source(request, source_id)
    old, area = source.area, request.POST.get("area", "")
    try:
        source = source_refile(request.caller, source, area)
    except (Invalid, Conflict) as error:
        messages.error(request, str(error))
        return redirect(f"{source.get_absolute_url()}?{urlencode({'refile': area})}")
    if source.area == old:
        messages.info(request, f"It is in {old.title} already.")
        return redirect(source)
    messages.success(request, f"Refiled in {source.area.title}.")
    if stayed := stayed_behind(source, old):
        names = ", ".join(f"“{each}”" for each in stayed)
        messages.warning(
            request, f"{old.title} keeps what it did not get from this source alone: {names}."
        )
    return redirect(source)


@require_POST
def source_purge_one(request: PageRequest, source_id: UUID) -> HttpResponse:
    purge = source_purge(request.caller, _source(request, source_id))
    return render(request, "sources/purged.html", {"purge": purge})


@require_POST
def source_retry_one(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = _source(request, source_id)
    source_retry(request.caller, source)
    return redirect(source)


@sensitive_post_parameters("password")
@require_POST
def source_password(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = _source(request, source_id)
    try:
        source_unlock(request.caller, source, request.POST.get("password", ""))
    except BrainError as error:
        messages.error(request, str(error))
    return redirect(source)


@require_POST
def source_layout(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = _source(request, source_id)
    positive, order = request.POST.get("positive", ""), request.POST.get("order", "")
    try:
        count = layout_answer(request.caller, source, positive, order)
    except (Invalid, Conflict) as error:
        messages.error(request, str(error))
        return redirect(source)
    again = f"{count} source{pluralize(count, ' is,s are')} read again"
    messages.success(request, f"Saved. {again if count else 'It changes no source'}.")
    return redirect(source)


@require_POST
def source_status(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = _source(request, source_id)
    source_set_status(request.caller, source, request.POST.get("status", ""))
    if "back" in request.POST:  # a list, from which it is now gone
        link = format_html('<a href="{}">{}</a>', source.get_absolute_url(), source)
        messages.success(request, format_html("Archived: {}. Its page can bring it back.", link))
    return back_or(request, source.get_absolute_url())
