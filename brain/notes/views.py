import datetime
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.html import format_html_join
from django.views.decorators.http import require_POST

from areas.models import Role, Scope, Status
from areas.web import PageRequest
from brain.common.errors import BrainError, Conflict, Invalid
from brain.common.text import one_line
from brain.common.web import back_or, page_of
from brain.notes import lines
from brain.notes.history import revision_summaries
from brain.notes.markdown import join_lines, split_lines
from brain.notes.models import Note
from brain.notes.moving import note_move
from brain.notes.past import as_of_parse, note_as_of
from brain.notes.restoring import revision_restore
from brain.notes.selectors import (
    landed_lines,
    linked_automatically,
    note_backlinks,
    note_get,
    note_links,
    note_list,
    note_sections,
)
from brain.notes.services import note_confirm, note_create, note_edit, note_link, shape_get

LINK_OPTIONS = 500


def note_index(request: PageRequest) -> HttpResponse:
    area, archived = request.GET.get("area", ""), request.GET.get("status") == Status.ARCHIVED
    notes = note_list(request.caller, area).filter(status="archived" if archived else "active")
    page = page_of(request, notes, 150)
    groups = [(role, [note for note in page if note.role == role]) for role in Role]
    context = {"page": page, "groups": groups, "area": area, "archived": archived}
    return render(request, "notes/index.html", context)


def note_page(request: PageRequest, area: str, name: str) -> HttpResponse:
    note = note_get(request.caller, area, name)
    as_of = as_of_parse(request.GET.get("as_of", ""))
    if (note.area.name, note.name) != (area, name):
        return redirect(note.get_absolute_url() + (f"?as_of={as_of}" if as_of else ""))
    if as_of:
        return _past_note_shown(request, note, as_of)
    return _note_shown(request, note)


def _past_note_shown(request: PageRequest, note: Note, as_of: datetime.date) -> HttpResponse:
    context = vars(note_as_of(request.caller, note, as_of)) | {"as_of": as_of, "editable": False}
    return render(request, "notes/note.html", context)


def _note_shown(
    request: PageRequest, note: Note, link_error: BrainError | None = None
) -> HttpResponse:
    context = {
        "as_of": None,
        "link_error": link_error,
        "note": note,
        "sections": note_sections(request.caller, note),
        "links": note_links(request.caller, note),
        "automatic_links": linked_automatically(note),
        "backlinks": note_backlinks(request.caller, note),
        "others": _link_options(request, note),
        "editable": note.area_id in request.caller.editable,
    }
    status = link_error.status if link_error else 200
    return render(request, "notes/note.html", context, status=status)


def _link_options(request: PageRequest, note: Note) -> str:
    """The latest. A template takes longer over these than over all the rest of the page."""
    others = note_list(request.caller).exclude(id=note.id).order_by("-updated_at")
    names = others.values_list("area__name", "name", "title")[:LINK_OPTIONS]
    return format_html_join("", '<option value="{}/{}">{}</option>', names)


def note_new(request: PageRequest) -> HttpResponse:
    if "type" not in request.GET:
        return render(request, "notes/choose_type.html")
    area = request.caller.area(request.GET.get("area", ""))
    request.caller.require(Scope.REVIEW, area)
    shape = shape_get(area, request.GET["type"])
    typed = {s: request.POST.get(f"section-{s.key}", "") for s in shape.live_sections()}
    title, error = request.POST.get("title", ""), None
    if request.method == "POST":
        try:
            sections = {section.heading: text for section, text in typed.items()}
            return redirect(
                note_create(
                    request.caller,
                    area.name,
                    type=shape.name,
                    title=title,
                    name=request.POST.get("name", ""),
                    sections=sections,
                )
            )
        except (Invalid, Conflict) as refusal:
            error = refusal
    fields = [{"section": section, "text": text} for section, text in typed.items()]
    context = {"shape": shape, "title": title, "fields": fields, "error": error}
    return render(request, "notes/form.html", context, status=error.status if error else 200)


def note_form(request: PageRequest, area: str, name: str) -> HttpResponse:
    note = note_get(request.caller, area, name)
    request.caller.require(Scope.REVIEW, note.area)
    typed: dict[str, str] = {}
    values: dict[str, Any] = {}
    error, version = None, note.version
    if request.method == "POST":
        number = request.POST.get("version", "")
        version = int(number[:10]) if number.isdecimal() else note.version
        typed = _changed_sections(request, note, version)
        # Only what was changed in the form, so that a stale form puts nothing back.
        values = {
            field: request.POST.get(field, "")
            for field in ("title", "role")
            if request.POST.get(field) != request.POST.get(f"old-{field}")
        }
        try:
            if "title" in values and "title" in request.POST and not one_line(values["title"]):
                raise Invalid("Give the note a title.")
            note_edit(request.caller, note, sections=typed, version=version, **values)
            return redirect(note)
        except (Invalid, Conflict) as refusal:
            error = refusal
    fields = _section_fields(request, note, typed, version)
    context = {"note": note, "shape": note.shape, "fields": fields, "error": error}
    context |= {"title": note.title, "role": note.role, "roles": Role.choices, **values}
    return render(request, "notes/form.html", context, status=error.status if error else 200)


def _section_fields(
    request: PageRequest, note: Note, typed: dict[str, str], version: int
) -> list[dict[str, Any]]:
    """A refused form comes back on the latest version, so it shows what saving would replace."""
    base = [line.as_edit() for line in landed_lines(note, version)] if typed else []
    fields = []
    for each in note_sections(request.caller, note):
        field = {"section": each.section, "text": each.text, "current": None}
        if each.section.heading in typed:
            field["text"] = typed[each.section.heading]
            written_on = join_lines(line.text for line in lines.visible(base, each.section.key))
            if each.text != written_on:
                field["current"] = each.text
        fields.append(field)
    return fields


def _changed_sections(request: PageRequest, note: Note, version: int) -> dict[str, str]:
    base = [line.as_edit() for line in landed_lines(note, version)]
    return {
        section.heading: text
        for section in note.shape.sections.all()
        if (text := request.POST.get(f"section-{section.key}")) is not None
        and split_lines(text)
        != split_lines(join_lines(e.text for e in lines.visible(base, section.key)))
    }


@require_POST
def note_status(request: PageRequest, area: str, name: str) -> HttpResponse:
    note = note_get(request.caller, area, name)
    note_edit(request.caller, note, status=request.POST.get("status", ""))
    return back_or(request, note.get_absolute_url())


@require_POST
def note_links_change(request: PageRequest, area: str, name: str) -> HttpResponse:
    note = note_get(request.caller, area, name)
    request.caller.require(Scope.REVIEW, note.area)
    removed = request.POST.get("remove")
    target = removed or request.POST.get("target", "")
    try:
        changed = note_link(request.caller, note, target, linked=not removed)
    except BrainError as error:
        return _note_shown(request, note, error)
    if not changed:
        state = "was already removed" if removed else "is already there"
        messages.info(request, f"Nothing changed: that link {state}.")
    return redirect(note)


def note_history(request: PageRequest, area: str, name: str) -> HttpResponse:
    note = note_get(request.caller, area, name)
    revisions = note.revisions.select_related("approved_by", "undoes", "link_note", "link_source")
    page = page_of(request, revisions.order_by("-number"))
    context: dict[str, Any] = {
        "note": note,
        "page": page,
        "entries": revision_summaries(request.caller, note, page),
    }
    context["editable"] = note.area_id in request.caller.editable
    return render(request, "notes/history.html", context)


@require_POST
def note_restore_one(request: PageRequest, area: str, name: str) -> HttpResponse:
    note, number = note_get(request.caller, area, name), request.POST.get("version", "")
    version = int(number[:9]) if number.isdecimal() else 0
    if revision_restore(request.caller, note, version):
        messages.success(
            request,
            f"Restored the text, title, role and status of revision {version}. "
            "The history has what they replaced. Links and the ledger are as they were.",
        )
    else:
        messages.info(
            request,
            f"Nothing changed: the text, title, role and status are as in revision {version}. "
            "Restoring leaves links, the ledger and the note's name alone.",
        )
    return redirect(note)


@require_POST
def note_confirm_one(request: PageRequest, area: str, name: str) -> HttpResponse:
    note = note_confirm(request.caller, note_get(request.caller, area, name))
    messages.success(request, f"Recorded that “{note.title}” is still true.")
    return back_or(request, note.get_absolute_url())


def note_move_form(request: PageRequest, area: str, name: str) -> HttpResponse:
    note, error = note_get(request.caller, area, name), None
    request.caller.require(Scope.REVIEW, note.area)
    wanted = request.POST.get("name", note.name)
    place = request.POST.get("place", str(note.shape))
    if request.method == "POST":
        to, _, shape = place.partition("/")
        try:
            return redirect(note_move(request.caller, note, area=to, name=wanted, type=shape))
        except (Invalid, Conflict) as refusal:
            error = refusal
    context = {"note": note, "name": wanted, "place": place, "error": error}
    return render(request, "notes/move.html", context, status=error.status if error else 200)
