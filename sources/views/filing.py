"""The unfiled sources, and the rules that file by sender."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from areas.access import Caller
from areas.web import PageRequest
from brain.common.errors import Conflict, Invalid
from brain.common.web import back_or, page_of
from sources.cards import awaiting_cards
from sources.filing import rules_apply, sender_of, source_file, suggestion_for
from sources.jobs import broker
from sources.models import FilingRule, Source, State
from sources.selectors import source_get, unfiled_list, with_days, with_thumbnails

AT_ONCE = 20


def filing_form(caller: Caller, source: Source) -> dict[str, Any] | None:
    """None for what is not filed by itself: an attachment, or a mailbox whose members are."""
    if not source.standalone or source.state in (State.DONE, State.PURGED):
        return None
    return {"suggestion": suggestion_for(caller, source), "sender": sender_of(source)}


def unfiled(request: PageRequest) -> HttpResponse:
    waiting = unfiled_list(request.caller)
    is_being_read = Q(state=State.READING) | Q(id__in=awaiting_cards(waiting))
    # In the order they were written, in which they are then extracted.
    ready = with_days(waiting.exclude(is_being_read)).order_by("day", "added_at")
    page = page_of(request, with_thumbnails(ready), AT_ONCE)
    being_read = waiting.filter(is_being_read).count()
    context = {
        "page": page,
        "rows": [(source, filing_form(request.caller, source)) for source in page],
        "being_read": being_read,
        "no_worker": being_read and not broker.worker_running(),
        "rules": FilingRule.objects.filter(user=request.caller.user).select_related("area"),
    }
    return render(request, "sources/unfiled.html", context)


@require_POST
def source_file_one(request: PageRequest, source_id: UUID) -> HttpResponse:
    source = source_get(request.caller, source_id, unfiled=True)
    here = source.get_absolute_url()
    if not source.area.is_tray:
        messages.info(request, f"“{source}” is in {source.area.title} already.")
        return back_or(request, here)
    always, name = "always" in request.POST, str(source)
    try:
        filed = source_file(request.caller, source, request.POST.get("area", ""), always=always)
    except (Invalid, Conflict) as error:
        messages.error(request, str(error))
        return back_or(request, here)
    if filed == source:
        link = format_html('<a href="{}">{}</a>', here, name)
        said = format_html("Filed in {}: {}.", filed.area.title, link)
    else:
        said = format_html("{} has “{}” already, so this copy is archived.", filed.area.title, name)
    if always:
        more = rules_apply(request.caller)
        said = format_html("{} Its sender now has a rule, which filed {} more.", said, more or "no")
    messages.success(request, said)
    return back_or(request, f"{filed.get_absolute_url()}?onward")


@require_POST
def rule_remove(request: PageRequest, rule_id: UUID) -> HttpResponse:
    if FilingRule.objects.filter(id=rule_id, user=request.caller.user).delete()[0]:
        messages.success(request, "The rule is removed. What it filed stays where it is.")
    return redirect("unfiled")
