import datetime
from collections import defaultdict
from dataclasses import replace
from typing import Any
from uuid import UUID

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from areas.access import Caller
from areas.authentication import caller_of
from areas.models import Area, Scope
from brain.common.errors import Invalid
from brain.language.names import name_keys
from brain.ledger import services
from brain.ledger.asking import ALL, Answer, Party, Question
from brain.ledger.book import Book
from brain.ledger.entries import Entry, Work, totals_added
from brain.ledger.facts import IN, LABELS, OUT, FactKind
from brain.ledger.items import option_name
from brain.ledger.schemas import (
    EntryChange,
    LedgerDetail,
    LedgerEntry,
    LedgerQuery,
    NewBudget,
    NewDate,
    NewEntry,
)
from brain.ledger.selectors import (
    Trace,
    books_named,
    budgets_of,
    entry_get,
    traces_of,
    warnings_in,
)
from brain.ledger.timeline import subjects_of
from brain.notes.selectors import note_get

_COSTS = Question(direction=OUT)


def traced(area: Area, note: str, trace: Trace) -> dict[str, Any]:
    return {
        "area": area.name,
        "note": note,
        "automatic": trace.revision.automatic,
        "source": trace.citations[0].source_id if trace.citations else None,
        "passages": [citation.text for citation in trace.citations],
    }


def _entry(area: Area, entry: Entry, traces: dict[UUID, Trace]) -> dict[str, Any]:
    fact = entry.fact
    return {name: getattr(fact, name) for name in ("id", "kind", "items", *LABELS)} | {
        "options": list(dict.fromkeys(map(option_name, entry.options))),
        "work": entry.work.name,
        "target": entry.target and entry.target.fact.id,
        "status": entry.status,
        "left": entry.left,
        **traced(area, fact.note, traces[fact.id]),
    }


def _dates(area: Area, book: Book, note: str, traces: dict[UUID, Trace]) -> list[dict[str, Any]]:
    found = []
    for subject in subjects_of(book, note):
        history = [
            {
                "id": f.id,
                "date": f.date,
                "said_on": f.said_on,
                **traced(area, f.note, traces[f.id]),
            }
            for f in subject.history
        ]
        now = {"subject": subject.name, "date": subject.date, "why_no_date": subject.why_no_date}
        for name in ("time", "zone", "every", "period_end", "outcome"):
            now[name] = getattr(subject.current, name)
        found.append(history[-1] | now | {"history": history})
    return found


def _work(answer: Answer, work: Work) -> dict[str, Any]:
    sums = {"totals": answer.work_totals(work), "comparisons": answer.comparisons(work)}
    return vars(work) | sums


def _parties(parties: list[Party]) -> list[dict[str, Any]]:
    """One that has money in several areas is listed once."""
    keys, same = name_keys({each.name for each in parties}, {}), defaultdict(list)
    for party in parties:
        same[keys[party.name]].append(party)
    return [
        {
            "name": own[0].name,
            "totals": totals_added(each.totals for each in own),
            "income": totals_added(each.income for each in own),
        }
        for own in same.values()
    ]


def _ledger(
    caller: Caller,
    area_name: str,
    note_name: str,
    asked: Question = _COSTS,
    as_of: datetime.date | None = None,
) -> Response:
    body: dict[str, Any] = {name: [] for name in ("entries", "works", "dates", "warnings")}
    books, both_ways = books_named(caller, area_name, note_name, as_of), []
    for area, note, book in books:
        name = note.name if note else ""
        answer = Answer(book, replace(asked, note=name))
        both_ways.append(Answer(book, replace(asked, note=name, direction=ALL)))
        shown = [*(entry.fact for entry in answer.entries), *book.dates_in(name)]
        traces = traces_of(caller, area, shown, as_of)
        body["entries"] += [_entry(area, entry, traces) for entry in answer.entries]
        body["works"] += [_work(answer, work) for work in answer.works]
        body["dates"] += _dates(area, book, name, traces)
        warnings = warnings_in(book, name)
        for each in both_ways[-1].warnings_among(warnings) if asked.is_narrowed else warnings:
            body["warnings"].append({"kind": each.kind, "entry": each.fact.id, "text": each.text})
    body["totals"] = totals_added(each.totals(OUT) for each in both_ways)
    body["income"] = totals_added(each.totals(IN) for each in both_ways)
    body["parties"] = _parties([party for each in both_ways for party in each.parties])
    body["budget"] = budgets_of(*books[0][:2], as_of) if len(books) == 1 else {}
    return Response(LedgerDetail(body).data)


def _one_entry(caller: Caller, entry_id: UUID, status: int = 200) -> Response:
    area, _, entry = entry_get(caller, entry_id)
    return Response(
        LedgerEntry(_entry(area, entry, traces_of(caller, area, [entry.fact]))).data, status
    )


def editor_of(request: Request) -> Caller:
    caller_of(request).require(Scope.REVIEW)
    return caller_of(request)


class Ledger(APIView):
    @extend_schema(parameters=[LedgerQuery], responses=LedgerDetail)
    def get(self, request: Request) -> Response:
        """Approved amounts and dates, with totals and warnings."""
        query = LedgerQuery.parse(request.query_params)
        area, note, as_of = query.pop("area"), query.pop("note"), query.pop("as_of")
        return _ledger(caller_of(request), area, note, Question(**query), as_of)


class Entries(APIView):
    @extend_schema(request=NewEntry, responses={201: LedgerEntry})
    def post(self, request: Request) -> Response:
        """Enter a quote, invoice, payment, credit or refund by hand. Needs the review scope."""
        caller, body = editor_of(request), NewEntry.parse(request.data)
        note = note_get(caller, body.pop("area"), body.pop("note"))
        return _one_entry(caller, services.entry_add(caller, note, body.pop("kind"), body).id, 201)


class OneEntry(APIView):
    @extend_schema(responses=LedgerEntry)
    def get(self, request: Request, id: UUID) -> Response:
        """An entry with its corrections applied, void or not."""
        return _one_entry(caller_of(request), id)

    @extend_schema(request=EntryChange, responses=LedgerEntry)
    def patch(self, request: Request, id: UUID) -> Response:
        """Correct an entry, void it, or accept or decline a quote. Needs the review scope."""
        caller, body = editor_of(request), EntryChange.parse(request.data)
        verdicts = {
            "accepted": FactKind.ACCEPT,
            "declined": FactKind.DECLINE,
            "void": FactKind.VOID,
        }
        status, options = body.pop("status", ""), body.pop("options", None)
        if options is not None and status != "accepted":
            raise Invalid("Give options together with the status accepted.")
        with transaction.atomic():
            services.entry_correct(caller, id, body)
            if status:
                services.entry_decide(caller, id, verdicts[status], options)
        return _one_entry(caller, id)


class Dates(APIView):
    @extend_schema(request=NewDate, responses=LedgerDetail)
    def post(self, request: Request) -> Response:
        """Set or move a date by hand. Needs the review scope."""
        caller, body = editor_of(request), NewDate.parse(request.data)
        note = note_get(caller, body.pop("area"), body.pop("note"))
        services.date_set(caller, note, body)
        return _ledger(caller, note.area.name, note.name)


class Budgets(APIView):
    @extend_schema(request=NewBudget, responses=LedgerDetail)
    def post(self, request: Request) -> Response:
        """Set the budget of an area, or of one note. Needs the review scope."""
        caller, body = editor_of(request), NewBudget.parse(request.data)
        note = note_get(caller, body["area"], body["note"]) if body["note"] else None
        area = caller.area(body["area"])
        services.budget_set(caller, area, note, body["amount"], body["currency"])
        return _ledger(caller, area.name, body["note"])
