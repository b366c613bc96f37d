"""The costs page and the timeline, of an area or of one note."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header

from areas.models import Scope
from areas.web import PageRequest
from brain.common.errors import Conflict, Invalid, NotFound
from brain.common.web import page_of
from brain.language.amounts import money
from brain.language.dates import day_text
from brain.ledger import services
from brain.ledger.asking import Question, answer_to
from brain.ledger.book import Book
from brain.ledger.display import Display
from brain.ledger.entries import VOID
from brain.ledger.export import ledger_csv
from brain.ledger.facts import (
    FactKind,
    MoneyFact,
)
from brain.ledger.filters import FILTER_LABELS, filters_of, filters_typed
from brain.ledger.forms import Form, locale_of
from brain.ledger.models import Alias
from brain.ledger.parsing import BadField
from brain.ledger.selectors import book_of, books_named, budgets_of
from brain.ledger.standing import standing_records
from brain.ledger.timeline import events_of, subjects_of
from brain.ledger.undone import page_context
from brain.notes.selectors import note_get, note_list

EVENTS = 50  # on a page
OFFERED = 200  # of the latest subjects, while one is typed
BUDGET_LABELS = {"budget": "Budget", "currency": "Currency"}
DATE_LABELS = {
    "note": "Note",
    "subject": "What happens",
    "date": "When",
    "after": "For a period: after what",
    "time": "Time",
    "every": "Repeats every",
    "period_end": "Repeats until",
}


def index(request: PageRequest) -> HttpResponse:
    if not (areas := request.caller.areas):
        raise NotFound("You have access to no area yet.")
    used = next((area for area in areas if standing_records(area).exists()), areas[0])
    return redirect("costs", used.name)


def costs(request: PageRequest, area: str, name: str = "") -> HttpResponse:
    ledger = Display(request.caller, *books_named(request.caller, area, name)[0])
    posted, error, filter_error = request.POST, None, None
    is_alias = "variant" in posted
    if request.method == "POST":
        try:
            if is_alias:
                variant, kept = posted.get("variant", ""), posted.get("name", "")
                services.alias_set(request.caller, ledger.area, variant, kept)
            else:
                _budget_set(request, ledger)
            return redirect(request.get_full_path())
        except Invalid as refusal:
            error = refusal
    try:
        ledger.filters = filters_of(request)
    except BadField as refusal:
        filter_error = refusal
    page = page_of(request, ledger.works, 20)
    ledger.expect(page)
    book, year = ledger.book, timezone.localdate().year
    context = page_context(request, ledger, "costs") | {
        "filter_form": Form(FILTER_LABELS, filters_typed(request), filter_error, prefix="filter"),
        "years": [(each, f"{each}-01-01", f"{each}-12-31") for each in (year, year - 1)],
        "parties": book.kept("parties", lambda: sorted({each.fact.party for each in book.live})),
        "budget_form": Form(
            BUDGET_LABELS, _budget_texts(request, ledger), None if is_alias else error
        ),
        "alias_form": Form({}, posted.dict(), error if is_alias else None),
        "page": page,
        "voided": ledger.left_out(entry for entry in book.entries if entry.status == VOID),
        "repeats": ledger.left_out(book.repeats),
        "aliases": Alias.objects.filter(area=ledger.area),
        "names": book.kept("names", lambda: _names(book)),
    }
    status = 400 if error or filter_error else 200
    return render(request, "ledger/costs.html", context, status=status)


def _budget_texts(request: PageRequest, ledger: Display) -> dict[str, str]:
    budgets = budgets_of(ledger.area, ledger.note)
    currency = next(
        iter([*answer_to(ledger.book, Question(ledger.name)).totals(), *budgets]), "EUR"
    )
    standing = str(budgets.get(currency, ""))
    return {
        "currency": request.POST.get("currency", currency),
        "budget": request.POST.get("amount", standing),
    }


def _budget_set(request: PageRequest, ledger: Display) -> None:
    typed = request.POST.get("amount", ""), request.POST.get("currency", "")
    amount, currency = services.budget_set(
        request.caller, ledger.area, ledger.note, *typed, locale_of(request)
    )
    if amount is None:
        messages.success(request, f"There is no budget in {currency} now.")
    else:
        messages.success(request, f"The budget is {money(amount, currency)}.")


def _names(book: Book) -> list[str]:
    """Those that an alias can join."""
    names = {fact.subject for fact in book.dates}
    for fact in book.facts:
        if isinstance(fact, MoneyFact):
            names |= {fact.party, fact.work}
    return sorted(names - {""})


def timeline(request: PageRequest, area: str, name: str = "") -> HttpResponse:
    ledger, error = Display(request.caller, *books_named(request.caller, area, name)[0]), None
    given = request.POST if request.method == "POST" else request.GET
    typed = {field: given.get(field, "") for field in DATE_LABELS}
    if request.method == "POST":
        try:
            _date_set(request, ledger, typed)
            return redirect(request.path)
        except (Invalid, Conflict, NotFound) as refusal:
            error = refusal
    events, today = events_of(ledger.book, ledger.name), timezone.localdate()
    ahead = [event for event in events if not event.date or event.date >= today]
    page = page_of(request, [e for e in events if e.date and e.date < today][::-1], EVENTS)
    ledger.expect([*ahead[:EVENTS], *page])
    context = page_context(request, ledger, "timeline") | {
        "ahead": ahead,
        "subject_names": list(dict.fromkeys(each.name for each in ledger.subjects))[-OFFERED:],
        "page": page,
        "notes": note_list(request.caller, area).values("name", "title"),
        "form": Form(DATE_LABELS, typed, error, FactKind.DATE),
    }
    return render(request, "ledger/timeline.html", context, status=400 if error else 200)


def _date_set(request: PageRequest, ledger: Display, typed: dict[str, str]) -> None:
    request.caller.require(Scope.REVIEW, ledger.area)
    if not (ledger.note or typed["note"]):
        raise BadField("note", "choose one")
    note = ledger.note or note_get(request.caller, ledger.area.name, typed["note"])
    values = {name: text for name, text in typed.items() if name != "note"}
    fact = services.date_set(request.caller, note, values, locale_of(request))
    for subject in subjects_of(book_of(ledger.area), note.name):
        if subject.current.id == fact.id:
            day = f", which is {day_text(subject.date)}" if fact.period and subject.date else ""
            messages.success(request, f"Saved in {note.title}: {fact}{day}.")
            return
    messages.warning(
        request, f"“{fact}” only joins the history: a source with a later date stands."
    )


def export(request: PageRequest, area: str, name: str = "") -> HttpResponse:
    ledger = Display(request.caller, *books_named(request.caller, area, name)[0])
    ledger.filters = filters_of(request)
    ledger.expect(ledger.answer.entries)
    disposition = content_disposition_header(True, f"{'-'.join(ledger.path)}-ledger.csv")
    return HttpResponse(
        ledger_csv(ledger.answer.entries, ledger.traces),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": disposition},
    )
